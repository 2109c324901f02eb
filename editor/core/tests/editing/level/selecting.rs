use glam::{DVec2, DVec3};
use serde_json::json;

use crate::window::{SIZE, Window};

/// Left, Box and Right stand on a wide floor.
fn row_of_boxes() -> Window {
    let mut window = Window::open();
    window.add_box("Left", [-3.0, 0.0, 0.0], [1.0; 3]);
    window.add_box("Right", [3.0, 0.0, 0.0], [1.0; 3]);
    window.add_box("Floor", [0.0, -1.0, 0.0], [400.0, 1.0, 400.0]);
    window.tools(json!({ "tool": "select" }));
    window
}

fn marquee(window: &mut Window, held: &str, from: f64, to: f64) {
    let [from, to] = [from, to].map(|x| window.pixel(DVec3::X * x));
    window.sweep(held, &[from.min(to) - 35.0, from.max(to) + 35.0]);
}

fn veil(window: &mut Window, kind: &str) {
    window.send(json!({ "type": "veil", "veiling": { "kind": kind } }));
}

fn shapes(window: &Window) -> usize {
    window.drawn.values().filter(|drawable| drawable.shape.is_some()).count()
}

#[test]
fn a_box_selects_what_is_in_it_but_not_the_floor_and_shift_adds_and_ctrl_takes_away() {
    let mut window = row_of_boxes();
    marquee(&mut window, "", -3.0, 0.0);
    assert_eq!(window.selection(), ["Box", "Left"]);
    marquee(&mut window, "shift", 3.0, 3.0);
    marquee(&mut window, "ctrl", 0.0, 0.0);
    assert_eq!(window.selection(), ["Left", "Right"]);
}

#[test]
fn what_is_hidden_or_locked_takes_no_click_and_neither_is_an_edit() {
    for (kind, undoing, drawn) in [("hide", "showAll", 3), ("lock", "unlockAll", 4)] {
        let mut window = row_of_boxes();
        let changes = window.changes();
        window.select("Box");
        veil(&mut window, kind);
        window.click(window.pixel(DVec3::ZERO));
        assert_eq!((window.selection(), shapes(&window), window.changes()), (vec!["Floor"], drawn, changes));
        assert_eq!(window.another().state["veils"], window.state["veils"], "it is kept with the copy");

        veil(&mut window, undoing);
        window.click(window.pixel(DVec3::ZERO));
        assert_eq!((window.selection(), shapes(&window)), (vec!["Box"], 4));
    }
}

#[test]
fn isolation_shows_the_selection_and_what_is_added_and_a_game_shows_all() {
    let mut window = row_of_boxes();
    window.select("Left");
    veil(&mut window, "isolate");
    window.send(json!({ "type": "place", "what": { "preset": "sphere" }, "at": null }));
    assert_eq!((shapes(&window), window.listed(|row| row["faint"] == false)), (2, vec!["Left", "Sphere"]));
    window.press("play");
    assert_eq!(shapes(&window), 5);
    window.press("stop");
    assert_eq!(shapes(&window), 2);
    veil(&mut window, "isolate");
    assert_eq!(shapes(&window), 5);
}

#[test]
fn a_right_click_selects_and_asks_for_a_menu_and_a_right_drag_does_neither() {
    let mut window = row_of_boxes();
    window.sweep("right", &[window.pixel(DVec3::X * 3.0)]);
    assert_eq!((window.selection(), window.events("contextMenu").len()), (vec!["Right"], 1));
    window.sweep("right", &[SIZE / 2.0, SIZE / 2.0 + DVec2::X * 30.0]);
    assert_eq!((window.selection(), window.events("contextMenu").len()), (vec!["Right"], 1));
}
