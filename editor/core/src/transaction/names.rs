//! What entities, scenes and layers may be called, and finding them by name.

use weft_format::{EntityId, LayerId, Tree, did_you_mean};
use weft_stage::{Catalog, file_name};

use super::MAX_NAME_BYTES;
use crate::{Error, Result};

pub(super) fn check_name(name: &str) -> Result<()> {
    if name.trim().is_empty() {
        Err(Error::invalid("a name cannot be empty"))
    } else if name.len() > MAX_NAME_BYTES {
        Err(Error::invalid(format!("a name can be at most {MAX_NAME_BYTES} bytes long")))
    } else if name.contains(|character: char| character == '/' || character.is_control()) {
        Err(Error::invalid("a name cannot hold a slash or a line break"))
    } else {
        Ok(())
    }
}

/// The name of a scene, prefab or layer is its file's, so it must suit every system.
pub(crate) fn check_file_name(wanted: &str) -> Result<&str> {
    let name = wanted.trim().trim_start_matches("Scenes/").trim_start_matches("Layers/").trim_start_matches("Prefabs/");
    check_portable(name.trim_end_matches(".usda"))
}

pub(super) fn check_portable(name: &str) -> Result<&str> {
    if name.is_empty() {
        return Err(Error::invalid("a name cannot be empty"));
    }
    if file_name(name) == name {
        return Ok(name);
    }
    Err(Error::invalid(format!("{name:?} cannot be a file's name on every system; try {:?}", file_name(name))))
}

/// Finds a scene or prefab by its id or its file, with or without the folder and extension, in any letter case.
/// `is_prefab` says which kind a name without a folder means, if there is one of each.
pub(crate) fn find_scene(catalog: &Catalog, name: &str, is_prefab: bool) -> Result<LayerId> {
    let wanted = name.replace('\\', "/").to_lowercase();
    let mut parts = wanted.rsplit('/');
    let (stem, folder) = (parts.next().unwrap_or_default().trim_end_matches(".usda"), parts.next());
    let (own, other) = if is_prefab { ("prefabs", "scenes") } else { ("scenes", "prefabs") };
    let folders = folder.filter(|&folder| folder == own || folder == other).map_or([own, other], |folder| [folder; 2]);
    let by_file = folders.into_iter().find_map(|folder| catalog.layer_in(&format!("{folder}/{stem}.usda")));
    by_file.map(|layer| layer.scene).or(name.parse().ok().filter(|&id| catalog.has(id))).ok_or_else(|| {
        let files = catalog.scenes().filter(|&(id, _)| catalog.is_prefab(id) == is_prefab).map(|(_, file)| file);
        Error::not_found(format!("there is no {} {name:?}{}", &own[..own.len() - 1], did_you_mean(name, files)))
    })
}

/// `wanted`, or the same with a number that no child of `parent` has.
pub(crate) fn free_name(tree: &Tree, parent: Option<EntityId>, wanted: &str) -> String {
    let is_free = |name: &str| tree.namesakes(parent, name).next().is_none();
    if is_free(wanted) {
        return wanted.to_owned();
    }
    let numbered = wanted.rsplit_once('_').filter(|(_, number)| number.parse::<u32>().is_ok());
    let stem = numbered.map_or(wanted, |(stem, _)| stem);
    let stem = &stem[..stem.floor_char_boundary(MAX_NAME_BYTES - 12)];
    // Doubling and then halving finds the end of a long run of copies without visiting each.
    let name = |number: u64| format!("{stem}_{number}");
    let (mut taken, mut free) = (1, 2);
    while !is_free(&name(free)) {
        (taken, free) = (free, free * 2);
    }
    while free - taken > 1 {
        let middle = taken.midpoint(free);
        *(if is_free(&name(middle)) { &mut free } else { &mut taken }) = middle;
    }
    name(free)
}

/// `wanted`, or the same with the lowest number that makes it free. It stays short enough to be a file's name.
pub(crate) fn numbered(wanted: &str, is_free: impl Fn(&str) -> bool) -> String {
    const LONGEST_STEM: usize = 140;
    let stem = &wanted[..wanted.floor_char_boundary(LONGEST_STEM)];
    let mut names = std::iter::once(wanted.to_owned()).chain((2..).map(|number: u64| format!("{stem}_{number}")));
    names.find(|name| is_free(name)).unwrap_or_default()
}

/// A name from a file, as one that an entity can have.
pub(super) fn entity_name(name: &str) -> String {
    let name = name.replace(|it: char| it == '/' || it.is_control(), "_");
    if name.trim().is_empty() {
        "Model".to_owned()
    } else {
        name[..name.floor_char_boundary(MAX_NAME_BYTES)].to_owned()
    }
}
