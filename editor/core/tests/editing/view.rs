//! A view, driven by scripted input with no window.

use glam::{DVec2, DVec3};
use serde_json::json;
use weft_core::{commands::*, view::Setting};
use weft_format::{Shading, schema::Quality};

use crate::{
    team::shift,
    window::{SIZE, Window},
};

impl Window {
    /// Selects the box, and drags its X arrow by a metre without letting go. Returns where the pointer is.
    fn start_drag(&mut self) -> DVec2 {
        self.click(self.pixel(DVec3::ZERO));
        let grip = DVec3::X * 70.0 * self.viewpoint().pixel_size(self.viewpoint().position().length(), SIZE);
        self.pointer("down", self.pixel(grip));
        for step in 1..=4 {
            self.pointer("move", self.pixel(grip + DVec3::X * f64::from(step) / 4.0));
        }
        self.pixel(grip + DVec3::X)
    }

    fn stored(&mut self, workspace: &str) -> [f64; 3] {
        self.run(Some(workspace), Inspect { path: Some("/World/Box".into()) }).entities[0].world.translation
    }
}

#[test]
fn a_drag_is_previewed_and_then_becomes_one_labelled_step() {
    let mut window = Window::open();
    let changes = window.status("changes").as_u64().unwrap();
    let end = window.start_drag();
    assert_eq!((window.shown().clone(), window.stored("main")), (json!([1, 0, 0]), [0.0; 3]));
    window.pointer("up", end);
    assert_eq!(window.stored("main"), [1.0, 0.0, 0.0]);
    assert_eq!((window.status("changes"), window.status("undo")), (json!(changes + 1), json!("Move Box")));
    window.send(json!({ "type": "undo" }));
    assert_eq!(window.shown(), &json!([0, 0, 0]));
}

#[test]
fn escape_cancels_a_drag_and_a_click_on_nothing_selects_nothing() {
    let mut window = Window::open();
    let revision = window.status("revision");
    let end = window.start_drag();
    window.send(json!({ "type": "cancel" }));
    window.pointer("up", end);
    assert_eq!((window.shown().clone(), window.status("revision")), (json!([0, 0, 0]), revision));
    window.click(DVec2::splat(5.0));
    assert!(window.shown().is_null());
}

#[test]
fn an_idle_view_draws_nothing() {
    let mut window = Window::open();
    assert!(window.view.events().unwrap().is_empty() && window.view.picture().is_none());

    let pictures = window.settings.len();
    window.pointer("move", DVec2::splat(5.0));
    window.display(json!({}));
    window.run(None, NameVersion { name: "start".into(), at: None });
    assert_eq!(window.settings.len(), pictures);
}

#[test]
fn hovering_outlines_an_entity_with_one_picture_and_not_during_a_gesture() {
    let mut window = Window::open();
    let (entity, on_box, pictures) = (window.id("/World/Box"), window.pixel(DVec3::ZERO), window.settings.len());
    (0..3).for_each(|step| window.pointer("move", on_box + f64::from(step)));
    assert_eq!((&window.setting().overlay.hovered, window.settings.len()), (&vec![entity], pictures + 1));
    window.pointer("leave", on_box);
    assert_eq!(window.setting().overlay.hovered, []);

    window.pointer("down", on_box + 200.0);
    window.pointer("move", on_box);
    assert_eq!(window.setting().overlay.hovered, []);
}

#[test]
fn a_click_selects_a_whole_model_and_the_next_its_node() {
    let mut window = Window::open();
    let file = window.folder().join("Pair.obj");
    let model = "o Left\nv -3 0 1\nv -1 0 1\nv -2 2 1\nf 1 2 3\no Right\nv 1 0 1\nv 3 0 1\nv 2 2 1\nf 4 5 6\n";
    std::fs::write(&file, model).unwrap();
    window.run(None, Import::from_json(json!({ "file": file, "at": "/World/Pair" })).unwrap());
    let [left, right] = [-2.0, 2.0].map(|x| window.pixel(DVec3::new(x, 1.0, 1.0)));

    window.pointer("move", left);
    let other_node = window.id("/World/Pair/Right");
    assert!(window.setting().overlay.hovered.contains(&other_node));
    let clicks = [(left, "/World/Pair"), (left, "/World/Pair/Left"), (right, "/World/Pair/Right")];
    for (pixel, path) in clicks {
        window.click(pixel);
        assert_eq!(window.selected(), path);
    }
    window.send(json!({ "type": "cancel" }));
    window.click(right);
    assert_eq!(window.selected(), "/World/Pair");
}

