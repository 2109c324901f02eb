//! The player's input, with the edges and gestures that follow from the ticks before.

use std::mem;

use glam::DVec2;
use serde::{Deserialize, Serialize};
use weft_format::input::Input;

/// A tap lasts at most this many ticks, and moves at most this far across a picture that is 2 wide.
const TAP_TICKS: u32 = 18;
const TAP_REACH: f64 = 0.05;
/// How far a finger is dragged to push its stick all the way.
const STICK_REACH: f64 = 0.25;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Controls {
    pub(crate) now: Input,
    before: Input,
    contact: Option<Contact>,
    /// Where a tap ended in this tick.
    pub(crate) tap: Option<DVec2>,
}

/// A finger that is down.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Contact {
    start: DVec2,
    ticks: u32,
    /// The farthest that it has been from its start.
    reach: f64,
}

impl Controls {
    /// A key or button that has just gone down.
    pub(crate) fn pressed_control(&self) -> Option<&str> {
        self.now.keys.difference(&self.before.keys).next().map(|control| &**control)
    }

    pub(crate) fn advance(&mut self, input: &Input) {
        self.before = mem::replace(&mut self.now, input.clone());
        let (contact, finger) = (self.contact, self.finger());
        let is_tap = contact.is_some_and(|it| finger.is_none() && it.ticks <= TAP_TICKS && it.reach <= TAP_REACH);
        self.tap = self.before.touch.filter(|_| is_tap).map(DVec2::from);
        self.contact = finger.map(|finger| {
            let Contact { start, ticks, reach } = contact.unwrap_or(Contact { start: finger, ticks: 0, reach: 0.0 });
            Contact { start, ticks: ticks.saturating_add(1), reach: reach.max(start.distance(finger)) }
        });
    }

    /// From 0 to 1.
    pub(crate) fn amount(&self, action: &str) -> f64 {
        self.now.actions.get(action).copied().unwrap_or(0.0)
    }

    pub(crate) fn is_down(&self, action: &str) -> bool {
        is_down(&self.now, action)
    }

    pub(crate) fn is_pressed(&self, action: &str) -> bool {
        is_down(&self.now, action) && !is_down(&self.before, action)
    }

    pub(crate) fn is_released(&self, action: &str) -> bool {
        !is_down(&self.now, action) && is_down(&self.before, action)
    }

    /// Right and forward, and at most 1 long.
    pub(crate) fn axis(&self) -> DVec2 {
        DVec2::from(self.now.movement).clamp_length_max(1.0)
    }

    pub(crate) fn finger(&self) -> Option<DVec2> {
        self.now.touch.map(DVec2::from)
    }

    /// How far the finger moved in this tick.
    pub(crate) fn swipe(&self) -> DVec2 {
        self.finger().zip(self.before.touch).map_or(DVec2::ZERO, |(now, before)| now - DVec2::from(before))
    }

    /// The finger as a stick whose middle is where it came down.
    pub(crate) fn stick(&self) -> DVec2 {
        let drag = self.finger().zip(self.contact).map_or(DVec2::ZERO, |(finger, contact)| finger - contact.start);
        (drag / STICK_REACH).clamp_length_max(1.0)
    }
}

fn is_down(input: &Input, action: &str) -> bool {
    input.actions.get(action).is_some_and(|&amount| amount > 0.0)
}
