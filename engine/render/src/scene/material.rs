//! Materials on the device: bind group 1 of the shaders that draw meshes.

use std::{collections::HashMap, iter};

use bytemuck::{Pod, Zeroable};
use glam::Affine2;
use weft_format::{Alpha, AssetId, ImageKey, Look, Map, Material, TextureUse, Wrap};

use crate::{Gpu, gpu::binding, switches::Switches, texture};

/// A blended surface casts a shadow where it is at least this solid.
const BLEND_CUTOFF: f32 = 0.5;

pub(super) struct GpuMaterial {
    pub(super) group: wgpu::BindGroup,
    pub(super) switches: Switches,
    pub(super) double_sided: bool,
    /// Whether most light passes through it.
    pub(super) is_clear: bool,
}

/// `Material` in `material.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Uniform {
    color: [f32; 4],
    emissive: [f32; 3],
    cutoff: f32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    coat: f32,
    coat_roughness: f32,
    coat_normal_scale: f32,
    transmission: f32,
    reflectance: f32,
    ior: f32,
    grid: f32,
    padding: f32,
    uv_rows: [[[f32; 4]; 2]; Map::COUNT],
}

impl Uniform {
    fn of(material: &Material, grid: f32) -> Self {
        let rows = |texture: Option<TextureUse>| {
            let TextureUse { transform: Affine2 { matrix2, translation }, second_uvs, .. } =
                texture.unwrap_or_default();
            [0, 1].map(|row| [matrix2.x_axis[row], matrix2.y_axis[row], translation[row], f32::from(second_uvs)])
        };
        Self {
            color: material.color,
            emissive: material.emissive,
            cutoff: if let Alpha::Mask(cutoff) = material.alpha { cutoff } else { BLEND_CUTOFF },
            metallic: material.metallic,
            roughness: material.roughness,
            normal_scale: material.normal_scale,
            occlusion_strength: material.occlusion_strength,
            coat: material.clearcoat,
            coat_roughness: material.clearcoat_roughness,
            coat_normal_scale: material.clearcoat_normal_scale,
            transmission: material.transmission,
            reflectance: material.reflectance(),
            ior: material.ior,
            grid,
            padding: 0.0,
            uv_rows: material.textures.map(rows),
        }
    }
}

/// Uploads materials, and holds what they share.
pub(crate) struct Materials {
    gpu: Gpu,
    layout: wgpu::BindGroupLayout,
    /// Fills the bindings of absent textures. It is never sampled.
    blank: (wgpu::TextureView, wgpu::Sampler),
    /// An image is uploaded once as colour, and once as plain numbers, if it is used as both.
    images: HashMap<(ImageKey, bool), wgpu::TextureView>,
    samplers: HashMap<([Wrap; 2], bool), wgpu::Sampler>,
}

impl Materials {
    pub(crate) fn layout(gpu: &Gpu) -> wgpu::BindGroupLayout {
        let maps = Map::ALL.iter().flat_map(|_| [binding::TEXTURE, binding::SAMPLER]);
        gpu.layout("material", wgpu::ShaderStages::FRAGMENT, iter::once(binding::UNIFORM).chain(maps))
    }

    pub(super) fn new(gpu: &Gpu, layout: &wgpu::BindGroupLayout) -> Self {
        let blank = texture::empty(gpu, "blank", [1, 1], wgpu::TextureFormat::Rgba8Unorm);
        let blank = (blank, gpu.device.create_sampler(&Default::default()));
        Self { gpu: gpu.clone(), layout: layout.clone(), blank, images: HashMap::new(), samplers: HashMap::new() }
    }

    pub(super) fn upload(&mut self, Look { material, images, grid }: &Look<'_>) -> GpuMaterial {
        let maps = Map::ALL.map(|map| {
            let (used, (key, image)) = material.texture(map).zip(images[map as usize])?;
            let upload = || texture::upload(&self.gpu, image, map.is_color());
            Some((self.images.entry((key, map.is_color())).or_insert_with(upload).clone(), self.sampler(&used)))
        });
        let uniform = self.gpu.buffer_of("material", wgpu::BufferUsages::UNIFORM, &[Uniform::of(material, *grid)]);
        let resources = maps.iter().flat_map(|map| {
            let (view, sampler) = map.as_ref().unwrap_or(&self.blank);
            [wgpu::BindingResource::TextureView(view), wgpu::BindingResource::Sampler(sampler)]
        });
        let plain = Switches::MASKED.when(matches!(material.alpha, Alpha::Mask(_)))
            | Switches::BLENDED.when(material.alpha == Alpha::Blend)
            | Switches::UNLIT.when(material.unlit)
            | Switches::RULED.when(*grid > 0.0)
            | Switches::COATED.when(material.clearcoat > 0.0)
            | Switches::TRANSMISSIVE.when(material.transmission > 0.0 && !material.unlit);
        let present = Map::ALL.into_iter().filter(|&map| maps[map as usize].is_some());
        GpuMaterial {
            group: self.gpu.bind(&self.layout, iter::once(uniform.as_entire_binding()).chain(resources)),
            switches: present.fold(plain, |switches, map| switches | Switches::of_map(map)),
            double_sided: material.double_sided,
            is_clear: material.transmission > 0.5 && material.texture(Map::Transmission).is_none(),
        }
    }

    pub(super) fn forget(&mut self, assets: &[AssetId]) {
        let is_theirs =
            |key: &ImageKey| matches!(key, ImageKey::Model(it, _) | ImageKey::Asset(it) if assets.contains(it));
        self.images.retain(|(key, _), _| !is_theirs(key));
    }

    fn sampler(&mut self, used: &TextureUse) -> wgpu::Sampler {
        let create = || {
            let [address_mode_u, address_mode_v] = used.wrap.map(|wrap| match wrap {
                Wrap::Repeat => wgpu::AddressMode::Repeat,
                Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
                Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
            });
            self.gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u,
                address_mode_v,
                mag_filter: if used.nearest { wgpu::FilterMode::Nearest } else { wgpu::FilterMode::Linear },
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                // Anisotropy needs linear filters, and is too slow in software.
                anisotropy_clamp: if used.nearest || self.gpu.is_software() { 1 } else { 8 },
                ..Default::default()
            })
        };
        self.samplers.entry((used.wrap, used.nearest)).or_insert_with(create).clone()
    }
}
