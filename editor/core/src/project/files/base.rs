//! Which version of a layer a file was edited from.

use weft_doc::WorkspaceId;
use weft_usd::{LayerFile, decode, stamps};

use super::{reading::read_layer, record::Version};
use crate::{Project, Result, transaction::distance};

/// How many of the versions that fit a file's stamps equally well are read in full.
const MOST_COMPARED: usize = 12;

/// The version that lacks the fewest of the file's stamps; of those the nearest, and of those the newest.
pub(super) fn base_of<'a>(
    project: &Project,
    workspace: WorkspaceId,
    versions: &'a [Version],
    (file, bytes, after): (&str, &[u8], &LayerFile),
) -> Result<Option<(&'a Version, LayerFile)>> {
    let text = decode(bytes).unwrap_or_default();
    let own = stamps(&text);
    let lacking =
        |version: &Version| Some(own.difference(&stamps(&decode(&version.text(&project.folder)?).ok()?)).count());
    let lacking: Vec<Option<usize>> = versions.iter().map(lacking).collect();
    let fewest = lacking.iter().flatten().min();
    let fitting = (0..versions.len()).rev().filter(|&index| lacking[index].as_ref() == fewest);
    // An outside save no longer counts once Weft has written a version with its stamps again, as after an undo.
    let written = fitting.clone().find(|&index| versions[index].base.is_none());
    let fitting: Vec<usize> =
        fitting.filter(|&index| versions[index].base.is_none() || Some(index) > written).take(MOST_COMPARED).collect();

    let read = |version: &Version| {
        let mut layer = read_layer(&project.folder, file, &version.text(&project.folder)?, false).ok()?;
        for (&index, &id) in &version.ids {
            layer.specs.get_mut(index)?.id = Some(id);
        }
        Some(layer)
    };
    let distances = fitting.iter().filter_map(|&index| Some((distance(&read(&versions[index])?, after), index)));
    let Some((differences, mut nearest)) = distances.min_by_key(|&(differences, _)| differences) else {
        return Ok(None);
    };

    // An old version, unchanged, is more often someone going back on their own work than a stale buffer.
    if differences == 0 && project.editor()?.is_mine_since(workspace, &versions[nearest].heads()) {
        nearest = versions.len() - 1;
    }
    // A buffer that has been saved since it was that version goes on from the save.
    for &later in fitting.iter().rev() {
        if later > nearest && versions[later].base == Some(versions[nearest].hash.to_string()) {
            nearest = later;
        }
    }
    Ok(read(&versions[nearest]).map(|layer| (&versions[nearest], layer)))
}
