//! A yrs text, behind the checks that make it safe and make its order the same everywhere.

use std::collections::{BTreeMap, VecDeque};

use yrs::{
    ClientID, Doc, GetString, IdSet, OffsetKind, Options, Out, ReadTxn, Snapshot, Text, TextRef, Transact,
    updates::decoder::Decode,
};

use super::{
    BadUpdate,
    letters::Letters,
    spans::{Id, Span},
    update::{ROOT, Run, Update},
};

#[derive(Debug)]
pub(super) struct Sequence {
    document: Doc,
    text: TextRef,
    letters: Letters,
    /// Checked, and not yet given to yrs, which is quicker with many runs at once.
    unordered: Update,
    /// Steps that came early, by the letter that each waits for.
    waiting: BTreeMap<Id, Vec<Step>>,
}

#[derive(Debug)]
enum Step {
    Insert(Run),
    Delete(Span),
}

/// What becomes of an edit that builds on letters which are not there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Early {
    Waits,
    IsRefused,
}

/// What some updates did. A step that is refused does not stop the others.
#[derive(Default)]
pub(super) struct Taken {
    pub(super) news: Update,
    pub(super) refusal: Option<BadUpdate>,
}

impl Default for Sequence {
    fn default() -> Self {
        // It writes nothing as its own client. Deleted letters stay, so that undo can bring them back.
        let options = Options::with_guid_and_client_id(ROOT.into(), ClientID::new(0));
        let document = Doc::with_options(Options { offset_kind: OffsetKind::Utf16, skip_gc: true, ..options });
        let (letters, unordered, waiting) = Default::default();
        Self { text: document.get_or_insert_text(ROOT), document, letters, unordered, waiting }
    }
}

impl Sequence {
    pub(super) fn letters(&self) -> &Letters {
        &self.letters
    }

    pub(super) fn text(&self) -> String {
        self.text.get_string(&self.document.transact())
    }

    /// In UTF-16 units.
    pub(super) fn length(&self) -> usize {
        self.text.len(&self.document.transact()) as usize
    }

    /// How many letters something waits for.
    pub(super) fn awaited(&self) -> usize {
        self.waiting.len()
    }

    /// Every letter in order, deleted or not.
    pub(super) fn order(&self) -> Vec<Span> {
        let mut transaction = self.document.transact_mut();
        // Against nothing, each piece of a text with no deletions is a change of its own, which has its id.
        let (all, nothing) = (Snapshot::new(transaction.state_vector(), IdSet::default()), Snapshot::default());
        let pieces = self.text.diff_range(&mut transaction, Some(&all), Some(&nothing), |change| change.id);
        let span = |piece: yrs::types::text::Diff<yrs::ID>| match (piece.ychange, piece.insert) {
            (Some(id), Out::Any(yrs::Any::String(text))) => {
                Some(Span::new(Id { client: id.client.get(), clock: id.clock }, text.encode_utf16().count()))
            }
            _ => None,
        };
        pieces.into_iter().filter_map(span).collect()
    }

