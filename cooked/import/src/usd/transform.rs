//! A prim's `xformOpOrder` as one matrix.

use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4};

use super::{Context, prim::Prim};
use crate::error::Result;

pub(super) struct Local {
    pub(super) matrix: DAffine3,
    /// Whether it ignores its ancestors' transforms.
    pub(super) is_absolute: bool,
}

pub(super) fn local(context: &Context, prim: &Prim) -> Result<Local> {
    let mut local = Local { matrix: DAffine3::IDENTITY, is_absolute: false };
    if matches!(prim.schema(), "" | "Scope") {
        return Ok(local);
    }
    for step in prim.texts("xformOpOrder")? {
        if step == "!resetXformStack!" {
            local = Local { matrix: DAffine3::IDENTITY, is_absolute: true };
            continue;
        }
        let inverted = step.strip_prefix("!invert!");
        let name = inverted.unwrap_or(&step);
        let Some(numbers) = prim.numbers(name)? else { continue };
        match name.split(':').nth(1).and_then(|kind| operation(kind, &numbers.flat)) {
            Some(matrix) if inverted.is_none() => local.matrix *= matrix,
            Some(matrix) if matrix.matrix3.determinant() != 0.0 => local.matrix *= matrix.inverse(),
            _ => context.warn(format!("{step} of {} is left out, because it is not a valid transform", prim.path())),
        }
    }
    Ok(local)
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
        // USD multiplies rows from the left, so its rows are glam's columns.
        ("transform", [], _) => DAffine3::from_mat4(DMat4::from_cols_array(numbers.first_chunk::<16>()?)),
        _ => return None,
    })
}

fn axis(letter: char) -> Option<DVec3> {
    "XYZ".find(letter).map(|index| DVec3::AXES[index])
}
