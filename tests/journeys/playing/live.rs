//! A player's game, edited as it runs.

use serde_json::{Value, json};

use super::{CRATE, HERO, add_crate, behavior, source, tick, yard};
use crate::harness::{
    Player, Project, assert_error, eventually, list, numbers,
    ops::{add, delete, make_prefab, move_to, set},
    same,
};

const WALK: &str = "world:translate(entity, 1, 0, 0)";

/// Waits until a player of `host` has all that `editor` has written.
#[track_caller]
fn wait_for_edits(host: &Project, player: &Player, editor: &Project) -> Value {
    eventually("the player has the edit", || {
        let report = host.query(player)?;
        same(report["revision"].as_str(), Some(editor.revision().as_str())).map(|()| report)
    })
}

/// Where `weft test` has the crate after so many ticks.
fn untouched_fall(project: &Project, ticks: u32) -> Vec<f64> {
    let report = project.passes(&[tick(ticks), json!({ "action": "inspect", "path": CRATE })]);
    numbers(&report["observations"][0]["entities"][0]["world"]["translation"])
}

#[test]
fn a_player_runs_by_itself_until_it_is_paused_and_never_writes_to_the_project() {
    let project = yard();
    project.apply(&[behavior("Greet", HERO, "if world:after('greeting', 0) then print('hello') end")]);
    let (_serving, revision) = (project.serve(), project.revision());
    let player = project.start_player();
    eventually("the crate has landed", || same(project.running_position(&player, CRATE)[1] < 0.51, true));
    assert!(player.process.stderr().contains("Scripts/Greet.lua:2: hello"), "{}", player.process.stderr());

    let paused = project.json(&["runtime", "pause"])["tick"].as_u64().unwrap();
    assert_eq!(project.query(&player).unwrap()["tick"], paused);
    assert_eq!(project.step(&player, 3)["tick"], paused + 3);
    assert_error(&project.run(&["runtime", "step", "4000000000"]), "refused", &["at most"]);
    assert_eq!(project.json(&["runtime", "resume"])["paused"], false);
    eventually("it runs on", || same(project.query(&player)?["tick"].as_u64() > Some(paused + 3), true));
    assert_eq!((project.revision(), project.position(CRATE)), (revision, vec![0.0, 5.0, 0.0]));
}

#[test]
fn a_teammate_recolours_a_falling_crate_and_it_falls_on() {
    let a = yard();
    let expected = untouched_fall(&a, 40);
    let _serving_a = a.serve();
    let b = a.teammate();
    let (_serving_b, player) = (b.serve(), a.start_paused_player());
    a.step(&player, 30);

    b.apply(&[set(CRATE, "RenderShape", json!({ "color": [1, 0, 0] }))]);
    wait_for_edits(&a, &player, &b);
    a.step(&player, 10);
    assert_eq!(numbers(&a.running_entity(&player, CRATE)["components"]["RenderShape"]["color"]), [1.0, 0.0, 0.0]);
    assert_eq!(a.running_position(&player, CRATE), expected);

    // An edit of its place does move it.
    b.apply(&[move_to(CRATE, [3.0, 9.0, 0.0])]);
    wait_for_edits(&a, &player, &b);
    assert_eq!(a.running_position(&player, CRATE), [3.0, 9.0, 0.0]);
}

