//! The graph of every change in a project, and the check that a new one must pass.
//!
//! Changes are split into chains, in each of which every change follows the one before. A change's clock counts
//! how much of each chain lies in its past, so "is this an ancestor" is one comparison. There are about as many
//! chains as there has ever been concurrent work, however many actors have come and gone.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{ActorId, Branch, Change, ChangeHash, Draft, Key, OpId, Origin, genesis};

/// Where a change stands in this copy's log. Ancestors come first; other copies order differently.
pub type Position = usize;

/// Why a well-formed change does not fit the history.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("it follows change {0:?}, which has not arrived")]
    MissingDependency(ChangeHash),
    #[error("it follows nothing, or a change of another document")]
    ForeignDependency,
    #[error("it was written by someone other than its signer, or for another workspace")]
    ForeignActor,
    #[error("it does not follow its writer's previous change")]
    Sequence,
    #[error("its op counters do not continue those of its ancestors")]
    Counter,
    #[error("it replaces a value that its writer cannot have seen")]
    Predecessor,
}

/// How many changes of each actor someone holds. An actor's changes form a line, so this names them exactly.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally(BTreeMap<ActorId, u64>);

impl Tally {
    pub fn covers(&self, entry: &Entry) -> bool {
        self.0.get(&entry.actor).is_some_and(|&count| count >= entry.seq)
    }

    pub fn add(&mut self, entry: &Entry) {
        self.raise(entry.actor, entry.seq);
    }

    pub fn merge(&mut self, other: &Self) {
        for (&actor, &count) in &other.0 {
            self.raise(actor, count);
        }
    }

    fn raise(&mut self, actor: ActorId, count: u64) {
        let held = self.0.entry(actor).or_default();
        *held = count.max(*held);
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Clock(SmallVec<[u32; 4]>);

impl Clock {
    fn get(&self, chain: usize) -> usize {
        self.0.get(chain).map_or(0, |&count| count as usize)
    }

    fn raise(&mut self, chain: usize, count: usize) {
        if self.0.len() <= chain {
            self.0.resize(chain + 1, 0);
        }
        self.0[chain] = self.0[chain].max(count as u32);
    }

    fn contains(&self, entry: &Entry) -> bool {
        self.get(entry.chain) >= entry.clock.get(entry.chain)
    }
}

/// What is kept in memory about a change.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub hash: ChangeHash,
    pub origin: Origin,
    /// By the author's clock.
    pub unix_seconds: u64,
    actor: ActorId,
    seq: u64,
    start_op: u64,
    /// The key of each write.
    keys: Box<[Fingerprint]>,
    chain: usize,
    clock: Clock,
}

impl Entry {
    /// Orders changes the same way on every peer, each after its ancestors.
    pub fn rank(&self) -> impl Ord + use<> {
        (self.start_op, self.unix_seconds, self.hash)
    }

    pub fn only_writes(&self, key: &Key) -> bool {
        *self.keys == [fingerprint(key)]
    }

    fn last_op(&self) -> u64 {
        self.start_op + self.keys.len() as u64 - 1
    }
}

/// Hashes of a key's subject and of the whole key, which are much smaller than keys are.
type Fingerprint = ([u8; 8], [u8; 12]);

fn fingerprint(key: &Key) -> Fingerprint {
    (short_hash(key.subject()), short_hash(key.as_str()))
}

fn fingerprints(change: &Change) -> Box<[Fingerprint]> {
    let mut all = Vec::with_capacity(change.writes.len());
    for run in change.writes.chunk_by(|one, next| one.key.subject() == next.key.subject()) {
        let subject = short_hash(run[0].key.subject());
        all.extend(run.iter().map(|write| (subject, short_hash(write.key.as_str()))));
    }
    all.into()
}

fn short_hash<const N: usize>(text: &str) -> [u8; N] {
    let hash = blake3::hash(text.as_bytes());
    std::array::from_fn(|index| hash.as_bytes()[index])
}

/// Every change of every branch. The genesis change is implied and has no entry.
#[derive(Default)]
pub struct History {
    entries: Vec<Entry>,
    positions: HashMap<ChangeHash, Position>,
    actors: HashMap<ActorId, Vec<Position>>,
    chains: Vec<Vec<Position>>,
    heads: BTreeMap<Branch, Vec<Position>>,
}

/// From all the entries of another, in order.
impl FromIterator<Entry> for History {
    fn from_iter<I: IntoIterator<Item = Entry>>(entries: I) -> Self {
        let mut history = Self::default();
        entries.into_iter().for_each(|entry| _ = history.push(entry));
        history
    }
}

impl History {
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn position(&self, hash: &ChangeHash) -> Option<Position> {
        self.positions.get(hash).copied()
    }

