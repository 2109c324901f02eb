//! A USD layer that was edited outside.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    drop(weft_usd::LayerFile::read("Scenes/Main.usda", text));
});
