//! Shaping and wrapping text, and drawing each of its lines as an image.
//!
//! No font of the system is ever used, so text takes the same room on every machine.

use std::{collections::BTreeMap, sync::Arc};

use cosmic_text::{
    Align, Attrs, Buffer, Cursor, Fallback, Family, FontSystem, LayoutRun, Metrics, Shaping, SwashCache, SwashContent,
    Weight, Wrap,
    fontdb::{Database, FaceInfo, Language, Source, Stretch, Style},
};
use glam::{IVec2, Vec2};
use weft_format::{
    AssetId, Font, Image, Loaded, Rect,
    schema::{UiText, UiTextAlign},
};

/// DejaVu Sans.
static FACES: [&[u8]; 2] =
    [include_bytes!(concat!(env!("OUT_DIR"), "/regular.ttf")), include_bytes!(concat!(env!("OUT_DIR"), "/bold.ttf"))];

const BUILT_IN: &str = "DejaVu Sans";
/// A line that would be larger is drawn smaller, and stretched.
const LARGEST_IMAGE: Vec2 = Vec2::new(4096.0, 1024.0);

#[derive(Default)]
pub(crate) struct Fonts {
    imported: BTreeMap<AssetId, Arc<Font>>,
    /// Made when there is first some text.
    system: Option<Box<(FontSystem, SwashCache)>>,
}

/// A letter that a font lacks is looked for in the built-in one first.
struct BuiltInFirst;

impl Fallback for BuiltInFirst {
    fn common_fallback(&self) -> &[&'static str] {
        &[BUILT_IN]
    }

    fn forbidden_fallback(&self) -> &[&'static str] {
        &[]
    }

    fn script_fallback(&self, _: unicode_script::Script, _: &str) -> &[&'static str] {
        &[]
    }
}

impl Fonts {
    /// Returns whether they have changed, so that all text must be shaped again.
    pub(crate) fn follow(&mut self, loaded: &Loaded) -> bool {
        let identity = |(id, font): (AssetId, &Arc<Font>)| (id, Arc::as_ptr(font));
        let has_changed =
            !loaded.fonts().map(identity).eq(self.imported.iter().map(|(&id, font)| identity((id, font))));
        if has_changed {
            *self = Self { imported: loaded.fonts().map(|(id, font)| (id, font.clone())).collect(), system: None };
        }
        has_changed
    }

    fn system(&mut self) -> &mut (FontSystem, SwashCache) {
        self.system.get_or_insert_with(|| {
            let mut fonts = Database::new();
            for file in FACES {
                fonts.load_font_source(Source::Binary(Arc::new(file)));
            }
            // Each is a plain face of a family of its own, so that naming it finds just that file.
            for (id, font) in &self.imported {
                let mut own = Database::new();
                own.load_font_source(Source::Binary(font.clone()));
                if let Some(face) = own.faces().next().cloned() {
                    let families = vec![(id.to_string(), Language::English_UnitedStates)];
                    let (style, weight, stretch) = (Style::Normal, Weight::NORMAL, Stretch::Normal);
                    fonts.push_face_info(FaceInfo { families, style, weight, stretch, ..face });
                }
            }
            let system = FontSystem::new_with_locale_and_db_and_fallback("en-US".to_owned(), fonts, BuiltInFirst);
            Box::new((system, SwashCache::new()))
        })
    }
}

/// A text that has been shaped.
pub(crate) struct Label {
    text: UiText,
    buffer: Buffer,
    /// The width that it is drawn at.
    fitted: f32,
    /// The lines that have been drawn, at this scale.
    drawn: (f32, BTreeMap<usize, Option<Line>>),
}

/// An image, and where it goes from its label's corner, in the picture's pixels.
pub(crate) type Line = (Arc<Image>, Rect);

impl Label {
    pub(crate) fn new(text: UiText, fonts: &mut Fonts) -> Self {
        let imported = text.font.filter(|font| fonts.imported.contains_key(font)).map(|font| font.to_string());
        let weight = if text.bold && imported.is_none() { Weight::BOLD } else { Weight::NORMAL };
        let attributes = Attrs::new().family(Family::Name(imported.as_deref().unwrap_or(BUILT_IN))).weight(weight);
        let align = match text.align {
            UiTextAlign::Left => Align::Left,
            UiTextAlign::Center => Align::Center,
            UiTextAlign::Right => Align::Right,
        };
        let mut buffer = Buffer::new_empty(Metrics::relative(text.size as f32, text.line_height as f32));
        buffer.set_wrap(if text.wrap { Wrap::Word } else { Wrap::None });
        buffer.set_text(&text.text, &attributes, Shaping::Advanced, Some(align));
        Self { text, buffer, fitted: 0.0, drawn: Default::default() }
    }

    /// Whether it has the same glyphs in the same places, whatever their colour.
    pub(crate) fn is_of(&self, text: &UiText) -> bool {
        self.text == UiText { color: self.text.color, shadow: self.text.shadow, ..text.clone() }
    }

