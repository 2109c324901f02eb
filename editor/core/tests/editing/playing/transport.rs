//! Play, pause, step and stop, and what a game does by itself.

use std::time::Duration;

use serde_json::json;
use weft_core::commands::*;

use super::{TICK, behavior, paint};
use crate::{team::add, window::Window};

#[test]
fn nothing_runs_until_play_and_pause_and_step_count_ticks() {
    let mut window = Window::with_crate();
    window.apply(None, behavior("print('tick')"));
    window.ticks(5);
    assert_eq!((window.position(), window.view.until_due(), window.console().len()), ([0.0, 100.0, 0.0], None, 0));

    window.press("play");
    assert!(window.view.until_due().is_some_and(|wait| wait <= TICK));
    window.ticks(60);
    assert_eq!(window.game()["ticks"], 60);
    assert!((window.position()[1] - (100.0 - 9.81 / 2.0)).abs() < 0.15, "{:?}", window.position());

    window.press("pause");
    let paused_at = window.position();
    window.ticks(5);
    assert_eq!((window.position(), window.view.until_due()), (paused_at, None));
    window.press("tick");
    assert_eq!((&window.game()["ticks"], &window.game()["paused"]), (&json!(61), &json!(true)));
    assert!(window.position()[1] < paused_at[1]);

    window.press("play");
    window.pass(Duration::from_secs(3600));
    assert_eq!(window.game()["ticks"], 67);
}

#[test]
fn the_panels_are_due_a_report_ten_times_a_second() {
    let mut window = Window::with_crate();
    window.press("play");
    let is_due = |_: &u32| window.view.advance(TICK) && window.view.events().is_ok();
    assert_eq!((0..60).filter(is_due).count(), 10);
}

#[test]
fn stop_gives_back_exactly_the_authored_scene() {
    let mut window = Window::with_crate();
    for path in ["/World/Doomed", "/World/Hidden"] {
        window.apply(None, add(path));
    }
    window.apply(
        None,
        behavior(
            "if world:after('once', 0.05) then
               world:spawn(entity, { name = 'Copy' })
               world:destroy(world:find_name('Doomed'))
               world:set_enabled(world:find_name('Hidden'), false)
             end",
        ),
    );
    let look = |window: &Window| {
        let panels = ["status", "outline", "inspected", "gameSettings"].map(|kind| window.state[kind].clone());
        (panels, window.drawn.clone(), window.setting().clone())
    };
    let before = look(&window);

    window.press("play");
    window.ticks(10);
    window.edit(paint([1, 0, 0]));
    window.edit(json!({ "op": "tunable", "name": "speed", "value": 3 }));
    assert_eq!((window.names(), &window.row("Hidden")["disabled"]), (vec!["Box", "Hidden", "Copy"], &json!(true)));
    assert_eq!(window.drawn.values().filter(|drawable| drawable.shape.is_some()).count(), 2);

    window.press("stop");
    assert!(window.game().is_null());
    assert_eq!(look(&window), before);
}

#[test]
fn the_console_has_prints_and_errors_with_their_lines_and_each_game_starts_it_afresh() {
    let mut window = Window::open();
    window.apply(None, behavior("print('hello')\nif world:time() > 0.04 then error('oops') end"));
    window.press("play");
    window.view.advance(TICK * 2);
    window.refresh();
    let [line] = window.console().try_into().unwrap();
    let script = window.state["scripts"]["scripts"][0]["id"].clone();
    assert_eq!((&line["message"]["message"], &line["count"], &line["script"]), (&json!("hello"), &json!(2), &script));

    window.ticks(3);
    let errors: Vec<_> = window.console().into_iter().filter(|line| line["message"]["kind"] == "error").collect();
    let [error] = errors.try_into().unwrap();
    assert_eq!((&error["message"]["file"], &error["message"]["line"]), (&json!("Scripts/Act.lua"), &json!(3)));

    window.press("stop");
    window.press("play");
    assert_eq!(window.state["console"], json!({ "type": "console", "fresh": true, "skipped": 0, "lines": [] }));
}

