//! Games that run: in `weft test`, and in a player that follows its editors.

mod animation;
mod bad_scripts;
mod debugging;
mod example;
mod live;
mod mirroring;
mod particles;
mod portals;
mod screens;
mod sounds;
mod testing;
mod tiles;
mod timelines;
mod window;

use std::process::Output;

use serde_json::{Value, json};

use crate::harness::{Player, Project, json_of, numbers, ops::add_with};

const CRATE: &str = "/World/Crate";
const HERO: &str = "/World/Hero";

/// A floor at zero, a crate 5 m above it, and a hero with nothing to do yet.
fn yard() -> Project {
    let project = Project::empty();
    let floor = json!({
        "Transform": { "translation": [0, -0.5, 0] },
        "RenderShape": { "size": [40, 1, 40] },
        "RigidBody": { "kind": "static" },
    });
    project.apply(&[add_with("/World/Floor", floor), add_crate(CRATE, [0.0, 5.0, 0.0]), add_with(HERO, json!({}))]);
    project
}

/// Nothing but black, with colours shown as they are, and a camera 5 m along Z.
fn darkness() -> Project {
    let project = Project::empty();
    let surroundings =
        json!({ "Sky": { "kind": "color", "horizon": [0, 0, 0] }, "Finish": { "toneMapping": "none", "bloom": 0 } });
    let camera = json!({ "Camera": {}, "Transform": { "translation": [0, 0, 5] } });
    project.apply(&[add_with("/World/Surroundings", surroundings), add_with("/World/Camera", camera)]);
    project
}

fn add_crate(path: &str, translation: [f64; 3]) -> Value {
    add_with(path, json!({ "Transform": { "translation": translation }, "RenderShape": {}, "RigidBody": {} }))
}

/// `body` starts on line 2.
fn source(name: &str, body: &str) -> String {
    let options = r#"{ reads = { "RigidBody" }, writes = { "RuntimeTransform", "RuntimePhysicsControl" } }"#;
    format!("return weft.behavior(\"scripts.{name}\", {options}, function(world, entity, dt, script)\n{body}\nend)\n")
}

/// The op that writes `Scripts/NAME.lua`, and has an entity run it.
fn behavior(name: &str, entity: &str, body: &str) -> Value {
    json!({ "op": "script", "module": format!("scripts.{name}"), "contents": source(name, body), "attach": [entity] })
}

fn tick(count: u32) -> Value {
    json!({ "action": "tick", "count": count })
}

fn is_at(path: &str, translation: [f64; 3]) -> Value {
    json!({ "action": "assert", "path": path, "translation": translation, "tolerance": 0.02 })
}

/// What `weft test` printed, whether or not the scenario passed.
#[track_caller]
fn report_of(output: &Output) -> Value {
    serde_json::from_slice(&output.stdout).unwrap_or_else(|error| panic!("{error} in {output:?}"))
}

impl Project {
    fn try_scenario(&self, scenario: &Value, options: &[&str]) -> Output {
        let file = self.file_beside("scenario.json", scenario.to_string().as_bytes());
        self.run(&[&["test", &file], options].concat())
    }

    /// Runs actions that must pass, and returns the report.
    #[track_caller]
    fn passes(&self, actions: &[Value]) -> Value {
        json_of(&self.try_scenario(&json!({ "actions": actions }), &[])).unwrap()
    }

    #[track_caller]
    fn step(&self, player: &Player, ticks: u32) -> Value {
        self.json(&["runtime", "step", &ticks.to_string(), "--runtime", &player.id])
    }

    #[track_caller]
    fn running_entity(&self, player: &Player, path: &str) -> Value {
        self.json(&["runtime", "query", path, "--runtime", &player.id])["entities"][0].clone()
    }

    #[track_caller]
    fn running_position(&self, player: &Player, path: &str) -> Vec<f64> {
        numbers(&self.running_entity(player, path)["world"]["translation"])
    }
}
