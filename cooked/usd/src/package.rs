//! `.usdz`: a zip archive whose files can be mapped into memory where they lie.

use std::io::{self, Cursor, Write};

use zip::{CompressionMethod, System, ZipWriter, write::SimpleFileOptions};

const ALIGNMENT: u16 = 64;

/// No less than a file's two headers and its padding take, apart from its name.
const OVERHEAD: u64 = 256;

/// Packs named files, of which the first is the root layer. The same files always give the same bytes.
pub fn package(files: &[(String, Vec<u8>)]) -> io::Result<Vec<u8>> {
    // Beyond these limits the archive would need zip64, which USD does not read.
    let size: u64 = files.iter().map(|(name, bytes)| OVERHEAD + (2 * name.len() + bytes.len()) as u64).sum();
    if size >= u64::from(u32::MAX) || files.len() >= usize::from(u16::MAX) {
        let message = "a .usdz file holds less than 4 GB, in fewer than 65,535 files";
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    // The constant has a fixed time stamp, which `default()` need not have.
    let options = SimpleFileOptions::DEFAULT
        .compression_method(CompressionMethod::Stored)
        .system(System::Unix)
        .with_alignment(ALIGNMENT);
    let mut archive = ZipWriter::new(Cursor::new(Vec::with_capacity(size as usize)));
    for (name, bytes) in files {
        archive.start_file(name, options)?;
        archive.write_all(bytes)?;
    }
    Ok(archive.finish()?.into_inner())
}

#[cfg(test)]
mod tests {
    use zip::ZipArchive;

    use super::*;

    #[test]
    fn files_lie_in_order_whole_and_aligned() {
        let files = [("scene.usda", 10), ("textures/木.png", 1000), ("empty.usda", 0), ("a.png", 61)]
            .map(|(name, size)| (name.to_owned(), vec![7_u8; size]));
        let packed = package(&files).unwrap();
        assert_eq!(packed, package(&files).unwrap());
        let mut archive = ZipArchive::new(Cursor::new(packed.as_slice())).unwrap();
        assert_eq!(archive.len(), files.len());
        for (index, (name, bytes)) in files.iter().enumerate() {
            let file = archive.by_index(index).unwrap();
            let start = file.data_start().unwrap() as usize;
            assert_eq!((file.name(), start % 64), (name.as_str(), 0));
            assert_eq!(&packed[start..start + bytes.len()], bytes.as_slice());
            // USD finds each file's size in its own header, so no data descriptor may be flagged.
            let header = &packed[file.header_start() as usize..];
            assert_eq!(header[6] & 0b1000, 0);
            assert_eq!(header[18..22], (bytes.len() as u32).to_le_bytes());
        }
    }
}
