//! A scene's or prefab's layers as text.

mod bindings;
mod delta;
mod layer;
mod poses;
mod prefab;
mod prim;
mod tree;

use std::{
    cell::{OnceCell, RefCell},
    collections::{BTreeMap, HashMap},
    rc::Rc,
};

use weft_format::{Asset, AssetId, Components, EntityId, LayerId};
use weft_stage::{Content, Layer, Outline};

use crate::{Directory, mapping::Sheet};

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
    inherited_materials: OnceCell<HashMap<EntityId, AssetId>>,
    directory: OnceCell<Directory>,
}

impl Subject<'_> {
    fn directory(&self) -> &Directory {
        self.directory.get_or_init(|| Directory::of(&self.outline, self.is_prefab))
    }

    /// What the layers in effect give an entity.
    fn components(&self, entity: EntityId) -> Components {
        let content = self.writer.content;
        let own = self.outline.stack().iter().filter_map(|&layer| content.source(layer, entity));
        let sources: Vec<_> = own.chain(self.outline.inherited_sources(entity)).collect();
        content.compose(entity, sources.into_iter())
    }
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
        let outline = Outline::new(self.content, scene);
        let (inherited_materials, directory) = Default::default();
        Subject { writer: self, scene, is_prefab, outline, layers, inherited_materials, directory }
    }

    /// It recurses once for each level of nesting, which the stage bounds.
    fn sheets_of(&self, prefab: LayerId) -> Rc<Sheets> {
        if let Some(sheets) = self.prefabs.borrow().get(&prefab) {
            return sheets.clone();
        }
        let (subject, mut sheets) = (self.subject(prefab), Sheets::new());
        for node in subject.outline.nodes() {
            sheets.extend(subject.sheets(node).into_iter().map(|(layer, sheet)| ((layer, node.id), sheet)));
        }
        self.prefabs.borrow_mut().entry(prefab).or_insert(Rc::new(sheets)).clone()
    }
}
