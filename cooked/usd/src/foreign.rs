//! What a layer holds that Weft does not understand.
//!
//! Each attribute, prim or piece of metadata is kept by itself, so that edits to two of them merge. A fragment is the
//! text of an `over`, or of a layer, that holds just that one thing. It goes over the entity's prim or the whole layer.

use std::mem::take;

use weft_stage::{Opinion, Tag};

use crate::{
    mapping::is_helper,
    syntax::{ListOp, Metadatum, Prim, Printer, Specifier, Value, parse, parse_prim},
};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Target {
    Prim,
    Layer,
}

pub(crate) type Fragment = (Tag, String);

/// Metadata whose items Weft has its own to add to.
const LISTS: [&str; 5] = ["apiSchemas", "references", "payload", "subLayers", "variantSets"];
pub(crate) const ARCS: [&str; 3] = ["references", "payload", "subLayers"];

impl Target {
    fn name(self) -> &'static str {
        match self {
            Self::Prim => "prim",
            Self::Layer => "layer",
        }
    }

    /// Splits what is left of a prim once Weft has taken what it knows.
    pub(crate) fn split(self, rest: Prim) -> Vec<Fragment> {
        let fragment = |(key, piece): (String, Prim)| {
            let mut printer = if self == Self::Layer { Printer::layer(&piece.metadata) } else { Printer::default() };
            match self {
                Self::Prim => {
                    printer.open_prim(&Prim { name: self.name().to_owned(), specifier: Specifier::Over, ..piece });
                }
                Self::Layer => {
                    printer.reorders(&piece.reorders);
                    piece.children.iter().for_each(|prim| printer.open_prim(prim));
                }
            }
            (Tag::of(&format!("{} {key}", self.name())), printer.finish())
        };
        pieces(rest).into_iter().map(fragment).collect()
    }

    /// Puts an opinion's fragments back. One that does not parse can only be a peer's, and is left out.
    pub(crate) fn restore(self, prim: &mut Prim, opinion: &Opinion) {
        for (_, fragment) in opinion.foreign().filter_map(parse_fragment).filter(|(target, _)| *target == self) {
            overlay(prim, Prim { specifier: Specifier::Over, ..fragment });
        }
    }
}

pub(crate) fn parse_fragment(text: &str) -> Option<(Target, Prim)> {
    Some(if text.starts_with('#') {
        (Target::Layer, parse(text).ok()?)
    } else {
        (Target::Prim, parse_prim(text).ok()?)
    })
}

/// The fragment that keeps a choice in a variant set that Weft does not have.
pub fn kept_selection(set: &str, variant: &str) -> Option<(Tag, String)> {
    let choice = Value::Dictionary(vec![("string".into(), set.to_owned(), Value::Text(variant.to_owned().into()))]);
    Target::Prim
        .split(Prim { metadata: vec![Metadatum::new(ListOp::Set, "variants", choice)], ..Prim::default() })
        .pop()
}

/// The files that an opinion's fragments compose, as they spell them. Weft shows nothing of these.
pub fn kept_arcs(opinion: &Opinion) -> Vec<String> {
    let mut files = Vec::new();
    let mut waiting: Vec<Prim> = opinion.foreign().filter_map(|text| Some(parse_fragment(text)?.1)).collect();
    while let Some(prim) = waiting.pop() {
        let arcs = prim.metadata.iter().filter(|it| ARCS.contains(&&*it.name)).flat_map(|it| it.value.items());
        files.extend(arcs.filter_map(file_of).map(str::to_owned));
        waiting.extend(prim.variant_sets.into_iter().flat_map(|set| set.variants).chain(prim.children));
    }
    files
}

pub(crate) fn file_of(arc: &Value) -> Option<&str> {
    match arc {
        Value::Asset(file) | Value::Arc { asset: Some(file), .. } => Some(file),
        _ => None,
    }
}

