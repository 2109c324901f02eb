//! Scenarios that are not run.

use serde_json::{Value as Json, json};
use weft_game::Scenario;

use crate::support::game;

#[track_caller]
fn assert_refused(scenario: &Json, path: &str, hint: &str) {
    let refusal = Scenario::from_json(scenario).expect_err(&scenario.to_string());
    assert!(refusal.path == path && refusal.message.contains(hint), "{scenario} gave {refusal}");
}

#[test]
fn a_bad_action_is_refused_with_its_path_and_a_way_out() {
    let cases = [
        (json!({ "action": "tik" }), ".action", "\"tick\""),
        (json!({ "count": 3 }), ".action", "input, tick, click, assert, inspect"),
        (json!("tick"), "", "an object"),
        (json!({ "action": "tick", "cuont": 3 }), ".cuont", "\"count\""),
        (json!({ "action": "tick", "count": -1 }), ".count", "whole number"),
        (json!({ "action": "tick", "count": 1.5 }), ".count", "whole number"),
        (json!({ "action": "tick", "count": "3" }), ".count", "whole number"),
        (json!({ "action": "tick", "count": 1e300 }), ".count", "at most 1000000"),
        (json!({ "action": "input", "ticks": 1_000_000 }), ".ticks", "in all"),
        (json!({ "action": "input", "jmup": true }), ".jmup", "\"jump\""),
        (json!({ "action": "input", "jump": 1 }), ".jump", "true or false"),
        (json!({ "action": "input", "move": [1, 0, 0] }), ".move", "2 numbers"),
        (json!({ "action": "input", "pointer": [640, 360] }), ".pointer", "from -1 to 1"),
        (json!({ "action": "input", "keys": ["w", "spce"] }), ".keys[1]", "\"space\""),
        (json!({ "action": "input", "actions": { "dash": 2 } }), ".actions.dash", "from 0 to 1"),
        (json!({ "action": "assert" }), "", "asserts nothing"),
        (json!({ "action": "assert", "path": "/World", "tolerance": 1 }), "", "asserts nothing"),
        (json!({ "action": "assert", "stateKey": "score" }), ".stateKey", "asserts nothing"),
        (json!({ "action": "assert", "stateEquals": 3 }), ".stateEquals", "stateKey"),
        (json!({ "action": "assert", "translation": [0, 0, 0] }), ".translation", "path"),
        (json!({ "action": "assert", "path": "/A", "translaton": [0, 0, 0] }), ".translaton", "\"translation\""),
        (json!({ "action": "assert", "path": "/A", "exists": false, "enabled": true }), ".enabled", "not exist"),
        (json!({ "action": "assert", "path": "/A", "components": [] }), ".components", "one or more"),
        (json!({ "action": "assert", "path": "/A", "components": ["Rigidbdy"] }), ".components", "\"RigidBody\""),
        (json!({ "action": "assert", "tick": 1, "tolerance": -1 }), ".tolerance", "from 0 up"),
        (json!({ "action": "inspect", "lable": "end" }), ".lable", "\"label\""),
    ];
    for (action, field, hint) in cases {
        assert_refused(&json!({ "actions": [{ "action": "tick" }, action] }), &format!("actions[1]{field}"), hint);
    }
}

#[test]
fn so_is_a_bad_scenario() {
    assert_refused(&json!([]), "the scenario", "an object");
    assert_refused(&json!({ "name": "idle" }), "actions", "a list");
    assert_refused(&json!({ "actoins": [] }), "actoins", "\"actions\"");
    assert_refused(&json!({ "actions": [], "allowScriptErrors": "yes" }), "allowScriptErrors", "true or false");
}

#[test]
fn an_action_that_the_project_lacks_is_refused_before_the_first_tick() {
    let actions = json!([{ "action": "tick" }, { "action": "input", "actions": { "jmup": true } }]);
    let mut game = game("");
    let refusal = Scenario::from_json(&json!({ "actions": actions })).unwrap().run(&mut game, |_| {}).unwrap_err();
    assert_eq!(refusal.path, "actions[1].actions.jmup");
    assert!(refusal.message.contains("\"jump\""), "{refusal}");
    assert_eq!(game.simulation().ticks(), 0);
}
