//! The registers of one scene or prefab, by entity.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    sync::Arc,
};

use weft_doc::Value;
use weft_format::{EntityId, LayerId, Tile};

use crate::{EntityField, Loading, Opinion, Seat, decode_id, hierarchy::Hierarchy};

/// What is written in one scene or prefab.
#[derive(Clone, Debug, Default)]
pub(crate) struct Authored {
    /// Clones share each until it is written.
    pub(crate) records: HashMap<EntityId, Arc<Record>>,
    pub(crate) hierarchy: Hierarchy,
    pub(crate) instances: BTreeSet<EntityId>,
    /// Each sublayer or variant, with every entity that it has ever mentioned.
    pub(crate) mentions: BTreeSet<(LayerId, EntityId)>,
    /// How many cells hold each prefab, whether or not they show.
    pub(crate) tiles: BTreeMap<LayerId, usize>,
}

/// What a scene says about one entity. For a part of an instance, that is only opinions.
#[derive(Clone, Debug, Default)]
pub struct Record {
    /// The sublayer or variant that defines it.
    pub home: Option<LayerId>,
    /// As written: [`Content::link`](crate::Content::link) tells what it shows.
    pub prefab: Option<LayerId>,
    pub loading: Loading,
    pub(crate) name: Option<Arc<str>>,
    pub(crate) part: Option<EntityId>,
    pub(crate) opinion: Opinion,
    pub(crate) inner: Vec<(LayerId, Opinion)>,
}

impl Record {
    pub fn opinion(&self, inner: Option<LayerId>) -> Option<&Opinion> {
        let found = inner.map_or(Some(&self.opinion), |id| Some(&self.inner.iter().find(|it| it.0 == id)?.1));
        found.filter(|opinion| !opinion.is_empty())
    }

    fn opinion_mut(&mut self, inner: Option<LayerId>) -> &mut Opinion {
        let Some(id) = inner else { return &mut self.opinion };
        let index = self.inner.iter().position(|it| it.0 == id).unwrap_or_else(|| {
            self.inner.push((id, Opinion::default()));
            self.inner.len() - 1
        });
        &mut self.inner[index].1
    }
}

impl Authored {
    pub(crate) fn read(
        &mut self,
        entity: EntityId,
        inner: Option<LayerId>,
        field: EntityField,
        value: &Value,
    ) -> Result<(), String> {
        let record = Arc::make_mut(self.records.entry(entity).or_default());
        match field {
            EntityField::Name => record.name = value.as_text().map(Arc::from),
            // A scene's root is always there, as it is.
            _ if entity == EntityId::WORLD && (!field.is_opinion() || field == EntityField::Active) => {}
            EntityField::Place => {
                let seat = Seat::decode(value);
                record.part = seat.as_ref().and_then(|seat| seat.part);
                self.hierarchy.set_place(entity, seat.map(|seat| seat.place));
            }
            EntityField::Deleted => self.hierarchy.set_deleted(entity, *value == Value::Bool(true)),
            EntityField::Home => {
                record.home = decode_id(value);
                self.mentions.extend(record.home.map(|home| (home, entity)));
            }
            EntityField::Prefab => {
                record.prefab = decode_id(value);
                self.instances.extend(record.prefab.map(|_| entity));
            }
            EntityField::Loading => record.loading = Loading::decode(value),
            _ => {
                self.mentions.extend(inner.map(|inner| (inner, entity)));
                let opinion = record.opinion_mut(inner);
                let tile = |it: &Opinion| if let EntityField::Cell(cell) = field { it.cells().get(cell) } else { None };
                let (before, read, after) = (tile(opinion), opinion.read(field, value), tile(opinion));
                self.count_tile(before, after);
                read?;
            }
        }
        Ok(())
    }

    fn count_tile(&mut self, before: Option<Tile>, after: Option<Tile>) {
        if let Some(tile) = after {
            *self.tiles.entry(tile.prefab).or_default() += 1;
        }
        if let Some(tile) = before {
            self.tiles.entry(tile.prefab).and_modify(|count| *count -= 1);
            self.tiles.retain(|_, count| *count > 0);
        }
    }
}
