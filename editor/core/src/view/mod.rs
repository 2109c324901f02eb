//! One person's window on a project: camera, selection, outliner and tools, a running game, and open scripts.
//!
//! A view has no clock. Whoever shows it says how much time has passed.

mod actions;
mod adjusting;
mod appearance;
mod assets;
mod badges;
mod following;
mod gameplay;
mod guides;
mod icons;
mod input;
mod inspector;
mod navigation;
mod outliner;
mod picking;
mod picture;
mod play;
mod pointer;
mod presence;
mod presets;
mod previews;
mod protocol;
mod selection;
mod sequences;
mod sketch;
mod timeline;
mod tools;
mod typing;
mod veils;
mod wires;

use std::{
    collections::{BTreeSet, HashMap},
    mem::{Discriminant, discriminant, take},
    sync::Arc,
    time::Duration,
};

use glam::{DVec2, DVec3};

use weft_format::{Edit, EntityId, LayerId, Loaded};
use weft_stage::Layer;

use self::{
    adjusting::Adjusting,
    assets::Shelf,
    inspector::Declarations,
    navigation::{Orbit, Travel},
    outliner::Outliner,
    play::{Play, Worlds},
    pointer::{Gesture, Hover},
    presence::Presence,
    previews::Previews,
    selection::Selection,
    tools::Tools,
    typing::Typing,
    veils::Veils,
    wires::Wires,
};
pub use self::{
    adjusting::{Adjustment, Variety},
    appearance::{Appearance, Aspect},
    assets::ImportFiles,
    badges::Badge,
    gameplay::{BindingReport, GameSettingsReport, ScriptEntry, TunableReport},
    inspector::{Inspected, InspectedProperty, InspectedScript, Settable, WorldSettings},
    navigation::{CameraReport, Navigation, ViewSide},
    outliner::{DropPlace, EntityKind, Outline, Row},
    picture::{Picture, Setting},
    play::{ConsoleLine, GameInput, PlayCamera, PlayReport},
    presence::{AgentAtWork, Teammate},
    presets::Preset,
    protocol::*,
    sequences::{SequenceOwner, StepReport},
    timeline::{KeyReport, Scrubbing, TimelineEntry, TrackReport},
    tools::{Arrangement, Axis, Brush, BrushMode, BrushShape, Edge, Pivot, Placeable, Snapping, Space, Tool, Toolbox},
    typing::{Caret, Typist},
    veils::{VeilReport, Veiling},
};
use crate::{Feed, Lens, Location, Project, Result, project::Voice, transaction::Transaction};

pub struct View {
    project: Arc<Project>,
    location: Location,
    /// The same, or a variant of the prefab if that is the edit target.
    shown: Location,
    /// The layer that edits go to.
    target: Layer,
    wanted_scene: LayerId,
    /// False for a viewer, and in an archived workspace.
    is_writable: bool,
    world: Worlds,
    /// `None` while the world is the scene that was kept, and the project is still opening.
    feed: Option<Feed>,
    loaded: Loaded,
    shelf: Shelf,
    play: Play,
    typing: Typing,
    presence: Presence,
    previews: Previews,
    scrubbing: Scrubbing,

    preview: Option<Transaction>,
    lens: Option<Lens>,
    /// How many changes there were when the lens was last looked through.
    lens_history: Option<usize>,
    /// The edits that end the current detour.
    way_back: Vec<Edit>,
    detour_is_stale: bool,

    camera: Orbit,
    travel: Travel,
    /// In CSS pixels.
    size: DVec2,
    /// Device pixels to a CSS pixel. `None` until the UI has given its size.
    scale: Option<f64>,
    appearance: Appearance,
    gesture: Option<Gesture>,
    hover: Hover,
    /// `None` while the pointer is outside the viewport.
    pointer_at: Option<DVec2>,
    tools: Tools,
    veils: Veils,
    selection: Selection,
    /// How each other scene and prefab was left.
    visited: HashMap<LayerId, (Orbit, Selection)>,
    /// Entities just made, to select once their patch is here.
    arriving: Vec<EntityId>,
    outliner: Outliner,
    declarations: Declarations,
    adjusting: Adjusting,

    events: Vec<ViewEvent>,
    told: HashMap<Discriminant<ViewEvent>, ViewEvent>,
    /// The setting of the last picture. `None` when another is due anyway.
    drawn: Option<Setting>,
    /// What the renderer must be told of again, because another world is shown now.
    redrawn: BTreeSet<EntityId>,
    wires: Wires,
}

impl View {
    /// A view is always in the copy's current workspace.
    pub fn open(project: Arc<Project>) -> Result<Self> {
        let (location, snapshot, feed) = following::start(&project)?;
        let voice = Voice::new(project.user.home.identity().id());
        let (typing, presence) = (Typing::new(&project, voice), Presence::new(&project, voice));
        let (mut world, shelf) = (Worlds::default(), Shelf::of(&snapshot));
        world.authored.load(snapshot)?;
        let mut view = Self {
            project,
            location,
            shown: location,
            target: location.scene.into(),
            wanted_scene: location.scene,
            is_writable: false,
            world,
            feed,
            loaded: Loaded::default(),
            shelf,
            play: Play::default(),
            typing,
            presence,
            previews: Previews::default(),
            scrubbing: Scrubbing::default(),
            preview: None,
            lens: None,
            lens_history: None,
            way_back: Vec::new(),
            detour_is_stale: false,
            camera: Orbit::default(),
            travel: Travel::default(),
            size: DVec2::new(1280.0, 720.0),
            scale: None,
            appearance: Appearance::default(),
            gesture: None,
            hover: Hover::Nothing,
            pointer_at: None,
            tools: Tools::default(),
            veils: Veils::default(),
            selection: Selection::default(),
            visited: HashMap::new(),
            arriving: Vec::new(),
            outliner: Outliner::default(),
            declarations: Declarations::default(),
            adjusting: Adjusting::default(),
            events: Vec::new(),
            told: HashMap::new(),
            drawn: None,
            redrawn: BTreeSet::new(),
            wires: Wires::new(),
        };
        view.recall_veils()?;
        view.catch_up().map(|()| view)
    }

