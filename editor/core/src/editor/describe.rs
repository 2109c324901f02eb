//! Registers in words: what differs between two states, as people would put it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use ts_rs::TS;
use weft_doc::{Attachment, Key, Value, WorkspaceId};
use weft_format::{
    EntityId, LayerId, ScriptId, ScriptSource, Tile,
    schema::{self, Property},
};
use weft_stage::{
    AssetField, Catalog, EntityField, Layer, LayerField, Register, SceneField, ScriptField, Seat, Tag, decode_controls,
    decode_field, decode_id, decode_property, decode_tile,
};

use super::{
    Editor,
    activity::{Subject, is_deletion, is_existence},
    undo::Transition,
};
use crate::{Result, project::SETTINGS_FILE};

/// More of one tile layer's are only counted.
const CELLS_LISTED: usize = 8;

/// One thing that differs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Difference {
    pub kind: DifferenceKind,
    #[serde(flatten)]
    pub thing: Thing,
    pub fields: Vec<FieldChange>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum DifferenceKind {
    Added,
    Removed,
    /// It has another parent. Its fields may differ too.
    Moved,
    Changed,
}

/// An entity, a scene or prefab, a layer, an asset, a script, or the project itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Thing {
    /// An entity's path, or its name if it shows nowhere; anything else's file.
    pub path: String,
    pub scene: Option<LayerId>,
    pub entity: Option<EntityId>,
    /// The sublayer or variant, unless it is the root layer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub layer: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub script: Option<ScriptId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct FieldChange {
    /// `Component.field`, a component's name for its presence, `name`, `parent`, `deleted`, or a script's whole `text`.
    pub field: String,
    pub before: Json,
    pub after: Json,
}

/// Reads names and paths from whichever of some workspaces has them, the first by preference.
pub(super) struct Describer<'a> {
    editor: &'a Editor,
    workspaces: &'a [WorkspaceId],
}

impl Editor {
    /// Opens the scenes that `keys` are about.
    pub(super) fn describer<'a, 'k>(
        &'a mut self,
        workspaces: &'a [WorkspaceId],
        keys: impl IntoIterator<Item = &'k Key>,
    ) -> Result<Describer<'a>> {
        let scenes: std::collections::BTreeSet<LayerId> =
            keys.into_iter().filter_map(|it| Some(it.layer().parse::<Layer>().ok()?.scene)).collect();
        for &workspace in workspaces {
            let workspace = self.workspace(workspace)?;
            for &scene in &scenes {
                workspace.stage(scene);
            }
        }
        Ok(Describer::of_open(self, workspaces))
    }
}

impl<'a> Describer<'a> {
    pub(super) fn of_open(editor: &'a Editor, workspaces: &'a [WorkspaceId]) -> Self {
        Self { editor, workspaces }
    }

    /// Groups transitions by the thing that they are about, in order of path.
    pub(super) fn differences(&self, transitions: &[Transition]) -> Vec<Difference> {
        let mut groups: BTreeMap<_, Vec<(Register, &Transition)>> = BTreeMap::new();
        for transition @ Transition { key, .. } in transitions {
            let Some(register) = Register::parse(key) else { continue };
            let place = match register {
                Register::Script(..) | Register::Burst(..) => ("", ""),
                Register::Tunable(_) | Register::Binding(_) => ("", SETTINGS_FILE),
                _ => (key.layer(), key.subject().split('@').next().unwrap_or_default()),
            };
            groups.entry((place, register.script())).or_default().push((register, transition));
        }
        let mut differences: Vec<Difference> = groups.values().filter_map(|group| self.difference(group)).collect();
        differences
            .sort_by(|left, right| (left.thing.scene, &left.thing.path).cmp(&(right.thing.scene, &right.thing.path)));
        differences
    }

