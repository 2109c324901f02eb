use weft_format::input::Input;

use crate::game::{Game, system};

fn next_run(game: &mut Game) -> Game {
    let mut next = Game::empty();
    next.simulation.restore_saved(&game.simulation.take_saved().unwrap()).unwrap();
    next
}

#[test]
fn save_get_and_save_set_keep_values_and_volumes_for_the_next_run() {
    let mut game = Game::empty();
    assert_eq!(game.run("equal(world:save_get('level', 1), 1)").simulation.take_saved(), None);
    game.run(
        "for key, value in pairs({ level = 3, time = 2.0, name = 'Zoë \"名\"', won = false }) do world:save_set(key, value) end
        world:set_bus_volume('music', 0.25)
        refuses('save_set', 'bytes', '\\xff') refuses('save_set', 'large', ('x'):rep(1 << 20))",
    );
    let mut next = next_run(&mut game);
    next.run(
        "equal(math.type(world:save_get('level')), 'integer') equal(math.type(world:save_get('time')), 'float')
        equal(world:save_get('name'), 'Zoë \"名\"') equal(world:save_get('won', true), false)
        equal(world:bus_volume('music'), 0.25) world:save_set('level', 3)",
    );
    assert_eq!(next.simulation.take_saved(), None);
}

#[test]
fn a_fault_takes_back_what_its_turn_saved_and_a_bad_file_changes_nothing() {
    let mut game = Game::empty();
    assert_eq!(game.attach("Bad", &system("{}", "world:save_set('coins', 9) error('no')")).errors_in(1).len(), 1);
    for (text, cause) in [("{\"format\": 1, \"val", "damaged"), ("[]", "damaged"), ("{\"format\": 2}", "newer")] {
        assert!(game.simulation.restore_saved(text).unwrap_err().contains(cause), "{text}");
    }
    game.write("Bad", &system("{}", "")).run("equal(world:save_get('coins'), nil)");
}

#[test]
fn binding_rebind_and_pressed_control_let_a_player_choose_keys() {
    let mut game = Game::empty();
    game.play(
        &[Input { keys: ["j".into()].into(), ..Input::default() }],
        "equal(world:binding('jump'), { 'space', 'pad_south' })
        world:rebind('jump', { world:pressed_control() }) wait() equal(world:pressed_control(), nil)
        refuses('rebind', 'jmup', {}) refuses('rebind', 'jump', { 'spcae' })",
    );
    let mut next = next_run(&mut game);
    assert_eq!(next.simulation.settings().bindings["jump"], ["j".into()]);
    next.run("equal(world:binding('jump'), { 'j' }) world:rebind('jump') wait() equal(#world:binding('jump'), 2)");
}
