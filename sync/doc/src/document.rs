//! The registers of one branch, held by Automerge.

use std::{collections::BTreeSet, ops::RangeBounds};

use automerge::{Automerge, ObjId, ReadDoc, ScalarValue, transaction::Transactable};
use smallvec::SmallVec;

use crate::{
    ActorId, Change, ChangeHash, Key, OpId, Value, Write, genesis,
    register::{MAP_COUNT, map_of},
};

/// In bytes of changes. See [`Document::cut_up`].
const WORTH_CUTTING: usize = 256 << 10;

/// One of a register's concurrent values.
#[derive(Clone, Debug, PartialEq)]
pub struct Version {
    pub op: OpId,
    pub value: Value,
}

/// The registers of one branch. Cloning forks it.
///
/// It is never asked what changed, which costs Automerge as much as the document is large: a [`Change`] lists its
/// own keys, and [`Document::versions`] reads them back.
#[derive(Clone)]
pub struct Document {
    automerge: Automerge,
    /// The maps that hold anything. In a small project, looking through the rest would be most of the work.
    used: BTreeSet<usize>,
}

impl Default for Document {
    fn default() -> Self {
        Self { automerge: genesis::document(), used: BTreeSet::new() }
    }
}

impl Document {
    /// Takes in changes that a [`History`](crate::History) has accepted, ancestors first.
    pub fn apply(&mut self, changes: &[Change]) {
        let parse = |change: &Change| {
            automerge::Change::try_from(change.bytes()).expect("a sealed change is in Automerge's format")
        };
        let maps = changes.iter().flat_map(|change| change.maps());
        let new = Vec::from_iter(maps.filter(|&map| self.used.insert(map)));
        self.automerge.apply_changes(changes.iter().map(parse)).expect("the history has checked each change");
        if new.len() > 1 && changes.iter().map(|change| change.bytes().len()).sum::<usize>() > WORTH_CUTTING {
            self.cut_up(new.into_iter().collect());
        }
    }

    /// Automerge 0.12 keeps values that come together in one block, and each later write copies the rest of that block
    /// and keeps its room. Among 100,000 entities, a batch of 10,000 writes then takes over 20 GB. Writing to each map,
    /// last first, cuts the block up cheaply, and the cuts outlast the rollback.
    fn cut_up(&mut self, maps: BTreeSet<usize>) {
        // This actor sorts last, so no op is renumbered.
        let mut cutting = self.automerge.set_actor([u8::MAX; 32].into()).transaction();
        for map in maps.into_iter().rev() {
            cutting.put(genesis::map_id(map), "cut", "here").expect("every map exists");
        }
        cutting.rollback();
        // A clone gives back the room that the block had.
        self.automerge = self.automerge.clone();
    }

    /// The latest changes, sorted. Empty until something is applied.
    pub fn heads(&self) -> Vec<ChangeHash> {
        let heads = self.automerge.get_heads().into_iter().map(|hash| ChangeHash(hash.0));
        heads.filter(|&hash| hash != genesis::HASH).collect()
    }

    /// The value that wins.
    pub fn get(&self, key: &Key) -> Value {
        winner(self.versions(key))
    }

    /// The value that won when the document's heads were `heads`.
    pub fn get_at(&self, key: &Key, heads: &[ChangeHash]) -> Value {
        winner(self.versions_at(key, heads))
    }

    /// Every value that no later write has replaced, the winner last.
    pub fn versions(&self, key: &Key) -> SmallVec<[Version; 1]> {
        versions(self.automerge.get_all(genesis::map_id(key.map()), key.as_str()))
    }

    pub(crate) fn versions_at(&self, key: &Key, heads: &[ChangeHash]) -> SmallVec<[Version; 1]> {
        let heads: Vec<_> = heads.iter().map(|hash| automerge::ChangeHash(hash.0)).collect();
        versions(self.automerge.get_all_at(genesis::map_id(key.map()), key.as_str(), &heads))
    }

