//! What a game can use, found by following names from its first scene.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use weft_format::{
    Asset, AssetId, Components, Entity, EntityId, Gameplay, ScriptId, ScriptSource, Snapshot, did_you_mean,
    schema::{ComponentId, Export, Property, Value},
};

use crate::{
    ExportError,
    strings::{Mention, mentions},
};

/// A whole project, at one revision.
pub struct Source {
    pub id: String,
    pub name: String,
    /// One of `scenes`.
    pub main_scene: String,
    /// By their files. Each has all of the project's assets and scripts.
    pub scenes: BTreeMap<String, Snapshot>,
    pub prefabs: BTreeMap<String, Snapshot>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Thing {
    Scene(String),
    Prefab(String),
    Script(ScriptId),
    Asset(AssetId),
}

pub struct Needs<'a> {
    pub(crate) source: &'a Source,
    pub(crate) settings: Export,
    pub(crate) first_scene: String,
    pub(crate) things: BTreeSet<Thing>,
    pub(crate) assets: BTreeMap<AssetId, &'a Asset>,
    pub(crate) gameplay: &'a Gameplay,
    /// Every way to name each thing, in lower case.
    names: BTreeSet<(String, Thing)>,
    waiting: Vec<Thing>,
    /// Each reference to something that is not there.
    dangling: BTreeSet<String>,
}

impl Source {
    /// With the file of the scene that holds them.
    pub fn settings(&self) -> Option<(&str, &Entity)> {
        let mut scenes = self.scenes.get_key_value(&self.main_scene).into_iter().chain(&self.scenes);
        scenes.find_map(|(file, scene)| {
            Some((file.as_str(), scene.entities.iter().find(|it| it.components.has(ComponentId::Export))?))
        })
    }
}

impl<'a> Needs<'a> {
    /// `scene` overrides the first scene of the project's settings.
    pub fn of(source: &'a Source, scene: Option<&str>) -> Result<Self, ExportError> {
        let settings: Export = source.settings().and_then(|(_, holder)| holder.components.get()).unwrap_or_default();
        let main = source
            .scenes
            .get(&source.main_scene)
            .ok_or_else(|| ExportError::Refused("the project has no scene".to_owned()))?;
        let (things, names, waiting, dangling, first_scene) = Default::default();
        let assets = main.assets.iter().map(|(id, asset)| (*id, asset)).collect();
        let mut needs = Self {
            source,
            settings: settings.clone(),
            first_scene,
            things,
            assets,
            gameplay: &main.gameplay,
            names,
            waiting,
            dangling,
        };
        needs.names = needs.all_names();

        let first = scene.or(Some(settings.scene.trim()).filter(|it| !it.is_empty())).unwrap_or(&source.main_scene);
        needs.first_scene =
            needs.scene_named(first).map_err(|why| ExportError::Refused(format!("Export.scene: {why}")))?;
        needs.waiting.push(Thing::Scene(needs.first_scene.clone()));
        main.gameplay
            .settings
            .tunables
            .iter()
            .for_each(|(name, value)| needs.follow_property(value, None, &format!("game.json: {name}")));
        let migrations = main.gameplay.settings.packages.values().flat_map(|package| package.migrations.values());
        needs
            .waiting
            .extend(migrations.filter_map(|module| main.gameplay.script(module)).map(|(id, _)| Thing::Script(id)));
        for line in settings.include.lines().map(str::trim).filter(|line| !line.is_empty()) {
            let folder = Mention::Start(format!("{}/", line.trim_end_matches(['/', '\\'])));
            let found = [needs.named(&Mention::Whole(line.to_owned())), needs.named(&folder)].concat();
            needs.dangling.extend(found.is_empty().then(|| format!("Export.include: nothing is called {line:?}")));
            needs.waiting.extend(found);
        }
        while let Some(thing) = needs.waiting.pop() {
            if needs.things.insert(thing.clone()) {
                needs.follow(&thing);
            }
        }
        Ok(needs)
    }

    /// The project's files that the game comes from.
    pub fn files(&self) -> BTreeSet<String> {
        self.things.iter().map(|thing| self.file(thing)).collect()
    }

    /// Each with its place.
    pub fn dangling(&self) -> impl Iterator<Item = &String> {
        self.dangling.iter()
    }

    pub(crate) fn file(&self, thing: &Thing) -> String {
        match thing {
            Thing::Scene(file) | Thing::Prefab(file) => file.clone(),
            Thing::Script(id) => ScriptSource::file_of(&self.gameplay.scripts[id].module),
            Thing::Asset(id) => self.assets[id].path.clone(),
        }
    }

    pub(crate) fn everything(&self) -> impl Iterator<Item = Thing> {
        let (scenes, prefabs) = (self.source.scenes.keys().cloned(), self.source.prefabs.keys().cloned());
        let (scripts, assets) = (self.gameplay.scripts.keys().copied(), self.assets.keys().copied());
        scenes
            .map(Thing::Scene)
            .chain(prefabs.map(Thing::Prefab))
            .chain(scripts.map(Thing::Script))
            .chain(assets.map(Thing::Asset))
    }

