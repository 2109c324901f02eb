//! Going back to an earlier state, as a new change.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use weft_doc::{ChangeHash, Key, Value, Writer};
use weft_format::{AssetId, EntityId, Revision, ScriptId, ScriptSource, schema::Script};
use weft_stage::{EntityField, Layer, Register, Stage, store_burst};

use super::{
    Editor, Location,
    activity::Subject,
    change_id,
    undo::{Transition, wind_back},
};
use crate::{
    Error, Result,
    project::{SETTINGS_FILE, is_settings_file},
    transaction::{find_asset, find_script, is_script_path, model_prefab, named_assets, source_of},
};

impl Editor {
    /// Puts a scene back as it was just after a change; or only an entity with its descendants, an asset, a
    /// script or the game's settings. The assets and scripts that it used then come back if they have been deleted, and
    /// are otherwise left as they are.
    pub fn restore(&mut self, location: Location, at: ChangeHash, only: Option<&str>) -> Result<Revision> {
        self.check_writable(location.workspace)?;
        let past = self.values_at(location.workspace, at)?;
        let (name, wanted) = match only {
            Some(path) if path.to_lowercase().starts_with("assets/") => self.asset_then(location, past, path)?,
            Some(path) if is_script_path(path) => self.script_then(location, past, path)?,
            Some(path) if is_settings_file(path) => (SETTINGS_FILE.to_owned(), settings_in(past)),
            _ => self.scene_then(location, past, only)?,
        };
        let document = &self.workspace(location.workspace)?.ledger.document;
        let transitions = wanted.into_iter().map(|(key, before)| Transition { after: document.get(&key), key, before });
        let values = wind_back(transitions.filter(|it| it.before != it.after).collect())
            .into_iter()
            .map(|it| (it.key, it.before));
        let values = values.filter(|(key, value)| document.get(key) != *value).collect();
        self.write(location.workspace, format!("Restore {name} to {}", change_id(at)), values)
    }

    /// What it is called, and those of the `past` values that bring it back.
    fn scene_then(&mut self, location: Location, mut past: Values, entity: Option<&str>) -> Result<(String, Values)> {
        let workspace = self.workspace(location.workspace)?;
        let named_now = entity.and_then(|entity| workspace.stage(location.scene).scene().tree().find(entity).ok());
        let (then, _) = workspace.peek(location.scene, &past, |stage| {
            let (scene, tree) = (stage.scene(), stage.scene().tree());
            let root = entity.map(|reference| named_now.map_or_else(|| tree.find(reference), Ok)).transpose()?;
            if let Some(reference) = entity.filter(|_| root.is_some_and(|root| !tree.contains(root))) {
                return Err(Error::refused(format!("{reference} was not in the scene then; choose a later point")));
            }
            let subtree: HashSet<EntityId> = tree.walk(root).map(|(it, _)| it).collect();
            let components = || subtree.iter().filter_map(|&it| scene.components(it));
            let mut needed = deletion_flags(stage, components().flat_map(named_assets).collect());
            let scripts = components().filter_map(|it| stage.content().scripts().find(&it.get::<Script>()?.module));
            needed.extend(scripts.map(|script| Subject::Script(script).deleted_key()));
            Ok((root.map(|root| tree.lineage(root).collect::<Vec<_>>()), subtree, needed))
        });
        let (lineage, mut subtree, needed) = then?;

        let is_in_scene = |key: &Key| match Register::parse(key) {
            Some(Register::Layer(scene, ..)) => scene == location.scene,
            _ => key.layer().parse().is_ok_and(|layer: Layer| layer.scene == location.scene),
        };
        past.retain(|key, _| is_in_scene(key) || needed.contains(key));
        let Some(lineage) = lineage else { return Ok(("the scene".to_owned(), past)) };

        // What has been added inside since goes, and what has been moved inside since goes back.
        let stage = workspace.stage(location.scene);
        subtree.extend(stage.dependents(lineage[0]));
        let hidden = |entity: &&EntityId| !stage.scene().tree().contains(**entity);
        let flags = [EntityField::Deleted, EntityField::Place, EntityField::Active];
        let above: HashSet<Key> =
            lineage.iter().filter(hidden).flat_map(|&it| flags.map(|flag| flag.key(it, location.scene))).collect();
        past.retain(|key, _| {
            weft_stage::entity_of(key).is_some_and(|it| subtree.contains(&it))
                || above.contains(key)
                || needed.contains(key)
        });
        Ok((stage.name(lineage[0]).to_string(), past))
    }

