//! A change, and its bytes in Automerge's change format.
//!
//! Weft uses one kind of op: a scalar put into one of the document's maps. Encoding that subset here lets a change
//! be checked and made durable before any document sees it, and lets a peer's bytes be bounded before Automerge,
//! which trusts its input, expands them. Bytes are accepted only if encoding what they say gives them back, so
//! everything outside the subset is refused by one comparison.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use sha2::{Digest, Sha256};
use smallvec::SmallVec;

use crate::{
    ActorId, ChangeHash, Key, Value,
    columns::{Reader, column, put_bytes, put_signed, put_unsigned},
};

/// The most registers that one change may write.
pub const MAX_WRITES: usize = 2_000_000;
/// The largest change, in bytes.
pub const MAX_CHANGE_BYTES: usize = 128 << 20;
const MAX_KEY_BYTES: usize = 512;
const MAX_MESSAGE_BYTES: usize = 4096;
const MAX_UNIX_SECONDS: u64 = 1 << 40;

const MAGIC: [u8; 4] = [0x85, 0x6f, 0x4a, 0x83];
const CHANGE_CHUNK: u8 = 1;
const ACTION_PUT: u64 = 1;

/// Column ids, from Automerge's binary format specification.
mod spec {
    pub(super) const MAP_ACTOR: u64 = 1;
    pub(super) const MAP_COUNTER: u64 = 2;
    pub(super) const KEY: u64 = 21;
    pub(super) const INSERT: u64 = 52;
    pub(super) const ACTION: u64 = 66;
    pub(super) const VALUE_META: u64 = 86;
    pub(super) const VALUE: u64 = 87;
    pub(super) const REPLACES_COUNT: u64 = 112;
    pub(super) const REPLACES_ACTOR: u64 = 113;
    pub(super) const REPLACES_COUNTER: u64 = 115;
}

/// Why some bytes are not a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Malformed {
    #[error("the change is cut short")]
    Truncated,
    #[error("the change holds text that is not UTF-8")]
    Text,
    #[error("the change does something other than write registers")]
    NotRegisterWrites,
    #[error("the change writes nothing")]
    Empty,
    #[error("the change writes more than {MAX_WRITES} fields")]
    TooManyWrites,
    #[error("the change is larger than {} MiB", MAX_CHANGE_BYTES >> 20)]
    TooLarge,
    #[error("a key, the label or the time of the change is out of range")]
    OutOfRange,
}

/// Names one write. Among concurrent writes to a register, the greatest wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OpId {
    pub(crate) counter: u64,
    pub(crate) actor: ActorId,
}

/// A value put into a register, in place of the values that its writer saw there.
#[derive(Clone, Debug, PartialEq)]
pub struct Write {
    pub key: Key,
    pub value: Value,
    pub replaces: SmallVec<[OpId; 1]>,
}

/// What a change says. [`History::draft`](crate::History::draft) starts one.
#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    pub(crate) deps: Vec<ChangeHash>,
    pub(crate) actor: ActorId,
    pub(crate) seq: u64,
    pub(crate) start_op: u64,
    pub unix_seconds: u64,
    pub message: String,
    pub writes: Vec<Write>,
}

/// A well-formed change. Whether it fits its ancestors is for [`History`](crate::History) to say. Clones share it.
#[derive(Clone, Debug)]
pub struct Change(Arc<Sealed>);

#[derive(Debug)]
struct Sealed {
    draft: Draft,
    hash: ChangeHash,
    bytes: Vec<u8>,
}

impl std::ops::Deref for Change {
    type Target = Draft;

    fn deref(&self) -> &Draft {
        &self.0.draft
    }
}

impl Change {
    pub fn decode(bytes: &[u8]) -> Result<Self, Malformed> {
        if bytes.len() > MAX_CHANGE_BYTES {
            return Err(Malformed::TooLarge);
        }
        let change = Draft::parse(Reader(bytes))?.seal()?;
        if change.bytes() == bytes { Ok(change) } else { Err(Malformed::NotRegisterWrites) }
    }

    /// The hash that `bytes` have if they are a change, for far less than decoding them costs.
    pub fn hash_of(bytes: &[u8]) -> Option<ChangeHash> {
        bytes.get(MAGIC.len() + 4..).map(|chunk| ChangeHash(Sha256::digest(chunk).into()))
    }

    pub fn hash(&self) -> ChangeHash {
        self.0.hash
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0.bytes
    }
}

