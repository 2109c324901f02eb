//! What the ops of a transaction mean.

use serde_json::json;

use crate::harness::{
    Project, assert_error, numbers,
    ops::{add, add_with, delete, duplicate, in_layer, layer, move_to, rename, reparent, set},
    text,
};

#[test]
fn each_op_sees_the_ones_before_it() {
    let project = Project::empty();
    let applied = project.apply(&[
        add("/World/Shelf"),
        add("/World/Old"),
        add("/World/Old/Inside"),
        add("/World/Crate"),
        reparent("/World/Crate", "/World/Shelf"),
        rename("/World/Shelf/Crate", "Box"),
        move_to("/World/Shelf/Box", [0.0, 2.0, 0.0]),
        delete("/World/Old"),
        add("/World/Crate"),
    ]);
    assert_eq!(project.paths(), ["/World", "/World/Shelf", "/World/Shelf/Box", "/World/Crate"]);
    assert_eq!(project.position("/World/Shelf/Box"), [0.0, 2.0, 0.0]);
    assert_eq!(applied["revision"], project.revision());
}

#[test]
fn set_takes_an_id_and_writes_only_the_fields_given() {
    let project = Project::empty();
    project.apply(&[add_with("/World/Ball", json!({ "RenderShape": { "shape": "sphere" } }))]);
    let id = text(&project.entity("/World/Ball")["id"]);
    project.apply(&[set(&id, "RenderShape", json!({ "size": [2, 2, 2] }))]);

    let ball = project.entity("/World/Ball");
    assert_eq!(ball["components"]["RenderShape"]["shape"], "sphere");
    assert_eq!(numbers(&ball["components"]["RenderShape"]["size"]), [2.0, 2.0, 2.0]);
}

#[test]
fn reparent_keeps_the_world_pose() {
    let project = Project::empty();
    let shelf = json!({ "translation": [1, 2, 3], "rotation": [10, 70, 30], "scale": [2, 2, 2] });
    let pose = json!({ "translation": [4, 0, 0], "rotation": [0, 45, 0], "scale": [1, -2, 3] });
    project.apply(&[
        add_with("/World/Shelf", json!({ "Transform": shelf })),
        add_with("/World/Crate", json!({ "Transform": pose })),
    ]);
    let before = numbers(&project.entity("/World/Crate")["world"]["matrix"]);

    let applied = project.apply(&[reparent("/World/Crate", "/World/Shelf")]);
    assert_eq!(applied["warnings"], json!([]));
    let after = numbers(&project.entity("/World/Shelf/Crate")["world"]["matrix"]);
    assert!(before.iter().zip(&after).all(|(old, new)| (old - new).abs() < 1e-6), "{before:?} became {after:?}");
}

#[test]
fn duplicate_makes_an_independent_copy_of_a_subtree() {
    let project = Project::empty();
    let lid = json!({ "RenderShape": { "shape": "plane" }, "Transform": { "translation": [0, 1, 0] } });
    project.apply(&[add("/World/Crate"), add_with("/World/Crate/Lid", lid), duplicate("/World/Crate")]);
    assert_eq!(project.paths(), ["/World", "/World/Crate", "/World/Crate/Lid", "/World/Crate_2", "/World/Crate_2/Lid"]);
    let (original, copy) = (project.entity("/World/Crate/Lid"), project.entity("/World/Crate_2/Lid"));
    assert_eq!(copy["components"], original["components"]);
    assert_ne!(copy["id"], original["id"]);

    project.apply(&[move_to("/World/Crate_2/Lid", [0.0, 5.0, 0.0])]);
    assert_eq!(project.entity("/World/Crate/Lid"), original);
}

#[test]
fn a_new_layer_goes_above_the_others_and_an_edit_that_is_hidden_says_by_which() {
    let project = Project::empty();
    let lift = |name: &str, height: f64| in_layer(name, move_to("/World/Crate", [0.0, height, 0.0]));
    project.apply(&[add("/World/Crate"), layer("add", "Blocking"), layer("add", "Polish")]);
    assert_eq!(project.apply(&[lift("Polish", 2.0)])["warnings"], json!([]));

    let applied = project.apply(&[lift("Blocking", 1.0)]);
    assert!(text(&applied["warnings"][0]).contains("Polish"), "{applied}");
    assert_eq!(project.position("/World/Crate"), [0.0, 2.0, 0.0]);
    project.apply(&[layer("mute", "Polish")]);
    assert_eq!(project.position("/World/Crate"), [0.0, 1.0, 0.0]);
    project.apply(&[move_to("/World/Crate", [0.0, 3.0, 0.0]), layer("unmute", "Polish")]);
    assert_eq!(project.position("/World/Crate"), [0.0, 3.0, 0.0]);
}

#[test]
fn a_refused_transaction_shows_nowhere_and_does_not_spoil_the_next() {
    let project = Project::lit();
    let serving = project.serve();
    let (scene, player) = (project.json(&["inspect"]), project.start_player());

    let ops = [
        add("/World/Rig"),
        reparent("/World/Camera", "/World/Rig"),
        move_to("/World/Rig", [1.0, 1.0, 1.0]),
        delete("/World/Sun"),
        rename("/World/Sun", "Moon"),
    ];
    assert_error(&project.try_apply(&ops), "not_found", &["ops[4].entity"]);
    assert_eq!(project.json(&["inspect"]), scene);
    project.wait_for_player(&player);

    project.apply(&ops[..4]);
    project.wait_for_player(&player);
    serving.stop();
    assert_eq!(project.paths(), ["/World", "/World/Rig", "/World/Rig/Camera"]);
}
