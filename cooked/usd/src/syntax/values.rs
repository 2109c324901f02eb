//! Parses values. `depth` counts the brackets that are open around one.

use std::collections::HashSet;

use super::{
    ListOp, Metadatum, Str, SyntaxError, Value,
    error::Parsed,
    lexer::{Lexer, Token},
    literal::{read_number, unescape_asset},
    names::is_path,
    printer::spell,
    types::ValueType,
};

/// Parsing, printing, comparing and dropping a tree all recurse, and must fit a thread's stack.
const DEEPEST: usize = 500;

pub(super) fn check_depth(lexer: &Lexer<'_>, depth: usize) -> Parsed<()> {
    if depth > DEEPEST { Err(lexer.error(format!("this is nested more than {DEEPEST} deep"))) } else { Ok(()) }
}

pub(super) fn value(lexer: &mut Lexer<'_>, depth: usize) -> Parsed<Value> {
    check_depth(lexer, depth)?;
    match lexer.token {
        Token::Mark('(') => lexer.commas('(', |lexer| value(lexer, depth + 1)).map(Value::Tuple),
        Token::Mark('[') => lexer.commas('[', |lexer| value(lexer, depth + 1)).map(Value::List),
        Token::Mark('{') => lexer.lines('{', |lexer| entry(lexer, depth + 1)).map(Value::Dictionary),
        _ => atom(lexer),
    }
}

fn atom(lexer: &mut Lexer<'_>) -> Parsed<Value> {
    let atom = match lexer.token {
        Token::Text(_) => return Ok(Value::Text(lexer.text("a string")?.into())),
        Token::Number(text) => read_number(text).ok_or_else(|| lexer.expected("a number"))?,
        Token::Word("None") => Value::None,
        Token::Word("inf") => Value::Number(f64::INFINITY),
        Token::Word("nan") => Value::Number(f64::NAN),
        Token::Word(word) if !word.contains(':') => Value::Word(word.to_owned().into()),
        Token::Asset(path) => Value::Asset(unescape_asset(path)),
        Token::Path(path) => Value::Path(checked_path(lexer, path)?),
        _ => return Err(lexer.expected("a value")),
    };
    lexer.advance()?;
    Ok(atom)
}

/// The empty path passes: it means the default prim in a reference, and nowhere in a relocation.
fn checked_path(lexer: &Lexer<'_>, path: &str) -> Parsed<String> {
    if path.is_empty() || is_path(path) {
        return Ok(path.to_owned());
    }
    let reason = if path.contains('{') { "cannot select a variant" } else { "is not valid" };
    Err(lexer.error(format!("the path <{path:.200}> {reason}")))
}

fn entry(lexer: &mut Lexer<'_>, depth: usize) -> Parsed<(Str, String, Value)> {
    let line = lexer.line;
    let here = |message: String| SyntaxError::at(line, message);
    let kind = kind(lexer)?;
    let value_type = if kind == "dictionary" { None } else { Some(ValueType::named(&kind).map_err(here)?) };
    let key = match lexer.token {
        Token::Text(_) => lexer.text("a key")?,
        _ => lexer.plain_word("a key")?.to_owned(),
    };
    lexer.mark('=')?;
    if value_type.is_none() && lexer.token != Token::Mark('{') {
        return Err(lexer.expected("a dictionary in braces"));
    }
    let mut value = value(lexer, depth)?;
    if let Some(value_type) = value_type {
        value_type.conform(&key, &mut value).map_err(here)?;
    }
    Ok((kind, key, value))
}

/// The name of a type, with any `[]`.
pub(super) fn kind(lexer: &mut Lexer<'_>) -> Parsed<Str> {
    let mut kind = lexer.word("a type")?.to_owned();
    if lexer.eat(Token::Mark('['))? {
        lexer.mark(']')?;
        kind.push_str("[]");
    }
    Ok(kind.into())
}

/// `{ key: value, ... }`, where `item` parses each value.
pub(super) fn map(
    lexer: &mut Lexer<'_>,
    item: impl Fn(&mut Lexer<'_>) -> Parsed<Value>,
) -> Parsed<Vec<(Value, Value)>> {
    lexer.commas('{', |lexer| {
        let key = atom(lexer)?;
        lexer.mark(':')?;
        Ok((key, item(lexer)?))
    })
}

/// References, payloads or sublayers: one, or a list.
pub(super) fn arcs(lexer: &mut Lexer<'_>) -> Parsed<Value> {
    if lexer.token == Token::Mark('[') { lexer.commas('[', arc).map(Value::List) } else { arc(lexer) }
}

fn arc(lexer: &mut Lexer<'_>) -> Parsed<Value> {
    let (asset, prim) = match atom(lexer)? {
        Value::Asset(asset) => (Some(asset), prim_in_asset(lexer)?),
        Value::Path(prim) => (None, Some(prim)),
        other => return Ok(other),
    };
    let options = if lexer.token == Token::Mark('(') { lexer.lines('(', arc_option)? } else { Vec::new() };
    Ok(match (asset, prim) {
        (Some(asset), None) if options.is_empty() => Value::Asset(asset),
        (None, Some(prim)) if options.is_empty() => Value::Path(prim),
        (asset, prim) => Value::Arc { asset, prim, options },
    })
}

fn prim_in_asset(lexer: &mut Lexer<'_>) -> Parsed<Option<String>> {
    let Token::Path(path) = lexer.token else { return Ok(None) };
    let path = checked_path(lexer, path)?;
    lexer.advance()?;
    Ok(Some(path).filter(|path| !path.is_empty()))
}

fn arc_option(lexer: &mut Lexer<'_>) -> Parsed<Metadatum> {
    let line = lexer.line;
    let name = lexer.word("\"offset\" or \"scale\"")?;
    lexer.mark('=')?;
    let value = value(lexer, 0)?;
    match (name, &value) {
        ("offset" | "scale", Value::Number(_)) | ("customData", Value::Dictionary(_)) => {
            Ok(Metadatum { line, op: ListOp::Set, name: name.to_owned().into(), value })
        }
        _ => Err(SyntaxError::at(line, "expected a number called offset or scale, or a dictionary called customData")),
    }
}

pub(super) fn list_op(lexer: &mut Lexer<'_>) -> Parsed<ListOp> {
    for op in ListOp::EDITS {
        if lexer.eat(Token::Word(op.keyword()))? {
            return Ok(op);
        }
    }
    Ok(ListOp::Set)
}

/// What USD asks of every list that can be edited.
pub(super) fn check_list(op: ListOp, items: &[Value]) -> Result<(), String> {
    if items.is_empty() && op != ListOp::Set {
        return Err(format!("\"{}\" needs at least one item", op.keyword()));
    }
    let mut seen = HashSet::new();
    match items.iter().find_map(|item| seen.replace(spell(item))) {
        Some(repeated) => Err(format!("{repeated:.200} is in this list twice")),
        None => Ok(()),
    }
}
