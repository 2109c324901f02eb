//! Making new entities from a clipping.

use std::collections::HashMap;

use weft_format::{EntityId, Place};
use weft_stage::{EntityField, Seat, encode_id};

use super::{Clipped, Clipping};
use crate::{
    Error, Result,
    transaction::{
        Drafting,
        copying::keyed,
        fault::{At, Checked},
        names::entity_name,
        references::redirect,
    },
};

impl Drafting<'_> {
    /// The new entities go under the scene's root, and stand where their originals did.
    pub(crate) fn paste(&mut self, clipping: &Clipping) -> Result<()> {
        self.paste_under_root(clipping).map_err(|fault| fault.1)
    }

    fn paste_under_root(&mut self, Clipping { entities, needs }: &Clipping) -> Checked {
        self.write_with_needs(needs, Vec::new());
        let (layer, scene) = (self.layer, self.layer.scene);
        let own: HashMap<EntityId, EntityId> = entities.iter().map(|it| (it.id, self.new_entity())).collect();
        let (mut copies, mut values) = (own.clone(), Vec::new());
        for Clipped { id, name, parent, part, order, prefab, loading, opinions } in entities {
            let (copy, name) = (own[id], entity_name(name));
            let (name, seat) = match parent {
                None => (self.free_name(Some(EntityId::WORLD), &name), self.stage().end_of(Some(EntityId::WORLD))),
                Some(parent) => {
                    let parent = own.get(parent).ok_or_else(|| Error::invalid("the clipboard is damaged")).at("")?;
                    (name, Seat { place: Place { parent: Some(*parent), order: order.clone() }, part: *part })
                }
            };
            let structure = [
                (EntityField::Name, name.as_str().into()),
                (EntityField::Place, seat.encode()),
                (EntityField::Home, encode_id(layer.inner)),
                (EntityField::Prefab, encode_id(*prefab)),
                (EntityField::Loading, loading.encode()),
            ];
            self.write(structure.into_iter().map(|(field, value)| (field.key(copy, scene), value)).collect());
            self.check_link(copy, "")?;
            self.added.extend(parent.is_none().then_some(copy));
            let parts = self.content().possible_parts(scene, copy);
            copies.extend(parts.into_iter().map(|part| (part.inside(*id), part.inside(copy))));
            for (part, opinions) in opinions {
                values.extend(keyed(part.inside(copy), layer, opinions.clone()));
            }
        }
        redirect(&mut values, |target| copies.get(&target).copied());
        self.write_with_needs(needs, values);
        Ok(())
    }
}
