//! Waiting for a condition, and saying what was seen instead.

use std::{
    fmt::Debug,
    thread,
    time::{Duration, Instant},
};

/// Long enough for a loaded machine. Only a failing journey ever waits this long.
pub(super) const PATIENCE: Duration = Duration::from_secs(60);
const FIRST_PAUSE: Duration = Duration::from_millis(5);
const LONGEST_PAUSE: Duration = Duration::from_millis(250);

/// The error says what was seen instead.
pub(crate) type Check<T = ()> = Result<T, String>;

#[track_caller]
pub(crate) fn eventually<T>(what: &str, mut check: impl FnMut() -> Check<T>) -> T {
    let deadline = Instant::now() + PATIENCE;
    let mut pause = FIRST_PAUSE;
    loop {
        match check() {
            Ok(value) => return value,
            Err(seen) => assert!(Instant::now() < deadline, "gave up waiting until {what}: {seen}"),
        }
        thread::sleep(pause);
        pause = LONGEST_PAUSE.min(pause * 2);
    }
}

pub(crate) fn same<A: PartialEq<B> + Debug, B: Debug>(found: A, expected: B) -> Check {
    if found == expected { Ok(()) } else { Err(format!("found {found:?}, expected {expected:?}")) }
}

/// Reports only the first difference, since a scene can be long.
pub(crate) fn same_lists<T: PartialEq + Debug>(found: &[T], expected: &[T]) -> Check {
    (0..found.len().max(expected.len())).try_for_each(|index| same(found.get(index), expected.get(index)))
}
