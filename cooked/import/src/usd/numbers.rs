//! Any numeric value as plain numbers. Files mix precisions freely, and time samples in text lose their type.

use std::array;

use openusd::sdf::Value;

#[derive(Clone)]
pub(super) struct Numbers {
    /// How many numbers make one element. A quaternion is x, y, z and w.
    width: usize,
    pub(super) flat: Vec<f64>,
}

macro_rules! tuples {
    ($items:expr, $($field:ident)+) => {
        Numbers::from_tuples($items.iter().map(|item| [$(f64::from(item.$field)),+]))
    };
}

impl Numbers {
    pub(super) fn of(value: Value) -> Option<Self> {
        Some(match value {
            Value::Bool(flag) => Self::from_scalars([u8::from(flag)]),
            Value::Int(number) => Self::from_scalars([number]),
            Value::Int64(number) => Self::from_scalars([number as f64]),
            Value::Half(number) => Self::from_scalars([number]),
            Value::Float(number) => Self::from_scalars([number]),
            Value::Double(number) => Self::from_scalars([number]),
            Value::IntVec(numbers) => Self::from_scalars(numbers),
            Value::UintVec(numbers) => Self::from_scalars(numbers),
            Value::Int64Vec(numbers) => Self::from_scalars(numbers.into_iter().map(|number| number as f64)),
            Value::Int64ListOp(list) => Self::from_scalars(list.iter().map(|&number| number as f64)),
            Value::HalfVec(numbers) => Self::from_scalars(numbers),
            Value::FloatVec(numbers) => Self::from_scalars(numbers),
            Value::DoubleVec(numbers) => Self::from_scalars(numbers),
            Value::Vec2h(vector) => tuples!([vector], x y),
            Value::Vec2f(vector) => tuples!([vector], x y),
            Value::Vec2d(vector) => tuples!([vector], x y),
            Value::Vec2hVec(vectors) => tuples!(vectors, x y),
            Value::Vec2fVec(vectors) => tuples!(vectors, x y),
            Value::Vec2dVec(vectors) => tuples!(vectors, x y),
            Value::Vec3h(vector) => tuples!([vector], x y z),
            Value::Vec3f(vector) => tuples!([vector], x y z),
            Value::Vec3d(vector) => tuples!([vector], x y z),
            Value::Vec3hVec(vectors) => tuples!(vectors, x y z),
            Value::Vec3fVec(vectors) => tuples!(vectors, x y z),
            Value::Vec3dVec(vectors) => tuples!(vectors, x y z),
            Value::Vec4h(vector) => tuples!([vector], x y z w),
            Value::Vec4f(vector) => tuples!([vector], x y z w),
            Value::Vec4d(vector) => tuples!([vector], x y z w),
            Value::Vec4hVec(vectors) => tuples!(vectors, x y z w),
            Value::Vec4fVec(vectors) => tuples!(vectors, x y z w),
            Value::Vec4dVec(vectors) => tuples!(vectors, x y z w),
            Value::Quath(rotation) => tuples!([rotation], x y z w),
            Value::Quatf(rotation) => tuples!([rotation], x y z w),
            Value::Quatd(rotation) => tuples!([rotation], x y z w),
            Value::QuathVec(rotations) => tuples!(rotations, x y z w),
            Value::QuatfVec(rotations) => tuples!(rotations, x y z w),
            Value::QuatdVec(rotations) => tuples!(rotations, x y z w),
            Value::Matrix4d(matrix) => Self::from_tuples([matrix.0].into_iter()),
            Value::Matrix4dVec(matrices) => Self::from_tuples(matrices.into_iter().map(|matrix| matrix.0)),
            _ => return None,
        })
    }

    /// The first `N` numbers of each element. Narrower elements give nothing.
    pub(super) fn elements<const N: usize>(&self) -> Vec<[f64; N]> {
        let elements = self.flat.chunks_exact(self.width).filter(|element| element.len() >= N);
        elements.map(|element| array::from_fn(|index| element[index])).collect()
    }

    fn from_scalars<T: Into<f64>>(scalars: impl IntoIterator<Item = T>) -> Self {
        Self { width: 1, flat: scalars.into_iter().map(Into::into).collect() }
    }

    fn from_tuples<const N: usize>(tuples: impl Iterator<Item = [f64; N]>) -> Self {
        Self { width: N, flat: tuples.flatten().collect() }
    }
}
