//! ufbx's vectors and matrices as glam's.

use glam::{DAffine3, DVec3};

pub(super) fn vector(vector: ufbx::Vec3) -> DVec3 {
    DVec3::new(vector.x, vector.y, vector.z)
}

pub(super) fn affine(matrix: &ufbx::Matrix) -> DAffine3 {
    DAffine3::from_cols(
        DVec3::new(matrix.m00, matrix.m10, matrix.m20),
        DVec3::new(matrix.m01, matrix.m11, matrix.m21),
        DVec3::new(matrix.m02, matrix.m12, matrix.m22),
        DVec3::new(matrix.m03, matrix.m13, matrix.m23),
    )
}
