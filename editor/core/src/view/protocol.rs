//! What a UI tells its view, and what the view tells it back. No message grows with the scene.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_format::{AssetId, EntityId, EntityReport, LayerId};

use super::{badges::Badge, outliner::Outline, presets::Preset};
use crate::{
    Conflict, LayerReport, Lens, Provenance, SceneReport,
    commands::StatusReport,
    transaction::{Set, Transaction},
};

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum ViewInput {
    /// The viewport's size in CSS pixels, and how many device pixels make one.
    Resize {
        width: f64,
        height: f64,
        scale: f64,
    },
    Pointer(Pointer),
    /// In pixels. Positive moves away.
    Wheel {
        delta: f64,
    },
    /// Ends a drag or a preview, or else a look elsewhere, or else selects nothing.
    Cancel,
    /// Looks at the selection, or at everything.
    Frame,
    Select {
        entity: EntityId,
        mode: SelectMode,
    },
    /// An arrow key in the outliner.
    Step {
        direction: Direction,
    },
    Expand {
        entity: EntityId,
        open: bool,
    },
    /// The rows that the outliner has room for.
    Outline {
        offset: usize,
        count: usize,
    },
    /// Shows values without making a change, until `apply` or `cancel`.
    Preview(Set),
    Apply {
        transaction: Transaction,
    },
    Add {
        preset: Preset,
    },
    /// At a pixel of the viewport, or else in the middle of it.
    Place {
        asset: AssetId,
        at: Option<[f64; 2]>,
    },
    PlacePrefab {
        prefab: LayerId,
        at: Option<[f64; 2]>,
    },
    /// Of the selection.
    MakePrefab {
        name: String,
    },
    /// Sends this person's edits to a layer of the open scene. A variant is shown while it is the target.
    EditTarget {
        layer: LayerId,
    },
    /// Imports and places each model among these files.
    Import {
        files: Vec<PathBuf>,
        at: Option<[f64; 2]>,
    },
    Duplicate,
    Delete,
    Undo,
    Redo,
    /// Takes this copy to another workspace, after every input before it.
    SwitchWorkspace {
        name: String,
    },
    /// A scene or a prefab.
    OpenScene {
        scene: LayerId,
    },
    /// Shows something other than the present, or with null the present again. Nothing can be edited meanwhile.
    Look {
        lens: Option<Lens>,
    },
    /// Starts a thread on what is at a pixel, or else on the selection.
    Comment {
        text: String,
        at: Option<[f64; 2]>,
    },
    /// Goes to a thread's scene, and turns to its pin.
    ShowComment {
        thread: String,
    },
    /// The last frame is on the screen, so another may be sent.
    Shown,
}

impl ViewInput {
    pub(super) fn edits(&self) -> bool {
        use ViewInput::*;
        matches!(
            self,
            Preview(_)
                | Apply { .. }
                | Add { .. }
                | Place { .. }
                | PlacePrefab { .. }
                | MakePrefab { .. }
                | Import { .. }
                | Duplicate
                | Delete
                | Undo
                | Redo
        )
    }
}

/// Button 0 picks or drags the gizmo, and with alt orbits. Button 1 pans. Button 2 orbits, and with shift pans.
#[derive(Clone, Copy, Debug, Default, Deserialize, TS)]
pub struct Pointer {
    pub phase: Phase,
    /// CSS pixels from the viewport's corner.
    pub x: f64,
    pub y: f64,
    pub button: i8,
    pub shift: bool,
    /// Snaps a drag.
    pub ctrl: bool,
    pub alt: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Phase {
    Down,
    #[default]
    Move,
    Up,
    Leave,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum SelectMode {
    Replace,
    Toggle,
    Range,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Direction {
    Up,
    Down,
    In,
    Out,
}

/// Those that carry state are sent at first, and then whenever it changes.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum ViewEvent {
    Status {
        status: Box<StatusReport>,
    },
    Outline {
        outline: Outline,
    },
    Inspected {
        inspected: Box<Inspected>,
    },
    Assets {
        assets: Vec<AssetReport>,
    },
    Notice {
        level: Level,
        message: String,
    },
    Busy {
        task: Option<String>,
    },
    Scenes {
        scenes: Vec<SceneReport>,
        prefabs: Vec<SceneReport>,
        open: LayerId,
    },
    Layers {
        layers: Vec<LayerReport>,
    },
    Looking {
        lens: Option<Lens>,
    },
    Badges {
        badges: Vec<Badge>,
    },
    /// A `comment` input started this thread.
    Commented {
        thread: String,
    },
    /// Nothing can be drawn. Everything else works.
    NoViewport {
        reason: String,
    },
    /// Files were dropped on the desktop window, at these CSS pixels of the page.
    Dropped {
        files: Vec<PathBuf>,
        x: f64,
        y: f64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Level {
    Info,
    Warning,
    Error,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Inspected {
    /// How many entities are selected.
    pub count: usize,
    /// The one that was selected last.
    pub active: Option<EntityReport>,
    /// Its fields that someone has set, as `Component.field`.
    pub explicit: Vec<String>,
    /// Where its values come from. Null while looking at the past or at another workspace.
    pub provenance: Option<Provenance>,
    pub conflicts: Vec<Conflict>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct AssetReport {
    pub id: AssetId,
    pub name: String,
    pub path: String,
    /// False while its bytes are on their way.
    pub here: bool,
}
