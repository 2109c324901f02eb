//! A layer as a whole: its header, its tree, and what is kept beside the tree.

use weft_format::EntityId;
use weft_stage::Layer;

use super::Subject;
use crate::{
    foreign::Target,
    mapping::attribute,
    paths,
    syntax::{ListOp, Metadatum, Prim, Printer, Value},
};

impl Subject<'_> {
    pub(super) fn layer(&self, layer: Layer) -> String {
        let (mut printer, orders, root) = (self.begin(layer), self.mixed_orders(layer), self.root_name());
        let prim = |lineage: &[_]| self.ordered(lineage, layer, &orders, self.prim_at(lineage, layer, &root));
        self.print_tree(&mut printer, layer, prim, |printer, root| printer.open_prim(&self.identified(root, layer)));
        self.end(printer, layer)
    }

    pub(super) fn begin(&self, layer: Layer) -> Printer {
        let set = |name, value| Metadatum::new(ListOp::Set, name, value);
        let mut own = vec![set("defaultPrim", self.root_name().into()), set("metersPerUnit", 1.0.into())];
        let sublayers: Vec<Value> =
            self.sublayers(layer).filter(|(_, muted)| !muted).map(|it| Value::Asset(it.0)).collect();
        own.extend((!sublayers.is_empty()).then(|| set("subLayers", Value::List(sublayers))));
        own.push(set("upAxis", "Y".into()));
        let whole = self.with_foreign(Prim { metadata: own, ..Prim::default() }, layer);
        let mut printer = Printer::layer(&whole.metadata);
        printer.reorders(&whole.reorders);
        printer
    }

    pub(super) fn end(&self, mut printer: Printer, layer: Layer) -> String {
        let is_free =
            |prim: &&Prim| self.outline.nodes().iter().all(|node| node.depth > 0 || node.segment != prim.name);
        for prim in self.with_foreign(Prim::default(), layer).children.iter().filter(is_free) {
            printer.close_to(0);
            printer.open_prim(prim);
        }
        printer.finish()
    }

    /// Adds to the root prim what says which scene or prefab this is.
    pub(super) fn identified(&self, mut root: Prim, layer: Layer) -> Prim {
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

    pub(super) fn root_name(&self) -> String {
        let root = self.outline.nodes().iter().find(|node| node.id == EntityId::WORLD);
        root.map(|root| root.segment.clone()).unwrap_or_default()
    }

    fn with_foreign(&self, mut whole: Prim, layer: Layer) -> Prim {
        if let Some(source) = self.writer.content.source(layer, EntityId::WORLD) {
            Target::Layer.restore(&mut whole, source.opinion);
        }
        whole
    }

    /// The path to each of a layer's sublayers, and whether it is muted.
    fn sublayers(&self, layer: Layer) -> impl Iterator<Item = (String, bool)> {
        let catalog = self.writer.content.catalog();
        let (file, all) = (catalog.file(layer), catalog.layers(self.scene).iter());
        let own = all.filter(move |it| layer.inner.is_none() && it.set.is_none());
        own.map(move |it| (paths::relative(&file, &it.file), it.muted))
    }
}
