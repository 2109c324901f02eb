//! The attachments that the scene is drawn on, in linear light that has been exposed.

use wgpu::{LoadOp, Operations, StoreOp};

use super::Recording;
use crate::{
    attachments::Attachment,
    program::{DEPTH_FORMAT, LIGHT_FORMAT, Target},
};

/// What shows where there is no sky, as a flat colour.
const BACKGROUND: wgpu::Color = wgpu::Color { r: 0.014, g: 0.016, b: 0.021, a: 0.0 };

pub(crate) struct Canvas {
    pub(crate) target: Target,
    /// What has been drawn, once a pass has ended.
    pub(crate) picture: wgpu::TextureView,
    multisampled: Option<wgpu::TextureView>,
    depth: wgpu::TextureView,
}

impl Canvas {
    pub(crate) fn new(recording: &mut Recording<'_>) -> Self {
        let (size, samples) = (recording.view.size, recording.preset.samples);
        let picture = Attachment::new("picture", size, LIGHT_FORMAT);
        Self {
            target: Target { color: Some(LIGHT_FORMAT), has_depth: true, samples },
            picture: recording.attachment(picture),
            multisampled: (samples > 1).then(|| recording.attachment(Attachment { samples, ..picture })),
            depth: recording.attachment(Attachment { samples, ..Attachment::new("depth", size, DEPTH_FORMAT) }),
        }
    }

    pub(crate) fn begin<'a>(&self, recording: &'a mut Recording<'_>, will_resume: bool) -> wgpu::RenderPass<'a> {
        let store = if will_resume { StoreOp::Store } else { StoreOp::Discard };
        self.pass(recording, (LoadOp::Clear(BACKGROUND), LoadOp::Clear(0.0)), store)
    }

    pub(crate) fn resume<'a>(&self, recording: &'a mut Recording<'_>) -> wgpu::RenderPass<'a> {
        self.pass(recording, (LoadOp::Load, LoadOp::Load), StoreOp::Discard)
    }

    /// `store` is for all but the picture itself.
    fn pass<'a>(
        &self,
        recording: &'a mut Recording<'_>,
        (load, load_depth): (LoadOp<wgpu::Color>, LoadOp<f32>),
        store: StoreOp,
    ) -> wgpu::RenderPass<'a> {
        let (view, resolve_target, ops) = match &self.multisampled {
            Some(multisampled) => (multisampled, Some(&self.picture), Operations { load, store }),
            None => (&self.picture, None, Operations { load, store: StoreOp::Store }),
        };
        let color = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target, ops };
        let depth_ops = Some(Operations { load: load_depth, store });
        let depth = wgpu::RenderPassDepthStencilAttachment { view: &self.depth, depth_ops, stencil_ops: None };
        recording.pass("picture", Some(color), Some(depth))
    }
}
