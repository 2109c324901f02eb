//! One revision of a game, held in memory so that its folder can change.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
    sync::Arc,
};

use weft_pack::{Blob, MANIFEST, Manifest, Pack, PackError};

/// An export's content. Clones share it.
#[derive(Clone)]
pub struct Content {
    /// By their paths from its folder.
    files: Arc<BTreeMap<String, Vec<u8>>>,
    assets: Arc<BTreeSet<String>>,
}

impl Content {
    /// From the folder of an export, native or web.
    pub fn read(folder: &Path) -> Result<Self, PackError> {
        Self::stored(&read_file(folder, MANIFEST)?, folder)
    }

    /// `read` is asked for each blob that the manifest names.
    pub fn gather(manifest: &[u8], read: impl Fn(&str) -> Result<Vec<u8>, PackError>) -> Result<Self, PackError> {
        let checked = |blob: &Blob| {
            let (file, bytes) = (blob.file(), read(&blob.file())?);
            let altered = || PackError::Damaged(format!("{file} is not as it was exported"));
            if Blob::of(&bytes).hash == blob.hash { Ok((file, bytes)) } else { Err(altered()) }
        };
        let (own, manifest) = (Ok((MANIFEST.to_owned(), manifest.to_vec())), Manifest::parse(manifest)?);
        let files = Arc::new(manifest.blobs().map(checked).chain([own]).collect::<Result<_, _>>()?);
        Ok(Self { files, assets: Arc::new(manifest.assets.values().map(|entry| entry.blob.file()).collect()) })
    }

    /// A blob that guests may have. Scenes and scripts are not among them.
    pub fn asset(&self, file: &str) -> Option<&[u8]> {
        self.file(file).filter(|_| self.assets.contains(file))
    }

    pub(crate) fn file(&self, file: &str) -> Option<&[u8]> {
        self.files.get(file).map(Vec::as_slice)
    }

    pub fn manifest(&self) -> &[u8] {
        self.file(MANIFEST).unwrap_or_default()
    }

    pub(crate) fn stored(manifest: &[u8], folder: &Path) -> Result<Self, PackError> {
        Self::gather(manifest, |file| read_file(folder, file))
    }

    pub(crate) fn blobs(&self) -> impl Iterator<Item = (&String, &Vec<u8>)> {
        self.files.iter().filter(|(file, _)| *file != MANIFEST)
    }

    pub(crate) fn pack(&self) -> Result<Pack, PackError> {
        let content = self.clone();
        Pack::open(move |file| content.file(file).map(<[u8]>::to_vec).ok_or_else(|| "it is not there".to_owned()))
    }
}

fn read_file(folder: &Path, file: &str) -> Result<Vec<u8>, PackError> {
    let path = folder.join(file);
    fs::read(&path).map_err(|why| PackError::Damaged(format!("{} cannot be read ({why})", path.display())))
}