#[test]
fn saved_input_replays_to_the_same_state_even_after_stop() {
    let mut window = Window::open();
    window.apply(None, behavior("world:move_by_input(entity, 6, dt)"));
    window.select("Box");
    window.send(json!({ "type": "saveScenario", "name": "Walk" }));
    assert!(window.notice().starts_with("Play the game first"));

    window.press("play");
    for (name, value, ticks) in [("KeyD", 1, 10), ("NoSuchKey", 1, 10), ("KeyD", 0, 5)] {
        window.send(json!({ "type": "game", "input": { "kind": "control", "name": name, "value": value } }));
        window.ticks(ticks);
    }
    assert!((window.position()[0] - 2.0).abs() < 1e-6, "{:?}", window.position());
    window.press("stop");
    window.send(json!({ "type": "saveScenario", "name": "Walk right" }));
    assert_eq!(window.notice(), "Saved Tests/Walk_right.json.");

    let replay = |window: &mut Window| {
        window.run(None, RunScenarios { scenarios: Vec::new(), ..Default::default() }).reports.remove(0)
    };
    let report = replay(&mut window);
    assert_eq!((report.passed, report.tick), (true, 25), "{report:?}");
    window.apply(None, behavior("world:move_by_input(entity, 5, dt)"));
    assert!(!replay(&mut window).passed);

    window.press("play");
    window.edit(paint([1, 0, 0]));
    window.send(json!({ "type": "saveScenario", "name": "Walk right" }));
    assert!(window.notice().starts_with("Saved Tests/Walk_right_2.json, with no check of how it ends."));
}

#[test]
fn the_picture_is_through_the_games_camera_unless_the_editors_is_chosen() {
    let mut window = Window::with_crate();
    let editors = window.viewpoint();
    window.press("play");
    assert_eq!((window.viewpoint(), &window.game()["throughGame"]), (editors, &json!(false)));

    let components = json!({ "Camera": {}, "Transform": { "translation": [0, 100, 9] } });
    window.apply(None, json!({ "op": "add", "path": "/World/Eye", "components": components }));
    assert_eq!(window.viewpoint().position().to_array(), [0.0, 100.0, 9.0]);
    assert_eq!(window.setting().overlay, Default::default());

    window.send(json!({ "type": "playThrough", "camera": "editor" }));
    assert_eq!((window.viewpoint(), window.setting().overlay.grid), (editors, true));
}

#[test]
fn a_game_that_quits_stops_unless_that_would_drop_edits() {
    let mut window = Window::open();
    window.apply(None, behavior("if world:after('end', 0.1) then world:quit() end"));
    window.press("play");
    window.ticks(10);
    assert!(window.game().is_null());

    window.press("play");
    window.edit(paint([1, 0, 0]));
    window.ticks(10);
    assert_eq!((&window.game()["unkept"], window.view.until_due()), (&json!(true), None));
}

#[test]
fn a_game_takes_edits_in_the_scene_that_it_has_loaded_and_stop_comes_back() {
    let mut window = Window::open();
    window.run(None, NewScene { name: "Next".into() });
    window.apply(None, behavior("world:load_scene('Scenes/Next.usda')"));
    let drawn = window.drawn.clone();
    window.press("play");
    window.ticks(3);
    window.edit(add("/World/There"));
    assert_eq!(window.names(), ["There"]);
    assert_eq!(window.drawn.values().filter(|drawable| drawable.shape.is_some()).count(), 1);

    window.press("keep");
    window.press("stop");
    assert_eq!((window.names(), &window.drawn), (vec!["Box"], &drawn));
    let next = weft_core::Target { workspace: None, scene: Some("Next".into()) };
    assert!(Inspect { path: Some("/World/There".into()) }.run(window.project(), &next).is_ok());
}

#[test]
fn going_elsewhere_stops_the_game_but_never_drops_an_edit() {
    let mut window = Window::open();
    window.run(None, NewWorkspace { name: "idea".into(), at: None });
    window.press("play");
    window.edit(paint([1, 0, 0]));
    window.send(json!({ "type": "look", "lens": { "kind": "workspace", "workspace": "idea" } }));
    assert!(window.notice().starts_with("Keep the edits") && window.state["looking"]["lens"].is_null());
    window.run(Some("idea"), SwitchWorkspace {});
    assert_eq!((window.status("workspace"), &window.game()["unkept"]), (json!("main"), &json!(true)));

    window.press("keep");
    assert_eq!((window.status("workspace"), window.game().is_null()), (json!("idea"), true));
    let stored = window.run(Some("main"), Inspect { path: Some("/World/Box".into()) });
    assert_eq!(stored.entities[0].components["RenderShape"]["color"], json!([1, 0, 0]));
}
