//! Searching, and the hierarchy.

use mlua::{Function, Lua, Result, Variadic};
use weft_script::{Place, Query};

use super::{
    Binder, Needs, components,
    handle::Entity,
    values::{Key, Point, each, iterate},
};
use crate::{
    aspect::Aspect,
    play::{Command, Filter, Play},
    refuse,
};

const MAX_VIEWED: usize = 16;
/// What making a handle or a component counts for, in instructions.
const RESULT_COST: u64 = 10;

pub(super) fn bind(world: &mut Binder) {
    bind_searches(world);
    bind_hierarchy(world);
}

fn bind_searches(world: &mut Binder) {
    world.section(
        "Finding",
        "Entities come in the outliner's order, and then in the order that they were added. Disabled ones are left \
         out unless they are asked for.",
    );
    world.method(
        "view(...: string) -> fun(): Entity, ...",
        Needs::ReadsThose,
        "Yields each entity that has all these components, and then the components.",
        view,
    );
    world.method(
        "query(query: Query) -> fun(): Entity",
        Needs::Nothing,
        "Yields each entity that matches.",
        |lua, play, query: Option<Query>| {
            let found = play.select(&filter(query)?);
            play.turn.work += found.len() as u64 * RESULT_COST;
            each(lua, found.into_iter().map(Entity))
        },
    );
    world.method(
        "query_count(query: Query) -> integer",
        Needs::Nothing,
        "How many entities match.",
        |_, play, query: Option<Query>| Ok(play.search(&filter(query)?).len()),
    );
    world.method(
        "query_first(query: Query) -> Entity?",
        Needs::Nothing,
        "The first entity that matches.",
        |_, play, query: Option<Query>| {
            Ok(play.search(&filter(query)?).into_iter().min_by_key(|&entity| play.roll.number(entity)).map(Entity))
        },
    );
    world.method(
        "has_component(entity: Entity, name: string) -> boolean",
        Needs::Nothing,
        "Whether the entity has the component.",
        |_, play, (Entity(entity), Key(name))| Ok(play.has(play.alive(entity)?, Aspect::find(&name)?)),
    );
    world.method(
        "find_path(path: string) -> Entity?",
        Needs::Nothing,
        "The entity at a path such as `/World/Crate`, or with an id, even if it is disabled.",
        |_, play, Key(path)| Ok(play.find_path(&path).map(Entity)),
    );
    world.method(
        "find_name(name: string, root?: Entity, includeDisabled?: boolean) -> Entity?",
        Needs::Nothing,
        "The first entity of this name, in the whole scene or from `root` down.",
        |_, play, (Key(name), root, include_disabled): (Key, Option<Entity>, bool)| {
            Ok(play.find_name(&name, play.alive_if_any(root)?, include_disabled).map(Entity))
        },
    );
    world.method(
        "find_transform_overlap(root: Entity?, center: VectorLike, halfExtents: VectorLike, includeDisabled?: boolean) \
         -> Entity?",
        Needs::Nothing,
        "The first descendant of `root` whose box meets this one, in the world's axes. It needs no physics: an entity's \
         box is its `RenderShape`'s, or else a unit cube.",
        |_, play, (root, Point(center), Point(half), include_disabled): (Option<Entity>, Point, Point, bool)| {
            Ok(play.find_overlap(play.alive_if_any(root)?, (center, half), include_disabled).map(Entity))
        },
    );
}

fn filter(query: Option<Query>) -> Result<Filter> {
    Filter::of(&query.unwrap_or_default())
}

fn view(lua: &Lua, play: &mut Play, names: Variadic<Key>) -> Result<Function> {
    if names.len() > MAX_VIEWED {
        refuse!("a view takes at most {MAX_VIEWED} components");
    }
    let aspects = names.iter().map(|Key(name)| Aspect::find(name)).collect::<Result<Vec<_>>>()?;
    aspects.iter().try_for_each(|&aspect| play.turn.access.read(aspect))?;
    let (found, width) = (play.select(&Filter::having(aspects.clone())), 1 + aspects.len());
    play.turn.work += (found.len() * width) as u64 * RESULT_COST;
    let rows = lua.create_table_with_capacity(found.len() * width, 0)?;
    for entity in found {
        rows.raw_push(Entity(entity))?;
        aspects.iter().try_for_each(|&aspect| rows.raw_push(components::shown(lua, play, entity, aspect)?))?;
    }
    iterate(lua, &rows, width)
}

