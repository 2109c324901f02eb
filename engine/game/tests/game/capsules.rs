//! Saving a whole game, and running on from that.

use weft_game::{Capsule, CapsuleError, Game, Probe};

use crate::support::{NoAssets, bustle, game, hash, script, start, state, step};

fn through_a_file(game: &Game) -> Game {
    Game::of_capsule(&Capsule::decode(&game.capture().encode()).unwrap(), &NoAssets).unwrap()
}

#[test]
fn a_restored_game_runs_on_as_the_original_does() {
    let mut random = fastrand::Rng::with_seed(11);
    for tick in [0, 1].into_iter().chain((0..8).map(|_| random.u64(2..400))) {
        let mut original = start(bustle());
        step(&mut original, tick);
        let mut restored = through_a_file(&original);
        for later in 0..240 {
            for game in [&mut original, &mut restored] {
                game.devices().set("KeyD", f64::from(later % 80 < 30));
                game.step();
            }
            assert_eq!(hash(&original), hash(&restored), "{later} ticks after a capture at {tick}");
        }
        assert!(state(&mut restored, "bumps") > 5.0);
    }
}

#[test]
fn a_pose_that_is_as_authored_but_for_the_sign_of_a_zero_is_kept() {
    let mut original =
        game("world:set_transform(entity, { position = { 0, 0, -8.0 * (world:time() < 0.02 and 1 or 0) } })");
    step(&mut original, 3);
    assert_eq!(hash(&through_a_file(&original)), hash(&original));
}

#[test]
fn it_holds_the_version_of_a_script_that_runs_and_not_its_variables() {
    let mut original = game("calls = (calls or 0) + 1 world:state_set('calls', calls)");
    step(&mut original, 5);
    original.apply(&script("this does not compile")).unwrap();
    step(&mut original, 1);
    let mut restored = through_a_file(&original);
    assert_eq!(state(&mut restored, "calls"), 6.0);
    step(&mut restored, 2);
    assert_eq!(state(&mut restored, "calls"), 2.0);
}

#[test]
fn a_bad_capsule_is_refused_with_the_reason_and_the_game_is_untouched() {
    let mut game = start(bustle());
    step(&mut game, 20);
    let (capsule, bytes) = (game.capture(), game.capture().encode());
    step(&mut game, 20);
    let before = hash(&game);
    let changed = |at: usize, byte: u8| [&bytes[..at], &[byte], &bytes[at + 1..]].concat();
    let mut mislabelled = capsule;
    mislabelled.state_hash = before.clone();
    let cases = [
        (b"{}".to_vec(), "not a capsule"),
        (bytes[..5].to_vec(), "truncated"),
        (bytes[..bytes.len() - 1].to_vec(), "truncated"),
        (changed(8, 2), "newer version"),
        (changed(bytes.len() / 2, !bytes[bytes.len() / 2]), "altered"),
        ([&bytes[..], b"\n"].concat(), "altered"),
        (mislabelled.encode(), "does not give the state"),
    ];
    for (bytes, reason) in cases {
        let refusal = game.probe(Probe::Restore, &bytes, &NoAssets).unwrap_err();
        assert!(refusal.contains(reason), "{refusal}");
        assert_eq!(hash(&game), before);
    }
    assert_eq!(Capsule::decode(&[]).unwrap_err(), CapsuleError::Foreign);
}
