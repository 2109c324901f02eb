//! An entity as the command line and the UI show it.

use glam::{DAffine3, DVec3};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};
use ts_rs::TS;

use crate::{Bounds, Components, EntityId, Tree, schema};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct EntityReport {
    pub id: EntityId,
    pub path: String,
    pub name: String,
    /// The parent's path.
    pub parent: Option<String>,
    /// Every field of every component, defaults included.
    #[ts(type = "Record<string, Record<string, JsonValue>>")]
    pub components: Map<String, Json>,
    pub world: WorldReport,
    /// What the entity and its descendants draw.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional, type = "number")]
    pub triangles: Option<u64>,
    /// The exact world box of what the entity and its descendants draw.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub bounds: Option<BoundsReport>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct WorldReport {
    pub translation: [f64; 3],
    /// Row vectors, as USD has them: the three axes, and then the translation.
    pub matrix: [[f64; 3]; 4],
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct BoundsReport {
    pub min: [f64; 3],
    pub max: [f64; 3],
}

impl EntityReport {
    pub fn new(tree: &Tree, id: EntityId, components: &Components, world: &DAffine3) -> Self {
        let path = tree.path(id);
        let matrix = world.to_cols_array_2d().map(|row| finite(row.into()));
        Self {
            id,
            name: tree.name(id).map(ToString::to_string).unwrap_or_default(),
            parent: path.rsplit_once('/').map(|(parent, _)| parent.to_owned()).filter(|parent| !parent.is_empty()),
            path,
            components: components.to_json(),
            world: WorldReport { translation: matrix[3], matrix },
            triangles: None,
            bounds: None,
        }
    }
}

impl From<Bounds> for BoundsReport {
    fn from(bounds: Bounds) -> Self {
        Self { min: finite(bounds.min), max: finite(bounds.max) }
    }
}

/// JSON has no infinity, which enough nested scales can reach.
fn finite(vector: DVec3) -> [f64; 3] {
    schema::tidy(vector).to_array().map(|number| if number.is_nan() { 0.0 } else { number.clamp(f64::MIN, f64::MAX) })
}
