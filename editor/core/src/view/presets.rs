//! What the Add menu makes.

use glam::DVec3;
use serde::Deserialize;
use serde_json::{Map, Value as Json, json};
use ts_rs::TS;
use weft_format::schema::{RenderShape, Shape};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Preset {
    Empty,
    Box,
    Sphere,
    Capsule,
    Cylinder,
    Plane,
    /// This and the next four are for blocking out: they are solid, and ruled in metres.
    Block,
    Floor,
    Wall,
    Ramp,
    Stairs,
    /// It goes at the scene's origin, and the brush is taken in hand.
    TileLayer,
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
    /// A capsule that walks the navmesh.
    Agent,
    NavMesh,
    Particles,
    Sound,
    Timeline,
    /// This and the rest are game UI. An element goes into the selected one, or else into a canvas.
    Canvas,
    Panel,
    Text,
    Image,
    Button,
    Slider,
    Toggle,
    TextInput,
    ScrollList,
}

impl Preset {
    pub(super) fn name(self) -> String {
        format!("{self:?}")
    }

    pub(super) fn is_blockout(self) -> bool {
        matches!(self, Self::Block | Self::Floor | Self::Wall | Self::Ramp | Self::Stairs)
    }

    /// Whether it has no place in the scene, or belongs at its origin.
    pub(super) fn is_placeless(self) -> bool {
        matches!(self, Self::TileLayer | Self::NavMesh | Self::Timeline | Self::Canvas) || self.element().is_some()
    }

    /// The components of one that is an element of game UI.
    pub(super) fn element(self) -> Option<Json> {
        let dark = json!({ "opacity": 0.9, "radius": 12 });
        Some(match self {
            Self::Panel => {
                json!({ "UiLayout": { "width": 320, "height": 240, "paddingX": 20, "paddingY": 20, "gap": 12 }, "UiVisual": dark })
            }
            Self::Text => json!({ "UiLayout": {}, "UiText": { "text": "Text", "size": 28, "shadow": 2 } }),
            Self::Image => json!({ "UiLayout": { "width": 128, "height": 128 }, "UiImage": {} }),
            Self::Button => json!({
                "UiLayout": { "paddingX": 28, "paddingY": 12 },
                "UiVisual": { "color": [0.13, 0.11, 0.82], "radius": 10 },
                "UiText": { "text": "Button", "bold": true, "align": "center" },
                "UiInteraction": {},
            }),
            Self::Slider => json!({ "UiLayout": {}, "UiSlider": {}, "UiInteraction": {} }),
            Self::Toggle => json!({ "UiLayout": { "width": 52 }, "UiToggle": {}, "UiInteraction": {} }),
            Self::TextInput => json!({
                "UiLayout": { "width": 280, "paddingX": 14, "paddingY": 10 },
                "UiVisual": { "radius": 8, "border": 1, "borderColor": [0.2, 0.2, 0.28] },
                "UiText": {},
                "UiTextInput": { "placeholder": "Type here" },
                "UiInteraction": {},
            }),
            Self::ScrollList => json!({
                "UiLayout": { "width": 320, "height": 240, "paddingX": 12, "paddingY": 12, "gap": 8, "overflow": "scroll" },
                "UiVisual": dark,
            }),
            _ => return None,
        })
    }

    /// Of one that is for blocking out. What leads up stands out from what is level and what is in the way.
    pub(super) fn tint(self) -> [f64; 3] {
        match self {
            Self::Floor => [0.42, 0.44, 0.48],
            Self::Ramp | Self::Stairs => [0.9, 0.42, 0.12],
            _ => [0.68, 0.7, 0.74],
        }
    }

    pub(super) fn shape(self) -> Option<RenderShape> {
        let (shape, size) = match self {
            Self::Box | Self::Crate => (Shape::Box, [1.0; 3]),
            Self::Sphere | Self::Ball => (Shape::Sphere, [1.0; 3]),
            Self::Capsule | Self::Character | Self::Agent => (Shape::Capsule, [1.0, 2.0, 1.0]),
            Self::Cylinder => (Shape::Cylinder, [1.0; 3]),
            Self::Plane => (Shape::Plane, [4.0, 1.0, 4.0]),
            Self::Block => (Shape::Box, [2.0; 3]),
            Self::Floor => (Shape::Box, [8.0, 0.25, 8.0]),
            Self::Wall => (Shape::Box, [4.0, 3.0, 0.5]),
            Self::Ramp => (Shape::Ramp, [2.0, 2.0, 4.0]),
            Self::Stairs => (Shape::Stairs, [2.0, 2.0, 4.0]),
            _ => return None,
        };
        Some(RenderShape { shape, size: DVec3::from(size), ..RenderShape::default() })
    }

    /// Of its origin above what it stands on, where that is more than its shape makes it.
    pub(super) fn height(self) -> f64 {
        match self {
            Self::Plane => 0.01,
            Self::Trigger | Self::Sound => 1.0,
            Self::Camera => 1.6,
            Self::PointLight => 2.0,
            Self::SpotLight => 3.0,
            Self::Sun => 4.0,
            _ => 0.0,
        }
    }

    pub(super) fn components(self) -> Map<String, Json> {
        let light = |kind: &str, intensity: u8| ("Light", json!({ "kind": kind, "intensity": intensity }));
        let turned = |degrees: [i8; 3]| ("Transform", json!({ "rotation": degrees }));
        let body = |restitution: f64| ("RigidBody", json!({ "kind": "dynamic", "restitution": restitution }));
        let own = match self {
            _ if self.is_blockout() => vec![("Collider", json!({}))],
            Self::TileLayer => vec![("TileLayer", json!({}))],
            Self::PointLight => vec![light("point", 4)],
            Self::SpotLight => vec![turned([-90, 0, 0]), light("spot", 12)],
            Self::Sun => vec![turned([-50, 30, 0]), light("directional", 1)],
            Self::Camera => vec![("Camera", json!({}))],
            Self::Crate => vec![body(0.0)],
            Self::Ball => vec![body(0.6)],
            Self::Trigger => vec![("Collider", json!({ "shape": "box", "size": [2, 2, 2], "sensor": true }))],
            Self::Character => vec![("Character", json!({}))],
            Self::Agent => vec![("NavAgent", json!({}))],
            Self::NavMesh => vec![("NavMesh", json!({}))],
            Self::Particles => vec![("ParticleEmitter", json!({ "intensity": 2 }))],
            Self::Sound => vec![("AudioSource", json!({}))],
            Self::Timeline => vec![("Timeline", json!({}))],
            Self::Canvas => vec![("UiCanvas", json!({}))],
            _ => vec![],
        };
        let shape = self.shape().map(|it| ("RenderShape", json!({ "shape": it.shape, "size": it.size })));
        shape.into_iter().chain(own).map(|(name, data)| (name.to_owned(), data)).collect()
    }
}
