//! What a view tells its UI.

use std::path::PathBuf;

use serde::Serialize;
use ts_rs::TS;
use weft_format::{LayerId, ScriptId, ScriptMessage};

use crate::{
    LayerReport, Lens, LongEdit, SceneReport,
    commands::{AssetReport, StatusReport},
    view::{
        AgentAtWork, Appearance, Badge, CameraReport, ConsoleLine, GameSettingsReport, Inspected, Outline, PlayCamera,
        PlayReport, ScriptEntry, Scrubbing, SequenceOwner, Teammate, TimelineEntry, Toolbox, TrackReport, Typist,
        VeilReport, WorldSettings,
    },
};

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
        agents: Vec<AgentAtWork>,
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
        owner: Option<SequenceOwner>,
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
        edit: Option<LongEdit>,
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
