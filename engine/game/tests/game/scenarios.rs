//! Running scenarios, and their reports.

use serde_json::{Value as Json, json};
use weft_game::junit;

use crate::support::run;

fn assertion(mut fields: Json) -> Json {
    fields["action"] = json!("assert");
    fields
}

#[test]
fn each_kind_of_assertion_passes_when_it_holds_and_fails_when_it_does_not() {
    let body = "world:state_set('score', 3) world:state_set('mood', 'calm')
        world:set_transform(entity, { position = { 1, 0, 0 }, scale = { 2, 2, 2 } })
        world:set_enabled(entity, false)";
    let (of_crate, of_camera) = (json!({ "path": "/World/Crate" }), json!({ "path": "/World/Hero/Camera" }));
    let cases = [
        (json!({ "path": "/World/Crate", "tolerance": 0.02 }), "translation", json!([0, 0.5, 0]), json!([0, 0.55, 0])),
        (of_camera.clone(), "translation", json!([1, 0, 0]), json!([0, 0, 0])),
        (of_camera, "enabled", json!(false), json!(true)),
        (json!({ "path": "/World/Hero" }), "scale", json!([2, 2, 2]), json!([1, 1, 1])),
        (json!({ "path": "/World/Ghost" }), "exists", json!(false), json!(true)),
        (of_crate.clone(), "exists", json!(true), json!(false)),
        (of_crate.clone(), "components", json!(["RigidBody", "RenderShape"]), json!(["RigidBody", "Light"])),
        (of_crate, "components", json!({ "RigidBody": { "mass": 2 } }), json!({ "RigidBody": { "mass": 1 } })),
        (json!({ "stateKey": "score" }), "stateEquals", json!(3.0), json!("3")),
        (json!({ "stateKey": "mood" }), "stateEquals", json!("calm"), Json::Null),
        (json!({ "stateKey": "unset" }), "stateEquals", Json::Null, json!(0)),
        (json!({ "stateKey": "score" }), "stateNumberAtLeast", json!(3), json!(3.5)),
        (json!({}), "tick", json!(150), json!(149)),
    ];
    let mut actions = vec![json!({ "action": "tick", "count": 150 })];
    for (subject, field, right, wrong) in &cases {
        actions.extend([right, wrong].map(|value| {
            let mut action = assertion(subject.clone());
            action[*field] = value.clone();
            action
        }));
    }
    let report = run(body, &json!({ "actions": actions }));
    let failed: Vec<usize> = report.failures.iter().map(|failure| failure.action).collect();
    assert_eq!(failed, (1..=cases.len()).map(|case| case * 2).collect::<Vec<_>>(), "{:#?}", report.failures);
    assert!(!report.passed);
}

#[test]
fn input_is_held_for_its_ticks_and_an_edge_lasts_one() {
    let body = "local input = world:input() world:translate(entity, input.move_x, 0, input.move_y)
        if input.jump_pressed then world:state_add('jumps', 1) end";
    let actions = json!([
        { "action": "input", "move": [1, 0], "jump": true, "ticks": 30 },
        { "action": "tick", "count": 10 },
        { "action": "input", "move": [0, -50], "ticks": 5.0 },
        { "action": "input", "keys": ["space", "a"] },
        { "action": "assert", "path": "/World/Hero", "translation": [29, 0, -5], "tick": 46 },
        { "action": "assert", "stateKey": "jumps", "stateEquals": 2 },
    ]);
    assert_eq!(run(body, &json!({ "actions": actions })).failures, []);
}

#[test]
fn inspecting_shows_running_poses_and_changes_nothing() {
    let tick = json!({ "action": "tick", "count": 20 });
    let inspect = json!({ "action": "inspect", "label": "midway", "path": "/World/Crate", "stateKey": "ticks" });
    let body = "world:state_add('ticks', 1)";
    let report = run(body, &json!({ "actions": [tick, inspect, tick] }));
    let [seen] = &report.observations[..] else { panic!("{report:?}") };
    assert_eq!((seen.label.as_deref(), seen.tick, seen.state.as_f64()), (Some("midway"), 20, Some(20.0)));
    assert!((4.3..4.6).contains(&seen.entities[0].world.translation[1]), "{seen:?}");
    assert_ne!(seen.state_hash, report.state_hash);
    assert_eq!(report.state_hash, run(body, &json!({ "actions": [tick, tick] })).state_hash);
}

#[test]
fn a_script_error_is_listed_once_and_fails_the_run_unless_it_is_allowed() {
    let (body, actions) = ("\nerror('out of cheese')", json!([{ "action": "tick", "count": 50 }]));
    for allowed in [false, true] {
        let report = run(body, &json!({ "allowScriptErrors": allowed, "actions": actions }));
        let [error] = &report.script_errors[..] else { panic!("{report:?}") };
        assert_eq!((error.file.as_str(), error.line), ("Scripts/Main.lua", Some(2)));
        assert_eq!((report.passed, report.tick), (allowed, 50));
    }
}

#[test]
fn no_tick_runs_after_a_quit_and_assertions_still_do() {
    let actions = json!([{ "action": "tick", "count": 1000 }, { "action": "assert", "tick": 1000 }]);
    let report = run("if world:state_add('ticks', 1) == 3 then world:quit() end", &json!({ "actions": actions }));
    assert_eq!((report.quit, report.tick, report.failures.len()), (true, 3, 1));
}

#[test]
fn junit_has_a_case_for_each_report_and_escapes_what_xml_cannot_hold() {
    let actions = json!([{ "action": "tick" }, { "action": "assert", "tick": 2 }]);
    let failing = run("print('<b> & \\1')", &json!({ "name": "say \"hi\"", "actions": actions }));
    let xml = junit(&[run("", &json!({ "name": "idle", "actions": [] })), failing]);
    let expected = [
        r#"<testsuite name="weft test" tests="2" failures="1" errors="0">"#,
        r#"name="say &quot;hi&quot;""#,
        r#"<failure message="the tick is 1, and should be 2">actions[1], tick 1: "#,
        "&lt;b&gt; &amp; \u{fffd}</system-out>",
    ];
    assert!(expected.iter().all(|part| xml.contains(part)), "{xml}");
    assert_eq!((xml.matches("<testcase ").count(), xml.matches("<failure ").count()), (2, 1));
}
