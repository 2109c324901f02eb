//! One game, from Play to Stop, and how edits reach it.

use std::{
    collections::BTreeSet,
    mem::{replace, take},
};

use weft_format::{
    AssetId, Edit, EntityId, Previewing, Revision,
    schema::{ComponentId, FieldId, Value, tidy},
};
use weft_game::{Capsule, Game, Scenario};
use weft_runtime::World;
use weft_stage::Layer;

use crate::{
    Location, Project, Result,
    editor::{Detour, Scratch},
    project::{Drags, Playing, Questions, RuntimeKind},
    transaction::{Clear, Draft, Drafting, Op, Set, Transaction, named_assets},
};

pub(super) struct Session {
    pub(super) game: Game,
    /// What debuggers know it by, and what they ask.
    pub(super) runtime: (String, Questions),
    /// The project as the game has been told it.
    pub(super) scratch: Scratch,
    playing: Playing,
    /// The workspace's when the game was last given its prefabs.
    prefabs_at: Revision,
    /// The file of the scene that it began in, unless that is the main one.
    first_scene: Option<String>,
    /// The preview that the game is showing.
    detour: Detour,
    /// Teammates' drags.
    previewing: Previewing,
    /// Assets to give the game once they are here and cooked.
    awaited: BTreeSet<AssetId>,
}

impl Session {
    pub(super) fn start(project: &Project, location: Location, from: Option<&Capsule>) -> Result<Self> {
        let mut editor = project.editor()?;
        let scratch = editor.scratch(location)?;
        let me = editor.me();
        drop(editor);
        let (catalog, snapshot) = (scratch.stage().catalog(), scratch.stage().scene().snapshot());
        let first_scene = (location.scene != catalog.main_scene()).then(|| catalog.file(location.scene.into()));
        let prefabs_at = snapshot.revision;
        let (playing, game) = match from.map(|capsule| Game::of_capsule(capsule, project)).transpose()? {
            Some(game) => (Playing::resume(location.workspace, &game), game),
            None => Playing::start(project, location, snapshot)?,
        };
        let id = format!("editor-{:06x}", fastrand::u32(..1 << 24));
        let runtime = (id.clone(), project.runtimes.enter(id, me, location, RuntimeKind::Editor));
        let (detour, previewing, awaited) = Default::default();
        let mut session =
            Self { game, runtime, scratch, playing, prefabs_at, first_scene, detour, previewing, awaited };
        session.await_missing_assets();
        Ok(session)
    }

    pub(super) fn recording(&self) -> Scenario {
        self.game.recording("", self.first_scene.clone())
    }

    /// Gives the game what its last ticks asked for.
    pub(super) fn answer(&mut self, project: &Project) -> Result<()> {
        let has_gone_back = self.playing.realign(&self.game);
        if self.playing.answer(project, &mut self.game).is_none() && !has_gone_back {
            return Ok(());
        }
        project.runtimes.note_move(&self.runtime.0, self.playing.location());
        self.detour = Detour::default();
        self.scratch.hear(&mut *project.editor()?)?;
        let edits = self.scratch.enter(self.playing.location().scene);
        self.apply(&edits);
        self.await_missing_assets();
        Ok(())
    }

    pub(super) fn follow_prefabs(&mut self, project: &Project, revision: Revision) -> Result<()> {
        if replace(&mut self.prefabs_at, revision) == revision {
            return Ok(());
        }
        self.game.note_revision(revision);
        self.playing.follow_prefabs(project, &mut self.game)
    }

    /// `target` is for the scene that the game began in. In any other, edits go to the root layer.
    pub(super) fn layer(&self, target: Layer) -> Layer {
        let scene = self.playing.location().scene;
        if target.scene == scene { target } else { scene.into() }
    }

