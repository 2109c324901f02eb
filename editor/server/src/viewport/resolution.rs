//! Trades pixels for frames while a view moves.

use std::time::Duration;

use weft_core::view::Picture;

/// A frame that takes longer from its start to the screen is late.
const BUDGET: Duration = Duration::from_millis(40);
/// A frame that takes less would be well in time a step finer.
const EARLY: Duration = Duration::from_millis(22);
/// Each two steps halve the pixels, so the last leaves about a third of each side. There are few of them because a
/// renderer makes its targets anew for each size.
const COARSEST_STEP: u32 = 6;
/// One late frame may only have been uploading a model.
const LATE_RUN: u32 = 2;
const EARLY_RUN: u32 = 6;

/// How a picture differs from the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Motion {
    /// Only in what lies over the scene, or in how the scene is shaded.
    None,
    Scene,
    Camera,
}

impl Motion {
    pub(super) fn between(last: &Picture, next: &Picture) -> Self {
        let (before, after) = (&last.setting, &next.setting);
        if (before.viewpoint, before.size) != (after.viewpoint, after.size) {
            Self::Camera
        } else if next.changes.is_empty() && next.loaded.differences(&last.loaded).is_empty() {
            Self::None
        } else {
            Self::Scene
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Pace {
    #[default]
    Resting,
    /// The scene has changed once. A single edit should not flash a coarse frame.
    Stirred,
    Moving,
}

#[derive(Default)]
pub(super) struct Resolution {
    pace: Pace,
    /// Kept through a rest, so that the next movement is smooth from its start.
    step: u32,
    /// Whether the frame on the screen has fewer pixels than the viewport.
    is_coarse: bool,
    /// How many frames in a row have been late, or early.
    late: u32,
    early: u32,
}

impl Resolution {
    pub(super) fn note(&mut self, motion: Motion) {
        self.pace = match (motion, self.pace) {
            (Motion::None, pace) => pace,
            (Motion::Scene, Pace::Resting) => Pace::Stirred,
            (Motion::Scene | Motion::Camera, _) => Pace::Moving,
        };
    }

    pub(super) fn is_moving(&self) -> bool {
        self.pace != Pace::Resting
    }

    /// What to draw now for a viewport of this size.
    pub(super) fn size(&self, full: [u32; 2]) -> [u32; 2] {
        let step = if self.pace == Pace::Moving { self.step } else { 0 };
        full.map(|side| (f64::from(side) * (f64::from(step) / -4.0).exp2()).ceil() as u32)
    }

    pub(super) fn shown(&mut self, took: Duration) {
        self.is_coarse = self.pace == Pace::Moving && self.step > 0;
        if self.pace != Pace::Moving {
            return;
        }
        self.late = if took > BUDGET { self.late + 1 } else { 0 };
        self.early = if took < EARLY { self.early + 1 } else { 0 };
        if self.late == LATE_RUN {
            let steps = (2.0 * took.div_duration_f64(BUDGET).log2()).ceil() as u32;
            (self.step, self.late) = ((self.step + steps).min(COARSEST_STEP), 0);
        } else if self.early == EARLY_RUN {
            (self.step, self.early) = (self.step.saturating_sub(1), 0);
        }
    }

    /// Returns whether a full frame is due.
    pub(super) fn rest(&mut self) -> bool {
        self.pace = Pace::Resting;
        std::mem::take(&mut self.is_coarse)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FULL: [u32; 2] = [1600, 900];

    /// Turns the camera on a machine where a full frame takes this long. Returns each frame's width.
    fn orbit(resolution: &mut Resolution, full_frame_millis: u64, frames: usize) -> Vec<u32> {
        let frame = |_| {
            resolution.note(Motion::Camera);
            let [width, _] = resolution.size(FULL);
            let part = f64::from(width) / f64::from(FULL[0]);
            resolution.shown(Duration::from_millis(full_frame_millis).mul_f64(part * part));
            width
        };
        (0..frames).map(frame).collect()
    }

    #[test]
    fn frames_in_time_stay_full_through_one_that_is_late() {
        let mut resolution = Resolution::default();
        let widths = [(30, 5), (900, 1), (30, 5)].map(|(millis, frames)| orbit(&mut resolution, millis, frames));
        assert_eq!(widths.concat(), [1600; 11]);
        assert!(!resolution.rest());
    }

    #[test]
    fn late_frames_drop_to_a_size_that_is_in_time_and_stay_there() {
        let widths = orbit(&mut Resolution::default(), 150, 40);
        assert_eq!(widths, [&[1600; 2][..], &[800; 38]].concat());
        assert_eq!(orbit(&mut Resolution::default(), 60_000, 40).last(), Some(&566));
    }

    #[test]
    fn one_full_frame_follows_a_rest_and_the_next_movement_starts_coarse() {
        let mut resolution = Resolution::default();
        orbit(&mut resolution, 150, 5);
        assert_eq!((resolution.rest(), resolution.size(FULL), resolution.rest()), (true, FULL, false));
        assert_eq!(orbit(&mut resolution, 150, 1), [800]);
    }

    #[test]
    fn a_hover_or_a_single_edit_is_drawn_in_full_and_a_drag_is_not() {
        let mut resolution = Resolution::default();
        orbit(&mut resolution, 150, 5);
        resolution.rest();
        let widths = [Motion::None, Motion::Scene, Motion::Scene].map(|motion| {
            resolution.note(motion);
            resolution.size(FULL)[0]
        });
        assert_eq!(widths, [1600, 1600, 800]);
    }

    #[test]
    fn a_lighter_scene_earns_the_pixels_back_and_never_rests_on_a_coarse_frame() {
        for frames in 1..40 {
            let mut resolution = Resolution::default();
            orbit(&mut resolution, 150, 5);
            let is_coarse = orbit(&mut resolution, 10, frames).last() != Some(&1600);
            assert_eq!((is_coarse, resolution.rest()), (frames <= 24, is_coarse), "after {frames} frames");
        }
    }
}
