//! A name that is part of a key.

use std::{fmt, sync::Arc};

use weft_format::schema::Property;

const CAPACITY: usize = 64;

/// The name of a property, a tunable or an action. It is held inline, so that a [`Register`](crate::Register) is `Copy`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name {
    bytes: [u8; CAPACITY],
    length: u8,
}

impl Name {
    pub fn new(text: &str) -> Result<Self, String> {
        Property::check_name(text)?;
        let mut bytes = [0; CAPACITY];
        let used = bytes.get_mut(..text.len()).ok_or_else(|| format!("a name takes at most {CAPACITY} bytes"))?;
        used.copy_from_slice(text.as_bytes());
        Ok(Self { bytes, length: text.len() as u8 })
    }

    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.bytes[..self.length.into()]).unwrap_or_default()
    }
}

impl From<Name> for Arc<str> {
    fn from(name: Name) -> Self {
        name.as_str().into()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.as_str())
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
