//! Scripts that go wrong. Each is reported with its file and line, and stops nothing else.

use serde_json::{Value, json};

use super::{CRATE, HERO, behavior, is_at, report_of, source, tick, yard};
use crate::harness::{assert_error, json_of, list, ops::add_with};

/// Each goes wrong on line 2, in the game's first three ticks.
const MISTAKES: [(&str, &str); 10] = [
    ("Loop", "while true do end"),
    ("LoopInPcall", "while true do pcall(function() while true do end end) end"),
    ("LoopInCoroutine", "while true do coroutine.resume(coroutine.create(function() while true do end end)) end"),
    ("Memory", "local kept = {} while true do kept[#kept + 1] = ('x'):rep(1 << 20) .. #kept end"),
    ("Pattern", "string.find(('a'):rep(5000), ('a-'):rep(30) .. 'b')"),
    ("Recursion", "local function dive() return 1 + dive() end dive()"),
    ("Stale", "if kept then world:translate(kept, 1, 0, 0) else kept = world:spawn(entity) world:destroy(kept) end"),
    ("NotANumber", "world:apply_impulse(world:find_path('/World/Crate'), 0 / 0, 0, 0)"),
    ("Infinite", "world:set_transform(world:find_path('/World/Crate'), { position = { math.huge, 0, 0 } })"),
    ("Storm", "for _ = 1, 1e9 do world:spawn('/World/Crate') end"),
];

/// The hero runs it, with a variable `kept` that lasts from tick to tick.
fn mistake(name: &str, body: &str) -> Value {
    let mut write = behavior(name, HERO, body);
    write["contents"] = json!(format!("local kept {}", source(name, body)));
    write
}

#[test]
fn each_gives_its_file_and_line_while_the_game_and_the_editor_go_on() {
    let project = yard();
    project.apply(&[
        add_with("/World/Clock", json!({})),
        behavior("Tally", "/World/Clock", "world:state_add('ticks', 1)"),
    ]);
    let mut serving = project.serve();
    let counted = json!({ "action": "assert", "stateKey": "ticks", "stateEquals": 120 });
    let actions = [tick(120), counted, is_at(CRATE, [0.0, 0.5, 0.0])];
    for (name, body) in MISTAKES {
        project.apply(&[mistake(name, body)]);

        let allowed = project.try_scenario(&json!({ "allowScriptErrors": true, "actions": actions }), &[]);
        let errors = list(&json_of(&allowed).unwrap_or_else(|why| panic!("{name}: {why}"))["scriptErrors"]);
        let file = format!("Scripts/{name}.lua");
        assert!(
            !errors.is_empty() && errors.iter().all(|it| it["file"] == file && it["line"] == 2),
            "{name}: {errors:?}"
        );

        let strict = project.try_scenario(&json!({ "actions": [tick(3)] }), &[]);
        assert_error(&strict, "refused", &[&format!("{file}:2")]);
        assert_eq!(report_of(&strict)["tick"], 3);
    }
    assert!(serving.process.is_running());
}

#[test]
fn one_player_lives_through_them_all_and_then_runs_a_good_script() {
    let project = yard();
    let _serving = project.serve();
    let player = project.start_paused_player();
    for (name, body) in MISTAKES {
        project.apply(&[mistake(name, body)]);
        let errors = list(&project.step(&player, 15)["scriptErrors"]);
        let last = errors.last().map(|error| (&error["file"], &error["line"]));
        assert_eq!(last, Some((&json!(format!("Scripts/{name}.lua")), &json!(2))), "{errors:?}");
    }
    project.apply(&[behavior("Walk", HERO, "world:translate(entity, 1, 0, 0)")]);
    project.step(&player, 5);
    assert_eq!(project.running_position(&player, HERO), [5.0, 0.0, 0.0]);
    assert!((project.running_position(&player, CRATE)[1] - 0.5).abs() < 0.02);
}
