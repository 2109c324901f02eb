//! Outlines: silhouettes are drawn into a mask, and a line goes where a blur of the mask is neither full nor empty.
//!
//! The mask ignores depth, so a selection shows through whatever hides it. The blur runs only over the part of the
//! picture that the silhouettes can reach.

use glam::{DVec2, UVec2};
use weft_format::{Bounds, Overlay};

use super::{Filter, Recording, cleared_color, filter::Inputs, silhouette_program};
use crate::{
    Gpu,
    attachments::Attachment,
    camera::View,
    program::{Blend, Layouts, Program, Target, Variant},
    scene::{Draw, Scene},
    switches::Switches,
};

/// More pixels than the line reaches beyond a silhouette.
const MARGIN: f64 = 4.0;

pub(crate) struct Outline {
    silhouettes: Program,
    edge: Filter,
}

pub(crate) struct Mask {
    view: wgpu::TextureView,
    area: Area,
    kind: Switches,
}

/// Silhouettes that look alike in a mask.
struct Group<'a> {
    draws: Vec<Draw<'a>>,
    kind: Switches,
    tint: wgpu::Color,
}

/// A rectangle of pixels that is not empty.
#[derive(Clone, Copy)]
struct Area {
    corner: UVec2,
    size: UVec2,
}

impl Outline {
    pub(crate) fn new(gpu: &Gpu, layouts: &Layouts) -> Self {
        let edge = Filter::new(gpu, layouts, "outline", &[include_str!("outline.wgsl")]);
        Self { silhouettes: silhouette_program(gpu, layouts, "mask"), edge }
    }

    /// One for what teammates have selected, and one for the rest, unless there is nothing for it to outline.
    pub(crate) fn draw_masks(&mut self, recording: &mut Recording<'_>, scene: &Scene, overlay: &Overlay) -> Vec<Mask> {
        let shared = overlay.shared.iter().map(|(color, entities)| {
            let [r, g, b] = color.map(|channel| f64::from(channel) / 255.0);
            Group { draws: scene.draws_of(entities), kind: Switches::SHARED, tint: wgpu::Color { r, g, b, a: 1.0 } }
        });
        let own = [(&overlay.outlined, Switches::NONE), (&overlay.hovered, Switches::HOVERED)];
        let own = own.map(|(entities, kind)| Group { draws: scene.draws_of(entities), kind, tint: wgpu::Color::WHITE });
        [&Vec::from_iter(shared)[..], &own].into_iter().filter_map(|groups| self.draw_mask(recording, groups)).collect()
    }

    fn draw_mask(&mut self, recording: &mut Recording<'_>, groups: &[Group<'_>]) -> Option<Mask> {
        let bounds = groups.iter().flat_map(|group| &group.draws).map(|draw| draw.bounds).reduce(Bounds::union)?;
        let (area, kind) = (Area::around(bounds, &recording.view)?, groups[0].kind);
        let (label, format, blend) = match kind {
            Switches::SHARED => ("shared mask", wgpu::TextureFormat::Rgba8Unorm, Blend::Tint),
            _ => ("mask", wgpu::TextureFormat::Rg8Unorm, Blend::Add),
        };
        let view = recording.attachment(Attachment::new(label, recording.view.size, format));
        let mut pass = recording.pass(label, Some(cleared_color(&view)), None);
        for Group { draws, kind, tint } in groups {
            pass.set_blend_constant(*tint);
            for draw in draws {
                let plain = draw.silhouette(Target::of(&view), Switches::MASKED);
                let variant = Variant { blend, one_sided: false, switches: plain.switches | *kind, ..plain };
                self.silhouettes.bind(&mut pass, variant);
                draw.record(&mut pass);
            }
        }
        Some(Mask { view, area, kind })
    }

    pub(crate) fn draw_edge(&mut self, gpu: &Gpu, pass: &mut wgpu::RenderPass<'_>, target: Target, mask: &Mask) {
        let Mask { view, area: Area { corner, size }, kind } = mask;
        pass.set_scissor_rect(corner.x, corner.y, size.x, size.y);
        self.edge.draw(gpu, pass, target, Inputs { blend: Blend::Flat, switches: *kind, ..view.into() });
        pass.set_scissor_rect(0, 0, view.texture().width(), view.texture().height());
    }
}

impl Area {
    fn around(bounds: Bounds, view: &View) -> Option<Self> {
        let picture = UVec2::from_array(view.size).as_dvec2();
        let nothing = (DVec2::INFINITY, DVec2::NEG_INFINITY);
        let projected = bounds.corners().into_iter().try_fold(nothing, |(min, max), corner| {
            let (pixel, _) = view.viewpoint.project(corner, picture)?;
            Some((min.min(pixel), max.max(pixel)))
        });
        // A box that reaches behind the eye can cover any part of the picture.
        let (min, max) = projected.unwrap_or((DVec2::ZERO, picture));
        let (corner, end) = ((min - MARGIN).max(DVec2::ZERO).as_uvec2(), (max + MARGIN).min(picture).as_uvec2());
        corner.cmplt(end).all().then(|| Self { corner, size: end - corner })
    }
}
