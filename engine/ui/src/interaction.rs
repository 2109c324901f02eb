//! What the mouse and fingers do to elements, and what comes of it.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
    sync::Arc,
};

use glam::Vec2;
use serde::{Deserialize, Serialize};
use weft_format::{
    Edit, EntityId,
    input::Input,
    schema::{ComponentId, UiInteraction, UiSlider, Value},
};

use crate::{
    Interface,
    element::{Control, Element},
    paint::slider_ends,
    screen::Screen,
};

/// In a canvas's pixels. A press that moves this far in a list scrolls it, and presses nothing.
const DRAG: f32 = 10.0;
const PIXELS_PER_NOTCH: f32 = 60.0;
/// The mouse's number among the pointers. Fingers follow it.
pub(crate) const MOUSE: usize = 0;

/// What the player last used.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Device {
    #[default]
    Keyboard,
    Touch,
    Gamepad,
}

/// All that lasts from tick to tick.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct State {
    pub(crate) device: Device,
    pub(crate) focus: Option<EntityId>,
    /// Whether the focus came by a key, a gamepad or a script, and so has a ring.
    pub(crate) shows_focus: bool,
    /// A byte of the text that has the focus.
    pub(crate) caret: usize,
    hovered: Option<EntityId>,
    /// By pointer, for as long as it is down. `None` for one that came down on the game.
    pub(crate) presses: BTreeMap<usize, Option<Press>>,
    pub(crate) scrolled: BTreeMap<EntityId, Vec2>,
    /// For how many ticks each key has been down.
    pub(crate) held: BTreeMap<Arc<str>, u32>,
    /// The actions that went down on the UI, which the game does not get until they have been let go.
    pub(crate) swallowed: BTreeSet<Arc<str>>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Press {
    /// `None` once it scrolls a list, or if it came down on nothing that can be pressed.
    pub(crate) element: Option<EntityId>,
    list: Option<EntityId>,
    /// From 0 to 1 across the picture.
    start: Vec2,
    last: Vec2,
    /// For a stick, how far it is pushed right and down.
    pub(crate) push: Option<Vec2>,
}

/// What a tick's input comes to.
#[derive(Default)]
pub struct Response {
    /// What is left for the game, if that is not all of it.
    pub input: Option<Input>,
    /// To the values of sliders, switches and texts.
    pub edits: Vec<Edit>,
    pub happenings: Vec<(EntityId, Happening)>,
}

pub enum Happening {
    Pressed(UiInteraction),
    /// With the element's action.
    Changed(Value, Arc<str>),
    Submitted(Arc<str>),
    /// The pointer has come onto it.
    Hovered,
    Focused,
    /// The player wants to go back from this canvas.
    Cancelled,
}

impl State {
    pub(crate) fn for_next_scene(&self) -> Self {
        let presses = self.presses.keys().map(|&pointer| (pointer, None)).collect();
        Self {
            device: self.device,
            held: self.held.clone(),
            swallowed: self.swallowed.clone(),
            presses,
            ..Self::default()
        }
    }

    pub(crate) fn is_hovering(&self, entity: EntityId) -> bool {
        self.hovered == Some(entity)
    }

    pub(crate) fn is_pressing(&self, entity: EntityId) -> bool {
        self.presses.values().flatten().any(|press| press.element == Some(entity))
    }

    pub(crate) fn push_on(&self, entity: EntityId) -> Option<Vec2> {
        self.presses.values().flatten().find(|press| press.element == Some(entity))?.push
    }

    pub(crate) fn shows_focus_on(&self, entity: EntityId) -> bool {
        self.shows_focus && self.focus == Some(entity)
    }

    pub(crate) fn caret_in(&self, entity: EntityId) -> Option<usize> {
        (self.focus == Some(entity)).then_some(self.caret)
    }

    fn note_keys(&mut self, input: &Input) {
        let before = mem::take(&mut self.held);
        self.held =
            input.keys.iter().map(|key| (key.clone(), before.get(key).map_or(1, |it| it.saturating_add(1)))).collect();
        let pressed = self.held.iter().find(|&(_, &ticks)| ticks == 1);
        self.device = match pressed {
            _ if input.fingers().any(|finger| finger.is_some()) => Device::Touch,
            Some((key, _)) if key.starts_with("pad_") => Device::Gamepad,
            Some(_) => Device::Keyboard,
            None => self.device,
        };
    }
}

