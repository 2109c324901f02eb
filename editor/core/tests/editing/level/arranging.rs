use glam::DVec3;
use serde_json::{Value as Json, json};

use super::{BOX, close};
use crate::window::Window;

/// The box, one twice as large, and another like the first, all selected.
fn three() -> Window {
    let mut window = Window::open();
    window.add_box("Large", [2.0, 3.0, 0.0], [2.0; 3]);
    window.add_box("Far", [9.0, 5.0, 1.0], [1.0; 3]);
    window.select_all(&["Box", "Large", "Far"]);
    window
}

fn arrange(window: &mut Window, arrangement: Json) {
    window.send(json!({ "type": "arrange", "arrangement": arrangement }));
}

#[test]
fn each_drops_onto_what_is_under_it_or_else_the_ground() {
    let mut window = three();
    window.add_box("Shelf", [9.4, 2.0, 1.0], [0.5, 1.0, 4.0]);
    arrange(&mut window, json!({ "kind": "drop" }));
    assert_eq!([BOX, "/World/Large", "/World/Far"].map(|path| window.at(path).y), [0.5, 1.0, 3.0]);
    window.press("undo");
    assert_eq!([BOX, "/World/Large", "/World/Far"].map(|path| window.at(path).y), [0.0, 3.0, 5.0]);
}

#[test]
fn aligning_and_distributing_go_by_boxes() {
    for (edge, expected) in [("min", [0.0, 0.5, 0.0]), ("center", [2.5; 3]), ("max", [5.0, 4.5, 5.0])] {
        let mut window = three();
        arrange(&mut window, json!({ "kind": "align", "axis": "y", "edge": edge }));
        assert_eq!([BOX, "/World/Large", "/World/Far"].map(|path| window.at(path).y), expected);
    }
    let mut window = three();
    arrange(&mut window, json!({ "kind": "distribute", "axis": "x" }));
    assert_eq!([BOX, "/World/Large", "/World/Far"].map(|path| window.at(path).x), [0.0, 4.5, 9.0]);
    window.select("Box");
    arrange(&mut window, json!({ "kind": "distribute", "axis": "x" }));
    assert_eq!(window.notice(), "Select three or more to distribute.");
}

#[test]
fn copies_follow_an_offset_as_one_step_and_a_duplicate_repeats_the_last_move() {
    let mut window = Window::using("move");
    let last = |window: &mut Window| {
        let selected = window.selected().clone();
        window.at(selected.as_str().unwrap())
    };
    arrange(&mut window, json!({ "kind": "repeat", "offset": [0, 0, 2], "count": 3 }));
    assert_eq!((window.selection().len(), last(&mut window)), (3, DVec3::Z * 6.0));
    window.press("undo");
    assert_eq!(window.rows().len(), 2);

    window.select("Box");
    window.press("duplicate");
    let grip = window.handle(DVec3::ZERO, DVec3::X * 70.0);
    window.drag("", &[grip, grip + DVec3::X * 1.5]);
    for x in [3.0, 4.5] {
        window.press("duplicate");
        close(last(&mut window), [x, 0.0, 0.0]);
    }
    arrange(&mut window, json!({ "kind": "repeat", "offset": [0, 0, 2], "count": 10_001 }));
    assert_eq!(window.notice(), "Make from 1 to 10000 copies at a time.");
}

#[test]
fn a_group_stands_under_its_contents_and_ungrouping_puts_them_back_in_order() {
    let mut window = three();
    window.select_all(&["Large", "Box"]);
    arrange(&mut window, json!({ "kind": "group" }));
    assert_eq!((window.listed(|_| true), window.selection()), (vec!["Group", "Far"], vec!["Group"]));
    close(window.at("/World/Group"), [1.25, -0.5, 0.0]);
    close(window.at("/World/Group/Large"), [2.0, 3.0, 0.0]);

    arrange(&mut window, json!({ "kind": "ungroup" }));
    assert_eq!((window.listed(|_| true), window.selection()), (vec!["Box", "Large", "Far"], vec!["Box", "Large"]));
    close(window.at("/World/Large"), [2.0, 3.0, 0.0]);
}

#[test]
fn a_camera_moved_to_the_view_sees_what_the_viewer_does() {
    let mut window = Window::open();
    window.edit(json!({ "op": "add", "path": "/World/Eye", "components": { "Camera": {} } }));
    let seen = window.viewpoint().world;
    arrange(&mut window, json!({ "kind": "toView" }));
    window.navigate(json!({ "kind": "camera" }));
    assert!(window.state["camera"]["camera"]["through"] == "Eye" && window.viewpoint().world.abs_diff_eq(seen, 1e-4));
}
