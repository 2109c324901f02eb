//! Reading a layer or another text from the project folder.

use std::fs;

use blake3::Hash;
use weft_usd::{LayerFile, SyntaxError};

use crate::{Folder, commands::Finding, transaction::Disk};

const MAX_LAYER_BYTES: usize = 512 << 20;

/// `is_known` is for a layer that the project has. Without its root prim, the file is most likely half written.
pub(crate) fn read_layer(folder: &Folder, file: &str, bytes: &[u8], is_known: bool) -> Result<LayerFile, SyntaxError> {
    // Scripts name files by absolute paths, which teammates could not follow.
    let up = format!("@{}", "../".repeat(file.matches('/').count()));
    let text = weft_usd::decode(bytes)?.replace(&format!("@{}/", folder.root().display()), &up);
    let (layer, is_sublayer) = (LayerFile::read(file, &text)?, file.starts_with("Scenes/Layers/"));
    let is_cut_short =
        if layer.specs.is_empty() { is_known || !is_sublayer } else { is_known && !is_sublayer && !layer.has_root() };
    if is_cut_short {
        let example = if is_sublayer { "over" } else { "def Xform" };
        let message = format!("the root prim is missing, such as `{example} \"World\" {{}}`");
        return Err(SyntaxError { line: text.lines().count(), message });
    }
    Ok(layer)
}

pub(super) fn load(folder: &Folder, file: &str, is_known: bool) -> Result<(Vec<u8>, LayerFile), Finding> {
    let bytes = load_bytes(folder, file, ("a layer", MAX_LAYER_BYTES))?;
    let layer = read_layer(folder, file, &bytes, is_known).map_err(|error| Finding::at_line(file, error))?;
    Ok((bytes, layer))
}

/// With LF line ends, whatever its encoding. Also returns the hash of the bytes.
pub(super) fn load_text(folder: &Folder, file: &str, most_bytes: usize) -> Result<(String, Hash), Finding> {
    let bytes = load_bytes(folder, file, ("such a file", most_bytes))?;
    Ok((weft_usd::decode(&bytes).map_err(|error| Finding::at_line(file, error))?, blake3::hash(&bytes)))
}

fn load_bytes(folder: &Folder, file: &str, (noun, most): (&str, usize)) -> Result<Vec<u8>, Finding> {
    let read = || {
        let path = folder.root().join(file).canonicalize()?;
        match fs::metadata(&path)? {
            _ if !path.starts_with(folder.root()) => {
                Err(std::io::Error::other("it links to a file outside the project"))
            }
            metadata if !metadata.is_file() => Err(std::io::Error::other("it is not a regular file")),
            metadata if metadata.len() > most as u64 => {
                Err(std::io::Error::other(format!("{noun} can be at most {} MiB", most >> 20)))
            }
            _ => fs::read(path),
        }
    };
    read().map_err(|error| Finding::about(file, error))
}

/// Reads the sublayers that an edited scene comes to name.
pub(crate) struct Sublayers<'a> {
    folder: &'a Folder,
    /// Each that was read, with its bytes.
    pub(super) read: Vec<(String, Vec<u8>)>,
}

impl<'a> Sublayers<'a> {
    pub(crate) fn new(folder: &'a Folder) -> Self {
        Self { folder, read: Vec::new() }
    }

    /// The file as the folder spells it.
    fn find(&self, file: &str) -> Option<String> {
        let exact = self.folder.root().join(file).exists().then(|| file.to_owned());
        exact.or_else(|| {
            super::scan::layer_files(self.folder).into_iter().find(|it| it.to_lowercase() == file.to_lowercase())
        })
    }
}

impl Disk for Sublayers<'_> {
    fn has(&self, file: &str) -> bool {
        self.find(file).is_some()
    }

    fn sublayer(&mut self, file: &str) -> Option<(String, LayerFile)> {
        let file = self.find(file)?;
        let (bytes, layer) = load(self.folder, &file, false).ok()?;
        self.read.push((file.clone(), bytes));
        Some((file, layer))
    }
}
