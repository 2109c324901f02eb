//! Who changed what and when, and going back.
//!
//! `version:<change>//<field>` holds a name for the state just after that change. Each name has a field of its own.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_doc::{Branch, ChangeHash, DocumentId, Key, Value, WorkspaceId};
use weft_format::{EntityId, Revision, did_you_mean};
use weft_stage::{EntityField, Layer, Register};

use super::{
    Editor, Location, Note,
    describe::Difference,
    note::Kind,
    undo::{Transition, wind_back},
};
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

pub(crate) fn change_id(change: ChangeHash) -> String {
    change.to_string()[..ID_LENGTH].to_owned()
}

impl Editor {
    /// The changes that led to a workspace, or those of them that wrote to one entity.
    pub fn log(&mut self, workspace: WorkspaceId, entity: Option<EntityId>, skip: usize, limit: usize) -> Result<Log> {
        let subject = entity.map(|entity| entity.to_string());
        let replica = self.replica.lock();
        let history = replica.history();
        let mut positions = history.between(&[], &history.heads(Branch::content(workspace)));
        if let Some(subject) = &subject {
            history.retain_writers_of(subject, &mut positions);
        }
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
                author: self.person(author),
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

    /// What one change did.
    pub fn show(&mut self, workspace: WorkspaceId, change: ChangeHash) -> Result<Vec<Difference>> {
        let workspace = self.holder_of(workspace, change)?;
        let transitions = self.transitions(workspace, change)?;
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

    /// Puts a scene, or an entity with its descendants, back as it was just after a change. It is a new change.
    pub fn restore(&mut self, location: Location, at: ChangeHash, entity: Option<&str>) -> Result<Revision> {
        self.check_writable(location.workspace)?;
        let past = self.values_at(location.workspace, at)?;
        let workspace = self.workspace(location.workspace)?;
        let named_now = entity.and_then(|entity| workspace.stage(location.scene).scene().tree().find(entity).ok());
        let (then, _) = workspace.peek(location.scene, &past, |stage| {
            let (tree, Some(reference)) = (stage.scene().tree(), entity) else { return Ok(None) };
            let root = named_now.map_or_else(|| tree.find(reference), Ok)?;
            if !tree.contains(root) {
                return Err(Error::refused(format!("{reference} was not in the scene then; choose a later point")));
            }
            Ok(Some((
                tree.lineage(root).collect::<Vec<_>>(),
                tree.walk(Some(root)).map(|(it, _)| it).collect::<HashSet<_>>(),
            )))
        });
        let then = then?;

        let is_in_scene = |key: &Key| match Register::parse(key) {
            Some(Register::Layer(scene, ..)) => scene == location.scene,
            _ => key.layer().parse().is_ok_and(|layer: Layer| layer.scene == location.scene),
        };
        let stage = workspace.stage(location.scene);
        let mut label = format!("Restore the scene to {}", change_id(at));
        let mut wanted: BTreeMap<Key, Value> = past.into_iter().filter(|(key, _)| is_in_scene(key)).collect();
        if let Some((lineage, mut subtree)) = then {
            label = format!("Restore {} to {}", stage.name(lineage[0]), change_id(at));
            // What has been added inside since goes, and what has been moved inside since goes back.
            subtree.extend(stage.dependents(lineage[0]));
            let hidden = |entity: &&EntityId| !stage.scene().tree().contains(**entity);
            let flags = [EntityField::Deleted, EntityField::Place, EntityField::Active];
            let above: HashSet<Key> =
                lineage.iter().filter(hidden).flat_map(|&it| flags.map(|flag| flag.key(it, location.scene))).collect();
            wanted.retain(|key, _| {
                key.subject().parse().is_ok_and(|entity| subtree.contains(&entity)) || above.contains(key)
            });
        }

        let document = &workspace.ledger.document;
        let transitions = wanted.into_iter().map(|(key, before)| Transition { after: document.get(&key), key, before });
        let values = wind_back(transitions.filter(|it| it.before != it.after).collect())
            .into_iter()
            .map(|it| (it.key, it.before));
        let values = values.filter(|(key, value)| document.get(key) != *value).collect();
        self.write(location.workspace, label, values)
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
