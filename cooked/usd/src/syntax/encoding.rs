//! From a file's bytes to its text, whichever editor saved it.

use super::SyntaxError;

/// Takes UTF-8 or UTF-16, with a byte order mark or without, and turns every line ending into `\n`.
pub fn decode(bytes: &[u8]) -> Result<String, SyntaxError> {
    if bytes.starts_with(b"PXR-USDC") {
        return Err(SyntaxError::at(1, "this is a binary USD file, not text; convert it with usdcat"));
    }
    // A layer starts with an ASCII character, so half of its first UTF-16 unit is zero.
    let text = match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [1..=0x7f, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..=0x7f, ..] => utf16(bytes, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] => utf8(rest),
        _ => utf8(bytes),
    };
    text.map(unify_line_endings)
}

fn utf8(bytes: &[u8]) -> Result<String, SyntaxError> {
    match bytes.utf8_chunks().next() {
        None => Ok(String::new()),
        Some(chunk) if chunk.invalid().is_empty() => Ok(chunk.valid().to_owned()),
        Some(chunk) => Err(invalid_after(chunk.valid(), "UTF-8")),
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, SyntaxError> {
    let (pairs, odd_byte) = bytes.as_chunks::<2>();
    let mut text = String::with_capacity(pairs.len());
    for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
        let Ok(character) = character else { return Err(invalid_after(&text, "UTF-16")) };
        text.push(character);
    }
    if odd_byte.is_empty() { Ok(text) } else { Err(invalid_after(&text, "UTF-16")) }
}

fn invalid_after(valid: &str, encoding: &str) -> SyntaxError {
    let line = 1 + unify_line_endings(valid.to_owned()).matches('\n').count();
    SyntaxError::at(line, format!("this is not valid {encoding}; save the file as UTF-8 text"))
}

fn unify_line_endings(text: String) -> String {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}
