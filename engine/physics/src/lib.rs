//! Bodies, colliders, joints and characters, on Rapier.
//!
//! [`Physics`] mirrors a [`World`](weft_runtime::World). It learns of changes from the world's journal, and writes back
//! the poses of the bodies that are awake, so a tick costs what moves in it. Whatever it does to several entities, it
//! does in an order that only the game decides, and never in that of a hash map.
//!
//! Its interface is in the world's space, in metres and degrees. Nothing here knows about scripts.

mod body;
mod cast;
mod character;
mod contacts;
mod drive;
mod error;
mod joint;
mod nesting;
mod part;
mod physics;
mod query;
mod saved;
mod shape;
mod space;
mod spec;
mod step;
mod triangles;
mod warnings;
mod wire;

pub use body::Motion;
pub use character::{Movement, Stance};
pub use contacts::{Contact, ContactKind};
pub use drive::Drive;
pub use error::PhysicsError;
pub use physics::Physics;
pub use query::Hit;
pub use saved::Engine;
pub use triangles::solid_triangles;
pub use wire::{Wire, WireKind, wireframe};
