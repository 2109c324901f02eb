//! What is in the project folder, without reading a file that cannot have changed.

use std::{
    collections::HashMap,
    fs,
    path::Path,
    time::{Duration, SystemTime},
};

use blake3::Hash;
use serde::{Deserialize, Serialize};

use super::{ASSETS, FOLDERS, SCRIPTS, arrivals::Arrival, derived::is_derived};
use crate::{Folder, commands::Finding};

const KNOWN: &str = "hashes.json";
/// A file that changed more recently than this could change again and keep its time.
const COARSEST_CLOCK: Duration = Duration::from_secs(2);

/// Past this many bytes that is too unlikely to be worth reading the file again for.
const MOST_REREAD: u64 = 1 << 20;

/// Files in folders deeper than this under `Assets/` are not looked at.
const DEEPEST: usize = 32;

pub(super) struct Scanner {
    hashes: HashMap<String, (Stamp, Hash)>,
    is_saved: bool,
    /// Layers and assets that cannot be read, as of these hashes.
    pub(super) broken: HashMap<String, (Hash, Finding)>,
    /// What the unknown files under `Assets/` come to, as of this digest.
    pub(super) arrivals: Option<(Hash, Vec<Arrival>)>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Stamp {
    size: u64,
    modified: SystemTime,
    created: Option<SystemTime>,
}

impl Scanner {
    /// With what the last process knew, so that a command does not read every asset.
    pub(super) fn load(folder: &Folder) -> Self {
        let hashes = fs::read(folder.cache().join(KNOWN)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        Self { hashes: hashes.unwrap_or_default(), is_saved: true, broken: HashMap::new(), arrivals: None }
    }

    /// It is only a cache, so a failure or a torn file does no harm.
    pub(super) fn save(&mut self, folder: &Folder) {
        if !std::mem::replace(&mut self.is_saved, true) {
            self.hashes.retain(|file, _| folder.root().join(file).exists());
            let bytes = serde_json::to_vec(&self.hashes).unwrap_or_default();
            let _ = fs::create_dir_all(folder.cache()).and_then(|()| fs::write(folder.cache().join(KNOWN), bytes));
        }
    }

    /// `None` unless it is a file that can be read.
    pub(super) fn hash(&mut self, folder: &Folder, file: &str) -> Option<Hash> {
        let path = folder.root().join(file);
        let metadata = fs::metadata(&path).ok().filter(fs::Metadata::is_file)?;
        let stamp =
            Stamp { size: metadata.len(), modified: metadata.modified().ok()?, created: metadata.created().ok() };
        if let Some(&(_, hash)) = self.hashes.get(file).filter(|(known, _)| *known == stamp) {
            return Some(hash);
        }
        let is_settled = stamp.size > MOST_REREAD || stamp.modified.elapsed().is_ok_and(|age| age > COARSEST_CLOCK);
        let hash = blake3::Hasher::new().update_reader(fs::File::open(path).ok()?).ok()?.finalize();
        self.hashes.extend(is_settled.then(|| (file.to_owned(), (stamp, hash))));
        self.is_saved &= !is_settled;
        Some(hash)
    }

    /// Of the paths and contents of some files.
    pub(super) fn digest<'a>(&mut self, folder: &Folder, files: impl Iterator<Item = &'a String>) -> Hash {
        let mut hasher = blake3::Hasher::new();
        for (file, hash) in files.filter_map(|file| Some((file, self.hash(folder, file)?))) {
            hasher.update(file.as_bytes()).update(hash.as_bytes());
        }
        hasher.finalize()
    }
}

/// Every `.usda` where layers go, in order. Editors' hidden and temporary files are not among them.
pub(super) fn layer_files(folder: &Folder) -> Vec<String> {
    FOLDERS.into_iter().flat_map(|inner| files_in(folder, inner, ".usda")).collect()
}

/// Likewise, every `.lua` in `Scripts/`.
pub(super) fn script_files(folder: &Folder) -> Vec<String> {
    files_in(folder, SCRIPTS, ".lua")
}

fn files_in(folder: &Folder, inner: &str, extension: &str) -> Vec<String> {
    let is_wanted = |name: &String| name.to_ascii_lowercase().ends_with(extension) && !name.starts_with(['#', '~']);
    names(&folder.root().join(inner)).into_iter().filter(is_wanted).map(|name| format!("{inner}/{name}")).collect()
}

/// Every regular file under `Assets/` that is neither derived nor hidden, in order.
pub(super) fn asset_files(folder: &Folder) -> Vec<String> {
    let is_wanted = |name: &str| !name.starts_with('.') && !is_derived(name);
    let mut files = walk_assets(folder, is_wanted).1;
    files.sort();
    files
}

/// Removes the temporary files that a killed process left under `Assets/`.
pub(super) fn remove_leftovers(folder: &Folder) {
    let (folders, _) = walk_assets(folder, |name| !name.starts_with('.'));
    folders.iter().for_each(|inner| weft_store::remove_leftovers(&folder.root().join(inner)));
}

/// The folders and the regular files whose names are wanted. Links are not followed.
fn walk_assets(folder: &Folder, is_wanted: impl Fn(&str) -> bool) -> (Vec<String>, Vec<String>) {
    let (mut folders, mut files, mut next) = (vec![ASSETS.to_owned()], Vec::new(), 0);
    while let Some(above) = folders.get(next).cloned() {
        for entry in fs::read_dir(folder.root().join(&above)).into_iter().flatten().flatten() {
            let Some(name) = entry.file_name().into_string().ok().filter(|name| is_wanted(name)) else { continue };
            match entry.file_type() {
                Ok(kind) if kind.is_file() => files.push(format!("{above}/{name}")),
                Ok(kind) if kind.is_dir() && above.matches('/').count() < DEEPEST => {
                    folders.push(format!("{above}/{name}"));
                }
                _ => {}
            }
        }
        next += 1;
    }
    (folders, files)
}

/// The names in a folder that are not hidden, in order.
fn names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<String> =
        entries.filter_map(|it| it.file_name().into_string().ok()).filter(|it| !it.starts_with('.')).collect();
    names.sort();
    names
}
