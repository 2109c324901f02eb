//! What a UI tells its view.

use serde::Deserialize;
use ts_rs::TS;
use weft_format::{AssetId, EntityId, LayerId, ScriptId};

use crate::{
    Lens,
    transaction::{AssetOp, Set, Transaction},
    view::{
        Adjustment, Appearance, Arrangement, Caret, DropPlace, GameInput, ImportFiles, Navigation, Placeable,
        PlayCamera, Scrubbing, Toolbox, Veiling,
    },
};

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum ViewInput {
    /// The viewport's size in CSS pixels, and how many device pixels make one.
    Resize {
        width: f64,
        height: f64,
        scale: f64,
    },
    /// The desktop window's page leaves this area see-through, so frames may go beneath the page and not to it.
    Underlay(Area),
    Display(Appearance),
    Tools {
        toolbox: Toolbox,
    },
    Pointer(Pointer),
    /// In pixels. Positive moves away, or while flying slows down.
    Wheel {
        delta: f64,
    },
    /// Ends a drag or a preview, or else a look elsewhere, or else selects nothing.
    Cancel,
    /// Glides to the selection, or to everything.
    Frame,
    Navigate {
        to: Navigation,
    },
    Veil {
        veiling: Veiling,
    },
    /// All that the outliner's search has found, or else all that is under the scene's root.
    SelectAll,
    Select {
        entity: EntityId,
        mode: SelectMode,
    },
    /// An arrow key in the outliner.
    Step {
        direction: Direction,
    },
    Expand {
        entity: EntityId,
        open: bool,
    },
    /// Lists only what has each word in its name or as a component, and its ancestors. `has:` asks for a component.
    Search {
        text: String,
    },
    /// Moves the selection in the tree.
    Rehang {
        target: EntityId,
        place: DropPlace,
    },
    /// The rows that the outliner has room for.
    Outline {
        offset: usize,
        count: usize,
    },
    /// Shows values without making a change, until `apply` or `cancel`.
    Preview(Set),
    /// The same for an asset.
    PreviewAsset(AssetOp),
    Apply {
        transaction: Transaction,
    },
    /// An edit to everything that is selected. A preview lasts until the next, `apply` or `cancel`.
    Adjust {
        adjustment: Adjustment,
        #[serde(default)]
        #[ts(optional, as = "Option<bool>")]
        preview: bool,
    },
    /// That of the entity which was selected last, for a `paste` adjustment.
    CopyComponent {
        component: String,
    },
    /// Shows where something would land that is being dragged over this pixel. Null when it leaves.
    Carry {
        what: Placeable,
        at: Option<[f64; 2]>,
    },
    /// At a pixel of the viewport, or else in the middle of it.
    Place {
        what: Placeable,
        at: Option<[f64; 2]>,
    },
    /// Places the last thing again, where the pointer is.
    Stamp,
    /// Gives the brush a prefab that is only this model, and makes one if need be.
    PaintWith {
        model: AssetId,
    },
    Arrange {
        arrangement: Arrangement,
    },
    /// The clipboard is this person's, for every project on this machine.
    Copy,
    Cut,
    Paste,
    /// Of the selection.
    MakePrefab {
        name: String,
    },
    /// Sends this person's edits to a layer of the open scene. A variant is shown while it is the target.
    EditTarget {
        layer: LayerId,
    },
    Import(ImportFiles),
    /// Stops what `busy` told of.
    CancelTask,
    /// If the last copies have been moved, the new ones go as far again.
    Duplicate,
    Delete,
    Undo,
    Redo,
    /// Takes this copy to another workspace, after every input before it.
    SwitchWorkspace {
        name: String,
    },
    /// A scene or a prefab.
    OpenScene {
        scene: LayerId,
    },
    /// Shows something other than the present, or with null the present again. Nothing can be edited meanwhile.
    Look {
        lens: Option<Lens>,
    },
    /// Starts a thread on what is at a pixel, or else on the selection.
    Comment {
        text: String,
        at: Option<[f64; 2]>,
    },
    /// Goes to a thread's scene, and turns to its pin.
    ShowComment {
        thread: String,
    },
    /// Starts the open scene as a game, or lets a paused one go on.
    ///
    /// Until `stop`, the outliner and the inspector show the running world. Each edit through this view applies to the
    /// game alone and is marked, and `undo` and `redo` walk those edits. Edits to scripts are stored as usual.
    Play,
    Pause,
    /// For the game in this viewport, and for the next ones from their first tick.
    Breakpoints {
        breakpoints: weft_game::Breakpoints,
    },
    /// The same.
    DebugMode {
        mode: weft_game::Mode,
    },
    /// Plays from a link to a moment, or from a capsule's file. It starts paused.
    OpenCapsule {
        source: String,
    },
    /// Pauses, and runs one tick. It starts the game if need be.
    Tick,
    /// Gives back the authored scene, and drops the edits that were not kept.
    Stop,
    /// Stores the edits made during play as one undo step. The game goes on.
    Keep,
    /// Keeps teammates' edits out of the game, until it stops or this is turned off. It lasts from game to game.
    /// What this person stores meanwhile, from a file, a command or another window, still reaches the game.
    Hold {
        on: bool,
    },
    /// It lasts from game to game.
    PlayThrough {
        camera: PlayCamera,
    },
    /// What the player does. It is ignored while no game runs.
    Game {
        input: GameInput,
    },
    /// Opens, closes, scrubs or plays a timeline.
    Scrub(Scrubbing),
    /// Plays a sound asset once, or with null stops it.
    Audition {
        asset: Option<AssetId>,
    },
    /// Writes the input of the running game, or else of the last one, to `Tests/<name>.json`. A notice answers.
    SaveScenario {
        name: String,
    },
    /// `scriptOpened` answers. At most 32 scripts are open at a time.
    OpenScript {
        script: ScriptId,
    },
    /// Stores what was typed, and ends the script's events.
    CloseScript {
        script: ScriptId,
    },
    /// Each update that the page itself makes to a script's Yjs document, at once: typing, pasting, its own undo.
    ScriptUpdate {
        script: ScriptId,
        /// That of the `scriptOpened` which the document came from.
        epoch: u32,
        /// In Yjs's v1 encoding: `Array.from(update)`.
        update: Vec<u8>,
    },
    /// Where this person's cursor is, whenever it moves. Null when it leaves the script.
    ScriptCaret {
        script: ScriptId,
        caret: Option<Caret>,
    },
    /// The last frame is on the screen, so another may be sent.
    Shown,
}

