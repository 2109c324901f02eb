//! Holds images to the largest size that an asset's settings allow.

use std::borrow::Cow;

use weft_format::{Image, Map, Model, schema::ImportSettings};

use crate::{Progress, error::Result, warnings::Warnings};

pub(super) fn shrink_all(
    model: &mut Model,
    settings: &ImportSettings,
    progress: &Progress,
    warnings: &mut Warnings,
) -> Result<()> {
    let mut is_color = vec![false; model.images.len()];
    for material in &model.materials {
        for texture in Map::ALL.into_iter().filter(|map| map.is_color()).filter_map(|map| material.texture(map)) {
            is_color[texture.image] = true;
        }
    }
    for (index, image) in model.images.iter_mut().enumerate() {
        progress.advance(index as f32 / is_color.len() as f32)?;
        if let Some(warning) = shrink(image, is_color[index], settings) {
            warnings.add(warning);
        }
    }
    Ok(())
}

/// Returns a warning if the image was too large.
pub(crate) fn shrink(image: &mut Image, is_color: bool, settings: &ImportSettings) -> Option<String> {
    let limit = settings.largest_texture as u32;
    let Cow::Owned(small) = image.fitted(limit, is_color) else { return None };
    let (from, to) = (size(image), size(&small));
    *image = small;
    Some(format!("an image of {from} pixels is shrunk to {to}, because the import setting largestTexture is {limit}"))
}

fn size(image: &Image) -> String {
    format!("{}x{}", image.width, image.height)
}
