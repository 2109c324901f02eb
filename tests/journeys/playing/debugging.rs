//! `weft runtime`: capsules, rewinding, moments, breakpoints and profiles.

use std::fs;

use serde_json::{Value, json};

use super::{CRATE, HERO, behavior, report_of, tick, yard};
use crate::harness::{
    Person, Picture, Project, assert_error, checkout, eventually, list, ops::*, same, text, wait_until_level,
};

const EXAMPLES: [(&str, &str); 9] = [
    ("animation", "Wave"),
    ("emberlight", "Win"),
    ("two-keys", "Block"),
    ("guard", "Chase"),
    ("island-hop", "Win"),
    ("menus", "Start"),
    ("particles", "Firework"),
    ("sound", "Ring"),
    ("timeline", "Gate"),
];

/// The scenario's input, one action to a tick or a click.
fn tick_by_tick(scenario: &Value) -> Vec<Value> {
    let split = |mut action: Value| match &*text(&action["action"]) {
        "tick" => vec![tick(1); action["count"].as_u64().unwrap_or(1) as usize],
        "input" => {
            let ticks = action["ticks"].take().as_u64().unwrap_or(1);
            action["ticks"] = json!(1);
            vec![action; ticks as usize]
        }
        "click" => vec![action],
        _ => Vec::new(),
    };
    list(&scenario["actions"]).into_iter().flat_map(split).chain(vec![tick(1); 60]).collect()
}

#[test]
fn each_example_runs_on_the_same_from_a_capsule_in_a_new_process() {
    let mut random = fastrand::Rng::with_seed(11);
    for (name, scenario) in EXAMPLES {
        let project = checkout(name);
        assert!(
            list(&project.json(&["script", "list"])["scripts"]).iter().all(|it| it["warnings"] == json!([])),
            "{name}"
        );
        let mut scenario: Value = serde_json::from_str(&project.read(&format!("Tests/{scenario}.json"))).unwrap();
        let actions = tick_by_tick(&scenario);
        let mut play = |actions: &[Value], options: &[&str]| {
            scenario["actions"] = json!(actions);
            report_of(&project.try_scenario(&scenario, options))
        };
        let whole = play(&actions, &[]);
        for _ in 0..3 {
            let (before, after) = actions.split_at(random.usize(1..actions.len()));
            let failing =
                [before, &[json!({ "action": "assert", "path": "/Nowhere", "exists": true }), tick(9)]].concat();
            assert_eq!(play(&failing, &["--failure-capsule", "at.capsule"])["passed"], false);
            let rest = play(after, &["--from", "at.capsule"]);
            assert_eq!(
                [&rest["tick"], &rest["stateHash"]],
                [&whole["tick"], &whole["stateHash"]],
                "{name} from {}",
                before.len()
            );
        }
    }
}

#[test]
fn each_example_runs_on_the_same_after_a_rewind() {
    let mut random = fastrand::Rng::with_seed(12);
    for (name, _) in EXAMPLES {
        let project = checkout(name);
        let (_serving, player) = (project.serve(), project.start_paused_player());
        eventually("the player has its assets", || same(project.query(&player)?["loading"].as_u64(), Some(0)));
        project.json(&["runtime", "record"]);
        let (end, back) = (project.step(&player, 300), random.u32(..300));
        assert_eq!(project.json(&["runtime", "seek", &back.to_string()])["tick"], back);
        assert_eq!(project.step(&player, 300 - back)["stateHash"], end["stateHash"], "{name} from {back}");
    }
}

#[test]
fn a_teammate_debugs_a_player_on_a_peer_and_opens_its_moment_after_later_edits() {
    let ada = yard();
    ada.apply(&[behavior("Count", HERO, "world:state_add('count')")]);
    let (_serving, player) = (ada.serve(), ada.start_paused_player());
    let (ben, viewer) = (ada.teammate(), Project::join(Person::new(), &ada.invite("viewer")));
    let _also_serving = [ben.serve(), viewer.serve()];
    for peer in [&ben, &viewer] {
        eventually("the peer lists the player", || same(peer.player_ids(), [player.id.as_str()]));
    }
    let taken = ben.json(&["runtime", "step", "30"]);
    assert_error(&viewer.run(&["runtime", "step"]), "denied", &["editor role"]);
    let seen = viewer.json(&["runtime", "query", "--component", "RigidBody"]);
    assert_eq!([&seen["matches"], &seen["details"]["state"]["count"]], [2, 30]);
    assert!(seen["details"]["entities"][CRATE]["body"]["linearVelocity"][1].as_f64().unwrap() < -4.0);

    let link = text(&viewer.json(&["runtime", "capture"])["link"]);
    ada.apply(&[delete(CRATE), behavior("Count", HERO, "world:state_add('count', 100)")]);
    wait_until_level(&viewer, &ben);
    let checks = json!({ "actions": [tick(1), { "action": "assert", "stateKey": "count", "stateEquals": 31, "path": CRATE, "exists": true }] });
    eventually("the moment plays", || same(ben.try_scenario(&checks, &["--from", &link]).status.code(), Some(0)));
    assert_eq!(ben.json(&["open", "--show", &link])["moment"]["revision"], taken["revision"]);
    assert_eq!(ben.json(&["runtime", "moments"])["moments"][0]["link"], link);
    let restored = ben.json(&["runtime", "restore", &link]);
    assert_eq!([&restored["stateHash"], &restored["revision"]], [&taken["stateHash"], &taken["revision"]]);
}

