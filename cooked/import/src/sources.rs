//! The files that a model is cooked from.

use std::{borrow::Cow, path::Path};

use crate::{
    ImportError,
    error::{Problem, Result, importing},
    folder::{Folder, read_file},
    gltf,
    limits::{Budget, MAX_SOURCE_BYTES},
    uri::{Uri, decode_data},
};

const EXTENSIONS: [&str; 2] = ["glb", "gltf"];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sources {
    /// The model's own file by its name, and then each file that it refers to, by a clean relative path with `/`.
    pub files: Vec<(String, Vec<u8>)>,
}

/// Whether the extension is that of a format which can be imported.
pub fn is_model(path: &Path) -> bool {
    path.extension().is_some_and(|extension| EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

impl Sources {
    /// Reads a model and the files that it refers to, as far as they are regular files inside its folder.
    ///
    /// A texture that cannot be had is left out, and cooking warns of it.
    pub fn gather(path: &Path) -> Result<Self, ImportError> {
        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
        importing(&name, || {
            if !is_model(path) {
                return Err(Problem::OtherFormat);
            }
            let budget = Budget::new(MAX_SOURCE_BYTES, "bytes of files");
            let bytes = read_file(path, &name, &budget)?;
            let references = gltf::references(&bytes)?;
            let mut folder = Folder::around(path).map_err(|error| Problem::reading(&name, &error))?;
            let mut sources = Self { files: vec![(name.clone(), bytes)] };
            for uri in &references.buffers {
                sources.fetch(uri, &mut folder, &budget)?;
            }
            for uri in &references.images {
                if let Err(problem @ Problem::TooLarge { .. }) = sources.fetch(uri, &mut folder, &budget) {
                    return Err(problem);
                }
            }
            Ok(sources)
        })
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

    fn file(&self, path: &str) -> Option<&[u8]> {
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