    /// A refusal becomes a notice.
    pub fn input(&mut self, input: ViewInput) {
        // Each input sees what the one before it did. What a player does has no effect until the next tick.
        let has_effect = !matches!(input, ViewInput::Game { .. });
        let acted = self.prepare_for(&input).and_then(|()| self.act(input));
        if let Err(error) = acted.and_then(|()| if has_effect { self.catch_up() } else { Ok(()) }) {
            self.refused(&error);
        }
    }

    /// Lets time pass, for a running game, a moving camera, and typing that waits for a pause. Call it before giving the inputs that
    /// came meanwhile. Returns whether [`Self::events`] is due.
    pub fn advance(&mut self, elapsed: Duration) -> bool {
        let is_due = self.typing.advance(elapsed) | self.advance_camera(elapsed) | self.presence.advance(elapsed);
        let is_due = is_due | self.advance_previews(elapsed) | self.advance_timeline(elapsed);
        let is_report_due = self.advance_game(elapsed).inspect_err(|error| self.refused(error));
        is_report_due.unwrap_or(true) || is_due
    }

    /// How long [`Self::advance`] can wait. `None` is for ever.
    pub fn until_due(&self) -> Option<Duration> {
        let waits =
            [self.until_next_tick(), self.typing.until_due(), self.until_camera_moves(), self.presence.until_due()];
        waits.into_iter().chain([self.until_previews_move(), self.until_timeline_moves()]).flatten().min()
    }

    /// Catches up with the project, and returns what the UI has not been told yet.
    pub fn events(&mut self) -> Result<Vec<ViewEvent>> {
        if self.project.is_busy() {
            self.stock();
            return Ok(take(&mut self.events));
        }
        self.store_due_typing();
        self.hear_teammates();
        self.catch_up()?;
        self.answer_debuggers();
        self.tell_whereabouts();
        self.prepare_ghost()?;
        let (of_assets, of_console) = (self.asset_events()?, self.console_event());
        self.events.extend(of_assets.into_iter().chain(of_console));
        self.follow_scripts()?;
        let script = (self.inspected_script(), self.inspected_data());

        let project = self.project.clone();
        let mut editor = project.editor()?;
        let state = [
            ViewEvent::Status { status: project.status(&mut editor, self.location)?.into() },
            self.play_event(),
            ViewEvent::Outline { outline: self.outline(&mut editor)? },
            ViewEvent::Inspected { inspected: self.inspected(&mut editor, script)?.into() },
            ViewEvent::Scenes {
                scenes: editor.scenes(self.location.workspace)?,
                prefabs: editor.prefabs(self.location.workspace)?,
                open: self.location.scene,
            },
            ViewEvent::Layers { layers: editor.layers(self.location)? },
            ViewEvent::Looking { lens: self.lens.clone() },
            ViewEvent::Badges { badges: self.badges(&editor) },
            ViewEvent::Display { display: self.appearance },
            ViewEvent::Tools { toolbox: self.tools.settings },
            ViewEvent::Readout { text: self.readout() },
            ViewEvent::Camera { camera: self.camera_report() },
            ViewEvent::Veils { veils: self.veil_report() },
            ViewEvent::World { settings: self.world_settings().into() },
            self.timeline_event(),
            ViewEvent::Sequences { owner: self.sequence_owner() },
            ViewEvent::Playhead { scrubbing: self.scrubbing },
            ViewEvent::Auditioning { playing: self.is_auditioning() },
            self.teammates_event(&mut editor)?,
            ViewEvent::Scripts { scripts: ScriptEntry::all(self.world.authored.gameplay()) },
            ViewEvent::GameSettings { settings: GameSettingsReport::of(&self.world.gameplay().settings) },
        ];
        let is_news = |event: &ViewEvent| self.told.insert(discriminant(event), event.clone()).as_ref() != Some(event);
        self.events.extend(state.into_iter().filter(is_news));
        // What a menu offers depends on the selection.
        self.events.sort_by_key(|event| matches!(event, ViewEvent::ContextMenu { .. }));
        Ok(take(&mut self.events))
    }

    fn notice(&mut self, level: Level, message: String) {
        self.events.push(ViewEvent::Notice { level, message });
    }
}

impl Drop for View {
    fn drop(&mut self) {
        self.close_scripts();
        self.say_goodbye();
    }
}

/// A pointer is no finer than this, and the numbers stay readable.
fn to_millimetres(metres: DVec3) -> [f64; 3] {
    weft_format::schema::tidy((metres * 1000.0).round() / 1000.0).into()
}
