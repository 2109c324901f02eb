//! The device, and shorthands for the resources that are made on it.

use std::{
    panic::{self, AssertUnwindSafe},
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

use bytemuck::Pod;

use crate::RenderError;

/// A graphics device. Clones share it.
#[derive(Clone, Debug)]
pub struct Gpu {
    pub(crate) adapter: wgpu::Adapter,
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    faults: Arc<Faults>,
}

/// wgpu reports through callbacks. What it says waits here for a caller to return it to.
#[derive(Debug, Default)]
struct Faults {
    /// The first since the last check, as later ones tend to be its consequences.
    error: Mutex<Option<String>>,
    loss: OnceLock<String>,
}

impl Gpu {
    /// Opens a device that needs no window. `WGPU_BACKEND` chooses the backend.
    pub fn headless() -> Result<Self, RenderError> {
        with_best_backend(|descriptor| pollster::block_on(Self::open(&wgpu::Instance::new(descriptor), None)))
    }

    /// Whether the processor does the drawing.
    pub(crate) fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    pub(crate) async fn open(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<Self, RenderError> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = instance.request_adapter(&options).await.map_err(|_| RenderError::NoAdapter)?;

        // Asking for no more than WebGL2 has makes every platform enforce its limits.
        let required_limits = wgpu::Limits {
            max_buffer_size: adapter.limits().max_buffer_size,
            ..wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits())
        };
        // With smaller blocks, the room that a large upload passed through is given back.
        let memory_hints = wgpu::MemoryHints::MemoryUsage;
        let descriptor = wgpu::DeviceDescriptor { required_limits, memory_hints, ..Default::default() };
        let (device, queue) = adapter.request_device(&descriptor).await.map_err(RenderError::device)?;

        let info = adapter.get_info();
        tracing::debug!("drawing with {} on {}", info.name, info.backend);
        Ok(Self { faults: Faults::watch(&device), adapter, device, queue })
    }

    /// Fails if the device is lost, or has reported an error since the last check.
    pub(crate) fn check(&self) -> Result<(), RenderError> {
        let error = self.faults.error.lock().unwrap_or_else(PoisonError::into_inner).take();
        match (self.faults.loss.get(), error) {
            (Some(loss), _) => Err(RenderError::DeviceLost(loss.clone())),
            (None, Some(error)) => Err(RenderError::Device(error)),
            (None, None) => Ok(()),
        }
    }

    pub(crate) fn is_lost(&self) -> bool {
        self.faults.loss.get().is_some()
    }

    /// Under a profiler it waits for the device, which is how its time is known. A browser cannot wait.
    pub(crate) fn submit_measured(&self, encoder: wgpu::CommandEncoder) -> Result<(), RenderError> {
        let commands = {
            weft_profile::measure!("render");
            encoder.finish()
        };
        let measured = tracing::info_span!(target: weft_profile::TARGET, "gpu").entered();
        self.queue.submit([commands]);
        if measured.is_disabled() || cfg!(target_family = "wasm") { Ok(()) } else { self.wait() }
    }

    /// Waits for everything that has been submitted.
    pub(crate) fn wait(&self) -> Result<(), RenderError> {
        // wgpu panics if the device is lost during the wait.
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| self.device.poll(wgpu::PollType::wait_indefinitely())));
        self.check()?;
        let stopped = || self.faults.loss.get_or_init(|| "it stopped while drawing".to_owned()).clone();
        let polled = outcome.map_err(|_| RenderError::DeviceLost(stopped()))?;
        polled.map(drop).map_err(RenderError::device)
    }

    pub(crate) fn check_size(&self, [width, height]: [u32; 2]) -> Result<(), RenderError> {
        let limit = self.device.limits().max_texture_dimension_2d;
        let fits = [width, height].iter().all(|side| (1..=limit).contains(side));
        if fits { Ok(()) } else { Err(RenderError::Size { width, height, limit }) }
    }

    pub(crate) fn buffer(&self, label: &str, usage: wgpu::BufferUsages, size: usize) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size: size as u64,
            usage: usage | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }

    /// Unlike wgpu's `create_buffer_init`, this does not panic when memory runs out.
    pub(crate) fn buffer_of<T: Pod>(&self, label: &str, usage: wgpu::BufferUsages, items: &[T]) -> wgpu::Buffer {
        let buffer = self.buffer(label, usage, size_of_val(items));
        self.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(items));
        buffer
    }

    /// It is linear between texels and between levels.
    pub(crate) fn sampler(&self, address_mode_u: wgpu::AddressMode) -> wgpu::Sampler {
        self.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        })
    }

    /// Bindings are numbered in order.
    pub(crate) fn layout(
        &self,
        label: &str,
        visibility: wgpu::ShaderStages,
        types: impl IntoIterator<Item = wgpu::BindingType>,
    ) -> wgpu::BindGroupLayout {
        let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
        let entries: Vec<_> = (0..).zip(types).map(entry).collect();
        self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(label), entries: &entries })
    }

    pub(crate) fn bind<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let entries: Vec<_> = (0..).zip(resources).map(entry).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }
}

