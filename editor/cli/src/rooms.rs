//! `weft room`.

use std::{
    io::{BufRead, BufReader},
    path::PathBuf,
    process::{Command as Process, Stdio},
    time::Duration,
};

use clap::{Args, Subcommand};
use weft_core::{
    Error, Result, Target,
    commands::{ListRooms, Status, TendRoom, Together},
    find_executable,
};
use weft_link::interrupted;
use weft_server::{Client, Stay};

use crate::{
    context::Context,
    hosting::{ended_well, hand_over},
    output::table,
};

const TENDING: Duration = Duration::from_secs(1);

#[derive(Subcommand)]
pub(crate) enum RoomAction {
    /// Opens a room that follows the workspace, and prints its ticket
    Host {
        #[command(flatten)]
        playing: Playing,
        /// Makes the room last: it goes on from this folder, with the same ticket
        #[arg(long, value_name = "DIR")]
        keep: Option<String>,
        /// Records its inputs to a new folder
        #[arg(long, value_name = "DIR")]
        record: Option<String>,
        /// Lets scripts run a program by that name, with their argument as its input
        #[arg(long, value_name = "NAME=COMMAND")]
        allow_job: Vec<String>,
        /// The UDP port
        #[arg(long)]
        port: Option<u16>,
    },
    /// Plays in a room
    Join {
        ticket: String,
        #[command(flatten)]
        playing: Playing,
        /// Takes its controls from standard input
        #[arg(long, requires = "headless")]
        steer: bool,
    },
    /// Lists the rooms that you and linked teammates host
    List,
    /// Plays a recording, and fails unless it ends in the same state
    Replay { folder: PathBuf },
}

#[derive(Args)]
pub(crate) struct Playing {
    /// What the other players see you as
    #[arg(long)]
    name: Option<String>,
    /// Opens no window. Nobody plays at such a host
    #[arg(long)]
    headless: bool,
    /// Plays no sound
    #[arg(long)]
    mute: bool,
}

impl Playing {
    fn player(self) -> Process {
        let mut player = Process::new(find_executable("weft-player"));
        player
            .args(self.name.map(|name| format!("--name={name}")))
            .args(self.headless.then_some("--headless"))
            .args(self.mute.then_some("--mute"));
        player
    }
}

impl Context {
    pub(crate) fn room(&self, action: RoomAction) -> Result<()> {
        match action {
            RoomAction::Host { playing, keep, record, allow_job, port } => {
                let flags = [("keep", keep), ("record", record), ("port", port.map(|port| port.to_string()))];
                let flags = flags.into_iter().chain(allow_job.into_iter().map(|job| ("allow-job", Some(job))));
                let mut player = playing.player();
                player.args(flags.filter_map(|(flag, value)| Some(format!("--{flag}={}", value?))));
                let (client, server) = self.connect(Stay::Lasting)?;
                let outcome = self.host_room(&client, player);
                drop(client);
                self.stand_down(server);
                outcome
            }
            RoomAction::Join { ticket, playing, steer } => {
                let mut player = playing.player();
                player.args(steer.then_some("--steer")).arg(ticket.parse::<weft_link::RoomTicket>()?.to_string());
                hand_over("weft-player", player)
            }
            RoomAction::Replay { folder } => {
                let mut player = Process::new(find_executable("weft-player"));
                player.arg("--replay").arg(folder);
                hand_over("weft-player", player)
            }
            RoomAction::List => self.output.print(&self.call(ListRooms {})?, |list| {
                table(
                    list.rooms.iter().map(|room| [room.host.name.clone(), room.workspace.clone(), room.ticket.clone()]),
                    "No room is open.",
                )
            }),
        }
    }

    fn host_room(&self, client: &Client, mut player: Process) -> Result<()> {
        // The room stays with this workspace, wherever the editor turns.
        let target = Target { workspace: Some(client.call(Status {}, &self.target)?.workspace), ..self.target.clone() };
        let content = tempfile::Builder::new().prefix("weft-room").tempdir()?;
        let tend = |last, ticket| client.call(TendRoom { folder: content.path().to_owned(), last, ticket }, &target);
        let mut last = tend(None, None)?;
        last.refusal.clone().map_or(Ok(()), |why| Err(Error::refused(why)))?;

        let mut child =
            match player.arg("--host").arg(content.path()).stdin(Stdio::null()).stdout(Stdio::piped()).spawn() {
                Ok(child) => child,
                Err(error) => return ended_well("weft-player", Err(error)),
            };
        let Some(ticket) = child.stdout.as_mut().and_then(|output| BufReader::new(output).lines().next()?.ok()) else {
            return ended_well("weft-player", child.wait());
        };
        let (mut interrupt, mut is_told) = (Box::pin(interrupted()), false);
        while child.try_wait()?.is_none() {
            // With its editor gone, the room runs on at the revision that it has.
            if let Ok(now) = tend(Some(last.clone()), Some(ticket.clone())) {
                let news = now.refusal.iter().filter(|_| now.refusal != last.refusal);
                self.output.warn(&Vec::from_iter(
                    news.map(|why| format!("the room runs on at its last revision, because {why}")),
                ));
                last = now;
            }
            if !std::mem::replace(&mut is_told, true) {
                self.output.print(&Together { ticket: ticket.clone() }, |together| together.ticket.clone())?;
            }
            if self.runtime.block_on(async { tokio::time::timeout(TENDING, &mut interrupt).await }).is_ok() {
                return ended_well("weft-player", ask_to_stop(&mut child));
            }
        }
        ended_well("weft-player", child.wait())
    }
}

/// So that it can close its room's files.
fn ask_to_stop(child: &mut std::process::Child) -> std::io::Result<std::process::ExitStatus> {
    if !(cfg!(unix) && Process::new("kill").arg(child.id().to_string()).status().is_ok_and(|status| status.success())) {
        child.kill()?;
    }
    child.wait().map(|_| std::process::ExitStatus::default())
}
