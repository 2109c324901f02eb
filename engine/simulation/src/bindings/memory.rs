//! What carries over from tick to tick: events, state and timers.

use std::sync::Arc;

use mlua::{FromLua, IntoLua, Lua, Result, Value};
use weft_format::{EntityId, did_you_mean};

use super::{
    Binder, Needs,
    handle::Entity,
    properties::property_value,
    values::{Key, Options, each, not_negative, record},
};
use crate::{
    play::{Command, Event, Play, Scalar},
    refuse,
};

/// What making an event's table counts for, in instructions.
const EVENT_COST: u64 = 20;

pub(super) fn bind(world: &mut Binder) {
    bind_events(world);
    bind_state(world);
    bind_time(world);
}

fn bind_events(world: &mut Binder) {
    world.section(
        "Events",
        "An event arrives on the next tick, to every reader. The engine emits `collision.enter`, `collision.exit`, \
         `trigger.enter` and `trigger.exit` twice: each of the two entities is the target once.",
    );
    world.method(
        "emit(name: string, value?: number|boolean|string|EventOptions)",
        Needs::Nothing,
        "Sends an event, with a value or with `{source, target, value}`.",
        |lua, play, (Key(name), payload): (Key, Value)| {
            let mut event = Event::named(name.to_string());
            if payload.is_table() {
                let options = Options::from_lua(payload, lua)?;
                event.source = options.get("source")?.map(|Entity(source)| source);
                event.target = options.get("target")?.map(|Entity(target)| target);
                event.value = options.get("value")?;
                event.player = options.get("player")?;
            } else {
                event.value = FromLua::from_lua(payload, lua)?;
            }
            play.charge_bytes(name.len() + event.value.as_ref().map_or(0, Scalar::text_bytes));
            play.command(Command::Emit(event))
        },
    );
    world.method(
        "events(name: string, target?: Entity) -> fun(): Event",
        Needs::Nothing,
        "Yields the last tick's events of this name, or only those that were sent to `target`.",
        |lua, play, (Key(name), target): (Key, Option<Entity>)| {
            let events = play.events.read(&name, target.map(EntityId::from));
            play.turn.work += events.len() as u64 * EVENT_COST;
            play.charge_bytes(events.iter().flat_map(|event| &event.value).map(Scalar::text_bytes).sum());
            each(lua, events)
        },
    );
}

impl IntoLua for Event {
    fn into_lua(self, lua: &Lua) -> Result<Value> {
        let Self { name, source, target, value, player, job } = self;
        let (source, target) = (source.map(Entity), target.map(Entity));
        Ok(Value::Table(
            record!(lua, { name: name, source: source, target: target, value: value, player: player, job: job }),
        ))
    }
}

fn bind_state(world: &mut Binder) {
    world.section(
        "State",
        "A value is a number, a boolean or a string, and nil removes it. State survives a reload, and resets with the \
         game.",
    );
    world.method(
        "state_get(key: string, default?: any) -> any",
        Needs::Nothing,
        "A value of the game's state, or `default` if it is not set.",
        |lua, play, (Key(key), default)| state(lua, play, None, &key, default),
    );
    world.method(
        "state_set(key: string, value: number|boolean|string|nil)",
        Needs::Nothing,
        "Sets a value of the game's state.",
        |_, play, (Key(key), value)| play.set_state(None, key, value),
    );
    world.method(
        "state_add(key: string, delta?: number, initial?: number) -> number",
        Needs::Nothing,
        "Adds `delta`, or 1, to a number, and gives the sum. One that is not set starts from `initial`, or 0.",
        |_, play, (Key(key), delta, initial): (Key, Option<Scalar>, Option<Scalar>)| {
            let before = play.store.get(None, &key).cloned().or(initial).unwrap_or(Scalar::Integer(0));
            let Some(sum) = before.plus(&delta.unwrap_or(Scalar::Integer(1))) else {
                refuse!("cannot add to the state {key:?}: it, the delta and their sum must be finite numbers");
            };
            store(play, key, sum)
        },
    );
    world.method(
        "state_toggle(key: string) -> boolean",
        Needs::Nothing,
        "Flips a boolean, and gives its new value. One that is not set becomes true.",
        |_, play, Key(key)| match play.store.get(None, &key) {
            None | Some(Scalar::Bool(false)) => store(play, key, Scalar::Bool(true)),
            Some(Scalar::Bool(true)) => store(play, key, Scalar::Bool(false)),
            Some(_) => refuse!("cannot toggle the state {key:?}: it is not a boolean"),
        },
    );
    world.method(
        "entity_state_get(entity: Entity, key: string, default?: any) -> any",
        Needs::Nothing,
        "A value of the entity's own state, or `default` if it is not set.",
        |lua, play, (Entity(entity), Key(key), default)| state(lua, play, Some(play.alive(entity)?), &key, default),
    );
    world.method(
        "entity_state_set(entity: Entity, key: string, value: number|boolean|string|nil)",
        Needs::Nothing,
        "Sets a value of the entity's own state, which ends with the entity.",
        |_, play, (Entity(entity), Key(key), value)| play.set_state(Some(play.alive(entity)?), key, value),
    );
    world.method(
        "tunable(name: string) -> any",
        Needs::Nothing,
        "One of the project's tunables, as it is now. It is an error if there is none of this name.",
        |lua, play, Key(name)| {
            let tunables = &play.world.gameplay().settings.tunables;
            match tunables.get(&name) {
                Some(tunable) => property_value(lua, play, tunable),
                None => refuse!("the project has no tunable {name:?}{}", did_you_mean(&name, tunables.keys())),
            }
        },
    );
}

pub(super) fn state(lua: &Lua, play: &mut Play, owner: Option<EntityId>, key: &str, default: Value) -> Result<Value> {
    let Some(value) = play.store.get(owner, key).cloned() else { return Ok(default) };
    play.charge_bytes(value.text_bytes());
    value.into_lua(lua)
}

fn store(play: &mut Play, key: Arc<str>, value: Scalar) -> Result<Scalar> {
    play.set_state(None, key, Some(value.clone())).map(|()| value)
}

fn bind_time(world: &mut Binder) {
    world.section(
        "Time",
        "All modules and entities share the timers' keys. For a timer of an entity's own, put its `id` in the key.",
    );
    world.method(
        "time() -> number",
        Needs::Nothing,
        "Seconds of game time: the sum of every `dt`, this tick's included.",
        |_, play, ()| Ok(play.clock.now()),
    );
    world.method(
        "after(key: string, seconds: number) -> boolean",
        Needs::Nothing,
        "True once, that long after the key's first use.",
        |_, play, (Key(key), seconds)| play.poll_timer(key, not_negative("seconds", seconds)?, false),
    );
    world.method(
        "every(key: string, seconds: number) -> boolean",
        Needs::Nothing,
        "True once at the end of each period, counted from the key's first use.",
        |_, play, (Key(key), seconds)| play.poll_timer(key, not_negative("seconds", seconds)?, true),
    );
    world.method(
        "cancel_timer(key: string)",
        Needs::Nothing,
        "Forgets a timer, so that the key's next use starts it again.",
        |_, play, Key(key)| {
            play.cancel_timer(key);
            Ok(())
        },
    );
}
