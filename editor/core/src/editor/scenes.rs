//! A project's scenes and prefabs. Each of these is an ordinary change, which undoes and merges like any other.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_doc::{Key, Value, WorkspaceId};
use weft_format::{EntityId, LayerId};
use weft_stage::{EntityField, Layer, LayerField, Register, SceneField, Seat, decode_id, encode_id};

use super::{Editor, LAST_SCENE, Location};
use crate::{Error, Result, transaction::check_file_name};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct SceneReport {
    pub id: LayerId,
    pub name: String,
    pub file: String,
    /// Whether games start in it.
    pub main: bool,
}

impl Editor {
    /// By name.
    pub fn scenes(&mut self, workspace: WorkspaceId) -> Result<Vec<SceneReport>> {
        self.list(workspace, false)
    }

    /// By name.
    pub fn prefabs(&mut self, workspace: WorkspaceId) -> Result<Vec<SceneReport>> {
        self.list(workspace, true)
    }

    fn list(&mut self, workspace: WorkspaceId, prefabs: bool) -> Result<Vec<SceneReport>> {
        let catalog = self.catalog(workspace)?;
        let main = catalog.main_scene();
        let report = |(id, file): (LayerId, &str)| {
            let name = file.rsplit('/').next().unwrap_or(file).trim_end_matches(".usda").to_owned();
            SceneReport { id, name, file: file.to_owned(), main: id == main }
        };
        let mut scenes: Vec<_> =
            catalog.scenes().filter(|&(id, _)| catalog.is_prefab(id) == prefabs).map(report).collect();
        scenes.sort_by_key(|scene| scene.name.to_lowercase());
        Ok(scenes)
    }

    /// Where a new view starts: in the scene that this copy last opened, or else the main one.
    pub(crate) fn starting_location(&mut self) -> Result<Location> {
        let last = self.last_scene()?;
        let (workspace, catalog) = (self.current, self.catalog(self.current)?);
        let scene = last.filter(|&last| catalog.has(last)).unwrap_or_else(|| catalog.main_scene());
        Ok(Location { workspace, scene })
    }

    pub(super) fn last_scene(&self) -> Result<Option<LayerId>> {
        Ok(self.replica.lock().local_value(LAST_SCENE)?.and_then(|bytes| bytes.try_into().ok()).map(LayerId))
    }

    pub(crate) fn remember_scene(&mut self, scene: LayerId) -> Result<()> {
        Ok(self.replica.lock().set_local_value(LAST_SCENE, &scene.0)?)
    }

    /// An empty scene, or a copy of `original` with all that is set in it.
    pub fn new_scene(&mut self, workspace: WorkspaceId, name: &str, original: Option<LayerId>) -> Result<LayerId> {
        let is_prefab = original.is_some_and(|original| self.catalog(workspace).is_ok_and(|it| it.is_prefab(original)));
        let name = self.scene_name(workspace, name, is_prefab, None)?;
        let scene = self.new_layer_id();
        let mut values = vec![(Register::Scene(scene, SceneField::Name).key(), name.as_str().into())];
        values.extend(is_prefab.then(|| (Register::Scene(scene, SceneField::Prefab).key(), Value::Bool(true))));
        if let Some(original) = original {
            values.extend(self.copy_scene(workspace, original, scene)?);
        }
        self.write(workspace, format!("Add {} {name}", kind(is_prefab)), values).map(|_| scene)
    }

