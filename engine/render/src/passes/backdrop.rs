//! What shows through transmissive surfaces: the opaque picture with mipmaps, which a rough surface reads blurred.

use super::{Filter, Recording};
use crate::{
    Gpu,
    attachments::{Attachment, slice},
    program::{LIGHT_FORMAT, Layouts},
};

const SOURCE: &str = include_str!("blur.wgsl");
const MOST_LEVELS: u32 = 8;

pub(crate) struct Backdrop {
    copy: Filter,
    shrink: Filter,
}

impl Backdrop {
    pub(crate) fn new(gpu: &Gpu, layouts: &Layouts) -> Self {
        Self {
            copy: Filter::new(gpu, layouts, "copy", &[SOURCE]),
            shrink: Filter::new(gpu, layouts, "shrink", &[SOURCE]),
        }
    }

    pub(crate) fn attachment(recording: &mut Recording<'_>) -> wgpu::TextureView {
        let size @ [width, height] = recording.view.size;
        let levels = (width.max(height).ilog2() + 1).min(MOST_LEVELS);
        recording.attachment(Attachment { levels, ..Attachment::new("backdrop", size, LIGHT_FORMAT) })
    }

    pub(crate) fn fill(
        &mut self,
        recording: &mut Recording<'_>,
        picture: &wgpu::TextureView,
        backdrop: &wgpu::TextureView,
    ) {
        let texture = backdrop.texture();
        let levels: Vec<_> = (0..texture.mip_level_count()).map(|level| slice(texture, 0, level)).collect();
        self.copy.run(recording, picture, &levels[0]);
        levels.array_windows().for_each(|[larger, smaller]| self.shrink.run(recording, larger, smaller));
    }
}
