//! Copying entities, within a scene or between a scene and a prefab. Fields that this version does not know go too.

use std::collections::{BTreeMap, HashMap};

use weft_doc::{Key, MAX_WRITES, Malformed, Value};
use weft_format::{EntityId, LayerId, Place};
use weft_stage::{EntityField, Layer, Seat, encode_id, entity_key};

use super::{
    Drafting,
    fault::{At, Checked},
};

/// Values by field, as keys spell it.
pub(super) type Opinions = BTreeMap<String, Value>;

pub(super) struct Copying {
    from: LayerId,
    to: LayerId,
    /// The layers to compose, strongest first, and the one that gets the result. Without them each layer is copied.
    flattening: Option<(Vec<Layer>, Layer)>,
    /// Each original, part or not, with its copy and the copied instance that this is a part of.
    pub(super) copies: HashMap<EntityId, (EntityId, Option<EntityId>)>,
    pub(super) values: Vec<(Key, Value)>,
}

impl Copying {
    pub(super) fn new(from: LayerId, to: LayerId, flattening: Option<(Vec<Layer>, Layer)>) -> Self {
        Self { from, to, flattening, copies: HashMap::new(), values: Vec::new() }
    }

    pub(super) fn copy_of(&self, original: EntityId) -> Option<EntityId> {
        self.copies.get(&original).map(|&(copy, _)| copy)
    }

    pub(super) fn takes(&self, home: Option<LayerId>) -> bool {
        self.flattening.as_ref().is_none_or(|(stack, _)| stack.contains(&Layer { scene: self.from, inner: home }))
    }
}

impl Drafting<'_> {
    /// Copies an entity with all that its scene defines below it, and returns the copy.
    pub(super) fn copy_tree(&mut self, copying: &mut Copying, root: EntityId, seat: Seat) -> Checked<EntityId> {
        let (from, to) = (copying.from, copying.to);
        let root_copy = self.new_entity();
        let mut waiting = vec![(root, root_copy, seat)];
        while let Some((original, copy, seat)) = waiting.pop() {
            // A few ops that each double the scene would otherwise run out of memory before the change is refused.
            if self.write_count + copying.values.len() > MAX_WRITES {
                return Err(Malformed::TooManyWrites).at("entity");
            }
            let (content, record) = (self.content(), self.content().record(from, original));
            let home = copying.flattening.as_ref().map_or(record.home, |(_, into)| into.inner);
            let structure = [
                (EntityField::Name, (*content.name(from, original)).into()),
                (EntityField::Place, seat.encode()),
                (EntityField::Home, encode_id(home)),
                (EntityField::Prefab, encode_id(record.prefab)),
                (EntityField::Loading, record.loading.encode()),
            ];
            let set = structure.into_iter().filter(|(_, value)| !value.is_null());
            copying.values.extend(set.map(|(field, value)| (field.key(copy, to), value)));
            self.copy_opinions(copying, original, (copy, None));
            for part in content.possible_parts(from, original) {
                self.copy_opinions(copying, part.inside(original), (part.inside(copy), Some(copy)));
            }
            for (child, seat) in self.children_to_copy(copying, original, copy) {
                waiting.push((child, self.new_entity(), seat));
            }
        }
        Ok(root_copy)
    }

    /// Each child of `original`, with the seat that its copy gets under `copy`.
    pub(super) fn children_to_copy(
        &self,
        copying: &Copying,
        original: EntityId,
        copy: EntityId,
    ) -> Vec<(EntityId, Seat)> {
        let (content, from) = (self.content(), copying.from);
        let children =
            content.children(from, Some(original)).filter(|&it| copying.takes(content.record(from, it).home));
        let reseat = |Seat { place, part }| Seat { place: Place { parent: Some(copy), ..place }, part };
        children.filter_map(|child| Some((child, reseat(content.seat(from, child)?)))).collect()
    }

    fn copy_opinions(&self, copying: &mut Copying, original: EntityId, (copy, instance): (EntityId, Option<EntityId>)) {
        copying.copies.insert(original, (copy, instance));
        match &copying.flattening {
            Some((stack, into)) => copying.values.extend(keyed(copy, *into, self.opinions(stack, original))),
            None => {
                let opinions =
                    self.registers(copying.from, original).into_iter().filter(|((_, field), _)| is_opinion(field));
                copying.values.extend(opinions.map(|((layer, field), value)| (entity_key(copy, layer, &field), value)));
            }
        }
    }

    /// What some layers of one scene say of an entity together. The strongest comes first.
    pub(super) fn opinions(&self, layers: &[Layer], entity: EntityId) -> Opinions {
        let registers = layers.first().map(|layer| self.registers(layer.scene, entity)).unwrap_or_default();
        let of = |wanted| registers.iter().filter(move |((layer, field), _)| layer == wanted && is_opinion(field));
        layers.iter().rev().flat_map(of).map(|((_, field), value)| (field.clone(), value.clone())).collect()
    }
}

pub(super) fn keyed(entity: EntityId, layer: Layer, opinions: Opinions) -> impl Iterator<Item = (Key, Value)> {
    opinions.into_iter().map(move |(field, value)| (entity_key(entity, layer, &field), value))
}

/// What takes these opinions out of a layer.
pub(super) fn cleared(entity: EntityId, layer: Layer, opinions: &Opinions) -> impl Iterator<Item = (Key, Value)> {
    opinions.keys().map(move |field| (entity_key(entity, layer, field), Value::Null))
}

pub(super) fn is_opinion(field: &str) -> bool {
    EntityField::parse(field).is_none_or(EntityField::is_opinion)
}
