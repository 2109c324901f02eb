use glam::DVec3;
use serde_json::json;

use super::{BOX, close};
use crate::window::Window;

#[test]
fn a_face_is_pulled_out_while_the_opposite_one_and_the_children_stay() {
    let mut window = Window::using("resize");
    window.apply(None, json!({ "op": "add", "path": "/World/Box/Sign" }));
    window.drag("", &[DVec3::X * 0.5, DVec3::X * 2.5]);
    close(window.vector(BOX, "RenderShape.size"), [3.0, 1.0, 1.0]);
    close(window.at(BOX), [1.0, 0.0, 0.0]);
    close(window.at("/World/Box/Sign"), [0.0; 3]);
    assert_eq!(window.status("undo"), "Resize Box");
}

#[test]
fn a_face_snaps_and_stops_short_of_the_opposite_one() {
    let mut window = Window::using("resize");
    window.drag("ctrl", &[DVec3::Y * 0.5, DVec3::Y * 1.3]);
    close(window.vector(BOX, "RenderShape.size"), [1.0, 1.75, 1.0]);
    window.drag("", &[DVec3::Y * 1.25, DVec3::Y * -3.0]);
    close(window.vector(BOX, "RenderShape.size"), [1.0, 0.01, 1.0]);
    close(window.at(BOX), [0.0, -0.495, 0.0]);
}

#[test]
fn what_has_no_size_of_its_own_is_scaled() {
    let mut window = Window::using("resize");
    window.edit(json!({ "op": "group", "entities": [BOX] }));
    window.drag("", &[DVec3::X * 0.5, DVec3::X * 1.5]);
    close(window.vector("/World/Group", "Transform.scale"), [2.0, 1.0, 1.0]);
    close(window.at("/World/Group"), [0.5, 0.0, 0.0]);
}
