//! The layout of a project in registers. This is a stored format: it may gain keys, and none may change meaning.
//!
//! A scene and a prefab are stored alike. What an entity is and where it hangs are said once, under its scene:
//!
//! | Key | Value |
//! | --- | --- |
//! | `<entity>/<scene>/Entity.name` | text |
//! | `<entity>/<scene>/Entity.place` | a [`Seat`](crate::Seat); an entity exists once it has one |
//! | `<entity>/<scene>/Entity.deleted` | true |
//! | `<entity>/<scene>/Entity.layer` | the sublayer or variant that defines it |
//! | `<entity>/<scene>/Entity.prefab`, `Entity.loading` | the prefab that it is an instance of; a [`Loading`](crate::Loading) |
//!
//! Any layer can have opinions on it. `<layer>` is `<scene>`, or `<scene>.<id>` for a sublayer or a variant:
//!
//! | Key | Value |
//! | --- | --- |
//! | `<entity>/<layer>/<Component>` | whether it has the component |
//! | `<entity>/<layer>/<Component>.<field>` | the value that someone set |
//! | `<entity>/<layer>/Script.properties.<name>` | one property |
//! | `<entity>/<layer>/Track.keys.<tick>` | one key, as text such as `0 2 0 smooth`; an empty one hides a weaker key |
//! | `<entity>@<chunk>/<layer>/Cell.<x>,<y>,<z>` | a prefab's id and its quarter turns, in 5 bytes; zeros hide a weaker tile |
//! | `<entity>/<layer>/Entity.active` | whether it shows |
//! | `<entity>/<layer>/Variant.<tag>` | the variant chosen in the set of that [`Tag`] |
//! | `<entity>/<layer>/Usd.<tag>` | USD text that Weft keeps without understanding it |
//!
//! | Key | Value |
//! | --- | --- |
//! | `asset:<asset>//name`, `folder`, `files` | text; text such as `Props/Wood`; the asset's originals |
//! | `asset:<asset>//material`, `deleted` | true, and it has no files; true |
//! | `asset:<asset>//<Component>.<field>` | the value that someone set |
//! | `scene:<scene>//name`, `prefab`, `deleted` | text; true; true |
//! | `layer:<layer>//name`, `set`, `rank`, `muted`, `deleted` | text; a variant's set; lowest first; true; true |
//! | `project//name`, `mainScene` | text; a scene's id |
//! | `script:<script>//name`, `deleted` | text such as `Spin`, and a script exists once it has one; true |
//! | `burst:<hash>/<script>/edit` | a [`Burst`](weft_doc::Burst) of the script's text, written once |
//! | `tunables//<name>`, `bindings//<action>` | a property; the names of controls, with spaces between |
//! | `packages//<name>` | a [`Package`](weft_format::Package), as JSON |
//!
//! `Script.module` holds a script's id, or a module that no script was when it was written. A reference to an entity
//! holds the id that the entity has in the scene or prefab of `<layer>`.

use std::{fmt, str::FromStr};

use weft_doc::{Attachment, BurstId, Key};
use weft_format::{
    AssetId, Cell, EntityId, LayerId, ScriptId,
    schema::{ComponentId, FieldId, KeyTime},
};

use crate::{Name, properties_field};

/// A key that this version understands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Register {
    Entity(EntityId, Layer, EntityField),
    Asset(AssetId, AssetField),
    Scene(LayerId, SceneField),
    /// A scene, and one of its sublayers or variants.
    Layer(LayerId, LayerId, LayerField),
    MainScene,
    ProjectName,
    Script(ScriptId, ScriptField),
    Burst(ScriptId, BurstId),
    Tunable(Name),
    Binding(Name),
    Package(Name),
}