impl Faults {
    fn watch(device: &wgpu::Device) -> Arc<Self> {
        let faults = Arc::new(Self::default());
        device.on_uncaptured_error(Arc::new({
            let faults = Arc::clone(&faults);
            move |error: wgpu::Error| {
                faults.error.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert_with(|| error.to_string());
            }
        }));
        device.set_device_lost_callback({
            let faults = Arc::clone(&faults);
            move |reason, message| {
                if reason != wgpu::DeviceLostReason::Destroyed {
                    tracing::error!("the graphics device was lost: {message}");
                }
                faults.loss.get_or_init(|| message);
            }
        });
        faults
    }
}

/// Tries the backends that `WGPU_BACKEND` names, or else Vulkan, Metal and DX12 before GL.
pub(crate) fn with_best_backend<T>(
    open: impl Fn(wgpu::InstanceDescriptor) -> Result<T, RenderError>,
) -> Result<T, RenderError> {
    let attempt = |backends| {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        descriptor.backends = backends;
        // Nothing draws indirectly, and validating such draws compiles compute shaders at start-up.
        descriptor.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
        open(descriptor)
    };
    match wgpu::Backends::from_env() {
        Some(backends) => attempt(backends),
        None => attempt(wgpu::Backends::PRIMARY).or_else(|error| attempt(wgpu::Backends::GL).map_err(|_| error)),
    }
}

pub(crate) fn texture_descriptor(
    label: &str,
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'_> {
    wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

/// The kinds of binding that the shaders use.
pub(crate) mod binding {
    use wgpu::{BindingType, BufferBindingType, SamplerBindingType, TextureSampleType, TextureViewDimension};

    pub(crate) const UNIFORM: BindingType =
        BindingType::Buffer { ty: BufferBindingType::Uniform, has_dynamic_offset: false, min_binding_size: None };
    pub(crate) const TEXTURE: BindingType = texture(FILTERED, TextureViewDimension::D2);
    /// Read texel by texel, so it may hold 32-bit floats.
    pub(crate) const TEXELS: BindingType =
        texture(TextureSampleType::Float { filterable: false }, TextureViewDimension::D2);
    pub(crate) const CUBE: BindingType = texture(FILTERED, TextureViewDimension::Cube);
    pub(crate) const SAMPLER: BindingType = BindingType::Sampler(SamplerBindingType::Filtering);
    pub(crate) const DEPTH_LAYERS: BindingType = texture(TextureSampleType::Depth, TextureViewDimension::D2Array);
    pub(crate) const DEPTH_SAMPLER: BindingType = BindingType::Sampler(SamplerBindingType::Comparison);

    const FILTERED: TextureSampleType = TextureSampleType::Float { filterable: true };

    const fn texture(sample_type: TextureSampleType, view_dimension: TextureViewDimension) -> BindingType {
        BindingType::Texture { sample_type, view_dimension, multisampled: false }
    }
}
