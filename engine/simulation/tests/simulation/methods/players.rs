use serde_json::json;
use weft_format::input::Input;
use weft_simulation::{Luggage, Request};

use crate::game::{Game, behavior, character, floor, holding, id, snapshot, system};

#[test]
fn players_player_name_and_in_room_tell_of_someone_who_plays_alone() {
    Game::empty().run(
        "equal(world:players(), { 1 }) equal(world:player_name(1), 'Player') equal(world:in_room(), false)
        equal(world:events('player.join')().player, 1) refuses('player_name', 2)",
    );
}

#[test]
fn player_state_get_and_player_state_set_keep_each_players_apart() {
    Game::empty().run(
        "world:player_state_set(1, 'gold', 5) equal(world:player_state_get(1, 'gold'), 5)
        equal(world:player_state_get(2, 'gold', 0), 0) equal(world:state_get('gold'), nil)",
    );
}

#[test]
fn set_owner_owner_set_character_character_and_set_player_camera_give_things_to_a_player() {
    let mut game = Game::new(&json!({"Hero": {}, "Hero/Eye": {"Camera": {}}, "Hat": {}, "Crane": {"Camera": {}}}));
    game.run(
        "world:set_character(1, Hero) world:set_owner(Hat, 1) refuses('set_owner', World, 1) refuses('set_owner', Hat, 7) wait()
        equal(world:character(1), Hero) equal(world:owner(Eye), 1) equal(world:owner(Hat), 1) equal(world:owner(Crane), nil)",
    );
    assert_eq!(game.world().game_camera(), Some(id("Eye")));
    game.run("world:set_player_camera(1, Crane) world:destroy(Hero) wait() equal(world:character(1), nil)");
    assert_eq!(game.world().game_camera(), Some(id("Crane")));
}

#[test]
fn act_for_and_ownership_choose_whose_input_a_script_reads() {
    let mut game = Game::new(&json!({"Second": {"runs": "Own"}}));
    game.simulation.host(1);
    game.write("Own", &behavior("{}", "world:set_owner(entity, 2) world:state_set('own', world:input_axis())"));
    let both =
        "world:state_set('first', world:input_axis()) world:act_for(2) world:state_set('second', world:input_axis())";
    game.attach("Both", &system("{}", both));
    for (player, right) in [(1, 0.25), (2, -0.5)] {
        game.simulation.join(player, "Someone".into(), Luggage::default(), "");
        game.simulation.give_input(player, &holding([right, 0.0], &[]));
    }
    game.tick(2);
    assert_eq!(["first", "second", "own"].map(|key| game.number(key)), [0.25, -0.5, -0.5]);
}

#[test]
fn send_player_and_portals_carry_a_character_with_its_state() {
    let portal = json!({"at": [5, 1, 0], "Portal": {"scene": "Scenes/Cave.usda", "arrival": "Mouth"}});
    let mut game = Game::new(&json!({"Floor": floor(), "Hero": character(), "Door": portal}));
    game.run("world:set_character(1, Hero) world:entity_state_set(Hero, 'hurt', true) wait() world:send_player(1, '', 'Door') wait(2)");
    game.expect_at("Hero", [5.0, 1.0, 0.0], 0.1);
    assert_eq!(game.simulation.take_requests(), [], "someone who arrives in a portal must step out first");

    game.run("world:translate(Hero, -4, 0, 0) wait(2) world:translate(Hero, 4, 0, 0) wait()");
    assert_eq!(game.simulation.take_requests(), [Request::Scene("Scenes/Cave.usda".into())]);
    game.simulation.load_scene(snapshot(&json!({"Floor": floor(), "Mouth": {"at": [-9, 1, 3]}}))).unwrap();
    game.run("equal(world:character(1), Hero) equal(world:entity_state_get(Hero, 'hurt'), true)").expect_at(
        "Hero",
        [-9.0, 1.0, 3.0],
        0.1,
    );
}

#[test]
fn the_nearest_interactable_in_reach_shows_its_prompt_and_is_used() {
    let lever = |x: f64| json!({"at": [x, 1, 0], "Interactable": {"prompt": "Pull"}});
    let mut game = Game::new(
        &json!({"Floor": floor(), "Hero": character(), "Near": lever(1.0), "Next": lever(1.5), "Far": lever(9.0)}),
    );
    game.play(
        &[holding([0.0; 2], &["interact"]), Input::default()],
        "local it = world:events('interact')() equal({ it.target, it.source }, { Near, Hero })",
    );
    assert!(game.simulation.effects([640.0, 480.0].into(), 1.0).hud.is_some());
    game.run("world:translate(Hero, -5, 0, 0) wait(2)");
    assert!(game.simulation.has_new_effects() && game.simulation.effects([640.0, 480.0].into(), 1.0).hud.is_none());
}

#[test]
fn start_job_fails_where_there_is_no_host() {
    Game::empty()
        .run("local job = world:start_job('mail', 'hello') wait() equal(world:events('job.failed')().job, job)");
}
