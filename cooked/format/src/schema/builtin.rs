//! The components.
//!
//! Documents store names, and cooked data stores positions, so never rename or reorder: only append.

use std::sync::Arc;

use glam::DVec3;

use super::{
    Component, ComponentSchema, FieldKind, FieldSchema, Keys, Owner, Properties, Value,
    declare::{FromValue, choice, components, first},
};
use crate::{AssetId, AssetKind, Components, EntityId};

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

const fn fraction(default: f64) -> FieldKind {
    number(default, 0.0, 1.0, "")
}

const fn pixels(default: f64) -> FieldKind {
    number(default, 0.0, 1e5, "px")
}

const fn flag(default: bool) -> FieldKind {
    FieldKind::Bool { default }
}

const IMAGE: FieldKind = FieldKind::Asset { kind: AssetKind::Image };
const SOUND: FieldKind = FieldKind::Asset { kind: AssetKind::Sound };

choice!(Shape { Box = "box", Sphere = "sphere", Capsule = "capsule", Cylinder = "cylinder", Plane = "plane", Ramp = "ramp", Stairs = "stairs", });
choice!(LightKind { Point = "point", Directional = "directional", Spot = "spot", });
choice!(Projection { Perspective = "perspective", Orthographic = "orthographic", });

choice!(SkyKind { Gradient = "gradient", Image = "image", Color = "color", });
choice!(ToneMapping { Neutral = "neutral", Filmic = "filmic", Agx = "agx", None = "none", });
choice!(Quality { Auto = "auto", Low = "low", Medium = "medium", High = "high", });
choice!(ColliderKind { Mesh = "mesh", Hull = "hull", Box = "box", None = "none", });
choice!(Transparency { Opaque = "opaque", Mask = "mask", Blend = "blend", });

choice!(StepKind { On = "on", If = "if", Else = "else", Repeat = "repeat", Wait = "wait", Set = "set", Add = "add", Emit = "emit", Move = "move", Sound = "sound", Animate = "animate", Spawn = "spawn", Destroy = "destroy", });
choice!(Comparison { Is = "is", IsNot = "isNot", Below = "below", Above = "above", AtLeast = "atLeast", AtMost = "atMost", });

choice!(BodyKind { Dynamic = "dynamic", Static = "static", Kinematic = "kinematic", });
choice!(ColliderShape { Auto = "auto", Box = "box", Sphere = "sphere", Capsule = "capsule", Cylinder = "cylinder", Hull = "hull", Mesh = "mesh", None = "none", });
choice!(JointKind { Fixed = "fixed", Hinge = "hinge", Slider = "slider", Ball = "ball", Spring = "spring", });

choice!(Bus { Effects = "effects", Music = "music", Voice = "voice", Ui = "ui", });
choice!(Falloff { Inverse = "inverse", Linear = "linear", });
choice!(EmitterShape { Point = "point", Sphere = "sphere", Box = "box", Disc = "disc", Ring = "ring", });
choice!(ParticleBlend { Additive = "additive", Blended = "blended", });
choice!(ParticleSpace { World = "world", Local = "local", });
choice!(NavEffect { Obstacle = "obstacle", Walkable = "walkable", Ignored = "ignored", });

