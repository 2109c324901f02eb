//! A `Transform` as xform ops. Weft writes three, and reads any.

use glam::{DAffine3, DMat4, DQuat, DVec3};
use weft_format::schema::{self, ComponentId::Transform as ID, Transform};

use super::{Reading, Rest, Sheet, Slot, attribute};
use crate::{
    SyntaxError,
    syntax::{Prim, Property, Value},
};

const OPS: &[&str] = &["xformOp:translate", "xformOp:rotateXYZ", "xformOp:scale"];
/// Each has the precision that USD's `XformCommonAPI` insists on.
const DECLARATIONS: [&str; 3] = ["double3 xformOp:translate", "float3 xformOp:rotateXYZ", "float3 xformOp:scale"];
const FIELDS: [&[&str]; 3] = [&["translation"], &["rotation"], &["scale"]];
const ORDER: &str = "uniform token[] xformOpOrder";

pub(super) fn write(sheet: &mut Sheet, transform: &Transform) {
    let mut section = sheet.section(ID, Slot::Own);
    for (index, value) in [transform.translation, transform.rotation, transform.scale].into_iter().enumerate() {
        section.home(DECLARATIONS[index], value, FIELDS[index]);
    }
    section.set(ORDER, OPS);
}

/// Lets a prim keep its pose while its payload, which says the rest, is not loaded.
pub(crate) fn declare_ops(prim: &mut Prim) {
    let ops = DECLARATIONS.map(|declaration| Property { value: None, ..attribute(declaration, false) });
    for property in ops.into_iter().chain([attribute(ORDER, OPS)]) {
        if prim.properties.iter().all(|own| own.name != property.name) {
            prim.properties.push(property);
        }
    }
}

pub(super) fn read(prim: &mut Prim, reading: &mut Reading) -> Result<(), SyntaxError> {
    let order =
        prim.properties.iter().find(|it| it.name == "xformOpOrder").and_then(|it| Some((it.line, it.value.clone()?)));
    let listed: Vec<&str> =
        order.as_ref().map_or(OPS.into(), |(_, ops)| ops.items().iter().filter_map(Value::as_text).collect());
    let line = order.as_ref().map_or(prim.line, |(line, _)| *line);
    let mut usual = OPS.iter();
    let is_usual = listed.iter().all(|op| usual.any(|usual| usual == op));
    let matrices = || listed.iter().map(|op| evaluate(prim, op));
    let matrix = (!is_usual).then(|| matrices().try_fold(DAffine3::IDENTITY, |outer, op| Some(outer * op?)));

    for (op, field) in OPS.iter().zip(FIELDS) {
        if listed.contains(op) {
            reading.take(prim, op, ID, field[0])?;
        } else {
            prim.take(op);
        }
    }
    match matrix {
        // What cannot be evaluated, such as an animated op, stays as it is for the tools that can.
        Some(None) => {}
        None => drop(prim.take("xformOpOrder")),
        Some(Some(matrix)) => {
            listed.iter().chain(&["xformOpOrder"]).for_each(|name| drop(prim.take(name)));
            set(reading, &matrix, line)?;
        }
    }
    Ok(())
}

pub(super) fn set(reading: &mut Reading, matrix: &DAffine3, line: usize) -> Result<(), SyntaxError> {
    let nearest @ Transform { translation, rotation, scale } = Transform::from_matrix(matrix);
    if !nearest.matrix().matrix3.abs_diff_eq(matrix.matrix3, 1e-5 * scale.abs().max_element()) {
        reading
            .warnings
            .push(SyntaxError { line, message: "an entity cannot be sheared, so this one changes shape".into() });
    }
    let mut fields = FIELDS.into_iter().zip([translation, rotation, scale]);
    fields.try_for_each(|(field, value)| reading.set(ID, field[0], schema::Value::Vector(value.into()), line))
}

/// `None` for an op that has no plain value here.
fn evaluate(prim: &Prim, op: &str) -> Option<DAffine3> {
    let name = op.trim_start_matches("!invert!");
    let value = prim.properties.iter().find(|it| it.name == name).and_then(|it| it.value.as_ref());
    let Some(value) = value else { return OPS.contains(&name).then_some(DAffine3::IDENTITY) };
    let axis = |letter| ["X", "Y", "Z"].iter().position(|axis| *axis == letter);
    let turn = |axis: usize, degrees: f64| DAffine3::from_axis_angle(DVec3::AXES[axis], degrees.to_radians());
    let matrix = match name.split(':').nth(1)? {
        "translate" => DAffine3::from_translation(value.as_numbers()?.into()),
        "scale" => DAffine3::from_scale(value.as_numbers()?.into()),
        "orient" => {
            value.as_numbers().map(|[w, x, y, z]| DAffine3::from_quat(DQuat::from_xyzw(x, y, z, w).normalize()))?
        }
        "transform" => {
            let Value::Tuple(rows) = value else { return None };
            let rows: Vec<[f64; 4]> = rows.iter().filter_map(Value::as_numbers).collect();
            DAffine3::from_mat4(DMat4::from_cols_array_2d(&rows.try_into().ok()?))
        }
        kind => match kind.strip_prefix("rotate")? {
            letter if letter.len() == 1 => turn(axis(letter)?, value.as_number()?),
            letters => {
                let angles: [f64; 3] = value.as_numbers()?;
                let mut axes = letters.split_inclusive(|_| true).map(axis);
                axes.try_fold(DAffine3::IDENTITY, |first, axis| Some(turn(axis?, angles[axis?]) * first))?
            }
        },
    };
    Some(if name == op { matrix } else { matrix.inverse() })
}