    fn difference(&self, group: &[(Register, &Transition)]) -> Option<Difference> {
        let exists = |side: fn(&Transition) -> &Value| {
            let absent = |&(register, transition): &(Register, &Transition)| match side(transition) {
                Value::Null => is_existence(register),
                value => is_deletion(register) && *value == Value::Bool(true),
            };
            !group.iter().any(absent)
        };
        let change = |&(register, transition): &(Register, &Transition)| {
            let (before, after) = (self.value(register, &transition.before), self.value(register, &transition.after));
            let is_told = !is_deletion(register)
                && !matches!(
                    register,
                    Register::Scene(_, SceneField::Prefab) | Register::Asset(_, AssetField::Material)
                );
            let is_another = names_another(register, &transition.before, &transition.after);
            let differs = before != after || is_another;
            (differs && is_told).then(|| FieldChange { field: self.field(register), before, after })
        };
        let is_cell = |it: &&(Register, _)| matches!(it.0, Register::Entity(_, _, EntityField::Cell(_)));
        let cells = group.iter().filter(is_cell).count();
        let listed = group.iter().filter(|it| cells <= CELLS_LISTED || !is_cell(it));
        let counted =
            FieldChange { field: "cells".to_owned(), before: Json::Null, after: format!("{cells} changed").into() };
        let fields: Vec<FieldChange> =
            listed.filter_map(change).chain((cells > CELLS_LISTED).then_some(counted)).collect();
        let kind = match (exists(|it| &it.before), exists(|it| &it.after)) {
            (false, true) => DifferenceKind::Added,
            (true, false) => DifferenceKind::Removed,
            (true, true) if fields.iter().any(|change| change.field == "parent") => DifferenceKind::Moved,
            (true, true) if !fields.is_empty() => DifferenceKind::Changed,
            _ => return None,
        };
        Some(Difference { kind, thing: self.thing(group[0].0), fields })
    }

    pub(super) fn thing(&self, register: Register) -> Thing {
        let path = match register {
            Register::Entity(entity, layer, _) => self.path(entity, layer.scene),
            Register::Layer(scene, id, _) => self.in_catalog(Layer { scene, inner: Some(id) }, Catalog::file),
            Register::Scene(scene, _) => self.scene_file(scene),
            Register::Asset(asset, _) => {
                self.find(|it| it.catalog().asset_path(asset)).unwrap_or_else(|| "an asset".to_owned())
            }
            Register::MainScene | Register::ProjectName => "project.json".to_owned(),
            Register::Script(script, _) | Register::Burst(script, _) => {
                let module = self.find(|it| it.content().scripts().module(script));
                module.map_or_else(|| "a script".to_owned(), |module| ScriptSource::file_of(&module))
            }
            Register::Tunable(_) | Register::Binding(_) => SETTINGS_FILE.to_owned(),
            Register::Package(_) => "Packages".to_owned(),
        };
        let subject = Subject::of(register);
        let layer = match register {
            Register::Entity(_, layer, _) => Some(layer).filter(|layer| layer.inner.is_some()),
            Register::Layer(scene, id, _) => Some(Layer { scene, inner: Some(id) }),
            _ => None,
        };
        let layer = layer.map(|layer| self.in_catalog(layer, Catalog::layer_name));
        let (scene, entity) = (subject.and_then(Subject::scene), subject.and_then(Subject::entity));
        Thing { path, scene, entity, layer, script: register.script() }
    }

    pub(super) fn field(&self, register: Register) -> String {
        match register {
            Register::Entity(_, _, field) => self.find(|it| Some(field_label(it.catalog(), field))).unwrap_or_default(),
            Register::Burst(..) => "text".to_owned(),
            Register::Tunable(name) => format!("tunables.{name}"),
            Register::Binding(action) => format!("bindings.{action}"),
            _ => register.key().field().to_owned(),
        }
    }

