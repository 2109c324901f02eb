//! The same inputs give the same state, and any other state another hash.

use fastrand::Rng;
use serde_json::json;
use weft_format::input::Input;

use crate::game::{Game, behavior, character, cube, floor, holding, system};

/// It leans on all that Lua and Rust would otherwise leave to hashing or to the clock.
const RAIN: &str = "
    drops = drops or {}
    if world:every('drop', 0.05) then
      local drop = world:spawn('/World/Crate', {
        position = { weft.random() * 2 - 1, 4, math.sin(world:time()) },
        rotation = { math.random(90), 0, 20 }, lifetime = 2,
      })
      drops[drop], drops['key' .. math.random(50)] = true, drop
      world:add_to_group(drop, 'rain')
    end
    local rank = 0
    for key, value in pairs(drops) do
      local drop = value == true and key or value
      rank = rank + 1
      if world:is_alive(drop) then world:apply_impulse(drop, rank * 1e-3, 0, 0) else drops[key] = nil end
    end
    for drop in world:query({ groups = { 'rain' } }) do world:entity_state_set(drop, 'luck', weft.random()) end
    for event in world:events('collision.enter') do
      world:state_set('last', event.source.id .. event.target.id .. tostring(event))
    end";

fn busy_game() -> Game {
    let mut hero = character();
    hero["runs"] = json!("Hero");
    let mut game =
        Game::new(&json!({"Floor": floor(), "Crate": cube([0.0, 3.0, 0.0]), "Hero": hero, "Eye": {"Camera": {}}}));
    let steer = "world:move_by_input_3d(entity, 5, dt, 6)
        world:follow(world:find_name('Eye'), entity, { offset = { 0, 3, 6 }, response = 4, look_at = true })";
    game.write("Hero", &behavior("{}", steer))
        .attach("Rain", &system("{ writes = { 'RuntimePhysicsControl' } }", RAIN));
    game
}

fn inputs(seed: u64) -> Vec<Input> {
    let mut random = Rng::with_seed(seed);
    let input = |_| holding([random.f64() - 0.5, random.f64() - 0.5], if random.bool() { &["jump"] } else { &[] });
    (0..180).map(input).collect()
}

fn hashes(inputs: &[Input], mut between_ticks: impl FnMut(&mut Game)) -> Vec<blake3::Hash> {
    let mut game = busy_game();
    let hashes = inputs.iter().map(|input| {
        game.input = input.clone();
        between_ticks(game.tick(1));
        game.simulation.state_hash()
    });
    let hashes = hashes.collect();
    assert!(game.world().tree().len() > 30 && game.simulation.state("last").is_string());
    hashes
}

#[test]
fn the_same_inputs_give_the_same_hashes() {
    let first = hashes(&inputs(1), |_| {});
    assert_eq!(hashes(&inputs(1), |_| {}), first);
    assert_eq!(std::thread::spawn(|| hashes(&inputs(1), |_| {})).join().unwrap(), first);
}

#[test]
fn looking_at_a_game_does_not_change_it() {
    let look = |game: &mut Game| {
        game.simulation.take_moved();
        game.simulation.take_requests();
        game.simulation.world_mut().take_changed();
        game.world().query(None).unwrap();
    };
    assert_eq!(hashes(&inputs(2), look), hashes(&inputs(2), |_| {}));
}

#[test]
fn one_other_input_gives_another_game_from_that_tick_on() {
    let mut changed = inputs(3);
    changed[40].movement[0] += 0.25;
    let (first, second) = (hashes(&inputs(3), |_| {}), hashes(&changed, |_| {}));
    assert_eq!(first[..40], second[..40]);
    assert!(first[40..].iter().zip(&second[40..]).all(|(first, second)| first != second));
}

#[test]
fn the_hash_covers_all_that_a_script_can_change() {
    let deeds = [
        "",
        "weft.random()",
        "world:state_set('key', 1)",
        "world:state_set('key', '1')",
        "world:entity_state_set(Lamp, 'key', 1)",
        "world:after('timer', 5)",
        "world:emit('noise')",
        "world:translate(Lamp, 0, 1e-9, 0)",
        "world:rotate(Lamp, 1, 0, 0)",
        "world:set(Lamp, 'Light', 'range', 2)",
        "world:spin(Lamp, { degrees_per_second = 0 })",
        "world:set_enabled(Lamp, false)",
        "world:add_to_group(Lamp, 'g')",
        "world:reparent(Lamp, nil)",
        "world:destroy_after(Lamp, 9)",
        "world:destroy(Lamp)",
        "world:spawn(Lamp)",
        "world:set_camera(Lamp)",
        "world:apply_impulse(Crate, 1, 0, 0)",
        "world:set_time_scale(0.5)",
    ];
    let hashes = deeds.map(|deed| {
        let mut game = Game::new(&json!({"Lamp": {"Light": {}, "Camera": {}}, "Crate": cube([0.0; 3])}));
        game.run(deed).simulation.state_hash()
    });
    for (index, hash) in hashes.iter().enumerate() {
        assert!(!hashes[..index].contains(hash), "{}", deeds[index]);
    }
}
