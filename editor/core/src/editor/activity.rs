//! Who last worked on each thing, kept as changes arrive, to tell when a deletion hid someone's work.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use weft_doc::{Change, ChangeHash, History, Key, Position, Value};
use weft_format::{
    AssetId, EntityId, LayerId, ScriptId, Tile,
    schema::{FieldKind, Property},
};
use weft_stage::{
    AssetField, EntityField, LayerField, Register, SceneField, ScriptField, decode_id, decode_property, decode_tile,
    module_field,
};

use super::{Note, note::Kind};

/// Something that can be deleted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(super) enum Subject {
    /// Or a prefab.
    Scene(LayerId),
    /// A scene, and one of its sublayers or variants.
    Layer(LayerId, LayerId),
    Entity(LayerId, EntityId),
    Asset(AssetId),
    Script(ScriptId),
}

impl Subject {
    pub(super) fn of(register: Register) -> Option<Self> {
        match register {
            Register::Entity(entity, layer, _) => Some(Self::Entity(layer.scene, entity)),
            Register::Scene(scene, _) => Some(Self::Scene(scene)),
            Register::Layer(scene, layer, _) => Some(Self::Layer(scene, layer)),
            Register::Asset(asset, _) => Some(Self::Asset(asset)),
            Register::Script(script, _) | Register::Burst(script, _) => Some(Self::Script(script)),
            Register::MainScene
            | Register::ProjectName
            | Register::Tunable(_)
            | Register::Binding(_)
            | Register::Package(_) => None,
        }
    }

    /// The scene that it is, or is in.
    pub(super) fn scene(self) -> Option<LayerId> {
        match self {
            Self::Scene(scene) | Self::Layer(scene, _) | Self::Entity(scene, _) => Some(scene),
            Self::Asset(_) | Self::Script(_) => None,
        }
    }

    pub(super) fn entity(self) -> Option<EntityId> {
        if let Self::Entity(_, entity) = self { Some(entity) } else { None }
    }

    /// The scene, layer, prefab, asset and script whose deletion would hide a write or void it, apart from its own subject.
    pub(super) fn around(register: Register, value: &Value) -> impl Iterator<Item = Self> {
        let layer = match register {
            Register::Entity(_, _, EntityField::Home) => decode_id(value),
            Register::Entity(_, layer, _) => layer.inner,
            _ => None,
        };
        let prefab = match register {
            Register::Entity(_, _, EntityField::Prefab) => decode_id(value),
            Register::Entity(_, _, EntityField::Cell(_)) => {
                decode_tile(value).unwrap_or_default().filter(|&tile| tile != Tile::ERASED).map(|tile| tile.prefab)
            }
            _ => None,
        };
        let scene = Self::of(register).and_then(Self::scene).filter(|_| !matches!(register, Register::Scene(..)));
        let layer = scene.zip(layer).map(|(scene, layer)| Self::Layer(scene, layer));
        [scene.map(Self::Scene), layer, prefab.map(Self::Scene), Self::named_by(register, value)].into_iter().flatten()
    }

    /// The asset or the script that a value refers to.
    pub(super) fn named_by(register: Register, value: &Value) -> Option<Self> {
        match register {
            Register::Entity(_, _, EntityField::Field(field)) if field == module_field() => {
                value.as_text()?.parse().ok().map(Self::Script)
            }
            Register::Entity(_, _, EntityField::Property(_)) | Register::Tunable(_) => match decode_property(value) {
                Ok(Some(Property::Asset(asset))) => Some(Self::Asset(asset)),
                _ => None,
            },
            _ => value.as_text().filter(|_| names_asset(register))?.parse().ok().map(Self::Asset),
        }
    }

    pub(super) fn deleted_key(self) -> Key {
        match self {
            Self::Scene(scene) => Register::Scene(scene, SceneField::Deleted).key(),
            Self::Layer(scene, layer) => Register::Layer(scene, layer, LayerField::Deleted).key(),
            Self::Entity(scene, entity) => EntityField::Deleted.key(entity, scene),
            Self::Asset(asset) => AssetField::Deleted.key(asset),
            Self::Script(script) => Register::Script(script, ScriptField::Deleted).key(),
        }
    }
}

/// Whether its value is the id of an asset.
fn names_asset(register: Register) -> bool {
    matches!(
        register,
        Register::Entity(_, _, EntityField::Field(field)) | Register::Asset(_, AssetField::Field(field))
            if matches!(field.kind(), FieldKind::Asset { .. })
    )
}

pub(super) fn is_deletion(register: Register) -> bool {
    matches!(
        register,
        Register::Entity(_, _, EntityField::Deleted)
            | Register::Scene(_, SceneField::Deleted)
            | Register::Layer(_, _, LayerField::Deleted)
            | Register::Asset(_, AssetField::Deleted)
            | Register::Script(_, ScriptField::Deleted)
    )
}

/// Whether its first value brings its subject into being.
pub(super) fn is_existence(register: Register) -> bool {
    matches!(
        register,
        Register::Entity(_, _, EntityField::Place)
            | Register::Scene(_, SceneField::Name)
            | Register::Layer(_, _, LayerField::Name)
            | Register::Asset(_, AssetField::Name)
            | Register::Script(_, ScriptField::Name)
    )
}

/// Changes that no later edit has followed.
type Latest = SmallVec<[Position; 2]>;

#[derive(Clone, Default, Serialize, Deserialize)]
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
            let Some(register) = Register::parse(&write.key) else { continue };
            Subject::around(register, &write.value).for_each(|around| add(self.work.entry(around).or_default()));
            let Some(subject) = Subject::of(register) else { continue };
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
