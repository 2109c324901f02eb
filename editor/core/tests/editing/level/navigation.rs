use std::time::Duration;

use glam::{DVec2, DVec3};
use serde_json::json;

use super::{A_WHILE, close};
use crate::window::{SIZE, Window};

const MIDDLE: DVec2 = DVec2::new(400.0, 300.0);
const ASIDE: DVec2 = DVec2::new(480.0, 340.0);

#[test]
fn orbiting_keeps_the_target_panning_carries_it_and_a_dolly_backs_away() {
    for held in ["middle", "alt"] {
        let mut window = Window::open();
        let start = window.viewpoint().position();
        window.sweep(held, &[MIDDLE, ASIDE]);
        let eye = window.viewpoint().position();
        assert!(eye.distance(start) > 1.0 && (eye.length() - start.length()).abs() < 1e-6);
        window.sweep(&format!("{held} ctrl"), &[MIDDLE, ASIDE]);
        assert!(
            window.viewpoint().position().length() > eye.length()
                && window.pixel(DVec3::ZERO).abs_diff_eq(MIDDLE, 0.01)
        );
        window.sweep(&format!("{held} shift"), &[MIDDLE, ASIDE]);
        assert!(window.pixel(DVec3::ZERO).abs_diff_eq(ASIDE, 0.01));
    }
}

#[test]
fn the_right_button_looks_round_on_the_spot_and_flies_only_while_it_is_held() {
    let mut window = Window::open();
    let start = window.viewpoint();
    window.hold("right", &[MIDDLE, ASIDE]);
    close(window.viewpoint().position(), start.position().into());
    assert!(window.viewpoint().forward().distance(start.forward()) > 0.1);

    window.navigate(json!({ "kind": "fly", "thrust": [0, 0, 1], "fast": false }));
    let flown = window.viewpoint();
    close((flown.position() - start.position()).normalize(), flown.forward().into());
    window.pointer_with("right", "up", ASIDE);
    window.pass(A_WHILE);
    assert_eq!((window.viewpoint(), window.view.until_due()), (flown, None));
}

#[test]
fn an_axis_view_is_orthographic_until_it_is_turned_and_its_gizmo_works() {
    let mut window = Window::using("move");
    window.navigate(json!({ "kind": "side", "side": "top" }));
    close(window.viewpoint().forward(), [0.0, -1.0, 0.0]);
    assert!(
        window.state["camera"]["camera"]["side"] == "top"
            && window.pixel(DVec3::new(2.0, 3.0, 0.0)).abs_diff_eq(window.pixel(DVec3::X * 2.0), 1e-6)
    );
    let grip = window.handle(DVec3::ZERO, DVec3::Z * 70.0);
    window.drag("", &[grip, grip + DVec3::Z]);
    close(window.at("/World/Box"), [0.0, 0.0, 1.0]);

    window.sweep("middle", &[MIDDLE, ASIDE]);
    assert_eq!(window.state["camera"]["camera"]["orthographic"], false);
    window.navigate(json!({ "kind": "projection" }));
    window.sweep("middle", &[MIDDLE, ASIDE]);
    assert_eq!(window.state["camera"]["camera"]["orthographic"], true);
}

#[test]
fn framing_glides_to_the_selection_or_to_everything() {
    let mut window = Window::open();
    let far = DVec3::new(30.0, 0.0, 0.0);
    window.add_box("Far", far.into(), [1.0; 3]);
    window.select("Far");
    window.press("frame");
    let start = window.viewpoint().position();
    window.pass(Duration::from_millis(60));
    let between = window.viewpoint().position();
    window.pass(A_WHILE);
    assert!(start.x < between.x && between.x < window.viewpoint().position().x);
    assert!(window.pixel(far).abs_diff_eq(MIDDLE, 0.01));

    window.navigate(json!({ "kind": "all" }));
    assert!(
        [far, DVec3::ZERO]
            .iter()
            .all(|&point| window.pixel(point).cmpgt(DVec2::ZERO).all() && window.pixel(point).cmplt(SIZE).all())
    );
}

#[test]
fn a_scene_opens_framed_whole_unless_it_is_wide_and_has_a_camera() {
    let mut window = Window::open();
    let first_view = |window: &Window| {
        let mut other = window.another();
        other.send(json!({ "type": "resize", "width": SIZE.x, "height": SIZE.y, "scale": 1 }));
        other
    };
    let camera = json!({ "Camera": {}, "Transform": { "translation": [1, 2, 5] } });
    window.apply(None, json!({ "op": "add", "path": "/World/Eye", "components": camera }));
    assert!(first_view(&window).pixel(DVec3::ZERO).abs_diff_eq(MIDDLE, 0.01));

    window.add_box("Far", [0.0, 0.0, -80.0], [1.0; 3]);
    let seen = first_view(&window).viewpoint();
    close(seen.position(), [1.0, 2.0, 5.0]);
    close(seen.forward(), [0.0, 0.0, -1.0]);

    window.apply(None, json!({ "op": "delete", "entity": "/World/Eye" }));
    assert!(first_view(&window).pixel(DVec3::Z * -40.0).abs_diff_eq(MIDDLE, 0.01));
}

#[test]
fn a_scene_cameras_picture_is_framed_at_the_games_aspect() {
    let mut window = Window::open();
    window.navigate(json!({ "kind": "camera" }));
    assert_eq!(window.notice(), "This scene has no camera. Add one.");
    let camera = json!({ "Camera": { "fov": 90 }, "Transform": { "translation": [0, 0, 5] } });
    window.apply(None, json!({ "op": "add", "path": "/World/Eye", "components": camera }));
    window.navigate(json!({ "kind": "camera" }));
    for (aspect, corner) in [("16:9", DVec2::new(352.0, 198.0)), ("1:1", DVec2::splat(264.0))] {
        window.display(json!({ "aspect": aspect }));
        let found = window.pixel(DVec3::new(5.0 * corner.x / corner.y, -5.0, 0.0));
        assert!(found.abs_diff_eq(MIDDLE + corner, 0.01), "{aspect}: {found}");
    }
    window.sweep("middle", &[MIDDLE, ASIDE]);
    assert!(window.state["camera"]["camera"]["through"].is_null());
    close(window.at("/World/Eye"), [0.0, 0.0, 5.0]);
}
