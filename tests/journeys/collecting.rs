//! Freeing the disk without harming history.

use std::fs;

use serde_json::json;

use crate::harness::{Project, list, text};

const STRAY: &[u8] = b"left by an import that was cut short";

fn count(project: &Project, folder: &str) -> usize {
    let entries = fs::read_dir(project.root.join(".weft").join(folder)).unwrap();
    entries.filter(|entry| entry.as_ref().unwrap().file_name().len() == 64).count()
}

#[test]
fn collecting_removes_a_stray_original_and_keeps_what_undo_and_the_past_need() {
    let project = Project::empty();
    project.import_poster();
    let imported = text(&list(&project.json(&["log"])["entries"])[0]["id"]);
    project.apply(&[json!({ "op": "asset", "action": "delete", "asset": "Poster", "force": true })]);
    let originals = project.root.join(".weft/originals");
    fs::write(originals.join("ab".repeat(32)), STRAY).unwrap();

    let foreseen = project.json(&["asset", "collect", "--dry-run"]);
    assert_eq!((&foreseen["files"], count(&project, "originals"), count(&project, "cache")), (&json!(2), 2, 1));
    assert_eq!(project.json(&["asset", "collect"]), foreseen);
    assert_eq!((count(&project, "originals"), count(&project, "cache")), (1, 0));
    assert!(!originals.join("ab".repeat(32)).exists());

    project.json(&["workspace", "new", "Past", "--at", &imported]);
    let past = project.json(&["--workspace", "Past", "inspect", "/World/Poster"]);
    assert_eq!(past["entities"][0]["triangles"], 2);
    // The other workspace uses what has just been cooked again.
    assert_eq!(project.json(&["asset", "collect"])["files"], 0);
    project.json(&["--workspace", "main", "undo"]);
    assert_eq!(project.json(&["--workspace", "main", "inspect", "/World/Poster"])["entities"][0]["triangles"], 2);
}
