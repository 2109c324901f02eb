//! Checks that nothing has vanished, from the signed changes alone and without Automerge.

use std::collections::HashSet;

use weft_core::{Conflict, Location};
use weft_doc::{Branch, History, Key, Position, Value, WorkspaceId};
use weft_format::{EntityId, LayerId};
use weft_stage::{EntityField, Register, SceneField, Stage, decode_field, decode_place};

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
    let scenes = peer.editor.catalog(workspace).unwrap().scenes();
    for write in &standing {
        let Some(Register::Entity(entity, scene, field)) = Register::parse(&write.key) else { continue };
        let stage = peer.editor.stage(Location { workspace, scene }).unwrap();
        let replica = peer.replica.lock();
        let judge =
            Judge { history: replica.history(), standing: &standing, conflicts: &conflicts, stage, scene, write };
        let accounted_for = if !scenes.contains_key(&scene) {
            judge.is_listed(None)
                || judge.is_ordered_with(Register::Scene(scene, SceneField::Deleted), &Value::Bool(true))
        } else if stage.scene().tree().contains(entity) {
            judge.is_listed(Some(entity)) || judge.is_in_effect(entity, field)
        } else {
            judge.was_deleted_knowingly(entity)
        };
        let lineage = [vec![entity], stage.written_ancestors(entity)].concat();
        drop(replica);
        assert!(accounted_for, "{write:?} vanished from workspace {workspace}:\n{}", story(peer, workspace, &lineage));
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
        for write in
            change.writes.iter().filter(|it| entities.iter().any(|entity| entity.to_string() == it.key.subject()))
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
    stage: &'a Stage,
    scene: LayerId,
    write: &'a Standing,
}

impl Judge<'_> {
    fn is_listed(&self, entity: Option<EntityId>) -> bool {
        self.conflicts.iter().any(|conflict| {
            let about_this_field = conflict.field.as_deref().is_none_or(|listed| match self.write.key.field() {
                _ if entity.is_none_or(|it| it.to_string() != self.write.key.subject()) => listed == "deleted",
                "Entity.place" => listed == "parent" || listed == "deleted",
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

    fn is_in_effect(&self, entity: EntityId, field: EntityField) -> bool {
        let (scene, value) = (self.stage.scene(), &self.write.value);
        let components = scene.components(entity).unwrap();
        match field {
            EntityField::Name => value.as_text().is_none_or(|name| **scene.tree().name(entity).unwrap() == *name),
            EntityField::Place => decode_place(value).unwrap().parent == scene.tree().parent(entity),
            EntityField::Deleted => *value != Value::Bool(true),
            EntityField::Component(component) => components.has(component) == (*value == Value::Bool(true)),
            EntityField::Field(field) => {
                let presence = Register::Entity(entity, self.scene, EntityField::Component(field.component()));
                components.value(field)
                    == decode_field(field, value).unwrap().unwrap_or_else(|| field.kind().default_value())
                    || (!components.has(field.component()) && self.is_ordered_with(presence, &Value::Null))
            }
        }
    }

    fn was_deleted_knowingly(&self, entity: EntityId) -> bool {
        let is_deletion = self.write.key.field() == "Entity.deleted" && self.write.value == Value::Bool(true);
        let mut deleted =
            [entity].into_iter().chain(self.stage.written_ancestors(entity)).filter(|&it| self.stage.is_deleted(it));
        deleted.any(|root| {
            let flag = Register::Entity(root, self.scene, EntityField::Deleted);
            is_deletion || self.is_listed(Some(root)) || self.is_ordered_with(flag, &Value::Bool(true))
        })
    }
}