    /// Likewise. A model's prefab goes back with it.
    fn asset_then(&mut self, location: Location, mut past: Values, path: &str) -> Result<(String, Values)> {
        let workspace = self.workspace(location.workspace)?;
        let named_now = find_asset(workspace.catalog(), path, None).ok();
        let (then, _) = workspace.peek(location.scene, &past, |stage| {
            let catalog = stage.catalog();
            let asset = named_now.map_or_else(|| find_asset(catalog, path, None), Ok).map_err(Error::not_found)?;
            if catalog.asset(asset).is_none() {
                return Err(Error::refused(format!("{path} was not in the project then; choose a later point")));
            }
            Ok((asset, model_prefab(stage.content(), asset), deletion_flags(stage, BTreeSet::from([asset]))))
        });
        let (asset, prefab, needed) = then?;
        let is_its = |it: Subject| it == Subject::Asset(asset) || (prefab.is_some() && it.scene() == prefab);
        past.retain(|key, _| Register::parse(key).and_then(Subject::of).is_some_and(is_its) || needed.contains(key));
        Ok((path.to_owned(), past))
    }

    /// Likewise. The text goes back by one more burst.
    fn script_then(&mut self, location: Location, mut past: Values, path: &str) -> Result<(String, Values)> {
        let (script, then) = self.script_in(location, &mut past, path)?;
        past.retain(|key, _| matches!(Register::parse(key), Some(Register::Script(it, _)) if it == script));
        let burst = self.content(location.workspace)?.scripts().bursts(script).write(None, &then.text, Writer::Derived);
        past.extend(burst.map(|burst| store_burst(script, &burst)));
        Ok((path.to_owned(), past))
    }

    /// A script as it was just after a change, by what it is called now or was called then.
    pub(crate) fn script_at(
        &mut self,
        location: Location,
        at: ChangeHash,
        path: &str,
    ) -> Result<(ScriptId, ScriptSource)> {
        let mut past = self.values_at(location.workspace, at)?;
        self.script_in(location, &mut past, path)
    }

    fn script_in(&mut self, location: Location, past: &mut Values, path: &str) -> Result<(ScriptId, ScriptSource)> {
        let workspace = self.workspace(location.workspace)?;
        let named_now = find_script(workspace.content().scripts(), path).ok();
        past.retain(|key, _| Register::parse(key).is_some_and(|register| register.script().is_some()));
        let (then, _) = workspace.peek(location.scene, past, |stage| {
            let scripts = stage.content().scripts();
            let script = named_now.filter(|&it| scripts.is_live(it)).map_or_else(|| find_script(scripts, path), Ok);
            script.map(|script| (script, source_of(scripts, script)))
        });
        let too_early = || Error::refused(format!("{path} was not in the project then; choose a later point"));
        then.map_err(|error| if named_now.is_some() { too_early() } else { error })
    }
}

type Values = BTreeMap<Key, Value>;

fn settings_in(mut values: Values) -> Values {
    values.retain(|key, _| matches!(Register::parse(key), Some(Register::Tunable(_) | Register::Binding(_))));
    values
}

/// The registers that would say that these assets, their prefabs or their images are deleted, where they are not.
fn deletion_flags(stage: Stage<'_>, mut assets: BTreeSet<AssetId>) -> HashSet<Key> {
    let catalog = stage.catalog();
    let images = assets.iter().filter_map(|&it| catalog.asset(it)).flat_map(|it| named_assets(&it.components));
    assets.extend(images.collect::<Vec<_>>());
    assets.retain(|&asset| catalog.asset(asset).is_some());
    let prefabs = assets.iter().filter_map(|&asset| model_prefab(stage.content(), asset)).map(Subject::Scene);
    prefabs.chain(assets.iter().copied().map(Subject::Asset)).map(Subject::deleted_key).collect()
}
