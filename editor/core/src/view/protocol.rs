//! What a UI tells its view, and what the view tells it back. No message grows with the scene.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_format::{AssetId, EntityId, LayerId, ScriptId, ScriptMessage, Shading, schema::Quality};

use super::{
    Adjustment, Arrangement, Badge, CameraReport, Caret, ConsoleLine, DropPlace, GameInput, GameSettingsReport,
    ImportFiles, Inspected, Navigation, Outline, Placeable, PlayCamera, PlayReport, ScriptEntry, Scrubbing, Teammate,
    TimelineEntry, Toolbox, TrackReport, Typist, VeilReport, Veiling, WorldSettings,
};
use crate::{
    LayerReport, Lens, SceneReport,
    commands::{AssetReport, StatusReport},
    transaction::{AssetOp, Set, Transaction},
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
    pub(super) fn edits(&self) -> bool {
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
}

/// Device pixels from the page's corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, TS)]
pub struct Area {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

/// How one person wants the scene shown. It is no part of the project.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Appearance {
    pub shading: Shading,
    /// Whether the path tracer's picture takes over while the view rests.
    pub traced: bool,
    pub grid: bool,
    /// Of lights and cameras.
    pub icons: bool,
    /// The colliders and joints nearest the camera. Those of the selection always show.
    #[serde(default)]
    pub colliders: bool,
    /// Every canvas that a game would show. That of a selected element always shows.
    #[serde(default)]
    pub ui: bool,
    /// It always shows while something of navigation is selected.
    #[serde(default)]
    pub navmesh: bool,
    /// Keeps the selection's clip and particles from playing.
    #[serde(default)]
    pub still: bool,
    /// Whether a game in the viewport is silent.
    #[serde(default)]
    pub muted: bool,
    /// Null is the scene's.
    pub quality: Option<Quality>,
    #[serde(default)]
    pub aspect: Aspect,
}

/// The shape of the game's window, as a scene's camera is framed in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub enum Aspect {
    /// That of a player's window when it opens.
    #[default]
    #[serde(rename = "16:9")]
    Wide,
    #[serde(rename = "21:9")]
    UltraWide,
    #[serde(rename = "4:3")]
    Classic,
    #[serde(rename = "1:1")]
    Square,
    #[serde(rename = "9:16")]
    Upright,
}

impl Aspect {
    pub(super) fn ratio(self) -> f64 {
        [16.0 / 9.0, 21.0 / 9.0, 4.0 / 3.0, 1.0, 9.0 / 16.0][self as usize]
    }
}