impl Draft {
    /// The changes that this one directly follows.
    pub fn deps(&self) -> &[ChangeHash] {
        &self.deps
    }

    pub fn ops(&self) -> impl Iterator<Item = (OpId, &Write)> {
        (self.start_op..).map(|counter| OpId { counter, actor: self.actor }).zip(&self.writes)
    }

    /// The map of each write. Neighbours mostly share a subject, which is then hashed once.
    pub(crate) fn maps(&self) -> impl Iterator<Item = usize> {
        let runs = self.writes.chunk_by(|one, next| one.key.subject() == next.key.subject());
        runs.flat_map(|run| std::iter::repeat_n(run[0].key.map(), run.len()))
    }

    /// Encodes and hashes the change.
    pub fn seal(mut self) -> Result<Change, Malformed> {
        self.check_limits()?;
        self.deps.sort();
        self.deps.dedup();
        for write in &mut self.writes {
            write.replaces.sort();
            write.replaces.dedup();
        }

        let mut chunk = vec![CHANGE_CHUNK];
        put_bytes(&mut chunk, &self.body());
        let hash: [u8; 32] = Sha256::digest(&chunk).into();
        let bytes = [&MAGIC, &hash[..4], &chunk].concat();
        if bytes.len() > MAX_CHANGE_BYTES {
            return Err(Malformed::TooLarge);
        }
        Ok(Change(Arc::new(Sealed { draft: self, hash: ChangeHash(hash), bytes })))
    }

    fn check_limits(&self) -> Result<(), Malformed> {
        if self.writes.is_empty() {
            return Err(Malformed::Empty);
        }
        if self.writes.len() > MAX_WRITES {
            return Err(Malformed::TooManyWrites);
        }
        if self.writes.windows(2).any(|pair| pair[0].key == pair[1].key) {
            return Err(Malformed::NotRegisterWrites);
        }
        let in_range = self.message.len() <= MAX_MESSAGE_BYTES
            && self.unix_seconds <= MAX_UNIX_SECONDS
            && self.writes.iter().all(|write| (1..=MAX_KEY_BYTES).contains(&write.key.as_str().len()));
        if in_range { Ok(()) } else { Err(Malformed::OutOfRange) }
    }

    fn body(&self) -> Vec<u8> {
        let replaced = || self.writes.iter().flat_map(|write| &write.replaces);
        let mut others: BTreeSet<ActorId> = replaced().map(|op| op.actor).chain([ActorId::GENESIS]).collect();
        others.remove(&self.actor);
        let index: BTreeMap<ActorId, u64> = [self.actor].into_iter().chain(others.iter().copied()).zip(0..).collect();

        let writes = || self.writes.iter();
        let mut values = Vec::new();
        let value_meta = column(writes().map(|write| put_value(&mut values, &write.value)), put_unsigned);
        let mut no_inserts = Vec::new();
        put_unsigned(&mut no_inserts, self.writes.len() as u64);
        let counter_steps = replaced().scan(0, |last, op| {
            let counter = op.counter as i64;
            Some(counter.wrapping_sub(std::mem::replace(last, counter)))
        });
        let mut columns = vec![
            (spec::MAP_ACTOR, column(writes().map(|_| index[&ActorId::GENESIS]), put_unsigned)),
            (spec::MAP_COUNTER, column(self.maps().map(|map| map as u64 + 1), put_unsigned)),
            (spec::KEY, column(writes().map(|write| write.key.as_str().as_bytes()), put_bytes)),
            (spec::INSERT, no_inserts),
            (spec::ACTION, column(writes().map(|_| ACTION_PUT), put_unsigned)),
            (spec::VALUE_META, value_meta),
            (spec::VALUE, values),
            (spec::REPLACES_COUNT, column(writes().map(|write| write.replaces.len() as u64), put_unsigned)),
            (spec::REPLACES_ACTOR, column(replaced().map(|op| index[&op.actor]), put_unsigned)),
            (spec::REPLACES_COUNTER, column(counter_steps, put_signed)),
        ];
        columns.retain(|(_, data)| !data.is_empty());

        let mut out = Vec::new();
        put_unsigned(&mut out, self.deps.len() as u64);
        out.extend(self.deps.iter().flat_map(|hash| hash.0));
        put_bytes(&mut out, &self.actor.0);
        put_unsigned(&mut out, self.seq);
        put_unsigned(&mut out, self.start_op);
        put_signed(&mut out, self.unix_seconds as i64);
        put_bytes(&mut out, self.message.as_bytes());
        put_unsigned(&mut out, others.len() as u64);
        for actor in &others {
            put_bytes(&mut out, &actor.0);
        }
        put_unsigned(&mut out, columns.len() as u64);
        for (id, data) in &columns {
            put_unsigned(&mut out, *id);
            put_unsigned(&mut out, data.len() as u64);
        }
        for (_, data) in &columns {
            out.extend_from_slice(data);
        }
        out
    }

