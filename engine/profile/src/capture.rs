//! Kept frames, and what can be said of them. Times are in milliseconds.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::json;
use ts_rs::TS;

/// A capture ends early at this many, which take some 60 MB.
const MAX_SPANS: usize = 1_000_000;
/// A paused game can be drawn without end.
const MAX_SPANS_IN_FRAME: usize = 10_000;
const SLOWEST: usize = 10;
const HOT_SPOTS: usize = 20;

pub(crate) struct Span {
    pub(crate) name: &'static str,
    pub(crate) module: Option<Box<str>>,
    pub(crate) start: f64,
    pub(crate) length: f64,
}

#[derive(Default)]
pub(crate) struct Frame {
    pub(crate) tick: u64,
    pub(crate) spans: Vec<Span>,
}

pub(crate) struct Capture {
    frames: Vec<Frame>,
    wanted: usize,
    spans: usize,
}

/// What one frame took, in milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Timings<T = f64> {
    /// The tick, the rendering and the GPU together.
    pub frame: T,
    pub scripts: T,
    pub physics: T,
    /// The processor's share of drawing.
    pub render: T,
    /// From handing the device its commands until it has finished them.
    pub gpu: T,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Spread {
    pub mean: f64,
    pub p95: f64,
    pub p99: f64,
    pub max: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct SlowFrame {
    #[ts(type = "number")]
    pub tick: u64,
    pub timings: Timings,
}

/// A module, or a part of the engine.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct HotSpot {
    pub name: String,
    /// In a frame.
    pub mean: f64,
    pub max: f64,
    /// Of all frames' time, from 0 to 1.
    pub share: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "RuntimeProfile")]
pub struct Profile {
    pub frames: usize,
    /// Whether it has all the frames that it is going to keep.
    pub done: bool,
    pub timings: Timings<Spread>,
    pub slowest: Vec<SlowFrame>,
    pub hot_spots: Vec<HotSpot>,
    /// In the Chrome trace format, which Perfetto opens.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub trace: Option<String>,
}

impl Frame {
    pub(crate) fn add(&mut self, span: Span) {
        self.spans.extend((self.spans.len() < MAX_SPANS_IN_FRAME).then_some(span));
    }

    pub(crate) fn timings(&self) -> Timings {
        let total = |name| self.spans.iter().filter(|span| span.name == name).fold(0.0, |sum, span| sum + span.length);
        let [tick, scripts, physics, render, gpu] = ["tick", "scripts", "physics", "render", "gpu"].map(total);
        Timings { frame: tick + render + gpu, scripts, physics, render, gpu }
    }
}

impl<T> Timings<T> {
    fn from_fn(of: impl Fn(fn(&Timings) -> f64) -> T) -> Self {
        Self {
            frame: of(|it| it.frame),
            scripts: of(|it| it.scripts),
            physics: of(|it| it.physics),
            render: of(|it| it.render),
            gpu: of(|it| it.gpu),
        }
    }
}

impl Timings {
    pub(crate) fn mean<'a>(all: impl ExactSizeIterator<Item = &'a Self> + Clone) -> Self {
        Self::from_fn(|part| all.clone().map(part).fold(0.0, |sum, it| sum + it) / all.len().max(1) as f64)
    }
}

impl Spread {
    /// The percentiles are by nearest rank.
    fn of(mut times: Vec<f64>) -> Self {
        times.sort_by(f64::total_cmp);
        let Some(&max) = times.last() else { return Self::default() };
        let rank = |percent: usize| times[(times.len() * percent).div_ceil(100) - 1];
        Self { mean: times.iter().sum::<f64>() / times.len() as f64, p95: rank(95), p99: rank(99), max }
    }
}

impl Capture {
    pub(crate) fn new(wanted: usize) -> Self {
        Self { frames: Vec::new(), wanted, spans: 0 }
    }

    pub(crate) fn add(&mut self, frame: Frame) {
        if self.frames.len() < self.wanted {
            self.spans += frame.spans.len();
            self.frames.push(frame);
        }
        if self.spans >= MAX_SPANS {
            self.wanted = self.frames.len();
        }
    }

