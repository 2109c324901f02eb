//! Recording a game, and going back in it.

use serde_json::json;
use weft_game::Mode;

use crate::support::{bustle, game, hash, id, probe, script, start, state, step};

#[test]
fn every_kept_tick_is_as_it_was_and_plays_on_the_same() {
    let mut game = start(bustle());
    game.set_mode(Mode::Record, None).unwrap();
    let mut hashes = vec![hash(&game)];
    for tick in 0..500 {
        game.devices().set("KeyD", f64::from(tick % 50 < 20 && tick < 300));
        game.step();
        if tick == 100 {
            game.apply(&weft_format::Edit::Remove { entity: id("Crate3") }).unwrap();
        }
        hashes.push(hash(&game));
    }
    let mut random = fastrand::Rng::with_seed(3);
    for tick in [0, 500, 100, 101].into_iter().chain((0..10).map(|_| random.usize(..500))).chain([333]) {
        game.seek(tick as u64).unwrap();
        assert_eq!(hash(&game), hashes[tick], "at {tick}");
    }
    step(&mut game, 1);
    assert!(game.seek(335).unwrap_err().contains("0 to 334"));
    step(&mut game, 166);
    assert_eq!(hash(&game), hashes[500]);
}

#[test]
fn playing_on_from_the_past_keeps_the_edits_made_since() {
    let mut game = game("world:state_add('sum', 1)");
    game.set_mode(Mode::Record, None).unwrap();
    step(&mut game, 10);
    game.apply(&script("world:state_add('sum', 100)")).unwrap();
    step(&mut game, 10);
    game.seek(4).unwrap();
    game.apply(&weft_format::Edit::Remove { entity: id("Crate") }).unwrap();
    assert_eq!((state(&mut game, "sum"), game.kept().unwrap().last), (4.0, 20));
    step(&mut game, 2);
    assert_eq!((state(&mut game, "sum"), game.world().tree().contains(id("Crate"))), (204.0, false));
    let played = hash(&game);
    game.seek(6).unwrap();
    assert_eq!(hash(&game), played);
}

#[test]
fn the_oldest_ticks_go_when_the_budget_is_full() {
    let (mut game, budget) = (game("world:state_add('sum', 1)"), 64 << 10);
    assert!(game.set_mode(Mode::Record, Some(100)).unwrap_err().contains("budget of at least 1 MiB"));
    game.set_mode(Mode::Record, Some(budget)).unwrap();
    for _ in 0..3000 {
        game.step();
        assert!(game.kept().unwrap().bytes <= budget);
    }
    let first = game.kept().unwrap().first;
    assert!((1..2990).contains(&first), "{first}");
    assert!(game.seek(first - 1).is_err());
    game.seek(first).unwrap();
    assert_eq!(state(&mut game, "sum"), first as f64);
}

#[test]
fn a_profile_names_the_module_that_takes_the_time() {
    let mut game = game("for index = 1, 200000 do end");
    assert!(probe(&mut game, json!({ "kind": "status" })).unwrap().timings.is_none());
    probe(&mut game, json!({ "kind": "startProfile", "frames": 20 })).unwrap();
    step(&mut game, 30);
    let profile = probe(&mut game, json!({ "kind": "readProfile", "trace": true })).unwrap().profile.unwrap();
    assert_eq!((profile.frames, profile.done), (20, true));
    assert!(profile.hot_spots.iter().any(|spot| spot.name == "scripts.Main" && spot.mean > 0.0));
    let trace: serde_json::Value = serde_json::from_str(&profile.trace.unwrap()).unwrap();
    let named = |name: &str| trace["traceEvents"].as_array().unwrap().iter().filter(|it| it["name"] == name).count();
    assert_eq!(["tick", "scripts.Main"].map(named), [20, 20]);
}
