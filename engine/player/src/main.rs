//! `weft-player`: runs a project, and follows its edits live.

mod display;
mod gamepads;
mod narrator;
mod window;

use std::{process::ExitCode, time::Duration};

use anyhow::Result;
use clap::Parser;
use tokio::time::timeout;
use weft_format::live::Following;
use weft_link::{Home, Network};
use weft_player::{Live, LiveOptions};

use crate::narrator::Narrator;

/// Runs a Weft project, and follows its edits live
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// An invite, from Share in the editor or `weft invite --role player`
    ticket: String,
    /// Opens no window
    #[arg(long)]
    headless: bool,
    /// Runs no tick before `weft runtime step` or `weft runtime resume`
    #[arg(long)]
    paused: bool,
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

fn run(Arguments { ticket, headless, paused, workspace, scene }: Arguments) -> Result<()> {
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
        window::show(&runtime, &live, following)
    };
    runtime.block_on(live.close());
    outcome
}

/// Runs the game until a script quits.
async fn play_unseen(live: &Live) {
    /// Even a game that cannot keep up must leave the link a turn.
    const SHORTEST_WAIT: Duration = Duration::from_millis(1);
    let (mut changed, mut narrator) = (live.subscribe(), Narrator::default());
    eprintln!("Waiting for the editor…");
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
