//! A cooked sound, and what a game hands to whatever plays it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// It stays as its file has it, and is decoded when it plays.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sound {
    #[serde(with = "serde_bytes")]
    pub file: Vec<u8>,
    /// As counted by decoding it all.
    pub frames: u64,
    /// Frames a second.
    pub rate: u32,
    pub channels: u8,
    /// The loudest sample in each of some equal stretches, for drawing it.
    pub peaks: Vec<f32>,
}

/// All that is to be heard, as of one tick.
#[derive(Clone, Debug, Default)]
pub struct Soundscape {
    pub voices: Vec<Voice>,
    /// While the game is paused, how many ticks it has run. Each further one is heard.
    pub paused_at: Option<u64>,
}

#[derive(Clone, Debug)]
pub struct Voice {
    /// Equal for as long as it is the same playing of the same sound.
    pub id: u64,
    pub sound: Arc<Sound>,
    /// How far into the sound it is.
    pub seconds: f64,
    pub pitch: f64,
    pub loops: bool,
    /// Left and right.
    pub gains: [f32; 2],
    /// Whether its two channels are mixed first, as for a sound that comes from one point.
    pub is_mono: bool,
}

impl Sound {
    pub const MAX_RATE: u32 = 384_000;

    pub fn seconds(&self) -> f64 {
        self.frames as f64 / f64::from(self.rate)
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.frames > 0 && (1..=Self::MAX_RATE).contains(&self.rate)
    }
}
