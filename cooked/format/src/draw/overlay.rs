//! What an editor adds to a picture, and the other ways that it can show a scene.

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::EntityId;

/// What a picture shows of each surface.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Shading {
    #[default]
    Lit,
    /// Its colour alone.
    Unlit,
    Wireframe,
    /// The way that it faces, with the world's X, Y and Z as red, green and blue.
    Normals,
}

/// What an editor draws over the scene.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overlay {
    pub grid: bool,
    pub outlined: Vec<EntityId>,
    /// Outlined more faintly.
    pub hovered: Vec<EntityId>,
    /// What others have selected, each with their colour in sRGB.
    pub shared: Vec<([u8; 3], Vec<EntityId>)>,
    /// Three vertices each, drawn in order.
    pub triangles: Vec<OverlayVertex>,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct OverlayVertex {
    /// From 0 to 1 across the picture, from its top left corner.
    pub position: [f32; 2],
    /// sRGB with alpha.
    pub color: [u8; 4],
}
