//! Finding what a ray hits: by a box for each entity, and then triangle by triangle from the nearest box on.

use std::{collections::HashMap, mem, sync::PoisonError};

use glam::{DAffine3, DVec3};
use weft_format::{Bounds, EntityId, Loaded, MeshKey, Surface};

use crate::{World, drawing::Changed, octree::Octree};

#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub origin: DVec3,
    pub direction: DVec3,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub entity: EntityId,
    pub point: DVec3,
    /// Of the triangle, on the side that the ray came from.
    pub normal: DVec3,
}

impl Ray {
    pub fn at(&self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }

    /// Where it meets the plane through `point`, if that lies ahead.
    pub fn meets_plane(&self, point: DVec3, normal: DVec3) -> Option<DVec3> {
        let distance = (point - self.origin).dot(normal) / self.direction.dot(normal);
        (distance.is_finite() && distance > 0.0).then(|| self.at(distance))
    }

    /// The direction is not normalised again, so distances mean the same in both spaces.
    pub fn into_space(self, matrix: &DAffine3) -> Self {
        // A shape with no thickness is still drawn, and its matrix would have no inverse.
        let mut matrix = *matrix;
        for axis in 0..3 {
            if matrix.matrix3.col(axis) == DVec3::ZERO {
                let across = matrix.matrix3.col((axis + 1) % 3).cross(matrix.matrix3.col((axis + 2) % 3));
                *matrix.matrix3.col_mut(axis) = across.normalize_or_zero() * 1e-6;
            }
        }
        let inverse = matrix.inverse();
        Self { origin: inverse.transform_point3(self.origin), direction: inverse.transform_vector3(self.direction) }
    }

    /// How far along it enters the box.
    pub fn enters(&self, bounds: &Bounds) -> Option<f64> {
        let margin = DVec3::splat(1e-6);
        let [low, high] = [bounds.min - margin, bounds.max + margin].map(|side| (side - self.origin) / self.direction);
        Some(low.min(high).max_element().max(0.0)).filter(|&entry| entry <= low.max(high).min_element())
    }

    /// Möller and Trumbore's test, from either side.
    fn distance_to(&self, [a, b, c]: [DVec3; 3]) -> Option<f64> {
        let (first, second, offset) = (b - a, c - a, self.origin - a);
        let (across, along) = (self.direction.cross(second), offset.cross(first));
        let [u, v, distance] =
            [offset.dot(across), self.direction.dot(along), second.dot(along)].map(|n| n / first.dot(across));
        (u >= 0.0 && v >= 0.0 && u + v <= 1.0 && distance > 0.0).then_some(distance)
    }
}

/// A box round each entity that draws something.
#[derive(Default)]
pub(crate) struct Boxes {
    pub(crate) stale: Changed,
    /// What the boxes were measured with.
    loaded: Loaded,
    of_entities: Octree,
    of_meshes: HashMap<MeshKey, Option<Bounds>>,
}

impl Boxes {
    fn of(world: &World, loaded: &Loaded) -> Self {
        let entities = world.tree().walk(None).map(|(entity, _)| entity).collect();
        Self { stale: Changed { entities, ..Changed::default() }, loaded: loaded.clone(), ..Self::default() }
    }

    fn hold_for(&self, loaded: &Loaded) -> bool {
        let is_model = |asset| self.loaded.model(asset).or(loaded.model(asset)).is_some();
        !self.loaded.differences(loaded).into_iter().any(is_model)
    }

    fn refresh(&mut self, world: &World) {
        for entity in mem::take(&mut self.stale).resolve(world) {
            let measure = |surface: &Surface<'_>| {
                if surface.deformation.is_some() {
                    return surface.bounds();
                }
                let own = self.of_meshes.entry(surface.key).or_insert_with(|| surface.mesh.bounds(&DAffine3::IDENTITY));
                own.map(|bounds| bounds.transformed(&surface.world))
            };
            let surfaces = world.drawable(entity).map(|drawable| drawable.shown(&self.loaded)).unwrap_or_default();
            self.of_entities.set(entity, surfaces.iter().filter_map(measure).reduce(Bounds::union));
        }
    }
}

