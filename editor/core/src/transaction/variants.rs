//! The op on a prefab's variants, and on the choice among them.

use weft_doc::Value;
use weft_format::{EntityId, LayerId, did_you_mean, prim_name};
use weft_stage::{Catalog, EntityField, LayerField, Register, Tag, encode_id, variant_name};

use super::{
    fault::{At, Checked, refuse, required},
    names::check_name,
    *,
};

impl Drafting<'_> {
    pub(super) fn variant_op(&mut self, VariantOp { action, set, name, entity }: &VariantOp) -> Checked {
        let entity = entity.as_deref().map_or(Ok(EntityId::WORLD), |entity| self.find(entity))?;
        let prefab = match entity {
            EntityId::WORLD => Some(self.layer.scene).filter(|&scene| self.catalog().is_prefab(scene)),
            instance => self.stage().record(instance).prefab.and_then(|written| self.catalog().prefab(written)),
        };
        let Some(prefab) = prefab else {
            return refuse("entity", "variants belong to a prefab; name an instance, or apply this to the prefab");
        };
        if *action == VariantAction::Add {
            let name = required(name.as_deref(), "name")?;
            check_name(set).at("set")?;
            check_name(name).at("name")?;
            if find_variant(self.catalog(), prefab, set, name).is_ok() {
                return refuse("name", format_args!("the set {set} has a variant {name:?} already"));
            }
            return self.add_layer(prefab, Some(&prim_name(set)), &variant_name(name)).map(drop).at("name");
        }

        let all = find_set(self.catalog(), prefab, set).at("set")?;
        let named =
            name.as_deref().map(|name| find_variant(self.catalog(), prefab, set, name)).transpose().at("name")?;
        if *action == VariantAction::Remove {
            let going = all.iter().map(|variant| variant.id).filter(|&id| named.is_none_or(|named| named == id));
            self.write(
                going.map(|id| (Register::Layer(prefab, id, LayerField::Deleted).key(), Value::Bool(true))).collect(),
            );
            return Ok(());
        }
        let field = choice(set);
        let layer = if entity == EntityId::WORLD { prefab.into() } else { self.layer_for(entity, "entity")? };
        self.write(vec![(field.key(entity, layer), encode_id(named))]);
        self.warn_if_hidden(entity, layer, [field]);
        Ok(())
    }
}

/// The field that holds the choice in a set.
pub(super) fn choice(set: &str) -> EntityField {
    EntityField::Variant(Tag::of(&prim_name(set)))
}

pub(super) fn find_variant(catalog: &Catalog, prefab: LayerId, set: &str, name: &str) -> Result<LayerId> {
    let variants = find_set(catalog, prefab, set)?;
    let hint = || did_you_mean(name, variants.iter().map(|variant| &variant.name));
    let found = variants.iter().find(|variant| variant.name == variant_name(name));
    found
        .map(|variant| variant.id)
        .ok_or_else(|| Error::not_found(format!("the set {set} has no variant {name:?}{}", hint())))
}

fn find_set<'a>(catalog: &'a Catalog, prefab: LayerId, set: &str) -> Result<&'a [weft_stage::InnerLayer]> {
    let found = catalog.variant_sets(prefab).find(|(own, _)| *own == prim_name(set));
    found.map(|(_, variants)| variants).ok_or_else(|| {
        let hint = did_you_mean(set, catalog.variant_sets(prefab).map(|(own, _)| own));
        Error::not_found(format!("{} has no variant set {set:?}{hint}", catalog.scene_name(prefab)))
    })
}
