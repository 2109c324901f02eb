//! A project's scenes. Each of these is an ordinary change, which undoes and merges like any other.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_doc::{Key, Value, WorkspaceId};
use weft_format::LayerId;
use weft_stage::{EntityField, Register, SceneField, encode_place, file_name};

use super::{Editor, LAST_SCENE, Location};
use crate::{Error, Result};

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
        let catalog = self.catalog(workspace)?;
        let main = catalog.main_scene();
        let report = |(id, file): (LayerId, String)| {
            let name = file.trim_start_matches("Scenes/").trim_end_matches(".usda").to_owned();
            SceneReport { id, name, file, main: id == main }
        };
        let mut scenes: Vec<SceneReport> = catalog.scenes().into_iter().map(report).collect();
        scenes.sort_by_key(|scene| scene.name.to_lowercase());
        Ok(scenes)
    }

    /// Where a new view starts: in the scene that this copy last opened, or else the main one.
    pub(crate) fn starting_location(&mut self) -> Result<Location> {
        let last = self.replica.lock().local_value(LAST_SCENE)?.and_then(|bytes| bytes.try_into().ok()).map(LayerId);
        let (workspace, catalog) = (self.current, self.catalog(self.current)?);
        let scene = last.filter(|last| catalog.scenes().contains_key(last)).unwrap_or_else(|| catalog.main_scene());
        Ok(Location { workspace, scene })
    }

    pub(crate) fn remember_scene(&mut self, scene: LayerId) -> Result<()> {
        Ok(self.replica.lock().set_local_value(LAST_SCENE, &scene.0)?)
    }

    /// An empty scene, or a copy of `original` with all that is set in it.
    pub fn new_scene(&mut self, workspace: WorkspaceId, name: &str, original: Option<LayerId>) -> Result<LayerId> {
        let name = self.scene_name(workspace, name, None)?;
        let scene = LayerId(self.pen.environment.random.u32(1..).to_be_bytes());
        let mut values = vec![(Register::Scene(scene, SceneField::Name).key(), name.as_str().into())];
        if let Some(original) = original {
            let (stage, document) = self.workspace(workspace)?.stage_and_document(original);
            let layer = original.to_string();
            let registers = stage
                .scene()
                .tree()
                .walk(None)
                .flat_map(|(entity, _)| document.subject(&entity.to_string()).collect::<Vec<_>>());
            let set =
                registers.filter(|(key, value)| key.layer() == layer && !value.is_null() && !stage.is_dormant(key));
            let mut copy: BTreeMap<Key, Value> =
                set.map(|(key, value)| (Key::new(key.subject(), scene, key.field()), value)).collect();
            // The rest of a cycle may be deleted and not copied, so the copy gets the place that the cycle was broken to.
            for entity in stage.cycle_breakers() {
                let key = Register::Entity(entity, scene, EntityField::Place).key();
                copy.extend(stage.scene().tree().place(entity).map(|place| (key, encode_place(place))));
            }
            values.extend(copy);
        }
        self.write(workspace, format!("Add scene {name}"), values).map(|_| scene)
    }

    pub fn rename_scene(&mut self, location: Location, name: &str) -> Result<()> {
        let name = self.scene_name(location.workspace, name, Some(location.scene))?;
        let value = (Register::Scene(location.scene, SceneField::Name).key(), name.as_str().into());
        self.write(location.workspace, format!("Rename a scene to {name}"), vec![value]).map(drop)
    }

    pub fn delete_scene(&mut self, Location { workspace, scene }: Location) -> Result<()> {
        let catalog = self.catalog(workspace)?;
        let name = catalog.scene_name(scene).to_owned();
        if catalog.main_scene() == scene {
            return Err(Error::refused(format!("{name} is the main scene; make another the main one first")));
        }
        let value = (Register::Scene(scene, SceneField::Deleted).key(), Value::Bool(true));
        self.write(workspace, format!("Delete scene {name}"), vec![value]).map(drop)
    }

    pub fn set_main_scene(&mut self, Location { workspace, scene }: Location) -> Result<()> {
        let label = format!("Make {} the main scene", self.catalog(workspace)?.scene_name(scene));
        self.write(workspace, label, vec![(Register::MainScene.key(), Value::Text(scene.to_string()))]).map(drop)
    }

    /// A scene's name is its file's, so it must suit every system and differ from the others in any letter case.
    fn scene_name(&mut self, workspace: WorkspaceId, wanted: &str, owner: Option<LayerId>) -> Result<String> {
        let name = wanted.trim().trim_start_matches("Scenes/").trim_end_matches(".usda");
        if file_name(name) != name {
            return Err(Error::invalid(format!(
                "{name:?} cannot be a file's name on every system; try {:?}",
                file_name(name)
            )));
        }
        if self.find_scene(workspace, name).is_ok_and(|other| Some(other) != owner) {
            return Err(Error::refused(format!("there is a scene called {name:?} already; choose another name")));
        }
        Ok(name.to_owned())
    }
}
