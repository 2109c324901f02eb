//! The games that come with Weft.

use std::{fs, path::Path};

use serde_json::json;

use super::tick;
use crate::harness::{Person, Project, json_of, list};

/// As git would give it: with no history.
fn checkout(name: &str) -> Project {
    let person = Person::new();
    let root = person.path(name);
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples").join(name), &root);
    Project { person, root }
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap).filter(|entry| entry.file_name() != ".weft") {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() { copy(&from, &to) } else { fs::copy(from, to).map(drop).unwrap() }
    }
}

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
fn in_the_starter_project_blocks_fall_and_the_hero_walks() {
    let person = Person::new();
    json_of(&person.run(&["new", "game"])).unwrap();
    let project = Project { root: person.path("game"), person };
    let is_near = |path: &str, translation| json!({ "action": "assert", "path": path, "translation": translation, "tolerance": 0.1 });
    assert!(project.position("/World/Blocks/Small")[1] > 2.0);
    project.passes(&[
        json!({ "action": "input", "move": [0, -1], "ticks": 30 }),
        tick(150),
        is_near("/World/Blocks/Small", [3.05, 1.55, 0.2]),
        is_near("/World/Hero", [0.2, 0.8, 4.4]),
    ]);
}
