//! One layer, before composition.

use std::{borrow::Cow, collections::HashMap, io::Cursor};

use openusd::{
    sdf::{self, AbstractData, Value, expr},
    usda::parser::Parser,
    usdc::{self, CrateData},
};

use super::{
    binary,
    paths::{self, Kind},
    text,
};
use crate::error::{Problem, Result};

const LONGEST_CAUSE: usize = 200;

/// What the expressions in asset paths read.
pub(super) type Variables = HashMap<String, Value>;

pub(super) struct Layer<'a> {
    /// The form in which the library may be given it.
    pub(super) bytes: Cow<'a, [u8]>,
    data: Box<dyn AbstractData + 'a>,
}

pub(super) fn open<'a>(name: &str, bytes: &'a [u8]) -> Result<Layer<'a>> {
    let is_binary = match paths::extension(name).as_str() {
        "usd" => bytes.starts_with(usdc::MAGIC),
        extension => extension == "usdc",
    };
    if is_binary {
        binary::check(name, bytes)?;
        let data = CrateData::open(Cursor::new(bytes), true).map_err(|error| binary::damaged(name, error))?;
        return Ok(Layer { bytes: Cow::Borrowed(bytes), data: Box::new(data) });
    }
    let at = |line: usize, cause: &str| {
        Problem::Malformed(format!("{name}:{line}: {}", &cause[..cause.floor_char_boundary(LONGEST_CAUSE)]))
    };
    let text = String::from_utf8_lossy(bytes);
    // With a lone CR at the end of each line, the header's comment would run to the end of the file.
    let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text };
    let cleaned = text::clean(&text).map_err(|fault| at(fault.line, &fault.cause))?;
    let specs = {
        let mut parser = Parser::new(&cleaned);
        let outcome = parser.parse();
        outcome.map_err(|error| {
            at(
                parser.last_error_highlight().map_or(1, |highlight| highlight.line),
                &in_words(&error.root_cause().to_string()),
            )
        })?
    };
    Ok(Layer { bytes: Cow::Owned(cleaned.into_bytes()), data: Box::new(sdf::Data::from_specs(specs)) })
}

/// The library says `Unexpected token (want: Punctuation('='), got String("a"))`.
fn in_words(cause: &str) -> String {
    let token = |debug: &str| {
        let inside = debug.split_once('(').and_then(|(_, inside)| inside.strip_suffix(')'));
        inside.map_or_else(|| debug.to_lowercase(), str::to_owned)
    };
    let tokens =
        cause.strip_prefix("Unexpected token (want: ").and_then(|it| it.strip_suffix(')')?.split_once(", got "));
    tokens.map_or_else(
        || cause.to_owned(),
        |(wanted, found)| format!("expected {}, but found {}", token(wanted), token(found)),
    )
}

/// The paths of a file's sublayers, references, payloads and textures, in all variants.
///
/// A layer that does not open has none: that is an error only if the scene uses it. Its variables join `variables`,
/// where those of earlier layers win, as a referring layer's do.
pub(super) fn dependencies(name: &str, bytes: &[u8], variables: &mut Variables) -> Vec<String> {
    let layer = if Kind::of(name) == Some(Kind::Layer) { open(name, bytes).ok() } else { None };
    let Some(Layer { data, .. }) = layer else { return Vec::new() };
    for (key, value) in expr::read_expression_variables(&*data).unwrap_or_default().into_owned() {
        variables.entry(key).or_insert(value);
    }
    let mut written = Vec::new();
    for spec in data.spec_paths() {
        let field = |key: &str| data.try_field(&spec, key).ok().flatten();
        let is_asset_input = spec.as_str().contains(".inputs:")
            && field("typeName").is_some_and(|type_name| type_name.as_str() == Some("asset"));
        let keys: &[&str] =
            if is_asset_input { &["default", "timeSamples"] } else { &["subLayers", "references", "payload"] };
        for value in keys.iter().copied().filter_map(field) {
            collect_paths(&value, &mut written);
        }
    }
    let evaluated = written.iter().filter_map(|path| expr::evaluate_string(path, variables).value);
    evaluated.filter(|path| !path.is_empty()).collect()
}

fn collect_paths(value: &Value, paths: &mut Vec<String>) {
    match value {
        Value::StringVec(sublayers) => paths.extend_from_slice(sublayers),
        Value::ReferenceListOp(list) => paths.extend(list.iter().map(|reference| reference.asset_path.clone())),
        Value::PayloadListOp(list) => paths.extend(list.iter().map(|payload| payload.asset_path.clone())),
        Value::Payload(payload) => paths.push(payload.asset_path.clone()),
        Value::AssetPath(asset) => paths.push(asset.authored_path.clone()),
        Value::TimeSamples(samples) => {
            for (_, sample) in samples {
                collect_paths(sample, paths);
            }
        }
        _ => {}
    }
}
