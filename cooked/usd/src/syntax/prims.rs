//! Parses layers, prims and variant sets. `depth` counts prims and variants, from 1 at the root of a layer.

use std::collections::HashMap;

use super::{
    ListOp, Metadatum, Prim, Specifier, SyntaxError, VariantSet,
    error::Parsed,
    lexer::{Lexer, Token, starts_with_conflict_marker},
    metadata::{Owner, metadata},
    names::{is_identifier, is_variant_name, is_variant_set_name},
    properties::{check_declarations, property},
    values::{self, check_depth},
};

/// A layer as its pseudo-root: a prim with the layer's metadata, whose children are the root prims.
pub(crate) fn parse(text: &str) -> Result<Prim, SyntaxError> {
    check_header(text)?;
    let lexer = &mut Lexer::new(text)?;
    let mut root = Prim { line: 1, metadata: metadata(lexer, Owner::Layer)?, ..Prim::default() };
    lexer.skip_newlines()?;
    while lexer.token != Token::End {
        if lexer.eat(Token::Word("reorder"))? {
            if lexer.token != Token::Word("rootPrims") {
                return Err(lexer.expected("\"rootPrims\""));
            }
            root.reorders.push(reorder(lexer)?);
            end_statement(lexer)?;
        } else {
            root.children.push(prim(lexer, 1)?);
        }
        lexer.skip_newlines()?;
    }
    check_names(&root.children)?;
    Ok(root)
}

/// Exactly one prim, with no header.
pub(crate) fn parse_prim(text: &str) -> Result<Prim, SyntaxError> {
    let lexer = &mut Lexer::new(text)?;
    let prim = prim(lexer, 1)?;
    lexer.skip_newlines()?;
    if lexer.token == Token::End { Ok(prim) } else { Err(lexer.expected("only one prim")) }
}

fn check_header(text: &str) -> Parsed<()> {
    let start = text.trim_start();
    let version = start.strip_prefix("#usda ").map(str::trim_start);
    // The lexer has a better message for a conflict.
    if version.is_some_and(|version| version.starts_with("1.")) || starts_with_conflict_marker(start) {
        return Ok(());
    }
    Err(SyntaxError::at(1, "a USD text file must start with \"#usda 1.0\""))
}

fn prim(lexer: &mut Lexer<'_>, depth: usize) -> Parsed<Prim> {
    let mut prim = heading(lexer)?;
    body(lexer, &mut prim, depth)?;
    end_line(lexer)?;
    Ok(prim)
}

fn specifier(token: Token<'_>) -> Option<Specifier> {
    Specifier::ALL.into_iter().find(|specifier| token == Token::Word(specifier.keyword()))
}

fn heading(lexer: &mut Lexer<'_>) -> Parsed<Prim> {
    let line = lexer.line;
    let specifier = specifier(lexer.token).ok_or_else(|| lexer.expected("\"def\", \"over\" or \"class\""))?;
    lexer.advance()?;
    let mut schema = String::new();
    if matches!(lexer.token, Token::Word(_)) {
        schema.push_str(lexer.plain_word("a schema")?);
        while lexer.eat(Token::Mark('.'))? {
            schema.push('.');
            schema.push_str(lexer.plain_word("a schema")?);
        }
    }
    let name = lexer.text("the prim's name in quotes")?;
    if !is_identifier(&name) {
        let rule = "use letters, digits and _, and do not start with a digit";
        return Err(SyntaxError::at(line, format!("\"{name:.64}\" is not a valid name for a prim; {rule}")));
    }
    Ok(Prim { line, specifier, schema: schema.into(), name, ..Prim::default() })
}

/// What follows the name of a prim or a variant.
fn body(lexer: &mut Lexer<'_>, owner: &mut Prim, depth: usize) -> Parsed<()> {
    check_depth(lexer, depth)?;
    lexer.skip_newlines()?;
    owner.metadata = metadata(lexer, Owner::Prim)?;
    lexer.skip_newlines()?;
    let block = lexer.open('{')?;
    while lexer.continues(block)? {
        if specifier(lexer.token).is_some() {
            owner.children.push(prim(lexer, depth + 1)?);
        } else if lexer.eat(Token::Word("variantSet"))? {
            owner.variant_sets.push(variant_set(lexer, depth + 1)?);
        } else {
            statement(lexer, owner)?;
        }
    }
    check_declarations(&owner.properties)?;
    check_names(&owner.children)
}

// Inlined, its temporaries would be in every frame of the recursion.
#[inline(never)]
fn statement(lexer: &mut Lexer<'_>, owner: &mut Prim) -> Parsed<()> {
    if !matches!(lexer.token, Token::Word(_)) {
        return Err(lexer.expected("a property, a prim or a \"}\""));
    }
    match (values::list_op(lexer)?, lexer.token) {
        (ListOp::Reorder, Token::Word("nameChildren" | "properties")) => owner.reorders.push(reorder(lexer)?),
        (op, _) => owner.properties.push(property(lexer, op)?),
    }
    end_statement(lexer)
}

fn reorder(lexer: &mut Lexer<'_>) -> Parsed<Metadatum> {
    let line = lexer.line;
    let name = lexer.word("what to reorder")?;
    lexer.mark('=')?;
    let value = values::value(lexer, 0)?;
    if value.items().is_empty() || value.items().iter().any(|item| item.as_text().is_none()) {
        return Err(SyntaxError::at(line, format!("\"{name}\" must be a list of one or more names in quotes")));
    }
    Ok(Metadatum { line, op: ListOp::Reorder, name: name.to_owned().into(), value })
}

fn variant_set(lexer: &mut Lexer<'_>, depth: usize) -> Parsed<VariantSet> {
    let line = lexer.line;
    let name = variant_name(lexer, is_variant_set_name)?;
    lexer.mark('=')?;
    lexer.skip_newlines()?;
    let block = lexer.open('{')?;
    let mut variants = Vec::new();
    while lexer.continues(block)? {
        let mut variant = Prim { line: lexer.line, name: variant_name(lexer, is_variant_name)?, ..Prim::default() };
        body(lexer, &mut variant, depth)?;
        variants.push(variant);
    }
    end_line(lexer)?;
    Ok(VariantSet { line, name, variants })
}

fn variant_name(lexer: &mut Lexer<'_>, is_valid: fn(&str) -> bool) -> Parsed<String> {
    let line = lexer.line;
    let name = lexer.text("a name in quotes")?;
    if is_valid(&name) {
        return Ok(name);
    }
    let rule = "use letters, digits, _, - and |";
    Err(SyntaxError::at(line, format!("\"{name:.64}\" is not a valid name for a variant or a variant set; {rule}")))
}

fn end_statement(lexer: &mut Lexer<'_>) -> Parsed<()> {
    if lexer.eat(Token::Mark(';'))? { Ok(()) } else { end_line(lexer) }
}

/// USD wants a line break even before the brace that closes a block. People leave it out, and the printer puts it in.
fn end_line(lexer: &Lexer<'_>) -> Parsed<()> {
    if matches!(lexer.token, Token::Newline | Token::End | Token::Mark('}')) {
        Ok(())
    } else {
        Err(lexer.expected("a new line"))
    }
}

fn check_names(siblings: &[Prim]) -> Parsed<()> {
    let mut lines = HashMap::with_capacity(siblings.len());
    for Prim { name, line, .. } in siblings {
        if let Some(first) = lines.insert(name, line) {
            return Err(SyntaxError::at(
                *line,
                format!("there is already a prim called \"{name:.64}\" on line {first}"),
            ));
        }
    }
    Ok(())
}
