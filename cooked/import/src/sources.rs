//! The files that a model is cooked from.

use std::{
    borrow::Cow,
    collections::HashSet,
    io,
    path::{Path, PathBuf},
};

use crate::{
    ImportError,
    error::{Problem, Result, importing},
    fbx,
    folder::{Folder, folder_of, read_file},
    gltf,
    limits::{Budget, MAX_SOURCE_BYTES},
    uri::{Uri, decode_data},
    usd,
};

/// Of the formats that can be imported.
pub const MODEL_EXTENSIONS: [&str; 9] = ["fbx", "glb", "gltf", "obj", "usd", "usda", "usdc", "usdz", "zip"];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sources {
    /// The model's own file, and then each file that it refers to, all by a clean relative path with `/`.
    pub files: Vec<(String, Vec<u8>)>,
}

/// Whether the extension is that of a format which can be imported.
pub fn is_model(path: &Path) -> bool {
    path.extension().is_some_and(|extension| MODEL_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

pub(crate) fn has_extension(name: &str, extension: &str) -> bool {
    Path::new(name).extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// The models among some files, without the layers, buffers and textures that came along for them. With no model at
/// all it is the first file, whose import says what is wrong.
pub fn roots(files: Vec<PathBuf>) -> Vec<PathBuf> {
    let models: Vec<&PathBuf> = files.iter().filter(|file| is_model(file)).collect();
    let hashes = |model: &&PathBuf| {
        let sources = (models.len() > 1).then(|| Sources::gather(model).ok()).flatten().unwrap_or_default();
        sources.files.iter().map(|(_, bytes)| blake3::hash(bytes)).collect::<Vec<_>>()
    };
    let contents: Vec<_> = models.iter().map(hashes).collect();
    let needed: HashSet<_> = contents.iter().flat_map(|files| files.iter().skip(1)).collect();
    let roots = models.iter().zip(&contents).filter(|(_, files)| files.first().is_none_or(|own| !needed.contains(own)));
    let roots: Vec<PathBuf> = roots.map(|(&model, _)| model.clone()).collect();
    if roots.is_empty() { Vec::from_iter(models.first().copied().or(files.first()).cloned()) } else { roots }
}

impl Sources {
    /// Reads a model and the regular files that it refers to.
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
        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
        importing(&name, || {
            if !is_model(path) {
                return Err(if has_extension(&name, "blend") { Problem::Blend } else { Problem::OtherFormat });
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
            if usd::is_usd(&name) {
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
