//! A file that arrives piece by piece, over any number of links and runs.

use std::{
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom, Write},
    thread::{self, JoinHandle},
};

use blake3::Hash;

use crate::{Blobs, Outline, atomic, blobs::mismatch};

/// The disk starts on what has arrived this often, so that little is left to wait for at the end.
const FLUSH_BYTES: u64 = 32 << 20;

/// Holds only pieces that have been checked. Dropping it keeps them for the next try.
pub struct Download {
    blobs: Blobs,
    hash: Hash,
    size: u64,
    outline: Outline,
    file: File,
    received: u64,
    flushing: Option<JoinHandle<io::Result<()>>>,
}

impl Blobs {
    /// Starts a file, or goes on from what an earlier try left. Only one may be under way for each hash.
    pub fn download(&self, hash: Hash, size: u64, outline: Outline) -> io::Result<Download> {
        if !outline.describes(&hash, size) || (size == 0 && hash != blake3::hash(&[])) {
            return Err(mismatch(&hash));
        }
        fs::create_dir_all(self.folder())?;
        let file = File::options().create(true).truncate(false).read(true).write(true).open(self.part_path(&hash))?;
        let mut download = Download { blobs: self.clone(), hash, size, outline, file, received: 0, flushing: None };
        // A crash may have left anything there.
        let mut piece = Vec::new();
        while let Some(length) = download.next_length() {
            piece.resize(length, 0);
            if download.file.read_exact(&mut piece).is_err() || !download.is_next(&piece) {
                break;
            }
            download.received += length as u64;
        }
        download.file.set_len(download.received)?;
        download.file.seek(SeekFrom::Start(download.received))?;
        Ok(download)
    }
}

impl Download {
    pub fn received(&self) -> u64 {
        self.received
    }

    /// The length of the piece that is needed next.
    fn next_length(&self) -> Option<usize> {
        (self.received < self.size).then(|| (self.size - self.received).min(Outline::PIECE_BYTES as u64) as usize)
    }

    pub fn append(&mut self, piece: &[u8]) -> io::Result<()> {
        if !self.is_next(piece) {
            return Err(mismatch(&self.hash));
        }
        self.file.write_all(piece)?;
        self.received += piece.len() as u64;
        if self.received.is_multiple_of(FLUSH_BYTES) && self.flushing.as_ref().is_none_or(JoinHandle::is_finished) {
            self.wait_for_flush()?;
            let file = self.file.try_clone()?;
            self.flushing = Some(thread::Builder::new().spawn(move || flush(&file))?);
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        if self.received < self.size {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        self.wait_for_flush()?;
        self.file.sync_all()?;
        drop(self.file);
        self.blobs.keep_outline(&self.hash, &self.outline);
        fs::rename(self.blobs.part_path(&self.hash), self.blobs.path(&self.hash))?;
        atomic::sync_folder(self.blobs.folder())
    }

    /// The system reports a failed write once, to whichever flush meets it.
    fn wait_for_flush(&mut self) -> io::Result<()> {
        self.flushing.take().map_or(Ok(()), |flush| flush.join().unwrap_or_else(|_| Err(io::ErrorKind::Other.into())))
    }

    fn is_next(&self, piece: &[u8]) -> bool {
        self.next_length() == Some(piece.len()) && self.outline.has(&self.hash, self.received, piece)
    }
}

/// Gives the written pages back too, so that a large file goes through the same few and crowds out nothing else.
fn flush(file: &File) -> io::Result<()> {
    file.sync_data()?;
    #[cfg(target_os = "linux")]
    let _ = rustix::fs::fadvise(file, 0, None, rustix::fs::Advice::DontNeed);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    const PIECE: usize = Outline::PIECE_BYTES;

    fn blobs() -> (Blobs, tempfile::TempDir) {
        let folder = tempfile::tempdir().unwrap();
        (Blobs::new(folder.path().join("originals")), folder)
    }

    fn contents(size: usize) -> Vec<u8> {
        (0..size).map(|index| (index % 251) as u8).collect()
    }

    #[test]
    fn a_file_of_any_size_arrives_whole() {
        for size in [0, 1, PIECE, PIECE + 1, 2 * PIECE, 3 * PIECE - 1, 5 * PIECE + 7] {
            let ((source, _source), (copy, _copy), bytes) = (blobs(), blobs(), contents(size));
            let hash = source.insert(&bytes).unwrap();
            let mut download = copy.download(hash, size as u64, source.outline(&hash).unwrap()).unwrap();
            bytes.chunks(PIECE).try_for_each(|piece| download.append(piece)).unwrap();
            download.finish().unwrap();
            assert_eq!(copy.read(&hash).unwrap(), bytes, "{size} bytes");
        }
    }

    #[test]
    fn only_true_pieces_are_kept_and_a_second_try_starts_after_them() {
        let ((source, _source), (copy, _copy), bytes) = (blobs(), blobs(), contents(4 * PIECE));
        let hash = source.insert(&bytes).unwrap();
        let start = |outline| copy.download(hash, bytes.len() as u64, outline);
        let outline = source.outline(&hash).unwrap();
        assert!(start(Outline(vec![[0; 32]; 4])).is_err() && start(Outline::default()).is_err());

        let mut download = start(outline.clone()).unwrap();
        bytes.chunks(PIECE).take(3).try_for_each(|piece| download.append(piece)).unwrap();
        assert_eq!(download.append(&bytes[..PIECE]).unwrap_err().kind(), io::ErrorKind::InvalidData);
        assert!(download.finish().is_err() && !copy.contains(&hash));
        assert_eq!(start(outline.clone()).unwrap().received(), 3 * PIECE as u64);

        let mut part = fs::read(copy.part_path(&hash)).unwrap();
        part[PIECE + 5] ^= 1;
        fs::write(copy.part_path(&hash), part).unwrap();
        assert_eq!(start(outline).unwrap().received(), PIECE as u64);
    }
}
