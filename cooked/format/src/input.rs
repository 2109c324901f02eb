//! The names of controls and actions, and what a player does during one tick.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use serde::{Deserialize, Serialize};

use crate::did_you_mean;

/// The actions that every game has, with their controls until the project binds others.
pub const DEFAULT_BINDINGS: [(&str, &[&str]); 12] = [
    ("move_forward", &["w", "up", "pad_left_stick_up", "pad_up"]),
    ("move_back", &["s", "down", "pad_left_stick_down", "pad_down"]),
    ("move_left", &["a", "left", "pad_left_stick_left", "pad_left"]),
    ("move_right", &["d", "right", "pad_left_stick_right", "pad_right"]),
    ("look_up", &["pad_right_stick_up"]),
    ("look_down", &["pad_right_stick_down"]),
    ("look_left", &["pad_right_stick_left"]),
    ("look_right", &["pad_right_stick_right"]),
    ("jump", &["space", "pad_south"]),
    ("primary", &["mouse_left", "pad_right_trigger"]),
    ("secondary", &["mouse_right", "pad_left_trigger"]),
    ("interact", &["e", "pad_west"]),
];

/// How fast a stick that is pushed all the way turns the view.
pub const LOOK_DEGREES_PER_TICK: f64 = 3.0;

/// A key is named for what it is on a US keyboard, whatever the layout.
const CONTROLS: &str = "a b c d e f g h i j k l m n o p q r s t u v w x y z 0 1 2 3 4 5 6 7 8 9 \
    f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12 space enter escape tab backspace delete insert home end page_up page_down \
    up down left right shift control alt minus equal comma period slash backslash semicolon quote backquote \
    bracket_left bracket_right mouse_left mouse_right mouse_middle \
    pad_south pad_east pad_west pad_north pad_up pad_down pad_left pad_right pad_start pad_select \
    pad_left_bumper pad_right_bumper pad_left_trigger pad_right_trigger pad_left_stick pad_right_stick \
    pad_left_stick_up pad_left_stick_down pad_left_stick_left pad_left_stick_right \
    pad_right_stick_up pad_right_stick_down pad_right_stick_left pad_right_stick_right";

pub fn controls() -> impl Iterator<Item = &'static str> + Clone {
    CONTROLS.split(' ')
}

/// By its name in any letter case, or by the `code` that a browser gives its key, such as `KeyW` or `ShiftLeft`.
pub fn find_control(name: &str) -> Result<&'static str, String> {
    let plain = name.to_lowercase().replace('_', "");
    let unprefixed = ["key", "digit", "arrow"].iter().find_map(|prefix| plain.strip_prefix(prefix));
    let modifier = ["shift", "control", "alt"]
        .into_iter()
        .find(|it| plain.strip_prefix(it).is_some_and(|side| matches!(side, "left" | "right")));
    let wanted = unprefixed.or(modifier).unwrap_or(&plain);
    let found = controls().find(|control| control.bytes().filter(|&byte| byte != b'_').eq(wanted.bytes()));
    found.ok_or_else(|| format!("there is no key or button {name:?}{}", did_you_mean(name, controls())))
}

/// What is held during one tick. Presses and releases follow from the tick before.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Input {
    /// Right and forward. It is at most 1 long.
    pub movement: [f64; 2],
    /// Degrees to the right and up, in this tick.
    pub look: [f64; 2],
    /// From -1 to 1 across the picture, right and up.
    pub pointer: [f64; 2],
    /// The picture's width over its height. Zero stands for 16:9.
    pub aspect: f64,
    /// How far each action is held, above 0 and up to 1. `jump`, `primary` and `secondary` are among them.
    pub actions: BTreeMap<Arc<str>, f64>,
    /// The keys and buttons that are down.
    pub keys: BTreeSet<Arc<str>>,
    /// Where a finger is, as `pointer` is given.
    pub touch: Option<[f64; 2]>,
    pub tilt: [f64; 3],
    /// The second finger and those after it. Each keeps its place in the list until it lifts.
    pub other_touches: Vec<Option<[f64; 2]>>,
    /// What was typed in this tick.
    pub text: String,
    /// How many notches the wheel turned in this tick, towards the end of a list.
    pub scroll: f64,
    /// How much of the picture a notch or a round corner takes at its top, right, bottom and left, each from 0 to 1.
    pub safe_area: [f64; 4],
}

impl Input {
    pub const MAX_FINGERS: usize = 10;

    /// The picture's width over its height.
    pub fn aspect_or_default(&self) -> f64 {
        if self.aspect > 0.0 { self.aspect } else { 16.0 / 9.0 }
    }

    /// Whether devices could have given it.
    pub fn is_plausible(&self) -> bool {
        const MOST_NAMES: usize = 300;
        let within = |numbers: &[f64], most: f64| numbers.iter().all(|number| number.abs() <= most);
        let mut names = self.actions.keys().chain(&self.keys);
        self.movement.iter().map(|part| part * part).sum::<f64>() <= 1.001
            && [&self.look[..], &self.pointer, &self.tilt, &self.safe_area, &[self.aspect, self.scroll]]
                .iter()
                .all(|it| within(it, 1e6))
            && self.fingers().flatten().all(|finger| within(&finger, 1e6))
            && self.actions.values().all(|amount| (0.0..=1.0).contains(amount))
            && names.clone().count() <= MOST_NAMES
            && names.all(|name| name.len() <= 64)
            && self.other_touches.len() < Self::MAX_FINGERS
    }

    pub fn fingers(&self) -> impl Iterator<Item = Option<[f64; 2]>> {
        [self.touch].into_iter().chain(self.other_touches.iter().copied())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_control_is_found_by_its_name_or_its_browser_code() {
        let names = ["W", "KeyW", "Digit1", "ArrowUp", "ShiftRight", "PageUp", "pad_left", "BracketLeft"];
        let found = ["w", "w", "1", "up", "shift", "page_up", "pad_left", "bracket_left"];
        assert_eq!(names.map(|name| find_control(name).unwrap()), found);
        assert!(find_control("spce").unwrap_err().contains("space"));
        assert!(DEFAULT_BINDINGS.iter().flat_map(|(_, controls)| *controls).all(|it| find_control(it) == Ok(*it)));
    }
}
