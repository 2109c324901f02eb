//! How far an import has come, and whether anyone still wants it.

use std::{
    ops::Range,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU32, Ordering::Relaxed},
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use crate::error::{Problem, Result};

/// How often a wait looks whether it is cancelled.
pub(crate) const POLL: Duration = Duration::from_millis(20);

/// Clones share their state, so one thread can watch and cancel the work of another.
#[derive(Clone, Debug)]
pub struct Progress {
    shared: Arc<Shared>,
    /// The part of the whole that this handle reports on.
    span: Range<f32>,
}

#[derive(Debug, Default)]
struct Shared {
    is_cancelled: AtomicBool,
    fraction_bits: AtomicU32,
}

impl Progress {
    /// The work ends at its next step, with an error that says so. It cannot be taken back.
    pub fn cancel(&self) {
        self.shared.is_cancelled.store(true, Relaxed);
    }

    /// For work that is not this crate's. Returns whether it is to go on.
    pub fn reach(&self, fraction: f32) -> bool {
        self.advance(fraction).is_ok()
    }

    pub fn is_cancelled(&self) -> bool {
        self.shared.is_cancelled.load(Relaxed)
    }

    /// From 0 to 1. Each cook starts it again.
    pub fn fraction(&self) -> f32 {
        f32::from_bits(self.shared.fraction_bits.load(Relaxed))
    }

    /// Fails once the work is cancelled.
    pub(crate) fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Problem::Cancelled) } else { Ok(()) }
    }

    /// Reports how much of this handle's work is done, from 0 to 1, unless it is cancelled.
    pub(crate) fn advance(&self, fraction: f32) -> Result<()> {
        self.check()?;
        self.shared.fraction_bits.store(self.overall(fraction).to_bits(), Relaxed);
        Ok(())
    }

    /// A handle for the step that takes this one from `span.start` to `span.end`.
    pub(crate) fn step(&self, span: Range<f32>) -> Self {
        Self { shared: Arc::clone(&self.shared), span: self.overall(span.start)..self.overall(span.end) }
    }

    /// For work that spends seconds inside a library. Cancelling ends the wait at once, and the work, which has a thread
    /// of its own, at its next check.
    pub(crate) fn wait_for<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let ((sender, receiver), progress) = (mpsc::channel(), self.clone());
        let worker = thread::Builder::new().name("import".to_owned()).spawn(move || _ = sender.send(work(&progress)));
        worker.map_err(|error| Problem::NoThread(error.kind()))?;
        loop {
            match receiver.recv_timeout(POLL) {
                Ok(outcome) => return outcome,
                Err(RecvTimeoutError::Timeout) => self.check()?,
                Err(RecvTimeoutError::Disconnected) => return Err(Problem::Panicked),
            }
        }
    }

    /// Takes the NaN of "0 out of 0" for nothing done.
    fn overall(&self, fraction: f32) -> f32 {
        let fraction = if fraction > 0.0 { fraction.min(1.0) } else { 0.0 };
        self.span.start + (self.span.end - self.span.start) * fraction
    }
}

impl Default for Progress {
    fn default() -> Self {
        Self { shared: Arc::default(), span: 0.0..1.0 }
    }
}
