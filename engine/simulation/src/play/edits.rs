//! Entities coming and going, and people's edits to a scene that the game has changed since.

use serde::{Deserialize, Serialize};
use weft_format::{Edit, Entity, EntityId, PatchError, Snapshot, Tree};
use weft_runtime::IdSet;

use super::{Play, Roll, SOLO};

/// How the game's tree has left the authored one, which is the one that edits are written for.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Departures {
    /// Authored entities that are no longer in the game.
    gone: IdSet,
    /// Authored entities that a script gave another parent.
    pub(super) strayed: IdSet,
}

impl Departures {
    pub(super) fn has_gone(&self, entity: EntityId) -> bool {
        self.gone.contains(&entity)
    }
}

impl Play {
    /// Applies as much of someone's edit as still has a subject.
    pub(crate) fn take_edit(&mut self, edit: &Edit) -> Result<(), PatchError> {
        let is_gone = |entity: Option<EntityId>| entity.is_some_and(|it| self.departures.gone.contains(&it));
        match edit {
            Edit::Spawn(entity) if is_gone(entity.place.parent) => {
                if !self.is_alive(entity.id) {
                    self.departures.gone.insert(entity.id);
                }
                Ok(())
            }
            Edit::Spawn(entity) => {
                // A stray outlives the deletion of its authored parent, and an undo then brings it a second time.
                if self.departures.strayed.contains(&entity.id) {
                    self.remove(entity.id)?;
                }
                self.add(entity.clone())
            }
            _ if is_gone(edit.entity()) => Ok(()),
            Edit::Move { entity, place } if is_gone(place.parent) => {
                self.departures.strayed.insert(*entity);
                Ok(())
            }
            Edit::Move { entity, .. } => match self.world.apply(edit) {
                Err(PatchError::Cycle(_)) if !self.departures.strayed.is_empty() => {
                    self.departures.strayed.insert(*entity);
                    Ok(())
                }
                outcome => outcome,
            },
            Edit::Remove { entity } => self.remove(*entity),
            Edit::Rename { entity, name, .. } => {
                let former = self.world.tree().name(*entity).ok_or(PatchError::Missing(*entity))?;
                self.roll.rename(*entity, former, name.clone());
                self.world.apply(edit)
            }
            _ => self.world.apply_alone(edit),
        }
    }

    /// For a room's guest, which is told of each entity in a tile layer's cells too.
    pub(crate) fn copy_edit(&mut self, edit: &Edit) -> Result<(), PatchError> {
        let Edit::Spawn(entity) = edit else { return self.take_edit(edit) };
        self.world.apply_alone(edit)?;
        self.roll.add(entity.id, entity.name.clone());
        self.spawned.insert(entity.id);
        Ok(())
    }

    /// Refuses what [`Play::load_scene`] would, before anything has been given up for it.
    pub(crate) fn check_scene(snapshot: &Snapshot) -> Result<(), PatchError> {
        let mut tree = Tree::default();
        snapshot.entities.iter().try_for_each(|entity| tree.apply(&Edit::Spawn(entity.clone())).map(drop))
    }

    /// What belongs to the game stays, and what belongs to the scene or its entities goes.
    pub(crate) fn load_scene(&mut self, snapshot: Snapshot) -> Result<(), PatchError> {
        let outcome = self.world.load(snapshot);
        self.world.take_journal();
        self.physics = weft_physics::Physics::new(&self.world, &self.loaded);
        self.roll = Roll::of(self.world.tree());
        self.store.forget_entities();
        self.host.leave_scene();
        self.parts = self.parts.for_next_scene();
        self.sounds.leave_scene();
        (self.events, self.groups, self.lifetimes, self.timers, self.motions, self.departures) = Default::default();
        (self.commands, self.drives, self.condemned, self.spawned, self.unborn) = Default::default();
        self.players.owners.clear();
        self.players.departures.clear();
        self.greet(SOLO, "Player".into());
        outcome
    }

    pub(super) fn add(&mut self, entity: Entity) -> Result<(), PatchError> {
        let (id, name) = (entity.id, entity.name.clone());
        let spawn = Edit::Spawn(entity);
        self.world.apply_alone(&spawn)?;
        self.roll.add(id, name);
        self.departures.gone.remove(&id);
        self.world.retiling(&spawn).iter().try_for_each(|edit| self.take_edit(edit))
    }

    /// Removes an entity and its descendants, with all that the game keeps about them.
    pub(super) fn remove(&mut self, root: EntityId) -> Result<(), PatchError> {
        let tree = self.world.tree();
        for (entity, _) in tree.walk(Some(root)) {
            if let Some(number) = tree.name(entity).and_then(|name| self.roll.remove(entity, name)) {
                self.motions.forget(number);
            }
            self.store.forget(entity);
            self.groups.forget(entity);
            self.players.forget(entity);
            self.lifetimes.forget(entity);
            self.unborn.remove(&entity);
            self.departures.strayed.remove(&entity);
            if !self.spawned.remove(&entity) {
                self.departures.gone.insert(entity);
            }
        }
        self.world.apply(&Edit::Remove { entity: root })
    }
}
