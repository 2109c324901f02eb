//! Copies of entities and of prefabs.

use std::sync::Arc;

use mlua::{Error, Result};
use weft_format::{Components, Entity, EntityId, Place, did_you_mean, schema::ComponentId};
use weft_runtime::{IdMap, LocalPose};

use super::{Command, Placement, Play, crowding::is_body, turn::Undo};
use crate::refuse;

const MAX_PER_TICK: usize = 10_000;
const MAX_SPAWNED: usize = 100_000;
/// What making one entity counts for, in instructions.
const SPAWN_COST: u64 = 200;
/// Ids count up from here.
const FIRST_ID: u64 = 0x5ed0 << 48;

pub(crate) enum Template {
    Entity(EntityId),
    /// An entity's path or id, or a prefab's file or name.
    Named(String),
}

pub(crate) struct SpawnOptions {
    pub(crate) name: Option<Arc<str>>,
    pub(crate) parent: Option<EntityId>,
    /// Relative to the parent.
    pub(crate) placement: Placement,
    pub(crate) lifetime: Option<f64>,
    pub(crate) include_children: bool,
    pub(crate) include_scripts: bool,
    pub(crate) asked_at: Option<weft_script::Place>,
}

/// One entity of a template.
struct Original {
    entity: Entity,
    pose: LocalPose,
    is_enabled: bool,
}

impl Play {
    pub(crate) fn spawn(&mut self, template: &Template, options: &SpawnOptions) -> Result<EntityId> {
        let limit = if options.include_children { MAX_PER_TICK + 1 } else { 1 };
        let source = match template {
            Template::Entity(entity) => Some(self.alive(*entity)?),
            Template::Named(name) => self.find_path(name),
        };
        let mut originals = match (source, template) {
            (None, Template::Named(name)) => self.parts_of_prefab(name, limit)?,
            _ => self.parts_of_entity(source, limit),
        };
        let count = originals.iter().map(|original| 1 + self.parts_in_cells(&original.entity.components)).sum();
        self.turn.work += count as u64 * SPAWN_COST;
        self.check_room(count)?;
        let bodies = originals.iter().filter(|original| is_body(&original.entity.components)).count();
        self.check_room_for_bodies(bodies)?;

        let ids: IdMap<EntityId> = originals.iter().map(|original| (original.entity.id, self.new_id())).collect();
        let Some(first) = originals.first_mut() else { refuse!("the template is empty") };
        let (root, parent) = (ids[&first.entity.id], options.parent.or_else(|| self.scene_root()));
        let in_world = source.filter(|&it| options.parent.is_none() && self.world.tree().parent(it) != parent);
        (first.entity.suffix, first.is_enabled) = (None, true);
        first.entity.name = options.name.clone().unwrap_or_else(|| first.entity.name.clone());

        self.turn.note(Undo::Spawn(root));
        for Original { mut entity, pose, is_enabled } in originals {
            let id = ids[&entity.id];
            entity.id = id;
            entity.place = match id == root {
                true => self.world.tree().end_of(parent),
                false => Place { parent: entity.place.parent.and_then(|it| ids.get(&it).copied()), ..entity.place },
            };
            if !options.include_scripts {
                entity.components.set_present(ComponentId::Script, false);
                entity.components.set_present(ComponentId::Step, false);
            }
            // So that a copied joint holds the copy together.
            entity.components.redirect(|target| ids.get(&target).copied());
            self.add(entity).map_err(Error::runtime)?;
            for (new, _) in self.world.tree().walk(Some(id)) {
                self.spawned.insert(new);
                self.unborn.insert(new);
            }
            self.world.set_pose(id, pose);
            self.world.set_enabled(id, is_enabled);
        }
        if let Some(source) = in_world {
            self.place_in_world(root, Placement::of(self.world_pose(source)?))?;
        }
        self.place(root, |pose| options.placement.over(pose))?;
        if let Some(seconds) = options.lifetime {
            self.command(Command::DestroyAfter(root, seconds))?;
        }
        if bodies > 0 {
            self.command(Command::Admit(root, options.asked_at.clone()))?;
        }
        Ok(root)
    }

