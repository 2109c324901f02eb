//! Layers, and edits to their files, among several people.

use serde_json::json;

use super::{BALL, LAMP, LIGHTING, furnished, intensity};
use crate::harness::{
    MAIN, Project, eventually, has_usd_core,
    ops::{add, delete, in_layer, move_to, rename, set},
    same, same_lists, usd_core,
    usda::{insert, prim, replace},
    wait_until_level,
};

#[track_caller]
fn wait_for_same_files(one: &Project, other: &Project) {
    for file in [MAIN, LIGHTING, LAMP] {
        eventually(&format!("both have the same {file}"), || same(one.read(file), other.read(file)));
    }
}

#[test]
fn case_03_a_first_override_that_both_make_in_a_layer_keeps_the_fields_of_both() {
    let a = furnished();
    let _serving_a = a.serve();
    let b = a.teammate();

    // One is the scene's own and has no light yet. The other is a part of an instance.
    let subjects = ["/World/Shelf", "/World/Lamp/Bulb"];
    a.apply(&subjects.map(|path| in_layer("Lighting", set(path, "Light", json!({ "intensity": 3.5 })))));
    b.apply(&subjects.map(|path| in_layer("Lighting", set(path, "Light", json!({ "range": 4.5 })))));
    let _serving_b = b.serve();
    wait_until_level(&a, &b);

    for path in subjects {
        assert_eq!(intensity(&a, path), 3.5);
        assert_eq!(a.field(path, "Light", "range"), [4.5]);
    }
    assert_eq!(a.json(&["conflicts"])["conflicts"], json!([]));
    a.wait_for_text(LIGHTING, "range = 4.5");
    wait_for_same_files(&a, &b);
}

#[test]
fn case_16_opening_and_closing_leaves_layers_prefabs_and_variants_as_they_are() {
    let a = furnished();
    a.json(&["variant", "add", "Lamp", "Mood", "Dim"]);
    a.apply_to(LAMP, &[in_layer("Mood=Dim", set("/Lamp/Bulb", "Light", json!({ "intensity": 0.5 })))]);
    a.edit(MAIN, |layer| insert(layer, "Shelf", &format!("custom int studio:shot = 42\n{BALL}")));
    let (revision, files) = (a.revision(), a.visible_files());
    assert!(a.has("/World/Shelf/Ball"));
    let serving = a.serve();
    let b = a.teammate();
    serving.stop();

    for _ in 0..2 {
        let (serving_a, serving_b) = (a.serve(), b.serve());
        eventually("the two have met", || same(b.status()["state"].as_str(), Some("synced")));
        serving_a.stop();
        serving_b.stop();
        for project in [&a, &b] {
            assert_eq!(project.visible_files(), files);
            assert_eq!(project.revision(), revision);
        }
    }
}

#[test]
fn a_stale_buffer_that_is_saved_after_a_teammates_edit_reverts_nothing() {
    for is_served in [false, true] {
        let a = furnished();
        let serving = a.serve();
        let (b, buffer) = (a.teammate(), a.read(MAIN));
        b.apply(&[move_to("/World/Shelf", [8.0, 0.0, 0.0]), add("/World/FromB"), delete("/World/Crate/Lid")]);
        b.json(&["sync"]);
        a.wait_for_text(MAIN, "FromB");
        let _serving = if is_served {
            Some(serving)
        } else {
            serving.stop();
            None
        };

        // The text editor never reloads, so the second save is stale as well.
        for depth in [9.0, 10.0] {
            a.save(MAIN, &replace(&buffer, "(1, 2, 3)", &format!("(1, 2, {depth})")));
            eventually("the edit shows", || same(a.position("/World/Crate"), [1.0, 2.0, depth]));
            assert_eq!(a.position("/World/Shelf"), [8.0, 0.0, 0.0]);
            assert_eq!(a.paths(), b.paths());
            a.wait_for_text(MAIN, "FromB");
        }
    }
}

