//! The subscriber that gathers spans into frames.

use std::{
    collections::{HashMap, VecDeque},
    fmt::Debug,
    mem,
    sync::Arc,
};

use parking_lot::Mutex;
use tracing::{
    Dispatch, Event, Level, Metadata, Subscriber, dispatcher,
    field::{Field, Visit},
    level_filters::LevelFilter,
    span::{Attributes, Id, Record},
    subscriber::{Interest, NoSubscriber},
};
use web_time::Instant;

use crate::{
    Profile, TARGET, Timings,
    capture::{Capture, Frame, Span},
};

/// [`Profiler::timings`] is the mean of this many.
const RECENT_FRAMES: usize = 60;

/// Clones share it, so a frame may be drawn on another thread than its tick ran on.
#[derive(Clone)]
pub struct Profiler {
    log: Arc<Mutex<Log>>,
    dispatch: Dispatch,
    /// While there is only one dispatcher, `tracing` asks just the current thread's about a span, and never again.
    _second: Dispatch,
}

struct Log {
    began: Instant,
    open: HashMap<u64, Span>,
    spans: u64,
    frame: Frame,
    recent: VecDeque<Timings>,
    capture: Option<Capture>,
}

struct Gatherer {
    log: Arc<Mutex<Log>>,
    /// It goes on getting the warnings.
    outer: Dispatch,
}

impl Default for Profiler {
    fn default() -> Self {
        let (open, frame, recent) = Default::default();
        let log = Arc::new(Mutex::new(Log { began: Instant::now(), open, spans: 0, frame, recent, capture: None }));
        let dispatch = Dispatch::new(Gatherer { log: log.clone(), outer: dispatcher::get_default(Dispatch::clone) });
        Self { log, dispatch, _second: Dispatch::new(NoSubscriber::new()) }
    }
}

impl Profiler {
    /// Ten minutes of play.
    pub const MAX_FRAMES: usize = 36_000;

    /// Measures `work`, if there is a profiler.
    pub fn scope<T>(profiler: Option<&Self>, work: impl FnOnce() -> T) -> T {
        match profiler {
            Some(profiler) => dispatcher::with_default(&profiler.dispatch, work),
            None => work(),
        }
    }

    /// Ends a frame, and begins the one of this tick.
    pub fn begin_frame(&self, tick: u64) {
        let log = &mut *self.log.lock();
        let next = Frame { tick, spans: Vec::with_capacity(log.frame.spans.len()) };
        let ended = mem::replace(&mut log.frame, next);
        if ended.spans.is_empty() {
            return;
        }
        if log.recent.len() == RECENT_FRAMES {
            log.recent.pop_front();
        }
        log.recent.push_back(ended.timings());
        if let Some(capture) = &mut log.capture {
            capture.add(ended);
        }
    }

    /// The mean of the last second.
    pub fn timings(&self) -> Timings {
        Timings::mean(self.log.lock().recent.iter())
    }

    /// Keeps the next frames, in place of any that were kept.
    pub fn start_capture(&self, frames: usize) {
        let mut log = self.log.lock();
        log.frame.spans.clear();
        log.capture = Some(Capture::new(frames.min(Self::MAX_FRAMES)));
    }

    /// Of the frames that have been kept so far. `None` before [`Self::start_capture`].
    pub fn profile(&self, with_trace: bool) -> Option<Profile> {
        let log = self.log.lock();
        Some(log.capture.as_ref()?.profile(&log.frame, with_trace))
    }
}

impl Subscriber for Gatherer {
    fn register_callsite(&self, metadata: &'static Metadata<'static>) -> Interest {
        if metadata.target() == TARGET || is_warning(metadata) { Interest::sometimes() } else { Interest::never() }
    }

    fn max_level_hint(&self) -> Option<LevelFilter> {
        Some(LevelFilter::INFO)
    }

    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.target() == TARGET || (metadata.is_event() && self.outer.enabled(metadata))
    }

    fn new_span(&self, attributes: &Attributes<'_>) -> Id {
        let log = &mut *self.log.lock();
        let mut span = Span { name: attributes.metadata().name(), module: None, start: 0.0, length: 0.0 };
        attributes.record(&mut span);
        span.start = log.now();
        log.spans += 1;
        log.open.insert(log.spans, span);
        Id::from_u64(log.spans)
    }

    fn exit(&self, id: &Id) {
        let log = &mut *self.log.lock();
        if let Some(span) = log.open.remove(&id.into_u64()) {
            let length = log.now() - span.start;
            log.frame.add(Span { length, ..span });
        }
    }

    fn event(&self, event: &Event<'_>) {
        self.outer.event(event);
    }

    fn enter(&self, _: &Id) {}

    fn record(&self, _: &Id, _: &Record<'_>) {}

    fn record_follows_from(&self, _: &Id, _: &Id) {}
}

impl Log {
    /// In milliseconds.
    fn now(&self) -> f64 {
        self.began.elapsed().as_secs_f64() * 1000.0
    }
}

impl Visit for Span {
    fn record_str(&mut self, _: &Field, module: &str) {
        self.module = Some(module.into());
    }

    fn record_debug(&mut self, _: &Field, _: &dyn Debug) {}
}

fn is_warning(metadata: &Metadata<'_>) -> bool {
    metadata.is_event() && *metadata.level() <= Level::WARN
}
