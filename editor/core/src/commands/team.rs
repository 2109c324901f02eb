//! Status and syncing.

use std::{path::PathBuf, time::Duration};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_format::Revision;
use weft_link::LinkState;
use weft_net::Transfer;
use weft_stage::Register;

use crate::{Editor, Error, Location, Person, Project, Result, command};

const PROBLEMS_SHOWN: usize = 20;
const TRANSFERS_SHOWN: usize = 5;
const WITHHELD: &str = "some of your edits stay on this computer, because you are no longer an editor; they go out if you become one again";

#[derive(Serialize, Deserialize, TS)]
pub struct Status {}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct StatusReport {
    pub project: String,
    pub folder: PathBuf,
    pub workspace: String,
    pub scene: String,
    pub revision: Revision,
    /// In every state, each edit is on this disk.
    #[ts(
        type = r#""offline" | "connecting" | "syncing" | "synced" | "accessDenied" | "inviteExpired" | "versionTooOld""#
    )]
    pub state: LinkState,
    /// The state in words, and what to do next.
    pub headline: String,
    pub advice: String,
    pub me: Person,
    /// The copies that are connected now.
    pub peers: Vec<PeerReport>,
    pub players: usize,
    /// Originals that have not arrived from a peer yet.
    pub missing_files: usize,
    /// The few of them that are furthest along.
    pub transfers: Vec<TransferReport>,
    pub problems: Vec<String>,
    /// The labels of what undo and redo would do.
    pub undo: Option<String>,
    pub redo: Option<String>,
    pub conflicts: usize,
    pub inbox: usize,
    /// Whether the workspace is archived, and so takes no edits.
    pub archived: bool,
    /// How many changes this copy holds. When it rises, lists of history, workspaces and comments may be stale.
    pub changes: usize,
    /// Changes whenever the members or the invites may have.
    #[ts(type = "number")]
    pub roster: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct TransferReport {
    pub file: String,
    /// In bytes.
    #[ts(type = "number")]
    pub received: u64,
    #[ts(type = "number")]
    pub size: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct PeerReport {
    pub device: String,
    pub person: Person,
    pub synced: bool,
}

command!("status": Status => StatusReport, |_, project, target| project.at(target, |editor, at| project.status(editor, at)));

impl Project {
    pub(crate) fn status(&self, editor: &mut Editor, location: Location) -> Result<StatusReport> {
        let stage = editor.stage(location)?;
        let schema_problems = stage.content().problems().iter().take(PROBLEMS_SHOWN).map(|(key, problem)| {
            let subject = match Register::parse(key) {
                Some(Register::Asset(asset, _)) => stage.catalog().asset_name(asset).into(),
                _ => weft_stage::entity_of(key).map(|entity| stage.name(entity)).unwrap_or_default(),
            };
            format!("{} of {subject} reads as its default: {problem}", key.field())
        });
        let mut problems: Vec<String> = self
            .files
            .problems()
            .into_iter()
            .chain(self.files.warnings(stage.scene().revision).into_iter().take(PROBLEMS_SHOWN))
            .chain(schema_problems)
            .collect();
        let catalog = stage.catalog();
        let (project, scene) = (catalog.project_name().to_owned(), catalog.file(location.scene.into()));
        let (workspace, revision) = (editor.workspace_name(location.workspace), editor.revision(location.workspace));

        let ([undo, redo], conflicts) =
            (editor.next_steps(location.workspace)?, editor.conflict_count(location.workspace)?);
        let (inbox, archived, changes) =
            (editor.inbox_count(), editor.is_archived(location.workspace), editor.change_count());

        let statuses = self.node().map(|node| node.current_statuses()).unwrap_or_default();
        let state = self.link_state();
        problems.extend(statuses.values().any(|status| status.is_withholding).then(|| WITHHELD.to_owned()));
        let replica = self.replica.lock();
        let mut peers = Vec::new();
        for (device, status) in statuses {
            let device = device.fmt_short().to_string();
            let person = status.person.map(|person| Person::new(replica.roster(), person));
            let name = person.as_ref().map_or(&device, |person| &person.name);
            problems.extend(status.problem.map(|problem| format!("cannot sync with {name}: {problem}")));
            peers.extend(person.filter(|_| status.connected).map(|person| PeerReport {
                device,
                person,
                synced: status.level,
            }));
        }
        let report = |Transfer { file, received }| TransferReport { file: file.path, received, size: file.size };
        let mut transfers: Vec<_> = replica.transfers().map(report).collect();
        transfers.sort_by(|one, other| other.received.cmp(&one.received).then(one.file.cmp(&other.file)));
        transfers.truncate(TRANSFERS_SHOWN);
        Ok(StatusReport {
            project,
            folder: self.folder.root().to_owned(),
            workspace,
            scene,
            revision,
            state,
            headline: state.to_string(),
            advice: state.advice().to_owned(),
            transfers,
            me: Person::new(replica.roster(), editor.me()),
            peers,
            players: self.runtimes.count_players(),
            missing_files: replica.missing_files(),
            problems,
            undo,
            redo,
            conflicts,
            inbox,
            archived,
            changes,
            roster: replica.roster_version(),
        })
    }
}

/// Exchanges changes and files both ways with every peer that can be reached.
#[derive(Serialize, Deserialize, TS)]
pub struct SyncNow {
    /// How many seconds to wait for peers. A transfer that is moving is not cut short.
    pub timeout: f64,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Synced {
    pub revision: Revision,
    /// Whose copies were reached.
    pub peers: Vec<Person>,
}

command!("sync": SyncNow => Synced, |SyncNow { timeout }, project, target| {
    let patience = Duration::try_from_secs_f64(timeout.min(1e6)).map_err(|_| Error::invalid("timeout: expected seconds"))?;
    let node = project.go_online()?;
    let reached = project.runtime.block_on(node.sync(patience));
    let statuses = node.current_statuses();
    if reached.is_empty() {
        let error = Error::unreached(&node, match node.knows_peers() {
            true => "a relay must be running, or a teammate must have the project open, in the editor or `weft serve`",
            false => "nobody has joined yet; make an invite with `weft invite`",
        });
        return Err(error.at("no peer was reached, and your work is saved here"));
    }
    let editor = project.editor()?;
    let revision = editor.revision(editor.locate_workspace(target)?);
    let replica = project.replica.lock();
    let people = reached.iter().filter_map(|device| statuses.get(device)?.person);
    Ok(Synced { revision, peers: people.map(|person| Person::new(replica.roster(), person)).collect() })
});
