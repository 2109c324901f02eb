//! The derivation cache: one file an entry, holding a checksum and then the encoded model.

use std::{
    fs,
    io::{self, Write},
    path::PathBuf,
};

use tempfile::NamedTempFile;
use weft_format::Model;

use crate::cook::COOKER_VERSION;

/// Cooked models, by the digest of their sources. Processes may share it, and anyone may delete it.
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
    pub fn get(&self, digest: &blake3::Hash) -> Option<Model> {
        let key = key(digest);
        let entry = fs::read(self.path(&key)).ok()?;
        let (stored, encoded) = entry.split_first_chunk::<{ blake3::OUT_LEN }>()?;
        if checksum(&key, encoded) == *stored { Model::decode(encoded).ok() } else { None }
    }

    pub fn put(&self, digest: &blake3::Hash, model: &Model) -> io::Result<()> {
        let (key, encoded) = (key(digest), model.encode());
        fs::create_dir_all(&self.folder)?;
        let mut file = NamedTempFile::new_in(&self.folder)?;
        file.write_all(checksum(&key, &encoded).as_bytes())?;
        file.write_all(&encoded)?;
        // There is no need to sync: an entry that a power cut tears fails its checksum.
        file.persist(self.path(&key))?;
        Ok(())
    }

    fn path(&self, key: &blake3::Hash) -> PathBuf {
        self.folder.join(key.to_hex().as_str())
    }
}

fn key(digest: &blake3::Hash) -> blake3::Hash {
    let mut hasher = blake3::Hasher::new_derive_key("weft cooked model");
    hasher.update(&COOKER_VERSION.to_le_bytes()).update(digest.as_bytes()).finalize()
}

/// Keyed, so that a whole entry under the wrong name fails too.
fn checksum(key: &blake3::Hash, encoded: &[u8]) -> blake3::Hash {
    blake3::keyed_hash(key.as_bytes(), encoded)
}