choice!(AspectPolicy { Fill = "fill", Keep = "keep", });
choice!(UiScaling { Fit = "fit", Fill = "fill", Width = "width", Height = "height", });
choice!(UiAnchor {
    Flow = "flow", TopLeft = "topLeft", Top = "top", TopRight = "topRight", Left = "left", Center = "center",
    Right = "right", BottomLeft = "bottomLeft", Bottom = "bottom", BottomRight = "bottomRight", TopEdge = "topEdge",
    BottomEdge = "bottomEdge", LeftEdge = "leftEdge", RightEdge = "rightEdge", Fill = "fill",
});
choice!(UiUnit { Pixels = "pixels", Percent = "percent", Auto = "auto", });
choice!(UiDirection { Column = "column", Row = "row", });
choice!(UiJustify { Start = "start", Center = "center", End = "end", SpaceBetween = "spaceBetween", });
choice!(UiAlign { Stretch = "stretch", Start = "start", Center = "center", End = "end", });
choice!(UiOverflow { Show = "show", Clip = "clip", Scroll = "scroll", });
choice!(UiFit { Contain = "contain", Cover = "cover", Stretch = "stretch", });
choice!(UiTextAlign { Left = "left", Center = "center", Right = "right", });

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

    /// Plays a clip of the entity's model, or of the first model below it.
    Animator {
        /// Its name. Empty is the model's first clip.
        clip: Arc<str> = FieldKind::Text,
        /// Off holds the pose where it is.
        playing: bool = flag(true),
        /// Starts again at the end.
        loops as "loop": bool = flag(true),
        /// A negative speed plays it backwards.
        speed: f64 = number(1.0, -100.0, 100.0, ""),
        /// How long a change of clip takes to blend in.
        fade: f64 = number(0.2, 0.0, 60.0, "s"),
        /// The frame to start from.
        start_frame as "startFrame": f64 = number(0.0, 0.0, 1e6, ""),
        /// The frame to end at. 0 is the clip's last.
        end_frame as "endFrame": f64 = number(0.0, 0.0, 1e6, ""),
        /// How many of those frames make a second of the clip.
        frames_per_second as "framesPerSecond": f64 = number(30.0, 0.001, 1000.0, "/s"),
    }

    /// Applies one morph, or blend shape, of the entity's model or of its parent's. It overrules clips.
    MorphWeight {
        /// The morph's name.
        morph: Arc<str> = FieldKind::Text,
        /// 0 is none of it, and 1 is all.
        weight: f64 = number(1.0, -10.0, 10.0, ""),
    }

    /// Slides, scales and turns the textures of the entity's shape or model.
    UvTransform: Copy {
        /// Along the texture, where 1 is its width.
        offset_u as "offsetU": f64 = number(0.0, -1e6, 1e6, ""),
        /// Down the texture, where 1 is its height.
        offset_v as "offsetV": f64 = number(0.0, -1e6, 1e6, ""),
        /// How often it repeats along.
        scale_u as "scaleU": f64 = number(1.0, -1e6, 1e6, ""),
        /// How often it repeats down.
        scale_v as "scaleV": f64 = number(1.0, -1e6, 1e6, ""),
        /// About its middle.
        rotation: f64 = number(0.0, -1e6, 1e6, "°"),
        /// Added to the offset along, in a running game.
        scroll_u as "scrollU": f64 = number(0.0, -1e3, 1e3, "/s"),
        /// Added to the offset down, in a running game.
        scroll_v as "scrollV": f64 = number(0.0, -1e3, 1e3, "/s"),
    }

    /// Plays the Tracks that are its children.
    Timeline: Copy {
        /// How long it is.
        duration: f64 = number(5.0, 0.01, 3600.0, "s"),
        /// Starts when the entity comes into the game or is enabled.
        autoplay: bool = flag(true),
        /// Starts again at the end.
        loops as "loop": bool = flag(false),
        /// A negative speed plays it backwards.
        speed: f64 = number(1.0, -100.0, 100.0, ""),
    }

    /// The keys of one field, for the Timeline of the entity's parent.
    Track {
        /// The entity that it changes.
        target: Option<EntityId> = FieldKind::Entity,
        /// Such as `Light.intensity`, or `cut` for cuts to a camera.
        field: Arc<str> = FieldKind::Text,
        /// The field's value at each of some times.
        keys: Arc<Keys> = FieldKind::Keys,
    }

    /// Plays a sound.
    AudioSource: Copy {
        /// The sound to play.
        asset: Option<AssetId> = SOUND,
        /// 1 is as recorded.
        volume: f64 = number(1.0, 0.0, 10.0, ""),
        /// 2 is twice as fast and an octave higher.
        pitch: f64 = number(1.0, 0.1, 10.0, ""),
        /// Starts again at the end.
        loops as "loop": bool = flag(false),
        /// Starts when the entity comes into the game or is enabled.
        autoplay: bool = flag(true),
        /// The group whose volume it follows.
        bus: Bus = Bus::KIND,
        /// Comes from where the entity is, as the game's camera hears it. Turn it off for music.
        spatial: bool = flag(true),
        /// Within this distance it is at its full volume.
        near: f64 = number(5.0, 0.01, 1e6, "m"),
        /// Beyond this distance it is silent.
        range: f64 = number(50.0, 0.01, 1e6, "m"),
        /// Inverse drops quickly at first, as real sound does.
        falloff: Falloff = Falloff::KIND,
    }

    /// How loud each bus is. A scene uses one, and its root's comes first.
    AudioMixer: Copy {
        /// Of everything.
        master: f64 = number(1.0, 0.0, 2.0, ""),
        /// Of the effects bus.
        effects: f64 = number(1.0, 0.0, 2.0, ""),
        /// Of the music bus.
        music: f64 = number(1.0, 0.0, 2.0, ""),
        /// Of the voice bus.
        voice: f64 = number(1.0, 0.0, 2.0, ""),
        /// Of the UI bus.
        ui: f64 = number(1.0, 0.0, 2.0, ""),
        /// Silences everything. Sounds go on unheard.
        muted: bool = flag(false),
        /// How many sounds are heard at once. The quietest of the rest go on unheard.
        voices: f64 = number(32.0, 1.0, 128.0, ""),
    }

    /// Throws out particles along the entity's Y.
    ParticleEmitter: Copy {
        /// Off lets those that are out finish. Scripts can emit either way.
        emitting: bool = flag(true),
        /// How many it emits in a steady stream.
        rate: f64 = number(30.0, 0.0, 1e6, "/s"),
        /// How many it emits at once, when it begins emitting.
        burst: f64 = number(0.0, 0.0, 1e5, ""),
        /// The time between bursts. 0 is one burst only.
        burst_interval as "burstInterval": f64 = number(0.0, 0.0, 3600.0, "s"),
        /// Where they start. A disc and a ring lie flat.
        shape: EmitterShape = EmitterShape::KIND,
        /// The full extent of that shape.
        extent: DVec3 = vector(1.0, 0.0, "m"),
        /// How far from Y they may head. 180 is every way.
        spread: f64 = number(25.0, 0.0, 180.0, "°"),
        /// How fast they start.
        speed: f64 = number(2.0, -1e4, 1e4, "m/s"),
        /// How long each lasts.
        lifetime: f64 = number(1.5, 0.01, 600.0, "s"),
        /// How much less speed, lifetime and size any one may have.
        variation: f64 = fraction(0.4),
        /// What pulls on them, in the world's axes.
        gravity: DVec3 = FieldKind::Vector { default: [0.0; 3], min: -1e3, max: 1e3, unit: "m/s²" },
        /// Slows them, as air would.
        drag: f64 = number(0.0, 0.0, 100.0, "/s"),
        /// How wide each is at first.
        size: f64 = number(0.3, 0.0, 1e3, "m"),
        /// How wide each is at the end.
        end_size as "endSize": f64 = number(0.1, 0.0, 1e3, "m"),
        /// The colour at first.
        color: DVec3 = color([1.0, 0.6, 0.15]),
        /// The colour at the end.
        end_color as "endColor": DVec3 = color([1.0, 0.1, 0.02]),
        /// Multiplies both colours. Above 1 they glow.
        intensity: f64 = number(1.0, 0.0, 1000.0, ""),
        /// How solid each is at first.
        opacity: f64 = fraction(1.0),
        /// How solid each is at the end.
        end_opacity as "endOpacity": f64 = fraction(0.0),
        /// The part of its life that each takes to appear.
        fade_in as "fadeIn": f64 = fraction(0.0),
        /// How fast each may turn, either way. With any, they start at any angle.
        spin: f64 = number(0.0, 0.0, 1e4, "°/s"),
        /// With none, each is a soft dot.
        texture: Option<AssetId> = IMAGE,
        /// Additive is for fire and sparks, and blended for smoke and snow.
        blend: ParticleBlend = ParticleBlend::KIND,
        /// In local space, those that are out move with the entity.
        space: ParticleSpace = ParticleSpace::KIND,
        /// The same seed gives the same particles. With 0, each entity has its own.
        seed: f64 = number(0.0, 0.0, HUGE, ""),
    }

    /// A screen of game UI. Its descendants are its elements.
    UiCanvas: Copy {
        /// Of the window that it is designed for. Its elements' pixels are that window's.
        width: f64 = number(1280.0, 16.0, 16384.0, "px"),
        /// Of the window that it is designed for.
        height: f64 = number(720.0, 16.0, 16384.0, "px"),
        /// In a window of another shape, fit has room for all of the design, and fill has no more than that.
        scaling: UiScaling = UiScaling::KIND,
        /// Keeps its elements clear of notches and round corners.
        safe_area as "safeArea": bool = flag(true),
        /// A higher one lies over a lower one.
        order: f64 = number(0.0, -1e6, 1e6, ""),
        /// While it shows, it has the controls: the character and the screens below get none.
        modal: bool = flag(false),
        /// Shows only once the player has touched the screen.
        touch_only as "touchOnly": bool = flag(false),
        /// Hides while the player uses a gamepad.
        hide_with_gamepad as "hideWithGamepad": bool = flag(false),
    }

    /// Where a UI element is, and how it arranges its children.
    UiLayout: Copy {
        /// A hidden element takes no room, and hides its children.
        visible: bool = flag(true),
        /// Flow follows its siblings. The others pin it to its parent, and an edge or fill stretches it too.
        anchor: UiAnchor = UiAnchor::KIND,
        /// Moves it right. Where it is stretched across, it is the margin on each side.
        x: f64 = number(0.0, -1e5, 1e5, "px"),
        /// Moves it down. Where it is stretched from top to bottom, it is the margin at each end.
        y: f64 = number(0.0, -1e5, 1e5, "px"),
        /// 0 pixels is auto.
        width: f64 = number(0.0, 0.0, 1e5, ""),
        /// A percentage is of its parent. Auto fits what it holds.
        width_unit as "widthUnit": UiUnit = UiUnit::KIND,
        /// 0 pixels is auto.
        height: f64 = number(0.0, 0.0, 1e5, ""),
        /// A percentage is of its parent. Auto fits what it holds.
        height_unit as "heightUnit": UiUnit = UiUnit::KIND,
        /// Its share of the room that is left in its parent's row or column.
        grow: f64 = number(0.0, 0.0, 1e3, ""),
        /// Which way its children follow each other.
        direction: UiDirection = UiDirection::KIND,
        /// Where its children are along that way.
        justify: UiJustify = UiJustify::KIND,
        /// Where its children are across that way.
        align: UiAlign = UiAlign::KIND,
        /// Starts another row or column when one is full.
        wrap: bool = flag(false),
        /// The room inside its left and right sides.
        padding_x as "paddingX": f64 = pixels(0.0),
        /// The room inside its top and bottom.
        padding_y as "paddingY": f64 = pixels(0.0),
        /// The room between its children.
        gap: f64 = pixels(0.0),
        /// What becomes of what does not fit.
        overflow: UiOverflow = UiOverflow::KIND,
        /// Fades it and its children.
        opacity: f64 = fraction(1.0),
    }

    /// The background and border of a UI element.
    UiVisual: Copy {
        /// Of the background.
        color: DVec3 = color([0.012, 0.014, 0.026]),
        /// Of the background.
        opacity: f64 = fraction(1.0),
        /// Rounds its corners.
        radius: f64 = pixels(0.0),
        /// The width of its border.
        border: f64 = pixels(0.0),
        /// The colour of its border.
        border_color as "borderColor": DVec3 = grey(1.0),
    }

    /// Shows an image in a UI element.
    UiImage: Copy {
        /// The image to show.
        image: Option<AssetId> = IMAGE,
        /// Contain shows all of it, cover crops it, and stretch distorts it.
        fit: UiFit = UiFit::KIND,
        /// Multiplies its colours.
        tint: DVec3 = grey(1.0),
    }

    /// Shows text in a UI element.
    UiText {
        /// In any script that its font or the built-in one has.
        text: Arc<str> = FieldKind::Lines,
        /// With none, it is the built-in font.
        font: Option<AssetId> = FieldKind::Asset { kind: AssetKind::Font },
        /// The height of the font.
        size: f64 = number(24.0, 1.0, 1000.0, "px"),
        /// The colour of the letters.
        color: DVec3 = grey(1.0),
        /// For the built-in font.
        bold: bool = flag(false),
        /// Where its lines are, from side to side. From top to bottom they are in the middle.
        align: UiTextAlign = UiTextAlign::KIND,
        /// Breaks lines that are too long.
        wrap: bool = flag(true),
        /// Multiplies the size, from one line to the next.
        line_height as "lineHeight": f64 = number(1.25, 0.5, 5.0, ""),
        /// How far below it a shadow falls.
        shadow: f64 = number(0.0, 0.0, 100.0, "px"),
    }

    /// Lets the player point at, focus and press a UI element.
    UiInteraction {
        /// The value of the `ui.action` event that a press sends. Some, such as `input.jump`, need no script.
        action: Arc<str> = FieldKind::Text,
        /// A disabled element is dimmed, and does nothing.
        enabled: bool = flag(true),
        /// Plays when it is pressed.
        sound: Option<AssetId> = SOUND,
    }

    /// Makes a UI element a slider, which sends `ui.change`.
    UiSlider: Copy {
        /// Where it stands.
        value: f64 = number(0.5, -HUGE, HUGE, ""),
        /// At its left end.
        min: f64 = number(0.0, -HUGE, HUGE, ""),
        /// At its right end.
        max: f64 = number(1.0, -HUGE, HUGE, ""),
        /// It moves by this much at a time. 0 is smooth.
        step: f64 = number(0.0, 0.0, HUGE, ""),
        /// Of the part that is filled.
        color: DVec3 = color([0.15, 0.13, 0.9]),
    }

    /// Makes a UI element a switch, which sends `ui.change`.
    UiToggle: Copy {
        /// Whether it is on.
        on: bool = flag(false),
        /// While it is on.
        color: DVec3 = color([0.15, 0.13, 0.9]),
    }

    /// Lets the player type one line into the element's UiText. It sends `ui.change`, and `ui.submit` for Enter.
    UiTextInput {
        /// Shows while it is empty.
        placeholder: Arc<str> = FieldKind::Text,
        /// How many characters it takes.
        max_length as "maxLength": f64 = number(64.0, 1.0, 1000.0, ""),
    }

    /// Works out where agents can walk, from what collides around the entity. A scene uses one.
    NavMesh: Copy {
        /// How far agents keep from walls and edges.
        radius: f64 = number(0.4, 0.05, 10.0, "m"),
        /// They do not go under anything lower.
        height: f64 = number(1.8, 0.1, 20.0, "m"),
        /// They do not go up anything steeper.
        max_slope as "maxSlope": f64 = number(45.0, 0.0, 85.0, "°"),
        /// The highest ledge that they walk up.
        step_height as "stepHeight": f64 = number(0.35, 0.0, 10.0, "m"),
        /// The full extent of the box that it covers, along the world's axes.
        size: DVec3 = FieldKind::Vector { default: [200.0, 100.0, 200.0], min: 1.0, max: 1e4, unit: "m" },
    }

    /// Changes what the colliders of the entity and its descendants are to the NavMesh.
    NavModifier: Copy {
        /// An obstacle is walked round and never on. Without this component, dynamic bodies are ignored.
        effect: NavEffect = NavEffect::KIND,
    }

    /// Walks the entity over the NavMesh, with its -Z forward.
    NavAgent: Copy {
        /// What it follows, until a script gives it a destination.
        target: Option<EntityId> = FieldKind::Entity,
        /// At the most.
        speed: f64 = number(3.0, 0.0, 30.0, "m/s"),
        /// How quickly it speeds up, slows and swerves.
        acceleration: f64 = number(20.0, 0.1, 1e4, "m/s²"),
        /// How fast it turns to face its way. 0 leaves its rotation alone.
        turn_speed as "turnSpeed": f64 = number(540.0, 0.0, 1e5, "°/s"),
        /// It has arrived once it is this near.
        stop_distance as "stopDistance": f64 = number(0.1, 0.01, 1e3, "m"),
        /// The room that it takes among other agents. With 0 it passes through them.
        radius: f64 = number(0.4, 0.0, 10.0, "m"),
    }

    /// Watches along the entity's -Z, and sends `perception.seen` and `perception.lost`.
    Perception {
        /// Watches for the members of this group. With none, it is every Character that is no NavAgent.
        group: Arc<str> = FieldKind::Text,
        /// How far it sees.
        range: f64 = number(10.0, 0.0, 1e4, "m"),
        /// How wide it sees, from side to side. 360 is all round.
        fov: f64 = number(110.0, 0.0, 360.0, "°"),
        /// Whether what collides blocks its sight.
        line_of_sight as "lineOfSight": bool = flag(true),
        /// Of its eyes above the entity's origin.
        eye_height as "eyeHeight": f64 = number(0.5, -100.0, 100.0, "m"),
        /// How long something is out of sight before it is lost.
        memory: f64 = number(0.5, 0.0, 3600.0, "s"),
    }

    /// How the game is exported. A project uses one: that of its main scene, or else of any other.
    Export {
        /// Of its window and its page. Empty is the project's name.
        title: Arc<str> = FieldKind::Text,
        /// Of its window and its page.
        icon: Option<AssetId> = IMAGE,
        /// The scene that it starts in. Empty is the main scene.
        scene: Arc<str> = FieldKind::Text,
        /// The path of the camera that it starts with. Empty is that scene's active one.
        camera: Arc<str> = FieldKind::Text,
        /// Of its window at first.
        width: f64 = number(1280.0, 64.0, 8192.0, "px"),
        /// Of its window at first.
        height: f64 = number(720.0, 64.0, 8192.0, "px"),
        /// In a window of another shape, fill uses all of it, and keep adds black bars.
        aspect: AspectPolicy = AspectPolicy::KIND,
        /// Starts a native game on the whole screen.
        full_screen as "fullScreen": bool = flag(false),
        /// Gives a web game buttons to pause, restart, choose a scene and fill the screen.
        controls: bool = flag(true),
        /// Keeps every pixel and sample as it is, at the cost of size.
        lossless: bool = flag(false),
        /// Scenes, prefabs, scripts, assets and folders to pack although nothing names them, one to a line.
        include: Arc<str> = FieldKind::Lines,
    }

    /// Something that a player can use. The nearest one in reach shows its prompt, and the `interact` action sends it an `interact` event.
    Interactable {
        /// What using it does, such as "Open".
        prompt: Arc<str> = FieldKind::Text,
        /// How near a character must be.
        reach: f64 = number(2.0, 0.0, 1000.0, "m"),
        /// Whether it can be used now.
        enabled: bool = flag(true),
    }

    /// Carries a player whose character enters it to another place, with all that the player owns.
    Portal {
        /// Where it leads, such as `Scenes/Cave.usda`. With none it stays in this scene.
        scene: Arc<str> = FieldKind::Text,
        /// The name or path of the entity there at which the character arrives.
        arrival: Arc<str> = FieldKind::Text,
        /// The box that a character's origin must enter.
        size: DVec3 = vector(2.0, 0.0, "m"),
        /// Whether a running game shows the destination through an opening as wide and high as that box.
        shows_destination as "showsDestination": bool = flag(false),
    }

    /// One step of a sequence. A sequence is an `on` step under the entity that it acts for, with its steps as children.
    Step {
        /// What it does. The children of on, if, else and repeat are the steps inside them.
        kind: StepKind = StepKind::KIND,
        /// For on and emit. An on with none runs when its entity starts.
        event: Arc<str> = FieldKind::Text,
        /// The key of the game's state, for if, set and add.
        key: Arc<str> = FieldKind::Text,
        /// How if compares the state with the value.
        comparison: Comparison = Comparison::KIND,
        /// A number, true, false or a text, for if, set, add and emit.
        value: Arc<str> = FieldKind::Text,
        /// How many times repeat goes round. 0 is for ever, and at most once a tick.
        count: f64 = number(0.0, 0.0, 1e6, ""),
        /// How long a wait or a move takes.
        seconds: f64 = number(1.0, 0.0, 1e6, "s"),
        /// How far a move goes, or where a spawn appears from its target.
        offset: DVec3 = vector(0.0, -HUGE, "m"),
        /// What it acts on. With none it is the sequence's own entity, and an event goes to everyone.
        target: Option<EntityId> = FieldKind::Entity,
        /// Acts on the entity that the sequence's event came from, in place of the target.
        other: bool = flag(false),
        /// What a sound step plays.
        sound: Option<AssetId> = SOUND,
        /// The clip that an animate step plays.
        clip: Arc<str> = FieldKind::Text,
        /// Whether that clip repeats.
        loops as "loop": bool = flag(false),
        /// The name of the prefab that a spawn step makes.
        prefab: Arc<str> = FieldKind::Text,
    }
}
