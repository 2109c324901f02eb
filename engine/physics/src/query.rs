//! Asking what is where. No query sees a sensor.

use glam::{DQuat, DVec3, Vec3};
use rapier3d::{
    geometry::{Collider, ColliderHandle, ContactManifold, Cuboid, Ray, Shape},
    math::Pose,
    parry::{
        bounding_volume::BoundingVolume,
        query::{DefaultQueryDispatcher, PersistentQueryDispatcher, ShapeCastOptions},
    },
    pipeline::{QueryFilter, QueryPipeline},
};
use weft_format::EntityId;

use crate::{
    Physics, PhysicsError,
    body::Body,
    cast::cast,
    error::{check_number, check_vector},
    shape::THINNEST,
    space::{REACH, narrow, unpack},
};

/// The cosine of the steepest ground, for what is no character.
const STEEPEST_GROUND: f32 = 0.5;
const MAX_PROBE: f64 = 100.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The body.
    pub entity: EntityId,
    pub position: DVec3,
    /// It points away from what was hit.
    pub normal: DVec3,
    pub distance: f64,
}

impl Physics {
    /// A ray that starts inside a convex shape hits it at once. `max_distance` may be infinite.
    pub fn raycast(
        &self,
        origin: DVec3,
        direction: DVec3,
        max_distance: f64,
        ignore: Option<EntityId>,
    ) -> Result<Option<Hit>, PhysicsError> {
        check_vector("a ray's origin", origin, REACH)?;
        check_vector("a ray's direction", direction, f64::MAX)?;
        let max_distance = if max_distance > 4.0 * REACH { 4.0 * REACH } else { max_distance };
        check_number("a ray's distance", max_distance, 0.0..=f64::INFINITY)?;
        let direction = (direction / direction.abs().max_element()).try_normalize();
        let direction = direction.ok_or(PhysicsError::Zero("a ray's direction"))?;

        let ray = Ray::new(origin.as_vec3(), direction.as_vec3());
        let found = self.ignoring(ignore).cast_ray_and_get_normal(&ray, max_distance as f32, true);
        Ok(found.map(|(collider, hit)| {
            let distance = f64::from(hit.time_of_impact);
            let normal = hit.normal.as_dvec3().try_normalize().filter(|_| distance > 0.0).unwrap_or(-direction);
            Hit { entity: self.owner(collider), position: origin + direction * distance, normal, distance }
        }))
    }

    /// The first thing that a moving box runs into. What it starts in touch with and does not move into is not hit,
    /// unless it does not move at all.
    pub fn sweep_box(
        &self,
        center: DVec3,
        half_extents: DVec3,
        rotation: DQuat,
        displacement: DVec3,
        ignore: Option<EntityId>,
    ) -> Result<Option<Hit>, PhysicsError> {
        check_vector("a box's centre", center, REACH)?;
        check_vector("a box's displacement", displacement, REACH)?;
        half_extents.to_array().into_iter().try_for_each(|it| check_number("a half extent", it, 0.0..=REACH))?;
        if !rotation.normalize().is_finite() {
            return Err(PhysicsError::NotFinite("a box's rotation"));
        }
        let (shape, pose) = (Cuboid::new(half_extents.as_vec3().max(Vec3::splat(THINNEST))), narrow(center, rotation));
        let (direction, length) = displacement.as_vec3().normalize_and_length();
        let options = ShapeCastOptions {
            stop_at_penetration: length == 0.0,
            ..ShapeCastOptions::with_max_time_of_impact(length.max(f32::EPSILON))
        };
        let found = cast(self.ignoring(ignore), (&shape, &pose), direction, options);
        Ok(found.map(|(collider, hit)| Hit {
            entity: self.owner(collider),
            position: hit.witness1.as_dvec3(),
            normal: hit.normal1.normalize_or(-direction).as_dvec3(),
            distance: f64::from(hit.time_of_impact),
        }))
    }

    /// Whether there is ground within `probe` metres below a body. A character that is rising is not on it.
    pub fn is_on_ground(&self, entity: EntityId, probe: f64) -> Result<bool, PhysicsError> {
        check_number("a ground probe", probe, 0.0..=MAX_PROBE)?;
        let Some(body) = self.bodies.get(&entity) else { return Ok(false) };
        let steepest = match self.walkers.get(&entity) {
            Some(_) if body.velocity.linear.y > 0.0 => return Ok(false),
            Some(walker) if walker.is_standing() => return Ok(true),
            Some(_) => body.gait().steepest,
            None => STEEPEST_GROUND,
        };
        Ok(self.solids_of(body).any(|own| {
            let near = gaps(&self.met_by(body, Some(own)), own.shape(), own.position(), probe as f32);
            near.iter().any(|gap| gap.normal.y >= steepest)
        }))
    }

    /// What a body can run into, by the layers of one of its colliders.
    pub(crate) fn met_by(&self, body: &Body, own: Option<&Collider>) -> QueryPipeline<'_> {
        let filter = QueryFilter::default().exclude_sensors().exclude_rigid_body(body.handle);
        self.rapier.query_pipeline_with_filter(QueryFilter { groups: own.map(Collider::collision_groups), ..filter })
    }

    /// A part stands for its whole body.
    fn ignoring(&self, entity: Option<EntityId>) -> QueryPipeline<'_> {
        let body = entity.map(|entity| self.parts.get(&entity).map_or(entity, |part| part.spec.body));
        let exclude_rigid_body = body.and_then(|body| self.bodies.get(&body)).map(|body| body.handle);
        self.rapier
            .query_pipeline_with_filter(QueryFilter { exclude_rigid_body, ..QueryFilter::new().exclude_sensors() })
    }

    fn owner(&self, collider: ColliderHandle) -> EntityId {
        unpack(self.rapier.colliders[collider].user_data)[1]
    }
}

/// The space between a shape and one face or collider near it.
pub(crate) struct Gap {
    /// Towards the shape.
    pub(crate) normal: Vec3,
    /// Negative where they overlap.
    pub(crate) width: f32,
}

/// Each gap of at most `widest` around a shape.
pub(crate) fn gaps(queries: &QueryPipeline<'_>, shape: &dyn Shape, pose: &Pose, widest: f32) -> Vec<Gap> {
    let mut found = Vec::new();
    for (_, other) in queries.intersect_aabb_conservative(shape.compute_aabb(pose).loosened(widest)) {
        let (relative, mut manifolds) = (pose.inv_mul(other.position()), Vec::<ContactManifold>::new());
        // Only shapes that are never made here are unsupported.
        let _ = DefaultQueryDispatcher.contact_manifolds(
            &relative,
            shape,
            other.shape(),
            widest,
            &mut manifolds,
            &mut None,
        );
        found.extend(manifolds.iter().filter_map(|manifold| {
            let width = manifold.points.iter().map(|point| point.dist).reduce(f32::min)?;
            (width <= widest).then(|| Gap { normal: -(pose.rotation * manifold.local_n1), width })
        }));
    }
    found
}
