//! The components.
//!
//! Documents store names, and cooked data stores positions, so never rename or reorder: only append.

use glam::{DAffine3, DQuat, DVec3, EulerRot};

use super::{
    Component, ComponentSchema, FieldKind, FieldSchema, Value,
    declare::{FromValue, choice, components},
};
use crate::{AssetId, Components};

/// Far beyond any game, and small enough that a few such numbers multiplied stay finite in 32 bits.
const HUGE: f64 = 1e9;

const fn number(default: f64, min: f64, max: f64, unit: &'static str) -> FieldKind {
    FieldKind::Number { default, min, max, unit }
}

const fn vector(default: f64, min: f64, unit: &'static str) -> FieldKind {
    FieldKind::Vector { default: [default; 3], min, max: HUGE, unit }
}

const fn grey(level: f64) -> FieldKind {
    FieldKind::Color { default: [level; 3] }
}

choice!(Shape { Box = "box", Sphere = "sphere", Capsule = "capsule", Cylinder = "cylinder", Plane = "plane", });
choice!(LightKind { Point = "point", Directional = "directional", Spot = "spot", });

components! {
    /// Where an entity is, relative to its parent. Every entity has one.
    Transform {
        /// Position. Y is up.
        translation: DVec3 = vector(0.0, -HUGE, "m"),
        /// Turns about X, then Y, then Z.
        rotation: DVec3 = vector(0.0, -HUGE, "°"),
        /// Stretches the entity and its children. A negative number mirrors.
        scale: DVec3 = vector(1.0, -HUGE, ""),
    }

    /// Draws a simple shape, centred on the entity.
    RenderShape {
        /// A capsule or cylinder stands along Y. A plane faces up.
        shape: Shape = Shape::KIND,
        /// The full extent along each axis. Children are not affected.
        size: DVec3 = vector(1.0, 0.0, "m"),
        /// The colour of the surface.
        color: DVec3 = grey(0.6),
    }

    /// Draws an imported model.
    MeshAsset {
        /// The model to draw.
        asset: Option<AssetId> = FieldKind::Asset,
    }

    /// Gives the entity's shape or model another finish. Colours and colour textures show through.
    MaterialBinding {
        /// Multiplies the colour of the surface.
        tint: DVec3 = grey(1.0),
        /// 0 for paint, wood or stone; 1 for bare metal.
        metallic: f64 = number(0.0, 0.0, 1.0, ""),
        /// 0 is polished and 1 is matt.
        roughness: f64 = number(0.6, 0.0, 1.0, ""),
        /// The colour that the surface gives off, even in the dark.
        emissive: DVec3 = grey(0.0),
    }

    /// Lights the scene. Directional and spot lights shine along the entity's -Z.
    Light {
        /// A point shines all round, a directional light is a sun, and a spot makes a cone.
        kind: LightKind = LightKind::KIND,
        /// The colour of the light.
        color: DVec3 = grey(1.0),
        /// At 1, a white surface that faces the light shows white; for a point or spot, at 1 m.
        intensity: f64 = number(1.0, 0.0, 1e6, ""),
        /// How far a point or spot light reaches.
        range: f64 = number(10.0, 0.01, 1e6, "m"),
        /// The angle from a spot's axis to the edge of its cone.
        angle: f64 = number(30.0, 1.0, 89.0, "°"),
        /// Whether it casts shadows. Only the brightest directional light does.
        shadows: bool = FieldKind::Bool { default: true },
    }

    /// A view of the scene, looking along the entity's -Z.
    Camera {
        /// The vertical field of view.
        fov: f64 = number(50.0, 1.0, 170.0, "°"),
        /// Nothing nearer is drawn.
        near: f64 = number(0.1, 0.001, 1e6, "m"),
        /// Nothing farther is drawn.
        far: f64 = number(1000.0, 0.01, HUGE, "m"),
        /// A game looks through the active camera whose path sorts first.
        active: bool = FieldKind::Bool { default: true },
    }
}

impl Transform {
    pub fn matrix(&self) -> DAffine3 {
        let [x, y, z] = self.rotation.to_array().map(f64::to_radians);
        let rotation = DQuat::from_euler(EulerRot::ZYX, z, y, x);
        DAffine3::from_scale_rotation_translation(self.scale, rotation, self.translation)
    }

    /// The nearest transform to `matrix`, which is the same one unless the matrix shears.
    pub fn from_matrix(matrix: &DAffine3) -> Self {
        let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
        let (z, y, x) = rotation.normalize().to_euler(EulerRot::ZYX);
        Self {
            translation: tidy(translation),
            rotation: tidy(DVec3::new(x, y, z).map(f64::to_degrees)),
            scale: tidy(scale),
        }
    }
}

/// Rounds away the noise of matrix arithmetic, so that people see 90 and not 89.99999999999999.
pub fn tidy(vector: DVec3) -> DVec3 {
    // Adding zero turns -0 into 0.
    vector.map(|number| (number * 1e9).round() / 1e9 + 0.0)
}
