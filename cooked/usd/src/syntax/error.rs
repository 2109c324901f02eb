//! What is wrong with a text, and where.

#[derive(Clone, Debug, Default, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct SyntaxError {
    /// Counted from 1.
    pub line: usize,
    pub message: String,
}

pub(super) type Parsed<T> = Result<T, SyntaxError>;

impl SyntaxError {
    pub(super) fn at(line: usize, message: impl Into<String>) -> Self {
        Self { line, message: message.into() }
    }
}
