//! What a room's host says to a guest.

#![no_main]

use weft_game::Game;
use weft_simulation::{Aside, News};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(messages) = postcard::from_bytes::<Vec<(News, Aside)>>(bytes) else { return };
    let mut game = Game::default();
    game.simulation_mut().visit();
    for (news, aside) in messages {
        if !game.simulation_mut().hear(news, aside) {
            return;
        }
        (0..3).for_each(|_| game.step());
        game.take_changed();
        game.effects([64, 64]);
    }
});
