//! Undo, conflicts, workspaces, history, comments and scenes, from the command line.

use std::fs;

use serde_json::{Value, json};

use crate::harness::{Project, assert_error, eventually, json_of, ops::add, same, wait_until_level};

fn shift(x: i32) -> Value {
    json!({ "op": "set", "entity": "/World/Crate", "component": "Transform", "data": { "translation": [x, 0, 0] } })
}

fn x(project: &Project) -> f64 {
    project.position("/World/Crate")[0]
}

fn word(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn with_crate() -> Project {
    let project = Project::empty();
    project.apply(&[add("/World/Crate")]);
    project
}

#[test]
fn undo_is_shared_by_commands_and_a_running_editor() {
    let project = with_crate();
    project.apply(&[shift(1)]);
    let serving = project.serve();
    assert_eq!(project.json(&["undo"])["label"], "Set Transform of /World/Crate");
    serving.stop();
    assert_eq!(x(&project), 0.0);
    project.json(&["redo"]);
    assert_eq!(x(&project), 1.0);
    project.check_layer().unwrap();
    assert_error(&project.run(&["redo"]), "refused", &["nothing to redo"]);
}

#[test]
fn a_conflict_is_listed_on_both_sides_and_settled_on_one() {
    let a = with_crate();
    let serving = a.serve();
    let b = a.teammate();
    a.apply(&[shift(1)]);
    b.apply(&[shift(2)]);
    b.json(&["sync"]);
    let conflicts = b.json(&["conflicts"]);
    assert_eq!(conflicts, a.json(&["conflicts"]));

    let conflict = &conflicts["conflicts"][0];
    b.json(&["conflicts", "resolve", word(&conflict["id"]), "2"]);
    b.json(&["sync"]);
    serving.stop();
    assert_eq!(
        (x(&a), a.json(&["conflicts"])),
        (conflict["choices"][1]["value"][0].as_f64().unwrap(), json!({ "conflicts": [] }))
    );
}

#[test]
fn a_workspace_is_reviewed_merged_and_reverted_while_a_player_stays_in_main() {
    let a = with_crate();
    let _serving_a = a.serve();
    let b = a.teammate();
    let _serving_b = b.serve();
    let player = b.start_player();
    let playing = |x: f64| {
        eventually("the player shows main", || {
            same(b.query(&player)?["entities"][1]["world"]["translation"][0].clone(), x)
        });
    };

    b.json(&["workspace", "new", "idea", "--switch"]);
    b.apply(&[shift(2), add("/World/Lamp")]);
    b.wait_for_layer();
    a.apply(&[shift(1)]);
    playing(1.0);
    b.json(&["workspace", "submit", "-m", "Have a look"]);
    eventually("the request arrives", || same(a.json(&["inbox"])["items"][0]["id"].clone(), "idea"));

    let diff = a.json(&["workspace", "diff", "idea"]);
    assert_eq!([&diff["changes"][1]["kind"], &diff["conflicts"][0]["field"]], ["added", "Transform.translation"]);
    assert_error(&a.run(&["workspace", "merge", "idea"]), "conflicts", &["/World/Crate", "--take"]);
    a.json(&["workspace", "merge", "idea", "--take", "theirs"]);
    playing(2.0);
    a.json(&["workspace", "revert", "idea"]);
    playing(1.0);
    assert_eq!(a.json(&["-w", "idea", "inspect", "/World/Lamp"])["entities"][0]["name"], "Lamp");

    assert_error(&a.run(&["workspace", "archive", "main"]), "refused", &["main"]);
    b.json(&["workspace", "archive"]);
    wait_until_level(&a, &b);
    b.wait_for_layer();
    assert!(!b.has("/World/Lamp"));
    assert_error(&b.run(&["-w", "ideas", "inspect"]), "not_found", &["idea"]);
}

#[test]
fn a_named_version_is_restored_and_forked() {
    let project = with_crate();
    project.json(&["history", "name", "First draft"]);
    project.apply(&[shift(3), add("/World/Lamp")]);
    let log = project.json(&["log", "/World/Crate"]);
    assert_eq!((&log["total"], &log["entries"][1]["versions"]), (&json!(2), &json!(["First draft"])));
    assert_eq!(project.json(&["history", "show", word(&log["entries"][0]["id"])])["total"], 2);

    project.json(&["history", "restore", "first draft", "/World/Crate"]);
    assert_eq!((x(&project), project.has("/World/Lamp")), (0.0, true));
    project.json(&["workspace", "new", "past", "--at", "First draft", "--switch"]);
    assert!(!project.has("/World/Lamp"));
    project.check_layer().unwrap();
}

#[test]
fn a_viewer_comments_and_cannot_edit() {
    let a = with_crate();
    let _serving = a.serve();
    let stranger = Project::empty();
    let viewer = Project { root: stranger.person.path("viewing"), person: stranger.person.clone() };
    json_of(&viewer.person.run(&["join", &a.invite("viewer"), viewer.root.to_str().unwrap()])).unwrap();
    assert_error(&viewer.try_apply(&[shift(1)]), "denied", &["viewer"]);

    let thread = a.json(&["comment", "add", "Is this too big?", "--on", "/World/Crate"]);
    viewer.json(&["sync"]);
    viewer.json(&["comment", "reply", word(&thread["id"]), "Yes"]);
    viewer.json(&["sync"]);
    assert_eq!(a.json(&["inbox"])["items"][0]["text"], "Yes");
    a.json(&["comment", "resolve", word(&thread["id"])]);
    assert_eq!((a.json(&["inbox"]), a.json(&["comment", "list"])), (json!({ "items": [] }), json!({ "threads": [] })));
}

#[test]
fn the_scenes_folder_follows_the_list_of_scenes() {
    let project = with_crate();
    let files = || {
        let mut names: Vec<_> =
            fs::read_dir(project.root.join("Scenes")).unwrap().map(|it| it.unwrap().file_name()).collect();
        names.sort();
        names
    };
    project.json(&["scene", "duplicate", "Main", "Cave"]);
    project.json(&["scene", "rename", "Scenes/Cave.usda", "Höhle 2"]);
    assert_eq!(files(), ["Höhle 2.usda", "Main.usda"]);
    assert_eq!(project.json(&["--scene", "höhle 2", "inspect"])["entities"][1]["path"], "/World/Crate");
    project.json(&["scene", "main", "Höhle 2"]);
    project.json(&["scene", "delete", "Main"]);
    assert_eq!(files(), ["Höhle 2.usda"]);
    project.json(&["undo"]);
    assert_eq!(files(), ["Höhle 2.usda", "Main.usda"]);
}
