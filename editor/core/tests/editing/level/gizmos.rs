use glam::DVec3;
use serde_json::json;

use super::{BOX, close};
use crate::{team::set, window::Window};

/// A point of the ring that turns about Y, so many degrees round from X.
fn on_ring(window: &Window, origin: DVec3, degrees: f64) -> DVec3 {
    window.handle(origin, glam::DQuat::from_rotation_y(degrees.to_radians()) * DVec3::X * 81.6)
}

#[test]
fn an_arrow_moves_along_its_axis_and_a_plane_handle_in_its_plane() {
    let wander = DVec3::new(1.0, 0.0, -2.0);
    for (grip, by) in
        [(DVec3::Y * 70.0, DVec3::Y * 1.5), (DVec3::Z * 70.0, DVec3::Z), (DVec3::new(35.0, 0.0, 35.0), wander)]
    {
        let mut window = Window::using("move");
        let grip = window.handle(DVec3::ZERO, grip);
        window.drag("", &[grip, grip + by]);
        close(window.at(BOX), by.into());
    }
}

#[test]
fn local_space_follows_the_entitys_own_axes() {
    let mut window = Window::using("move");
    window.apply(None, set(BOX, "Transform.rotation", json!([0, 0, 45])));
    window.tools(json!({ "space": "local" }));
    let own_x = DVec3::new(1.0, 1.0, 0.0).normalize();
    let grip = window.handle(DVec3::ZERO, own_x * 70.0);
    window.drag("", &[grip, grip + own_x * 2.0]);
    close(window.at(BOX), (own_x * 2.0).into());
}

#[test]
fn a_child_of_a_turned_and_scaled_parent_moves_as_the_pointer_does() {
    let mut window = Window::open();
    let parent = json!({ "Transform": { "rotation": [0, 90, 0], "scale": [2, 2, 2] } });
    window.apply(None, json!({ "op": "add", "path": "/World/Parent", "components": parent }));
    window.apply(None, json!({ "op": "reparent", "entity": BOX, "parent": "/World/Parent" }));
    window.click(window.pixel(DVec3::ZERO));
    let grip = window.handle(DVec3::ZERO, DVec3::X * 70.0);
    window.drag("", &[grip, grip + DVec3::X]);
    close(window.at("/World/Parent/Box"), [1.0, 0.0, 0.0]);
}

#[test]
fn a_ring_turns_past_a_quarter_turn_and_ctrl_goes_in_steps() {
    for (held, end, expected) in [("", 170.0, 170.0), ("ctrl", 52.0, 90.0)] {
        let mut window = Window::using("rotate");
        let path = [-40.0, 20.0, (end - 20.0_f64).min(90.0), if held.is_empty() { end - 40.0 } else { end }];
        window.drag(held, &path.map(|degrees| on_ring(&window, DVec3::ZERO, degrees)));
        close(window.vector(BOX, "Transform.rotation"), [0.0, expected, 0.0]);
        assert_eq!(window.status("undo"), "Rotate Box");
    }
}

#[test]
fn the_pivot_decides_what_a_selection_turns_about() {
    let cases = [("active", 2.0, [2.0, 0.0, 2.0]), ("center", 1.0, [1.0, 0.0, 1.0]), ("each", 2.0, [0.0; 3])];
    for (pivot, gizmo, expected) in cases {
        let mut window = Window::using("rotate");
        window.add_box("Other", [2.0, 0.0, 0.0], [1.0; 3]);
        window.select_all(&["Box", "Other"]);
        window.tools(json!({ "pivot": pivot }));
        window.drag("ctrl", &[-45.0, 45.0].map(|degrees| on_ring(&window, DVec3::X * gizmo, degrees)));
        close(window.at(BOX), expected);
        close(window.vector(BOX, "Transform.rotation"), [0.0, 90.0, 0.0]);
    }
}

#[test]
fn the_scale_gizmo_stretches_one_axis_or_all_and_never_to_nothing() {
    let mut window = Window::using("scale");
    let middle = window.pixel(DVec3::ZERO);
    let grip = window.pixel(window.handle(DVec3::ZERO, DVec3::X * 70.0));
    window.sweep("", &[grip, middle + (grip - middle) * 2.0]);
    close(window.vector(BOX, "Transform.scale"), [2.0, 1.0, 1.0]);
    window.sweep("", &[middle, middle + glam::DVec2::X * 96.0]);
    close(window.vector(BOX, "Transform.scale"), [4.0, 2.0, 2.0]);
    window.sweep("", &[grip, middle - (grip - middle)]);
    assert!(window.vector(BOX, "Transform.scale").x > 0.0);
}

#[test]
fn escape_cancels_every_tool_and_a_readout_shows_until_then() {
    for (tool, grip) in [
        ("move", DVec3::X * 70.0),
        ("rotate", DVec3::new(57.7, 0.0, 57.7)),
        ("scale", DVec3::X * 70.0),
        ("resize", DVec3::ZERO),
    ] {
        let mut window = Window::using(tool);
        let (changes, before) = (window.changes(), window.inspected()["active"].clone());
        let grip = window.pixel(window.handle(DVec3::ZERO, grip));
        window.hold("", &[grip, grip + 40.0]);
        assert!(window.state["readout"]["text"].is_string() && window.inspected()["active"] != before, "{tool}");
        window.press("cancel");
        window.pointer("up", grip + 40.0);
        assert_eq!((window.changes(), &window.inspected()["active"]), (changes, &before), "{tool}");
        assert!(window.state["readout"]["text"].is_null());
    }
}

#[test]
fn a_viewer_has_no_gizmo() {
    let mut owner = Window::open();
    let mut viewer = owner.teammate(weft_core::Role::Viewer);
    viewer.send(json!({ "type": "resize", "width": 800, "height": 600, "scale": 1 }));
    viewer.select("Box");
    let grip = viewer.handle(DVec3::ZERO, DVec3::X * 70.0);
    viewer.hold("", &[grip, grip + DVec3::X].map(|point| viewer.pixel(point)));
    assert_eq!(viewer.shown(), &json!([0, 0, 0]));
}
