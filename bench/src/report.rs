//! Taking samples, and printing them beside their targets.

use std::time::{Duration, Instant};

use anyhow::Result;

/// Between samples, as between a person's edits. Whatever the last one set off has time to finish.
pub(crate) const PAUSE: Duration = Duration::from_millis(3);

pub(crate) struct Samples(Vec<Duration>);

impl Samples {
    /// Times `count` runs, after a tenth as many to warm up.
    pub(crate) fn take(count: usize, mut run: impl FnMut(usize) -> Result<()>) -> Result<Self> {
        let mut times = Vec::new();
        for index in 0..count + count / 10 {
            std::thread::sleep(PAUSE);
            let started = Instant::now();
            run(index)?;
            times.push(started.elapsed());
        }
        Ok(Self::of(times.split_off(count / 10)))
    }

    pub(crate) fn of(mut times: Vec<Duration>) -> Self {
        times.sort();
        Self(times)
    }

    /// In milliseconds.
    pub(crate) fn percentile(&self, percent: usize) -> f64 {
        self.0[self.0.len() * percent / 100].as_secs_f64() * 1000.0
    }

    /// Prints the samples, and returns their median in milliseconds.
    pub(crate) fn show(&self, what: &str) -> f64 {
        let [median, tail] = [50, 99].map(|percent| self.percentile(percent));
        println!("{what:<52} median {median:>9.3} ms   p99 {tail:>9.3} ms   ({} samples)", self.0.len());
        median
    }
}

/// How long it took, with what it gave.
pub(crate) fn timed<T>(run: impl FnOnce() -> Result<T>) -> Result<(Duration, T)> {
    let started = Instant::now();
    run().map(|outcome| (started.elapsed(), outcome))
}

/// A figure with no target.
pub(crate) fn note(what: &str, found: f64) {
    println!("{what:<52} {found:>16.4}");
}

#[derive(Default)]
pub(crate) struct Report {
    missed: usize,
    is_unjudged: bool,
}

impl Report {
    /// For a size that the targets are not about.
    pub(crate) fn unjudged() -> Self {
        Self { missed: 0, is_unjudged: true }
    }

    pub(crate) fn at_most(&mut self, what: &str, found: f64, limit: f64) {
        self.target(what, found, &format!("at most {limit}"), found <= limit);
    }

    pub(crate) fn at_least(&mut self, what: &str, found: f64, limit: f64) {
        self.target(what, found, &format!("at least {limit}"), found >= limit);
    }

    pub(crate) fn missed_any(&self) -> bool {
        self.missed > 0
    }

    fn target(&mut self, what: &str, found: f64, target: &str, met: bool) {
        if self.is_unjudged {
            return note(what, found);
        }
        println!("{what:<52} {found:>16.4}      {target}: {}", if met { "met" } else { "MISSED" });
        self.missed += usize::from(!met);
    }
}
