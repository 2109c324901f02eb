//! The check on a peer's change. Automerge must apply whatever passes, and then load its own save.

#![no_main]

use std::sync::LazyLock;

use weft_doc::{Change, Document, History};
use weft_fuzz::{ORIGIN, Past};

static PAST: LazyLock<Past> = LazyLock::new(Past::default);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (Some(hash), mut bytes) = (Change::hash_of(bytes), bytes.to_vec()) else { return };
    bytes[4..8].copy_from_slice(&hash.0[..4]);
    let Ok(change) = Change::decode(&bytes) else { return };
    let mut history = History::from_iter(PAST.history.entries().iter().cloned());
    if history.position(&hash).is_none() && history.insert(ORIGIN, &change).is_ok() {
        let mut document = PAST.document.clone();
        document.apply(&[change]);
        assert!(Document::load(&document.save()).registers().eq(document.registers()));
    }
});
