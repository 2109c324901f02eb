//! Every letter that a text has ever had, by id. yrs keeps this to itself, and the checks need it.

use std::collections::BTreeMap;

use super::{
    spans::{Id, Span, Spans},
    update::{Run, Update},
};

#[derive(Debug, Default)]
pub(super) struct Letters {
    clients: BTreeMap<u64, Written>,
    pub(super) deleted: Spans,
}

/// One client's letters, by clock.
#[derive(Debug, Default)]
struct Written {
    units: Vec<u16>,
    /// In order. Any other letter has the one before it on its left, and shares that one's right.
    starts: Vec<Start>,
}

#[derive(Clone, Copy, Debug)]
struct Start {
    clock: u32,
    left: Option<Id>,
    right: Option<Id>,
}

impl Letters {
    /// All of each client's.
    pub(super) fn spans(&self) -> impl Iterator<Item = Span> {
        self.clients.iter().map(|(&client, written)| Span::new(Id { client, clock: 0 }, written.units.len()))
    }

    /// The clock of a client's next letter.
    pub(super) fn end(&self, client: u64) -> u32 {
        self.clients.get(&client).map_or(0, |written| written.units.len() as u32)
    }

    pub(super) fn unit(&self, id: Id) -> Option<u16> {
        self.clients.get(&id.client)?.units.get(id.clock as usize).copied()
    }

    /// False for the second half of a surrogate pair.
    pub(super) fn starts_character(&self, id: Id) -> bool {
        !matches!(self.unit(id), Some(0xdc00..0xe000))
    }

    /// False for the first half of a surrogate pair.
    pub(super) fn ends_character(&self, id: Id) -> bool {
        !matches!(self.unit(id), Some(0xd800..0xdc00))
    }

    /// What a letter was written between.
    pub(super) fn neighbours(&self, id: Id) -> (Option<Id>, Option<Id>) {
        self.runs(Span::new(id, 1)).next().map_or((None, None), |run| (run.left, run.right))
    }

    /// The letters of a span that are there, in runs that are as long as can be.
    pub(super) fn runs(&self, span: Span) -> impl Iterator<Item = Run> {
        self.clients.get(&span.client).into_iter().flat_map(move |Written { units, starts }| {
            let first = starts.partition_point(|start| start.clock <= span.start).saturating_sub(1);
            (first..starts.len()).map_while(move |index| {
                let Start { clock, left, right } = starts[index];
                let end = starts.get(index + 1).map_or(units.len() as u32, |next| next.clock).min(span.end);
                let (id, left) = match span.start > clock {
                    true => (span.first(), Some(span.at(span.start - 1))),
                    false => (span.at(clock), left),
                };
                (id.clock < end).then(|| Run { id, left, right, units: units[id.clock as usize..end as usize].into() })
            })
        })
    }

    /// Takes in a client's next letters.
    pub(super) fn push(&mut self, run: &Run) {
        let (&Run { id, left, right, .. }, written) = (run, self.clients.entry(run.id.client).or_default());
        let continues = |last: &Start| (left, right) == (Some(Id { clock: id.clock - 1, ..id }), last.right);
        if !written.starts.last().is_some_and(continues) {
            written.starts.push(Start { clock: id.clock, left, right });
        }
        written.units.extend(&run.units);
    }

    pub(super) fn to_update(&self) -> Update {
        Update { runs: self.spans().flat_map(|span| self.runs(span)).collect(), deleted: self.deleted.clone() }
    }
}
