//! Any field of any component, checked by the schema.

use mlua::{Error, FromLua, IntoLua, Lua, Result, Value};
use weft_format::{
    AssetId, EntityId, did_you_mean,
    schema::{self, ComponentId, FieldId, FieldKind, Script},
};
use weft_runtime::LocalPose;
use weft_script::Vector;

use super::{
    Binder, Needs,
    components::{CHANNELS, RuntimeTransform},
    handle::Entity,
    properties::{in_effect, property_value},
    readings,
    values::{Key, plain_number},
};
use crate::{
    aspect::Aspect,
    play::{Placement, Play},
    refuse,
};

pub(super) fn bind(world: &mut Binder) {
    world.section(
        "Any field",
        "Names are those of [the components](components.md). A change lasts until the game stops.",
    );
    world.method(
        "get(entity: Entity, component: string, field: string) -> any",
        Needs::ReadsThose,
        "The value of a field. A choice is its name, and an asset is its id. A `Transform` gives the running pose.",
        |lua, play, (Entity(entity), Key(component), Key(field))| match Aspect::find(&component)? {
            aspect @ (Aspect::Playback | Aspect::UvAnimation) => readings::read(lua, play, entity, aspect, &field),
            _ => get(lua, play, entity, find(&component)?, &field),
        },
    );
    world.method(
        "set(entity: Entity, component: string, field: string, value: any)",
        Needs::WritesThose,
        "Sets a field, if the value has the right type and range. An asset is named by id, path or short name.",
        |lua, play, (Entity(entity), Key(component), Key(field), value)| {
            set(lua, play, entity, find(&component)?, &field, value)
        },
    );
}

fn find(component: &str) -> Result<ComponentId> {
    match Aspect::find(component)? {
        Aspect::Schema(component) => Ok(component),
        Aspect::Pose => Ok(ComponentId::Transform),
        Aspect::Playback | Aspect::UvAnimation => refuse!("{component} is read-only; change it with its methods"),
        _ => refuse!("{component} has no fields to get or set"),
    }
}

/// The position of a field of `RuntimeTransform`.
fn channel(component: ComponentId, field: &str) -> Option<usize> {
    CHANNELS.iter().position(|&channel| component == ComponentId::Transform && channel == field)
}

fn find_field(play: &Play, entity: EntityId, component: ComponentId, name: &str) -> Result<FieldId> {
    let field = component.find_field(name).map_err(Error::runtime)?;
    play.having(entity, component).map(|_| field)
}

pub(super) fn get(lua: &Lua, play: &mut Play, entity: EntityId, component: ComponentId, name: &str) -> Result<Value> {
    play.turn.access.read(Aspect::of(component))?;
    if let Some(channel) = channel(component, name) {
        return RuntimeTransform::of(entity).read(play, channel).map(Value::Number);
    }
    let name = if (component, name) == (ComponentId::AudioSource, "asset_id") { "asset" } else { name };
    let field = find_field(play, entity, component, name)?;
    let value = match field {
        FieldId::TRANSLATION => schema::Value::Vector(play.pose(entity)?.translation.into()),
        FieldId::ROTATION => schema::Value::Vector(play.pose(entity)?.degrees().into()),
        FieldId::SCALE => schema::Value::Vector(play.pose(entity)?.scale.into()),
        _ => play.world.components(entity).map_or_else(|| field.kind().default_value(), |it| it.value(field)),
    };
    match value {
        schema::Value::Bool(flag) => flag.into_lua(lua),
        schema::Value::Number(number) => Ok(plain_number(number)),
        schema::Value::Vector(vector) => Vector(vector.into()).into_lua(lua),
        schema::Value::Choice(index) => field.kind().option(index).into_lua(lua),
        schema::Value::Asset(asset) => asset.map(|asset| asset.to_string()).into_lua(lua),
        schema::Value::Text(text) => text.into_lua(lua),
        schema::Value::Entity(entity) => entity.filter(|&it| play.is_alive(it)).map(Entity).into_lua(lua),
        schema::Value::Keys(_) => refuse!("a script cannot read a track's keys; read the field that they set"),
        schema::Value::Properties(_) => {
            let table = lua.create_table()?;
            for (name, property) in in_effect(play, &play.world.get::<Script>(entity).unwrap_or_default()) {
                play.turn.work += 10;
                table.raw_set(&*name, property_value(lua, play, &property)?)?;
            }
            table.into_lua(lua)
        }
    }
}

