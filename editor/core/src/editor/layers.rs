//! A scene's layers as people see them, and the one that this person edits.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_format::LayerId;
use weft_stage::Layer;

use super::{Editor, Location};
use crate::{Result, transaction::find_layer};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct LayerReport {
    /// An op's `layer` takes this too.
    pub id: LayerId,
    pub name: String,
    /// A variant's set.
    pub set: Option<String>,
    pub file: String,
    pub root: bool,
    pub muted: bool,
    /// Whether it is the variant that the prefab shows unless an instance chooses another.
    pub default: bool,
    /// Whether this person's edits in the editor go to it.
    pub target: bool,
}

impl Editor {
    /// The root layer, and then a scene's sublayers from the strongest down, or a prefab's variants by set.
    pub fn layers(&mut self, location: Location) -> Result<Vec<LayerReport>> {
        let (target, scene) = (self.edit_target(location)?, location.scene);
        let content = self.content(location.workspace)?;
        let (catalog, stack) = (content.catalog(), content.stack(scene, |_| None));
        let report = |inner: Option<&weft_stage::InnerLayer>| {
            let (layer, set) = (Layer { scene, inner: inner.map(|it| it.id) }, inner.and_then(|it| it.set.clone()));
            LayerReport {
                id: layer.inner.unwrap_or(scene),
                name: inner.map_or_else(|| catalog.layer_name(layer), |it| it.name.clone()),
                file: catalog.file(layer),
                root: inner.is_none(),
                muted: inner.is_some_and(|it| it.muted),
                default: set.is_some() && stack.contains(&layer),
                target: layer == target,
                set,
            }
        };
        Ok([None].into_iter().chain(catalog.layers(scene).iter().map(Some)).map(report).collect())
    }

    /// The root layer, unless this copy has chosen another that is there and not muted.
    pub(crate) fn edit_target(&mut self, Location { workspace, scene }: Location) -> Result<Layer> {
        let chosen = match self.targets.get(&scene) {
            Some(&chosen) => chosen,
            None => self.replica.lock().local_value(&key(scene))?.and_then(|bytes| bytes.try_into().ok()).map(LayerId),
        };
        self.targets.insert(scene, chosen);
        let layer = Layer { scene, inner: chosen };
        Ok(if self.catalog(workspace)?.inner(layer).is_some_and(|it| !it.muted) { layer } else { scene.into() })
    }

    /// Makes no change: where a person's edits go is their own affair.
    pub fn set_edit_target(&mut self, Location { workspace, scene }: Location, name: &str) -> Result<()> {
        let catalog = self.catalog(workspace)?;
        let layer = find_layer(catalog, scene, name)?;
        if let Some(muted) = catalog.inner(layer).filter(|inner| inner.muted) {
            return Err(crate::Error::refused(format!(
                "{} is muted, so edits to it would not show; unmute it first",
                muted.name
            )));
        }
        self.replica.lock().set_local_value(&key(scene), &layer.inner.unwrap_or(scene).0)?;
        self.targets.insert(scene, layer.inner);
        Ok(())
    }
}

fn key(scene: LayerId) -> String {
    format!("target/{scene}")
}
