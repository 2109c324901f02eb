//! Fields that have no standard home. Only the schema is asked, so a new component needs no code of its own.

use glam::DVec3;
use weft_doc::Value as Stored;
use weft_format::{
    Components,
    schema::{self, ComponentId, FieldId, FieldKind},
};

use super::{Assets, Item, Reading, Rest, Sheet, Slot, attribute};
use crate::{
    Fact, SyntaxError,
    syntax::{Prim, Property, Value},
};

pub(super) fn write(sheet: &mut Sheet, components: &Components, assets: Assets<'_>) {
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
            schema::Value::Asset(asset) => assets.path(asset).into(),
            schema::Value::Text(text) => text.to_string().into(),
            schema::Value::Entity(target) => {
                sheet
                    .section(field.component(), Slot::Own)
                    .item(Item::Link { name: name(field).into(), target }, holds);
                continue;
            }
            schema::Value::Properties(_) | schema::Value::Keys(_) => continue,
        };
        let (name, kind) = (name(field).into(), type_name(field.kind()).into());
        let property = Property { custom: true, kind, name, value: Some(value), ..Property::default() };
        // All of a joint is in its own prim, so that deleting that takes the joint off.
        let slot = if field.component() == ComponentId::Joint { Slot::Joint } else { Slot::Own };
        sheet.section(field.component(), slot).item(Item::Property(property), holds);
    }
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
            Some(field) if matches!(field.kind(), FieldKind::Asset { .. }) => {
                let Some(path) = prim.take(&name(field)) else { continue };
                reading.add(component);
                reading.facts.insert(Fact::Field(field), path.text()?.into());
            }
            Some(field) if matches!(field.kind(), FieldKind::Entity) => {
                let Some(path) = prim.take_link(&name(field))? else { continue };
                reading.add(component);
                reading.facts.insert(Fact::Field(field), Stored::Text(path));
            }
            Some(field) if matches!(field.kind(), FieldKind::Properties | FieldKind::Keys) => {}
            Some(field) => reading.take(prim, &name(field), component, field.name())?,
            None => {
                let Some(flag) = prim.take(&format!("weft:{}", component.name())) else { continue };
                reading.facts.insert(Fact::Component(component), Stored::Bool(flag.flag()?));
            }
        }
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
        FieldKind::Asset { .. } | FieldKind::Text | FieldKind::Lines | FieldKind::Script => "string",
        FieldKind::Entity | FieldKind::Properties | FieldKind::Keys => "",
    }
}
