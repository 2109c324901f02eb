//! A screen as panels.

use std::sync::Arc;

use glam::{DVec3, Vec2, Vec4};
use weft_format::{
    Image, Panel, Rect,
    schema::{UiFit, UiImage, UiSlider, UiToggle},
};

use crate::{
    State,
    element::Control,
    screen::{Frame, Screen},
    text::Fonts,
};

const TRACK: Vec4 = Vec4::new(0.5, 0.5, 0.55, 0.3);
const DISABLED_OPACITY: f32 = 0.4;
const PLACEHOLDER_OPACITY: f32 = 0.45;
/// How far a stick's children move, as a part of its size.
const STICK_TRAVEL: f32 = 0.3;

/// Takes what is in a screen's pixels, and keeps it in the picture's.
struct Easel {
    scale: Vec2,
    panels: Vec<Panel>,
    clip: Rect,
    opacity: f32,
}

impl Screen {
    pub(crate) fn paint(&mut self, picture: Vec2, state: &State, fonts: &mut Fonts) -> Vec<Panel> {
        let mut easel = Easel { scale: picture / self.size, panels: Vec::new(), clip: Rect::EVERYWHERE, opacity: 1.0 };
        for index in 0..self.elements.len() {
            let mut frame = self.frames[index];
            for above in self.lineage(index) {
                let element = &self.elements[above];
                frame.opacity *=
                    if element.interaction.is_some() && !element.is_enabled() { DISABLED_OPACITY } else { 1.0 };
                let push = state.push_on(element.entity).filter(|_| above != index).unwrap_or_default();
                frame.area = frame.area.map(|corner| corner + push * self.frames[above].area.size() * STICK_TRAVEL);
            }
            (easel.clip, easel.opacity) = (frame.clip, frame.opacity);
            self.paint_element(&mut easel, index, frame.area, state);
            easel.clip = self.inner_clip(index);
            self.paint_text(&mut easel, index, frame.area, state, fonts);
        }
        for (element, frame) in self.elements.iter().zip(&self.frames) {
            (easel.clip, easel.opacity) = (frame.clip, frame.opacity);
            easel.scroll_bars(frame);
            if state.shows_focus_on(element.entity) {
                let radius = element.visual.map_or(frame.area.size().y / 2.0, |visual| visual.radius as f32);
                easel.add(Panel::outline(frame.area.grown(Vec2::splat(4.0)), 2.0, Vec4::ONE).rounded(radius + 4.0));
            }
        }
        easel.panels
    }

    fn paint_element(&self, easel: &mut Easel, index: usize, area: Rect, state: &State) {
        let element = &self.elements[index];
        let radius = element.visual.map_or(0.0, |visual| visual.radius as f32);
        if let Some(visual) = element.visual {
            let (color, border_color) = (color(visual.color, visual.opacity), color(visual.border_color, 1.0));
            easel.add(Panel { color, ..Panel::outline(area, visual.border as f32, border_color).rounded(radius) });
        }
        let inner = area.grown(-element.padding());
        element.image.iter().for_each(|(look, image)| easel.add(fitted(*look, image, inner).rounded(radius)));
        match element.control {
            Control::Slider(slider) => easel.slider(slider, inner),
            Control::Toggle(toggle) => easel.toggle(toggle, inner),
            Control::None if element.is_enabled() && index > 0 && state.is_pressing(element.entity) => {
                let shade = if element.is_gameplay_input() { Vec4::ONE.with_w(0.18) } else { Vec4::W * 0.25 };
                easel.add(Panel::filled(area, shade).rounded(radius));
            }
            Control::None if element.is_enabled() && index > 0 && state.is_hovering(element.entity) => {
                easel.add(Panel::filled(area, Vec4::ONE.with_w(0.12)).rounded(radius));
            }
            Control::None | Control::TextInput(_) => {}
        }
    }

    fn paint_text(&mut self, easel: &mut Easel, index: usize, area: Rect, state: &State, fonts: &mut Fonts) {
        let element = &self.elements[index];
        let Some((text, label)) = element.text.as_ref().zip(self.labels[index].as_mut()) else { return };
        let (inner, mut ink) = (area.grown(-element.padding()), color(text.color, 1.0));
        let mut corner = inner.min + Vec2::Y * (inner.size().y - label.size().y) / 2.0;
        if let Control::TextInput(_) = element.control {
            easel.clip = easel.clip.intersection(inner.grown(Vec2::new(1.0, inner.size().y)));
            if let Some(byte) = state.caret_in(element.entity) {
                let along = label.caret_at(byte.min(text.text.len()));
                corner.x -= (along - inner.size().x + 2.0).max(0.0);
                easel.add(Panel::filled(Rect::at(corner + Vec2::X * along, Vec2::new(1.5, label.size().y)), ink));
            }
            ink.w = if text.text.is_empty() { PLACEHOLDER_OPACITY } else { 1.0 };
        }
        let shown = [easel.clip.min.y.max(0.0), easel.clip.max.y.min(self.size.y)].map(|y| y - corner.y);
        let lines = label.lines(easel.scale.y, shown, fonts);
        let shadow = (text.shadow > 0.0).then_some((Vec2::Y * text.shadow as f32, Vec4::W * 0.6 * ink.w));
        for (offset, color) in shadow.into_iter().chain([(Vec2::ZERO, ink)]) {
            let corner = ((corner + offset) * easel.scale).round();
            for (image, area) in lines.iter().cloned() {
                easel.add_exactly(Panel {
                    image: Some((image, Rect::UNIT)),
                    ..Panel::filled(area.map(|it| it + corner), color)
                });
            }
        }
    }
}

