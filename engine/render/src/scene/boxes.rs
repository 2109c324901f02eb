//! A tree of boxes over a list, so that culling it need not look at each item.
//!
//! The tree is implicit: node 1 covers the whole list, and the children of a node each cover half of what it does. It
//! is only as tight as neighbours in the list are near each other, which [`spatial_order`] sees to.

use std::ops::Range;

use glam::{DAffine3, Vec3};
use weft_format::Bounds;

/// Where some instances are.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Extent {
    min: Vec3,
    max: Vec3,
    /// The most that any of them stretches its mesh.
    pub(super) scale: f32,
}

impl Extent {
    const EMPTY: Self = Self { min: Vec3::MAX, max: Vec3::MIN, scale: 0.0 };

    pub(super) fn new(bounds: Bounds, world: &DAffine3) -> Self {
        let Bounds { min, max } = bounds.transformed(world);
        let stretch = [world.x_axis, world.y_axis, world.z_axis].map(|axis| axis.length() as f32);
        let [min, max] = [min.as_vec3().map(f32::next_down), max.as_vec3().map(f32::next_up)];
        Self { min: min.max(Vec3::MIN), max: max.min(Vec3::MAX), scale: Vec3::from(stretch).max_element() }
    }

    pub(super) fn bounds(self) -> Bounds {
        Bounds { min: self.min.as_dvec3(), max: self.max.as_dvec3() }
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max), scale: self.scale.max(other.scale) }
    }

    fn center(self) -> Vec3 {
        self.min / 2.0 + self.max / 2.0
    }
}

/// What a walk does after a node.
pub(super) enum Step<T> {
    Stop,
    /// Goes into its halves, telling them this.
    Enter(T),
}

#[derive(Default)]
pub(super) struct BoxTree {
    /// The second half is the items, and then empty boxes.
    nodes: Vec<Extent>,
    len: usize,
}

impl BoxTree {
    pub(super) fn of(items: &[Extent]) -> Self {
        let capacity = items.len().next_power_of_two();
        let mut nodes = vec![Extent::EMPTY; 2 * capacity];
        nodes[capacity..][..items.len()].copy_from_slice(items);
        (1..capacity).rev().for_each(|node| nodes[node] = nodes[2 * node].union(nodes[2 * node + 1]));
        Self { nodes, len: items.len() }
    }

    pub(super) fn items(&self) -> &[Extent] {
        &self.nodes[self.capacity()..][..self.len]
    }

    pub(super) fn whole(&self) -> Extent {
        self.nodes.get(1).copied().unwrap_or(Extent::EMPTY)
    }

    pub(super) fn push(&mut self, extent: Extent) {
        if self.len == self.capacity() {
            *self = Self::of(&[self.items(), &[extent]].concat());
        } else {
            self.len += 1;
            self.set(self.len - 1, extent);
        }
    }

    pub(super) fn swap_remove(&mut self, index: usize) {
        self.set(index, self.items()[self.len - 1]);
        self.set(self.len - 1, Extent::EMPTY);
        self.len -= 1;
    }

    pub(super) fn set(&mut self, index: usize, mut extent: Extent) {
        let mut node = self.capacity() + index;
        while node > 0 && self.nodes[node] != extent {
            self.nodes[node] = extent;
            extent = extent.union(self.nodes[node ^ 1]);
            node /= 2;
        }
    }

    /// Whether an item that moved to `extent` would still be among its neighbours in the list.
    pub(super) fn is_at_home(&self, index: usize, extent: Extent) -> bool {
        const NEIGHBOURS: usize = 16;
        let home = self.nodes[((self.capacity() + index) / NEIGHBOURS).max(1)];
        extent.center().cmpge(home.min).all() && extent.center().cmple(home.max).all()
    }

    /// Shows `visit` each node's box and the items that it covers, from the top down and in the order of the list.
    pub(super) fn walk<T: Copy>(&self, start: T, visit: &mut impl FnMut(Extent, Range<usize>, T) -> Step<T>) {
        self.walk_from(1, 0..self.capacity(), start, visit);
    }

    fn walk_from<T: Copy>(
        &self,
        node: usize,
        span: Range<usize>,
        told: T,
        visit: &mut impl FnMut(Extent, Range<usize>, T) -> Step<T>,
    ) {
        if span.start < self.len
            && let Step::Enter(told) = visit(self.nodes[node], span.start..span.end.min(self.len), told)
            && span.len() > 1
        {
            let middle = span.start.midpoint(span.end);
            self.walk_from(2 * node, span.start..middle, told, visit);
            self.walk_from(2 * node + 1, middle..span.end, told, visit);
        }
    }

    fn capacity(&self) -> usize {
        self.nodes.len() / 2
    }
}

/// The items' indices, split along the longest axis wherever the tree splits them.
pub(super) fn spatial_order(items: &[Extent]) -> Vec<usize> {
    fn split(points: &mut [(Vec3, usize)]) {
        if points.len() <= 2 {
            return;
        }
        let around = |(min, max): (Vec3, Vec3), &(point, _): &(Vec3, usize)| (min.min(point), max.max(point));
        let (min, max) = points.iter().fold((Vec3::MAX, Vec3::MIN), around);
        let (axis, middle) = ((max - min).max_position(), points.len().next_power_of_two() / 2);
        points.select_nth_unstable_by(middle, |left, right| left.0[axis].total_cmp(&right.0[axis]));
        let (first, second) = points.split_at_mut(middle);
        split(first);
        split(second);
    }

    let mut points: Vec<_> = items.iter().map(|item| item.center()).zip(0..).collect();
    split(&mut points);
    points.into_iter().map(|(_, index)| index).collect()
}
