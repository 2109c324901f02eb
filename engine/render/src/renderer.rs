//! The order of the passes that make a picture.

use std::sync::Arc;

use weft_format::{AssetId, Drawable, EntityId, Model, Models, Overlay, Viewpoint};

use crate::{
    Frame, Gpu, RenderError, Screen,
    camera::{Camera, View},
    frame::Offscreen,
    lights::Lights,
    material::Materials,
    passes::{self, Grid, Outline, ShadowMap, Sky, Surfaces, Triangles},
    program::{DEPTH_FORMAT, Layouts, SAMPLES, Target},
    scene::Scene,
};

/// Retains a scene on a device, and takes pictures of it.
pub struct Renderer {
    gpu: Gpu,
    scene: Scene,
    camera: Camera,
    shadow_map: ShadowMap,
    surfaces: Surfaces,
    sky: Sky,
    grid: Grid,
    outline: Outline,
    triangles: Triangles,
    canvas: Option<Canvas>,
    offscreen: Option<Offscreen>,
}

impl Renderer {
    pub fn new(gpu: &Gpu) -> Self {
        let layouts = Layouts { camera: Camera::layout(gpu), material: Materials::layout(gpu) };
        let shadow_map = ShadowMap::new(gpu, &layouts);
        Self {
            gpu: gpu.clone(),
            scene: Scene::new(gpu, &layouts.material),
            camera: Camera::new(gpu, &layouts.camera),
            surfaces: Surfaces::new(gpu, &layouts, &shadow_map),
            shadow_map,
            sky: Sky::new(gpu, &layouts),
            grid: Grid::new(gpu, &layouts),
            outline: Outline::new(gpu, &layouts),
            triangles: Triangles::new(gpu),
            canvas: None,
            offscreen: None,
        }
    }

    /// Takes in the models that are loaded, and the entities that have changed since the last call.
    pub fn update(&mut self, models: &Models, changes: &[(EntityId, Option<Drawable>)]) {
        for (&asset, model) in models {
            self.set_model(asset, Some(model));
        }
        for (entity, drawable) in changes {
            self.set(*entity, drawable.as_ref());
        }
    }

    /// Sets what an entity draws, or with `None` removes it. The cost does not depend on the rest of the scene.
    pub fn set(&mut self, entity: EntityId, drawable: Option<&Drawable>) {
        self.scene.set(entity, drawable);
    }

    /// Sets an asset's model. While it has none, its users draw a stand-in. Setting the same `Arc` again is free.
    pub fn set_model(&mut self, asset: AssetId, model: Option<&Arc<Model>>) {
        self.scene.set_model(asset, model);
    }

    /// Takes a picture of `size` pixels, and waits for it.
    pub fn render(&mut self, viewpoint: &Viewpoint, overlay: &Overlay, size: [u32; 2]) -> Result<Frame, RenderError> {
        self.gpu.check_size(size)?;
        // It goes back only after a success, since a failure may leave its buffer mapped.
        let offscreen = self.offscreen.take().filter(|offscreen| offscreen.size == size);
        let offscreen = offscreen.unwrap_or_else(|| Offscreen::new(&self.gpu, size));
        let encoder = self.encode(&View { viewpoint: *viewpoint, size }, overlay, &offscreen.view)?;
        let frame = offscreen.read(&self.gpu, encoder)?;
        self.offscreen = Some(offscreen);
        Ok(frame)
    }

    /// Shows a picture in a window of `size` pixels. The renderer must have been made with [`Screen::gpu`].
    ///
    /// A window that is hidden or has no area is skipped.
    pub fn present(&mut self, screen: &mut Screen, viewpoint: &Viewpoint, size: [u32; 2]) -> Result<(), RenderError> {
        if size.contains(&0) {
            return Ok(());
        }
        self.gpu.check_size(size)?;
        let Some(image) = screen.acquire(size)? else { return Ok(()) };
        let output = image.texture.create_view(&Default::default());
        let encoder = self.encode(&View { viewpoint: *viewpoint, size }, &Overlay::default(), &output)?;
        self.gpu.queue.submit([encoder.finish()]);
        self.gpu.queue.present(image);
        self.gpu.check()
    }

    fn encode(
        &mut self,
        view: &View,
        overlay: &Overlay,
        output: &wgpu::TextureView,
    ) -> Result<wgpu::CommandEncoder, RenderError> {
        let gpu = &self.gpu;
        let format = output.texture().format();
        let canvas = self.canvas.take().filter(|canvas| (canvas.size, canvas.format) == (view.size, format));
        let canvas = canvas.unwrap_or_else(|| Canvas::new(gpu, view.size, format));
        self.scene.upload();
        // Failing here keeps a broken canvas from being reused, and the shadow map from being thought drawn.
        gpu.check()?;
        let canvas = self.canvas.insert(canvas);

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let lights = Lights::choose(self.scene.lights(), view.eye());
        let shadow = self.shadow_map.update(gpu, &mut encoder, &self.scene, &lights, view);
        self.camera.look_from(gpu, view);
        self.surfaces.light(gpu, &lights, shadow, view);
        let outlined = self.scene.draws_of(&overlay.outlined);
        let outline_area = self.outline.draw_mask(gpu, &mut encoder, &self.camera, &outlined, view);

        let target = Target::Picture(format);
        let mut pass = canvas.begin(&mut encoder, output);
        self.camera.bind(&mut pass);
        self.surfaces.draw_opaque(&mut pass, target, &self.scene);
        self.sky.draw(&mut pass, target);
        if overlay.grid {
            self.grid.draw(&mut pass, target);
        }
        self.surfaces.draw_blended(&mut pass, target, &self.scene, view);
        if let Some(area) = outline_area {
            self.outline.draw_edge(&mut pass, target, area);
        }
        self.triangles.draw(gpu, &mut pass, target, &overlay.triangles);
        drop(pass);
        Ok(encoder)
    }
}

/// The multisampled attachments that a picture is drawn on.
struct Canvas {
    size: [u32; 2],
    format: wgpu::TextureFormat,
    color: wgpu::TextureView,
    depth: wgpu::TextureView,
}

impl Canvas {
    fn new(gpu: &Gpu, size: [u32; 2], format: wgpu::TextureFormat) -> Self {
        let attachment = |label, format| gpu.attachment(label, size, format, SAMPLES, wgpu::TextureUsages::empty());
        Self { size, format, color: attachment("colour", format), depth: attachment("depth", DEPTH_FORMAT) }
    }

    fn begin<'a>(&self, encoder: &'a mut wgpu::CommandEncoder, output: &wgpu::TextureView) -> wgpu::RenderPass<'a> {
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("picture"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                resolve_target: Some(output),
                ..passes::cleared_color(&self.color, wgpu::StoreOp::Discard)
            })],
            depth_stencil_attachment: Some(passes::cleared_depth(&self.depth, wgpu::StoreOp::Discard)),
            ..Default::default()
        })
    }
}
