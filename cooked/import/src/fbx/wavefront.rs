//! The text of an OBJ model and of its material libraries.

use std::{
    borrow::Cow,
    collections::{BTreeSet, HashSet},
};

use super::paths::candidates;
use crate::{
    error::Result,
    limits::{Budget, MAX_FILES},
};

pub(super) const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

#[derive(Default)]
pub(super) struct Libraries {
    /// The subfolders that hold a library, whose textures count from there.
    pub(super) folders: BTreeSet<String>,
    /// As the model names them.
    pub(super) missing: Vec<String>,
}

/// Without a byte order mark, and with `\n` ending each line.
pub(super) fn plain_text(bytes: &[u8]) -> Cow<'_, [u8]> {
    let bytes: Cow<[u8]> = match bytes {
        [0xFF, 0xFE, rest @ ..] => Cow::Owned(from_utf16(rest, u16::from_le_bytes)),
        [0xFE, 0xFF, rest @ ..] => Cow::Owned(from_utf16(rest, u16::from_be_bytes)),
        _ => Cow::Borrowed(bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes)),
    };
    if !bytes.contains(&b'\r') {
        return bytes;
    }
    let mut text = Vec::with_capacity(bytes.len());
    let mut previous = 0;
    for &byte in bytes.iter() {
        match (previous, byte) {
            (b'\r', b'\n') => {}
            (_, b'\r') => text.push(b'\n'),
            _ => text.push(byte),
        }
        previous = byte;
    }
    Cow::Owned(text)
}

/// Also gives the text of all the libraries together, because ufbx reads only one.
pub(super) fn libraries(
    model: &str,
    text: &[u8],
    mut read: impl FnMut(&str) -> Result<Option<Vec<u8>>>,
) -> Result<(Libraries, Vec<u8>)> {
    let files = Budget::new(MAX_FILES, "files");
    let mut folders: BTreeSet<String> = BTreeSet::new();
    let mut materials: Vec<u8> = Vec::new();
    let mut included: HashSet<String> = HashSet::new();
    let mut include = |name: &str| -> Result<bool> {
        files.spend(1)?;
        for path in candidates(name, &BTreeSet::new()) {
            if included.contains(&path) {
                return Ok(true);
            }
            if let Some(bytes) = read(&path)? {
                materials.extend_from_slice(&plain_text(&bytes));
                materials.push(b'\n');
                folders.extend(path.rsplit_once('/').map(|(folder, _)| folder.to_owned()));
                included.insert(path);
                return Ok(true);
            }
        }
        Ok(false)
    };
    let mut missing = Vec::new();
    let mut seen = HashSet::new();
    for line in text.split(|&byte| byte == b'\n').filter_map(library_line).filter(|line| seen.insert(*line)) {
        let line = String::from_utf8_lossy(line).into_owned();
        // The format has spaces between names, but exporters write them inside one.
        let mut found = include(&line)?;
        if !found && line.contains(char::is_whitespace) {
            for name in line.split_whitespace() {
                found |= include(name)?;
            }
        }
        if !found {
            missing.push(line);
        }
    }
    // A pair of files that was renamed still names the old library.
    let stem = model.rsplit_once('.').map_or(model, |(stem, _)| stem);
    if missing.len() == seen.len() && include(&format!("{stem}.mtl"))? {
        missing.clear();
    }
    Ok((Libraries { folders, missing }, materials))
}

fn library_line(line: &[u8]) -> Option<&[u8]> {
    let names = line.trim_ascii().strip_prefix(b"mtllib")?;
    names.first()?.is_ascii_whitespace().then_some(names.trim_ascii())
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Vec<u8> {
    let units: Vec<u16> = bytes.as_chunks::<2>().0.iter().copied().map(unit).collect();
    String::from_utf16_lossy(&units).into_bytes()
}
