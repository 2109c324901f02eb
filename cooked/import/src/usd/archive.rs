//! The layers, packages and images in a `.usdz` or `.zip` file.

use std::{
    fmt::Display,
    io::{Cursor, Read},
};

use zip::ZipArchive;

use super::paths::{self, Kind};
use crate::{
    error::{Problem, Result},
    limits::{Budget, MAX_FILES, MAX_SOURCE_BYTES},
};

/// Unpacks all of a model's archives under one limit.
pub(super) struct Unpacker {
    bytes: Budget,
    count: Budget,
}

impl Unpacker {
    pub(super) fn new() -> Self {
        Self { bytes: Budget::new(MAX_SOURCE_BYTES, "bytes once unpacked"), count: Budget::new(MAX_FILES, "files") }
    }

    /// Each entry by its clean name, in the archive's order.
    pub(super) fn unpack(&self, name: &str, bytes: &[u8]) -> Result<Vec<(String, Vec<u8>)>> {
        let damaged = |cause: &dyn Display| Problem::Malformed(format!("{name} cannot be unpacked: {cause}"));
        let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(&error))?;
        let mut entries = Vec::new();
        for index in 0..archive.len() {
            let (entry, is_file, size) = {
                let header = archive.by_index_raw(index).map_err(|error| damaged(&error))?;
                // Many writers use UTF-8 without saying so.
                let written = str::from_utf8(header.name_raw()).unwrap_or(header.name());
                (clean(written)?, header.is_file(), header.size())
            };
            if !is_file || Kind::of(&entry).is_none() || is_finder_data(&entry) {
                continue;
            }
            self.count.spend(1)?;
            self.bytes.spend(size)?;
            let mut contents = Vec::new();
            let reader = archive.by_index(index).map_err(|error| damaged(&error))?;
            reader.take(size + 1).read_to_end(&mut contents).map_err(|error| damaged(&error))?;
            if contents.len() as u64 != size {
                return Err(damaged(&format!("{entry} is not of the size that it declares")));
            }
            entries.push((entry, contents));
        }
        Ok(entries)
    }
}

fn clean(entry: &str) -> Result<String> {
    let joined = paths::join("", entry).filter(|_| !paths::is_absolute(entry));
    joined.map(|joined| joined.name).ok_or_else(|| Problem::LeavesArchive(entry.to_owned()))
}

/// macOS adds a `._Chair.usda` for each `Chair.usda`.
fn is_finder_data(entry: &str) -> bool {
    entry.rsplit('/').next().is_some_and(|file| file.starts_with("._"))
}
