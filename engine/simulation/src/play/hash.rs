//! The digest of a game's state.

use blake3::Hasher;
use serde::Serialize;

use super::{Placement, Play};

impl Play {
    pub(crate) fn hash_into(&self, hasher: &mut Hasher) {
        let (world, tree, host) = (&self.world, self.world.tree(), &self.host);
        feed(hasher, &(&self.clock, &self.controls, &self.events.sent, &self.store, &self.timers, &self.motions));
        feed(hasher, &(&self.groups, &self.lifetimes, &self.condemned, self.spawns, tree.len()));
        feed(hasher, &(host.camera, host.is_pointer_locked, host.has_quit, &world.gameplay().settings.tunables));
        feed(hasher, &(self.parts.state(), &self.sounds, &self.saved, &self.players));
        for (entity, depth) in tree.walk(None) {
            let (pose, is_enabled) = (world.pose(entity).map(Placement::of), world.is_enabled_self(entity));
            feed(hasher, &(entity, depth, tree.name(entity), pose, is_enabled, world.components(entity).as_deref()));
        }
        self.physics.hash_into(hasher);
    }
}

/// The encoding is the same on every machine, and gives the length of whatever can vary in length.
fn feed(hasher: &mut Hasher, value: &impl Serialize) {
    hasher.update(&postcard::to_stdvec(value).unwrap_or_default());
}
