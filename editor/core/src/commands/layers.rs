//! Looking at layers. They are changed by ops.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{LayerReport, Provenance, command};

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct LayerList {
    /// The root layer, and then a scene's sublayers from the strongest down, or a prefab's variants by set.
    pub layers: Vec<LayerReport>,
}

#[derive(Serialize, Deserialize, TS)]
pub struct ListLayers {}

command!("listLayers": ListLayers => LayerList, |_, project, target| {
    project.at(target, |editor, at| Ok(LayerList { layers: editor.layers(at)? }))
});

/// Says where this person's edits in the editor go. A transaction from elsewhere still goes to the root layer.
#[derive(Serialize, Deserialize, TS)]
pub struct SetEditTarget {
    pub layer: String,
}

command!("setEditTarget": SetEditTarget => LayerList, |SetEditTarget { layer }, project, target| {
    let layers = project.at(target, |editor, at| editor.set_edit_target(at, &layer).and_then(|()| editor.layers(at)))?;
    project.notify();
    Ok(LayerList { layers })
});

/// Where an entity and each of its values come from.
#[derive(Serialize, Deserialize, TS)]
pub struct Explain {
    pub entity: String,
}

command!("explain": Explain => Provenance, |Explain { entity }, project, target| project.at(target, |editor, at| {
    let entity = editor.stage(at)?.scene().tree().find(&entity)?;
    editor.provenance(at, entity)
}));
