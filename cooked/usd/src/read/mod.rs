//! What a layer's text says, however it is spelt.

mod arcs;
mod spec;

use std::{collections::BTreeMap, mem::take};

use weft_doc::Value as Stored;
use weft_format::{
    Cell, EntityId, LayerId, prim_name,
    schema::{ComponentId, FieldId, FieldKind, KeyTime},
};
use weft_stage::{EntityField, Name, Tag, variant_name};

use crate::{
    SyntaxError,
    foreign::{Target, overlay},
    mapping::Rest,
    names, paths,
    syntax::{Prim, Specifier, Value, parse},
    targets,
};

#[derive(Clone, Debug, Default)]
pub struct LayerFile {
    /// The scene or prefab that it says it is.
    pub id: Option<LayerId>,
    pub is_main: bool,
    /// Strongest first.
    pub sublayers: Vec<Sublayer>,
    /// Each of a prefab's variants, by its set and name.
    pub variants: Vec<(String, String)>,
    /// Parents first. A prefab's variants come after its root layer.
    pub specs: Vec<Spec>,
    /// What is to be kept of the layer as a whole.
    pub foreign: BTreeMap<Fact, Stored>,
    pub warnings: Vec<SyntaxError>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sublayer {
    /// In the project.
    pub file: String,
    pub muted: bool,
}

/// A prim that stands for an entity.
#[derive(Clone, Debug, Default)]
pub struct Spec {
    pub line: usize,
    /// Its parent's position among the specs.
    pub parent: Option<usize>,
    /// A position among the variants.
    pub variant: Option<usize>,
    pub segment: String,
    /// As written. A prim that was typed has none, and one that was copied has another's.
    pub id: Option<EntityId>,
    /// Whether the id is that of a part of an instance.
    pub is_part: bool,
    /// Whether it is a `def`, and not an `over`.
    pub defines: bool,
    pub facts: BTreeMap<Fact, Stored>,
    /// What the layer did not set when Weft wrote it, as `Component` or `Component.field`.
    pub unset: Vec<String>,
    /// The names of its children in all layers, if it states their order.
    pub order: Vec<String>,
    /// For an `over` with no id: what its parent is to keep, should it turn out to be over nothing that Weft has.
    pub kept: Option<(Tag, String)>,
}

/// Something that a prim says. The values are as registers hold them, but name things as a file does.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fact {
    Name,
    /// The prefab's file in the project.
    Prefab,
    Loading,
    Active,
    /// The name of the variant that is chosen in this set.
    Choice(String),
    Component(ComponentId),
    /// An asset goes by its path in the project, and an entity by the path that a [`Directory`](crate::Directory) has.
    Field(FieldId),
    /// A script's property that is neither an entity nor an asset.
    Property(Name),
    EntityProperty(Name),
    AssetProperty(Name),
    /// As [`read_tile`](crate::read_tile) takes it, or empty if it is erased.
    Cell(Cell),
    Key(KeyTime),
    /// The material's colour, which Weft derives from two fields.
    Albedo,
    Foreign(Tag),
}

impl Fact {
    /// The register of a field or a property.
    pub fn field(&self) -> Option<EntityField> {
        match *self {
            Self::Field(field) => Some(EntityField::Field(field)),
            Self::Cell(cell) => Some(EntityField::Cell(cell)),
            Self::Key(time) => Some(EntityField::Key(time)),
            Self::Property(name) | Self::EntityProperty(name) | Self::AssetProperty(name) => {
                Some(EntityField::Property(name))
            }
            _ => None,
        }
    }

    /// The component that it gives a value for.
    pub fn component(&self) -> Option<ComponentId> {
        self.field()?.component()
    }

    pub(crate) fn is_about(&self, component: ComponentId) -> bool {
        *self == Self::Component(component) || self.component() == Some(component)
    }

    fn names_an_asset(&self) -> bool {
        matches!(self, Self::AssetProperty(_))
            || matches!(self, Self::Field(field) if matches!(field.kind(), FieldKind::Asset { .. }))
    }

    fn names_an_entity(&self) -> bool {
        matches!(self, Self::EntityProperty(_))
            || matches!(self, Self::Field(field) if matches!(field.kind(), FieldKind::Entity))
    }
}

/// Reads one file.
struct Reader<'a> {
    file: &'a str,
    layer: LayerFile,
}

impl LayerFile {
    /// `file` is its path in the project, which tells a prefab from a scene and what its references mean.
    pub fn read(file: &str, text: &str) -> Result<Self, SyntaxError> {
        let mut whole = parse(text)?;
        let mut reader = Reader { file, layer: Self::default() };
        arcs::check_inside(file, &whole)?;
        reader.check_units(&mut whole);
        let is_prefab = paths::is_layer_in("Prefabs", file);
        let root = find_root(&mut whole, is_prefab);
        if root.is_some_and(|root| refers_to_base(&whole.children[root])) {
            let message = format!("the class {:?}, which the root prim refers to, is missing", names::BASE);
            return Err(SyntaxError { line: text.lines().count(), message });
        }
        if let Some(root) = root {
            reader.identify(&mut whole.children[root])?;
        }
        reader.sublayers(&mut whole, root);

        for (index, prim) in take(&mut whole.children).into_iter().enumerate() {
            match Some(index) == root {
                true if is_prefab => reader.prefab(prim)?,
                true => reader.tree(prim, None, true)?,
                false if !is_prefab && spec::is_entity(&prim) => reader.tree(prim, None, false)?,
                false => whole.children.push(prim),
            }
        }

        reader.layer.foreign.extend(Target::Layer.split(whole).into_iter().map(spec::keep));
        Ok(reader.layer)
    }

