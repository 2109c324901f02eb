//! One person's window on a project: camera, selection, outliner and tools.

mod actions;
mod assets;
mod badges;
mod camera;
mod following;
mod gizmo;
mod guides;
mod icons;
mod outliner;
mod picture;
mod placing;
mod pointer;
mod presets;
mod protocol;
mod selection;
mod sketch;

use std::{
    collections::HashMap,
    mem::{Discriminant, discriminant, take},
    sync::Arc,
};

use glam::{DVec2, DVec3};

use weft_format::{Edit, EntityId, LayerId, Loaded};
use weft_runtime::World;
use weft_stage::Layer;

pub use self::{
    assets::ImportFiles,
    badges::Badge,
    outliner::{EntityKind, Outline, Row},
    picture::{Picture, Setting},
    presets::Preset,
    protocol::*,
};
use self::{
    assets::Shelf,
    camera::Orbit,
    gizmo::Gizmo,
    outliner::Outliner,
    pointer::{Gesture, Hover},
    selection::Selection,
};
use crate::{Editor, Error, Feed, Lens, Location, Project, Result, Target, transaction::Transaction};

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
    world: World,
    feed: Feed,
    loaded: Loaded,
    shelf: Shelf,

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

    events: Vec<ViewEvent>,
    told: HashMap<Discriminant<ViewEvent>, ViewEvent>,
    /// The setting of the last picture. `None` when another is due anyway.
    drawn: Option<Setting>,
}

impl View {
    /// A view is always in the copy's current workspace.
    pub fn open(project: Arc<Project>) -> Result<Self> {
        let mut editor = project.editor()?;
        let location = editor.starting_location()?;
        let (snapshot, feed) = editor.follow(location)?;
        drop(editor);
        let (mut world, shelf) = (World::default(), Shelf::of(&snapshot));
        world.load(snapshot)?;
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
            events: Vec::new(),
            told: HashMap::new(),
            drawn: None,
        };
        view.catch_up().map(|()| view)
    }

    /// A refusal becomes a notice.
    pub fn input(&mut self, input: ViewInput) {
        // Each input sees what the one before it did.
        if let Err(error) = self.act(input).and_then(|()| self.catch_up()) {
            self.refused(&error);
        }
    }

    /// Catches up with the project, and returns what the UI has not been told yet.
    pub fn events(&mut self) -> Result<Vec<ViewEvent>> {
        self.catch_up()?;
        let of_assets = self.asset_events()?;
        self.events.extend(of_assets);

        let project = self.project.clone();
        let mut editor = project.editor()?;
        let state = [
            ViewEvent::Status { status: project.status(&mut editor, self.location)?.into() },
            ViewEvent::Outline {
                outline: self.outliner.outline(&self.world, &self.loaded, &self.selection, editor.stage(self.shown)?),
            },
            ViewEvent::Inspected { inspected: self.inspected(&mut editor)?.into() },
            ViewEvent::Scenes {
                scenes: editor.scenes(self.location.workspace)?,
                prefabs: editor.prefabs(self.location.workspace)?,
                open: self.location.scene,
            },
            ViewEvent::Layers { layers: editor.layers(self.location)? },
            ViewEvent::Looking { lens: self.lens.clone() },
            ViewEvent::Badges { badges: self.badges(&editor) },
            ViewEvent::Display { display: self.appearance },
        ];
        let is_news = |event: &ViewEvent| self.told.insert(discriminant(event), event.clone()).as_ref() != Some(event);
        self.events.extend(state.into_iter().filter(is_news));
        Ok(take(&mut self.events))
    }

    fn act(&mut self, input: ViewInput) -> Result<()> {
        if self.lens.is_some() && input.edits() {
            return Err(Error::refused("This is not the present scene. Go back to it to edit."));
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
            // These are for whoever carries the frames.
            ViewInput::Shown | ViewInput::Underlay(_) => {}
        }
        Ok(())
    }

    fn inspected(&self, editor: &mut Editor) -> Result<Inspected> {
        let active = self.selection.active();
        let components = active.and_then(|active| self.world.components(active));
        let present = active.filter(|_| self.lens.is_none());
        Ok(Inspected {
            count: self.selection.len(),
            active: active.and_then(|active| self.world.report(active)),
            explicit: components
                .iter()
                .flat_map(|it| it.explicit_values())
                .map(|(field, _)| field.to_string())
                .collect(),
            provenance: present.map(|active| editor.provenance(self.shown, active)).transpose()?,
            conflicts: present
                .map(|active| editor.conflicts_on(self.location, active))
                .transpose()?
                .unwrap_or_default(),
        })
    }

    fn pivot(&self) -> Option<DVec3> {
        Some(self.world.matrix(Some(self.selection.active()?)).translation)
    }

    fn gizmo(&self) -> Option<Gizmo> {
        Gizmo::new(
            self.pivot().filter(|_| self.is_writable && self.lens.is_none())?,
            &self.camera.viewpoint(),
            self.size,
        )
    }

    fn notice(&mut self, level: Level, message: String) {
        self.events.push(ViewEvent::Notice { level, message });
    }
}

/// A pointer is no finer than this, and the numbers stay readable.
fn to_millimetres(metres: DVec3) -> [f64; 3] {
    weft_format::schema::tidy((metres * 1000.0).round() / 1000.0).into()
}
