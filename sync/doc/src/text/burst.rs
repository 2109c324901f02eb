//! One stored edit of a text. This is a stored format.
//!
//! | Part | Bytes |
//! | --- | --- |
//! | version | 1 |
//! | its author's edit | a length, and a Yjs v1 update |
//! | others' unstored letters that it builds on | the same |
//! | the letters that it brings back | a count; each span, and the first id that it once had |

use std::{fmt, str::FromStr, sync::Arc};

use data_encoding::HEXLOWER;

use super::{
    BadUpdate,
    spans::{Id, Span, Spans},
    update::{Update, put_id, read_id, span},
};
use crate::{
    Value,
    columns::{Reader, put_bytes, put_unsigned},
};

const VERSION: u8 = 1;

/// The start of the BLAKE3 of a burst's bytes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BurstId([u8; 16]);

/// A run of typing, a rewrite or an undo. Clones share their bytes.
#[derive(Clone)]
pub struct Burst(Arc<Parts>);

struct Parts {
    id: BurstId,
    bytes: Vec<u8>,
    own: Update,
    borrowed: Update,
    revivals: Vec<Revival>,
}

/// Yjs cannot undelete, so undo writes a copy. This says what it is a copy of, for the next undo.
#[derive(Clone, Copy, Debug)]
pub(super) struct Revival {
    pub(super) copy: Span,
    /// As it was first typed, never another copy.
    pub(super) original: Id,
}

impl Burst {
    pub(super) fn new(own: Update, borrowed: Update, revivals: Vec<Revival>) -> Self {
        let mut bytes = vec![VERSION];
        put_bytes(&mut bytes, &own.encode());
        put_bytes(&mut bytes, &borrowed.encode());
        put_unsigned(&mut bytes, revivals.len() as u64);
        for Revival { copy, original } in &revivals {
            put_id(&mut bytes, copy.first());
            put_unsigned(&mut bytes, copy.length() as u64);
            put_id(&mut bytes, *original);
        }
        Self(Arc::new(Parts { id: BurstId::of(&bytes), bytes, own, borrowed, revivals }))
    }

    pub fn decode(value: &Value) -> Result<Self, BadUpdate> {
        let bytes = value.as_bytes().ok_or(BadUpdate::Malformed)?;
        let mut reader = Reader(bytes.strip_prefix(&[VERSION]).ok_or(BadUpdate::Malformed)?);
        let (own, borrowed) = (Update::decode(reader.bytes()?)?, Update::decode(reader.bytes()?)?);
        let (mut revivals, mut unclaimed) = (Vec::new(), Spans::from_iter(own.inserted()));
        for _ in 0..reader.unsigned()? {
            let copy = span(read_id(&mut reader)?, reader.unsigned()?)?;
            if unclaimed.remove(copy) != [copy] {
                return Err(BadUpdate::Malformed);
            }
            let original = span(read_id(&mut reader)?, copy.length() as u64)?.first();
            revivals.push(Revival { copy, original });
        }
        let parts = Parts { id: BurstId::of(bytes), bytes: bytes.to_vec(), own, borrowed, revivals };
        reader.0.is_empty().then(|| Self(Arc::new(parts))).ok_or(BadUpdate::Malformed)
    }

    pub fn encode(&self) -> Value {
        Value::Bytes(self.0.bytes.clone())
    }

    pub fn id(&self) -> BurstId {
        self.0.id
    }

    pub(super) fn own(&self) -> &Update {
        &self.0.own
    }

    pub(super) fn updates(&self) -> [&Update; 2] {
        [&self.0.borrowed, &self.0.own]
    }

    pub(super) fn revivals(&self) -> &[Revival] {
        &self.0.revivals
    }
}

impl fmt::Debug for Burst {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.id(), formatter)
    }
}

impl BurstId {
    fn of(bytes: &[u8]) -> Self {
        let hash = blake3::hash(bytes);
        Self(std::array::from_fn(|index| hash.as_bytes()[index]))
    }
}

impl fmt::Display for BurstId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        HEXLOWER.encode_write(&self.0, formatter)
    }
}

impl fmt::Debug for BurstId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl FromStr for BurstId {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        HEXLOWER.decode(text.as_bytes()).map_err(drop)?.try_into().map(Self).map_err(drop)
    }
}
