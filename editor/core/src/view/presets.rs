//! What the Add menu makes.

use glam::DVec3;
use serde::Deserialize;
use serde_json::{Map, Value as Json, json};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Preset {
    Empty,
    Box,
    Sphere,
    Capsule,
    Cylinder,
    Plane,
    PointLight,
    SpotLight,
    Sun,
    Camera,
    /// A box that falls and tumbles.
    Crate,
    /// A sphere that rolls and bounces.
    Ball,
    /// An unseen box that tells scripts what enters it.
    Trigger,
    /// A capsule for a script to steer.
    Character,
    /// A sky and a finish, on the scene's root.
    Environment,
}

impl Preset {
    pub(super) fn name(self) -> String {
        format!("{self:?}")
    }

    /// Its components, when it stands on `ground`. `None` for one that makes no entity.
    pub(super) fn components(self, ground: DVec3) -> Option<Map<String, Json>> {
        let shape = |shape: &str, size: [u8; 3]| ("RenderShape", json!({ "shape": shape, "size": size }));
        let light = |kind: &str, intensity: u8| ("Light", json!({ "kind": kind, "intensity": intensity }));
        let body = |restitution: f64| ("RigidBody", json!({ "kind": "dynamic", "restitution": restitution }));
        let (height, rotation, components) = match self {
            Self::Empty => (0.0, None, vec![]),
            Self::Box => (0.5, None, vec![shape("box", [1; 3])]),
            Self::Sphere => (0.5, None, vec![shape("sphere", [1; 3])]),
            Self::Capsule => (1.0, None, vec![shape("capsule", [1, 2, 1])]),
            Self::Cylinder => (0.5, None, vec![shape("cylinder", [1; 3])]),
            Self::Plane => (0.01, None, vec![shape("plane", [4, 1, 4])]),
            Self::PointLight => (2.0, None, vec![light("point", 4)]),
            Self::SpotLight => (3.0, Some([-90, 0, 0]), vec![light("spot", 12)]),
            Self::Sun => (4.0, Some([-50, 30, 0]), vec![light("directional", 1)]),
            Self::Camera => (1.6, None, vec![("Camera", json!({}))]),
            Self::Crate => (0.5, None, vec![shape("box", [1; 3]), body(0.0)]),
            Self::Ball => (0.5, None, vec![shape("sphere", [1; 3]), body(0.6)]),
            Self::Trigger => {
                (1.0, None, vec![("Collider", json!({ "shape": "box", "size": [2, 2, 2], "sensor": true }))])
            }
            Self::Character => (1.0, None, vec![shape("capsule", [1, 2, 1]), ("Character", json!({}))]),
            Self::Environment => return None,
        };
        let mut transform = json!({ "translation": super::to_millimetres(ground + DVec3::Y * height) });
        if let Some(rotation) = rotation {
            transform["rotation"] = json!(rotation);
        }
        let components = [("Transform", transform)].into_iter().chain(components);
        Some(components.map(|(name, data)| (name.to_owned(), data)).collect())
    }
}
