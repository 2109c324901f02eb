//! Triangles gathered from meshes, and the hulls and mesh colliders that are made of them.

use std::borrow::Cow;

use glam::{DAffine3, IVec3, Vec3};
use rapier3d::{geometry::SharedShape, parry::shape::TriMeshFlags};
use weft_format::{
    Bounds, Deformation, Joint, Loaded, LoadedModel, Mesh, ModelNode, Primitive, Topology, schema::ColliderKind,
};

use super::{ModelForm, Solid, THINNEST};
use crate::{
    space::{Stretch, is_in_reach},
    warnings::Flaw,
};

pub(crate) const MAX_TRIANGLES: usize = 1_000_000;
/// A hull of more points is made from those that stick out most.
const MAX_HULL_POINTS: usize = 1024;

#[derive(Default)]
pub(crate) struct Soup {
    pub(crate) points: Vec<Vec3>,
    pub(crate) triangles: Vec<[u32; 3]>,
}

impl Soup {
    /// `None` if the model has no triangles there.
    pub(crate) fn of_model(loaded: &Loaded, form: ModelForm, stretch: Stretch) -> Option<Self> {
        let model = loaded.model(form.asset)?;
        let meshes: Vec<(Cow<'_, Mesh>, DAffine3)> = match form.node {
            Some(index) => at_rest(model, &model.nodes[index], DAffine3::IDENTITY, model.rest()[index].inverse()),
            None => {
                let nodes = model.nodes.iter().zip(model.rest()).filter(|(node, _)| model.collides(node));
                nodes.flat_map(|(node, &rest)| at_rest(model, node, rest, DAffine3::IDENTITY)).collect()
            }
        };
        let (mut soup, stretch) = (Self::default(), DAffine3::from_mat3(stretch.0));
        if form.kind == ColliderKind::Box {
            let bounds = meshes.iter().filter_map(|(mesh, matrix)| mesh.bounds(matrix)).reduce(Bounds::union)?;
            let middle = DAffine3::from_translation(bounds.min.midpoint(bounds.max));
            soup.add(Primitive::Box.mesh(), stretch * middle * DAffine3::from_scale(bounds.max - bounds.min));
        } else {
            meshes.iter().for_each(|(mesh, matrix)| soup.add(mesh, stretch * *matrix));
        }
        (!soup.triangles.is_empty()).then_some(soup)
    }

    pub(super) fn add(&mut self, mesh: &Mesh, matrix: DAffine3) {
        let (first, is_mirrored) = (self.points.len() as u32, matrix.matrix3.determinant() < 0.0);
        self.points.extend(mesh.positions.iter().map(|point| matrix.transform_point3(point.as_dvec3()).as_vec3()));
        let outwards = |&[a, b, c]: &[u32; 3]| if is_mirrored { [a, c, b] } else { [a, b, c] };
        let triangles = mesh.indices.as_chunks().0.iter().map(outwards);
        self.triangles.extend(triangles.map(|corners| corners.map(|corner| first + corner)));
    }

    pub(super) fn mesh(mut self) -> Result<Solid, Flaw> {
        self.check_reach()?;
        if self.triangles.len() > MAX_TRIANGLES {
            return Err(Flaw::Dense);
        }
        self.triangles.retain(|corners| {
            let [a, b, c] = corners.map(|corner| self.points[corner as usize]);
            (b - a).cross(c - a).length_squared() > 0.0
        });
        let flags = TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED;
        let shape = SharedShape::trimesh_with_flags(self.points, self.triangles, flags).map_err(|_| Flaw::Thin)?;
        Ok(Solid { shape, offset: Vec3::ZERO })
    }

    pub(super) fn hull(self) -> Result<Solid, Flaw> {
        self.check_reach()?;
        let corners = |[min, max]: [Vec3; 2], &point: &Vec3| [min.min(point), max.max(point)];
        let [min, max] = self.points.iter().fold([Vec3::MAX, Vec3::MIN], corners);
        let (offset, half) = (min.midpoint(max), ((max - min) / 2.0).max(Vec3::splat(THINNEST)));
        let mut points: Vec<Vec3> = self.points.into_iter().map(|point| point - offset).collect();
        if points.len() > MAX_HULL_POINTS {
            points = outermost(&points, half);
        }
        points.sort_by_key(|point| point.to_array().map(f32::to_bits));
        points.dedup();
        if let Some(normal) = flat_side(&points)? {
            points = points.iter().flat_map(|&it| [it + normal * THINNEST, it - normal * THINNEST]).collect();
        }
        // Rounding can defeat the search for a hull, and then the box is the nearest thing.
        let shape = SharedShape::convex_hull(&points).unwrap_or_else(|| SharedShape::cuboid(half.x, half.y, half.z));
        Ok(Solid { shape, offset })
    }

    fn check_reach(&self) -> Result<(), Flaw> {
        if self.points.iter().all(|point| is_in_reach(point.as_dvec3())) { Ok(()) } else { Err(Flaw::Huge) }
    }
}

/// A node's meshes, each with its matrix: `own` from the node's space, or with a skin `skinned` from the model's.
fn at_rest<'a>(
    model: &'a LoadedModel,
    node: &ModelNode,
    own: DAffine3,
    skinned: DAffine3,
) -> Vec<(Cow<'a, Mesh>, DAffine3)> {
    let place = |mesh: &'a Mesh| match node.skin.filter(|_| !mesh.influences.is_empty()) {
        Some(skin) => {
            let bind = |joint: &Joint| (model.rest()[joint.node] * joint.inverse_bind).as_affine3a();
            let joints = model.skins[skin].joints.iter().map(bind).collect();
            (Cow::Owned(mesh.deformed(&Deformation { weights: Vec::new(), joints })), skinned)
        }
        None => (Cow::Borrowed(mesh), own),
    };
    let meshes = node.meshes.iter().map(|&mesh| &model.meshes[mesh]);
    meshes.filter(|mesh| mesh.topology == Topology::Triangles).map(place).collect()
}

/// The farthest point in each of 218 directions, which are spread evenly over a box of half size `half`.
fn outermost(points: &[Vec3], half: Vec3) -> Vec<Vec3> {
    let cells = (0..7 * 7 * 7).map(|index| IVec3::new(index % 7, index / 7 % 7, index / 49) - 3);
    let directions = cells.filter(|cell| cell.abs().max_element() == 3).map(|cell| cell.as_vec3() / half);
    directions.map(|direction| farthest(points, |point| point.dot(direction))).collect()
}

/// The normal of the plane that all the points lie in, if there is one.
fn flat_side(points: &[Vec3]) -> Result<Option<Vec3>, Flaw> {
    let origin = farthest(points, Vec3::length_squared);
    let along = (farthest(points, |point| point.distance_squared(origin)) - origin).normalize_or_zero();
    let aside = (farthest(points, |point| (point - origin).cross(along).length_squared()) - origin).cross(along);
    if aside.length() < THINNEST / 5.0 {
        return Err(Flaw::Thin);
    }
    let normal = aside.normalize();
    Ok(points.iter().all(|&point| (point - origin).dot(normal).abs() < THINNEST).then_some(normal))
}

fn farthest(points: &[Vec3], measure: impl Fn(Vec3) -> f32) -> Vec3 {
    let measured = points.iter().map(|&point| (measure(point), point));
    measured.max_by(|one, other| one.0.total_cmp(&other.0)).map_or(Vec3::ZERO, |(_, point)| point)
}
