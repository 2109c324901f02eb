//! Layers, assets, scripts and settings that are edited by other tools, whether or not Weft is running.

mod assets;
mod by_hand;
mod git;
mod materials;
mod models;
mod references;
mod saving;
mod scripts;
mod settings;
mod teammates;
mod versions;

use serde_json::json;

use crate::harness::{
    Project, eventually, list,
    ops::{add, add_with, in_layer, layer, make_prefab},
    text,
};

const LIGHTING: &str = "Scenes/Layers/Lighting.usda";
const LAMP: &str = "Prefabs/Lamp.usda";
/// A prim as someone would type it, with no id.
const BALL: &str = r#"def Sphere "Ball" {
    double radius = 2
    double3 xformOp:translate = (0, 7, 0)
    uniform token[] xformOpOrder = ["xformOp:translate"]
}"#;

/// The crate and the shelf are in the root layer, the bulb is in [`LAMP`], and the sun is in [`LIGHTING`].
fn furnished() -> Project {
    let project = Project::empty();
    project.apply(&[
        add_with("/World/Crate", json!({ "RenderShape": {}, "Transform": { "translation": [1, 2, 3] } })),
        add("/World/Crate/Lid"),
        add_with("/World/Shelf", json!({ "Transform": { "translation": [4, 0, 0] } })),
        add("/World/Lamp"),
        add_with("/World/Lamp/Bulb", json!({ "Light": { "intensity": 5 } })),
        make_prefab("/World/Lamp"),
        layer("add", "Lighting"),
        in_layer("Lighting", add_with("/World/Sun", json!({ "Light": { "intensity": 2 } }))),
    ]);
    project
}

/// Plays a scenario on two [`furnished`] projects. A server may take an edit in a moment after it is saved.
fn closed_and_served(scenario: impl Fn(&Project)) {
    for is_served in [false, true] {
        println!("served: {is_served}");
        let project = furnished();
        let _serving = is_served.then(|| project.serve());
        scenario(&project);
    }
}

/// A scene or prefab as someone would type it, with a [`BALL`] under its root.
fn typed_layer(root: &str) -> String {
    format!("#usda 1.0\n(\n    defaultPrim = \"{root}\"\n)\ndef Xform \"{root}\" {{\n{BALL}\n}}\n")
}

fn intensity(project: &Project, path: &str) -> f64 {
    project.field(path, "Light", "intensity")[0]
}

fn problems(project: &Project) -> Vec<String> {
    list(&project.status()["problems"]).iter().map(text).collect()
}

#[track_caller]
fn wait_for_problem(project: &Project, causes: &[&str]) {
    eventually(&format!("the status mentions {causes:?}"), || match problems(project).as_slice() {
        [problem] if causes.iter().all(|cause| problem.contains(*cause)) => Ok(()),
        others => Err(format!("{others:?}")),
    });
}
