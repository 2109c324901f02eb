//! Parses metadata, and holds the fields that USD knows to their types.

use super::{
    ListOp, Metadatum, SyntaxError, Value,
    error::Parsed,
    lexer::{Lexer, Token},
    names::{is_prim_path, is_variant_name, is_variant_set_name},
    types::ValueType,
    values::{self, check_list},
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Owner {
    Layer,
    Prim,
    Property,
}

/// The fields that have a type, under its name.
const TYPED_FIELDS: &[(&str, &[&str])] = &[
    ("bool", &["active", "hidden", "instanceable", "noLoadHint", "hasOwnedSubLayers"]),
    ("string", &["doc", "documentation", "displayName", "displayGroup", "owner", "sessionOwner"]),
    ("string", &["prefix", "suffix", "symmetricPeer", "renderSettingsPrimPath"]),
    ("token", &["kind", "defaultPrim", "upAxis", "interpolation", "colorSpace", "colorManagementSystem"]),
    ("token", &["bindMaterialAs", "connectability", "renderType", "outputName", "constraintTargetIdentifier"]),
    ("double", &["metersPerUnit", "kilogramsPerUnit", "framesPerSecond", "timeCodesPerSecond"]),
    ("double", &["startTimeCode", "endTimeCode", "startFrame", "endFrame"]),
    ("int", &["elementSize", "framePrecision", "unauthoredValuesIndex"]),
    ("asset", &["colorConfiguration"]),
    ("token[]", &["allowedTokens", "displayGroupOrder"]),
    ("asset[]", &["payloadAssetDependencies"]),
];

/// The metadata in parentheses that comes next, if any does.
pub(super) fn metadata(lexer: &mut Lexer<'_>, owner: Owner) -> Parsed<Vec<Metadatum>> {
    if lexer.token == Token::Mark('(') { lexer.lines('(', |lexer| metadatum(lexer, owner)) } else { Ok(Vec::new()) }
}

fn metadatum(lexer: &mut Lexer<'_>, owner: Owner) -> Parsed<Metadatum> {
    let line = lexer.line;
    if matches!(lexer.token, Token::Text(_)) {
        return Ok(Metadatum { line, op: ListOp::Set, name: "comment".into(), value: values::value(lexer, 0)? });
    }
    let op = values::list_op(lexer)?;
    let name = lexer.plain_word("the name of a metadata field or a \")\"")?;
    lexer.mark('=')?;
    let mut value = match name {
        "references" | "payload" | "subLayers" => values::arcs(lexer)?,
        "relocates" | "prefixSubstitutions" | "suffixSubstitutions" => {
            Value::Map(values::map(lexer, |lexer| values::value(lexer, 0))?)
        }
        "symmetryFunction" if !matches!(lexer.token, Token::Word(_)) => Value::Word("".into()),
        _ => values::value(lexer, 0)?,
    };
    check_owner(name, owner)
        .and_then(|()| conform(op, name, &mut value))
        .map_err(|message| SyntaxError::at(line, message))?;
    Ok(Metadatum { line, op, name: name.to_owned().into(), value })
}

fn check_owner(name: &str, owner: Owner) -> Result<(), String> {
    let belongs = match name {
        "subLayers" | "relocates" => owner == Owner::Layer,
        "references" | "payload" | "inherits" | "specializes" | "variants" | "variantSets" | "kind" => {
            owner == Owner::Prim
        }
        "displayUnit" => owner == Owner::Property,
        "permission" | "symmetryFunction" => owner != Owner::Layer,
        // USD has these fields, and other syntax for them.
        "comment" | "specifier" | "primChildren" => false,
        "custom" | "default" | "variability" | "timeSamples" => owner != Owner::Property,
        _ => true,
    };
    let place = match owner {
        Owner::Layer => "a layer",
        Owner::Prim => "a prim",
        Owner::Property => "a property",
    };
    if belongs { Ok(()) } else { Err(format!("\"{name}\" cannot be in the metadata of {place}")) }
}

fn conform(op: ListOp, name: &str, value: &mut Value) -> Result<(), String> {
    let require =
        |fits: bool, wanted: &str| if fits { Ok(()) } else { Err(format!("\"{name:.64}\" must be {wanted}")) };
    if let Some((fits, wanted)) = editable_list(name, value) {
        return require(fits, wanted).and_then(|()| check_list(op, value.items()));
    }
    let kind = TYPED_FIELDS.iter().find(|(_, names)| names.contains(&name)).map(|typed| typed.0);
    match (kind, fixed_shape(name, value)) {
        (None, None) if op == ListOp::Set => {
            let fits = matches!(value, Value::None | Value::Dictionary(_)) || is_plain(value);
            require(fits, "a number, a string, an asset path, a list of those, or a dictionary")
        }
        (None, None) => {
            let is_list = matches!(&*value, Value::List(items) if !items.is_empty()) && is_plain(value);
            require(is_list || *value == Value::None, "a list in square brackets")
        }
        _ if op != ListOp::Set => Err(format!("\"{name}\" can only be set; remove \"{}\"", op.keyword())),
        (_, Some((fits, wanted))) => require(fits, wanted),
        (Some(kind), None) => {
            ValueType::named(kind)?.conform(name, value)?;
            require(name != "framesPerSecond" || value.as_number().is_some_and(|rate| rate > 0.0), "more than 0")
        }
    }
}

/// For a field that takes `prepend` and the like: whether the value fits, and what would.
fn editable_list(name: &str, value: &Value) -> Option<(bool, &'static str)> {
    let all = |fits: fn(&Value) -> bool| value.items().iter().all(fits);
    let is_list = matches!(value, Value::List(_) | Value::None);
    Some(match name {
        "references" => (all(is_reference), "like @./file.usda@, @./file.usda@</Prim> or </Prim>, or a list of those"),
        "payload" => (
            all(|item| is_reference(item) && !has_custom_data(item)),
            "like @./file.usda@, @./file.usda@</Prim> or </Prim>, or a list of those, with no customData",
        ),
        "inherits" | "specializes" => {
            (all(|item| matches!(item, Value::Path(path) if is_prim_path(path))), "a prim's path, or a list of them")
        }
        "variantSets" => (
            !value.items().is_empty() && all(|item| item.as_text().is_some_and(is_variant_set_name)),
            "a variant set's name in quotes, or a list of them",
        ),
        "apiSchemas" | "clipSets" => {
            (is_list && all(|item| item.as_text().is_some()), "a list of strings in square brackets")
        }
        "inactiveIds" => (is_list && all(|item| item.as_number().is_some()), "a list of numbers in square brackets"),
        _ => return None,
    })
}

/// For a field with a shape that no attribute has: whether the value fits, and what would.
fn fixed_shape(name: &str, value: &Value) -> Option<(bool, &'static str)> {
    let pairs = |fits: fn(&(Value, Value)) -> bool| matches!(value, Value::Map(pairs) if pairs.iter().all(fits));
    Some(match name {
        "customData"
        | "customLayerData"
        | "assetInfo"
        | "clips"
        | "sdrMetadata"
        | "uiHints"
        | "limits"
        | "expressionVariables"
        | "fallbackPrimTypes"
        | "symmetryArguments" => (matches!(value, Value::Dictionary(_)), "a dictionary in braces"),
        "subLayers" => (
            matches!(value, Value::List(items) if items.iter().all(is_sublayer)),
            "a list of asset paths, such as [@./file.usda@]",
        ),
        "variants" => (
            matches!(value, Value::Dictionary(entries)
                if entries.iter().all(|(kind, _, choice)| *kind == "string" && is_selection(choice))),
            "a dictionary of variants' names, such as { string size = \"large\" }",
        ),
        "relocates" => (pairs(is_relocation), "pairs of prims' paths, such as { </A/Old>: </A/New> }"),
        "prefixSubstitutions" | "suffixSubstitutions" => {
            (pairs(|pair| matches!(pair, (Value::Text(_), Value::Text(_)))), "pairs of strings")
        }
        "permission" => {
            (matches!(value, Value::Word(word) if *word == "public" || *word == "private"), "public or private")
        }
        "symmetryFunction" | "displayUnit" => (matches!(value, Value::Word(_)), "a name without quotes"),
        _ => return None,
    })
}

fn is_reference(item: &Value) -> bool {
    let is_target = |path: &str| path.is_empty() || (path.starts_with('/') && is_prim_path(path));
    match item {
        Value::Asset(asset) => !asset.is_empty(),
        Value::Path(prim) => is_target(prim.as_str()),
        Value::Arc { asset, prim, .. } => asset.as_deref() != Some("") && prim.as_deref().is_none_or(is_target),
        _ => false,
    }
}

fn is_sublayer(item: &Value) -> bool {
    matches!(item, Value::Asset(_) | Value::Arc { prim: None, .. }) && !has_custom_data(item)
}

fn has_custom_data(item: &Value) -> bool {
    matches!(item, Value::Arc { options, .. } if options.iter().any(|option| option.name == "customData"))
}

fn is_selection(choice: &Value) -> bool {
    let is_expression = |text: &str| text.starts_with('`') && text.ends_with('`');
    choice.as_text().is_some_and(|text| text.is_empty() || is_variant_name(text) || is_expression(text))
}

fn is_relocation(pair: &(Value, Value)) -> bool {
    matches!(pair, (Value::Path(from), Value::Path(to)) if is_prim_path(from) && (to.is_empty() || is_prim_path(to)))
}

/// Whether USD can keep this value for a field that it does not know.
fn is_plain(value: &Value) -> bool {
    match value {
        Value::Number(_) | Value::Word(_) | Value::Text(_) | Value::Asset(_) => true,
        Value::Tuple(items) => {
            !items.is_empty() && items.iter().all(|item| !matches!(item, Value::List(_)) && is_plain(item))
        }
        Value::List(items) => items.iter().all(is_plain),
        _ => false,
    }
}
