//! The `script` that a behavior is given: its entity's properties, as the module declares them.

use std::{collections::BTreeMap, sync::Arc};

use mlua::{IntoLua, Lua, Result, Table, Value};
use weft_format::{
    EntityId,
    schema::{Properties, Property, Script},
};
use weft_script::{DeclaredProperty, PropertyKind, Vector};

use super::{
    handle::Entity,
    values::{Key, plain_number},
};
use crate::{play::Play, refuse};

/// A read-only table. Reading a property of it costs no call into Rust, unless that is a vector: each read of one
/// gives a new copy, which the script may change.
pub(crate) fn script_of(lua: &Lua, play: &Play, entity: EntityId) -> Result<Table> {
    let script: Script = play.world.get(entity).unwrap_or_default();
    let (values, mut vectors) = (lua.create_table()?, BTreeMap::new());
    for (name, property) in in_effect(play, &script) {
        match property {
            Property::Vector(vector) => drop(vectors.insert(name, Vector(vector.into()))),
            other => values.raw_set(&*name, property_value(lua, play, &other)?)?,
        }
    }
    values.raw_set("module", &*script.module)?;
    if !vectors.is_empty() {
        let copy = lua.create_function(move |_, (_, Key(name)): (Value, Key)| Ok(vectors.get(&name).copied()))?;
        values.set_metatable(Some(lua.create_table_from([("__index", copy)])?))?;
    }
    let metatable = lua.create_table_from([("__index", values)])?;
    metatable.raw_set("__newindex", refusal(lua)?)?;
    metatable.raw_set("__metatable", "script")?;
    let script = lua.create_table()?;
    script.set_metatable(Some(metatable))?;
    Ok(script)
}

/// The `__newindex` that every `script` shares.
fn refusal(lua: &Lua) -> Result<Value> {
    const NAME: &str = "weft.script.newindex";
    if lua.named_registry_value::<Value>(NAME)?.is_nil() {
        let refusal = lua.create_function(|_, (_, Key(name)): (Value, Key)| -> Result<()> {
            refuse!("script.{name} cannot be set: properties are read-only; keep values with entity_state_set")
        })?;
        lua.set_named_registry_value(NAME, refusal)?;
    }
    lua.named_registry_value(NAME)
}

/// An entity that is not there reads as nil, and an asset as its id.
pub(super) fn property_value(lua: &Lua, play: &Play, property: &Property) -> Result<Value> {
    match *property {
        Property::Bool(flag) => flag.into_lua(lua),
        Property::Number(number) => Ok(plain_number(number)),
        Property::Text(ref text) => text.into_lua(lua),
        Property::Vector(vector) => Vector(vector.into()).into_lua(lua),
        Property::Entity(entity) => play.is_alive(entity).then_some(Entity(entity)).into_lua(lua),
        Property::Asset(asset) => asset.to_string().into_lua(lua),
    }
}

/// The authored values, with the defaults of those that are missing or of another type than is declared.
pub(super) fn in_effect(play: &Play, script: &Script) -> Properties {
    let mut properties = Properties::clone(&script.properties);
    for DeclaredProperty { name, kind, default } in play.declared.get(&script.module).into_iter().flatten() {
        let name: Arc<str> = name.as_str().into();
        let authored = properties.remove(&name).and_then(|authored| fit(play, *kind, authored));
        properties.extend(authored.or_else(|| fit(play, *kind, default.clone()?)).map(|property| (name, property)));
    }
    properties
}

fn fit(play: &Play, kind: PropertyKind, property: Property) -> Option<Property> {
    match (kind, &property) {
        (PropertyKind::Entity, Property::Text(path)) => play.find_path(path).map(Property::Entity),
        (PropertyKind::Number, Property::Number(_))
        | (PropertyKind::Bool, Property::Bool(_))
        | (PropertyKind::String | PropertyKind::Asset, Property::Text(_))
        | (PropertyKind::Vector | PropertyKind::Color, Property::Vector(_))
        | (PropertyKind::Entity, Property::Entity(_))
        | (PropertyKind::Asset, Property::Asset(_)) => Some(property),
        _ => None,
    }
}
