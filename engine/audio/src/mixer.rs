//! From a soundscape to samples.

use std::sync::Arc;

use weft_format::{Soundscape, Voice};
use weft_sound::Frame;

use crate::tape::{Shelf, Tape};

/// A gain goes from 0 to 1 in this many seconds, since a jump would click.
const RAMP: f32 = 0.01;
/// About how far a device can be behind the game. Within this, a sound keeps its start and its end.
const SLACK: f64 = 0.15;
const TICKS_PER_SECOND: u64 = 60;

pub struct Mixer {
    /// Frames a second.
    rate: u32,
    channels: Vec<Channel>,
    shelf: Shelf,
    /// While the game is paused, its ticks, and how many frames of its steps are still to be heard.
    pause: Option<(u64, usize)>,
}

struct Channel {
    voice: Voice,
    tape: Tape,
    gains: [f32; 2],
    /// The two frames on each side of where it is.
    window: [Frame; 4],
    /// How far it is past the second of those.
    fraction: f64,
    /// How many of the window's frames are past the end.
    overrun: u8,
    /// Whether the game has let go of it.
    is_released: bool,
}

impl Mixer {
    pub fn new(rate: u32) -> Self {
        Self { rate: rate.max(1), channels: Vec::new(), shelf: Shelf::default(), pause: None }
    }

    pub fn follow(&mut self, Soundscape { voices, paused_at }: &Soundscape) {
        self.pause = paused_at.map(|ticks| {
            let (before, owed) = self.pause.unwrap_or((ticks, 0));
            (ticks, owed + (ticks.saturating_sub(before).min(6) * u64::from(self.rate) / TICKS_PER_SECOND) as usize)
        });
        let is_same = |one: &Voice, other: &Voice| one.id == other.id && Arc::ptr_eq(&one.sound, &other.sound);
        for channel in self.channels.iter_mut().filter(|channel| !channel.is_released) {
            match voices.iter().find(|voice| is_same(voice, &channel.voice)) {
                Some(voice) => channel.voice = voice.clone(),
                None => channel.release(),
            }
        }
        for voice in voices {
            if !self.channels.iter().any(|channel| !channel.is_released && is_same(voice, &channel.voice)) {
                self.channels.extend(Channel::new(voice.clone(), &mut self.shelf));
            }
        }
        self.channels.retain(|channel| !channel.is_released || (paused_at.is_none() && !channel.is_silent()));
    }

    /// Fills `frames` with what comes next.
    pub fn render(&mut self, frames: &mut [Frame]) {
        frames.fill([0.0; 2]);
        let heard = self.pause.map_or(frames.len(), |(_, owed)| owed.min(frames.len()));
        self.pause.iter_mut().for_each(|(_, owed)| *owed -= heard);
        for channel in self.channels.iter_mut().filter(|channel| !(channel.is_released && channel.is_silent())) {
            channel.add_to(&mut frames[..heard], self.rate);
        }
        frames.as_flattened_mut().iter_mut().for_each(|sample| *sample = limited(*sample));
    }
}

impl Channel {
    fn new(voice: Voice, shelf: &mut Shelf) -> Option<Self> {
        let is_start = voice.seconds <= SLACK * voice.pitch;
        let tape = shelf
            .tape(&voice.sound, if is_start { 0 } else { (voice.seconds * f64::from(voice.sound.rate)) as u64 })?;
        let gains = if is_start { voice.gains } else { [0.0; 2] };
        Some(Self { voice, tape, gains, window: [[0.0; 2]; 4], fraction: 3.0, overrun: 0, is_released: false })
    }

    fn release(&mut self) {
        let Voice { sound, seconds, pitch, loops, gains, .. } = &mut self.voice;
        if *loops || sound.seconds() - *seconds > SLACK * *pitch {
            *gains = [0.0; 2];
        }
        self.is_released = true;
    }

    fn is_silent(&self) -> bool {
        self.overrun > 2 || (self.gains == [0.0; 2] && self.voice.gains == [0.0; 2])
    }

    fn add_to(&mut self, frames: &mut [Frame], rate: u32) {
        let Voice { pitch, loops, gains: goals, is_mono, .. } = self.voice;
        let (step, ramp) = (pitch * f64::from(self.voice.sound.rate) / f64::from(rate), 1.0 / (RAMP * rate as f32));
        for frame in frames {
            while self.fraction >= 1.0 && self.overrun <= 2 {
                let next = self.tape.read(loops);
                self.overrun += u8::from(next.is_none());
                self.window.rotate_left(1);
                self.window[3] =
                    next.map_or([0.0; 2], |it| if is_mono { [f32::midpoint(it[0], it[1]); 2] } else { it });
                self.fraction -= 1.0;
            }
            if self.overrun > 2 {
                return;
            }
            for side in 0..2 {
                let (gain, goal) = (&mut self.gains[side], goals[side]);
                *gain = goal.clamp(*gain - ramp, *gain + ramp);
                frame[side] += *gain * between(self.window.map(|frame| frame[side]), self.fraction as f32);
            }
            self.fraction += step;
        }
    }
}

/// The Catmull-Rom curve through four samples, some of the way from the second to the third.
fn between([a, b, c, d]: [f32; 4], along: f32) -> f32 {
    b + along / 2.0 * (c - a + along * (2.0 * a - 5.0 * b + 4.0 * c - d + along * (3.0 * (b - c) + d - a)))
}

/// Bends what is too loud towards full scale, where cutting it off would crackle.
fn limited(sample: f32) -> f32 {
    const KNEE: f32 = 0.8;
    match sample.abs() - KNEE {
        over if over > 0.0 => (KNEE + (1.0 - KNEE) * (over / (1.0 - KNEE)).tanh()).copysign(sample),
        _ => sample,
    }
}
