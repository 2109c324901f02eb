//! Where Blender is.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

/// `WEFT_BLENDER` is taken at its word, so that a mistake in it is reported.
pub(super) fn find() -> Option<PathBuf> {
    if let Some(named) = env::var_os("WEFT_BLENDER").filter(|named| !named.is_empty()) {
        return Some(named.into());
    }
    let path = env::var_os("PATH").unwrap_or_default();
    // A relative entry would run a program that came in the same download as the model.
    let folders = env::split_paths(&path).filter(|folder| folder.is_absolute()).chain(usual_folders());
    let program = if cfg!(windows) { "blender.exe" } else { "blender" };
    let candidates = folders.map(|folder| folder.join(program));
    candidates.chain(bundles()).find(|candidate| candidate.is_file())
}

/// Those of the Windows installer, the newest version first, and then Steam's.
fn usual_folders() -> Vec<PathBuf> {
    let under = |variable: &str, path: &str| env::var_os(variable).map(|root| Path::new(&root).join(path));
    let installed = under("ProgramFiles", "Blender Foundation").and_then(|folder| fs::read_dir(folder).ok());
    let mut folders: Vec<PathBuf> = installed.into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    folders.sort_by_cached_key(|folder| std::cmp::Reverse(version(folder)));
    folders.extend(under("ProgramFiles(x86)", r"Steam\steamapps\common\Blender"));
    folders
}

/// Those of macOS.
fn bundles() -> impl Iterator<Item = PathBuf> {
    let roots = [PathBuf::from("/")].into_iter().chain(env::home_dir()).filter(|_| cfg!(target_os = "macos"));
    roots.map(|root| root.join("Applications/Blender.app/Contents/MacOS/Blender"))
}

/// The numbers in a name such as `Blender 4.2`.
fn version(folder: &Path) -> Vec<u32> {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    name.split([' ', '.']).filter_map(|part| part.parse().ok()).collect()
}
