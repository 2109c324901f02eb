//! Keeping a guest's copy of a scene in step with its host's.
//!
//! Every few ticks a [`Herald`] says what has changed: one [`News`] for everyone in the scene, and an [`Aside`] for each.
//! They must arrive in order and complete. The guest runs no script. It glides from one to the next, plays clips, sounds,
//! particles and UI by itself, and runs its own character ahead.

mod herald;
mod mirror;
mod prediction;
mod tracks;

use std::sync::Arc;

use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};
use weft_animation::Recital;
use weft_format::{Components, Edit, EntityId};
use weft_physics::Stance;

pub use self::herald::Herald;
pub(crate) use self::mirror::Mirror;
use self::tracks::{Moves, Tracks};
use crate::play::{Direction, Gait, Scalar, Slot, Sounding};

pub const TICKS_PER_NEWS: u64 = 3;

#[derive(Default, Serialize, Deserialize)]
pub struct News {
    /// If there are any, this is the whole scene, and takes the place of the last.
    tracks: Option<Tracks>,
    structure: Vec<Edit>,
    looks: Vec<Look>,
    moves: Moves,
    recitals: Vec<(EntityId, Recital, f64)>,
    /// Each with whether it starts afresh.
    sounds: Vec<(Slot, Option<(Sounding, bool)>)>,
    echoes: Vec<Direction>,
    state: StateChanges,
    time_scale: f64,
    is_pointer_locked: bool,
}

/// What only one player is told.
#[derive(Default, Serialize, Deserialize)]
pub struct Aside {
    /// How many of the guest's inputs the host has used up.
    pub inputs_taken: u64,
    looks: Vec<Look>,
    state: StateChanges,
    camera: Option<EntityId>,
    own: Option<Own>,
}

type StateChanges = Vec<(Arc<str>, Option<Scalar>)>;

#[derive(Serialize, Deserialize)]
struct Look {
    entity: EntityId,
    components: Components,
    is_enabled: bool,
}

/// A player's character, exactly.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Own {
    character: EntityId,
    position: DVec3,
    rotation: DQuat,
    /// `None` while their input does not move it, or not in a way that a guest can tell.
    gait: Option<Gait>,
    stance: Option<Stance>,
    /// Whether their camera is their own, and so is to keep up with the prediction.
    leads_camera: bool,
}
