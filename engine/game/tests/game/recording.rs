//! A session saved as a scenario.

use serde_json::Value as Json;
use weft_game::{Game, Report, Scenario};

use crate::support::{TICK, advance, game, script};

/// Every kind of input leaves its mark on the state.
const FEEL: &str = "local input, touch = world:input(), world:touch()
    local x, y = world:pointer()
    world:translate(entity, input.move_x + x, input.look_x + input.look_y, input.move_y + y)
    if input.jump_pressed or input.primary_released then world:state_add('edges', weft.random()) end
    if world:key_down('q') or touch.active then world:state_add('held', touch.x + 1) end";

fn played() -> Game {
    let mut game = game(FEEL);
    let controls = ["w", "a", "space", "q", "mouse_left", "pad_left_stick_up", "pad_right_stick_left"];
    for frame in 0..400_u32 {
        let wobble = f64::from(frame * 7919 % 101) / 100.0;
        game.devices().set(controls[frame as usize % controls.len()], wobble);
        game.devices().move_mouse([wobble * 7.0 - 3.0, 0.1]);
        game.devices().point([wobble * 333.0, 77.0], [333.0, 211.0]);
        game.devices().touch(0, (frame % 50 < 5).then_some([wobble * 99.0, 3.0]), [333.0, 211.0]);
        game.advance(TICK.mul_f64(wobble * 2.0));
        game.take_changed();
    }
    game
}

/// By way of the file's text.
fn replay(recording: &Scenario, body: &str) -> Report {
    let json: Json = serde_json::from_str(&recording.to_text().unwrap()).unwrap();
    Scenario::from_json(&json).unwrap().run(&mut game(body), |_| {}).unwrap()
}

#[test]
fn a_recording_replays_to_the_same_state_and_fails_on_a_game_that_has_changed() {
    let game = played();
    let recording = game.recording("a walk", None);
    let report = replay(&recording, FEEL);
    assert!(report.passed, "{:?}", report.failures);
    assert_eq!((report.name.as_str(), report.tick), ("a walk", game.simulation().ticks()));
    assert_eq!(report.state_hash, game.simulation().state_hash().to_string());

    let other = replay(&recording, &FEEL.replace("touch.x + 1", "touch.x + 2"));
    assert!(other.failures.iter().any(|it| it.message.contains("state hash")), "{:?}", other.failures);
}

#[test]
fn a_recording_reads_as_someone_would_write_it() {
    let mut game = game("");
    advance(&mut game, 30);
    game.devices().set_down("KeyW", true);
    advance(&mut game, 90);
    let text = game.recording("ahead", Some("Scenes/Cave.usda".to_owned())).to_text().unwrap();
    let expected = [
        r#"{"name":"ahead","scene":"Scenes/Cave.usda","actions":["#,
        r#"  {"action":"tick","count":30},"#,
        r#"  {"action":"input","keys":["w"],"ticks":90},"#,
    ];
    assert_eq!(text.lines().take(3).collect::<Vec<_>>(), expected);
}

#[test]
fn a_session_that_was_edited_promises_no_state() {
    let mut game = played();
    game.apply(&script("")).unwrap();
    advance(&mut game, 5);
    let recording = game.recording("edited", None);
    assert!(!recording.to_text().unwrap().contains("stateHash"));
    assert_eq!(replay(&recording, FEEL).tick, game.simulation().ticks());
}
