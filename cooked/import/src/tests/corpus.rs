use std::{
    collections::BTreeMap,
    fs,
    io::{Write, stderr},
    path::{Path, PathBuf},
};

use glam::{DVec3, Vec4};
use serde::Deserialize;
use weft_format::Model;

use super::fixture::{cook, measure};
use crate::{ImportError, Sources, cook::Cooked, error::Problem};

#[derive(Deserialize)]
struct Expected {
    triangles: usize,
    animations: Option<usize>,
    min: Option<DVec3>,
    max: Option<DVec3>,
}

#[test]
fn real_models_have_the_expected_triangles_clips_and_boxes() {
    let Some(corpus) = corpus() else { return };
    let outcomes = expectations(&corpus, &[".gltf", ".glb"]).into_iter().map(|(name, expected)| {
        let outcome = import(&corpus.join(&name)).map_err(|error| error.to_string()).and_then(|cooked| {
            let stand_in = cooked.warnings.iter().find(|warning| warning.contains("checker"));
            stand_in.cloned().map_or_else(|| check(&cooked.model, &expected), Err)
        });
        (name, outcome)
    });
    assert_all_pass(outcomes);
}

/// This model's tangents are Blender's, and some of its UVs are mirrored.
#[test]
fn generated_tangents_agree_with_a_modelling_tool() {
    let Some(corpus) = corpus() else { return };
    let path = corpus.join("gltf/NormalTangentMirrorTest/glTF-Binary/NormalTangentMirrorTest.glb");
    let mut sources = Sources::gather(&path).unwrap();
    let own = cook(&sources).unwrap().model;
    let bytes = &mut sources.files[0].1;
    let name = bytes.windows(9).position(|window| window == b"\"TANGENT\"").unwrap();
    bytes[name + 1] = b'_';
    let generated = cook(&sources).unwrap().model;

    let (own, generated) = (&own.meshes[0], &generated.meshes[0]);
    assert!(!generated.tangents.is_empty());
    for (position, tangent) in generated.positions.iter().zip(&generated.tangents) {
        let mut namesakes = own.positions.iter().zip(&own.tangents).filter(|(other, _)| *other == position);
        let agrees = |other: &[f32; 4]| Vec4::from_array(*other).abs_diff_eq(Vec4::from_array(*tangent), 0.1);
        assert!(namesakes.any(|(_, other)| agrees(other)), "{tangent:?} at {position}");
    }
}

#[test]
fn real_usd_has_the_expected_triangles_and_boxes() {
    let Some(corpus) = corpus() else { return };
    let outcomes = expectations(&corpus, &[".usd", ".usda", ".usdc", ".usdz"]).into_iter().map(|(name, expected)| {
        let outcome = import(&corpus.join(&name)).map_err(|error| error.to_string()).and_then(|cooked| {
            let missing = cooked.warnings.iter().find(|warning| warning.contains("is missing"));
            missing.cloned().map_or_else(|| check(&cooked.model, &expected), Err)
        });
        (name, outcome)
    });
    assert_all_pass(outcomes);
}

#[test]
fn every_usd_root_imports_or_is_refused_with_its_cause() {
    let Some(corpus) = corpus() else { return };
    let roots = fs::read_to_string(corpus.join("usd/ROOTS.txt")).unwrap();
    let outcomes = roots.lines().filter_map(|line| line.split_once('\t')).map(|(name, _)| {
        let outcome = match import(&corpus.join("usd").join(name)) {
            Ok(_) => Ok(()),
            Err(error) if error.to_string().ends_with(&Problem::Panicked.to_string()) => Err(error.to_string()),
            Err(error) => {
                println!("refused {name}: {error}");
                Ok(())
            }
        };
        (name.to_owned(), outcome)
    });
    assert_all_pass(outcomes);
}

fn corpus() -> Option<PathBuf> {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus");
    if !corpus.join("expected.json").exists() {
        writeln!(stderr(), "skipped: there is no corpus at {}", corpus.display()).unwrap();
        return None;
    }
    Some(corpus)
}

fn expectations(corpus: &Path, endings: &[&str]) -> Vec<(String, Expected)> {
    let text = fs::read_to_string(corpus.join("expected.json")).unwrap();
    let mut entries: BTreeMap<String, serde_json::Value> = serde_json::from_str(&text).unwrap();
    entries.retain(|name, _| endings.iter().any(|ending| name.ends_with(ending)));
    assert!(!entries.is_empty());
    entries.into_iter().map(|(name, entry)| (name, serde_json::from_value(entry).unwrap())).collect()
}

fn import(path: &Path) -> Result<Cooked, ImportError> {
    cook(&Sources::gather(path)?)
}

fn assert_all_pass(outcomes: impl Iterator<Item = (String, Result<(), String>)>) {
    let failures: Vec<String> =
        outcomes.filter_map(|(name, outcome)| outcome.err().map(|cause| format!("{name}: {cause}"))).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn check(model: &Model, expected: &Expected) -> Result<(), String> {
    if model.placements().is_empty() {
        return Err("nothing is drawn".to_owned());
    }
    let (triangles, min, max) = measure(model);
    if triangles != expected.triangles {
        return Err(format!("{triangles} triangles are not {}", expected.triangles));
    }
    if let Some(animations) = expected.animations.filter(|&animations| animations != model.clips.len()) {
        return Err(format!("{} clips are not {animations}", model.clips.len()));
    }
    for (found, expected) in [(min, expected.min), (max, expected.max)] {
        let Some(expected) = expected else { continue };
        // The reference figures take a rotation such as (0, 0, 0.707, 0.707) as written, and Weft makes it a unit.
        let tolerance = 2e-4 * expected.abs().max_element().max(1.0);
        if !expected.abs_diff_eq(found.into(), tolerance) {
            return Err(format!("{found:?} is not {expected}"));
        }
    }
    Ok(())
}
