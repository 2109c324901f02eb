//! Players going from scene to scene, with what they own.

use std::{collections::BTreeMap, mem, sync::Arc};

use glam::DVec3;
use serde::{Deserialize, Serialize};
use weft_format::{
    Entity, EntityId, ScriptMessageKind,
    schema::{ComponentId, Portal},
};
use weft_runtime::LocalPose;

use super::{Assignment, Placement, Play, PlayerNumber, Scalar, Seating};

/// A player who is to go elsewhere.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Departure {
    pub player: PlayerNumber,
    pub scene: Arc<str>,
    /// A name or a path there. With none, all stays where it was.
    pub arrival: Arc<str>,
}

/// A player's entities while they are in no scene. They keep their ids.
#[derive(Default, Serialize, Deserialize)]
pub struct Luggage {
    /// Parents first.
    parts: Vec<Part>,
    character: Option<EntityId>,
    camera: Option<EntityId>,
}

#[derive(Serialize, Deserialize)]
struct Part {
    entity: Entity,
    /// In the world, for one whose parent stays behind.
    pose: LocalPose,
    is_root: bool,
    is_enabled: bool,
    owner: Option<PlayerNumber>,
    state: BTreeMap<Arc<str>, Scalar>,
    groups: Vec<Arc<str>>,
}

impl Luggage {
    pub(crate) fn entities(&self) -> Vec<EntityId> {
        self.parts.iter().map(|part| part.entity.id).collect()
    }

    pub(crate) fn states(&mut self) -> impl Iterator<Item = &mut BTreeMap<Arc<str>, Scalar>> {
        self.parts.iter_mut().map(|part| &mut part.state)
    }
}

impl Play {
    /// It leaves them in the scene.
    pub(crate) fn pack(&self, player: PlayerNumber) -> Luggage {
        let (tree, owners) = (self.world.tree(), &self.players.owners);
        let is_root =
            |entity| tree.lineage(entity).filter(|above| owners.get(above) == Some(&player)).last() == Some(entity);
        let mut roots = Vec::from_iter(owners.keys().copied().filter(|&entity| is_root(entity)));
        self.roll.sort(&mut roots);
        let part = |(id, _)| {
            Some(Part {
                entity: self.world.entity(id)?,
                pose: if is_root(id) { self.world_pose(id).ok()? } else { self.world.pose(id)? },
                is_root: is_root(id),
                is_enabled: self.world.is_enabled_self(id),
                owner: owners.get(&id).copied(),
                state: self.store.of(Some(id)).clone(),
                groups: self.groups.of(id).cloned().collect(),
            })
        };
        let (character, camera) =
            self.players.present.get(&player).map(|it| (it.character, it.camera)).unwrap_or_default();
        Luggage {
            parts: roots.into_iter().flat_map(|root| tree.walk(Some(root))).filter_map(part).collect(),
            character,
            camera,
        }
    }

    pub(crate) fn unpack(
        &mut self,
        player: PlayerNumber,
        Luggage { parts, character, camera }: Luggage,
        arrival: &str,
    ) {
        for Part { mut entity, pose, is_root, is_enabled, owner, state, groups } in parts {
            let (id, is_authored) = (entity.id, self.departures.has_gone(entity.id));
            if is_root {
                entity.place = self.world.tree().end_of(self.scene_root());
            }
            // A scene that was made as a copy of another may have it already. Then that one takes its part.
            if !self.is_alive(id) && self.add(entity).is_ok() && !is_authored {
                self.spawned.insert(id);
            }
            let placed = if is_root { self.in_parent(id, Placement::of(pose)).ok() } else { Some(pose) };
            let Some(pose) = placed.filter(|_| self.is_alive(id)) else { continue };
            self.world.set_pose(id, pose);
            self.world.set_enabled(id, is_enabled);
            self.assign(Assignment::Owner(id, owner));
            state.into_iter().for_each(|(key, value)| _ = self.store.replace(Some(id), key, Some(value)));
            groups.into_iter().for_each(|group| self.groups.join(id, group));
        }
        self.assign(Assignment::Character(player, character));
        self.assign(Assignment::Camera(player, camera));
        self.arrive(player, arrival);
    }

    /// Has each portal take whoever has just stepped in.
    pub(crate) fn pass_portals(&mut self) {
        if self.world.with_component(ComponentId::Portal).len() == 0 {
            return;
        }
        for player in Vec::from_iter(self.players.present.keys().copied()) {
            let position = self.character_of(player).map(|it| self.world.matrix(Some(it)).translation);
            let portal = position.and_then(|position| self.portal_at(position));
            let was_clear = self
                .players
                .present
                .get_mut(&player)
                .is_some_and(|it| mem::replace(&mut it.is_clear_of_portals, portal.is_none()));
            if let Some(Portal { scene, arrival, .. }) = portal.filter(|_| was_clear) {
                self.depart(Departure { player, scene, arrival });
            }
        }
    }

    pub(super) fn depart(&mut self, departure: Departure) {
        if departure.scene.trim().is_empty() {
            return self.arrive(departure.player, &departure.arrival);
        }
        if self.players.seating == Seating::Alone {
            self.host.ask_for_scene(departure.scene.trim().replace('\\', "/"), None);
        }
        self.players.departures.retain(|other| other.player != departure.player);
        self.players.departures.push(departure);
    }

    fn portal_at(&self, position: DVec3) -> Option<Portal> {
        let holds = |(entity, portal): &(EntityId, Portal)| {
            self.world.matrix(Some(*entity)).inverse().transform_point3(position).abs().cmple(portal.size / 2.0).all()
        };
        self.world.enabled_with().find(holds).map(|(_, portal)| portal)
    }

    pub(crate) fn find_arrival(&self, arrival: &str) -> Option<EntityId> {
        match arrival.trim() {
            path if path.starts_with('/') => self.find_path(path),
            name => self.roll.named(name).find(|&entity| self.is_findable(entity, true)),
        }
    }

    fn arrive(&mut self, player: PlayerNumber, arrival: &str) {
        let (arrival, Some(character)) = (arrival.trim(), self.character_of(player)) else { return };
        match self.find_arrival(arrival).and_then(|found| self.world.world_pose(found)) {
            Some((position, rotation)) => self.world.set_world_pose(character, position, rotation),
            None if arrival.is_empty() => {}
            None => self.report(
                ScriptMessageKind::Error,
                None,
                format!("a player was to arrive at {arrival:?}, which is not in this scene"),
            ),
        }
        self.physics.halt(character);
        self.players.present.entry(player).and_modify(|it| it.is_clear_of_portals = false);
    }
}
