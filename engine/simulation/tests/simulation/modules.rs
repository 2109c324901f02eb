//! When modules run, for whom, and what they may touch.

use serde_json::json;
use weft_format::{Edit, schema::ComponentId};

use crate::game::{Game, behavior, cube, expect_one, id, system};

/// Lua that adds to the game's log.
fn log(text: &str) -> String {
    format!("world:state_set('log', world:state_get('log', '') .. {text} .. ' ')")
}

#[test]
fn modules_run_in_name_order_and_only_while_an_entity_names_them() {
    let mut game =
        Game::new(&json!({"One": {"runs": "C"}, "Two": {"runs": "A"}, "Three": {"runs": "C"}, "Four": {"runs": "A"}}));
    let plain = format!("return {{ schema = {{}}, update = function(world, dt) {} end }}", log("'plain' .. dt * 60"));
    game.write("C", &behavior("{}", &log("entity.name")))
        .write("B", &system("{}", &log("'unused'")))
        .write("A", &plain);
    assert_eq!(game.simulation.state("log"), json!(null));
    game.tick(1).apply(&Edit::Remove { entity: id("One") }).apply(&Edit::Remove { entity: id("Two") });
    game.apply(&Edit::Component { entity: id("Four"), component: ComponentId::Script, present: false }).tick(1);
    assert_eq!(game.simulation.state("log"), "plain1.0 One Three Three ");
}

#[test]
fn a_script_reads_authored_values_then_defaults_and_cannot_change_them() {
    let properties = json!({"speed": 7, "extra": "authored", "friend": {"entity": id("Plain").to_string()}});
    let mut game =
        Game::new(&json!({"Tuned": {"runs": "Show", "Script": {"properties": properties}}, "Plain": {"runs": "Show"}}));
    let options = "{ properties = {
        speed = { type = 'number', default = 2.5 }, axis = { type = 'vector', default = { 0, 1, 0 } },
        friend = { type = 'entity', default = '/World/Tuned' },
    } }";
    let shown =
        "table.concat({ script.module, script.speed, script.axis.y, script.friend.name, tostring(script.extra) }, ',')";
    let body = format!("{} assert(not pcall(function() script.speed = 1 end))", log(shown));
    game.write("Show", &behavior(options, &body)).tick(1);
    assert_eq!(game.simulation.state("log"), "scripts.Show,7,1.0,Plain,authored scripts.Show,2.5,1.0,Tuned,nil ");
}

#[test]
fn an_interval_spaces_the_updates_and_a_query_skips_them() {
    let mut game = Game::empty();
    game.attach("Slow", &system("{ interval = 0.5 }", &log("('%.2f/%.2f'):format(world:time(), dt)")));
    game.attach("Lit", &system("{ query = { all = { 'Light' } } }", "world:state_add('lit', 1, 0)")).tick(60);
    assert_eq!((game.simulation.state("log"), game.number("lit")), (json!("0.50/0.50 1.00/0.50 "), 0.0));
    assert_eq!(game.add("Lamp", &json!({"Light": {}})).tick(3).number("lit"), 3.0);
}

#[test]
fn start_and_stop_come_once_around_each_entity_s_updates() {
    let hook = |name| format!("{name} = function(world, entity) {} end", log(&format!("'{name}' .. entity.name")));
    let text = behavior(&format!("{{ {}, {} }}", hook("start"), hook("stop")), &log("entity.name"));
    let mut game = Game::new(&json!({"A": {"runs": "Hooked"}}));
    game.write("Hooked", &text).tick(1).add("B", &json!({"runs": "Hooked"})).run("world:destroy(A)").tick(1);
    assert_eq!(game.simulation.state("log"), "startA A startB A B stopA B ");
}

#[test]
fn touching_an_undeclared_component_names_the_declaration_to_add() {
    let cases = [
        ("{}", "get(entity, 'Light', 'range')", "\"Light\" to reads"),
        ("{}", "view('Light')", "\"Light\" to reads"),
        ("{ reads = { 'Light' } }", "set(entity, 'Light', 'range', 1)", "\"Light\" to writes"),
        ("{ writes = {} }", "translate(entity, 1, 0, 0)", "\"RuntimeTransform\" to writes"),
        ("{ writes = {} }", "spin(entity, {})", "\"RuntimeTransform\" to writes"),
        ("{ reads = {}, writes = {} }", "get_transform(entity)", "\"RuntimeTransform\" to reads"),
        ("{}", "raycast({ 0, 0, 0 }, { 1, 0, 0 }, 1)", "\"RigidBody\" to reads"),
        ("{}", "apply_impulse(entity, 1, 0, 0)", "\"RuntimePhysicsControl\" to writes"),
    ];
    for (options, call, words) in cases {
        let mut lamp = cube([0.0; 3]);
        (lamp["Light"], lamp["runs"]) = (json!({}), json!("Bad"));
        let mut game = Game::new(&json!({"Lamp": lamp}));
        expect_one(
            &game.write("Bad", &behavior(options, &format!("\nworld:{call}"))).errors_in(2),
            "Scripts/Bad.lua:2: ",
            words,
        );
        let allowed = "world:get(entity, 'Light', 'range') world:view('Script')";
        game.write("Bad", &behavior("{ reads = {}, writes = { 'Light' } }", allowed)).tick(1);
    }
}

#[test]
fn a_missing_script_or_a_misspelt_declaration_is_reported_once() {
    let mut game = Game::new(&json!({"Box": {"runs": "Gone"}}));
    expect_one(&game.errors_in(5), "", "there is no script scripts.Gone");
    game.write("Gone", &behavior("{ reads = { 'Lihgt' } }", ""));
    expect_one(&game.messages_in(5), "Scripts/Gone.lua:1: ", "Light");
}
