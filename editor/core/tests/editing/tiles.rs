//! Tile layers in the document: merging, undoing and layers.

use serde_json::{Value as Json, json};

use crate::team::*;

const GROUND: &str = "/World/Ground";

fn paint(prefab: Option<&str>, from: i16, to: i16) -> Json {
    json!({ "op": "tiles", "entity": GROUND, "prefab": prefab, "area": [[from, 0, 0], [to, 0, 0]] })
}

/// Both have the prefabs Grass and Water, and an empty tile layer.
fn painters() -> [Peer; 2] {
    let [mut a, mut b] = team();
    for path in ["/World/Grass", "/World/Water"] {
        a.apply([add(path), json!({ "op": "prefab", "action": "make", "entity": path }), delete(path)]);
    }
    a.apply([json!({ "op": "add", "path": GROUND, "components": { "TileLayer": {} } })]);
    sync(&mut a, &mut b);
    [a, b]
}

impl Peer {
    /// The first letter of each prefab in the cells from -2 to 5 along X.
    fn strip(&mut self, path: &str) -> String {
        let (here, entity) = (self.here(), self.id(path));
        let stage = self.editor.stage(here).unwrap();
        let cells = Vec::from_iter(stage.scene().components(entity).unwrap().cells.painted());
        let tile = |x| cells.iter().find(|(cell, _)| cell.0 == [x, 0, 0]);
        (-2..6).map(|x| tile(x).map_or(".", |(_, tile)| &stage.catalog().scene_name(tile.prefab)[..1])).collect()
    }
}

#[test]
fn two_people_paint_one_layer_apart_and_keep_both_sets_of_cells() {
    let [mut a, mut b] = painters();
    a.apply([paint(Some("Grass"), -2, 0)]);
    b.apply([paint(Some("Water"), 2, 4)]);
    sync(&mut a, &mut b);
    assert_eq!([a.strip(GROUND), b.strip(GROUND)], ["GGG.WWW."; 2]);
    assert!(a.conflicts().is_empty());

    a.undo();
    sync(&mut a, &mut b);
    assert_eq!(b.restart().strip(GROUND), "....WWW.");
}

#[test]
fn a_cell_that_both_paint_is_a_conflict_and_the_rest_are_not() {
    let [mut a, mut b] = painters();
    a.apply([paint(Some("Grass"), -2, 1)]);
    b.apply([paint(Some("Water"), 1, 4)]);
    sync(&mut a, &mut b);
    assert_eq!(a.strip(GROUND), b.strip(GROUND));
    let [conflict] = a.conflicts().try_into().unwrap();
    assert!(json!(conflict).to_string().contains("Water"), "{conflict:#?}");
}

#[test]
fn undoing_a_stroke_leaves_what_a_teammate_has_painted_over_it() {
    let [mut a, mut b] = painters();
    a.apply([paint(Some("Grass"), 0, 3)]);
    sync(&mut a, &mut b);
    b.apply([paint(Some("Water"), 1, 1)]);
    sync(&mut a, &mut b);
    assert_eq!((a.undo(), a.strip(GROUND).as_str()), (1, "...W...."));
}

#[test]
fn a_stronger_layer_paints_over_and_erases_a_weaker_ones_cells() {
    let [mut a, _] = painters();
    let layer = |action: &str, name: &str| json!({ "op": "layer", "action": action, "name": name });
    a.apply([layer("add", "Land"), layer("add", "Flood"), within("Land", paint(Some("Grass"), 0, 3))]);
    a.apply([within("Flood", paint(Some("Water"), 3, 4)), within("Flood", paint(None, 0, 0))]);
    assert_eq!(a.strip(GROUND), "...GGWW.");
    a.apply([layer("mute", "Flood")]);
    assert_eq!(a.strip(GROUND), "..GGGG..");
}

#[test]
fn cells_go_with_a_duplicate_and_into_a_prefab() {
    let [mut a, _] = painters();
    a.apply([paint(Some("Grass"), -1, 1), json!({ "op": "duplicate", "entity": GROUND, "name": "Copy" })]);
    a.apply([paint(None, 0, 0), json!({ "op": "prefab", "action": "make", "entity": GROUND, "name": "Field" })]);
    a.apply([json!({ "op": "add", "path": "/World/Placed", "prefab": "Field" })]);
    assert_eq!([a.strip("/World/Copy"), a.strip("/World/Placed")], [".GGG....", ".G.G...."]);
}

#[test]
fn a_bad_stroke_is_refused_with_its_cause() {
    let [mut a, _] = painters();
    let cases = [
        (json!({ "prefab": "Gras", "cells": [[0, 0, 0]] }), "Grass"),
        (json!({ "prefab": "Main", "cells": [[0, 0, 0]] }), "ops[0].prefab"),
        (json!({ "prefab": "Grass", "cells": [[0, 0, 0]], "turn": 45 }), "ops[0].turn"),
        (json!({ "prefab": "Grass", "cells": [[40000, 0, 0]] }), "ops[0]"),
        (json!({ "prefab": "Grass" }), "ops[0].cells"),
        (json!({ "prefab": "Grass", "area": [[-32768, -32768, -32768], [32767, 32767, 32767]] }), "at most 1048576"),
    ];
    for (mut op, cause) in cases {
        (op["op"], op["entity"]) = (json!("tiles"), json!(GROUND));
        let here = a.here();
        let error = a.try_apply(here, vec![op]).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
