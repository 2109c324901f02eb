use glam::{DVec3, Vec2};
use serde_json::{Value as Json, json};

use crate::game::{Game, expect_one};

fn emitting(emitter: &Json) -> Game {
    Game::new(&json!({"Jet": {"ParticleEmitter": emitter}}))
}

/// In the world.
fn places(game: &mut Game) -> Vec<DVec3> {
    let sprays = game.simulation.effects(Vec2::ONE, 1.0).sprays.unwrap_or_default();
    sprays.iter().flat_map(|spray| spray.sprites.iter().map(|it| spray.origin + it.position.as_dvec3())).collect()
}

#[test]
fn emit_particles_and_particle_count_follow_rate_bursts_and_lifetime() {
    emitting(&json!({"rate": 60, "burst": 100, "lifetime": 1, "variation": 0})).run(
        "wait(30) near(world:particle_count(Jet), 130, 1)
        wait(60) near(world:particle_count(Jet), 60, 1)
        world:emit_particles(Jet, 500) wait() near(world:particle_count(Jet), 560, 1)
        refuses('emit_particles', Jet, 1e9) refuses('emit_particles', World, 1)",
    );
}

#[test]
fn the_same_seed_gives_the_same_particles() {
    let [first, again, other] =
        [7, 7, 8].map(|seed| places(emitting(&json!({"seed": seed, "shape": "sphere"})).tick(40)));
    assert!(first.len() > 10 && first == again && first != other);
}

#[test]
fn a_particle_falls_as_a_stone_would() {
    let mut game =
        emitting(&json!({"rate": 0, "burst": 1, "spread": 0, "speed": 10, "variation": 0, "gravity": [0, -10, 0]}));
    let [place] = places(game.tick(60))[..] else { panic!("not one particle") };
    assert!(place.abs_diff_eq(DVec3::Y * 5.0, 0.01), "{place}");
}

#[test]
fn only_those_in_local_space_move_with_their_emitter() {
    for (space, x) in [("world", 0.0), ("local", 9.0)] {
        let mut game = emitting(&json!({"rate": 0, "burst": 5, "speed": 0, "space": space}));
        game.tick(2).set("Jet", "Transform.translation", &json!([9, 0, 0])).tick(2);
        assert_eq!(places(&mut game), [DVec3::X * x; 5]);
    }
}

#[test]
fn past_the_limit_the_rest_are_left_out_and_it_says_so_once() {
    let mut game = emitting(&json!({"rate": 1e6, "lifetime": 9}));
    expect_one(&game.errors_in(20), "", "250000");
    assert_eq!(places(&mut game).len(), 250_000);
}
