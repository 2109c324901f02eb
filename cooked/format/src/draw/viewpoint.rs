//! The eye, and its projection.

use glam::{DAffine3, DMat4, DVec2, DVec3};

use crate::{
    Bounds,
    schema::{Camera, Projection},
};

/// Where a picture is taken from. It looks along -Z of `world`, which neither scales nor shears.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    pub world: DAffine3,
    /// Vertical, in radians. Zero for an orthographic view.
    pub fov: f64,
    /// Of the view at the eye, in metres. Zero unless it is orthographic.
    pub height: f64,
    pub near: f64,
    pub far: f64,
}

impl Viewpoint {
    /// The view that shows this one in its middle, and is `room` times as high.
    pub fn widened(self, room: f64) -> Self {
        Self { fov: 2.0 * ((self.fov / 2.0).tan() * room).atan(), height: self.height * room, ..self }
    }

    /// The way that a view faces until someone turns it.
    pub const DEFAULT_DIRECTION: DVec3 = DVec3::new(-0.52, -0.42, -0.74);
    pub const DEFAULT_FOV: f64 = 45_f64.to_radians();

    pub fn of_camera(camera: &Camera, world: &DAffine3) -> Self {
        let forward = (-world.z_axis).try_normalize().unwrap_or(DVec3::NEG_Z);
        let (fov, height) = match camera.projection {
            Projection::Perspective => (camera.fov.to_radians(), 0.0),
            Projection::Orthographic => (0.0, camera.height),
        };
        Self {
            world: facing(world.translation, forward, world.y_axis),
            fov,
            height,
            near: camera.near,
            far: camera.far.max(camera.near * 2.0),
        }
    }

    /// Looks at `target` along `direction`, from `distance` away.
    pub fn looking_at(target: DVec3, direction: DVec3, distance: f64) -> Self {
        let direction = direction.normalize();
        let world = facing(target - direction * distance, direction, DVec3::Y);
        Self { world, fov: Self::DEFAULT_FOV, height: 0.0, near: distance / 100.0, far: (distance * 100.0).max(2000.0) }
    }

    /// Shows all of `bounds` in a picture of this aspect, or the origin if there is nothing to show.
    pub fn framing(bounds: Option<Bounds>, aspect: f64) -> Self {
        let (target, distance) = Self::fit(bounds, aspect);
        Self::looking_at(target, Self::DEFAULT_DIRECTION, distance)
    }

    /// The point to look at, and how far away to stand, to see all of `bounds`.
    pub fn fit(bounds: Option<Bounds>, aspect: f64) -> (DVec3, f64) {
        let bounds = bounds.filter(|bounds| bounds.radius().is_finite());
        let radius = bounds.map(|bounds| bounds.radius()).filter(|&radius| radius > 0.0).unwrap_or(3.0);
        let half_angle = ((Self::DEFAULT_FOV / 2.0).tan() * aspect.min(1.0)).atan();
        (bounds.map_or(DVec3::ZERO, |bounds| bounds.center()), 1.05 * radius / half_angle.sin())
    }

    pub fn position(&self) -> DVec3 {
        self.world.translation
    }

    pub fn forward(&self) -> DVec3 {
        -self.world.z_axis
    }

    /// From the world to clip space. Depth runs from 1 at the near plane to 0 at the far one, which floats suit best.
    pub fn clip_from_world(&self, aspect: f64) -> DMat4 {
        let Self { near, far, .. } = *self;
        let ([at_eye, per_metre], span) = (self.half_heights(), far - near);
        let (zoom, slope, offset) = match self.height > 0.0 {
            true => (at_eye.recip(), [1.0 / span, 0.0], [far / span, 1.0]),
            false => (per_metre.recip(), [near / span, -1.0], [far * near / span, 0.0]),
        };
        let projection = DMat4::from_cols_array_2d(&[
            [zoom / aspect, 0.0, 0.0, 0.0],
            [0.0, zoom, 0.0, 0.0],
            [0.0, 0.0, slope[0], slope[1]],
            [0.0, 0.0, offset[0], offset[1]],
        ]);
        projection * DMat4::from(self.world.inverse())
    }

    /// Half of the view's height at the eye, and how much that grows with each metre of depth.
    pub fn half_heights(&self) -> [f64; 2] {
        [self.height / 2.0, (self.fov / 2.0).tan()]
    }

    /// The origin and direction of the ray through a pixel of a picture of `size`.
    pub fn ray(&self, pixel: DVec2, size: DVec2) -> (DVec3, DVec3) {
        let place = (2.0 * pixel - size) / DVec2::new(size.y, -size.y);
        let [origin, slope] = self.half_heights().map(|half| place * half);
        (self.world.transform_point3(origin.extend(0.0)), self.world.transform_vector3(slope.extend(-1.0)).normalize())
    }

    /// The pixel that shows `point`, and its depth. `None` if it is behind the viewer.
    pub fn project(&self, point: DVec3, size: DVec2) -> Option<(DVec2, f64)> {
        let local = self.world.matrix3.transpose() * (point - self.position());
        let depth = -local.z;
        (depth > self.near).then(|| (size / 2.0 + DVec2::new(local.x, -local.y) / self.pixel_size(depth, size), depth))
    }

    /// How many metres a pixel covers at `depth`.
    pub fn pixel_size(&self, depth: f64, size: DVec2) -> f64 {
        let [at_eye, per_metre] = self.half_heights();
        2.0 * (at_eye + depth * per_metre) / size.y
    }
}

fn facing(position: DVec3, forward: DVec3, up: DVec3) -> DAffine3 {
    let right = forward.cross(up).try_normalize().unwrap_or_else(|| forward.any_orthonormal_vector());
    DAffine3::from_cols(right, right.cross(forward), -forward, position)
}
