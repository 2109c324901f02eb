//! Where in the model's folder a file may be. Gathering and cooking must try the same places in the same order.

use std::collections::BTreeSet;

use crate::uri::clean;

/// Clean relative paths, the likeliest first: as written from each of `folders` and from the model, and then by the
/// path's end alone, because it often describes the author's machine.
pub(super) fn candidates(written: &str, folders: &BTreeSet<String>) -> Vec<String> {
    let written = written.trim_matches('"');
    let mut segments = written.rsplit(['/', '\\']);
    let Some(name) = segments.next().filter(|name| !name.is_empty()) else { return Vec::new() };
    let in_its_folder = segments.next().map(|folder| format!("{folder}/{name}"));
    let in_folders = folders.iter().map(|folder| format!("{folder}/{written}"));
    let paths = in_folders.chain([written.to_owned(), name.to_owned()]).chain(in_its_folder);
    paths.filter_map(|path| clean(&path)).collect()
}

pub(super) fn texture_candidates(texture: &ufbx::Texture, folders: &BTreeSet<String>) -> Vec<String> {
    let mut paths = candidates(&texture.relative_filename, folders);
    paths.extend(candidates(&texture.absolute_filename, folders));
    paths
}

/// What to call a texture in a warning.
pub(super) fn texture_name(texture: &ufbx::Texture) -> &str {
    let names: [&str; 3] = [&texture.relative_filename, &texture.absolute_filename, &texture.element.name];
    names.into_iter().find(|name| !name.is_empty()).unwrap_or_default()
}
