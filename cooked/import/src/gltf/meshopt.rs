//! `EXT_meshopt_compression` and `KHR_meshopt_compression`: buffer views that are compressed one by one.
//!
//! The C++ decoders check the stream, but only assert their arguments, and a failed assertion ends the process.

use super::json::{Meshopt, MeshoptFilter, MeshoptMode};
use crate::{
    error::{Problem, Result},
    limits::Budget,
};

/// The densest stream spends two bits on one byte of each of 256 vertices.
const LARGEST_RATIO: usize = 1024;

/// The bytes of buffer view `view`.
pub(super) fn decode(view: usize, json: &Meshopt, stream: &[u8], memory: &Budget) -> Result<Vec<u8>> {
    let damaged =
        |cause: &str| Problem::Malformed(format!("the meshopt data in buffer view {view} is damaged: {cause}"));
    check(json, stream).map_err(damaged)?;
    let (count, stride) = (json.count, json.byte_stride);
    // The decoder's elements, and then their bytes.
    memory.reserve::<[u8; 2]>(count.saturating_mul(stride))?;
    let decoded = match (json.mode, stride) {
        (MeshoptMode::Attributes, _) => ATTRIBUTE_DECODERS[stride / 4 - 1](stream, count),
        (MeshoptMode::Triangles, 2) => meshopt::decode_index_buffer::<u16>(stream, count).map(short_bytes),
        (MeshoptMode::Triangles, _) => meshopt::decode_index_buffer::<u32>(stream, count).map(word_bytes),
        (MeshoptMode::Indices, 2) => meshopt::decode_index_sequence::<u16>(stream, count).map(short_bytes),
        (MeshoptMode::Indices, _) => meshopt::decode_index_sequence::<u32>(stream, count).map(word_bytes),
    };
    let mut bytes = decoded.map_err(|error| match error {
        meshopt::Error::Native(-1) => damaged("its header is not of a known version"),
        _ => damaged("its length does not match its elements"),
    })?;
    unfilter(json.filter, stride, &mut bytes);
    Ok(bytes)
}

fn check(json: &Meshopt, stream: &[u8]) -> Result<(), &'static str> {
    let (count, stride) = (json.count, json.byte_stride);
    let suits_mode = match json.mode {
        MeshoptMode::Attributes => (4..=256).contains(&stride) && stride.is_multiple_of(4),
        MeshoptMode::Triangles | MeshoptMode::Indices => matches!(stride, 2 | 4),
    };
    if !suits_mode {
        return Err("its stride does not suit its mode");
    }
    let suits_filter = match (json.mode, json.filter) {
        (_, MeshoptFilter::None) | (MeshoptMode::Attributes, MeshoptFilter::Exponential) => true,
        (MeshoptMode::Attributes, MeshoptFilter::Octahedral | MeshoptFilter::Color) => matches!(stride, 4 | 8),
        (MeshoptMode::Attributes, MeshoptFilter::Quaternion) => stride == 8,
        (MeshoptMode::Triangles | MeshoptMode::Indices, _) => false,
    };
    if !suits_filter {
        return Err("its filter does not suit its mode and stride");
    }
    if matches!(json.mode, MeshoptMode::Triangles) && !count.is_multiple_of(3) {
        return Err("its indices are not whole triangles");
    }
    if count == 0 {
        return Err("it has no elements");
    }
    if count.saturating_mul(stride) > stream.len().saturating_mul(LARGEST_RATIO) {
        return Err("it declares more elements than it can hold");
    }
    Ok(())
}

type AttributeDecoder = fn(&[u8], usize) -> meshopt::Result<Vec<u8>>;

macro_rules! attribute_decoders {
    ($($words:literal)*) => { [$(attributes::<$words> as AttributeDecoder),*] };
}

/// The safe decoder takes the stride from a type, so each stride that the format allows needs its own.
const ATTRIBUTE_DECODERS: [AttributeDecoder; 64] = attribute_decoders!(
    1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
    33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64
);

/// Arrays of more than 32 items have no `Default`, which the decoder asks for.
#[derive(Clone)]
#[repr(transparent)]
struct Element<const WORDS: usize>([[u8; 4]; WORDS]);

impl<const WORDS: usize> Default for Element<WORDS> {
    fn default() -> Self {
        Self([[0; 4]; WORDS])
    }
}

fn attributes<const WORDS: usize>(stream: &[u8], count: usize) -> meshopt::Result<Vec<u8>> {
    let elements = meshopt::decode_vertex_buffer::<Element<WORDS>>(stream, count)?;
    let mut bytes = Vec::with_capacity(count * WORDS * 4);
    for element in &elements {
        bytes.extend_from_slice(element.0.as_flattened());
    }
    Ok(bytes)
}

fn short_bytes(indices: Vec<u16>) -> Vec<u8> {
    indices.into_iter().flat_map(u16::to_le_bytes).collect()
}

fn word_bytes(indices: Vec<u32>) -> Vec<u8> {
    indices.into_iter().flat_map(u32::to_le_bytes).collect()
}

fn unfilter(filter: MeshoptFilter, stride: usize, bytes: &mut [u8]) {
    use meshopt::{decode_filter_color, decode_filter_exp, decode_filter_oct, decode_filter_quat};

    match (filter, stride) {
        (MeshoptFilter::None, _) => {}
        (MeshoptFilter::Octahedral, 4) => decode_filter_oct::<u8>(bytes.as_chunks_mut::<4>().0),
        (MeshoptFilter::Octahedral, _) => apply(bytes, i16::from_le_bytes, i16::to_le_bytes, decode_filter_oct::<i16>),
        (MeshoptFilter::Quaternion, _) => apply(bytes, i16::from_le_bytes, i16::to_le_bytes, decode_filter_quat),
        (MeshoptFilter::Exponential, _) => apply(bytes, u32::from_le_bytes, u32::to_le_bytes, decode_filter_exp::<1>),
        (MeshoptFilter::Color, 4) => decode_filter_color::<u8>(bytes.as_chunks_mut::<4>().0),
        (MeshoptFilter::Color, _) => apply(bytes, u16::from_le_bytes, u16::to_le_bytes, decode_filter_color::<u16>),
    }
}

/// Runs a filter on an aligned copy, which takes the room that the decoder's elements had.
fn apply<T, const SIZE: usize, const WIDTH: usize>(
    bytes: &mut [u8],
    read: fn([u8; SIZE]) -> T,
    write: fn(T) -> [u8; SIZE],
    filter: fn(&mut [[T; WIDTH]]),
) {
    let (components, _) = bytes.as_chunks_mut::<SIZE>();
    let mut numbers: Vec<T> = components.iter().copied().map(read).collect();
    filter(numbers.as_chunks_mut::<WIDTH>().0);
    for (component, number) in components.iter_mut().zip(numbers) {
        *component = write(number);
    }
}