    /// A field that nobody has set shows its default, and an id shows what it names.
    pub(super) fn value(&self, register: Register, stored: &Value) -> Json {
        match register {
            Register::Entity(_, layer, EntityField::Place) => Seat::decode(stored)
                .map(|seat| seat.holder().map_or("/".to_owned(), |it| self.path(it, layer.scene)))
                .into(),
            Register::Entity(_, _, EntityField::Home | EntityField::Variant(_)) => decode_id(stored)
                .and_then(|id| {
                    self.find(|it| Some(it.catalog()).filter(|it| it.knows(id)).map(|it| it.layer_name(it.locate(id))))
                })
                .into(),
            Register::Entity(_, _, EntityField::Prefab) => decode_id(stored).map(|it| self.scene_file(it)).into(),
            Register::Entity(_, _, EntityField::Cell(_)) => match decode_tile(stored).unwrap_or_default() {
                None => Json::Null,
                Some(Tile::ERASED) => "Erased".into(),
                Some(tile) if tile.turn == 0 => self.scene_file(tile.prefab).into(),
                Some(tile) => format!("{} at {}°", self.scene_file(tile.prefab), tile.degrees()).into(),
            },
            Register::Entity(_, _, EntityField::Key(_)) => {
                stored.as_text().map(|key| if key.is_empty() { "Removed" } else { key }).into()
            }
            Register::Entity(_, _, EntityField::Active) if !stored.is_null() => (*stored == Value::Bool(true)).into(),
            Register::Entity(_, _, EntityField::Foreign(_)) => stored.as_text().map(inside_braces).into(),
            Register::Layer(_, _, LayerField::Rank) => {
                if let &Value::Number(rank) = stored {
                    rank.into()
                } else {
                    Json::Null
                }
            }
            // In a layer over others, an unset field is not the default: it shows what they say.
            Register::Entity(entity, layer, EntityField::Field(_) | EntityField::Component(_))
                if stored.is_null() && self.is_override(entity, layer) =>
            {
                Json::Null
            }
            _ if let Some(Subject::Script(script)) = Subject::named_by(register, stored) => {
                self.find(|it| it.content().scripts().module(script)).as_deref().into()
            }
            Register::Entity(_, _, EntityField::Property(_)) | Register::Tunable(_) => {
                match decode_property(stored).unwrap_or_default() {
                    Some(Property::Asset(asset)) => self.thing(Register::Asset(asset, AssetField::Name)).path.into(),
                    Some(Property::Entity(target)) => self.path_from(register, target).into(),
                    other => other.map_or(Json::Null, |value| value.to_json()),
                }
            }
            Register::Package(_) => {
                stored.as_text().and_then(|it| it.parse::<Json>().ok()).map_or(Json::Null, |it| it["version"].clone())
            }
            Register::Binding(_) => serde_json::json!(decode_controls(stored).unwrap_or_default()),
            Register::Entity(_, _, EntityField::Field(field)) | Register::Asset(_, AssetField::Field(field)) => {
                match decode_field(field, stored).unwrap_or_default().unwrap_or_else(|| field.kind().default_value()) {
                    schema::Value::Asset(Some(asset)) => {
                        self.thing(Register::Asset(asset, AssetField::Name)).path.into()
                    }
                    schema::Value::Entity(Some(target)) => self.path_from(register, target).into(),
                    value => field.kind().to_json(&value),
                }
            }
            Register::Entity(_, _, EntityField::Deleted | EntityField::Component(_))
            | Register::Scene(_, SceneField::Deleted | SceneField::Prefab)
            | Register::Asset(_, AssetField::Deleted | AssetField::Material)
            | Register::Script(_, ScriptField::Deleted)
            | Register::Layer(_, _, LayerField::Deleted | LayerField::Muted) => (*stored == Value::Bool(true)).into(),
            Register::Asset(_, AssetField::Files) => {
                Attachment::decode(stored).map(|files| files.iter().map(file_label).collect::<Vec<_>>()).into()
            }
            Register::Asset(_, AssetField::Folder) => {
                format!("Assets/{}", stored.as_text().unwrap_or_default()).trim_end_matches('/').into()
            }
            Register::MainScene => stored.as_text().and_then(|it| it.parse().ok()).map(|it| self.scene_file(it)).into(),
            _ => stored.as_text().into(),
        }
    }

    /// Whether two values mean the same to a person, as two places under one parent do.
    pub(super) fn same(&self, register: Register, left: &Value, right: &Value) -> bool {
        match register {
            Register::Entity(_, _, EntityField::Place) => {
                Seat::decode(left).map(|it| it.holder()) == Seat::decode(right).map(|it| it.holder())
            }
            Register::Layer(_, _, LayerField::Rank) => true,
            Register::Asset(_, AssetField::Files) => left == right,
            _ if names_another(register, left, right) => false,
            _ => left == right || self.value(register, left) == self.value(register, right),
        }
    }

    /// A value as a short label on a button.
    pub(super) fn label(&self, register: Register, stored: &Value) -> String {
        match (register, self.value(register, stored)) {
            (_, Json::Bool(deleted)) if is_deletion(register) => if deleted { "Deleted" } else { "Kept" }.to_owned(),
            (Register::Entity(_, _, EntityField::Component(_)), Json::Bool(has)) => {
                if has { "Present" } else { "Removed" }.to_owned()
            }
            (_, Json::String(text)) => text,
            (_, Json::Null) => "None".to_owned(),
            (_, Json::Array(items)) => {
                let text = |item: &Json| item.as_str().map_or_else(|| item.to_string(), str::to_owned);
                items.iter().map(text).collect::<Vec<_>>().join(", ")
            }
            (_, other) => other.to_string(),
        }
    }

