//! A material's file, its image, and the settings beside a model.

use serde_json::{Value, json};

use super::{
    assets::{asset_op, assets, put},
    models::{BLUE, RED, paint},
    problems, wait_for_problem,
};
use crate::harness::{
    Project, eventually, list,
    ops::add_with,
    same,
    usda::{line_of, replace},
};

const IMAGE: &str = "Assets/Coat.png";
const MATERIAL: &str = "Assets/Paint.material";
const WRITTEN: &str = r#"{
  "Material": {
    "color": [1, 1, 0.9],
    "colorMap": "Assets/Coat.png",
    "roughness": 0.9
  }
}
"#;

fn painted() -> Project {
    let project = Project::lit();
    project.json(&["import", &project.file_beside("Coat.png", &paint(RED))]);
    let data = json!({ "roughness": 0.9, "colorMap": "Coat", "color": [1, 1, 0.9] });
    project.apply(&[
        asset_op(json!({ "action": "addMaterial", "name": "Paint", "data": data })),
        add_with("/World/Crate", json!({ "RenderShape": {}, "MaterialBinding": { "material": "Paint" } })),
    ]);
    assert_eq!(project.read(MATERIAL), WRITTEN);
    project
}

fn set_paint(data: Value) -> Value {
    asset_op(json!({ "action": "set", "asset": "Paint", "component": "Material", "data": data }))
}

fn field(project: &Project, name: &str) -> Value {
    assets(project)[1]["components"]["Material"][name].clone()
}

#[test]
fn case_14_a_material_and_its_image_that_are_edited_with_weft_closed_are_taken_in() {
    let project = painted();
    assert_eq!(project.render().texture_colors(), [RED]);
    let edited = replace(WRITTEN, "\"roughness\": 0.9", "\"roughness\": 1");
    put(&project, IMAGE, &paint(BLUE));
    project.save(MATERIAL, &edited);
    assert_eq!((project.render().texture_colors(), field(&project, "roughness")), (vec![BLUE], json!(1)));
    assert_eq!((std::fs::read(project.root.join(IMAGE)).unwrap(), project.read(MATERIAL)), (paint(BLUE), edited));

    project.json(&["undo"]);
    project.json(&["undo"]);
    assert_eq!((project.render().texture_colors(), project.read(MATERIAL)), (vec![RED], WRITTEN.to_owned()));
}

#[test]
fn a_broken_material_is_left_as_it_is_and_then_gives_only_its_difference() {
    let project = painted();
    let _serving = project.serve();
    for (old, new, cause) in [
        ("\"roughness\": 0.9", "\"roughness\": 7", "out of range"),
        ("\"roughness\": 0.9", "\"roughness\" 0.5", "not valid JSON"),
        ("Assets/Coat.png", "Assets/Cot.png", "did you mean \"Assets/Coat.png\""),
    ] {
        let broken = replace(WRITTEN, old, new);
        project.save(MATERIAL, &broken);
        wait_for_problem(&project, &[&format!("{MATERIAL}:{}", line_of(&broken, new)), cause]);
        project.apply(&[set_paint(json!({ "metallic": 1, "color": [0, 0, 0] }))]);
        project.wait_for_text("Assets/Paint.material.usda", "inputs:metallic = 1");
        assert_eq!(project.read(MATERIAL), broken);
    }

    project.save(MATERIAL, &replace(WRITTEN, ",\n    \"roughness\": 0.9", ", \"unlit\": true"));
    project.wait_for_text(MATERIAL, "\"metallic\": 1,\n    \"unlit\": true\n");
    assert_eq!([field(&project, "color"), field(&project, "roughness")], [json!([0, 0, 0]), json!(0.6)]);
    assert_eq!(problems(&project), [""; 0]);
}

#[test]
fn a_field_that_a_teammate_changed_while_the_file_was_being_edited_is_a_conflict() {
    let project = painted();
    let _serving = project.serve();
    let teammate = project.teammate();
    project.save(MATERIAL, "{");
    teammate.apply(&[set_paint(json!({ "roughness": 0.1 }))]);
    teammate.json(&["sync"]);
    eventually("the edit has arrived", || same(field(&project, "roughness"), json!(0.1)));
    project.save(MATERIAL, &replace(WRITTEN, "\"roughness\": 0.9", "\"roughness\": 0.2"));
    eventually("it is listed", || same(list(&project.json(&["conflicts"])["conflicts"]).len(), 1));
}

#[test]
fn another_spelling_of_the_same_material_is_no_change() {
    let project = painted();
    let revision = project.revision();
    let utf16: Vec<u8> = format!("\u{feff}{WRITTEN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for spelling in [format!("\u{feff}{}", WRITTEN.replace('\n', "\r\n")).into_bytes(), utf16] {
        put(&project, MATERIAL, &spelling);
        assert_eq!((project.revision(), problems(&project)), (revision.clone(), vec![]));
        assert_eq!(project.read(MATERIAL), WRITTEN);
    }
}

#[test]
fn a_scale_that_is_typed_beside_a_model_reaches_its_nodes() {
    let (project, settings) = (Project::empty(), "Assets/Robot/Robot.gltf.weft");
    project.import_robot();
    let _serving = project.serve();
    project.save(settings, r#"{"ImportSettings":{"scale":3}}"#);
    project.wait_for_text(settings, "\"scale\": 3\n");
    assert_eq!(project.position("/World/Robot/Base"), [0.0, 3.0, 0.0]);

    project.save(settings, "{}");
    eventually("the empty file has gone", || same(project.root.join(settings).exists(), false));
    assert_eq!(project.position("/World/Robot/Base"), [0.0, 1.0, 0.0]);
}
