//! Finds the JSON and the binary chunk in a `.gltf` or `.glb` file.

use serde::Deserialize;

use super::json::{Asset, Document};
use crate::{
    error::{Problem, Result},
    limits::{Budget, MAX_FILES, MAX_JSON_OBJECTS},
};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
const GLB_MAGIC: &[u8] = b"glTF";
const GLB_HEADER_BYTES: usize = 12;
const JSON_CHUNK: u32 = u32::from_le_bytes(*b"JSON");
const BINARY_CHUNK: u32 = u32::from_le_bytes(*b"BIN\0");

pub(super) struct Container<'a> {
    pub(super) document: Document,
    pub(super) binary: Option<&'a [u8]>,
}

impl<'a> Container<'a> {
    pub(super) fn parse(bytes: &'a [u8]) -> Result<Self> {
        if !bytes.starts_with(GLB_MAGIC) {
            return Ok(Self { document: parse_json(bytes)?, binary: None });
        }
        let mut header = &bytes[GLB_MAGIC.len()..];
        let (version, length) = (take_word(&mut header)?, take_word(&mut header)?);
        if version != 2 {
            return Err(Problem::OtherFormat);
        }
        let mut chunks = bytes.get(GLB_HEADER_BYTES..length as usize).ok_or_else(truncated)?;
        let (JSON_CHUNK, json) = take_chunk(&mut chunks)? else {
            return Err(Problem::Malformed("its first chunk is not JSON".to_owned()));
        };
        let second = if chunks.is_empty() { None } else { Some(take_chunk(&mut chunks)?) };
        let binary = second.filter(|&(kind, _)| kind == BINARY_CHUNK).map(|(_, bytes)| bytes);
        Ok(Self { document: parse_json(json)?, binary })
    }
}

fn parse_json(bytes: &[u8]) -> Result<Document> {
    let text = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes);
    // Some exporters pad the chunk with zeros.
    let text = &text[..text.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
    match text.trim_ascii_start().first() {
        None => return Err(Problem::Malformed("it is empty".to_owned())),
        Some(b'{') => {}
        Some(_) => return Err(Problem::OtherFormat),
    }
    // Two bytes of JSON can become a struct of hundreds.
    let objects = text.iter().filter(|byte| matches!(byte, b'{' | b'[')).count();
    Budget::new(MAX_JSON_OBJECTS, "JSON objects and lists").spend(objects as u64)?;

    let document: Document = serde_json::from_slice(text).map_err(|error| explain(text, &error))?;
    if !document.asset.is_version_2() {
        return Err(Problem::OtherFormat);
    }
    Budget::new(MAX_FILES, "buffers and images").spend((document.buffers.len() + document.images.len()) as u64)?;
    Ok(document)
}

/// glTF 1.0 and other JSON fail to parse as well, but are not damaged.
fn explain(text: &[u8], error: &serde_json::Error) -> Problem {
    #[derive(Deserialize)]
    struct Header {
        #[serde(default)]
        asset: Asset,
    }

    match serde_json::from_slice::<Header>(text) {
        Ok(header) if !header.asset.is_version_2() => Problem::OtherFormat,
        _ if error.is_eof() => truncated(),
        _ => Problem::Malformed(format!("its JSON is not valid glTF: {error}")),
    }
}

fn take_chunk<'a>(rest: &mut &'a [u8]) -> Result<(u32, &'a [u8])> {
    let (length, kind) = (take_word(rest)?, take_word(rest)?);
    Ok((kind, rest.split_off(..length as usize).ok_or_else(truncated)?))
}

fn take_word(rest: &mut &[u8]) -> Result<u32> {
    let (word, after) = rest.split_first_chunk::<4>().ok_or_else(truncated)?;
    *rest = after;
    Ok(u32::from_le_bytes(*word))
}

fn truncated() -> Problem {
    Problem::Truncated("the file".to_owned())
}
