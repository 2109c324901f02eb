//! What the pointer does in the viewport.

use glam::DVec2;
use weft_format::EntityId;

use super::{
    Phase, Pointer, View, ViewEvent,
    tools::{Grip, Outcome, Work},
};
use crate::Result;

/// A press that moves less than this many pixels is a click.
const CLICK_SLOP: f64 = 4.0;

pub(super) enum Gesture {
    /// Not yet a click or a drag.
    Press {
        at: DVec2,
    },
    Marquee {
        from: DVec2,
        to: DVec2,
    },
    Orbit {
        last: DVec2,
    },
    Pan {
        last: DVec2,
    },
    Dolly {
        last: DVec2,
    },
    /// Turning on the spot, and flying. Until it does either, it may be a click.
    Look {
        last: DVec2,
        pressed_at: Option<DVec2>,
    },
    Work(Box<(Work, Outcome)>),
    /// The rest of a press that has done all that it does.
    Spent,
}

impl Gesture {
    pub(super) fn edits(&self) -> bool {
        matches!(self, Self::Work(_))
    }
}

/// What the pointer rests on.
#[derive(Clone, Copy)]
pub(super) enum Hover {
    Nothing,
    /// It has moved to this pixel. Picking waits until a picture is wanted, however many moves come before.
    Pending(DVec2),
    Grip(Grip),
    /// What a click would select.
    Entity(EntityId),
}

impl View {
    pub(super) fn pointer(&mut self, pointer: Pointer) -> Result<()> {
        let pixel = DVec2::new(pointer.x, pointer.y).clamp(DVec2::splat(-1e6), DVec2::splat(1e6));
        let has_moved = self.pointer_at.replace(pixel) != Some(pixel);
        match (pointer.phase, self.gesture.take()) {
            (Phase::Down, None) => {
                self.hover = Hover::Nothing;
                self.gesture = Some(self.begin(pointer, pixel)?);
            }
            (Phase::Move, None) => self.hover = Hover::Pending(pixel),
            (Phase::Leave, None) => (self.hover, self.pointer_at) = (Hover::Nothing, None),
            (Phase::Move, Some(gesture)) => self.gesture = Some(self.continue_to(gesture, pointer, pixel)),
            (Phase::Up, Some(gesture)) => {
                let gesture = if has_moved { self.continue_to(gesture, pointer, pixel) } else { gesture };
                return self.finish(gesture, pointer, pixel);
            }
            (_, gesture) => self.gesture = gesture,
        }
        Ok(())
    }

    /// It needs the editor, and does not wait for a long edit.
    pub(super) fn settle_hover(&mut self) {
        if let Hover::Pending(pixel) = self.hover
            && !self.project.is_busy()
        {
            let entity = || self.click_target(pixel).map(Hover::Entity);
            let found = (!self.is_painting()).then(|| self.grip_at(pixel).map(Hover::Grip).or_else(entity));
            self.hover = found.flatten().unwrap_or(Hover::Nothing);
        }
    }

    /// What the tool in use has done so far, such as "1.25 m".
    pub(super) fn readout(&self) -> Option<String> {
        let Some(Gesture::Work(working)) = &self.gesture else { return None };
        Some(working.1.readout.clone()).filter(|readout| !readout.is_empty())
    }

    fn begin(&mut self, pointer: Pointer, pixel: DVec2) -> Result<Gesture> {
        let Pointer { button, shift, ctrl, alt, .. } = pointer;
        Ok(match button {
            0 if !alt => match self.begin_work(pointer, pixel)? {
                Some(work @ Work::Stroke(_)) => {
                    self.continue_to(Gesture::Work((work, Outcome::default()).into()), pointer, pixel)
                }
                Some(work) => Gesture::Work((work, Outcome::default()).into()),
                None if self.is_painting() => Gesture::Spent,
                None => Gesture::Press { at: pixel },
            },
            _ if shift => Gesture::Pan { last: pixel },
            2 if !alt => Gesture::Look { last: pixel, pressed_at: Some(pixel) },
            _ if ctrl || button == 2 => Gesture::Dolly { last: pixel },
            _ => Gesture::Orbit { last: pixel },
        })
    }

    fn continue_to(&mut self, gesture: Gesture, pointer: Pointer, pixel: DVec2) -> Gesture {
        let size = self.size;
        match gesture {
            Gesture::Press { at } | Gesture::Look { pressed_at: Some(at), .. } if at.distance(pixel) <= CLICK_SLOP => {
                gesture
            }
            Gesture::Press { at: from } | Gesture::Marquee { from, .. } => Gesture::Marquee { from, to: pixel },
            Gesture::Orbit { last } => {
                self.steer().turn(pixel - last);
                Gesture::Orbit { last: pixel }
            }
            Gesture::Pan { last } => {
                self.steer().pan(pixel - last, size);
                Gesture::Pan { last: pixel }
            }
            Gesture::Dolly { last } => {
                self.steer().dolly(4.0 * (pixel - last).y);
                Gesture::Dolly { last: pixel }
            }
            // A flat view has no depth to look into, so the button slides it.
            Gesture::Look { last, .. } if self.camera.is_orthographic() && self.scene_viewpoint().is_none() => {
                self.continue_to(Gesture::Pan { last }, pointer, pixel)
            }
            Gesture::Look { last, .. } => {
                self.steer().look(pixel - last);
                Gesture::Look { last: pixel, pressed_at: None }
            }
            Gesture::Work(mut working) => {
                if let Some(outcome) = self.continue_work(&mut working.0, pointer, pixel) {
                    self.set_preview(outcome.transaction.clone().filter(|_| working.0.is_previewed()));
                    working.1 = outcome;
                }
                Gesture::Work(working)
            }
            Gesture::Spent => gesture,
        }
    }

    fn finish(&mut self, gesture: Gesture, pointer: Pointer, pixel: DVec2) -> Result<()> {
        match gesture {
            Gesture::Press { .. } => self.click(pixel, pointer.shift || pointer.ctrl),
            Gesture::Marquee { from, to } => self.select_within(from, to, pointer),
            Gesture::Look { pressed_at: Some(_), .. } => {
                if !self.entity_at(pixel).is_some_and(|entity| self.is_within_selection(entity)) {
                    self.click(pixel, false);
                }
                self.events.push(ViewEvent::ContextMenu { x: pixel.x, y: pixel.y });
            }
            // A press inside the selected element may be meant for one of its children.
            Gesture::Work(working) if matches!(*working, (Work::Shift(_), Outcome { transaction: None, .. })) => {
                self.set_preview(None);
                self.click(pixel, pointer.shift || pointer.ctrl);
            }
            // The whole drag is one change.
            Gesture::Work(working) => {
                self.set_preview(None);
                return working.1.transaction.map_or(Ok(()), |transaction| self.apply(&transaction));
            }
            _ => {}
        }
        Ok(())
    }
}