    /// If nothing is refused, the text does not depend on the order in which updates are taken.
    pub(super) fn take<'a>(&mut self, updates: impl IntoIterator<Item = &'a Update>, early: Early) -> Taken {
        let mut steps = VecDeque::new();
        for Update { runs, deleted } in updates {
            steps.extend(runs.iter().cloned().map(Step::Insert).chain(deleted.iter().map(Step::Delete)));
        }
        let (mut taken, mut held) = (Taken::default(), BTreeMap::new());
        while let Some(step) = steps.pop_front() {
            if let Some(missing) = self.missing(&step) {
                let waiting = if early == Early::Waits { &mut self.waiting } else { &mut held };
                waiting.entry(missing).or_insert_with(Vec::new).push(step);
                continue;
            }
            let done = match step {
                Step::Delete(span) => self.delete(span).map(|new| taken.news.deleted.extend(new)),
                Step::Insert(run) => self.insert(run).map(|new| {
                    let Some(run) = new else { return };
                    let arrived = run.id..=run.span().last();
                    for waiting in [&mut self.waiting, &mut held] {
                        steps.extend(waiting.extract_if(arrived.clone(), |_, _| true).flat_map(|(_, steps)| steps));
                    }
                    taken.news.runs.push(run);
                }),
            };
            taken.refusal = taken.refusal.or(done.err());
        }
        taken.refusal = taken.refusal.or(self.flush().err()).or((!held.is_empty()).then_some(BadUpdate::Early));
        taken
    }

    fn missing(&self, step: &Step) -> Option<Id> {
        let is_missing = |&id: &Id| self.letters.unit(id).is_none();
        match step {
            Step::Insert(run) => run.needs().find(is_missing),
            Step::Delete(span) => Some(span.last()).filter(is_missing),
        }
    }

    /// Returns the part that is new.
    fn insert(&mut self, mut run: Run) -> Result<Option<Run>, BadUpdate> {
        let span = run.span();
        let known = Span { end: span.end.min(self.letters.end(span.client)), ..span };
        if known.start < known.end {
            let rest = run.units.split_off(known.length());
            if self.letters.runs(known).next().as_ref() != Some(&run) {
                return Err(BadUpdate::ReusesIds);
            }
            run = Run { id: span.at(known.end), left: Some(known.last()), right: run.right, units: rest };
        }
        if run.units.is_empty() {
            return Ok(None);
        }
        self.check_place(run.left, run.right)?;
        self.letters.push(&run);
        self.unordered.runs.push(run.clone());
        Ok(Some(run))
    }

    /// Returns the parts that were not deleted already.
    fn delete(&mut self, span: Span) -> Result<Vec<Span>, BadUpdate> {
        if !self.letters.starts_character(span.first()) || !self.letters.ends_character(span.last()) {
            return Err(BadUpdate::SplitsCharacter);
        }
        let new = self.letters.deleted.insert(span);
        self.unordered.deleted.extend(new.iter().copied());
        Ok(new)
    }

    /// Yjs's order is the same everywhere only if the two could have been next to each other: they are in order, and
    /// neither was itself written beside a letter that lies between them.
    fn check_place(&mut self, left: Option<Id>, right: Option<Id>) -> Result<(), BadUpdate> {
        let letters = &self.letters;
        if !left.is_none_or(|id| letters.ends_character(id)) || !right.is_none_or(|id| letters.starts_character(id)) {
            return Err(BadUpdate::SplitsCharacter);
        }
        let (after_left, before_right) =
            (left.map(|id| letters.neighbours(id).1), right.map(|id| letters.neighbours(id).0));
        // One of two neighbours was written beside the other, unless they were written at the same time.
        if after_left == Some(right) || before_right == Some(left) || left.or(right).is_none() {
            return Ok(());
        }
        self.flush()?;
        let order = self.order();
        let place = |id: Id| {
            let holds = |span: &Span| span.client == id.client && (span.start..span.end).contains(&id.clock);
            (order.iter().position(holds), id.clock)
        };
        let is_open = left.map(place).zip(right.map(place)).is_some_and(|(left, right)| {
            left < right
                && before_right.flatten().is_none_or(|id| place(id) <= left)
                && after_left.flatten().is_none_or(|id| right <= place(id))
        });
        is_open.then_some(()).ok_or(BadUpdate::Misplaced)
    }

    fn flush(&mut self) -> Result<(), BadUpdate> {
        if self.unordered.is_empty() {
            return Ok(());
        }
        let update = yrs::Update::decode_v1(&std::mem::take(&mut self.unordered).encode());
        let applied = self.document.transact_mut().apply_update(update.map_err(|_| BadUpdate::Malformed)?);
        applied.map_err(|_| BadUpdate::Malformed)
    }
}
