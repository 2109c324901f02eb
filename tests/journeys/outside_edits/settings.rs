//! `game.json`.

use std::fs;

use serde_json::{Value, json};

use super::{
    scripts::{FILE, scripted},
    wait_for_problem,
};
use crate::harness::{Project, eventually, list, same, text};

const SETTINGS: &str = "game.json";

fn tunables(project: &Project) -> Value {
    list(&project.json(&["tunable", "list"])["tunables"])
        .iter()
        .map(|it| (text(&it["name"]), it["value"].clone()))
        .collect()
}

fn on_disk(project: &Project) -> Value {
    serde_json::from_str(&project.read(SETTINGS)).unwrap()
}

#[test]
fn an_edit_adds_changes_and_removes_and_the_file_is_written_in_its_usual_form() {
    let project = Project::empty();
    project.json(&["tunable", "set", "lives", "3"]);
    project.json(&["tunable", "set", "title", "Big Game"]);
    project.json(&["tunable", "set", "pace", "2"]);
    project.save(
        SETTINGS,
        "\u{feff}{\"bindings\": {\"dash\": [\"KeyQ\"]},\r\n\"tunables\": {\"up\": [0.0, 1, 0], \"pace\": 2, \"lives\": -1}}",
    );
    assert_eq!(tunables(&project), json!({ "lives": -1, "pace": 2, "up": [0, 1, 0] }));
    let usual = "{\n  \"tunables\": {\n    \"lives\": -1,\n    \"pace\": 2,\n    \"up\": [0, 1, 0]\n  },\n  \"bindings\": {\n    \"dash\": [\"q\"]\n  }\n}\n";
    assert_eq!(project.read(SETTINGS), usual);
    project.json(&["undo"]);
    assert_eq!(
        on_disk(&project),
        json!({ "tunables": { "lives": 3, "pace": 2, "title": "Big Game" }, "bindings": {} })
    );
}

#[test]
fn a_stale_buffer_keeps_a_teammates_values_and_one_that_both_set_is_a_conflict() {
    let a = Project::empty();
    a.json(&["tunable", "set", "lives", "3"]);
    let (_serving, buffer) = (a.serve(), a.read(SETTINGS));
    let b = a.teammate();
    b.apply(
        &[("lives", 4), ("speed", 2)].map(|(name, value)| json!({ "op": "tunable", "name": name, "value": value })),
    );
    b.json(&["sync"]);
    a.wait_for_text(SETTINGS, "speed");

    a.save(SETTINGS, &buffer.replace('3', "5"));
    eventually("both are there", || same(on_disk(&a)["tunables"].clone(), json!({ "lives": 5, "speed": 2 })));
    assert_eq!(a.json(&["conflicts"])["conflicts"][0]["field"], "tunables.lives");
}

#[test]
fn a_broken_file_is_reported_at_its_line_left_alone_and_takes_nothing_in() {
    let project = Project::empty();
    let revision = project.revision();
    for (contents, words) in [
        ("{\n\"tunables\": {", "game.json:2: this is not valid JSON"),
        ("[]", "game.json:1: expected an object"),
        ("{\n\"tunable\": {}}", "did you mean \"tunables\""),
        ("{\"tunables\": {\"good\": 1,\n\"wrong\": [1, 2]}}", "game.json:2: tunables.wrong: "),
        ("{\"tunables\": {\n\n\"skin\": {\"asset\": \"Gone.png\"}}}", "game.json:3: tunables.skin: "),
        ("{\"tunables\": {\"good\": 1},\n\"bindings\": {\"dash\": [\"spce\"]}}", "did you mean \"space\""),
        ("{\"bindings\": {\"dash\": \"space\"}}", "bindings.dash: "),
    ] {
        project.save(SETTINGS, contents);
        wait_for_problem(&project, &[words]);
        assert_eq!((project.read(SETTINGS).as_str(), &project.revision()), (contents, &revision));
    }
}

#[test]
fn a_folder_without_its_history_starts_with_its_scripts_and_settings() {
    let project = scripted();
    project.json(&["material", "new", "Paint"]);
    project.json(&["tunable", "set", "skin", r#"{"asset": "Paint"}"#]);
    project.json(&["binding", "set", "jump", "j"]);
    let before = [FILE, SETTINGS].map(|file| project.read(file));
    fs::remove_dir_all(project.root.join(".weft")).unwrap();

    assert_eq!(project.json(&["log"])["total"], 1);
    assert_eq!(project.json(&["script", "list"])["scripts"][0]["users"][0]["label"], "/World/Cart");
    assert_eq!(tunables(&project)["skin"]["asset"], project.json(&["asset", "show", "Paint"])["asset"]["id"]);
    assert_eq!([FILE, SETTINGS].map(|file| project.read(file)), before);
}
