//! glTF 2.0, as JSON or as GLB.

mod accessor;
mod buffers;
mod clip;
mod container;
mod draco;
mod exposure;
mod fixture;
mod geometry;
mod hierarchy;
mod json;
mod materials;
mod meshopt;
mod mode;
mod morph;
mod primitive;
mod scene;
mod skin;

use std::cell::Cell;

use self::{buffers::Buffers, container::Container, json::Document};
use crate::{
    Progress, Sources,
    cook::Cooked,
    error::{Problem, Result},
    limits::{Budget, MAX_DECODED_BYTES},
    warnings::Warnings,
};

const EXTENSIONS: [&str; 13] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_clearcoat",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_transmission",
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

pub(crate) fn cook(bytes: &[u8], sources: &Sources, progress: &Progress) -> Result<Cooked> {
    let Container { document, binary } = open(bytes)?;
    let memory = Budget::new(MAX_DECODED_BYTES, "bytes once decoded");
    let buffers = Buffers::load(&document, binary, sources, &memory)?;
    let mut warnings = Warnings::default();
    for name in unsupported(&document.extensions_used) {
        warnings.add(format!("the extension {name} is not supported, so the model is imported without it"));
    }
    let primitives: usize = document.meshes.iter().map(|mesh| mesh.primitives.len()).sum();
    let steps = primitives + document.images.len() + document.animations.len();
    let input = Input { document: &document, sources, buffers, memory, progress, steps, steps_begun: Cell::new(0) };
    let model = scene::cook(&input, &mut warnings)?;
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
    progress: &'a Progress,
    steps: usize,
    steps_begun: Cell<usize>,
}

impl Input<'_> {
    /// Comes before each primitive, image and animation.
    fn next_step(&self) -> Result<()> {
        let done = self.steps_begun.replace(self.steps_begun.get() + 1);
        self.progress.advance(done as f32 / self.steps as f32)
    }
}

fn open(bytes: &[u8]) -> Result<Container<'_>> {
    let container = Container::parse(bytes)?;
    let unsupported: Vec<&str> = unsupported(&container.document.extensions_required).take(8).collect();
    if unsupported.is_empty() { Ok(container) } else { Err(Problem::Unsupported(unsupported.join(" and "))) }
}

fn unsupported<'a>(extensions: impl IntoIterator<Item = &'a String>) -> impl Iterator<Item = &'a str> {
    extensions.into_iter().map(String::as_str).filter(|name| !EXTENSIONS.contains(name))
}
