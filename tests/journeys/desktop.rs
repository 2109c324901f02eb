//! The real Tauri window.

use serde_json::json;

use crate::harness::{
    Check, Project, Screen, Window, eventually, has_graphics, has_tools, ops::add_with, same, wait_until_level,
};

const SELECTED_ROW: &str = "[role=treeitem][aria-selected=true]";
const SYNC_STATE: &str = "[data-testid=sync-state]";

/// The least and greatest colour to look for.
const BOX_BLUE: [[u8; 3]; 2] = [[0, 0, 120], [110, 140, 255]];
const GIZMO_RED: [[u8; 3]; 2] = [[241, 70, 81], [247, 76, 87]];
/// The X arrow's head holds the rightmost red pixels. The others include a plane handle.
const ARROW_HEAD_PIXELS: u32 = 40;

fn find(window: &Window, [low, high]: [[u8; 3]; 2], limit: u32) -> Check<[i64; 2]> {
    let point = window.evaluate(include_str!("find_color.js"), &[json!(low), json!(high), json!(limit)]);
    serde_json::from_value(point).map_err(|_| format!("no pixel is between {low:?} and {high:?}"))
}

#[test]
fn a_drag_in_the_window_reaches_a_peer_and_its_player() {
    if !(has_tools(&["Xvfb", "WebKitWebDriver"]) && has_graphics()) {
        return;
    }
    let a = Project::empty();
    a.apply(&[add_with("/World/Box", json!({ "RenderShape": { "color": [0.1, 0.2, 0.9] } }))]);
    let serving_a = a.serve();
    let b = a.teammate();
    let serving_b = b.serve();
    let player = b.start_player();
    serving_a.stop();

    let screen = Screen::start();
    let window = Window::open(&a, &screen);
    eventually("the window is synced", || same(window.text_of(SYNC_STATE), "Synced"));
    let on_box = eventually("the viewport shows the box", || find(&window, BOX_BLUE, u32::MAX));
    assert!(window.text_of(SELECTED_ROW).is_null());
    assert!(find(&window, GIZMO_RED, ARROW_HEAD_PIXELS).is_err(), "there is a gizmo with nothing selected");

    window.click(on_box);
    eventually("the outliner shows the selection", || same(window.text_of(SELECTED_ROW), "Box"));
    let [x, y] = eventually("the viewport shows the gizmo", || find(&window, GIZMO_RED, ARROW_HEAD_PIXELS));
    window.drag(&[0, 20, 40, 60, 80, 100].map(|offset| [x + offset, y]));

    let position = eventually("the peer has the move", || {
        let position = b.position("/World/Box");
        if position[0] > 0.0 { Ok(position) } else { Err(format!("the box is at {position:?}")) }
    });
    assert_eq!(position[1..], [0.0, 0.0], "the X arrow moves along X alone");
    wait_until_level(&a, &b);
    b.wait_for_player(&player);
    a.wait_for_layer();
    eventually("the gizmo has followed the box", || {
        let head = find(&window, GIZMO_RED, ARROW_HEAD_PIXELS)?;
        if head[0] > x + 50 { Ok(()) } else { Err(format!("its arrow went from {x} to {}", head[0])) }
    });

    serving_b.stop();
    eventually("the window no longer claims to be synced", || same(window.text_of(SYNC_STATE), "Saved here"));
}
