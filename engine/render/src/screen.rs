//! A window to draw in.

use std::fmt::Debug;

use wgpu::CurrentSurfaceTexture;

use crate::{Gpu, RenderError, gpu::with_best_backend};

type CreateSurface = dyn Fn() -> Result<wgpu::Surface<'static>, RenderError>;

/// A window's surface, with a device that can draw on it.
pub struct Screen {
    surface: wgpu::Surface<'static>,
    /// A lost surface cannot be configured again, only replaced.
    create_surface: Box<CreateSurface>,
    /// `None` while the surface needs configuring.
    size: Option<[u32; 2]>,
    instance: wgpu::Instance,
    gpu: Gpu,
}

impl Screen {
    /// Takes a shared handle to the window, such as an `Arc<winit::window::Window>`.
    pub fn new(
        window: impl wgpu::DisplayAndWindowHandle + Clone + Debug + Send + Sync + 'static,
    ) -> Result<Self, RenderError> {
        with_best_backend(|descriptor| {
            let instance = wgpu::Instance::new(descriptor.with_display_handle(Box::new(window.clone())));
            // Without a driver, creating the surface would fail first, and say less.
            if pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all())).is_empty() {
                return Err(RenderError::NoAdapter);
            }
            let create_surface = {
                let (instance, window) = (instance.clone(), window.clone());
                move || instance.create_surface(window.clone()).map_err(|error| RenderError::Window(error.to_string()))
            };
            let surface = create_surface()?;
            let gpu = pollster::block_on(Gpu::open(&instance, Some(&surface)))?;
            Ok(Self { surface, create_surface: Box::new(create_surface), size: None, instance, gpu })
        })
    }

    /// A canvas that has had one kind of context cannot have the other, so try each on a canvas of its own.
    #[cfg(target_family = "wasm")]
    pub async fn on_canvas(canvas: wgpu::web_sys::HtmlCanvasElement, uses_webgpu: bool) -> Result<Self, RenderError> {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        descriptor.backends = if uses_webgpu { wgpu::Backends::BROWSER_WEBGPU } else { wgpu::Backends::GL };
        descriptor.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
        let instance = wgpu::Instance::new(descriptor);
        let create_surface = {
            let instance = instance.clone();
            move || {
                let surface = instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas.clone()));
                surface.map_err(|error| RenderError::Window(error.to_string()))
            }
        };
        let surface = create_surface()?;
        let gpu = Gpu::open(&instance, Some(&surface)).await?;
        Ok(Self { surface, create_surface: Box::new(create_surface), size: None, instance, gpu })
    }

    /// The device to make this screen's [`Renderer`](crate::Renderer) with.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Opens another device, in place of one that was lost.
    pub(crate) fn reopen(&mut self) -> Result<(), RenderError> {
        if cfg!(target_family = "wasm") {
            return Err(RenderError::DeviceLost("reload the page".to_owned()));
        }
        self.size = None;
        self.surface = (self.create_surface)()?;
        self.gpu = pollster::block_on(Gpu::open(&self.instance, Some(&self.surface)))?;
        Ok(())
    }

    /// The texture to draw next, or `None` if the window cannot take a frame just now.
    pub(crate) fn acquire(&mut self, size: [u32; 2]) -> Result<Option<wgpu::SurfaceTexture>, RenderError> {
        const ATTEMPTS: usize = 2;
        for _ in 0..ATTEMPTS {
            if self.size != Some(size) {
                self.configure(size)?;
            }
            match self.surface.get_current_texture() {
                CurrentSurfaceTexture::Success(texture) => return Ok(Some(texture)),
                CurrentSurfaceTexture::Suboptimal(texture) => {
                    self.size = None;
                    return Ok(Some(texture));
                }
                CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => break,
                CurrentSurfaceTexture::Outdated | CurrentSurfaceTexture::Validation => {}
                CurrentSurfaceTexture::Lost => self.surface = (self.create_surface)()?,
            }
            self.size = None;
            self.gpu.check()?;
        }
        Ok(None)
    }

    fn configure(&mut self, [width, height]: [u32; 2]) -> Result<(), RenderError> {
        use wgpu::TextureFormat::{Bgra8Unorm, Bgra8UnormSrgb, Rgba8Unorm, Rgba8UnormSrgb};

        // The plain formats come first because they blend just as an offscreen frame does.
        let offered = self.surface.get_capabilities(&self.gpu.adapter).formats;
        let format = [Bgra8Unorm, Rgba8Unorm, Bgra8UnormSrgb, Rgba8UnormSrgb]
            .into_iter()
            .find(|format| offered.contains(format))
            .ok_or_else(|| RenderError::Window("it offers no 8-bit colour format".to_owned()))?;
        let configuration = wgpu::SurfaceConfiguration {
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            format,
            color_space: wgpu::SurfaceColorSpace::Auto,
            width,
            height,
            present_mode: wgpu::PresentMode::AutoVsync,
            desired_maximum_frame_latency: 2,
            alpha_mode: wgpu::CompositeAlphaMode::Auto,
            view_formats: Vec::new(),
        };
        self.size = None;
        self.surface.configure(&self.gpu.device, &configuration);
        self.gpu.check()?;
        self.size = Some([width, height]);
        Ok(())
    }
}
