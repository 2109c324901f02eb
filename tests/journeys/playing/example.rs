//! The games that come with Weft.

use std::{collections::BTreeSet, path::Path};

use serde_json::json;

use super::{HERO, tick};
use crate::harness::{Person, Project, checkout, json_of, list};

#[test]
fn the_example_opens_cleanly_from_a_checkout_and_its_scenario_wins_it() {
    let project = checkout("island-hop");
    let before = project.visible_files();
    let validation = project.json(&["validate"]);
    assert_eq!([&validation["errors"], &validation["warnings"]], [&json!([]); 2]);

    let reports = list(&project.json(&["test"])["reports"]);
    let winning = reports.iter().find(|report| report["file"] == "Tests/Win.json").unwrap();
    assert!(winning["messages"].to_string().contains("You won"), "{winning}");
    assert_eq!(checkout("island-hop").json(&["test", "Win"])["stateHash"], winning["stateHash"]);

    // Opening gives the copy an id of its own, and rewrites nothing else.
    let after = project.visible_files();
    let rewritten: Vec<_> = before.keys().filter(|&file| after.get(file) != before.get(file)).collect();
    assert_eq!(rewritten, [Path::new("project.json")]);
}

#[test]
fn the_example_of_each_part_is_valid_and_passes_its_scenario_alike_in_two_copies() {
    for name in ["animation", "timeline", "sound", "particles", "menus", "guard", "two-keys", "emberlight"] {
        let project = checkout(name);
        let validation = project.json(&["validate"]);
        assert_eq!([&validation["errors"], &validation["warnings"]], [&json!([]); 2], "{name}");
        let [first, second] = [project, checkout(name)].map(|copy| copy.json(&["test"])["reports"][0].clone());
        assert_eq!((&first["passed"], &first["stateHash"]), (&json!(true), &second["stateHash"]), "{name}");
    }
}

#[test]
fn in_the_starter_project_marbles_fly_and_the_hero_walks_and_comes_back_from_a_fall() {
    let person = Person::new();
    json_of(&person.run(&["new", "game"])).unwrap();
    let project = Project { root: person.path("game"), person };
    let walk_back = |ticks: u32| json!({ "action": "input", "move": [0, -1], "ticks": ticks });
    let hero_is_at =
        |z: f64| json!({ "action": "assert", "path": HERO, "translation": [0.2, 0.8, z], "tolerance": 0.1 });
    let report = project.passes(&[
        walk_back(30),
        hero_is_at(4.4),
        walk_back(50),
        tick(200),
        hero_is_at(2.4),
        json!({ "action": "inspect" }),
    ]);
    let entities = list(&report["observations"][0]["entities"]);
    let marbles = entities.iter().filter(|entity| entity["name"] == "Marble");
    let colors: BTreeSet<String> = marbles.map(|it| it["components"]["RenderShape"]["color"].to_string()).collect();
    assert!(colors.len() >= 3, "{colors:?}");
    assert_eq!(report["messages"], json!([]));
}
