//! The saved game, and the player's own bindings.

use std::sync::Arc;

use mlua::{Error, IntoLua, Result, Value};
use weft_format::{
    did_you_mean,
    input::{DEFAULT_BINDINGS, find_control},
};

use super::{Binder, Needs, values::Key};
use crate::{
    play::{Direction, Play},
    refuse,
};

const MOST_CONTROLS: usize = 16;

pub(super) fn bind(world: &mut Binder) {
    world.section(
        "Saved games",
        "An [exported game](exporting.md#saved-games) keeps these from run to run, with the volumes. Elsewhere they start \
         empty.",
    );
    world.method(
        "save_get(key: string, default?: any) -> any",
        Needs::Nothing,
        "A saved value, or `default` if there is none.",
        |lua, play, (Key(key), default): (Key, Value)| {
            let value = play.saved.values.get(&key).cloned();
            play.charge_bytes(value.as_ref().map_or(0, |value| value.text_bytes()));
            value.map_or(Ok(default), |value| value.into_lua(lua))
        },
    );
    world.method(
        "save_set(key: string, value: number|boolean|string|nil)",
        Needs::Nothing,
        "Saves a value. They may come to 1 MiB.",
        |_, play, (Key(key), value)| play.save(key, value),
    );
    world.method(
        "binding(action: string) -> string[]",
        Needs::Nothing,
        "The keys and buttons of an action.",
        |_, play, Key(action)| {
            let own = project_binding(play, &action)?;
            Ok(Vec::from_iter(play.saved.bindings.get(&action).unwrap_or(&own).iter().map(ToString::to_string)))
        },
    );
    world.method(
        "rebind(action: string, controls: string[]?)",
        Needs::Nothing,
        "Gives an action other keys and buttons, from the next tick. Nil gives it the project's again.",
        |_, play, (Key(action), controls): (Key, Option<Vec<Key>>)| {
            project_binding(play, &action)?;
            if controls.as_ref().is_some_and(|controls| controls.len() > MOST_CONTROLS) {
                refuse!("an action can have {MOST_CONTROLS} controls");
            }
            let found = |Key(name): Key| find_control(&name).map(Arc::from).map_err(Error::runtime);
            let controls = controls.map(|controls| controls.into_iter().map(found).collect()).transpose()?;
            play.ask(Direction::Rebind(action, controls))
        },
    );
    world.method(
        "pressed_control() -> string?",
        Needs::Nothing,
        "The name of a key or button that has just gone down, for a screen that asks for one.",
        |_, play, ()| Ok(play.controls().pressed_control().map(str::to_owned)),
    );
}

fn project_binding(play: &Play, action: &str) -> Result<Vec<Arc<str>>> {
    let own = &play.world.gameplay().settings.bindings;
    let standard = DEFAULT_BINDINGS.iter().find(|(name, _)| *name == action);
    let standard = standard.map(|(_, controls)| controls.iter().map(|&control| control.into()).collect());
    let Some(controls) = own.get(action).cloned().or(standard) else {
        let actions = DEFAULT_BINDINGS.map(|(name, _)| name).into_iter().chain(own.keys().map(|name| &**name));
        refuse!("the project binds no action {action:?}{}", did_you_mean(action, actions));
    };
    Ok(controls)
}
