//! Two editors and a running game share one project.

use std::fs;

use serde_json::json;

use crate::harness::{
    Process, Project, Screen, TEXTURE_COLORS, eventually, has_graphics, has_tools,
    ops::{add, move_to, rename, set},
    same, textured_model, wait_until_level,
};

#[test]
fn two_editors_and_a_player_share_a_project_online_and_offline() {
    let a = Project::lit();
    assert_eq!(a.import_poster()["warnings"], json!([]));
    a.apply(&[move_to("/World/Poster", [0.5, 0.0, 0.0])]);
    a.check_layer().unwrap();

    // Joining brings the history and the model.
    let serving_a = a.serve();
    let b = a.teammate();
    b.check_layer().unwrap();
    assert_eq!(fs::read(b.root.join("Assets/Poster.glb")).unwrap(), textured_model());
    assert_eq!(b.revision(), a.revision());
    assert_eq!(b.position("/World/Poster"), [0.5, 0.0, 0.0]);
    assert_eq!(b.entity("/World/Poster")["triangles"], 2);

    let serving_b = b.serve();
    let mut player = b.start_player();
    b.wait_for_player(&player);
    if has_graphics() {
        assert_eq!(b.render().texture_colors(), TEXTURE_COLORS);
    }

    // Online, each sees the other's edits without asking.
    a.apply(&[move_to("/World/Poster", [-0.5, 0.25, 0.0])]);
    eventually("B has A's move", || same(b.position("/World/Poster"), [-0.5, 0.25, 0.0]));
    b.wait_for_player(&player);
    b.apply(&[add("/World/Marker")]);
    eventually("A has B's entity", || same(a.has("/World/Marker"), true));
    b.wait_for_player(&player);
    for project in [&a, &b] {
        project.wait_for_layer();
        eventually("the status says so", || same(project.status()["state"].as_str(), Some("synced")));
    }

    // Offline, both keep editing.
    serving_a.stop();
    serving_b.stop();
    a.apply(&[move_to("/World/Marker", [1.0, 2.0, 3.0]), add("/World/FromA")]);
    b.apply(&[rename("/World/Marker", "Spawn"), add("/World/FromB")]);
    for project in [&a, &b] {
        project.check_layer().unwrap();
        assert_eq!(project.status()["state"], "offline");
    }
    assert_ne!(a.revision(), b.revision());

    let _serving = [a.serve(), b.serve()];
    wait_until_level(&a, &b);
    assert!(a.has("/World/FromA") && a.has("/World/FromB"), "{:?}", a.paths());
    assert_eq!(a.position("/World/Spawn"), [1.0, 2.0, 3.0]);
    a.wait_for_layer();
    b.wait_for_layer();
    assert_eq!(fs::read_to_string(a.layer()).unwrap(), fs::read_to_string(b.layer()).unwrap());
    b.wait_for_player(&player);
    assert!(player.process.is_running());
    assert_eq!(b.player_ids(), [player.id.as_str()]);
}

#[test]
fn a_players_window_shows_the_texture_and_follows_an_edit() {
    if !(has_tools(&["Xvfb", "xwd"]) && has_graphics()) {
        return;
    }
    let project = Project::lit();
    project.import_poster();
    let screen = Screen::start();
    let mut playing = Process::start_group(project.command(&["play"]).env("DISPLAY", &screen.display));
    eventually("the window shows the texture", || same(screen.capture().texture_colors(), TEXTURE_COLORS));

    project.apply(&[set("/World/Poster", "MaterialBinding", json!({ "tint": [0, 1, 0] }))]);
    let [_, green, ..] = TEXTURE_COLORS;
    eventually("only green shows through the tint", || same(screen.capture().texture_colors(), [green]));
    playing.stop();
}
