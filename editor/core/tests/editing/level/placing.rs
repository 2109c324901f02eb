use glam::DVec3;
use serde_json::{Value as Json, json};
use weft_core::commands::*;

use super::close;
use crate::window::Window;

impl Window {
    /// A triangle two metres tall, whose origin is in its middle.
    pub(super) fn import_sail(&mut self) -> Json {
        let file = self.folder().join("Sail.obj");
        std::fs::write(&file, "v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n").unwrap();
        self.run(None, Import::from_json(json!({ "file": file })).unwrap());
        self.state["assets"]["assets"][0]["id"].clone()
    }

    fn aiming(&mut self, input: &str, what: &Json, point: DVec3) {
        self.send(json!({ "type": input, "what": what, "at": self.pixel(point).to_array() }));
    }
}

#[test]
fn what_is_carried_shows_where_it_will_land_and_is_no_edit_until_it_does() {
    let mut window = Window::open();
    let (what, on_top, changes) = (json!({ "preset": "sphere" }), DVec3::new(0.2, 0.5, 0.1), window.changes());
    let drawn = Vec::from_iter(window.drawn.keys().copied());
    window.aiming("carry", &what, on_top);
    let (_, ghost) = window.drawn.iter().find(|(id, _)| !drawn.contains(id)).unwrap();
    close(ghost.world.translation, [0.2, 1.0, 0.1]);
    assert!(window.overlay_extent().x > 20.0 && window.changes() == changes && window.rows().len() == 2);

    window.aiming("place", &what, on_top);
    close(window.at("/World/Sphere"), [0.2, 1.0, 0.1]);
    assert_eq!((window.selection(), window.drawn.len()), (vec!["Sphere"], drawn.len() + 1));
}

#[test]
fn a_model_rests_on_the_ground_and_is_stamped_again_turned_at_the_pointer() {
    let mut window = Window::open();
    let what = json!({ "asset": window.import_sail() });
    window.tools(json!({ "snapping": { "grid": true, "distance": 1 } }));
    window.aiming("place", &what, DVec3::new(-2.8, 0.0, 0.2));
    window.until(|window| window.selection() == ["Sail"]);
    close(window.at("/World/Sail"), [-3.0, 1.0, 0.0]);

    window.tools(json!({ "turn": 90 }));
    window.pointer("move", window.pixel(DVec3::new(2.1, 0.0, 1.9)));
    window.press("stamp");
    window.until(|window| window.rows().len() == 4);
    let copy = window.selected().as_str().unwrap().to_owned();
    close(window.at(&copy), [2.0, 1.0, 2.0]);
    close(window.vector(&copy, "Transform.rotation"), [0.0, 90.0, 0.0]);
}

#[test]
fn a_prefab_leans_against_a_wall_and_a_stamp_with_nothing_placed_says_so() {
    let mut window = Window::open();
    window.press("stamp");
    assert!(window.notice().starts_with("Place a model"));
    window.edit(json!({ "op": "prefab", "action": "make", "entity": "/World/Box", "name": "Brick" }));
    let what = json!({ "prefab": window.state["scenes"]["prefabs"][0]["id"] });
    window.aiming("place", &what, DVec3::new(0.5, 0.1, 0.2));
    close(window.at("/World/Brick"), [1.0, 0.1, 0.2]);
}

#[test]
fn blockout_pieces_share_one_ruled_material_and_are_solid() {
    let mut window = Window::open();
    for (preset, x) in [("stairs", -3.0), ("ramp", 3.0)] {
        window.aiming("place", &json!({ "preset": preset }), DVec3::X * x);
    }
    let [stairs, ramp] = ["/World/Stairs", "/World/Ramp"].map(|path| window.entity(path).components);
    let assets = window.state["assets"]["assets"].as_array().unwrap();
    assert!(assets.len() == 1 && assets[0]["components"]["Material"]["grid"] == 1);
    for piece in [stairs, ramp] {
        assert!(piece.contains_key("Collider") && piece["MaterialBinding"]["material"] == assets[0]["id"]);
    }
    close(window.at("/World/Ramp"), [3.0, 1.0, 0.0]);
}
