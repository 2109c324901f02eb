//! Pixels, from a PNG or from a virtual screen.

use std::{process::Command, thread};

use super::Process;

/// Red, green, blue and yellow, none of which is in the sky, the ground or a stand-in.
pub(crate) const TEXTURE_COLORS: [[u8; 3]; 4] = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 0]];

#[derive(PartialEq)]
pub(crate) struct Picture {
    pub(crate) width: usize,
    /// In rows from the top.
    pub(crate) pixels: Vec<[u8; 3]>,
}

impl Picture {
    pub(crate) fn decode(png: &[u8]) -> Self {
        let image = image::load_from_memory(png).unwrap().into_rgb8();
        Self { width: image.width() as usize, pixels: image.pixels().map(|pixel| pixel.0).collect() }
    }

    pub(crate) fn at(&self, [x, y]: [usize; 2]) -> [u8; 3] {
        self.pixels[y * self.width + x]
    }

    /// The places of the pixels that pass a test.
    pub(crate) fn find(&self, test: impl Fn([u8; 3]) -> bool) -> Vec<[usize; 2]> {
        let found = self.pixels.iter().enumerate().filter(|&(_, &pixel)| test(pixel));
        found.map(|(index, _)| [index % self.width, index / self.width]).collect()
    }

    /// Those of [`TEXTURE_COLORS`] that cover more of the picture than a blurred edge could.
    pub(crate) fn texture_colors(&self) -> Vec<[u8; 3]> {
        // Lighting and tone mapping dull a pure colour.
        let resembles =
            |pixel: [u8; 3], color: [u8; 3]| (0..3).all(|channel| pixel[channel].abs_diff(color[channel]) < 100);
        let area = |color: [u8; 3]| self.pixels.iter().filter(|&&pixel| resembles(pixel, color)).count();
        TEXTURE_COLORS.into_iter().filter(|&color| area(color) > self.pixels.len() / 250).collect()
    }
}

/// An X server of the journey's own.
pub(crate) struct Screen {
    server: Process,
    /// The value for `DISPLAY`.
    pub(crate) display: String,
}

impl Screen {
    pub(crate) fn start() -> Self {
        let arguments = ["-displayfd", "1", "-screen", "0", "1440x900x24", "-nolisten", "tcp", "-noreset"];
        let mut server = Process::start(Command::new("Xvfb").args(arguments));
        let display = format!(":{}", server.first_line());
        Self { server, display }
    }

    pub(crate) fn capture(&self) -> Picture {
        let output = Command::new("xwd").args(["-root", "-silent", "-display", &self.display]).output().unwrap();
        assert!(output.status.success(), "xwd: {}", String::from_utf8_lossy(&output.stderr));
        let dump = output.stdout;

        // The header's fields are listed in X11's XWDFile.h. A table of colours, 12 bytes each, follows it.
        let field = |index: usize| u32::from_be_bytes(dump[index * 4..][..4].try_into().unwrap()) as usize;
        let (header_bytes, width, pixel_bytes, row_bytes) = (field(0), field(4), field(11) / 8, field(12));
        assert_eq!((field(7), field(14)), (0, 0x00ff_0000), "expected blue in the first byte of a pixel");
        let rows = dump[header_bytes + 12 * field(19)..].chunks_exact(row_bytes);
        let pixels = rows.flat_map(|row| row.chunks_exact(pixel_bytes).take(width));
        Picture { width, pixels: pixels.map(|pixel| [pixel[2], pixel[1], pixel[0]]).collect() }
    }
}

impl Drop for Screen {
    /// A server that is killed leaves its socket behind.
    fn drop(&mut self) {
        if !thread::panicking() {
            self.server.stop();
        }
    }
}
