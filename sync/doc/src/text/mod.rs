//! Text that several people write at once: a yrs text, with UTF-16 offsets and LF line ends.
//!
//! A text is stored as a set of [`Burst`]s, which only grows. [`Bursts`] gives the text of any such set, and makes the
//! burst that rewrites it or takes others back. [`LiveText`] adds the keystrokes that are not stored yet.
//!
//! yrs trusts its input, so it never sees anyone's bytes. Weft reads each update itself, checks it against the letters
//! that are there, and encodes what is new for yrs, which decides the order.

mod burst;
mod bursts;
mod diff;
mod letters;
mod live;
mod rewrite;
mod sequence;
mod spans;
mod update;

pub use burst::{Burst, BurstId};
pub use bursts::Bursts;
pub use live::LiveText;
pub use rewrite::{Writer, plain_text};
pub use update::BadUpdate;

#[cfg(test)]
mod tests;