/// Something that holds opinions: the root layer of a scene or prefab, or one of its sublayers or variants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Layer {
    pub scene: LayerId,
    /// `None` for the root layer.
    pub inner: Option<LayerId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum EntityField {
    Name,
    Place,
    Deleted,
    Home,
    Prefab,
    Loading,
    Active,
    Variant(Tag),
    Component(ComponentId),
    /// Any but `Script.properties` and `Track.keys`.
    Field(FieldId),
    Property(Name),
    Key(KeyTime),
    Foreign(Tag),
    /// Of a `TileLayer`. Each chunk is a subject of its own, so that a large layer makes no large map.
    Cell(Cell),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AssetField {
    Name,
    Files,
    Folder,
    Deleted,
    Material,
    Field(FieldId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SceneField {
    Name,
    Prefab,
    Deleted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LayerField {
    Name,
    Set,
    Rank,
    Muted,
    Deleted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScriptField {
    Name,
    Deleted,
}

/// A hash that stands in a key for a name of any length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tag(u64);

impl From<LayerId> for Layer {
    fn from(scene: LayerId) -> Self {
        Self { scene, inner: None }
    }
}

impl FromStr for Layer {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        Ok(match text.split_once('.') {
            Some((scene, inner)) => Self { scene: scene.parse()?, inner: Some(inner.parse()?) },
            None => Self { scene: text.parse()?, inner: None },
        })
    }
}

impl fmt::Display for Layer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.scene.fmt(formatter)?;
        self.inner.map_or(Ok(()), |inner| write!(formatter, ".{inner}"))
    }
}

impl Tag {
    pub fn of(name: &str) -> Self {
        let hash = blake3::hash(name.as_bytes());
        Self(u64::from_be_bytes(std::array::from_fn(|index| hash.as_bytes()[index])))
    }

    fn parse(text: &str) -> Option<Self> {
        u64::from_str_radix(text, 16).ok().filter(|number| format!("{number:016x}") == text).map(Self)
    }
}

impl Register {
    pub fn parse(key: &Key) -> Option<Self> {
        // An id has one spelling. Were another read too, two registers would claim one field.
        if key.subject().bytes().chain(key.layer().bytes()).any(|byte| byte.is_ascii_uppercase()) {
            return None;
        }
        let (kind, id) = key.subject().split_once(':').unwrap_or(("", key.subject()));
        Some(match (kind, key.layer(), key.field()) {
            ("asset", "", field) => Self::Asset(id.parse().ok()?, AssetField::parse(field)?),
            ("scene", "", "name") => Self::Scene(id.parse().ok()?, SceneField::Name),
            ("scene", "", "deleted") => Self::Scene(id.parse().ok()?, SceneField::Deleted),
            ("scene", "", "prefab") => Self::Scene(id.parse().ok()?, SceneField::Prefab),
            ("layer", "", field) => {
                let Layer { scene, inner } = id.parse().ok()?;
                Self::Layer(scene, inner?, LayerField::ALL.into_iter().find(|it| it.name() == field)?)
            }
            ("script", "", "name") => Self::Script(id.parse().ok()?, ScriptField::Name),
            ("script", "", "deleted") => Self::Script(id.parse().ok()?, ScriptField::Deleted),
            ("burst", script, "edit") => Self::Burst(script.parse().ok()?, id.parse().ok()?),
            (_, "", name) if key.subject() == "tunables" => Self::Tunable(Name::new(name).ok()?),
            (_, "", action) if key.subject() == "bindings" => Self::Binding(Name::new(action).ok()?),
            (_, "", name) if key.subject() == "packages" => Self::Package(Name::new(name).ok()?),
            (_, "", "mainScene") if key.subject() == "project" => Self::MainScene,
            (_, "", "name") if key.subject() == "project" => Self::ProjectName,
            (_, layer, field) => {
                let (layer, field): (Layer, _) = (layer.parse().ok()?, EntityField::parse(field)?);
                let is_in_place = field.is_opinion() || layer.inner.is_none();
                let register = Self::Entity(entity_of(key).filter(|_| is_in_place)?, layer, field);
                let has_chunk = matches!(field, EntityField::Cell(_)) || key.subject().contains('@');
                Some(register).filter(|register| !has_chunk || register.key() == *key)?
            }
        })
    }

    pub fn key(&self) -> Key {
        match *self {
            Self::Entity(entity, layer, field @ EntityField::Cell(cell)) => {
                Key::new(format_args!("{entity}@{}", cell.chunk()), layer, field)
            }
            Self::Entity(entity, layer, field) => Key::new(entity, layer, field),
            Self::Asset(asset, field) => Key::new(format_args!("asset:{asset}"), "", field),
            Self::Scene(layer, SceneField::Name) => Key::new(format_args!("scene:{layer}"), "", "name"),
            Self::Scene(layer, SceneField::Deleted) => Key::new(format_args!("scene:{layer}"), "", "deleted"),
            Self::Scene(layer, SceneField::Prefab) => Key::new(format_args!("scene:{layer}"), "", "prefab"),
            Self::Layer(scene, layer, field) => Key::new(format_args!("layer:{scene}.{layer}"), "", field.name()),
            Self::MainScene => Key::new("project", "", "mainScene"),
            Self::ProjectName => Key::new("project", "", "name"),
            Self::Script(script, ScriptField::Name) => Key::new(format_args!("script:{script}"), "", "name"),
            Self::Script(script, ScriptField::Deleted) => Key::new(format_args!("script:{script}"), "", "deleted"),
            Self::Burst(script, burst) => Key::new(format_args!("burst:{burst}"), script, "edit"),
            Self::Tunable(name) => Key::new("tunables", "", name),
            Self::Binding(action) => Key::new("bindings", "", action),
            Self::Package(name) => Key::new("packages", "", name),
        }
    }

    /// The script whose name, presence or text it bears on.
    pub fn script(&self) -> Option<ScriptId> {
        match *self {
            Self::Script(script, _) | Self::Burst(script, _) => Some(script),
            _ => None,
        }
    }
}

/// The entity that a key is about, whether or not this version knows the field.
pub fn entity_of(key: &Key) -> Option<EntityId> {
    key.subject().split('@').next()?.parse().ok()
}

/// The key of an entity's field, whether or not this version knows it.
pub fn entity_key(entity: EntityId, layer: Layer, field: &str) -> Key {
    EntityField::parse(field).map_or_else(|| Key::new(entity, layer, field), |field| field.key(entity, layer))
}

impl AssetField {
    pub fn key(self, asset: AssetId) -> Key {
        Register::Asset(asset, self).key()
    }

    fn parse(text: &str) -> Option<Self> {
        Some(match text {
            "name" => Self::Name,
            Attachment::FIELD => Self::Files,
            "folder" => Self::Folder,
            "deleted" => Self::Deleted,
            "material" => Self::Material,
            _ => {
                let (component, field) = text.split_once('.')?;
                Self::Field(ComponentId::of_assets().find(|it| it.name() == component)?.field(field)?)
            }
        })
    }
}

impl fmt::Display for AssetField {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name => formatter.write_str("name"),
            Self::Files => formatter.write_str(Attachment::FIELD),
            Self::Folder => formatter.write_str("folder"),
            Self::Deleted => formatter.write_str("deleted"),
            Self::Material => formatter.write_str("material"),
            Self::Field(field) => field.fmt(formatter),
        }
    }
}

