//! Pixar's own library judges the written layer.

use std::{env, process::Command};

use fastrand::Rng;
use serde_json::{Value, json};

use crate::harness::{
    Project, is_there, json_of, numbers,
    ops::{add_with, rename, reparent},
    same_lists, seeded_random, succeeds, text,
};

const ENTITIES: usize = 60;
const MOVES: usize = 12;
/// Several of these are not USD identifiers, or become the same one.
const NAMES: [&str; 18] = [
    "Crate",
    "crate",
    "two words",
    "9lives",
    "Café",
    "木箱",
    "🎲",
    "say \"hi\"",
    "back\\slash",
    "a.b:c",
    "def",
    "@at@",
    "it's",
    " padded ",
    "_",
    "weft_shape",
    "a-b",
    "a_b",
];

fn python() -> Command {
    Command::new(env::var_os("WEFT_TEST_PYTHON").unwrap_or_else(|| "python3".into()))
}

fn random_vector(random: &mut Rng, least: f64, most: f64) -> [f64; 3] {
    std::array::from_fn(|_| least + random.f64() * (most - least))
}

fn random_components(random: &mut Rng) -> Value {
    let translation = random_vector(random, -5.0, 5.0);
    let rotation = random_vector(random, -360.0, 360.0);
    let scale = random_vector(random, 0.5, 2.0).map(|factor| if random.u8(..4) == 0 { -factor } else { factor });
    let shape = random.choice(["box", "sphere", "capsule", "cylinder", "plane"]).unwrap();
    let light = random.choice(["point", "directional", "spot"]).unwrap();
    let mut components = json!({
        "Transform": { "translation": translation, "rotation": rotation, "scale": scale },
        "RenderShape": { "shape": shape, "size": random_vector(random, 0.5, 3.0) },
        "MeshAsset": { "asset": "Poster" },
        "MaterialBinding": {},
        "Light": { "kind": light },
        "Camera": {},
    });
    components.as_object_mut().unwrap().retain(|name, _| name == "Transform" || random.u8(..3) == 0);
    components
}

fn build_random_scene(project: &Project, random: &mut Rng) {
    project.import_poster();
    let (mut paths, mut ops) = (vec!["/World".to_owned()], Vec::new());
    for index in 0..ENTITIES {
        let path = format!("{}/Entity{index}", paths[random.usize(..paths.len())]);
        ops.push(add_with(&path, random_components(random)));
        paths.push(path);
    }
    let applied = project.apply(&ops);
    let ids: Vec<String> = applied["added"].as_array().unwrap().iter().map(text).collect();

    // No entity is an ancestor of an earlier one, before or after these moves, so none of them makes a cycle.
    let mut ops: Vec<Value> = ids.iter().zip(NAMES.iter().cycle()).map(|(id, name)| rename(id, name)).collect();
    for _ in 0..MOVES {
        let index = random.usize(1..ids.len());
        ops.push(reparent(&ids[index], &ids[random.usize(..index)]));
    }
    project.apply(&ops);
}

#[test]
fn usd_core_finds_the_same_paths_and_world_transforms() {
    if !is_there("usd-core", succeeds(python().args(["-c", "import pxr.Usd"]))) {
        return;
    }
    let project = Project::empty();
    build_random_scene(&project, &mut seeded_random());

    let output = python().args(["-c", include_str!("usd_transforms.py")]).arg(project.layer()).output().unwrap();
    let stage = json_of(&output).unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "", "usd-core has warnings");
    assert_eq!(stage["upAxis"], "Y");
    assert_eq!(stage["metersPerUnit"].as_f64(), Some(1.0));

    // The prims without an id hold an entity's shape or material.
    let prims: Vec<&Value> = stage["prims"].as_array().unwrap().iter().filter(|prim| !prim["id"].is_null()).collect();
    let entities = project.entities();
    assert_eq!(entities.len(), ENTITIES + 2);
    let identity = |item: &Value| (text(&item["path"]), text(&item["id"]));
    let written: Vec<_> = prims.iter().copied().map(identity).collect();
    same_lists(&written, &entities.iter().map(identity).collect::<Vec<_>>()).unwrap();

    for (prim, entity) in prims.into_iter().zip(&entities) {
        let (theirs, ours) = (numbers(&prim["matrix"]), numbers(&entity["world"]["matrix"]));
        let agree = theirs.iter().zip(&ours).all(|(one, other)| (one - other).abs() < 1e-6);
        assert!(agree && theirs.len() == ours.len(), "{}: usd-core has {theirs:?}, Weft has {ours:?}", entity["path"]);

        let (kind, components) = (text(&prim["type"]), &entity["components"]);
        if components["Camera"].is_object() {
            assert_eq!(kind, "Camera", "{entity}");
        } else if components["Light"].is_object() {
            assert!(kind.ends_with("Light"), "{entity} is a {kind}");
        }
    }
}
