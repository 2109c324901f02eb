//! The types of attributes, and the values that fit each.

use std::fmt::{self, Display, Formatter};

use weft_format::did_you_mean;

use super::{Value, can_spell_asset};

#[derive(Clone, Copy, PartialEq)]
enum Scalar {
    Bool,
    /// The least and the greatest.
    Integer(i64, u64),
    /// A float or a half.
    Single,
    Double,
    Text,
    Asset,
    Opaque,
}

const INT: Scalar = Scalar::Integer(i32::MIN as i64, i32::MAX as u64);

/// A scalar, the sizes of the tuples around it, the names of that type, and the old names that USD still reads.
type Family = (Scalar, &'static [usize], &'static [&'static str], &'static [&'static str]);

const FAMILIES: &[Family] = &[
    (Scalar::Double, &[], &["double", "timecode", "duration"], &[]),
    (Scalar::Double, &[2], &["double2", "texCoord2d"], &["Vec2d"]),
    (Scalar::Double, &[3], &["double3", "color3d", "texCoord3d"], &["Vec3d", "Color"]),
    (Scalar::Double, &[3], &["point3d", "normal3d", "vector3d"], &["Point", "Normal", "Vector"]),
    (Scalar::Double, &[4], &["double4", "color4d", "quatd"], &["Vec4d", "Quatd"]),
    (Scalar::Text, &[], &["string", "token", "pathExpression"], &[]),
    (Scalar::Bool, &[], &["bool"], &[]),
    (Scalar::Asset, &[], &["asset"], &[]),
    (Scalar::Single, &[], &["float", "half"], &[]),
    (Scalar::Single, &[2], &["float2", "half2", "texCoord2f", "texCoord2h"], &["Vec2f", "Vec2h"]),
    (Scalar::Single, &[3], &["float3", "color3f", "texCoord3f"], &["Vec3f", "ColorFloat"]),
    (Scalar::Single, &[3], &["point3f", "normal3f", "vector3f"], &["PointFloat", "NormalFloat", "VectorFloat"]),
    (Scalar::Single, &[3], &["half3", "color3h", "texCoord3h", "point3h", "normal3h", "vector3h"], &["Vec3h"]),
    (Scalar::Single, &[4], &["float4", "color4f", "quatf"], &["Vec4f", "Quatf"]),
    (Scalar::Single, &[4], &["half4", "color4h", "quath"], &["Vec4h", "Quath"]),
    (INT, &[], &["int"], &[]),
    (INT, &[2], &["int2"], &["Vec2i"]),
    (INT, &[3], &["int3"], &["Vec3i"]),
    (INT, &[4], &["int4"], &["Vec4i"]),
    (Scalar::Integer(i64::MIN, i64::MAX as u64), &[], &["int64"], &[]),
    (Scalar::Integer(0, u8::MAX as u64), &[], &["uchar"], &[]),
    (Scalar::Integer(0, u32::MAX as u64), &[], &["uint"], &[]),
    (Scalar::Integer(0, u64::MAX), &[], &["uint64"], &[]),
    (Scalar::Double, &[2, 2], &["matrix2d"], &["Matrix2d"]),
    (Scalar::Double, &[3, 3], &["matrix3d"], &["Matrix3d"]),
    (Scalar::Double, &[4, 4], &["matrix4d", "frame4d"], &["Matrix4d", "Frame"]),
    (Scalar::Opaque, &[], &["opaque", "group"], &[]),
];

/// Displays as a description of the values that fit.
#[derive(Clone, Copy)]
pub(super) struct ValueType {
    scalar: Scalar,
    sizes: &'static [usize],
    pub(super) is_array: bool,
}

impl ValueType {
    pub(super) fn named(kind: &str) -> Result<Self, String> {
        let element = kind.strip_suffix("[]").unwrap_or(kind);
        match FAMILIES.iter().find(|(_, _, names, old)| names.iter().chain(*old).any(|&name| name == element)) {
            Some(&(scalar, sizes, ..)) => Ok(Self { scalar, sizes, is_array: element.len() < kind.len() }),
            None => {
                let names = FAMILIES.iter().flat_map(|family| family.2);
                Err(format!("\"{element:.64}\" is not a type{}", did_you_mean(element, names)))
            }
        }
    }

    pub(super) fn takes_splines(self) -> bool {
        matches!(self.scalar, Scalar::Single | Scalar::Double) && self.sizes.is_empty() && !self.is_array
    }

    /// Makes the value what USD would read it as, or says that the one called `name` does not fit.
    pub(super) fn conform(self, name: &str, value: &mut Value) -> Result<(), String> {
        let fits = match value {
            Value::List(items) if self.is_array => items.iter_mut().all(|item| self.scalar.conform(self.sizes, item)),
            _ => !self.is_array && self.scalar.conform(self.sizes, value),
        };
        if fits { Ok(()) } else { Err(format!("\"{name:.64}\" must be {self}")) }
    }
}

impl Scalar {
    fn conform(self, sizes: &[usize], value: &mut Value) -> bool {
        if let Some((&size, inner)) = sizes.split_first() {
            let Value::Tuple(items) = value else { return false };
            return items.len() == size && items.iter_mut().all(|item| self.conform(inner, item));
        }
        let converted = match (self, &*value) {
            (Self::Text, Value::Text(_)) | (Self::Asset, Value::Asset(_)) => return true,
            (Self::Asset, Value::Text(path)) if can_spell_asset(path) => Some(Value::Asset(path.to_string())),
            (Self::Bool, written) if written.as_bool().is_some() => return true,
            (Self::Bool, written) => truth(written).map(|truth| Value::Word(truth.to_string().into())),
            (Self::Integer(least, greatest), written) => integer(written, least, greatest),
            (Self::Single, written) => real(written).map(|number| Value::Number(round_to_single(number))),
            (Self::Double, written) => real(written).map(Value::Number),
            _ => None,
        };
        let Some(converted) = converted else { return false };
        *value = converted;
        true
    }
}

fn truth(value: &Value) -> Option<bool> {
    match value {
        Value::Number(number) => Some(*number != 0.0),
        Value::Word(word) | Value::Text(word) => match word.to_ascii_lowercase().as_str() {
            "true" | "yes" | "1" => Some(true),
            "false" | "no" | "0" => Some(false),
            _ => None,
        },
        _ => None,
    }
}

fn integer(value: &Value, least: i64, greatest: u64) -> Option<Value> {
    let range = i128::from(least)..=i128::from(greatest);
    match value {
        Value::Number(number) if number.is_finite() => {
            let whole = *number as i128;
            range.contains(&whole).then_some(Value::Number(whole as f64))
        }
        Value::Word(digits) => range.contains(&digits.parse::<i128>().ok()?).then(|| value.clone()),
        _ => None,
    }
}

fn real(value: &Value) -> Option<f64> {
    match value.as_text() {
        Some(text @ ("inf" | "-inf" | "nan")) => text.parse().ok(),
        _ => value.as_number(),
    }
}

/// The number that USD writes after holding this one as an `f32`: 0.1 stays 0.1, and 0.10000000149 becomes it.
pub(crate) fn round_to_single(number: f64) -> f64 {
    let is_small_integer = f64::from(number as i16) == number;
    if is_small_integer { number } else { format!("{:e}", number as f32).parse().unwrap_or(number) }
}

impl Display for ValueType {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        if self.is_array {
            formatter.write_str("a list in square brackets, each item being ")?;
        }
        match (self.sizes, self.scalar) {
            ([rows, columns], _) => write!(formatter, "{rows} rows of {columns} numbers, all in parentheses"),
            ([size], Scalar::Integer(..)) => write!(formatter, "{size} whole numbers in parentheses"),
            ([size], _) => write!(formatter, "{size} numbers in parentheses"),
            (_, Scalar::Bool) => formatter.write_str("true or false"),
            (_, Scalar::Integer(least, greatest)) => write!(formatter, "a whole number from {least} to {greatest}"),
            (_, Scalar::Single | Scalar::Double) => formatter.write_str("a number"),
            (_, Scalar::Text) => formatter.write_str("a string in quotes"),
            (_, Scalar::Asset) => formatter.write_str("an asset path, such as @./file.png@"),
            (_, Scalar::Opaque) => formatter.write_str("left without a value"),
        }
    }
}
