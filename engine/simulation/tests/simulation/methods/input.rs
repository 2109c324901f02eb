use serde_json::{Value as Json, json};
use weft_format::{Edit, GameSettings, input::Input};

use crate::game::{Game, behavior, character, cube, floor, holding};

#[test]
fn input_axis_is_analogue_and_at_most_one_long() {
    let inputs = [holding([0.25, -0.5], &[]), holding([3.0, 4.0], &[]), Input::default()];
    Game::empty().play(
        &inputs,
        "for _, wanted in ipairs({ { 0.25, -0.5 }, { 0.6, 0.8 }, { 0, 0 } }) do
          near({ world:input_axis() }, wanted)
          wait()
        end",
    );
}

#[test]
fn input_gives_everything_and_an_edge_lasts_one_tick() {
    let down = Input { look: [3.0, -4.0], ..holding([0.0, 1.0], &["primary", "secondary", "jump"]) };
    Game::empty().play(
        &[down.clone(), down, Input::default()],
        "near(world:input(), { move_x = 0, move_y = 1, look_x = 3, look_y = -4 })
        local ticks = { { true, true, false }, { true, false, false }, { false, false, true }, { false, false, false } }
        for _, wanted in ipairs(ticks) do
          local now = world:input()
          equal({ now.primary_down, now.primary_pressed, now.primary_released }, wanted)
          equal({ now.secondary_down, now.secondary_pressed, now.secondary_released }, wanted)
          equal(now.jump_pressed, wanted[2])
          wait()
        end",
    );
}

#[test]
fn primary_down_primary_pressed_and_jump_pressed_follow_their_actions() {
    Game::empty().play(
        &[holding([0.0; 2], &["primary"]), holding([0.0; 2], &["primary", "jump"]), holding([0.0; 2], &["jump"])],
        "for _, wanted in ipairs({ { true, true, false }, { true, false, true }, { false, false, false } }) do
          equal({ world:primary_down(), world:primary_pressed(), world:jump_pressed() }, wanted)
          wait()
        end",
    );
}

#[test]
fn look_delta_and_tilt_give_several_values() {
    Game::empty().play(
        &[Input { look: [3.0, -4.0], tilt: [0.1, 0.2, 0.3], ..Input::default() }, Input::default()],
        "near({ world:look_delta() }, { 3, -4 })
        near({ world:tilt() }, { 0.1, 0.2, 0.3 })
        wait()
        near({ world:look_delta() }, { 0, 0 })
        near({ world:tilt() }, { 0, 0, 0 })",
    );
}

#[test]
fn key_down_takes_a_name_in_any_case_and_refuses_a_typo() {
    Game::empty().play(
        &[Input { keys: ["w".into(), "shift".into()].into(), ..Input::default() }],
        "equal({ world:key_down('w'), world:key_down('W'), world:key_down('ShiftLeft') }, { true, true, true })
        equal(world:key_down('s'), false)
        assert(refuses('key_down', 'spce'):find('space'))",
    );
}

#[test]
fn touch_follows_a_finger_and_counts_a_tap() {
    let at = |x, y| Input { touch: Some([x, y]), ..Input::default() };
    Game::empty().play(
        &[at(0.5, 0.5), Input::default(), at(0.0, 0.0), at(0.5, -0.25), Input::default()],
        "local taps = world:touch().tap_count
        equal(world:touch().active, true)
        wait()
        equal({ world:touch().active, taps + world:touch().tap_count >= 1 }, { false, true })
        near(world:touch(), { tap_x = 0.5, tap_y = 0.5, axis_x = 0, axis_y = 0 })
        wait(2)
        near(world:touch(), { x = 0.5, y = -0.25, delta_x = 0.5, delta_y = -0.25 })
        assert(world:touch().axis_x > 0 and world:touch().axis_y < 0)",
    );
}

#[test]
fn action_gives_down_pressed_and_the_amount() {
    let mut game = Game::empty();
    let bindings = [("dash".into(), vec!["shift".into()])].into();
    let settings = GameSettings { bindings, ..GameSettings::default() };
    let half = Input { actions: [("dash".into(), 0.75)].into(), ..Input::default() };
    game.apply(&Edit::Settings(settings.into())).play(
        &[half.clone(), half, Input::default()],
        "for _, wanted in ipairs({ { true, true, 0.75 }, { true, false, 0.75 }, { false, false, 0.0 } }) do
          equal({ world:action('dash') }, wanted)
          wait()
        end
        equal(world:action('jump'), false)
        assert(refuses('action', 'dsah'):find('dash'))",
    );
}

#[test]
fn pointer_and_pointer_ray_go_through_the_camera() {
    let camera = json!({"at": [0, 0, 5], "Camera": {"fov": 90}});
    Game::new(&json!({"Eye": camera})).play(
        &[Input { pointer: [0.5, -1.0], aspect: 2.0, ..Input::default() }],
        "near({ world:pointer() }, { 0.5, -1 })
        local origin, direction = world:pointer_ray()
        local part = math.sqrt(1 / 3)
        near(direction, { part, -part, -part }, 1e-5)
        near(origin, { 0, 0, 5 }, 0.11)",
    );
}

/// The defaults of a behavior must suffice.
fn steered(mut hero: Json, call: &str, movement: [f64; 2]) -> Game {
    hero["runs"] = json!("Steer");
    let mut game = Game::new(&json!({"Floor": floor(), "Hero": hero}));
    game.write("Steer", &behavior("{}", call)).tick(10);
    game.input = holding(movement, &[]);
    game
}

#[test]
fn move_by_input_slides_an_entity() {
    let mut game = steered(json!({}), "world:move_by_input(entity, 5, dt)", [0.6, 0.8]);
    game.tick(60).expect_at("Hero", [3.0, 0.0, -4.0], 1e-9);
}

#[test]
fn move_by_input_3d_runs_turns_and_jumps_only_from_the_ground() {
    let mut body = cube([0.0, 0.5, 0.0]);
    body["RigidBody"] = json!({"lockRotation": true, "friction": 0});
    for (hero, height) in [(character(), 1.0), (body, 0.5)] {
        let mut game = steered(hero, "world:move_by_input_3d(entity, 5, dt, 6)", [0.6, 0.8]);
        game.tick(60).expect_at("Hero", [3.0, height, -4.0], 0.15);
        game.run("near(facing(Hero), { 0.6, 0, -0.8 }, 0.01)");

        let mut highest = 0.0_f64;
        for tick in 0..60 {
            game.input = holding([0.0; 2], if tick % 4 == 0 { &["jump"] } else { &[] });
            highest = highest.max(game.tick(1).position("Hero").y - height);
        }
        assert!((highest - 6.0 * 6.0 / (2.0 * 9.81)).abs() < 0.15, "{highest}");
    }
}

#[test]
fn move_by_input_2d_keeps_z_at_zero() {
    let mut hero = character();
    hero["at"] = json!([0, 1, 2]);
    let mut game = steered(hero, "world:move_by_input_2d(entity, 5, dt, 6)", [-0.6, 0.8]);
    game.tick(60).expect_at("Hero", [-3.0, 1.0, 0.0], 0.06);
    game.input = holding([0.0; 2], &["jump"]);
    assert!(game.tick(30).position("Hero").y > 2.0);
}
