//! Sobol's first two dimensions, shuffled and Owen-scrambled anew for each pixel and each decision along a path
//! (Burley, "Practical Hash-based Owen Scrambling").
//!
//! The first 2ⁿ samples of any one decision are evenly spread, and depend on nothing but the pixel.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Vec2, Vec3};

/// The largest number that a sample can be.
pub(crate) const BELOW_ONE: f32 = 1.0_f32.next_down();

pub(crate) struct Sampler {
    seeds: Rng,
    sample: u32,
}

impl Sampler {
    pub(crate) fn new(pixel: usize, sample: u32) -> Self {
        Self { seeds: Rng::with_seed(pixel as u64).fork(), sample }
    }

    pub(crate) fn number(&mut self) -> f32 {
        let index = self.shuffled();
        self.fraction(index)
    }

    pub(crate) fn pair(&mut self) -> Vec2 {
        let index = self.shuffled();
        Vec2::new(self.fraction(index), self.fraction(second_dimension(index)))
    }

    fn shuffled(&mut self) -> u32 {
        self.scramble(self.sample.reverse_bits()).reverse_bits()
    }

    /// The lowest bit of `digits` is the first after the point.
    fn fraction(&mut self, digits: u32) -> f32 {
        (self.scramble(digits).reverse_bits() >> 8) as f32 / (1 << 24) as f32
    }

    /// Laine and Karras's permutation, in which each bit depends only on those below it.
    fn scramble(&mut self, bits: u32) -> u32 {
        let seeded = bits.wrapping_add(self.seeds.u32(..));
        let factors = [0x6c50_b47c, 0xb82f_1e52, 0xc7af_e638, 0x8d22_f6e6];
        factors.into_iter().fold(seeded, |bits, factor| bits ^ bits.wrapping_mul(factor))
    }
}

/// Spreads a pair evenly over the directions whose cosine with `axis` is at least `lowest`.
pub(crate) fn on_cap(axis: Vec3, lowest: f32, random: Vec2) -> Vec3 {
    let (right, up) = axis.any_orthonormal_pair();
    let drop = random.y * (1.0 - lowest);
    let around = Vec2::from_angle(TAU * random.x) * (drop * (2.0 - drop)).max(0.0).sqrt();
    right * around.x + up * around.y + axis * (1.0 - drop)
}

/// Its generator matrix is Pascal's triangle modulo 2.
fn second_dimension(index: u32) -> u32 {
    let steps = [(1, 0x5555_5555), (2, 0x3333_3333), (4, 0x0f0f_0f0f), (8, 0x00ff_00ff), (16, 0x0000_ffff)];
    steps.into_iter().fold(index, |bits, (shift, mask)| bits ^ ((bits >> shift) & mask))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn sixteen_samples_fill_every_grid_of_sixteen_cells() {
        let mut samplers: Vec<_> = (0..16).map(|sample| Sampler::new(7, sample)).collect();
        for _decision in 0..8 {
            let points: Vec<_> = samplers.iter_mut().map(Sampler::pair).collect();
            for across in [1.0, 2.0, 4.0, 8.0, 16.0] {
                let cells = points.iter().map(|point| (point * Vec2::new(across, 16.0 / across)).as_uvec2());
                assert_eq!(cells.collect::<HashSet<_>>().len(), 16);
            }
        }
    }
}
