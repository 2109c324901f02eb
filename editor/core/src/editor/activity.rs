//! Who last worked on each entity and scene, kept as changes arrive, to tell when a deletion hid someone's work.

use std::collections::{BTreeMap, HashMap, HashSet};

use smallvec::SmallVec;
use weft_doc::{Change, ChangeHash, History, Key, Position, Value};
use weft_format::{EntityId, LayerId};
use weft_stage::{EntityField, LayerField, Register, SceneField, decode_id};

use super::{Note, note::Kind};

/// Something that can be deleted: a scene or prefab, or else an entity or a layer in one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Subject {
    pub(super) scene: LayerId,
    pub(super) entity: Option<EntityId>,
    pub(super) layer: Option<LayerId>,
}

impl Subject {
    pub(super) fn of(register: Register) -> Option<Self> {
        match register {
            Register::Entity(entity, layer, _) => Some(Self::entity(layer.scene, entity)),
            Register::Scene(scene, _) => Some(Self { scene, entity: None, layer: None }),
            Register::Layer(scene, layer, _) => Some(Self { scene, entity: None, layer: Some(layer) }),
            _ => None,
        }
    }

    pub(super) fn entity(scene: LayerId, entity: EntityId) -> Self {
        Self { scene, entity: Some(entity), layer: None }
    }

    /// The layer and the scene whose deletion would hide a write, apart from its own subject.
    pub(super) fn around(register: Register, value: &Value) -> impl Iterator<Item = Self> {
        let layer = match register {
            Register::Entity(_, _, EntityField::Home) => decode_id(value),
            Register::Entity(_, layer, _) => layer.inner,
            _ => None,
        };
        let scene = Self::of(register).filter(|_| !matches!(register, Register::Scene(..)));
        let scene = scene.map(|own| Self { entity: None, layer: None, ..own });
        scene.into_iter().chain(scene.filter(|_| layer.is_some()).map(|scene| Self { layer, ..scene }))
    }

    pub(super) fn deleted_key(self) -> Key {
        match (self.entity, self.layer) {
            (Some(entity), _) => EntityField::Deleted.key(entity, self.scene),
            (None, Some(layer)) => Register::Layer(self.scene, layer, LayerField::Deleted).key(),
            (None, None) => Register::Scene(self.scene, SceneField::Deleted).key(),
        }
    }
}

pub(super) fn is_deletion(register: Register) -> bool {
    matches!(
        register,
        Register::Entity(_, _, EntityField::Deleted)
            | Register::Scene(_, SceneField::Deleted)
            | Register::Layer(_, _, LayerField::Deleted)
    )
}

/// Changes that no later edit has followed.
type Latest = SmallVec<[Position; 2]>;

#[derive(Clone, Default)]
pub(super) struct Activity {
    work: HashMap<Subject, Latest>,
    deletions: BTreeMap<Subject, Latest>,
    /// Deletions that came of undo or redo, where the person did not look at what they took away.
    blind: HashSet<Position>,
    /// Deletions that were made on an older state, with its heads.
    stale: HashMap<Position, Vec<ChangeHash>>,
    /// Changes such as undo and restore, which may write to what their author knows to be deleted.
    sweeping: HashSet<Position>,
}

impl Activity {
    pub(super) fn record(&mut self, history: &History, position: Position, change: &Change, note: &Note) {
        // Only an ordinary edit is sure to be made with the entity in sight.
        let in_sight = note.kind == Kind::Edit && !note.sweeping;
        self.sweeping.extend((!in_sight).then_some(position));
        let add = |latest: &mut Latest| {
            latest.retain(|earlier| *earlier != position && !(in_sight && history.precedes(*earlier, position)));
            latest.push(position);
        };
        for write in &change.writes {
            let Some((register, subject)) = Register::parse(&write.key).and_then(|it| Some((it, Subject::of(it)?)))
            else {
                continue;
            };
            if is_deletion(register) {
                self.deletions.entry(subject).or_default().retain(|earlier| !history.precedes(*earlier, position));
            }
            if is_deletion(register) && write.value == Value::Bool(true) {
                self.deletions.entry(subject).or_default().push(position);
                let seen = note.seen.iter().filter_map(|head| head.parse().ok());
                let seen =
                    seen.filter(|head| history.position(head).is_some_and(|head| history.precedes(head, position)));
                self.stale.extend((!note.seen.is_empty()).then(|| (position, seen.collect())));
                if matches!(note.kind, Kind::Undo | Kind::Redo) && note.from().is_none() {
                    self.blind.insert(position);
                }
            } else {
                add(self.work.entry(subject).or_default());
            }
            Subject::around(register, &write.value).for_each(|around| add(self.work.entry(around).or_default()));
        }
    }

    /// Everything that is deleted on some side, with the changes that did it and have not been taken back.
    pub(super) fn deletions(&self) -> impl Iterator<Item = (Subject, &[Position])> {
        self.deletions
            .iter()
            .filter(|(_, changes)| !changes.is_empty())
            .map(|(&subject, changes)| (subject, changes.as_slice()))
    }

    /// A change to `subject` that none of `deletions` was made in the knowledge of.
    pub(super) fn overlooked(&self, history: &History, subject: Subject, deletions: &[Position]) -> Option<Position> {
        let author = |position: Position| history.entries()[position].origin.author;
        let knew = |work: Position, deletion: Position| {
            let was_shown = self.stale.get(&deletion).is_none_or(|heads| history.leads_to(work, heads));
            let looked = (was_shown && !self.blind.contains(&deletion)) || author(work) == author(deletion);
            // An ordinary edit after the deletion means that the entity was elsewhere, and has been moved in since.
            let brushed = self.sweeping.contains(&work) && history.precedes(deletion, work);
            brushed || (history.precedes(work, deletion) && looked)
        };
        latest(
            history,
            self.work.get(&subject)?.iter().copied().filter(|&work| !deletions.iter().any(|&it| knew(work, it))),
        )
    }
}

/// Positions differ from peer to peer, and which change this picks does not.
pub(super) fn latest(history: &History, changes: impl IntoIterator<Item = Position>) -> Option<Position> {
    changes.into_iter().max_by_key(|&position| history.entries()[position].rank())
}
