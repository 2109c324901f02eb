//! Real time into ticks, and drawing between them.

use std::time::Duration;

use weft_game::{Game, Request};

use crate::support::{TICK, advance, game, id, position};

const WALK: &str = "world:translate(entity, 1, 0, 0)";

fn drawn_x(game: &mut Game) -> Option<f64> {
    let (_, drawable) = game.take_changed().into_iter().find(|(entity, _)| *entity == id("Hero"))?;
    Some(drawable?.world.translation.x)
}

#[test]
fn a_second_is_sixty_ticks_and_the_same_state_at_any_frame_rate() {
    let hashes = [20, 50, 125, 1000].map(|frames| {
        let mut game = game("world:translate(entity, weft.random() * dt, 0, 0)");
        (0..frames).for_each(|_| game.advance(Duration::from_secs(1) / frames));
        assert_eq!(game.simulation().ticks(), 60, "at {frames} frames a second");
        game.take_changed();
        game.simulation().state_hash()
    });
    assert_eq!(hashes, [hashes[0]; 4]);
}

#[test]
fn a_long_stall_is_dropped_and_not_caught_up() {
    let mut game = game("");
    game.advance(Duration::MAX);
    assert_eq!(game.simulation().ticks(), 6);
    game.advance(Duration::ZERO);
    assert_eq!(game.simulation().ticks(), 6);
    assert!(game.until_next_tick().unwrap() > TICK / 2);
}

#[test]
fn nothing_runs_before_the_first_tick_or_while_paused_and_a_step_is_one_tick() {
    let mut game = game(WALK);
    game.set_paused(true);
    advance(&mut game, 10);
    assert_eq!((position(&game, "Hero"), position(&game, "Crate")), ([0.0; 3], [0.0, 5.0, 0.0]));
    assert_eq!(game.until_next_tick(), None);

    game.step();
    assert_eq!((drawn_x(&mut game), game.is_paused()), (Some(1.0), true));
    game.set_paused(false);
    advance(&mut game, 2);
    assert_eq!(position(&game, "Hero"), [3.0, 0.0, 0.0]);
}

#[test]
fn what_moves_is_drawn_between_its_last_two_places_and_the_camera_with_it() {
    let mut game = game(&format!("if world:state_add('ticks', 1) <= 3 then {WALK} end"));
    advance(&mut game, 3);
    for expected in [2.25, 2.5, 2.75] {
        game.advance(TICK / 4);
        assert!(game.has_changed());
        let seen = [drawn_x(&mut game).unwrap(), game.viewpoint().unwrap().world.translation.x];
        assert!(seen.iter().all(|x| (x - expected).abs() < 1e-3), "{seen:?} should be {expected}");
        assert_eq!(position(&game, "Hero"), [3.0, 0.0, 0.0]);
    }

    // Once it stops it is drawn at its place, and then no more.
    advance(&mut game, 1);
    assert_eq!(drawn_x(&mut game), Some(3.0));
    advance(&mut game, 1);
    assert_eq!(drawn_x(&mut game), None);
}

#[test]
fn the_clock_stops_for_a_request_and_for_good_at_a_quit() {
    let mut game = game(
        "local ticks = world:state_add('ticks', 1)
        if ticks == 2 then world:load_scene('Scenes/Next.usda') elseif ticks == 4 then world:quit() end",
    );
    game.advance(TICK * 5);
    assert_eq!(game.simulation().ticks(), 2);
    assert_eq!(game.take_requests(), [Request::Scene("Scenes/Next.usda".to_owned())]);
    assert!(!game.load_scene(Err("it is not there".to_owned())));
    let said = game.take_messages();
    assert!(said.iter().any(|it| it.line == Some(2) && it.message.contains("it is not there")), "{said:?}");

    advance(&mut game, 10);
    game.step();
    assert_eq!((game.simulation().ticks(), game.until_next_tick()), (4, None));
}