impl Response {
    pub(crate) fn change(&mut self, element: &Element, (component, name): (ComponentId, &'static str), value: Value) {
        let (entity, field) = (element.entity, component.known_field(name));
        self.edits.push(Edit::Component { entity, component, present: true });
        self.edits.push(Edit::Set { entity, field, value: Some(value.clone()) });
        self.happenings.push((entity, Happening::Changed(value, element.action().into())));
    }

    pub(crate) fn slide(&mut self, element: &Element, slider: UiSlider, fraction: f64) {
        let UiSlider { min, max, step, .. } = slider;
        let along = (max - min) * fraction.clamp(0.0, 1.0);
        let value = min + if step > 0.0 { (along / step).round() * step } else { along };
        let value = (value.clamp(min.min(max), min.max(max)) * 1e6).round() / 1e6;
        if value != slider.value {
            self.change(element, (ComponentId::UiSlider, "value"), Value::Number(value));
        }
    }

    pub(crate) fn press(&mut self, element: &Element) {
        match element.control {
            Control::Toggle(toggle) => self.change(element, (ComponentId::UiToggle, "on"), Value::Bool(!toggle.on)),
            Control::Slider(_) | Control::TextInput(_) => return,
            Control::None => {}
        }
        self.happenings.extend(element.interaction.clone().map(|it| (element.entity, Happening::Pressed(it))));
    }
}

impl Interface {
    /// Call [`Self::follow`] first. A mouse that is locked only looks around, and points at nothing.
    pub fn take_input(&mut self, input: &Input, is_mouse_locked: bool) -> Response {
        let mut response = Response::default();
        if self.made_for.is_none() {
            return response;
        }
        let before = State { held: BTreeMap::new(), ..self.state.clone() };
        self.state.note_keys(input);
        let is_clicking =
            input.keys.contains("mouse_left") || (input.keys.is_empty() && input.actions.get("primary") == Some(&1.0));
        let mouse = (!is_mouse_locked).then(|| across(input.pointer));
        let fingers = input.fingers().chain(std::iter::repeat(None)).take(Input::MAX_FINGERS);
        let pointers = [mouse.filter(|_| is_clicking)].into_iter().chain(fingers.map(|finger| finger.map(across)));
        for (pointer, point) in pointers.enumerate() {
            self.follow_pointer(pointer, point, &mut response);
        }

        let under_mouse = mouse.filter(|_| self.state.device != Device::Touch).and_then(|point| self.hit(point));
        let (hovered, list) = under_mouse.map_or((None, None), |press| (press.element, press.list));
        self.state.hovered = hovered;
        response.happenings.extend(hovered.filter(|_| hovered != before.hovered).map(|it| (it, Happening::Hovered)));
        if let Some((screen, index)) = list.filter(|_| input.scroll != 0.0).and_then(|list| self.find(list)) {
            let way = if screen.frames[index].scroll[1].y > 0.0 { Vec2::Y } else { Vec2::X };
            self.scroll(screen.elements[index].entity, way * input.scroll as f32 * PIXELS_PER_NOTCH);
        }
        let has_keys = self.take_keys(input, &mut response);
        response
            .happenings
            .extend(self.state.focus.filter(|&it| Some(it) != before.focus).map(|it| (it, Happening::Focused)));
        response.input = Some(self.for_gameplay(input, has_keys));
        if (State { held: BTreeMap::new(), ..self.state.clone() }) != before {
            self.hud = None;
        }
        response
    }

    /// The point of the picture, as [`Input::pointer`] gives it, that presses an element. `None` if nothing there would.
    pub fn aim_at(&self, entity: EntityId) -> Option<[f64; 2]> {
        let (screen, index) = self.find(entity)?;
        let point = screen.frames[index].area.intersection(screen.frames[index].clip).center() / screen.size;
        let pressed = screen.index_of(self.hit(point)?.element?)?;
        screen
            .lineage(index)
            .any(|it| it == pressed)
            .then(|| (Vec2::new(2.0, -2.0) * point - Vec2::new(1.0, -1.0)).as_dvec2().into())
    }

    /// Those that take input: the topmost modal one and those over it, from front to back.
    pub(crate) fn reachable(&self) -> impl Iterator<Item = &Screen> {
        self.screens[self.screens.iter().rposition(|screen| screen.canvas.modal).unwrap_or(0)..].iter().rev()
    }

    pub(crate) fn has_modal(&self) -> bool {
        self.screens.iter().any(|screen| screen.canvas.modal)
    }

