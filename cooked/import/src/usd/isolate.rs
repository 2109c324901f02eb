//! Runs the library on a thread of its own.

use std::{panic, sync::Once, thread};

use crate::error::{Problem, Result};

const THREAD_NAME: &str = "weft-usd-import";
/// Parsing and composing recurse, and an overflow cannot be caught. Only the pages that are used cost memory.
const STACK_BYTES: usize = 256 << 20;

pub(super) fn isolated<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    silence_panics();
    thread::scope(|scope| {
        let builder = thread::Builder::new().name(THREAD_NAME.to_owned()).stack_size(STACK_BYTES);
        let worker = builder.spawn_scoped(scope, work).map_err(|error| Problem::NoThread(error.kind()))?;
        worker.join().unwrap_or(Err(Problem::Panicked))
    })
}

/// A panic here is reported as an error. Those of other threads go to the hook that they had.
fn silence_panics() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        let earlier = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if thread::current().name() != Some(THREAD_NAME) {
                earlier(panic);
            }
        }));
    });
}