/// Each thing in a prim by itself, with a key that is the same for any version of that thing.
fn pieces(prim: Prim) -> Vec<(String, Prim)> {
    let blank = Prim::default;
    let mut found = Vec::new();
    if !prim.schema.is_empty() {
        found.push(("schema".to_owned(), Prim { schema: prim.schema, ..blank() }));
    }
    for datum in prim.metadata {
        let key = format!("metadata {} {}", datum.op.keyword(), datum.name);
        let with = |op, value| Prim { metadata: vec![Metadatum::new(op, datum.name.clone(), value)], ..blank() };
        match &datum.value {
            Value::Dictionary(entries) if datum.name == "variants" => found.extend(
                entries
                    .iter()
                    .map(|it| (format!("{key} {}", it.1), with(datum.op, Value::Dictionary(vec![it.clone()])))),
            ),
            // An explicit list would shut out what Weft prepends.
            items if LISTS.contains(&&*datum.name) => found.extend(items.items().iter().map(|item| {
                let op = if datum.op == ListOp::Set && datum.name != "subLayers" { ListOp::Prepend } else { datum.op };
                (
                    format!("metadata {} {} {}", op.keyword(), datum.name, item_key(item)),
                    with(op, Value::List(vec![item.clone()])),
                )
            })),
            value => found.push((key.clone(), with(datum.op, value.clone()))),
        }
    }
    for it in prim.properties {
        found.push((format!("property {} {}", it.op.keyword(), it.name), Prim { properties: vec![it], ..blank() }));
    }
    found.extend(
        prim.reorders.into_iter().map(|it| (format!("reorder {}", it.name), Prim { reorders: vec![it], ..blank() })),
    );
    for it in prim.variant_sets {
        found.push((format!("variantSet {}", it.name), Prim { variant_sets: vec![it], ..blank() }));
    }
    for child in prim.children {
        let (name, key) = (child.name.clone(), format!("child {}", child.name));
        let around = |child| Prim { children: vec![child], ..blank() };
        if child.specifier == Specifier::Over && is_helper(&name) {
            let nest = |piece| around(Prim { name: name.clone(), specifier: Specifier::Over, ..piece });
            found.extend(pieces(child).into_iter().map(|(inner, piece)| (format!("{key} {inner}"), nest(piece))));
        } else {
            found.push((key, around(child)));
        }
    }
    found
}

fn item_key(item: &Value) -> String {
    match item {
        Value::Text(text) => text.to_string(),
        Value::Asset(text) | Value::Path(text) => text.clone(),
        Value::Arc { asset, prim, .. } => [asset, prim].map(|it| it.as_deref().unwrap_or_default()).concat(),
        _ => String::new(),
    }
}

/// Lays one prim over another of the same path.
pub(crate) fn overlay(base: &mut Prim, top: Prim) {
    if top.specifier == Specifier::Def {
        base.specifier = Specifier::Def;
    }
    if !top.schema.is_empty() {
        base.schema = top.schema;
    }
    for datum in top.metadata {
        let Some(own) = base.metadata.iter_mut().find(|own| (own.op, &own.name) == (datum.op, &datum.name)) else {
            base.metadata.push(datum);
            continue;
        };
        own.value = match (take(&mut own.value), datum.value) {
            (Value::Dictionary(mut entries), Value::Dictionary(more)) => {
                entries.retain(|entry| more.iter().all(|other| other.1 != entry.1));
                Value::Dictionary(entries.into_iter().chain(more).collect())
            }
            (items, more) if LISTS.contains(&&*own.name) => {
                let new = more.items().iter().filter(|item| !items.items().contains(item));
                Value::List(items.items().iter().chain(new).cloned().collect())
            }
            (_, value) => value,
        };
    }
    for property in top.properties {
        match base.properties.iter_mut().find(|own| (own.op, &own.name) == (property.op, &property.name)) {
            Some(own) if property.value.is_none() => own.metadata = property.metadata,
            Some(own) => *own = property,
            None => base.properties.push(property),
        }
    }
    base.reorders.extend(top.reorders);
    base.variant_sets.extend(top.variant_sets);
    for child in top.children {
        match base.children.iter_mut().find(|own| own.name == child.name) {
            Some(own) => overlay(own, child),
            None => base.children.push(child),
        }
    }
}
