//! The derivation cache: one file an entry, holding a checksum and then the encoded asset.

use std::{
    collections::HashSet,
    fs,
    io::{self, Write},
    path::PathBuf,
};

use tempfile::NamedTempFile;
use weft_format::Cooked;

use crate::cook::COOKER_VERSION;

/// Cooked assets, by the digest of their sources and settings. Processes may share it, and anyone may delete it.
#[derive(Clone, Debug)]
pub struct Cache {
    folder: PathBuf,
}

impl Cache {
    /// The folder is made when the first entry is put.
    pub fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    /// An entry that is damaged, or from another version of the cooker, is a miss.
    pub fn get(&self, digest: &blake3::Hash) -> Option<Cooked> {
        let key = key(digest);
        let entry = fs::read(self.path(&key)).ok()?;
        let (stored, encoded) = entry.split_first_chunk::<{ blake3::OUT_LEN }>()?;
        if checksum(&key, encoded) == *stored { Cooked::decode(encoded).ok() } else { None }
    }

    /// A material is not kept, because nothing is cooked for it.
    pub fn put(&self, digest: &blake3::Hash, cooked: &Cooked) -> io::Result<()> {
        let Some(encoded) = cooked.encode() else { return Ok(()) };
        let key = key(digest);
        fs::create_dir_all(&self.folder)?;
        let mut file = NamedTempFile::new_in(&self.folder)?;
        file.write_all(checksum(&key, &encoded).as_bytes())?;
        file.write_all(&encoded)?;
        // There is no need to sync: an entry that a power cut tears fails its checksum.
        file.persist(self.path(&key))?;
        Ok(())
    }

    /// Deletes every entry but these, those of other versions of the cooker included. Returns the bytes freed.
    pub fn retain(&self, digests: &[blake3::Hash]) -> io::Result<u64> {
        let remove = |(path, size)| Ok(unless_gone(fs::remove_file(path))?.map_or(0, |()| size));
        self.unused(digests)?.into_iter().map(remove).sum()
    }

    /// The files that [`Self::retain`] would delete, with their sizes.
    pub fn unused(&self, digests: &[blake3::Hash]) -> io::Result<Vec<(PathBuf, u64)>> {
        let (kept, mut unused) = (digests.iter().map(key).collect::<HashSet<_>>(), Vec::new());
        for entry in unless_gone(fs::read_dir(&self.folder))?.into_iter().flatten() {
            let entry = entry?;
            // A file with another sort of name is an entry that is still being written, or is not the cache's.
            if blake3::Hash::from_hex(entry.file_name().as_encoded_bytes()).is_ok_and(|key| !kept.contains(&key)) {
                unused.extend(unless_gone(entry.metadata())?.map(|file| (entry.path(), file.len())));
            }
        }
        Ok(unused)
    }

    fn path(&self, key: &blake3::Hash) -> PathBuf {
        self.folder.join(key.to_hex().as_str())
    }
}

fn unless_gone<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}

fn key(digest: &blake3::Hash) -> blake3::Hash {
    let mut hasher = blake3::Hasher::new_derive_key("weft cooked asset");
    hasher.update(&COOKER_VERSION.to_le_bytes()).update(digest.as_bytes()).finalize()
}

/// Keyed, so that a whole entry under the wrong name fails too.
fn checksum(key: &blake3::Hash, encoded: &[u8]) -> blake3::Hash {
    blake3::keyed_hash(key.as_bytes(), encoded)
}
