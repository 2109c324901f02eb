//! The prims of one layer, nested.

use std::collections::HashMap;

use weft_format::EntityId;
use weft_stage::{Layer, Node};

use super::{Subject, prim::blank};
use crate::{
    mapping::is_helper_child,
    names,
    stamps::print_stamped,
    syntax::{ListOp, Metadatum, Prim, Printer, Value},
    targets,
};

/// `reorder nameChildren`, by parent.
pub(super) type Orders = HashMap<EntityId, Metadatum>;

impl Subject<'_> {
    /// Prints each prim that `prim_of` gives for an entity and its ancestors, inside `over`s for those ancestors that
    /// have none. The root prim is always there, and `open_root` starts it.
    pub(super) fn print_tree<'n>(
        &'n self,
        printer: &mut Printer,
        layer: Layer,
        prim_of: impl Fn(&[&'n Node]) -> Option<Prim>,
        open_root: impl Fn(&mut Printer, Prim),
    ) {
        let (outside, mut lineage) = (printer.depth(), Vec::new());
        for node in self.outline.nodes() {
            lineage.truncate(node.depth);
            lineage.push(node);
            printer.close_to(outside + node.depth);
            let prim = prim_of(&lineage).or_else(|| (node.id == EntityId::WORLD).then(|| blank(node, layer)));
            let Some(prim) = prim.filter(|_| !self.is_prefab || lineage[0].id == EntityId::WORLD) else { continue };

            let above =
                lineage[printer.depth() - outside..node.depth].iter().map(|&above| (above, blank(above, layer)));
            for (node, prim) in above.chain([(node, prim)]) {
                let open = |printer: &mut Printer, prim| {
                    if node.id == EntityId::WORLD { open_root(printer, prim) } else { printer.open_prim(&prim) }
                };
                match self.layers.iter().any(|(own, _)| *own == layer) {
                    true => print_stamped(printer, prim, &self.surroundings(node, layer), open),
                    false => open(printer, prim),
                }
            }
        }
        printer.close_to(outside);
    }

    /// What a prim's stamp stands for besides its own lines: its children, and for the root the list of layers.
    fn surroundings(&self, parent: &Node, layer: Layer) -> Vec<u8> {
        let content = self.writer.content;
        let is_held = |child: &&Node| child.home == Some(layer) || content.source(layer, child.id).is_some();
        let children = self.outline.children(parent).filter(is_held).flat_map(|child| child.id.0);
        let is_root = parent.id == EntityId::WORLD && layer.inner.is_none();
        let layers = content.catalog().layers(self.scene).iter().take_while(|_| is_root);
        let is_in_effect = |id| self.outline.stack().iter().any(|layer| layer.inner == Some(id));
        children.chain(layers.flat_map(|it| it.name.bytes().chain([is_in_effect(it.id).into()]))).collect()
    }

    /// The prim of the last of `lineage`, in a file that calls the root prim `root`.
    pub(super) fn prim_at(&self, lineage: &[&Node], layer: Layer, root: &str) -> Option<Prim> {
        let node = lineage.last()?;
        let mut prim = self.prim(node, layer)?;
        // A kept prim gives way to an entity that has taken its name.
        for kept in prim.children.iter_mut().filter(|child| !is_helper_child(&child.name)) {
            while self.outline.children(node).any(|child| child.segment == kept.name) {
                kept.name.push('_');
            }
        }
        if self.is_prefab {
            let below: String = lineage[1..].iter().flat_map(|node| ["/", &node.segment]).collect();
            // USD takes no relative target inside a variant.
            if layer.inner.is_some() {
                targets::make_absolute(&mut prim, &format!("/{root}{below}"));
            }
            targets::rename_root(&mut prim, &[names::ROOT], root);
        }
        Some(prim)
    }

    pub(super) fn ordered(&self, lineage: &[&Node], layer: Layer, orders: &Orders, prim: Option<Prim>) -> Option<Prim> {
        let node = lineage.last()?;
        let Some(order) = orders.get(&node.id) else { return prim };
        Some(Prim { reorders: vec![order.clone()], ..prim.unwrap_or_else(|| blank(node, layer)) })
    }

    /// USD lists children as the layers first mention them, from the weakest up. The root layer states the order
    /// wherever that may give another, or several layers define some.
    pub(super) fn mixed_orders(&self, layer: Layer) -> Orders {
        let (mut orders, mut first_mentions) = (Orders::new(), HashMap::new());
        let nodes = self.outline.nodes().iter().rev().take_while(|_| layer.inner.is_none() && self.layers.len() > 1);
        for node in nodes {
            // An instance that a variant defines is stronger than the root layer, so there its parts are listed too.
            let children = || self.outline.children(node).filter(|child| self.is_prefab || child.home.is_some());
            let is_mixed = match self.is_prefab {
                true => {
                    children().nth(1).is_some()
                        && children().any(|child| child.home.is_some() || first_mentions[&child.id] < usize::MAX)
                        && children().any(|child| child.home != Some(layer))
                }
                false => {
                    !children().map(|child| first_mentions[&child.id]).is_sorted()
                        || children().zip(children().skip(1)).any(|(one, next)| one.home != next.home)
                }
            };
            if is_mixed {
                let names = Value::List(children().map(|child| child.segment.clone().into()).collect());
                orders.insert(node.id, Metadatum::new(ListOp::Reorder, "nameChildren", names));
            }
            let mentions =
                |&layer: &Layer| node.home == Some(layer) || self.writer.content.source(layer, node.id).is_some();
            let own = self.outline.stack().iter().rev().position(mentions).unwrap_or(usize::MAX);
            first_mentions.insert(
                node.id,
                self.outline.children(node).map(|child| first_mentions[&child.id]).fold(own, usize::min),
            );
        }
        orders
    }
}
