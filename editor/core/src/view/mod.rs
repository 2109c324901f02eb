//! One person's window on a project: camera, selection, outliner and tools.
//!
//! A view follows a scene the way a player does. A preview is a detour: edits that take its world somewhere that the
//! project is not, and others that bring it back before the next patch.

mod actions;
mod camera;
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
use tokio::sync::broadcast::error::TryRecvError;
use weft_format::{AssetId, Drawable, Edit, EntityId, Models, Overlay, Viewpoint};
use weft_runtime::World;

use self::{
    camera::Orbit,
    gizmo::{Gizmo, Handle},
    outliner::Outliner,
    pointer::Gesture,
    selection::Selection,
};
pub use self::{
    outliner::{EntityKind, Outline, Row},
    presets::Preset,
    protocol::*,
};
use crate::{
    Editor, Feed, Location, Project, Result, Target,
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
    world: World,
    feed: Feed,
    models: Models,
    /// Those that cannot be cooked, once the person has been told.
    broken: HashSet<AssetId>,

    preview: Option<Transaction>,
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
    pub fn open(project: Arc<Project>, target: &Target) -> Result<Self> {
        let mut editor = project.editor()?;
        let location = editor.locate(target)?;
        let (snapshot, feed) = editor.follow(location)?;
        drop(editor);
        let mut world = World::default();
        world.load(snapshot)?;
        Ok(Self {
            project,
            location,
            world,
            feed,
            models: Models::new(),
            broken: HashSet::new(),
            preview: None,
            way_back: Vec::new(),
            detour_is_stale: false,
            camera: Orbit::default(),
            size: DVec2::new(1280.0, 720.0),
            scale: None,
            gesture: None,
            hovered: None,
            selection: Selection::default(),
            arriving: Vec::new(),
            outliner: Outliner::default(),
            progress: mpsc::channel(),
            events: Vec::new(),
            told: HashMap::new(),
            drawn: None,
        })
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
            ViewEvent::Status { status: project.status(&mut editor, self.location)? },
            ViewEvent::Assets { assets: self.assets(&mut editor)? },
            ViewEvent::Outline { outline: self.outliner.outline(&self.world, &self.selection) },
            ViewEvent::Inspected { inspected: self.inspected() },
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
        match input {
            ViewInput::Resize { width, height, scale } => {
                self.size = DVec2::new(width, height).clamp(DVec2::ONE, DVec2::splat(1e5));
                if self.scale.replace(scale.clamp(0.1, 8.0)).is_none() {
                    self.frame();
                    // A bounding sphere leaves a wide margin around a level, which is mostly flat.
                    self.camera.dolly(-330.0);
                }
            }
            ViewInput::Pointer(pointer) => self.pointer(pointer)?,
            ViewInput::Wheel { delta } => self.camera.dolly(delta.clamp(-1000.0, 1000.0)),
            ViewInput::Cancel => {
                if (self.gesture.take().is_none(), self.take_preview().is_none()) == (true, true) {
                    self.selection.replace([]);
                }
            }
            ViewInput::Frame => self.frame(),
            ViewInput::Select { entity, mode } => self.select(entity, mode),
            ViewInput::Step { direction } => self.step(direction),
            ViewInput::Expand { entity, open } => self.outliner.expand(entity, open),
            ViewInput::Outline { offset, count } => self.outliner.scroll(offset, count),
            ViewInput::Preview(set) => self.set_preview(Some(Transaction::new("", [set]))),
            ViewInput::Apply { transaction } => self.apply(&transaction)?,
            ViewInput::Add { preset } => self.add(preset)?,
            ViewInput::Place { asset, at } => self.place(asset, at)?,
            ViewInput::Import { files, at } => self.import(files, at),
            ViewInput::Duplicate => self.duplicate()?,
            ViewInput::Delete => self.delete()?,
            ViewInput::Shown => {}
        }
        Ok(())
    }

    /// The editor is held throughout, so the detour starts from exactly the revision that the world has reached.
    fn catch_up(&mut self) -> Result<()> {
        let project = self.project.clone();
        let mut editor = project.editor()?;
        if take(&mut self.detour_is_stale) || !self.feed.is_empty() {
            let way_back = take(&mut self.way_back);
            self.walk(&way_back)?;
            self.take_patches(&mut editor)?;
            // A preview that no longer fits, say of something a teammate has deleted, is refused when it is applied.
            if let Some(Ok(detour)) = self.preview.as_ref().map(|preview| editor.preview(self.location, preview)) {
                self.walk(&detour.there)?;
                self.way_back = detour.back;
            }
            self.selection.retain(|entity| self.world.tree().contains(entity));
        }

        let arrived: Vec<EntityId> = self.arriving.drain(..).filter(|&it| self.world.tree().contains(it)).collect();
        if !arrived.is_empty() {
            arrived.iter().for_each(|&entity| self.outliner.reveal(self.world.tree(), entity));
            self.selection.replace(arrived);
        }
        Ok(())
    }

    fn take_patches(&mut self, editor: &mut Editor) -> Result<()> {
        loop {
            match self.feed.try_recv() {
                Ok(patch) if self.world.patch(&patch).is_ok() => self.note_structure(&patch.edits),
                Err(TryRecvError::Empty) => return Ok(()),
                _ => {
                    let (snapshot, feed) = editor.follow(self.location)?;
                    self.feed = feed;
                    self.outliner.invalidate();
                    self.world.load(snapshot)?;
                }
            }
        }
    }

    fn walk(&mut self, edits: &[Edit]) -> Result<()> {
        self.note_structure(edits);
        Ok(edits.iter().try_for_each(|edit| self.world.apply(edit))?)
    }

    fn note_structure(&mut self, edits: &[Edit]) {
        if edits.iter().any(|edit| matches!(edit, Edit::Spawn(_) | Edit::Remove { .. } | Edit::Move { .. })) {
            self.outliner.invalidate();
        }
    }

    fn set_preview(&mut self, preview: Option<Transaction>) {
        self.detour_is_stale |= preview != self.preview;
        self.preview = preview;
    }

    fn take_preview(&mut self) -> Option<Transaction> {
        self.detour_is_stale |= self.preview.is_some();
        self.preview.take()
    }

    fn load_models(&mut self) {
        for (&id, asset) in self.world.assets() {
            match self.project.library.poll(asset) {
                Some(Ok(model)) => {
                    if self.models.insert(id, model.clone()).is_none_or(|old| !Arc::ptr_eq(&old, &model)) {
                        self.drawn = None;
                    }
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

    fn inspected(&self) -> Inspected {
        let active = self.selection.active();
        let components = active.and_then(|active| self.world.components(active));
        let explicit =
            components.iter().flat_map(|it| it.explicit_values()).map(|(field, _)| field.to_string()).collect();
        Inspected { count: self.selection.len(), active: active.and_then(|active| self.world.report(active)), explicit }
    }

    fn pivot(&self) -> Option<DVec3> {
        Some(self.world.matrix(Some(self.selection.active()?)).translation)
    }

    fn gizmo(&self) -> Option<Gizmo> {
        Gizmo::new(self.pivot()?, &self.camera.viewpoint(), self.size)
    }

    fn notice(&mut self, level: Level, message: String) {
        self.events.push(ViewEvent::Notice { level, message });
    }
}

/// A pointer is no finer than this, and the numbers stay readable.
fn to_millimetres(metres: DVec3) -> [f64; 3] {
    weft_format::schema::tidy((metres * 1000.0).round() / 1000.0).into()
}
