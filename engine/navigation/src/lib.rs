//! Where agents can walk, how they get there, and what they see.
//!
//! A [`Terrain`] keeps a [`Mesh`] in step with a world's colliders. Recast bakes it in tiles, so a door that closes
//! costs the tiles that it touches. A [`Crowd`] walks agents over it, and [`Senses`] watch for them.
//!
//! Whatever is done to several things is done in an order that only the game decides.

mod agent;
mod bake;
mod crowd;
mod mesh;
mod route;
mod senses;
mod terrain;

pub use agent::{AgentState, Destination};
pub use crowd::{Crowd, Tidings};
pub use mesh::Mesh;
pub use route::Route;
pub use senses::{Senses, Sighting};
pub use terrain::Terrain;
