//! `weft-player` as itself: following a project's edits.

use std::{path::PathBuf, process::Command, time::Duration};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use tokio::time::timeout;
use weft_format::live::Following;
use weft_game::Game;
use weft_link::{Home, LinkState, Locator, Network, RoomTicket};
use weft_player::{Live, LiveOptions};

use crate::{
    narrator,
    recent::{self, Recent, Way},
    rooms::{self, RoomArguments},
    show::{Show, Staging},
    window::{self, Event},
};

/// Runs a Weft project, and follows its edits live
#[derive(Parser)]
#[command(version)]
pub(crate) struct Arguments {
    /// An invite, from Share in the editor or `weft invite --role player`, a room's ticket, or a weft:// link [default: the last project,
    /// or else a choice]
    ticket: Option<String>,
    /// Offers a choice of projects
    #[arg(long, conflicts_with_all = ["ticket", "headless"])]
    pick: bool,
    /// Plays this named version, or the point after this change, whatever is edited later
    #[arg(long, value_name = "VERSION")]
    at: Option<String>,
    /// Opens no window
    #[arg(long)]
    headless: bool,
    /// Runs no tick before `weft runtime step` or `weft runtime resume`
    #[arg(long)]
    paused: bool,
    /// Plays no sound
    #[arg(long)]
    mute: bool,
    /// The workspace to follow [default: the editor's]
    #[arg(short, long, value_name = "NAME")]
    workspace: Option<String>,
    /// The scene to run [default: the main scene]
    #[arg(long, value_name = "FILE")]
    scene: Option<String>,
    /// Hosts a room of the game in this export's folder. With --headless, nobody plays here
    #[arg(long, value_name = "DIR", conflicts_with_all = ["ticket", "pick", "at", "workspace", "scene", "paused"], help_heading = "Rooms")]
    host: Option<PathBuf>,
    #[command(flatten)]
    room: RoomArguments,
}

struct Follower {
    live: Live,
    /// As it was last told.
    state: Option<LinkState>,
    /// To be remembered once it has led to a game.
    invite: Option<(Home, String)>,
}

pub(crate) fn run(arguments: Arguments) -> Result<()> {
    let staging = (!arguments.headless).then(|| Staging { is_muted: arguments.mute, ..Staging::default() });
    match (&arguments.room.replay, &arguments.host, &arguments.ticket) {
        (Some(recording), ..) => rooms::replay(recording),
        (_, Some(folder), _) => rooms::host(folder, &arguments.room, staging),
        (.., Some(ticket)) if RoomTicket::is_one(ticket) => rooms::join(ticket, None, &arguments.room, staging),
        _ => follow(arguments),
    }
}

fn follow(arguments: Arguments) -> Result<()> {
    let home = Home::from_environment()?;
    let Some(ticket) = arguments.ticket.clone() else { return resume(&home, &arguments) };
    // A link holds no address, so `weft` finds this person's copy of the project and serves it.
    if Locator::is_link(&ticket) && !Locator::is_invite(&ticket) {
        return hand_over(weft().args(["open", "--play"]).args(arguments.flags()).args(["--", &ticket]));
    }
    let Arguments { headless, paused, mute, workspace, scene, at: version, .. } = arguments;
    let options = LiveOptions {
        ticket: ticket.parse()?,
        identity: home.identity().clone(),
        network: Network::from_environment()?,
        following: Following { workspace, scene, version, headless },
        paused,
    };
    let invite = options.ticket.invite_id().map(|_| (home, ticket));
    let runtime = tokio::runtime::Runtime::new()?;
    let live = runtime.block_on(Live::bind(options))?;
    let follower = live.clone();
    let following = async move {
        tokio::select! {
            error = follower.run() => Err(error.into()),
            () = weft_link::interrupted() => Ok(()),
        }
    };
    let mut show = Follower { live: live.clone(), state: None, invite };
    let outcome = if headless {
        runtime.block_on(async {
            tokio::select! { outcome = following => outcome, outcome = show.play_unseen() => outcome }
        })
    } else {
        window::open(&mut show, Staging { is_muted: mute, ..Staging::default() }, |window| {
            let (on_end, mut changed) = (window.clone(), live.subscribe());
            runtime.spawn(async move { drop(on_end.send_event(Event::Ended(following.await))) });
            runtime.spawn(async move {
                while changed.changed().await.is_ok() && window.send_event(Event::Changed).is_ok() {}
            });
        })
    };
    runtime.block_on(live.close());
    outcome
}