impl World {
    /// The nearest drawn triangle along the ray, among the entities that `counts` accepts.
    pub fn pick(&self, ray: Ray, loaded: &Loaded, counts: impl Fn(EntityId) -> bool) -> Option<Hit> {
        self.with_boxes(loaded, |boxes| {
            let mut nearest: Option<(f64, Hit)> = None;
            for (entry, entity) in boxes.nearest(|bounds| ray.enters(bounds)) {
                if nearest.is_some_and(|(distance, _)| distance < entry) {
                    break;
                }
                let hit = counts(entity).then(|| self.hit(entity, ray, loaded)).flatten();
                let hits = nearest.into_iter().chain(hit);
                nearest =
                    hits.min_by(|left, right| left.0.total_cmp(&right.0).then(left.1.entity.cmp(&right.1.entity)));
            }
            nearest.map(|(_, hit)| hit)
        })
    }

    /// Each entity whose own box `reaches` accepts. That must accept every box around one that it accepts.
    pub fn boxes_where(&self, loaded: &Loaded, reaches: impl Fn(&Bounds) -> bool) -> Vec<(EntityId, Bounds)> {
        self.with_boxes(loaded, |boxes| {
            let found = boxes.nearest(|bounds| reaches(bounds).then_some(0.0));
            found.filter_map(|(_, entity)| Some((entity, boxes.get(entity)?))).collect()
        })
    }

    /// Like [`World::bounds`] and much quicker, but it may be larger round a mesh that is turned.
    pub fn rough_bounds(&self, root: EntityId, loaded: &Loaded) -> Option<Bounds> {
        self.with_boxes(loaded, |boxes| {
            self.tree().walk(Some(root)).filter_map(|(entity, _)| boxes.get(entity)).reduce(Bounds::union)
        })
    }

    /// Those of what the entity itself draws, in the world.
    pub fn vertices(&self, entity: EntityId, loaded: &Loaded) -> Vec<DVec3> {
        let mut vertices = Vec::new();
        for surface in self.drawable(entity).iter().flat_map(|drawable| drawable.shown(loaded)) {
            vertices.extend(surface.posed().positions.iter().map(|it| surface.world.transform_point3(it.as_dvec3())));
        }
        vertices
    }

    fn hit(&self, entity: EntityId, ray: Ray, loaded: &Loaded) -> Option<(f64, Hit)> {
        let hit_on = |surface: &Surface<'_>| {
            let (local, mesh) = (ray.into_space(&surface.world), surface.posed());
            let triangles = mesh.triangles().map(|corners| corners.map(|it| it.as_dvec3()));
            let hits = triangles.filter_map(|corners| Some((local.distance_to(corners)?, corners)));
            let (distance, corners) = hits.min_by(|left, right| left.0.total_cmp(&right.0))?;
            let [a, b, c] = corners.map(|corner| surface.world.transform_point3(corner));
            let normal = (b - a).cross(c - a).normalize_or(DVec3::Y);
            let normal = if normal.dot(ray.direction) > 0.0 { -normal } else { normal };
            Some((distance, Hit { entity, point: ray.at(distance), normal }))
        };
        self.drawable(entity)?.shown(loaded).iter().filter_map(hit_on).min_by(|left, right| left.0.total_cmp(&right.0))
    }

    fn with_boxes<T>(&self, loaded: &Loaded, read: impl FnOnce(&Octree) -> T) -> T {
        let mut slot = self.boxes.lock().unwrap_or_else(PoisonError::into_inner);
        slot.take_if(|boxes| !boxes.hold_for(loaded));
        let boxes = slot.get_or_insert_with(|| Boxes::of(self, loaded));
        boxes.refresh(self);
        read(&boxes.of_entities)
    }
}