impl LayerField {
    const ALL: [Self; 5] = [Self::Name, Self::Set, Self::Rank, Self::Muted, Self::Deleted];

    fn name(self) -> &'static str {
        ["name", "set", "rank", "muted", "deleted"][self as usize]
    }
}

impl EntityField {
    pub fn key(self, entity: EntityId, layer: impl Into<Layer>) -> Key {
        Register::Entity(entity, layer.into(), self).key()
    }

    /// The field of a component that it gives a value for, or a part of one.
    pub fn field(self) -> Option<FieldId> {
        match self {
            Self::Field(field) => Some(field),
            Self::Property(_) => Some(properties_field()),
            Self::Key(_) => Some(FieldId::KEYS),
            _ => None,
        }
    }

    /// The component that it holds a value of.
    pub fn component(self) -> Option<ComponentId> {
        if let Self::Cell(_) = self { Some(ComponentId::TileLayer) } else { self.field().map(FieldId::component) }
    }

    /// Whether each instance has its own value for this field of a prefab's root: its pose, variants, and showing.
    pub fn belongs_to_the_instance(self) -> bool {
        matches!(self, Self::Active | Self::Variant(_))
            || matches!(self, Self::Field(field) if !field.component().is_optional())
    }

    /// Whether each layer has its own say on it.
    pub fn is_opinion(self) -> bool {
        !matches!(self, Self::Name | Self::Place | Self::Deleted | Self::Home | Self::Prefab | Self::Loading)
    }

    pub fn parse(text: &str) -> Option<Self> {
        Some(match text.split_once('.') {
            Some(("Entity", "name")) => Self::Name,
            Some(("Entity", "place")) => Self::Place,
            Some(("Entity", "deleted")) => Self::Deleted,
            Some(("Entity", "layer")) => Self::Home,
            Some(("Entity", "prefab")) => Self::Prefab,
            Some(("Entity", "loading")) => Self::Loading,
            Some(("Entity", "active")) => Self::Active,
            Some(("Variant", tag)) => Self::Variant(Tag::parse(tag)?),
            Some(("Usd", tag)) => Self::Foreign(Tag::parse(tag)?),
            Some(("Cell", cell)) => Self::Cell(cell.parse().ok()?),
            Some(("Script", field)) if field.starts_with("properties") => {
                Self::Property(Name::new(field.strip_prefix("properties.")?).ok()?)
            }
            Some(("Track", field)) if field.starts_with("keys") => {
                Self::Key(field.strip_prefix("keys.")?.parse().ok()?)
            }
            Some((component, field)) => Self::Field(ComponentId::named(component)?.field(field)?),
            None => Self::Component(ComponentId::named(text)?),
        })
    }
}

impl fmt::Display for EntityField {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name => formatter.write_str("Entity.name"),
            Self::Place => formatter.write_str("Entity.place"),
            Self::Deleted => formatter.write_str("Entity.deleted"),
            Self::Home => formatter.write_str("Entity.layer"),
            Self::Prefab => formatter.write_str("Entity.prefab"),
            Self::Loading => formatter.write_str("Entity.loading"),
            Self::Active => formatter.write_str("Entity.active"),
            Self::Variant(Tag(tag)) => write!(formatter, "Variant.{tag:016x}"),
            Self::Foreign(Tag(tag)) => write!(formatter, "Usd.{tag:016x}"),
            Self::Cell(cell) => write!(formatter, "Cell.{cell}"),
            Self::Component(component) => formatter.write_str(component.name()),
            Self::Key(time) => write!(formatter, "Track.keys.{time}"),
            Self::Property(name) => write!(formatter, "Script.properties.{name}"),
            Self::Field(field) => field.fmt(formatter),
        }
    }
}
