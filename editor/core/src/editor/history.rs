//! Who changed what and when.
//!
//! `version:<change>//<field>` holds a name for the state just after that change. Each name has a field of its own.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_doc::{ChangeHash, DocumentId, Key, Position, Value, WorkspaceId};
use weft_format::{EntityId, ScriptId, did_you_mean};
use weft_stage::{Register, ScriptField};

use super::{Editor, Note, describe::Difference, note::Kind, texts::take_bursts};
use crate::{Error, Person, Result, transaction::MAX_NAME_BYTES};

const VERSION_PREFIX: &str = "version:";
/// How many digits of a change's hash make its id.
const ID_LENGTH: usize = 12;

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Log {
    /// Newest first.
    pub entries: Vec<LogEntry>,
    /// How many there are in all.
    pub total: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct LogEntry {
    /// Names the change, and the point in history just after it.
    pub id: String,
    pub label: String,
    pub kind: Kind,
    pub author: Person,
    /// Seconds since 1970, by the author's clock.
    #[ts(type = "number")]
    pub time: u64,
    /// Where it was made.
    pub workspace: String,
    /// The names that people have given this point.
    pub versions: Vec<String>,
    /// For a merge: whether it has been taken out again.
    pub reverted: bool,
}

/// What a log can be narrowed to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Entity(EntityId),
    Script(ScriptId),
    /// Tunables and bindings.
    Settings,
}

pub(crate) fn change_id(change: ChangeHash) -> String {
    change.to_string()[..ID_LENGTH].to_owned()
}

impl Editor {
    /// The changes that led to a workspace, or those of them that wrote to one thing.
    pub fn log(&mut self, workspace: WorkspaceId, topic: Option<Topic>, skip: usize, limit: usize) -> Result<Log> {
        let mut positions = self.changes_about(workspace, topic)?;
        let replica = self.replica.lock();
        let history = replica.history();
        // The order in which changes arrived differs from peer to peer, and this one does not.
        positions.sort_by_key(|&position| std::cmp::Reverse(history.entries()[position].rank()));
        drop(replica);

        let versions = self.versions();
        let mut entries = Vec::new();
        for &position in positions.iter().skip(skip).take(limit) {
            let change = self.replica.lock().change(position)?;
            let (note, (author, time), made_in) =
                (Note::read(&change), self.author_at(position), self.workspace_of(change.hash())?);
            entries.push(LogEntry {
                id: change_id(change.hash()),
                label: note.display(),
                kind: note.kind,
                author: self.person(author).through(note.agent.as_deref()),
                time,
                workspace: self.workspace_name(made_in),
                versions: versions
                    .iter()
                    .filter(|(_, at)| *at == change.hash())
                    .map(|(name, _)| name.clone())
                    .collect(),
                reverted: note.kind == Kind::Merge && self.is_reverted(made_in, change.hash())?,
            });
        }
        Ok(Log { entries, total: positions.len() })
    }

    /// Whether anyone but this person has written to a thing since `heads`.
    pub(crate) fn has_teammates_work(
        &mut self,
        workspace: WorkspaceId,
        topic: Topic,
        heads: &[ChangeHash],
    ) -> Result<bool> {
        let changes = self.changes_about(workspace, Some(topic))?;
        let is_seen = |position| self.replica.lock().history().leads_to(position, heads);
        Ok(changes.into_iter().any(|position| self.author_at(position).0 != self.me() && !is_seen(position)))
    }

    fn changes_about(&mut self, workspace: WorkspaceId, topic: Option<Topic>) -> Result<Vec<Position>> {
        let heads = self.heads(workspace);
        let all = self.replica.lock().history().between(&[], &heads);
        let (subjects, mut chosen) = match topic {
            None => return Ok(all),
            Some(Topic::Entity(entity)) => (vec![entity.to_string()], BTreeSet::new()),
            Some(Topic::Settings) => (vec!["tunables".to_owned(), "bindings".to_owned()], BTreeSet::new()),
            Some(Topic::Script(script)) => {
                self.workspace(workspace)?;
                let subject = Register::Script(script, ScriptField::Name).key().subject().to_owned();
                (vec![subject], self.writers_of_text(&self.workspaces[&workspace], script))
            }
        };
        for subject in subjects {
            let mut writers = all.clone();
            self.replica.lock().history().retain_writers_of(&subject, &mut writers);
            chosen.extend(writers);
        }
        Ok(Vec::from_iter(chosen))
    }