    /// The paths of the assets that it names.
    pub fn assets(&self) -> impl Iterator<Item = &str> {
        let facts = self.specs.iter().flat_map(|spec| &spec.facts);
        facts.filter(|(fact, _)| fact.names_an_asset()).filter_map(|(_, path)| path.as_text())
    }

    /// Whether it has the prim that is the root of its scene or prefab.
    pub fn has_root(&self) -> bool {
        self.specs.iter().any(|spec| spec.id == Some(EntityId::WORLD))
    }
}

/// The position of the prim that has the root's id, or else of the one that looks most like the root. A prefab's is
/// laid over the class that holds its root layer.
fn find_root(whole: &mut Prim, is_prefab: bool) -> Option<usize> {
    let default = whole.take_metadata("defaultPrim").and_then(|it| Some(it.value.as_text()?.to_owned()));
    whole.children.retain(|prim| !(is_prefab && prim.name.starts_with(names::SCHEMA)));
    let base = whole.children.iter().position(|prim| is_prefab && prim.name == names::BASE);
    let base = base.map(|index| whole.children.remove(index));
    let id =
        |prim: &Prim| prim.properties.iter().find(|it| it.name == names::ID)?.value.as_ref()?.as_text()?.parse().ok();
    let likeness = |prim: &Prim| {
        let own: Option<EntityId> = id(prim);
        let named = [default.as_deref(), Some("World")].map(|name| own.is_none() && name == Some(&prim.name));
        (own == Some(EntityId::WORLD), named, is_prefab && prim.specifier != Specifier::Class)
    };
    let (root, _) = whole
        .children
        .iter()
        .map(likeness)
        .enumerate()
        .filter(|it| it.1 != Default::default())
        .rev()
        .max_by_key(|it| it.1)?;
    if let Some(mut base) = base {
        let mut top = take(&mut whole.children[root]);
        let to_base = Value::Path(format!("/{}", names::BASE));
        for arcs in top.metadata.iter_mut().filter(|it| it.name == "references") {
            arcs.value = Value::List(arcs.value.items().iter().filter(|&arc| *arc != to_base).cloned().collect());
        }
        (base.name, base.line) = (top.name.clone(), top.line);
        overlay(&mut base, top);
        whole.children[root] = base;
    }
    Some(root)
}

fn refers_to_base(root: &Prim) -> bool {
    let mut arcs = root.metadata.iter().filter(|it| it.name == "references").flat_map(|it| it.value.items());
    arcs.any(|arc| *arc == Value::Path(format!("/{}", names::BASE)))
}

/// The schema of the class that a variant refers to for want of a place to state one.
fn take_schema(variant: &mut Prim) -> Option<String> {
    let arcs = variant.metadata.iter_mut().find(|it| it.name == "references")?;
    let schema_of = |arc: &Value| match arc {
        Value::Path(class) => Some(class.strip_prefix('/')?.strip_prefix(names::SCHEMA)?.to_owned()),
        _ => None,
    };
    let schema = arcs.value.items().iter().find_map(schema_of)?;
    arcs.value = Value::List(arcs.value.items().iter().filter(|arc| schema_of(arc).is_none()).cloned().collect());
    Some(schema)
}

impl Reader<'_> {
    fn check_units(&mut self, whole: &mut Prim) {
        for (name, own) in [("metersPerUnit", Value::from(1.0)), ("upAxis", "Y".into())] {
            if let Some(other) = whole.take_metadata(name).filter(|it| it.value != own) {
                self.layer
                    .warnings
                    .push(other.refuse("Weft's layers are in metres with Y up; import the file to convert it"));
            }
        }
    }

    fn identify(&mut self, root: &mut Prim) -> Result<(), SyntaxError> {
        self.layer.id = root.take(names::SCENE).and_then(|id| id.value.as_text()?.parse().ok());
        self.layer.is_main = root.take(names::MAIN).map_or(Ok(false), |flag| flag.flag())?;
        Ok(())
    }

    fn prefab(&mut self, mut root: Prim) -> Result<(), SyntaxError> {
        let name = root.name.clone();
        targets::rename_root(&mut root, &[&name, names::BASE], names::ROOT);
        let sets = take(&mut root.variant_sets);
        root.metadata.retain(|it| it.name != "variantSets");
        self.tree(root, None, true)?;
        for set in sets {
            for mut variant in set.variants {
                variant.schema = take_schema(&mut variant).unwrap_or_default().into();
                self.layer.variants.push((prim_name(&set.name), variant_name(&variant.name)));
                let root = Prim { specifier: Specifier::Over, name: self.layer.specs[0].segment.clone(), ..variant };
                self.tree(root, Some(self.layer.variants.len() - 1), true)?;
            }
        }
        Ok(())
    }
}
