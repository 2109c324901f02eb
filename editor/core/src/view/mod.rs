//! One person's window on a project: camera, selection, outliner and tools.

mod actions;
mod badges;
mod camera;
mod following;
mod gizmo;
mod outliner;
mod pointer;
mod presets;
mod protocol;
mod selection;

use std::{
    collections::{HashMap, HashSet},
    mem::{Discriminant, discriminant, take},
    sync::{Arc, mpsc},
};

use glam::{DVec2, DVec3};

use weft_format::{AssetId, Drawable, Edit, EntityId, LayerId, Models, Overlay, Viewpoint};
use weft_runtime::World;
use weft_stage::Layer;

pub use self::{
    badges::Badge,
    outliner::{EntityKind, Outline, Row},
    presets::Preset,
    protocol::*,
};
use self::{
    camera::Orbit,
    gizmo::{Gizmo, Handle},
    outliner::Outliner,
    pointer::Gesture,
    selection::Selection,
};
use crate::{
    Editor, Error, Feed, Lens, Location, Project, Result, Target,
    transaction::{Applied, Transaction},
};

/// The most pixels along either side of a frame.
const LARGEST_FRAME: f64 = 4096.0;

/// What a renderer needs for the next frame.
pub struct Picture {
    /// The entities that differ from the last picture. `None` is one that is gone.
    pub changes: Vec<(EntityId, Option<Drawable>)>,
    pub setting: Setting,
    pub models: Models,
}

#[derive(Clone, PartialEq)]
pub struct Setting {
    pub viewpoint: Viewpoint,
    pub overlay: Overlay,
    pub size: [u32; 2],
}

/// How work on another thread is going.
enum Progress {
    Started(String),
    Ended(Result<Applied>),
}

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
    models: Models,
    /// Those that cannot be cooked, once the person has been told.
    broken: HashSet<AssetId>,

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
    gesture: Option<Gesture>,
    hovered: Option<Handle>,
    selection: Selection,
    /// How each other scene and prefab was left.
    visited: HashMap<LayerId, (Orbit, Selection)>,
    /// Entities just made, to select once their patch is here.
    arriving: Vec<EntityId>,
    outliner: Outliner,

    progress: (mpsc::Sender<Progress>, mpsc::Receiver<Progress>),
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
        let mut world = World::default();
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
            models: Models::new(),
            broken: HashSet::new(),
            preview: None,
            lens: None,
            lens_history: None,
            way_back: Vec::new(),
            detour_is_stale: false,
            camera: Orbit::default(),
            size: DVec2::new(1280.0, 720.0),
            scale: None,
            gesture: None,
            hovered: None,
            selection: Selection::default(),
            visited: HashMap::new(),
            arriving: Vec::new(),
            outliner: Outliner::default(),
            progress: mpsc::channel(),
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
        while let Ok(progress) = self.progress.1.try_recv() {
            let task = match progress {
                Progress::Started(task) => Some(task),
                Progress::Ended(outcome) => {
                    outcome.map(|applied| self.applied(applied)).unwrap_or_else(|error| self.refused(&error));
                    None
                }
            };
            self.events.push(ViewEvent::Busy { task });
        }
        self.catch_up()?;
        self.load_models();

        let project = self.project.clone();
        let mut editor = project.editor()?;
        let state = [
            ViewEvent::Status { status: project.status(&mut editor, self.location)?.into() },
            ViewEvent::Assets { assets: self.assets(&mut editor)? },
            ViewEvent::Outline {
                outline: self.outliner.outline(&self.world, &self.selection, editor.stage(self.shown)?),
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
        ];
        let is_news = |event: &ViewEvent| self.told.insert(discriminant(event), event.clone()).as_ref() != Some(event);
        self.events.extend(state.into_iter().filter(is_news));
        Ok(take(&mut self.events))
    }

    /// `None` if the last picture still holds, so an idle viewport draws nothing.
    pub fn picture(&mut self) -> Option<Picture> {
        let pixels = self.size * self.scale?;
        let pixels = (pixels * (LARGEST_FRAME / pixels.max_element()).min(1.0)).round().max(DVec2::ONE);
        let highlighted = if let Some(Gesture::Move(drag)) = &self.gesture { Some(drag.handle) } else { self.hovered };
        let tree = self.world.tree();
        let outlined = self.selection.roots(tree).into_iter().filter(|&root| root != EntityId::WORLD);
        let overlay = Overlay {
            grid: true,
            outlined: outlined.flat_map(|root| tree.walk(Some(root))).map(|(entity, _)| entity).collect(),
            triangles: self.gizmo().map(|gizmo| gizmo.triangles(highlighted)).unwrap_or_default(),
        };
        let setting = Setting { viewpoint: self.camera.viewpoint(), overlay, size: pixels.as_uvec2().into() };
        let is_due = self.drawn.replace(setting.clone()).as_ref() != Some(&setting) || self.world.has_changed();
        is_due.then(|| Picture { changes: self.world.take_changed(), setting, models: self.models.clone() })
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
            ViewInput::Pointer(pointer) => self.pointer(pointer)?,
            ViewInput::Wheel { delta } => self.camera.dolly(delta.clamp(-1000.0, 1000.0)),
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
            ViewInput::Apply { transaction } => self.apply(&transaction)?,
            ViewInput::Add { preset } => self.add(preset)?,
            ViewInput::Place { asset, at } => self.place(asset, at)?,
            ViewInput::PlacePrefab { prefab, at } => self.place_prefab(prefab, at)?,
            ViewInput::MakePrefab { name } => self.make_prefab(name)?,
            ViewInput::EditTarget { layer } => {
                self.project.editor()?.set_edit_target(self.location, &layer.to_string())?;
            }
            ViewInput::Import { files, at } => self.import(files, at),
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
            ViewInput::Shown => {}
        }
        Ok(())
    }

    fn load_models(&mut self) {
        for (&id, asset) in self.world.assets() {
            match self.project.library.poll(asset) {
                Some(Ok(model)) if self.models.get(&id).is_none_or(|old| !Arc::ptr_eq(old, &model)) => {
                    self.models.insert(id, model);
                    self.drawn = None;
                }
                Some(Err(error)) if self.broken.insert(id) => {
                    self.events.push(ViewEvent::Notice { level: Level::Error, message: error.message });
                }
                _ => {}
            }
        }
    }

    fn assets(&self, editor: &mut Editor) -> Result<Vec<AssetReport>> {
        let catalog = editor.catalog(self.location.workspace)?;
        let report = |(&id, asset): (&AssetId, &weft_format::Asset)| AssetReport {
            id,
            name: catalog.asset_name(id).to_owned(),
            path: asset.path.clone(),
            here: self.models.contains_key(&id) || self.project.library.has_sources(asset),
        };
        let mut assets: Vec<AssetReport> = self.world.assets().iter().map(report).collect();
        assets.sort_by_key(|asset| asset.name.to_lowercase());
        Ok(assets)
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
