//! Files named by the BLAKE3 of their contents.

use std::{
    collections::HashMap,
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use blake3::Hash;
use tempfile::NamedTempFile;

use crate::{Outline, atomic};

/// A folder of files named by hash. A file that is there is whole.
#[derive(Clone, Debug)]
pub struct Blobs {
    folder: PathBuf,
}

impl Blobs {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    pub fn path(&self, hash: &Hash) -> PathBuf {
        self.folder.join(hash.to_hex().as_str())
    }

    pub fn contains(&self, hash: &Hash) -> bool {
        self.path(hash).is_file()
    }

    /// Reads a file, and refuses one that no longer matches its name.
    pub fn read(&self, hash: &Hash) -> io::Result<Vec<u8>> {
        let bytes = fs::read(self.path(hash))?;
        if blake3::hash(&bytes) == *hash { Ok(bytes) } else { Err(mismatch(hash)) }
    }

    /// Whether the file is there and matches its name. It is read in pieces.
    pub fn is_sound(&self, hash: &Hash) -> bool {
        let found =
            fs::File::open(self.path(hash)).and_then(|file| Ok(blake3::Hasher::new().update_reader(file)?.finalize()));
        found.is_ok_and(|found| found == *hash)
    }

    /// What a peer needs to check each piece of a file.
    pub fn outline(&self, hash: &Hash) -> io::Result<Outline> {
        let file = fs::File::open(self.path(hash))?;
        let size = file.metadata()?.len();
        let kept = Outline(fs::read(self.outline_path(hash)).unwrap_or_default().as_chunks().0.to_vec());
        if kept.describes(hash, size) {
            return Ok(kept);
        }
        let outline = Outline::of(file, size)?;
        self.keep_outline(hash, &outline);
        outline.describes(hash, size).then_some(outline).ok_or_else(|| mismatch(hash))
    }

    pub fn insert(&self, bytes: &[u8]) -> io::Result<Hash> {
        let hash = blake3::hash(bytes);
        if self.read(&hash).is_err() {
            let mut writer = self.writer(hash)?;
            writer.write_all(bytes)?;
            writer.finish()?;
            self.keep_outline(&hash, &Outline::of(bytes, bytes.len() as u64)?);
        }
        Ok(hash)
    }

    /// The size of each whole file. One that is still being written is not among them.
    pub fn sizes(&self) -> io::Result<HashMap<Hash, u64>> {
        let mut sizes = HashMap::new();
        if !self.folder.try_exists()? {
            return Ok(sizes);
        }
        for entry in fs::read_dir(&self.folder)? {
            let entry = entry?;
            if let Ok(hash) = Hash::from_hex(entry.file_name().as_encoded_bytes())
                && self.contains(&hash)
            {
                sizes.insert(hash, entry.metadata()?.len());
            }
        }
        Ok(sizes)
    }

    pub fn remove(&self, hash: &Hash) -> io::Result<()> {
        let _ = fs::remove_file(self.outline_path(hash));
        fs::remove_file(self.path(hash))
    }

    /// Starts a file whose contents must come to `expected`.
    pub fn writer(&self, expected: Hash) -> io::Result<BlobWriter> {
        let file = atomic::temporary_in(&self.folder)?;
        Ok(BlobWriter { file, hasher: blake3::Hasher::new(), expected, path: self.path(&expected) })
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    pub(crate) fn part_path(&self, hash: &Hash) -> PathBuf {
        self.path(hash).with_extension("part")
    }

    /// Failing costs only a second pass over the file, and what is read back is checked.
    pub(crate) fn keep_outline(&self, hash: &Hash, outline: &Outline) {
        if !outline.0.is_empty() {
            let _ = fs::write(self.outline_path(hash), outline.0.as_flattened());
        }
    }

    fn outline_path(&self, hash: &Hash) -> PathBuf {
        self.path(hash).with_extension("outline")
    }
}

/// A file on its way into [`Blobs`]. Dropping it leaves nothing behind.
pub struct BlobWriter {
    file: NamedTempFile,
    hasher: blake3::Hasher,
    expected: Hash,
    path: PathBuf,
}

impl BlobWriter {
    pub fn finish(self) -> io::Result<()> {
        if self.hasher.finalize() != self.expected {
            return Err(mismatch(&self.expected));
        }
        atomic::persist(self.file, &self.path)
    }
}

impl Write for BlobWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.file.write(bytes)?;
        self.hasher.update(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

pub(crate) fn mismatch(hash: &Hash) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, format!("the contents of file {hash} do not match its hash"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrong_bytes_leave_nothing_behind() {
        let folder = tempfile::tempdir().unwrap();
        let blobs = Blobs::new(folder.path().to_owned());
        let mut writer = blobs.writer(blake3::hash(b"right")).unwrap();
        writer.write_all(b"wrong").unwrap();
        assert_eq!(writer.finish().unwrap_err().kind(), io::ErrorKind::InvalidData);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }

    #[test]
    fn a_file_on_its_way_is_not_listed() {
        let folder = tempfile::tempdir().unwrap();
        let blobs = Blobs::new(folder.path().join("originals"));
        assert!(blobs.sizes().unwrap().is_empty());
        let (whole, mut writer) = (blobs.insert(b"model").unwrap(), blobs.writer(blake3::hash(b"image")).unwrap());
        writer.write_all(b"ima").unwrap();
        assert_eq!(blobs.sizes().unwrap(), HashMap::from([(whole, 5)]));
    }

    #[test]
    fn a_damaged_file_is_refused_and_inserting_it_again_mends_it() {
        let folder = tempfile::tempdir().unwrap();
        let blobs = Blobs::new(folder.path().to_owned());
        let hash = blobs.insert(b"model").unwrap();
        fs::write(blobs.path(&hash), b"modem").unwrap();
        assert!(blobs.read(&hash).is_err());
        blobs.insert(b"model").unwrap();
        assert_eq!(blobs.read(&hash).unwrap(), b"model");
    }
}
