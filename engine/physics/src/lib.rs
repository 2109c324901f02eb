//! Bodies, colliders, joints and characters, on Rapier.
