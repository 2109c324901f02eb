//! One tick of a game: scripts, motion and physics over a world.
