//! `weft test`.

use std::fs;

use serde_json::{Value, json};

use super::{CRATE, HERO, add_crate, behavior, is_at, report_of, source, tick, yard};
use crate::harness::{
    Process, assert_error, json_of, list,
    ops::{add, delete, make_prefab, move_to},
    text, wait_until_level,
};

fn landing(height: f64) -> Value {
    json!({ "name": "the crate lands", "actions": [tick(150), is_at(CRATE, [0.0, height, 0.0])] })
}

#[test]
fn a_scenario_passes_or_fails_with_its_reports_and_changes_nothing() {
    let project = yard();
    let (revision, files) = (project.revision(), project.visible_files());
    let options = ["--report", "out/report.json", "--junit", "out/junit.xml"];
    let read = |name: &str| fs::read_to_string(project.person.path(name)).unwrap();

    let passed = json_of(&project.try_scenario(&landing(0.5), &options)).unwrap();
    assert_eq!((&passed["passed"], &passed["tick"]), (&json!(true), &json!(150)));
    assert!(["failures", "observations", "scriptErrors"].iter().all(|&key| passed[key] == json!([])), "{passed}");
    assert_eq!(serde_json::from_str::<Value>(&read("out/report.json")).unwrap(), passed);
    assert!(read("out/junit.xml").contains(r#"tests="1" failures="0""#));

    let failed = project.try_scenario(&landing(2.0), &options);
    assert_error(&failed, "refused", &["scenario.json", "actions[1]", CRATE, "should be [0.0,2.0,0.0]"]);
    assert_eq!(
        (&report_of(&failed)["passed"], &report_of(&failed)["stateHash"]),
        (&json!(false), &passed["stateHash"])
    );
    assert_eq!(serde_json::from_str::<Value>(&read("out/report.json")).unwrap()["failures"][0]["action"], 1);
    assert!(read("out/junit.xml").contains("<failure "));
    assert_eq!((project.revision(), project.visible_files()), (revision, files));
}

#[test]
fn scenarios_are_found_by_name_file_or_folder_however_they_were_saved() {
    let project = yard();
    assert_error(&project.run(&["test"]), "not_found", &["Tests/NAME.json"]);
    project.save("Tests/Lands.json", &format!("\u{feff}{:#}\n", landing(0.5)).replace('\n', "\r\n"));
    project.save("Tests/Waits.json", &json!({ "actions": [tick(1)] }).to_string());
    project.save("Tests/Notes.txt", "not a scenario");

    for name in ["Lands", "Lands.json", "Tests/Lands.json", "game/Tests/Lands.json"] {
        assert_eq!(project.json(&["test", name])["file"], "Tests/Lands.json");
    }
    for arguments in [&["test"][..], &["test", "Tests"], &["test", "Lands", "Waits"]] {
        let names: Vec<String> = list(&project.json(arguments)["reports"]).iter().map(|it| text(&it["name"])).collect();
        assert_eq!(names, ["the crate lands", "Waits"]);
    }
    assert_error(&project.run(&["test", "Land"]), "not_found", &["Tests/Lands.json"]);

    project.save("Tests/Floats.json", &landing(5.0).to_string());
    assert_error(&project.run(&["test"]), "refused", &["Tests/Floats.json"]);
}

#[test]
fn a_malformed_scenario_is_refused_before_anything_runs() {
    let project = yard();
    let misspelt = json!({ "actions": [tick(1_000_000), { "action": "assert", "path": CRATE, "exist": true }] });
    let refused = project.try_scenario(&misspelt, &["--report", "report.json"]);
    assert_error(&refused, "invalid", &["scenario.json", "actions[1].exist", "\"exists\""]);
    assert!(!project.person.path("report.json").exists());

    let endless = json!({ "actions": [{ "action": "tick", "count": u64::MAX }] });
    assert_error(&project.try_scenario(&endless, &[]), "invalid", &["actions[0].count", "at most"]);
    let cut = project.file_beside("cut.json", b"{\"actions\": [\n{\"action\"");
    assert_error(&project.run(&["test", &cut]), "invalid", &["cut.json", "line 2"]);
}

#[test]
fn the_state_hash_is_the_same_in_every_process_and_copy_and_follows_the_input() {
    let project = yard();
    let body = "local x = world:input_axis()
        if world:every('drop', 0.1) then
            world:spawn('/World/Crate', { position = { weft.random() + x, 3, weft.random() } })
        end";
    project.apply(&[behavior("Rain", HERO, body)]);
    let actions = |right: f64| [json!({ "action": "input", "move": [right, 0], "ticks": 60 }), tick(120)];
    let hash = project.passes(&actions(1.0))["stateHash"].clone();
    assert_eq!(project.passes(&actions(1.0))["stateHash"], hash);
    assert_ne!(project.passes(&actions(0.999))["stateHash"], hash);

    let _serving = project.serve();
    let teammate = project.teammate();
    wait_until_level(&project, &teammate);
    assert_eq!([&project, &teammate].map(|copy| copy.passes(&actions(1.0))["stateHash"].clone()), [hash.clone(), hash]);
}

#[test]
fn a_scenario_runs_in_the_workspace_and_scene_that_are_named() {
    let project = yard();
    project.json(&["scene", "new", "Cave"]);
    project.apply_to("Cave", &[add("/World/Bat")]);
    project.json(&["workspace", "new", "aside"]);
    project.json(&["workspace", "switch", "aside"]);
    project.apply(&[move_to(CRATE, [3.0, 5.0, 0.0])]);
    project.json(&["workspace", "switch", "main"]);

    let aside = json!({ "actions": [tick(150), is_at(CRATE, [3.0, 0.5, 0.0])] });
    let bat = json!({ "actions": [is_at("/World/Bat", [0.0; 3])] });
    let bat_in_cave = json!({ "scene": "Scenes/Cave.usda", "actions": bat["actions"] });
    let passes = |scenario, options: &[&str]| project.try_scenario(scenario, options).status.success();
    assert_eq!([passes(&aside, &["-w", "aside"]), passes(&aside, &[])], [true, false]);
    assert_eq!([passes(&bat, &["--scene", "Cave"]), passes(&bat, &[])], [true, false]);
    assert_eq!([passes(&bat_in_cave, &[]), passes(&bat_in_cave, &["--scene", "Main"])], [true, false]);
}

#[test]
fn a_scenario_spawns_prefabs_and_loads_scenes() {
    let project = yard();
    project.json(&["scene", "new", "Cave"]);
    project.apply_to("Cave", &[add("/World/Bat")]);
    let body = "local ticks = world:state_add('ticks', 1)
        if ticks == 1 then world:spawn('Prefabs/Barrel.usda', { name = 'Dropped', position = { 5, 2, 0 } }) end
        if ticks == 100 then world:load_scene('Scenes/Cave.usda') end";
    project.apply(&[add_crate("/World/Barrel", [0.0; 3]), make_prefab("/World/Barrel"), delete("/World/Barrel")]);
    project.apply(&[behavior("Travel", HERO, body)]);
    project.passes(&[
        tick(99),
        is_at("/World/Dropped", [5.0, 0.5, 0.0]),
        tick(5),
        is_at("/World/Bat", [0.0; 3]),
        json!({ "action": "assert", "path": CRATE, "exists": false, "stateKey": "ticks", "stateEquals": 100 }),
    ]);
}

#[test]
fn a_broken_script_file_fails_the_run_although_its_last_good_version_is_kept() {
    let project = yard();
    project.apply(&[behavior("Idle", HERO, "")]);
    project.save("Scripts/Idle.lua", &source("Idle", "local = 1"));
    assert_error(&project.try_scenario(&landing(0.5), &[]), "refused", &["Scripts/Idle.lua:2"]);
}

#[test]
fn broken_settings_fail_the_run_and_are_named() {
    let project = yard();
    project.save("game.json", "{\"tunables\": {\"speed\": 3,}}");
    assert_error(&project.try_scenario(&landing(0.5), &[]), "refused", &["game.json:1"]);
}

#[test]
fn the_editor_takes_edits_while_it_runs_a_scenario() {
    let project = yard();
    // The run cannot end until it sees an edit that is made after it has begun.
    let body = "if world:find_path('/World/Exit') then world:quit() else world:load_scene('Scenes/Main.usda') end";
    project.apply(&[behavior("Wait", HERO, body)]);
    let quits = json!({ "action": "assert", "path": "/World/Exit", "exists": true });
    project.save("Tests/Long.json", &json!({ "actions": [tick(1_000_000), quits] }).to_string());
    let _serving = project.serve();
    let mut testing = Process::start(&mut project.command(&["test", "Long"]));
    for count in 1..=5 {
        project.apply(&[add(&format!("/World/Mark{count}"))]);
        assert!(testing.is_running());
    }
    project.apply(&[add("/World/Exit")]);
    assert!(testing.wait().success());
}
