//! Shadows: the sun's cascades and the spots' maps, as the layers of one depth texture.
//!
//! A layer is drawn again only when its place or the scene has changed. `lighting.wgsl` filters it, and avoids acne by
//! looking it up a little way off the surface.

use weft_format::{Lamp, schema::LightKind};

use super::{
    Recording, cleared_depth,
    shadow_fit::{ShadowMap, cascades},
    silhouette_program,
};
use crate::{
    Gpu,
    attachments::slice,
    camera::Camera,
    gpu::texture_descriptor,
    preset::Preset,
    program::{DEPTH_FORMAT, Depth, Layouts, Program, Target, Variant},
    scene::Scene,
    switches::Switches,
};

/// The length of `Lighting::shadows` in `lighting.wgsl`.
pub(crate) const MOST_SHADOWS: usize = Preset::HIGH.cascades + Preset::HIGH.spot_shadows;

/// Those of one frame.
pub(crate) struct ShadowMaps {
    pub(crate) layers: wgpu::TextureView,
    /// One for each layer that is in use. The cascades come first, and belong to the first lamp.
    pub(crate) maps: Vec<ShadowMap>,
}

impl ShadowMaps {
    pub(crate) fn cascades(&self) -> usize {
        self.maps.partition_point(|map| map.spot.is_none())
    }
}

pub(crate) struct Shadows {
    program: Program,
    camera_layout: wgpu::BindGroupLayout,
    array: wgpu::TextureView,
    layers: Vec<Layer>,
}

struct Layer {
    view: wgpu::TextureView,
    camera: Camera,
    /// The map, and the version of the scene, that it shows.
    contents: Option<(ShadowMap, u64)>,
}

impl Shadows {
    pub(crate) fn new(gpu: &Gpu, layouts: &Layouts) -> Self {
        let (program, camera_layout) = (silhouette_program(gpu, layouts, "shadow"), layouts.camera.clone());
        Self { program, camera_layout, array: array(gpu, 1, 1), layers: Vec::new() }
    }

    /// `lamps` are in the order of [`lighting::choose`](crate::lighting::choose).
    pub(crate) fn update(&mut self, recording: &mut Recording<'_>, scene: &Scene, lamps: &[Lamp]) -> ShadowMaps {
        let (gpu, preset) = (recording.gpu, recording.preset);
        let sun = lamps.first().filter(|lamp| lamp.is_sun() && lamp.light.shadows);
        let fit = |sun: &Lamp| Some(cascades(sun.direction, scene.bounds()?, &recording.view, &preset));
        let mut maps = sun.and_then(fit).unwrap_or_default();
        let spots =
            lamps.iter().enumerate().filter(|(_, lamp)| lamp.light.kind == LightKind::Spot && lamp.light.shadows);
        maps.extend(
            spots.take(preset.spot_shadows).map(|(index, lamp)| ShadowMap::of_spot(index, lamp, preset.shadow_side)),
        );
        self.reserve(gpu, maps.len(), preset.shadow_side);

        for (layer, map) in self.layers.iter_mut().zip(&maps) {
            let contents = Some((*map, scene.shadow_version()));
            if std::mem::replace(&mut layer.contents, contents) == contents {
                continue;
            }
            layer.camera.project(gpu, map.clip_from_world, map.origin.as_vec3());
            let mut pass = recording.pass("shadow", None, Some(cleared_depth(&layer.view, wgpu::StoreOp::Store)));
            layer.camera.bind(&mut pass);
            for draw in scene.shadow_casters(&map.sight()) {
                let target = Target { color: None, has_depth: true, samples: 1 };
                let plain = draw.silhouette(target, Switches::MASKED | Switches::BLENDED);
                // A spot shines out of a closed lamp, but a sun does not shine through a roof that has no top.
                let one_sided = plain.one_sided && map.spot.is_some();
                self.program.bind(&mut pass, Variant { depth: Depth::Write, one_sided, ..plain });
                draw.record(&mut pass);
            }
        }
        ShadowMaps { layers: self.array.clone(), maps }
    }

    fn reserve(&mut self, gpu: &Gpu, count: usize, side: u32) {
        if count > self.layers.len() || (count > 0 && self.array.texture().width() != side) {
            self.array = array(gpu, count as u32, side);
            let layer = |index| {
                let (view, camera) = (slice(self.array.texture(), index, 0), Camera::new(gpu, &self.camera_layout));
                Layer { view, camera, contents: None }
            };
            self.layers = (0..count as u32).map(layer).collect();
        }
    }
}

fn array(gpu: &Gpu, layers: u32, side: u32) -> wgpu::TextureView {
    let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
    let dimension = Some(wgpu::TextureViewDimension::D2Array);
    let mut descriptor = texture_descriptor("shadows", [side; 2], DEPTH_FORMAT, usage);
    (descriptor.size.depth_or_array_layers, descriptor.texture_binding_view_dimension) = (layers, dimension);
    gpu.device.create_texture(&descriptor).create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() })
}
