//! What each entity with a `Perception` sees.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use weft_format::{
    EntityId,
    schema::{ComponentId, Perception},
};
use weft_physics::Physics;
use weft_runtime::{Watch, World};

/// A change in what a watcher sees.
pub struct Sighting {
    pub watcher: EntityId,
    pub target: EntityId,
    /// False once it is lost.
    pub is_seen: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Senses {
    /// By watcher and target, how many seconds ago it was last in sight.
    known: BTreeMap<(EntityId, EntityId), f64>,
    #[serde(skip)]
    watchers: Vec<(EntityId, Perception)>,
    #[serde(skip)]
    watch: Watch,
}

impl Senses {
    /// What it has seen and not lost.
    pub fn perceived(&self, watcher: EntityId) -> impl Iterator<Item = EntityId> {
        let known = self.known.range((watcher, EntityId::default())..).map(|(&pair, _)| pair);
        known.take_while(move |&(own, _)| own == watcher).map(|(_, target)| target)
    }

    /// Whether an entity's origin is in a watcher's sight now.
    pub fn can_see(
        world: &World,
        physics: &Physics,
        (watcher, sense): (EntityId, &Perception),
        target: EntityId,
    ) -> bool {
        let Some(((position, rotation), (place, _))) = world.world_pose(watcher).zip(world.world_pose(target)) else {
            return false;
        };
        let eye = position + DVec3::Y * sense.eye_height;
        let [facing, way] = [rotation * DVec3::NEG_Z, place - eye].map(|it| it.xz().normalize_or_zero());
        let is_in_view = || facing.dot(way) >= libm::cos(sense.fov.to_radians() / 2.0) - 1e-9;
        let is_clear = || {
            // An origin is often at the feet, where a ray would end in the ground.
            let line = place + DVec3::Y * 0.1 - eye;
            let is_part_of_it = |body| {
                let is_under = |one, other| world.tree().lineage(one).any(|above| above == other);
                is_under(body, target) || is_under(target, body)
            };
            physics
                .raycast(eye, line, line.length(), Some(watcher))
                .ok()
                .flatten()
                .is_none_or(|hit| is_part_of_it(hit.entity))
        };
        world.is_enabled(target)
            && position.distance(place) <= sense.range
            && is_in_view()
            && (!sense.line_of_sight || is_clear())
    }

    /// `members` gives those of a group.
    pub fn advance(
        &mut self,
        world: &World,
        physics: &Physics,
        dt: f64,
        members: impl Fn(&str) -> Vec<EntityId>,
    ) -> Vec<Sighting> {
        if self.watch.has_news(world, &[ComponentId::Perception]) {
            self.watchers = world.enabled_with().collect();
            self.known.retain(|(watcher, _), _| self.watchers.binary_search_by_key(watcher, |it| it.0).is_ok());
        }
        self.known.values_mut().for_each(|since| *since += dt);
        let (mut sightings, mut groups) = (Vec::new(), BTreeMap::new());
        let characters =
            || world.with_component(ComponentId::Character).filter(|&it| !world.has(it, ComponentId::NavAgent));
        for &(watcher, ref sense) in &self.watchers {
            let group = &*sense.group;
            let targets = groups
                .entry(group)
                .or_insert_with(|| if group.is_empty() { characters().collect() } else { members(group) });
            for &target in
                targets.iter().filter(|&&it| it != watcher && Self::can_see(world, physics, (watcher, sense), it))
            {
                if self.known.insert((watcher, target), 0.0).is_none() {
                    sightings.push(Sighting { watcher, target, is_seen: true });
                }
            }
            let own = (watcher, EntityId::default())..=(watcher, EntityId([u8::MAX; 8]));
            let lost =
                self.known.extract_if(own, |&(_, target), since| *since > sense.memory || !world.is_enabled(target));
            sightings.extend(lost.map(|((watcher, target), _)| Sighting { watcher, target, is_seen: false }));
        }
        sightings
    }
}
