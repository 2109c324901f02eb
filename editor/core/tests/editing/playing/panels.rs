//! What the viewport and the panels show of colliders, scripts and settings.

use glam::{DVec2, DVec3, Vec2};
use serde_json::{Value as Json, json};
use weft_core::commands::*;

use super::set;
use crate::{
    team::add,
    window::{SIZE, Window},
};

impl Window {
    /// Whether anything is drawn over the scene at this point.
    fn has_mark_at(&self, point: DVec3) -> bool {
        let mut corners = self.setting().overlay.triangles.iter().map(|it| Vec2::from(it.position).as_dvec2() * SIZE);
        corners.any(|corner| corner.distance(self.pixel(point)) < 2.0)
    }
}

#[test]
fn a_collider_shows_when_selected_or_asked_for_and_follows_edits_and_the_game() {
    let mut window = Window::open();
    let corner = DVec3::new(-1.0, -1.0, 1.0);
    window.apply(None, set("Collider", json!({ "shape": "box", "size": [2, 2, 2] })));
    assert_eq!(window.overlay_extent(), DVec2::ZERO);
    window.select("Box");
    assert!(window.has_mark_at(corner));
    window.press("cancel");
    window.display(json!({ "colliders": true }));
    assert!(window.has_mark_at(corner));

    window.apply(None, set("Collider", json!({ "size": [3, 3, 3] })));
    assert!(window.has_mark_at(corner * 1.5) && !window.has_mark_at(corner));

    window.apply(None, set("RigidBody", json!({ "kind": "dynamic" })));
    window.select("Box");
    window.press("play");
    window.ticks(20);
    window.press("pause");
    assert!(window.has_mark_at(corner * 1.5 + DVec3::from(window.position())) && !window.has_mark_at(corner * 1.5));
}

#[test]
fn a_joint_shows_with_the_colliders() {
    let mut window = Window::open();
    window.display(json!({ "colliders": true }));
    window.apply(None, set("RigidBody", json!({ "kind": "dynamic" })));
    let without = window.overlay_extent();
    window.apply(None, set("Joint", json!({ "kind": "hinge", "anchor": [0, 2, 0] })));
    assert!(window.overlay_extent().y > without.y + 20.0);
}

#[test]
fn the_inspector_has_a_scripts_properties_and_keeps_them_while_it_is_broken() {
    let mut window = Window::open();
    let write = |contents: &str| json!({ "op": "script", "module": "scripts.Turn", "contents": contents });
    window.select("Box");
    window.apply(None, set("Script", json!({ "module": "scripts.Turn", "properties": { "speed": 5 } })));
    assert_eq!(window.inspected()["script"], json!({ "id": null, "properties": [], "problem": null }));
    assert!(window.inspected()["explicit"].as_array().unwrap().contains(&json!("Script.properties.speed")));

    let properties = "{ speed = { type = 'number', default = 2 }, goal = { type = 'entity' } }";
    window.apply(None, write(&format!("return weft.behavior('', {{ properties = {properties} }}, function() end)")));
    let declared = json!([
        { "name": "goal", "kind": "entity", "default": null },
        { "name": "speed", "kind": "number", "default": 2 },
    ]);
    assert_eq!(window.inspected()["script"]["properties"], declared);

    window.apply(None, write("\nreturn ("));
    let script = &window.inspected()["script"];
    assert_eq!((&script["properties"], &script["problem"]["line"]), (&declared, &json!(2)));
}

#[test]
fn the_settings_list_the_usual_actions_and_then_the_projects_own() {
    let mut window = Window::open();
    window.apply(None, json!({ "op": "binding", "action": "jump", "controls": ["j"] }));
    window.apply(None, json!({ "op": "binding", "action": "dash", "controls": ["shift"] }));
    let bindings = window.state["gameSettings"]["settings"]["bindings"].as_array().unwrap();
    let changed: Vec<&Json> = bindings.iter().filter(|binding| binding["changed"] == true).collect();
    let expected = json!([
        { "action": "jump", "controls": ["j"], "builtIn": true, "changed": true },
        { "action": "dash", "controls": ["shift"], "builtIn": false, "changed": true },
    ]);
    assert_eq!((json!(changed), &bindings[0]["controls"][0]), (expected, &json!("w")));
}

#[test]
fn entities_are_found_by_the_words_of_their_paths_or_by_id() {
    let mut window = Window::open();
    let ops: Vec<Json> = (0..50).map(|index| add(&format!("/World/Box/Äpfel{index}"))).collect();
    window.run(None, weft_core::transaction::Transaction::from_json(json!({ "ops": ops })).unwrap());
    let mut find = |query: &str, ids| window.run(None, FindEntities { query: query.into(), ids });
    let (all, one) = (find("äPFEL box", Vec::new()), find(" 49  BOX/", Vec::new()));
    assert_eq!((all.entities.len(), all.total, one.total), (40, 50, 1));
    let named = find("other", vec![weft_format::EntityId([9; 8]), one.entities[0].id]);
    assert_eq!((named.total, named.entities[0].path.as_str()), (1, "/World/Box/Äpfel49"));
}

#[test]
fn script_help_has_the_api_and_examples_that_can_be_added() {
    let mut window = Window::open();
    let ScriptHelpReport { entries, examples } = window.run(None, ScriptHelp {});
    assert!(entries.iter().any(|entry| entry.signature.starts_with("world:raycast(")));
    for ExampleScript { name, .. } in &examples {
        window.edit(json!({ "op": "script", "action": "add", "module": name, "example": name }));
    }
    assert_eq!((window.state["scripts"]["scripts"].as_array().unwrap().len(), window.notice()), (examples.len(), ""));
}
