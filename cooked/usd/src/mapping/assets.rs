//! The models and materials that an entity names, as references to their derived layers. Only other tools need them.

use std::collections::BTreeMap;

use weft_format::{
    Asset, AssetId, AssetKind, Components, Model, prim_name,
    schema::{ComponentId, MaterialBinding, MeshAsset, RenderShape},
};

use super::{
    Item, Rest, Sheet, Slot, attribute,
    sheet::{LOOK, MODEL, SHAPE, look_name},
};
use crate::{
    derived_layer, names, paths,
    syntax::{ListOp, Metadatum, Prim, Property, Specifier, Value},
};

/// A project's assets, as one of its files refers to them.
#[derive(Clone, Copy)]
pub(crate) struct Assets<'a> {
    pub(crate) all: &'a BTreeMap<AssetId, Asset>,
    pub(crate) file: &'a str,
}

impl<'a> Assets<'a> {
    /// Empty for none. It is written as text and not as an asset path: tools would try to open or package a format that
    /// they have no plugin for.
    pub(super) fn path(self, id: Option<AssetId>) -> String {
        self.get(id).map(|asset| asset.path.clone()).unwrap_or_default()
    }

    fn get(self, id: Option<AssetId>) -> Option<&'a Asset> {
        self.all.get(&id?)
    }

    fn of_kind(self, kind: AssetKind, id: Option<AssetId>) -> Option<&'a Asset> {
        self.get(id).filter(|asset| asset.kind() == kind)
    }

    fn layer(self, asset: &Asset) -> String {
        paths::relative(self.file, &derived_layer(&asset.path))
    }
}

/// Returns the path from a helper prim to the material asset, if there is anything to show it on.
pub(super) fn write(
    sheet: &mut Sheet,
    components: &Components,
    inherited: Option<AssetId>,
    assets: Assets<'_>,
) -> Option<Value> {
    let model = components.get().and_then(|model| write_model(sheet, &model, assets));
    let (component, material) = match components.get::<MaterialBinding>() {
        Some(binding) => (ComponentId::MaterialBinding, binding.material),
        None => (ComponentId::MeshAsset, inherited),
    };
    // A shape shows only a material of its own entity's.
    let is_shown =
        model.is_some() || (component == ComponentId::MaterialBinding && components.get::<RenderShape>().is_some());
    let material = assets.of_kind(AssetKind::Material, material).filter(|_| is_shown)?;
    let number = number(&material.path);
    let mut section = sheet.section(component, Slot::Look(number));
    section.item(Item::Defined, &[]);
    section.item(Item::Reference(Value::Asset(assets.layer(material))), &[]);

    let look = Value::Path(format!("../{}", look_name(number)));
    if let Some(model) = model {
        // Each of the model's meshes is bound to a material of its own.
        let metadata = vec![Metadatum::new(ListOp::Set, "bindMaterialAs", "strongerThanDescendants".into())];
        let mut section = sheet.section(component, model);
        section.item(Item::Api("MaterialBindingAPI", true), &[]);
        section.item(Item::Property(Property { metadata, ..attribute("rel material:binding", look.clone()) }), &[]);
    }
    Some(look)
}

fn write_model(sheet: &mut Sheet, model: &MeshAsset, assets: Assets<'_>) -> Option<Slot> {
    let asset = assets.of_kind(AssetKind::Model, model.asset).filter(|_| &*model.node != Model::ORIGIN)?;
    let slot = Slot::Model(number(&format!("{}{}", asset.path, model.node)));
    let mut section = sheet.section(ComponentId::MeshAsset, slot);
    section.item(Item::Defined, &[]);
    if model.node.is_empty() {
        section.item(Item::Reference(Value::Asset(assets.layer(asset))), &[]);
    } else {
        let (asset, prim) = (Some(assets.layer(asset)), Some(format!("/{}", names::NODE)));
        section.item(Item::Reference(Value::Arc { asset, prim, options: Vec::new() }), &[]);
        section.item(Item::Node(prim_name(&model.node)), &[]);
    }
    Some(slot)
}

/// Drops all that [`write()`] adds.
pub(super) fn read(prim: &mut Prim) {
    for helper in &mut prim.children {
        let is_reference = helper.name.starts_with(MODEL) || helper.name.starts_with(LOOK);
        if is_reference || helper.name == SHAPE {
            helper.properties.retain(|property| !binds_look(property));
        }
        if is_reference {
            helper.specifier = Specifier::Over;
            helper.metadata.retain(|it| !matches!(&*it.name, "references" | "active" | "variants"));
            helper.discard("material:binding", &[]);
            helper.take_binding_api();
        }
    }
}

fn binds_look(property: &Property) -> bool {
    let Some(Value::Path(target)) = &property.value else { return false };
    property.name == "material:binding" && target.rsplit('/').next().is_some_and(|name| name.starts_with(LOOK))
}

fn number(name: &str) -> u32 {
    let hash = blake3::hash(name.as_bytes());
    u32::from_be_bytes(std::array::from_fn(|index| hash.as_bytes()[index]))
}