#[test]
fn a_bad_capsule_leaves_the_running_game_untouched() {
    let (project, other) = (yard(), yard());
    let failing = json!({ "actions": [{ "action": "assert", "path": "/Nowhere", "exists": true }] });
    let foreign = text(&report_of(&other.try_scenario(&failing, &[]))["capsule"]);
    let (_serving, player) = (project.serve(), project.start_paused_player());
    project.json(&["runtime", "capture", "-o", "start.capsule"]);
    let (before, bytes) = (project.step(&player, 10), fs::read(project.person.path("start.capsule")).unwrap());
    let cut = project.file_beside("cut.capsule", &bytes[..bytes.len() / 2]);
    assert_error(&project.run(&["runtime", "restore", &cut]), "invalid", &["cut.capsule", "truncated"]);
    assert_error(&project.run(&["runtime", "restore", &foreign]), "refused", &["another project"]);
    assert_eq!(project.query(&player).unwrap()["stateHash"], before["stateHash"]);
    assert_eq!(project.json(&["runtime", "restore", "start.capsule"])["tick"], 0);
}

#[test]
fn a_rewind_into_an_earlier_scene_follows_that_scene_again() {
    let project = yard();
    project.json(&["scene", "new", "Cave"]);
    project.apply(&[behavior("Leave", HERO, "if world:after('leave', 0.1) then world:load_scene('Cave') end")]);
    let (_serving, player) = (project.serve(), project.start_paused_player());
    let is_in = |file: &str| same(text(&project.json(&["runtime", "list"])["runtimes"][0]["scene"]), file);
    project.json(&["runtime", "record"]);
    project.step(&player, 10);
    eventually("it is in the cave", || is_in("Scenes/Cave.usda"));
    project.step(&player, 10);
    project.json(&["runtime", "seek", "2"]);
    eventually("it is back", || is_in("Scenes/Main.usda"));
    project.apply(&[move_to(HERO, [7.0, 0.0, 0.0])]);
    assert_eq!(project.running_position(&player, HERO), [7.0, 0.0, 0.0]);
}

#[test]
fn the_command_line_stops_a_script_grabs_a_frame_and_takes_a_profile() {
    let project = yard();
    project.apply(&[behavior("Count", HERO, "local count = world:state_add('count')\nworld:state_set('seen', count)")]);
    let (_serving, player) = (project.serve(), project.start_paused_player());
    project.json(&["runtime", "break", "Count:3", "--if", "count == 5"]);
    let stopped = project.step(&player, 60);
    assert_eq!([&stopped["tick"], &stopped["stop"]["frames"][0]["line"]], [4, 3]);
    assert_eq!(project.json(&["runtime", "eval", "count * 2"])["value"]["value"], "10");
    project.json(&["runtime", "frame", "-o", "now.png", "--size", "64x48"]);
    let picture = Picture::decode(&fs::read(project.person.path("now.png")).unwrap());
    assert_ne!(picture.at([32, 2]), picture.at([32, 26]));
    assert_error(&project.run(&["runtime", "continue", "--stop", "999"]), "refused", &["is over"]);
    assert_eq!(project.json(&["runtime", "continue"])["tick"], 5);
    project.json(&["runtime", "break"]);

    let profile = project.json(&["runtime", "profile", "--frames", "50", "-o", "trace.json"]);
    assert_eq!(profile["frames"], 50);
    assert!(list(&profile["hotSpots"]).iter().any(|spot| spot["name"] == "scripts.Count"), "{profile}");
    let trace: Value = serde_json::from_slice(&fs::read(project.person.path("trace.json")).unwrap()).unwrap();
    assert_eq!(list(&trace["traceEvents"]).iter().filter(|it| it["ph"] == "X" && it["name"] == "tick").count(), 50);
    assert_eq!(project.query(&player).unwrap()["mode"], "off");
}

#[test]
fn two_people_edit_one_sequence_while_apart_and_both_edits_run() {
    let ada = yard();
    let step = |path: &str, fields| add_with(&format!("{HERO}/Start{path}"), json!({ "Step": fields }));
    ada.apply(&[step("", json!({})), step("/First", json!({ "kind": "add", "key": "sum", "value": "1" }))]);
    let serving = ada.serve();
    let ben = ada.teammate();
    serving.stop();
    ada.apply(&[set(&format!("{HERO}/Start/First"), "Step", json!({ "value": "20" }))]);
    ben.apply(&[
        step("/Second", json!({ "kind": "add", "key": "sum", "value": "3" })),
        step("/Idle", json!({ "kind": "emit" })),
    ]);
    let _serving = ada.serve();
    ben.json(&["sync"]);
    assert_eq!(ben.json(&["conflicts"])["conflicts"], json!([]));
    ben.passes(&[tick(1), json!({ "action": "assert", "stateKey": "sum", "stateEquals": 23 })]);
    assert!(ben.json(&["validate"])["warnings"].to_string().contains("names no event"));
}
