//! What has happened to a world, for a simulation that must keep up with it at the cost of just that.

use serde::{Deserialize, Serialize};
use weft_format::{EntityId, schema::ComponentId};

use crate::World;

/// The lists are in the order of events.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Journal {
    /// Each entity that came, went, got another ancestor, or began or ceased to be enabled. It may repeat.
    pub rearranged: Vec<EntityId>,
    /// Each component that was added, removed or set, apart from `Transform`. It may repeat.
    pub edited: Vec<(EntityId, ComponentId)>,
    /// Each entity whose pose, or an ancestor's, was set.
    pub placed: Vec<EntityId>,
}

impl World {
    /// What has happened since the last call. A world keeps no journal before the first, or after [`World::load`].
    pub fn take_journal(&mut self) -> Journal {
        self.journals_taken += 1;
        self.journal.replace(Journal::default()).unwrap_or_default()
    }
}
