//! What is wrong with a scene. The flawed thing is left out, and comes back when it is mended.

use std::{collections::BTreeMap, mem};

use serde::{Deserialize, Serialize};
use weft_format::EntityId;
use weft_runtime::World;

use crate::shape::MAX_TRIANGLES;

/// More between two takings are dropped.
const MAX_PENDING: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
pub(crate) enum Flaw {
    #[error("is left out of physics, because it is more than 1000 km from the origin")]
    Far,
    #[error("was stopped, because its motion became infinite; check its mass and its joints")]
    Unstable,
    #[error("has no collider, because its shape is a point or a line; check its size and scale")]
    Thin,
    #[error("has no collider, because its shape reaches more than 1000 km or is not finite")]
    Huge,
    #[error("has no collider, because its mesh has over {MAX_TRIANGLES} triangles; use a hull, or a -col node")]
    Dense,
    #[error("has a Joint that joins nothing, because it has no RigidBody")]
    Bodiless,
    #[error("has a Joint whose target is its own body")]
    OwnTarget,
    #[error("has a Joint whose target is not in the scene")]
    NoTarget,
    #[error("has a Joint whose axis is zero")]
    NoAxis,
    #[error("has a Joint whose min is above its max")]
    Backwards,
    #[error("has a Joint whose anchor is more than 1000 km from the origin")]
    FarAnchor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Aspect {
    Body,
    Part,
    Joint,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Warnings {
    standing: BTreeMap<(EntityId, Aspect), Flaw>,
    pending: Vec<String>,
}

impl Warnings {
    /// Notes the outcome of building something. A flaw is told once, however long it lasts.
    pub(crate) fn note<T>(
        &mut self,
        world: &World,
        entity: EntityId,
        aspect: Aspect,
        outcome: Result<Option<T>, Flaw>,
    ) -> Option<T> {
        match outcome {
            Ok(built) => {
                self.standing.remove(&(entity, aspect));
                built
            }
            Err(flaw) => {
                if self.standing.insert((entity, aspect), flaw) != Some(flaw) {
                    self.tell(world, entity, flaw);
                }
                None
            }
        }
    }

    pub(crate) fn tell(&mut self, world: &World, entity: EntityId, flaw: Flaw) {
        if self.pending.len() < MAX_PENDING {
            self.pending.push(format!("{} {flaw}", world.tree().path(entity)));
        }
    }

    pub(crate) fn is_flawed(&self, entity: EntityId) -> bool {
        self.standing.range((entity, Aspect::Body)..=(entity, Aspect::Joint)).next().is_some()
    }

    pub(crate) fn take(&mut self) -> Vec<String> {
        mem::take(&mut self.pending)
    }
}
