//! The files that an asset is cooked from.

use std::{borrow::Cow, io, path::Path};

use weft_format::{AssetKind, FILE_KINDS};

use crate::{
    ImportError, Progress, blender,
    error::{Problem, Result, importing},
    fbx,
    folder::{Folder, folder_of, read_file},
    gltf,
    limits::{Budget, MAX_SOURCE_BYTES},
    uri::{Uri, decode_data},
    usd,
};

/// Of the model formats that Weft reads by itself.
pub(crate) const MODEL_EXTENSIONS: [&str; 9] = ["fbx", "glb", "gltf", "obj", "usd", "usda", "usdc", "usdz", "zip"];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sources {
    /// The asset's own file, and then each file that it refers to, all by a clean relative path with `/`.
    pub files: Vec<(String, Vec<u8>)>,
}

/// Whether the extension is among [`MODEL_EXTENSIONS`].
pub fn is_model(path: &Path) -> bool {
    MODEL_EXTENSIONS.iter().any(|known| has_extension(path, known))
}

/// Whether the extension is that of a file which makes an image asset.
pub fn is_image(path: &Path) -> bool {
    AssetKind::of_file(&file_name(path)) == AssetKind::Image
}

/// Whether it is an image, a sound or a font, which refer to no other file.
pub fn is_standalone(path: &Path) -> bool {
    AssetKind::of_file(&file_name(path)) != AssetKind::Model
}

/// Of every file that [`Sources::obtain`] takes.
pub fn importable_extensions() -> Vec<&'static str> {
    MODEL_EXTENSIONS
        .into_iter()
        .chain(["blend"])
        .chain(FILE_KINDS.iter().flat_map(|(_, extensions)| extensions.iter().copied()))
        .collect()
}

pub(crate) fn has_extension(path: impl AsRef<Path>, extension: &str) -> bool {
    path.as_ref().extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// Whether it is Blender's own file, which only [`Sources::obtain`] takes.
pub fn is_blend(path: &Path) -> bool {
    has_extension(path, "blend")
}

pub(crate) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

impl Sources {
    /// Reads an image, or a model and the regular files that it refers to.
    ///
    /// Those of a glTF, FBX or OBJ model must be inside its folder. A USD layer may refer upwards, but only to layers
    /// and images; paths then count from the highest folder that is reached. A texture, layer or material library that
    /// cannot be had is left out, and cooking warns of it.
    pub fn gather(path: &Path) -> Result<Self, ImportError> {
        Self::read(path, None)
    }

    /// Like [`Self::gather`], but refuses a model or a relative reference that is outside the folder `boundary`.
    pub fn gather_within(path: &Path, boundary: &Path) -> Result<Self, ImportError> {
        Self::read(path, Some(boundary))
    }

    /// Like [`Self::gather`], but an installed Blender exports a `.blend` first, and the source is that `.glb`.
    ///
    /// Blender reads whatever the `.blend` links to, wherever it is.
    pub fn obtain(path: &Path, progress: &Progress) -> Result<Self, ImportError> {
        if !is_blend(path) {
            return Self::gather(path);
        }
        let exported = importing(&file_name(path), || blender::Blender::find()?.export(path, progress))?;
        Ok(Self { files: vec![(file_name(&path.with_extension("glb")), exported)] })
    }

    /// The bytes that a reference stands for.
    pub(crate) fn resolve(&self, uri: &str) -> Result<Cow<'_, [u8]>> {
        match Uri::parse(uri)? {
            Uri::Data(data) => decode_data(data).map(Cow::Owned),
            Uri::File(paths) => {
                let bytes = paths.iter().find_map(|path| self.file(path));
                bytes.map(Cow::Borrowed).ok_or_else(|| Problem::Missing(uri.to_owned()))
            }
        }
    }

    fn read(path: &Path, boundary: Option<&Path>) -> Result<Self, ImportError> {
        let name = file_name(path);
        importing(&name, || {
            if !is_model(path) && !is_standalone(path) {
                return Err(if is_blend(path) { Problem::Blend } else { Problem::OtherFormat });
            }
            let unreadable = |error: io::Error| Problem::reading(&name, &error);
            let folder = folder_of(path).map_err(unreadable)?;
            let boundary = boundary.map(Path::canonicalize).transpose().map_err(unreadable)?;
            if let Some(boundary) = &boundary
                && !(folder.starts_with(boundary) && path.canonicalize().map_err(unreadable)?.starts_with(boundary))
            {
                return Err(Problem::LeavesBoundary(name.clone()));
            }
            let budget = Budget::new(MAX_SOURCE_BYTES, "bytes of files");
            let root = (name.clone(), read_file(path, &name, &budget)?);
            if is_standalone(path) {
                Ok(Self { files: vec![root] })
            } else if usd::is_usd(&name) {
                usd::gather(root, &folder, boundary.as_deref(), budget)
            } else if fbx::is_fbx_or_obj(&name) {
                fbx::gather(root, Folder::at(folder), &budget)
            } else {
                Self::gather_gltf(root, Folder::at(folder), &budget)
            }
        })
    }

    fn gather_gltf(root: (String, Vec<u8>), mut folder: Folder, budget: &Budget) -> Result<Self> {
        let references = gltf::references(&root.1)?;
        let mut sources = Self { files: vec![root] };
        for uri in &references.buffers {
            sources.fetch(uri, &mut folder, budget)?;
        }
        for uri in &references.images {
            if let Err(problem @ Problem::TooLarge { .. }) = sources.fetch(uri, &mut folder, budget) {
                return Err(problem);
            }
        }
        Ok(sources)
    }

    pub(crate) fn file(&self, path: &str) -> Option<&[u8]> {
        self.files.iter().find(|(name, _)| name == path).map(|(_, bytes)| bytes.as_slice())
    }

    /// Adds a file under the model's spelling of its path, so that the reference holds on any file system.
    fn fetch(&mut self, uri: &str, folder: &mut Folder, budget: &Budget) -> Result<()> {
        let Uri::File(paths) = Uri::parse(uri)? else { return Ok(()) };
        for path in paths {
            if self.file(&path).is_none() {
                match folder.read(&path, budget) {
                    Err(Problem::Missing(_)) => continue,
                    bytes => self.files.push((path, bytes?)),
                }
            }
            return Ok(());
        }
        Err(Problem::Missing(uri.to_owned()))
    }
}
