//! From a model's files to a cooked model.

use weft_format::Model;

use crate::{
    ImportError, Sources,
    error::{Problem, importing},
    fbx, gltf,
    limits::{Budget, MAX_SOURCE_BYTES},
    sources::has_extension,
    usd,
};

/// Part of every cache key. Raise it whenever the same sources would cook or encode differently.
pub(crate) const COOKER_VERSION: u32 = 3;

#[derive(Clone, Debug, PartialEq)]
pub struct Cooked {
    pub model: Model,
    /// What was left out or replaced, for people.
    pub warnings: Vec<String>,
}

/// Cooks a model. It reads nothing but `sources`, and the same sources always give the same result.
pub fn cook(sources: &Sources) -> Result<Cooked, ImportError> {
    let Some((name, bytes)) = sources.files.first() else {
        return importing("the model", || Err(Problem::Malformed("it has no files".to_owned())));
    };
    importing(name, || {
        let size = sources.files.iter().map(|(_, bytes)| bytes.len() as u64).sum();
        Budget::new(MAX_SOURCE_BYTES, "bytes of files").spend(size)?;
        if usd::is_usd(name) {
            usd::cook(name, sources)
        } else if fbx::is_fbx_or_obj(name) {
            fbx::cook(name, bytes, sources)
        } else if has_extension(name, "blend") {
            Err(Problem::Blend)
        } else {
            gltf::cook(bytes, sources)
        }
    })
}
