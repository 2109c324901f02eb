//! A frame in two steps, and a bare draw to time it beside.

use crate::{
    Gpu, RenderError, Renderer, Shot,
    camera::View,
    frame::Offscreen,
    passes::{Canvas, Recording},
    preset::Preset,
};

/// A frame on which the processor has done all its work.
pub struct Prepared {
    gpu: Gpu,
    commands: wgpu::CommandBuffer,
}

impl Prepared {
    /// Has the device draw it, and waits.
    pub fn draw(self) -> Result<(), RenderError> {
        self.gpu.queue.submit([self.commands]);
        self.gpu.wait()
    }
}

/// Where prepared frames are drawn.
pub struct Easel(Offscreen);

impl Easel {
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Self {
        Self(Offscreen::new(gpu, size))
    }

    /// A whole frame, as a window would get it.
    pub fn frame(&self, renderer: &mut Renderer, shot: &Shot) -> Result<Prepared, RenderError> {
        let commands = renderer.painter.paint(shot, &self.0.view)?.finish();
        Ok(Prepared { gpu: renderer.painter.gpu.clone(), commands })
    }

    /// One pass with one instanced call for each mesh: the shader, buffers and lights of the last frame, and no
    /// upload, culling, sky or finishing.
    pub fn bare(&self, renderer: &mut Renderer, shot: &Shot) -> Prepared {
        let painter = &mut renderer.painter;
        let mut recording = Recording {
            gpu: &painter.gpu,
            encoder: painter.gpu.device.create_command_encoder(&Default::default()),
            attachments: &mut painter.attachments,
            camera: &painter.camera,
            view: View::of(shot),
            preset: Preset::of(shot.environment.finish.quality, &painter.gpu),
        };
        let (canvas, passes) = (Canvas::new(&mut recording), &mut painter.passes);
        let mut pass = canvas.begin(&mut recording, false);
        passes.lighting.bind(&mut pass);
        let draws = painter.scene.everything();
        passes.surfaces.draw(&mut pass, canvas.target, &draws, shot.shading, passes.lighting.switches());
        drop(pass);
        Prepared { gpu: painter.gpu.clone(), commands: recording.encoder.finish() }
    }
}

/// How many triangles a shot draws, and how many the scene has at full detail.
pub fn triangles(renderer: &Renderer, shot: &Shot) -> [usize; 2] {
    let scene = &renderer.painter.scene;
    [renderer.painter.triangles(shot), scene.everything().iter().map(|draw| draw.triangles()).sum()]
}
