//! A shader, and the pipelines that are built from it as they are first needed.

use std::collections::HashMap;

use weft_format::Topology;
use wgpu::{BlendComponent, BlendFactor, BlendOperation, BlendState};

use crate::{Gpu, switches::Switches};

pub(crate) const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
/// Of every picture that holds light.
pub(crate) const LIGHT_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;

/// The layouts of the bind groups that passes share.
pub(crate) struct Layouts {
    pub(crate) camera: wgpu::BindGroupLayout,
    pub(crate) material: wgpu::BindGroupLayout,
    pub(crate) deformation: wgpu::BindGroupLayout,
    pub(crate) lighting: wgpu::BindGroupLayout,
    pub(crate) inputs: wgpu::BindGroupLayout,
}

/// What a pipeline draws into.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Target {
    pub(crate) color: Option<wgpu::TextureFormat>,
    pub(crate) has_depth: bool,
    pub(crate) samples: u32,
}

/// Greater depths are nearer.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum Depth {
    #[default]
    Ignore,
    Test,
    Write,
}

/// The picture's alpha is the share of each pixel that is light, and so is tone-mapped. The rest is flat colour.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum Blend {
    #[default]
    Replace,
    Light,
    Flat,
    Add,
    /// Replaces, multiplied by the pass's blend constant.
    Tint,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    pub(crate) target: Target,
    pub(crate) depth: Depth,
    pub(crate) blend: Blend,
    pub(crate) topology: Topology,
    pub(crate) one_sided: bool,
    pub(crate) switches: Switches,
}

impl Target {
    /// One colour attachment and nothing more.
    pub(crate) fn of(view: &wgpu::TextureView) -> Self {
        Self { color: Some(view.texture().format()), has_depth: false, samples: 1 }
    }
}

impl Blend {
    fn state(self) -> Option<BlendState> {
        let part = |src_factor, dst_factor| BlendComponent { src_factor, dst_factor, operation: BlendOperation::Add };
        let over = |source| part(source, BlendFactor::OneMinusSrcAlpha);
        let sum = part(BlendFactor::One, BlendFactor::One);
        match self {
            Self::Replace => None,
            Self::Light => Some(BlendState { color: over(BlendFactor::SrcAlpha), alpha: over(BlendFactor::One) }),
            Self::Flat => Some(BlendState { color: over(BlendFactor::SrcAlpha), alpha: over(BlendFactor::Zero) }),
            Self::Tint => {
                let tinted = part(BlendFactor::Constant, BlendFactor::Zero);
                Some(BlendState { color: tinted, alpha: tinted })
            }
            Self::Add => Some(BlendState { color: sum, alpha: sum }),
        }
    }
}

impl Variant {
    fn color(&self) -> Option<wgpu::ColorTargetState> {
        let (format, blend) = (self.target.color?, self.blend.state());
        Some(wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::ALL })
    }

    fn depth_stencil(&self) -> Option<wgpu::DepthStencilState> {
        self.target.has_depth.then(|| wgpu::DepthStencilState {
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
            topology: match self.topology {
                Topology::Triangles => wgpu::PrimitiveTopology::TriangleList,
                Topology::Lines => wgpu::PrimitiveTopology::LineList,
                Topology::Points => wgpu::PrimitiveTopology::PointList,
            },
            front_face: if self.switches.any(Switches::MIRRORED) { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
            cull_mode: self.one_sided.then_some(wgpu::Face::Back),
            ..Default::default()
        }
    }
}

/// A vertex entry point, and the buffers that it reads.
pub(crate) type VertexStage = (&'static str, &'static [Option<wgpu::VertexBufferLayout<'static>>]);

/// What a program is made from.
pub(crate) struct Recipe<'a> {
    /// The fragment entry point, which also labels the program.
    pub(crate) fragment: &'static str,
    pub(crate) vertex: fn(Switches) -> VertexStage,
    /// They follow `common.wgsl`.
    pub(crate) sources: &'a [&'static str],
    pub(crate) groups: &'a [Option<&'a wgpu::BindGroupLayout>],
}

pub(crate) struct Program {
    device: wgpu::Device,
    fragment: &'static str,
    vertex: fn(Switches) -> VertexStage,
    sources: Vec<&'static str>,
    layout: wgpu::PipelineLayout,
    /// Compiled when it is first drawn with.
    module: Option<wgpu::ShaderModule>,
    pipelines: HashMap<Variant, wgpu::RenderPipeline>,
}

impl Program {
    pub(crate) fn new(gpu: &Gpu, Recipe { fragment, vertex, sources, groups }: Recipe<'_>) -> Self {
        let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some(fragment),
            bind_group_layouts: groups,
            immediate_size: 0,
        });
        let (device, sources) = (gpu.device.clone(), sources.to_vec());
        Self { device, fragment, vertex, sources, layout, module: None, pipelines: HashMap::new() }
    }

    pub(crate) fn bind(&mut self, pass: &mut wgpu::RenderPass<'_>, variant: Variant) {
        if let Some(pipeline) = self.pipelines.get(&variant) {
            return pass.set_pipeline(pipeline);
        }
        let pipeline = self.build(variant);
        pass.set_pipeline(&pipeline);
        self.pipelines.insert(variant, pipeline);
    }

    fn build(&mut self, variant: Variant) -> wgpu::RenderPipeline {
        let module = self.module.get_or_insert_with(|| {
            let source = Switches::declarations() + include_str!("shaders/common.wgsl") + &self.sources.concat();
            let source = wgpu::ShaderSource::Wgsl(source.into());
            self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(self.fragment), source })
        });
        let encodes = variant.target.color.is_some_and(|format| format.has_srgb_suffix());
        let constants = (variant.switches | Switches::TARGET_ENCODES.when(encodes)).constants();
        let options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        let ((entry, buffers), color) = ((self.vertex)(variant.switches), variant.color().map(Some));
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(self.fragment),
            layout: Some(&self.layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(entry),
                compilation_options: options.clone(),
                buffers,
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(self.fragment),
                compilation_options: options,
                targets: color.as_slice(),
            }),
            primitive: variant.primitive(),
            depth_stencil: variant.depth_stencil(),
            multisample: wgpu::MultisampleState { count: variant.target.samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}
