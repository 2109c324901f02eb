//! One person's window on a project: camera, selection, outliner and tools, a running game, and open scripts.
//!
//! A view has no clock. Whoever shows it says how much time has passed.

mod actions;
mod assets;
mod badges;
mod camera;
mod following;
mod gameplay;
mod gizmo;
mod guides;
mod icons;
mod inspector;
mod outliner;
mod picture;
mod placing;
mod play;
mod pointer;
mod presets;
mod protocol;
mod selection;
mod sketch;
mod typing;
mod wires;

use std::{
    collections::{BTreeSet, HashMap},
    mem::{Discriminant, discriminant, take},
    sync::Arc,
    time::Duration,
};

use glam::{DVec2, DVec3};

use weft_format::{Edit, EntityId, LayerId, Loaded, Viewpoint};
use weft_stage::Layer;

pub use self::{
    assets::ImportFiles,
    badges::Badge,
    gameplay::{BindingReport, GameSettingsReport, ScriptEntry, TunableReport},
    inspector::{Inspected, InspectedProperty, InspectedScript},
    outliner::{EntityKind, Outline, Row},
    picture::{Picture, Setting},
    play::{ConsoleLine, GameInput, PlayCamera, PlayReport},
    presets::Preset,
    protocol::*,
    typing::{Caret, Typist},
};
use self::{
    assets::Shelf,
    camera::Orbit,
    gizmo::Gizmo,
    inspector::Declarations,
    outliner::Outliner,
    play::{Play, Worlds},
    pointer::{Gesture, Hover},
    selection::Selection,
    typing::Typing,
    wires::Wires,
};
use crate::{Editor, Error, Feed, Lens, Location, Project, Result, Target, editor::Scratch, transaction::Transaction};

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
    feed: Feed,
    loaded: Loaded,
    shelf: Shelf,
    play: Play,
    typing: Typing,

    preview: Option<Transaction>,
    lens: Option<Lens>,
    /// How many changes there were when the lens was last looked through.
    lens_history: Option<usize>,
    /// The edits that end the current detour.
    way_back: Vec<Edit>,
    detour_is_stale: bool,

    camera: Orbit,
    /// In CSS pixels.
    size: DVec2,
    /// Device pixels to a CSS pixel. `None` until the UI has given its size.
    scale: Option<f64>,
    appearance: Appearance,
    gesture: Option<Gesture>,
    hover: Hover,
    selection: Selection,
    /// How each other scene and prefab was left.
    visited: HashMap<LayerId, (Orbit, Selection)>,
    /// Entities just made, to select once their patch is here.
    arriving: Vec<EntityId>,
    outliner: Outliner,
    declarations: Declarations,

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
        let mut editor = project.editor()?;
        let location = editor.starting_location()?;
        let (snapshot, feed) = editor.follow(location)?;
        let typing = Typing::new(&project, editor.me());
        drop(editor);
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
            preview: None,
            lens: None,
            lens_history: None,
            way_back: Vec::new(),
            detour_is_stale: false,
            camera: Orbit::default(),
            size: DVec2::new(1280.0, 720.0),
            scale: None,
            appearance: Appearance::default(),
            gesture: None,
            hover: Hover::Nothing,
            selection: Selection::default(),
            visited: HashMap::new(),
            arriving: Vec::new(),
            outliner: Outliner::default(),
            declarations: Declarations::default(),
            events: Vec::new(),
            told: HashMap::new(),
            drawn: None,
            redrawn: BTreeSet::new(),
            wires: Wires::new(),
        };
        view.catch_up().map(|()| view)
    }

    /// A refusal becomes a notice.
    pub fn input(&mut self, input: ViewInput) {
        // Each input sees what the one before it did. What a player does has no effect until the next tick.
        let has_effect = !matches!(input, ViewInput::Game { .. });
        if let Err(error) = self.act(input).and_then(|()| if has_effect { self.catch_up() } else { Ok(()) }) {
            self.refused(&error);
        }
    }

    /// Lets time pass, for a running game and for typing that waits for a pause. Call it before giving the inputs that
    /// came meanwhile. Returns whether [`Self::events`] is due.
    pub fn advance(&mut self, elapsed: Duration) -> bool {
        let is_typing_due = self.typing.advance(elapsed);
        let is_report_due = self.advance_game(elapsed).inspect_err(|error| self.refused(error));
        is_report_due.unwrap_or(true) || is_typing_due
    }

    /// How long [`Self::advance`] can wait. `None` is for ever.
    pub fn until_due(&self) -> Option<Duration> {
        self.until_next_tick().into_iter().chain(self.typing.until_due()).min()
    }

    /// Catches up with the project, and returns what the UI has not been told yet.
    pub fn events(&mut self) -> Result<Vec<ViewEvent>> {
        self.store_due_typing();
        self.catch_up()?;
        let (of_assets, of_console) = (self.asset_events()?, self.console_event());
        self.events.extend(of_assets.into_iter().chain(of_console));
        self.follow_scripts()?;
        let script = self.inspected_script();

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
            ViewEvent::Scripts { scripts: ScriptEntry::all(self.world.authored.gameplay()) },
            ViewEvent::GameSettings { settings: GameSettingsReport::of(&self.world.gameplay().settings) },
        ];
        let is_news = |event: &ViewEvent| self.told.insert(discriminant(event), event.clone()).as_ref() != Some(event);
        self.events.extend(state.into_iter().filter(is_news));
        Ok(take(&mut self.events))
    }

    fn act(&mut self, input: ViewInput) -> Result<()> {
        if self.lens.is_some() && input.edits() {
            return Err(Error::refused("This is not the present scene. Go back to it to edit."));
        }
        if self.leaves_scene(&input) {
            self.stop_unless_edited()?;
        }
        match input {
            ViewInput::Resize { width, height, scale } => {
                self.size = DVec2::new(width, height).clamp(DVec2::ONE, DVec2::splat(1e5));
                if self.scale.replace(scale.clamp(0.1, 8.0)).is_none() {
                    self.frame_scene();
                }
            }
            ViewInput::Display(appearance) => self.appearance = appearance,
            ViewInput::Pointer(pointer) => self.pointer(pointer)?,
            ViewInput::Wheel { delta } => {
                self.camera.dolly(delta.clamp(-1000.0, 1000.0));
                self.hover = Hover::Nothing;
            }
            ViewInput::Cancel if self.gesture.is_some() || self.preview.is_some() => {
                self.gesture = None;
                self.set_preview(None);
            }
            ViewInput::Cancel if self.lens.is_some() => self.set_lens(None),
            ViewInput::Cancel => self.selection.replace([]),
            ViewInput::Frame => self.frame(),
            ViewInput::Select { entity, mode } => self.select(entity, mode),
            ViewInput::Step { direction } => self.step(direction),
            ViewInput::Expand { entity, open } => self.outliner.expand(entity, open),
            ViewInput::Outline { offset, count } => self.outliner.scroll(offset, count),
            ViewInput::Preview(set) => self.set_preview(Some(Transaction::new("", [set]))),
            ViewInput::PreviewAsset(op) => self.set_preview(Some(Transaction::new("", [op]))),
            ViewInput::Apply { transaction } => self.apply(&transaction)?,
            ViewInput::Add { preset } => self.add(preset)?,
            ViewInput::Place { asset, at } => self.place(asset, at)?,
            ViewInput::PlacePrefab { prefab, at } => self.place_prefab(prefab, at)?,
            ViewInput::MakePrefab { name } => self.make_prefab(name)?,
            ViewInput::EditTarget { layer } => {
                self.project.editor()?.set_edit_target(self.location, &layer.to_string())?;
            }
            ViewInput::Import(files) => self.import(files),
            ViewInput::CancelTask => self.cancel_task(),
            ViewInput::Duplicate => self.duplicate()?,
            ViewInput::Delete => self.delete()?,
            ViewInput::Undo if self.is_playing() => self.undo_in_game(Scratch::undo)?,
            ViewInput::Redo if self.is_playing() => self.undo_in_game(Scratch::redo)?,
            ViewInput::Undo => self.undo(Editor::undo)?,
            ViewInput::Redo => self.undo(Editor::redo)?,
            ViewInput::SwitchWorkspace { name } => {
                self.project
                    .at(&Target { workspace: Some(name), scene: None }, |editor, at| editor.switch(at.workspace))?;
                self.project.notify();
            }
            ViewInput::OpenScene { scene } => {
                self.wanted_scene = scene;
                self.project.editor()?.remember_scene(scene)?;
            }
            ViewInput::Look { lens } => self.set_lens(lens),
            ViewInput::Comment { text, at } => self.comment(&text, at)?,
            ViewInput::ShowComment { thread } => self.show_comment(&thread)?,
            ViewInput::Play => self.resume()?,
            ViewInput::Pause => self.pause(),
            ViewInput::Tick => self.tick()?,
            ViewInput::Stop => self.stop(),
            ViewInput::Keep => self.keep()?,
            ViewInput::Hold { on } => self.play.is_holding = on,
            ViewInput::PlayThrough { camera } => self.play.camera = camera,
            ViewInput::Game { input } => self.game_input(input),
            ViewInput::SaveScenario { name } => self.save_scenario(name)?,
            ViewInput::OpenScript { script } => self.open_script(script)?,
            ViewInput::CloseScript { script } => self.close_script(script)?,
            ViewInput::ScriptUpdate { script, epoch, update } => self.type_in(script, epoch, &update)?,
            ViewInput::ScriptCaret { script, caret } => self.move_caret(script, caret)?,
            // These are for whoever carries the frames.
            ViewInput::Shown | ViewInput::Underlay(_) => {}
        }
        Ok(())
    }

    fn leaves_scene(&self, input: &ViewInput) -> bool {
        match input {
            ViewInput::OpenScene { scene } => *scene != self.location.scene,
            ViewInput::Look { lens } => lens.is_some(),
            ViewInput::SwitchWorkspace { .. } => true,
            _ => false,
        }
    }

    /// What the picture is seen from.
    fn viewpoint(&self) -> Viewpoint {
        self.game_viewpoint().unwrap_or_else(|| self.camera.viewpoint())
    }

    fn pivot(&self) -> Option<DVec3> {
        Some(self.world.matrix(Some(self.selection.active()?)).translation)
    }

    fn gizmo(&self) -> Option<Gizmo> {
        let is_editable = self.is_writable && self.lens.is_none() && !self.is_spawned(self.selection.active()?);
        if !is_editable || self.game_viewpoint().is_some() {
            return None;
        }
        Gizmo::new(self.pivot()?, &self.camera.viewpoint(), self.size)
    }

    fn notice(&mut self, level: Level, message: String) {
        self.events.push(ViewEvent::Notice { level, message });
    }
}

impl Drop for View {
    fn drop(&mut self) {
        self.close_scripts();
    }
}

/// A pointer is no finer than this, and the numbers stay readable.
fn to_millimetres(metres: DVec3) -> [f64; 3] {
    weft_format::schema::tidy((metres * 1000.0).round() / 1000.0).into()
}
