//! What another tool draws of a model's nodes, and of material assets.

use std::{fs, io::Cursor, path::Path};

use image::{ImageFormat, RgbImage};
use serde_json::{Value, json};

use super::exporting::export;
use crate::harness::{
    Project, assert_close, has_usd_core, list,
    ops::{add_with, move_to, set},
    text, usd_core,
};

const BASE: &str = "/World/Robot/Base";
const ARM: &str = "/World/Robot/Base/Left_arm";
const CAPE: &str = "/World/Robot/Cape";

#[track_caller]
fn meshes(file: &Path) -> Vec<Value> {
    let report = usd_core("geometry.py", &[file]);
    assert_eq!(report["complaints"], json!([]));
    list(&report["meshes"])
}

/// The one mesh that an entity draws by itself.
#[track_caller]
fn mesh_of<'a>(meshes: &'a [Value], entity: &str) -> &'a Value {
    let is_own = |mesh: &&Value| text(&mesh["path"]).starts_with(&format!("{entity}/weft_model_"));
    let [mesh] = meshes.iter().filter(is_own).collect::<Vec<_>>()[..] else { panic!("{entity} in {meshes:?}") };
    mesh
}

#[test]
fn usd_core_finds_each_node_once_and_where_weft_draws_it() {
    if !has_usd_core() {
        return;
    }
    let project = Project::empty();
    project.import_robot();
    project.apply(&[
        set("/World/Robot", "Transform", json!({ "translation": [1, 2, 3], "rotation": [0, 30, 0] })),
        add_with("/World/Lost", json!({ "MeshAsset": { "asset": "Robot", "node": "No such node" } })),
        add_with("/World/Spare", json!({ "MeshAsset": { "asset": "Robot", "node": "Left arm" } })),
        add_with("/World/Whole", json!({ "MeshAsset": { "asset": "Robot" } })),
    ]);
    let assert_agrees = |file: &Path, entities: &[&str]| {
        let meshes = meshes(file);
        assert_eq!(meshes.len(), 3 + 1 + 3, "{meshes:?}");
        for entity in entities {
            for corner in ["min", "max"] {
                assert_close(
                    &mesh_of(&meshes, entity)["bounds"][corner],
                    &project.entity(entity)["bounds"][corner],
                    entity,
                );
            }
        }
    };
    assert_agrees(&project.layer(), &[ARM, CAPE, "/World/Spare"]);

    // A skin stays at rest in other tools, so the cape does not follow the arm.
    project.apply(&[move_to(ARM, [0.0, 7.0, 0.0]), set(BASE, "Transform", json!({ "scale": [2, 2, 2] }))]);
    assert_agrees(&project.layer(), &[ARM]);
    assert_agrees(&export(&project), &[ARM]);
}

#[test]
fn a_model_that_has_not_arrived_draws_nothing_and_usd_core_has_no_complaint() {
    if !has_usd_core() {
        return;
    }
    let project = Project::empty();
    project.import_robot();
    for folder in [".weft/originals", ".weft/cache", "Assets"] {
        fs::remove_dir_all(project.root.join(folder)).unwrap();
    }
    assert_eq!(project.status()["missingFiles"], 2);
    project.apply(&[move_to(ARM, [0.0, 7.0, 0.0])]);
    assert_eq!(meshes(&project.layer()), [] as [Value; 0]);
}

#[test]
fn a_material_shows_on_the_nodes_that_inherit_it_and_is_exported_with_its_image() {
    if !has_usd_core() {
        return;
    }
    let project = Project::empty();
    project.import_robot();
    let mut ops = Vec::new();
    for (name, format, entity) in [("Rust", ImageFormat::Png, "/World/Robot"), ("Gold", ImageFormat::WebP, ARM)] {
        let (mut bytes, file) = (Cursor::new(Vec::new()), format!("{name}.{}", format.extensions_str()[0]));
        RgbImage::new(2, 2).write_to(&mut bytes, format).unwrap();
        project.json(&["import", &project.file_beside(&file, bytes.get_ref())]);
        let data = json!({ "colorMap": file });
        ops.push(json!({ "op": "asset", "action": "addMaterial", "name": name, "folder": "Looks", "data": data }));
        ops.push(set(entity, "MaterialBinding", json!({ "material": name })));
    }
    project.apply(&ops);

    let assert_textures = |file: &Path, endings: [&str; 3]| {
        let meshes = meshes(file);
        for (entity, ending) in [BASE, CAPE, ARM].into_iter().zip(endings) {
            let texture = text(&mesh_of(&meshes, entity)["textures"][0]).replace('\\', "/");
            assert!(texture.ends_with(ending), "{entity} has {texture:?}");
        }
    };
    assert_textures(&project.layer(), ["/Assets/Rust.png", "/Assets/Rust.png", "/Assets/Gold.webp"]);
    assert_textures(&export(&project), ["[Assets/Rust.png]", "[Assets/Rust.png]", "[Assets/Gold.webp.textures/0.png]"]);
}
