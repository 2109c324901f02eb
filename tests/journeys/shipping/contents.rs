//! What goes into an export.

use std::{collections::BTreeSet, fs, process::Command};

use serde_json::json;

use super::{digests, manifest, rules};
use crate::harness::{
    Project, checkout, json_of, list,
    ops::{add, make_prefab, set},
    text,
};

const BELL: &[u8] = include_bytes!("../../../examples/sound/Assets/Bell.wav");

#[test]
fn only_what_is_named_or_included_is_packed_with_its_credit() {
    let project = Project::empty();
    for (index, name) in ["Named", "Step1", "Step2", "InTunable", "Unused", "Listed"].into_iter().enumerate() {
        let file = project.file_beside(&format!("{name}.wav"), &[&BELL[..BELL.len() - 1], &[index as u8]].concat());
        let folder = if name == "Listed" { "Extra" } else { "" };
        project.json(&["import", &file, "--folder", folder, "--author", &format!("Maker of {name}")]);
    }
    ["Cave", "Draft"].into_iter().for_each(|scene| _ = project.json(&["scene", "new", scene]));
    let module = |name: &str, contents: &str| json!({ "op": "script", "module": format!("scripts.{name}"), "contents": contents });
    project.apply(&[
        add("/World/Coin"),
        make_prefab("/World/Coin"),
        module("Library", "return function(world) world:spawn('Prefabs/Coin') world:load_scene('cave') end"),
        module("Spare", "return 'Unused'"),
        rules("-- 'Unused'\nif false then require('scripts.Library') world:play_sound('Named') world:play_sound('Step' .. 1) end"),
        json!({ "op": "tunable", "name": "jingle", "value": "InTunable" }),
        set("/World", "Export", json!({ "include": " Extra/ \n" })),
    ]);
    let exported = json_of(&project.try_export("out", &[])).unwrap();
    assert_eq!(exported["leftOut"], json!(["Scenes/Draft.usda", "Scripts/Spare.lua", "Assets/Unused.wav"]));
    let sizes = list(&exported["sizes"]);
    let named = sizes.iter().find(|share| share["name"] == "Assets/Named.wav").unwrap();
    assert!(sizes[0]["name"] == "the player" && named["bytes"].as_u64().unwrap() < BELL.len() as u64 / 4);
    let credits = project.person.path("out/CREDITS.txt");
    let credits = fs::read_to_string(credits).unwrap();
    assert!(credits.contains("Assets/Extra/Listed.wav: Maker of Listed") && !credits.contains("Unused"), "{credits}");
}

#[test]
fn two_copies_at_one_revision_give_the_same_bytes() {
    let project = checkout("menus");
    project.apply(&[set("/World", "Export", json!({ "icon": "Star", "scene": "Yard" }))]);
    let _serving = project.serve();
    let teammate = project.teammate();
    teammate.json(&["sync"]);
    let [one, other] = [&project, &teammate].map(|copy| copy.export("out"));
    assert_eq!(digests(&one), digests(&other));
    assert_eq!(
        [&manifest(&one)["firstScene"], &manifest(&one)["revision"]],
        [&json!("Scenes/Yard.usda"), &json!(project.revision())]
    );
}

#[test]
fn another_platform_is_packed_from_its_player_and_a_missing_one_says_where_to_get_it() {
    let project = Project::empty();
    let refusal = json_of(&project.try_export("out", &["--platform", "Windows"])).unwrap_err();
    assert!(refusal.contains("player-windows-x86_64.tar.gz"), "{refusal}");
    let folder = std::path::Path::new(refusal.split("unpack it in ").nth(1).unwrap().trim()).join("windows-x86_64");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("weft-player.exe"), "MZ").unwrap();
    let entry = text(&json_of(&project.try_export("out", &["--platform", "windows"])).unwrap()["entry"]);
    assert!(entry.ends_with(".exe") && fs::read(entry).unwrap() == b"MZ");
}

#[test]
fn the_notices_name_every_crate_of_the_player() {
    let arguments = "tree --locked --package weft-player --edges normal,no-proc-macro --prefix none".split(' ');
    let tree = String::from_utf8(Command::new(env!("CARGO")).args(arguments).output().unwrap().stdout).unwrap();
    let crates = BTreeSet::from_iter(
        tree.lines().filter(|line| !line.starts_with("weft-")).map(|line| line.replace(" (*)", "").replace(" v", " ")),
    );
    let notices = include_str!("../../../packaging/THIRD-PARTY.txt");
    assert!(crates.len() > 100);
    assert_eq!(crates.iter().find(|it| !notices.contains(&format!("\n{it}: "))), None, "run ./dev generate");
}
