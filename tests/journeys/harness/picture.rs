//! Pixels, from a PNG or from a virtual screen.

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
