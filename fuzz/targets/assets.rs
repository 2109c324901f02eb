//! A cooked asset, as a player gets it from an editor or an export.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    drop(weft_format::Cooked::decode(bytes));
    drop(weft_pack::unpack(bytes));
    drop(weft_pack::Manifest::parse(bytes));
});
