//! Where an entity hangs: its parent, and its position among its siblings.

use std::collections::{BTreeSet, HashMap, hash_map::Entry};

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::EntityId;

/// A position among siblings. Bytes compare in order, so there is room between any two.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Order(SmallVec<[u8; 8]>);

impl Order {
    /// Counts up in the first four bytes, so appending never makes positions longer.
    pub fn after(last: Option<&Self>) -> Self {
        let Some(Self(last)) = last.filter(|last| !last.is_inherited()) else {
            return Self(SmallVec::from_slice(&[0x80, 0, 0, 0]));
        };
        let whole = u32::from_be_bytes(std::array::from_fn(|index| last.get(index).copied().unwrap_or(0)));
        match whole.checked_add(1) {
            Some(next) => Self(SmallVec::from_slice(&next.to_be_bytes())),
            None => Self(last.iter().copied().chain([0x80]).collect()),
        }
    }

    /// A position after `before` and ahead of `after`. Where they leave no room, it follows both.
    pub fn between(before: Option<&Self>, after: Option<&Self>) -> Self {
        let Some(after) = after else { return Self::after(before) };
        let low = before.filter(|before| !before.is_inherited()).map_or(&[1][..], |before| &before.0);
        let (mut bytes, mut is_bounded) = (SmallVec::new(), low < &after.0[..]);
        loop {
            let floor = low.get(bytes.len()).map_or(0, |&byte| u16::from(byte));
            let ceiling = after.0.get(bytes.len()).filter(|_| is_bounded).map_or(256, |&byte| u16::from(byte));
            bytes.push(floor.midpoint(ceiling) as u8);
            if ceiling > floor + 1 {
                return Self(bytes);
            }
            is_bounded &= ceiling == floor;
        }
    }

    /// The position of a prefab's child in an instance that is `depth` prefabs deep. As in USD, these come first.
    pub fn inherited(depth: usize, index: u32) -> Self {
        Self(std::iter::repeat_n(0, depth).chain([1]).chain(index.to_be_bytes()).collect())
    }

    fn is_inherited(&self) -> bool {
        self.0.first() == Some(&0)
    }
}

/// Where an entity hangs. Parent and order are one value, so concurrent moves cannot mix.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Place {
    pub parent: Option<EntityId>,
    pub order: Order,
}

/// Entities by their places.
#[derive(Clone, Debug, Default)]
pub struct Siblings(HashMap<Option<EntityId>, BTreeSet<(Order, EntityId)>>);

impl Siblings {
    pub fn insert(&mut self, Place { parent, order }: Place, entity: EntityId) {
        self.0.entry(parent).or_default().insert((order, entity));
    }

    pub fn remove(&mut self, Place { parent, order }: Place, entity: EntityId) {
        if let Entry::Occupied(mut siblings) = self.0.entry(parent) {
            siblings.get_mut().remove(&(order, entity));
            if siblings.get().is_empty() {
                siblings.remove();
            }
        }
    }

    /// In order.
    pub fn under(&self, parent: Option<EntityId>) -> impl DoubleEndedIterator<Item = EntityId> + use<'_> {
        self.0.get(&parent).map(BTreeSet::iter).unwrap_or_default().map(|&(_, entity)| entity)
    }

    /// The one just before `entity`, which is at this place.
    pub(crate) fn before(&self, Place { parent, order }: &Place, entity: EntityId) -> Option<EntityId> {
        Some(self.0.get(parent)?.range(..(order.clone(), entity)).next_back()?.1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn there_is_room_between_any_two_positions() {
        let mut orders = vec![Order::inherited(1, 0), Order::after(None)];
        for step in 0..300 {
            let index = [1, orders.len(), orders.len() / 2, 1 + step % orders.len()][step % 4];
            orders.insert(index, Order::between(orders.get(index - 1), orders.get(index)));
        }
        assert!(orders.is_sorted_by(|left, right| left < right));
    }
}