    /// As they are now, parents first. Copies that were hung under it in this tick are not part of it yet.
    fn parts_of_entity(&self, root: Option<EntityId>, limit: usize) -> Vec<Original> {
        let is_new = root.is_some_and(|root| self.unborn.contains(&root));
        let original = |id| {
            let entity = self.world.entity(id)?;
            Some(Original { entity, pose: self.world.pose(id)?, is_enabled: self.world.is_enabled_self(id) })
        };
        let parts = self.world.listed(root, |_| limit > 1).map(|(entity, _)| entity);
        parts.filter(|entity| is_new || !self.unborn.contains(entity)).take(limit).filter_map(original).collect()
    }

    /// `Prefabs/Coin.usda`, `Prefabs/Coin` and `Coin` are the same, in any letter case.
    fn parts_of_prefab(&self, name: &str, limit: usize) -> Result<Vec<Original>> {
        let stem = |file: &str| {
            let file = file.replace('\\', "/").to_lowercase();
            let file = file.strip_prefix("prefabs/").unwrap_or(&file);
            file.strip_suffix(".usda").unwrap_or(file).to_owned()
        };
        let alike = || self.prefabs.iter().find(|(file, _)| stem(file) == stem(name)).map(|(_, entities)| entities);
        let Some(entities) = self.prefabs.get(name).or_else(alike) else {
            return Err(match self.world.tree().find(name) {
                Ok(_) => Error::runtime(format!("{name} was spawned in this tick; give its handle and not its path")),
                Err(missing) if name.starts_with('/') => Error::runtime(missing),
                Err(_) => Error::runtime(format!(
                    "{name:?} is neither a prefab nor a path such as /World/Crate{}",
                    did_you_mean(name, self.prefabs.keys())
                )),
            });
        };
        let original = |entity: &Entity| Original {
            entity: entity.clone(),
            pose: entity.components.transform().into(),
            is_enabled: true,
        };
        Ok(entities.iter().take(limit).map(original).collect())
    }

    fn parts_in_cells(&self, components: &Components) -> usize {
        let prefabs = &self.world.gameplay().tiles;
        components.cells.painted().filter_map(|(_, tile)| prefabs.get(&tile.prefab)).map(|parts| parts.len()).sum()
    }

    fn check_room(&self, count: usize) -> Result<()> {
        if self.unborn.len() + count > MAX_PER_TICK {
            refuse!("too many spawns: scripts can spawn {MAX_PER_TICK} entities in a tick; spread them over several");
        }
        if self.spawned.len() + count > MAX_SPAWNED {
            refuse!("too many spawns: {MAX_SPAWNED} can be alive at once; destroy some, or give them a lifetime");
        }
        Ok(())
    }

    fn new_id(&mut self) -> EntityId {
        loop {
            self.spawns += 1;
            let id = EntityId((FIRST_ID + self.spawns).to_be_bytes());
            if !self.is_alive(id) {
                return id;
            }
        }
    }
}

impl Play {
    /// The entity that follows a bone of a model that is drawn whole. It is made when first asked for.
    pub(crate) fn socket(&mut self, model: EntityId, bone: &str) -> Result<EntityId> {
        if let Some(socket) = self.parts.sockets.find(&self.world, model, bone) {
            return Ok(socket);
        }
        self.check_room(1)?;
        let (id, place) = (self.new_id(), self.world.tree().end_of(Some(model)));
        self.turn.note(Undo::Spawn(id));
        self.add(Entity { id, name: bone.into(), suffix: None, place, components: Default::default() })
            .map_err(Error::runtime)?;
        self.spawned.insert(id);
        self.unborn.insert(id);
        self.parts.sockets.add(&mut self.world, &self.loaded, (model, bone.into()), id);
        Ok(id)
    }
}
