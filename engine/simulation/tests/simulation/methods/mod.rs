//! The methods of `world`. A test covers those that it both calls and has in its name.

mod animation;
mod finding;
mod hierarchy;
mod input;
mod life;
mod motion;
mod navigation;
mod packages;
mod particles;
mod physics;
mod players;
mod saved;
mod session;
mod sound;
mod state;
mod timelines;
mod transforms;
mod ui;

pub(crate) const SOURCES: [&str; 18] = [
    include_str!("packages.rs"),
    include_str!("players.rs"),
    include_str!("saved.rs"),
    include_str!("animation.rs"),
    include_str!("navigation.rs"),
    include_str!("particles.rs"),
    include_str!("sound.rs"),
    include_str!("timelines.rs"),
    include_str!("ui.rs"),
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
