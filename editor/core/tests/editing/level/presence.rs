use glam::{DVec2, DVec3};
use serde_json::{Value as Json, json};
use weft_core::Role;

use super::{A_WHILE, BOX, close};
use crate::{team::shift, window::Window};

/// The first has the box selected.
fn together() -> (Window, Window) {
    let mut ada = Window::using("move");
    let mut bob = ada.teammate(Role::Editor);
    bob.send(json!({ "type": "resize", "width": 800, "height": 600, "scale": 1 }));
    ada.until(|ada| ada.teammates().len() == 1);
    bob.until(|bob| bob.teammates().len() == 1);
    (ada, bob)
}

impl Window {
    fn teammates(&self) -> &[Json] {
        self.state["teammates"]["teammates"].as_array().unwrap()
    }

    fn box_drawn_at(&self) -> DVec3 {
        self.drawn.values().find(|drawable| drawable.shape.is_some()).unwrap().world.translation
    }

    /// Holds the box a metre along X. Returns the pixels that are one and two metres along.
    fn hold_box(&mut self) -> [DVec2; 2] {
        let grip = self.handle(DVec3::ZERO, DVec3::X * 70.0);
        let [start, near, far] = [0.0, 1.0, 2.0].map(|x| self.pixel(grip + DVec3::X * x));
        self.hold("", &[start, near]);
        [near, far]
    }
}

#[test]
fn a_selection_is_outlined_in_its_owners_colour_until_their_window_closes() {
    let (mut ada, mut bob) = together();
    let (entity, color) = (ada.id(BOX), bob.teammates()[0]["person"]["color"].clone());
    assert_eq!(bob.row("Box")["watchers"], json!([color]));
    let [([red, green, blue], outlined)] = &bob.setting().overlay.shared[..] else { panic!("there is no outline") };
    assert_eq!((json!(format!("#{red:02x}{green:02x}{blue:02x}")), outlined), (color, &vec![entity]));

    let mut other = ada.another();
    drop(ada);
    other.refresh();
    bob.until(|bob| bob.setting().overlay.shared.is_empty());
}

#[test]
fn a_drag_shows_live_enters_no_history_and_goes_when_it_is_cancelled() {
    let (mut ada, mut bob) = together();
    let changes = [ada.changes(), bob.changes()];
    ada.hold_box();
    bob.until(|bob| bob.box_drawn_at() == DVec3::X);
    close(bob.at(BOX), [0.0; 3]);
    ada.press("cancel");
    bob.until(|bob| bob.box_drawn_at() == DVec3::ZERO);
    assert_eq!([ada.changes(), bob.changes()], changes);
}

#[test]
fn a_finished_drag_stays() {
    let (mut ada, mut bob) = together();
    let [_, far] = ada.hold_box();
    bob.until(|bob| bob.box_drawn_at() == DVec3::X);
    ada.pointer("up", far);
    bob.until(|bob| bob.status("revision") == ada.status("revision"));
    assert_eq!(bob.box_drawn_at(), DVec3::X * 2.0);
}

#[test]
fn a_late_preview_never_overrides_a_commit() {
    let (mut ada, mut bob) = together();
    bob.send(json!({ "type": "wheel", "delta": 600 }));
    ada.hold_box();
    // Remarks keep their order, so once he has her camera he has her preview too. Her view hears nothing more.
    ada.send(json!({ "type": "wheel", "delta": -1000 }));
    ada.pass(A_WHILE);
    let seen = bob.teammates().to_vec();
    bob.view
        .input(serde_json::from_value(json!({ "type": "apply", "transaction": { "ops": [shift(BOX, -4)] } })).unwrap());
    bob.until(|bob| bob.teammates() != seen);
    assert_eq!(bob.box_drawn_at(), DVec3::X * -4.0);
}

#[test]
fn a_camera_shows_and_is_followed_to_another_scene_until_the_view_is_moved() {
    let (mut ada, mut bob) = together();
    bob.send(json!({ "type": "wheel", "delta": 1000 }));
    bob.send(json!({ "type": "wheel", "delta": 1000 }));
    assert!(bob.teammates()[0]["at"].is_array());
    bob.navigate(json!({ "kind": "follow", "teammate": bob.teammates()[0]["window"] }));
    assert_eq!(bob.viewpoint(), ada.viewpoint());

    ada.edit(json!({ "op": "prefab", "action": "make", "entity": BOX }));
    bob.until(|bob| bob.status("revision") == ada.status("revision"));
    let prefab = ada.state["scenes"]["prefabs"][0]["id"].clone();
    ada.send(json!({ "type": "openScene", "scene": prefab }));
    bob.until(|bob| bob.state["scenes"]["open"] == prefab);
    bob.pass(A_WHILE);
    assert_eq!(bob.viewpoint(), ada.viewpoint());

    bob.send(json!({ "type": "wheel", "delta": 100 }));
    assert!(bob.state["teammates"]["following"].is_null());
}
