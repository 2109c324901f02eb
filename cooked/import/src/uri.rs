//! What a reference inside a model points at.

use data_encoding::BASE64_NOPAD;
use percent_encoding::percent_decode_str;

use crate::error::{Problem, Result};

pub(crate) enum Uri<'a> {
    /// What follows `data:`.
    Data(&'a str),
    /// Clean relative paths, the likeliest first: exporters disagree about whether to percent-encode.
    File(Vec<String>),
}

impl<'a> Uri<'a> {
    /// Refuses a URL, an absolute path, and a path that climbs out of the model's folder.
    pub(crate) fn parse(text: &'a str) -> Result<Self> {
        if let Some((scheme, data)) = text.split_once(':')
            && scheme.eq_ignore_ascii_case("data")
        {
            return Ok(Self::Data(data));
        }
        let decoded = percent_decode_str(text).decode_utf8();
        let likeliest = clean(decoded.as_deref().unwrap_or(text)).ok_or_else(|| Problem::Outside(text.to_owned()))?;
        let literal = clean(text).filter(|literal| *literal != likeliest);
        Ok(Self::File([likeliest].into_iter().chain(literal).collect()))
    }
}

pub(crate) fn decode_data(data: &str) -> Result<Vec<u8>> {
    let damaged = || Problem::Malformed("a data URI is damaged".to_owned());
    let (media_type, payload) = data.split_once(',').ok_or_else(damaged)?;
    let mut bytes: Vec<u8> = percent_decode_str(payload).collect();
    if !media_type.ends_with(";base64") {
        return Ok(bytes);
    }
    bytes.retain(|&byte| byte != b'=' && !byte.is_ascii_whitespace());
    BASE64_NOPAD.decode(&bytes).map_err(|_| damaged())
}

/// A relative path with `/` and no dots, unless the path is absolute or climbs out of its folder.
pub(crate) fn clean(path: &str) -> Option<String> {
    // A colon marks a scheme or a drive.
    if path.starts_with(['/', '\\']) || path.contains(':') || path.contains(char::is_control) {
        return None;
    }
    let mut segments = Vec::new();
    for segment in path.split(['/', '\\']) {
        match segment {
            "" | "." => {}
            ".." => _ = segments.pop()?,
            name => segments.push(name),
        }
    }
    (!segments.is_empty()).then(|| segments.join("/"))
}