pub(super) fn set(
    lua: &Lua,
    play: &mut Play,
    entity: EntityId,
    component: ComponentId,
    name: &str,
    value: Value,
) -> Result<()> {
    if component == ComponentId::Script {
        refuse!("Script is read-only; keep values with entity_state_set");
    }
    play.turn.access.write(Aspect::of(component))?;
    if let Some(channel) = channel(component, name) {
        return RuntimeTransform::of(entity).write(play, channel, f64::from_lua(value, lua)?);
    }
    let field = find_field(play, entity, component, name)?;
    let value = read(lua, play, field.kind(), value).map_err(|error| match error {
        Error::RuntimeError(why) => Error::runtime(format!("{field}: {why}")),
        other => other,
    })?;
    let mut placement = Placement::default();
    match (field, value) {
        (FieldId::TRANSLATION, schema::Value::Vector(vector)) => placement.position = Some(vector.into()),
        (FieldId::SCALE, schema::Value::Vector(vector)) => placement.scale = Some(vector.into()),
        (FieldId::ROTATION, schema::Value::Vector(degrees)) => {
            placement.rotation = Some(LocalPose::rotation_from_degrees(degrees.into()));
        }
        (_, value) => return play.set_field(entity, field, value),
    }
    play.place(entity, |pose| placement.over(pose))
}

pub(super) fn read(lua: &Lua, play: &Play, kind: &FieldKind, value: Value) -> Result<schema::Value> {
    Ok(match (kind, value) {
        (FieldKind::Bool { .. }, Value::Boolean(flag)) => schema::Value::Bool(flag),
        (FieldKind::Number { .. }, Value::Number(number)) => schema::Value::Number(number),
        (FieldKind::Number { .. }, Value::Integer(integer)) => schema::Value::Number(integer as f64),
        (FieldKind::Vector { .. } | FieldKind::Color { .. }, vector @ Value::Table(_)) => {
            schema::Value::Vector(Vector::from_lua(vector, lua)?.0.into())
        }
        (FieldKind::Choice { .. } | FieldKind::Text, text @ Value::String(_)) => {
            kind.from_json(&(*Key::from_lua(text, lua)?.0).into()).map_err(Error::runtime)?
        }
        (FieldKind::Lines, text @ (Value::String(_) | Value::Integer(_) | Value::Number(_))) => {
            let text = mlua::LuaString::from_lua(text, lua)?;
            kind.from_json(&text.to_string_lossy().into()).map_err(Error::runtime)?
        }
        (FieldKind::Entity | FieldKind::Asset { .. }, Value::Nil) => kind.default_value(),
        (FieldKind::Entity, entity) => schema::Value::Entity(Some(play.alive(Entity::from_lua(entity, lua)?)?)),
        (FieldKind::Asset { kind }, name @ Value::String(_)) => {
            let name = Key::from_lua(name, lua)?.0;
            schema::Value::Asset(Some(find_asset(play, &name, Some(*kind))?))
        }
        (_, other) => refuse!("expected {}, not {}", kind.description().replace("null", "nil"), other.type_name()),
    })
}

/// By id, by path with or without `Assets/`, or by file name with or without its extension, in any letter case.
pub(super) fn find_asset(play: &Play, name: &str, kind: Option<weft_format::AssetKind>) -> Result<AssetId> {
    let assets = || play.world.assets().iter().filter(|(_, asset)| kind.is_none_or(|kind| asset.kind() == kind));
    if let Some((&id, _)) = name.parse().ok().and_then(|wanted: AssetId| assets().find(|(id, _)| **id == wanted)) {
        return Ok(id);
    }
    let wanted = format!("/{}", name.replace('\\', "/").to_lowercase());
    let is_named = |path: &str| {
        let path = format!("/{}", path.to_lowercase());
        path.ends_with(&wanted) || path.rsplit_once('.').is_some_and(|(stem, _)| stem.ends_with(&wanted))
    };
    let found = Vec::from_iter(assets().filter(|(_, asset)| is_named(&asset.path)));
    let exact = found.iter().find(|(_, asset)| asset.path == name);
    match (exact, &found[..]) {
        (Some((id, _)), _) | (None, [(id, _)]) => Ok(**id),
        (None, [(_, first), (_, second), ..]) => {
            refuse!("{name:?} could be {} or {}; give more of its path", first.path, second.path)
        }
        (None, []) => {
            let hint = did_you_mean(name, assets().map(|(_, asset)| &asset.path));
            refuse!("{name:?} is not {} of this project{hint}", kind.map_or("an asset", |kind| kind.noun()))
        }
    }
}
