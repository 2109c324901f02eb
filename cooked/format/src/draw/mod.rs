//! What a world hands to whatever draws, traces, measures or picks it.
//!
//! The rules of what shows are here and not in a renderer, so that the rasteriser and the path tracer agree.

mod bounds;
mod drawable;
mod effects;
mod environment;
mod lamp;
mod overlay;
mod surface;
mod viewpoint;
mod vista;

pub use self::{
    bounds::Bounds,
    drawable::{Drawable, Pose, Posture},
    effects::{Decals, Effects, Hud, Panel, Rect, Spray, Sprite, WorldVertex},
    environment::Environment,
    lamp::Lamp,
    overlay::{Overlay, OverlayVertex, Shading},
    surface::{ImageKey, Look, LookKey, MeshKey, Refinish, Surface, grid_shade},
    viewpoint::Viewpoint,
    vista::{Scenery, Vista},
};
