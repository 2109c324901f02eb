//! `weft import` of USD.

use std::fs;

use serde_json::{Value, json};

use crate::harness::{Project, assert_close, assert_error, corpus, list, text};

/// Imports a layer that has these metadata and prims, and returns the entity that shows it.
#[track_caller]
fn import(project: &Project, name: &str, metadata: &str, prims: &str) -> Value {
    let layer = format!("#usda 1.0\n(\n{metadata}\n)\n{prims}\n");
    let (file, path) = (project.file_beside(&format!("{name}.usda"), layer.as_bytes()), format!("/World/{name}"));
    assert_eq!(project.json(&["import", &file, "--at", &path])["warnings"], json!([]));
    project.entity(&path)
}

const CENTIMETRES_Z_UP: &str = "metersPerUnit = 0.01\nupAxis = \"Z\"";

fn cube(size: f64, [x, y, z]: [f64; 3]) -> String {
    format!(
        r#"def Cube "Block" {{
            double size = {size}
            double3 xformOp:translate = ({x}, {y}, {z})
            uniform token[] xformOpOrder = ["xformOp:translate"]
        }}"#
    )
}

#[test]
fn case_25_a_cube_in_centimetres_with_z_up_is_the_same_as_in_metres_with_y_up() {
    let project = Project::empty();
    let cubes = [
        import(&project, "Metres", "metersPerUnit = 1\nupAxis = \"Y\"", &cube(1.0, [1.0, 3.0, -2.0])),
        import(&project, "Centimetres", CENTIMETRES_Z_UP, &cube(100.0, [100.0, 200.0, 300.0])),
    ];
    for entity in cubes {
        let path = text(&entity["path"]);
        assert_eq!(entity["triangles"], 12, "{path}");
        assert_close(&entity["bounds"]["min"], &json!([0.5, 2.5, -2.5]), &path);
        assert_close(&entity["bounds"]["max"], &json!([1.5, 3.5, -1.5]), &path);
    }
}

#[test]
fn a_layers_lights_and_cameras_become_entities() {
    const RIG: &str = r#"def Xform "Rig" {
        double3 xformOp:translate = (100, 200, 300)
        uniform token[] xformOpOrder = ["xformOp:translate"]
        def Cube "Prop" {}
        def DistantLight "Sun" {
            color3f inputs:color = (1, 0.5, 0.25)
        }
        def SphereLight "Spot" (prepend apiSchemas = ["ShapingAPI"]) {
            float inputs:shaping:cone:angle = 20
        }
        def Camera "Eye" {
            float focalLength = 10
            float verticalAperture = 20
            float2 clippingRange = (50, 20000)
        }
    }"#;
    let project = Project::empty();
    import(&project, "Set", CENTIMETRES_Z_UP, RIG);
    assert_eq!(project.paths()[2..], ["Rig", "Rig/Prop", "Sun", "Spot", "Eye"].map(|it| format!("/World/Set/{it}")));

    let [sun, spot, eye] = ["Sun", "Spot", "Eye"].map(|name| project.entity(&format!("/World/Set/{name}")));
    assert_eq!(sun["components"]["Light"]["kind"], "directional");
    assert_close(&sun["components"]["Light"]["color"], &json!([1, 0.5, 0.25]), "the sun's colour");
    assert_eq!(spot["components"]["Light"]["kind"], "spot");
    assert_close(&spot["components"]["Light"]["angle"], &json!(20), "the spot's cone");
    let camera = &eye["components"]["Camera"];
    assert_close(&json!([camera["fov"], camera["near"], camera["far"]]), &json!([90, 0.5, 200]), "the lens");

    // Each looks down, as -Z did in the file.
    let pose = json!([[1, 0, 0], [0, 0, -1], [0, 1, 0], [1, 3, -2]]);
    for entity in [&sun, &spot, &eye] {
        assert_close(&entity["world"]["matrix"], &pose, &text(&entity["path"]));
    }
}

#[test]
fn a_reference_to_a_missing_file_is_a_warning_that_names_it() {
    let project = Project::empty();
    let layer = "#usda 1.0\ndef Cube \"Block\" {}\ndef \"Ghost\" (references = @./Ghost.usda@) {}\n";
    let imported =
        project.json(&["import", &project.file_beside("Room.usda", layer.as_bytes()), "--at", "/World/Room"]);
    assert!(list(&imported["warnings"]).iter().any(|warning| text(warning).contains("Ghost.usda")), "{imported}");
    assert_eq!(project.entity("/World/Room")["triangles"], 12);
}

#[test]
fn a_layer_that_does_not_parse_is_refused_with_its_line_and_leaves_no_trace() {
    let project = Project::empty();
    let (revision, files) = (project.revision(), project.visible_files());
    let file = project.file_beside("Room.usda", b"#usda 1.0\ndef Cube \"Block\"\n{\n    double size = = 2\n}\n");
    assert_error(&project.run(&["import", &file, "--at", "/World/Room"]), "bad_asset", &["Room.usda:4"]);
    assert_eq!(project.revision(), revision);
    assert_eq!(project.visible_files(), files);
}

#[test]
fn real_usd_has_the_triangles_and_the_box_that_usd_core_finds() {
    let Some(corpus) = corpus() else { return };
    let expected: Value = serde_json::from_slice(&fs::read(corpus.join("expected.json")).unwrap()).unwrap();
    let entries: Vec<_> = expected.as_object().unwrap().iter().filter(|(name, _)| name.starts_with("usd/")).collect();
    assert!(!entries.is_empty());
    for (name, figures) in entries {
        let project = Project::empty();
        project.json(&["import", corpus.join(name).to_str().unwrap(), "--at", "/World/Model"]);
        let model = project.entity("/World/Model");
        assert_eq!(model["triangles"], figures["triangles"], "{name}");
        for corner in ["min", "max"] {
            assert_close(&model["bounds"][corner], &figures[corner], name);
        }
    }
}
