//! Reading a layer from the project folder.

use std::fs;

use weft_usd::{LayerFile, SyntaxError};

use crate::{Folder, commands::Finding, transaction::Disk};

const MAX_LAYER_BYTES: u64 = 512 << 20;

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
    let read = || {
        let path = folder.root().join(file).canonicalize()?;
        match fs::metadata(&path)? {
            _ if !path.starts_with(folder.root()) => {
                Err(std::io::Error::other("it links to a file outside the project"))
            }
            metadata if !metadata.is_file() => Err(std::io::Error::other("it is not a regular file")),
            metadata if metadata.len() > MAX_LAYER_BYTES => {
                Err(std::io::Error::other(format!("a layer can be at most {} MiB", MAX_LAYER_BYTES >> 20)))
            }
            _ => fs::read(path),
        }
    };
    let bytes = read().map_err(|error| Finding::about(file, error))?;
    let refuse = |SyntaxError { line, message }| Finding { line: Some(line), ..Finding::about(file, message) };
    read_layer(folder, file, &bytes, is_known).map_err(refuse).map(|layer| (bytes, layer))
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
