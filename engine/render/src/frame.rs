//! A finished picture, and its way back from the device.

use std::sync::mpsc;

use image::{ExtendedColorType, ImageEncoder, codecs::png::PngEncoder};

use crate::{Gpu, RenderError, gpu::texture_descriptor};

const BYTES_PER_PIXEL: usize = 4;

/// A picture in memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    pub width: u32,
    pub height: u32,
    /// Opaque sRGB, in rows from the top.
    pub rgba: Vec<u8>,
}

impl Frame {
    pub fn png(&self) -> Result<Vec<u8>, RenderError> {
        if self.rgba.len() as u128 != u128::from(self.width) * u128::from(self.height) * BYTES_PER_PIXEL as u128 {
            return Err(RenderError::Png("its pixels do not match its size".to_owned()));
        }
        let mut png = Vec::new();
        PngEncoder::new(&mut png)
            .write_image(&self.rgba, self.width, self.height, ExtendedColorType::Rgba8)
            .map_err(|error| RenderError::Png(error.to_string()))?;
        Ok(png)
    }
}

/// A texture to draw into, with a buffer to read it through.
pub(crate) struct Offscreen {
    pub(crate) size: [u32; 2],
    pub(crate) view: wgpu::TextureView,
    buffer: wgpu::Buffer,
    /// Rows in the buffer are padded to this many bytes.
    stride: usize,
}

impl Offscreen {
    pub(crate) fn new(gpu: &Gpu, size: [u32; 2]) -> Self {
        let [width, height] = size.map(|side| side as usize);
        let stride = (width * BYTES_PER_PIXEL).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize);
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let texture =
            gpu.device.create_texture(&texture_descriptor("frame", size, wgpu::TextureFormat::Rgba8Unorm, usage));
        Self {
            size,
            view: texture.create_view(&Default::default()),
            buffer: gpu.buffer("readback", wgpu::BufferUsages::MAP_READ, stride * height),
            stride,
        }
    }

    /// Submits `encoder`, and waits for what it draws.
    pub(crate) fn read(&self, gpu: &Gpu, mut encoder: wgpu::CommandEncoder) -> Result<Frame, RenderError> {
        let texture = self.view.texture();
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(self.stride as u32), ..Default::default() };
        let destination = wgpu::TexelCopyBufferInfo { buffer: &self.buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        gpu.submit_measured(encoder)?;
        gpu.check()?;

        let (sender, receiver) = mpsc::channel();
        self.buffer.map_async(wgpu::MapMode::Read, .., move |outcome| {
            // Nobody is listening if the wait below has already failed.
            sender.send(outcome).ok();
        });
        gpu.wait()?;
        receiver.recv().map_err(RenderError::device)?.map_err(RenderError::device)?;

        let [width, height] = self.size;
        let row_bytes = width as usize * BYTES_PER_PIXEL;
        let mut rgba = Vec::with_capacity(row_bytes * height as usize);
        let mapped = self.buffer.get_mapped_range(..).map_err(RenderError::device)?;
        for row in mapped.chunks_exact(self.stride) {
            rgba.extend_from_slice(&row[..row_bytes]);
        }
        drop(mapped);
        self.buffer.unmap();
        Ok(Frame { width, height, rgba })
    }
}
