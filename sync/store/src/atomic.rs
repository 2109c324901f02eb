//! Replacing a file so that readers and crashes see the old contents or the new, never a part.

use std::{
    fs,
    io::{self, Write},
    path::Path,
};

use tempfile::NamedTempFile;

const PREFIX: &str = ".weft-";
const SUFFIX: &str = ".tmp";

/// Writes `contents` to `path` durably, making its folder if need be.
pub fn write_atomically(path: &Path, contents: &[u8]) -> io::Result<()> {
    fill_atomically(path, |file| file.write_all(contents))
}

/// Like [`write_atomically`], for contents that are too large to hold.
pub fn fill_atomically<T, E: From<io::Error>>(
    path: &Path,
    fill: impl FnOnce(&mut fs::File) -> Result<T, E>,
) -> Result<T, E> {
    let mut file = temporary_in(path.parent().unwrap_or(Path::new(".")))?;
    let outcome = fill(file.as_file_mut())?;
    persist(file, path)?;
    Ok(outcome)
}

/// Removes the temporary files that a killed process left in `folder`. Nothing may be writing there meanwhile.
pub fn remove_leftovers(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(|name| name.starts_with(PREFIX) && name.ends_with(SUFFIX)) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// A hidden temporary file with the permissions that an ordinary new file would get.
pub(crate) fn temporary_in(folder: &Path) -> io::Result<NamedTempFile> {
    fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    builder.prefix(PREFIX).suffix(SUFFIX);
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    builder.tempfile_in(folder)
}

pub(crate) fn persist(file: NamedTempFile, path: &Path) -> io::Result<()> {
    file.as_file().sync_all()?;
    file.persist(path)?;
    path.parent().map_or(Ok(()), sync_folder)
}

/// A new name is durable once its folder is. Windows cannot open a folder, and needs no such step.
pub(crate) fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { fs::File::open(folder)?.sync_all() } else { Ok(()) }
}
