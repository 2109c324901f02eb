//! What each crate must not know, held through indirect dependencies too.

use std::{
    collections::{BTreeSet, HashMap},
    process::Command,
};

use serde_json::Value;

const THREE_D: &[&str] = &["weft-format", "glam", "wgpu"];
const NETWORK: &[&str] = &["iroh", "tokio"];
const DOCUMENT: &[&str] = &["automerge", "yrs", "weft-doc"];
const USD: &[&str] = &["weft-usd", "openusd"];
const GPU: &[&str] = &["wgpu"];
const FILES: &[&str] = &["weft-store", "redb", "tempfile"];
const TAURI: &[&str] = &["tauri"];
const LUA: &[&str] = &["mlua"];
const AUDIO: &[&str] = &["cpal"];
const PHYSICS: &[&str] = &["rapier3d"];

const RULES: &[(&str, &[&[&str]])] = &[
    ("weft-doc", &[THREE_D, NETWORK, FILES]),
    ("weft-store", &[THREE_D, DOCUMENT, NETWORK]),
    ("weft-link", &[DOCUMENT, THREE_D]),
    ("weft-net", &[THREE_D]),
    ("weft-relay", &[THREE_D, TAURI, LUA, &["cpal", "winit"]]),
    ("weft-format", &[DOCUMENT, NETWORK, USD, GPU, FILES, &["hecs"]]),
    ("weft-stage", &[NETWORK, GPU]),
    ("weft-usd", &[NETWORK, GPU]),
    ("weft-import", &[DOCUMENT, NETWORK, GPU]),
    ("weft-runtime", &[DOCUMENT, USD, GPU, LUA, PHYSICS]),
    ("weft-physics", &[DOCUMENT, USD, GPU, NETWORK, LUA]),
    ("weft-script", &[DOCUMENT, USD, GPU, NETWORK, PHYSICS, &["weft-runtime"]]),
    ("weft-sound", &[DOCUMENT, USD, GPU, NETWORK, AUDIO]),
    ("weft-audio", &[DOCUMENT, USD, GPU, NETWORK, LUA, &["weft-runtime"]]),
    ("weft-animation", &[DOCUMENT, USD, GPU, NETWORK, LUA, PHYSICS]),
    ("weft-particles", &[DOCUMENT, USD, GPU, NETWORK, LUA, PHYSICS]),
    ("weft-ui", &[DOCUMENT, USD, GPU, NETWORK, LUA, PHYSICS]),
    ("weft-navigation", &[DOCUMENT, USD, GPU, NETWORK, LUA]),
    ("weft-profile", &[DOCUMENT, THREE_D, NETWORK, LUA]),
    ("weft-simulation", &[DOCUMENT, USD, GPU, NETWORK]),
    ("weft-game", &[DOCUMENT, USD, GPU, NETWORK, AUDIO]),
    ("weft-render", &[DOCUMENT, USD, LUA, &["weft-runtime"]]),
    ("weft-trace", &[DOCUMENT, USD, GPU, NETWORK]),
    ("weft-bridge", &[DOCUMENT, THREE_D]),
    ("weft-follow", &[DOCUMENT, USD, GPU, NETWORK]),
    ("weft-pack", &[DOCUMENT, USD, GPU, NETWORK]),
    ("weft-room", &[DOCUMENT, USD, GPU, NETWORK]),
    ("weft-export", &[DOCUMENT, USD, GPU, NETWORK]),
    ("weft-web", &[DOCUMENT, USD, NETWORK]),
    ("weft-player", &[DOCUMENT, USD]),
    ("weft-core", &[TAURI, GPU, AUDIO, &["axum", "ureq"]]),
    ("weft-server", &[TAURI]),
    ("weft-mcp", &[TAURI]),
    ("weft-cli", &[TAURI]),
];

#[test]
fn no_crate_knows_what_it_must_not() {
    let arguments = ["metadata", "--format-version=1", "--locked", "--filter-platform=host-tuple"];
    let output = Command::new(env!("CARGO")).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let list = |value: &'_ Value| value.as_array().unwrap().clone();
    let text = |value: &Value| value.as_str().unwrap().to_owned();

    let names: HashMap<String, String> =
        list(&metadata["packages"]).iter().map(|it| (text(&it["id"]), text(&it["name"]))).collect();
    let linked = |node: &Value| {
        let is_linked = |dependency: &&Value| list(&dependency["dep_kinds"]).iter().any(|it| it["kind"].is_null());
        list(&node["deps"]).iter().filter(is_linked).map(|dependency| text(&dependency["pkg"])).collect::<Vec<_>>()
    };
    let graph: HashMap<_, _> =
        list(&metadata["resolve"]["nodes"]).iter().map(|it| (text(&it["id"]), linked(it))).collect();

    for member in list(&metadata["workspace_members"]).iter().map(text) {
        let name = names[&member].as_str();
        let Some((_, forbidden)) = RULES.iter().find(|(ruled, _)| *ruled == name) else {
            assert!(
                ["weft-desktop", "weft-tests", "weft-bench", "weft-fuzz", "weft-bindgen"].contains(&name),
                "{name} has no rule"
            );
            continue;
        };
        let (mut reached, mut waiting) = (BTreeSet::new(), graph[&member].clone());
        while let Some(package) = waiting.pop() {
            if reached.insert(package.clone()) {
                waiting.extend(graph[&package].clone());
            }
        }
        for known in reached.iter().map(|package| names[package].as_str()) {
            assert!(!forbidden.iter().any(|group| group.contains(&known)), "{name} depends on {known}");
        }
    }
}
