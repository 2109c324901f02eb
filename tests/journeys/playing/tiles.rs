//! Tile layers from the command line, in files and in play.

use serde_json::{Value, json};

use super::{CRATE, add_crate, is_at, tick};
use crate::harness::{
    MAIN, Project, assert_close, assert_error, eventually, has_usd_core, json_of, list,
    ops::{add_with, delete, make_prefab, set},
    same, usd_core,
};

const GROUND: &str = "/World/Ground";

/// Nine slabs whose tops are at 0.25, under a crate.
fn paved() -> Project {
    let project = Project::empty();
    let slab = add_with("/World/Slab", json!({ "RenderShape": { "size": [1, 0.5, 1] } }));
    project.apply(&[slab, make_prefab("/World/Slab"), delete("/World/Slab")]);
    project.apply(&[add_with(GROUND, json!({ "TileLayer": {} })), add_crate(CRATE, [0.5, 3.0, 0.5])]);
    project.json(&["tiles", "paint", GROUND, "Slab", "--at", "-1,0,-1", "--to", "1,0,1", "--turn", "90"]);
    project
}

fn tiles(project: &Project) -> Vec<Value> {
    list(&project.json(&["tiles", "list", GROUND])["tiles"])
}

#[test]
fn cells_are_no_entities_and_collide_while_their_layer_is_solid() {
    let project = paved();
    assert_eq!(project.paths(), ["/World", GROUND, CRATE]);
    assert_eq!(project.entity(GROUND)["triangles"], 9 * 12);
    assert_eq!(tiles(&project)[0], json!({ "cell": [-1, 0, -1], "prefab": "Prefabs/Slab.usda", "turn": 90 }));
    let landing = [tick(120), is_at(CRATE, [0.5, 0.75, 0.5])];
    project.passes(&landing);

    project.apply(&[set(GROUND, "TileLayer", json!({ "solid": false }))]);
    assert!(json_of(&project.try_scenario(&json!({ "actions": landing }), &[])).is_err());
}

#[test]
fn a_player_takes_a_new_shape_of_tile_and_an_erasure_as_it_runs() {
    let project = paved();
    let _serving = project.serve();
    let player = project.start_paused_player();
    let settle = || {
        eventually("the player has the edit", || {
            same(&project.query(&player)?["revision"], &project.status()["revision"])
        });
        project.step(&player, 120);
        project.running_position(&player, CRATE)[1]
    };
    assert!((settle() - 0.75).abs() < 0.02);
    project.apply_to("Prefabs/Slab.usda", &[set("/Slab", "RenderShape", json!({ "size": [1, 0.2, 1] }))]);
    assert!((settle() - 0.6).abs() < 0.02);
    project.json(&["tiles", "erase", GROUND, "--at", "-1,0,-1", "--to", "1,0,1"]);
    assert!(settle() < -5.0);
}

#[test]
fn cells_are_edited_in_the_layers_text_and_follow_a_renamed_prefab() {
    let project = paved();
    let line = r#"weft:cell:xn1_y0_zn1 = "Prefabs/Slab.usda 90""#;
    project.edit(MAIN, |text| text.replace(line, r#"weft:cell:x7_y2_z0 = "Prefabs/Slab.usda""#));
    assert_eq!((tiles(&project).len(), &tiles(&project)[8]["cell"]), (9, &json!([7, 2, 0])));

    project.json(&["prefab", "rename", "Slab", "Paving stone"]);
    assert!(project.read(MAIN).contains(r#""Prefabs/Paving stone.usda 90""#));
    project.edit(MAIN, |text| text.replacen("stone.usda 90", "stone.usda 45", 1));
    assert!(project.status()["problems"][0].as_str().unwrap().contains("a quarter turn"));
    assert_error(&project.run(&["tiles", "list", CRATE]), "refused", &["has no TileLayer"]);
}

#[test]
fn usd_core_draws_the_cells_and_stairs_where_weft_does() {
    if !has_usd_core() {
        return;
    }
    let project = paved();
    project.json(&["tiles", "paint", GROUND, "Slab", "--at", "5,3,-8"]);
    project.apply(&[add_with("/World/Stairs", json!({ "RenderShape": { "shape": "stairs", "size": [2, 1, 3] } }))]);
    let boxes = usd_core("bounds.py", &[&project.layer()]);
    for path in [GROUND, "/World/Stairs"] {
        for corner in ["min", "max"] {
            assert_close(&boxes[path][corner], &project.entity(path)["bounds"][corner], path);
        }
    }
}

#[test]
fn a_tile_layer_is_copied_to_another_project_with_its_prefab() {
    let project = paved();
    let other = project.person.path("other");
    let run = |arguments: &[&str]| {
        json_of(&project.person.run(&[&["-C", other.to_str().unwrap()], arguments].concat())).unwrap()
    };
    json_of(&project.person.run(&["new", other.to_str().unwrap(), "--template", "empty"])).unwrap();
    assert_eq!(project.json(&["copy", GROUND])["entities"], 1);
    run(&["paste"]);
    assert_eq!(list(&run(&["tiles", "list", GROUND])["tiles"]), tiles(&project));
    assert!(other.join("Prefabs/Slab.usda").is_file());
}
