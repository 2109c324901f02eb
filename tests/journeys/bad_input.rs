//! Bad input gets a clear error, and leaves the project as it was.

use std::fs;

use serde_json::{Value, json};

use crate::harness::{
    Person, Project, assert_error, executable, feed,
    ops::{add, add_with, delete, duplicate, in_layer, layer, make_prefab, place, rename, reparent, set},
    textured_model,
};

const CRATE: &str = "/World/Crate";

/// An op, its error's code, the JSON path inside the op, and something else that the message must say.
fn bad_ops() -> Vec<(Value, &'static str, &'static str, &'static str)> {
    let transform = |data: Value| set(CRATE, "Transform", data);
    vec![
        (json!({ "op": "sett" }), "invalid", ".op", "\"set\""),
        (json!({ "entity": CRATE }), "invalid", "", "\"op\""),
        (json!({ "op": "rename", "entity": CRATE }), "invalid", "", "name"),
        (json!({ "op": "delete", "entity": CRATE, "entty": 1 }), "invalid", ".entty", "\"entity\""),
        (set(CRATE, "Transfrom", json!({})), "invalid", ".component", "\"Transform\""),
        (transform(json!({ "translaton": [0, 0, 0] })), "invalid", ".data.translaton", "\"translation\""),
        (transform(json!({ "translation": "up" })), "invalid", ".data.translation", "3 numbers"),
        (transform(json!({ "translation": [1, 2] })), "invalid", ".data.translation", "3 numbers"),
        (transform(json!({ "translation": [1, 2, 1e30] })), "invalid", ".data.translation", "out of range"),
        (set(CRATE, "Camera", json!({ "fov": 400 })), "invalid", ".data.fov", "from 1 to 170"),
        (set(CRATE, "RenderShape", json!({ "shape": "spere" })), "invalid", ".data.shape", "\"sphere\""),
        (set(CRATE, "MeshAsset", json!({ "asset": "Nothing" })), "invalid", ".data.asset", "\"Nothing\""),
        (set("/World/Crat", "Transform", json!({})), "not_found", ".entity", "\"/World/Crate\""),
        (add(CRATE), "refused", ".path", "exists already"),
        (add("/World/Shelf/Jar"), "not_found", ".path", "/World/Shelf"),
        (add("Jar"), "invalid", ".path", "starts with /"),
        (add_with("/World/Lamp", json!({ "Ligth": {} })), "invalid", ".components.Ligth", "\"Light\""),
        (set(CRATE, "Light", json!({ "shadows": 1 })), "invalid", ".data.shadows", "true or false"),
        (reparent(CRATE, "/World/Crate/Lid"), "refused", ".parent", "inside itself"),
        (reparent(CRATE, "/World/Shelf"), "not_found", ".parent", "/World/Shelf"),
        (rename(CRATE, ""), "invalid", ".name", "empty"),
        (rename(CRATE, "a/b"), "invalid", ".name", "slash"),
        (delete("/World"), "refused", ".entity", "root"),
        (duplicate("/World/Gone"), "not_found", ".entity", "/World/Gone"),
        (json!({ "op": "remove", "entity": CRATE, "component": "Transform" }), "refused", ".component", "Transform"),
        (in_layer("Lihgting", add("/World/Sun")), "not_found", ".layer", "\"Lighting\""),
        (layer("add", "Lighting"), "refused", ".name", "already"),
        (layer("mute", "root"), "refused", ".name", "not a sublayer"),
        (layer("merge", "Lighting"), "refused", ".name", "no sublayer is below"),
        (make_prefab("/World"), "refused", ".entity", "root"),
        (place("Barel", "/World/Spare"), "not_found", ".prefab", "Barrel"),
        (rename("/World/Barrel/Hoop", "Band"), "refused", ".entity", "part of the prefab Barrel"),
        (json!({ "op": "prefab", "action": "unpack", "entity": CRATE }), "refused", ".entity", "not an instance"),
    ]
}

#[test]
fn a_bad_op_refuses_the_whole_transaction_with_or_without_a_server() {
    let project = Project::empty();
    project.apply(&[add(CRATE), add("/World/Crate/Lid"), layer("add", "Lighting")]);
    project.apply(&[add("/World/Barrel"), add("/World/Barrel/Hoop"), make_prefab("/World/Barrel")]);
    let (scene, files) = (project.json(&["inspect"]), project.visible_files());
    for served in [false, true] {
        let _serving = served.then(|| project.serve());
        for (op, code, place, cause) in bad_ops() {
            assert_error(&project.try_apply(&[add("/World/First"), op]), code, &[&format!("ops[1]{place}:"), cause]);
        }
        assert_eq!(project.json(&["inspect"]), scene);
        assert_eq!(project.visible_files(), files);
    }
}

