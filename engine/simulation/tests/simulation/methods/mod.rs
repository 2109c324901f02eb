//! The methods of `world`. A test covers those that it both calls and has in its name.

mod finding;
mod hierarchy;
mod input;
mod life;
mod motion;
mod physics;
mod session;
mod state;
mod transforms;

pub(crate) const SOURCES: [&str; 9] = [
    include_str!("finding.rs"),
    include_str!("hierarchy.rs"),
    include_str!("input.rs"),
    include_str!("life.rs"),
    include_str!("motion.rs"),
    include_str!("physics.rs"),
    include_str!("session.rs"),
    include_str!("state.rs"),
    include_str!("transforms.rs"),
];
