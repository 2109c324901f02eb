//! Reading JSON that people wrote, with errors that say where and what.

use std::borrow::Cow;

use serde::de::DeserializeOwned;
use serde_json::Value as Json;
use weft_format::choose_among;

use crate::{Error, Result};

/// Parses a file as editors and shells save it: UTF-8 or UTF-16, with or without a byte order mark.
pub fn parse_json(bytes: &[u8]) -> Result<Json> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        Cow::Owned(String::from_utf16_lossy(&units).into_bytes())
    };
    let text = match bytes {
        [0xef, 0xbb, 0xbf, rest @ ..] => Cow::Borrowed(rest),
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ => Cow::Borrowed(bytes),
    };
    serde_json::from_slice(&text).map_err(|error| Error::invalid(format!("this is not valid JSON: {error}")))
}

/// Reads any other text that was saved so, with LF line ends.
pub fn decode_text(bytes: &[u8]) -> Result<String> {
    weft_usd::decode(bytes).map_err(Error::invalid)
}

/// Reads `json`, which stands at `path` in some larger input. An error gives the full path and the nearest name.
pub fn from_json<T: DeserializeOwned>(mut json: Json, path: &str) -> Result<T> {
    // Some languages write every number with a fraction, even a count.
    for value in json.as_object_mut().into_iter().flat_map(|fields| fields.values_mut()) {
        if let Some(whole) = value.as_f64().filter(|it| value.is_f64() && it.fract() == 0.0 && (0.0..1e15).contains(it))
        {
            *value = (whole as u64).into();
        }
    }
    serde_path_to_error::deserialize(json).map_err(|error| {
        let inner = error.path().to_string();
        let place = [path, inner.trim_matches('.')].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>();
        let error = Error::invalid(reword(&error.into_inner().to_string()));
        if place.is_empty() { error } else { error.at(place.join(".")) }
    })
}

/// serde says "unknown field `x`, expected one of `a`, `b`".
fn reword(message: &str) -> String {
    let unknown = |kind: &str, noun: &str| {
        let (wrong, valid) = message.strip_prefix(kind)?.rsplit_once("`, expected ")?;
        Some(format!("there is no {noun} {wrong:?}{}", choose_among(wrong, valid.split('`').skip(1).step_by(2))))
    };
    let reworded = unknown("unknown field `", "field").or_else(|| unknown("unknown variant `", "option"));
    let message: String = reworded.unwrap_or_else(|| message.chars().take(300).collect());
    match ["usize", "u32", "u64"].iter().find_map(|name| message.strip_suffix(name)) {
        Some(start) => format!("{start}a whole number from 0 up"),
        None => message,
    }
}
