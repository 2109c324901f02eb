//! Status, invites and syncing.

use std::{path::PathBuf, time::Duration};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_format::Revision;
use weft_link::Identity;
use weft_stage::Register;

use crate::{Editor, Error, ErrorCode, Location, Person, Project, Result, Role, command};

const PROBLEMS_SHOWN: usize = 20;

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
    pub state: SyncState,
    pub me: Person,
    /// The copies that are connected now.
    pub peers: Vec<PeerReport>,
    pub players: usize,
    /// Originals that have not arrived from a peer yet.
    pub missing_files: usize,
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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum SyncState {
    /// Every edit is on this disk, and no peer is connected.
    Saved,
    /// Every edit is on this disk, and a connected peer has not confirmed them all, or has more to send.
    Syncing,
    /// Every connected peer has confirmed that it holds what this copy holds.
    Synced,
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
        let state = match peers.iter().all(|peer| peer.synced) {
            _ if peers.is_empty() => SyncState::Saved,
            true => SyncState::Synced,
            false => SyncState::Syncing,
        };
        Ok(StatusReport {
            project,
            folder: self.folder.root().to_owned(),
            workspace,
            scene,
            revision,
            state,
            me: Person::new(replica.roster(), editor.me()),
            peers,
            players: self.players.connected().len(),
            missing_files: replica.missing_files(),
            problems,
            undo,
            redo,
            conflicts,
            inbox,
            archived,
            changes,
        })
    }
}

#[derive(Default, Serialize, Deserialize, TS)]
pub struct Invite {
    #[serde(default)]
    pub role: Role,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Invitation {
    pub ticket: String,
}

command!("invite": Invite => Invitation, |Invite { role }, project, _| {
    let (address, me) = (project.go_online()?.address(), project.user.home.identity());
    let ticket = project.replica.lock().update_roster(|it| it.invite(me, address, role.into(), Identity::generate()))?;
    let refusal = "your role does not allow this invite: owners invite anyone, and editors invite players";
    Ok(Invitation { ticket: ticket.ok_or_else(|| Error::new(ErrorCode::Denied, refusal))?.to_string() })
});

#[derive(Serialize, Deserialize, TS)]
pub struct Members {}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct MemberList {
    pub members: Vec<Person>,
}

command!("members": Members => MemberList, |_, project, _| {
    let replica = project.replica.lock();
    let mut members: Vec<_> = replica.roster().members().collect();
    members.sort_by_key(|member| std::cmp::Reverse(member.role));
    Ok(MemberList { members: members.iter().map(|member| Person::new(replica.roster(), member.id)).collect() })
});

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
        let why = match statuses.values().find_map(|status| status.problem.as_ref()) {
            Some(problem) => problem,
            None if !node.knows_peers() => "nobody has joined yet; make an invite with `weft invite`",
            None => "a teammate must have the project open, in the editor or `weft serve`",
        };
        return Err(Error::new(ErrorCode::Unreachable, format!("no peer was reached, and your work is saved here: {why}")));
    }
    let editor = project.editor()?;
    let revision = editor.revision(editor.locate_workspace(target)?);
    let replica = project.replica.lock();
    let people = reached.iter().filter_map(|device| statuses.get(device)?.person);
    Ok(Synced { revision, peers: people.map(|person| Person::new(replica.roster(), person)).collect() })
});