#[test]
fn case_21_broken_lua_from_a_teammate_leaves_the_last_good_version_running_until_the_fix() {
    let a = yard();
    a.apply(&[behavior("Walk", HERO, &format!("world:state_add('steps', 1) {WALK}"))]);
    let _serving_a = a.serve();
    let b = a.teammate();
    let (_serving_b, player) = (b.serve(), a.start_paused_player());
    a.step(&player, 5);

    b.apply(&[behavior("Walk", HERO, "world:translate(entity, = 2)")]);
    wait_for_edits(&a, &player, &b);
    let errors = list(&a.step(&player, 5)["scriptErrors"]);
    assert!(errors.len() == 1 && errors[0]["file"] == "Scripts/Walk.lua" && errors[0]["line"] == 2, "{errors:?}");
    assert_eq!(a.running_position(&player, HERO), [10.0, 0.0, 0.0]);
    eventually("the player says so", || same(player.process.stderr().contains("error: Scripts/Walk.lua:2"), true));

    // The fix comes from a text editor, and reads the state that the first version left.
    let fix = "world:translate(entity, 0, world:state_get('steps'), 0)";
    b.wait_for_text("Scripts/Walk.lua", "= 2)");
    b.save("Scripts/Walk.lua", &source("Walk", fix));
    a.wait_for_text("Scripts/Walk.lua", fix);
    wait_for_edits(&a, &player, &b);
    a.step(&player, 1);
    assert_eq!(a.running_position(&player, HERO), [10.0, 10.0, 0.0]);
}

#[test]
fn a_player_whose_editor_was_away_catches_up_without_a_restart() {
    let project = yard();
    let expected = untouched_fall(&project, 40);
    let serving = project.serve();
    let player = project.start_paused_player();
    project.step(&player, 30);
    serving.stop();

    project.apply(&[set(CRATE, "RenderShape", json!({ "color": [0, 0, 1] })), behavior("Walk", HERO, WALK)]);
    let _serving = project.serve();
    wait_for_edits(&project, &player, &project);
    assert_eq!(project.step(&player, 10)["tick"], 40);
    assert_eq!(project.running_position(&player, CRATE), expected);
    assert_eq!(project.running_position(&player, HERO), [10.0, 0.0, 0.0]);
}

#[test]
fn a_player_spawns_a_prefab_as_it_was_last_edited() {
    let project = yard();
    project.apply(&[add_crate("/World/Barrel", [0.0; 3]), make_prefab("/World/Barrel"), delete("/World/Barrel")]);
    let body = "world:spawn('Prefabs/Barrel.usda', { name = ('Copy%d'):format(world:state_add('copies', 1)) })";
    project.apply(&[behavior("Fill", HERO, body)]);
    let _serving = project.serve();
    let player = project.start_paused_player();
    project.step(&player, 1);
    project.apply_to("Prefabs/Barrel.usda", &[set("/Barrel", "RigidBody", json!({ "mass": 7 }))]);
    assert_eq!(project.step(&player, 1)["scriptErrors"], json!([]));
    let mass = |path| project.running_entity(&player, path)["components"]["RigidBody"]["mass"].as_f64();
    assert_eq!(["/World/Copy1", "/World/Copy2"].map(mass), [Some(1.0), Some(7.0)]);
}

#[test]
fn a_player_follows_a_script_to_another_scene_and_ends_when_one_quits() {
    let project = yard();
    project.json(&["scene", "new", "Cave"]);
    project.apply_to("Cave", &[add("/World/Bat")]);
    project.apply(&[behavior("Leave", HERO, "world:load_scene('Scenes/Cavern.usda')")]);
    let serving = project.serve();
    let mut player = project.start_player();
    eventually("the player says what is wrong", || {
        let said = player.process.stderr();
        if said.contains("Scripts/Leave.lua:2") && said.contains("Scenes/Cave.usda") { Ok(()) } else { Err(said) }
    });
    project.running_entity(&player, CRATE);

    project.apply(&[behavior("Leave", HERO, "world:load_scene('Scenes/Cave.usda')")]);
    let scene = || project.json(&["runtime", "list"])["runtimes"][0]["scene"].clone();
    eventually("the player is in the cave", || same(scene(), "Scenes/Cave.usda"));
    project.apply_to("Cave", &[move_to("/World/Bat", [0.0, 2.0, 0.0])]);
    assert_eq!(project.running_position(&player, "/World/Bat"), [0.0, 2.0, 0.0]);

    serving.stop();
    let _serving = project.serve();
    eventually("the player is back in the cave", || same(scene(), "Scenes/Cave.usda"));
    project.apply_to("Cave", &[behavior("End", "/World/Bat", "world:quit()")]);
    assert!(player.process.wait().success());
}
