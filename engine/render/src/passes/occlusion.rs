//! Ambient occlusion in screen space, found before shading so that it dims the sky's light and no other.
//!
//! Opaque surfaces are drawn as normals and depths. Each pixel then looks at a spiral of others for what rises above
//! its surface. The spiral turns from pixel to pixel in a 4 by 4 pattern, which a blur that minds depth takes out.

use super::{Filter, Recording, cleared_color, cleared_depth, filter::Inputs, silhouette_program};
use crate::{
    Gpu,
    attachments::{Attachment, reduced},
    program::{DEPTH_FORMAT, Depth, Layouts, Program, Target, Variant},
    scene::Draw,
    switches::Switches,
};

pub(crate) struct Occlusion {
    geometry: Program,
    search: Filter,
    blur: Filter,
}

impl Occlusion {
    pub(crate) fn new(gpu: &Gpu, layouts: &Layouts) -> Self {
        let filter =
            |entry| Filter::new(gpu, layouts, entry, &[include_str!("geometry.wgsl"), include_str!("occlusion.wgsl")]);
        Self { geometry: silhouette_program(gpu, layouts, "geometry"), search: filter("search"), blur: filter("blur") }
    }

    /// How open each pixel is to the sky. `None` if the preset has no occlusion.
    pub(crate) fn find(&mut self, recording: &mut Recording<'_>, opaque: &[Draw<'_>]) -> Option<wgpu::TextureView> {
        use wgpu::TextureFormat::{R8Unorm, Rgba16Float};

        let size = reduced(recording.view.size, recording.preset.occlusion_step?);
        let [geometry, depth, noisy, openness] =
            [("geometry", Rgba16Float), ("geometry", DEPTH_FORMAT), ("noisy", R8Unorm), ("openness", R8Unorm)]
                .map(|(label, format)| recording.attachment(Attachment::new(label, size, format)));

        let (color, depth) = (cleared_color(&geometry), cleared_depth(&depth, wgpu::StoreOp::Discard));
        let mut pass = recording.pass("geometry", Some(color), Some(depth));
        let target = Target { has_depth: true, ..Target::of(&geometry) };
        for draw in opaque {
            self.geometry.bind(&mut pass, Variant { depth: Depth::Write, ..draw.silhouette(target, Switches::MASKED) });
            draw.record(&mut pass);
        }
        drop(pass);
        // The search reads no source, but one must be bound.
        self.search.run(recording, Inputs { texels: &geometry, ..(&openness).into() }, &noisy);
        self.blur.run(recording, Inputs { texels: &geometry, ..(&noisy).into() }, &openness);
        Some(openness)
    }
}
