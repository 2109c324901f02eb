//! Registers that name files by hash.

use serde::{Deserialize, Serialize};

use crate::Value;

/// A file that travels beside the document.
///
/// Any register whose field is [`Attachment::FIELD`] holds a list of these, so a peer can fetch the bytes without
/// knowing what they are for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attachment {
    pub path: String,
    pub hash: blake3::Hash,
    pub size: u64,
}

impl Attachment {
    pub const FIELD: &str = "files";

    pub fn encode(files: &[Self]) -> Value {
        postcard::to_stdvec(files).map_or(Value::Null, Value::Bytes)
    }

    pub fn decode(value: &Value) -> Option<Vec<Self>> {
        postcard::from_bytes(value.as_bytes()?).ok()
    }
}
