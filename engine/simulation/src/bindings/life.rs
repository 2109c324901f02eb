//! Spawning and destroying.

use mlua::{FromLua, Lua, Result, Value};
use weft_format::schema::FieldKind;
use weft_script::Place;

use super::{
    Binder, Needs,
    handle::Entity,
    values::{Key, Options, finite},
};
use crate::{
    play::{Command, Play, SpawnOptions, Template},
    refuse,
};

pub(super) fn bind(world: &mut Binder) {
    world.section("Life", "Entities come and go after all modules have run.");
    world.method(
        "spawn(template: Entity|string, options?: SpawnOptions) -> Entity",
        Needs::Nothing,
        "Copies an entity, given by handle or path, or a prefab such as `Prefabs/Coin.usda`. The copy is enabled, and \
         its handle works at once.",
        spawn,
    );
    world.method(
        "spawn_effect(template: Entity|string, options?: SpawnOptions) -> Entity",
        Needs::Nothing,
        "The same as `spawn`.",
        spawn,
    );
    world.method(
        "destroy(entity: Entity, recursive?: boolean)",
        Needs::Nothing,
        "Destroys it and its descendants. With `recursive` false, its children stay where they are, under its parent.",
        |_, play, (Entity(entity), is_recursive): (Entity, Option<bool>)| {
            play.command(Command::Destroy { entity: play.alive(entity)?, is_recursive: is_recursive.unwrap_or(true) })
        },
    );
    world.method(
        "destroy_after(entity: Entity, seconds: number)",
        Needs::Nothing,
        "Destroys it and its descendants later. Asking again can bring that forward, and never puts it off.",
        |_, play, (Entity(entity), seconds)| {
            play.command(Command::DestroyAfter(play.alive(entity)?, finite("seconds", seconds)?.max(0.0)))
        },
    );
    world.method(
        "is_alive(entity: Entity?) -> boolean",
        Needs::Nothing,
        "Whether the handle still works. Giving any other method a stale one is an error.",
        |_, play, entity: Option<Entity>| Ok(entity.is_some_and(|Entity(entity)| play.is_alive(entity))),
    );
}

fn spawn(lua: &Lua, play: &mut Play, (template, options): (Template, Options)) -> Result<Entity> {
    let name = options.get("name")?.map(|Key(name)| name);
    let is_one_line = |name| FieldKind::Text.check(&weft_format::schema::Value::Text(name)).is_ok();
    if name.clone().is_some_and(|name| name.is_empty() || !is_one_line(name)) {
        refuse!("name must be one line of text, and not empty");
    }
    let options = SpawnOptions {
        name,
        parent: play.alive_if_any(options.get::<Entity>("parent")?)?,
        placement: options.placement()?,
        lifetime: options.amount("lifetime")?.filter(|&seconds| seconds > 0.0),
        include_children: options.flag("include_children", true)?,
        include_scripts: options.flag("include_scripts", false)?,
        asked_at: Place::current(lua),
    };
    play.spawn(&template, &options).map(Entity)
}

impl FromLua for Template {
    fn from_lua(value: Value, lua: &Lua) -> Result<Self> {
        match value {
            Value::String(_) => Key::from_lua(value, lua).map(|Key(name)| Self::Named(name.to_string())),
            _ => Entity::from_lua(value, lua).map(|Entity(entity)| Self::Entity(entity)),
        }
    }
}
