//! The bursts that nobody types: a write of the whole text, and an undo.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{
    Burst,
    burst::Revival,
    diff::{Hunk, hunks},
    sequence::Sequence,
    spans::{Id, Span, Spans},
    update::{MAX_CLIENT, Run, Update},
};

/// Where the client id of new letters comes from.
#[derive(Clone, Copy, Debug)]
pub enum Writer {
    /// A random number.
    Fresh(u64),
    /// A hash of the edit, so that two peers who make the same one make one burst.
    Derived,
}

/// With no byte order mark, and LF line ends.
pub fn plain_text(text: &str) -> String {
    text.strip_prefix('\u{feff}').unwrap_or(text).replace("\r\n", "\n").replace('\r', "\n")
}

pub(super) fn write(sequence: &Sequence, base: Option<&str>, contents: &str, writer: Writer) -> Option<Burst> {
    let (present, contents) = (sequence.text(), plain_text(contents));
    if present == contents {
        return None;
    }
    let base = base.map_or_else(|| present.clone(), plain_text);
    let since = hunks(&base, &present);
    let fates = fates(&since, base.encode_utf16().count());
    let mut edit = Edit::new(sequence);
    let shown: Vec<usize> = (0..edit.order.len()).filter(|&place| edit.shows[place]).collect();
    // An edit that has arrived by another way too is made once.
    let is_made = |hunk: &Hunk<'_>| {
        let from = since.partition_point(|other| other.old.start < hunk.old.start);
        since[from..].iter().take_while(|other| other.old.start == hunk.old.start).any(|other| other == hunk)
    };
    for Hunk { old, new } in hunks(&base, &contents).into_iter().filter(|hunk| !is_made(hunk)) {
        for offset in fates[old.clone()].iter().filter_map(|fate| fate.ok()) {
            edit.delete(shown[offset]);
        }
        let (Ok(offset) | Err(offset)) = fates[old.end];
        let place = shown.get(offset).copied().unwrap_or(edit.order.len());
        new.encode_utf16().for_each(|unit| edit.insert(place, unit, None));
    }
    edit.finish(writer)
}

/// For each letter of a text and for its end: the offset that it has after some hunks, or that of what follows it.
fn fates(hunks: &[Hunk<'_>], length: usize) -> Vec<Result<usize, usize>> {
    let (mut fates, mut offset) = (Vec::with_capacity(length + 1), 0);
    for Hunk { old, new } in hunks {
        let kept = old.start - fates.len();
        fates.extend((offset..offset + kept).map(Ok));
        offset += kept + new.encode_utf16().count();
        fates.resize(old.end, Err(offset));
    }
    fates.extend((offset..=offset + length - fates.len()).map(Ok));
    fates
}

/// A letter and the copies that undo has made of it count as one, so any number of steps can be undone and redone.
pub(super) fn revert<'a>(
    sequence: &Sequence,
    bursts: impl Iterator<Item = &'a Burst>,
    revivals: impl Iterator<Item = Revival>,
    writer: Writer,
) -> Option<Burst> {
    let originals = |Revival { copy, original }| copy.ids().zip(Span::new(original, copy.length()).ids());
    let originals: HashMap<Id, Id> = revivals.flat_map(originals).collect();
    let original = |id: Id| originals.get(&id).copied().unwrap_or(id);
    let (mut inserted, mut deleted) = (Spans::default(), Spans::default());
    for own in bursts.map(Burst::own) {
        inserted.extend(own.inserted());
        deleted.extend(own.deleted.iter());
    }

    let mut edit = Edit::new(sequence);
    // How many more of each letter there are because of these bursts.
    let mut gains = HashMap::<Id, i32>::new();
    for &id in &edit.order {
        let gain = i32::from(inserted.contains(id)) - i32::from(deleted.contains(id));
        if gain != 0 {
            *gains.entry(original(id)).or_default() += gain;
        }
    }
    let gain = |id: Id| gains.get(&original(id)).copied().unwrap_or_default();
    let shown = edit.order.iter().zip(&edit.shows).filter(|&(&id, &shows)| shows && gain(id) < 0);
    let mut back: HashSet<Id> = shown.map(|(&id, _)| original(id)).collect();
    // A row of deleted letters comes back just after itself, so that later undos find their places around it.
    let (mut row, letters) = (Vec::new(), sequence.letters());
    let mut place = 0;
    loop {
        let id = edit.order.get(place).copied();
        // A character is judged by its first half, whatever a peer's burst says of the second.
        let width = if id.is_none_or(|id| letters.ends_character(id)) { 1 } else { 2 };
        if id.is_some_and(|id| deleted.contains(id) && gain(id) < 0 && back.insert(original(id))) {
            row.extend(edit.order[place..].iter().take(width).copied());
        } else {
            for id in row.drain(..) {
                edit.insert(place, letters.unit(id)?, Some(original(id)));
            }
        }
        let Some(id) = id else { return edit.finish(writer) };
        if edit.shows[place] && gain(id) > 0 {
            (place..place + width).for_each(|place| edit.delete(place));
        }
        place += width;
    }
}

/// A burst in the making. A place counts all letters, deleted ones too.
struct Edit {
    order: Vec<Id>,
    shows: Vec<bool>,
    deleted: Spans,
    /// The letters to put before each place, with those that they are copies of.
    inserted: BTreeMap<usize, Vec<(u16, Option<Id>)>>,
}

impl Edit {
    fn new(sequence: &Sequence) -> Self {
        let (mut order, mut shows) = (Vec::new(), Vec::new());
        for span in sequence.order() {
            order.extend(span.ids());
            shows.resize(order.len(), !sequence.letters().deleted.contains(span.first()));
        }
        Self { order, shows, deleted: Spans::default(), inserted: BTreeMap::new() }
    }

    fn delete(&mut self, place: usize) {
        self.deleted.extend(self.order.get(place).map(|&id| Span::new(id, 1)));
    }

    fn insert(&mut self, place: usize, unit: u16, original: Option<Id>) {
        self.inserted.entry(place).or_default().push((unit, original));
    }

    /// The client is a hash of the burst, so no two different bursts give the same ids to letters.
    fn finish(self, writer: Writer) -> Option<Burst> {
        if self.inserted.is_empty() && self.deleted.is_empty() {
            return None;
        }
        let mut hasher = blake3::Hasher::new_derive_key("weft text client v1");
        hasher.update(self.burst(0).id().to_string().as_bytes());
        if let Writer::Fresh(random) = writer {
            hasher.update(&random.to_le_bytes());
        }
        let mut client = [0; 8];
        hasher.finalize_xof().fill(&mut client);
        Some(self.burst(u64::from_le_bytes(client) & MAX_CLIENT))
    }

    fn burst(&self, client: u64) -> Burst {
        let (mut runs, mut revivals, mut id) = (Vec::new(), Vec::<Revival>::new(), Id { client, clock: 0 });
        for (&place, letters) in &self.inserted {
            let (left, right) = (self.order[..place].last().copied(), self.order.get(place).copied());
            runs.push(Run { id, left, right, units: letters.iter().map(|&(unit, _)| unit).collect() });
            for &(_, original) in letters {
                let next =
                    |last: &Revival| Id { clock: last.original.clock + last.copy.length() as u32, ..last.original };
                match revivals.last_mut() {
                    Some(last) if last.copy.end == id.clock && original == Some(next(last)) => last.copy.end += 1,
                    _ => revivals.extend(original.map(|original| Revival { copy: Span::new(id, 1), original })),
                }
                id.clock += 1;
            }
        }
        Burst::new(Update { runs, deleted: self.deleted.clone() }, Update::default(), revivals)
    }
}
