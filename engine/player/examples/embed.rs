//! A dedicated host with a system and a job of its own, in Rust.
//!
//! ```sh
//! weft export --target native -o Game
//! cargo run -p weft-player --example embed -- Game
//! ```

use std::{env, mem, path::PathBuf, thread, time::Instant};

use anyhow::{Context, Result};
use weft_link::{Identity, Lobby, Network};
use weft_player::Doors;
use weft_room::{Content, Host, Jobs, Keeping, Simulation};

/// Scripts read it with `world:state_get("hour")`.
fn day_and_night(_scene: &str, simulation: &mut Simulation) {
    simulation.set_state("hour", &((6 + simulation.ticks() / 600) % 24).into());
}

fn main() -> Result<()> {
    let folder = PathBuf::from(env::args_os().nth(1).context("give the folder of an exported game")?);
    // Scripts ask for it with `world:start_job("shout", text)`.
    let jobs = Jobs::default().allow("shout", |text| Ok(text.to_uppercase()));
    let mut host =
        Host::open(Content::read(&folder)?, Keeping::default(), jobs, |room| room.with_system(day_and_night))?;

    let runtime = tokio::runtime::Runtime::new()?;
    let lobby = runtime.block_on(Lobby::open(&Identity::generate(), b"", Network::from_environment()?, 0))?;
    println!("{}", lobby.ticket());
    let (mut doors, mut advanced) = (Doors::open(lobby, &host, runtime.handle()), Instant::now());
    loop {
        doors.exchange(&mut host);
        let now = Instant::now();
        let wait = host.advance(now - mem::replace(&mut advanced, now))?;
        doors.exchange(&mut host);
        host.take_messages().0.iter().for_each(|message| eprintln!("{message}"));
        thread::sleep(wait);
    }
}
