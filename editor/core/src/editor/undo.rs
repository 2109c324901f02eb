//! Personal undo: a new change that inverts one of mine, and leaves alone what others have written since.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_doc::{ChangeHash, Document, Key, Value, WorkspaceId};
use weft_format::Revision;
use weft_stage::{AssetField, Layer, Register, ScriptField, Stage};

use super::{
    Editor, Note, Workspace,
    activity::{Subject, is_existence},
    components::fields_of,
    note::Kind,
    texts::{reversals, take_bursts},
};
use crate::{
    Error, Result,
    transaction::{all_script_uses, model_prefab, uses},
};

/// What a change did to one register.
pub(super) struct Transition {
    pub(super) key: Key,
    pub(super) before: Value,
    pub(super) after: Value,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Undone {
    /// The label of the step.
    pub label: String,
    pub revision: Revision,
    /// How many fields were left alone, because someone has written them since.
    pub kept: usize,
}

impl Editor {
    pub fn undo(&mut self, workspace: WorkspaceId) -> Result<Undone> {
        let step = self.workspace(workspace)?.journal.undo.last().cloned();
        let step = step.ok_or_else(|| Error::refused("you have nothing to undo in this workspace"))?;
        self.invert(workspace, step.change, step.note.inverse(Kind::Undo, step.change))
    }

    pub fn redo(&mut self, workspace: WorkspaceId) -> Result<Undone> {
        let step = self.workspace(workspace)?.journal.redo.last().cloned();
        let step = step.ok_or_else(|| Error::refused("you have nothing to redo in this workspace"))?;
        self.invert(workspace, step.change, step.note.inverse(Kind::Redo, step.change))
    }

    /// The labels of what undo and redo would do.
    pub(crate) fn next_steps(&mut self, workspace: WorkspaceId) -> Result<[Option<String>; 2]> {
        let journal = &self.workspace(workspace)?.journal;
        Ok([&journal.undo, &journal.redo].map(|steps| steps.last().map(|step| step.note.label.clone())))
    }

    pub(super) fn invert(&mut self, workspace: WorkspaceId, change: ChangeHash, note: Note) -> Result<Undone> {
        self.check_writable(workspace)?;
        let mut transitions = wind_back(self.transitions(workspace, change)?);
        let written = take_bursts(&mut transitions);
        let document = &self.workspaces[&workspace].ledger.document;
        // What a merge brought is its merger's to take back, whoever wrote it.
        let is_ours = |op| note.from().is_some() || self.author_of(op).is_some_and(|(author, _)| author == self.me());

        let (mut values, mut kept) = (BTreeMap::new(), 0);
        for Transition { key, before, after } in transitions {
            let versions = document.versions(&key);
            let (ours, others): (Vec<_>, Vec<_>) = versions.iter().partition(|it| it.value == after && is_ours(it.op));
            match others.last() {
                _ if ours.is_empty() && !(versions.is_empty() && after.is_null()) => kept += 1,
                // Taking my side out of a conflict leaves theirs.
                Some(other) => drop(values.insert(key, other.value.clone())),
                None => drop(values.insert(key, before)),
            }
        }
        let reversals = reversals(self.workspaces[&workspace].content().scripts(), &written);
        kept += written.len() - reversals.len();
        values.extend(reversals);
        kept += spare_components_in_use(document, &mut values);
        // What a redo deletes, its author chose to delete.
        if note.kind != Kind::Redo {
            kept += spare_assets_in_use(self.workspace(workspace)?, &mut values);
            kept += spare_scripts_in_use(self.workspace(workspace)?, &mut values);
        }

        let document = &self.workspaces[&workspace].ledger.document;
        let writes = values.into_iter().map(|(key, value)| document.overwrite(key, value)).collect();
        let merged = note.from().filter(|&source| self.parent_of(source) == Ok(workspace));
        let verdict = merged.map(|source| if note.away { self.reversal(source) } else { self.approval(source) });
        self.commit_step(workspace, &note, &[], writes, verdict)?;
        Ok(Undone { label: note.label, revision: self.revision(workspace), kept })
    }

