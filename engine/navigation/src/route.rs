//! The way from one point of a navmesh to another: A* over its polygons, and then a string pulled taut through them.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BinaryHeap},
};

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::mesh::{Mesh, PolygonId, Spot, along};

/// How far from the mesh a start or a destination may be, in metres beyond an agent's radius.
const REACH: f32 = 1.0;
const MOST_VISITS: usize = 20_000;

pub struct Route {
    /// From its start to its end, with each turn.
    pub points: Vec<Vec3>,
    /// If not, it ends as near to the destination as it can.
    pub is_whole: bool,
    /// How many polygons were looked at.
    pub work: usize,
}

struct Visit {
    /// Where the way comes in, and how long it is up to there.
    entry: Vec3,
    cost: f32,
    /// The polygon before, and the doorway's left and right ends.
    from: Option<(PolygonId, [Vec3; 2])>,
    is_done: bool,
}

impl Mesh {
    /// `None` if there is no ground near `from`.
    pub fn route(&self, from: Vec3, to: Vec3) -> Option<Route> {
        let reach = REACH + self.grid.settings.radius as f32;
        let (start, goal) = (self.nearest(from, reach)?, self.nearest(to, reach));
        let (visits, end) = self.search(start, goal.map_or(to, |goal| goal.point), goal.map(|goal| goal.polygon));
        let earlier = |(polygon, _): &(PolygonId, _)| visits[polygon].from;
        let mut doorways = Vec::from_iter(std::iter::successors(visits[&end.polygon].from, earlier).map(|it| it.1));
        doorways.reverse();
        let is_whole = goal.is_some_and(|goal| goal.polygon == end.polygon);
        Some(Route { points: taut(start.point, &doorways, end.point), is_whole, work: visits.len() })
    }

    /// Gives the polygons that it reached, and the spot among them that is nearest to `target`.
    fn search(&self, start: Spot, target: Vec3, goal: Option<PolygonId>) -> (BTreeMap<PolygonId, Visit>, Spot) {
        let first = Visit { entry: start.point, cost: 0.0, from: None, is_done: false };
        // The bits of positive floats sort as the floats do.
        let (mut visits, mut waiting) =
            (BTreeMap::from([(start.polygon, first)]), BinaryHeap::from([Reverse((0, start.polygon))]));
        let mut nearest = start;
        while let Some(Reverse((_, polygon))) = waiting.pop().filter(|_| visits.len() < MOST_VISITS) {
            let Some(visit) = visits.get_mut(&polygon).filter(|visit| !visit.is_done) else { continue };
            visit.is_done = true;
            let (entry, cost, point) = (visit.entry, visit.cost, self.polygon(polygon).nearest(target.xz()));
            if Some(polygon) == goal {
                return (visits, Spot { polygon, point });
            }
            if point.distance(target) < nearest.point.distance(target) {
                nearest = Spot { polygon, point };
            }
            let middle = self.polygon(polygon).middle();
            for (next, [one, other]) in self.doorways(polygon) {
                let crossing = one.lerp(other, crossing([one.xz(), other.xz()], entry.xz(), target.xz()));
                let cost = cost + entry.distance(crossing);
                if visits.get(&next).is_none_or(|known| !known.is_done && cost < known.cost) {
                    let ends = if (other.xz() - middle).perp_dot(one.xz() - middle) > 0.0 {
                        [one, other]
                    } else {
                        [other, one]
                    };
                    visits.insert(next, Visit { entry: crossing, cost, from: Some((polygon, ends)), is_done: false });
                    waiting.push(Reverse(((cost + crossing.distance(target)).to_bits(), next)));
                }
            }
        }
        (visits, nearest)
    }
}

/// How far along a doorway the shortest way from one point to another touches it.
fn crossing(doorway @ [one, other]: [Vec2; 2], from: Vec2, to: Vec2) -> f32 {
    let [before, after] = [from, to].map(|point| (other - one).perp_dot(point - one).abs());
    along(doorway, from.lerp(to, before / (before + after).max(1e-9)))
}

/// The funnel algorithm. The first end of each doorway is anticlockwise from the second.
fn taut(start: Vec3, doorways: &[[Vec3; 2]], end: Vec3) -> Vec<Vec3> {
    let doorways = [doorways, &[[end; 2]]].concat();
    let (mut points, mut apex, mut next) = (vec![start], start, 0);
    // Each edge of the funnel: its end, and the doorway after that.
    let mut edges = [(start, 0); 2];
    'doorways: while let Some(doorway) = doorways.get(next) {
        next += 1;
        for (side, inwards) in [(0, -1.0), (1, 1.0)] {
            let turn = |from: Vec3| (from - apex).xz().perp_dot((doorway[side] - apex).xz()) * inwards;
            let (own, other) = (edges[side].0, edges[1 - side]);
            if turn(own) < 0.0 {
                continue;
            }
            if turn(other.0) > 0.0 {
                (apex, next, edges) = (other.0, other.1, [other; 2]);
                points.push(apex);
                continue 'doorways;
            }
            edges[side] = (doorway[side], next);
        }
    }
    points.push(end);
    points.dedup_by(|one, other| one.xz().distance_squared(other.xz()) < 1e-8);
    points
}
