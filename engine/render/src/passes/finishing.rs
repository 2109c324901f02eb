//! From light to a picture: bloom is added, tones are mapped, and FXAA smooths edges that were not multisampled.

use weft_format::schema::{Finish, ToneMapping};

use super::{Filter, Recording, filter::Inputs};
use crate::{Gpu, attachments::Attachment, program::Layouts, switches::Switches};

pub(crate) struct Finishing {
    develop: Filter,
    smooth_edges: Filter,
}

impl Finishing {
    pub(crate) fn new(gpu: &Gpu, layouts: &Layouts) -> Self {
        Self {
            develop: Filter::new(gpu, layouts, "develop", &[include_str!("finishing.wgsl")]),
            smooth_edges: Filter::new(gpu, layouts, "smooth_edges", &[include_str!("fxaa.wgsl")]),
        }
    }

    pub(crate) fn run(
        &mut self,
        recording: &mut Recording<'_>,
        picture: &wgpu::TextureView,
        glow: Option<&wgpu::TextureView>,
        finish: &Finish,
        output: &wgpu::TextureView,
    ) {
        let curve = match finish.tone_mapping {
            ToneMapping::Neutral => Switches::NEUTRAL,
            ToneMapping::Filmic => Switches::FILMIC,
            ToneMapping::Agx => Switches::AGX,
            ToneMapping::None => Switches::NONE,
        };
        let switches = curve | Switches::BLOOM.when(glow.is_some());
        let inputs = Inputs { source: glow.unwrap_or(picture), switches, ..picture.into() };
        if recording.preset.samples > 1 {
            return self.develop.run(recording, inputs, output);
        }
        let jagged =
            recording.attachment(Attachment::new("jagged", recording.view.size, wgpu::TextureFormat::Rgba8Unorm));
        self.develop.run(recording, inputs, &jagged);
        self.smooth_edges.run(recording, &jagged, output);
    }
}
