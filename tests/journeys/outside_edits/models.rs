//! A model's files, edited under `Assets/`.

use std::{fs, io::Cursor};

use serde_json::json;

use super::{
    assets::{assets, put},
    wait_for_problem,
};
use crate::harness::{Project, eventually, install, json_of, mirrored_model, ops::add, same, textured_model};

const MODEL: &str = "Assets/Sign/Sign.usda";
const TEXTURE: &str = "Assets/Sign/paint.png";
const SIGN: &str = r#"#usda 1.0
(
    metersPerUnit = 1
)
def Mesh "Sign" (prepend apiSchemas = ["MaterialBindingAPI"]) {
    point3f[] points = [(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]
    int[] faceVertexCounts = [4]
    int[] faceVertexIndices = [0, 1, 2, 3]
    texCoord2f[] primvars:st = [(0, 0), (1, 0), (1, 1), (0, 1)] (interpolation = "vertex")
    rel material:binding = </Paint>
}
def Material "Paint" {
    token outputs:surface.connect = </Paint/Surface.outputs:surface>
    def Shader "Surface" {
        uniform token info:id = "UsdPreviewSurface"
        color3f inputs:diffuseColor.connect = </Paint/Image.outputs:rgb>
        token outputs:surface
    }
    def Shader "Image" {
        uniform token info:id = "UsdUVTexture"
        asset inputs:file = @paint.png@
        float3 outputs:rgb
    }
}
"#;
pub(super) const RED: [u8; 3] = [255, 0, 0];
pub(super) const BLUE: [u8; 3] = [0, 0, 255];

pub(super) fn paint(color: [u8; 3]) -> Vec<u8> {
    let mut png = Cursor::new(Vec::new());
    image::RgbImage::from_pixel(2, 2, color.into()).write_to(&mut png, image::ImageFormat::Png).unwrap();
    png.into_inner()
}

fn with_sign() -> Project {
    let project = Project::lit();
    project.file_beside("paint.png", &paint(RED));
    project.json(&["import", &project.file_beside("Sign.usda", SIGN.as_bytes()), "--at", "/World/Sign"]);
    assert_eq!(project.render().texture_colors(), [RED]);
    project
}

#[test]
fn case_14_a_texture_that_is_edited_with_weft_closed_is_taken_in_and_undoes() {
    let project = with_sign();
    let before = project.entity("/World/Sign");
    fs::write(project.root.join(TEXTURE), paint(BLUE)).unwrap();
    assert_eq!(project.render().texture_colors(), [BLUE]);
    assert_eq!((project.entity("/World/Sign"), fs::read(project.root.join(TEXTURE)).unwrap()), (before, paint(BLUE)));

    project.json(&["undo"]);
    assert_eq!(project.render().texture_colors(), [RED]);
    assert_eq!(fs::read(project.root.join(TEXTURE)).unwrap(), paint(RED));
}

#[test]
fn a_model_that_is_saved_over_reaches_a_teammate_once_it_is_whole() {
    let a = with_sign();
    let _serving_a = a.serve();
    let b = a.teammate();
    let _serving_b = b.serve();

    let wider = SIGN.replace("(1, 1, 0)", "(3, 1, 0)");
    a.save(MODEL, &wider[..wider.len() / 2]);
    wait_for_problem(&a, &[MODEL]);
    assert_eq!(a.entity("/World/Sign")["bounds"]["max"], json!([1.0, 1.0, 0.0]));

    // No command runs on A's side, so it is the server that notices the save.
    a.save(MODEL, &wider);
    eventually("B has the new model", || same(b.entity("/World/Sign")["bounds"]["max"][0].as_f64(), Some(3.0)));
    b.wait_for_text(MODEL, "(3, 1, 0)");
}

#[test]
fn a_models_files_stay_as_they_are_until_its_next_version_has_arrived() {
    let a = with_sign();
    let serving_a = a.serve();
    let b = a.teammate();
    let files = || [MODEL, "Assets/Sign/Sign.usda.usda"].map(|file| b.read(file));
    let before = files();

    let wider = SIGN.replace("(1, 1, 0)", "(3, 1, 0)");
    a.save(MODEL, &wider);
    eventually("A has the new model", || same(a.entity("/World/Sign")["bounds"]["max"][0].as_f64(), Some(3.0)));
    let original = a.root.join(format!(".weft/originals/{}", blake3::hash(wider.as_bytes())));
    fs::remove_file(&original).unwrap();
    let serving_b = b.serve();
    eventually("B has the change", || same(b.revision(), a.revision()));
    drop((serving_a, serving_b));
    // With no editor running, a command leaves the files up to date.
    b.apply(&[add("/World/Post")]);
    assert_eq!((files(), &b.status()["missingFiles"]), (before, &json!(1)));

    fs::write(&original, &wider).unwrap();
    let _serving = (a.serve(), b.serve());
    b.wait_for_text(MODEL, "(3, 1, 0)");
    b.wait_for_text("Assets/Sign/Sign.usda.usda", "(3, 1, 0)");
}

#[test]
fn a_texture_that_comes_late_completes_its_model() {
    let project = Project::lit();
    let imported = project.json(&["import", &project.file_beside("Sign.usda", SIGN.as_bytes()), "--at", "/World/Sign"]);
    assert!(imported["warnings"].to_string().contains("paint.png"));
    fs::write(project.root.join("Assets/Paint.PNG"), paint(BLUE)).unwrap();
    assert_eq!(project.render().texture_colors(), [BLUE]);
    assert_eq!(Vec::from_iter(assets(&project).iter().map(|asset| &asset["id"])), [&imported["asset"]]);
}

/// The stand-in for Blender copies the file, so a `.blend` here is a `.glb`.
#[cfg(unix)]
#[test]
fn a_blend_is_exported_each_time_that_it_is_saved_or_says_why_not() {
    const COPY: &str = "#!/bin/sh\nfor last; do case $last in *.blend) from=$last; esac; done; cp \"$from\" \"$last\"";
    let project = Project::empty();
    let blender = project.person.path("blender").display().to_string();
    install(project.file_beside("blender.sh", COPY.as_bytes()).as_ref(), blender.as_ref());
    let status = |blender: &str| json_of(&project.command(&["status"]).env("WEFT_BLENDER", blender).output().unwrap());

    put(&project, "Assets/Hut.blend", &textured_model());
    let problems = status("absent").unwrap()["problems"].to_string();
    assert!(problems.contains("Assets/Hut.blend") && problems.contains("Blender"), "{problems}");

    let mut ids = Vec::new();
    for model in [textured_model(), mirrored_model()] {
        put(&project, "Assets/Hut.blend", &model);
        assert_eq!(status(&blender).unwrap()["problems"], json!([]));
        assert_eq!(fs::read(project.root.join("Assets/Hut.glb")).unwrap(), model);
        ids.extend(assets(&project).iter().map(|asset| asset["id"].clone()));
    }
    assert!(matches!(&ids[..], [first, second] if first == second), "{ids:?}");
}
