//! Sublayers.

use serde_json::{Value as Json, json};
use weft_core::ConflictKind;

use crate::team::*;

fn layer(action: &str, name: &str) -> Json {
    json!({ "op": "layer", "action": action, "name": name })
}

fn names(peer: &mut Peer) -> Vec<String> {
    let here = peer.here();
    peer.editor.layers(here).unwrap().into_iter().map(|layer| layer.name).collect()
}

/// The crate's x is 1 in Low and 2 in High, and Low defines a lamp.
fn layered() -> [Peer; 2] {
    let [mut a, mut b] = team();
    a.apply([add("/World/Crate"), layer("add", "Low"), layer("add", "High")]);
    a.apply([
        within("Low", shift("/World/Crate", 1)),
        within("High", shift("/World/Crate", 2)),
        within("Low", add("/World/Lamp")),
    ]);
    sync(&mut a, &mut b);
    [a, b]
}

#[test]
fn the_strongest_layer_shows_and_a_hidden_edit_names_it() {
    let [mut a, _] = layered();
    assert_eq!((names(&mut a), a.x("/World/Crate")), (["Main", "High", "Low"].map(String::from).into(), 2.0));
    let warnings = a.apply([within("low", shift("/World/Crate", 5))]);
    assert!(matches!(&warnings[..], [warning] if warning.contains("High")), "{warnings:?}");
    assert_eq!(a.apply([shift("/World/Crate", 3)]), [""; 0]);
    assert!(a.apply([within("High", shift("/World/Crate", 4))])[0].contains("Scenes/Main.usda"));
    assert_eq!(a.x("/World/Crate"), 3.0);
}

#[test]
fn each_layer_op_does_its_work_and_undoes() {
    let move_down = json!({ "op": "layer", "action": "move", "name": "High", "index": 1 });
    let to_root = json!({ "op": "layer", "action": "merge", "name": "Low", "to": "root" });
    for (op, x, paths, layers) in [
        (layer("mute", "High"), 1.0, &["Crate", "Lamp"][..], 3),
        (layer("mute", "Low"), 2.0, &["Crate"], 3),
        (layer("remove", "Low"), 2.0, &["Crate"], 2),
        (layer("clear", "High"), 1.0, &["Crate", "Lamp"], 3),
        (layer("clear", "Low"), 2.0, &["Crate"], 3),
        (layer("merge", "High"), 2.0, &["Crate", "Lamp"], 2),
        (to_root, 1.0, &["Crate", "Lamp"], 2),
        (move_down, 1.0, &["Crate", "Lamp"], 3),
        (within("High", delete("/World/Lamp")), 2.0, &["Crate"], 3),
    ] {
        let [mut a, _] = layered();
        let before = a.scene();
        a.apply([op.clone()]);
        assert_eq!((a.x("/World/Crate"), names(&mut a).len()), (x, layers), "{op}");
        assert_eq!(a.paths(), paths, "{op}");
        a.undo();
        assert_eq!((a.scene(), names(&mut a).len()), (before, 3), "{op}");
    }
}

#[test]
fn an_override_says_where_it_is_and_can_be_moved_or_cleared() {
    let [mut a, _] = layered();
    let sources = |peer: &mut Peer| {
        let (here, entity) = (peer.here(), peer.id("/World/Crate"));
        let fields = peer.editor.provenance(here, entity).unwrap().fields;
        let field = fields.into_iter().find(|it| it.field == "Transform.translation").unwrap();
        field.sources.into_iter().map(|it| format!("{} {}", it.name, it.value[0])).collect::<Vec<_>>()
    };
    assert_eq!(sources(&mut a), ["High 2", "Low 1"]);
    a.apply([json!({ "op": "moveOverride", "layer": "High", "entity": "/World/Crate", "to": "root" })]);
    assert_eq!(sources(&mut a), ["Main 2", "Low 1"]);
    a.apply([json!({ "op": "clear", "entity": "/World/Crate", "component": "Transform" })]);
    assert_eq!(sources(&mut a), ["Low 1"]);
}

#[test]
fn a_layer_can_take_off_a_component_that_a_weaker_one_gives() {
    let [mut a, _] = layered();
    a.apply([json!({ "op": "remove", "layer": "High", "entity": "/World/Lamp", "component": "RenderShape" })]);
    assert_eq!(a.get("/World/Lamp", "RenderShape.shape"), Json::Null);
    a.apply([layer("mute", "High")]);
    assert_eq!(a.get("/World/Lamp", "RenderShape.shape"), "box");
}

#[test]
fn case_3_two_first_overrides_in_a_layer_that_both_add_are_both_there() {
    let [mut a, mut b] = layered();
    a.apply([layer("add", "Look"), within("Look", set("/World/Crate", "Light.intensity", json!(3)))]);
    b.apply([layer("add", "Look"), within("Look", set("/World/Crate", "Light.range", json!(4)))]);
    sync(&mut a, &mut b);
    assert_eq!((a.scene(), a.conflicts()), (b.scene(), vec![]));
    assert_eq!(names(&mut a), ["Main", "Look", "High", "Low"]);
    assert_eq!([a.get("/World/Crate", "Light.intensity"), a.get("/World/Crate", "Light.range")], [3, 4]);
}

#[test]
fn work_in_a_layer_that_a_teammate_removed_or_merged_is_listed_and_can_be_restored() {
    for action in ["remove", "merge"] {
        let [mut a, mut b] = layered();
        a.apply([layer(action, "High")]);
        b.apply([within("High", add("/World/Sign"))]);
        sync(&mut a, &mut b);
        assert_eq!(a.conflicts().iter().map(|it| it.kind).collect::<Vec<_>>(), [ConflictKind::Orphan]);
        a.choose("Restore");
        assert_eq!(a.paths(), ["Crate", "Lamp", "Sign"]);
    }
}

#[test]
fn the_edit_target_is_personal_and_outlasts_a_restart() {
    let [mut a, mut b] = layered();
    let target = |peer: &mut Peer| {
        let here = peer.here();
        peer.editor.layers(here).unwrap().into_iter().find(|layer| layer.target).unwrap().name
    };
    let (here, changes) = (a.here(), a.editor.change_count());
    a.editor.set_edit_target(here, "Low").unwrap();
    let mut a = a.restart();
    assert_eq!([target(&mut a), target(&mut b)], ["Low", "Main"]);
    assert_eq!(a.editor.change_count(), changes);
    b.apply([layer("mute", "Low")]);
    sync(&mut a, &mut b);
    assert_eq!(target(&mut a), "Main");
}

#[test]
fn a_copy_of_a_scene_has_layers_of_its_own() {
    let [mut a, _] = layered();
    let here = a.here();
    a.editor.new_scene(here.workspace, "Copy", Some(here.scene)).unwrap();
    a.apply_in("Copy", [layer("mute", "High")]);
    let copy = a.at("Copy");
    let files: Vec<String> = a.editor.layers(copy).unwrap().into_iter().map(|layer| layer.file).collect();
    assert_eq!(files, ["Scenes/Copy.usda", "Scenes/Layers/Copy.High.usda", "Scenes/Layers/Copy.Low.usda"]);
    assert_eq!(a.x("/World/Crate"), 2.0);
    a.editor.set_main_scene(copy).unwrap();
    assert_eq!((a.x("/World/Crate"), a.paths().len()), (1.0, 2));
}
