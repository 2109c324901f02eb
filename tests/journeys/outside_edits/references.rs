//! References that lead nowhere, out of the project, or in a circle.

use std::os::unix::fs::symlink;

use serde_json::json;

use super::{closed_and_served, typed_layer, wait_for_problem};
use crate::harness::{
    MAIN, Project, assert_error, eventually, has_usd_core, list,
    ops::{add, make_prefab, place},
    same, text, usd_core,
    usda::{insert, line_of, replace},
    wait_until_level,
};

#[test]
fn a_missing_reference_is_a_warning_that_names_it_and_is_kept() {
    for missing in ["Prefabs/Ghost.usda", "Library/Ghost.usda"] {
        closed_and_served(|project| {
            let ghost = format!("def \"Ghost\" (references = @../{missing}@) {{}}");
            project.edit(MAIN, |layer| insert(layer, "Shelf", &ghost));
            let id = text(&project.wait_for_entity("/World/Shelf/Ghost")["id"]);
            let report = project.json(&["validate"]);
            assert_eq!(report["warnings"][0]["path"], "/World/Shelf/Ghost", "{report}");
            assert!(text(&report["warnings"][0]["message"]).contains(missing), "{report}");
            project.wait_for_text(MAIN, &id);
            assert!(project.read(MAIN).contains(missing));
        });
    }
}

#[test]
fn a_prefab_that_turns_up_later_fills_its_instance() {
    closed_and_served(|project| {
        project.edit(MAIN, |layer| insert(layer, "Shelf", "def \"Toy\" (references = @../Prefabs/Toy.usda@) {}"));
        project.wait_for_entity("/World/Shelf/Toy");
        project.save("Prefabs/Toy.usda", &typed_layer("Toy"));
        project.wait_for_entity("/World/Shelf/Toy/Ball");
        assert_eq!(project.json(&["validate"])["warnings"], json!([]));
    });
}

#[test]
fn a_path_that_leaves_the_project_is_refused_with_its_line() {
    closed_and_served(|project| {
        let absolute = project.file_beside("Private.usda", typed_layer("World").as_bytes());
        let (scene, layer) = (project.json(&["inspect"]), project.read(MAIN));
        let (above, winding) = ("../../Private.usda", "./Layers/../../../Private.usda");
        let edits = [
            (above, insert(&layer, "Shelf", &format!("def \"Guest\" (references = @{above}@) {{}}"))),
            (absolute.as_str(), insert(&layer, "Shelf", &format!("def \"Guest\" (payload = @{absolute}@) {{}}"))),
            (winding, replace(&layer, "subLayers = [", &format!("subLayers = [@{winding}@, "))),
        ];
        for (path, edited) in edits {
            project.save(MAIN, &edited);
            let place = format!("{MAIN}:{}:", line_of(&edited, path));
            let causes = [place.as_str(), path, "outside the project"];
            wait_for_problem(project, &causes);
            assert_error(&project.run(&["validate"]), "invalid", &causes);
            assert_eq!(project.json(&["inspect"]), scene);
            assert_eq!(project.read(MAIN), edited);
        }
    });
}

#[test]
fn a_link_to_a_file_outside_the_project_is_refused() {
    closed_and_served(|project| {
        let (revision, outside) = (project.revision(), typed_layer("World"));
        symlink(project.file_beside("Private.usda", outside.as_bytes()), project.root.join("Scenes/Link.usda"))
            .unwrap();
        wait_for_problem(project, &["Scenes/Link.usda", "outside the project"]);
        assert_eq!(project.revision(), revision);
        assert_eq!(project.read("Scenes/Link.usda"), outside);
    });
}

#[test]
fn prefabs_that_come_to_contain_each_other_through_a_merge_are_reported() {
    let a = Project::empty();
    a.apply(&[add("/World/Egg"), make_prefab("/World/Egg"), add("/World/Hen"), make_prefab("/World/Hen")]);
    let _serving_a = a.serve();
    let b = a.teammate();

    a.apply_to("Prefabs/Hen.usda", &[place("Egg", "/Hen/Inner")]);
    let alone = a.run(&["--scene", "Prefabs/Egg.usda", "prefab", "place", "Hen", "/Egg/Inner"]);
    assert_error(&alone, "refused", &["Egg would contain itself"]);
    b.apply_to("Prefabs/Egg.usda", &[place("Hen", "/Egg/Inner")]);
    let _serving_b = b.serve();
    wait_until_level(&a, &b);

    assert_eq!(a.paths(), ["/World", "/World/Egg", "/World/Egg/Inner", "/World/Hen", "/World/Hen/Inner"]);
    for project in [&a, &b] {
        assert_error(&project.run(&["validate"]), "invalid", &["Prefabs/Egg.usda", "contains itself"]);
        let conflicts = list(&project.json(&["conflicts"])["conflicts"]);
        assert!(!conflicts.is_empty() && conflicts.iter().all(|it| it["kind"] == "cycle"), "{conflicts:?}");
    }
    if has_usd_core() {
        for file in ["Prefabs/Egg.usda", "Prefabs/Hen.usda"] {
            a.wait_for_text(file, "weft:prefab");
        }
        assert_eq!(list(&usd_core("stage.py", &[a.layer().as_path()])).len(), a.paths().len());
    }

    a.json(&["undo"]);
    eventually("B has the undo", || same(b.has("/World/Hen/Inner"), false));
    assert_eq!(b.json(&["validate"])["errors"], json!([]));
    assert_eq!(b.json(&["conflicts"])["conflicts"], json!([]));
}