#[test]
fn an_icon_keeps_its_size_takes_a_click_before_the_scene_and_can_be_hidden() {
    for components in [json!({ "Camera": {} }), json!({ "Light": { "kind": "spot" } })] {
        let mut window = Window::open();
        window.apply(None, json!({ "op": "add", "path": "/World/Inside", "components": components }));
        let near = window.overlay_extent();
        window.send(json!({ "type": "wheel", "delta": 500 }));
        assert!(near.abs_diff_eq(DVec2::splat(28.0), 1.0) && near.abs_diff_eq(window.overlay_extent(), 0.01));
        window.click(window.pixel(DVec3::ZERO));
        assert_eq!(window.selected(), "/World/Inside");

        window.send(json!({ "type": "cancel" }));
        window.display(json!({ "icons": false }));
        assert_eq!(window.overlay_extent(), DVec2::ZERO);
        window.click(window.pixel(DVec3::ZERO));
        assert_eq!(window.selected(), "/World/Box");
    }
}

#[test]
fn a_selected_light_shows_its_range_even_from_inside_it() {
    let mut window = Window::open();
    let with_range =
        |range: f64| json!({ "op": "set", "entity": "/World/Box", "component": "Light", "data": { "range": range } });
    window.apply(None, with_range(2.5));
    window.click(window.pixel(DVec3::ZERO));
    let distance = window.viewpoint().position().length();
    let across = 2.0 * (2.5 / distance).asin().tan() / window.viewpoint().pixel_size(1.0, SIZE);
    assert!(window.overlay_extent().abs_diff_eq(DVec2::splat(across), 4.0), "{}", window.overlay_extent());

    window.apply(None, with_range(1e6));
    assert!(window.overlay_extent().is_finite() && window.overlay_extent().min_element() > SIZE.x);
}

#[test]
fn a_persons_display_overrides_the_scenes_quality_and_changes_nothing() {
    let mut window = Window::open();
    window
        .apply(None, json!({ "op": "set", "entity": "/World", "component": "Finish", "data": { "quality": "high" } }));
    let revision = window.status("revision");
    window.display(json!({ "shading": "normals", "grid": false, "quality": "low" }));
    let Setting { shading, overlay, environment, .. } = window.setting();
    assert_eq!((*shading, overlay.grid, environment.finish.quality), (Shading::Normals, false, Quality::Low));
    window.display(json!({ "quality": null }));
    assert_eq!((window.setting().environment.finish.quality, window.status("revision")), (Quality::High, revision));
}

#[test]
fn a_switch_from_elsewhere_waits_for_a_drag_and_then_redraws_only_what_differs() {
    let mut window = Window::open();
    window.apply(None, json!({ "op": "add", "path": "/World/Other" }));
    window.run(None, NewWorkspace { name: "idea".into(), at: None });
    let end = window.start_drag();
    window.run(Some("idea"), SwitchWorkspace {});
    assert_eq!(window.status("workspace"), "main");
    window.pointer("up", end);
    assert_eq!((window.status("workspace"), window.shown().clone()), (json!("idea"), json!([0, 0, 0])));
    assert_eq!((window.stored("main"), window.stored("idea")), ([1.0, 0.0, 0.0], [0.0; 3]));

    window.view.input(serde_json::from_value(json!({ "type": "switchWorkspace", "name": "main" })).unwrap());
    assert_eq!(window.view.picture().unwrap().changes.len(), 1);
}

#[test]
fn case_8_previewing_a_merge_and_the_past_changes_nothing() {
    let mut window = Window::open();
    window.run(None, NameVersion { name: "start".into(), at: None });
    window.run(None, NewWorkspace { name: "idea".into(), at: None });
    window.click(window.pixel(DVec3::ZERO));
    window.apply(Some("idea"), shift("/World/Box", 2));
    window.apply(None, shift("/World/Box", 1));
    let changes = window.status("changes");

    let merged =
        |take: &str| json!({ "kind": "merged", "workspace": "idea", "way": "merge", "settlement": { "take": take } });
    let lenses = [
        (json!({ "kind": "history", "at": "start" }), 0),
        (json!({ "kind": "workspace", "workspace": "idea" }), 2),
        (merged("ours"), 1),
        (merged("theirs"), 2),
    ];
    for (lens, x) in lenses {
        window.send(json!({ "type": "look", "lens": lens }));
        assert_eq!(window.shown(), &json!([x, 0, 0]));
    }
    window.send(json!({ "type": "delete" }));
    assert_eq!(window.state["notice"]["level"], "error");
    window.send(json!({ "type": "cancel" }));
    assert_eq!((window.shown().clone(), window.status("changes")), (json!([1, 0, 0]), changes));
}

#[test]
fn a_comments_badge_follows_its_entity_until_it_is_resolved() {
    let mut window = Window::open();
    let at = window.pixel(DVec3::new(0.0, 0.0, 0.5));
    window.send(json!({ "type": "comment", "text": "Here", "at": [at.x, at.y] }));
    window.apply(None, shift("/World/Box", 1));
    let badge = window.state["badges"]["badges"][0].clone();
    let expected = window.pixel(DVec3::new(1.0, 0.0, 0.5));
    assert!(expected.distance(DVec2::new(badge["x"].as_f64().unwrap(), badge["y"].as_f64().unwrap())) < 1.5);
    window.run(None, ResolveComment { thread: badge["thread"].as_str().unwrap().into(), resolved: true });
    assert_eq!(window.state["badges"]["badges"], json!([]));
}