#[test]
fn a_file_that_is_not_a_transaction_is_refused() {
    let project = Project::empty();
    let revision = project.revision();
    let cases = [
        (Vec::new(), "not valid JSON"),
        (b"{\"ops\": [\n{\"op\": }".to_vec(), "line 2"),
        (vec![0x80, 0x81, 0], "not valid JSON"),
        (vec![b'['; 100_000], "not valid JSON"),
        (b"[]".to_vec(), "a transaction is an object"),
        (br#"{"opps": []}"#.to_vec(), "\"ops\""),
        (br#"{"ops": 3}"#.to_vec(), "ops:"),
    ];
    for (input, cause) in cases {
        assert_error(&feed(&mut project.command(&["apply", "-"]), &input), "invalid", &[cause]);
    }
    assert_error(&project.run(&["apply", &project.file_beside("cut.json", b"{")]), "invalid", &["cut.json", "line 1"]);
    assert_error(&project.run(&["apply", "absent.json"]), "not_found", &["absent.json"]);
    assert_eq!(project.revision(), revision);
}

#[test]
fn a_model_that_cannot_be_imported_leaves_no_trace() {
    let (project, model) = (Project::empty(), textured_model());
    let (revision, files) = (project.revision(), project.visible_files());
    for length in [10, 100, model.len() / 2, model.len() - 8] {
        let file = project.file_beside("Cut.glb", &model[..length]);
        assert_error(&project.run(&["import", &file, "--at", "/World/Cut"]), "bad_asset", &["Cut.glb", "truncated"]);
    }
    assert_error(&project.run(&["import", &project.file_beside("Void.glb", b"")]), "bad_asset", &["Void.glb", "empty"]);
    assert_error(&project.run(&["import", "Absent.glb"]), "bad_asset", &["Absent.glb", "missing"]);
    let whole = project.file_beside("Whole.glb", &model);
    assert_error(&project.run(&["import", &whole, "--at", "/World/Wall/Poster"]), "not_found", &["/World/Wall"]);
    assert_eq!(project.revision(), revision);
    assert_eq!(project.visible_files(), files);
}

#[track_caller]
fn assert_cannot_join(ticket: &str, code: &str, cause: &str) {
    let person = Person::new();
    assert_error(&person.run(&["join", ticket, "game"]), code, &[cause]);
    assert!(!person.path("game").exists(), "a failed join left its folder behind");
}

#[test]
fn a_bad_ticket_is_refused_and_leaves_no_folder() {
    let project = Project::empty();
    let _serving = project.serve();
    let (revision, ticket) = (project.revision(), project.invite("editor"));
    let mut mistyped = ticket.clone();
    mistyped.replace_range(40..41, if &ticket[40..41] == "a" { "b" } else { "a" });

    assert_cannot_join("", "bad_ticket", "not a Weft invite");
    assert_cannot_join("hello", "bad_ticket", "not a Weft invite");
    assert_cannot_join(&ticket[..ticket.len() / 2], "bad_ticket", "cut short");
    assert_cannot_join(&mistyped, "bad_ticket", "mistyped");
    assert_cannot_join(&project.invite("player"), "denied", "a player's invite");
    assert_eq!(project.revision(), revision);

    let played = project.person.command(executable("weft-player")).args([mistyped.as_str(), "--headless"]).output();
    let played = played.unwrap();
    assert_eq!(played.status.code(), Some(1), "{played:?}");
    assert!(String::from_utf8_lossy(&played.stderr).contains("mistyped"), "{played:?}");
}

#[test]
fn a_withdrawn_invite_is_refused_and_leaves_no_folder() {
    let project = Project::empty();
    let ticket = project.invite("editor");
    project.json(&["invite", "withdraw", &ticket]);

    let _serving = project.serve();
    let (revision, members) = (project.revision(), project.json(&["members"]));
    assert_cannot_join(&ticket, "denied", "withdrawn");
    assert_eq!(project.revision(), revision);
    assert_eq!(project.json(&["members"]), members);
}

#[test]
fn a_project_is_not_replaced_by_a_new_one_or_by_another_projects_invite() {
    let (mine, theirs) = (Project::lit(), Project::empty());
    let (revision, files) = (mine.revision(), mine.visible_files());
    let _serving = theirs.serve();
    let folder = mine.root.to_str().unwrap();
    assert_error(&mine.person.run(&["join", &theirs.invite("editor"), folder]), "refused", &["a project already"]);
    assert_error(&mine.person.run(&["new", folder]), "refused", &["a project already"]);
    assert_eq!(mine.revision(), revision);
    assert_eq!(mine.visible_files(), files);
}

#[test]
fn someone_who_is_not_a_member_cannot_edit() {
    let project = Project::empty();
    let revision = project.revision();
    let stranger = Project { person: Person::new(), root: project.root.clone() };
    assert_error(&stranger.try_apply(&[add(CRATE)]), "denied", &["only members"]);
    assert_eq!(project.revision(), revision);
}

#[test]
fn a_folder_that_is_not_a_project_is_named_and_left_alone() {
    let person = Person::new();
    fs::create_dir(person.path("photos")).unwrap();
    for command in ["status", "inspect", "invite", "sync"] {
        assert_error(&person.run(&["-C", "photos", command]), "not_a_project", &["photos", "weft new"]);
    }
    assert_eq!(fs::read_dir(person.path("photos")).unwrap().count(), 0);
    assert_error(&person.run(&["status"]), "not_a_project", &["weft new"]);
    assert_error(&person.run(&["-C", "absent", "status"]), "not_a_project", &["absent", "does not exist"]);
}

#[test]
fn a_wrong_name_or_usage_is_explained() {
    let project = Project::lit();
    assert_error(&project.run(&["inspect", "/World/Camra"]), "not_found", &["\"/World/Camera\""]);
    assert_error(&project.run(&["status", "-w", "mian"]), "not_found", &["\"main\""]);
    assert_error(&project.run(&["runtime", "query"]), "not_found", &["weft play"]);
    assert_error(&project.run(&["frobnicate"]), "usage", &["frobnicate"]);
    assert_error(&project.run(&["render", "-o", "out.png", "--size", "0x0"]), "usage", &["--size"]);
}
