//! Rooms that the team plays in together.

use std::{
    io::BufReader,
    path::PathBuf,
    process::{Command as Process, Stdio},
    thread,
};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_format::Revision;
use weft_link::{RoomTicket, find_executable};

use crate::{Error, command, project::RoomEntry};

/// Keeps a room's content up with the workspace, and the room listed. Its host calls it every second or so.
#[derive(Serialize, Deserialize, TS)]
pub struct TendRoom {
    /// An absolute path.
    pub folder: PathBuf,
    /// What the last call gave.
    #[ts(optional = nullable)]
    pub last: Option<Tended>,
    /// Once the room is open.
    #[ts(optional = nullable)]
    pub ticket: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Tended {
    pub revision: Revision,
    /// Why the folder does not have that revision.
    pub refusal: Option<String>,
}

command!("tendRoom": TendRoom => Tended, |TendRoom { folder, last, ticket }, project, target| {
    let (revision, workspace) = project.at(target, |editor, at| Ok((editor.revision(at.workspace), editor.workspace_name(at.workspace))))?;
    let tended = last.filter(|last| last.revision == revision).unwrap_or_else(|| {
        let written = project.contents(target, |_| true).and_then(|(contents, ..)| Ok(weft_export::write_content(contents, &folder)?));
        Tended { revision, refusal: written.err().map(|error| error.message) }
    });
    if let Some(ticket) = ticket {
        let host = project.editor()?.person(project.user.home.identity().id());
        project.rooms.note(RoomEntry { ticket, host, workspace, refusal: tended.refusal.clone(), remote: false });
    }
    Ok(tended)
});

#[derive(Serialize, Deserialize, TS)]
pub struct ListRooms {}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct RoomList {
    /// This copy's, and then those of the copies that it is linked to.
    pub rooms: Vec<RoomEntry>,
}

command!("listRooms": ListRooms => RoomList, |_, project, _| Ok(RoomList { rooms: project.list_rooms() }));

/// Opens a player's window in a room.
#[derive(Serialize, Deserialize, TS)]
pub struct PlayTogether {
    /// With none it hosts a new room, which follows the workspace and closes with the window.
    #[ts(optional = nullable)]
    pub ticket: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Together {
    pub ticket: String,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Outcome {
    Open(Together),
    Failed { error: Error },
}

command!("playTogether": PlayTogether => Together, |PlayTogether { ticket }, project, target| {
    let ticket = ticket.map(|ticket| ticket.parse::<RoomTicket>().map(|it| it.to_string())).transpose()?;
    let (at, name) = project.at(target, |editor, at| Ok((at, editor.person(project.user.home.identity().id()).name)))?;
    let (program, place) = (find_executable("weft"), [format!("--workspace={}", at.workspace), format!("--scene={}", at.scene)]);
    let mut process = Process::new(&program);
    process.arg("-C").arg(project.folder.root()).args(["--json", "room"]);
    match &ticket {
        Some(ticket) => process.args(["join", ticket]),
        None => process.arg("host").args(place),
    };
    process.arg(format!("--name={name}")).env("WEFT_HOME", project.user.home.folder()).stdin(Stdio::null()).stdout(Stdio::piped());
    let mut child = process.spawn().map_err(|error| Error::io(&program, error))?;
    let said = child.stdout.as_mut().filter(|_| ticket.is_none()).map(|output| {
        serde_json::Deserializer::from_reader(BufReader::new(output)).into_iter::<Outcome>().next().and_then(Result::ok)
    });
    thread::spawn(move || child.wait());
    match (ticket, said.flatten()) {
        (Some(ticket), _) | (_, Some(Outcome::Open(Together { ticket }))) => Ok(Together { ticket }),
        (_, Some(Outcome::Failed { error })) => Err(error),
        (None, None) => Err(Error::refused("the room did not open; `weft room host` says why")),
    }
});
