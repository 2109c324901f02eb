//! Bodies, colliders, joints and scripts, as a simulator finds them and as other tools edit them.

use std::f64::consts::FRAC_1_SQRT_2;

use serde_json::{Value, json};

use super::exporting::export;
use crate::harness::{
    MAIN, Project, assert_close, has_usd_core,
    ops::{add, add_with, delete, make_prefab, move_to, place, rename, set},
    usd_core,
    usda::{insert, prim, replace},
};

const GATE: &str = "Prefabs/Gate.usda";
const CRATE: &str = "/World/Crate";

/// Two instances of a door that is hinged to its post, and a crate whose script names the second door.
fn yard() -> Project {
    let project = Project::empty();
    let post = json!({ "RenderShape": { "size": [0.2, 2, 0.2] }, "RigidBody": { "kind": "static" } });
    let door = json!({
        "Transform": { "translation": [0.6, 0, 0] },
        "RenderShape": {},
        "RigidBody": { "mass": 20, "friction": 0.25, "restitution": 0.125 },
        "Collider": { "shape": "box", "size": [1, 2, 0.1], "center": [0, 0.25, 0] },
        "Joint": {
            "kind": "hinge", "target": "/World/Gate/Post", "anchor": [-0.5, 0, 0],
            "limited": true, "min": -10, "max": 90, "motorSpeed": 30, "motorForce": 50,
        },
        "Script": { "module": "scripts.Open", "properties": { "speed": 2 } },
    });
    let script = json!({ "module": "scripts.Open", "properties": { "door": { "entity": "/World/Second/Door" } } });
    project.apply(&[
        json!({ "op": "script", "module": "scripts.Open", "contents": "return { update = function() end }" }),
        add("/World/Gate"),
        add_with("/World/Gate/Post", post),
        add_with("/World/Gate/Door", door),
        make_prefab("/World/Gate"),
        place("Gate", "/World/Second"),
        move_to("/World/Second", [5.0, 0.0, 0.0]),
        add_with(CRATE, json!({ "RenderShape": {}, "RigidBody": { "velocity": [1, 2, 3] }, "Script": script })),
        add_with("/World/Goal", json!({ "Collider": { "shape": "sphere", "sensor": true } })),
    ]);
    project
}

fn component(project: &Project, path: &str, name: &str) -> Value {
    project.entity(path)["components"][name].clone()
}

fn reference(project: &Project, path: &str) -> Value {
    json!({ "entity": project.entity(path)["id"] })
}

#[test]
fn usd_cores_physics_parser_finds_the_bodies_colliders_and_joints() {
    if !has_usd_core() {
        return;
    }
    let project = yard();
    let found = usd_core("physics.py", &[project.layer().as_path()]);
    let door = &found["/World/Second/Door"];
    assert_eq!(door["collisions"], json!(["/World/Second/Door/weft_collider"]), "{found:#}");
    let collider = &found["/World/Second/Door/weft_collider"];
    assert_close(&collider["halfExtents"], &json!([0.5, 1, 0.05]), "the door's collider");
    assert_close(&collider["localPos"], &json!([0, 0.25, 0]), "the door's collider");
    assert_eq!(collider["materials"], json!(["/World/Second/Door/weft_physics"]));
    let material = &found["/World/Second/Door/weft_physics"];
    assert_eq!([&material["dynamicFriction"], &material["restitution"]], [0.25, 0.125]);

    let hinge = &found["/World/Second/Door/weft_joint"];
    // To the parser a static body is the world, so the post's frame is in the world's space.
    let ends = [&hinge["type"], &hinge["rel0"], &hinge["body0"], &hinge["body1"]];
    assert_eq!(ends, ["RevoluteJoint", "/World/Second/Post", "", "/World/Second/Door"]);
    assert_eq!(hinge["limit"], json!({ "enabled": true, "lower": -10.0, "upper": 90.0 }));
    assert_eq!([&hinge["drive"]["targetVelocity"], &hinge["drive"]["forceLimit"]], [30.0, 50.0]);
    for (frame, place) in [("localPose0", 5.1), ("localPose1", -0.5)] {
        assert_close(&hinge[format!("{frame}Position")], &json!([place, 0, 0]), frame);
        assert_close(&hinge[format!("{frame}Orientation")], &json!([FRAC_1_SQRT_2, 0, 0, FRAC_1_SQRT_2]), frame);
    }

    assert_eq!(found["/World/Second/Post"]["rigidBodyEnabled"], false);
    assert_eq!(found[CRATE]["collisions"], json!(["/World/Crate/weft_shape"]));
    assert_close(&found[CRATE]["linearVelocity"], &json!([1, 2, 3]), CRATE);
    assert!(found["/World/Goal/weft_collider"].is_null(), "a sensor stops things");

    let package = export(&project);
    assert_eq!(usd_core("geometry.py", &[package.as_path()])["complaints"], json!([]));
    assert_eq!(usd_core("physics.py", &[package.as_path()]), found);
}

