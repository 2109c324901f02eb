//! The light that the sky casts: spherical harmonics for matt surfaces, and a cube map for glossy ones.
//!
//! Each level of the cube is the sky as one roughness reflects it, by filtered importance sampling of GGX. A gradient is
//! first painted as a panorama. Turning the sky or changing its intensity filters nothing again.

use std::{array, f32::consts::PI, iter, sync::Arc};

use glam::{Vec2, Vec3};
use weft_format::{
    Cooked, Image, Loaded,
    schema::{Sky, SkyKind},
};

use super::{Filter, PANORAMA_SOURCE, Recording, filter::Inputs};
use crate::{
    Gpu,
    attachments::slice,
    gpu::texture_descriptor,
    program::{LIGHT_FORMAT, Layouts},
    texture,
};

/// Pixels along a side of the cube's last level.
const ROUGHEST_SIDE: u32 = 8;
const GRADIENT_SIZE: [u32; 2] = [256, 128];

enum Source {
    /// Unturned, and at an intensity of 1.
    Gradient(Sky),
    Panorama(Arc<Image>),
}

pub(crate) struct FilteredSky {
    source: Source,
    /// Its left and right edges meet.
    pub(super) panorama: wgpu::TextureView,
    pub(crate) cube: wgpu::TextureView,
    /// The factors of `harmonic_terms` that give what a white matt surface shows.
    pub(crate) harmonics: [Vec3; 9],
}

pub(crate) struct SkyLight {
    filter: Filter,
    pub(super) filtered: Option<FilteredSky>,
}

impl SkyLight {
    pub(crate) fn new(gpu: &Gpu, layouts: &Layouts) -> Self {
        let filter = Filter::new(gpu, layouts, "reflection", &[PANORAMA_SOURCE, include_str!("sky_light.wgsl")]);
        Self { filter: filter.wrapping(gpu), filtered: None }
    }

    pub(crate) fn update(&mut self, recording: &mut Recording<'_>, sky: &Sky, loaded: &Loaded) -> &FilteredSky {
        let panorama =
            sky.image.filter(|_| sky.kind == SkyKind::Image).and_then(|id| loaded.get(id)).and_then(Cooked::image);
        let plain = Sky { rotation: 0.0, intensity: 1.0, blur: 0.0, ..*sky };
        let source = panorama.map_or(Source::Gradient(plain), |image| Source::Panorama(image.clone()));
        self.filtered.take_if(|filtered| !filtered.source.is_same(&source));
        self.filtered.get_or_insert_with(|| FilteredSky::new(recording, &mut self.filter, source))
    }
}

impl Source {
    fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Gradient(own), Self::Gradient(other)) => own == other,
            (Self::Panorama(own), Self::Panorama(other)) => Arc::ptr_eq(own, other),
            _ => false,
        }
    }
}

impl FilteredSky {
    fn new(recording: &mut Recording<'_>, filter: &mut Filter, source: Source) -> Self {
        let gpu = recording.gpu;
        let (image, side) = match &source {
            Source::Gradient(sky) => (&Arc::new(paint(sky)), 64),
            Source::Panorama(image) => (image, 256),
        };
        let (panorama, harmonics) = (texture::upload(gpu, image, true), harmonics(&image.fitted(128, true)));

        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
        let (dimension, last) = (Some(wgpu::TextureViewDimension::Cube), (side / ROUGHEST_SIDE).ilog2());
        let mut descriptor = texture_descriptor("sky", [side; 2], LIGHT_FORMAT, usage);
        (descriptor.size.depth_or_array_layers, descriptor.texture_binding_view_dimension) = (6, dimension);
        let cube = gpu.device.create_texture(&wgpu::TextureDescriptor { mip_level_count: last + 1, ..descriptor });
        for (level, face) in (0..=last).flat_map(|level| (0..6).map(move |face| (level, face))) {
            // `reflection` in `sky_light.wgsl` takes this apart.
            let number = face + 8 * level + 64 * last;
            filter.run(recording, Inputs { number, ..(&panorama).into() }, &slice(&cube, face, level));
        }
        let cube = cube.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() });
        Self { source, panorama, cube, harmonics }
    }

    pub(super) fn is_panorama(&self) -> bool {
        matches!(self.source, Source::Panorama(_))
    }
}

fn paint(sky: &Sky) -> Image {
    let [width, height] = GRADIENT_SIZE;
    let color = |row: u32| sky.gradient(((row as f32 + 0.5) / height as f32 * PI).cos()).extend(1.0);
    Image::from_light(width, height, (0..height).flat_map(|row| iter::repeat_n(color(row), width as usize)))
}

/// The polynomials of the first three bands, as in `sky_diffuse` in `lighting.wgsl`.
fn harmonic_terms(Vec3 { x, y, z }: Vec3) -> [f32; 9] {
    [1.0, x, y, z, x * y, y * z, z * x, x * x - z * z, 3.0 * y * y - 1.0]
}

fn harmonics(panorama: &Image) -> [Vec3; 9] {
    /// For each term: one over its mean square on the sphere, times what a cosine lobe leaves of its band.
    const FACTORS: [f32; 9] = [1.0, 2.0, 2.0, 2.0, 3.75, 3.75, 3.75, 0.9375, 0.3125];

    // A grid of its own, since a panorama may be as coarse as one pixel.
    let (sky, size) = (Sky::default(), Vec2::new(128.0, 64.0));
    let (mut sums, mut area) = ([Vec3::ZERO; 9], 0.0);
    for (x, y) in (0..size.y as u32).flat_map(|y| (0..size.x as u32).map(move |x| (x, y))) {
        let place = (Vec2::new(x as f32, y as f32) + 0.5) / size;
        let texel =
            panorama.texel((place.x * panorama.width as f32) as u32, (place.y * panorama.height as f32) as u32, true);
        let weight = (place.y * PI).sin();
        area += weight;
        for (sum, term) in sums.iter_mut().zip(harmonic_terms(sky.direction_at(place))) {
            *sum += texel.truncate() * (term * weight);
        }
    }
    array::from_fn(|term| sums[term] * (FACTORS[term] / area))
}
