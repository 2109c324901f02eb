//! A navmesh: convex polygons in tiles, and which of them lead to which.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use weft_format::{Decals, WorldVertex};

use crate::bake::{Grid, TileId, extent};

/// A tile, and a position among its polygons.
pub(crate) type PolygonId = (TileId, usize);

#[derive(Serialize, Deserialize)]
pub struct Mesh {
    pub(crate) grid: Grid,
    tiles: BTreeMap<TileId, Vec<Polygon>>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct Polygon {
    /// Each corner, with what is across the side from it to the next.
    corners: Vec<(Vec3, Across)>,
    /// They follow the ground more closely than the corners do.
    triangles: Vec<[Vec3; 3]>,
    extent: [Vec2; 2],
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Across {
    Nothing,
    Polygon(usize),
    /// The tile that is so many columns and rows away.
    Tile([i32; 2]),
}

/// A point on a mesh.
#[derive(Clone, Copy)]
pub(crate) struct Spot {
    pub(crate) polygon: PolygonId,
    pub(crate) point: Vec3,
}

impl Mesh {
    pub(crate) fn new(grid: Grid) -> Self {
        Self { grid, tiles: BTreeMap::new() }
    }

    pub(crate) fn has_tile(&self, tile: TileId) -> bool {
        self.tiles.contains_key(&tile)
    }

    /// Returns whether that changes anything.
    pub(crate) fn set_tile(&mut self, tile: TileId, polygons: Vec<Polygon>) -> bool {
        let is_news = self.tiles.remove(&tile).unwrap_or_default() != polygons;
        self.tiles.extend((!polygons.is_empty()).then_some((tile, polygons)));
        is_news
    }

    /// The nearest point that can be stood on, within `reach`. Being up to an agent's height above it does not count.
    pub fn nearest_point(&self, point: Vec3, reach: f32) -> Option<Vec3> {
        self.nearest(point, reach).map(|spot| spot.point)
    }

    pub(crate) fn nearest(&self, point: Vec3, reach: f32) -> Option<Spot> {
        let (flat, mut best, mut least) = (point.xz(), None, reach * reach);
        for tile in self.grid.tiles_within(flat - reach, flat + reach) {
            for (index, polygon) in self.tiles.get(&tile).into_iter().flatten().enumerate() {
                if flat.distance_squared(flat.clamp(polygon.extent[0], polygon.extent[1])) > least {
                    continue;
                }
                let near = polygon.nearest(flat);
                let above = point.y - near.y;
                let astray = (above - self.grid.settings.height as f32).max(-above).max(0.0);
                // Of two floors that would both do, the higher is the one that it stands on.
                let cost = flat.distance_squared(near.xz()) + astray * astray + 1e-4 * above.abs();
                if cost <= least {
                    (best, least) = (Some(Spot { polygon: (tile, index), point: near }), cost);
                }
            }
        }
        best
    }

    pub(crate) fn polygon(&self, (tile, index): PolygonId) -> &Polygon {
        &self.tiles[&tile][index]
    }

    /// Each polygon that can be walked into from this one, with the ends of the stretch that they share.
    pub(crate) fn doorways(&self, id @ (tile, _): PolygonId) -> Vec<(PolygonId, [Vec3; 2])> {
        let (own, mut doorways) = (self.polygon(id), Vec::new());
        for (ends, across) in own.sides() {
            match across {
                Across::Nothing => {}
                Across::Polygon(index) => doorways.push(((tile, index), ends)),
                Across::Tile(way) => {
                    let next = [tile[0] + way[0], tile[1] + way[1]];
                    for (index, other) in self.tiles.get(&next).into_iter().flatten().enumerate() {
                        let facing = other.sides().filter(|&(_, across)| across == Across::Tile(way.map(|it| -it)));
                        let shared = facing
                            .filter_map(|(other_ends, _)| overlap(ends, other_ends, if way[0] == 0 { 0 } else { 2 }));
                        doorways
                            .extend(shared.filter(|&it| self.is_level(own, other, it)).map(|it| ((next, index), it)));
                    }
                }
            }
        }
        doorways
    }

    /// For drawing, a little above the ground.
    pub fn decals(&self) -> Decals {
        let vertex =
            |color| move |point: Vec3| WorldVertex { position: point + Vec3::Y * 2.0 * self.grid.cell_height(), color };
        let mut decals = Decals::default();
        for polygon in self.tiles.values().flatten() {
            decals.triangles.extend(polygon.triangles.as_flattened().iter().copied().map(vertex([40, 190, 255, 70])));
            for ([from, to], across) in polygon.sides() {
                let color = if across == Across::Nothing { [150, 235, 255, 255] } else { [120, 220, 255, 45] };
                let steps = (from.distance(to) / (4.0 * self.grid.cell)).ceil().max(1.0);
                let ends = (0..steps as u32).flat_map(|step| [step, step + 1]);
                let points = ends.map(|step| polygon.on_ground(from.xz().lerp(to.xz(), step as f32 / steps)));
                decals.lines.extend(points.map(vertex(color)));
            }
        }
        decals
    }

    fn is_level(&self, one: &Polygon, other: &Polygon, [from, to]: [Vec3; 2]) -> bool {
        let middle = from.midpoint(to).xz();
        (one.on_ground(middle).y - other.on_ground(middle).y).abs()
            <= self.grid.settings.step_height as f32 + self.grid.cell
    }
}

impl Polygon {
    pub(crate) fn new(corners: Vec<(Vec3, Across)>, triangles: Vec<[Vec3; 3]>) -> Self {
        Self { extent: extent(corners.iter().map(|&(corner, _)| corner)).map(Vec3::xz), corners, triangles }
    }

    pub(crate) fn middle(&self) -> Vec2 {
        self.corners.iter().map(|(corner, _)| corner.xz()).sum::<Vec2>() / self.corners.len() as f32
    }

    /// Its point that is nearest to one on the map.
    pub(crate) fn nearest(&self, point: Vec2) -> Vec3 {
        self.on_ground(nearest_in(self.sides().map(|(ends, _)| ends.map(Vec3::xz)), point))
    }

    fn on_ground(&self, point: Vec2) -> Vec3 {
        let mut best = (f32::MIN, self.corners.first().map_or(0.0, |(corner, _)| corner.y));
        for &[a, b, c] in &self.triangles {
            let [to_a, to_b, to_c] = [a, b, c].map(|corner| corner.xz() - point);
            let shares = Vec3::new(to_b.perp_dot(to_c), to_c.perp_dot(to_a), to_a.perp_dot(to_b));
            let shares = shares / shares.element_sum();
            if shares.is_finite() && shares.min_element() > best.0 {
                let within = shares.max(Vec3::ZERO);
                best = (shares.min_element(), within.dot(Vec3::new(a.y, b.y, c.y)) / within.element_sum());
            }
        }
        Vec3::new(point.x, best.1, point.y)
    }

    fn sides(&self) -> impl Iterator<Item = ([Vec3; 2], Across)> {
        let next = self.corners.iter().cycle().skip(1);
        self.corners.iter().zip(next).map(|(&(from, across), &(to, _))| ([from, to], across))
    }
}

/// Of a convex outline that winds either way.
fn nearest_in(sides: impl Iterator<Item = [Vec2; 2]>, point: Vec2) -> Vec2 {
    let (mut nearest, mut hands) = (Vec2::MAX, [false; 2]);
    for [from, to] in sides {
        hands[usize::from((to - from).perp_dot(point - from) > 0.0)] = true;
        let near = from.lerp(to, along([from, to], point));
        if near.distance_squared(point) < nearest.distance_squared(point) {
            nearest = near;
        }
    }
    if hands == [true; 2] { nearest } else { point }
}

/// How far along a line its nearest point to `point` is, from 0 to 1.
pub(crate) fn along([from, to]: [Vec2; 2], point: Vec2) -> f32 {
    ((point - from).dot(to - from) / from.distance_squared(to).max(1e-12)).clamp(0.0, 1.0)
}

/// The part of one side that another shares, where both lie along an axis.
fn overlap([from, to]: [Vec3; 2], other: [Vec3; 2], axis: usize) -> Option<[Vec3; 2]> {
    let ends = other.map(|end| from.lerp(to, ((end[axis] - from[axis]) / (to[axis] - from[axis])).clamp(0.0, 1.0)));
    ((ends[0][axis] - ends[1][axis]).abs() > 0.01).then_some(ends)
}
