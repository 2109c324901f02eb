//! Working game UI with the keyboard or a gamepad.
//!
//! The keys are the game's until an element has the focus or a modal canvas shows.

use glam::Vec2;
use weft_format::{EntityId, Rect, input::Input};

use crate::{
    Interface, State,
    element::Control,
    interaction::{Happening, Response, fraction_of},
};

const WAYS: [(Vec2, [&str; 3]); 4] = [
    (Vec2::NEG_Y, ["up", "pad_up", "pad_left_stick_up"]),
    (Vec2::Y, ["down", "pad_down", "pad_left_stick_down"]),
    (Vec2::NEG_X, ["left", "pad_left", "pad_left_stick_left"]),
    (Vec2::X, ["right", "pad_right", "pad_left_stick_right"]),
];
/// A key that is held acts again after the first many ticks, and then after each second many.
const REPEAT: [u32; 2] = [24, 4];
/// How many presses take a smooth slider from end to end.
const SLIDER_STEPS: f64 = 20.0;

impl State {
    /// A caret after any text. It is no `usize::MAX`, which would hash differently on the web.
    pub(crate) const END: usize = u32::MAX as usize;

    pub(crate) fn is_pressed(&self, keys: &[&str]) -> bool {
        keys.iter().any(|&key| self.held.get(key) == Some(&1))
    }

    pub(crate) fn repeats(&self, keys: &[&str]) -> bool {
        let acts = |&ticks: &u32| ticks == 1 || (ticks >= REPEAT[0] && ticks.is_multiple_of(REPEAT[1]));
        keys.iter().any(|&key| self.held.get(key).is_some_and(acts))
    }
}

impl Interface {
    /// `None` gives the keys back to the game. It lapses in the next tick if the element cannot have it then.
    pub fn set_focus(&mut self, element: Option<EntityId>) {
        (self.state.focus, self.state.shows_focus, self.state.caret, self.hud) = (element, true, State::END, None);
        let Some((screen, index)) = element.and_then(|element| self.find(element)) else { return };
        let wanted = screen.frames[index].area.grown(Vec2::splat(8.0));
        let Some(list) = screen.lineage(index).skip(1).find(|&above| screen.elements[above].scrolls()) else { return };
        let shown = screen.frames[list].area;
        self.scroll(screen.elements[list].entity, (wanted.max - shown.max).max(Vec2::ZERO).min(wanted.min - shown.min));
    }

    /// Returns whether the UI has the keys.
    pub(crate) fn take_keys(&mut self, input: &Input, response: &mut Response) -> bool {
        if self.state.focus.is_none() && !self.has_modal() {
            return false;
        }
        let stops = self.stops();
        let focus = stops.iter().position(|&(entity, _)| Some(entity) == self.state.focus);
        self.state.focus = focus.map(|focus| stops[focus].0);
        if self.state.is_pressed(&["escape", "pad_east"]) {
            if let Some(screen) = self.reachable().find(|screen| screen.canvas.modal && !self.is_typing()) {
                response.happenings.push((screen.entity(), Happening::Cancelled));
                let back = screen.elements.iter().find(|element| element.is_enabled() && element.action() == "ui.back");
                back.into_iter().for_each(|element| response.press(element));
            }
            self.state.focus = None;
            return true;
        }
        let way = WAYS.into_iter().find(|(_, keys)| self.state.repeats(keys)).map(|(way, _)| way);
        let (is_tab, is_press) =
            (self.state.repeats(&["tab"]), self.state.is_pressed(&["enter", "space", "pad_south"]));
        let next = match focus {
            None => (self.has_modal() && (way.is_some() || is_tab || is_press)).then_some(0),
            Some(focus) if is_tab => {
                Some((focus + if input.keys.contains("shift") { stops.len() - 1 } else { 1 }) % stops.len())
            }
            Some(focus) => {
                self.work(stops[focus].0, (way, is_press), input, response).and_then(|way| nearest(&stops, focus, way))
            }
        };
        if let Some(&(entity, _)) = next.and_then(|next| stops.get(next)) {
            self.set_focus(Some(entity));
        }
        focus.is_some() || self.has_modal()
    }

    /// Gives the element the keys that it has a use for, and returns the way that the focus should go.
    fn work(
        &mut self,
        entity: EntityId,
        (way, is_press): (Option<Vec2>, bool),
        input: &Input,
        response: &mut Response,
    ) -> Option<Vec2> {
        let (screen, index) = self.find(entity)?;
        let element = &screen.elements[index];
        match (&element.control, way.map(|way| way.x).filter(|&sideways| sideways != 0.0)) {
            (Control::TextInput(field), _) => {
                let (caret, is_done) = self.state.type_in(element, field, &input.text, response);
                self.state.caret = caret;
                self.state.focus.take_if(|_| is_done);
                way.filter(|way| way.x == 0.0)
            }
            (&Control::Slider(slider), Some(sideways)) => {
                let step = if slider.step > 0.0 {
                    slider.step / (slider.max - slider.min).abs().max(1e-9)
                } else {
                    1.0 / SLIDER_STEPS
                };
                response.slide(element, slider, f64::from(fraction_of(slider)) + f64::from(sideways) * step);
                None
            }
            _ => {
                if is_press {
                    response.press(element);
                }
                way
            }
        }
    }

    /// The elements that can have the focus, in order, each with where it is in the picture.
    fn stops(&self) -> Vec<(EntityId, Rect)> {
        let stops = self.reachable().flat_map(|screen| {
            let all = screen.elements.iter().zip(&screen.frames).filter(|(element, _)| element.takes_focus());
            all.map(|(element, frame)| (element.entity, frame.area.map(|corner| corner / screen.size.y)))
        });
        stops.collect()
    }
}

/// The stop that lies most nearly that way from another.
fn nearest(stops: &[(EntityId, Rect)], from: usize, way: Vec2) -> Option<usize> {
    let own = stops[from].1;
    let cost = |other: Rect| {
        let gap = (other.min - own.max).max(own.min - other.max);
        let is_that_way = (other.center() - own.center()).dot(way) > 0.0 && gap.dot(way.abs()) > -1e-3;
        is_that_way.then(|| gap.dot(way.abs()) + 3.0 * gap.dot(way.perp().abs()).max(0.0))
    };
    let costs = stops.iter().enumerate().filter_map(|(index, &(_, area))| Some((index, cost(area)?)));
    costs.min_by(|(_, one), (_, other)| one.total_cmp(other)).map(|(index, _)| index)
}
