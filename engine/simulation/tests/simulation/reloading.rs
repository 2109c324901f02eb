//! Edits to scripts while the game runs.

use serde_json::json;
use weft_format::{Edit, ScriptId, ScriptSource};

use crate::game::{Game, behavior, cube, expect_one, id};

fn walker(step: &str) -> String {
    behavior("{}", &format!("world:translate(entity, {step}, 0, 0) world:state_add('steps', 1, 0)"))
}

fn walking() -> Game {
    let mut game = Game::new(&json!({"Walker": {"runs": "Walk"}}));
    game.write("Walk", &walker("1")).tick(3);
    game
}

#[test]
fn an_edit_shows_on_the_next_tick() {
    let mut game = walking();
    game.write("Walk", &walker("10")).tick(1).expect_at("Walker", [13.0, 0.0, 0.0], 0.0);
    assert_eq!(game.number("steps"), 4.0);
}

#[test]
fn a_reload_changes_nothing_of_the_game_s_state() {
    let body = "world:state_add('sum', weft.random(), 0)
        world:entity_state_set(entity, 'age', world:entity_state_get(entity, 'age', 0) + 1)
        world:tween_transform(entity, { position = { 9, 0, 0 }, duration = 2 })
        if world:every('beat', 0.2) then world:emit('beat') end
        for _ in world:events('beat') do world:spawn('/World/Crate', { position = { 5, 5, 0 }, lifetime = 0.5 }) end";
    let hash = |is_edited: bool| {
        let mut game = Game::new(&json!({"Crate": cube([0.0; 3]), "Busy": {"runs": "Busy"}}));
        for tick in 0..60 {
            game.write("Busy", &format!("-- {}\n{}", if is_edited { tick } else { 0 }, behavior("{}", body))).tick(1);
        }
        game.simulation.state_hash()
    };
    assert_eq!(hash(true), hash(false));
}

#[test]
fn a_text_that_does_not_compile_leaves_the_last_good_one_running() {
    let mut game = walking();
    expect_one(&game.write("Walk", &walker("\n10 +")).errors_in(2), "Scripts/Walk.lua:2: ", "near ','");
    game.expect_at("Walker", [5.0, 0.0, 0.0], 0.0);
    game.write("Walk", &walker("10")).tick(1).expect_at("Walker", [15.0, 0.0, 0.0], 0.0);
}

#[test]
fn an_edit_to_shared_code_reloads_its_users() {
    let mut game = walking();
    game.write("Pace", "return 10").write("Walk", &format!("local pace = require('scripts.Pace') {}", walker("pace")));
    game.tick(1).write("Pace", "return 100").tick(1).expect_at("Walker", [113.0, 0.0, 0.0], 0.0);
}

#[test]
fn a_new_default_shows_at_once_and_so_does_a_new_value() {
    let text = |default| {
        let options = format!("{{ properties = {{ step = {{ type = 'number', default = {default} }} }} }}");
        behavior(&options, "world:translate(entity, script.step, 0, 0)")
    };
    let mut game = walking();
    game.write("Walk", &text(10)).tick(1).write("Walk", &text(100)).tick(1);
    game.set("Walker", "Script.properties", &json!({"step": 1000})).tick(1).expect_at(
        "Walker",
        [1113.0, 0.0, 0.0],
        0.0,
    );
}

#[test]
fn a_renamed_script_goes_on_and_a_deleted_one_stops() {
    let (mut game, script) = (walking(), ScriptId(id("Walk").0));
    let renamed = ScriptSource { module: "scripts.Stroll".into(), text: walker("1").into() };
    game.apply(&Edit::Script { id: script, script: Some(renamed) }).set(
        "Walker",
        "Script.module",
        &json!("scripts.Stroll"),
    );
    game.tick(2).apply(&Edit::Script { id: script, script: None });
    expect_one(&game.errors_in(3), "", "scripts.Stroll");
    game.expect_at("Walker", [5.0, 0.0, 0.0], 0.0);
}
