//! Parses attributes and relationships.

use std::collections::HashMap;

use weft_format::did_you_mean;

use super::{
    ListOp, Property, SyntaxError, Value,
    error::Parsed,
    lexer::{Lexer, Token},
    metadata::{Owner, metadata},
    types::ValueType,
    values,
};

const SUFFIXES: [&str; 3] = ["connect", "timeSamples", "spline"];

/// The rest of a property, after its `op`.
pub(super) fn property(lexer: &mut Lexer<'_>, op: ListOp) -> Parsed<Property> {
    let line = lexer.line;
    let here = |message: String| SyntaxError::at(line, message);
    let custom = lexer.eat(Token::Word("custom"))?;
    let uniform = lexer.eat(Token::Word("uniform"))? || lexer.eat(Token::Word("config"))?;
    if !uniform {
        lexer.eat(Token::Word("varying"))?;
    }
    let kind = values::kind(lexer)?;
    let value_type = if kind == "rel" { None } else { Some(ValueType::named(&kind).map_err(here)?) };
    let name = lexer.word("the property's name")?;
    let suffix = if lexer.eat(Token::Mark('.'))? { Some(lexer.word("\"connect\" or \"timeSamples\"")?) } else { None };

    let value = match (value_type, suffix) {
        (None, _) if uniform => return Err(here("a relationship cannot be uniform".into())),
        (None, Some(suffix)) => return Err(here(format!("a relationship has no \".{suffix:.64}\""))),
        (Some(_), _) if op != ListOp::Set && suffix != Some("connect") => {
            return Err(here(format!("\"{}\" is only for relationships and connections", op.keyword())));
        }
        (_, None) if lexer.token != Token::Mark('=') => None,
        (None, None) | (Some(_), Some("connect")) => Some(targets(lexer, op, name)?),
        (Some(value_type), None) => Some(default_value(lexer, value_type, name)?),
        (Some(value_type), Some("timeSamples")) => Some(time_samples(lexer, value_type, name)?),
        (Some(value_type), Some("spline")) if value_type.takes_splines() => {
            lexer.mark('=')?;
            Some(Value::Raw(lexer.balanced('{')?.to_owned()))
        }
        (Some(_), Some("spline")) => return Err(here(format!("the type {kind} cannot have a spline"))),
        (Some(_), Some(suffix)) => {
            return Err(here(format!("an attribute has no \".{suffix:.64}\"{}", did_you_mean(suffix, SUFFIXES))));
        }
    };

    let takes_metadata = op == ListOp::Set && suffix.is_none();
    let metadata = if takes_metadata { metadata(lexer, Owner::Property)? } else { Vec::new() };
    let name = suffix.map_or_else(|| name.to_owned(), |suffix| format!("{name}.{suffix}"));
    Ok(Property { line, op, custom, uniform, kind, name: name.into(), value, metadata })
}

fn targets(lexer: &mut Lexer<'_>, op: ListOp, name: &str) -> Parsed<Value> {
    let line = lexer.line;
    lexer.mark('=')?;
    let value = values::value(lexer, 0)?;
    if !value.items().iter().all(|item| matches!(item, Value::Path(path) if !path.is_empty())) {
        return Err(SyntaxError::at(
            line,
            format!("\"{name:.64}\" must be a path, such as </World>, or a list of them"),
        ));
    }
    values::check_list(op, value.items()).map_err(|message| SyntaxError::at(line, message))?;
    Ok(value)
}

fn default_value(lexer: &mut Lexer<'_>, value_type: ValueType, name: &str) -> Parsed<Value> {
    lexer.mark('=')?;
    if lexer.eat(Token::Word("AnimationBlock"))? {
        return Ok(Value::Word("AnimationBlock".into()));
    }
    typed_value(lexer, value_type, name)
}

fn time_samples(lexer: &mut Lexer<'_>, value_type: ValueType, name: &str) -> Parsed<Value> {
    let line = lexer.line;
    lexer.mark('=')?;
    let samples = values::map(lexer, |lexer| typed_value(lexer, value_type, name))?;
    if samples.iter().any(|(time, _)| time.as_number().is_none()) {
        return Err(SyntaxError::at(line, format!("every time in \"{name:.64}.timeSamples\" must be a number")));
    }
    Ok(Value::Map(samples))
}

fn typed_value(lexer: &mut Lexer<'_>, value_type: ValueType, name: &str) -> Parsed<Value> {
    let line = lexer.line;
    if value_type.is_array && lexer.eat(Token::Word("edit"))? {
        return Ok(Value::Raw(format!("edit {}", lexer.balanced('[')?)));
    }
    let mut value = values::value(lexer, 0)?;
    if !matches!(value, Value::None) {
        value_type.conform(name, &mut value).map_err(|message| SyntaxError::at(line, message))?;
    }
    Ok(value)
}

/// Several statements may be about one property, if they agree on what it is.
pub(super) fn check_declarations(properties: &[Property]) -> Parsed<()> {
    let mut declarations = HashMap::with_capacity(properties.len());
    for property in properties {
        let name = property.name.split('.').next().unwrap_or_default();
        let first: &Property = declarations.entry(name).or_insert(property);
        if first.kind != property.kind || first.uniform != property.uniform {
            let uniform = if first.uniform { "uniform " } else { "" };
            let message =
                format!("\"{name:.64}\" is already declared as {uniform}{} on line {}", first.kind, first.line);
            return Err(SyntaxError::at(property.line, message));
        }
    }
    Ok(())
}