    /// A file goes by any ending of its path, with or without its extension.
    fn all_names(&self) -> BTreeSet<(String, Thing)> {
        let mut names = BTreeSet::new();
        for thing in self.everything() {
            let file = self.file(&thing).to_lowercase();
            let starts = [0].into_iter().chain(file.match_indices('/').map(|(at, _)| at + 1));
            let endings = starts.map(|start| &file[start..]);
            let endings =
                endings.flat_map(|it| [it, it.rsplit_once('.').map_or(it, |(stem, _)| stem)]).map(str::to_owned);
            let own: Vec<String> = match &thing {
                // A script's short name is too often an entity's too, and `require` does not take it.
                Thing::Script(id) => vec![self.gameplay.scripts[id].module.to_lowercase(), file.clone()],
                Thing::Asset(id) => endings.chain([id.to_string()]).collect(),
                _ => endings.collect(),
            };
            names.extend(own.into_iter().map(|name| (name, thing.clone())));
        }
        names
    }

    fn named(&self, mention: &Mention) -> Vec<Thing> {
        let (Mention::Whole(text) | Mention::Start(text)) = mention;
        let text = text.replace('\\', "/").to_lowercase();
        let fits = |name: &str| if let Mention::Whole(_) = mention { name == text } else { name.starts_with(&text) };
        let from = (text.clone(), Thing::Scene(String::new()));
        self.names.range(from..).take_while(|(name, _)| fits(name)).map(|(_, thing)| thing.clone()).collect()
    }

    fn scene_named(&self, name: &str) -> Result<String, String> {
        let mut found = self.named(&Mention::Whole(name.to_owned())).into_iter();
        let found = found.find_map(|thing| if let Thing::Scene(file) = thing { Some(file) } else { None });
        found.ok_or_else(|| format!("there is no scene {name:?}{}", did_you_mean(name, self.source.scenes.keys())))
    }

    fn follow(&mut self, thing: &Thing) {
        let (source, file) = (self.source, self.file(thing));
        match thing {
            Thing::Scene(_) => self.follow_snapshot(&source.scenes[&file], &file),
            Thing::Prefab(_) => self.follow_snapshot(&source.prefabs[&file], &file),
            Thing::Script(id) => {
                let found =
                    Vec::from_iter(mentions(&self.gameplay.scripts[id].text).iter().flat_map(|it| self.named(it)));
                self.waiting.extend(found);
            }
            Thing::Asset(id) => self.follow_components(&self.assets[id].components, None, &file),
        }
    }

    fn follow_snapshot(&mut self, snapshot: &Snapshot, file: &str) {
        let present = BTreeSet::from_iter(snapshot.entities.iter().map(|entity| entity.id));
        for entity in &snapshot.entities {
            self.follow_components(&entity.components, Some(&present), &format!("{file}: {}", entity.name));
        }
        for part in snapshot.gameplay.tiles.values().flat_map(|parts| parts.iter()) {
            self.follow_components(&part.components, None, &format!("{file}: the tile {}", part.name));
        }
    }

    fn follow_components(&mut self, components: &Components, present: Option<&Present>, owner: &str) {
        for (field, value) in components.explicit_values().filter(|(field, _)| field.component() != ComponentId::Export)
        {
            let property = match value {
                Value::Asset(Some(id)) => Property::Asset(*id),
                Value::Entity(Some(id)) => Property::Entity(*id),
                Value::Text(module) if field.component() == ComponentId::Script && !module.is_empty() => {
                    let found = self.named(&Mention::Whole(module.to_string()));
                    self.dangling
                        .extend(found.is_empty().then(|| format!("{owner}: its script {module} is not there")));
                    self.waiting.extend(found);
                    continue;
                }
                Value::Text(action) if field.component() == ComponentId::UiInteraction => {
                    self.follow_action(action, owner);
                    continue;
                }
                Value::Text(scene) if field == ComponentId::Portal.known_field("scene") && !scene.trim().is_empty() => {
                    self.follow_scene(scene, owner);
                    continue;
                }
                Value::Text(prefab) if field == ComponentId::Step.known_field("prefab") => {
                    Property::Text(prefab.trim().into())
                }
                Value::Properties(properties) => {
                    properties
                        .iter()
                        .for_each(|(name, it)| self.follow_property(it, present, &format!("{owner}: {name}")));
                    continue;
                }
                _ => continue,
            };
            self.follow_property(&property, present, &format!("{owner}: {field}"));
        }
    }

    fn follow_action(&mut self, action: &Arc<str>, owner: &str) {
        match action.strip_prefix("scene.load:") {
            Some(scene) => self.follow_scene(scene, owner),
            None => self.waiting.extend(self.named(&Mention::Whole(action.to_string()))),
        }
    }

    fn follow_scene(&mut self, name: &str, owner: &str) {
        match self.scene_named(name.trim()) {
            Ok(file) => self.waiting.push(Thing::Scene(file)),
            Err(why) => _ = self.dangling.insert(format!("{owner}: {why}")),
        }
    }

    fn follow_property(&mut self, property: &Property, present: Option<&Present>, place: &str) {
        match property {
            Property::Text(text) => self.waiting.extend(self.named(&Mention::Whole(text.to_string()))),
            Property::Asset(id) if self.assets.contains_key(id) => self.waiting.push(Thing::Asset(*id)),
            Property::Asset(_) => _ = self.dangling.insert(format!("{place} names an asset that has been deleted")),
            Property::Entity(id) if present.is_some_and(|present| !present.contains(id)) => {
                self.dangling.insert(format!("{place} names an entity that is not in the scene"));
            }
            _ => {}
        }
    }
}

/// The entities of a scene.
type Present = BTreeSet<EntityId>;
