//! A shader, and the pipelines that are built from it as they are first needed.

use std::collections::HashMap;

use crate::Gpu;

pub(crate) const SAMPLES: u32 = 4;
pub(crate) const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
pub(crate) const MASK_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::R8Unorm;

/// The layouts of the bind groups that passes share.
pub(crate) struct Layouts {
    pub(crate) camera: wgpu::BindGroupLayout,
    pub(crate) material: wgpu::BindGroupLayout,
}

/// What a pipeline draws into.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Target {
    /// Multisampled colour of this format, and depth.
    Picture(wgpu::TextureFormat),
    ShadowMap,
    Mask,
}

/// Greater depths are nearer.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Depth {
    Write,
    Test,
    Ignore,
}

/// What is switched on in a pipeline. Work that is switched off is compiled out of its shader.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Features {
    /// In the order of [`weft_format::Material::textures`].
    pub(crate) maps: [bool; 5],
    pub(crate) masked: bool,
    pub(crate) blended: bool,
    pub(crate) unlit: bool,
    pub(crate) one_sided: bool,
    pub(crate) mirrored: bool,
    pub(crate) shadowed: bool,
}

impl Features {
    pub(crate) fn blended() -> Self {
        Self { blended: true, ..Self::default() }
    }

    /// Only what decides the pixels that a mesh covers.
    pub(crate) fn silhouette(self) -> Self {
        let maps = [self.masked && self.maps[0], false, false, false, false];
        Self { maps, masked: self.masked, ..Self::default() }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    pub(crate) target: Target,
    pub(crate) depth: Depth,
    pub(crate) features: Features,
}

impl Variant {
    /// The overrides in `common.wgsl`.
    fn constants(&self) -> [(&'static str, f64); 11] {
        let Features { maps, masked, blended, unlit, mirrored, shadowed, .. } = self.features;
        let switches = [
            ("COLOR_MAP", maps[0]),
            ("FINISH_MAP", maps[1]),
            ("NORMAL_MAP", maps[2]),
            ("EMISSIVE_MAP", maps[3]),
            ("OCCLUSION_MAP", maps[4]),
            ("MASKED", masked),
            ("BLENDED", blended),
            ("UNLIT", unlit),
            ("MIRRORED", mirrored),
            ("SHADOWED", shadowed),
            ("TARGET_ENCODES", matches!(self.target, Target::Picture(format) if format.has_srgb_suffix())),
        ];
        switches.map(|(name, on)| (name, f64::from(u8::from(on))))
    }

    fn color(&self) -> Option<wgpu::ColorTargetState> {
        let format = match self.target {
            Target::Picture(format) => format,
            Target::Mask => MASK_FORMAT,
            Target::ShadowMap => return None,
        };
        let blend = self.features.blended.then_some(wgpu::BlendState::ALPHA_BLENDING);
        Some(wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::ALL })
    }

    fn depth_stencil(&self) -> Option<wgpu::DepthStencilState> {
        (self.target != Target::Mask).then(|| wgpu::DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(self.depth == Depth::Write),
            depth_compare: Some(match self.depth {
                Depth::Write | Depth::Test => wgpu::CompareFunction::GreaterEqual,
                Depth::Ignore => wgpu::CompareFunction::Always,
            }),
            stencil: Default::default(),
            bias: Default::default(),
        })
    }

    fn primitive(&self) -> wgpu::PrimitiveState {
        wgpu::PrimitiveState {
            front_face: if self.features.mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
            cull_mode: self.features.one_sided.then_some(wgpu::Face::Back),
            ..Default::default()
        }
    }

    fn multisample(&self) -> wgpu::MultisampleState {
        let count = if matches!(self.target, Target::Picture(_)) { SAMPLES } else { 1 };
        wgpu::MultisampleState { count, ..Default::default() }
    }
}

pub(crate) type VertexBuffers = &'static [Option<wgpu::VertexBufferLayout<'static>>];

pub(crate) struct Program {
    label: &'static str,
    device: wgpu::Device,
    module: wgpu::ShaderModule,
    layout: wgpu::PipelineLayout,
    buffers: VertexBuffers,
    pipelines: HashMap<Variant, wgpu::RenderPipeline>,
}

impl Program {
    /// `sources` follow `common.wgsl`, and between them define the entry points `vertex` and `fragment`.
    pub(crate) fn new(
        gpu: &Gpu,
        label: &'static str,
        sources: &[&str],
        groups: &[&wgpu::BindGroupLayout],
        buffers: VertexBuffers,
    ) -> Self {
        let device = gpu.device.clone();
        let source = include_str!("shaders/common.wgsl").to_owned() + &sources.concat();
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some(label),
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
        let groups: Vec<_> = groups.iter().copied().map(Some).collect();
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some(label),
            bind_group_layouts: &groups,
            immediate_size: 0,
        });
        Self { label, device, module, layout, buffers, pipelines: HashMap::new() }
    }

    pub(crate) fn bind(&mut self, pass: &mut wgpu::RenderPass<'_>, variant: Variant) {
        if !self.pipelines.contains_key(&variant) {
            let pipeline = self.build(variant);
            self.pipelines.insert(variant, pipeline);
        }
        pass.set_pipeline(&self.pipelines[&variant]);
    }

    fn build(&self, variant: Variant) -> wgpu::RenderPipeline {
        let constants = variant.constants();
        let options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        let color = variant.color().map(Some);
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(self.label),
            layout: Some(&self.layout),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: Some("vertex"),
                compilation_options: options.clone(),
                buffers: self.buffers,
            },
            fragment: Some(wgpu::FragmentState {
                module: &self.module,
                entry_point: Some("fragment"),
                compilation_options: options,
                targets: color.as_slice(),
            }),
            primitive: variant.primitive(),
            depth_stencil: variant.depth_stencil(),
            multisample: variant.multisample(),
            multiview_mask: None,
            cache: None,
        })
    }
}
