use glam::DVec3;
use serde_json::json;

use super::{BOX, close};
use crate::window::Window;

#[test]
fn the_grid_takes_an_origin_onto_it_and_ctrl_turns_that_the_other_way() {
    for (grid, held, x) in [(true, "", 1.5), (false, "ctrl", 1.5), (true, "ctrl", 1.4)] {
        let mut window = Window::using("move");
        window.apply(None, crate::team::set(BOX, "Transform.translation", json!([0.1, 0.1, 0])));
        window.tools(json!({ "snapping": { "grid": grid, "distance": 0.5 } }));
        let grip = window.handle(DVec3::new(0.1, 0.1, 0.0), DVec3::X * 70.0);
        window.drag(held, &[grip, grip + DVec3::X * 1.3]);
        close(window.at(BOX), [x, 0.1, 0.0]);
    }
}

#[test]
fn surface_snapping_rests_the_selection_on_what_is_under_it() {
    let mut window = Window::using("move");
    window.add_box("Table", [-3.0, 0.0, 0.0], [2.0, 1.5, 2.0]);
    window.tools(json!({ "snapping": { "surface": true } }));
    window.drag("", &[DVec3::ZERO, DVec3::new(-3.2, 0.75, 0.3)]);
    close(window.at(BOX), [-3.2, 1.25, 0.3]);

    window.press("undo");
    let grip = window.handle(DVec3::ZERO, DVec3::X * 70.0);
    window.drag("", &[grip, grip - DVec3::X * 3.0]);
    close(window.at(BOX), [-3.0, 1.25, 0.0]);
}

#[test]
fn normal_snapping_tilts_it_to_a_slope() {
    let mut window = Window::using("move");
    let ramp =
        json!({ "Transform": { "translation": [-3, 0, 0] }, "RenderShape": { "shape": "ramp", "size": [2, 2, 2] } });
    window.apply(None, json!({ "op": "add", "path": "/World/Ramp", "components": ramp }));
    window.tools(json!({ "snapping": { "normal": true } }));
    window.drag("", &[DVec3::ZERO, DVec3::new(-3.0, 0.0, 0.0)]);
    close(window.vector(BOX, "Transform.rotation"), [45.0, 0.0, 0.0]);
    close(window.at(BOX), [-3.0, 0.125_f64.sqrt(), 0.125_f64.sqrt()]);
}

#[test]
fn vertex_snapping_brings_the_corner_that_was_taken_to_another() {
    let mut window = Window::using("move");
    window.add_box("Other", [-3.1, 0.2, 0.3], [1.0; 3]);
    window.tools(json!({ "snapping": { "vertex": true } }));
    window.drag("", &[DVec3::new(-0.42, 0.42, 0.5), DVec3::new(-2.7, 0.62, 0.8)]);
    close(window.at(BOX), [-2.1, 0.2, 0.3]);
}
