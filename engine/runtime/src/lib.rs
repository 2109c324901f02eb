//! The running world: a snapshot brought to life, and kept current by patches.
//!
//! The same [`World`] lies under the editor's viewport and every player. Nothing here knows about Automerge, USD or
//! the GPU.

mod drawing;
mod ids;
mod journal;
mod octree;
mod picking;
mod pose;
mod posture;
mod problems;
mod saved;
mod tiles;
mod trail;
mod versions;
mod world;

pub use ids::{IdHasher, IdMap, IdSet};
pub use journal::Journal;
pub use picking::{Hit, Ray};
pub use pose::LocalPose;
pub use problems::Problems;
pub use trail::Trail;
pub use versions::Watch;
pub use world::{TICKS_PER_SECOND, World};

#[cfg(test)]
mod tests;
