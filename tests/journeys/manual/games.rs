//! Each page's Lua and transactions, played in a scene that has what they name.

use serde_json::{Value, json};

use super::{pages, samples};
use crate::harness::{ops::*, *};

const SUBJECT: &str = "/World/Subject";

fn script(module: &str, contents: &str, entity: &str) -> Value {
    json!({ "op": "script", "module": module, "contents": contents, "attach": [entity] })
}

/// A page's fragment, as a behavior of [`SUBJECT`]. `body` has `SAMPLE` where it goes.
fn fragment(page: &str, writes: &str, body: &str) -> Value {
    let [sample] = &samples(page, "lua")[..] else { panic!("{page} has another sample") };
    let body = body.replace("SAMPLE", sample);
    let contents = format!(
        "return weft.behavior('scripts.Sample', {{ writes = {{ {writes} }} }}, function(world, entity)\n{body}\nend)"
    );
    script("Sample", &contents, SUBJECT)
}

/// Holds the stick to the right for a second, and then asserts.
#[track_caller]
fn assert_after_playing(project: &Project, mut assertion: Value) {
    assertion["action"] = json!("assert");
    let scenario = json!({ "actions": [{ "action": "input", "move": [1, 0], "ticks": 60 }, assertion] });
    project.json(&["test", &project.file_beside("scenario.json", scenario.to_string().as_bytes())]);
}

fn import(project: &Project, example: &str, name: &str, options: &[&str]) {
    project.json(&[&["import", &project.file_beside(name, &example_file(example))], options].concat());
}

fn transaction(page: &str) -> Vec<Value> {
    let all = samples(page, "json").into_iter().map(|sample| sample.parse::<Value>().unwrap());
    all.filter_map(|it| it["ops"].as_array().cloned()).flatten().collect()
}

/// The floor and the crate of the page on physics. The floor's top is at 0.5.
fn yard() -> Project {
    let project = Project::empty();
    project.apply(&transaction("physics"));
    project
}

#[test]
fn animation_plays_a_clip() {
    let project = Project::empty();
    import(&project, "animation/Assets/Robot.glb", "Robot.glb", &["--at", SUBJECT]);
    let body =
        "local hero, speed = entity, 1\nSAMPLE\nworld:state_set('clip', world:get(hero, 'AnimationPlayback', 'clip'))";
    project.apply(&[fragment("animation", "'AnimationPlayback'", body)]);
    assert_after_playing(&project, json!({ "stateKey": "clip", "stateEquals": "Walk" }));
}

#[test]
fn exporting_saves_a_score() {
    let project = Project::empty();
    let body = "local score = 3\nSAMPLE\nworld:state_set('best', world:save_get('best'))";
    project.apply(&[add(SUBJECT), fragment("exporting", "", body)]);
    assert_after_playing(&project, json!({ "stateKey": "best", "stateEquals": 3 }));
}

#[test]
fn game_ui_answers_an_action() {
    let project = Project::empty();
    let body = "local label = entity\nworld:emit('ui.action', 'shop.buy')\nSAMPLE";
    project.apply(&[add_with(SUBJECT, json!({ "UiText": {} })), fragment("game-ui", "'UiText'", body)]);
    assert_after_playing(&project, json!({ "path": SUBJECT, "components": { "UiText": { "text": "Sold" } } }));
}

#[test]
fn navigation_chases_what_is_seen() {
    let project = yard();
    let body = "local guard = entity
        world:emit('perception.seen', { source = world:find_path('/World/Thief'), target = guard })\nSAMPLE";
    project.apply(&[
        set("/World", "NavMesh", json!({})),
        add_with("/World/Thief", json!({ "Transform": { "translation": [5, 0.5, 4] } })),
        add_with(SUBJECT, json!({ "Transform": { "translation": [4, 0.5, 4] }, "NavAgent": {} })),
        fragment("navigation", "'NavAgent'", body),
    ]);
    assert_after_playing(&project, json!({ "path": SUBJECT, "translation": [5, 0.5, 4], "tolerance": 0.3 }));
}

#[test]
fn physics_walks_a_character() {
    let project = yard();
    let hero = json!({ "Transform": { "translation": [0, 1, 4] }, "RenderShape": {}, "Character": {} });
    project.apply(&[add_with(SUBJECT, hero), fragment("physics", "'RuntimePhysicsControl'", "SAMPLE")]);
    assert_after_playing(&project, json!({ "path": SUBJECT, "translation": [5, 1, 4], "tolerance": 0.3 }));
}

#[test]
fn sound_plays_what_it_names() {
    let project = Project::empty();
    import(&project, "sound/Assets/Bell.wav", "Coin.wav", &[]);
    import(&project, "sound/Assets/Tune.wav", "Theme.wav", &[]);
    project.apply(&[add(SUBJECT), fragment("sound", "", "SAMPLE\nworld:state_add('rounds')")]);
    assert_after_playing(&project, json!({ "stateKey": "rounds", "stateEquals": 60 }));
}

#[test]
fn a_coin_is_collected_by_its_script_or_by_its_sequence() {
    for rules in [vec![script("Coin", &samples("scripting", "lua")[0], "/World/Coin")], transaction("sequences")] {
        let project = yard();
        let coin =
            json!({ "Transform": { "translation": [0, 2, 0] }, "RenderShape": {}, "Collider": { "sensor": true } });
        project.apply(&[vec![add_with("/World/Coin", coin)], rules].concat());
        assert_after_playing(&project, json!({ "stateKey": "score", "stateEquals": 1 }));
    }
}

#[test]
fn debugging_counts_a_hit() {
    let project = yard();
    project.apply(&[script("Target", &samples("debugging", "lua")[0], "/World/Crate")]);
    assert_after_playing(&project, json!({ "stateKey": "hits", "stateNumberAtLeast": 1 }));
}

#[test]
fn rooms_gives_a_player_a_character() {
    let project = Project::empty();
    project.apply(&[add("/World/Hero"), make_prefab("/World/Hero"), delete("/World/Hero")]);
    project.apply(&[script("Party", &samples("rooms", "lua")[0], "/World")]);
    assert_after_playing(&project, json!({ "path": "/World/Hero", "exists": true }));
}

#[test]
fn packages_proposes_an_edit() {
    let project = Project::empty();
    let armour = "return weft.behavior('scripts.armoury_Armour', {}, function() end)";
    let files = [
        ("weft-package.json", &*samples("packages", "json").remove(0)),
        ("Scripts/armoury_Arm.lua", &*samples("packages", "lua").remove(0)),
        ("Scripts/armoury_Armour.lua", armour),
        ("Scripts/armoury_From1.lua", "return {}"),
    ];
    files.iter().for_each(|(file, text)| project.save(&format!("../armoury/{file}"), text));
    project.json(&["package", "install", "armoury", "--accept"]);
    project.json(&["package", "run", "armoury", "Arm the selection", "/World", "--accept"]);
    assert!(project.has("/World/Armour"));
}

#[test]
fn every_json_sample_is_json_and_the_other_transactions_apply() {
    pages().iter().for_each(|page| drop(transaction(page)));
    for (page, made) in [("agents", "/World/Coin"), ("cli", "/World/Shelf/Crate")] {
        let project = Project::empty();
        project.apply(&transaction(page));
        assert!(project.has(made));
    }
}
