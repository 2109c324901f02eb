//! Exports that must not be made.

use std::fs;

use serde_json::json;

use super::{digests, rules};
use crate::harness::{
    Project, assert_error,
    ops::{add, add_with, delete, make_prefab, set},
    text,
};

#[track_caller]
fn assert_refused(project: &Project, causes: &[&str]) {
    assert_error(&project.try_export("refused", &[]), "refused", causes);
    assert!(!project.person.path("refused").exists());
}

#[test]
fn a_broken_script_or_a_dangling_reference_is_named_unless_the_game_does_not_use_it() {
    let project = Project::empty();
    let asset = text(&project.import_poster()["asset"]);
    project.apply(&[add("/World/Post"), add("/World/Coin"), make_prefab("/World/Coin")]);
    project.apply(&[json!({ "op": "script", "module": "scripts.Unused", "contents": "not Lua" })]);
    project.export("out");

    let button = json!({ "UiInteraction": { "action": "scene.load:Mian" } });
    let cases = [
        (vec![rules("if then")], vec!["Scripts/Rules.lua:2"]),
        (
            vec![json!({ "op": "asset", "action": "delete", "asset": asset, "force": true })],
            vec!["Poster: MeshAsset.asset", "deleted"],
        ),
        (
            vec![add_with("/World/Guard", json!({ "NavAgent": { "target": "/World/Post" } })), delete("/World/Post")],
            vec!["Guard: NavAgent.target"],
        ),
        (vec![add_with("/World/Go", button)], vec!["no scene \"Mian\""]),
        (vec![set("/World", "Export", json!({ "include": "Nothing" }))], vec!["Export.include", "Nothing"]),
        (vec![set("/World", "Export", json!({ "camera": "/World/Post" }))], vec!["/World/Post is no camera"]),
    ];
    for (ops, causes) in cases {
        project.apply(&ops);
        assert_refused(&project, &causes);
        project.json(&["undo"]);
    }
    project.apply(&[set("/World", "Export", json!({ "include": "Scripts" }))]);
    assert_refused(&project, &["Scripts/Unused.lua:1"]);
}

#[test]
fn case_27_an_export_before_a_peers_asset_has_arrived_is_refused_and_names_it() {
    let project = Project::empty();
    let serving = project.serve();
    let teammate = project.teammate();
    project.import_poster();
    // The history can travel, and the file cannot.
    fs::rename(project.root.join(".weft/originals"), project.person.path("elsewhere")).unwrap();
    let _following = teammate.serve();
    teammate.wait_for_entity("/World/Poster");
    drop(serving);
    assert_refused(&teammate, &["Poster.glb", "has not arrived"]);
}

#[test]
fn only_an_earlier_export_is_written_over() {
    let project = Project::empty();
    let game = project.export("out");
    project.apply(&[set("/World", "Export", json!({ "title": "Other" })), add("/World/New")]);
    let renamed = project.export("out");
    let files = |folder: &str| fs::read_dir(project.person.path(folder)).unwrap().count();
    assert!(!game.exists() && files("out") + files("out/content") == digests(&renamed).len() + 2);

    fs::write(project.person.path("out/notes.txt"), "mine").unwrap();
    fs::write(project.person.path("photos.zip"), "mine").unwrap();
    let before = digests(&renamed);
    for (place, cause) in
        [("out", "notes.txt"), ("game", "holds"), ("photos.zip", "another archive"), ("out/notes.txt", "a file")]
    {
        assert_error(&project.try_export(place, &[]), "refused", &["is not an earlier export", cause]);
    }
    assert_eq!(digests(&renamed), before);
}