impl Easel {
    /// Its edges go on whole pixels, where they are sharp.
    fn add(&mut self, panel: Panel) {
        let border = if panel.border > 0.0 { (panel.border * self.scale.y).round().max(1.0) } else { 0.0 };
        let area = panel.area.map(|corner| (corner * self.scale).round());
        self.add_exactly(Panel { area, border, radius: panel.radius * self.scale.y, ..panel });
    }

    /// For one that is in the picture's pixels.
    fn add_exactly(&mut self, panel: Panel) {
        let (clip, fade) = (self.clip.map(|corner| (corner * self.scale).round()), Vec4::ONE.with_w(self.opacity));
        if self.opacity > 0.0 && !panel.area.intersection(clip).is_empty() {
            self.panels.push(Panel {
                clip,
                color: panel.color * fade,
                border_color: panel.border_color * fade,
                ..panel
            });
        }
    }

    fn slider(&mut self, slider: UiSlider, area: Rect) {
        let (knob, [from, to]) = (knob_size(area), slider_ends(area));
        let at = from.lerp(to, crate::interaction::fraction_of(slider));
        for (end, color) in [(to, TRACK), (at, color(slider.color, 1.0))] {
            self.add(Panel::filled(Rect { min: from, max: end }.grown(Vec2::splat(knob / 7.0)), color).rounded(knob));
        }
        self.add(Panel::filled(Rect::around(at, Vec2::splat(knob)), Vec4::ONE).rounded(knob));
    }

    fn toggle(&mut self, toggle: UiToggle, area: Rect) {
        let height = area.size().y;
        self.add(Panel::filled(area, if toggle.on { color(toggle.color, 1.0) } else { TRACK }).rounded(height));
        let x = if toggle.on { area.max.x - height / 2.0 } else { area.min.x + height / 2.0 };
        self.add(
            Panel::filled(Rect::around(area.center().with_x(x), Vec2::splat(0.76 * height)), Vec4::ONE).rounded(height),
        );
    }

    fn scroll_bars(&mut self, &Frame { area, scroll: [offset, range], .. }: &Frame) {
        let (track, size) = (area.grown(Vec2::splat(-3.0)), area.size());
        for axis in (0..2).filter(|&axis| range[axis] > 0.5) {
            let mut thumb = Rect { min: track.max - 4.0, ..track };
            let length = (track.size()[axis] * size[axis] / (size[axis] + range[axis])).max(16.0);
            thumb.min[axis] = track.min[axis] + (track.size()[axis] - length) * offset[axis] / range[axis];
            thumb.max[axis] = thumb.min[axis] + length;
            self.add(Panel::filled(thumb, Vec4::ONE.with_w(0.35)).rounded(2.0));
        }
    }
}

/// Where the middle of a slider's knob goes from and to.
pub(crate) fn slider_ends(area: Rect) -> [Vec2; 2] {
    [area.min.x + knob_size(area) / 2.0, area.max.x - knob_size(area) / 2.0].map(|x| area.center().with_x(x))
}

fn knob_size(area: Rect) -> f32 {
    0.8 * area.size().min_element()
}

fn fitted(look: UiImage, image: &Arc<Image>, area: Rect) -> Panel {
    let natural = Vec2::new(image.width as f32, image.height as f32);
    let scales = area.size() / natural;
    let (area, part) = match look.fit {
        UiFit::Contain => (Rect::around(area.center(), natural * scales.min_element()), Rect::UNIT),
        UiFit::Cover => (area, Rect::around(Vec2::splat(0.5), scales / scales.max_element())),
        UiFit::Stretch => (area, Rect::UNIT),
    };
    Panel { image: Some((image.clone(), part)), ..Panel::filled(area, color(look.tint, 1.0)) }
}

fn color(color: DVec3, opacity: f64) -> Vec4 {
    color.extend(opacity).as_vec4()
}
