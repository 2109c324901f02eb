//! The USD of one entity as a flat list, so that layers can be compared and laid over each other as USD does.

use glam::DVec3;
use weft_format::{EntityId, schema::ComponentId};
use weft_stage::{EntityField, Name};

use crate::{
    names,
    syntax::{ListOp, Metadatum, Prim, Property, Specifier, Str, Value, round_to_single},
};

pub(super) const SHAPE: &str = "weft_shape";
pub(super) const MATERIAL: &str = "weft_material";
pub(super) const SHADER: &str = "Surface";
pub(super) const PHYSICS: &str = "weft_physics";
pub(super) const COLLIDER: &str = "weft_collider";
pub(super) const JOINT: &str = "weft_joint";
pub(super) const TILES: &str = "weft_tiles";
pub(super) const MODEL: &str = "weft_model_";
pub(super) const LOOK: &str = "weft_look_";

#[derive(Clone, Debug, Default)]
pub(crate) struct Sheet {
    pub(crate) entries: Vec<Entry>,
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) slot: Slot,
    pub(crate) item: Item,
    pub(crate) component: ComponentId,
    /// The component's fields that are read back from it.
    pub(super) holds: &'static [&'static str],
    /// Or the script's property that is.
    pub(super) property: Option<Name>,
}

/// The entity's own prim, or one of the helpers under it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Slot {
    Own,
    Shape,
    Material,
    Shader,
    /// A body's physics material.
    Physics,
    Collider,
    Joint,
    /// Each model or node has a prim of its own, because a stronger layer cannot take away a prefab's reference.
    Model(u32),
    /// So has each material asset.
    Look(u32),
    Tiles,
    /// One of the prefabs of [`Self::Tiles`].
    Prototype(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Item {
    Defined,
    Active(bool),
    Schema(&'static str),
    /// An API schema, and whether it is applied or taken away.
    Api(&'static str, bool),
    Reference(Value),
    /// Which node of its model a prim shows.
    Node(String),
    DisplayName(String),
    Property(Property),
    /// A relationship to an entity. It holds the id, because each file has its own path for that.
    Link {
        name: Str,
        target: Option<EntityId>,
    },
}

/// Adds the entries of one component in one prim.
pub(super) struct Section<'a> {
    sheet: &'a mut Sheet,
    component: ComponentId,
    slot: Slot,
}

impl Sheet {
    pub(super) fn section(&mut self, component: ComponentId, slot: Slot) -> Section<'_> {
        Section { sheet: self, component, slot }
    }

    /// What the sheet says about the same thing.
    pub(crate) fn find(&self, slot: Slot, item: &Item) -> Option<&Item> {
        self.entries.iter().find(|own| own.is_about(slot, item)).map(|own| &own.item)
    }

    /// `instance` is where the stronger sheet's own scene or prefab shows.
    pub(crate) fn overlay(&mut self, stronger: &Self, instance: EntityId) {
        for mut entry in stronger.entries.iter().cloned() {
            if let Item::Link { target: Some(target), .. } = &mut entry.item {
                *target = target.inside(instance);
            }
            match self.entries.iter_mut().find(|own| own.is_about(entry.slot, &entry.item)) {
                Some(own) => *own = entry,
                None => self.entries.push(entry),
            }
        }
    }

    pub(crate) fn write_into(self, own: &mut Prim, path: impl Fn(EntityId) -> String) {
        for Entry { slot, item, .. } in self.entries {
            let prim = match slot {
                Slot::Own => &mut *own,
                Slot::Shape => helper(own, SHAPE),
                Slot::Material => helper(own, MATERIAL),
                Slot::Shader => helper(helper(own, MATERIAL), SHADER),
                Slot::Physics => helper(own, PHYSICS),
                Slot::Collider => helper(own, COLLIDER),
                Slot::Joint => helper(own, JOINT),
                Slot::Tiles => helper(own, TILES),
                Slot::Prototype(index) => helper(helper(own, TILES), &prototype_name(index)),
                Slot::Model(number) => helper(own, &format!("{MODEL}{number:08x}")),
                Slot::Look(number) => helper(own, &look_name(number)),
            };
            let mut describe = |op, name, value| prim.metadata.push(Metadatum::new(op, name, value));
            match item {
                Item::Defined => prim.specifier = Specifier::Def,
                Item::Active(active) => describe(ListOp::Set, "active", active.into()),
                Item::Schema(schema) => prim.schema = schema.into(),
                Item::Reference(arc) => describe(ListOp::Prepend, "references", arc),
                Item::Node(name) => {
                    let choice = ("string".into(), names::NODE.to_owned(), name.into());
                    describe(ListOp::Set, "variants", Value::Dictionary(vec![choice]));
                }
                Item::DisplayName(name) => describe(ListOp::Set, "displayName", name.into()),
                Item::Property(property) => prim.properties.push(property),
                Item::Link { name, target } => {
                    let (custom, value) =
                        (name.starts_with("weft:"), target.map(&path).map_or(Value::None, Value::Path));
                    prim.properties.push(Property { custom, name, ..attribute("rel _", value) });
                }
                Item::Api(name, is_applied) => {
                    let op = if is_applied { ListOp::Prepend } else { ListOp::Delete };
                    match prim.metadata.iter_mut().find(|it| it.op == op && it.name == "apiSchemas") {
                        Some(Metadatum { value: Value::List(names), .. }) => names.push(name.into()),
                        _ => prim.metadata.push(Metadatum::new(op, "apiSchemas", Value::List(vec![name.into()]))),
                    }
                }
            }
        }
    }
}

impl Entry {
    pub(crate) fn new(component: ComponentId, slot: Slot, item: Item) -> Self {
        Self { slot, item, component, holds: &[], property: None }
    }

    /// What is read back from it.
    pub(crate) fn fields(&self) -> impl Iterator<Item = EntityField> {
        let fields = self.holds.iter().filter_map(|name| self.component.field(name));
        fields.map(EntityField::Field).chain(self.property.map(EntityField::Property))
    }

    fn is_about(&self, slot: Slot, item: &Item) -> bool {
        self.slot == slot
            && match (&self.item, item) {
                (Item::Api(own, _), Item::Api(other, _)) => own == other,
                (Item::Property(own), Item::Property(other)) => own.name == other.name,
                (Item::Link { name: own, .. }, Item::Link { name: other, .. }) => own == other,
                (own, other) => std::mem::discriminant(own) == std::mem::discriminant(other),
            }
    }
}

impl Section<'_> {
    pub(super) fn item(&mut self, item: Item, holds: &'static [&'static str]) {
        // Two components may need one API schema, and USD ignores a list that names it twice.
        if !matches!(item, Item::Api(..)) || self.sheet.find(self.slot, &item).is_none() {
            self.sheet.entries.push(Entry { holds, ..Entry::new(self.component, self.slot, item) });
        }
    }

    /// Starts a helper prim.
    pub(super) fn define(&mut self, schema: &'static str, holds: &'static [&'static str]) {
        self.item(Item::Defined, &[]);
        self.item(Item::Schema(schema), holds);
    }

    /// An attribute that fields are read back from.
    pub(super) fn home(&mut self, declaration: &'static str, value: impl Into<Value>, holds: &'static [&'static str]) {
        self.item(Item::Property(attribute(declaration, value)), holds);
    }

    /// An attribute that only other tools need.
    pub(super) fn set(&mut self, declaration: &'static str, value: impl Into<Value>) {
        self.home(declaration, value, &[]);
    }

    /// The corners of a centred box of this size.
    pub(super) fn extent(&mut self, size: DVec3) {
        // Negating would turn a flat side into -0.
        self.set("float3[] extent", Value::List(vec![(DVec3::ZERO - size / 2.0).into(), (size / 2.0).into()]));
    }
}

/// From a declaration as `.usda` spells it, such as `uniform token axis`.
pub(crate) fn attribute(declaration: &'static str, value: impl Into<Value>) -> Property {
    let mut words = declaration.rsplit(' ');
    let [name, kind] = [(); 2].map(|()| words.next().unwrap_or_default());
    let mut value = value.into();
    if kind.starts_with("float") || kind.trim_end_matches("[]").ends_with('f') {
        narrow(&mut value);
    }
    let (custom, uniform) = (declaration.starts_with("custom "), words.next() == Some("uniform"));
    Property { custom, uniform, kind: kind.into(), name: name.into(), value: Some(value), ..Property::default() }
}

/// Keeps only the digits that 32 bits hold, so that a layer which is read and written again is the same text.
fn narrow(value: &mut Value) {
    match value {
        Value::Number(number) => *number = round_to_single(*number),
        Value::Tuple(items) | Value::List(items) => items.iter_mut().for_each(narrow),
        _ => {}
    }
}

pub(super) fn look_name(number: u32) -> String {
    format!("{LOOK}{number:08x}")
}

pub(super) fn prototype_name(index: usize) -> String {
    format!("Tile{index}")
}

fn helper<'a>(parent: &'a mut Prim, name: &str) -> &'a mut Prim {
    let index = parent.children.iter().position(|child| child.name == name).unwrap_or_else(|| {
        parent.children.push(Prim { name: name.to_owned(), specifier: Specifier::Over, ..Prim::default() });
        parent.children.len() - 1
    });
    &mut parent.children[index]
}

macro_rules! into_value {
    ($($type:ty: |$it:ident| $value:expr,)*) => {$(
        impl From<$type> for Value {
            fn from($it: $type) -> Self {
                $value
            }
        }
    )*};
}

into_value! {
    bool: |flag| Self::Word(if flag { "true" } else { "false" }.into()),
    f64: |number| Self::Number(number),
    DVec3: |vector| Self::Tuple(vector.to_array().map(Self::Number).into()),
    &'static str: |text| Self::Text(text.into()),
    String: |text| Self::Text(text.into()),
    &[&'static str]: |tokens| Self::List(tokens.iter().map(|&token| token.into()).collect()),
}
