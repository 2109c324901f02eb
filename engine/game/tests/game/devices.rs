//! What scripts see of keys, mouse and gamepad.

use std::sync::Arc;

use weft_format::{Edit, GameSettings};

use crate::support::{advance, game, state};

const AXES: &str = "local x, y = world:input_axis() world:state_set('x', x) world:state_set('y', y)";
const JUMPS: &str = "world:state_add('jumps', world:jump_pressed() and 1 or 0)";

#[test]
fn keys_and_sticks_move_by_at_most_one() {
    let mut game = game(AXES);
    let mut axes_after = |changes: &[(&str, f64)]| {
        changes.iter().for_each(|&(control, amount)| game.devices().set(control, amount));
        advance(&mut game, 1);
        ["x", "y"].map(|axis| (state(&mut game, axis) * 1000.0).round() / 1000.0)
    };
    assert_eq!(axes_after(&[("KeyW", 1.0)]), [0.0, 1.0]);
    assert_eq!(axes_after(&[("ArrowLeft", 1.0)]), [-0.707, 0.707]);
    assert_eq!(axes_after(&[("s", 1.0), ("left", 0.0)]), [0.0, 0.0]);
    assert_eq!(axes_after(&[("pad_left_stick_right", 0.1)]), [0.0, 0.0]);
    assert_eq!(axes_after(&[("pad_left_stick_right", 0.575)]), [0.5, 0.0]);
    assert_eq!(axes_after(&[("pad_left_stick_right", f64::NAN), ("no such key", 1.0)]), [0.5, 0.0]);
}

#[test]
fn a_press_counts_once_and_taps_between_two_ticks_are_not_lost() {
    let mut game = game(JUMPS);
    game.devices().set_down("space", true);
    advance(&mut game, 5);
    assert_eq!(state(&mut game, "jumps"), 1.0);

    [false, true, false, true, false].into_iter().for_each(|is_down| game.devices().set_down("space", is_down));
    advance(&mut game, 10);
    assert_eq!(state(&mut game, "jumps"), 3.0);
}

#[test]
fn taps_during_a_pause_do_not_pile_up_and_losing_the_keyboard_lets_go() {
    let mut game = game(&format!("{JUMPS} {AXES}"));
    game.set_paused(true);
    [true, false].into_iter().for_each(|is_down| game.devices().set_down("space", is_down));
    game.devices().set_down("d", true);
    game.set_paused(false);
    advance(&mut game, 3);
    assert_eq!(["jumps", "x"].map(|key| state(&mut game, key)), [0.0, 1.0]);

    game.devices().release_all();
    advance(&mut game, 1);
    assert_eq!(state(&mut game, "x"), 0.0);
}

#[test]
fn new_bindings_apply_to_a_running_game() {
    let mut game = game(&format!("{JUMPS} world:state_add('dashing', world:action('dash') and 1 or 0)"));
    let bound = [("jump", "j"), ("dash", "shift")];
    let bindings = bound.map(|(action, control)| (Arc::from(action), vec![Arc::from(control)])).into();
    game.apply(&Edit::Settings(Arc::new(GameSettings { bindings, ..GameSettings::default() }))).unwrap();
    ["Space", "ShiftLeft"].into_iter().for_each(|key| game.devices().set_down(key, true));
    advance(&mut game, 4);
    assert_eq!(["jumps", "dashing"].map(|key| state(&mut game, key)), [0.0, 4.0]);

    game.devices().set_down("KeyJ", true);
    advance(&mut game, 1);
    assert_eq!(state(&mut game, "jumps"), 1.0);
}

#[test]
fn the_mouse_looks_once_and_points_across_the_picture() {
    let mut game = game(
        "local right, up = world:look_delta() world:state_add('right', right) world:state_add('up', up)
        local x, y = world:pointer() world:state_set('x', x) world:state_set('y', y)",
    );
    game.devices().move_mouse([60.0, 50.0]);
    game.devices().move_mouse([40.0, 0.0]);
    game.devices().point([600.0, 0.0], [800.0, 600.0]);
    advance(&mut game, 3);
    assert_eq!(["right", "up", "x", "y"].map(|key| state(&mut game, key)), [12.0, -6.0, 0.5, 1.0]);
}
