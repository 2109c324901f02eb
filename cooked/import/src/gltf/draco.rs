//! `KHR_draco_mesh_compression`: one stream holds a primitive's triangles and attributes.

use std::collections::BTreeMap;

use draco_core::{DataType, DecodeLimits, DecoderBuffer, ErrorKind, Mesh, MeshDecoder, PointAttribute, PointIndex};

use super::{
    Input,
    accessor::{Component, Unpacked},
    json::{Draco, Primitive},
};
use crate::{
    error::{Problem, Result, lookup},
    limits::Budget,
};

/// A face, and an estimate of its share of the decoder's corner tables.
const FACE_BYTES: u64 = 64;
/// The largest element of a vertex attribute: four floats.
const ELEMENT_BYTES: u64 = 16;

pub(super) struct Decoded {
    /// Always a list of triangles, whatever the primitive's mode.
    pub(super) corners: Vec<u32>,
    pub(super) attributes: BTreeMap<String, Unpacked>,
}

pub(super) fn decode(input: &Input, primitive: &Primitive, draco: &Draco) -> Result<Decoded> {
    let view = draco.buffer_view;
    let damaged = |cause: &str| Problem::Malformed(format!("the Draco data in buffer view {view} is damaged: {cause}"));
    let stream = input.buffers.view(view)?.bytes;
    // Many primitives may share one stream, and each reading of it takes time.
    input.memory.reserve::<u8>(stream.len())?;
    let mut buffer = DecoderBuffer::new(stream).with_limits(reserve(input, primitive, draco)?);
    let mut mesh = Mesh::new();
    MeshDecoder::new().decode(&mut buffer, &mut mesh).map_err(|error| match error.kind() {
        ErrorKind::LimitExceeded => damaged("it holds more than its accessors declare"),
        _ => damaged(&error.to_string()),
    })?;

    let count = u32::try_from(mesh.num_points()).map_err(|_| damaged("it has too many vertices"))?;
    let mut attributes = BTreeMap::new();
    for (name, &id) in &draco.attributes {
        let attribute = mesh.attribute_by_unique_id(id).ok_or_else(|| damaged(&format!("it lacks {name}")))?;
        // An application's own attribute may be of any type. One that is drawn with is refused when it is opened.
        let Some(component) = component(attribute.data_type()) else { continue };
        let unpacked = unpack(attribute, component, count, &input.memory)?;
        attributes.insert(name.clone(), unpacked.ok_or_else(|| damaged(&format!("a vertex has no {name}")))?);
    }
    input.memory.reserve::<[u32; 3]>(mesh.num_faces())?;
    Ok(Decoded { corners: mesh.faces().iter().flatten().map(|point| point.0).collect(), attributes })
}

/// Pays for what the accessors declare, and returns the limits that hold the decoder to it.
fn reserve(input: &Input, primitive: &Primitive, draco: &Draco) -> Result<DecodeLimits> {
    let count = |index: usize| lookup(&input.document.accessors, "accessor", index).map(|json| u64::from(json.count));
    let declared = primitive.attributes.get("POSITION").map_or(Ok(0), |&index| count(index))?;
    // Draco splits vertices along seams, and some exporters write the count from before that.
    let points = 2 * declared;
    let faces = match (primitive.indices, primitive.mode) {
        (Some(indices), Some(4) | None) => count(indices)? / 3,
        (Some(indices), _) => count(indices)?,
        (None, _) => points,
    };
    let attributes = draco.attributes.len().max(primitive.attributes.len()) as u64;
    let bytes = (points * ELEMENT_BYTES).saturating_mul(attributes);
    input.memory.spend(bytes.saturating_add(faces * FACE_BYTES))?;
    Ok(DecodeLimits::default().with_max_points(points).with_max_faces(faces).with_max_decoded_bytes(bytes))
}

/// Gives each vertex its own copy of the values that Draco shares. `None` if a vertex has no value.
fn unpack(attribute: &PointAttribute, component: Component, count: u32, memory: &Budget) -> Result<Option<Unpacked>> {
    let width = usize::from(attribute.num_components());
    let size = width * component.size();
    if size == 0 {
        return Ok(None);
    }
    let length = size.saturating_mul(count as usize);
    memory.reserve::<u8>(length)?;
    let (values, stride) = (attribute.buffer().data(), attribute.byte_stride() as usize);
    let mut bytes = Vec::with_capacity(length);
    for point in 0..count {
        let start = stride.saturating_mul(attribute.mapped_index(PointIndex(point)).0 as usize);
        let Some(value) = values.get(start..).and_then(|rest| rest.get(..size)) else { return Ok(None) };
        bytes.extend_from_slice(value);
    }
    Ok(Some(Unpacked { component, normalized: attribute.normalized(), width, count, bytes }))
}

fn component(data_type: DataType) -> Option<Component> {
    match data_type {
        DataType::Int8 => Some(Component::I8),
        DataType::Uint8 => Some(Component::U8),
        DataType::Int16 => Some(Component::I16),
        DataType::Uint16 => Some(Component::U16),
        DataType::Uint32 => Some(Component::U32),
        DataType::Float32 => Some(Component::F32),
        _ => None,
    }
}
