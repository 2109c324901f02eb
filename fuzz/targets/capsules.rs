//! A capsule, behind a checksum that fits, and the simulation inside one.

#![no_main]

use weft_format::Loaded;
use weft_game::Capsule;
use weft_simulation::Simulation;

// A foreign simulation catches Rapier's panics. Without libFuzzer's hook, only a panic that escapes is a crash.
libfuzzer_sys::fuzz_target!(init: std::panic::set_hook(Box::new(|panic| eprintln!("{panic}"))), |bytes: &[u8]| {
    let (length, hash) = ((bytes.len() as u64).to_le_bytes(), blake3::hash(bytes));
    drop(Capsule::decode(&[b"WEFTCAPS\x01\0\0\0", &length[..], hash.as_bytes(), bytes].concat()));
    drop(Capsule::decode(bytes));
    if let Ok(mut simulation) = Simulation::restore_foreign(bytes, Loaded::default()) {
        simulation.tick(&Default::default());
        simulation.world_mut().take_changed();
    }
});
