//! Ready screens of game UI. `kits.json` has each one's elements by their paths, parents first.

use serde_json::{Map, Value as Json};
use weft_format::EntityId;

use super::{
    fault::{At, Checked},
    *,
};

impl Drafting<'_> {
    pub(super) fn add_kit(&mut self, &AddKit { kit }: &AddKit) -> Checked {
        let tree = self.scene().tree();
        if kit == Kit::Menu && tree.namesakes(Some(EntityId::WORLD), "Settings").next().is_none() {
            self.add_kit(&AddKit { kit: Kit::Settings })?;
            self.added.pop();
        }
        let name = format!("{kit:?}");
        let path =
            format!("{}/{}", self.scene().tree().path(EntityId::WORLD), self.free_name(Some(EntityId::WORLD), &name));
        if let Ok(prefab) = find_scene(self.catalog(), &format!("Prefabs/{name}"), true) {
            return self.add(&Add { path, prefab: Some(prefab.to_string()), ..Add::default() });
        }

        let kits: Map<String, Json> =
            serde_json::from_str(include_str!("kits.json")).map_err(Error::invalid).at("kit")?;
        let before = self.added.len();
        for (inner, components) in kits.get(&name).and_then(Json::as_object).into_iter().flatten() {
            let components = components.as_object().cloned().unwrap_or_default();
            self.add(&Add { path: format!("{path}{inner}"), components, ..Add::default() })?;
        }
        self.added.truncate(before);
        self.prefab_op(&PrefabOp { entity: Some(path), name: Some(name), ..PrefabOp::default() })
    }
}
