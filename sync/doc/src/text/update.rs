//! The part of Yjs's v1 update format that plain text in one root needs.

use super::spans::{Id, Span, Spans};
use crate::{
    Malformed,
    columns::{Reader, put_bytes, put_unsigned},
};

/// The name of the text in a Yjs document.
pub(super) const ROOT: &str = "source";
/// JavaScript holds a client id in a double.
pub(super) const MAX_CLIENT: u64 = (1 << 53) - 1;
/// yrs subtracts clocks as `i32`.
const MAX_CLOCK: u64 = i32::MAX as u64;
const MAX_BYTES: usize = 32 << 20;

const HAS_LEFT: u8 = 0x80;
const HAS_RIGHT: u8 = 0x40;
const STRING: u8 = 4;
const SKIP: u8 = 10;

/// Why an edit of a text was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadUpdate {
    #[error("it is not a Yjs v1 update")]
    Malformed,
    #[error("it is larger than {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    #[error("it holds something other than plain text in `{ROOT}`, with LF line ends and no garbage collection")]
    NotPlainText,
    #[error("it cuts a character in two")]
    SplitsCharacter,
    #[error("it puts text between letters that were never next to each other")]
    Misplaced,
    #[error("it gives new text the ids of other text")]
    ReusesIds,
    #[error("it builds on text that has not arrived")]
    Early,
}

impl From<Malformed> for BadUpdate {
    fn from(_: Malformed) -> Self {
        Self::Malformed
    }
}

/// Letters that one client wrote in a row, between two that were next to each other then.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Run {
    pub(super) id: Id,
    /// `None` is the start of the text.
    pub(super) left: Option<Id>,
    /// `None` is its end.
    pub(super) right: Option<Id>,
    /// Never empty.
    pub(super) units: Vec<u16>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Update {
    pub(super) runs: Vec<Run>,
    pub(super) deleted: Spans,
}

impl Run {
    pub(super) fn span(&self) -> Span {
        Span::new(self.id, self.units.len())
    }

    /// The letters that must be there first.
    pub(super) fn needs(&self) -> impl Iterator<Item = Id> + use<> {
        let previous = self.id.clock.checked_sub(1).map(|clock| Id { clock, ..self.id });
        [previous, self.left, self.right].into_iter().flatten()
    }

    /// Whether the two could be one.
    fn is_continued_by(&self, next: &Self) -> bool {
        let span = self.span();
        (next.id, next.left, next.right) == (span.at(span.end), Some(span.last()), self.right)
    }
}

impl Update {
    pub(super) fn is_empty(&self) -> bool {
        self.runs.is_empty() && self.deleted.is_empty()
    }

    pub(super) fn inserted(&self) -> impl Iterator<Item = Span> {
        self.runs.iter().map(Run::span)
    }

    pub(super) fn append(&mut self, other: Self) {
        self.runs.extend(other.runs);
        self.deleted.extend(other.deleted.iter());
    }

    /// Every count is paid for in bytes, so the work follows their length.
    pub(super) fn decode(bytes: &[u8]) -> Result<Self, BadUpdate> {
        if bytes.len() > MAX_BYTES {
            return Err(BadUpdate::TooLarge);
        }
        let (mut reader, mut update) = (Reader(bytes), Self::default());
        for _ in 0..reader.unsigned()? {
            let (count, mut id) = (reader.unsigned()?, read_id(&mut reader)?);
            for _ in 0..count {
                let length = match reader.array()? {
                    [SKIP] => reader.unsigned()?,
                    [info] => update.runs.push_mut(read_run(&mut reader, info, id)?).units.len() as u64,
                };
                id.clock = span(id, length)?.end;
            }
        }
        for _ in 0..reader.unsigned()? {
            let client = reader.unsigned()?;
            for _ in 0..reader.unsigned()? {
                update.deleted.insert(span(id(client, reader.unsigned()?)?, reader.unsigned()?)?);
            }
        }
        reader.0.is_empty().then_some(update).ok_or(BadUpdate::Malformed)
    }

