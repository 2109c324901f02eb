//! Why an import fails, in words for the person who asked for it.

use std::{
    io,
    panic::{AssertUnwindSafe, catch_unwind},
};

pub(crate) type Result<T, E = Problem> = std::result::Result<T, E>;

/// A file that cannot be imported. The message names the file and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot import {file}: {problem}")]
pub struct ImportError {
    file: String,
    problem: Problem,
}

impl ImportError {
    /// Whether nothing is wrong but that [`Progress::cancel`](crate::Progress::cancel) was called.
    pub fn is_cancelled(&self) -> bool {
        self.problem == Problem::Cancelled
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Problem {
    #[error("it was cancelled")]
    Cancelled,
    #[error(
        "it is not in a format that Weft reads; export a model as glTF 2.0 (.gltf or .glb), USD (.usd or .usdz), \
         FBX (.fbx) or OBJ (.obj), an image as PNG, JPEG, WebP or Radiance HDR (.hdr), a sound as WAV, Ogg Vorbis, \
         FLAC or MP3, and a font as TTF or OTF"
    )]
    OtherFormat,
    #[error(
        "Weft reads .blend files only through an installed Blender, which WEFT_BLENDER can name; or, in Blender, \
         choose File > Export > glTF 2.0 (.glb/.gltf), and import the .glb"
    )]
    Blend,
    #[error("there is no model, image, sound or font in that folder")]
    NoAssets,
    #[error("Blender {0}")]
    Blender(String),
    #[error("it requires {0}, which Weft does not support yet; export it without that")]
    Unsupported(String),
    #[error("{0} is truncated")]
    Truncated(String),
    #[error("it refers to {kind} {index}, which is out of range")]
    OutOfRange { kind: &'static str, index: usize },
    #[error("{0} holds NaN or an infinite number")]
    NotFinite(String),
    #[error("{0}")]
    Malformed(String),
    #[error("it is too large: the limit is {limit} {unit}")]
    TooLarge { limit: u64, unit: &'static str },
    #[error("{0:?} is missing")]
    Missing(String),
    #[error("{0:?} is outside the model's folder")]
    Outside(String),
    #[error("{0:?} is outside the folder that may be read")]
    LeavesBoundary(String),
    #[error("{0:?} leads outside its archive")]
    LeavesArchive(String),
    #[error("{0:?} is an absolute path or a URL, which Weft never follows")]
    Absolute(String),
    #[error("{0:?} is not a regular file")]
    NotAFile(String),
    #[error("{name:?} cannot be read: {kind}")]
    Unreadable { name: String, kind: io::ErrorKind },
    #[error("no thread could be started to read it: {0}")]
    NoThread(io::ErrorKind),
    #[error("its decoder failed unexpectedly; the file is probably damaged")]
    Panicked,
}

impl Problem {
    pub(crate) fn reading(name: &str, error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => Self::Missing(name.to_owned()),
            kind => Self::Unreadable { name: name.to_owned(), kind },
        }
    }
}

/// Puts the file's name on whatever goes wrong. As a last resort that includes a panic, which must not end the editor.
pub(crate) fn importing<T>(file: &str, work: impl FnOnce() -> Result<T>) -> Result<T, ImportError> {
    let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or(Err(Problem::Panicked));
    outcome.map_err(|problem| ImportError { file: file.to_owned(), problem })
}

/// The item at an index that came from a file.
pub(crate) fn lookup<'a, T>(items: &'a [T], kind: &'static str, index: usize) -> Result<&'a T> {
    items.get(index).ok_or(Problem::OutOfRange { kind, index })
}
