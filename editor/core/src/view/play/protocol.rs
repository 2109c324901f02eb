//! The parts of a view's messages that are about a running game.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_format::{ScriptId, ScriptMessage};

/// While the game runs, this is sent about ten times a second.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PlayReport {
    /// Its id for `probeRuntime`.
    pub runtime: String,
    /// The id of the stop that a script is at.
    #[ts(type = "number | null")]
    pub stop: Option<u64>,
    pub paused: bool,
    /// There are 60 to a second.
    #[ts(type = "number")]
    pub ticks: u64,
    /// Whether the game wants the pointer locked. The page asks the browser for that, at the next click if need be.
    pub pointer_locked: bool,
    /// Whether the picture is through a camera of the game. Without one it is the editor's, whatever was chosen.
    pub through_game: bool,
    /// Whether there are edits for `keep` to store.
    pub unkept: bool,
    /// The labels of what `undo` and `redo` would do. They stand in for those of `status`.
    pub undo: Option<String>,
    pub redo: Option<String>,
    /// How many changes by teammates are being held.
    pub held: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum PlayCamera {
    /// The page sends `game` inputs for the keys, the mouse and the gamepad, and no `pointer` or `wheel`.
    #[default]
    Game,
    /// To look round, select and drag. The page sends `pointer` and `wheel`, and `game` inputs for all but the mouse.
    Editor,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum GameInput {
    /// A key, a button or one direction of a stick has changed. An unknown name is ignored.
    Control {
        /// A `KeyboardEvent.code`, or a name from `cooked/format/src/input.rs`, such as `mouse_left`, `pad_south` or
        /// `pad_left_stick_up`.
        name: String,
        /// From 0 for released to 1 for fully held.
        value: f64,
    },
    /// The mouse has moved.
    Pointer {
        /// CSS pixels from the viewport's corner.
        at: [f64; 2],
        /// `movementX` and `movementY`.
        by: [f64; 2],
    },
    /// What a key gives in the keyboard's layout.
    Text { text: String },
    /// Towards the end of a list.
    Scroll { notches: f64 },
    /// A finger is at these CSS pixels, or has lifted.
    Touch { finger: u32, at: Option<[f64; 2]> },
    /// The viewport has lost the focus, so nothing is held any more.
    Release,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct ConsoleLine {
    pub message: ScriptMessage,
    /// The script of `message.file`, to open at `message.line`.
    pub script: Option<ScriptId>,
    /// How many times in a row it was said. The next `console` may go on with the same line.
    pub count: usize,
}
