//! The components.
//!
//! Documents store names, and cooked data stores positions, so never rename or reorder: only append.

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3, EulerRot};

use super::{
    Component, ComponentSchema, FieldKind, FieldSchema, Owner, Properties, Value,
    declare::{FromValue, choice, components, first},
};
use crate::{AssetId, AssetKind, Components, EntityId, Map};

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

const fn color(default: [f64; 3]) -> FieldKind {
    FieldKind::Color { default }
}

const fn flag(default: bool) -> FieldKind {
    FieldKind::Bool { default }
}

const IMAGE: FieldKind = FieldKind::Asset { kind: AssetKind::Image };

choice!(Shape { Box = "box", Sphere = "sphere", Capsule = "capsule", Cylinder = "cylinder", Plane = "plane", Ramp = "ramp", Stairs = "stairs", });
choice!(LightKind { Point = "point", Directional = "directional", Spot = "spot", });
choice!(Projection { Perspective = "perspective", Orthographic = "orthographic", });

choice!(SkyKind { Gradient = "gradient", Image = "image", Color = "color", });
choice!(ToneMapping { Neutral = "neutral", Filmic = "filmic", Agx = "agx", None = "none", });
choice!(Quality { Auto = "auto", Low = "low", Medium = "medium", High = "high", });
choice!(ColliderKind { Mesh = "mesh", Hull = "hull", Box = "box", None = "none", });
choice!(Transparency { Opaque = "opaque", Mask = "mask", Blend = "blend", });

choice!(BodyKind { Dynamic = "dynamic", Static = "static", Kinematic = "kinematic", });
choice!(ColliderShape { Auto = "auto", Box = "box", Sphere = "sphere", Capsule = "capsule", Cylinder = "cylinder", Hull = "hull", Mesh = "mesh", None = "none", });
choice!(JointKind { Fixed = "fixed", Hinge = "hinge", Slider = "slider", Ball = "ball", Spring = "spring", });

