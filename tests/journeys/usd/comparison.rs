//! Random projects, which usd-core must compose exactly as Weft does. `pixar/compare.py` builds and judges them.

use std::{env, fs, path::Path};

use tempfile::TempDir;

use crate::harness::{executable, has_usd_core, list, robot_files, text, textured_model, usd_core};

/// The single ones have found faults that the first do not.
const USUAL_SEEDS: &str = "0..24,51..52,99..100,104..105,121..122";
/// The generator leaves out an op that is refused, so this makes sure that each of these did happen.
const KINDS: [&str; 26] = [
    "add in a layer",
    "add in a variant",
    "add reference",
    "add payload",
    "add unloaded",
    "set in a layer",
    "set in a variant",
    "remove in a layer",
    "remove in a variant",
    "delete in a layer",
    "delete in a variant",
    "activate",
    "clear",
    "rename",
    "reparent",
    "duplicate",
    "moveOverride",
    "layer move",
    "layer merge",
    "layer mute",
    "prefab apply",
    "prefab revert",
    "prefab unpack",
    "variant select",
    "variant select in a layer",
    "variant select in a variant",
];

#[test]
fn usd_core_composes_random_projects_as_weft_does() {
    if !has_usd_core() {
        return;
    }
    let seeds = env::var("WEFT_SEEDS").unwrap_or_else(|_| USUAL_SEEDS.to_owned());
    // It stays if the test fails, with the project of each seed that did.
    let folder = TempDir::new().unwrap().keep();
    let (poster, block) = (folder.join("Poster.glb"), folder.join("Old block.usda"));
    fs::write(&poster, textured_model()).unwrap();
    fs::write(&block, "#usda 1.0\ndef Cube \"Block\" {}\n").unwrap();
    let (robot, image) = (folder.join("Robot.gltf"), folder.join("Old paint.png"));
    robot_files().iter().for_each(|(name, bytes)| fs::write(folder.join(name), bytes).unwrap());
    image::RgbImage::new(2, 2).save(&image).unwrap();

    let weft = executable("weft");
    let arguments = [&weft, &folder, Path::new(&seeds), &poster, &block, &robot, &image];
    let report = usd_core("compare.py", &arguments);
    let failures: Vec<String> = list(&report["failures"]).iter().map(text).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    fs::remove_dir_all(folder).unwrap();

    if seeds == USUAL_SEEDS {
        for kind in KINDS {
            assert!(report["applied"][kind].is_number(), "no project had a {kind:?}: {}", report["applied"]);
        }
    }
}
