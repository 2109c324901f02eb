//! Bringing a model's prefab from one cook to the next. Only what differs between the two is written, so what people
//! have done to the prefab stays.

use std::collections::{HashMap, HashSet};

use weft_doc::{Key, Value as Stored};
use weft_format::{
    AssetId, Components, EntityId, LayerId, Model, Order, Place,
    schema::{ComponentId, MeshAsset},
};
use weft_stage::{Content, EntityField, Opinion, Outline, Seat};

use super::{
    blueprint::{Blueprint, Part, set_model},
    derive, differences, own_components,
    pairing::pair,
};
use crate::transaction::{
    Drafting,
    names::entity_name,
    usage::{all_layers, opinions},
};

impl Drafting<'_> {
    /// With no `old` cook, the entities are made to match the new one.
    pub(super) fn refit(&mut self, (asset, prefab): (AssetId, LayerId), old: Option<&Blueprint>, new: &Blueprint) {
        let old_parts = old.map_or(&[][..], |old| &old.parts);
        let mut refit = Refit::new(self.content(), asset, prefab);
        let pairs = pair(old_parts, &new.parts, |part| refit.entity(part).is_some());
        refit.update(EntityId::WORLD, old.map(|old| &old.root), &new.root);

        // `None` for a part that someone has deleted.
        let mut entities: Vec<Option<EntityId>> = Vec::new();
        for (part, &paired) in new.parts.iter().zip(&pairs) {
            let was = paired.map(|index| &old_parts[index]);
            let parent = part.parent.map_or(Some(EntityId::WORLD), |parent| entities[parent]);
            let has_moved = was.is_none_or(|was| was.parent.map(Some) != part.parent.map(|parent| pairs[parent]));
            let entity =
                refit.entity(was.unwrap_or(part)).or_else(|| Some(refit.add(part, parent.filter(|_| was.is_none())?)));
            if let Some(entity) = entity {
                refit.follow(entity, (was, part), parent.filter(|_| has_moved));
            }
            entities.push(entity);
        }

        let paired = new.parts.iter().zip(&pairs).filter_map(|(part, &was)| Some((&old_parts[was?], part)));
        let renamed = paired.filter(|(was, part)| part.is_node && was.name != part.name);
        let renamed: HashMap<&str, &str> = renamed.map(|(was, part)| (&*was.name, &*part.name)).collect();
        refit.rename_nodes(&renamed);

        let names: HashSet<&str> = new.parts.iter().filter(|part| part.is_node).map(|part| &*part.name).collect();
        let nodes = refit.nodes.iter().filter(|(name, _)| !names.contains(&***name) && !renamed.contains_key(&***name));
        let nodes = nodes.flat_map(|(name, entities)| entities.iter().map(|&entity| (entity, name.clone())));
        let fixtures = old_parts.iter().enumerate().filter(|(index, it)| !it.is_node && !pairs.contains(&Some(*index)));
        let fixtures = fixtures.filter_map(|(_, part)| Some((refit.entity(part)?, part.name.clone())));
        let gone: HashMap<EntityId, String> = nodes.chain(fixtures).collect();

        let values = refit.values;
        self.write(values);
        if !gone.is_empty() {
            self.retire((asset, prefab), &gone, new.has_nodes);
        }
    }

    /// Deletes the entities whose parts are gone, apart from those that hold someone's work.
    fn retire(&mut self, (asset, prefab): (AssetId, LayerId), gone: &HashMap<EntityId, String>, has_nodes: bool) {
        let (content, catalog) = (self.content(), self.catalog());
        let (path, file) = (catalog.asset_path(asset).unwrap_or_default(), catalog.file(prefab.into()));
        let used = used_in_instances(content, prefab, gone);
        let (mut deleted, mut values, mut warnings) = (HashSet::new(), Vec::new(), Vec::new());
        for entity in content.subtree(prefab, EntityId::WORLD).into_iter().rev() {
            let Some(name) = gone.get(&entity) else { continue };
            let own = own_components(content, prefab.into(), entity);
            // A part comes with a Transform and one other component.
            let is_edited = own.present().count() > 2
                || all_layers(content, prefab).skip(1).any(|variant| content.source(variant, entity).is_some());
            let has_children = content.children(prefab, Some(entity)).any(|child| !deleted.contains(&child));
            if !is_edited && !has_children && !used.contains(&entity) {
                deleted.insert(entity);
                values.push((EntityField::Deleted.key(entity, prefab), Stored::Bool(true)));
                continue;
            }
            let why = if has_nodes { "no longer has the node" } else { "is now drawn whole, without a part for" };
            warnings.push(format!("{path} {why} {name:?}; its entity stays in {file}, for its overrides and children"));
            // The root draws every node now, and this one would be drawn twice.
            if let Some(model) = own.get::<MeshAsset>().filter(|_| !has_nodes) {
                values.extend(with_model(entity, prefab.into(), &own, MeshAsset { asset: None, ..model }));
            }
        }
        self.write(values);
        warnings.into_iter().rev().for_each(|warning| self.warn(warning));
    }
}

