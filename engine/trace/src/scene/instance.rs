//! A shared mesh in its place. Rays are taken into the mesh's space, which needs a matrix that has an inverse.

use std::sync::Arc;

use glam::{BVec3, DAffine3, DMat3, DVec3, Vec3};
use weft_format::{Bounds, Refinish, Surface};

use super::geometry::Geometry;
use crate::paint::Paint;

/// The thickness that a flattened mesh gets, as a part of its width.
const THINNEST: f64 = 1e-6;

pub(crate) struct Instance {
    pub(super) geometry: Arc<Geometry>,
    pub(super) world: DAffine3,
    pub(super) inverse: DAffine3,
    pub paint: Arc<Paint>,
    pub tint: Vec3,
    pub(super) uv: glam::Affine2,
    pub refinish: Option<Refinish>,
    pub casts_shadows: bool,
    pub two_sided: bool,
}

impl Instance {
    /// `None` if its matrix leaves it no area, or takes it beyond what the rasteriser's floats hold.
    pub(super) fn new(surface: &Surface, geometry: Arc<Geometry>, paint: Arc<Paint>) -> Option<Self> {
        let world = DAffine3 { matrix3: thickened(surface.world.matrix3), ..surface.world };
        let instance = Self {
            geometry,
            world,
            inverse: world.inverse(),
            tint: surface.tint,
            uv: surface.uv,
            refinish: surface.refinish,
            casts_shadows: surface.casts_shadows,
            two_sided: surface.two_sided || paint.material.double_sided,
            paint,
        };
        let is_finite = instance.corners().iter().all(|corner| corner.as_vec3().is_finite());
        (is_finite && instance.inverse.is_finite()).then_some(instance)
    }

    pub(super) fn bounds(&self) -> Option<Bounds> {
        Bounds::around(self.corners())
    }

    /// Not of unit length.
    pub(super) fn normal_to_world(&self, normal: DVec3) -> DVec3 {
        self.inverse.matrix3.transpose() * normal
    }

    fn corners(&self) -> [DVec3; 8] {
        let Bounds { min, max } = self.geometry.bounds();
        let corner = |bits: usize| DVec3::select(BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0), max, min);
        std::array::from_fn(|bits| self.world.transform_point3(corner(bits)))
    }
}

/// The cofactors of a flattening matrix take the axis that it loses to the normal of what is left, and all else to
/// zero. So adding a little of them gives back thickness alone.
fn thickened(matrix: DMat3) -> DMat3 {
    let size = |matrix: DMat3| matrix.to_cols_array().iter().map(|entry| entry * entry).sum::<f64>().sqrt();
    let (x, y, z) = (matrix.x_axis, matrix.y_axis, matrix.z_axis);
    let cofactors = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
    let amount = THINNEST / size(matrix);
    let is_flat = matrix.determinant().abs() < amount * size(cofactors).powi(2) / 2.0;
    if is_flat { matrix + cofactors * amount } else { matrix }
}
