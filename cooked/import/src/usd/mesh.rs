//! Faces and primvars into one mesh of triangles.

use std::collections::{HashMap, hash_map::Entry};

use glam::{DVec3, Vec3};
use weft_format::Mesh;

use super::{
    Context,
    influences::Influences,
    polygons::Polygons,
    prim::Prim,
    primvar::{Interpolation, Paint, Primvar},
};
use crate::{
    error::Result,
    limits::Budget,
    rig::{self, Target},
};

/// A vertex in a mesh, and again in the table that finds its twins.
pub(super) const VERTEX_BYTES: u64 = 128;
/// The cosine of 40°.
const SHARP: f64 = 0.766;

/// A zero stands for the normal of the face.
pub(super) fn normals(context: &Context, prim: &Prim, polygons: &Polygons) -> Result<Primvar<3>> {
    let written = match Primvar::<3>::find(context, prim, "normals", polygons.last())? {
        None => Primvar::read(context, prim, "normals", polygons.last())?,
        normals => normals,
    };
    let is_faceted = matches!(prim.text("subdivisionScheme")?.as_deref(), Some("none" | "bilinear"));
    Ok(match written {
        Some(normals) => normals,
        None if is_faceted => Primvar { values: vec![[0.0; 3]], interpolation: Interpolation::Constant },
        None => Primvar { values: smooth(polygons), interpolation: Interpolation::Point },
    })
}

/// What bends a prim's points.
pub(super) struct Deformers {
    pub(super) influences: Option<Influences>,
    pub(super) targets: Vec<Target>,
}

/// The mesh has no material yet.
pub(super) fn build(
    polygons: &Polygons,
    faces: &[usize],
    normals: &Primvar<3>,
    paint: &Paint,
    Deformers { influences, targets }: &Deformers,
    memory: &Budget,
) -> Result<Mesh> {
    let mut mesh = Mesh::default();
    let mut known = HashMap::new();
    let mut points = Vec::new();
    let mut vertices: Vec<u32> = Vec::new();
    for &face in faces {
        let flat = polygons.area(face).normalize_or(DVec3::Y).as_vec3();
        vertices.clear();
        for corner in polygons.corners(face) {
            let normal = Vec3::from_array(normals.at(corner)).normalize_or(flat);
            let (uvs, color) = (paint.uvs(corner), paint.color(corner));
            let influence = influences.as_ref().map_or(0, |influences| influences.index(corner));
            let key = (corner.point, influence, bits(normal.to_array()), uvs.map(|uv| uv.map(bits)), color.map(bits));
            vertices.push(match known.entry(key) {
                Entry::Occupied(entry) => *entry.get(),
                Entry::Vacant(entry) => {
                    memory.spend(VERTEX_BYTES)?;
                    mesh.positions.push(polygons.position(corner).as_vec3());
                    mesh.normals.push(normal);
                    mesh.uvs.extend(uvs[0]);
                    mesh.second_uvs.extend(uvs[1]);
                    mesh.colors.extend(color);
                    mesh.influences.extend(influences.as_ref().map(|influences| influences.at(corner)));
                    points.push(corner.point);
                    *entry.insert(mesh.positions.len() as u32 - 1)
                }
            });
        }
        mesh.indices.extend(polygons.triangles(face).into_iter().flatten().map(|corner| vertices[corner]));
    }
    Ok(Mesh { morphs: rig::morphs(targets, &points, memory)?, ..mesh })
}

/// The mean of the faces round each point. Nothing is subdivided, so a sharp corner stays faceted and looks like one.
fn smooth(polygons: &Polygons) -> Vec<[f32; 3]> {
    let mut sums = vec![DVec3::ZERO; polygons.last().point + 1];
    for face in polygons.drawn() {
        let area = polygons.area(face);
        for corner in polygons.corners(face) {
            sums[corner.point] += area;
        }
    }
    for face in polygons.drawn() {
        let Some(flat) = polygons.area(face).try_normalize() else { continue };
        for corner in polygons.corners(face) {
            if sums[corner.point].normalize_or_zero().dot(flat) < SHARP {
                sums[corner.point] = DVec3::ZERO;
            }
        }
    }
    sums.into_iter().map(|sum| sum.normalize_or_zero().as_vec3().to_array()).collect()
}

/// Adding zero turns -0 into 0.
fn bits<const N: usize>(numbers: [f32; N]) -> [u32; N] {
    numbers.map(|number| (number + 0.0).to_bits())
}
