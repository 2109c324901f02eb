//! glTF 2.0, as JSON or as GLB.

mod accessor;
mod buffers;
mod container;
mod deform;
mod draco;
mod fixture;
mod geometry;
mod hierarchy;
mod json;
mod materials;
mod meshopt;
mod primitive;
mod scene;

use self::{buffers::Buffers, container::Container, json::Document};
use crate::{
    Cooked, Sources,
    error::{Problem, Result},
    limits::{Budget, MAX_DECODED_BYTES},
    warnings::Warnings,
};

const EXTENSIONS: [&str; 10] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_transform",
];

/// The URIs in a model.
pub(crate) struct References {
    pub(crate) buffers: Vec<String>,
    pub(crate) images: Vec<String>,
}

pub(crate) fn references(bytes: &[u8]) -> Result<References> {
    let Container { document, .. } = open(bytes)?;
    let needed = document.buffers.into_iter().filter(|buffer| !buffer.extensions.meshopt.fallback);
    Ok(References {
        buffers: needed.filter_map(|buffer| buffer.uri).collect(),
        images: document.images.into_iter().filter_map(|image| image.uri).collect(),
    })
}

pub(crate) fn cook(bytes: &[u8], sources: &Sources) -> Result<Cooked> {
    let Container { document, binary } = open(bytes)?;
    let memory = Budget::new(MAX_DECODED_BYTES, "bytes once decoded");
    let buffers = Buffers::load(&document, binary, sources, &memory)?;
    let mut warnings = Warnings::default();
    warn_of_unused(&document, &mut warnings);
    let model = scene::cook(&Input { document: &document, sources, buffers, memory }, &mut warnings)?;
    if model.meshes.is_empty() && model.fixtures.is_empty() {
        warnings.add("the scene has no triangles, so nothing is drawn");
    }
    Ok(Cooked { model, warnings: warnings.into_list() })
}

/// Everything that cooking reads.
struct Input<'a> {
    document: &'a Document,
    sources: &'a Sources,
    buffers: Buffers<'a>,
    memory: Budget,
}

fn open(bytes: &[u8]) -> Result<Container<'_>> {
    let container = Container::parse(bytes)?;
    let unsupported: Vec<&str> = unsupported(&container.document.extensions_required).take(8).collect();
    if unsupported.is_empty() { Ok(container) } else { Err(Problem::Unsupported(unsupported.join(" and "))) }
}

fn unsupported<'a>(extensions: impl IntoIterator<Item = &'a String>) -> impl Iterator<Item = &'a str> {
    extensions.into_iter().map(String::as_str).filter(|name| !EXTENSIONS.contains(name))
}

fn warn_of_unused(document: &Document, warnings: &mut Warnings) {
    if !document.animations.is_empty() {
        warnings.add("animations are not imported yet; the model is in its rest pose");
    }
    for name in unsupported(&document.extensions_used) {
        warnings.add(format!("the extension {name} is not used yet"));
    }
}