    /// The latest changes of a branch, sorted. Empty for a branch that nobody has written.
    pub fn heads(&self, branch: Branch) -> Vec<ChangeHash> {
        self.sorted_hashes(self.heads.get(&branch).into_iter().flatten().copied())
    }

    pub fn tally(&self) -> Tally {
        Tally(self.actors.iter().map(|(&actor, changes)| (actor, changes.len() as u64)).collect())
    }

    /// The changes that lead up to `to` but not to `from`, ancestors first.
    pub fn between(&self, from: &[ChangeHash], to: &[ChangeHash]) -> Vec<Position> {
        let (from, to) = (self.clock_of(from), self.clock_of(to));
        let chains = self.chains.iter().enumerate().take(to.0.len());
        let spans = chains.filter_map(|(chain, changes)| changes.get(from.get(chain)..to.get(chain)));
        let mut positions: Vec<Position> = spans.flatten().copied().collect();
        positions.sort_unstable();
        positions
    }

    /// Whether the change at `position` is one of `heads` or an ancestor of one.
    pub fn leads_to(&self, position: Position, heads: &[ChangeHash]) -> bool {
        self.clock_of(heads).contains(&self.entries[position])
    }

    /// The latest changes that both sides share.
    pub fn common_heads(&self, ours: &[ChangeHash], theirs: &[ChangeHash]) -> Vec<ChangeHash> {
        let (ours, theirs) = (self.clock_of(ours), self.clock_of(theirs));
        let tip = |(chain, changes): (usize, &Vec<Position>)| {
            changes.get(ours.get(chain).min(theirs.get(chain)).checked_sub(1)?).copied()
        };
        let tips: Vec<Position> = self.chains.iter().enumerate().filter_map(tip).collect();
        let follows = |later, earlier| later != earlier && self.precedes(earlier, later);
        self.sorted_hashes(tips.iter().copied().filter(|&tip| !tips.iter().any(|&other| follows(other, tip))))
    }

    /// The change that made a write.
    pub fn source(&self, op: OpId) -> Option<Position> {
        let changes = self.changes_of(&op.actor);
        let position = *changes.get(changes.partition_point(|&change| self.entries[change].last_op() < op.counter))?;
        (self.entries[position].start_op <= op.counter).then_some(position)
    }

    /// Keeps the changes that wrote a register of `subject`.
    pub fn retain_writers_of(&self, subject: &str, positions: &mut Vec<Position>) {
        let subject = short_hash(subject);
        positions.retain(|&position| self.entries[position].keys.iter().any(|key| key.0 == subject));
    }

    /// Whether `earlier` is `later` or one of its ancestors.
    pub fn precedes(&self, earlier: Position, later: Position) -> bool {
        self.entries[later].clock.contains(&self.entries[earlier])
    }

    /// Starts the next change of `actor`, following `heads`.
    pub fn draft(&self, actor: ActorId, heads: &[ChangeHash]) -> Draft {
        Draft {
            deps: if heads.is_empty() { vec![genesis::HASH] } else { heads.to_vec() },
            actor,
            seq: self.changes_of(&actor).len() as u64 + 1,
            start_op: self.next_op(heads),
            unix_seconds: 0,
            message: String::new(),
            writes: Vec::new(),
        }
    }

    /// Adds a change that is not here yet, if Automerge could apply it and then load its own save.
    pub fn insert(&mut self, origin: Origin, change: &Change) -> Result<Position, Refusal> {
        let mut clock = self.check(&origin, change)?;
        let open_chain = (0..clock.0.len()).find(|&chain| clock.get(chain) == self.chains[chain].len());
        let chain = open_chain.unwrap_or(self.chains.len());
        clock.raise(chain, clock.get(chain) + 1);
        Ok(self.push(Entry {
            hash: change.hash(),
            origin,
            unix_seconds: change.unix_seconds,
            actor: change.actor,
            seq: change.seq,
            start_op: change.start_op,
            keys: fingerprints(change),
            chain,
            clock,
        }))
    }

