//! The parts of a view's messages that are about its tools.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_format::{AssetId, LayerId};

use crate::view::Preset;

/// How one person has set their tools. It is no part of the project.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Toolbox {
    pub tool: Tool,
    pub space: Space,
    pub pivot: Pivot,
    pub snapping: Snapping,
    pub brush: Brush,
    /// Degrees about Y that what is placed or painted is turned by. A tile takes the nearest quarter turn.
    pub turn: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Tool {
    Select,
    #[default]
    Move,
    Rotate,
    Scale,
    /// Drags one face, and leaves the opposite one where it is.
    Resize,
    /// Paints the selected tile layer.
    Paint,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Space {
    #[default]
    World,
    /// The axes of the entity that was selected last.
    Local,
}

/// What the selection turns and grows about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Pivot {
    /// The origin of the entity that was selected last.
    #[default]
    Active,
    /// The middle of the box round it all.
    Center,
    /// Each entity's own origin.
    Each,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Snapping {
    /// Whether to go in the steps below. Ctrl turns this the other way.
    pub grid: bool,
    /// In metres.
    pub distance: f64,
    /// In degrees.
    pub angle: f64,
    pub scale: f64,
    /// Whether what is moved rests on what is under it. What is placed always does.
    pub surface: bool,
    /// Whether what rests on a surface also tilts to it.
    pub normal: bool,
    /// Whether to go to the vertex that is nearest the pointer.
    pub vertex: bool,
}

impl Default for Snapping {
    fn default() -> Self {
        Self { grid: false, distance: 0.25, angle: 15.0, scale: 0.1, surface: false, normal: false, vertex: false }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Brush {
    /// Shift erases and Ctrl picks, whichever this is.
    pub mode: BrushMode,
    pub shape: BrushShape,
    pub prefab: Option<LayerId>,
    pub level: i16,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum BrushMode {
    #[default]
    Paint,
    Erase,
    /// Takes a cell's prefab, turn and level for the brush, and goes back to painting.
    Pick,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum BrushShape {
    #[default]
    Freehand,
    Line,
    Rectangle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Placeable {
    /// A material or an image goes on what is there.
    Asset(AssetId),
    Prefab(LayerId),
    Preset(Preset),
}

/// Each is one undo step. The axes are the world's.
#[derive(Clone, Copy, Debug, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Arrangement {
    /// Lowers each entity until it rests on something, or else on the ground.
    Drop,
    /// Brings one edge of each entity's box to that edge of the whole selection's.
    Align {
        axis: Axis,
        edge: Edge,
    },
    /// Evens the gaps between the boxes. The outermost two stay.
    Distribute {
        axis: Axis,
    },
    /// Makes `count` copies, each `offset` beyond the last.
    Repeat {
        offset: [f64; 3],
        count: usize,
    },
    Group,
    /// Moves each entity's children out beside it, and deletes it if it is only a group.
    Ungroup,
    /// Puts the entity that was selected last where the viewer is, facing the same way.
    ToView,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Axis {
    X,
    Y,
    Z,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Edge {
    Min,
    Center,
    Max,
}

impl Toolbox {
    /// With each number in a range that the tools can work with.
    pub(in crate::view) fn tamed(self) -> Self {
        let Snapping { distance, angle, scale, .. } = self.snapping;
        let (distance, angle, scale) =
            (distance.clamp(0.001, 1000.0), angle.clamp(0.1, 180.0), scale.clamp(0.001, 10.0));
        Self {
            snapping: Snapping { distance, angle, scale, ..self.snapping },
            turn: self.turn.rem_euclid(360.0),
            ..self
        }
    }
}
