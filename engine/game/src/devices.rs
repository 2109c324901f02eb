//! Keyboard, mouse, finger and gamepad, gathered into one [`Input`] a tick.

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    mem,
};

use glam::DVec2;
use weft_format::{
    GameSettings,
    input::{Input, find_control},
};

use crate::controls;

/// A worn stick or trigger rests anywhere below this.
const DEAD_ZONE: f64 = 0.15;
/// From here on, a stick or trigger also counts as a key that is down.
const DOWN: f64 = 0.5;
const DEGREES_PER_PIXEL: f64 = 0.12;
/// More changes than this between two ticks are not a person's, and the oldest stop counting as taps.
const MOST_WAITING: usize = 256;

/// What the player is doing. Tell it of events as they come; numbers that are not finite are ignored.
#[derive(Debug, Default)]
pub struct Devices {
    /// How far each control was held in the last tick. Those at rest are left out.
    held: BTreeMap<&'static str, f64>,
    /// The changes since, in order.
    waiting: VecDeque<(&'static str, f64)>,
    look: DVec2,
    pointer: [f64; 2],
    aspect: f64,
    /// Each keeps its place for as long as it is down.
    fingers: [Finger; Input::MAX_FINGERS],
    text: String,
    scroll: f64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Finger {
    /// The system's number for it, and where it is.
    down: Option<(u64, [f64; 2])>,
    /// Where it came down since the last tick.
    tap: Option<[f64; 2]>,
}

impl Devices {
    /// Presses or releases a key or button, by any name that [`find_control`] takes. Others are ignored.
    pub fn set_down(&mut self, control: &str, is_down: bool) {
        self.set(control, if is_down { 1.0 } else { 0.0 });
    }

    /// How far a trigger, or one direction of a stick, is pushed: from 0 to 1.
    pub fn set(&mut self, control: &str, amount: f64) {
        let Some(control) = find_control(control).ok().filter(|_| amount.is_finite()) else { return };
        self.waiting.push_back((control, ((amount - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0)));
        if self.waiting.len() > MOST_WAITING
            && let Some((control, amount)) = self.waiting.pop_front()
        {
            self.hold(control, amount);
        }
    }

    /// The mouse has moved by this many pixels, right and down.
    pub fn move_mouse(&mut self, [right, down]: [f64; 2]) {
        let look = self.look + DVec2::new(right, -down) * DEGREES_PER_PIXEL;
        self.look = if look.is_finite() { look } else { self.look };
    }

    /// The pointer is at this pixel, from the top left of a picture of `size`.
    pub fn point(&mut self, pixel: [f64; 2], size: [f64; 2]) {
        self.resize(size);
        self.pointer = across(pixel, size).unwrap_or(self.pointer);
    }

    /// The finger that the system calls `id` is at this pixel, or has lifted. The first moves the pointer too.
    pub fn touch(&mut self, id: u64, pixel: Option<[f64; 2]>, size: [f64; 2]) {
        let place = pixel.and_then(|pixel| across(pixel, size));
        let known = self.fingers.iter().position(|finger| finger.down.is_some_and(|(own, _)| own == id));
        let Some(slot) = known.or_else(|| self.fingers.iter().position(|finger| finger.down.is_none())) else { return };
        let finger = &mut self.fingers[slot];
        if mem::replace(&mut finger.down, place.map(|place| (id, place))).is_none() {
            finger.tap = place.or(finger.tap);
        }
        self.resize(size);
        self.pointer = place.filter(|_| slot == 0).unwrap_or(self.pointer);
    }

    /// The letters that a key gives, as the keyboard's layout has them.
    pub fn type_text(&mut self, text: &str) {
        let room = MOST_WAITING.saturating_sub(self.text.len());
        self.text.extend(text.chars().filter(|letter| !letter.is_control()).take(room));
    }

    /// The wheel has turned by this many notches, towards the end of a list.
    pub fn scroll(&mut self, notches: f64) {
        self.scroll += if notches.is_finite() { notches.clamp(-100.0, 100.0) } else { 0.0 };
    }

    /// The picture has this size, in any unit.
    pub fn resize(&mut self, [width, height]: [f64; 2]) {
        let aspect = width / height;
        self.aspect = if aspect.is_finite() && aspect > 0.0 { aspect } else { self.aspect };
    }

    /// For when the window loses the keyboard, and so will hear of no release.
    pub fn release_all(&mut self) {
        *self = Self { pointer: self.pointer, aspect: self.aspect, ..Self::default() };
    }

    /// Forgets taps and mouse movement, which must not pile up while no tick runs. What is held stays held.
    pub(crate) fn settle(&mut self) {
        for (control, amount) in mem::take(&mut self.waiting) {
            self.hold(control, amount);
        }
        (self.look, self.text, self.scroll) = Default::default();
        self.fingers.iter_mut().for_each(|finger| finger.tap = None);
    }

    pub(crate) fn take_input(&mut self, settings: &GameSettings) -> Input {
        self.take_changes();
        let actions = controls::actions(settings, |control| self.amount(control));
        let [touch, others @ ..] = self.fingers.each_mut().map(|it| it.down.map(|(_, place)| place).or(it.tap.take()));
        let down = self.held.iter().filter(|&(_, &amount)| amount >= DOWN);
        Input {
            movement: controls::movement(&actions),
            look: (mem::take(&mut self.look) + DVec2::from(controls::look(&actions))).into(),
            pointer: self.pointer,
            aspect: self.aspect,
            keys: down.map(|(&control, _)| control.into()).collect(),
            touch,
            other_touches: others[..others.iter().rposition(Option::is_some).map_or(0, |last| last + 1)].to_vec(),
            text: mem::take(&mut self.text),
            scroll: mem::take(&mut self.scroll),
            actions,
            ..Input::default()
        }
    }

    /// A control goes down or up at most once in a tick, and the rest waits. So a tap between two ticks is not lost.
    fn take_changes(&mut self) {
        let (mut flipped, mut deferred) = (BTreeSet::new(), BTreeSet::new());
        for (control, amount) in mem::take(&mut self.waiting) {
            let flips = (amount >= DOWN) != (self.amount(control) >= DOWN);
            if deferred.contains(control) || (flips && !flipped.insert(control)) {
                deferred.insert(control);
                self.waiting.push_back((control, amount));
            } else {
                self.hold(control, amount);
            }
        }
    }

    fn hold(&mut self, control: &'static str, amount: f64) {
        if amount > 0.0 {
            self.held.insert(control, amount);
        } else {
            self.held.remove(control);
        }
    }

    fn amount(&self, control: &str) -> f64 {
        self.held.get(control).copied().unwrap_or(0.0)
    }
}

/// From -1 to 1 across a picture, right and up.
fn across([x, y]: [f64; 2], [width, height]: [f64; 2]) -> Option<[f64; 2]> {
    let place = DVec2::new(2.0 * x / width - 1.0, 1.0 - 2.0 * y / height);
    place.is_finite().then(|| place.clamp(DVec2::NEG_ONE, DVec2::ONE).into())
}
