//! What a world hands to whatever draws, measures or picks it.

use std::{collections::HashMap, sync::Arc};

use bytemuck::{Pod, Zeroable};
use glam::{DAffine3, DMat4, DVec2, DVec3};

use crate::{
    AssetId, Components, EntityId, Mesh, Model, Primitive,
    schema::{Camera, Light, MaterialBinding, MeshAsset, RenderShape},
};

/// The models that have been loaded. One that has not is drawn as a stand-in.
pub type Models = HashMap<AssetId, Arc<Model>>;

/// What one entity adds to a picture.
#[derive(Clone, Debug, PartialEq)]
pub struct Drawable {
    pub world: DAffine3,
    pub shape: Option<RenderShape>,
    pub model: Option<AssetId>,
    pub material: Option<MaterialBinding>,
    pub light: Option<Light>,
}

impl Drawable {
    pub fn new(components: &Components, world: DAffine3) -> Self {
        Self {
            world,
            shape: components.get(),
            model: components.get::<MeshAsset>().and_then(|mesh| mesh.asset),
            material: components.get(),
            light: components.get(),
        }
    }

    /// The meshes that it draws, each with its matrix to the world. A stand-in is not among them.
    pub fn meshes<'a>(&self, models: &'a Models) -> impl Iterator<Item = (&'a Mesh, DAffine3)> + use<'a> {
        let world = self.world;
        let shape = self.shape.map(|shape| (Primitive::of(&shape).mesh(), world * DAffine3::from_scale(shape.size)));
        let parts = self.model.and_then(|asset| models.get(&asset)).into_iter().flat_map(move |model| {
            model.placements().into_iter().map(move |(mesh, matrix)| (&model.meshes[mesh], world * matrix))
        });
        shape.into_iter().chain(parts)
    }

    /// Where the box that stands in for a model goes, while the model is not among `models`.
    pub fn stand_in(&self, models: &Models) -> Option<DAffine3> {
        let resting = DAffine3::from_translation(DVec3::Y * 0.5);
        self.model.filter(|asset| !models.contains_key(asset)).map(|_| self.world * resting)
    }

    pub fn bounds(&self, models: &Models) -> Option<Bounds> {
        self.meshes(models).filter_map(|(mesh, matrix)| mesh.bounds(&matrix)).reduce(Bounds::union)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl Bounds {
    pub fn around(points: impl IntoIterator<Item = DVec3>) -> Option<Self> {
        points.into_iter().map(|point| Self { min: point, max: point }).reduce(Self::union)
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn center(&self) -> DVec3 {
        self.min.midpoint(self.max)
    }

    pub fn radius(&self) -> f64 {
        self.min.distance(self.max) / 2.0
    }
}

/// Where a picture is taken from. It looks along -Z of `world`, which neither scales nor shears.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    pub world: DAffine3,
    /// Vertical, in radians.
    pub fov: f64,
    pub near: f64,
    pub far: f64,
}

impl Viewpoint {
    /// The way that a view faces until someone turns it.
    pub const DEFAULT_DIRECTION: DVec3 = DVec3::new(-0.52, -0.42, -0.74);
    pub const DEFAULT_FOV: f64 = 45_f64.to_radians();

    pub fn of_camera(camera: &Camera, world: &DAffine3) -> Self {
        let forward = (-world.z_axis).try_normalize().unwrap_or(DVec3::NEG_Z);
        Self {
            world: facing(world.translation, forward, world.y_axis),
            fov: camera.fov.to_radians(),
            near: camera.near,
            far: camera.far.max(camera.near * 2.0),
        }
    }

    /// Looks at `target` along `direction`, from `distance` away.
    pub fn looking_at(target: DVec3, direction: DVec3, distance: f64) -> Self {
        let direction = direction.normalize();
        let world = facing(target - direction * distance, direction, DVec3::Y);
        Self { world, fov: Self::DEFAULT_FOV, near: distance / 100.0, far: (distance * 100.0).max(2000.0) }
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
        let (focal, depth) = (1.0 / (self.fov / 2.0).tan(), self.near / (self.far - self.near));
        let projection = DMat4::from_cols_array_2d(&[
            [focal / aspect, 0.0, 0.0, 0.0],
            [0.0, focal, 0.0, 0.0],
            [0.0, 0.0, depth, -1.0],
            [0.0, 0.0, self.far * depth, 0.0],
        ]);
        projection * DMat4::from(self.world.inverse())
    }

    /// The direction of the ray through a pixel of a picture of `size`.
    pub fn ray(&self, pixel: DVec2, size: DVec2) -> DVec3 {
        let offset = (pixel - size / 2.0) * self.pixel_size(1.0, size);
        self.world.transform_vector3(DVec3::new(offset.x, -offset.y, -1.0)).normalize()
    }

    /// The pixel that shows `point`, and its depth. `None` if it is behind the viewer.
    pub fn project(&self, point: DVec3, size: DVec2) -> Option<(DVec2, f64)> {
        let local = self.world.matrix3.transpose() * (point - self.position());
        let depth = -local.z;
        (depth > self.near).then(|| (size / 2.0 + DVec2::new(local.x, -local.y) / self.pixel_size(depth, size), depth))
    }

    /// How many metres a pixel covers at `depth`.
    pub fn pixel_size(&self, depth: f64, size: DVec2) -> f64 {
        2.0 * depth * (self.fov / 2.0).tan() / size.y
    }
}

fn facing(position: DVec3, forward: DVec3, up: DVec3) -> DAffine3 {
    let right = forward.cross(up).try_normalize().unwrap_or_else(|| forward.any_orthonormal_vector());
    DAffine3::from_cols(right, right.cross(forward), -forward, position)
}

/// What an editor draws over the scene.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overlay {
    pub grid: bool,
    pub outlined: Vec<EntityId>,
    /// Three vertices each, drawn in order.
    pub triangles: Vec<OverlayVertex>,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct OverlayVertex {
    /// From 0 to 1 across the picture, from its top left corner.
    pub position: [f32; 2],
    /// sRGB with alpha.
    pub color: [u8; 4],
}
