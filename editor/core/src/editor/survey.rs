//! Finding a workspace's conflicts, and what each choice in them would write.

use std::collections::HashSet;

use weft_doc::{Key, OpId, Position, Value, WorkspaceId};
use weft_format::{EntityId, LayerId};
use weft_link::PersonId;
use weft_stage::{AssetField, EntityField, Register, ScriptField, Seat, Severed, Stage};

use super::{
    Editor, Workspace,
    activity::{Subject, latest},
    components::presence_of,
    conflicts::{ConflictKind, Dispute, Remedy, with_presence},
    describe::Describer,
};
use crate::transaction::{deleted_model_prefab, free_name, model_prefab};

/// The workspace must be open, with a stage for each of `scenes`.
pub(super) fn survey(editor: &Editor, id: WorkspaceId, scenes: &[LayerId]) -> Vec<Dispute> {
    let ids = [id];
    let survey = Survey { editor, workspace: &editor.workspaces[&id], words: Describer::of_open(editor, &ids) };
    let mut disputes: Vec<Dispute> = survey.values().collect();
    let about_assets = disputes.iter().filter(|dispute| matches!(dispute.register, Register::Asset(..)));
    let settled_along: HashSet<Key> =
        about_assets.flat_map(|it| &it.options).flat_map(|it| &it.values[1..]).map(|(key, _)| key.clone()).collect();
    disputes.retain(|dispute| !settled_along.contains(&dispute.register.key()));
    disputes.extend(survey.orphans());
    for stage in scenes.iter().filter_map(|&scene| survey.workspace.open_stage(scene)) {
        disputes.extend(stage.cycle_breakers().map(|breaker| survey.cycle(stage, breaker)));
        disputes.extend(survey.prefab_cycles(stage));
        disputes.extend(stage.namesakes().into_iter().filter_map(|pair| survey.name_clash(stage, pair)));
    }
    disputes
}

struct Survey<'a> {
    editor: &'a Editor,
    workspace: &'a Workspace,
    words: Describer<'a>,
}

