//! `weft-player`: runs a project, and follows its edits live.

mod window;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use weft_format::live::Following;
use weft_link::{Home, Network};
use weft_player::{Live, LiveOptions};

/// Runs a Weft project, and follows its edits live
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// An invite, from Share in the editor or `weft invite --role player`
    ticket: String,
    /// Opens no window
    #[arg(long)]
    headless: bool,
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

fn run(Arguments { ticket, headless, workspace, scene }: Arguments) -> Result<()> {
    let options = LiveOptions {
        ticket: ticket.parse()?,
        identity: Home::from_environment()?.identity().clone(),
        network: Network::from_environment()?,
        following: Following { workspace, scene, headless },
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
        runtime.spawn(narrate(live.clone()));
        runtime.block_on(following)
    } else {
        window::show(&runtime, &live, following)
    };
    runtime.block_on(live.close());
    outcome
}

/// Without a window, says when the link comes and goes.
async fn narrate(live: Live) {
    let (mut changed, mut was_connected) = (live.subscribe(), false);
    eprintln!("Waiting for the editor…");
    while changed.changed().await.is_ok() {
        let mut game = live.game();
        game.world.take_changed();
        match (std::mem::replace(&mut was_connected, game.connected), game.connected) {
            (false, true) => eprintln!("Following {}.", game.title.as_deref().unwrap_or_default().escape_debug()),
            (true, false) => eprintln!("The editor is away. The game runs on, and will catch up."),
            _ => {}
        }
    }
}
