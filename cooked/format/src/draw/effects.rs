//! What a picture has besides surfaces: particles, portals, game UI, and an editor's marks on the ground.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec2, Vec3, Vec4};

use crate::{Image, Vista};

/// Two are equal only if they share their parts, so comparing costs nothing.
#[derive(Clone, Debug, Default)]
pub struct Effects {
    pub sprays: Option<Arc<[Spray]>>,
    pub vistas: Option<Arc<[Vista]>>,
    pub hud: Option<Arc<Hud>>,
    pub decals: Option<Arc<Decals>>,
}

/// The particles of one emitter.
#[derive(Clone, Debug)]
pub struct Spray {
    pub origin: DVec3,
    pub sprites: Vec<Sprite>,
    /// With none, each is a soft dot.
    pub texture: Option<Arc<Image>>,
    pub is_additive: bool,
}

/// A square that faces the eye.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Sprite {
    /// From its spray's origin, along the world's axes.
    pub position: Vec3,
    pub size: f32,
    /// Linear light, and opacity.
    pub color: [f32; 4],
    /// In radians.
    pub angle: f32,
}

/// Game UI, laid out for a picture of `size` pixels. It is stretched to any other.
#[derive(Clone, Debug, Default)]
pub struct Hud {
    pub size: Vec2,
    /// From back to front.
    pub panels: Vec<Panel>,
}

/// A rectangle with round corners.
#[derive(Clone, Debug)]
pub struct Panel {
    pub area: Rect,
    /// Nothing outside this is drawn.
    pub clip: Rect,
    /// Linear, with opacity. It multiplies the image.
    pub color: Vec4,
    pub radius: f32,
    pub border: f32,
    pub border_color: Vec4,
    /// With the part of it to show, from 0 to 1.
    pub image: Option<(Arc<Image>, Rect)>,
}

/// From the top left corner to the bottom right.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub min: Vec2,
    pub max: Vec2,
}

/// Flat colours that lie in the scene, and are hidden by what is in front of them.
#[derive(Clone, Debug, Default)]
pub struct Decals {
    pub triangles: Vec<WorldVertex>,
    pub lines: Vec<WorldVertex>,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct WorldVertex {
    pub position: Vec3,
    /// sRGB with alpha.
    pub color: [u8; 4],
}

impl PartialEq for Effects {
    fn eq(&self, other: &Self) -> bool {
        fn is_same<T: ?Sized>(own: &Option<Arc<T>>, other: &Option<Arc<T>>) -> bool {
            own.as_ref().zip(other.as_ref()).map_or(own.is_some() == other.is_some(), |(a, b)| Arc::ptr_eq(a, b))
        }
        is_same(&self.sprays, &other.sprays)
            && is_same(&self.vistas, &other.vistas)
            && is_same(&self.hud, &other.hud)
            && is_same(&self.decals, &other.decals)
    }
}

impl Panel {
    pub fn filled(area: Rect, color: Vec4) -> Self {
        Self { area, clip: Rect::EVERYWHERE, color, radius: 0.0, border: 0.0, border_color: Vec4::ZERO, image: None }
    }

    pub fn outline(area: Rect, border: f32, border_color: Vec4) -> Self {
        Self { border, border_color, ..Self::filled(area, Vec4::ZERO) }
    }

    /// For a picture that is shown in `frame` of a larger one.
    pub fn inside(&self, frame: Rect) -> Self {
        let moved = |area: Rect| area.map(|corner| corner + frame.min);
        Self { area: moved(self.area), clip: moved(self.clip).intersection(frame), ..self.clone() }
    }

    pub fn rounded(self, radius: f32) -> Self {
        Self { radius, ..self }
    }
}

impl Rect {
    pub const UNIT: Self = Self { min: Vec2::ZERO, max: Vec2::ONE };
    pub const EVERYWHERE: Self = Self { min: Vec2::splat(-1e9), max: Vec2::splat(1e9) };

    pub fn at(min: Vec2, size: Vec2) -> Self {
        Self { min, max: min + size }
    }

    pub fn around(center: Vec2, size: Vec2) -> Self {
        Self::at(center - size / 2.0, size)
    }

    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    pub fn center(self) -> Vec2 {
        self.min.midpoint(self.max)
    }

    pub fn is_empty(self) -> bool {
        !self.max.cmpgt(self.min).all()
    }

    pub fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }

    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// With each side moved outwards.
    pub fn grown(self, by: Vec2) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    /// With both corners changed.
    pub fn map(self, change: impl Fn(Vec2) -> Vec2) -> Self {
        Self { min: change(self.min), max: change(self.max) }
    }
}