impl ViewInput {
    pub(in crate::view) fn edits(&self) -> bool {
        use ViewInput::*;
        matches!(
            self,
            Preview(_)
                | PreviewAsset(_)
                | Apply { .. }
                | Adjust { .. }
                | Place { .. }
                | Stamp
                | PaintWith { .. }
                | Arrange { .. }
                | Rehang { .. }
                | Cut
                | Paste
                | MakePrefab { .. }
                | Import(_)
                | Duplicate
                | Delete
                | Undo
                | Redo
        )
    }

    /// Whether it needs nothing but the view's own world.
    pub(in crate::view) fn only_looks(&self) -> bool {
        use ViewInput::*;
        let sets_up = matches!(self, Resize { .. } | Display(_) | Tools { .. } | Search { .. } | Outline { .. });
        let is_for_later = matches!(self, Breakpoints { .. } | DebugMode { .. } | PlayThrough { .. });
        sets_up || is_for_later || matches!(self, Pointer(_) | Wheel { .. } | Frame | Navigate { .. })
    }
}

/// Device pixels from the page's corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, TS)]
pub struct Area {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

/// Button 0 selects and uses the tool. Button 1, or 0 with alt, orbits; with shift it pans, and with ctrl dollies.
/// Button 2 looks round and flies.
#[derive(Clone, Copy, Debug, Default, Deserialize, TS)]
pub struct Pointer {
    pub phase: Phase,
    /// CSS pixels from the viewport's corner.
    pub x: f64,
    pub y: f64,
    pub button: i8,
    pub shift: bool,
    /// Turns snapping to the grid the other way.
    pub ctrl: bool,
    pub alt: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Phase {
    Down,
    #[default]
    Move,
    Up,
    Leave,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum SelectMode {
    Replace,
    Toggle,
    Range,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Direction {
    Up,
    Down,
    In,
    Out,
}
