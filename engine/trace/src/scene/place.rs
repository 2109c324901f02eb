//! Where a spot is in the world, and where rays leave it so as not to meet it again.
//!
//! The point comes from the triangle's corners, so its error does not grow with the length of the ray. The clearance
//! follows the rounding of those corners along the normal, and so suits any scale.

use glam::{DMat3, DVec3, Vec3};

use super::spot::Spot;

/// A few roundings of a vertex, which a face that lies back to back with this one may differ by.
const VERTEX_ERROR: f64 = 4.0 * f32::EPSILON as f64;
/// Covers the trip into a mesh's space and back.
const WORLD_ERROR: f64 = 512.0 * f64::EPSILON;
/// Below this cosine, light grazes a triangle so that its neighbours may shade it.
const GRAZING: f32 = 0.25;

/// Its normals are on the side that the ray came from.
pub(crate) struct Place {
    pub point: DVec3,
    /// The triangle's own normal.
    pub flat: Vec3,
    /// That of the smooth surface which the vertices describe.
    pub normal: Vec3,
    clearance: DVec3,
    /// From the point to that smooth surface.
    bulge: DVec3,
}

impl Place {
    pub(crate) fn new(spot: &Spot) -> Self {
        let (instance, side) = (spot.instance, f64::from(spot.side()));
        let positions @ [a, b, c] = spot.positions();
        let local = DMat3::from_cols(a, b, c) * spot.weights;
        let local_flat = (b - a).cross(c - a) * side;
        let (flat, stretch) = instance.normal_to_world(local_flat).normalize_and_length();

        let extent = a.abs().max(b.abs()).max(c.abs());
        let magnitude = instance.world.matrix3.abs() * extent + instance.world.translation.abs();
        let clearance = VERTEX_ERROR * local_flat.abs().dot(extent) / stretch + WORLD_ERROR * magnitude.max_element();

        let normals = spot.gather(&spot.mesh.normals).unwrap_or_default();
        let smooth = instance.normal_to_world(spot.blend(normals).as_dvec3()).normalize_or(flat);
        let rises = [0, 1, 2].map(|corner| {
            let normal = normals[corner].as_dvec3() * side;
            normal * (positions[corner] - local).dot(normal).max(0.0) * spot.weights[corner]
        });
        Self {
            point: instance.world.transform_point3(local),
            flat: flat.as_vec3(),
            normal: (smooth * smooth.dot(flat).signum()).as_vec3(),
            clearance: flat * clearance,
            bulge: flat * instance.world.transform_vector3(rises.iter().sum()).dot(flat).max(0.0),
        }
    }

    /// Where a ray starts on the near side, or else on the far one.
    pub(crate) fn exit(&self, passes_through: bool) -> DVec3 {
        if passes_through { self.point - self.clearance } else { self.point + self.clearance }
    }

    /// Where a shadow ray starts on the near side. Grazing ones start on the smooth surface, so that the edge of a
    /// shadow does not show the facets (Hanika, "Hacking the Shadow Terminator").
    pub(crate) fn shadow_exit(&self, direction: Vec3) -> DVec3 {
        let grazing = (1.0 - self.flat.dot(direction) / GRAZING).clamp(0.0, 1.0);
        self.exit(false) + self.bulge * f64::from(grazing)
    }
}