    fn push(&mut self, entry: Entry) -> Position {
        let position = self.entries.len();
        self.chains.resize_with(self.chains.len().max(entry.chain + 1), Vec::new);
        self.chains[entry.chain].push(position);
        self.positions.insert(entry.hash, position);
        self.actors.entry(entry.actor).or_default().push(position);
        self.entries.push(entry);
        self.advance_heads(position);
        position
    }

    /// Forgets the changes from `length` on, when they could not be stored.
    pub fn truncate(&mut self, length: usize) {
        if length >= self.entries.len() {
            return;
        }
        for entry in self.entries.drain(length..) {
            self.positions.remove(&entry.hash);
            self.chains[entry.chain].pop();
            self.actors.entry(entry.actor).or_default().pop();
        }
        self.actors.retain(|_, changes| !changes.is_empty());
        self.chains.retain(|chain| !chain.is_empty());
        self.heads.clear();
        for position in 0..length {
            self.advance_heads(position);
        }
    }

    /// Returns the clock of the change's ancestors.
    fn check(&self, origin: &Origin, change: &Change) -> Result<Clock, Refusal> {
        if !change.actor.belongs_to(origin) {
            return Err(Refusal::ForeignActor);
        }
        if change.deps.is_empty() {
            return Err(Refusal::ForeignDependency);
        }
        for dependency in change.deps.iter().filter(|&&hash| hash != genesis::HASH) {
            let position = self.position(dependency).ok_or(Refusal::MissingDependency(*dependency))?;
            if self.entries[position].origin.branch.document != origin.branch.document {
                return Err(Refusal::ForeignDependency);
            }
        }

        let clock = self.clock_of(&change.deps);
        let earlier = self.changes_of(&change.actor);
        let follows_previous = earlier.last().is_none_or(|&previous| clock.contains(&self.entries[previous]));
        if change.seq != earlier.len() as u64 + 1 || !follows_previous {
            return Err(Refusal::Sequence);
        }
        // Automerge keeps counters in 32 bits.
        if change.start_op != self.next_op(&change.deps) || change.start_op + change.writes.len() as u64 > 1 << 31 {
            return Err(Refusal::Counter);
        }

        for write in change.writes.iter().filter(|write| !write.replaces.is_empty()) {
            let key = fingerprint(&write.key);
            for &op in &write.replaces {
                let source = &self.entries[self.source(op).ok_or(Refusal::Predecessor)?];
                if !clock.contains(source) || source.keys[(op.counter - source.start_op) as usize] != key {
                    return Err(Refusal::Predecessor);
                }
            }
        }
        Ok(clock)
    }

    fn advance_heads(&mut self, position: Position) {
        let entry = &self.entries[position];
        let heads = self.heads.entry(entry.origin.branch).or_default();
        heads.retain(|&head| !entry.clock.contains(&self.entries[head]));
        heads.push(position);
    }

    fn changes_of(&self, actor: &ActorId) -> &[Position] {
        self.actors.get(actor).map_or(&[], Vec::as_slice)
    }

    fn known<'a>(&'a self, hashes: &'a [ChangeHash]) -> impl Iterator<Item = &'a Entry> {
        hashes.iter().filter_map(|hash| self.position(hash)).map(|position| &self.entries[position])
    }

    fn next_op(&self, heads: &[ChangeHash]) -> u64 {
        self.known(heads).map(Entry::last_op).max().unwrap_or(genesis::LAST_OP) + 1
    }

    fn clock_of(&self, heads: &[ChangeHash]) -> Clock {
        let mut clock = Clock::default();
        for entry in self.known(heads) {
            for (chain, &count) in entry.clock.0.iter().enumerate() {
                clock.raise(chain, count as usize);
            }
        }
        clock
    }

    fn sorted_hashes(&self, positions: impl Iterator<Item = Position>) -> Vec<ChangeHash> {
        let mut hashes: Vec<ChangeHash> = positions.map(|position| self.entries[position].hash).collect();
        hashes.sort();
        hashes
    }
}
