//! A prim's `xformOpOrder` as one matrix, at any time.

use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4};

use super::{Context, prim::Prim, track::Track};
use crate::error::Result;

const INVERT: &str = "!invert!";

pub(super) struct Stack<'a> {
    prim: &'a Prim,
    /// Each as the order names it.
    steps: Vec<(String, Track)>,
    /// Whether it ignores its ancestors' transforms.
    pub(super) is_absolute: bool,
}

impl<'a> Stack<'a> {
    pub(super) fn read(prim: &'a Prim) -> Result<Self> {
        let mut stack = Self { prim, steps: Vec::new(), is_absolute: false };
        if matches!(prim.schema(), "" | "Scope") {
            return Ok(stack);
        }
        for step in prim.texts("xformOpOrder")? {
            if step == "!resetXformStack!" {
                stack = Self { prim, steps: Vec::new(), is_absolute: true };
            } else {
                let track = prim.track(step.strip_prefix(INVERT).unwrap_or(&step))?;
                stack.steps.push((step, track));
            }
        }
        Ok(stack)
    }

    /// Of the samples of all its steps, in no order.
    pub(super) fn times(&self) -> impl Iterator<Item = f64> {
        self.steps.iter().flat_map(|(_, track)| track.times()).copied()
    }

    pub(super) fn at(&self, context: &Context, time: f64) -> Result<DAffine3> {
        let mut product = DAffine3::IDENTITY;
        for (step, track) in &self.steps {
            let Some(numbers) = track.at(context, time)? else { continue };
            match step.split(':').nth(1).and_then(|kind| operation(kind, &numbers.flat)) {
                Some(matrix) if !step.starts_with(INVERT) => product *= matrix,
                Some(matrix) if matrix.matrix3.determinant() != 0.0 => product *= matrix.inverse(),
                _ => {
                    let path = self.prim.path();
                    context.warn(format!("{step} of {path} is left out, because it is not a valid transform"));
                }
            }
        }
        Ok(product)
    }

    /// The bytes that working it out once counts as.
    pub(super) fn cost(&self) -> usize {
        size_of::<DAffine3>() + size_of::<f64>() * self.steps.len()
    }
}

/// USD multiplies rows from the left, so its rows are glam's columns.
pub(super) fn matrix(rows: &[f64; 16]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array(rows))
}

/// From x, y, z and w, of any length.
pub(super) fn rotation(quaternion: [f64; 4]) -> DQuat {
    DQuat::from_vec4(DVec4::from_array(quaternion).normalize_or(DVec4::W))
}

fn operation(kind: &str, numbers: &[f64]) -> Option<DAffine3> {
    let (verb, axes) = kind.split_at(kind.find(['X', 'Y', 'Z']).unwrap_or(kind.len()));
    let axes: Vec<DVec3> = axes.chars().map(axis).collect::<Option<_>>()?;
    let turn = |axis: DVec3, degrees: f64| DAffine3::from_axis_angle(axis, degrees.to_radians());
    Some(match (verb, axes.as_slice(), numbers) {
        ("translate", [], &[x, y, z]) => DAffine3::from_translation(DVec3::new(x, y, z)),
        ("translate", &[axis], &[distance]) => DAffine3::from_translation(axis * distance),
        ("scale", [], &[x, y, z]) => DAffine3::from_scale(DVec3::new(x, y, z)),
        ("scale", &[axis], &[factor]) => DAffine3::from_scale(DVec3::ONE - axis + axis * factor),
        ("rotate", &[axis], &[degrees]) => turn(axis, degrees),
        // The angles are about X, Y and Z whatever the order, which names the first turn first.
        ("rotate", &[first, second, third], &[x, y, z]) => {
            let about = |axis: DVec3| turn(axis, axis.dot(DVec3::new(x, y, z)));
            about(third) * about(second) * about(first)
        }
        ("orient", [], &[x, y, z, w]) => DAffine3::from_quat(rotation([x, y, z, w])),
        ("transform", [], _) => matrix(numbers.first_chunk()?),
        _ => return None,
    })
}

fn axis(letter: char) -> Option<DVec3> {
    "XYZ".find(letter).map(|index| DVec3::AXES[index])
}
