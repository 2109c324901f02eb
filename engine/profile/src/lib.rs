//! Where a game's time goes, from its `tracing` spans.
//!
//! The engine marks its work with [`measure!`]. That costs a comparison unless it runs inside [`Profiler::scope`].
//! A frame is one tick, with whatever is drawn before the next.

mod capture;
mod profiler;

pub use capture::{HotSpot, Profile, SlowFrame, Spread, Timings};
pub use profiler::Profiler;
#[doc(hidden)]
pub use tracing;

/// That of the spans which are measured.
pub const TARGET: &str = "weft::profile";

/// Times the rest of the block under a name, and perhaps a module's.
#[macro_export]
macro_rules! measure {
    ($name:literal $(, $module:expr)?) => {
        let _measured = $crate::tracing::info_span!(target: $crate::TARGET, $name $(, module = $module)?).entered();
    };
}