/// A model's prefab as it is, and what is to be written to it.
struct Refit<'a> {
    content: &'a Content,
    asset: AssetId,
    prefab: LayerId,
    /// The entities that stand for each node: the one that the import made, and then people's copies of it.
    nodes: HashMap<String, Vec<EntityId>>,
    /// The order of the last child that each entity has been given.
    ends: HashMap<EntityId, Order>,
    values: Vec<(Key, Stored)>,
}

impl<'a> Refit<'a> {
    fn new(content: &'a Content, asset: AssetId, prefab: LayerId) -> Self {
        let mut nodes = HashMap::<String, Vec<EntityId>>::new();
        for entity in content.subtree(prefab, EntityId::WORLD) {
            let model = own_components(content, prefab.into(), entity).get::<MeshAsset>();
            if let Some(model) = model.filter(|it| it.asset == Some(asset) && !matches!(&*it.node, "" | Model::ORIGIN))
            {
                nodes.entry(model.node.to_string()).or_default().push(entity);
            }
        }
        for (name, entities) in &mut nodes {
            let made = part_id(asset, true, name, 0);
            entities.sort_by_key(|&entity| (entity != made, *content.name(prefab, entity) != **name));
        }
        Self { content, asset, prefab, nodes, ends: HashMap::new(), values: Vec::new() }
    }

    /// A fixture's entity does not say what it stands for, so it is found by its name, or else by its id.
    fn entity(&self, part: &Part) -> Option<EntityId> {
        let (content, prefab) = (self.content, self.prefab);
        if part.is_node {
            return self.nodes.get(&part.name)?.first().copied();
        }
        let is_fixture = |&entity: &EntityId| {
            *content.name(prefab, entity) == *part.name
                && !own_components(content, prefab.into(), entity).has(ComponentId::MeshAsset)
        };
        let made = || Some(part_id(self.asset, false, &part.name, 0)).filter(|&made| content.is_live(prefab, made));
        content.children(prefab, Some(EntityId::WORLD)).find(is_fixture).or_else(made)
    }

    /// A part that comes back gets the entity that it had.
    fn add(&mut self, part: &Part, parent: EntityId) -> EntityId {
        let mut attempt = 0;
        while self.content.is_live(self.prefab, part_id(self.asset, part.is_node, &part.name, attempt)) {
            attempt += 1;
        }
        let entity = part_id(self.asset, part.is_node, &part.name, attempt);
        self.put(entity, EntityField::Name, Stored::Text(entity_name(&part.name)));
        self.put(entity, EntityField::Deleted, Stored::Null);
        self.hang(entity, parent);
        entity
    }

