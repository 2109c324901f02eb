//! How `.usda` spells numbers, strings and asset paths.

use std::{
    fmt::{self, Display, Formatter, Write},
    iter::Peekable,
    str::Bytes,
};

use super::Value;

/// From here up, an `f64` no longer tells one integer from the next.
const FIRST_INEXACT_INTEGER: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

/// The fewest digits that read back exactly.
pub(super) struct Number(pub(super) f64);

impl Display for Number {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        let Self(number) = *self;
        if number.is_nan() {
            formatter.write_str("nan")
        } else if number == 0.0 || (1e-6..FIRST_INEXACT_INTEGER).contains(&number.abs()) {
            write!(formatter, "{number}")
        } else {
            write!(formatter, "{number:e}")
        }
    }
}

pub(super) fn read_number(text: &str) -> Option<Value> {
    // Rust takes more spellings of infinity than USD does.
    if text != "-inf" && text.ends_with(char::is_alphabetic) {
        return None;
    }
    let number: f64 = text.parse().ok()?;
    let is_integer = || text.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit());
    if number.abs() >= FIRST_INEXACT_INTEGER && is_integer() {
        Some(Value::Word(text.to_owned().into()))
    } else {
        Some(Value::Number(number))
    }
}

/// A string or a token, on one line.
pub(super) struct Quoted<'a>(pub(super) &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        formatter.write_char('"')?;
        for character in self.0.chars() {
            match character {
                '"' | '\\' => write!(formatter, "\\{character}")?,
                '\n' => formatter.write_str("\\n")?,
                // An octal escape ends after three digits, whatever follows it.
                _ if character.is_control() => {
                    for byte in character.encode_utf8(&mut [0; 4]).bytes() {
                        write!(formatter, "\\{byte:03o}")?;
                    }
                }
                _ => formatter.write_char(character)?,
            }
        }
        formatter.write_char('"')
    }
}

/// What stands between a string's quotes. `None` if its escapes spell bytes that are not UTF-8.
pub(super) fn unescape(text: &str) -> Option<String> {
    if !text.contains('\\') {
        return Some(text.to_owned());
    }
    let mut input = text.bytes().peekable();
    let mut bytes = Vec::with_capacity(text.len());
    while let Some(byte) = input.next() {
        bytes.push(if byte == b'\\' { read_escape(&mut input)? } else { byte });
    }
    String::from_utf8(bytes).ok()
}

fn read_escape(input: &mut Peekable<Bytes<'_>>) -> Option<u8> {
    if matches!(input.peek(), Some(b'0'..=b'7')) {
        return Some(read_digits(input, 8, 3));
    }
    Some(match input.next()? {
        b'a' => 0x07,
        b'b' => 0x08,
        b'f' => 0x0c,
        b'n' => b'\n',
        b'r' => b'\r',
        b't' => b'\t',
        b'v' => 0x0b,
        b'x' => read_digits(input, 16, 2),
        other => other,
    })
}

fn read_digits(input: &mut Peekable<Bytes<'_>>, radix: u32, most: usize) -> u8 {
    let mut value = 0;
    for _ in 0..most {
        let Some(digit) = input.peek().and_then(|&byte| char::from(byte).to_digit(radix)) else { break };
        input.next();
        value = value * radix + digit;
    }
    value as u8
}

/// USD allows no control character in an asset path, and between `@@@`s a last backslash would escape the closing one.
pub(crate) fn can_spell_asset(path: &str) -> bool {
    let escapes_its_end = path.contains('@') && ["\\", "\\@", "\\@@"].iter().any(|&end| path.ends_with(end));
    !escapes_its_end && !path.contains(char::is_control)
}

pub(super) struct AssetPath<'a>(pub(super) &'a str);

impl Display for AssetPath<'_> {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        if self.0.contains('@') {
            write!(formatter, "@@@{}@@@", self.0.replace("@@@", "\\@@@"))
        } else {
            write!(formatter, "@{}@", self.0)
        }
    }
}

pub(super) fn unescape_asset(path: &str) -> String {
    path.replace("\\@@@", "@@@")
}
