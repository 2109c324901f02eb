//! Materials on the device: bind group 1 of the shaders that draw meshes.

use std::{array, collections::HashMap, iter};

use bytemuck::{Pod, Zeroable};
use glam::Affine2;
use weft_format::{Alpha, Image, Material, TextureUse, Wrap};

use crate::{
    Gpu,
    gpu::binding,
    program::Features,
    texture::{self, Encoding},
};

/// Of each of [`Material::textures`].
const ENCODINGS: [Encoding; 5] = [Encoding::Srgb, Encoding::Linear, Encoding::Linear, Encoding::Srgb, Encoding::Linear];

#[derive(Clone)]
pub(crate) struct GpuMaterial {
    pub(crate) group: wgpu::BindGroup,
    pub(crate) features: Features,
}

/// `Material` in `mesh.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Uniform {
    color: [f32; 4],
    emissive: [f32; 3],
    cutoff: f32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    padding: f32,
    uv_rows: [[[f32; 4]; 2]; 5],
}

impl Uniform {
    fn of(material: &Material) -> Self {
        let rows = |texture: Option<TextureUse>| {
            let Affine2 { matrix2, translation } = texture.map_or(Affine2::IDENTITY, |texture| texture.transform);
            [0, 1].map(|row| [matrix2.x_axis[row], matrix2.y_axis[row], translation[row], 0.0])
        };
        Self {
            color: material.color,
            emissive: material.emissive,
            cutoff: if let Alpha::Mask(cutoff) = material.alpha { cutoff } else { 0.0 },
            metallic: material.metallic,
            roughness: material.roughness,
            normal_scale: material.normal_scale,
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
    samplers: HashMap<([Wrap; 2], bool), wgpu::Sampler>,
}

impl Materials {
    pub(crate) fn layout(gpu: &Gpu) -> wgpu::BindGroupLayout {
        let maps = ENCODINGS.iter().flat_map(|_| [binding::TEXTURE, binding::SAMPLER]);
        gpu.layout("material", wgpu::ShaderStages::FRAGMENT, iter::once(binding::UNIFORM).chain(maps))
    }

    pub(crate) fn new(gpu: &Gpu, layout: &wgpu::BindGroupLayout) -> Self {
        let white = Image { width: 1, height: 1, rgba: vec![u8::MAX; 4] };
        let blank = (texture::upload(gpu, &white, Encoding::Linear), gpu.device.create_sampler(&Default::default()));
        Self { gpu: gpu.clone(), layout: layout.clone(), blank, samplers: HashMap::new() }
    }

    pub(crate) fn untextured(&self, material: &Material) -> GpuMaterial {
        self.assemble(material, array::from_fn(|_| None))
    }

    /// An image is uploaded once for each encoding that `materials` read it in.
    pub(crate) fn upload(&mut self, materials: &[Material], images: &[Image]) -> Vec<GpuMaterial> {
        let mut views = HashMap::new();
        let upload_one = |material: &Material| {
            let maps = array::from_fn(|slot| {
                let (used, encoding) = (material.textures[slot]?, ENCODINGS[slot]);
                let upload = || texture::upload(&self.gpu, &images[used.image], encoding);
                let view = views.entry((used.image, encoding)).or_insert_with(upload).clone();
                Some((view, self.sampler(&used)))
            });
            self.assemble(material, maps)
        };
        materials.iter().map(upload_one).collect()
    }

    fn assemble(&self, material: &Material, maps: [Option<(wgpu::TextureView, wgpu::Sampler)>; 5]) -> GpuMaterial {
        let uniform = self.gpu.buffer_of("material", wgpu::BufferUsages::UNIFORM, &[Uniform::of(material)]);
        let resources = maps.iter().flat_map(|map| {
            let (view, sampler) = map.as_ref().unwrap_or(&self.blank);
            [wgpu::BindingResource::TextureView(view), wgpu::BindingResource::Sampler(sampler)]
        });
        GpuMaterial {
            group: self.gpu.bind(&self.layout, iter::once(uniform.as_entire_binding()).chain(resources)),
            features: Features {
                maps: maps.each_ref().map(Option::is_some),
                masked: matches!(material.alpha, Alpha::Mask(_)),
                blended: material.alpha == Alpha::Blend,
                unlit: material.unlit,
                one_sided: !material.double_sided,
                ..Features::default()
            },
        }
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