    /// Its size, once it is wrapped to a width. It stays so.
    pub(crate) fn measure(&mut self, width: Option<f32>, fonts: &mut Fonts) -> Vec2 {
        // A width that was measured here must hold the same lines again, after taffy's arithmetic.
        let width = width.map(|width| width + 0.01);
        if self.buffer.size().0 != width {
            self.buffer.set_size(width, None);
        }
        self.buffer.shape_until_scroll(&mut fonts.system().0, false);
        self.size()
    }

    /// Wraps it for drawing.
    pub(crate) fn fit(&mut self, width: f32, fonts: &mut Fonts) {
        self.measure(Some(width), fonts);
        if std::mem::replace(&mut self.fitted, width) != width {
            self.drawn.1.clear();
        }
    }

    pub(crate) fn size(&self) -> Vec2 {
        self.buffer
            .layout_runs()
            .map(|run| Vec2::new(run.line_w.ceil(), run.line_top + run.line_height))
            .fold(Vec2::ZERO, Vec2::max)
    }

    /// How far along the first line a byte of the text is.
    pub(crate) fn caret_at(&self, byte: usize) -> f32 {
        self.buffer.cursor_position(&Cursor::new(0, byte)).map_or(0.0, |(x, _)| x)
    }

    /// The byte of the first line that is nearest to `x`.
    pub(crate) fn byte_at(&self, x: f32) -> usize {
        self.buffer.hit(x, self.buffer.metrics().line_height / 2.0).map_or(0, |cursor| cursor.index)
    }

    /// Those that come between two heights of the label, drawn with this many pixels to each of its own.
    pub(crate) fn lines(&mut self, scale: f32, [top, bottom]: [f32; 2], fonts: &mut Fonts) -> Vec<Line> {
        if std::mem::replace(&mut self.drawn.0, scale) != scale {
            self.drawn.1.clear();
        }
        let runs = self.buffer.layout_runs().enumerate();
        let shown = runs
            .filter(|(_, run)| run.line_top + 2.0 * run.line_height > top && run.line_top - run.line_height < bottom);
        shown
            .filter_map(|(number, run)| self.drawn.1.entry(number).or_insert_with(|| draw(&run, scale, fonts)).clone())
            .collect()
    }
}

/// A few letters of a font, in white, about `size` pixels high.
pub fn specimen(font: &Arc<Font>, size: f64) -> Option<Arc<Image>> {
    let id = AssetId::default();
    let mut fonts = Fonts { imported: BTreeMap::from([(id, font.clone())]), system: None };
    let mut label = Label::new(UiText { text: "Ag".into(), font: Some(id), size, ..UiText::default() }, &mut fonts);
    label.measure(None, &mut fonts);
    label.lines(1.0, [0.0, f32::MAX], &mut fonts).pop().map(|(image, _)| image)
}

/// White, or the glyphs' own colours. `None` for a line with no ink.
fn draw(run: &LayoutRun<'_>, wanted: f32, fonts: &mut Fonts) -> Option<Line> {
    let (system, cache) = fonts.system();
    let extent = Vec2::new(run.line_w + run.glyphs.first()?.font_size, 2.0 * run.glyphs.first()?.font_size);
    let scale = wanted.min((LARGEST_IMAGE / extent).min_element());
    let glyphs = Vec::from_iter(run.glyphs.iter().filter_map(|glyph| {
        let place = glyph.physical((0.0, (run.line_y * scale).round()), scale);
        let image = cache.get_image_uncached(system, place.cache_key).filter(|image| !image.data.is_empty())?;
        let corner = IVec2::new(place.x + image.placement.left, place.y - image.placement.top);
        Some((corner, IVec2::new(image.placement.width as i32, image.placement.height as i32), image))
    }));
    let min = glyphs.iter().map(|&(corner, ..)| corner).reduce(IVec2::min)? - 1;
    let size = glyphs.iter().map(|&(corner, size, _)| corner + size).reduce(IVec2::max)? + 1 - min;
    if size.as_vec2().cmpgt(2.0 * LARGEST_IMAGE).any() {
        return None;
    }
    let mut pixels = vec![[u8::MAX, u8::MAX, u8::MAX, 0]; size.element_product() as usize];
    for (corner, IVec2 { x: width, .. }, image) in glyphs {
        let depth = if image.content == SwashContent::Mask { 1 } else { 4 };
        for (index, texel) in (0..).zip(image.data.chunks(depth)) {
            let IVec2 { x, y } = corner - min + IVec2::new(index % width, index / width);
            match (&mut pixels[(y * size.x + x) as usize], texel) {
                (pixel, &[coverage]) => pixel[3] = pixel[3].saturating_add(coverage),
                (pixel, &[red, green, blue, alpha]) if alpha > 0 => *pixel = [red, green, blue, alpha],
                _ => {}
            }
        }
    }
    let area = Rect::at(min.as_vec2(), size.as_vec2()).map(|corner| corner * (wanted / scale));
    Some((Arc::new(Image::from_bytes(size.x as u32, size.y as u32, pixels.into_flattened())), area))
}