fn bind_hierarchy(world: &mut Binder) {
    world.section("Hierarchy", "Changes take effect after all modules have run.");
    world.method(
        "parent(entity: Entity) -> Entity?",
        Needs::Nothing,
        "The entity that it hangs under.",
        |_, play, Entity(entity)| Ok(play.world.tree().parent(play.alive(entity)?).map(Entity)),
    );
    world.method(
        "children(entity: Entity, recursive?: boolean, includeDisabled?: boolean) -> Entity[]",
        Needs::Nothing,
        "A list of its children, or of all its descendants with parents first. `for child in` works on it too.",
        |lua, play, (Entity(entity), is_recursive, include_disabled)| {
            let children = play.children(play.alive(entity)?, is_recursive, include_disabled);
            play.turn.work += children.len() as u64 * RESULT_COST;
            let list = lua.create_sequence_from(children.into_iter().map(Entity))?;
            list.set_metatable(Some(lua.create_table_from([("__call", iterate(lua, &list, 1)?)])?))?;
            Ok(list)
        },
    );
    world.method(
        "root(entity: Entity) -> Entity",
        Needs::Nothing,
        "Its topmost ancestor, which is usually `/World`, or itself if it has no parent.",
        |_, play, Entity(entity)| Ok(play.world.tree().lineage(play.alive(entity)?).last().map(Entity)),
    );
    world.method(
        "reparent(entity: Entity, parent: Entity?, preserveWorld?: boolean)",
        Needs::Nothing,
        "Hangs it under another entity, or with nil under none. It stays where it is in the world unless \
         `preserveWorld` is false. A cycle is an error.",
        |lua, play, (Entity(entity), parent, keeps): (Entity, Option<Entity>, Option<bool>)| {
            let (entity, parent) = (play.alive(entity)?, play.alive_if_any(parent)?);
            play.check_parent(entity, parent).map_err(mlua::Error::runtime)?;
            let (keeps_world_pose, place) = (keeps.unwrap_or(true), Place::current(lua));
            play.command(Command::Reparent { entity, parent, keeps_world_pose, place })
        },
    );
    world.method(
        "set_enabled(entity: Entity, on: boolean)",
        Needs::Nothing,
        "A disabled entity and its descendants are not drawn, collide with nothing, and run no script or motion.",
        |_, play, (Entity(entity), is_on)| play.command(Command::Enable(play.alive(entity)?, is_on)),
    );
    world.method(
        "is_enabled(entity: Entity, effective?: boolean) -> boolean",
        Needs::Nothing,
        "Whether it and all its ancestors are enabled. With `effective` false, the ancestors do not count.",
        |_, play, (Entity(entity), is_effective): (Entity, Option<bool>)| {
            let entity = play.alive(entity)?;
            Ok(if is_effective == Some(false) {
                play.world.is_enabled_self(entity)
            } else {
                play.world.is_enabled(entity)
            })
        },
    );
    world.method(
        "add_to_group(entity: Entity, group: string)",
        Needs::Nothing,
        "Puts it in a group, which queries can ask for.",
        |_, play, (Entity(entity), Key(group))| {
            play.charge_bytes(group.len());
            play.command(Command::Join(play.alive(entity)?, group))
        },
    );
    world.method(
        "remove_from_group(entity: Entity, group: string)",
        Needs::Nothing,
        "Takes it out of a group.",
        |_, play, (Entity(entity), Key(group))| {
            play.charge_bytes(group.len());
            play.command(Command::Leave(play.alive(entity)?, group))
        },
    );
    world.method(
        "is_in_group(entity: Entity, group: string) -> boolean",
        Needs::Nothing,
        "Whether it is in a group.",
        |_, play, (Entity(entity), Key(group))| Ok(play.groups.contains(play.alive(entity)?, &group)),
    );
}
