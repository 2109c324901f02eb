//! One's own edits during play.

use serde_json::json;
use weft_core::commands::*;

use super::{behavior, paint, set};
use crate::{team::add, window::Window};

#[test]
fn an_edit_applies_at_once_is_marked_and_changes_only_what_it_names() {
    let (mut window, mut untouched) = (Window::with_crate(), Window::with_crate());
    let changes = window.status("changes");
    for window in [&mut window, &mut untouched] {
        window.press("play");
        window.ticks(20);
    }
    window.edit(paint([1, 0, 0]));
    assert_eq!((window.color(), &window.inspected()["unkept"]), (&json!([1, 0, 0]), &json!(["RenderShape.color"])));
    assert_eq!([&window.row("Box")["unkept"], &window.row("World")["unkept"]], [true, false]);

    window.ticks(20);
    untouched.ticks(20);
    assert_eq!((window.position(), window.status("changes")), (untouched.position(), changes));
}

#[test]
fn keep_stores_the_edits_and_not_the_games_state_as_one_undo_step() {
    let mut window = Window::with_crate();
    let stored = |window: &mut Window| json!(window.run(None, Inspect::default()).entities);
    let (before, changes) = (stored(&mut window), window.status("changes").as_u64().unwrap());
    window.press("play");
    window.ticks(20);
    window.edit(paint([1, 0, 0]));
    window.press("duplicate");
    window.edit(json!({ "op": "tunable", "name": "speed", "value": 3 }));
    assert_eq!((window.names().len(), stored(&mut window)), (2, before.clone()));

    let fallen = window.drawn.clone();
    window.press("keep");
    assert_eq!((&window.game()["unkept"], window.status("changes")), (&json!(false), json!(changes + 1)));
    assert_eq!(window.drawn, fallen);

    window.press("stop");
    let entities = stored(&mut window);
    for components in [&entities[1]["components"], &entities[2]["components"]] {
        assert_eq!(components["RenderShape"]["color"], json!([1, 0, 0]));
        assert_eq!(components["Transform"]["translation"], json!([0, 100, 0]));
    }
    assert_eq!(window.state["gameSettings"]["settings"]["tunables"][0]["value"], 3);
    window.press("undo");
    assert_eq!(stored(&mut window), before);
    assert_eq!(window.state["gameSettings"]["settings"]["tunables"], json!([]));
}

#[test]
fn undo_and_redo_walk_the_unkept_edits_and_never_the_projects() {
    let mut window = Window::with_crate();
    let (grey, revision) = (window.color().clone(), window.status("revision"));
    window.press("play");
    window.edit(paint([1, 0, 0]));
    window.edit(paint([0, 1, 0]));
    let steps = [("undo", json!([1, 0, 0])), ("undo", grey.clone()), ("undo", grey), ("redo", json!([1, 0, 0]))];
    for (step, color) in steps {
        window.press(step);
        assert_eq!(window.color(), &color);
    }
    assert_eq!(window.status("revision"), revision);
}

#[test]
fn giving_a_fallen_crate_its_authored_place_puts_it_back() {
    let mut window = Window::with_crate();
    window.press("play");
    window.ticks(30);
    window.edit(set("Transform", json!({ "translation": [0, 100, 0] })));
    assert_eq!((window.position(), &window.game()["unkept"]), ([0.0, 100.0, 0.0], &json!(false)));
}

#[test]
fn a_previewed_body_is_held_and_cancelling_leaves_it_where_it_had_fallen_to() {
    let mut window = Window::with_crate();
    window.press("play");
    window.ticks(30);
    let fallen = window.position();
    let data = json!({ "translation": [5, 50, 0] });
    window.send(json!({ "type": "preview", "entity": "/World/Box", "component": "Transform", "data": data }));
    window.ticks(30);
    assert_eq!(window.position(), [5.0, 50.0, 0.0]);
    window.press("cancel");
    assert_eq!((window.position(), &window.game()["unkept"]), (fallen, &json!(false)));
}

#[test]
fn a_materials_unkept_fields_show_in_the_list_of_assets() {
    let mut window = Window::open();
    window.apply(None, json!({ "op": "asset", "action": "addMaterial", "name": "Paint" }));
    let roughness =
        |window: &Window| window.state["assets"]["assets"][0]["components"]["Material"]["roughness"].clone();
    let before = roughness(&window);
    window.press("play");
    window.edit(json!({ "op": "asset", "action": "set", "asset": "Paint", "component": "Material", "data": { "roughness": 0.125 } }));
    assert_eq!(roughness(&window), 0.125, "{}", window.notice());
    window.press("stop");
    assert_eq!(roughness(&window), before);
}

#[test]
fn a_new_script_is_stored_at_once_and_attaching_it_is_not() {
    let mut window = Window::open();
    window.select("Box");
    window.press("play");
    window.edit(behavior("world:translate(entity, 1, 0, 0)"));
    window.ticks(3);
    assert_eq!(window.position(), [3.0, 0.0, 0.0]);
    window.press("stop");
    assert_eq!(window.state["scripts"]["scripts"][0]["file"], "Scripts/Act.lua");
    assert!(window.inspected()["script"].is_null());
}

#[test]
fn what_cannot_be_edited_during_play_is_refused_with_the_reason() {
    let mut window = Window::open();
    window.apply(None, add("/World/Other"));
    window.apply(None, behavior("if world:after('once', 0.01) then world:spawn(entity, { name = 'Copy' }) end"));
    window.press("play");
    window.ticks(3);
    window.select("Copy");
    assert_eq!(window.inspected()["spawned"], true);
    window.press("delete");
    assert_eq!(window.notice(), "What the game has spawned cannot be edited. Edit its template.");

    window.select("Other");
    window.send(json!({ "type": "makePrefab", "name": "Thing" }));
    assert_eq!(window.notice(), "Stop the game to change its layers, prefabs or variants.");
    assert_eq!((window.names(), &window.game()["unkept"]), (vec!["Box", "Other", "Copy"], &json!(false)));
}
