//! The faces of a `Mesh` prim, and the triangles of each.

use std::{collections::HashSet, ops::Range};

use earcut::Earcut;
use glam::{DVec2, DVec3};

use super::{Context, prim::Prim, primvar::Corner};
use crate::error::{Problem, Result};

/// Every index in it is in range.
pub(super) struct Polygons {
    points: Vec<DVec3>,
    /// The point at each corner.
    corners: Vec<usize>,
    faces: Vec<Range<usize>>,
    holes: HashSet<usize>,
    is_left_handed: bool,
}

impl Polygons {
    /// `None` if it has no faces or, with a warning, if its arrays disagree.
    pub(super) fn read(context: &Context, prim: &Prim) -> Result<Option<Self>> {
        let (counts, corners) = (prim.indices("faceVertexCounts")?, prim.indices("faceVertexIndices")?);
        if corners.is_empty() {
            return Ok(None);
        }
        let points: Vec<DVec3> = prim.list::<3>("points")?.into_iter().map(DVec3::from_array).collect();
        context.memory.reserve::<DVec3>(points.len() + counts.len() + corners.len())?;
        let total = counts.iter().try_fold(0_usize, |total, &count| total.checked_add(count));
        if total != Some(corners.len()) || corners.iter().any(|&point| point >= points.len()) {
            context.warn(format!("the mesh {} is left out, because its faces and points disagree", prim.path()));
            return Ok(None);
        }
        if !corners.iter().all(|&point| points[point].as_vec3().is_finite()) {
            return Err(Problem::NotFinite(format!("the mesh {}", prim.path())));
        }
        let faces = counts.iter().scan(0_usize, |end, &count| {
            *end += count;
            Some(*end - count..*end)
        });
        Ok(Some(Self {
            points,
            corners,
            faces: faces.collect(),
            holes: prim.indices("holeIndices")?.into_iter().collect(),
            is_left_handed: prim.text("orientation")?.as_deref() == Some("leftHanded"),
        }))
    }

    /// The greatest index of each kind.
    pub(super) fn last(&self) -> Corner {
        Corner { face: self.faces.len() - 1, point: self.points.len() - 1, index: self.corners.len() - 1 }
    }

    pub(super) fn drawn(&self) -> impl Iterator<Item = usize> {
        (0..self.faces.len()).filter(|face| self.faces[*face].len() >= 3 && !self.holes.contains(face))
    }

    pub(super) fn corners(&self, face: usize) -> impl Iterator<Item = Corner> {
        self.faces[face].clone().map(move |index| Corner { face, point: self.corners[index], index })
    }

    pub(super) fn position(&self, corner: Corner) -> DVec3 {
        self.points[corner.point]
    }

    /// Points out of the front of a face, and is as long as twice its area.
    pub(super) fn area(&self, face: usize) -> DVec3 {
        let points = &self.corners[self.faces[face].clone()];
        let spoke = |point: usize| self.points[point] - self.points[points[0]];
        let area: DVec3 = points.windows(2).map(|edge| spoke(edge[0]).cross(spoke(edge[1]))).sum();
        if self.is_left_handed { -area } else { area }
    }

    /// Two fewer than a drawn face has corners, counter-clockwise from its front. They count from its first corner.
    pub(super) fn triangles(&self, face: usize) -> Vec<[usize; 3]> {
        let count = self.faces[face].len();
        let fan = |second: usize| if self.is_left_handed { [0, second + 1, second] } else { [0, second, second + 1] };
        match self.concave_outline(face) {
            Some(outline) => clip_ears(&outline),
            None => (1..count - 1).map(fan).collect(),
        }
    }

    /// The face as seen from its front, unless a fan covers it.
    fn concave_outline(&self, face: usize) -> Option<Vec<DVec2>> {
        let count = Some(self.faces[face].len()).filter(|&count| count > 3)?;
        let normal = self.area(face).try_normalize()?;
        let right = normal.any_orthonormal_vector();
        let up = normal.cross(right);
        let flatten = |point: DVec3| DVec2::new(point.dot(right), point.dot(up));
        let outline: Vec<DVec2> = self.corners(face).map(|corner| flatten(self.position(corner))).collect();
        let sense = if self.is_left_handed { -1.0 } else { 1.0 };
        let is_reflex = |first: usize| sense * turn(&outline, [first, (first + 1) % count, (first + 2) % count]) < 0.0;
        let is_concave = (0..count).any(is_reflex);
        is_concave.then_some(outline)
    }
}

fn clip_ears(outline: &[DVec2]) -> Vec<[usize; 3]> {
    let mut corners: Vec<usize> = Vec::new();
    Earcut::<f64>::new().earcut(outline.iter().map(|point| point.to_array()), &[], &mut corners);
    // Corners in a straight line get no triangle, so empty ones keep the count that every other tool gives.
    corners.resize(3 * (outline.len() - 2), 0);
    let wound = |&[first, second, third]: &[usize; 3]| {
        if turn(outline, [first, second, third]) < 0.0 { [first, third, second] } else { [first, second, third] }
    };
    corners.as_chunks::<3>().0.iter().map(wound).collect()
}

/// Positive if the three corners run counter-clockwise.
fn turn(outline: &[DVec2], corners: [usize; 3]) -> f64 {
    let [first, second, third] = corners.map(|corner| outline[corner]);
    (second - first).perp_dot(third - second)
}
