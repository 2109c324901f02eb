//! What portals show, as pixels.

use std::process::Command;

use serde_json::{Value, json};

use super::darkness;
use crate::harness::{
    Process, Project, Screen, eventually, has_graphics, has_tools,
    ops::{add_with, move_to, set},
    same,
};

const PORTAL: &str = "/World/Portal";
const MIDDLE: [usize; 2] = [80, 60];
const RED: [bool; 3] = [true, false, false];
const GREEN: [bool; 3] = [false, true, false];
const BLUE: [bool; 3] = [false, false, true];
const BLACK: [bool; 3] = [false; 3];

fn glowing(path: &str, translation: [f64; 3], emissive: [f64; 3]) -> Value {
    let (shape, material) = (json!({ "color": [0, 0, 0] }), json!({ "emissive": emissive, "metallic": 1 }));
    add_with(
        path,
        json!({ "Transform": { "translation": translation }, "RenderShape": shape, "MaterialBinding": material }),
    )
}

/// An arrival that faces -X, with a red box before it and a green one just behind it.
fn destination() -> [Value; 3] {
    [
        add_with("/World/Arrival", json!({ "Transform": { "translation": [100, 0, 0], "rotation": [0, 90, 0] } })),
        glowing("/World/Before", [96.0, 0.0, 0.0], [1.0, 0.0, 0.0]),
        glowing("/World/Behind", [101.0, 0.0, 0.0], [0.0, 1.0, 0.0]),
    ]
}

/// Its portal leads to a scene with a blue sky.
fn hall() -> Project {
    let project = darkness();
    project.json(&["scene", "new", "Cave"]);
    let sky =
        json!({ "Sky": { "kind": "color", "horizon": [0, 0, 1] }, "Finish": { "toneMapping": "none", "bloom": 0 } });
    project.apply_to("Scenes/Cave.usda", &[&destination()[..], &[add_with("/World/Surroundings", sky)]].concat());
    let portal = json!({ "scene": "Cave", "arrival": "Arrival", "showsDestination": true });
    project.apply(&[add_with(PORTAL, json!({ "Portal": portal }))]);
    project
}

fn colors(project: &Project, pixels: [[usize; 2]; 3]) -> [[bool; 3]; 3] {
    let picture = project.render_with(&["--play", "0.1"]);
    pixels.map(|pixel| picture.at(pixel).map(|channel| channel > 128))
}

#[test]
fn an_opening_shows_another_scene_from_either_side_and_hides_what_is_behind_it() {
    if !has_graphics() {
        return;
    }
    let (project, pixels) = (hall(), [MIDDLE, [80, 45], [80, 10]]);
    project.apply(&[glowing("/World/Thing", [0.0, 0.0, -2.0], [0.0, 1.0, 0.0])]);
    assert_eq!(colors(&project, pixels), [RED, BLUE, BLACK]);
    project.apply(&[set(PORTAL, "Transform", json!({ "rotation": [0, 180, 0] }))]);
    assert_eq!(colors(&project, pixels), [RED, BLUE, BLACK]);
    project.apply(&[move_to("/World/Thing", [0.0, 0.0, 1.0])]);
    assert_eq!(colors(&project, pixels)[0], GREEN);

    project.apply(&[move_to("/World/Thing", [0.0, 0.0, -2.0])]);
    for broken in [json!({ "arrival": "Nowhere" }), json!({ "arrival": "Arrival", "scene": "Nowhere" })] {
        project.apply(&[set(PORTAL, "Portal", broken)]);
        assert_eq!(colors(&project, pixels), [GREEN, BLACK, BLACK]);
    }
}

#[test]
fn an_opening_shows_another_place_in_its_own_scene() {
    if !has_graphics() {
        return;
    }
    let project = darkness();
    project.apply(&destination());
    project.apply(&[add_with(PORTAL, json!({ "Portal": { "arrival": "/World/Arrival" } }))]);
    assert_eq!(colors(&project, [MIDDLE; 3])[0], BLACK);
    project.apply(&[set(PORTAL, "Portal", json!({ "showsDestination": true }))]);
    assert_eq!(colors(&project, [MIDDLE; 3])[0], RED);
}

#[test]
fn a_live_player_an_export_and_the_windows_of_a_host_and_a_guest_all_show_it() {
    if !(has_tools(&["Xvfb", "xwd"]) && has_graphics()) {
        return;
    }
    let project = hall();
    let shows = |command: &mut Command| {
        let screen = Screen::start();
        let playing = Process::start_group(command.env("DISPLAY", &screen.display));
        let find = |test: fn([u8; 3]) -> bool| screen.capture().find(test).len();
        eventually("the box and the sky beyond are drawn", || {
            let found = [
                find(|it| matches!(it, [200..=255, 0..60, 0..60])),
                find(|it| matches!(it, [0..60, 0..60, 200..=255])),
            ];
            same(found.map(|pixels| pixels > 1000), [true; 2])
        });
        (playing, screen)
    };
    shows(&mut project.command(&["play"]));
    let game = project.export("out");
    shows(&mut project.person.command(&game));
    let (mut host, _screen) = shows(project.person.command(&game).arg("--host"));
    shows(project.person.command(&game).args(["--join", &host.first_line(), "--name", "Guest"]));
}