impl Survey<'_> {
    fn values(&self) -> impl Iterator<Item = Dispute> {
        let catalog = self.workspace.catalog();
        self.workspace.contested.iter().filter_map(move |key| {
            let register = Register::parse(key)?;
            // What nobody can see needs no decision, unless the dispute is over whether it should be seen.
            match register {
                Register::Entity(entity, layer, field) => {
                    let is_there =
                        catalog.has(layer.scene) && (layer.inner.is_none() || catalog.inner(layer).is_some());
                    let stage = self.workspace.open_stage(layer.scene).filter(|_| is_there)?;
                    // What is only hidden, by a muted layer or another variant, is still someone's work.
                    let is_live =
                        || stage.content().is_live(layer.scene, stage.instance_around(entity).unwrap_or(entity));
                    if !stage.scene().tree().contains(entity) && !is_live() && field != EntityField::Deleted {
                        return None;
                    }
                }
                Register::Layer(scene, ..) if !catalog.has(scene) => return None,
                Register::Asset(asset, field) if catalog.asset(asset).is_none() && field != AssetField::Deleted => {
                    return None;
                }
                Register::Script(script, ScriptField::Name) if !self.workspace.content().scripts().is_live(script) => {
                    return None;
                }
                _ => {}
            }
            let has_component =
                presence_of(register).is_none_or(|key| !self.workspace.ledger.document.get(&key).is_null());
            let mut options: Vec<Remedy> = Vec::new();
            for version in self.workspace.ledger.document.versions(key).into_iter().rev() {
                // Without its component, even a value that equals the default says something that null does not.
                let same = |other: &Value| {
                    self.words.same(register, other, &version.value)
                        && (has_component || other.is_null() == version.value.is_null())
                };
                if !options.iter().any(|other| same(&other.values[0].1)) {
                    options.push(Remedy {
                        label: self.words.label_unless_removed(register, &version.value, has_component),
                        value: self.words.value(register, &version.value),
                        by: self.editor.author_of(version.op),
                        current: options.is_empty(),
                        values: [with_presence(register, version.value), self.companions(register, version.op)]
                            .concat(),
                    });
                }
            }
            let summary = format!("{} was given different values at the same time", self.words.field(register));
            (options.len() > 1).then(|| self.words.dispute(ConflictKind::Value, register, summary, options))
        })
    }

    /// What the change that gave a model its files or its scale did to the contested registers of its prefab.
    fn companions(&self, register: Register, op: OpId) -> Vec<(Key, Value)> {
        let Register::Asset(asset, _) = register else { return Vec::new() };
        let Some(prefab) = model_prefab(self.workspace.content(), asset) else { return Vec::new() };
        let replica = self.editor.replica.lock();
        let is_in_prefab =
            |key: &&Key| Register::parse(key).and_then(Subject::of).and_then(Subject::scene) == Some(prefab);
        let written = |key: &Key| {
            let mut versions = self.workspace.ledger.document.versions(key).into_iter();
            let version = versions.find(|it| replica.history().source(it.op) == replica.history().source(op))?;
            Some((key.clone(), version.value))
        };
        self.workspace.contested.iter().filter(is_in_prefab).filter_map(written).collect()
    }

    fn orphans(&self) -> impl Iterator<Item = Dispute> {
        let catalog = self.workspace.catalog();
        let deleted_prefab = |subject| match subject {
            Subject::Asset(asset) if catalog.asset(asset).is_none() => {
                deleted_model_prefab(self.workspace.content(), asset).map(Subject::Scene)
            }
            _ => None,
        };
        // A model and its prefab are deleted, and restored, as one.
        let with_models: HashSet<Subject> =
            self.workspace.activity.deletions().filter_map(|(subject, _)| deleted_prefab(subject)).collect();
        self.workspace.activity.deletions().filter_map(move |(subject, deletions)| {
            let shown = subject.scene().filter(|&scene| catalog.has(scene));
            let stage = shown.and_then(|scene| self.workspace.open_stage(scene));
            let inside = match (subject, stage) {
                (Subject::Scene(_), None) if !with_models.contains(&subject) => vec![subject],
                (Subject::Layer(scene, id), Some(_)) if catalog.layers(scene).iter().all(|it| it.id != id) => {
                    vec![subject]
                }
                (Subject::Entity(scene, entity), Some(stage)) if stage.is_deleted(entity) => {
                    [entity].into_iter().chain(stage.dependents(entity)).map(|it| Subject::Entity(scene, it)).collect()
                }
                (Subject::Asset(asset), _) if catalog.asset(asset).is_none() => {
                    [subject].into_iter().chain(deleted_prefab(subject)).collect()
                }
                (Subject::Script(script), _) if !self.workspace.content().scripts().is_live(script) => vec![subject],
                _ => return None,
            };
            let replica = self.editor.replica.lock();
            let overlooked = |it| Some((it, self.workspace.activity.overlooked(replica.history(), it, deletions)?));
            let work: Vec<(Subject, Position)> = inside.into_iter().filter_map(overlooked).collect();
            let deletion = latest(replica.history(), deletions.iter().copied())?;
            drop(replica);
            let by = [work.first()?.1, deletion].map(|position| Some(self.editor.author_at(position)));
            self.orphan(subject, stage, work.into_iter().filter_map(|(it, _)| it.entity()).collect(), by)
        })
    }

    /// `by` is who did the work, and who deleted it.
    fn orphan(
        &self,
        subject: Subject,
        stage: Option<Stage<'_>>,
        work: Vec<EntityId>,
        by: [Option<(PersonId, u64)>; 2],
    ) -> Option<Dispute> {
        let key = subject.deleted_key();
        let keep = (key.clone(), Value::Bool(true));
        let mut restore = Remedy {
            label: "Restore it".into(),
            by: by[0],
            values: vec![(key.clone(), Value::Null)],
            ..Remedy::default()
        };
        let (mut summary, mut rescue) = ("It was deleted while someone worked on it".to_owned(), None);
        if matches!(subject, Subject::Asset(_) | Subject::Script(_)) {
            summary = "It was deleted while someone changed it or put it to use".to_owned();
        }
        if let Subject::Asset(asset) = subject {
            let prefab = deleted_model_prefab(self.workspace.content(), asset);
            restore.values.extend(prefab.map(|prefab| (Subject::Scene(prefab).deleted_key(), Value::Null)));
        }
        if let Some((root, stage)) = subject.entity().zip(stage) {
            let deleted_above = stage.written_ancestors(root).into_iter().filter(|&above| stage.is_deleted(above));
            restore.values.extend(deleted_above.map(|it| (Subject::Entity(stage.id(), it).deleted_key(), Value::Null)));

            let is_topmost = |&entity: &EntityId| {
                entity != root
                    && stage.instance_around(entity).is_none()
                    && stage.written_parent(entity).is_none_or(|it| it == root || !work.contains(&it))
            };
            let inner: Vec<EntityId> = work.iter().copied().filter(is_topmost).collect();
            if let Some(&first) = inner.first() {
                let what = match inner.len() {
                    1 => stage.name(first).to_string(),
                    count => format!("{} and {} more", stage.name(first), count - 1),
                };
                summary = format!("It was deleted while someone added or changed {what} inside it");
                let values = inner.iter().map(|&entity| under_world(stage, entity)).chain([keep.clone()]).collect();
                rescue = Some(Remedy { label: format!("Keep only {what}"), by: by[0], values, ..Remedy::default() });
            }
        }
        let keep = Remedy {
            label: "Leave it deleted".into(),
            by: by[1],
            current: true,
            values: vec![keep],
            ..Remedy::default()
        };
        let options = [keep, restore].into_iter().chain(rescue).collect();
        Some(self.words.dispute(ConflictKind::Orphan, Register::parse(&key)?, summary, options))
    }

    fn cycle(&self, stage: Stage<'_>, breaker: EntityId) -> Dispute {
        let members: Vec<EntityId> = [breaker].into_iter().chain(stage.written_ancestors(breaker)).collect();
        let remedy = |(index, &outer): (usize, &EntityId)| {
            let inner = members[(index + members.len() - 1) % members.len()];
            Remedy {
                label: format!("{} inside {}", stage.name(inner), stage.name(outer)),
                by: self.writer(inner, stage.id(), EntityField::Place).map(|position| self.editor.author_at(position)),
                current: outer == breaker,
                values: vec![under_world(stage, outer)],
                ..Remedy::default()
            }
        };
        let names: Vec<_> = members.iter().take(4).map(|&member| stage.name(member)).collect();
        let summary = format!("{} were moved inside each other", names.join(" and "));
        let register = Register::Entity(breaker, stage.id().into(), EntityField::Place);
        self.words.dispute(ConflictKind::Cycle, register, summary, members.iter().enumerate().map(remedy).collect())
    }

    fn prefab_cycles(&self, stage: Stage<'_>) -> Vec<Dispute> {
        let (content, outer) = (stage.content(), stage.id());
        let instances = content.instances(outer).take_while(|_| content.catalog().is_prefab(outer));
        let dispute = |(instance, inner)| {
            let [name, inner] = [outer, inner].map(|prefab| content.catalog().scene_name(prefab));
            let by = self.writer(instance, outer, EntityField::Prefab).map(|position| self.editor.author_at(position));
            let remedy = |label, field: EntityField, value| Remedy {
                label,
                by,
                values: vec![(field.key(instance, outer), value)],
                ..Remedy::default()
            };
            let options = vec![
                remedy(format!("Take {inner} out of {name}"), EntityField::Deleted, Value::Bool(true)),
                remedy("Keep it as an ordinary entity".into(), EntityField::Prefab, Value::Null),
            ];
            let summary = format!("The prefab {name} contains itself, so this instance of {inner} is empty");
            self.words.dispute(
                ConflictKind::Cycle,
                Register::Entity(instance, outer.into(), EntityField::Prefab),
                summary,
                options,
            )
        };
        instances.filter(|&(_, inner)| content.link(outer, inner) == Err(Severed::Cycle)).map(dispute).collect()
    }

    /// Siblings may share a name. It is a conflict only if neither came by it in the knowledge of the other.
    fn name_clash(&self, stage: Stage<'_>, pair: [EntityId; 2]) -> Option<Dispute> {
        let scene = stage.id();
        let arrival = |entity| [EntityField::Name, EntityField::Place].map(|field| self.writer(entity, scene, field));
        let [first, second] = pair.map(|entity| arrival(entity).into_iter().flatten().collect::<Vec<Position>>());
        let replica = self.editor.replica.lock();
        let saw = |later: &[Position], earlier: &[Position]| {
            later.iter().any(|&later| earlier.iter().all(|&earlier| replica.history().precedes(earlier, later)))
        };
        if saw(&first, &second) || saw(&second, &first) {
            return None;
        }
        drop(replica);

        let (tree, name) = (stage.scene().tree(), stage.name(pair[1]));
        let free = free_name(tree, tree.parent(pair[1]), &name);
        let key = |entity| EntityField::Name.key(entity, scene);
        let rename = |which: &str, entity, arrival: &[Position]| Remedy {
            label: format!("Rename the {which} to {free}"),
            by: arrival.first().map(|&position| self.editor.author_at(position)),
            values: vec![(key(entity), free.as_str().into())],
            ..Remedy::default()
        };
        let keep = Remedy {
            label: "Keep both names".into(),
            current: true,
            values: vec![(key(pair[1]), (*name).into())],
            ..Remedy::default()
        };
        let options = vec![keep, rename("first", pair[0], &first), rename("second", pair[1], &second)];
        let summary = format!("Two siblings were both named {name}");
        Some(self.words.dispute(
            ConflictKind::Name,
            Register::Entity(pair[1], scene.into(), EntityField::Name),
            summary,
            options,
        ))
    }

    fn writer(&self, entity: EntityId, scene: LayerId, field: EntityField) -> Option<Position> {
        let op = self.workspace.ledger.document.versions(&field.key(entity, scene)).last()?.op;
        self.editor.replica.lock().history().source(op)
    }
}

impl Describer<'_> {
    pub(super) fn dispute(
        &self,
        kind: ConflictKind,
        register: Register,
        summary: String,
        options: Vec<Remedy>,
    ) -> Dispute {
        Dispute {
            kind,
            register,
            field: self.field(register),
            thing: self.thing(register),
            summary,
            passage: None,
            options,
        }
    }
}

fn under_world(stage: Stage<'_>, entity: EntityId) -> (Key, Value) {
    let tree = stage.scene().tree();
    let here = tree.place(entity).filter(|place| place.parent == Some(EntityId::WORLD)).cloned();
    let place = here.unwrap_or_else(|| tree.end_of(Some(EntityId::WORLD)));
    (EntityField::Place.key(entity, stage.id()), Seat::from(place).encode())
}
