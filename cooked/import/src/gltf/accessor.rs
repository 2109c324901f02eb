//! The one reader of typed data: packed or interleaved, sparse, quantised.
//!
//! Elements are read by position, so primitives that share a large accessor each pay only for what they draw.

use std::{collections::BTreeMap, ops::RangeInclusive};

use super::{
    Input,
    buffers::View,
    json::{Attributes, Sparse},
};
use crate::{
    error::{Problem, Result, lookup},
    limits::Budget,
};

pub(super) struct Accessor<'a> {
    index: usize,
    count: u32,
    component: Component,
    normalized: bool,
    /// How many components an element has.
    width: usize,
    /// Without it, elements are zero.
    dense: Option<Elements<'a>>,
    sparse: BTreeMap<u32, &'a [u8]>,
    memory: &'a Budget,
}

/// Packed elements that a decoder made, in place of an accessor's own.
pub(super) struct Unpacked {
    pub(super) component: Component,
    pub(super) normalized: bool,
    pub(super) width: usize,
    pub(super) count: u32,
    pub(super) bytes: Vec<u8>,
}

impl<'a> Accessor<'a> {
    /// Opens an accessor whose elements must have one of these numbers of components.
    pub(super) fn open(input: &'a Input<'_>, index: usize, widths: RangeInclusive<usize>) -> Result<Self> {
        let accessor = Self::open_for_selection(input, index, widths)?;
        // Zeros take no room in the file, but they only ever go with an accessor that does.
        if accessor.dense.is_none() && accessor.count as usize > input.buffers.total_bytes() {
            return Err(overrun(index, accessor.count));
        }
        Ok(accessor)
    }

    /// For a reader that never goes by the count, which may be any number of zeros.
    pub(super) fn open_for_selection(
        input: &'a Input<'_>,
        index: usize,
        widths: RangeInclusive<usize>,
    ) -> Result<Self> {
        let json = lookup(&input.document.accessors, "accessor", index)?;
        let component = Component::from_code(json.component_type).ok_or_else(|| wrong_type(index))?;
        let width = width(&json.shape).filter(|width| widths.contains(width)).ok_or_else(|| wrong_type(index))?;
        let dense = match json.buffer_view {
            Some(view) => {
                let view = input.buffers.view(view)?;
                let elements = Elements::new(view, json.byte_offset, component.size() * width, json.count);
                Some(elements.ok_or_else(|| overrun(index, json.count))?)
            }
            None => None,
        };
        let mut accessor = Self {
            index,
            count: json.count,
            component,
            normalized: json.normalized,
            width,
            dense,
            sparse: BTreeMap::new(),
            memory: &input.memory,
        };
        if let Some(sparse) = &json.sparse {
            accessor.substitute(input, sparse)?;
        }
        Ok(accessor)
    }

    /// The count and the type are the decoder's, because exporters write those from before compression.
    pub(super) fn over(
        input: &'a Input<'_>,
        index: usize,
        widths: RangeInclusive<usize>,
        unpacked: &'a Unpacked,
    ) -> Result<Self> {
        let json = lookup(&input.document.accessors, "accessor", index)?;
        let &Unpacked { component, width, count, .. } = unpacked;
        if !widths.contains(&width) {
            return Err(wrong_type(index));
        }
        let expects_floats = matches!(Component::from_code(json.component_type), Some(Component::F32));
        let view = View { bytes: &unpacked.bytes, stride: None };
        let elements = Elements::new(view, 0, component.size() * width, count).ok_or_else(|| overrun(index, count))?;
        let mut accessor = Self {
            index,
            count,
            component,
            normalized: json.normalized || (expects_floats && unpacked.normalized),
            width,
            dense: Some(elements),
            sparse: BTreeMap::new(),
            memory: &input.memory,
        };
        if let Some(sparse) = &json.sparse {
            accessor.substitute(input, sparse)?;
        }
        Ok(accessor)
    }

    pub(super) fn attribute(
        input: &'a Input<'_>,
        attributes: &Attributes,
        name: &str,
        widths: RangeInclusive<usize>,
    ) -> Result<Option<Self>> {
        attributes.get(name).map(|&index| Self::open(input, index, widths)).transpose()
    }

    pub(super) fn count(&self) -> u32 {
        self.count
    }

    /// One finite element. Components that it lacks are 1, as the alpha of an RGB colour is.
    pub(super) fn get<const N: usize>(&self, position: u32) -> Result<[f32; N]> {
        let mut element = [1.0; N];
        let bytes = self.bytes(position)?;
        for (number, bytes) in element.iter_mut().zip(bytes.chunks_exact(self.component.size())) {
            *number = self.component.number(bytes, self.normalized);
        }
        let finite = element.iter().all(|number| number.is_finite());
        if finite { Ok(element) } else { Err(Problem::NotFinite(format!("accessor {}", self.index))) }
    }

    pub(super) fn select<const N: usize, T: From<[f32; N]>>(&self, positions: &[u32]) -> Result<Vec<T>> {
        self.memory.reserve::<T>(positions.len())?;
        positions.iter().map(|&position| self.get::<N>(position).map(T::from)).collect()
    }