    fn copy_scene(
        &mut self,
        workspace: WorkspaceId,
        original: LayerId,
        scene: LayerId,
    ) -> Result<BTreeMap<Key, Value>> {
        let layers = self.catalog(workspace)?.layers(original).to_vec();
        let ids: BTreeMap<LayerId, LayerId> = layers.iter().map(|layer| (layer.id, self.new_layer_id())).collect();
        let mut copy = BTreeMap::new();
        for layer in layers {
            let fields =
                [(LayerField::Name, layer.name.as_str().into()), (LayerField::Rank, Value::Number(layer.rank))];
            let optional = [
                layer.set.map(|set| (LayerField::Set, Value::Text(set))),
                layer.muted.then_some((LayerField::Muted, Value::Bool(true))),
            ];
            let fields = fields.into_iter().chain(optional.into_iter().flatten());
            copy.extend(fields.map(|(field, value)| (Register::Layer(scene, ids[&layer.id], field).key(), value)));
        }

        let (stage, document) = self.workspace(workspace)?.stage_and_document(original);
        let content = stage.content();
        let entities = content.children(original, None).flat_map(|top| content.subtree(original, top));
        let with_parts =
            |own| content.possible_parts(original, own).into_iter().map(move |part| part.inside(own)).chain([own]);
        let registers = |it: EntityId| {
            Vec::from_iter(document.subject(&it.to_string()).chain(content.cell_registers(original, it)))
        };
        for (key, value) in entities.flat_map(with_parts).flat_map(registers) {
            let layer = key.layer().parse().ok().filter(|layer: &Layer| layer.scene == original);
            let inner = layer.and_then(|layer| layer.inner.map_or(Some(None), |id| ids.get(&id).copied().map(Some)));
            if let Some(inner) = inner.filter(|_| !value.is_null() && !content.is_dormant(&key)) {
                let names_a_layer =
                    matches!(EntityField::parse(key.field()), Some(EntityField::Home | EntityField::Variant(_)));
                let renamed = decode_id(&value).filter(|_| names_a_layer).and_then(|id| ids.get(&id));
                copy.insert(
                    Key::new(key.subject(), Layer { scene, inner }, key.field()),
                    renamed.map_or(value, |&id| encode_id(Some(id))),
                );
            }
        }
        // The rest of a cycle may be deleted and not copied, so the copy gets the place that the cycle was broken to.
        for entity in stage.cycle_breakers() {
            copy.extend(
                content
                    .seat(original, entity)
                    .as_ref()
                    .map(Seat::encode)
                    .map(|it| (EntityField::Place.key(entity, scene), it)),
            );
        }
        Ok(copy)
    }

    pub fn rename_scene(&mut self, Location { workspace, scene }: Location, name: &str) -> Result<()> {
        let is_prefab = self.catalog(workspace)?.is_prefab(scene);
        let name = self.scene_name(workspace, name, is_prefab, Some(scene))?;
        let value = (Register::Scene(scene, SceneField::Name).key(), name.as_str().into());
        self.write(workspace, format!("Rename a {} to {name}", kind(is_prefab)), vec![value]).map(drop)
    }

    pub fn delete_scene(&mut self, Location { workspace, scene }: Location) -> Result<()> {
        let content = self.content(workspace)?;
        let (catalog, name) = (content.catalog(), content.catalog().scene_name(scene));
        if catalog.main_scene() == scene {
            return Err(Error::refused(format!("{name} is the main scene; make another the main one first")));
        }
        let uses =
            |&(user, _): &(LayerId, &str)| content.placed(user).into_iter().any(|it| catalog.prefab(it) == Some(scene));
        if let Some((_, file)) = catalog.scenes().filter(|&(user, _)| user != scene).find(uses) {
            return Err(Error::refused(format!(
                "{file} has instances or tiles of {name}; delete, unpack or erase them first"
            )));
        }
        let label = format!("Delete {} {name}", kind(catalog.is_prefab(scene)));
        self.write(workspace, label, vec![(Register::Scene(scene, SceneField::Deleted).key(), Value::Bool(true))])
            .map(drop)
    }

    pub fn set_main_scene(&mut self, Location { workspace, scene }: Location) -> Result<()> {
        let catalog = self.catalog(workspace)?;
        let name = catalog.scene_name(scene);
        if catalog.is_prefab(scene) {
            return Err(Error::refused(format!("{name} is a prefab, and a game starts in a scene")));
        }
        let label = format!("Make {name} the main scene");
        self.write(workspace, label, vec![(Register::MainScene.key(), encode_id(Some(scene)))]).map(drop)
    }

    fn new_layer_id(&mut self) -> LayerId {
        LayerId(self.pen.environment.random.u32(1..).to_be_bytes())
    }

    /// It must differ from the others of its kind in any letter case.
    fn scene_name(
        &mut self,
        workspace: WorkspaceId,
        wanted: &str,
        is_prefab: bool,
        owner: Option<LayerId>,
    ) -> Result<String> {
        let (name, folder) = (check_file_name(wanted)?, if is_prefab { "Prefabs" } else { "Scenes" });
        if self
            .catalog(workspace)?
            .layer_in(&format!("{folder}/{name}.usda"))
            .is_some_and(|other| Some(other.scene) != owner)
        {
            return Err(Error::refused(format!(
                "there is a {} called {name:?} already; choose another name",
                kind(is_prefab)
            )));
        }
        Ok(name.to_owned())
    }
}

fn kind(is_prefab: bool) -> &'static str {
    if is_prefab { "prefab" } else { "scene" }
}
