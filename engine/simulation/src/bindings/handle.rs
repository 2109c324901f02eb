//! Entities as scripts hold them.

use mlua::{AnyUserData, Error, FromLua, IntoLua, Lua, MetaMethod, Result, Table, UserDataMethods, Value};
use weft_format::EntityId;

use super::{Shared, values::Key};
use crate::{play::Play, refuse};

/// A handle, which may be stale.
#[derive(Clone, Copy)]
pub(super) struct Entity(pub(super) EntityId);

/// The handles that Lua still refers to, by id. An entity has one at a time, so it works as the key of a table.
struct Handles(Table);

pub(super) fn install(lua: &Lua, play: &Shared) -> Result<()> {
    let handles = lua.create_table()?;
    handles.set_metatable(Some(lua.create_table_from([("__mode", "v")])?))?;
    lua.set_app_data(Handles(handles));
    let play = play.clone();
    lua.register_userdata_type::<Entity>(|registry| {
        registry.add_meta_method(MetaMethod::ToString, |_, Entity(entity), ()| Ok(format!("entity {entity}")));
        registry.add_meta_method(MetaMethod::Index, move |lua, &Entity(entity), Key(field)| {
            play.serve(lua, |play| read(lua, play, entity, &field))
        });
        registry.add_meta_method(MetaMethod::NewIndex, |_, _, Key(field)| -> Result<()> {
            refuse!("an entity's {field} cannot be set: handles are read-only; keep values with entity_state_set")
        });
    })
}

fn read(lua: &Lua, play: &Play, entity: EntityId, field: &str) -> Result<Value> {
    let tree = play.world.tree();
    match field {
        "id" => entity.to_string().into_lua(lua),
        "path" => tree.path(play.alive(entity)?).into_lua(lua),
        "name" => tree.name(play.alive(entity)?).map(|name| &**name).into_lua(lua),
        "parent" => tree.parent(play.alive(entity)?).map(Entity).into_lua(lua),
        "enabled" => play.world.is_enabled(play.alive(entity)?).into_lua(lua),
        "enabled_self" => play.world.is_enabled_self(play.alive(entity)?).into_lua(lua),
        _ => Ok(Value::Nil),
    }
}

pub(crate) fn handle_of(lua: &Lua, entity: EntityId) -> Result<AnyUserData> {
    let handles = lua.app_data_ref::<Handles>().ok_or(Error::CallbackDestructed)?;
    let key = i64::from_be_bytes(entity.0);
    if let Some(handle) = handles.0.raw_get(key)? {
        return Ok(handle);
    }
    let handle = lua.create_any_userdata(Entity(entity))?;
    handles.0.raw_set(key, &handle)?;
    Ok(handle)
}

/// The entity that a value is the handle of.
pub(crate) fn entity_of(value: &Value) -> Option<EntityId> {
    value.as_userdata()?.borrow_scoped(|Entity(entity): &Entity| *entity).ok()
}

impl From<Entity> for EntityId {
    fn from(Entity(entity): Entity) -> Self {
        entity
    }
}

impl IntoLua for Entity {
    fn into_lua(self, lua: &Lua) -> Result<Value> {
        handle_of(lua, self.0).map(Value::UserData)
    }
}

impl FromLua for Entity {
    #[inline]
    fn from_lua(value: Value, _: &Lua) -> Result<Self> {
        match &value {
            Value::UserData(handle) => handle.borrow_scoped(|entity: &Self| *entity).or_else(|_| {
                refuse!("entity expected, got a component or the world");
            }),
            Value::String(_) => refuse!("entity expected, got string; look it up with world:find_path or find_name"),
            other => refuse!("entity expected, got {}", other.type_name()),
        }
    }
}
