//! Hands bytes to ufbx under the crate's limits, and puts its failures into words.

use ufbx::{
    AllocatorOpts, BlobOpt, CoordinateAxes, ErrorType, FileFormat, IndexErrorHandling, InheritModeHandling, LoadOpts,
    MirrorAxis, SceneRoot, SpaceConversion,
};

use super::wavefront::{self, BYTE_ORDER_MARK, Libraries};
use crate::{
    error::{Problem, Result},
    limits::{MAX_DECODED_BYTES, MAX_NESTING},
    sources::has_extension,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    /// Enough to know which files the model refers to.
    References,
    Whole,
}

pub(super) struct Loaded {
    /// In metres, with Y up.
    pub(super) scene: SceneRoot,
    pub(super) libraries: Libraries,
}

/// `read` gives the file at a clean relative path, if there is one. ufbx itself is never allowed to open a file.
pub(super) fn load(
    name: &str,
    bytes: &[u8],
    detail: Detail,
    read: impl FnMut(&str) -> Result<Option<Vec<u8>>>,
) -> Result<Loaded> {
    if bytes.is_empty() {
        return Err(Problem::Malformed("it is empty".to_owned()));
    }
    if has_extension(name, "obj") {
        let text = wavefront::plain_text(bytes);
        let (libraries, materials) = wavefront::libraries(name, &text, read)?;
        // Only the libraries name textures.
        let text: &[u8] = if detail == Detail::Whole { &text[..] } else { b"\n".as_slice() };
        let options =
            LoadOpts { file_format: FileFormat::Obj, obj_mtl_data: BlobOpt::Owned(materials), ..options(detail) };
        return Ok(Loaded { scene: ufbx::load_memory(text, options).map_err(|error| explain(&error))?, libraries });
    }
    let bytes = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes);
    let options = LoadOpts { file_format: FileFormat::Fbx, ..options(detail) };
    let scene = ufbx::load_memory(bytes, options).map_err(|error| explain(&error))?;
    // To ufbx, text that is cut between two sections is a whole file whose objects are not connected.
    if scene.metadata.ascii && scene.metadata.version >= 6000 && !has_connections(bytes) {
        return Err(Problem::Truncated("the file".to_owned()));
    }
    Ok(Loaded { scene, libraries: Libraries::default() })
}

pub(super) fn allocator() -> AllocatorOpts {
    AllocatorOpts { memory_limit: MAX_DECODED_BYTES as usize, ..AllocatorOpts::default() }
}

fn options(detail: Detail) -> LoadOpts<'static> {
    LoadOpts {
        temp_allocator: allocator(),
        result_allocator: allocator(),
        node_depth_limit: MAX_NESTING as u32,
        ignore_geometry: detail == Detail::References,
        ignore_animation: detail == Detail::References,
        generate_missing_normals: detail == Detail::Whole,
        use_blender_pbr_material: true,
        // Clamping would hide damage, and aborting would refuse an OBJ in which only some faces have UVs.
        index_error_handling: IndexErrorHandling::NoIndex,
        // FBX has ways to inherit scale that are not a product of matrices.
        inherit_mode_handling: InheritModeHandling::Compensate,
        // The top nodes and their keys take the change of units and axes.
        space_conversion: SpaceConversion::AdjustTransforms,
        // A left-handed file is mirrored, so that no node has a negative scale for it.
        handedness_conversion_axis: MirrorAxis::X,
        target_axes: CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        obj_axes: CoordinateAxes::right_handed_y_up(),
        obj_unit_meters: 1.0,
        // The default depends on the platform.
        path_separator: b'/',
        ..LoadOpts::default()
    }
}

fn has_connections(text: &[u8]) -> bool {
    const SECTION: &[u8] = b"Connections:";
    let start = text.windows(SECTION.len()).rposition(|window| window == SECTION);
    start.is_some_and(|start| text[start..].contains(&b'}'))
}

pub(super) fn explain(error: &ufbx::Error) -> Problem {
    let malformed = |cause: &str| Problem::Malformed(cause.to_owned());
    match error.type_ {
        ErrorType::TruncatedFile | ErrorType::EmptyFile => Problem::Truncated("the file".to_owned()),
        ErrorType::MemoryLimit | ErrorType::AllocationLimit => {
            Problem::TooLarge { limit: MAX_DECODED_BYTES, unit: "bytes once decoded" }
        }
        ErrorType::NodeDepthLimit => Problem::TooLarge { limit: MAX_NESTING, unit: "levels of nodes" },
        ErrorType::OutOfMemory => malformed("there is not enough memory to read it"),
        // ufbx has no type for this one.
        _ if error.description == "Not an FBX file" => malformed("it is truncated, or not an FBX file"),
        ErrorType::UnsupportedVersion => malformed("it is truncated, damaged, or in an unknown version of FBX"),
        ErrorType::BadIndex => malformed("it has an index that is out of range"),
        _ => malformed("it is truncated or damaged: a record is incomplete, or an index is out of range"),
    }
}
