//! Levels of detail, by meshopt's edge collapses. Each has about half the triangles of the one before.

use std::collections::HashMap;

use glam::{Vec2, Vec3};
use meshopt::{SimplifyOptions, VertexDataAdapter};
use weft_format::{Influence, Level, Mesh};

use crate::{Progress, error::Result};

/// A smaller mesh costs less to draw than to choose a level for.
const SMALLEST_MESH: usize = 256;
const SMALLEST_LEVEL: usize = 32;
/// The most that one level may stray from the last, as a part of the mesh's size.
const LARGEST_STEP: f32 = 0.1;
/// How much a change of normal or of joint counts, beside one of position, UV or colour.
const SOFT_WEIGHT: f32 = 0.25;

/// What a collapse must keep besides the shape, or a flat mesh would lose its colours and its bends at no cost.
/// It is a normal, a UV, a colour, the joints and the morphs.
type Attributes = [f32; 11];

/// Blended triangles keep their order, which shows. The others are sorted for the GPU's vertex cache.
pub(super) fn generate(mesh: &mut Mesh, is_blended: bool, progress: &Progress) -> Result<()> {
    let size = extent(mesh.positions.iter().copied());
    if mesh.indices.len() / 3 <= SMALLEST_MESH || !size.is_normal() {
        return Ok(());
    }
    let Ok(positions) = VertexDataAdapter::new(meshopt::typed_to_bytes(&mesh.positions), size_of::<Vec3>(), 0) else {
        return Ok(());
    };
    let (attributes, unlocked) = (attributes(mesh, size), vec![false; mesh.positions.len()]);
    let weights = weights(&attributes);
    // Unless it is told that some are unused, meshopt takes each copy of a vertex for a seam.
    let mut options = SimplifyOptions::LockBorder | SimplifyOptions::Sparse | SimplifyOptions::ErrorAbsolute;
    options.set(SimplifyOptions::Regularize, !mesh.influences.is_empty() || !mesh.morphs.is_empty());

    let full = Level { error: 0.0, indices: welded(mesh) };
    let mut levels: Vec<Level> = Vec::new();
    while let finer = levels.last().unwrap_or(&full)
        && finer.indices.len() / 6 >= SMALLEST_LEVEL
    {
        progress.check()?;
        let mut step = 0.0;
        let indices = meshopt::simplify_with_attributes_and_locks(
            &finer.indices,
            &positions,
            attributes.as_flattened(),
            &weights,
            size_of::<Attributes>(),
            &unlocked,
            finer.indices.len() / 6 * 3,
            LARGEST_STEP * size,
            options,
            Some(&mut step),
        );
        // Seams and borders are all that is left.
        if indices.is_empty() || indices.len() > finer.indices.len() / 4 * 3 || !step.is_finite() {
            break;
        }
        levels.push(Level { error: finer.error + step, indices });
    }
    if !is_blended {
        for indices in levels.iter_mut().map(|level| &mut level.indices).chain([&mut mesh.indices]) {
            meshopt::optimize_vertex_cache_in_place(indices, mesh.positions.len());
        }
    }
    mesh.levels = levels;
    Ok(())
}

/// The longest side of the box.
fn extent(points: impl Iterator<Item = Vec3>) -> f32 {
    let (min, max) = points.fold((Vec3::MAX, Vec3::MIN), |(min, max), point| (min.min(point), max.max(point)));
    (max - min).max_element()
}

fn attributes(mesh: &Mesh, size: f32) -> Vec<Attributes> {
    let uv_size = extent(mesh.uvs.iter().map(|&uv| Vec2::from_array(uv).extend(0.0))).max(1.0);
    let of_vertex = |vertex: usize| {
        let [x, y, z] = (mesh.normals[vertex] * SOFT_WEIGHT).to_array();
        let [across, down] = mesh.uvs.get(vertex).map_or([0.0; 2], |uv| uv.map(|number| number / uv_size));
        let [red, green, blue, alpha] = mesh.colors.get(vertex).copied().unwrap_or_default();
        let joints = mesh.influences.get(vertex).map_or(0.0, blend_of_joints) * SOFT_WEIGHT;
        let offsets = mesh.morphs.iter().filter_map(|morph| morph.positions.get(vertex));
        let morphs = offsets.map(|offset| offset.length()).sum::<f32>() / size;
        let all = [x, y, z, across, down, red, green, blue, alpha, joints, morphs];
        // Far larger numbers would overflow the sums of their squares.
        all.map(|number| if number.abs() < 1e3 { number } else { 0.0 })
    };
    (0..mesh.positions.len()).map(of_vertex).collect()
}

/// Zero for what never varies, which meshopt then skips.
fn weights(attributes: &[Attributes]) -> Attributes {
    std::array::from_fn(|index| f32::from(attributes.windows(2).any(|pair| pair[0][index] != pair[1][index])))
}

/// One number that changes wherever the joints do. Steps of the golden ratio keep neighbouring joints far apart.
fn blend_of_joints(Influence { joints, weights }: &Influence) -> f32 {
    joints.iter().zip(weights).map(|(&joint, weight)| (f32::from(joint) * 0.618_034).fract() * weight).sum()
}

/// The indices, with equal vertices taken for one. Otherwise each copy would count as a seam.
fn welded(mesh: &Mesh) -> Vec<u32> {
    let mut firsts = HashMap::new();
    let first_equal = |vertex: usize| {
        let [position, normal] = [&mesh.positions, &mesh.normals].map(|list| list[vertex].to_array().map(f32::to_bits));
        let uv = mesh.uvs.get(vertex).map(|uv| uv.map(f32::to_bits));
        let first = *firsts.entry((position, normal, uv)).or_insert(vertex);
        (if first == vertex || agree_on_the_rest(mesh, first, vertex) { first } else { vertex }) as u32
    };
    let equals: Vec<u32> = (0..mesh.positions.len()).map(first_equal).collect();
    mesh.indices.iter().map(|&index| equals[index as usize]).collect()
}

fn agree_on_the_rest(mesh: &Mesh, one: usize, other: usize) -> bool {
    let mut offsets = mesh.morphs.iter().flat_map(|morph| [&morph.positions, &morph.normals]);
    mesh.tangents.get(one) == mesh.tangents.get(other)
        && mesh.second_uvs.get(one) == mesh.second_uvs.get(other)
        && mesh.colors.get(one) == mesh.colors.get(other)
        && mesh.influences.get(one) == mesh.influences.get(other)
        && offsets.all(|offsets| offsets.get(one) == offsets.get(other))
}
