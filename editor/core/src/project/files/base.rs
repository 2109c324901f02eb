//! Which version of a layer a file was edited from.

use weft_usd::{LayerFile, decode, stamps};

use super::{reading::read_layer, record::Version};
use crate::{Folder, transaction::distance};

/// How many of the versions that fit a file's stamps equally well are read in full.
const MOST_COMPARED: usize = 12;

pub(super) struct Base<'a> {
    pub(super) version: &'a Version,
    pub(super) layer: LayerFile,
    /// Whether the file is that version unchanged, though the project has moved on.
    pub(super) is_only_stale: bool,
}

/// The version that lacks the fewest of the file's stamps; of those the nearest, and of those the newest.
pub(super) fn base_of<'a>(
    folder: &Folder,
    versions: &'a [Version],
    (file, bytes, after): (&str, &[u8], &LayerFile),
) -> Option<Base<'a>> {
    let text = decode(bytes).unwrap_or_default();
    let own = stamps(&text);
    let lacking = |version: &Version| Some(own.difference(&stamps(&decode(&version.text(folder)?).ok()?)).count());
    let lacking: Vec<Option<usize>> = versions.iter().map(lacking).collect();
    let fewest = lacking.iter().flatten().min();
    let fitting = (0..versions.len()).rev().filter(|&index| lacking[index].as_ref() == fewest);
    // An outside save no longer counts once Weft has written a version with its stamps again, as after an undo.
    let written = fitting.clone().find(|&index| versions[index].base.is_none());
    let fitting: Vec<usize> =
        fitting.filter(|&index| versions[index].base.is_none() || Some(index) > written).take(MOST_COMPARED).collect();

    let read = |version: &Version| {
        let mut layer = read_layer(folder, file, &version.text(folder)?, false).ok()?;
        for (&index, &id) in &version.ids {
            layer.specs.get_mut(index)?.id = Some(id);
        }
        Some(layer)
    };
    let distances = fitting.iter().filter_map(|&index| Some((distance(&read(&versions[index])?, after), index)));
    let (differences, mut nearest) = distances.min_by_key(|&(differences, _)| differences)?;

    // Weft writes a file again after each outside save, with the same heads.
    let is_outside_work = |[earlier, later]: &[Version; 2]| later.base.is_some() || later.heads == earlier.heads;
    // Putting an old text back takes back one's own outside edits, and no other work.
    if differences == 0 && versions[nearest..].array_windows().all(is_outside_work) {
        nearest = versions.len() - 1;
    }
    // A buffer that has been saved since it was that version goes on from the save.
    for &later in fitting.iter().rev() {
        if later > nearest && versions[later].base == Some(versions[nearest].hash.to_string()) {
            nearest = later;
        }
    }
    let (version, layer) = (&versions[nearest], read(&versions[nearest])?);
    let is_stale = !versions[nearest..].array_windows().all(is_outside_work);
    Some(Base { is_only_stale: is_stale && distance(&layer, after) == 0, version, layer })
}
