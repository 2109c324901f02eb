//! The system's audio device.

use std::{
    sync::{
        Arc,
        mpsc::{self, Receiver, Sender},
    },
    thread,
};

use cpal::{
    FromSample, SampleFormat, SizedSample, Stream, StreamConfig,
    traits::{DeviceTrait, HostTrait, StreamTrait},
};
use parking_lot::Mutex;
use weft_format::Soundscape;

use crate::Mixer;

/// The device is opened when there is first something to hear, on a thread of its own, and closed when this is dropped.
#[derive(Default)]
pub struct Speakers {
    thread: Option<(Sender<Soundscape>, Receiver<String>)>,
    is_silent: bool,
}

impl Speakers {
    /// It never waits. Once, and only if there is no device to play on, it returns a message that says so.
    pub fn play(&mut self, soundscape: Soundscape) -> Option<String> {
        let was_silent = std::mem::replace(&mut self.is_silent, soundscape.voices.is_empty());
        if self.thread.is_none() && self.is_silent {
            return None;
        }
        let (soundscapes, failures) = self.thread.get_or_insert_with(|| {
            let ((sender, soundscapes), (failure, failures)) = (mpsc::channel(), mpsc::channel());
            thread::spawn(move || run(&soundscapes).map_err(|why| failure.send(why)));
            (sender, failures)
        });
        if !(was_silent && self.is_silent) {
            let _ = soundscapes.send(soundscape);
        }
        failures.try_recv().ok().map(|why| format!("There is no audio device, so the game runs silent ({why})."))
    }
}

fn run(soundscapes: &Receiver<Soundscape>) -> Result<(), String> {
    // ALSA would print a page about each device that it looks for.
    #[cfg(target_os = "linux")]
    let _complaints = alsa::Output::local_error_handler();

    let device = cpal::default_host().default_output_device().ok_or("the system has none")?;
    let supported = device.default_output_config().map_err(|error| error.to_string())?;
    let (format, config) = (supported.sample_format(), StreamConfig::from(supported));
    let mixer = Arc::new(Mutex::new(Mixer::new(config.sample_rate)));
    let stream = match format {
        SampleFormat::I16 => open::<i16>(&device, config, mixer.clone()),
        SampleFormat::I32 => open::<i32>(&device, config, mixer.clone()),
        SampleFormat::U16 => open::<u16>(&device, config, mixer.clone()),
        _ => open::<f32>(&device, config, mixer.clone()),
    };
    let _playing = stream.and_then(|stream| stream.play().map(|()| stream)).map_err(|error| error.to_string())?;
    soundscapes.iter().for_each(|soundscape| mixer.lock().follow(&soundscape));
    Ok(())
}

fn open<Sample: SizedSample + FromSample<f32>>(
    device: &cpal::Device,
    config: StreamConfig,
    mixer: Arc<Mutex<Mixer>>,
) -> Result<Stream, cpal::Error> {
    let (channels, mut frames) = (usize::from(config.channels).max(1), Vec::new());
    let fill = move |samples: &mut [Sample], _: &cpal::OutputCallbackInfo| {
        frames.resize(samples.len() / channels, [0.0; 2]);
        mixer.lock().render(&mut frames);
        for (samples, &[left, right]) in samples.chunks_mut(channels).zip(&frames) {
            let sides = if channels == 1 { [left.midpoint(right), 0.0] } else { [left, right] };
            for (channel, sample) in samples.iter_mut().enumerate() {
                *sample = Sample::from_sample(sides.get(channel).copied().unwrap_or(0.0));
            }
        }
    };
    device.build_output_stream(config, fill, |error| tracing::debug!("the audio device says: {error}"), None)
}
