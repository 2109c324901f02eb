//! A point on a triangle, and its vertices' data interpolated there.

use std::ops::{Add, Mul};

use glam::{DVec3, Mat3, Vec2, Vec3, Vec4};
use weft_format::{Mesh, TextureUse};

use super::{
    geometry::{self, Crossing},
    instance::Instance,
};

pub(crate) struct Spot<'a> {
    pub instance: &'a Instance,
    pub is_front: bool,
    pub(super) mesh: &'a Mesh,
    pub(super) corners: [usize; 3],
    pub(super) weights: DVec3,
}

impl<'a> Spot<'a> {
    pub(super) fn new(instance: &'a Instance, crossing: &Crossing) -> Self {
        let mesh = &*instance.geometry.mesh;
        let corners = geometry::corners(mesh, crossing.triangle);
        Self { instance, is_front: crossing.is_front, mesh, corners, weights: crossing.weights }
    }

    pub(crate) fn color(&self) -> Vec4 {
        self.gather(&self.mesh.colors).map_or(Vec4::ONE, |colors| self.blend(colors.map(Vec4::from)))
    }

    /// Where it is in a texture's image.
    pub(crate) fn uv(&self, usage: &TextureUse) -> Vec2 {
        self.blend(self.uvs(usage))
    }

    /// The ways that a normal map's red, green and blue point. From behind, all three are reversed, as `normal` is.
    pub(crate) fn frame(&self, normal: Vec3, usage: &TextureUse) -> Mat3 {
        let front = normal * self.side();
        let (right, handedness) = self.tangent().unwrap_or_else(|| self.tangent_from_uvs(front, usage));
        let right = right.reject_from_normalized(front.as_dvec3()).normalize_or_zero().as_vec3();
        Mat3::from_cols(right, front.cross(right) * handedness.signum() as f32, front) * self.side()
    }

    /// 1 from the front, and -1 from behind.
    pub(super) fn side(&self) -> f32 {
        if self.is_front { 1.0 } else { -1.0 }
    }

    pub(super) fn positions(&self) -> [DVec3; 3] {
        self.corners.map(|corner| self.mesh.positions[corner].as_dvec3())
    }

    /// `None` if the mesh has no such data.
    pub(super) fn gather<T: Copy>(&self, data: &[T]) -> Option<[T; 3]> {
        (!data.is_empty()).then(|| self.corners.map(|corner| data[corner]))
    }

    pub(super) fn blend<T: Mul<f32, Output = T> + Add<Output = T>>(&self, [a, b, c]: [T; 3]) -> T {
        let weights = self.weights.as_vec3();
        a * weights.x + b * weights.y + c * weights.z
    }

    fn uvs(&self, usage: &TextureUse) -> [Vec2; 3] {
        let second = self.gather(&self.mesh.second_uvs).filter(|_| usage.second_uvs);
        let uvs = second.or_else(|| self.gather(&self.mesh.uvs)).unwrap_or_default();
        uvs.map(|uv| usage.transform.transform_point2(self.instance.uv.transform_point2(uv.into())))
    }

    fn tangent(&self) -> Option<(DVec3, f64)> {
        let tangent = self.blend(self.gather(&self.mesh.tangents)?.map(Vec4::from)).as_dvec4();
        let matrix = self.instance.world.matrix3;
        Some((matrix * tangent.truncate(), tangent.w * matrix.determinant()))
    }

    fn tangent_from_uvs(&self, front: Vec3, usage: &TextureUse) -> (DVec3, f64) {
        let ([a, b, c], [uv_a, uv_b, uv_c]) = (self.positions(), self.uvs(usage));
        let [to_b, to_c] = [b - a, c - a].map(|edge| self.instance.world.transform_vector3(edge));
        let (uv_to_b, uv_to_c) = ((uv_b - uv_a).as_dvec2(), (uv_c - uv_a).as_dvec2());
        let winding = uv_to_b.perp_dot(uv_to_c).signum();
        let right = (to_b * uv_to_c.y - to_c * uv_to_b.y) * winding;
        // V runs down the image.
        let up = (to_b * uv_to_c.x - to_c * uv_to_b.x) * winding;
        (right, front.as_dvec3().cross(right).dot(up))
    }
}
