//! Picks the bright parts of a panorama, from a grid of cells laid end to end by their light.
//!
//! Only light above the mean counts, since the material's own samples find the rest well enough (Karlík and others,
//! "MIS Compensation").

use std::f32::consts::PI;

use glam::{UVec2, Vec2};
use rayon::prelude::*;

use crate::{sampler::BELOW_ONE, texture::Texture};

const MOST_CELLS: UVec2 = UVec2::new(512, 256);

pub(super) struct Beacons {
    /// The panorama's brightness, over the whole sphere.
    pub mean: f32,
    cells: UVec2,
    /// Where each cell's share starts, in rows from the top, and then where the last one ends.
    starts: Vec<f64>,
    total: f64,
}

impl Beacons {
    pub(super) fn new(panorama: &Texture) -> Self {
        let cells = panorama.size().min(MOST_CELLS);
        let measure = |index: u32| {
            let cell = UVec2::new(index % cells.x, index / cells.x);
            let area = (PI * (cell.y as f32 + 0.5) / cells.y as f32).sin();
            (f64::from(brightness(panorama, cell, cells)), f64::from(area))
        };
        let measured: Vec<(f64, f64)> = (0..cells.element_product()).into_par_iter().map(measure).collect();
        let area: f64 = measured.iter().map(|(_, area)| area).sum();
        let mean = measured.iter().map(|(brightness, area)| brightness * area).sum::<f64>() / area;
        let (mut starts, mut total) = (vec![0.0], 0.0);
        for (brightness, area) in measured {
            total += (brightness - mean).max(0.0) * area;
            starts.push(total);
        }
        Self { mean: mean as f32, cells, starts, total }
    }

    /// A place in the panorama, and the density there. `None` if it is even all over.
    pub(super) fn sample(&self, random: Vec2) -> Option<(Vec2, f32)> {
        let mark = f64::from(random.x) * self.total;
        let index = self.starts.partition_point(|&start| start <= mark).checked_sub(1)?;
        let (start, end) = (self.starts[index], *self.starts.get(index + 1)?);
        let within = random.with_x((((mark - start) / (end - start)) as f32).min(BELOW_ONE));
        let cell = UVec2::new(index as u32 % self.cells.x, index as u32 / self.cells.x);
        let place = (cell.as_vec2() + within) / self.cells.as_vec2();
        Some((place, self.density_in(index, place)))
    }

    /// For each steradian.
    pub(super) fn density(&self, place: Vec2) -> f32 {
        let cell = (place * self.cells.as_vec2()).as_uvec2().min(self.cells - 1);
        self.density_in((cell.y * self.cells.x + cell.x) as usize, place)
    }

    fn density_in(&self, index: usize, place: Vec2) -> f32 {
        let chance = (self.starts[index + 1] - self.starts[index]) / self.total.max(f64::MIN_POSITIVE);
        let steradians = 2.0 * PI * PI * (PI * place.y).sin().max(f32::EPSILON) / self.cells.element_product() as f32;
        chance as f32 / steradians
    }
}

/// Takes in the texels around the cell too, since filtering spreads their light into it.
fn brightness(panorama: &Texture, cell: UVec2, cells: UVec2) -> f32 {
    let [first, last] =
        [cell, cell + 1].map(|edge| edge.as_i64vec2() * panorama.size().as_i64vec2() / cells.as_i64vec2());
    let texels = (first.y - 1..=last.y).flat_map(|y| (first.x - 1..=last.x).map(move |x| panorama.texel(x, y)));
    let sum: f32 = texels.map(|texel| texel.truncate().max_element()).filter(|level| level.is_finite()).sum();
    sum / (last - first + 2).element_product() as f32
}