    pub(super) fn rehearse(
        &mut self,
        target: Layer,
        edit: impl FnOnce(&mut Drafting<'_>) -> Result<()>,
    ) -> Result<Draft> {
        let layer = self.layer(target);
        self.scratch.rehearse(|drafting| {
            drafting.enter(layer);
            edit(drafting)
        })
    }

    /// Ends any preview first.
    pub(super) fn apply(&mut self, edits: &[Edit]) {
        let back = take(&mut self.detour).back;
        self.walk(&back);
        self.walk(edits);
    }

    /// A preview that no longer fits, say of something that a teammate has deleted, is refused when applied.
    pub(super) fn preview(&mut self, target: Layer, preview: &Transaction) {
        self.apply(&[]);
        let Ok(Draft { detour: Detour { there, mut back }, .. }) = self.rehearse(target, |it| it.run(preview)) else {
            return;
        };
        // Calling a drag off leaves a fallen crate where it lay, and not where it started.
        for edit in &mut back {
            if let Edit::Set { entity, field, value } = edit {
                *value = running_value(self.game.world(), *entity, *field);
            }
        }
        self.walk(&there);
        self.detour = Detour { there, back };
    }

    pub(super) fn show_drags(&mut self, drags: Option<&Drags>) {
        let nudges = drags.into_iter().flat_map(|drags| drags.at(self.playing.location()));
        let edits = self.previewing.follow(nudges, self.scratch.stage().scene());
        self.walk(&edits);
        edits.iter().filter_map(Edit::entity).for_each(|entity| self.game.halt(entity));
    }

    /// Keeps what is being dragged from falling away under the pointer.
    pub(super) fn hold_previewed(&mut self) {
        for edit in &self.detour.there {
            if let Edit::Set { entity, field, .. } = *edit
                && field.component() == ComponentId::Transform
                && self.game.apply(edit).is_ok()
            {
                self.game.halt(entity);
            }
        }
    }

    /// Giving a field the value that it started with changes no register, and must still overrule the game.
    pub(super) fn insist(&mut self, transaction: &Transaction) {
        let scene = self.scratch.stage().scene();
        let mut edits = Vec::new();
        for (entity, field) in transaction.ops.iter().filter_map(|step| named_fields(&step.op)).flatten() {
            if let Ok(entity) = scene.tree().find(entity)
                && let Some(components) = scene.components(entity).filter(|it| it.has(field.component()))
                && running_value(self.game.world(), entity, field).as_ref() != components.explicit(field)
            {
                edits.push(Edit::Set { entity, field, value: components.explicit(field).cloned() });
            }
        }
        self.walk(&edits);
    }

    /// It never waits, so the game goes on with the last version of an asset until the next is cooked.
    pub(super) fn stock(&mut self, project: &Project) {
        if self.awaited.is_empty() {
            return;
        }
        let assets = self.game.world().assets();
        let images = self.awaited.iter().filter_map(|id| assets.get(id)).flat_map(|it| named_assets(&it.components));
        let wanted: BTreeSet<AssetId> = images.chain(self.awaited.iter().copied()).collect();
        let mut loaded = self.game.simulation().loaded().clone();
        let mut has_changed = false;
        self.awaited.clear();
        for id in wanted {
            match assets.get(&id).map(|asset| project.library.poll(asset)) {
                Some(Some(Ok(cooked))) => has_changed |= loaded.insert(id, cooked),
                Some(Some(Err(_))) | None => has_changed |= loaded.retain(|other| other != id),
                Some(None) => _ = self.awaited.insert(id),
            }
        }
        if has_changed {
            self.game.set_loaded(loaded);
        }
    }

    fn await_missing_assets(&mut self) {
        let (world, loaded) = (self.game.world(), self.game.simulation().loaded());
        if !world.assets().is_empty() {
            self.awaited.extend(world.assets_used(None).into_iter().filter(|&id| loaded.get(id).is_none()));
        }
    }

    fn walk(&mut self, edits: &[Edit]) {
        for edit in edits {
            match edit {
                Edit::Spawn(entity) => self.awaited.extend(named_assets(&entity.components)),
                Edit::Set { value: Some(Value::Asset(asset)), .. } => self.awaited.extend(*asset),
                Edit::TilePrefab { prefab: Some(parts), .. } => {
                    self.awaited.extend(parts.iter().flat_map(|part| named_assets(&part.components)));
                }
                Edit::Asset { id, .. } => _ = self.awaited.insert(*id),
                _ => {}
            }
            // The game may have destroyed or moved what the edit names.
            if let Err(error) = self.game.apply(edit) {
                tracing::debug!("an edit does not fit the running game: {error}");
            }
        }
    }
}

/// What to set a field to for it to be as the game has it now.
fn running_value(world: &World, entity: EntityId, field: FieldId) -> Option<Value> {
    let (components, pose) = (world.components(entity)?, world.pose(entity)?);
    let started = weft_runtime::LocalPose::from(components.transform());
    let moved = match field {
        FieldId::TRANSLATION => (pose.translation != started.translation).then_some(pose.translation),
        FieldId::ROTATION => (pose.rotation != started.rotation).then(|| pose.degrees()),
        FieldId::SCALE => (pose.scale != started.scale).then_some(pose.scale),
        _ => None,
    };
    moved.map(|vector| Value::Vector(tidy(vector).into())).or_else(|| components.explicit(field).cloned())
}

/// The fields that an op sets or clears, each with its entity as the op names it.
fn named_fields(op: &Op) -> Option<Vec<(&str, FieldId)>> {
    let (entity, component, names): (_, _, Option<Vec<&String>>) = match op {
        Op::Set(Set { entity, component, data }) => (entity, component, Some(data.keys().collect())),
        Op::Clear(Clear { entity, component, fields }) => (entity, component, fields.as_ref().map(Vec::from_iter)),
        _ => return None,
    };
    let is_named = |field: &FieldId| names.as_ref().is_none_or(|names| names.iter().any(|name| *name == field.name()));
    Some(ComponentId::find(component).ok()?.fields().filter(is_named).map(|field| (entity.as_str(), field)).collect())
}