    /// What one change did.
    pub fn show(&mut self, workspace: WorkspaceId, change: ChangeHash) -> Result<Vec<Difference>> {
        let workspace = self.holder_of(workspace, change)?;
        let mut transitions = self.transitions(workspace, change)?;
        let written = take_bursts(&mut transitions);
        let rewrites = self.rewrites(workspace, change, &written).into_iter().zip(written.values());
        transitions.extend(rewrites.map(|(rewrite, bursts)| rewrite.into_transition(bursts[0])));
        Ok(self.describer(&[workspace], transitions.iter().map(|it| &it.key))?.differences(&transitions))
    }

    /// Finds a point in history by a version's name, or by at least four digits of a change's id.
    pub fn find_change(&self, reference: &str) -> Result<ChangeHash> {
        let (versions, wanted) = (self.versions(), reference.trim().to_lowercase());
        if let Some(&(_, change)) = versions.iter().find(|(name, _)| name.to_lowercase() == wanted) {
            return Ok(change);
        }
        let digits: Option<Vec<u8>> = wanted.chars().map(|digit| digit.to_digit(16).map(|digit| digit as u8)).collect();
        let digits = digits.filter(|digits| (4..=64).contains(&digits.len()));
        let starts_so = |hash: &ChangeHash| {
            digits.as_ref().is_some_and(|digits| {
                hash.0.iter().flat_map(|byte| [byte >> 4, byte & 15]).zip(digits).all(|(a, b)| a == *b)
            })
        };
        let replica = self.replica.lock();
        let content = replica.history().entries().iter().filter(|it| it.origin.branch.document == DocumentId::CONTENT);
        match content.map(|entry| entry.hash).filter(starts_so).take(2).collect::<Vec<_>>()[..] {
            [change] => Ok(change),
            [] => {
                let hint = did_you_mean(reference, versions.iter().map(|(name, _)| name));
                Err(Error::not_found(format!("`weft log` has no change or version {reference:?}{hint}")))
            }
            _ => Err(Error::invalid(format!("several changes start with {reference}; give more digits"))),
        }
    }

    /// Names the point just after a change, or else the workspace as it is now.
    pub fn name_version(&mut self, workspace: WorkspaceId, name: &str, at: Option<ChangeHash>) -> Result<ChangeHash> {
        let name = name.trim();
        if name.is_empty() || name.len() > MAX_NAME_BYTES || name.contains(char::is_control) {
            return Err(Error::invalid(format!("a version's name is one line of at most {MAX_NAME_BYTES} bytes")));
        }
        if self.versions().iter().any(|(other, _)| other.to_lowercase() == name.to_lowercase()) {
            return Err(Error::refused(format!("there is a version called {name:?} already; choose another name")));
        }
        let at = match (at, &self.workspace(workspace)?.ledger.heads[..]) {
            (Some(at), _) | (None, &[at]) => at,
            // No one change stands for concurrent work until another follows it all.
            _ => self.commit_step(
                workspace,
                &Note::new(format!("Name {name}")).of_kind(Kind::Start),
                &[],
                Vec::new(),
                None,
            )?,
        };
        let field = format!("{:08x}", self.pen.environment.random.u32(..));
        self.write_directory(vec![(Key::new(format_args!("{VERSION_PREFIX}{at}"), "", field), name.into())])
            .map(|()| at)
    }

    /// The registers that may differ between a workspace now and the point just after a change, as they were then.
    pub(super) fn values_at(&mut self, workspace: WorkspaceId, at: ChangeHash) -> Result<BTreeMap<Key, Value>> {
        let holder = self.holder_of(workspace, at)?;
        let heads = self.workspace(workspace)?.ledger.heads.clone();
        let keys = self.keys_between(&[at], &heads)?.into_iter().chain(self.keys_between(&heads, &[at])?);
        let document = &self.workspace(holder)?.ledger.document;
        Ok(keys.map(|key| (key.clone(), document.get_at(&key, &[at]))).collect())
    }

    /// A workspace whose history has the change: `preferred`, or else the one where it was made.
    fn holder_of(&mut self, preferred: WorkspaceId, change: ChangeHash) -> Result<WorkspaceId> {
        let heads = self.workspace(preferred)?.ledger.heads.clone();
        if self.leads_to(change, &heads) { Ok(preferred) } else { self.workspace_of(change) }
    }

    fn versions(&self) -> Vec<(String, ChangeHash)> {
        let version = |(key, name): (&Key, &Value)| {
            Some((name.as_text()?.to_owned(), key.subject()[VERSION_PREFIX.len()..].parse().ok()?))
        };
        self.directory.starting_with(VERSION_PREFIX).filter_map(version).collect()
    }
}
