//! What each layer must hold of an entity for USD to compose what Weft does.
//!
//! A layer has the fields that were set in it, but USD also needs attributes that follow from several fields, and has
//! other defaults. So the layers are written from the weakest up, each against what USD would have composed so far.
//! A scene's root layer comes last, and puts right whatever two variants together get wrong.

use weft_format::{EntityId, schema::ComponentId};
use weft_stage::{Layer, Loading, Node, Opinion};

use super::Subject;
use crate::{
    mapping::{Assets, Entry, Item, Setting, Sheet, Slot, presence, render, write_instancer},
    syntax::{Property, Value},
};

impl Subject<'_> {
    /// What each layer holds of an entity's components.
    pub(super) fn sheets(&self, node: &Node) -> Vec<(Layer, Sheet)> {
        let (content, mut below) = (self.writer.content, Sheet::default());
        let inherited: Vec<_> = self.outline.inherited_sites(node.id).collect();
        for site in inherited.iter().rev() {
            if let Some(sheet) = self.writer.sheets_of(site.0.scene).get(site) {
                below.overlay(sheet, node.id.relative_to(site.1));
            }
        }
        let mut sources: Vec<_> = self.outline.inherited_sources(node.id).collect();
        let own = |layer| content.source(layer, node.id).map(|source| source.opinion);
        let mut home_to_come = node.home;

        let mut sheets = Vec::new();
        for (layer, file) in &self.layers {
            let is_home = home_to_come.take_if(|home| home == layer).is_some();
            let (opinion, is_last) = (own(*layer), !self.is_prefab && layer.inner.is_none());
            if opinion.is_none() && !is_home && !is_last {
                continue;
            }
            let source = content.source(*layer, node.id);
            let components = content.compose(node.id, source.into_iter().chain(sources.iter().copied()));
            let setting = is_last.then(|| Setting {
                material: self.inherited_material(node.id),
                poses: self.joined_poses(node.id, &components),
            });
            let mut wanted =
                render(&components, setting.unwrap_or_default(), Assets { all: &self.writer.assets, file });
            if is_last {
                write_instancer(&mut wanted, &components, content.catalog(), file);
            }
            if *node.name != node.segment && node.home.is_some() && home_to_come.is_none() {
                wanted.entries.push(Entry::new(
                    ComponentId::Transform,
                    Slot::Own,
                    Item::DisplayName(node.name.to_string()),
                ));
            }
            // The defaults go with the entity's definition if they can, and leave an override small.
            let gives =
                |opinion: Option<&Opinion>, component| opinion.is_some_and(|it| it.has(component) == Some(true));
            let introduces = |component| {
                home_to_come.is_none() || (gives(opinion, component) && !gives(home_to_come.and_then(own), component))
            };
            // Without its payload, a prim that had no schema would have no pose.
            let is_unloaded = is_home && content.record(self.scene, node.id).loading == Loading::Unloaded;
            let mut sheet = Sheet::default();
            take_back(&below, &wanted, is_home.then_some(&*node.name), &mut sheet);
            for component in ComponentId::all().filter(|component| component.is_optional()) {
                let has = components.has(component);
                let is_off = || below.find(Slot::Own, &presence(component, false)) == Some(&presence(component, false));
                if opinion.is_some_and(|it| it.has(component) == Some(false))
                    || (has && !below.entries.is_empty() && is_off())
                {
                    sheet.entries.push(Entry::new(component, Slot::Own, presence(component, has)));
                }
            }
            sheet.entries.extend(wanted.entries.into_iter().filter(|entry| {
                let is_set = || opinion.is_some_and(|it| entry.fields().any(|field| it.covers(field)));
                below
                    .find(entry.slot, &entry.item)
                    .map_or_else(|| introduces(entry.component), |old| differs(old, &entry.item))
                    || is_set()
                    || (is_unloaded && entry.slot == Slot::Own && matches!(entry.item, Item::Schema(_)))
            }));

            // A layer may give a component that is there anyway, and the gift outlasts a weaker variant that takes it off.
            for component in ComponentId::all().filter(|&component| gives(opinion, component)) {
                let item = presence(component, true);
                let is_told = |entry: &Entry| {
                    entry.component == component && (entry.fields().next().is_some() || entry.item == item)
                };
                if !sheet.entries.iter().any(is_told) {
                    sheet.entries.push(Entry::new(component, Slot::Own, item));
                }
            }

            let is_below_the_rest =
                if self.is_prefab { layer.inner.is_none() } else { self.outline.stack().contains(layer) };
            if (is_below_the_rest || is_home) && !is_last {
                below.overlay(&sheet, EntityId::WORLD);
                sources.splice(0..0, source);
            }
            sheets.push((*layer, sheet));
        }
        sheets
    }
}

/// An asset's slot names its file, which each folder spells in its own way.
fn differs(old: &Item, new: &Item) -> bool {
    old != new && !matches!(old, Item::Reference(_))
}

/// Turns off what weaker layers say and is no longer wanted, and turns on again the prims that they turned off.
fn take_back(below: &Sheet, wanted: &Sheet, name: Option<&str>, sheet: &mut Sheet) {
    let is_wanted = |slot| slot == Slot::Own || wanted.find(slot, &Item::Defined).is_some();
    for entry in below.entries.iter().filter(|entry| wanted.find(entry.slot, &entry.item).is_none()) {
        let is_off = || below.find(entry.slot, &Item::Active(false)) == Some(&Item::Active(false));
        let item = match &entry.item {
            Item::Defined if entry.slot != Slot::Shader && !is_off() => Item::Active(false),
            _ if !is_wanted(entry.slot) => continue,
            Item::Active(false) => Item::Active(true),
            Item::Api(name, true) => Item::Api(name, false),
            // An instance would show its prefab's name.
            Item::DisplayName(_) => match name {
                Some(name) => Item::DisplayName(name.to_owned()),
                None => continue,
            },
            item if [true, false].iter().any(|&has| *item == presence(entry.component, has)) => continue,
            Item::Property(property) if property.value != Some(Value::None) => {
                Item::Property(Property { value: Some(Value::None), ..property.clone() })
            }
            Item::Link { name, target: Some(_) } => Item::Link { name: name.clone(), target: None },
            _ => continue,
        };
        sheet.entries.push(Entry::new(entry.component, entry.slot, item));
    }
}
