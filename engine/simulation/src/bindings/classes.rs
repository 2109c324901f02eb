//! Descriptions of the handles, and of the tables that methods take and give.

use weft_script::{Class, Field};

use super::{Needs, components::CHANNELS, describe};

/// A name, a type and a help.
type Row = (&'static str, &'static str, &'static str);

const POSITION: Row = ("position?", "VectorLike", "In metres.");
const ROTATION: Row = ("rotation?", "VectorLike|Quaternion", "Degrees about X, then Y, then Z, or a quaternion.");
const SCALE: Row = ("scale?", "VectorLike|number", "One number scales all three axes.");
const SPEED: Row = ("degrees_per_second?", "number", "90 by default. A negative one turns the other way.");
const EASING: &str = r#""linear"|"smooth"|"ease_in"|"ease_out"|"step""#;

const CLASSES: &[(&str, &str, &[Row])] = &[
    (
        "Entity",
        "A read-only handle. Two of one entity are equal, so it can be the key of a table.",
        &[
            ("id", "string", "Its id, which `find_path` takes. It can be read even if the handle is stale."),
            ("path", "string", "Such as `/World/Crate`."),
            ("name", "string", "Siblings may share one."),
            ("parent", "Entity?", "What it hangs under."),
            ("enabled", "boolean", "Whether it and all its ancestors are enabled."),
            ("enabled_self", "boolean", "Whether it is enabled, whatever its ancestors are."),
        ],
    ),
    (
        "Script",
        "An entity's `Script`, which is read-only.",
        &[
            ("module", "string", "Such as `scripts.Spin`."),
            ("[string]", "any", "A property: the entity's own value, or else the declared default."),
        ],
    ),
    (
        "Transform",
        "A pose.",
        &[
            ("position", "Vector", "In metres."),
            ("rotation_quaternion", "Quaternion", "For degrees, use `world:get(entity, \"Transform\", \"rotation\")`."),
            ("scale", "Vector", "A negative part mirrors."),
        ],
    ),
    (
        "Quaternion",
        "A rotation. As a list, it is `{w, x, y, z}`.",
        &[
            ("w", "number", "The cosine of half the angle."),
            ("x", "number", "The X of the axis, times the sine of half the angle."),
            ("y", "number", "The same for Y."),
            ("z", "number", "The same for Z."),
        ],
    ),
    (
        "Placement",
        "The parts of a pose to set. The others stay.",
        &[POSITION, ROTATION, ("rotation_quaternion?", "Quaternion", "Used if there is no `rotation`."), SCALE],
    ),
    (
        "AnimationPlayback",
        "What a model is playing. It is read-only.",
        &[
            ("clip", "string", "Its name."),
            ("playing", "boolean", "False while it is paused, and once it has ended."),
            ("loop", "boolean", "Whether it starts again at the end."),
            ("speed", "number", "1 is as it was made."),
            ("elapsed_seconds", "number", "From the start of what plays."),
            ("start_frame", "number", "Of what plays."),
            ("end_frame", "number", "Of what plays."),
            ("frames_per_second", "number", "How many of those make a second of the clip."),
            ("transition_alpha", "number", "How far it has faded in, from 0 to 1."),
            ("clip_range_enabled", "boolean", "Whether only a part of the clip was asked for."),
            ("clip_start_frame", "number", "As it was asked for."),
            ("clip_end_frame", "number", "As it was asked for."),
        ],
    ),
    (
        "RuntimeUvAnimation",
        "An entity's last `tween_uv`. It is read-only.",
        &[
            ("offset", "Vector", "U and V, as x and y."),
            ("scale", "Vector", "U and V, as x and y."),
            ("rotation_degrees", "number", "About the texture's middle."),
            ("elapsed_seconds", "number", "Of the tween."),
            ("duration_seconds", "number", "Of the tween."),
            ("playing", "boolean", "False once it has ended or been stopped."),
        ],
    ),
    (
        "UvOptions",
        "The parts that are not given stay.",
        &[
            ("offset?", "number[]", "U and V, where 1 is a whole texture."),
            ("offset_u?", "number", "U alone."),
            ("offset_v?", "number", "V alone."),
            ("scale?", "number[]|number", "How often the texture repeats."),
            ("scale_u?", "number", "U alone."),
            ("scale_v?", "number", "V alone."),
            ("rotation_degrees?", "number", "About the texture's middle."),
            ("duration?", "number", "In seconds. 1 by default."),
            ("relative?", "boolean", "Adds the offset and the rotation to those there are, and multiplies the scale."),
        ],
    ),
    (
        "SoundOptions",
        "How a sound plays.",
        &[
            ("pitch?", "number", "From 0.1 to 10. 2 is twice as fast and an octave higher."),
            ("bus?", "string", "`effects` by default, or `music`, `voice` or `ui`."),
            ("position?", "VectorLike", "Where it comes from. It fades as an `AudioSource` does by default."),
        ],
    ),
    (
        "AgentStatus",
        "How an agent is getting on.",
        &[
            ("state", r#""idle"|"moving"|"arrived"|"unreachable""#, "It is idle while it has no destination."),
            ("velocity", "Vector", "Along the ground, in metres each second."),
            ("speed", "number", "The length of that."),
            ("remaining", "number", "The length of the way that it has left."),
        ],
    ),
    (
        "SpawnOptions",
        "A copy's pose is relative to its parent. The parts that are not given are the template's.",
        &[
            ("name?", "string", "The template's by default."),
            ("parent?", "Entity", "`/World` by default."),
            POSITION,
            ROTATION,
            SCALE,
            ("lifetime?", "number", "Seconds until it is destroyed. With none or 0, it stays."),
            ("include_children?", "boolean", "True by default."),
            ("include_scripts?", "boolean", "Whether the copies keep their `Script` components. False by default."),
        ],
    ),
    (
        "Event",
        "Something that happened in the last tick. Its entities may have been destroyed since.",
        &[
            ("name", "string", "Such as `trigger.enter`."),
            ("source", "Entity?", "Who sent it. For a contact, the other entity."),
            ("target", "Entity?", "Who it is for."),
            ("value", "number|boolean|string|nil", "What was sent with it."),
            ("player", "integer?", "Who joined, left, interacted or used the UI."),
            ("job", "integer?", "The job that has ended."),
        ],
    ),
    (
        "EventOptions",
        "An event to send.",
        &[
            ("source?", "Entity", "Who sends it."),
            ("target?", "Entity", "Who it is for."),
            ("value?", "number|boolean|string", "What goes with it."),
            ("player", "integer?", "Which player it is about."),
        ],
    ),
    (
        "TweenOptions",
        "A goal, and how to get there.",
        &[
            POSITION,
            ROTATION,
            SCALE,
            ("duration?", "number", "Seconds, and 1 by default."),
            ("easing?", EASING, "Linear by default."),
        ],
    ),
    (
        "FollowOptions",
        "How to follow.",
        &[
            ("offset?", "VectorLike", "From the target, in the world's axes."),
            (
                "response?",
                "number",
                "A higher one closes the gap sooner: 5 is loose, 20 is tight. With none there is no gap.",
            ),
            ("copy_rotation?", "boolean", "Turns as the target does."),
            ("local_offset?", "boolean", "Turns the offset with the target."),
            ("look_at?", "boolean", "Faces the target."),
        ],
    ),
    ("SpinOptions", "How to spin.", &[("axis?", "VectorLike", "Y by default."), SPEED]),
    (
        "OrbitOptions",
        "How to circle.",
        &[
            ("radius?", "number", "By default, as far from the axis as it is now."),
            ("axis?", "VectorLike", "In the world, and Y by default."),
            SPEED,
            ("look_at?", "boolean", "Faces the center."),
        ],
    ),
    (
        "PingPongOptions",
        "How to go back and forth.",
        &[
            ("offset", "VectorLike", "The far end, along its parent's axes."),
            ("duration?", "number", "Seconds for each way, and 1 by default."),
            ("easing?", EASING, "Smooth by default."),
        ],
    ),
    (
        "PulseOptions",
        "How to pulse.",
        &[
            ("scale?", "VectorLike|number", "What its scale is multiplied by at the peak, and 1.2 by default."),
            ("duration?", "number", "Seconds for a whole beat, and 1 by default."),
        ],
    ),
    (
        "Input",
        "The built-in controls in this tick.",
        &[
            ("move_x", "number", "To the right, from -1 to 1."),
            ("move_y", "number", "Forward, from -1 to 1."),
            ("look_x", "number", "Degrees to the right."),
            ("look_y", "number", "Degrees up."),
            ("primary_down", "boolean", "Whether `primary` is held."),
            ("primary_pressed", "boolean", "Whether it just went down."),
            ("primary_released", "boolean", "Whether it just came up."),
            ("secondary_down", "boolean", "Whether `secondary` is held."),
            ("secondary_pressed", "boolean", "Whether it just went down."),
            ("secondary_released", "boolean", "Whether it just came up."),
            ("jump_pressed", "boolean", "Whether `jump` just went down."),
        ],
    ),
    (
        "Touch",
        "A finger on the picture. Places go from -1 to 1, right and up.",
        &[
            ("active", "boolean", "Whether it is down."),
            ("x", "number", "Where it is."),
            ("y", "number", "Where it is."),
            ("axis_x", "number", "The finger as a stick whose middle is where it came down."),
            ("axis_y", "number", "The same, upward."),
            ("delta_x", "number", "How far it moved in this tick."),
            ("delta_y", "number", "The same, upward."),
            ("tap_count", "integer", "1 in the tick that a short, still touch ends, and else 0."),
            ("tap_x", "number", "Where that tap was."),
            ("tap_y", "number", "Where that tap was."),
        ],
    ),
    (
        "Hit",
        "What a cast met.",
        &[
            ("entity", "Entity", "What was hit."),
            ("position", "Vector", "Where, in the world."),
            ("normal", "Vector", "Points out of its surface."),
            ("distance", "number", "How far the ray or the box went, in metres."),
        ],
    ),
    (
        "CharacterMovement",
        "What is not given stays as it is.",
        &[
            ("step_height?", "number", "The highest ledge that it walks up, in metres."),
            ("ground_snap?", "number", "It stays on ground that drops by less than this."),
            ("step_down_extra?", "number", "Adds to that."),
            ("max_slope_degrees?", "number", "It slides down anything steeper."),
        ],
    ),
];

pub(super) fn all() -> Vec<Class> {
    let class = |&(name, help, rows): &(_, _, &[Row])| {
        let fields = rows.iter().map(|&(name, kind, help)| Field { name, kind, help }).collect();
        Class { name, help, fields, methods: Vec::new() }
    };
    CLASSES.iter().map(class).chain([runtime_transform()]).collect()
}

fn runtime_transform() -> Class {
    let field = |name: &'static str| {
        let help = match name.split_once('_') {
            Some(("translation", _)) => "Metres from its parent.",
            Some(("scale", _)) => "A negative one mirrors.",
            _ => "A part of its quaternion.",
        };
        Field { name, kind: "number", help }
    };
    Class {
        name: "RuntimeTransform",
        help: "The running pose, as `view` yields it. Its fields can be set, and the project never sees that.",
        fields: CHANNELS.map(field).into(),
        methods: vec![
            describe(
                "translate(x: number, y: number, z: number)",
                Needs::WritesPose,
                "Moves it along its parent's axes.",
            ),
            describe("rotate(x: number, y: number, z: number)", Needs::WritesPose, "Turns it about its own axes."),
        ],
    }
}