    pub(super) fn label_unless_removed(&self, register: Register, stored: &Value, has_component: bool) -> String {
        if stored.is_null() && !has_component {
            "Remove the component".to_owned()
        } else {
            self.label(register, stored)
        }
    }

    pub(super) fn path(&self, entity: EntityId, scene: LayerId) -> String {
        let shown = self.find(|it| {
            Some(it.open_stage(scene)?.scene().tree()).filter(|it| it.contains(entity)).map(|it| it.path(entity))
        });
        let named =
            || self.find(|it| it.open_stage(scene).filter(|it| it.knows(entity)).map(|it| it.name(entity).to_string()));
        shown.or_else(named).unwrap_or_else(|| entity.to_string())
    }

    /// The path of an entity that a register refers to.
    fn path_from(&self, register: Register, target: EntityId) -> String {
        Subject::of(register).and_then(Subject::scene).map_or_else(|| target.to_string(), |it| self.path(target, it))
    }

    fn scene_file(&self, scene: LayerId) -> String {
        self.in_catalog(scene.into(), Catalog::file)
    }

    fn in_catalog(&self, layer: Layer, read: fn(&Catalog, Layer) -> String) -> String {
        let known =
            self.find(|it| it.catalog().knows(layer.inner.unwrap_or(layer.scene)).then(|| read(it.catalog(), layer)));
        known.unwrap_or_else(|| layer.to_string())
    }

    fn is_override(&self, entity: EntityId, layer: Layer) -> bool {
        let is_plain = |content: &weft_stage::Content| {
            let record = content.record(layer.scene, entity);
            content.defines(layer.scene, entity) && record.home == layer.inner && record.prefab.is_none()
        };
        self.find(|it| is_plain(it.content()).then_some(())).is_none()
    }

    fn find<T>(&self, look: impl Fn(&super::Workspace) -> Option<T>) -> Option<T> {
        self.workspaces.iter().filter_map(|id| self.editor.workspaces.get(id)).find_map(look)
    }
}

/// An entity's field, as people call it.
pub(crate) fn field_label(catalog: &Catalog, field: EntityField) -> String {
    match field {
        EntityField::Place => "parent".to_owned(),
        EntityField::Cell(cell) => format!("cell {cell}"),
        EntityField::Key(time) => format!("key at {} s", (time.seconds() * 100.0).round() / 100.0),
        EntityField::Foreign(_) => "USD".to_owned(),
        EntityField::Variant(tag) => {
            let mut sets = catalog.scenes().flat_map(|(prefab, _)| catalog.variant_sets(prefab));
            format!("variant {}", sets.find(|&(set, _)| Tag::of(set) == tag).map_or("of a removed set", |(set, _)| set))
        }
        _ => field.to_string().trim_start_matches("Entity.").to_owned(),
    }
}

/// A deleted asset or script may have the path of one that is there.
fn names_another(register: Register, left: &Value, right: &Value) -> bool {
    Subject::named_by(register, left).zip(Subject::named_by(register, right)).is_some_and(|(left, right)| left != right)
}

/// Some lines of a script, as a short label on a button.
pub(super) fn excerpt(lines: &str) -> String {
    let Some(first) = lines.lines().map(str::trim).find(|line| !line.is_empty()) else { return "Nothing".to_owned() };
    let start: String = first.chars().take(60).collect();
    if start == lines.trim() { start } else { start + " …" }
}

/// Two versions of a file have one name, so its size and the start of its hash go with it.
fn file_label(file: &Attachment) -> String {
    format!("{} ({} bytes, {})", file.path, file.size, &file.hash.to_hex()[..6])
}

/// Kept USD on one line, without the prim that wraps it.
fn inside_braces(fragment: &str) -> String {
    let words: Vec<&str> = fragment.split_whitespace().skip(2).take(40).collect();
    words.join(" ").trim_start_matches("{ ").trim_end_matches(" { }").trim_end_matches(" }").to_owned()
}
