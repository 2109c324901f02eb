//! Any values under any keys, as a teammate can write them, composed and written as USD.

#![no_main]

use weft_doc::{Key, Value};
use weft_stage::Composer;
use weft_usd::Writer;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(steps) = postcard::from_bytes::<Vec<Vec<(&str, Value)>>>(bytes) else { return };
    let mut composer = Composer::default();
    for step in steps {
        let registers = Vec::from_iter(step.into_iter().map(|(key, value)| (Key::from(key), value)));
        composer.update(registers.iter().map(|(key, value)| (key, value)));
        for scene in Vec::from_iter(composer.content().catalog().scenes().map(|(scene, _)| scene)) {
            composer.open(scene);
        }
    }
    let writer = Writer::new(composer.content());
    composer.content().catalog().scenes().for_each(|(scene, _)| drop(writer.files(scene)));
});
