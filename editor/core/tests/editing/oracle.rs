//! Checks that nothing has vanished, from the signed changes alone and without Automerge.

use std::collections::HashSet;

use weft_core::{Conflict, Location};
use weft_doc::{Branch, History, Key, Position, Value, WorkspaceId};
use weft_format::{AssetId, EntityId, LayerId, schema::ComponentId};
use weft_stage::{
    AssetField, EntityField, Layer, LayerField, Register, SceneField, ScriptField, Seat, Stage, decode_controls,
    decode_field, decode_id, decode_property, decode_tile, encode_key, entity_of,
};

use crate::team::Peer;

/// A write that no later one has replaced.
#[derive(Debug)]
struct Standing {
    change: Position,
    key: Key,
    value: Value,
}

/// Every write is overwritten by a later one, in effect, or listed as a conflict.
pub(crate) fn assert_nothing_vanished(peer: &mut Peer, workspace: WorkspaceId) {
    let standing = standing(peer, workspace);
    let conflicts = peer.editor.conflicts(workspace).unwrap();

    for write in &standing {
        let Some(Register::Entity(entity, layer, field)) = Register::parse(&write.key) else { continue };
        let scene = layer.scene;
        let stage = peer.editor.stage(Location { workspace, scene }).unwrap();
        let replica = peer.replica.lock();
        let judge =
            Judge { history: replica.history(), standing: &standing, conflicts: &conflicts, stage, scene, write };
        let holder = stage.instance_around(entity).unwrap_or(entity);
        let accounted_for = if !stage.catalog().has(scene) {
            judge.is_listed(None)
                || judge.is_ordered_with(Register::Scene(scene, SceneField::Deleted), &Value::Bool(true))
        } else if let Some(inner) = layer.inner.filter(|_| stage.catalog().inner(layer).is_none()) {
            judge.is_listed(None)
                || judge.is_ordered_with(Register::Layer(scene, inner, LayerField::Deleted), &Value::Bool(true))
        } else if stage.content().is_live(scene, holder) {
            judge.is_listed(Some(entity)) || judge.is_held(entity, layer, field)
        } else {
            // An override stays with a part that its prefab no longer has, for when it has it again.
            !stage.knows(entity) || judge.was_deleted_knowingly(entity)
        };
        let lineage = [vec![entity], stage.written_ancestors(entity)].concat();
        drop(replica);
        assert!(accounted_for, "{write:?} vanished from workspace {workspace}:\n{}", story(peer, workspace, &lineage));
    }

    let scene = peer.editor.catalog(workspace).unwrap().main_scene();
    let stage = peer.editor.stage(Location { workspace, scene }).unwrap();
    let replica = peer.replica.lock();
    for write in &standing {
        let judge =
            Judge { history: replica.history(), standing: &standing, conflicts: &conflicts, stage, scene, write };
        let accounted_for = match Register::parse(&write.key) {
            Some(Register::Asset(asset, field)) => judge.is_asset_accounted_for(asset, field),
            Some(register) => judge.is_gameplay_accounted_for(register),
            None => true,
        };
        assert!(accounted_for, "{write:?} vanished from workspace {workspace}");
    }
}

/// The changes that bear on some entities, for working out a failure.
fn story(peer: &Peer, workspace: WorkspaceId, entities: &[EntityId]) -> String {
    let mut replica = peer.replica.lock();
    let mut story = format!("the entity and its ancestors are {entities:?}\n");
    for position in replica.history().between(&[], &replica.history().heads(Branch::content(workspace))) {
        let change = replica.change(position).unwrap();
        let follows: Vec<_> = change.deps().iter().filter_map(|hash| replica.history().position(hash)).collect();
        story += &format!("{position} follows {follows:?}: {:.50}\n", change.message);
        for write in change.writes.iter().filter(|it| entities.iter().any(|entity| Some(*entity) == entity_of(&it.key)))
        {
            story += &format!("    {} = {:.50}\n", write.key, format!("{:x?}", write.value));
        }
    }
    story
}

fn standing(peer: &Peer, workspace: WorkspaceId) -> Vec<Standing> {
    let mut replica = peer.replica.lock();
    let positions = replica.history().between(&[], &replica.history().heads(Branch::content(workspace)));
    let changes: Vec<_> = positions.into_iter().map(|position| (position, replica.change(position).unwrap())).collect();
    let replaced: HashSet<_> =
        changes.iter().flat_map(|(_, change)| &change.writes).flat_map(|it| &it.replaces).collect();
    let writes =
        changes.iter().flat_map(|(position, change)| change.ops().map(move |(op, write)| (*position, op, write)));
    let kept = writes.filter(|(_, op, _)| !replaced.contains(op));
    kept.map(|(change, _, write)| Standing { change, key: write.key.clone(), value: write.value.clone() }).collect()
}

