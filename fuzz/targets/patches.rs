//! Snapshots, patches and all else that an editor says to a live player.

#![no_main]

use weft_follow::Session;
use weft_format::live::ToPlayer;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(messages) = postcard::from_bytes::<Vec<ToPlayer>>(bytes) else { return };
    let mut session = Session::new(Default::default(), true);
    session.connect(drop);
    for message in messages {
        if session.hear(message).is_err() {
            return;
        }
        session.game.step();
        session.game.take_changed();
        session.game.effects([64, 64]);
    }
});