components! {
    /// Where an entity is, relative to its parent. Every entity has one.
    Transform: Copy {
        /// Position. Y is up.
        translation: DVec3 = vector(0.0, -HUGE, "m"),
        /// Turns about X, then Y, then Z.
        rotation: DVec3 = vector(0.0, -HUGE, "°"),
        /// Stretches the entity and its children. A negative number mirrors.
        scale: DVec3 = vector(1.0, -HUGE, ""),
    }

    /// Draws a simple shape, centred on the entity.
    RenderShape: Copy {
        /// A capsule or cylinder stands along Y, and a plane faces up. A ramp or stairs rise towards -Z.
        shape: Shape = Shape::KIND,
        /// The full extent along each axis. Children are not affected.
        size: DVec3 = vector(1.0, 0.0, "m"),
        /// The colour of the surface.
        color: DVec3 = grey(0.6),
    }

    /// Draws an imported model.
    MeshAsset {
        /// The model to draw.
        asset: Option<AssetId> = FieldKind::Asset { kind: AssetKind::Model },
        /// The one node to draw. Empty draws the whole model, and `/` is the origin that its nodes hang from.
        node: Arc<str> = FieldKind::Text,
        /// Whether the node bends with the entities that stand for its joints.
        skinned: bool = flag(false),
    }

    /// Gives the entity's shape or model a material, or another finish that its own colours show through.
    MaterialBinding: Copy {
        /// Multiplies the colour of the surface.
        tint: DVec3 = grey(1.0),
        /// 0 for paint, wood or stone; 1 for bare metal.
        metallic: f64 = number(0.0, 0.0, 1.0, ""),
        /// 0 is polished and 1 is matt.
        roughness: f64 = number(0.6, 0.0, 1.0, ""),
        /// The colour that the surface gives off, even in the dark.
        emissive: DVec3 = grey(0.0),
        /// Replaces the surface's material. Of the other fields, only the tint then applies.
        material: Option<AssetId> = FieldKind::Asset { kind: AssetKind::Material },
    }

    /// Lights the scene. Directional and spot lights shine along the entity's -Z.
    Light: Copy {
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
        /// Whether it casts shadows. The brightest sun and the nearest spots do; in a traced picture, every light.
        shadows: bool = flag(true),
    }

    /// A view of the scene, looking along the entity's -Z.
    Camera: Copy {
        /// The vertical field of view.
        fov: f64 = number(50.0, 1.0, 170.0, "°"),
        /// Nothing nearer is drawn.
        near: f64 = number(0.1, 0.001, 1e6, "m"),
        /// Nothing farther is drawn.
        far: f64 = number(1000.0, 0.01, HUGE, "m"),
        /// A game looks through the active camera whose path sorts first.
        active: bool = flag(true),
        /// In an orthographic view, things do not shrink with distance.
        projection: Projection = Projection::KIND,
        /// How much an orthographic view shows from top to bottom.
        height: f64 = number(10.0, 0.001, 1e6, "m"),
    }

    /// How the entity's shape or model is drawn.
    RenderOptions: Copy {
        /// Whether it casts shadows.
        shadows: bool = flag(true),
        /// Draws the back of each face, whatever its material says.
        two_sided as "twoSided": bool = flag(false),
    }

    /// What surrounds the scene and lights it. A scene shows one, and its root's comes first.
    Sky: Copy {
        /// A gradient of three colours, a panorama, or the horizon's colour all round.
        kind: SkyKind = SkyKind::KIND,
        /// A panorama that is twice as wide as it is tall. An HDR image gives the best light.
        image: Option<AssetId> = IMAGE,
        /// Turns the panorama about Y.
        rotation: f64 = number(0.0, -360.0, 360.0, "°"),
        /// Multiplies its light.
        intensity: f64 = number(1.0, 0.0, 1000.0, ""),
        /// The colour straight up.
        zenith: DVec3 = color([0.21, 0.34, 0.6]),
        /// The colour at the horizon.
        horizon: DVec3 = color([0.66, 0.71, 0.78]),
        /// The colour below the horizon.
        ground: DVec3 = color([0.15, 0.145, 0.145]),
        /// Blurs it where it shows behind the scene.
        blur: f64 = number(0.0, 0.0, 1.0, ""),
    }

    /// Haze that lies on the ground. A scene shows one, and its root's comes first.
    Fog: Copy {
        /// What distant things fade to.
        color: DVec3 = color([0.66, 0.71, 0.78]),
        /// How much each metre hides, at a height of zero.
        density: f64 = number(0.02, 0.0, 10.0, "/m"),
        /// This much higher up, it is about a third as dense.
        height: f64 = number(20.0, 0.1, 1e6, "m"),
    }

    /// How light becomes a picture. A scene shows one, and its root's comes first.
    Finish: Copy {
        /// Each step up doubles the light.
        exposure: f64 = number(0.0, -16.0, 16.0, "EV"),
        /// Neutral keeps colours true, filmic adds contrast, and AgX is Blender's.
        tone_mapping as "toneMapping": ToneMapping = ToneMapping::KIND,
        /// How much things that are brighter than white glow.
        bloom: f64 = number(0.25, 0.0, 1.0, ""),
        /// How far creases and corners hide the sky's light.
        occlusion: f64 = number(1.0, 0.0, 1.0, ""),
        /// How far from a crease that reaches.
        occlusion_radius as "occlusionRadius": f64 = number(0.5, 0.01, 100.0, "m"),
        /// Trades looks for speed. Auto suits the machine.
        quality: Quality = Quality::KIND,
    }

    /// How a model or an image is cooked.
    ImportSettings: Copy of Assets {
        /// Multiplies a model's size.
        scale: f64 = number(1.0, 1e-6, 1e6, ""),
        /// What a model collides as. It is made from the nodes named `-col` or `-colonly`, or else from all.
        collider: ColliderKind = ColliderKind::KIND,
        /// A larger image is halved until it fits.
        largest_texture as "largestTexture": f64 = number(4096.0, 1.0, 8192.0, "px"),
    }

    /// Who made an asset, and on what terms it may be used.
    Credit of Assets {
        /// Who to credit.
        author: Arc<str> = FieldKind::Text,
        /// Its licence, such as CC0-1.0 or CC-BY-4.0.
        licence: Arc<str> = FieldKind::Text,
        /// Where it came from.
        source: Arc<str> = FieldKind::Text,
    }

    /// What a surface is made of. Each map multiplies its value.
    Material: Copy of Assets {
        /// The colour of the surface.
        color: DVec3 = grey(1.0),
        /// Colour, with opacity in its alpha.
        color_map as "colorMap": Option<AssetId> = IMAGE,
        /// 0 for paint, wood or stone; 1 for bare metal.
        metallic: f64 = number(0.0, 0.0, 1.0, ""),
        /// 0 is polished and 1 is matt.
        roughness: f64 = number(0.6, 0.0, 1.0, ""),
        /// Roughness in green and metallic in blue, as in glTF.
        finish_map as "finishMap": Option<AssetId> = IMAGE,
        /// Bumps, with green pointing up, as in glTF and Blender.
        normal_map as "normalMap": Option<AssetId> = IMAGE,
        /// How deep the bumps are.
        normal_scale as "normalScale": f64 = number(1.0, 0.0, 10.0, ""),
        /// Where the sky's light does not reach, in red.
        occlusion_map as "occlusionMap": Option<AssetId> = IMAGE,
        /// The colour that the surface gives off, even in the dark.
        emissive: DVec3 = grey(0.0),
        /// Multiplies that colour. Above 1 it glows.
        emissive_strength as "emissiveStrength": f64 = number(1.0, 0.0, 1000.0, ""),
        /// Where it gives off light.
        emissive_map as "emissiveMap": Option<AssetId> = IMAGE,
        /// How often the maps repeat from left to right.
        tiles_across as "tilesAcross": f64 = number(1.0, 0.001, 1000.0, ""),
        /// How often the maps repeat from top to bottom.
        tiles_down as "tilesDown": f64 = number(1.0, 0.001, 1000.0, ""),
        /// A mask cuts holes, as in leaves. A blend shows what is behind.
        transparency: Transparency = Transparency::KIND,
        /// How solid a masked or blended surface is.
        opacity: f64 = number(1.0, 0.0, 1.0, ""),
        /// A mask has holes where it is less solid than this.
        cutoff: f64 = number(0.5, 0.0, 1.0, ""),
        /// A layer of varnish.
        clearcoat: f64 = number(0.0, 0.0, 1.0, ""),
        /// How matt the varnish is.
        clearcoat_roughness as "clearcoatRoughness": f64 = number(0.0, 0.0, 1.0, ""),
        /// How much light passes through, as through a pane of glass.
        transmission: f64 = number(0.0, 0.0, 1.0, ""),
        /// The index of refraction. A higher one reflects more.
        ior: f64 = number(1.5, 1.0, 5.0, ""),
        /// Draws the back of each face too.
        two_sided as "twoSided": bool = flag(false),
        /// Shows its colour as it is, whatever the light.
        unlit: bool = flag(false),
        /// Rules it with lines this far apart, along the world's axes. 0 draws none.
        grid: f64 = number(0.0, 0.0, 1000.0, "m"),
    }

    /// Puts the entity in the physics simulation. It collides as what it draws, unless a Collider says otherwise.
    RigidBody: Copy {
        /// Physics moves a dynamic body, scripts move a kinematic one, and a static one stays.
        kind: BodyKind = BodyKind::KIND,
        /// Of the whole body.
        mass: f64 = number(1.0, 1e-4, 1e9, "kg"),
        /// 0 is ice, and 1 is rubber.
        friction: f64 = number(0.5, 0.0, 10.0, ""),
        /// How much of its speed a bounce keeps.
        restitution: f64 = number(0.0, 0.0, 1.0, ""),
        /// Slows its movement, as air or water would.
        linear_damping as "linearDamping": f64 = number(0.0, 0.0, 1000.0, "/s"),
        /// Slows its turning.
        angular_damping as "angularDamping": f64 = number(0.05, 0.0, 1000.0, "/s"),
        /// Multiplies the scene's gravity.
        gravity_scale as "gravityScale": f64 = number(1.0, -100.0, 100.0, ""),
        /// How it moves when the game starts, in the world's axes.
        velocity: DVec3 = FieldKind::Vector { default: [0.0; 3], min: -1e4, max: 1e4, unit: "m/s" },
        /// How it turns when the game starts, about the world's axes.
        angular_velocity as "angularVelocity": DVec3 = FieldKind::Vector { default: [0.0; 3], min: -1e5, max: 1e5, unit: "°/s" },
        /// Keeps collisions from turning it.
        lock_rotation as "lockRotation": bool = flag(false),
        /// Keeps a fast body from passing through other moving bodies too, at some cost.
        continuous: bool = flag(false),
    }

    /// What the entity collides as. It belongs to the nearest RigidBody at or above it, and with none it is static.
    Collider: Copy {
        /// Auto, hull and mesh are made from what the entity draws.
        shape: ColliderShape = ColliderShape::KIND,
        /// The full extent of a box, sphere, capsule or cylinder.
        size: DVec3 = vector(1.0, 0.0, "m"),
        /// Where the middle of that shape is.
        center: DVec3 = vector(0.0, -HUGE, "m"),
        /// Stops nothing, and sends `trigger.enter` and `trigger.exit`.
        sensor: bool = flag(false),
        /// The one of 16 layers that it is in.
        layer: f64 = number(1.0, 1.0, 16.0, ""),
        /// The layers that it meets: 1 for the first, 2 for the second, 4 for the third, added up.
        mask: f64 = number(65535.0, 0.0, 65535.0, ""),
    }

    /// Joins the entity's body to another, or to the world. They start as they are placed.
    Joint: Copy {
        /// A hinge turns about the axis, a slider moves along it, and a ball turns every way.
        kind: JointKind = JointKind::KIND,
        /// The other body. With none, it is the world.
        target: Option<EntityId> = FieldKind::Entity,
        /// Where they are joined, in this entity's space.
        anchor: DVec3 = vector(0.0, -HUGE, "m"),
        /// In this entity's space.
        axis: DVec3 = FieldKind::Vector { default: [0.0, 1.0, 0.0], min: -1.0, max: 1.0, unit: "" },
        /// Whether it keeps between min and max.
        limited: bool = flag(false),
        /// In degrees, or for a slider in metres.
        min: f64 = number(-45.0, -1e6, 1e6, ""),
        /// In degrees, or for a slider in metres.
        max: f64 = number(45.0, -1e6, 1e6, ""),
        /// In degrees, or for a slider in metres, each second.
        motor_speed as "motorSpeed": f64 = number(0.0, -1e5, 1e5, ""),
        /// The most force or torque that the motor uses. 0 turns it off.
        motor_force as "motorForce": f64 = number(0.0, 0.0, 1e9, ""),
        /// Where a spring's other end is, in the target's space or the world's.
        target_anchor as "targetAnchor": DVec3 = vector(0.0, -HUGE, "m"),
        /// The length at which a spring is slack.
        length: f64 = number(1.0, 0.0, 1e6, "m"),
        /// How hard a spring pulls.
        stiffness: f64 = number(100.0, 0.0, 1e9, "N/m"),
        /// How soon a spring settles.
        damping: f64 = number(2.0, 0.0, 1e9, "N·s/m"),
        /// Whether the two bodies collide with each other.
        collide: bool = flag(false),
    }

    /// Makes the entity a character that walks, climbs steps and rides platforms. Scripts steer it.
    Character: Copy {
        /// The highest ledge that it walks up.
        step_height as "stepHeight": f64 = number(0.35, 0.0, 10.0, "m"),
        /// It slides down anything steeper.
        max_slope as "maxSlope": f64 = number(45.0, 0.0, 89.0, "°"),
        /// It stays on ground that drops by less than this.
        ground_snap as "groundSnap": f64 = number(0.2, 0.0, 10.0, "m"),
    }

    /// Runs a Lua module in the game.
    Script {
        /// The script to run.
        module: Arc<str> = FieldKind::Script,
        /// Values that the script reads for this entity.
        properties: Arc<Properties> = FieldKind::Properties,
    }

    /// What pulls on bodies and characters. A scene uses one, and its root's comes first.
    Gravity: Copy {
        /// In the world's axes. Characters feel only its Y.
        acceleration: DVec3 = FieldKind::Vector { default: [0.0, -9.81, 0.0], min: -1e3, max: 1e3, unit: "m/s²" },
    }

    /// A grid whose cells are painted with prefabs.
    TileLayer: Copy {
        /// How far apart the cells are. Y is the height of a level.
        cell_size as "cellSize": DVec3 = FieldKind::Vector { default: [1.0; 3], min: 0.001, max: 1e4, unit: "m" },
        /// Puts each prefab's origin in the middle of its cell, and not on its floor.
        centered: bool = flag(false),
        /// Whether the cells collide as what they draw. A prefab's own Collider counts either way.
        solid: bool = flag(true),
    }
}

impl Material {
    pub fn maps(&self) -> [(Map, Option<AssetId>); 5] {
        [
            (Map::Color, self.color_map),
            (Map::Finish, self.finish_map),
            (Map::Normal, self.normal_map),
            (Map::Emissive, self.emissive_map),
            (Map::Occlusion, self.occlusion_map),
        ]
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