struct Judge<'a> {
    history: &'a History,
    standing: &'a [Standing],
    conflicts: &'a [Conflict],
    stage: Stage<'a>,
    scene: LayerId,
    write: &'a Standing,
}

impl Judge<'_> {
    fn is_listed(&self, entity: Option<EntityId>) -> bool {
        self.conflicts.iter().any(|conflict| {
            let about_this_field = conflict.field.as_deref().is_none_or(|listed| match self.write.key.field() {
                _ if entity.is_none() || entity != entity_of(&self.write.key) => listed == "deleted",
                field if field.starts_with("Variant.") => listed.starts_with("variant") || listed == "deleted",
                "Entity.place" => listed == "parent" || listed == "deleted",
                field if let Some(Ok(tick)) = field.strip_prefix("Track.keys.").map(str::parse::<f64>) => {
                    [&format!("key at {} s", tick / 60.0), "Track", "deleted"].contains(&listed)
                }
                field if field.starts_with("Cell.") => {
                    [&field.replace("Cell.", "cell "), "TileLayer", "deleted"].contains(&listed)
                }
                field => {
                    field.trim_start_matches("Entity.") == listed || field.starts_with(listed) || listed == "deleted"
                }
            });
            conflict.thing.scene == Some(self.scene) && conflict.thing.entity == entity && about_this_field
        })
    }

    /// Whether a standing write of `value` to `register` came after this write, or before it, and not beside it.
    fn is_ordered_with(&self, register: Register, value: &Value) -> bool {
        let mut others = self.standing.iter().filter(|other| other.key == register.key() && other.value == *value);
        others.any(|it| {
            self.history.precedes(self.write.change, it.change) || self.history.precedes(it.change, self.write.change)
        })
    }

    /// Whether its layer says what the write said. A stronger layer may hide it, which loses nothing.
    fn is_held(&self, entity: EntityId, layer: Layer, field: EntityField) -> bool {
        let (content, value) = (self.stage.content(), &self.write.value);
        let (record, blank) = (content.record(self.scene, entity), Default::default());
        let opinion = record.opinion(layer.inner).unwrap_or(&blank);
        match field {
            EntityField::Name => value.as_text().is_none_or(|name| *content.name(self.scene, entity) == *name),
            EntityField::Place => {
                let (written, tree) = (Seat::decode(value).unwrap(), self.stage.scene().tree());
                let parent =
                    if tree.contains(entity) { tree.parent(entity) } else { self.stage.written_parent(entity) };
                parent == written.holder() || parent == written.place.parent
            }
            EntityField::Deleted => *value != Value::Bool(true),
            EntityField::Home => record.home == decode_id(value),
            EntityField::Prefab => record.prefab == decode_id(value),
            EntityField::Loading => record.loading.encode() == *value,
            EntityField::Active => opinion.active.map_or(Value::Null, Value::Bool) == *value,
            EntityField::Variant(set) => opinion.variant(set) == decode_id(value),
            EntityField::Foreign(_) => value.as_text().is_none_or(|text| opinion.foreign().any(|kept| kept == text)),
            // Where nothing is inherited, null and false both take the component off.
            EntityField::Component(component) if record.prefab.is_none() && record.home == layer.inner => {
                (opinion.has(component) == Some(true)) == (*value == Value::Bool(true))
            }
            EntityField::Component(component) => opinion.has(component).map_or(Value::Null, Value::Bool) == *value,
            EntityField::Cell(cell) => {
                let presence = Register::Entity(entity, layer, EntityField::Component(ComponentId::TileLayer));
                let is_given = opinion.has(ComponentId::TileLayer) == Some(true);
                opinion.cells().get(cell).filter(|_| is_given) == decode_tile(value).unwrap()
                    || (!is_given
                        && [Value::Null, Value::Bool(false)].iter().any(|it| self.is_ordered_with(presence, it)))
            }
            EntityField::Key(time) => {
                let presence = Register::Entity(entity, layer, EntityField::Component(ComponentId::Track));
                let is_given = opinion.has(ComponentId::Track) == Some(true);
                opinion.key(time).filter(|_| is_given).map_or(Value::Null, encode_key) == *value
                    || (!is_given
                        && [Value::Null, Value::Bool(false)].iter().any(|it| self.is_ordered_with(presence, it)))
            }
            EntityField::Property(name) => {
                let presence = Register::Entity(entity, layer, EntityField::Component(ComponentId::Script));
                let is_given = opinion.has(ComponentId::Script) == Some(true);
                opinion.property(name).filter(|_| is_given) == decode_property(value).unwrap().as_ref()
                    || (!is_given
                        && [Value::Null, Value::Bool(false)].iter().any(|it| self.is_ordered_with(presence, it)))
            }
            EntityField::Field(field) => {
                let presence = Register::Entity(entity, layer, EntityField::Component(field.component()));
                let is_given = !field.component().is_optional() || opinion.has(field.component()) == Some(true);
                let [held, written] =
                    [opinion.value(field).filter(|_| is_given).cloned(), decode_field(field, value).unwrap()]
                        .map(|value| value.unwrap_or_else(|| field.kind().default_value()));
                held == written
                    || (!is_given
                        && [Value::Null, Value::Bool(false)].iter().any(|it| self.is_ordered_with(presence, it)))
            }
        }
    }

    fn is_asset_accounted_for(&self, id: AssetId, field: AssetField) -> bool {
        let (catalog, value, deleted) = (self.stage.catalog(), &self.write.value, Value::Bool(true));
        let is_held = match (catalog.asset(id), field) {
            (asset, AssetField::Deleted) => asset.is_none() == (*value == deleted),
            (None, _) => self.is_ordered_with(Register::Asset(id, AssetField::Deleted), &deleted),
            (Some(_), AssetField::Name) => value.as_text() == Some(catalog.asset_name(id)),
            (Some(_), AssetField::Folder) => {
                value.as_text().unwrap_or_default().eq_ignore_ascii_case(catalog.asset_folder(id))
            }
            (Some(asset), AssetField::Files) => !asset.files.is_empty(),
            (Some(asset), AssetField::Material) => asset.files.is_empty(),
            (Some(asset), AssetField::Field(field)) => {
                let written = decode_field(field, value).unwrap().unwrap_or_else(|| field.kind().default_value());
                asset.components.value(field) == written
            }
        };
        let path = catalog.asset_path(id).unwrap();
        let is_about_it = |conflict: &Conflict| {
            let about_this_field = conflict.field.as_deref().is_none_or(|listed| listed == self.write.key.field());
            conflict.thing.path == path && (about_this_field || catalog.asset(id).is_none())
        };
        is_held || self.conflicts.iter().any(is_about_it)
    }

    /// A burst is never cleared, so its letters are in the text until a later one deletes them.
    fn is_gameplay_accounted_for(&self, register: Register) -> bool {
        let (content, value, deleted) = (self.stage.content(), &self.write.value, Value::Bool(true));
        let (scripts, settings) = (content.scripts(), content.settings());
        let is_held = match register {
            Register::Script(id, ScriptField::Deleted) => scripts.is_live(id) != (*value == deleted),
            Register::Burst(id, burst) if scripts.bursts(id).get(burst).is_none() => return false,
            Register::Script(id, _) | Register::Burst(id, _) if !scripts.is_live(id) => {
                self.is_ordered_with(Register::Script(id, ScriptField::Deleted), &deleted)
            }
            Register::Script(id, ScriptField::Name) => scripts.name(id) == value.as_text(),
            Register::Tunable(name) => settings.tunables.get(name.as_str()) == decode_property(value).unwrap().as_ref(),
            Register::Binding(name) => settings.bindings.get(name.as_str()) == decode_controls(value).unwrap().as_ref(),
            Register::Package(name) => settings.packages.contains_key(name.as_str()) != value.is_null(),
            _ => true,
        };
        let is_about_it = |conflict: &Conflict| match register.script() {
            Some(script) => conflict.thing.script == Some(script),
            None => conflict.field == Some(self.write.key.as_str().replace("//", ".")),
        };
        is_held || self.conflicts.iter().any(is_about_it)
    }

    fn was_deleted_knowingly(&self, entity: EntityId) -> bool {
        let is_deletion = self.write.key.field() == "Entity.deleted" && self.write.value == Value::Bool(true);
        let mut deleted =
            [entity].into_iter().chain(self.stage.written_ancestors(entity)).filter(|&it| self.stage.is_deleted(it));
        deleted.any(|root| {
            let flag = Register::Entity(root, self.scene.into(), EntityField::Deleted);
            is_deletion || self.is_listed(Some(root)) || self.is_ordered_with(flag, &Value::Bool(true))
        })
    }
}
