//! Starting players, and asking those that are connected.

use std::{
    io::{self, Read},
    process::{Command as Process, Stdio},
    sync::{Arc, mpsc},
    thread,
    time::Duration,
};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_format::{
    did_you_mean,
    live::{Control, RuntimeReport},
};
use weft_link::Ticket;

use crate::{Error, ErrorCode, Person, Project, Result, Target, command, find_executable, project::Question};

const QUERY_TIMEOUT: Duration = Duration::from_secs(30);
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

#[derive(Serialize, Deserialize, TS)]
pub struct ListRuntimes {}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct RuntimeList {
    pub runtimes: Vec<RuntimeEntry>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct RuntimeEntry {
    pub id: String,
    pub person: Person,
    pub workspace: String,
    pub scene: String,
    pub headless: bool,
}

command!("listRuntimes": ListRuntimes => RuntimeList, |_, project, _| {
    let mut editor = project.editor()?;
    let mut runtimes = Vec::new();
    for (id, player) in project.players.connected() {
        let scene = editor.catalog(player.location.workspace)?.file(player.location.scene.into());
        let workspace = editor.workspace_name(player.location.workspace);
        let person = Person::new(project.replica.lock().roster(), player.person);
        runtimes.push(RuntimeEntry { id, person, workspace, scene, headless: player.headless });
    }
    Ok(RuntimeList { runtimes })
});

#[derive(Default, Serialize, Deserialize, TS)]
pub struct QueryRuntime {
    /// Needed when several players are connected.
    #[ts(optional = nullable)]
    pub runtime: Option<String>,
    #[ts(optional = nullable)]
    pub path: Option<String>,
}

command!("queryRuntime": QueryRuntime => RuntimeReport, |QueryRuntime { runtime, path }, project, target| {
    project.ask_player(target, runtime.as_deref(), Question::Query { path })
});

/// Pauses, steps or resumes a player. The report has no entities.
#[derive(Serialize, Deserialize, TS)]
pub struct ControlRuntime {
    /// Needed when several players are connected.
    #[ts(optional = nullable)]
    pub runtime: Option<String>,
    pub control: Control,
}

command!("controlRuntime": ControlRuntime => RuntimeReport, |ControlRuntime { runtime, control }, project, target| {
    if matches!(control, Control::Step(ticks) if ticks > Control::MAX_STEPS) {
        return Err(Error::invalid(format!("a player steps at most {} ticks at once", Control::MAX_STEPS)));
    }
    project.ask_player(target, runtime.as_deref(), Question::Control(control))
});

/// Moves a running player to another workspace, or to a version. Its game goes on, and takes what differs.
#[derive(Serialize, Deserialize, TS)]
pub struct SwitchRuntime {
    #[ts(optional = nullable)]
    pub runtime: Option<String>,
    pub workspace: String,
    #[ts(optional = nullable)]
    pub at: Option<String>,
}

command!("switchRuntime": SwitchRuntime => RuntimeReport, |SwitchRuntime { runtime, workspace, at }, project, target| {
    let report = project.ask_player(target, runtime.as_deref(), Question::Switch { workspace, version: at })?;
    Ok(RuntimeReport { entities: Vec::new(), ..report })
});

impl Project {
    fn ask_player(&self, target: &Target, runtime: Option<&str>, question: Question) -> Result<RuntimeReport> {
        let mut players = self.players.connected();
        if target.workspace.is_some() {
            let workspace = self.editor()?.locate_workspace(target)?;
            players.retain(|_, player| player.location.workspace == workspace);
        }
        let ids = || players.keys().cloned().collect::<Vec<_>>().join(", ");
        let player = match (runtime, players.values().next()) {
            (_, None) => Err(Error::not_found("no player is connected; start one with `weft play`")),
            (Some(id), _) => {
                let missing =
                    || Error::not_found(format!("there is no runtime {id:?}{}", did_you_mean(id, players.keys())));
                players.get(id).ok_or_else(missing)
            }
            (None, Some(only)) if players.len() == 1 => Ok(only),
            (None, _) => {
                Err(Error::refused(format!("several players are connected; choose with --runtime: {}", ids())))
            }
        }?;
        let answer = self.runtime.block_on(async { tokio::time::timeout(QUERY_TIMEOUT, player.ask(question)).await });
        let answer = answer
            .ok()
            .and_then(Result::ok)
            .ok_or_else(|| Error::new(ErrorCode::Unreachable, "the player did not answer"))?;
        serde_json::from_str(&answer.map_err(Error::not_found)?)
            .map_err(|error| Error::invalid(error).at("the player's answer"))
    }
}
