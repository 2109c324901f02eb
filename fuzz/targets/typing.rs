//! Teammates' typing, as it comes live and as it is stored.

#![no_main]

use weft_doc::{Burst, Bursts, LiveText, Value};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(pieces) = postcard::from_bytes::<Vec<&[u8]>>(bytes) else { return };
    let mut stored = Bursts::default();
    let mut live = LiveText::new(&stored);
    for piece in pieces {
        match Burst::decode(&Value::Bytes(piece.to_vec())) {
            Ok(burst) => stored.insert(burst),
            Err(_) => drop(live.overhear(piece)),
        }
        drop((live.catch_up(&stored), live.text(), live.burst(), stored.text()));
    }
});
