//! A register's name and value.

use std::{fmt, sync::Arc};

/// How many maps a document has. Applying a change costs as much as the map it touches is large.
pub(crate) const MAP_COUNT: usize = 4096;

/// A register's name: `subject/layer/field`. All registers of one subject live in the same map.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(Arc<str>);

impl Key {
    pub fn new(subject: impl fmt::Display, layer: impl fmt::Display, field: impl fmt::Display) -> Self {
        Self(format!("{subject}/{layer}/{field}").into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn subject(&self) -> &str {
        let length = self.0.bytes().position(|byte| byte == b'/');
        &self.0[..length.unwrap_or(self.0.len())]
    }

    pub fn layer(&self) -> &str {
        self.part(1)
    }

    pub fn field(&self) -> &str {
        self.part(2)
    }

    fn part(&self, index: usize) -> &str {
        self.0.splitn(3, '/').nth(index).unwrap_or_default()
    }

    pub(crate) fn map(&self) -> usize {
        map_of(self.subject())
    }
}

pub(crate) fn map_of(subject: &str) -> usize {
    let [low, high, ..] = *blake3::hash(subject.as_bytes()).as_bytes();
    usize::from(u16::from_le_bytes([low, high])) % MAP_COUNT
}

impl From<&str> for Key {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// What a register holds. One that was never written, or was cleared, holds `Null`.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
    Bytes(#[serde(with = "serde_bytes")] Vec<u8>),
}

impl Value {
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_bytes(&self) -> Option<&[u8]> {
        match self {
            Self::Bytes(bytes) => Some(bytes),
            _ => None,
        }
    }
}

/// Numbers compare by their bits, so that a NaN from a peer equals itself.
impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Bool(left), Self::Bool(right)) => left == right,
            (Self::Number(left), Self::Number(right)) => left.to_bits() == right.to_bits(),
            (Self::Text(left), Self::Text(right)) => left == right,
            (Self::Bytes(left), Self::Bytes(right)) => left == right,
            _ => false,
        }
    }
}

impl Eq for Value {}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}
