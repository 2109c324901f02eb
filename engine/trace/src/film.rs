//! A camera that averages samples from all over each pixel.

use glam::{DVec2, UVec2, Vec3};
use rayon::prelude::*;
use weft_format::{Image, Viewpoint};

use crate::{ray::Ray, sampler::Sampler};

pub struct Film {
    viewpoint: Viewpoint,
    size: UVec2,
    samples: u32,
    sums: Vec<Vec3>,
}

impl Film {
    const LONGEST_SIDE: u32 = 16_384;

    /// Each side is kept between 1 and 16,384 pixels.
    pub fn new(viewpoint: Viewpoint, size: [u32; 2]) -> Self {
        let size = UVec2::from(size.map(|side| side.clamp(1, Self::LONGEST_SIDE)));
        Self { viewpoint, size, samples: 0, sums: vec![Vec3::ZERO; size.element_product() as usize] }
    }

    /// How many each pixel has had.
    pub fn samples(&self) -> u32 {
        self.samples
    }

    /// Linear light in half floats. It is black until the first sample.
    pub fn image(&self) -> Image {
        let samples = self.samples.max(1) as f32;
        Image::from_light(self.size.x, self.size.y, self.sums.iter().map(|sum| (sum / samples).extend(1.0)))
    }

    pub(crate) fn add(&mut self, light_along: impl Fn(Ray, &mut Sampler) -> Vec3 + Sync) {
        let Self { viewpoint, size, samples, .. } = *self;
        self.sums.par_chunks_mut(size.x as usize).enumerate().for_each(|(y, row)| {
            for (x, sum) in row.iter_mut().enumerate() {
                let mut sampler = Sampler::new(y * size.x as usize + x, samples);
                let pixel = DVec2::new(x as f64, y as f64) + sampler.pair().as_dvec2();
                let (origin, direction) = viewpoint.ray(pixel, size.as_dvec2());
                // Near and far are depths, not distances.
                let slant = direction.dot(viewpoint.forward()).recip();
                let (near, far) = (viewpoint.near * slant, viewpoint.far * slant);
                let ray = Ray { origin, direction, near, far, culls: true };
                let light = light_along(ray, &mut sampler);
                if light.is_finite() {
                    *sum += light;
                }
            }
        });
        self.samples = samples.saturating_add(1);
    }
}
