//! The globals of a script: Lua's own, made bounded and the same on every run, and `weft`.
//!
//! What calls back into a script is mostly written in Lua, where the budget counts it and a coroutine can yield
//! through it. Each of those chunks changes the state's globals, which no script sees: each gets a copy.

mod math;
mod pattern;

use std::sync::Arc;

use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, LuaString, Result, Table, Value};

pub(crate) use self::math::Random;
use crate::{
    ModuleKind, Place,
    console::{Console, MAX_LINE_BYTES},
    fault::{LIBRARY_CHUNK, explain, is_out_of_memory, strip_library_position},
    meter::{BYTES_PER_INSTRUCTION, Meter, STRIDE},
    module,
    vector::VectorMetatable,
};

/// What raising and catching an error counts for, in instructions.
const ERROR_COST: u64 = 200;
const PRINT_COST: u64 = 100;

/// Gives a function that takes a script's `require` and makes its globals.
pub(crate) fn open(lua: &Lua, meter: &Arc<Meter>, console: &Arc<Console>, random: &Arc<Random>) -> Result<Function> {
    let host = host(lua, meter, console)?;
    let chunk = |source: &'static str| lua.load(source).set_name(format!("={LIBRARY_CHUNK}"));
    // The first two keep Lua's own `next`, `sort` and patterns for themselves, before those are replaced.
    chunk(include_str!("text.lua")).call::<()>(&host)?;
    chunk(include_str!("order.lua")).call::<()>(&host)?;
    chunk(include_str!("lists.lua")).call::<()>(&host)?;
    chunk(include_str!("control.lua")).call::<()>(&host)?;
    lua.set_app_data(VectorMetatable(chunk(include_str!("vector.lua")).call(())?));

    let globals = lua.globals();
    pattern::open(lua, &globals.get("string")?, meter)?;
    let math: Table = globals.get("math")?;
    math::open(lua, &math, random)?;
    let declare = |kind| {
        lua.create_function(move |lua, (_, options, update): (Value, Value, Value)| {
            module::declare(lua, kind, options, update)
        })
    };
    let weft = [
        ("behavior", declare(ModuleKind::Behavior)?),
        ("system", declare(ModuleKind::System)?),
        ("random", math.get("random")?),
    ];
    globals.set("weft", lua.create_table_from(weft)?)?;
    chunk(include_str!("globals.lua")).call(&host)
}

/// What the chunks need from Rust.
fn host(lua: &Lua, meter: &Arc<Meter>, console: &Arc<Console>) -> Result<Table> {
    let host = lua.create_table()?;
    host.set("next", lua.globals().get::<Function>("next")?)?;
    host.set("metatables", meter.metatables.seen())?;
    host.set("stride", STRIDE)?;
    host.set("spend", metered(lua, meter, |lua, meter, instructions: f64| meter.spend(lua, instructions as u64))?)?;
    host.set("afford", metered(lua, meter, |lua, meter, bytes: f64| afford(lua, meter, bytes as usize))?)?;
    host.set("caught", metered(lua, meter, caught)?)?;
    let console = console.clone();
    let write = move |lua: &Lua, meter: &Meter, text: LuaString| {
        meter.spend(lua, PRINT_COST)?;
        let text = text.as_bytes();
        if let Some(place) = meter.place(lua) {
            console.print(place, &String::from_utf8_lossy(&text[..text.len().min(2 * MAX_LINE_BYTES)]));
        }
        Ok(())
    };
    host.set("write", metered(lua, meter, write)?)?;
    Ok(host)
}

fn metered<A: FromLuaMulti, R: IntoLuaMulti>(
    lua: &Lua,
    meter: &Arc<Meter>,
    function: impl Fn(&Lua, &Meter, A) -> Result<R> + Send + 'static,
) -> Result<Function> {
    let meter = meter.clone();
    lua.create_function(move |lua, arguments| function(lua, &meter, arguments))
}

/// Comes before making a string of this length.
fn afford(lua: &Lua, meter: &Meter, bytes: usize) -> Result<()> {
    meter.make_room(lua, bytes)?;
    meter.spend(lua, (bytes / BYTES_PER_INSTRUCTION) as u64)
}

/// What a script sees of an error that it has caught. It fails if the error is not one to catch.
fn caught(lua: &Lua, meter: &Meter, error: Value) -> Result<Value> {
    meter.spend(lua, ERROR_COST)?;
    let message = match &error {
        Value::Error(error) if is_out_of_memory(error) => return Err(meter.halt_for_memory(lua)),
        Value::String(text) if *text == "not enough memory" => return Err(meter.halt_for_memory(lua)),
        // One from Rust is a string like any other.
        Value::Error(error) => Some(match explain(error) {
            (Some(Place { file, line }), message) => format!("{file}:{line}: {message}"),
            (None, message) => message,
        }),
        Value::String(text) => text.to_str().ok().and_then(|text| strip_library_position(&text).map(str::to_owned)),
        _ => None,
    };
    message.map_or(Ok(error), |message| lua.create_string(message).map(Value::String))
}
