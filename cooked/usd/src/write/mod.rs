//! A scene's or prefab's layers as text.

mod delta;
mod prim;

use std::{
    cell::RefCell,
    collections::{BTreeMap, HashMap},
    rc::Rc,
};

use weft_format::{Asset, AssetId, EntityId, LayerId};
use weft_stage::{Content, Layer, Node, Outline, Tag};

use crate::{
    foreign::Target,
    mapping::{Sheet, attribute},
    names, paths,
    syntax::{ListOp, Metadatum, Prim, Printer, Specifier, Value},
};

/// Writes layers of one state of the content, and remembers what it works out about prefabs on the way.
pub struct Writer<'a> {
    content: &'a Content,
    assets: BTreeMap<AssetId, Asset>,
    prefabs: RefCell<HashMap<LayerId, Rc<Sheets>>>,
}

/// What each layer of a prefab holds for each entity.
type Sheets = HashMap<(Layer, EntityId), Sheet>;

/// One scene or prefab being written.
struct Subject<'a> {
    writer: &'a Writer<'a>,
    scene: LayerId,
    is_prefab: bool,
    outline: Outline<'a>,
    /// All of its layers with their files, whether in effect or not, the weakest first.
    layers: Vec<(Layer, String)>,
}

impl<'a> Writer<'a> {
    pub fn new(content: &'a Content) -> Self {
        Self { content, assets: content.catalog().assets(), prefabs: RefCell::default() }
    }

    /// Each file of a scene or prefab with its text, the root layer first.
    pub fn files(&self, scene: LayerId) -> Vec<(String, String)> {
        let subject = self.subject(scene);
        if subject.is_prefab {
            return vec![(self.content.catalog().file(scene.into()), subject.prefab())];
        }
        subject.layers.iter().rev().map(|(layer, file)| (file.clone(), subject.layer(*layer))).collect()
    }

    /// The text of the file that holds a layer.
    pub fn text(&self, layer: Layer) -> String {
        let subject = self.subject(layer.scene);
        if subject.is_prefab { subject.prefab() } else { subject.layer(layer) }
    }

    fn subject(&self, scene: LayerId) -> Subject<'_> {
        let catalog = self.content.catalog();
        let is_prefab = catalog.is_prefab(scene);
        let inner = catalog.layers(scene).iter().rev().map(|it| (Layer { scene, inner: Some(it.id) }, it.file.clone()));
        let mut layers: Vec<_> = inner.collect();
        layers.insert(if is_prefab { 0 } else { layers.len() }, (scene.into(), catalog.file(scene.into())));
        Subject { writer: self, scene, is_prefab, outline: Outline::new(self.content, scene), layers }
    }

    /// It recurses once for each level of nesting, which the stage bounds.
    fn sheets_of(&self, prefab: LayerId) -> Rc<Sheets> {
        if let Some(sheets) = self.prefabs.borrow().get(&prefab) {
            return sheets.clone();
        }
        let subject = self.subject(prefab);
        let of_node = |node: &Node| {
            subject.sheets(node).into_iter().map(|(layer, sheet)| ((layer, node.id), sheet)).collect::<Vec<_>>()
        };
        let sheets = Rc::new(subject.outline.nodes().iter().flat_map(of_node).collect::<Sheets>());
        self.prefabs.borrow_mut().insert(prefab, sheets.clone());
        sheets
    }
}

