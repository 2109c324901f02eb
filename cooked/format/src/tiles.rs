//! The cells of a tile layer.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
    str::FromStr,
    sync::Arc,
};

use glam::{DAffine3, DQuat, DVec3};
use serde::{Deserialize, Serialize};

use crate::{Entity, EntityId, LayerId, schema::TileLayer};

/// A prefab's entities as a cell shows them: parents first, from its root.
pub type TilePrefab = Arc<[Entity]>;

/// A place in a tile layer's grid. Y counts levels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Cell(pub [i16; 3]);

/// What a cell holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tile {
    pub prefab: LayerId,
    /// Quarter turns about Y, from 0 to 3.
    pub turn: u8,
}

/// Clones share all that is not changed afterwards, so copying and comparing cost one step for each chunk.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cells(Option<Arc<BTreeMap<Cell, Chunk>>>);

type Chunk = Arc<BTreeMap<Cell, Tile>>;

impl Cell {
    /// The square of 16 by 16 that it is in. This is part of the stored format.
    pub fn chunk(self) -> Self {
        let [x, y, z] = self.0;
        Self([x >> 4, y, z >> 4])
    }

    /// The id of the instance in this cell of a layer.
    pub fn id(self, layer: EntityId) -> EntityId {
        let [[a, b], [c, d], [e, f]] = self.0.map(i16::to_be_bytes);
        // In a plain sum, a part of this cell's instance could have the id of the same cell in a part of the layer.
        let layer = EntityId(u64::from_be_bytes(layer.0).to_le_bytes());
        EntityId([0xce, 0x11, a, b, c, d, e, f]).inside(layer)
    }
}

/// As `3,0,-2`.
impl fmt::Display for Cell {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y, z] = self.0;
        write!(formatter, "{x},{y},{z}")
    }
}

impl FromStr for Cell {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers: Option<Vec<i16>> = text.splitn(4, ',').map(|number| number.trim().parse().ok()).collect();
        let cell = numbers.and_then(|numbers| numbers.try_into().ok()).map(Self);
        cell.ok_or_else(|| format!("expected three whole numbers from {} to {}, such as 3,0,-2", i16::MIN, i16::MAX))
    }
}

impl Tile {
    /// What a layer has for a cell in order to hide a weaker layer's tile. No prefab has this id.
    pub const ERASED: Self = Self { prefab: LayerId([0; 4]), turn: 0 };

    /// `None` unless the angle is a multiple of 90°.
    pub fn turned(prefab: LayerId, degrees: i32) -> Option<Self> {
        (degrees % 90 == 0).then_some(Self { prefab, turn: (degrees / 90).rem_euclid(4) as u8 })
    }

    pub fn degrees(self) -> i32 {
        i32::from(self.turn % 4) * 90
    }

    pub fn rotation(self) -> DQuat {
        DQuat::from_rotation_y(f64::from(self.degrees()).to_radians())
    }
}

impl TileLayer {
    /// From the space of a cell's prefab to the layer's.
    pub fn matrix(&self, cell: Cell, tile: Tile) -> DAffine3 {
        let within = DVec3::new(0.5, if self.centered { 0.5 } else { 0.0 }, 0.5);
        let corner = DVec3::from_array(cell.0.map(f64::from));
        DAffine3::from_rotation_translation(tile.rotation(), (corner + within) * self.cell_size)
    }
}

impl Cells {
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn len(&self) -> usize {
        self.chunks().map(|(_, chunk)| chunk.len()).sum()
    }

    pub fn get(&self, cell: Cell) -> Option<Tile> {
        self.chunk(cell.chunk())?.get(&cell).copied()
    }

    pub fn set(&mut self, cell: Cell, tile: Option<Tile>) {
        if self.get(cell) == tile {
            return;
        }
        let chunks = Arc::make_mut(self.0.get_or_insert_default());
        let chunk = Arc::make_mut(chunks.entry(cell.chunk()).or_default());
        match tile {
            Some(tile) => chunk.insert(cell, tile),
            None => chunk.remove(&cell),
        };
        if chunk.is_empty() {
            chunks.remove(&cell.chunk());
        }
        self.0.take_if(|chunks| chunks.is_empty());
    }

    /// With those that are [erased](Tile::ERASED).
    pub fn iter(&self) -> impl Iterator<Item = (Cell, Tile)> + Clone {
        self.chunks().flat_map(|(_, chunk)| chunk.iter()).map(|(&cell, &tile)| (cell, tile))
    }

    pub fn painted(&self) -> impl Iterator<Item = (Cell, Tile)> + Clone {
        self.iter().filter(|&(_, tile)| tile != Tile::ERASED)
    }

    pub fn prefabs(&self) -> BTreeSet<LayerId> {
        self.painted().fold(BTreeSet::new(), |mut prefabs, (_, tile)| {
            prefabs.insert(tile.prefab);
            prefabs
        })
    }

    /// Takes each of a stronger layer's cells in place of its own.
    pub fn overlay(&mut self, stronger: &Self) {
        if self.is_empty() {
            return self.clone_from(stronger);
        }
        stronger.iter().for_each(|(cell, tile)| self.set(cell, Some(tile)));
    }

    /// What to [`set`](Self::set) for these cells to become `target`.
    pub(crate) fn changes_to(&self, target: &Self) -> Vec<(Cell, Option<Tile>)> {
        let gone = self.unshared_with(target).filter(|&(cell, _)| target.get(cell).is_none());
        let new = target.unshared_with(self).filter(|&(cell, tile)| self.get(cell) != Some(tile));
        gone.map(|(cell, _)| (cell, None)).chain(new.map(|(cell, tile)| (cell, Some(tile)))).collect()
    }

    fn unshared_with(&self, other: &Self) -> impl Iterator<Item = (Cell, Tile)> {
        let unshared = self.chunks().filter(|&(&key, own)| other.chunk(key) != Some(own));
        unshared.flat_map(|(_, chunk)| chunk.iter()).map(|(&cell, &tile)| (cell, tile))
    }

    fn chunk(&self, key: Cell) -> Option<&Chunk> {
        self.0.as_ref()?.get(&key)
    }

    fn chunks(&self) -> impl Iterator<Item = (&Cell, &Chunk)> + Clone {
        self.0.iter().flat_map(|chunks| chunks.iter())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_changes_between_two_grids_turn_one_into_the_other() {
        let tile = |turn| Some(Tile { prefab: LayerId([1; 4]), turn });
        let mut before = Cells::default();
        (-20..20).for_each(|x| before.set(Cell([x, 0, x]), tile(0)));
        let mut after = before.clone();
        let changes = [(Cell([-17, 0, -17]), None), (Cell([3, 0, 3]), tile(1)), (Cell([3, 1, 3]), tile(2))];
        changes.iter().for_each(|&(cell, tile)| after.set(cell, tile));
        assert_eq!(before.changes_to(&after), changes);

        after.changes_to(&Cells::default()).into_iter().for_each(|(cell, tile)| after.set(cell, tile));
        assert_eq!(after, Cells::default());
    }
}
