//! Installing, upgrading and removing a package.

use std::sync::Arc;

use serde_json::{Map, Value as Json, json};
use weft_doc::Value;
use weft_format::{
    Capability, Components, Package, did_you_mean,
    schema::{Component, ComponentId, Script, Step, StepKind, UiInteraction, Value as FieldValue},
};
use weft_script::Toolbox;
use weft_stage::{Name, Opinion, Register, SceneField, ScriptField, properties_field};
use weft_usd::LayerFile;

use super::{
    Disk, Drafting, Edited, ScriptOp,
    usage::{listed, opinions, script_uses},
};
use crate::{Error, Result, project::Opened};

/// A prefab has no sublayers, and takes the place of no other.
struct Nowhere;

impl Disk for Nowhere {
    fn has(&self, _: &str) -> bool {
        true
    }

    fn sublayer(&mut self, _: &str) -> Option<(String, LayerFile)> {
        None
    }
}

impl Drafting<'_> {
    /// Its assets must be in already.
    pub(crate) fn install(&mut self, Opened { name, package, scripts, files }: &Opened) -> Result<()> {
        let old = self.content().settings().packages.get(name.as_str()).cloned().unwrap_or_default();
        let is_upgrade = !old.hash.is_empty() && old.hash != package.hash;
        let migration = match package.migrations.get(&old.version) {
            _ if is_upgrade && old.version == package.version => {
                Err("this has the same version and other contents; give it a new version")
            }
            None if is_upgrade => Err("this declares no migration from that version"),
            migration => Ok(migration.filter(|_| is_upgrade)),
        };
        let migration =
            migration.map_err(|why| Error::refused(format!("{name} {} is installed, and {why}", old.version)))?;
        let taken_script =
            scripts.keys().filter(|&it| !old.modules.contains_key(it) && self.content().scripts().find(it).is_some());
        let taken_prefab =
            package.prefabs.difference(&old.prefabs).filter(|file| self.catalog().layer_in(file).is_some());
        if let Some(taken) = taken_script.map(|it| &**it).chain(taken_prefab.map(String::as_str)).next() {
            return Err(Error::refused(format!("the project has a {taken} of its own; rename that first")));
        }

        for (module, text) in scripts {
            self.run_op(ScriptOp { module: module.to_string(), contents: Some(text.clone()), ..ScriptOp::default() })?;
        }
        let gameplay = self.scene().gameplay();
        if let Some(problem) =
            scripts.iter().flat_map(|(module, text)| weft_script::check(module, text, gameplay).problems).next()
        {
            return Err(Error::invalid(problem));
        }
        if let Some(module) = migration {
            self.migrate(&old, module).map_err(|error| error.at(format_args!("the migration from {}", old.version)))?;
        }
        let edited = |file: &String| {
            let after = weft_usd::decode(&files[file])
                .and_then(|text| LayerFile::read(file, &text))
                .map_err(|error| Error::invalid(error).at(file))?;
            Ok(Edited { file: file.clone(), after, layer: self.catalog().layer_in(file), before: None })
        };
        self.take_in(package.prefabs.iter().map(edited).collect::<Result<_>>()?, &mut Nowhere)?;
        package.prefabs.iter().try_for_each(|file| self.check_grant(package, file).map_err(|error| error.at(file)))?;
        self.record(name, &old, Some(package))
    }

    /// Sequences, portals and buttons act with no script, and so are not asked for a grant as they run.
    fn check_grant(&self, package: &Package, prefab: &str) -> Result<()> {
        let all = self.catalog().layer_in(prefab).into_iter().flat_map(|it| opinions(self.content(), it.scene));
        let mut needed = all.flat_map(|(.., opinion)| needs_of(opinion));
        match needed.find(|capability| !package.capabilities.contains(capability)) {
            Some(it) => Err(Error::refused(format!(
                "it would {}, and the package does not ask for {:?}",
                it.meaning(),
                it.name()
            ))),
            None => Ok(()),
        }
    }

    /// Its assets stay.
    pub(crate) fn uninstall(&mut self, name: &str) -> Result<()> {
        let packages = &self.content().settings().packages;
        let missing =
            || Error::not_found(format!("no package {name:?} is installed{}", did_you_mean(name, packages.keys())));
        let package = packages.get(name).cloned().ok_or_else(missing)?;
        self.record(name, &package, None)
    }

    /// Deletes what only the old one had, and refuses if the project uses that.
    fn record(&mut self, name: &str, old: &Package, new: Option<&Package>) -> Result<()> {
        let (content, catalog, mut writes) = (self.content(), self.catalog(), Vec::new());
        let in_use = |what: &str, users: &str| {
            Error::refused(format!("{what} would go, and is used by {users}; change that first"))
        };
        for file in old.prefabs.iter().filter(|&file| new.is_none_or(|new| !new.prefabs.contains(file))) {
            let Some(prefab) = catalog.layer_in(file).map(|layer| layer.scene) else { continue };
            let users = catalog
                .scenes()
                .filter(|&(user, _)| content.placed(user).into_iter().any(|it| catalog.prefab(it) == Some(prefab)));
            if let Some(user) =
                users.map(|(user, _)| catalog.file(user.into())).find(|user| !old.prefabs.contains(user))
            {
                return Err(in_use(file, &user));
            }
            writes.push((Register::Scene(prefab, SceneField::Deleted).key(), Value::Bool(true)));
        }
        for module in old.modules.keys().filter(|&module| new.is_none_or(|new| !new.modules.contains_key(module))) {
            let Some(script) = content.scripts().find(module) else { continue };
            let uses =
                Vec::from_iter(script_uses(content, script).into_iter().filter(|it| !old.prefabs.contains(&it.file)));
            listed(&uses).map_or(Ok(()), |users| Err(in_use(module, &users)))?;
            writes.push((Register::Script(script, ScriptField::Deleted).key(), Value::Bool(true)));
        }
        let stored = new.map_or(Value::Null, |package| Value::Text(json!(package).to_string()));
        writes.push((Register::Package(Name::new(name).map_err(Error::invalid)?).key(), stored));
        self.write(writes);
        Ok(())
    }

    /// Gives the migration's `component` function the values that each layer sets on each of the package's components.
    fn migrate(&mut self, old: &Package, module: &Arc<str>) -> Result<()> {
        let (toolbox, usual) = (Toolbox::new(self.scene().gameplay()).map_err(Error::refused)?, self.layer);
        let all = self.catalog().scenes().flat_map(|(scene, _)| opinions(self.content(), scene));
        let set = Vec::from_iter(all.filter_map(|(layer, entity, opinion)| match opinion.value(properties_field())? {
            FieldValue::Properties(values) => {
                Some((layer, entity, Map::from_iter(values.iter().map(|(name, it)| (name.to_string(), it.to_json())))))
            }
            _ => None,
        }));
        for (layer, entity, before) in set {
            self.enter(layer);
            let script = self.scene().components(entity).and_then(|components| components.get::<Script>());
            let Some((component, _)) =
                old.components.iter().find(|(_, own)| script.as_ref().is_some_and(|it| it.module == **own))
            else {
                continue;
            };
            let Some(result) =
                toolbox.call(module, "component", &[json!(component), json!(before)]).map_err(Error::refused)?
            else {
                break;
            };
            let after = result
                .first()
                .and_then(Json::as_object)
                .ok_or_else(|| Error::refused("its component function must return the values"))?;
            let value = |name: &String| after.get(name).cloned().unwrap_or_default();
            let changes = Json::from_iter(
                before
                    .keys()
                    .chain(after.keys())
                    .filter(|&name| before.get(name) != after.get(name))
                    .map(|name| (name, value(name))),
            );
            self.write(
                self.property_values((entity, layer), &changes, component).map_err(|fault| fault.1.at(fault.0))?,
            );
        }
        self.enter(usual);
        Ok(())
    }
}

fn needs_of(opinion: &Opinion) -> impl Iterator<Item = Capability> {
    let mut said = Components::default();
    for field in [ComponentId::Step.known_field("kind"), ComponentId::UiInteraction.known_field("action")] {
        said.set(field, opinion.value(field).cloned());
    }
    let (action, kind) = (UiInteraction::read(&said).action, Step::read(&said).kind);
    let leaves = opinion.has(ComponentId::Portal) == Some(true)
        || ["scene.load", "game.quit"].iter().any(|it| action.starts_with(it));
    let spawns = matches!(kind, StepKind::Spawn | StepKind::Destroy);
    leaves.then_some(Capability::Scenes).into_iter().chain(spawns.then_some(Capability::Spawn))
}
