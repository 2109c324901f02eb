//! How much light one bounce off GGX microfacets returns, integrated once into a table by roughness and angle.

use std::{array, sync::LazyLock};

use glam::{Vec2, Vec3};

use super::ggx::{Ggx, Reflection};

const SIDE: usize = 32;
const LAST: f32 = (SIDE - 1) as f32;
const SAMPLES: u32 = 512;

/// The parts that are multiplied by the reflectance head on, and by that at a grazing angle.
pub(super) fn albedo(ggx: &Ggx) -> Vec2 {
    // Columns go by the root of the cosine, since the albedo changes fastest near the horizon.
    static TABLE: LazyLock<[[Vec2; SIDE]; SIDE]> = LazyLock::new(|| {
        array::from_fn(|row| array::from_fn(|column| integrate(row as f32 / LAST, (column as f32 / LAST).powi(2))))
    });
    let [(row, down), (column, across)] = [ggx.roughness, ggx.cosine.sqrt()].map(|value| {
        let index = ((value * LAST) as usize).min(SIDE - 2);
        (index, value * LAST - index as f32)
    });
    let along = |row: &[Vec2; SIDE]| row[column].lerp(row[column + 1], across);
    along(&TABLE[row]).lerp(along(&TABLE[row + 1]), down)
}

/// Over Hammersley's points.
fn integrate(roughness: f32, cosine: f32) -> Vec2 {
    let to_eye = Vec3::new((1.0 - cosine * cosine).sqrt(), 0.0, cosine);
    let ggx = Ggx::new(Vec3::Z, roughness.max(1.0 / LAST), to_eye);
    let point =
        |index: u32| Vec2::new(index.reverse_bits() as f32 / u32::MAX as f32, (index as f32 + 0.5) / SAMPLES as f32);
    let parts = (0..SAMPLES).filter_map(|index| {
        let Reflection { value, density, grazing } = ggx.reflection(ggx.sample(point(index))?);
        Some(Vec2::new(1.0 - grazing, grazing) * value / density)
    });
    parts.sum::<Vec2>() / SAMPLES as f32
}
