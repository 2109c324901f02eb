//! Fields that have no standard home. Only the schema is asked, so a new component needs no code here.

use std::collections::BTreeMap;

use glam::DVec3;
use weft_doc::Value as Stored;
use weft_format::{
    Asset, AssetId, Components,
    schema::{self, ComponentId, FieldId, FieldKind},
};

use super::{Item, Reading, Rest, Sheet, Slot, attribute, sheet::MODEL};
use crate::{
    Fact, SyntaxError, derived_layer, paths,
    syntax::{Prim, Property, Specifier, Value},
};

pub(super) fn write(sheet: &mut Sheet, components: &Components, assets: &BTreeMap<AssetId, Asset>, file: &str) {
    for field in components.present().flat_map(ComponentId::fields) {
        let holds = std::slice::from_ref(&field.schema().name);
        if sheet.entries.iter().any(|it| it.component == field.component() && it.holds.contains(&field.name())) {
            continue;
        }
        let value: Value = match components.value(field) {
            schema::Value::Bool(flag) => flag.into(),
            schema::Value::Number(number) => number.into(),
            schema::Value::Vector(numbers) => DVec3::from_array(numbers).into(),
            schema::Value::Choice(index) => field.kind().option(index).unwrap_or_default().into(),
            // Text and not an asset path: tools would try to open or package a format that they have no plugin for.
            schema::Value::Asset(asset) => {
                let path = asset.and_then(|asset| assets.get(&asset)).map(|asset| asset.path.clone());
                path.inspect(|path| write_model(sheet, field, path, file)).unwrap_or_default().into()
            }
        };
        let (name, kind) = (name(field).into(), type_name(field.kind()).into());
        let property = Property { custom: true, kind, name, value: Some(value), ..Property::default() };
        sheet.section(field.component(), Slot::Own).item(Item::Property(property), holds);
    }
}

fn write_model(sheet: &mut Sheet, field: FieldId, asset: &str, file: &str) {
    let hash = blake3::hash(asset.as_bytes());
    let slot = Slot::Model(u32::from_be_bytes(std::array::from_fn(|index| hash.as_bytes()[index])));
    let mut section = sheet.section(field.component(), slot);
    section.item(Item::Defined, &[]);
    section.item(Item::Reference(paths::relative(file, &derived_layer(asset))), &[]);
}

/// Says that a layer takes a component off, or puts it back. Otherwise the component's attributes speak for it.
pub(crate) fn presence(component: ComponentId, is_present: bool) -> Item {
    Item::Property(Property {
        name: format!("weft:{}", component.name()).into(),
        ..attribute("custom bool _", is_present)
    })
}

pub(super) fn read(prim: &mut Prim, reading: &mut Reading) -> Result<(), SyntaxError> {
    let names = prim.properties.iter().filter_map(|it| it.name.strip_prefix("weft:"));
    let known = names.filter_map(|name| match name.split_once(':') {
        Some((component, field)) => ComponentId::named(component)?.field(field).map(|it| (it.component(), Some(it))),
        None => ComponentId::named(name).filter(|it| it.is_optional()).map(|it| (it, None)),
    });
    for (component, field) in known.collect::<Vec<_>>() {
        match field {
            Some(field) if matches!(field.kind(), FieldKind::Asset) => {
                let Some(path) = prim.take(&name(field)) else { continue };
                reading.add(component);
                reading.facts.insert(Fact::Field(field), path.text()?.into());
            }
            Some(field) => reading.take(prim, &name(field), component, field.name())?,
            None => {
                let Some(flag) = prim.take(&format!("weft:{}", component.name())) else { continue };
                reading.facts.insert(Fact::Component(component), Stored::Bool(flag.flag()?));
            }
        }
    }
    for model in prim.children.iter_mut().filter(|child| child.name.starts_with(MODEL)) {
        model.specifier = Specifier::Over;
        model.metadata.retain(|it| it.name != "references" && it.name != "active");
    }
    Ok(())
}

fn name(field: FieldId) -> String {
    format!("weft:{}:{}", field.component().name(), field.name())
}

fn type_name(kind: &FieldKind) -> &'static str {
    match kind {
        FieldKind::Bool { .. } => "bool",
        FieldKind::Number { .. } => "double",
        FieldKind::Vector { .. } => "double3",
        FieldKind::Color { .. } => "color3d",
        FieldKind::Choice { .. } => "token",
        FieldKind::Asset => "string",
    }
}