#[test]
fn a_script_that_uses_usd_core_can_edit_the_physics() {
    if !has_usd_core() {
        return;
    }
    let project = yard();
    project.apply(&[set("/World/Goal", "Joint", json!({ "kind": "spring", "length": 3 }))]);
    let first = project.entity("/World/Gate/Door");
    usd_core("edit_physics.py", &[project.layer().as_path()]);
    let ball = component(&project, "/World/Ball", "RigidBody");
    assert_eq!([&ball["kind"], &ball["mass"], &ball["velocity"]], [&json!("dynamic"), &json!(7), &json!([0, 0, 3])]);
    for path in ["/World/Wall", CRATE] {
        assert_eq!(component(&project, path, "Collider")["shape"], "auto");
        assert_eq!(component(&project, path, "RigidBody"), Value::Null);
    }
    assert_eq!(component(&project, "/World/Goal", "Joint"), Value::Null);

    let door = &project.entity("/World/Second/Door")["components"];
    assert_eq!(door["RigidBody"]["kind"], "kinematic");
    assert_eq!(door["Joint"]["target"], project.entity("/World/Ball")["id"]);
    assert_eq!([&door["Joint"]["min"], &door["Joint"]["max"]], [-10, 120]);
    let properties = json!({ "key": reference(&project, "/World/Gate/Post"), "locked": true, "speed": 2 });
    assert_eq!(door["Script"]["properties"], properties);
    assert_eq!(project.entity("/World/Gate/Door"), first);
    assert_eq!(project.status()["problems"], json!([]));
}

#[test]
fn the_layers_follow_when_a_script_or_a_target_is_renamed() {
    let project = yard();
    let _serving = project.serve();
    project.apply(&[json!({ "op": "script", "action": "rename", "module": "scripts.Open", "to": "Swing" })]);
    for file in [MAIN, GATE] {
        project.wait_for_text(file, "weft:Script:module = \"scripts.Swing\"");
    }
    project.apply_to(GATE, &[rename("/Gate/Door", "Leaf")]);
    project.wait_for_text(MAIN, "weft:Script:entities:door = </World/Second/Leaf>");
}

#[test]
fn properties_that_are_edited_by_hand_change_one_by_one_and_may_change_their_kind() {
    let project = yard();
    project.import_poster();
    project.apply(&[set(CRATE, "Script", json!({ "properties": { "2x": 1, "gone": 2, "prize": 3 } }))]);
    project.edit(MAIN, |layer| {
        let layer = replace(layer, "custom double weft:Script:properties:gone = 2", "");
        let layer = replace(
            &layer,
            "rel weft:Script:entities:door = </World/Second/Door>",
            "int weft:Script:properties:door = 4",
        );
        let layer = replace(
            &layer,
            "double weft:Script:properties:prize = 3",
            "string weft:Script:assets:prize = \"Assets/Poster.glb\"",
        );
        insert(
            &layer,
            "Crate",
            "rel weft:Script:entities:goal = <../Goal>\nrel weft:Script:entities:lost = </World/Nowhere>",
        )
    });
    let poster = &component(&project, "/World/Poster", "MeshAsset")["asset"];
    let expected =
        json!({ "2x": 1, "door": 4, "goal": reference(&project, "/World/Goal"), "prize": { "asset": poster } });
    assert_eq!(component(&project, CRATE, "Script")["properties"], expected);
}

#[test]
fn a_stale_buffer_names_an_entity_by_the_name_that_it_had() {
    let project = yard();
    let buffer = project.read(MAIN);
    project.apply(&[rename("/World/Goal", "Finish"), add("/World/Goal")]);
    project.save(MAIN, &replace(&buffer, "door = </World/Second/Door>", "door = </World/Goal>"));
    assert_eq!(component(&project, CRATE, "Script")["properties"]["door"], reference(&project, "/World/Finish"));
}

#[test]
fn a_copied_prim_keeps_its_reference_to_an_entity_that_is_deleted() {
    let project = yard();
    let goal = reference(&project, "/World/Goal");
    project.apply(&[set(CRATE, "Script", json!({ "properties": { "door": goal } }))]);
    project.apply(&[delete("/World/Goal")]);
    project.edit(MAIN, |layer| insert(layer, "World", &replace(prim(layer, "Crate"), "\"Crate\"", "\"Copy\"")));
    assert_eq!(component(&project, "/World/Copy", "Script")["properties"]["door"], goal);
}
