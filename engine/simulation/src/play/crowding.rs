//! Limits on spawning bodies.
//!
//! Bodies that overlap cost by the pair, so a few thousand in one place would hang the game, where as many side by
//! side are fine.

use std::collections::HashMap;

use glam::{DVec3, I64Vec3};
use weft_format::{
    Bounds, Components, EntityId, ScriptMessageKind,
    schema::{Collider, ComponentId, RenderShape},
};
use weft_script::Place;

use super::Play;
use crate::{Result, refuse};

const MAX_BODIES: usize = 20_000;
/// Among the bodies that are spawned in one tick. About 100 in one place come to this.
const MAX_NEW_PAIRS: usize = 5_000;
/// No body is spawned into a scene with more pairs than this, and than any orderly pile of its size has.
const MAX_PAIRS: usize = 4_000;
const PAIRS_PER_BODY: usize = 16;

pub(super) fn is_body(components: &Components) -> bool {
    components.has(ComponentId::RigidBody) || components.has(ComponentId::Character)
}

impl Play {
    pub(super) fn check_room_for_bodies(&self, count: usize) -> Result<()> {
        let present = [ComponentId::RigidBody, ComponentId::Character].map(|it| self.world.with_component(it).len());
        let present: usize = present.into_iter().sum();
        if count > 0 && present + count > MAX_BODIES {
            refuse!("too many spawns: scripts can bring a scene up to {MAX_BODIES} bodies; destroy some");
        }
        if count > 0 && self.physics.pair_count() > MAX_PAIRS.max(present * PAIRS_PER_BODY) {
            refuse!("too many spawns: the scene's bodies overlap in a heap; spawn them apart, or destroy some");
        }
        Ok(())
    }

    /// Condemns the copies that crowd one place. It runs after the modules, which may move a copy once they have it.
    pub(super) fn admit(&mut self, arrivals: Vec<(EntityId, Option<Place>)>) {
        let (mut cells, mut pairs, mut blamed) = (HashMap::<_, usize>::new(), 0, None);
        for (root, place) in arrivals {
            let parts = self.world.tree().walk(Some(root)).map(|(entity, _)| entity);
            let taken = Vec::from_iter(parts.filter_map(|entity| self.cell_of(entity)));
            let added: usize = taken.iter().filter_map(|cell| cells.get(cell)).sum();
            if pairs + added > MAX_NEW_PAIRS {
                self.condemned.push((root, true));
                blamed.get_or_insert(place);
                continue;
            }
            pairs += added;
            taken.into_iter().for_each(|cell| *cells.entry(cell).or_default() += 1);
        }
        let tick = self.clock.ticks;
        if let Some(place) = blamed
            && self.crowded_at.replace(tick).is_none_or(|last| last + 1 < tick)
        {
            let message = "too many spawns of bodies in one place, so some were left out; give each its own position";
            self.report(ScriptMessageKind::Error, place, message.to_owned());
        }
    }

    /// Where an enabled body is, in a grid whose cells are about its own size.
    fn cell_of(&self, entity: EntityId) -> Option<[I64Vec3; 2]> {
        let components = self.world.components(entity).filter(|it| is_body(it) && self.world.is_enabled(entity))?;
        let drawn = components.get::<RenderShape>().map(|shape| shape.size);
        let half = drawn.or(components.get::<Collider>().map(|it| it.size)).unwrap_or(DVec3::ONE) / 2.0;
        let bounds = Bounds { min: -half, max: half }.transformed(&self.world.matrix(Some(entity)));
        let exponent = (bounds.max - bounds.min).max(DVec3::splat(0.01)).map(libm::log2).round();
        Some([exponent, (bounds.center() / exponent.map(libm::exp2)).round()].map(|it| it.as_i64vec3()))
    }
}
