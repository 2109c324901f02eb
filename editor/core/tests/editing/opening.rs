//! A large project shows the scene that it kept while the rest of it opens.

use std::{fs, path::Path};

use serde_json::json;
use weft_core::{commands::Inspect, transaction::Transaction};
use weft_format::EntityId;

use crate::{
    team::add,
    window::{SIZE, Window},
};

const BOXES: usize = 6000;

fn closed() -> Window {
    let mut window = Window::open();
    let ops = Vec::from_iter((1..BOXES).map(|index| add(&format!("/World/Box{index}"))));
    window.run(None, Transaction::from_json(json!({ "ops": ops })).unwrap());
    window.project().close().unwrap();
    window
}

fn boxes(window: &Window) -> usize {
    window.drawn.keys().filter(|&&entity| entity != EntityId::WORLD).count()
}

fn is_opening(window: &Window) -> bool {
    !window.state.contains_key("status")
}

#[test]
fn the_kept_scene_is_drawn_and_flown_through_without_the_editor_and_then_follows_it() {
    let window = closed();
    let (drawn, mut window) = (window.drawn.clone(), window.reopen(|_| {}));
    let (project, viewpoint) = (window.project().clone(), window.viewpoint());
    let editor = project.editor().unwrap();
    window.pointer("move", SIZE / 2.0);
    window.send(json!({ "type": "wheel", "delta": 500 }));
    assert!(is_opening(&window) && window.drawn == drawn && window.viewpoint() != viewpoint);
    assert_eq!(project.long_edit().borrow().as_ref().unwrap().label, "Opening game");
    drop(editor);

    project.finish_opening();
    window.drawn.clear();
    window.refresh();
    assert!(!is_opening(&window) && window.drawn.is_empty(), "the world was loaded a second time");
    window.apply(None, add("/World/Next"));
    assert_eq!(window.drawn.len(), 1);
}

#[test]
fn an_edit_waits_for_the_opening_and_for_what_was_edited_outside() {
    let mut window = closed().reopen(|root| {
        let layer = root.join("Scenes/Main.usda");
        fs::write(&layer, fs::read_to_string(&layer).unwrap().replace("\"Box7\"", "\"Outside\"")).unwrap();
    });
    assert!(is_opening(&window));
    window.edit(json!({ "op": "delete", "entity": "/World/Outside" }));
    assert_eq!((window.notice(), boxes(&window)), ("", BOXES - 1));
    assert_eq!(window.run(None, Inspect { path: None }).entities.len(), BOXES);
}

#[test]
fn a_kept_scene_that_is_stale_damaged_or_gone_is_not_shown() {
    let file = |root: &Path| root.join(".weft/history.derived/scene");
    let mut window = closed();
    window.apply(None, add("/World/Later"));
    let mut window = window.reopen(|_| {});
    let harms: [&dyn Fn(&Path); 2] =
        [&|root| fs::write(file(root), b"damaged").unwrap(), &|root| fs::remove_file(file(root)).unwrap()];
    for harm in harms {
        assert!(!is_opening(&window) && boxes(&window) == BOXES + 1);
        window.project().close().unwrap();
        window = window.reopen(harm);
    }
    assert!(!is_opening(&window) && boxes(&window) == BOXES + 1);
}
