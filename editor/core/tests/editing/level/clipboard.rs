use serde_json::json;
use weft_core::commands::*;

use super::{BOX, close};
use crate::{playing::behavior, team::set, window::Window};

#[test]
fn a_cut_is_pasted_in_another_scene_as_it_was_when_it_was_cut() {
    let mut window = Window::using("move");
    window.press("paste");
    assert_eq!(window.notice(), "Nothing has been copied yet.");
    window.apply(None, set(BOX, "Transform.translation", json!([1, 2, 3])));
    window.press("cut");
    assert_eq!(window.rows().len(), 1);

    window.run(None, serde_json::from_value::<NewScene>(json!({ "name": "Cave" })).unwrap());
    let scenes = window.state["scenes"]["scenes"].as_array().unwrap();
    window.send(json!({ "type": "openScene", "scene": scenes.iter().find(|it| it["name"] == "Cave").unwrap()["id"] }));
    window.press("paste");
    assert_eq!((window.selection(), window.shown()), (vec!["Box"], &json!([1, 2, 3])));
    window.press("paste");
    assert_eq!(window.rows().len(), 3);
}

#[test]
fn a_paste_in_another_project_brings_what_it_needs_once_and_one_undo_takes_it_all() {
    let mut source = Window::open();
    let sail = source.import_sail();
    source.apply(None, behavior("world:translate(entity, 0, 0, 0)"));
    source.apply(
        None,
        json!({ "op": "add", "path": "/World/Box/Sail", "components": { "MeshAsset": { "asset": sail } } }),
    );
    source.apply(None, json!({ "op": "prefab", "action": "make", "entity": BOX, "name": "Boat" }));
    source.apply(None, json!({ "op": "add", "path": "/World/Sea" }));
    source.apply(None, json!({ "op": "tiles", "entity": "/World/Sea", "prefab": "Boat", "cells": [[4, 0, 0]] }));
    source.apply(None, set("/World/Sea", "Joint.target", json!(BOX)));
    source.select_all(&["Box", "Sea"]);
    source.press("copy");

    let mut target = source.elsewhere();
    let counts = |window: &Window| {
        let lists = [
            &window.state["assets"]["assets"],
            &window.state["scenes"]["prefabs"],
            &window.state["scripts"]["scripts"],
        ];
        lists.map(|list| list.as_array().unwrap().len())
    };
    target.press("paste");
    assert_eq!((counts(&target), target.entity(BOX).triangles), ([1; 3], source.entity(BOX).triangles));
    close(target.entity("/World/Sea").bounds.unwrap().min.into(), source.entity("/World/Sea").bounds.unwrap().min);
    assert_eq!(target.entity("/World/Sea").components["Joint"]["target"], json!(target.id(BOX)));
    target.press("paste");
    assert_eq!((counts(&target), target.rows().len()), ([1; 3], 5));
    target.press("undo");
    target.press("undo");
    assert_eq!((counts(&target), target.rows().len()), ([0; 3], 1));
}

#[test]
fn a_damaged_clipboard_is_refused() {
    let mut window = Window::using("move");
    window.press("copy");
    let (file, changes) = (window.folder().join("home/clipboard"), window.changes());
    let whole = std::fs::read(&file).unwrap();
    for length in [0, 20, whole.len() - 1] {
        std::fs::write(&file, &whole[..length]).unwrap();
        window.press("paste");
        assert_eq!(
            (window.notice(), window.changes()),
            ("The clipboard cannot be read. Copy the entities again.", changes)
        );
    }
}
