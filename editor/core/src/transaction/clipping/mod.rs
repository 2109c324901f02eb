//! Entities that have been copied, with all that another scene or project needs to show them.

mod needs;
mod pasting;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use weft_doc::Value;
use weft_format::{
    EntityId, LayerId, Order,
    schema::{self, FieldId, Transform},
};
use weft_stage::{EntityField, Layer, Loading, encode_field};

use self::needs::Needs;
use super::{Drafting, copying::Opinions};
use crate::{Error, Result};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Clipping {
    /// Parents first.
    entities: Vec<Clipped>,
    needs: Needs,
}

/// One of a scene's own entities, with its layers composed.
#[derive(Serialize, Deserialize)]
struct Clipped {
    id: EntityId,
    name: String,
    /// `None` for one that was chosen. Its pose is then relative to the scene's root.
    parent: Option<EntityId>,
    /// As in a [`Seat`](weft_stage::Seat).
    part: Option<EntityId>,
    order: Order,
    prefab: Option<LayerId>,
    loading: Loading,
    /// On itself, and on each of its parts, by the id that this has in the prefab.
    opinions: BTreeMap<EntityId, Opinions>,
}

impl Clipping {
    /// How many entities were chosen.
    pub(crate) fn count(&self) -> usize {
        self.entities.iter().filter(|entity| entity.parent.is_none()).count()
    }

    /// The originals of the assets that it brings.
    pub(crate) fn originals(&self) -> impl Iterator<Item = blake3::Hash> {
        self.needs.originals()
    }
}

impl Drafting<'_> {
    /// It writes nothing.
    pub(crate) fn clip(&self, references: &[String]) -> Result<Clipping> {
        let find = |reference: &String| self.find_own(reference, "copied").map_err(|fault| fault.1);
        let roots = self.topmost(references.iter().map(find).collect::<Result<_>>()?);
        if roots.is_empty() {
            return Err(Error::refused("Select what to copy."));
        }
        let (content, scene, stack) = (self.content(), self.layer.scene, self.stage().stack());
        let is_in_effect = |&entity: &EntityId| stack.contains(&self.home(entity));
        let mut clipping = Clipping::default();
        let mut waiting: Vec<(EntityId, Option<EntityId>)> = roots.into_iter().rev().map(|root| (root, None)).collect();
        while let Some((id, parent)) = waiting.pop() {
            let (record, seat) = (content.record(scene, id), content.seat(scene, id).unwrap_or_default());
            let parts = content.possible_parts(scene, id).into_iter().chain([EntityId::WORLD]);
            let mut opinions: BTreeMap<_, _> = parts.map(|it| (it, self.opinions(stack, it.inside(id)))).collect();
            if parent.is_none() {
                opinions.entry(EntityId::WORLD).or_default().extend(self.pose_in_scene(id));
            }
            opinions.retain(|_, opinions| !opinions.is_empty());
            clipping.entities.push(Clipped {
                id,
                name: content.name(scene, id).to_string(),
                parent,
                part: seat.part.filter(|_| parent.is_some()),
                order: seat.place.order,
                prefab: record.prefab.map(|written| self.catalog().prefab(written).unwrap_or(written)),
                loading: record.loading,
                opinions,
            });
            waiting.extend(content.children(scene, Some(id)).filter(is_in_effect).map(|child| (child, Some(id))));
        }
        clipping.needs = self.needs_of(&clipping.entities, Layer::from(scene));
        Ok(clipping)
    }

    /// The values that keep an entity where it is once it hangs from the scene's root.
    fn pose_in_scene(&self, entity: EntityId) -> Opinions {
        let scene = self.scene();
        let matrix = scene.world_matrix(Some(EntityId::WORLD)).inverse() * scene.world_matrix(Some(entity));
        let is_nested = scene.tree().parent(entity) != Some(EntityId::WORLD);
        let Transform { translation, rotation, scale } = Transform::from_matrix(&matrix);
        let fields = [(FieldId::TRANSLATION, translation), (FieldId::ROTATION, rotation), (FieldId::SCALE, scale)];
        let stored = |(field, vector): (FieldId, glam::DVec3)| -> Option<(String, Value)> {
            let value = schema::Value::Vector(vector.into());
            let differs = scene.components(entity)?.value(field) != value && field.kind().check(&value).is_ok();
            differs.then(|| (EntityField::Field(field).to_string(), encode_field(field, &value)))
        };
        fields.into_iter().filter(|_| is_nested).filter_map(stored).collect()
    }
}
