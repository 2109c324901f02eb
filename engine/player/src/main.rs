//! `weft-player`: runs a project, and follows its edits live.

mod display;
mod gamepads;
mod narrator;
mod window;

use std::{
    process::{Command, ExitCode},
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use tokio::time::timeout;
use weft_format::live::Following;
use weft_link::{Home, Locator, Network};
use weft_player::{Live, LiveOptions};

use crate::narrator::Narrator;

/// Runs a Weft project, and follows its edits live
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// An invite, from Share in the editor or `weft invite --role player`, or a weft:// link
    ticket: String,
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
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    weft_link::log_to_stderr();
    match run(arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(Arguments { ticket, headless, paused, mute, workspace, scene }: Arguments) -> Result<()> {
    if Locator::is_link(&ticket) && !Locator::is_invite(&ticket) {
        return follow_link(
            &ticket,
            [headless.then_some("--headless"), paused.then_some("--paused"), mute.then_some("--mute")],
        );
    }
    let options = LiveOptions {
        ticket: ticket.parse()?,
        identity: Home::from_environment()?.identity().clone(),
        network: Network::from_environment()?,
        following: Following { workspace, scene, headless },
        paused,
    };
    let runtime = tokio::runtime::Runtime::new()?;
    let live = runtime.block_on(Live::bind(options))?;
    let follower = live.clone();
    let following = async move {
        tokio::select! {
            error = follower.run() => Err(error.into()),
            () = weft_link::interrupted() => Ok(()),
        }
    };
    let outcome = if headless {
        runtime.block_on(async {
            tokio::select! { outcome = following => outcome, () = play_unseen(&live) => Ok(()) }
        })
    } else {
        window::show(&runtime, &live, mute, following)
    };
    runtime.block_on(live.close());
    outcome
}

/// A link holds no address, so `weft` finds this person's copy of the project and serves it.
fn follow_link(link: &str, flags: [Option<&str>; 3]) -> Result<()> {
    let mut weft = Command::new(weft_link::find_executable("weft"));
    weft.args(["open", "--play"]).args(flags.into_iter().flatten()).args(["--", link]);
    #[cfg(unix)]
    let status: std::io::Result<std::process::ExitStatus> = Err(std::os::unix::process::CommandExt::exec(&mut weft));
    #[cfg(not(unix))]
    let status = weft.status();
    let status = status.context("a link needs `weft` beside the player or on PATH; an invite does not")?;
    ensure!(status.success(), "weft ended with {status}");
    Ok(())
}

/// Runs the game until a script quits.
async fn play_unseen(live: &Live) {
    /// Even a game that cannot keep up must leave the link a turn.
    const SHORTEST_WAIT: Duration = Duration::from_millis(1);
    let (mut changed, mut narrator) = (live.subscribe(), Narrator::default());
    loop {
        let wait = {
            let mut session = live.session();
            let wait = session.advance();
            narrator.tell(&mut session);
            session.game.take_changed();
            if session.game.simulation().has_quit() {
                return;
            }
            wait
        };
        let _ = timeout(wait.map_or(Duration::MAX, |wait| wait.max(SHORTEST_WAIT)), changed.changed()).await;
    }
}
