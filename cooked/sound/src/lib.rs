//! Decoding WAV, Ogg Vorbis, FLAC and MP3, for the importer and the mixer alike.

use std::{io::Cursor, sync::Arc};

use symphonia::core::{
    codecs::audio::{AudioDecoder, AudioDecoderOptions},
    errors::Error,
    formats::{FormatOptions, FormatReader, SeekMode, SeekTo, TrackType, probe::Hint},
    io::{MediaSourceStream, MediaSourceStreamOptions},
    meta::MetadataOptions,
    units::Timestamp,
};
use weft_format::Sound;

/// Left and right.
pub type Frame = [f32; 2];

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SoundError {
    #[error("it holds no WAV, Ogg Vorbis, FLAC or MP3 sound")]
    OtherFormat,
    #[error("its codec is not supported; save it as PCM WAV, Ogg Vorbis, FLAC or MP3")]
    OtherCodec,
    #[error("the sound is damaged ({0})")]
    Damaged(String),
}

/// Gives a sound's frames a packet at a time, without the padding that its encoder added.
pub struct Decoder {
    reader: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
    track: u32,
    planes: Vec<Vec<f32>>,
    pub rate: u32,
    /// As the file says, if it does.
    pub promised_frames: Option<u64>,
}

struct File(Arc<Sound>);

impl AsRef<[u8]> for File {
    fn as_ref(&self) -> &[u8] {
        &self.0.file
    }
}

impl From<Error> for SoundError {
    fn from(error: Error) -> Self {
        Self::Damaged(error.to_string())
    }
}

impl Decoder {
    /// Only the sound's `file` is looked at.
    pub fn open(sound: Arc<Sound>) -> Result<Self, SoundError> {
        let stream = MediaSourceStream::new(Box::new(Cursor::new(File(sound))), MediaSourceStreamOptions::default());
        let probe = symphonia::default::get_probe();
        let reader = probe.probe(&Hint::new(), stream, FormatOptions::default(), MetadataOptions::default());
        let reader = reader.map_err(|error| match error {
            Error::Unsupported(_) => SoundError::OtherFormat,
            other => other.into(),
        })?;
        let track = reader.default_track(TrackType::Audio).ok_or(SoundError::OtherCodec)?;
        let parameters = track.codec_params.as_ref().and_then(|it| it.audio()).ok_or(SoundError::OtherCodec)?;
        let decoder = symphonia::default::get_codecs().make_audio_decoder(parameters, &AudioDecoderOptions::default());
        let decoder = decoder.map_err(|error| match error {
            Error::Unsupported(_) => SoundError::OtherCodec,
            other => other.into(),
        })?;
        let rate = parameters.sample_rate.filter(|rate| (1..=Sound::MAX_RATE).contains(rate));
        let rate = rate.ok_or_else(|| SoundError::Damaged("it has no usable sample rate".to_owned()))?;
        Ok(Self { track: track.id, promised_frames: track.num_frames, reader, decoder, planes: Vec::new(), rate })
    }

    /// Of the last packet.
    pub fn channels(&self) -> usize {
        self.planes.len()
    }

    /// Appends the next packet's frames, and returns false at the end. Channels after the second go to both sides.
    pub fn read(&mut self, frames: &mut impl Extend<Frame>) -> Result<bool, SoundError> {
        let packet = loop {
            match self.reader.next_packet() {
                Ok(Some(packet)) if packet.track_id == self.track => break packet,
                Ok(Some(_)) => {}
                // Whether that is too soon is for whoever counts the frames.
                Err(Error::IoError(_)) | Ok(None) => return Ok(false),
                Err(error) => return Err(error.into()),
            }
        };
        self.decoder.decode(&packet)?.copy_to_vecs_planar(&mut self.planes);
        let Some((left, others)) = self.planes.split_first() else { return Ok(true) };
        let (right, rest) = others.split_first().unwrap_or((left, &[]));
        let tame = |sample: f32| if sample.is_finite() { sample.clamp(-4.0, 4.0) } else { 0.0 };
        frames.extend(left.iter().zip(right).enumerate().map(|(index, (left, right))| {
            let both = rest.iter().filter_map(|plane| plane.get(index)).sum::<f32>() / 2.0;
            [tame(left + both), tame(right + both)]
        }));
        Ok(true)
    }

    /// Goes to about this frame.
    pub fn seek(&mut self, frame: u64) -> Result<(), SoundError> {
        let ts = Timestamp::new(frame.try_into().unwrap_or(i64::MAX));
        self.reader.seek(SeekMode::Accurate, SeekTo::Timestamp { ts, track_id: self.track })?;
        self.decoder.reset();
        Ok(())
    }
}