/// Starts over with the last project, or with one that is picked.
fn resume(home: &Home, arguments: &Arguments) -> Result<()> {
    let last = recent::played(home).into_iter().next().filter(|_| !arguments.pick);
    ensure!(last.is_some() || !arguments.headless, "nothing has been played here yet; give an invite");
    let Some(chosen) = last.map_or_else(|| recent::pick(home), |last| Ok(Some(last)))? else { return Ok(()) };
    recent::remember(home, chosen.clone());
    let places = [("--workspace", &arguments.workspace), ("--scene", &arguments.scene)];
    let places = places.into_iter().filter_map(|(flag, name)| Some(format!("{flag}={}", name.as_ref()?)));
    let flags = arguments.flags().into_iter().chain(places);
    match chosen.way {
        Way::Invite(ticket) => hand_over(Command::new(std::env::current_exe()?).args(flags).args(["--", &ticket])),
        Way::Folder(folder) => hand_over(weft().arg("-C").arg(folder).arg("play").args(flags)),
    }
}

fn weft() -> Command {
    Command::new(weft_link::find_executable("weft"))
}

fn hand_over(next: &mut Command) -> Result<()> {
    #[cfg(unix)]
    let status: std::io::Result<std::process::ExitStatus> = Err(std::os::unix::process::CommandExt::exec(next));
    #[cfg(not(unix))]
    let status = next.status();
    let status = status.context("a link or a folder needs `weft` beside the player or on PATH; an invite does not")?;
    ensure!(status.success(), "{} ended with {status}", next.get_program().display());
    Ok(())
}

impl Arguments {
    /// Those that `weft play` and `weft open --play` take too.
    fn flags(&self) -> Vec<String> {
        let switches = [("--headless", self.headless), ("--paused", self.paused), ("--mute", self.mute)];
        let switches = switches.into_iter().filter(|&(_, is_on)| is_on).map(|(flag, _)| flag.to_owned());
        switches.chain(self.at.iter().map(|version| format!("--at={version}"))).collect()
    }
}

impl Follower {
    /// Runs the game until a script quits.
    async fn play_unseen(&mut self) -> Result<()> {
        /// Even a game that cannot keep up must leave the link a turn.
        const SHORTEST_WAIT: Duration = Duration::from_millis(1);
        let mut changed = self.live.subscribe();
        loop {
            let wait = self.advance()?;
            self.with_game(Game::take_changed);
            if self.is_over() {
                return Ok(());
            }
            let _ = timeout(wait.map_or(Duration::MAX, |wait| wait.max(SHORTEST_WAIT)), changed.changed()).await;
        }
    }
}

impl Show for Follower {
    fn with_game<T>(&mut self, action: impl FnOnce(&mut Game) -> T) -> T {
        action(&mut self.live.session().game)
    }

    fn advance(&mut self) -> Result<Option<Duration>> {
        let (state, mut session) = (self.live.state(), self.live.session());
        let wait = session.advance();
        if let Some(name) = session.title()
            && let Some((home, ticket)) = self.invite.take()
        {
            recent::remember(&home, Recent { name: name.to_owned(), way: Way::Invite(ticket) });
        }
        if self.state.replace(state) != Some(state) {
            narrator::say(&format!("{state}. {}", state.advice()));
        }
        narrator::relay(session.take_messages());
        Ok(wait)
    }

    fn title(&self) -> String {
        let (state, session) = (self.live.state(), self.live.session());
        let state = match state {
            LinkState::Synced if session.game.simulation().stop().is_some() => " (at a breakpoint)".to_owned(),
            LinkState::Synced if session.game.is_paused() => " (paused)".to_owned(),
            LinkState::Synced => String::new(),
            state if state.is_refusal() => format!(" ({state}. {})", state.advice()),
            state => format!(" ({state})"),
        };
        let place = session.place().map(|name| format!(": {name}")).unwrap_or_default();
        format!("{}{place}{state}", session.title().unwrap_or("Weft")).replace(char::is_control, " ")
    }

    fn switch(&mut self) -> bool {
        self.live.session().ask_for_next_workspace();
        true
    }

    fn share(&mut self) -> bool {
        self.live.session().share();
        true
    }

    fn take_shared(&mut self) -> Option<Result<String, String>> {
        self.live.session().take_shared()
    }

    fn is_debuggable(&self) -> bool {
        true
    }
}