impl Subject<'_> {
    fn layer(&self, layer: Layer) -> String {
        let mut printer = self.begin(layer);
        self.print_tree(&mut printer, layer, |printer, prim| printer.open_prim(&self.identified(prim, layer)));
        self.end(printer, layer)
    }

    fn prefab(&self) -> String {
        let (content, base) = (self.writer.content, Layer::from(self.scene));
        let (catalog, mut printer) = (content.catalog(), self.begin(base));
        let sets: Vec<_> = catalog.variant_sets(self.scene).collect();
        if sets.is_empty() {
            return self.layer(base);
        }
        let choice = |(&(set, _), &layer): (&(&str, _), &Layer)| {
            Some(("string".into(), set.to_owned(), catalog.inner(layer)?.name.clone().into()))
        };
        let metadata = vec![
            Metadatum::new(ListOp::Prepend, "references", Value::Path(format!("/{}", names::BASE))),
            Metadatum::new(
                ListOp::Set,
                "variants",
                Value::Dictionary(sets.iter().zip(self.outline.stack()).filter_map(choice).collect()),
            ),
            Metadatum::new(
                ListOp::Prepend,
                "variantSets",
                Value::List(sets.iter().map(|&(set, _)| set.to_owned().into()).collect()),
            ),
        ];
        printer.open_prim(&self.identified(Prim { name: self.root_name(), metadata, ..Prim::default() }, base));
        for (set, variants) in sets {
            printer.open_variant_set(set);
            for variant in variants {
                let open =
                    |printer: &mut Printer, prim| printer.open_variant(&Prim { name: variant.name.clone(), ..prim });
                self.print_tree(&mut printer, Layer { inner: Some(variant.id), ..base }, open);
            }
            printer.close_to(1);
        }
        printer.close_to(0);
        self.print_tree(&mut printer, base, |printer, prim| {
            printer.open_prim(&Prim { name: names::BASE.to_owned(), specifier: Specifier::Class, ..prim });
        });
        self.end(printer, base)
    }

    fn begin(&self, layer: Layer) -> Printer {
        let set = |name, value| Metadatum::new(ListOp::Set, name, value);
        let mut own = vec![set("defaultPrim", self.root_name().into()), set("metersPerUnit", 1.0.into())];
        let sublayers: Vec<Value> =
            self.sublayers(layer).filter(|(_, muted)| !muted).map(|it| Value::Asset(it.0)).collect();
        own.extend((!sublayers.is_empty()).then(|| set("subLayers", Value::List(sublayers))));
        own.push(set("upAxis", "Y".into()));
        Printer::layer(&self.with_foreign(Prim { metadata: own, ..Prim::default() }, layer).metadata)
    }

    fn end(&self, mut printer: Printer, layer: Layer) -> String {
        let is_free =
            |prim: &&Prim| self.outline.nodes().iter().all(|node| node.depth > 0 || node.segment != prim.name);
        for prim in self.with_foreign(Prim::default(), layer).children.iter().filter(is_free) {
            printer.close_to(0);
            printer.open_prim(prim);
        }
        printer.finish()
    }

    fn with_foreign(&self, mut whole: Prim, layer: Layer) -> Prim {
        if let Some(source) = self.writer.content.source(layer, EntityId::WORLD) {
            Target::Layer.restore(&mut whole, source.opinion);
        }
        whole
    }

    /// Adds to the root prim what says which scene or prefab this is.
    fn identified(&self, mut root: Prim, layer: Layer) -> Prim {
        if layer.inner.is_none() {
            let is_main = self.writer.content.catalog().main_scene() == self.scene;
            let has_muted = self.sublayers(layer).any(|(_, muted)| muted);
            let all = || Value::List(self.sublayers(layer).map(|(file, _)| file.into()).collect());
            root.properties.push(attribute("custom uniform string weft:scene", self.scene.to_string()));
            root.properties.extend(is_main.then(|| attribute("custom uniform bool weft:main", true)));
            root.properties.extend(has_muted.then(|| attribute("custom uniform string[] weft:layers", all())));
        }
        root
    }

    /// The path to each of a layer's sublayers, and whether it is muted.
    fn sublayers(&self, layer: Layer) -> impl Iterator<Item = (String, bool)> {
        let catalog = self.writer.content.catalog();
        let (file, all) = (catalog.file(layer), catalog.layers(self.scene).iter());
        let own = all.filter(move |it| layer.inner.is_none() && it.set.is_none());
        own.map(move |it| (paths::relative(&file, &it.file), it.muted))
    }

    fn root_name(&self) -> String {
        let root = self.outline.nodes().iter().find(|node| node.id == EntityId::WORLD);
        root.map(|root| root.segment.clone()).unwrap_or_default()
    }

    /// Prints each prim that the layer has something to say on, inside `over`s for those of its ancestors that it has
    /// not. The root prim is always there, and `open_root` starts it.
    fn print_tree(&self, printer: &mut Printer, layer: Layer, open_root: impl Fn(&mut Printer, Prim)) {
        let (outside, orders) = (printer.depth(), self.mixed_orders(layer));
        let mut lineage: Vec<&Node> = Vec::new();
        // The names in each open block. USD allows each once.
        let mut taken: Vec<std::collections::HashSet<Tag>> = vec![Default::default()];
        for node in self.outline.nodes() {
            lineage.truncate(node.depth);
            lineage.push(node);
            taken.truncate(node.depth + 1);
            printer.close_to(outside + taken.len() - 1);
            let is_due = node.id == EntityId::WORLD || orders.contains_key(&node.id);
            let is_outside = self.is_prefab && lineage[0].id != EntityId::WORLD;
            let prim = self.prim(node, layer).or_else(|| is_due.then(|| prim::blank(node, layer)));
            let Some(mut prim) = prim.filter(|_| !is_outside) else { continue };
            prim.reorders.extend(orders.get(&node.id).cloned());
            self.make_room(&mut prim, node);

            let above = lineage[taken.len() - 1..node.depth].iter().map(|&above| (above, prim::blank(above, layer)));
            for (node, prim) in above.chain([(node, prim)]) {
                // Two variants of one set may each define a name, and no other layer can speak of both.
                if self.is_prefab && !taken[node.depth].insert(Tag::of(&node.segment)) {
                    break;
                }
                if node.id == EntityId::WORLD {
                    open_root(printer, prim)
                } else {
                    printer.open_prim(&prim)
                }
                taken.push(Default::default());
            }
        }
        printer.close_to(outside);
    }

    /// Renames a kept prim that an entity has taken the name of.
    fn make_room(&self, prim: &mut Prim, node: &Node) {
        for kept in prim.children.iter_mut().filter(|child| !crate::mapping::is_helper_child(&child.name)) {
            while self.outline.children(node).any(|child| child.segment == kept.name) {
                kept.name.push('_');
            }
        }
    }

    /// USD lists a weaker layer's children first, so the root layer states the order wherever several define some.
    fn mixed_orders(&self, layer: Layer) -> HashMap<EntityId, Metadatum> {
        let has_sublayers = !self.is_prefab && layer.inner.is_none() && self.layers.len() > 1;
        let order = |parent: &Node| {
            let children = || self.outline.children(parent).filter(|child| child.home.is_some());
            let first = children().next()?;
            let names = || Value::List(children().map(|child| child.segment.clone().into()).collect());
            let is_mixed = children().any(|child| child.home != first.home);
            is_mixed.then(|| (parent.id, Metadatum::new(ListOp::Reorder, "nameChildren", names())))
        };
        self.outline.nodes().iter().take_while(|_| has_sublayers).filter_map(order).collect()
    }
}
