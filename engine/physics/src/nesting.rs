//! Bodies below other bodies. Writing back a pose drags the descendants along, so theirs must be written after it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use weft_format::EntityId;
use weft_runtime::IdMap;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Nesting {
    above: IdMap<EntityId>,
    below: IdMap<BTreeSet<EntityId>>,
}

impl Nesting {
    /// Notes the nearest body above `body`.
    pub(crate) fn set(&mut self, body: EntityId, above: Option<EntityId>) {
        if let Some(former) = self.above.remove(&body)
            && let Some(siblings) = self.below.get_mut(&former)
            && siblings.remove(&body)
            && siblings.is_empty()
        {
            self.below.remove(&former);
        }
        if let Some(above) = above {
            self.above.insert(body, above);
            self.below.entry(above).or_default().insert(body);
        }
    }

    pub(crate) fn is_nested(&self, body: EntityId) -> bool {
        self.above.contains_key(&body)
    }

    /// The nested bodies among `moved`, and all the bodies below any of `moved`. The upper ones come first.
    pub(crate) fn disturbed_by(&self, moved: &[EntityId]) -> Vec<EntityId> {
        if self.above.is_empty() {
            return Vec::new();
        }
        let mut found: BTreeSet<EntityId> = moved.iter().copied().filter(|&body| self.is_nested(body)).collect();
        let mut open = moved.to_vec();
        while let Some(body) = open.pop() {
            open.extend(self.below.get(&body).into_iter().flatten().filter(|&&below| found.insert(below)));
        }
        let mut found = Vec::from_iter(found);
        found.sort_by_cached_key(|body| std::iter::successors(Some(body), |body| self.above.get(body)).count());
        found
    }
}
