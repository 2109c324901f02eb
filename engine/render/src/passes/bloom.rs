//! Bloom: the light that is brighter than white is shrunk step by step, and each step is grown back onto the last.

use super::{Filter, Recording, filter::Inputs};
use crate::{
    Gpu,
    attachments::{Attachment, reduced},
    program::{Blend, LIGHT_FORMAT, Layouts},
};

/// The glow is made at about these heights, whatever the picture's, so that it looks alike at any resolution.
const TALLEST: u32 = 200;
const STEPS: u32 = 5;

pub(crate) struct Bloom {
    excess: Filter,
    shrink: Filter,
    grow: Filter,
}

impl Bloom {
    pub(crate) fn new(gpu: &Gpu, layouts: &Layouts) -> Self {
        let filter = |entry| Filter::new(gpu, layouts, entry, &[include_str!("blur.wgsl")]);
        Self { excess: filter("excess"), shrink: filter("shrink"), grow: filter("grow") }
    }

    /// Returns the sum of the steps.
    pub(crate) fn spread(&mut self, recording: &mut Recording<'_>, picture: &wgpu::TextureView) -> wgpu::TextureView {
        let mut size = reduced(recording.view.size, 4);
        let mut steps = vec![recording.attachment(Attachment::new("glow", size, LIGHT_FORMAT))];
        self.excess.run(recording, picture, &steps[0]);
        while size[1] > TALLEST >> STEPS {
            size = reduced(size, 2);
            let smaller = recording.attachment(Attachment::new("glow", size, LIGHT_FORMAT));
            self.shrink.run(recording, &steps[steps.len() - 1], &smaller);
            steps.push(smaller);
        }
        steps.drain(..steps.len().saturating_sub(STEPS as usize + 1));
        for [larger, smaller] in steps.array_windows().rev() {
            self.grow.run(recording, Inputs { blend: Blend::Add, ..smaller.into() }, larger);
        }
        steps.swap_remove(0)
    }
}
