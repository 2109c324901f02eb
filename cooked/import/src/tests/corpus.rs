use std::{collections::BTreeMap, fs, path::Path};

use glam::DVec3;
use serde::Deserialize;
use weft_format::Model;

use super::fixture::measure;
use crate::{Sources, cook};

const COMPRESSION: [&str; 2] = ["KHR_draco_mesh_compression", "EXT_meshopt_compression"];

#[derive(Deserialize)]
struct Expected {
    triangles: usize,
    min: Option<DVec3>,
    max: Option<DVec3>,
}

#[test]
fn real_models_have_the_expected_triangles_and_boxes() {
    let repository = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let corpus = repository.join("../shared/corpus");
    let Ok(text) = fs::read_to_string(corpus.join("expected.json")) else {
        println!("skipped: there is no corpus at {}", corpus.display());
        return;
    };
    let mut entries: BTreeMap<String, serde_json::Value> = serde_json::from_str(&text).unwrap();
    entries.retain(|name, _| name.starts_with("gltf/"));
    assert!(!entries.is_empty());
    for (name, entry) in entries {
        match Sources::gather(&corpus.join(&name)).and_then(|sources| cook(&sources)) {
            Ok(cooked) => {
                assert!(cooked.warnings.iter().all(|it| !it.contains("checker")), "{name}: {:?}", cooked.warnings);
                check(&name, &cooked.model, &serde_json::from_value(entry).unwrap());
            }
            Err(error) => assert!(COMPRESSION.iter().any(|it| error.to_string().contains(it)), "{name}: {error}"),
        }
    }
}

fn check(name: &str, model: &Model, expected: &Expected) {
    assert!(Model::decode(&model.encode()).is_ok(), "{name}");
    let (triangles, min, max) = measure(model);
    assert_eq!(triangles, expected.triangles, "{name}");
    for (found, expected) in [(min, expected.min), (max, expected.max)] {
        let Some(expected) = expected else { continue };
        // The reference figures take a rotation such as (0, 0, 0.707, 0.707) as written, and Weft makes it a unit.
        let tolerance = 2e-4 * expected.abs().max_element().max(1.0);
        assert!(expected.abs_diff_eq(found.into(), tolerance), "{name}: {found:?} is not {expected}");
    }
}
