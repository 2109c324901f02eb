//! Debugging running games, and sharing their moments.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_format::Revision;
use weft_game::{Probe, RuntimeReport};

use crate::{Error, command, project::Question};
pub use crate::{
    editor::Moment,
    project::{RuntimeEntry, RuntimeKind},
};

/// Those in the target's workspace and scene, if it names any.
#[derive(Serialize, Deserialize, TS)]
pub struct ListRuntimes {}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct RuntimeList {
    pub runtimes: Vec<RuntimeEntry>,
}

command!("listRuntimes": ListRuntimes => RuntimeList, |_, project, target| {
    Ok(RuntimeList { runtimes: project.list_runtimes(target)? })
});

#[derive(Serialize, Deserialize, TS)]
pub struct ProbeRuntime {
    /// Needed when there are several.
    #[ts(optional = nullable)]
    pub runtime: Option<String>,
    pub probe: Probe,
}

command!("probeRuntime": ProbeRuntime => RuntimeReport, |ProbeRuntime { runtime, probe }, project, target| {
    Ok(project.ask_runtime(target, runtime.as_deref(), Question::Probe(probe.to_parcel(Vec::new())))?.0)
});

#[derive(Default, Serialize, Deserialize, TS)]
#[ts(optional_fields = nullable)]
pub struct CaptureRuntime {
    pub runtime: Option<String>,
    /// An absolute path for the capsule. With none, the project keeps it as a shared moment.
    pub output: Option<PathBuf>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Captured {
    pub revision: Revision,
    #[ts(type = "number")]
    pub tick: u64,
    pub state_hash: String,
    pub output: Option<PathBuf>,
    pub link: Option<String>,
}

command!("captureRuntime": CaptureRuntime => Captured, |CaptureRuntime { runtime, output }, project, target| {
    let (_, capsule) = project.ask_runtime(target, runtime.as_deref(), Question::Probe(Probe::Capture.to_parcel(Vec::new())))?;
    let capsule = capsule.ok_or_else(|| Error::invalid("the player sent no capsule"))?;
    let link = match &output {
        Some(path) => project.write_capsule(&capsule, path).map(|()| None)?,
        None => Some(project.share(&capsule)?.link),
    };
    Ok(Captured { revision: capsule.revision, tick: capsule.tick, state_hash: capsule.state_hash, output, link })
});

#[derive(Serialize, Deserialize, TS)]
pub struct RestoreRuntime {
    #[ts(optional = nullable)]
    pub runtime: Option<String>,
    /// An absolute path, or a link to a moment.
    pub capsule: String,
}

command!("restoreRuntime": RestoreRuntime => RuntimeReport, |RestoreRuntime { runtime, capsule }, project, target| {
    let question = Question::Probe(Probe::Restore.to_parcel(project.read_capsule(&capsule)?.encode()));
    Ok(project.ask_runtime(target, runtime.as_deref(), question)?.0)
});

/// Writes the profile that a game has kept, in the Chrome trace format.
#[derive(Serialize, Deserialize, TS)]
pub struct SaveTrace {
    #[ts(optional = nullable)]
    pub runtime: Option<String>,
    /// An absolute path.
    pub output: PathBuf,
}

command!("saveTrace": SaveTrace => (), |SaveTrace { runtime, output }, project, target| {
    let report = ProbeRuntime { runtime, probe: Probe::ReadProfile { trace: true } }.run(project, target)?;
    let trace = report.profile.and_then(|profile| profile.trace).unwrap_or_default();
    weft_store::write_atomically(&output, trace.as_bytes()).map_err(|error| Error::io(&output, error))
});

/// Moves a running player to another workspace, or to a version. Its game goes on, and takes what differs.
#[derive(Serialize, Deserialize, TS)]
#[ts(optional_fields = nullable)]
pub struct SwitchRuntime {
    pub runtime: Option<String>,
    pub workspace: String,
    pub at: Option<String>,
}

command!("switchRuntime": SwitchRuntime => RuntimeReport, |SwitchRuntime { runtime, workspace, at }, project, target| {
    Ok(project.ask_runtime(target, runtime.as_deref(), Question::Switch { workspace, version: at })?.0)
});

#[derive(Serialize, Deserialize, TS)]
pub struct ListMoments {}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct MomentList {
    /// Newest first.
    pub moments: Vec<Moment>,
}

command!("listMoments": ListMoments => MomentList, |_, project, _| Ok(MomentList { moments: project.editor()?.moments() }));