    /// `parent` is given if the part has a new one.
    fn follow(&mut self, entity: EntityId, (was, part): (Option<&Part>, &Part), parent: Option<EntityId>) {
        let (content, prefab) = (self.content, self.prefab);
        let holder = content.seat(prefab, entity).filter(|_| content.is_live(prefab, entity)).map(|it| it.holder());
        if let Some(parent) = parent.filter(|&parent| holder.is_some_and(|holder| holder != Some(parent))) {
            self.hang(entity, parent);
        }
        if was.is_some_and(|was| was.name != part.name && *content.name(prefab, entity) == *entity_name(&was.name)) {
            self.put(entity, EntityField::Name, Stored::Text(entity_name(&part.name)));
        }
        self.update(entity, was.map(|was| &was.components), &part.components);
    }

    fn update(&mut self, entity: EntityId, old: Option<&Components>, new: &Components) {
        let present = || {
            let mut own = own_components(self.content, self.prefab.into(), entity);
            ComponentId::all().filter(|&it| !new.has(it)).for_each(|it| own.set_present(it, false));
            own.in_effect()
        };
        let old = old.cloned().unwrap_or_else(present);
        self.values.extend(differences(entity, self.prefab.into(), &old, new));
    }

    /// In every scene and prefab, because an instance that was unpacked names its nodes too.
    fn rename_nodes(&mut self, renamed: &HashMap<&str, &str>) {
        let scenes = self.content.catalog().scenes().take_while(|_| !renamed.is_empty());
        for (layer, entity, opinion) in scenes.flat_map(|(scene, _)| opinions(self.content, scene)) {
            let own = Opinion::compose([opinion].into_iter());
            if let Some(model) = own.get::<MeshAsset>().filter(|model| model.asset == Some(self.asset))
                && let Some(&name) = renamed.get(&*model.node)
            {
                self.values.extend(with_model(entity, layer, &own, MeshAsset { node: name.into(), ..model }));
            }
        }
    }

    fn hang(&mut self, entity: EntityId, parent: EntityId) {
        let (content, prefab) = (self.content, self.prefab);
        let seats = || content.children(prefab, Some(parent)).filter_map(|child| content.seat(prefab, child));
        let last = self.ends.remove(&parent).or_else(|| seats().map(|seat| seat.place.order).max());
        let order = Order::after(last.as_ref());
        self.ends.insert(parent, order.clone());
        self.put(entity, EntityField::Place, Seat::from(Place { parent: Some(parent), order }).encode());
    }

    fn put(&mut self, entity: EntityId, field: EntityField, value: Stored) {
        self.values.push((field.key(entity, self.prefab), value));
    }
}

fn with_model(entity: EntityId, layer: weft_stage::Layer, own: &Components, model: MeshAsset) -> Vec<(Key, Stored)> {
    let mut changed = own.clone();
    set_model(&mut changed, model);
    differences(entity, layer, own, &changed)
}

/// Those of a prefab's `entities` that have an override or an added child in some instance, at any depth.
fn used_in_instances(content: &Content, prefab: LayerId, entities: &HashMap<EntityId, String>) -> HashSet<EntityId> {
    let mut used = HashSet::new();
    for (scene, _) in content.catalog().scenes().filter(|&(scene, _)| content.instances(scene).next().is_some()) {
        let outline = Outline::new(content, scene);
        let nodes = || outline.nodes().iter().map(|node| node.id);
        let holders = nodes().filter_map(|entity| content.seat(scene, entity)?.holder());
        let touched: HashSet<EntityId> = holders.chain(opinions(content, scene).map(|(_, entity, _)| entity)).collect();
        for instance in nodes().filter(|&instance| outline.prefab_of(instance) == Some(prefab)) {
            used.extend(entities.keys().filter(|entity| touched.contains(&entity.inside(instance))));
        }
    }
    used
}

fn part_id(asset: AssetId, is_node: bool, name: &str, attempt: u32) -> EntityId {
    EntityId(derive(if is_node { "weft model node" } else { "weft model fixture" }, asset, name, attempt))
}
