//! Which prefabs may show inside which.
//!
//! A merge can put two prefabs inside each other, and a few levels can multiply past any memory. Every peer severs
//! the same links on reading, and nobody writes a repair.

use std::collections::{BTreeMap, BTreeSet};

use weft_format::LayerId;

/// How many prefabs deep an instance can be.
pub const MAX_NESTING: usize = 16;
/// How many instances one prefab can hold, at all depths together.
pub const MAX_NESTED_INSTANCES: usize = 10_000;

/// Why an instance shows nothing of its prefab.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severed {
    Missing,
    /// The prefab contains the one that the instance is in.
    Cycle,
    TooLarge,
}

/// How many instances of each prefab each prefab holds.
pub(crate) type Uses = BTreeMap<LayerId, BTreeMap<LayerId, usize>>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Nesting {
    uses: Uses,
    severed: BTreeMap<(LayerId, LayerId), Severed>,
}

impl Nesting {
    pub(crate) fn severed(&self, outer: LayerId, inner: LayerId) -> Option<Severed> {
        self.severed.get(&(outer, inner)).copied()
    }

    /// Returns the prefabs that have had a link severed or mended.
    pub(crate) fn update(&mut self, uses: Uses) -> BTreeSet<LayerId> {
        if uses == self.uses {
            return BTreeSet::new();
        }
        let before = std::mem::replace(&mut self.severed, sever(&uses));
        self.uses = uses;
        let links = before.keys().chain(self.severed.keys());
        links.filter(|link| before.get(link) != self.severed.get(link)).map(|&(outer, _)| outer).collect()
    }
}

fn sever(uses: &Uses) -> BTreeMap<(LayerId, LayerId), Severed> {
    let contents: BTreeMap<_, _> = uses.keys().map(|&prefab| (prefab, contents(uses, prefab))).collect();
    // A prefab contains more than any that it holds outside a cycle, so this is innermost first.
    let mut prefabs: Vec<LayerId> = uses.keys().copied().collect();
    prefabs.sort_by_key(|prefab| contents[prefab].len());

    let mut severed = BTreeMap::new();
    let mut sizes = BTreeMap::<LayerId, (usize, usize)>::new();
    for outer in prefabs {
        let (mut depth, mut instances) = (0, 0_usize);
        for (&inner, &count) in &uses[&outer] {
            let (inner_depth, inner_instances) = sizes.get(&inner).copied().unwrap_or_default();
            let total = instances.saturating_add(count.saturating_mul(1 + inner_instances));
            if contents.get(&inner).is_some_and(|contents| contents.contains(&outer)) {
                severed.insert((outer, inner), Severed::Cycle);
            } else if inner_depth + 1 >= MAX_NESTING || total > MAX_NESTED_INSTANCES {
                severed.insert((outer, inner), Severed::TooLarge);
            } else {
                (depth, instances) = (depth.max(inner_depth + 1), total);
            }
        }
        sizes.insert(outer, (depth, instances));
    }
    severed
}

/// A prefab, and those inside it at any depth.
fn contents(uses: &Uses, prefab: LayerId) -> BTreeSet<LayerId> {
    let (mut found, mut waiting) = (BTreeSet::new(), vec![prefab]);
    while let Some(next) = waiting.pop() {
        if found.insert(next) {
            waiting.extend(uses.get(&next).into_iter().flat_map(BTreeMap::keys));
        }
    }
    found
}