#[test]
fn an_edit_made_with_weft_closed_merges_with_what_a_teammate_did_meanwhile() {
    let a = furnished();
    let serving = a.serve();
    let b = a.teammate();
    serving.stop();

    a.edit(MAIN, |layer| insert(&replace(layer, "(1, 2, 3)", "(1, 2, 9)"), "Crate", BALL));
    b.apply(&[set("/World/Crate", "RenderShape", json!({ "color": [1, 0, 0] })), rename("/World/Crate", "Box")]);
    let _serving = [a.serve(), b.serve()];
    b.wait_for_entity("/World/Box/Ball");
    wait_until_level(&a, &b);
    assert_eq!(a.position("/World/Box"), [1.0, 2.0, 9.0]);
    assert_eq!(a.field("/World/Box", "RenderShape", "color"), [1.0, 0.0, 0.0]);
    assert_eq!(a.json(&["conflicts"])["conflicts"], json!([]));
}

#[test]
fn one_edit_to_a_file_that_two_peers_make_is_there_once() {
    let a = furnished();
    let serving = a.serve();
    let b = a.teammate();
    serving.stop();

    let edited = insert(&replace(&a.read(MAIN), "(1, 2, 3)", "(1, 2, 9)"), "Shelf", BALL);
    for project in [&a, &b] {
        project.save(MAIN, &edited);
        assert!(project.has("/World/Shelf/Ball"));
    }
    let entities = a.entities();
    let _serving = [a.serve(), b.serve()];
    wait_until_level(&a, &b);
    same_lists(&a.entities(), &entities).unwrap();
    assert_eq!(a.json(&["conflicts"])["conflicts"], json!([]));
    wait_for_same_files(&a, &b);
}

#[test]
fn what_weft_does_not_understand_is_kept_and_reaches_a_teammate() {
    const ON_THE_PRIM: [&str; 2] = ["kind = \"component\"", "string note = \"oak\""];
    const IN_THE_PRIM: [&str; 4] = [
        "custom int studio:shot = 42",
        "rel studio:owner = </World/Crate>",
        "def Points \"Dust\"",
        "point3f[] points = [(0, 1, 0)]",
    ];
    const IN_THE_LAYER: [&str; 2] = ["doc = \"Second floor\"", "class \"Template\""];
    let a = furnished();
    let _serving_a = a.serve();
    let b = a.teammate();
    let _serving_b = b.serve();

    // No command runs on A's side, so it is the server that notices the save.
    a.edit(MAIN, |layer| {
        let ([kind, note], [shot, owner, dust, points], [doc, class]) = (ON_THE_PRIM, IN_THE_PRIM, IN_THE_LAYER);
        let layer = insert(layer, "Shelf", &format!("{shot}\n{owner}\n{dust} {{\n{points}\n}}"));
        let heading = format!("Xform \"Shelf\" (\n{kind}\ncustomData = {{\n{note}\n}}\n)");
        let layer = replace(&replace(&layer, "Xform \"Shelf\"", &heading), "upAxis", &format!("{doc}\nupAxis"));
        format!("{layer}\n{class} {{}}\n")
    });
    b.wait_for_text(MAIN, "Dust");
    b.apply(&[rename("/World/Shelf", "Rack")]);

    for project in [&a, &b] {
        project.wait_for_text(MAIN, "Rack");
        let layer = project.read(MAIN);
        for kept in ON_THE_PRIM.into_iter().chain(IN_THE_PRIM) {
            assert!(prim(&layer, "Rack").contains(kept), "{kept:?} is not in:\n{layer}");
        }
        for kept in IN_THE_LAYER {
            assert!(layer.contains(kept), "{kept:?} is not in:\n{layer}");
        }
    }
    if has_usd_core() {
        assert_eq!(usd_core("geometry.py", &[b.layer().as_path()])["complaints"], json!([]));
    }
}