    /// Reads what matters and skips the rest: [`Change::decode`] compares the bytes afterwards.
    fn parse(mut input: Reader<'_>) -> Result<Self, Malformed> {
        let actor_id =
            |input: &mut Reader<'_>| input.bytes()?.try_into().map(ActorId).map_err(|_| Malformed::OutOfRange);

        let _magic_checksum_and_kind = input.take(9)?;
        let mut input = Reader(input.bytes()?);
        let deps = input.list(|input| input.array().map(ChangeHash))?;
        let actor = actor_id(&mut input)?;
        let seq = input.unsigned()?;
        let start_op = input.unsigned()?;
        let unix_seconds = u64::try_from(input.signed()?).map_err(|_| Malformed::OutOfRange)?;
        let message = input.text()?.to_owned();
        let mut actors = input.list(actor_id)?;
        actors.insert(0, actor);

        let mut columns = BTreeMap::new();
        for (id, length) in input.list(|input| Ok((input.unsigned()?, input.unsigned()?)))? {
            columns.insert(id, Reader(input.take(length)?));
        }
        let writes = parse_writes(&actors, |id| columns.get(&id).copied().unwrap_or_default())?;
        Ok(Self { deps, actor, seq, start_op, unix_seconds, message, writes })
    }
}

fn parse_writes<'a>(actors: &[ActorId], column: impl Fn(u64) -> Reader<'a>) -> Result<Vec<Write>, Malformed> {
    let numbers = |id| column(id).column(MAX_WRITES, Reader::unsigned);
    let keys = column(spec::KEY).column(MAX_WRITES, Reader::text)?;
    // Refused before the keys are copied: a run would expand a few bytes into many copies of one key.
    if keys.windows(2).any(|pair| std::ptr::eq(pair[0], pair[1])) {
        return Err(Malformed::NotRegisterWrites);
    }

    let counter_steps = column(spec::REPLACES_COUNTER).column(MAX_WRITES, Reader::signed)?;
    let mut counter = 0_i64;
    let mut replaced = numbers(spec::REPLACES_ACTOR)?.into_iter().zip(counter_steps).map(|(actor, step)| {
        counter = counter.wrapping_add(step);
        Some(OpId { counter: counter as u64, actor: *actors.get(usize::try_from(actor).ok()?)? })
    });
    let mut values = column(spec::VALUE);

    let rows = keys.into_iter().zip(numbers(spec::VALUE_META)?).zip(numbers(spec::REPLACES_COUNT)?);
    rows.map(|((key, meta), replaces)| {
        let replaces = (0..replaces).map(|_| replaced.next().flatten()).collect::<Option<_>>();
        Ok(Write {
            key: key.into(),
            value: read_value(&mut values, meta)?,
            replaces: replaces.ok_or(Malformed::Truncated)?,
        })
    })
    .collect()
}

/// Appends the value's bytes, and returns its length and type code as one number.
fn put_value(out: &mut Vec<u8>, value: &Value) -> u64 {
    let (code, bytes): (u64, &[u8]) = match value {
        Value::Null => (0, &[]),
        Value::Bool(false) => (1, &[]),
        Value::Bool(true) => (2, &[]),
        Value::Number(number) => (5, &number.to_le_bytes()),
        Value::Text(text) => (6, text.as_bytes()),
        Value::Bytes(bytes) => (7, bytes),
    };
    out.extend_from_slice(bytes);
    (bytes.len() as u64) << 4 | code
}

fn read_value(values: &mut Reader<'_>, meta: u64) -> Result<Value, Malformed> {
    let bytes = values.take(meta >> 4)?;
    Ok(match meta & 0xf {
        0 => Value::Null,
        1 => Value::Bool(false),
        2 => Value::Bool(true),
        5 => Value::Number(f64::from_le_bytes(Reader(bytes).array()?)),
        6 => str::from_utf8(bytes).map_err(|_| Malformed::Text)?.into(),
        7 => Value::Bytes(bytes.to_vec()),
        _ => return Err(Malformed::NotRegisterWrites),
    })
}
