//! FBX, binary or ASCII, and Wavefront OBJ, both through ufbx.

mod clip;
mod deform;
mod gather;
mod images;
mod load;
mod material;
mod math;
mod mesh;
mod omissions;
mod paths;
mod scene;
mod wavefront;

pub(crate) use self::gather::gather;
use self::{
    load::{Detail, Loaded},
    wavefront::Libraries,
};
use crate::{
    Progress, Sources,
    cook::Cooked,
    error::{Problem, Result},
    limits::{Budget, MAX_DECODED_BYTES},
    sources::has_extension,
    warnings::Warnings,
};

/// Everything that cooking reads, besides the scene.
struct Input<'a> {
    sources: &'a Sources,
    libraries: Libraries,
    progress: &'a Progress,
    memory: Budget,
}

pub(crate) fn is_fbx_or_obj(name: &str) -> bool {
    has_extension(name, "fbx") || has_extension(name, "obj")
}

pub(crate) fn cook(name: &str, bytes: &[u8], sources: &Sources, progress: &Progress) -> Result<Cooked> {
    let read = |path: &str| Ok(sources.file(path).map(<[u8]>::to_vec));
    let Loaded { scene, libraries } = load::load(name, bytes, Detail::Whole, read)?;
    let memory = Budget::new(MAX_DECODED_BYTES, "bytes once decoded");
    memory.reserve::<u8>(scene.metadata.result_memory_used)?;
    let mut warnings = Warnings::default();
    for library in &libraries.missing {
        warnings.add(format!("{library:?} is missing from the model's folder, so its materials are plain"));
    }
    omissions::warn(&scene, &mut warnings);
    let model = scene::cook(&scene, &Input { sources, libraries, progress, memory }, &mut warnings)?;
    if model.meshes.is_empty() {
        // OBJ has no header and its unknown lines are skipped, so nothing else tells it from any other file.
        if has_extension(name, "obj") {
            return Err(Problem::Malformed("it has no faces; it may be truncated, or not an OBJ model".to_owned()));
        }
        warnings.add("the scene has no triangles, so nothing is drawn");
    }
    Ok(Cooked { model, warnings: warnings.into_list() })
}
