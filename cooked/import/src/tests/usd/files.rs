use std::{fs, path::Path};

use image::ImageFormat;
use tempfile::{TempDir, tempdir};

use super::{File, assert_drawn, assert_warns, import_files, layer, materials::textured, referring_to, square, zipped};
use crate::{
    Sources, is_model,
    tests::fixture::{cook, picture},
};

fn written(files: &[File]) -> TempDir {
    let folder = tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

fn names(sources: &Sources) -> Vec<&str> {
    sources.files.iter().map(|(name, _)| name.as_str()).collect()
}

#[test]
fn usd_is_known_by_extension() {
    assert!(["a.usd", "a.USDA", "a.usdc", "a.usdz", "a.zip"].iter().all(|name| is_model(Path::new(name))));
}

#[test]
fn paths_count_from_the_highest_folder_that_is_reached() {
    for (path, expected) in [
        ("./parts/Near.usda", ["Root.usda", "parts/Near.usda"]),
        (r"PARTS\near.usda", ["Root.usda", "PARTS/near.usda"]),
        ("../chair/parts/Near.usda", ["chair/Root.usda", "chair/parts/Near.usda"]),
        ("../../shared/Far.usda", ["props/chair/Root.usda", "shared/Far.usda"]),
        ("../Pack.usdz", ["chair/Root.usda", "Pack.usdz"]),
        ("../Pack.usdz[Inner.usda]", ["chair/Root.usda", "Pack.usdz"]),
    ] {
        let folder = written(&[
            ("props/chair/Root.usda", referring_to(path)),
            ("props/chair/parts/Near.usda", square()),
            ("props/Pack.usdz", zipped(&[("Inner.usda", square())])),
            ("shared/Far.usda", square()),
        ]);
        let sources = Sources::gather(&folder.path().join("props/chair/Root.usda")).unwrap();
        assert_eq!(names(&sources), expected);
        drop(folder);
        assert_drawn(&cook(&sources).unwrap(), 2, [0.0; 3], [1.0, 1.0, 0.0]);
    }
}

/// Case 26 of the merge cases.
#[test]
fn textures_are_found_however_they_are_spelled() {
    for (path, file) in [("WOOD.png", "wood.PNG"), (r".\Maps\Wood.png", "maps/wood.png")] {
        let files = [("Root.usda", textured(path)), (file, picture(ImageFormat::Png))];
        let gathered = Sources::gather(&written(&files).path().join("Root.usda")).unwrap();
        for cooked in [cook(&gathered).unwrap(), import_files(&[("Root.usdz", zipped(&files))])] {
            assert!(cooked.warnings.is_empty(), "{path}: {:?}", cooked.warnings);
            assert_eq!(cooked.model.images[0].rgba[..4], [255, 0, 0, 255]);
        }
    }
}

#[test]
fn all_variants_are_gathered_but_only_layers_and_images() {
    let root = layer(
        r#"def "Model" (variantSets = "kit") {
            asset inputs:notes = @Notes.txt@
            variantSet "kit" = { "full" (payload = @Full.usda@) {} }
        }"#,
    );
    let others = [("Full.usda", textured("Wood.png")), ("Wood.png", Vec::new()), ("Notes.txt", Vec::new())];
    let folder = written(&[vec![("Root.usda", root)], others.to_vec()].concat());
    let sources = Sources::gather(&folder.path().join("Root.usda")).unwrap();
    assert_eq!(names(&sources), ["Root.usda", "Full.usda", "Wood.png"]);
}

#[test]
fn a_layer_that_cannot_be_had_is_named() {
    let elsewhere = written(&[("Square.usda", square())]);
    let absolute = elsewhere.path().join("Square.usda").display().to_string();
    let url = format!("file://{absolute}");
    for (path, cause) in [("../Gone.usda", "is missing"), (absolute.as_str(), "never"), (url.as_str(), "never")] {
        let folder = written(&[("chair/Root.usda", referring_to(path))]);
        let sources = Sources::gather(&folder.path().join("chair/Root.usda")).unwrap();
        assert_eq!(names(&sources), ["Root.usda"]);
        let cooked = cook(&sources).unwrap();
        assert!(cooked.model.meshes.is_empty());
        assert_warns(&cooked, &format!("{path:?}"));
        assert_warns(&cooked, cause);
    }
}

#[test]
fn a_boundary_holds() {
    let folder = written(&[
        ("game/Scenes/Inside.usda", referring_to("../Square.usda")),
        ("game/Scenes/Outside.usda", referring_to("../../Square.usda")),
        ("game/Square.usda", square()),
        ("Square.usda", square()),
    ]);
    let gather = |name: &str| Sources::gather_within(&folder.path().join(name), &folder.path().join("game"));
    assert_eq!(names(&gather("game/Scenes/Inside.usda").unwrap()), ["Scenes/Inside.usda", "Square.usda"]);
    for name in ["game/Scenes/Outside.usda", "Square.usda"] {
        assert!(gather(name).unwrap_err().to_string().contains("Square.usda\" is outside"), "{name}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_cannot_pass_off_another_file_as_a_texture() {
    let folder = written(&[("game/Root.usda", textured("Wood.png")), ("Diary.txt", Vec::new())]);
    let game = folder.path().join("game");
    std::os::unix::fs::symlink("../Diary.txt", game.join("Wood.png")).unwrap();
    assert_eq!(names(&Sources::gather(&game.join("Root.usda")).unwrap()), ["Root.usda"]);
    assert!(Sources::gather_within(&game.join("Root.usda"), &game).is_err());
}

#[test]
fn a_package_opens_at_its_first_layer() {
    let package = zipped(&[
        ("Scenes/Main.usda", referring_to("../Prefabs/柱.usda")),
        ("Prefabs/柱.usda", referring_to("../Assets/Tile.glb.usda")),
        ("Assets/Tile.glb.usda", square()),
    ]);
    let cooked = import_files(&[("Game.usdz", package)]);
    assert_drawn(&cooked, 2, [0.0; 3], [1.0, 1.0, 0.0]);
    assert!(cooked.warnings.is_empty(), "{:?}", cooked.warnings);
}

#[test]
fn a_zipped_tree_opens_at_the_highest_layer_that_nothing_refers_to() {
    let tree = zipped(&[
        ("Part.usda", layer(r#"def Mesh "Model" { $SQUARE } def Cube "Extra" {}"#)),
        ("__MACOSX/._Part.usda", Vec::new()),
        ("drafts/old/Cube.usda", layer(r#"def Cube "Model" {}"#)),
        ("scenes/Root.usda", referring_to("../Part.usda")),
    ]);
    let cooked = import_files(&[("Tree.zip", tree)]);
    assert_drawn(&cooked, 2, [0.0; 3], [1.0, 1.0, 0.0]);
    assert_warns(&cooked, "only Tree.zip/scenes/Root.usda is imported");
}