    /// The components of every element in turn.
    pub(super) fn numbers<const N: usize>(&self) -> Result<Vec<f32>> {
        self.memory.reserve::<[f32; N]>(self.count as usize)?;
        let elements: Result<Vec<[f32; N]>> = (0..self.count).map(|position| self.get::<N>(position)).collect();
        elements.map(Vec::into_flattened)
    }

    /// Every element of a scalar accessor, exactly: floats cannot hold large indices.
    pub(super) fn indices(&self) -> Result<Vec<u32>> {
        if !self.component.is_unsigned() {
            return Err(wrong_type(self.index));
        }
        self.memory.reserve::<u32>(self.count as usize)?;
        (0..self.count).map(|position| self.bytes(position).map(little_endian)).collect()
    }

    fn bytes(&self, position: u32) -> Result<&'a [u8]> {
        const LARGEST_ELEMENT: &[u8] = &[0; 16 * 4];
        if position >= self.count {
            let Self { index, count, .. } = self;
            let message = format!("index {position} is out of range for accessor {index}, which has {count} elements");
            return Err(Problem::Malformed(message));
        }
        Ok(match (self.sparse.get(&position), &self.dense) {
            (Some(&substitute), _) => substitute,
            (None, Some(dense)) => dense.get(position),
            (None, None) => &LARGEST_ELEMENT[..self.element_size()],
        })
    }

    fn substitute(&mut self, input: &'a Input<'_>, sparse: &Sparse) -> Result<()> {
        let Sparse { count, indices, values } = sparse;
        let index = self.index;
        let component = Component::from_code(indices.component_type).filter(|component| component.is_unsigned());
        let component = component.ok_or_else(|| wrong_type(index))?;
        let elements = |view: usize, offset: usize, size: usize| -> Result<Elements<'a>> {
            Elements::new(input.buffers.view(view)?, offset, size, *count).ok_or_else(|| overrun(index, *count))
        };
        let positions = elements(indices.buffer_view, indices.byte_offset, component.size())?;
        let values = elements(values.buffer_view, values.byte_offset, self.element_size())?;
        self.memory.reserve::<(u32, &[u8])>(*count as usize)?;
        for entry in 0..*count {
            let position = little_endian(positions.get(entry));
            if position >= self.count {
                return Err(Problem::OutOfRange { kind: "sparse element", index: position as usize });
            }
            self.sparse.insert(position, values.get(entry));
        }
        Ok(())
    }

    fn element_size(&self) -> usize {
        self.component.size() * self.width
    }
}

/// Evenly spaced elements that are known to lie inside their view.
struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
    size: usize,
}

impl<'a> Elements<'a> {
    fn new(view: View<'a>, offset: usize, size: usize, count: u32) -> Option<Self> {
        let stride = view.stride.unwrap_or(size);
        let length = match count.checked_sub(1) {
            Some(last) => stride.checked_mul(last as usize)?.checked_add(size)?,
            None => 0,
        };
        Some(Self { bytes: view.bytes.get(offset..)?.get(..length)?, stride, size })
    }

    fn get(&self, position: u32) -> &'a [u8] {
        &self.bytes[position as usize * self.stride..][..self.size]
    }
}

#[derive(Clone, Copy)]
pub(super) enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn from_code(code: u32) -> Option<Self> {
        match code {
            5120 => Some(Self::I8),
            5121 => Some(Self::U8),
            5122 => Some(Self::I16),
            5123 => Some(Self::U16),
            5125 => Some(Self::U32),
            5126 => Some(Self::F32),
            _ => None,
        }
    }

    pub(super) fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    fn is_unsigned(self) -> bool {
        matches!(self, Self::U8 | Self::U16 | Self::U32)
    }

    fn number(self, bytes: &[u8], normalized: bool) -> f32 {
        let bits = little_endian(bytes);
        let (whole, largest) = match self {
            Self::I8 => (f32::from(bits as i8), f32::from(i8::MAX)),
            Self::U8 => (bits as f32, f32::from(u8::MAX)),
            Self::I16 => (f32::from(bits as i16), f32::from(i16::MAX)),
            Self::U16 => (bits as f32, f32::from(u16::MAX)),
            Self::U32 => (bits as f32, u32::MAX as f32),
            Self::F32 => return f32::from_bits(bits),
        };
        if normalized { (whole / largest).max(-1.0) } else { whole }
    }
}

fn width(shape: &str) -> Option<usize> {
    match shape {
        "SCALAR" => Some(1),
        "VEC2" => Some(2),
        "VEC3" => Some(3),
        "VEC4" => Some(4),
        "MAT4" => Some(16),
        _ => None,
    }
}

fn little_endian(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |bits, &byte| (bits << 8) | u32::from(byte))
}

fn wrong_type(index: usize) -> Problem {
    Problem::Malformed(format!("accessor {index} has the wrong type for its use"))
}

fn overrun(index: usize, count: u32) -> Problem {
    Problem::Malformed(format!("accessor {index} declares {count} elements, which is more than its data holds"))
}