impl Default for Appearance {
    fn default() -> Self {
        Self {
            shading: Shading::Lit,
            traced: false,
            grid: true,
            icons: true,
            colliders: false,
            ui: false,
            navmesh: false,
            still: false,
            muted: false,
            quality: None,
            aspect: Aspect::Wide,
        }
    }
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

/// Those that carry state are sent at first, and then whenever it changes.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum ViewEvent {
    Status {
        status: Box<StatusReport>,
    },
    Outline {
        outline: Outline,
    },
    Inspected {
        inspected: Box<Inspected>,
    },
    Assets {
        assets: Vec<AssetReport>,
    },
    Notice {
        level: Level,
        message: String,
    },
    Busy {
        task: Option<String>,
        /// From 0 to 1, where that is known.
        fraction: Option<f32>,
        cancellable: bool,
    },
    Display {
        display: Appearance,
    },
    Tools {
        toolbox: Toolbox,
    },
    /// What the tool in use has done so far, such as "1.25 m".
    Readout {
        text: Option<String>,
    },
    Camera {
        camera: CameraReport,
    },
    Veils {
        veils: VeilReport,
    },
    World {
        settings: Box<WorldSettings>,
    },
    Teammates {
        teammates: Vec<Teammate>,
        agents: Vec<super::AgentAtWork>,
        /// The window that this one follows.
        following: Option<u32>,
    },
    Timelines {
        /// The scene's, by name.
        timelines: Vec<TimelineEntry>,
        /// Of the open one.
        tracks: Vec<TrackReport>,
    },
    /// A capsule has been opened, and is seen through this camera.
    CapsuleOpened {
        camera: PlayCamera,
    },
    /// Of the selected entity, or of the one whose step is selected.
    Sequences {
        owner: Option<super::SequenceOwner>,
    },
    Playhead {
        scrubbing: Scrubbing,
    },
    /// Whether the sound that `audition` began is still playing.
    Auditioning {
        playing: bool,
    },
    /// The right button was clicked at these CSS pixels of the viewport, and what is there is selected.
    ContextMenu {
        x: f64,
        y: f64,
    },
    /// An item of the desktop window's own menus was chosen.
    MenuChosen {
        id: String,
    },
    /// How many samples each pixel of the traced picture has, and how many it will get.
    Tracing {
        samples: u32,
        of: u32,
    },
    /// A frame lies beneath the page, where `underlay` asked for it, and so will all that follow.
    Underlaid,
    /// Null once it is over.
    LongEdit {
        edit: Option<crate::LongEdit>,
    },
    Scenes {
        scenes: Vec<SceneReport>,
        prefabs: Vec<SceneReport>,
        open: LayerId,
    },
    Layers {
        layers: Vec<LayerReport>,
    },
    Looking {
        lens: Option<Lens>,
    },
    Badges {
        badges: Vec<Badge>,
    },
    /// A `comment` input started this thread.
    Commented {
        thread: String,
    },
    Play {
        /// Null while no game runs.
        game: Option<PlayReport>,
        camera: PlayCamera,
        /// As `hold` left it.
        holding: bool,
    },
    /// More lines for the console, at most 200 at a time. The page keeps as many as it likes.
    Console {
        /// Whether a game has just started, so that the lines before these are of another.
        fresh: bool,
        /// How many lines came before these and were left out.
        skipped: usize,
        lines: Vec<ConsoleLine>,
    },
    /// The tunables and bindings, with any edits made during play.
    GameSettings {
        settings: GameSettingsReport,
    },
    /// In the order of their modules.
    Scripts {
        scripts: Vec<ScriptEntry>,
    },
    /// The page must make a `new Y.Doc({ gc: false })`, with a new undo history, and apply `state` to it. The text is
    /// its `getText("source")`, with LF line ends.
    ///
    /// This answers `openScript`. It comes again after a switch of workspace, when a `look` begins or ends, when
    /// `writable` changes, and when an update of the page's is refused.
    ScriptOpened {
        script: ScriptId,
        /// Goes back with each update.
        epoch: u32,
        /// A Yjs v1 update.
        state: Vec<u8>,
        /// False for a viewer, in an archived workspace and during a `look`. Updates are then refused.
        writable: bool,
    },
    /// A Yjs v1 update from elsewhere: someone's typing, a saved file, an undo or a merge. It must not be sent back.
    ScriptUpdate {
        script: ScriptId,
        update: Vec<u8>,
    },
    /// Everyone else whose cursor is in an open script. It replaces the list before it.
    ScriptTypists {
        script: ScriptId,
        typists: Vec<Typist>,
    },
    /// What is wrong with an open script as it now reads. It replaces the list before it.
    ScriptProblems {
        script: ScriptId,
        problems: Vec<ScriptMessage>,
    },
    /// An open script is deleted, or is not in the workspace or the past that is shown. If it comes back before
    /// `closeScript`, `scriptOpened` says so.
    ScriptAbsent {
        script: ScriptId,
    },
    /// Nothing can be drawn. Everything else works.
    NoViewport {
        reason: String,
    },
    /// Files were dropped on the desktop window, at these CSS pixels of the page.
    Dropped {
        files: Vec<PathBuf>,
        x: f64,
        y: f64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Level {
    Info,
    Warning,
    Error,
}
