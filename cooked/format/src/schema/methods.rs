//! What components can say beyond their fields.

use glam::{DAffine3, DQuat, DVec3, EulerRot};

use super::{Material, Transform};
use crate::{AssetId, Map};

impl Material {
    pub fn maps(&self) -> [(Map, Option<AssetId>); 5] {
        [
            (Map::Color, self.color_map),
            (Map::Finish, self.finish_map),
            (Map::Normal, self.normal_map),
            (Map::Emissive, self.emissive_map),
            (Map::Occlusion, self.occlusion_map),
        ]
    }
}

impl Transform {
    pub fn matrix(&self) -> DAffine3 {
        let [x, y, z] = self.rotation.to_array().map(f64::to_radians);
        let rotation = DQuat::from_euler(EulerRot::ZYX, z, y, x);
        DAffine3::from_scale_rotation_translation(self.scale, rotation, self.translation)
    }

    /// The nearest transform to `matrix`, which is the same one unless the matrix shears.
    pub fn from_matrix(matrix: &DAffine3) -> Self {
        let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
        let (z, y, x) = rotation.normalize().to_euler(EulerRot::ZYX);
        Self {
            translation: tidy(translation),
            rotation: tidy(DVec3::new(x, y, z).map(f64::to_degrees)),
            scale: tidy(scale),
        }
    }
}

/// Rounds away the noise of matrix arithmetic, so that people see 90 and not 89.99999999999999.
pub fn tidy(vector: DVec3) -> DVec3 {
    // Adding zero turns -0 into 0.
    vector.map(|number| (number * 1e9).round() / 1e9 + 0.0)
}
