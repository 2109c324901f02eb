//! An error in an op.

use std::fmt::Display;

use crate::{Error, ErrorCode, Result};

/// An error, and the part of the op that caused it, such as `data.translation`.
pub(super) struct Fault(pub(super) String, pub(super) Error);

pub(super) type Checked<T = ()> = Result<T, Fault>;

pub(super) trait At<T> {
    fn at(self, part: impl ToString) -> Checked<T>;
}

impl<T, E: Into<Error>> At<T> for Result<T, E> {
    fn at(self, part: impl ToString) -> Checked<T> {
        self.map_err(|error| Fault(part.to_string(), error.into()))
    }
}

pub(super) fn refuse<T>(part: &str, message: impl Display) -> Checked<T> {
    Err(Fault(part.to_owned(), Error::new(ErrorCode::Refused, message)))
}

/// A field that only some of an op's actions need.
pub(super) fn required<T>(value: Option<T>, part: &str) -> Checked<T> {
    value.ok_or_else(|| Error::invalid("this action needs it")).at(part)
}
