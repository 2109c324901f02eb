//! A cooked scene as it travels: whole, and then as differences.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{
    Asset, AssetId, Cell, Components, EntityId, GameSettings, Gameplay, LayerId, Place, Revision, ScriptId,
    ScriptSource, Tile, TilePrefab,
    schema::{ComponentId, FieldId, Value},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entity {
    pub id: EntityId,
    pub name: Arc<str>,
    /// An id that its path ends in whatever its siblings are called, because a prefab's file has it so.
    pub suffix: Option<EntityId>,
    pub place: Place,
    pub components: Components,
}

/// A whole scene. Parents come before their children, and siblings are in order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub revision: Revision,
    pub assets: Vec<(AssetId, Asset)>,
    pub entities: Vec<Entity>,
    pub gameplay: Gameplay,
}

/// One step of a patch. The tree is valid after each.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Edit {
    Spawn(Entity),
    /// With its descendants.
    Remove {
        entity: EntityId,
    },
    Move {
        entity: EntityId,
        place: Place,
    },
    Rename {
        entity: EntityId,
        name: Arc<str>,
        suffix: Option<EntityId>,
    },
    Component {
        entity: EntityId,
        component: ComponentId,
        present: bool,
    },
    /// `None` returns the field to its default.
    Set {
        entity: EntityId,
        field: FieldId,
        value: Option<Value>,
    },
    Asset {
        id: AssetId,
        asset: Option<Asset>,
    },
    Script {
        id: ScriptId,
        script: Option<ScriptSource>,
    },
    Settings(Arc<GameSettings>),
    /// `None` empties a cell.
    Cells {
        entity: EntityId,
        cells: Vec<(Cell, Option<Tile>)>,
    },
    TilePrefab {
        id: LayerId,
        prefab: Option<TilePrefab>,
    },
}

impl Edit {
    pub fn entity(&self) -> Option<EntityId> {
        match *self {
            Self::Spawn(Entity { id: entity, .. })
            | Self::Remove { entity }
            | Self::Move { entity, .. }
            | Self::Rename { entity, .. }
            | Self::Component { entity, .. }
            | Self::Cells { entity, .. }
            | Self::Set { entity, .. } => Some(entity),
            Self::Asset { .. } | Self::Script { .. } | Self::Settings(_) | Self::TilePrefab { .. } => None,
        }
    }
}

/// What turns the scene at one revision into the scene at the next.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Patch {
    /// The start of the revision that it applies to: enough to notice a gap, and small.
    guard: [u8; 4],
    pub revision: Revision,
    pub edits: Vec<Edit>,
}

impl Patch {
    pub fn new(from: Revision, to: Revision, edits: Vec<Edit>) -> Self {
        Self { guard: std::array::from_fn(|index| from.0[index]), revision: to, edits }
    }

    pub fn check_follows(&self, revision: Revision) -> Result<(), PatchError> {
        if revision.0.starts_with(&self.guard) { Ok(()) } else { Err(PatchError::OtherRevision) }
    }
}

/// After any of these, the receiver needs a fresh snapshot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PatchError {
    #[error("the patch is for another revision")]
    OtherRevision,
    #[error("the patch names entity {0}, which is not in the scene")]
    Missing(EntityId),
    #[error("the patch adds entity {0}, which is in the scene already")]
    Duplicate(EntityId),
    #[error("the patch puts entity {0} inside itself")]
    Cycle(EntityId),
}
