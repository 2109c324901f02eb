//! A path tracer's picture, put on the canvas so that it is finished and overlaid like any other.

use weft_format::Image;

use super::Filter;
use crate::{
    Gpu,
    program::{LIGHT_FORMAT, Layouts, Target},
    texture,
};

pub(crate) struct Traced(Filter);

impl Traced {
    pub(crate) fn new(gpu: &Gpu, layouts: &Layouts) -> Self {
        Self(Filter::new(gpu, layouts, "traced", &[include_str!("traced.wgsl")]))
    }

    pub(crate) fn draw(&mut self, gpu: &Gpu, pass: &mut wgpu::RenderPass<'_>, target: Target, image: &Image) {
        let size = [image.width, image.height];
        let view = texture::empty(gpu, "traced", size, LIGHT_FORMAT);
        texture::write(gpu, view.texture().as_image_copy(), size, &image.rgba);
        self.0.draw(gpu, pass, target, (&view).into());
    }
}
