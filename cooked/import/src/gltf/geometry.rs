//! A primitive's corners and attributes, read the same way whether or not Draco holds them.

use std::{collections::BTreeMap, ops::RangeInclusive};

use super::{
    Input,
    accessor::{Accessor, Unpacked},
    draco::{self, Decoded},
    json::Primitive,
};
use crate::error::{Problem, Result};

pub(super) struct Geometry<'a> {
    pub(super) input: &'a Input<'a>,
    pub(super) primitive: &'a Primitive,
    unpacked: BTreeMap<String, Unpacked>,
}

impl<'a> Geometry<'a> {
    /// Also returns the corners of the triangles, if they were compressed with the attributes.
    pub(super) fn open(input: &'a Input<'a>, primitive: &'a Primitive) -> Result<(Self, Option<Vec<u32>>)> {
        let Some(compression) = &primitive.extensions.draco else {
            return Ok((Self { input, primitive, unpacked: BTreeMap::new() }, None));
        };
        let Decoded { corners, attributes } = draco::decode(input, primitive, compression)?;
        Ok((Self { input, primitive, unpacked: attributes }, Some(corners)))
    }

    pub(super) fn attribute(&self, name: &str, widths: RangeInclusive<usize>) -> Result<Option<Accessor<'_>>> {
        let Some(&index) = self.primitive.attributes.get(name) else { return Ok(None) };
        let compression = self.primitive.extensions.draco.as_ref();
        match self.unpacked.get(name) {
            Some(unpacked) => Accessor::over(self.input, index, widths, unpacked).map(Some),
            None if compression.is_some_and(|draco| draco.attributes.contains_key(name)) => {
                Err(Problem::Malformed(format!("the Draco data of {name} has a type that glTF does not allow")))
            }
            None => Accessor::open(self.input, index, widths).map(Some),
        }
    }
}
