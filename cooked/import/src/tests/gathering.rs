use std::{
    fs,
    path::{Path, PathBuf},
};

use image::ImageFormat;
use serde_json::json;
use tempfile::tempdir;

use super::fixture::{Fixture, cook, picture};
use crate::{Sources, is_model, roots};

/// Writes a model that refers to its buffer as `uri`, and the buffer itself at `file`. Its texture is missing.
fn write_model(folder: &Path, uri: &str, file: &str) -> PathBuf {
    let mut fixture = Fixture::textured(json!({ "uri": "Gone.png" }));
    fixture.json["buffers"][0]["uri"] = json!(uri);
    let (model, buffer) = (folder.join("model/Tree.GLTF"), folder.join(file));
    for (path, bytes) in [(&model, format!("\u{feff}{}", fixture.json).into_bytes()), (&buffer, fixture.binary)] {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    model
}

#[test]
fn references_are_found_however_they_are_spelled() {
    for (uri, file, gathered) in [
        ("old%20oak.bin", "model/old oak.bin", "old oak.bin"),
        ("old oak.bin", "model/old oak.bin", "old oak.bin"),
        ("old%20oak.bin", "model/old%20oak.bin", "old%20oak.bin"),
        (r".\data\..\data\oak.bin", "model/data/oak.bin", "data/oak.bin"),
        ("Data/OAK.bin", "model/data/oak.bin", "Data/OAK.bin"),
    ] {
        let folder = tempdir().unwrap();
        let sources = Sources::gather(&write_model(folder.path(), uri, file)).unwrap();
        let names: Vec<&str> = sources.files.iter().map(|(name, _)| name.as_str()).collect();
        assert_eq!(names, ["Tree.GLTF", gathered]);
        assert_eq!(cook(&sources).unwrap().model.meshes.len(), 1);
    }
}

/// Writes a model that refers to its texture as `uri`, and the texture itself at `file`.
fn write_textured(folder: &Path, uri: &str, file: &str) -> PathBuf {
    let (model, texture) = (folder.join("Tree.glb"), folder.join(file));
    fs::create_dir_all(texture.parent().unwrap()).unwrap();
    fs::write(texture, picture(ImageFormat::Png)).unwrap();
    fs::write(&model, Fixture::textured(json!({ "uri": uri })).glb()).unwrap();
    model
}

#[test]
fn case_26_a_texture_is_found_in_another_letter_case_or_with_backslashes() {
    for uri in ["Textures/BARK.PNG", r"textures\bark.png", r".\TEXTURES\Bark.png", "Textures%5Cbark.png"] {
        let folder = tempdir().unwrap();
        let sources = Sources::gather(&write_textured(folder.path(), uri, "textures/bark.png")).unwrap();
        // A peer has only the gathered files.
        drop(folder);
        let cooked = cook(&sources).unwrap();
        assert_eq!((cooked.warnings, cooked.model.images[0].width), (vec![], 2), "{uri}");
    }
}

#[test]
fn an_image_is_a_root_unless_a_model_uses_it() {
    let folder = tempdir().unwrap();
    let model = write_textured(folder.path(), "bark.png", "bark.png");
    let [bark, sky, blend, notes] = ["bark.png", "Sky.JPG", "Hut.blend", "notes.txt"].map(|it| folder.path().join(it));
    fs::write(&sky, picture(ImageFormat::Jpeg)).unwrap();
    let files = vec![notes, bark.clone(), model.clone(), sky.clone(), blend.clone()];
    assert_eq!(roots(files).unwrap(), [model, sky.clone(), blend]);
    assert_eq!(roots(vec![bark.clone(), sky.clone()]).unwrap(), [bark, sky]);
}

#[test]
fn a_folder_stands_for_the_assets_under_it() {
    let folder = tempdir().unwrap();
    let chosen = || roots(vec![folder.path().to_owned()]);
    fs::write(folder.path().join("._Sky.png"), "a resource fork").unwrap();
    fs::write(folder.path().join("notes.txt"), "").unwrap();
    assert!(chosen().unwrap_err().to_string().contains("no model, image, sound or font"));

    let (model, sky) = (write_model(folder.path(), "oak.bin", "model/oak.bin"), folder.path().join("Sky.png"));
    fs::write(&sky, picture(ImageFormat::Png)).unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink(folder.path(), folder.path().join("loop")).unwrap();
    assert_eq!(chosen().unwrap(), [sky, model]);
}

#[test]
fn nothing_outside_the_folder_is_read() {
    let folder = tempdir().unwrap();
    let absolute = folder.path().join("oak.bin").display().to_string();
    for uri in ["../oak.bin", "%2E%2E%2Foak.bin", r"..\oak.bin", &absolute, &format!("file://{absolute}")] {
        let error = Sources::gather(&write_model(folder.path(), uri, "oak.bin")).unwrap_err();
        assert!(error.to_string().contains("outside the model's folder"), "{error}");
    }
}

#[cfg(unix)]
#[test]
fn links_out_and_special_files_are_refused() {
    let folder = tempdir().unwrap();
    let model = write_model(folder.path(), "link.bin", "oak.bin");
    std::os::unix::fs::symlink("../oak.bin", model.with_file_name("link.bin")).unwrap();
    assert!(Sources::gather(&model).unwrap_err().to_string().contains("outside the model's folder"));

    let model = write_model(folder.path(), "socket", "oak.bin");
    let _socket = std::os::unix::net::UnixListener::bind(model.with_file_name("socket")).unwrap();
    assert!(Sources::gather(&model).unwrap_err().to_string().contains("not a regular file"));
}

#[test]
fn models_are_known_by_extension() {
    assert!(is_model(Path::new("Crate.GLB")) && is_model(Path::new("Crate.gltf")));
    assert!(is_model(Path::new("Crate.FBX")) && is_model(Path::new("Crate.obj")));
    assert!(!is_model(Path::new("Crate.mtl")) && !is_model(Path::new("Crate.blend")));
    assert!(Sources::gather(Path::new("Crate.max")).unwrap_err().to_string().contains(".gltf or .glb"));
}
