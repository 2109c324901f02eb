//! Starting players.

use std::{
    io::{self, Read},
    process::{Command as Process, Stdio},
    sync::{Arc, mpsc},
    thread,
    time::Duration,
};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_link::Ticket;

use crate::{Error, ErrorCode, Project, Result, Target, command, find_executable};

/// A player that is still running after this long has opened its window.
const STARTING_TIME: Duration = Duration::from_secs(1);
const MOST_COMPLAINT_BYTES: u64 = 1 << 16;

/// What to give `weft-player` so that it follows this copy, as this person.
#[derive(Serialize, Deserialize, TS)]
pub struct PlayerTicket {
    /// A version's name or a change's id, for a player that is to stay there.
    #[ts(optional = nullable)]
    pub at: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct PlayerArguments {
    pub arguments: Vec<String>,
}

command!("playerTicket": PlayerTicket => PlayerArguments, |PlayerTicket { at }, project, target| project.player_arguments(target, at));

impl Project {
    fn player_arguments(self: &Arc<Self>, target: &Target, at: Option<String>) -> Result<PlayerArguments> {
        let location = self.editor()?.locate(target)?;
        let address = self.go_online()?.address();
        let ticket = Ticket::for_member(self.replica.lock().roster().project(), address);
        // A version has a main scene of its own.
        let scene = (at.is_none() || target.scene.is_some()).then(|| format!("--scene={}", location.scene));
        let place = [Some(format!("--workspace={}", location.workspace)), scene, at.map(|at| format!("--at={at}"))];
        Ok(PlayerArguments { arguments: [ticket.to_string()].into_iter().chain(place.into_iter().flatten()).collect() })
    }
}

/// Opens a player's window.
#[derive(Serialize, Deserialize, TS)]
pub struct Play {
    /// A version's name or a change's id, for a player that is to stay there.
    #[ts(optional = nullable)]
    pub at: Option<String>,
}

command!("play": Play => (), |Play { at }, project, target| {
    let program = find_executable("weft-player");
    let mut player = Process::new(&program)
        .args(project.player_arguments(target, at)?.arguments)
        .env("WEFT_HOME", project.user.home.folder())
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .map_err(|error| Error::io(&program, error))?;
    let (ended, ending) = mpsc::channel();
    thread::spawn(move || {
        let mut complaints = String::new();
        if let Some(mut stderr) = player.stderr.take() {
            let _ = stderr.by_ref().take(MOST_COMPLAINT_BYTES).read_to_string(&mut complaints);
            // Scripts may print for hours, and the player would stall on a full pipe.
            let _ = io::copy(&mut stderr, &mut io::sink());
        }
        ended.send((player.wait().is_ok_and(|status| status.success()), complaints))
    });
    match ending.recv_timeout(STARTING_TIME) {
        Ok((false, complaints)) => Err(Error::new(ErrorCode::Graphics, complaints.trim().trim_start_matches("error: "))),
        _ => Ok(()),
    }
});
