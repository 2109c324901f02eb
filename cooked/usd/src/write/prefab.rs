//! A prefab that has variants.
//!
//! In USD a prim's own opinions beat its variants', and a reference's do not. So the prefab's root layer goes in a
//! class that the root prim refers to.

use std::{cell::RefCell, collections::BTreeSet, mem::take};

use weft_stage::{InnerLayer, Layer};

use super::Subject;
use crate::{
    names,
    syntax::{ListOp, Metadatum, Prim, Printer, Specifier, Value},
};

impl Subject<'_> {
    pub(super) fn prefab(&self) -> String {
        let (base, root) = (Layer::from(self.scene), self.root_name());
        let sets: Vec<_> = self.writer.content.catalog().variant_sets(self.scene).collect();
        if sets.is_empty() {
            return self.layer(base);
        }
        let (mut printer, orders, schemas) = (self.begin(base), self.mixed_orders(base), RefCell::new(BTreeSet::new()));
        let order = |lineage: &[_]| {
            self.ordered(lineage, base, &orders, None).map(|it| Prim { specifier: Specifier::Over, ..it })
        };
        self.print_tree(
            &mut printer,
            Layer { inner: Some(self.scene), ..base },
            order,
            |printer, Prim { name, reorders, .. }| {
                printer.open_prim(
                    &self.identified(Prim { name, reorders, metadata: self.arcs(&sets), ..Prim::default() }, base),
                );
                for &(set, variants) in &sets {
                    printer.open_variant_set(set);
                    variants.iter().for_each(|variant| self.variant(printer, variant, &root, &schemas));
                    printer.close_to(1);
                }
            },
        );
        self.print_tree(
            &mut printer,
            base,
            |lineage| self.prim_at(lineage, base, names::BASE),
            |printer, prim| {
                printer.open_prim(&Prim { name: names::BASE.to_owned(), specifier: Specifier::Class, ..prim });
            },
        );
        for schema in schemas.into_inner() {
            let name = format!("{}{schema}", names::SCHEMA);
            printer.open_prim(&Prim { name, specifier: Specifier::Class, schema: schema.into(), ..Prim::default() });
            printer.close_to(0);
        }
        self.end(printer, base)
    }

    fn arcs(&self, sets: &[(&str, &[InnerLayer])]) -> Vec<Metadatum> {
        let catalog = self.writer.content.catalog();
        let chosen = self.outline.stack().iter().filter_map(|&layer| catalog.inner(layer));
        let choices = chosen.filter_map(|it| Some(("string".into(), it.set.clone()?, it.name.clone().into())));
        vec![
            Metadatum::new(ListOp::Prepend, "references", Value::Path(format!("/{}", names::BASE))),
            Metadatum::new(ListOp::Set, "variants", Value::Dictionary(choices.collect())),
            Metadatum::new(
                ListOp::Prepend,
                "variantSets",
                Value::List(sets.iter().map(|it| it.0.to_owned().into()).collect()),
            ),
        ]
    }

    /// A variant has no place for its prim's schema, so it refers to a class that has one. That joins `schemas`.
    fn variant(&self, printer: &mut Printer, variant: &InnerLayer, root: &str, schemas: &RefCell<BTreeSet<String>>) {
        let layer = Layer { scene: self.scene, inner: Some(variant.id) };
        self.print_tree(
            printer,
            layer,
            |lineage| self.prim_at(lineage, layer, root),
            |printer, mut prim| {
                let schema = take(&mut prim.schema);
                if !schema.is_empty() {
                    let class = Value::Path(format!("/{}{schema}", names::SCHEMA));
                    prim.metadata.push(Metadatum::new(ListOp::Prepend, "references", class));
                    schemas.borrow_mut().insert(schema.into_owned());
                }
                prim.properties.retain(|property| property.name != names::ID);
                printer.open_variant(&Prim { name: variant.name.clone(), ..prim });
            },
        );
    }
}
