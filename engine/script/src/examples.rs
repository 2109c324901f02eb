//! Scripts to start from.

/// A ready script, which works under any name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Example {
    /// Fit to be a script's name, as in `scripts.Spin`.
    pub name: &'static str,
    pub help: &'static str,
    pub text: &'static str,
}

macro_rules! example {
    ($name:literal, $help:literal) => {
        Example { name: $name, help: $help, text: include_str!(concat!("examples/", $name, ".lua")) }
    };
}

/// What "New script" offers. The first is the default.
pub const EXAMPLES: &[Example] = &[
    example!("Behavior", "An empty behavior, called every tick for each entity that has it."),
    example!("Spin", "Turns the entity about an axis."),
    example!("Player", "Runs and jumps with the keyboard or a gamepad."),
    example!("FollowCamera", "Makes a camera trail another entity."),
    example!("Pickup", "Adds to the score and disappears when the player enters its trigger."),
    example!("Spawner", "A system that drops a copy of a template every second."),
];