    /// `open` is the frame that no tick has followed yet.
    pub(crate) fn profile(&self, open: &Frame, with_trace: bool) -> Profile {
        let open = Some(open).filter(|open| !open.spans.is_empty());
        let frames = Vec::from_iter(self.frames.iter().chain(open).take(self.wanted));
        let mut slowest = Vec::from_iter(frames.iter().map(|it| SlowFrame { tick: it.tick, timings: it.timings() }));
        let timings = Timings::from_fn(|part| Spread::of(slowest.iter().map(|it| part(&it.timings)).collect()));
        slowest.sort_by(|one, other| other.timings.frame.total_cmp(&one.timings.frame));
        slowest.truncate(SLOWEST);
        Profile {
            frames: frames.len(),
            done: frames.len() == self.wanted,
            hot_spots: hot_spots(&frames, timings.frame.mean),
            trace: with_trace.then(|| trace(&frames)),
            timings,
            slowest,
        }
    }
}

fn hot_spots(frames: &[&Frame], mean_frame: f64) -> Vec<HotSpot> {
    let mut spots = BTreeMap::<&str, [f64; 2]>::new();
    for frame in frames {
        let mut own = BTreeMap::<&str, f64>::new();
        // Those two only hold others.
        for span in frame.spans.iter().filter(|span| !["tick", "scripts"].contains(&span.name)) {
            *own.entry(span.label()).or_default() += span.length;
        }
        for (name, length) in own {
            let [total, max] = spots.entry(name).or_default();
            (*total, *max) = (*total + length, max.max(length));
        }
    }
    let spot = |(name, [total, max]): (&str, [f64; 2])| {
        let mean = total / frames.len() as f64;
        HotSpot { name: name.to_owned(), mean, max, share: mean / mean_frame.max(f64::MIN_POSITIVE) }
    };
    let mut spots = Vec::from_iter(spots.into_iter().map(spot));
    spots.sort_by(|one, other| other.mean.total_cmp(&one.mean));
    spots.truncate(HOT_SPOTS);
    spots
}

/// Drawing has a track of its own, since it may overlap the next tick.
fn trace(frames: &[&Frame]) -> String {
    let track =
        |(tid, name)| json!({ "name": "thread_name", "ph": "M", "pid": 1, "tid": tid, "args": { "name": name } });
    let event = |tick: u64, span: &Span| {
        let tid = if ["render", "gpu"].contains(&span.name) { 2 } else { 1 };
        let [ts, dur] = [span.start, span.length].map(|milliseconds| (milliseconds * 1e6).round() / 1e3);
        let args = json!({ "tick": tick });
        json!({ "name": span.label(), "cat": span.name, "ph": "X", "ts": ts, "dur": dur, "pid": 1, "tid": tid, "args": args })
    };
    let events = frames.iter().flat_map(|frame| frame.spans.iter().map(|span| event(frame.tick, span)));
    let events = [(1, "Game"), (2, "Drawing")].map(track).into_iter().chain(events);
    format!(
        r#"{{"displayTimeUnit":"ms","traceEvents":[{}]}}"#,
        Vec::from_iter(events.map(|it| it.to_string())).join(",\n")
    )
}

impl Span {
    fn label(&self) -> &str {
        self.module.as_deref().unwrap_or(self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_capture_ranks_frames_and_modules() {
        let mut capture = Capture::new(100);
        for tick in 1..=120 {
            let span =
                |name, module: Option<&str>, length| Span { name, module: module.map(Box::from), start: 0.0, length };
            let length = tick as f64;
            let spans = vec![
                span("tick", None, length + 1.0),
                span("module", Some("scripts.Slow"), length),
                span("physics", None, 1.0),
            ];
            capture.add(Frame { tick, spans });
        }
        let profile = capture.profile(&Frame::default(), false);
        assert_eq!(profile.timings.frame, Spread { mean: 51.5, p95: 96.0, p99: 100.0, max: 101.0 });
        assert_eq!((profile.frames, profile.done, profile.slowest[0].tick), (100, true, 100));
        let spots = Vec::from_iter(profile.hot_spots.iter().map(|it| (it.name.as_str(), it.mean)));
        assert_eq!(spots, [("scripts.Slow", 50.5), ("physics", 1.0)]);
    }
}
