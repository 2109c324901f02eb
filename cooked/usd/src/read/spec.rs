//! Prims as entities.

use std::{iter::successors, mem::take};

use weft_doc::Value as Stored;
use weft_format::{EntityId, prim_name};

use super::{Fact, Reader, Spec};
use crate::{
    SyntaxError,
    foreign::{Fragment, Target},
    mapping::{self, Reading, Rest},
    names, paths,
    syntax::{Prim, Specifier, Value},
    targets,
};

pub(super) fn is_entity(prim: &Prim) -> bool {
    let has_id = || prim.properties.iter().any(|it| it.name == names::ID || it.name == names::PART);
    prim.specifier != Specifier::Class
        && !mapping::is_helper_child(&prim.name)
        && (mapping::is_understood(&prim.schema) || has_id())
}

pub(super) fn keep((tag, text): Fragment) -> (Fact, Stored) {
    (Fact::Foreign(tag), Stored::Text(text))
}

impl Reader<'_> {
    /// Reads a prim at the top of a layer or variant, and the entities below it.
    pub(super) fn tree(&mut self, top: Prim, variant: Option<usize>, is_root: bool) -> Result<(), SyntaxError> {
        let mut waiting = vec![(top, None)];
        while let Some((prim, parent)) = waiting.pop() {
            let (mut spec, children) = self.spec(prim, is_root && parent.is_none(), parent.is_none())?;
            self.anchor_targets(&mut spec, parent);
            waiting.extend(children.into_iter().rev().map(|child| (child, Some(self.layer.specs.len()))));
            self.layer.specs.push(Spec { parent, variant, ..spec });
        }
        Ok(())
    }

    /// Makes absolute the paths by which a prim names entities.
    fn anchor_targets(&self, spec: &mut Spec, parent: Option<usize>) {
        for (_, value) in spec.facts.iter_mut().filter(|(fact, _)| fact.names_an_entity()) {
            let Some(target) = value.as_text().filter(|it| !it.is_empty() && !it.starts_with('/')) else { continue };
            let above = successors(parent, |&index| self.layer.specs[index].parent);
            let mut segments = vec![spec.segment.as_str()];
            segments.extend(above.map(|index| self.layer.specs[index].segment.as_str()));
            if let Some(root) = segments.last_mut().filter(|_| paths::is_layer_in("Prefabs", self.file)) {
                *root = names::ROOT;
            }
            let anchor: String = segments.into_iter().rev().flat_map(|segment| ["/", segment]).collect();
            *value = Stored::Text(targets::absolute(target, &anchor));
        }
    }

    fn spec(&mut self, mut prim: Prim, is_root: bool, is_top: bool) -> Result<(Spec, Vec<Prim>), SyntaxError> {
        let [id, part] =
            [names::ID, names::PART].map(|name| prim.take(name).and_then(|it| it.value.as_text()?.parse().ok()));
        let id: Option<EntityId> =
            if is_root { Some(EntityId::WORLD) } else { id.or(part).filter(|&id| id != EntityId::WORLD) };
        prim.take(names::STAMP);
        let defines = prim.specifier == Specifier::Def;
        let holder = if is_top { Target::Layer } else { Target::Prim };
        let whole = || holder.split(Prim { children: vec![prim.clone()], ..Prim::default() }).pop();
        let kept = (id.is_none() && !defines).then(whole).flatten();

        let mut reading = Reading::default();
        let name = take_name(&mut prim, id);
        if defines {
            reading.facts.insert(Fact::Name, Stored::Text(name));
        }
        if let Some(active) = prim.take_metadata("active") {
            reading.facts.insert(Fact::Active, Stored::Bool(active.flag()?));
        }
        if defines && !is_root {
            self.link(&mut prim, &mut reading)?;
        }
        super::arcs::choices(&mut prim, &mut reading);
        if id.is_none() && !defines {
            mapping::read_typed_override(&mut prim, &mut reading)?;
        }
        mapping::read(&mut prim, &mut reading)?;

        let orders = prim.reorders.extract_if(.., |it| it.name == "nameChildren").map(|it| it.value).last();
        let (order, unset) = (texts(orders), texts(prim.take(names::UNSET).map(|it| it.value)));
        let (children, rest) = take(&mut prim.children).into_iter().partition(is_entity);
        prim.children = rest;
        let (line, segment) = (prim.line, take(&mut prim.name));
        reading.facts.extend(Target::Prim.split(prim).into_iter().map(keep));
        self.layer.warnings.append(&mut reading.warnings);
        let is_part = part.is_some() && id == part;
        Ok((
            Spec { line, segment, id, is_part, defines, facts: reading.facts, unset, order, kept, ..Spec::default() },
            children,
        ))
    }
}

/// The display name if it gives the prim's own, and otherwise the prim's without the suffix that its id gave it.
fn take_name(prim: &mut Prim, id: Option<EntityId>) -> String {
    let stem = id.and_then(|id| prim.name.strip_suffix(&format!("_{id}"))).unwrap_or(&prim.name).to_owned();
    let fits = |name: &&str| prim_name(name) == stem && !name.contains(|it: char| it == '/' || it.is_control());
    let shown = prim.metadata.iter().find(|it| it.name == "displayName").and_then(|it| it.value.as_text());
    let name = shown.filter(fits).map(str::to_owned);
    if name.is_some() {
        prim.take_metadata("displayName");
    }
    name.unwrap_or(stem)
}

fn texts(list: Option<Value>) -> Vec<String> {
    list.iter().flat_map(Value::items).filter_map(Value::as_text).map(str::to_owned).collect()
}
