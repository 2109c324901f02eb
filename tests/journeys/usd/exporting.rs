//! What another tool draws of a project's own files, and of its `.usdz`.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::harness::{
    Project, assert_close, has_usd_core, list,
    ops::{add, add_with, in_layer, layer, make_prefab, move_to, place, set},
    text, usd_core,
};

/// The entities that show the model. One is a part of an instance that a sublayer defines.
const POSTERS: [&str; 3] = ["/World/Poster", "/World/Stand/Sign", "/World/Second/Sign"];

fn exhibition() -> Project {
    let project = Project::lit();
    project.import_poster();
    project.apply(&[
        set("/World/Poster", "Transform", json!({ "translation": [1, 2, 3], "rotation": [0, 30, 0] })),
        add("/World/Stand"),
        add_with("/World/Stand/Sign", json!({ "MeshAsset": { "asset": "Poster" } })),
        add_with("/World/Stand/Post", json!({ "RenderShape": { "size": [0.2, 5, 0.2] }, "MaterialBinding": {} })),
        make_prefab("/World/Stand"),
        layer("add", "Set dressing"),
        in_layer("Set dressing", place("Stand", "/World/Second")),
        in_layer("Set dressing", move_to("/World/Second", [-9.0, 0.0, 0.0])),
        layer("add", "Draft"),
        in_layer("Draft", add_with("/World/Unwanted", json!({ "MeshAsset": { "asset": "Poster" } }))),
        layer("mute", "Draft"),
    ]);
    project
}

pub(super) fn export(project: &Project) -> PathBuf {
    let exported = project.json(&["export", "--target", "usdz", "-o", "out"]);
    assert_eq!(exported["warnings"], json!([]));
    project.person.path(&text(&exported["entry"]))
}

#[track_caller]
fn assert_same_geometry(found: &Value, expected: &Value) {
    let path = text(&expected["path"]);
    assert_eq!(found["triangles"], expected["triangles"], "{path}");
    for corner in ["min", "max"] {
        assert_close(&found["bounds"][corner], &expected["bounds"][corner], &path);
    }
}

/// Returns the texture of each poster, as usd-core resolves it.
#[track_caller]
fn assert_usd_core_draws_the_posters(project: &Project, file: &Path) -> Vec<String> {
    let report = usd_core("geometry.py", &[file]);
    assert_eq!(report["complaints"], json!([]));
    let meshes = list(&report["meshes"]);
    assert_eq!(meshes.len(), POSTERS.len(), "{report}");
    for (mesh, poster) in meshes.iter().zip(POSTERS) {
        assert!(text(&mesh["path"]).starts_with(poster), "{mesh} is not in {poster}");
        assert_same_geometry(mesh, &project.entity(poster));
        assert_eq!(mesh["hasCoordinates"], true);
    }
    meshes.iter().map(|mesh| text(&mesh["textures"][0])).collect()
}

#[test]
fn usd_core_finds_an_imported_models_geometry_and_texture_in_the_scene() {
    if !has_usd_core() {
        return;
    }
    let project = exhibition();
    for texture in assert_usd_core_draws_the_posters(&project, &project.layer()) {
        assert_eq!(image::image_dimensions(&texture).unwrap(), (64, 64), "{texture}");
    }
}

#[test]
fn usd_core_finds_the_whole_scene_in_an_export_and_no_fault() {
    if !has_usd_core() {
        return;
    }
    let project = exhibition();
    let package = export(&project);
    for texture in assert_usd_core_draws_the_posters(&project, &package) {
        assert!(texture.contains(".usdz["), "{texture:?} is not in the package");
    }
    assert_eq!(usd_core("stage.py", &[package.as_path()]), usd_core("stage.py", &[project.layer().as_path()]));
}

#[test]
fn an_export_imports_to_the_same_triangles_and_box() {
    let (project, other) = (exhibition(), Project::empty());
    let imported = other.json(&["import", export(&project).to_str().unwrap(), "--at", "/World/Back"]);
    assert_eq!(imported["warnings"], json!([]));
    let world = project.entity("/World");
    assert_eq!(world["triangles"], 3 * 2 + 2 * 12);
    assert_same_geometry(&other.entity("/World/Back"), &world);
}
