//! Boxes by where they are, so that a search costs what is near it and not what the world holds.
//!
//! The tree is loose: a box goes in the cube that its middle is in, among the cubes that are just larger than it. So
//! moving one never rearranges others.

use std::{
    cmp::Reverse,
    collections::{BTreeSet, BinaryHeap, HashMap},
};

use glam::{DVec3, I64Vec3};
use weft_format::{Bounds, EntityId};

use crate::{IdMap, IdSet};

/// The smallest cubes are two to this power across, in metres.
const FINEST: i32 = -2;
const COARSEST: i32 = 16;

#[derive(Default)]
pub(crate) struct Octree {
    boxes: IdMap<Bounds>,
    nodes: HashMap<Cube, Node>,
    roots: BTreeSet<Cube>,
    /// Those that are too large for any cube.
    vast: IdSet,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Cube {
    level: i32,
    index: [i64; 3],
}

#[derive(Default)]
struct Node {
    entities: IdSet,
    /// A bit for each child that holds anything.
    children: u8,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Lead {
    Cube(Cube),
    Entity(EntityId),
}

impl Cube {
    fn holding(bounds: Bounds) -> Option<Self> {
        let level = ((bounds.max - bounds.min).max_element().log2().ceil() as i32).max(FINEST);
        let index = (bounds.center() / f64::from(level).exp2()).floor();
        (level <= COARSEST && index.abs().max_element() < 1e15)
            .then(|| Self { level, index: index.as_i64vec3().into() })
    }

    /// With this one's bit among its children.
    fn parent(self) -> Option<(Self, u8)> {
        let [x, y, z] = self.index.map(|index| index & 1);
        let parent = Self { level: self.level + 1, index: self.index.map(|index| index >> 1) };
        (self.level < COARSEST).then_some((parent, 1 << (x + 2 * y + 4 * z)))
    }

    fn child(self, bit: i64) -> Self {
        Self { level: self.level - 1, index: std::array::from_fn(|axis| 2 * self.index[axis] + (bit >> axis & 1)) }
    }

    /// All that its boxes can cover.
    fn reach(self) -> Bounds {
        let (corner, side) = (I64Vec3::from(self.index).as_dvec3(), f64::from(self.level).exp2());
        Bounds { min: (corner - DVec3::splat(0.5)) * side, max: (corner + DVec3::splat(1.5)) * side }
    }
}

impl Octree {
    pub(crate) fn get(&self, entity: EntityId) -> Option<Bounds> {
        self.boxes.get(&entity).copied()
    }

    pub(crate) fn set(&mut self, entity: EntityId, bounds: Option<Bounds>) {
        let bounds = bounds.filter(|bounds| bounds.radius().is_finite());
        let before = match bounds {
            Some(bounds) => self.boxes.insert(entity, bounds),
            None => self.boxes.remove(&entity),
        };
        let [from, to] = [before, bounds].map(|bounds| bounds.map(Cube::holding));
        if from != to {
            from.into_iter().for_each(|cube| self.leave(entity, cube));
            to.into_iter().for_each(|cube| self.enter(entity, cube));
        }
    }

    /// Each box that `distance` has a value for, from the least. That must be no more for a box than for one inside
    /// it, and not negative.
    pub(crate) fn nearest(&self, distance: impl Fn(&Bounds) -> Option<f64>) -> impl Iterator<Item = (f64, EntityId)> {
        let ranked = move |lead| {
            let bounds = match lead {
                Lead::Cube(cube) => cube.reach(),
                Lead::Entity(entity) => self.boxes[&entity],
            };
            // Numbers that are not negative sort as their bits do.
            Some(Reverse((distance(&bounds)?.abs().to_bits(), lead)))
        };
        let first = self.roots.iter().copied().map(Lead::Cube).chain(self.vast.iter().copied().map(Lead::Entity));
        let mut leads: BinaryHeap<_> = first.filter_map(&ranked).collect();
        std::iter::from_fn(move || {
            loop {
                match leads.pop()?.0 {
                    (bits, Lead::Entity(entity)) => return Some((f64::from_bits(bits), entity)),
                    (_, Lead::Cube(cube)) => {
                        let Node { entities, children } = &self.nodes[&cube];
                        let cubes =
                            (0..8).filter(|bit| children >> bit & 1 == 1).map(|bit| Lead::Cube(cube.child(bit)));
                        leads.extend(cubes.chain(entities.iter().copied().map(Lead::Entity)).filter_map(&ranked));
                    }
                }
            }
        })
    }

    fn enter(&mut self, entity: EntityId, cube: Option<Cube>) {
        let Some(mut cube) = cube else {
            self.vast.insert(entity);
            return;
        };
        self.nodes.entry(cube).or_default().entities.insert(entity);
        while let Some((parent, bit)) = cube.parent() {
            let children = &mut self.nodes.entry(parent).or_default().children;
            if *children & bit != 0 {
                return;
            }
            *children |= bit;
            cube = parent;
        }
        self.roots.insert(cube);
    }

    fn leave(&mut self, entity: EntityId, cube: Option<Cube>) {
        let Some(mut cube) = cube else {
            self.vast.remove(&entity);
            return;
        };
        self.nodes.entry(cube).and_modify(|node| _ = node.entities.remove(&entity));
        while self.nodes.get(&cube).is_some_and(|node| node.entities.is_empty() && node.children == 0) {
            self.nodes.remove(&cube);
            self.roots.remove(&cube);
            let Some((parent, bit)) = cube.parent() else { return };
            self.nodes.entry(parent).and_modify(|node| node.children &= !bit);
            cube = parent;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_what_a_look_at_every_box_would_in_the_same_order() {
        let (mut tree, mut random) = (Octree::default(), fastrand::Rng::with_seed(7));
        let mut vector = |reach: f64| DVec3::new(random.f64(), random.f64(), random.f64()) * reach;
        for step in 0..3000_u64 {
            let (min, size) = (vector(200.0) - 100.0, vector([0.0, 0.5, 30.0, 1e6][step as usize % 4]));
            let bounds = (step % 7 != 0).then_some(Bounds { min, max: min + size });
            tree.set(EntityId((step % 999).to_be_bytes()), bounds);
        }
        let distance = |it: &Bounds| Some(DVec3::ZERO.clamp(it.min, it.max).length()).filter(|&length| length < 60.0);
        let mut expected: Vec<f64> = tree.boxes.values().filter_map(distance).collect();
        expected.sort_by(f64::total_cmp);
        assert!(expected.len() > 100);
        assert_eq!(Vec::from_iter(tree.nearest(distance).map(|(found, _)| found)), expected);

        (0..999_u64).for_each(|number| tree.set(EntityId(number.to_be_bytes()), None));
        assert!(tree.nodes.is_empty() && tree.roots.is_empty() && tree.vast.is_empty());
    }
}