    /// Its runs do not overlap.
    pub(super) fn encode(&self) -> Vec<u8> {
        let mut out = Vec::new();
        let mut runs: Vec<&Run> = self.runs.iter().collect();
        runs.sort_by_key(|run| run.id);
        let clients = runs.chunk_by(|left, right| left.id.client == right.id.client);
        put_unsigned(&mut out, clients.clone().count() as u64);
        // Yjs puts the highest client first.
        clients.rev().for_each(|runs| put_client(&mut out, runs));

        let deleted: Vec<Span> = self.deleted.iter().collect();
        let clients = deleted.chunk_by(|left, right| left.client == right.client);
        put_unsigned(&mut out, clients.clone().count() as u64);
        for spans in clients.rev() {
            put_unsigned(&mut out, spans[0].client);
            put_unsigned(&mut out, spans.len() as u64);
            for span in spans {
                put_unsigned(&mut out, span.start.into());
                put_unsigned(&mut out, span.length() as u64);
            }
        }
        out
    }
}

fn id(client: u64, clock: u64) -> Result<Id, BadUpdate> {
    (client <= MAX_CLIENT && clock < MAX_CLOCK)
        .then_some(Id { client, clock: clock as u32 })
        .ok_or(BadUpdate::Malformed)
}

pub(super) fn span(first: Id, length: u64) -> Result<Span, BadUpdate> {
    let fits = (1..=MAX_CLOCK - u64::from(first.clock)).contains(&length);
    fits.then(|| Span::new(first, length as usize)).ok_or(BadUpdate::Malformed)
}

pub(super) fn read_id(reader: &mut Reader<'_>) -> Result<Id, BadUpdate> {
    id(reader.unsigned()?, reader.unsigned()?)
}

fn read_run(reader: &mut Reader<'_>, info: u8, id: Id) -> Result<Run, BadUpdate> {
    if info & !(HAS_LEFT | HAS_RIGHT) != STRING {
        return Err(BadUpdate::NotPlainText);
    }
    let mut neighbour = |flag: u8| (info & flag != 0).then(|| read_id(reader)).transpose();
    let (left, right) = (neighbour(HAS_LEFT)?, neighbour(HAS_RIGHT)?);
    let is_in_root = info != STRING || (reader.unsigned()? == 1 && reader.text()? == ROOT);
    let text = reader.text()?;
    let is_plain = is_in_root && !text.contains('\r');
    is_plain.then(|| Run { id, left, right, units: text.encode_utf16().collect() }).ok_or(BadUpdate::NotPlainText)
}

pub(super) fn put_id(out: &mut Vec<u8>, id: Id) {
    put_unsigned(out, id.client);
    put_unsigned(out, id.clock.into());
}

/// One client's runs, in order.
fn put_client(out: &mut Vec<u8>, runs: &[&Run]) {
    let (mut blocks, mut count, mut clock) = (Vec::new(), 0, runs[0].id.clock);
    for joined in runs.chunk_by(|run, next| run.is_continued_by(next)) {
        let Run { id, left, right, .. } = *joined[0];
        if id.clock > clock {
            blocks.push(SKIP);
            put_unsigned(&mut blocks, (id.clock - clock).into());
            count += 1;
        }
        blocks.push(STRING | left.map_or(0, |_| HAS_LEFT) | right.map_or(0, |_| HAS_RIGHT));
        left.into_iter().chain(right).for_each(|neighbour| put_id(&mut blocks, neighbour));
        if left.or(right).is_none() {
            put_unsigned(&mut blocks, 1);
            put_bytes(&mut blocks, ROOT.as_bytes());
        }
        let units: Vec<u16> = joined.iter().flat_map(|run| &run.units).copied().collect();
        put_bytes(&mut blocks, String::from_utf16_lossy(&units).as_bytes());
        clock = id.clock + units.len() as u32;
        count += 1;
    }
    put_unsigned(out, count);
    put_id(out, runs[0].id);
    out.extend(blocks);
}
