//! A few lines of the engine's own, over the game.

use std::sync::Arc;

use glam::{Vec2, Vec4};
use weft_format::{
    Hud, Panel, Rect,
    schema::{UiText, UiTextAlign},
};

use crate::text::{Fonts, Label};

const MARGIN: f32 = 10.0;

#[derive(Default)]
pub struct Caption {
    fonts: Fonts,
    /// The last text, size and scale, with what they came to.
    painted: Option<((String, Vec2, f32), Vec<Panel>)>,
}

impl Caption {
    /// Adds `text` to a picture of `size` pixels, of which `scale` make a point. `place` is from 0 to 1 across the room
    /// that is left, and must stay the same.
    pub fn over(&mut self, hud: Option<Arc<Hud>>, text: &str, (size, scale): (Vec2, f32), place: Vec2) -> Arc<Hud> {
        let wanted = (text.to_owned(), size, scale);
        self.painted.take_if(|(painted, _)| *painted != wanted);
        let (_, own) = self.painted.get_or_insert_with(|| (wanted, paint(text, (size, scale), place, &mut self.fonts)));
        Arc::new(Hud { size, panels: hud.iter().flat_map(|hud| &hud.panels).chain(&*own).cloned().collect() })
    }
}

fn paint(text: &str, (size, scale): (Vec2, f32), place: Vec2, fonts: &mut Fonts) -> Vec<Panel> {
    let text = UiText { text: text.into(), size: 14.0, align: UiTextAlign::Left, wrap: true, ..UiText::default() };
    let (mut label, room) = (Label::new(text, fonts), size / scale - 4.0 * MARGIN);
    let extent = label.measure(Some(room.x), fonts);
    let corner = (room - extent) * place + MARGIN;
    let card = Rect::at(corner, extent + 2.0 * MARGIN).map(|point| point * scale);
    let line = |(image, area): (_, Rect)| Panel {
        image: Some((image, Rect::UNIT)),
        ..Panel::filled(area.map(|point| point + ((corner + MARGIN) * scale).round()), Vec4::ONE)
    };
    let lines = label.lines(scale, [0.0, f32::MAX], fonts).into_iter().map(line);
    [Panel::filled(card, Vec4::W * 0.8).rounded(6.0 * scale)].into_iter().chain(lines).collect()
}
