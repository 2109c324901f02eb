//! Filtered look-ups in an image. There are no mipmaps: the samples of a pixel average what it covers.

use glam::{UVec2, Vec2, Vec4};
use weft_format::{Image, Wrap};

use crate::held::Held;

pub(crate) struct Texture {
    pub image: Held<Image>,
    pub wrap: [Wrap; 2],
    /// Whether bytes are sRGB.
    pub is_color: bool,
}

impl Texture {
    pub(crate) fn size(&self) -> UVec2 {
        UVec2::new(self.image.width, self.image.height)
    }

    pub(crate) fn texel(&self, x: i64, y: i64) -> Vec4 {
        let image = &*self.image;
        image.texel(wrapped(x, image.width, self.wrap[0]), wrapped(y, image.height, self.wrap[1]), self.is_color)
    }

    pub(crate) fn nearest(&self, uv: Vec2) -> Vec4 {
        self.filtered(uv, |_| [1.0])
    }

    pub(crate) fn bilinear(&self, uv: Vec2) -> Vec4 {
        self.filtered(uv, |past| [1.0 - past, past])
    }

    /// By a cubic B-spline, which hides the grid of a small image.
    pub(crate) fn smooth(&self, uv: Vec2) -> Vec4 {
        let outer = |nearness: f32| nearness.powi(3) / 6.0;
        let inner = |distance: f32| 2.0 / 3.0 - distance.powi(2) + distance.powi(3) / 2.0;
        self.filtered(uv, |past| [outer(1.0 - past), inner(past), inner(1.0 - past), outer(past)])
    }

    /// `kernel` weighs the nearest texels along one axis.
    fn filtered<const TAPS: usize>(&self, uv: Vec2, kernel: impl Fn(f32) -> [f32; TAPS]) -> Vec4 {
        let corner = uv * self.size().as_vec2() - (TAPS - 1) as f32 / 2.0;
        let (first, past) = (corner.floor().as_ivec2().as_i64vec2(), corner - corner.floor());
        let (across, down) = (kernel(past.x), kernel(past.y));
        let row = |y: i64| (first.x..).zip(across).map(|(x, weight)| self.texel(x, y) * weight).sum::<Vec4>();
        (first.y..).zip(down).map(|(y, weight)| row(y) * weight).sum()
    }
}

fn wrapped(index: i64, side: u32, wrap: Wrap) -> u32 {
    let side = i64::from(side);
    let inside = match wrap {
        _ if (0..side).contains(&index) => index,
        Wrap::Repeat => index.rem_euclid(side),
        Wrap::Mirror => index.rem_euclid(2 * side).min((-1 - index).rem_euclid(2 * side)),
        Wrap::Clamp => index.clamp(0, side - 1),
    };
    inside as u32
}