    /// A write that replaces everything the register holds now.
    pub fn overwrite(&self, key: Key, value: Value) -> Write {
        Write { replaces: self.versions(&key).iter().map(|version| version.op).collect(), key, value }
    }

    /// The registers of one subject that were ever written, in key order.
    pub fn subject(&self, subject: &str) -> impl Iterator<Item = (Key, Value)> {
        // '0' is the character after '/'.
        let range = format!("{subject}/")..format!("{subject}0");
        self.scan(map_of(subject), range).map(|(key, value, _)| (key, value))
    }

    /// The winning value of each of `keys` that was ever written, with whether it has several versions.
    pub fn read(&self, mut keys: Vec<Key>) -> Vec<(Key, Value, bool)> {
        keys.sort();
        keys.dedup();
        let mut found = Vec::with_capacity(keys.len());
        for run in keys.chunk_by(|one, next| one.subject() == next.subject()) {
            if let [first, _, .., last] = run {
                let items =
                    self.automerge.map_range(genesis::map_id(first.map()), first.to_string()..=last.to_string());
                found.extend(items.filter_map(|item| {
                    let key = &run[run.binary_search_by(|key| key.as_str().cmp(&item.key)).ok()?];
                    Some((key.clone(), value(item.value.into()), item.conflict))
                }));
            } else {
                found.extend(run.iter().filter_map(|key| {
                    let mut versions = self.versions(key);
                    Some((key.clone(), versions.pop()?.value, !versions.is_empty()))
                }));
            }
        }
        found
    }

    /// Every register that was ever written, with whether it has several versions.
    pub fn registers(&self) -> impl Iterator<Item = (Key, Value, bool)> {
        self.used.iter().flat_map(|&map| self.scan(map, ..))
    }

    fn scan(&self, map: usize, range: impl RangeBounds<String> + 'static) -> impl Iterator<Item = (Key, Value, bool)> {
        let items = self.automerge.map_range(genesis::map_id(map), range);
        items.map(|item| (Key::from(&*item.key), value(item.value.into()), item.conflict))
    }

    /// In Automerge's format, uncompressed.
    pub fn save(&self) -> Vec<u8> {
        self.automerge.save_nocompress()
    }

    /// Only for what [`Self::save`] gave: Automerge trusts its input.
    pub fn load(saved: &[u8]) -> Self {
        let automerge = Automerge::load(saved).expect("Automerge loads its own save of checked changes");
        let is_used = |&map: &usize| automerge.map_range(genesis::map_id(map), ..).next().is_some();
        let mut document = Self { used: (0..MAP_COUNT).filter(is_used).collect(), automerge };
        document.cut_up(document.used.clone());
        document
    }
}

fn winner(mut versions: SmallVec<[Version; 1]>) -> Value {
    versions.pop().map(|version| version.value).unwrap_or_default()
}

fn versions(found: Result<Vec<(automerge::Value<'_>, ObjId)>, automerge::AutomergeError>) -> SmallVec<[Version; 1]> {
    let version = |(found, id)| {
        let ObjId::Id(counter, actor, _) = id else { return None };
        let actor = ActorId(actor.to_bytes().try_into().ok()?);
        Some(Version { op: OpId { counter, actor }, value: value(found) })
    };
    // Reading fails only for a map that does not exist, and all of them always do.
    found.into_iter().flatten().filter_map(version).collect()
}

fn value(found: automerge::Value<'_>) -> Value {
    match found.into_scalar() {
        Ok(ScalarValue::Boolean(flag)) => Value::Bool(flag),
        Ok(ScalarValue::F64(number)) => Value::Number(number),
        Ok(ScalarValue::Str(text)) => Value::Text(text.into()),
        Ok(ScalarValue::Bytes(bytes)) => Value::Bytes(bytes),
        _ => Value::Null,
    }
}
