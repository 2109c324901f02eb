//! From an asset's files to a cooked one.

use weft_format::{AssetKind, Model, schema::ImportSettings};

use crate::{
    ImportError, Progress, Sources,
    error::{Problem, Result, importing},
    fbx,
    finish::{self, Spelling},
    font, gltf,
    limits::{Budget, MAX_SOURCE_BYTES},
    sound,
    sources::has_extension,
    texture, usd,
};

/// Part of every cache key. Raise it whenever the same sources would cook or encode differently.
pub(crate) const COOKER_VERSION: u32 = 4;

/// About the share of the cooking time that reading the format takes.
const READING: f32 = 0.6;

#[derive(Clone, Debug)]
pub struct Outcome {
    pub cooked: weft_format::Cooked,
    /// What was left out or replaced, for people.
    pub warnings: Vec<String>,
}

/// A model on its way to being an [`Outcome`].
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Cooked {
    pub(crate) model: Model,
    pub(crate) warnings: Vec<String>,
}

/// Cooks an asset. It reads nothing but `sources`, and the same input always gives the same result.
pub fn cook(sources: &Sources, settings: &ImportSettings, progress: &Progress) -> Result<Outcome, ImportError> {
    let Some((name, bytes)) = sources.files.first() else {
        return importing("the asset", || Err(Problem::Malformed("it has no files".to_owned())));
    };
    importing(name, || {
        progress.advance(0.0)?;
        let size = sources.files.iter().map(|(_, bytes)| bytes.len() as u64).sum();
        Budget::new(MAX_SOURCE_BYTES, "bytes of files").spend(size)?;
        let plain = |cooked| Outcome { cooked, warnings: Vec::new() };
        let outcome = match AssetKind::of_file(name) {
            AssetKind::Image => image(bytes.clone(), *settings, progress)?,
            AssetKind::Sound => plain(weft_format::Cooked::Sound(sound::cook(bytes.clone(), progress)?.into())),
            AssetKind::Font => plain(weft_format::Cooked::Font(font::cook(bytes.clone(), progress)?.into())),
            AssetKind::Model | AssetKind::Material => {
                let read = read(name, bytes, sources, &progress.step(0.0..READING))?;
                let spelling = if usd::is_usd(name) { Spelling::Usd } else { Spelling::Free };
                let settings = *settings;
                let finish = move |progress: &Progress| finish::model(read, spelling, &settings, progress);
                let Cooked { model, warnings } = progress.step(READING..1.0).wait_for(finish)?;
                Outcome { cooked: model.into(), warnings }
            }
        };
        progress.advance(1.0)?;
        Ok(outcome)
    })
}

fn image(bytes: Vec<u8>, settings: ImportSettings, progress: &Progress) -> Result<Outcome> {
    progress.wait_for(move |progress| {
        let mut image = texture::decode_asset(&bytes)?;
        progress.advance(READING)?;
        // Its use is not known yet, and most images are colour.
        let warnings = Vec::from_iter(finish::shrink(&mut image, true, &settings));
        Ok(Outcome { cooked: image.into(), warnings })
    })
}

fn read(name: &str, bytes: &[u8], sources: &Sources, progress: &Progress) -> Result<Cooked> {
    if usd::is_usd(name) {
        usd::cook(name, sources, progress)
    } else if fbx::is_fbx_or_obj(name) {
        fbx::cook(name, bytes, sources, progress)
    } else if has_extension(name, "blend") {
        Err(Problem::Blend)
    } else {
        gltf::cook(bytes, sources, progress)
    }
}
