//! The renderer as its users see it.

use std::sync::Arc;

use weft_format::{Drawable, Effects, EntityId, Environment, Image, Loaded, Overlay, Shading, Viewpoint};
use weft_profile::measure;

use crate::{Frame, Gpu, RenderError, Screen, frame::Offscreen, painter::Painter};

/// A picture to take.
#[derive(Clone, Debug)]
pub struct Shot {
    pub viewpoint: Viewpoint,
    /// In pixels.
    pub size: [u32; 2],
    pub environment: Environment,
    pub overlay: Overlay,
    pub effects: Effects,
    pub shading: Shading,
    /// Linear light from a path tracer, to show in place of the surfaces and the sky. It is stretched to `size`.
    pub traced: Option<Arc<Image>>,
}

impl Shot {
    pub fn new(viewpoint: Viewpoint, size: [u32; 2], environment: Environment) -> Self {
        let (overlay, effects) = Default::default();
        Self { viewpoint, size, environment, overlay, effects, shading: Shading::Lit, traced: None }
    }
}

/// Retains a scene on a device, and takes pictures of it. If the device is lost, it carries on with another.
pub struct Renderer {
    pub(crate) painter: Painter,
    offscreen: Option<Offscreen>,
}

impl Renderer {
    pub fn new(gpu: &Gpu) -> Self {
        Self { painter: Painter::new(gpu), offscreen: None }
    }

    /// Takes in the assets that are loaded, and the entities that have changed since the last call. `None` is one that
    /// is gone. The cost does not depend on the rest of the scene.
    pub fn update(&mut self, loaded: &Loaded, changes: &[(EntityId, Option<Drawable>)]) {
        measure!("render");
        let scene = &mut self.painter.scene;
        scene.load(loaded);
        changes.iter().for_each(|(entity, drawable)| scene.set(*entity, drawable.as_ref()));
    }

    /// Takes a picture, and waits for it.
    pub fn render(&mut self, shot: &Shot) -> Result<Frame, RenderError> {
        self.try_render(shot).or_else(|error| {
            self.recover(error, Gpu::headless)?;
            self.try_render(shot)
        })
    }

    /// Shows a picture in a window. The renderer must have been made with [`Screen::gpu`].
    ///
    /// A window that is hidden or has no area is skipped.
    pub fn present(&mut self, screen: &mut Screen, shot: &Shot) -> Result<(), RenderError> {
        self.try_present(screen, shot).or_else(|error| {
            self.recover(error, || screen.reopen().map(|()| screen.gpu().clone()))?;
            self.try_present(screen, shot)
        })
    }

    fn try_render(&mut self, shot: &Shot) -> Result<Frame, RenderError> {
        let gpu = self.painter.gpu.clone();
        gpu.check_size(shot.size)?;
        // It goes back only after a success, since a failure may leave its buffer mapped.
        let offscreen = self.offscreen.take().filter(|offscreen| offscreen.size == shot.size);
        let offscreen = offscreen.unwrap_or_else(|| Offscreen::new(&gpu, shot.size));
        let frame = offscreen.read(&gpu, self.painter.paint(shot, &offscreen.view)?)?;
        self.offscreen = Some(offscreen);
        Ok(frame)
    }

    fn try_present(&mut self, screen: &mut Screen, shot: &Shot) -> Result<(), RenderError> {
        if shot.size.contains(&0) {
            return Ok(());
        }
        let gpu = self.painter.gpu.clone();
        gpu.check_size(shot.size)?;
        let Some(image) = screen.acquire(shot.size)? else { return Ok(()) };
        let encoder = self.painter.paint(shot, &image.texture.create_view(&Default::default()))?;
        gpu.submit_measured(encoder)?;
        gpu.queue.present(image);
        gpu.check()
    }

    /// Moves the scene to a new device if the old one is lost, and else gives `error` back.
    fn recover(
        &mut self,
        error: RenderError,
        open: impl FnOnce() -> Result<Gpu, RenderError>,
    ) -> Result<(), RenderError> {
        // A loss is reported when the device is next polled.
        drop(self.painter.gpu.wait());
        if !self.painter.gpu.is_lost() {
            return Err(error);
        }
        let mut fresh = Self::new(&open()?);
        fresh.painter.scene.inherit(&self.painter.scene);
        *self = fresh;
        Ok(())
    }
}
