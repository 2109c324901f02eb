//! What a mistake looks like to the person who made it.

use glam::DVec3;
use mlua::{Error, Function};
use weft_script::{Fault, Place, Vector};

use crate::project::{Project, evaluate, expect_fault, system};

fn fault_of(body: &str) -> String {
    Project::new(&[("Main", &system(body))]).update::<()>("Main").unwrap_err().to_string()
}

#[test]
fn an_error_names_the_line_of_the_script_and_nothing_of_the_sandbox() {
    let cases = [
        ("\nerror('boom')", "boom"),
        ("\nerror('boom', 0)", "boom"),
        ("\nerror({})", "a table was raised as an error"),
        ("\nassert(false, 'a: 1: b')", "a: 1: b"),
        ("\nlocal sum = {} + 1", "attempt to perform arithmetic on a table value"),
        ("\ntable.insert(nil, 1)", "bad argument #1 to 'insert' (table expected, got nil)"),
        ("\nfor _ in pairs(nil) do end", "bad argument #1 to 'pairs' (table expected, got nil)"),
        ("\nmath.sin({})", "bad argument #1 (number expected, got table)"),
        ("\nstring.find('a', '[')", "malformed pattern (missing ']')"),
        ("local thread = coroutine.wrap(function()\nerror('boom') end)\nthread()", "boom"),
        ("local _, why = pcall(function()\nerror('boom') end)\nerror(why)", "boom"),
    ];
    for (body, message) in cases {
        assert_eq!(fault_of(body), format!("Scripts/Main.lua:2: {message}"));
    }
    expect_fault("\ntable.sort({ 1, 'a' })", 2, "attempt to compare");
    expect_fault("\ncoroutine.yield()", 2, "yield");
}

#[test]
fn an_error_in_shared_code_names_that_file() {
    let project = Project::new(&[
        ("Tools", "return function()\n\nerror('boom') end"),
        ("Main", &system("require('scripts.Tools')()")),
    ]);
    assert_eq!(project.update::<()>("Main").unwrap_err().to_string(), "Scripts/Tools.lua:3: boom");
}

#[test]
fn a_long_name_in_any_script_is_reported_whole() {
    for name in ["Long".repeat(25), "Ж".repeat(50), format!("{}x", "Ж".repeat(49))] {
        let fault = Project::new(&[(&name, &system("\nerror('boom')"))]).update::<()>(&name).unwrap_err();
        assert_eq!(fault.to_string(), format!("Scripts/{name}.lua:2: boom"));
    }
}

#[test]
fn a_byte_order_mark_and_crlf_read_like_a_clean_file() {
    let project = Project::new(&[("Main", &format!("\u{feff}{}", system("\r\n\r\nerror('boom')")))]);
    assert_eq!(project.update::<()>("Main").unwrap_err().to_string(), "Scripts/Main.lua:3: boom");
}

/// Runs `body` with a function of the game as its `...`.
fn call_with(body: &str, function: impl FnOnce(&mlua::Lua) -> mlua::Result<Function>) -> Result<String, Fault> {
    let project = Project::new(&[("Main", &system(body))]);
    let (module, function) =
        (project.scripts.module("scripts.Main").unwrap(), function(project.scripts.lua()).unwrap());
    project.scripts.run(&module, 1, || module.update.call(function))
}

#[test]
fn an_error_from_the_game_gets_a_line_and_is_a_string_to_pcall() {
    let refuse = |lua: &mlua::Lua| lua.create_function(|_, ()| Err::<(), _>(Error::runtime("refused")));
    assert_eq!(call_with("\n(...)()", refuse).unwrap_err().to_string(), "Scripts/Main.lua:2: refused");
    let caught =
        call_with("local refuse = ...\nlocal _, why = pcall(function() refuse() end)\nreturn why .. '!'", refuse);
    assert_eq!(caught.unwrap(), "Scripts/Main.lua:2: refused!");
}

#[test]
fn the_game_can_ask_which_line_is_running() {
    let place = |lua: &mlua::Lua| {
        lua.create_function(|lua, ()| Ok(Place::current(lua).map(|Place { file, line }| format!("{file} {line}"))))
    };
    assert_eq!(call_with("\n\nlocal _, place = pcall(...) return place", place).unwrap(), "Scripts/Main.lua 3");
}

#[test]
fn ordinary_errors_can_be_caught_and_coroutines_yield_through_pcall() {
    assert!(evaluate::<bool>("local thrown = {} return select(2, pcall(error, thrown)) == thrown"));
    assert_eq!(evaluate::<String>("return select(2, xpcall(error, string.upper, 'boom', 0))"), "BOOM");
    let yields = "local step = coroutine.wrap(function(a) return select(2, pcall(coroutine.yield, a + 1)) * 2 end)
        return step(1) + step(10)";
    assert_eq!(evaluate::<i64>(yields), 22);
}

#[test]
fn vectors_are_taken_in_either_form_and_answer_to_both() {
    let double = |lua: &mlua::Lua| lua.create_function(|_, Vector(vector)| Ok(Vector(vector * DVec3::splat(2.0))));
    let show = |argument: &str| {
        let body =
            format!("local double = ...\nlocal v = double({argument})\nreturn table.concat({{ v.x, v[2], v.z }}, ' ')");
        call_with(&body, double).unwrap_or_else(|fault| fault.to_string())
    };
    for argument in ["{ 1, 2, 3 }", "{ x = 1, y = 2, z = 3 }", "{ r = 1, g = 2, b = 3 }", "double({ 0.5, 1, 1.5 })"] {
        assert_eq!(show(argument), "2.0 4.0 6.0");
    }
    assert_eq!(show("{ y = 1 }"), "0.0 2.0 0.0");
    for argument in ["{ 1, 2 }", "{ 0 / 0, 0, 0 }", "{ x = math.huge }", "{}", "5", "{ 'a', 'b', 'c' }"] {
        let shown = show(argument);
        assert!(shown.starts_with("Scripts/Main.lua:2: ") && shown.contains("vector"), "{shown}");
    }
    let changed = call_with("local v = (...)({ 1, 2, 3 }) v.y = 5 return tostring((...)(v))", double);
    assert_eq!(changed.unwrap(), "(4.0, 10.0, 12.0)");
}