    /// What a change did to its workspace. For a merge, that includes all that it brought in.
    pub(super) fn transitions(&mut self, workspace: WorkspaceId, hash: ChangeHash) -> Result<Vec<Transition>> {
        self.workspace(workspace)?;
        let document = &self.workspaces[&workspace].ledger.document;
        let (change, before) = self.change_and_base(hash)?;
        let mut transitions: Vec<Transition> = if Note::read(&change).kind == Kind::Merge {
            let read = |key: Key| Transition {
                before: document.get_at(&key, &before),
                after: document.get_at(&key, &[hash]),
                key,
            };
            self.keys_between(&before, &[hash])?.into_iter().map(read).collect()
        } else {
            let read = |write: &weft_doc::Write| Transition {
                key: write.key.clone(),
                before: if write.replaces.is_empty() { Value::Null } else { document.get_at(&write.key, &before) },
                after: write.value.clone(),
            };
            change.writes.iter().map(read).collect()
        };
        transitions.retain(|transition| transition.before != transition.after);
        Ok(transitions)
    }
}

/// Treats the making of an entity, layer, scene, asset or script as its undeleting. Going back then sets one flag and
/// erases nothing, so going forward again brings it back whole, with whatever others did to it.
pub(super) fn wind_back(mut transitions: Vec<Transition>) -> Vec<Transition> {
    let made = |transition: &Transition| {
        Subject::of(Register::parse(&transition.key).filter(|&it| is_existence(it) && transition.before.is_null())?)
    };
    let all_made: BTreeSet<Subject> = transitions.iter().filter_map(made).collect();
    let is_in_new_scene = |subject: Subject| subject.scene().is_some_and(|it| all_made.contains(&Subject::Scene(it)));

    // Fields that this version does not know are part of their entity too.
    let owner = |key: &Key| match Register::parse(key) {
        Some(register) => Subject::of(register),
        None => Some(Subject::Entity(key.layer().parse::<Layer>().ok()?.scene, key.subject().parse().ok()?)),
    };
    transitions.retain(|it| !owner(&it.key).is_some_and(|owner| all_made.contains(&owner) || is_in_new_scene(owner)));
    let made = all_made.iter().copied().filter(|&it| matches!(it, Subject::Scene(_)) || !is_in_new_scene(it));
    let undeleted =
        |subject: Subject| Transition { key: subject.deleted_key(), before: Value::Bool(true), after: Value::Null };
    transitions.into_iter().chain(made.map(undeleted)).collect()
}

/// Leaves a component on while it has a field that stays set. Returns how many that spares.
fn spare_components_in_use(document: &Document, values: &mut BTreeMap<Key, Value>) -> usize {
    let stays_set = |field: &Key| !values.get(field).cloned().unwrap_or_else(|| document.get(field)).is_null();
    let in_use = values.iter().filter(|(key, value)| value.is_null() && fields_of(document, key).iter().any(stays_set));
    let in_use: Vec<Key> = in_use.map(|(key, _)| key.clone()).collect();
    in_use.iter().filter_map(|key| values.remove(key)).count()
}

/// Leaves an asset, with a model's prefab, while something that stays uses it. Returns how many that spares.
fn spare_assets_in_use(workspace: &mut Workspace, values: &mut BTreeMap<Key, Value>) -> usize {
    let going = values.iter().filter_map(|(key, value)| match Register::parse(key)? {
        Register::Asset(asset, AssetField::Deleted) if *value == Value::Bool(true) => Some(asset),
        _ => None,
    });
    let mut going: Vec<_> = going.map(|asset| (asset, model_prefab(workspace.content(), asset))).collect();
    let (count, scene) = (going.len(), workspace.catalog().main_scene());
    // A material that stays may be all that uses an image.
    while !going.is_empty() {
        let is_used = |stage: Stage<'_>, &mut (asset, prefab): &mut _| !uses(stage.content(), asset, prefab).is_empty();
        let (used, _) =
            workspace.peek(scene, values, |stage| Vec::from_iter(going.extract_if(.., |it| is_used(stage, it))));
        if used.is_empty() {
            break;
        }
        for (asset, prefab) in used {
            for subject in [Subject::Asset(asset)].into_iter().chain(prefab.map(Subject::Scene)) {
                values.remove(&subject.deleted_key());
            }
        }
    }
    count - going.len()
}

/// Leaves a script while an entity that stays runs it. Returns how many that spares.
fn spare_scripts_in_use(workspace: &mut Workspace, values: &mut BTreeMap<Key, Value>) -> usize {
    let going = |(key, value): (&Key, &Value)| match Register::parse(key)? {
        Register::Script(script, ScriptField::Deleted) if *value == Value::Bool(true) => Some((key.clone(), script)),
        _ => None,
    };
    let going: BTreeMap<Key, _> = values.iter().filter_map(going).collect();
    if going.is_empty() {
        return 0;
    }
    let mut others = values.clone();
    others.retain(|key, _| !going.contains_key(key));
    let (used, _) = workspace.peek(workspace.catalog().main_scene(), &others, |stage| all_script_uses(stage.content()));
    going.iter().filter(|(_, script)| used.contains_key(script)).filter_map(|(key, _)| values.remove(key)).count()
}
