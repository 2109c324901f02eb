//! Decodes image files, and packs their channels into the images that the renderer expects.

use std::{array, collections::HashMap, ops::Range};

use weft_format::Image;

use super::{Context, paths::Kind, prim::AssetPath};
use crate::{
    error::{Problem, Result},
    texture,
};

/// A decoded file, which is not yet one of the model's images.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ImageId(usize);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Channel {
    pub(super) image: ImageId,
    pub(super) component: usize,
    /// What each byte becomes.
    pub(super) table: [u8; 256],
}

/// Red, green, blue and alpha. One that is absent is full.
pub(super) type Layout = [Option<Channel>; 4];

#[derive(Default)]
pub(super) struct Images {
    pub(super) packed: Vec<Image>,
    layouts: HashMap<Layout, usize>,
    decoded: Vec<Image>,
    files: HashMap<String, Result<ImageId>>,
    checker: Option<ImageId>,
}

impl Images {
    pub(super) fn load(&mut self, context: &Context, asset: &AssetPath) -> Result<ImageId> {
        context.progress.check()?;
        let name = match context.files.locate(&asset.anchor, &asset.path) {
            // Other formats are never gathered, so they are not really missing.
            Err(Problem::Missing(path)) if Kind::of(&path) != Some(Kind::Image) => {
                return Err(Problem::Malformed("it is neither PNG, JPEG nor WebP".to_owned()));
            }
            name => name?,
        };
        let decode = || {
            let image = texture::decode(context.files.bytes(name).unwrap_or_default(), &context.memory);
            image.map(|image| keep(&mut self.decoded, image))
        };
        self.files.entry(name.to_owned()).or_insert_with(decode).clone()
    }

    pub(super) fn checker(&mut self) -> ImageId {
        *self.checker.get_or_insert_with(|| keep(&mut self.decoded, Image::checker().clone()))
    }

    /// The model's index for an image of this layout, of which the renderer reads only `used`.
    pub(super) fn pack(&mut self, context: &Context, layout: &Layout, used: Range<usize>) -> Result<usize> {
        // A file that is laid out rightly already can serve several slots.
        let mut files = layout.iter().flatten().map(|channel| unchanged(channel.image));
        let layout = files.find(|whole| whole[used.clone()] == layout[used.clone()]).unwrap_or(*layout);
        if let Some(&index) = self.layouts.get(&layout) {
            return Ok(index);
        }
        let sources = || layout.iter().flatten().map(|channel| &self.decoded[channel.image.0]);
        let width = sources().map(|image| image.width).max().unwrap_or(1);
        let height = sources().map(|image| image.height).max().unwrap_or(1);
        let bytes = 4 * width as usize * height as usize;
        context.memory.reserve::<u8>(bytes)?;
        let mut image = Image::from_bytes(width, height, vec![u8::MAX; bytes]);
        for (component, channel) in layout.iter().enumerate() {
            if let Some(channel) = channel {
                copy(&self.decoded[channel.image.0], channel, &mut image, component);
            }
        }
        self.layouts.insert(layout, self.packed.len());
        self.packed.push(image);
        Ok(self.packed.len() - 1)
    }
}

fn keep(decoded: &mut Vec<Image>, image: Image) -> ImageId {
    decoded.push(image);
    ImageId(decoded.len() - 1)
}

fn unchanged(image: ImageId) -> Layout {
    array::from_fn(|component| Some(Channel { image, component, table: array::from_fn(|byte| byte as u8) }))
}

/// A smaller source is stretched, by its nearest pixels.
fn copy(source: &Image, channel: &Channel, target: &mut Image, component: usize) {
    let [width, height] = [target.width as usize, target.height as usize];
    let [source_width, source_height] = [source.width as usize, source.height as usize];
    let columns: Vec<usize> = (0..width).map(|x| 4 * (x * source_width / width) + channel.component).collect();
    for (y, row) in target.rgba.chunks_exact_mut(4 * width).enumerate() {
        let source_row = &source.rgba[4 * source_width * (y * source_height / height)..];
        for (x, &column) in columns.iter().enumerate() {
            row[4 * x + component] = channel.table[usize::from(source_row[column])];
        }
    }
}
