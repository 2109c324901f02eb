//! A sound's frames in order. A short one is decoded once, and a long one as it plays.

use std::{
    collections::VecDeque,
    sync::{Arc, Weak},
};

use weft_format::Sound;
use weft_sound::{Decoder, Frame};

const LONGEST_DECODED_SECONDS: f64 = 4.0;

pub(crate) enum Tape {
    Decoded { frames: Arc<[Frame]>, next: usize },
    Streamed { sound: Arc<Sound>, decoder: Decoder, waiting: VecDeque<Frame> },
}

/// The short sounds that have been played, for as long as their assets are loaded.
#[derive(Default)]
pub(crate) struct Shelf(Vec<(Weak<Sound>, Arc<[Frame]>)>);

impl Shelf {
    /// `None` for a sound that cannot be decoded.
    pub(crate) fn tape(&mut self, sound: &Arc<Sound>, first_frame: u64) -> Option<Tape> {
        if sound.seconds() > LONGEST_DECODED_SECONDS {
            let mut decoder = Decoder::open(sound.clone()).ok()?;
            (first_frame == 0 || decoder.seek(first_frame).is_ok()).then_some(())?;
            return Some(Tape::Streamed { sound: sound.clone(), decoder, waiting: VecDeque::new() });
        }
        self.0.retain(|(sound, _)| sound.strong_count() > 0);
        let known = self.0.iter().position(|(known, _)| known.as_ptr() == Arc::as_ptr(sound));
        if known.is_none() {
            let (mut decoder, mut frames) = (Decoder::open(sound.clone()).ok()?, Vec::new());
            while (frames.len() as u64) < sound.frames && decoder.read(&mut frames) == Ok(true) {}
            self.0.push((Arc::downgrade(sound), frames.into()));
        }
        Some(Tape::Decoded { frames: self.0[known.unwrap_or(self.0.len() - 1)].1.clone(), next: first_frame as usize })
    }
}

impl Tape {
    /// `None` at the end.
    pub(crate) fn read(&mut self, loops: bool) -> Option<Frame> {
        self.next().or_else(|| loops.then(|| self.rewind()).and_then(|_| self.next()))
    }

    fn next(&mut self) -> Option<Frame> {
        match self {
            Self::Decoded { frames, next } => frames.get(*next).copied().inspect(|_| *next += 1),
            Self::Streamed { decoder, waiting, .. } => {
                while waiting.is_empty() && decoder.read(waiting) == Ok(true) {}
                waiting.pop_front()
            }
        }
    }

    /// A stream is opened again, because a seek would bring back the encoder's padding, as a gap.
    fn rewind(&mut self) {
        match self {
            Self::Decoded { next, .. } => *next = 0,
            Self::Streamed { sound, decoder, .. } => {
                if let Ok(fresh) = Decoder::open(sound.clone()) {
                    *decoder = fresh;
                }
            }
        }
    }
}
