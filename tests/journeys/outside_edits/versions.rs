//! Telling an edit from a stale buffer, and a half-done edit from a whole one.

use serde_json::{Value, json};

use super::{LAMP, LIGHTING, furnished};
use crate::harness::{
    MAIN, Project, list,
    ops::{add, move_to},
    text,
    usda::{insert, remove, replace},
};

/// A's project and its root layer as it was, after a teammate's edit has arrived and A's server has stopped.
fn after_teammate(ops: &[Value]) -> (Project, String) {
    let a = furnished();
    let serving = a.serve();
    let (b, buffer) = (a.teammate(), a.read(MAIN));
    b.apply(ops);
    b.json(&["sync"]);
    serving.stop();
    assert_ne!(a.read(MAIN), buffer);
    (a, buffer)
}

fn conflicts(project: &Project) -> Vec<String> {
    list(&project.json(&["conflicts"])["conflicts"]).iter().map(|conflict| text(&conflict["kind"])).collect()
}

#[test]
fn a_teammates_work_can_be_taken_back_by_hand_in_a_fresh_file() {
    let (a, _) = after_teammate(&[move_to("/World/Shelf", [8.0, 0.0, 0.0]), add("/World/FromB")]);
    a.edit(MAIN, |layer| remove(&replace(layer, "(8, 0, 0)", "(4, 0, 0)"), "FromB"));
    assert_eq!((a.position("/World/Shelf"), a.has("/World/FromB")), (vec![4.0, 0.0, 0.0], false));
    assert_eq!(conflicts(&a), [""; 0]);
}

#[test]
fn a_stale_buffer_that_changes_the_field_that_a_teammate_did_is_a_conflict() {
    let (a, buffer) = after_teammate(&[move_to("/World/Shelf", [8.0, 0.0, 0.0])]);
    a.save(MAIN, &replace(&buffer, "(4, 0, 0)", "(6, 0, 0)"));
    assert_eq!((a.position("/World/Shelf"), conflicts(&a)), (vec![6.0, 0.0, 0.0], vec!["value".to_owned()]));
}

#[test]
fn a_stale_buffer_that_deletes_what_a_teammate_added_to_is_a_conflict() {
    let (a, buffer) = after_teammate(&[add("/World/Shelf/Vase")]);
    a.save(MAIN, &remove(&buffer, "Shelf"));
    assert_eq!((a.has("/World/Shelf"), conflicts(&a)), (false, vec!["orphan".to_owned()]));
}

#[test]
fn an_older_version_takes_back_outside_edits_and_no_other_work() {
    let project = furnished();
    let original = project.read(MAIN);
    for (old, new) in [("(1, 2, 3)", "(7, 2, 3)"), ("(4, 0, 0)", "(8, 0, 0)")] {
        project.edit(MAIN, |layer| replace(layer, old, new));
        project.status();
    }
    project.save(MAIN, &original);
    assert_eq!([project.position("/World/Crate")[0], project.position("/World/Shelf")[0]], [1.0, 4.0]);

    project.apply(&[add("/World/Vase")]);
    project.save(MAIN, &original);
    assert!(project.has("/World/Vase"));
    super::wait_for_problem(&project, &[MAIN, "stale buffer"]);
}

#[test]
fn an_edit_that_is_mended_after_a_switch_goes_to_the_workspace_that_it_was_made_in() {
    let project = furnished();
    project.json(&["workspace", "new", "other"]);
    let edited = replace(&project.read(MAIN), "(1, 2, 3)", "(7, 2, 3)");
    project.save(MAIN, &replace(&edited, "(7, 2, 3)", "(7, 2, 3"));
    project.json(&["workspace", "switch", "other"]);
    project.save(MAIN, &edited);
    assert_eq!(project.position("/World/Crate"), [1.0, 2.0, 3.0]);
    project.json(&["workspace", "switch", "main"]);
    assert_eq!(project.position("/World/Crate"), [7.0, 2.0, 3.0]);
}

#[test]
fn a_sublayer_is_muted_when_it_is_taken_off_the_list_and_keeps_its_entities_when_it_is_renamed() {
    let project = furnished();
    let (listed, sun) = (project.read(MAIN), project.entity("/World/Sun")["id"].clone());
    project.save(MAIN, &replace(&listed, "@./Layers/Lighting.usda@", "@./Layers/Gone.usda@ (offset = 10)"));
    assert!(!project.has("/World/Sun") && project.read(LIGHTING).contains("Sun"));
    assert!(project.read(MAIN).contains("offset = 10"));

    project.edit(MAIN, |layer| replace(layer, "subLayers = [", "subLayers = [@./Layers/Lighting.usda@, "));
    assert!(project.has("/World/Sun"));
    std::fs::rename(project.root.join(LIGHTING), project.root.join("Scenes/Layers/Sky.usda")).unwrap();
    project.edit(MAIN, |layer| replace(layer, "Lighting", "Sky"));
    assert_eq!(project.entity("/World/Sun")["id"], sun);
    assert_eq!(project.json(&["layer", "list"])["layers"][1]["name"], "Sky");
}

#[test]
fn a_prefab_that_ends_before_its_root_layer_is_left_alone() {
    let project = furnished();
    project.json(&["variant", "add", "Lamp", "Mood", "Dim"]);
    let half = project.read(LAMP).split("class ").next().unwrap().to_owned();
    project.save(LAMP, &half);
    assert!(project.has("/World/Lamp/Bulb"));
    assert_eq!((project.read(LAMP), project.run(&["validate"]).status.code()), (half, Some(1)));
}

#[test]
fn a_model_that_arrives_with_the_layer_that_names_it_is_imported() {
    let (upstream, project) = (furnished(), Project::empty());
    let asset = text(&upstream.import_poster()["path"]);
    std::fs::create_dir_all(project.root.join("Assets")).unwrap();
    std::fs::copy(upstream.root.join(&asset), project.root.join(&asset)).unwrap();
    let poster = format!("def \"Poster\" {{\ncustom string weft:MeshAsset:asset = \"{asset}\"\n}}");
    project.edit(MAIN, |layer| insert(layer, "World", &poster));
    assert_eq!(project.entity("/World/Poster")["triangles"], 2);
}

#[test]
fn a_prefab_typed_with_variants_and_placed_by_an_absolute_path_composes() {
    let project = furnished();
    let door = r#"#usda 1.0
def Xform "Door" (
    variants = { string paint = "plain" }
    prepend variantSets = "paint"
) {
    def Cube "Panel" {}
    variantSet "paint" = {
        "plain" {}
        "red" {
            over "Panel" {
                color3f[] primvars:displayColor = [(1, 0, 0)]
                double size = 5
            }
        }
    }
}
"#;
    project.save("Prefabs/Door.usda", door);
    let file = project.root.canonicalize().unwrap().join("Prefabs/Door.usda");
    let instance =
        format!("def \"D\" (\nreferences = @{}@\nvariants = {{ string paint = \"red\" }}\n) {{}}", file.display());
    project.edit(MAIN, |layer| insert(layer, "Shelf", &instance));
    let shape = &project.entity("/World/Shelf/D/Panel")["components"]["RenderShape"];
    assert_eq!([&shape["color"], &shape["size"]], [&json!([1, 0, 0]), &json!([5, 5, 5])]);
}
