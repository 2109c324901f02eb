//! What the inspector shows of the active entity.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::Value as Json;
use ts_rs::TS;
use weft_format::{
    Components, EntityId, EntityReport, Gameplay, Lamp, ScriptId, ScriptMessage, ScriptSource,
    schema::{ComponentId, Property, Script},
};
use weft_script::{Checked, DeclaredProperty, PropertyKind};

use super::{Variety, View};
use crate::{Conflict, Editor, Provenance, Result, editor::Scratch};

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Inspected {
    /// How many entities are selected.
    pub count: usize,
    /// The one that was selected last.
    pub active: Option<EntityReport>,
    /// Its fields that someone has set, as `Component.field` or `Script.properties.name`.
    pub explicit: Vec<String>,
    /// Where its values come from. Null while looking at the past or at another workspace, and if a game made it.
    pub provenance: Option<Provenance>,
    pub conflicts: Vec<Conflict>,
    /// What was edited during play and is not kept yet: `Component.field`, or `Component` if added or removed.
    pub unkept: Vec<String>,
    /// Whether the running game made it, so that it cannot be edited.
    pub spawned: bool,
    /// Null unless it has a `Script`.
    pub script: Option<InspectedScript>,
    /// The data components that it has, and then each that could be added.
    pub data: Vec<InspectedData>,
    pub variety: Variety,
    /// The component that there is to paste.
    pub copied: Option<String>,
    /// For a tile layer, how many of its cells are painted.
    pub tiles: Option<usize>,
}

/// A package's data component. An entity has it as a child that runs its module.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct InspectedData {
    pub package: String,
    pub name: String,
    pub module: String,
    pub holder: Option<EntityReport>,
    /// Empty without a holder.
    pub properties: Vec<InspectedProperty>,
}

/// What a scene has one of.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct WorldSettings {
    /// It has the sky, the fog, the finish and the gravity.
    pub root: Option<Settable>,
    /// The directional light that shows in the sky.
    pub sun: Option<Settable>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Settable {
    pub entity: EntityReport,
    /// As in [`Inspected`].
    pub explicit: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct InspectedScript {
    /// Null if there is no such module.
    pub id: Option<ScriptId>,
    /// While the script does not load, these are the last that it was seen to declare.
    pub properties: Vec<InspectedProperty>,
    /// Why it does not load.
    pub problem: Option<ScriptMessage>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct InspectedProperty {
    pub name: String,
    pub kind: PropertyKind,
    pub default: Json,
}

/// What the scripts that have been inspected declare. To learn that takes running a script's top level.
#[derive(Default)]
pub(super) struct Declarations {
    scripts: BTreeMap<ScriptId, ScriptSource>,
    known: BTreeMap<ScriptId, InspectedScript>,
    /// Those that have been read since any script changed. One may take its declarations from another.
    current: BTreeSet<ScriptId>,
}

impl Declarations {
    fn of(&mut self, module: &str, gameplay: &Gameplay) -> InspectedScript {
        let Some((id, source)) = gameplay.script(module) else { return InspectedScript::default() };
        if self.scripts != gameplay.scripts {
            self.scripts.clone_from(&gameplay.scripts);
            self.current.clear();
        }
        let known = self.known.entry(id).or_default();
        if self.current.insert(id) {
            let Checked { problems, properties, .. } = weft_script::check(module, &source.text, gameplay);
            (known.id, known.problem) = (Some(id), problems.into_iter().next());
            if known.problem.is_none() {
                known.properties = properties.into_iter().map(InspectedProperty::from).collect();
            }
        }
        known.clone()
    }
}

impl From<DeclaredProperty> for InspectedProperty {
    fn from(DeclaredProperty { name, kind, default }: DeclaredProperty) -> Self {
        Self { name, kind, default: default.as_ref().map_or(Json::Null, Property::to_json) }
    }
}

impl View {
    /// It may run Lua, so the editor should not be held.
    pub(super) fn inspected_script(&mut self) -> Option<InspectedScript> {
        let script: Script = self.world.get(self.selection.active()?)?;
        Some(self.declarations.of(&script.module, self.world.gameplay()))
    }

    /// Likewise.
    pub(super) fn inspected_data(&mut self) -> Vec<InspectedData> {
        let (Some(active), gameplay, mut all) = (self.selection.active(), self.world.gameplay(), Vec::new()) else {
            return Vec::new();
        };
        let children = self.world.tree().children(Some(active)).filter(|_| !gameplay.settings.packages.is_empty());
        let scripted =
            Vec::from_iter(children.filter_map(|child| Some((child, self.world.get::<Script>(child)?.module))));
        for (package, installed) in &gameplay.settings.packages {
            for (name, module) in &installed.components {
                let holders = scripted.iter().filter(|(_, held)| held == module);
                let holders = Vec::from_iter(holders.map(|&(holder, _)| self.world.report(holder)));
                for holder in holders.into_iter().chain([None]) {
                    let properties =
                        holder.as_ref().map(|_| self.declarations.of(module, gameplay).properties).unwrap_or_default();
                    all.push(InspectedData {
                        package: package.to_string(),
                        name: name.clone(),
                        module: module.to_string(),
                        holder,
                        properties,
                    });
                }
            }
        }
        all
    }

    pub(super) fn world_settings(&self) -> WorldSettings {
        let settable =
            |it| Some(Settable { entity: self.world.report(it)?, explicit: explicit(&*self.world.components(it)?) });
        let lamp = |entity| Some((entity, Lamp::new(self.world.get(entity)?, &self.world.matrix(Some(entity)))));
        let lamps = self.world.with_component(ComponentId::Light).filter_map(lamp);
        let suns = lamps.filter(|(entity, lamp)| lamp.is_sun() && self.world.tile_layer_of(*entity).is_none());
        let sun = suns.max_by(|left, right| left.1.outshines(&right.1));
        WorldSettings { root: settable(EntityId::WORLD), sun: sun.and_then(|(sun, _)| settable(sun)) }
    }

    pub(super) fn inspected(
        &mut self,
        editor: &mut Editor,
        (script, data): (Option<InspectedScript>, Vec<InspectedData>),
    ) -> Result<Inspected> {
        let (active, variety) = (self.selection.active(), self.variety());
        let layer = active.and_then(|active| self.world.components(active)).filter(|it| it.has(ComponentId::TileLayer));
        let spawned = active.is_some_and(|active| self.is_spawned(active));
        let authored = active.filter(|_| self.lens.is_none() && !spawned);
        let stage = self.world.scratch().map(Scratch::stage).unwrap_or(editor.stage(self.shown)?);
        let provenance = authored.map(|entity| Provenance::of(stage, entity));
        let conflicts = authored.map(|entity| editor.conflicts_on(self.location, entity)).transpose()?;
        Ok(Inspected {
            count: self.selection.len(),
            active: active.and_then(|active| self.world.report(active)),
            explicit: active.and_then(|it| self.world.components(it)).map(|it| explicit(&it)).unwrap_or_default(),
            provenance,
            conflicts: conflicts.unwrap_or_default(),
            unkept: active.map(|active| self.unkept_fields(active)).unwrap_or_default(),
            spawned,
            script,
            data,
            variety,
            copied: self.adjusting.copied(),
            tiles: layer.map(|layer| layer.cells.painted().count()),
        })
    }
}

fn explicit(components: &Components) -> Vec<String> {
    let script = components.get::<Script>();
    let properties = script.iter().flat_map(|script| script.properties.keys());
    let fields = components.explicit_values().map(|(field, _)| field.to_string());
    fields.chain(properties.map(|name| format!("Script.properties.{name}"))).collect()
}
