//! A text as editors see it: what is stored, and what people have typed since.

use std::collections::HashSet;

use super::{
    BadUpdate, Burst, BurstId, Bursts,
    sequence::{Early, Sequence, Taken},
    spans::{Span, Spans},
    update::{Run, Update},
};

/// Past this many missing letters, keystrokes that come early are dropped. Their bursts bring them.
const MAX_AWAITED: usize = 256;

/// Updates, in and out, are Yjs v1 updates of a document with no garbage collection, whose text is `source`. A keystroke
/// costs the same however long the text and its history are, but for the first between two that were typed at once.
#[derive(Debug, Default)]
pub struct LiveText {
    sequence: Sequence,
    seen: HashSet<BurstId>,
    /// Anyone's typing that no burst holds.
    unstored: Typing,
    /// What was typed here, and is no burst's own.
    typed: Typing,
    /// What an update changed before a part of it was refused.
    untold: Update,
}

#[derive(Debug, Default)]
struct Typing {
    inserted: Spans,
    deleted: Spans,
}

impl LiveText {
    pub fn new(stored: &Bursts) -> Self {
        let mut text = Self { seen: stored.iter().map(Burst::id).collect(), ..Self::default() };
        text.sequence.take(stored.iter().flat_map(Burst::updates), Early::Waits);
        text
    }

    pub fn text(&self) -> String {
        self.sequence.text()
    }

    /// In UTF-16 units.
    pub fn length(&self) -> usize {
        self.sequence.length()
    }

    /// All of it, for a page that opens.
    pub fn state(&self) -> Vec<u8> {
        self.sequence.letters().to_update().encode()
    }

    /// Takes in an edit that was made here. Returns what is new, for other pages and for peers.
    pub fn type_in(&mut self, update: &[u8]) -> Result<Option<Vec<u8>>, BadUpdate> {
        let taken = self.sequence.take([&Update::decode(update)?], Early::IsRefused);
        self.typed.add(&taken.news);
        self.unstored.add(&taken.news);
        self.tell(taken)
    }

    /// Takes in a peer's keystrokes, which may be late, early or repeated. Returns what is new, for pages.
    pub fn overhear(&mut self, update: &[u8]) -> Result<Option<Vec<u8>>, BadUpdate> {
        let early = if self.sequence.awaited() < MAX_AWAITED { Early::Waits } else { Early::IsRefused };
        let Taken { news, refusal } = self.sequence.take([&Update::decode(update)?], early);
        self.unstored.add(&news);
        self.tell(Taken { news, refusal: refusal.filter(|&refusal| refusal != BadUpdate::Early) })
    }

    /// Takes in the bursts that it has not seen. Returns what is new, for pages. After an error it may differ from what
    /// is stored, and should be made anew.
    pub fn catch_up(&mut self, stored: &Bursts) -> Result<Option<Vec<u8>>, BadUpdate> {
        let unseen: Vec<&Burst> = match self.seen.len() == stored.iter().len() {
            true => Vec::new(),
            false => stored.iter().filter(|burst| self.seen.insert(burst.id())).collect(),
        };
        let mut taken = self.sequence.take(unseen.iter().flat_map(|burst| burst.updates()), Early::Waits);
        // A burst may be what some keystrokes were waiting for.
        self.unstored.add(&taken.news);
        for burst in &unseen {
            burst.updates().into_iter().for_each(|update| self.unstored.subtract(update));
            self.typed.subtract(burst.own());
        }
        if !unseen.is_empty() && !stored.is_sound() {
            taken.refusal.get_or_insert(BadUpdate::ReusesIds);
        }
        self.tell(taken)
    }

    /// Whether [`Self::burst`] would give one.
    pub fn has_typing(&self) -> bool {
        !self.typed.is_empty()
    }

    /// Whether it shows nothing but what is stored.
    pub fn is_stored(&self) -> bool {
        self.unstored.is_empty()
    }

    /// What has been typed here, with the unstored letters that it builds on. It is offered again until
    /// [`Self::catch_up`] finds it stored.
    pub fn burst(&self) -> Option<Burst> {
        if !self.has_typing() {
            return None;
        }
        let letters = self.sequence.letters();
        let runs: Vec<Run> = self.typed.inserted.iter().flat_map(|span| letters.runs(span)).collect();
        let mut needed: Vec<_> = runs.iter().flat_map(Run::needs).collect();
        needed.extend(self.typed.deleted.iter().map(Span::last));
        let (mut others, mut borrowed) = (self.unstored.inserted.clone(), Spans::default());
        others.subtract(self.typed.inserted.iter());
        while let Some(id) = needed.pop() {
            let end = id.clock + if letters.ends_character(id) { 1 } else { 2 };
            for span in others.remove(Span { client: id.client, start: 0, end }) {
                needed.extend(letters.runs(span).flat_map(|run| run.needs()));
                borrowed.insert(span);
            }
        }
        let borrowed = borrowed.iter().flat_map(|span| letters.runs(span)).collect();
        let own = Update { runs, deleted: self.typed.deleted.clone() };
        Some(Burst::new(own, Update { runs: borrowed, deleted: Spans::default() }, Vec::new()))
    }

    fn tell(&mut self, Taken { news, refusal }: Taken) -> Result<Option<Vec<u8>>, BadUpdate> {
        self.untold.append(news);
        refusal.map_or(Ok(()), Err)?;
        let news = std::mem::take(&mut self.untold);
        Ok((!news.is_empty()).then(|| news.encode()))
    }
}

impl Typing {
    fn is_empty(&self) -> bool {
        self.inserted.is_empty() && self.deleted.is_empty()
    }

    fn add(&mut self, update: &Update) {
        self.inserted.extend(update.inserted());
        self.deleted.extend(update.deleted.iter());
    }

    fn subtract(&mut self, update: &Update) {
        self.inserted.subtract(update.inserted());
        self.deleted.subtract(update.deleted.iter());
    }
}
