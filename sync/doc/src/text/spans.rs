//! The ids of letters, and sets of them. A letter is one UTF-16 unit.

use std::collections::BTreeMap;

/// A letter's identity: who wrote it, and how many they had written before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Id {
    pub(super) client: u64,
    pub(super) clock: u32,
}

/// One client's letters from `start` up to `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Span {
    pub(super) client: u64,
    pub(super) start: u32,
    pub(super) end: u32,
}

impl Span {
    pub(super) fn new(first: Id, length: usize) -> Self {
        Self { client: first.client, start: first.clock, end: first.clock + length as u32 }
    }

    pub(super) fn at(self, clock: u32) -> Id {
        Id { client: self.client, clock }
    }

    pub(super) fn first(self) -> Id {
        self.at(self.start)
    }

    pub(super) fn last(self) -> Id {
        self.at(self.end - 1)
    }

    pub(super) fn length(self) -> usize {
        (self.end - self.start) as usize
    }

    pub(super) fn ids(self) -> impl Iterator<Item = Id> {
        (self.start..self.end).map(move |clock| self.at(clock))
    }
}

/// A set of letters, as spans that neither overlap nor touch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Spans(BTreeMap<Id, u32>);

impl Spans {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Span> {
        self.0.iter().map(|(first, &end)| Span { client: first.client, start: first.clock, end })
    }

    pub(super) fn contains(&self, id: Id) -> bool {
        self.last_from(id).is_some_and(|span| id.clock < span.end)
    }

    /// Returns the parts that were not there.
    pub(super) fn insert(&mut self, span: Span) -> Vec<Span> {
        let (mut new, mut whole, mut upto) = (Vec::new(), span, span.end);
        while let Some(old) = self.last_from(span.at(span.end)).filter(|old| old.end >= span.start) {
            self.0.remove(&old.first());
            new.push(Span { start: old.end, end: upto, ..span });
            upto = old.start;
            whole = Span { start: whole.start.min(old.start), end: whole.end.max(old.end), ..span };
        }
        new.push(Span { end: upto, ..span });
        new.retain(|part| part.start < part.end);
        if whole.start < whole.end {
            self.0.insert(whole.first(), whole.end);
        }
        new
    }

    /// Returns the parts that were there. The span is not empty.
    pub(super) fn remove(&mut self, span: Span) -> Vec<Span> {
        let mut removed = Vec::new();
        while let Some(old) = self.last_from(span.last()).filter(|old| old.end > span.start) {
            self.0.remove(&old.first());
            removed.push(Span { start: old.start.max(span.start), end: old.end.min(span.end), ..span });
            let rest = [Span { end: span.start, ..old }, Span { start: span.end, ..old }];
            self.0.extend(rest.into_iter().filter(|it| it.start < it.end).map(|it| (it.first(), it.end)));
        }
        removed
    }

    pub(super) fn subtract(&mut self, spans: impl Iterator<Item = Span>) {
        for span in spans {
            self.remove(span);
        }
    }

    /// The last span of an id's client that starts at it or before.
    fn last_from(&self, id: Id) -> Option<Span> {
        let (first, &end) = self.0.range(Id { clock: 0, ..id }..=id).next_back()?;
        Some(Span { client: id.client, start: first.clock, end })
    }
}

impl Extend<Span> for Spans {
    fn extend<I: IntoIterator<Item = Span>>(&mut self, spans: I) {
        for span in spans {
            self.insert(span);
        }
    }
}

impl FromIterator<Span> for Spans {
    fn from_iter<I: IntoIterator<Item = Span>>(spans: I) -> Self {
        let mut set = Self::default();
        set.extend(spans);
        set
    }
}
