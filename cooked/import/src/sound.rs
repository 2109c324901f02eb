//! Checking a sound by decoding all of it.

use std::sync::Arc;

use weft_format::Sound;
use weft_sound::{Decoder, Frame, SoundError};

use crate::{
    Progress,
    error::{Problem, Result},
    limits::MAX_SOUND_SECONDS,
};

const PEAKS: usize = 96;
/// An MP3 with no header of its own only estimates its length.
const TOLERATED_SHORTFALL: f64 = 0.05;

impl From<SoundError> for Problem {
    fn from(error: SoundError) -> Self {
        Self::Malformed(error.to_string())
    }
}

pub(crate) fn cook(file: Vec<u8>, progress: &Progress) -> Result<Sound> {
    let unchecked = Arc::new(Sound { file, frames: 0, rate: 0, channels: 0, peaks: Vec::new() });
    let mut decoder = Decoder::open(unchecked.clone())?;
    let (rate, promised) = (decoder.rate, decoder.promised_frames.unwrap_or(0));
    let (mut frames, mut packet, mut peaks) = (0, Vec::<Frame>::new(), Vec::new());
    while decoder.read(&mut packet)? {
        frames += packet.len() as u64;
        if frames > MAX_SOUND_SECONDS * u64::from(rate) {
            return Err(Problem::TooLarge { limit: MAX_SOUND_SECONDS, unit: "seconds of sound" });
        }
        peaks.extend(packet.chunks(128).map(|frames| loudest(frames.as_flattened())));
        packet.clear();
        progress.advance((frames as f32 / promised.max(1) as f32).min(1.0))?;
    }
    if frames == 0 || (frames as f64) < promised as f64 * (1.0 - TOLERATED_SHORTFALL) {
        return Err(Problem::Truncated("the sound".to_owned()));
    }
    let channels = decoder.channels().try_into().unwrap_or(u8::MAX);
    drop(decoder);
    let peaks = peaks.chunks(peaks.len().div_ceil(PEAKS)).map(loudest).collect();
    Ok(Sound { frames, rate, channels, peaks, ..Arc::unwrap_or_clone(unchecked) })
}

fn loudest(samples: &[f32]) -> f32 {
    samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak))
}