    pub(crate) fn scroll(&mut self, list: EntityId, by: Vec2) {
        let Some((screen, index)) = self.find(list) else { return };
        let [offset, range] = screen.frames[index].scroll;
        self.state.scrolled.insert(list, (offset + by).clamp(Vec2::ZERO, range));
        self.screens.iter_mut().for_each(|screen| screen.place(&self.state.scrolled));
    }

    /// The press that would begin at a point. `None` if it would be the game's.
    fn hit(&self, point: Vec2) -> Option<Press> {
        let press = Press { element: None, list: None, start: point, last: point, push: None };
        let found = self.reachable().find_map(|screen| {
            let index = screen.topmost(point, |element| element.interaction.is_some() || element.scrolls())?;
            let list = screen.lineage(index).find(|&above| screen.frames[above].scroll[1] != Vec2::ZERO);
            let element = Some(&screen.elements[index]).filter(|element| element.is_enabled()).map(|it| it.entity);
            Some(Press { element, list: list.map(|list| screen.elements[list].entity), ..press })
        });
        found.or(self.has_modal().then_some(press))
    }

    /// `point` is `None` while the pointer is up.
    fn follow_pointer(&mut self, pointer: usize, point: Option<Vec2>, response: &mut Response) {
        let press = match (self.state.presses.remove(&pointer), point) {
            (None, Some(point)) => self.begin(point, response),
            (Some(press), Some(_)) => press,
            (press, None) => {
                let press = press.flatten().filter(|it| self.hit(it.last).is_some_and(|now| now.element == it.element));
                let released =
                    press.and_then(|press| self.find(press.element?)).map(|(screen, index)| &screen.elements[index]);
                return released
                    .filter(|element| !element.is_gameplay_input())
                    .into_iter()
                    .for_each(|it| response.press(it));
            }
        };
        let press = press.zip(point).map(|(press, point)| self.drag(press, point, response));
        self.state.presses.insert(pointer, press);
    }

    fn begin(&mut self, point: Vec2, response: &mut Response) -> Option<Press> {
        let press = self.hit(point);
        let mut focus = self.state.focus.filter(|_| self.has_modal());
        let mut caret = self.state.caret;
        if let Some((screen, index)) = press.and_then(|press| self.find(press.element?)) {
            let element = &screen.elements[index];
            match (&element.control, &screen.labels[index]) {
                (Control::TextInput(_), Some(label)) => {
                    focus = Some(element.entity);
                    caret = label.byte_at((point * screen.size - screen.frames[index].area.min - element.padding()).x);
                }
                _ if element.is_gameplay_input() => response.press(element),
                _ => focus = focus.map(|_| element.entity),
            }
        }
        (self.state.focus, self.state.caret, self.state.shows_focus) = (focus, caret, false);
        press
    }

    fn drag(&mut self, mut press: Press, point: Vec2, response: &mut Response) -> Press {
        let last = mem::replace(&mut press.last, point);
        if let Some((screen, index)) = press.element.and_then(|element| self.find(element)) {
            let (element, area, pixel) = (&screen.elements[index], screen.frames[index].area, point * screen.size);
            match element.control {
                Control::Slider(slider) => {
                    let [from, to] = slider_ends(area.grown(-element.padding()));
                    response.slide(element, slider, ((pixel.x - from.x) / (to.x - from.x).max(1.0)).into());
                    return press;
                }
                _ if element.is_stick() => {
                    let reach = (0.35 * area.size().min_element()).max(1.0);
                    return Press { push: Some(((pixel - area.center()) / reach).clamp_length_max(1.0)), ..press };
                }
                _ => {}
            }
        }
        if let Some((list, size)) = press.list.and_then(|list| Some((list, self.find(list)?.0.size))) {
            press.element.take_if(|_| ((point - press.start) * size).length() > DRAG);
            if press.element.is_none() {
                self.scroll(list, (last - point) * size);
            }
        }
        press
    }
}

/// From 0 to 1.
pub(crate) fn fraction_of(UiSlider { value, min, max, .. }: UiSlider) -> f32 {
    if min == max { 0.0 } else { ((value - min) / (max - min)).clamp(0.0, 1.0) as f32 }
}

/// From an input's -1 to 1, right and up, to 0 to 1, right and down.
fn across([x, y]: [f64; 2]) -> Vec2 {
    Vec2::new(1.0 + x as f32, 1.0 - y as f32) / 2.0
}
