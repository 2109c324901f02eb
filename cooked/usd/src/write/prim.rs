//! One entity's prim in one layer.

use std::collections::BTreeSet;

use weft_format::{EntityId, schema::ComponentId};
use weft_stage::{EntityField, Layer, Loading, Node, Opinion, Severed, Tag};

use super::Subject;
use crate::{
    foreign::Target,
    mapping::{Entry, Sheet, attribute, cell_attributes, declare_ops, key_attributes},
    paths,
    syntax::{ListOp, Metadatum, Prim, Property, Specifier, Value},
};

/// A prim that says only which entity it is.
pub(super) fn blank(node: &Node, layer: Layer) -> Prim {
    let declaration =
        if node.home.is_some() { "custom uniform string weft:id" } else { "custom uniform string weft:part" };
    Prim {
        specifier: if node.home == Some(layer) { Specifier::Def } else { Specifier::Over },
        name: node.segment.clone(),
        properties: vec![attribute(declaration, node.id.to_string())],
        ..Prim::default()
    }
}

impl Subject<'_> {
    /// `None` if the layer has nothing to say on the entity.
    pub(super) fn prim(&self, node: &Node, layer: Layer) -> Option<Prim> {
        let opinion = self.writer.content.source(layer, node.id).map(|source| source.opinion);
        let is_home = node.home == Some(layer);
        if opinion.is_none() && !is_home && (self.is_prefab || layer.inner.is_some()) {
            return None;
        }
        let (_, sheet) = self.sheets(node).into_iter().find(|(other, _)| *other == layer)?;
        if opinion.is_none() && !is_home && sheet.entries.is_empty() {
            return None;
        }
        let mut prim = blank(node, layer);
        if let Some(opinion) = opinion {
            prim.metadata.extend(opinion.active.map(|active| Metadatum::new(ListOp::Set, "active", active.into())));
            prim.metadata.extend(self.choices(node.id, opinion));
        }
        prim.properties.extend(self.unset(node, opinion, &sheet));
        sheet.write_into(&mut prim, |target| self.directory().path(target));
        prim.properties
            .extend(opinion.iter().flat_map(|it| cell_attributes(it.cells(), self.writer.content.catalog())));
        prim.properties.extend(opinion.into_iter().flat_map(key_attributes));
        if is_home {
            self.link(&mut prim, node.id, layer);
        }
        opinion.into_iter().for_each(|opinion| Target::Prim.restore(&mut prim, opinion));
        Some(prim)
    }

    fn choices(&self, instance: EntityId, opinion: &Opinion) -> Option<Metadatum> {
        let sets = self.writer.content.catalog().variant_sets(self.outline.prefab_of(instance)?);
        let choices = sets.filter_map(|(set, variants)| {
            let chosen = variants.iter().find(|variant| Some(variant.id) == opinion.variant(Tag::of(set)))?;
            Some(("string".into(), set.to_owned(), chosen.name.clone().into()))
        });
        let choices: Vec<_> = choices.collect();
        (!choices.is_empty()).then(|| Metadatum::new(ListOp::Set, "variants", Value::Dictionary(choices)))
    }

    /// Makes the prim an instance, if the entity is one.
    fn link(&self, prim: &mut Prim, entity: EntityId, layer: Layer) {
        let (content, catalog) = (self.writer.content, self.writer.content.catalog());
        let record = content.record(self.scene, entity);
        let Some(written) = record.prefab else { return };
        let prefab = catalog.prefab(written).unwrap_or(written);
        let path = paths::relative(&catalog.file(layer), &catalog.file(prefab.into()));
        if let Err(Severed::Cycle | Severed::TooLarge) = content.link(self.scene, written) {
            prim.properties.push(attribute("custom uniform string weft:prefab", path));
        } else if record.loading == Loading::Reference {
            prim.metadata.push(Metadatum::new(ListOp::Prepend, "references", Value::Asset(path)));
        } else {
            prim.metadata.push(Metadatum::new(ListOp::Prepend, "payload", Value::Asset(path)));
            if record.loading == Loading::Unloaded {
                declare_ops(prim);
                prim.properties.push(attribute("custom uniform bool weft:loaded", false));
            }
        }
    }

    /// See [`names::UNSET`](crate::names::UNSET).
    fn unset(&self, node: &Node, opinion: Option<&Opinion>, sheet: &Sheet) -> Option<Property> {
        let record = self.writer.content.record(self.scene, node.id);
        let is_inherited = node.home.is_none() || record.prefab.is_some();
        let is_contested =
            |field| self.layers.iter().any(|(layer, _)| record.opinion(layer.inner).is_some_and(|it| it.covers(field)));
        let entries = || sheet.entries.iter().take_while(|_| is_inherited || self.layers.len() > 1);
        let is_borrowed =
            |component: ComponentId| component.is_optional() && opinion.is_none_or(|it| it.has(component).is_none());
        let unset = entries().flat_map(Entry::fields).filter(|&field| opinion.is_none_or(|it| !it.covers(field)));
        let is_of_borrowed = |field: EntityField| field.field().is_some_and(|it| is_borrowed(it.component()));
        let unset = unset.filter(|&field| is_inherited || is_contested(field) || is_of_borrowed(field));
        let borrowed = entries().map(|entry| entry.component).filter(|&component| is_borrowed(component));
        let fields: BTreeSet<_> = borrowed.map(EntityField::Component).chain(unset).collect();
        let names = || Value::List(fields.iter().map(|field| field.to_string().into()).collect());
        (!fields.is_empty()).then(|| attribute("custom uniform token[] weft:unset", names()))
    }
}
