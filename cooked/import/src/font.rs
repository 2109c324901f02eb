//! Checking a font, by drawing each of its glyphs.

use skrifa::{
    FontRef, MetadataProvider,
    instance::Size,
    outline::{DrawSettings, pen::NullPen},
    raw::TableProvider,
    string::StringId,
};
use weft_format::Font;

use crate::{
    Progress,
    error::{Problem, Result},
    limits::MAX_FONT_BYTES,
};

pub(crate) fn cook(file: Vec<u8>, progress: &Progress) -> Result<Font> {
    if file.len() as u64 > MAX_FONT_BYTES {
        return Err(Problem::TooLarge { limit: MAX_FONT_BYTES, unit: "bytes in a font" });
    }
    let damaged = |cause: &dyn std::fmt::Display| Problem::Malformed(format!("the font is damaged ({cause})"));
    let other = |_| Problem::Malformed("it is not a TrueType or OpenType font".to_owned());
    let font = FontRef::from_index(&file, 0).map_err(other)?;
    if font.table_directory.table_records().iter().any(|it| it.length() > 0 && font.table_data(it.tag()).is_none()) {
        return Err(Problem::Truncated("the font".to_owned()));
    }
    let glyphs = font.maxp().map_err(|error| damaged(&error))?.num_glyphs();
    let has_metrics = font.head().is_ok_and(|head| head.units_per_em() >= 16) && font.hmtx().is_ok();
    if !has_metrics || !font.charmap().has_map() {
        return Err(damaged(&"it has no metrics, or does not say which glyph is which letter"));
    }
    let outlines = font.outline_glyphs();
    if outlines.iter().next().is_none() {
        return Err(Problem::Malformed("it has no outlines; a font of bitmaps cannot be scaled".to_owned()));
    }
    for (id, glyph) in outlines.iter() {
        glyph.draw(DrawSettings::from(Size::unscaled()), &mut NullPen).map_err(|error| damaged(&error))?;
        progress.advance(id.to_u32() as f32 / f32::from(glyphs.max(1)))?;
    }
    let family =
        font.localized_strings(StringId::FAMILY_NAME).english_or_first().ok_or_else(|| damaged(&"it has no name"))?;
    Ok(Font { family: family.chars().take(200).collect(), glyphs, file })
}
