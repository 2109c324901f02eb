//! Reads regular files from inside one folder, and nothing else.

use std::{
    collections::HashMap,
    ffi::OsString,
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
};

use crate::{
    error::{Problem, Result},
    limits::Budget,
};

pub(crate) struct Folder {
    /// With every link resolved.
    root: PathBuf,
    /// The names in each folder that was searched, by their lower case.
    listings: HashMap<PathBuf, HashMap<String, OsString>>,
}

impl Folder {
    /// `root` has every link resolved.
    pub(crate) fn at(root: PathBuf) -> Self {
        Self { root, listings: HashMap::new() }
    }

    pub(crate) fn read(&mut self, name: &str, budget: &Budget) -> Result<Vec<u8>> {
        read_file(&self.find(name)?, name, budget)
    }

    /// Where a clean relative path leads. Models made on Windows or macOS often have its letters in another case.
    pub(crate) fn find(&mut self, name: &str) -> Result<PathBuf> {
        let mut path = self.root.clone();
        for segment in name.split('/') {
            path = self.enter(&path, segment).map_err(|error| Problem::reading(name, &error))?;
            if !path.starts_with(&self.root) {
                return Err(Problem::Outside(name.to_owned()));
            }
        }
        Ok(path)
    }

    fn enter(&mut self, folder: &Path, segment: &str) -> io::Result<PathBuf> {
        folder.join(segment).canonicalize().or_else(|error| {
            let listing = self.listings.entry(folder.to_owned()).or_insert_with(|| list(folder));
            folder.join(listing.get(&segment.to_lowercase()).ok_or(error)?).canonicalize()
        })
    }
}

/// The folder that a file is in, with every link resolved.
pub(crate) fn folder_of(file: &Path) -> io::Result<PathBuf> {
    std::path::absolute(file)?.with_file_name("").canonicalize()
}

pub(crate) fn read_file(path: &Path, name: &str, budget: &Budget) -> Result<Vec<u8>> {
    let unreadable = |error: io::Error| Problem::reading(name, &error);
    // Ask before opening, because opening a pipe waits for a writer.
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(Problem::NotAFile(name.to_owned()));
    }
    budget.spend(metadata.len())?;
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    File::open(path).and_then(|file| file.take(metadata.len()).read_to_end(&mut bytes)).map_err(unreadable)?;
    Ok(bytes)
}

fn list(folder: &Path) -> HashMap<String, OsString> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<OsString> = entries.map(|entry| entry.file_name()).collect();
    // Of names that differ only by case, the same one must win on every machine.
    names.sort();
    names.into_iter().map(|name| (name.to_string_lossy().to_lowercase(), name)).collect()
}
