//! A few lines of a player's own, over the game.

use std::sync::Arc;

use glam::{Vec2, Vec4};
use weft_format::{
    Hud, Panel, Rect,
    schema::{UiText, UiTextAlign},
};

use crate::text::{Fonts, Label};

const MARGIN: f32 = 10.0;

#[derive(Default)]
pub struct Caption(Fonts);

impl Caption {
    /// Adds `text` at the top left of a picture of `size` pixels, of which `scale` make a point.
    pub fn over(&mut self, hud: Option<Arc<Hud>>, text: &str, size: Vec2, scale: f32) -> Arc<Hud> {
        let text = UiText { text: text.into(), size: 14.0, align: UiTextAlign::Left, wrap: true, ..UiText::default() };
        let mut label = Label::new(text, &mut self.0);
        let extent = label.measure(Some(size.x / scale - 4.0 * MARGIN), &mut self.0);
        let card = Rect::at(Vec2::splat(MARGIN), extent + 2.0 * MARGIN).map(|corner| corner * scale);
        let line = |(image, area): (_, Rect)| Panel {
            image: Some((image, Rect::UNIT)),
            ..Panel::filled(area.map(|corner| corner + (2.0 * MARGIN * scale).round()), Vec4::ONE)
        };
        let mut panels = hud.map(|hud| hud.panels.clone()).unwrap_or_default();
        panels.push(Panel::filled(card, Vec4::W * 0.8).rounded(6.0 * scale));
        panels.extend(label.lines(scale, [0.0, f32::MAX], &mut self.0).into_iter().map(line));
        Arc::new(Hud { size, panels })
    }
}
