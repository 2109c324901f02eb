//! A project that is large enough to be opened from a checkpoint.

use std::fs;

use serde_json::json;

use crate::harness::{Project, ops::*, wait_until_level};

#[test]
fn it_shows_the_same_from_a_checkpoint_a_stale_one_a_damaged_one_or_none() {
    let project = Project::empty();
    let derived = project.root.join(".weft/history.derived");
    let add = |index| add_with(&format!("/World/E{index}"), json!({ "RenderShape": { "size": [1, 2, 3] } }));
    project.apply(&Vec::from_iter((0..3000).map(add)));
    project.apply(&[move_to("/World/E7", [1.0, 0.0, 0.0])]);
    assert!(derived.join("main").is_file() && derived.join("index").is_file());

    // A teammate's edit conflicts with that move, and the server that takes it in is killed.
    let serving = project.serve();
    let teammate = project.teammate();
    serving.stop();
    project.apply(&[move_to("/World/E7", [2.0, 0.0, 0.0])]);
    teammate.apply(&[move_to("/World/E7", [3.0, 0.0, 0.0]), delete("/World/E8")]);
    let (serving, following) = (project.serve(), teammate.serve());
    wait_until_level(&project, &teammate);
    let everything = || ["inspect", "conflicts", "log"].map(|command| project.json(&[command]));
    let expected = everything();
    assert_eq!(expected[1]["conflicts"].as_array().unwrap().len(), 1);
    drop((serving, following));

    assert_eq!(everything(), expected);
    assert_eq!(everything(), expected);
    fs::write(derived.join("main"), &fs::read(derived.join("main")).unwrap()[..999]).unwrap();
    assert_eq!(everything(), expected);
    fs::remove_dir_all(&derived).unwrap();
    assert_eq!(everything(), expected);

    project.json(&["workspace", "new", "Aside"]);
    project.json(&["workspace", "switch", "Aside"]);
    project.apply(&[delete("/World/E9")]);
    assert!(derived.join("other").is_file() && !project.has("/World/E9"));
    project.json(&["undo"]);
    assert_eq!(project.json(&["inspect"])["entities"], expected[0]["entities"]);
}
