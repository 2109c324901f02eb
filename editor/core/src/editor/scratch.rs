//! A private copy of a workspace, for edits that may never be stored.
//!
//! A register shows the first of three values: an unkept edit, one taken from the workspace since the copy was made,
//! or the one that it had then. Each step gives the edits that follow from the registers that it changed, and no others.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem::take,
};

use weft_doc::{ChangeHash, Document, Key, Value};
use weft_format::{Edit, EntityId, LayerId, ScriptId};
use weft_stage::{Composer, EntityField, Register, Stage};

use super::{Editor, Location};
use crate::{
    Error, Result,
    transaction::{Draft, Drafting},
};

type Values = BTreeMap<Key, Value>;

pub(crate) struct Scratch {
    location: Location,
    composer: Composer,
    /// The workspace when it was copied, and its heads then.
    document: Document,
    copied_at: Vec<ChangeHash>,
    /// What the composer holds in place of `document`'s values.
    shadow: Values,
    random: fastrand::Rng,

    heard_to: Vec<ChangeHash>,
    /// What the workspace has gained and this copy has not taken, and the keys of each change that wrote some of it.
    held: Values,
    held_changes: Vec<Vec<Key>>,
    /// The held registers that this person has written.
    own: BTreeSet<Key>,
    taken: Values,

    unkept: Values,
    /// The registers whose unkept value hides a later one of the workspace.
    overtaken: BTreeSet<Key>,
    undo: Vec<Step>,
    redo: Vec<Step>,
}

/// The unkept values to go back to. `None` is having none.
struct Step {
    label: String,
    values: Vec<(Key, Option<Value>)>,
}

impl Editor {
    pub(crate) fn scratch(&mut self, location: Location) -> Result<Scratch> {
        let random = self.pen.environment.random.fork();
        let workspace = self.workspace(location.workspace)?;
        workspace.stage(location.scene);
        Ok(Scratch {
            location,
            composer: workspace.composer().clone(),
            document: workspace.ledger.document.clone(),
            copied_at: workspace.ledger.heads.clone(),
            shadow: Values::new(),
            random,
            heard_to: workspace.ledger.heads.clone(),
            held: Values::new(),
            held_changes: Vec::new(),
            own: BTreeSet::new(),
            taken: Values::new(),
            unkept: Values::new(),
            overtaken: BTreeSet::new(),
            undo: Vec::new(),
            redo: Vec::new(),
        })
    }
}

impl Scratch {
    pub(crate) fn stage(&self) -> Stage<'_> {
        self.composer.stage(self.location.scene).expect("a scene is opened before it is entered")
    }

    /// Turns to another scene. Returns the edits that take it from what the workspace holds to what this copy does.
    pub(crate) fn enter(&mut self, scene: LayerId) -> Vec<Edit> {
        self.location.scene = scene;
        self.composer.open(scene);
        let stored = self.unkept.keys().map(|key| (key.clone(), self.beneath(key)));
        let stored: Values = stored.chain(self.held.clone()).collect();
        self.composer.update(&stored);
        self.show(stored.into_keys())
    }

    /// Holds all that the workspace has gained since the last call.
    pub(crate) fn hear(&mut self, editor: &mut Editor) -> Result<()> {
        let (replica, me) = (editor.replica.clone(), editor.me());
        let ledger = &editor.workspace(self.location.workspace)?.ledger;
        if ledger.heads == self.heard_to {
            return Ok(());
        }
        let positions = replica.lock().history().between(&self.heard_to, &ledger.heads);
        for position in positions {
            let change = replica.lock().change(position)?;
            let keys: Vec<Key> = change.writes.iter().map(|write| write.key.clone()).collect();
            self.held.extend(keys.iter().map(|key| (key.clone(), ledger.document.get(key))));
            if replica.lock().history().entries()[position].origin.author.0 == me.0 {
                self.own.extend(keys.iter().cloned());
            }
            self.held_changes.push(keys);
        }
        self.heard_to.clone_from(&ledger.heads);
        Ok(())
    }

    pub(crate) fn held_changes(&self) -> usize {
        self.held_changes.len()
    }

    /// Shows all that is held.
    pub(crate) fn take_all(&mut self) -> Vec<Edit> {
        self.own.clear();
        if self.held_changes.is_empty() { Vec::new() } else { self.take(|_| true) }
    }

    /// Shows what this person has stored. A script is taken whole, because their typing may rest on another's.
    pub(crate) fn take_own(&mut self) -> Vec<Edit> {
        let own = take(&mut self.own);
        if own.is_empty() {
            return Vec::new();
        }
        let scripts: BTreeSet<ScriptId> = own.iter().filter_map(script_of).collect();
        self.take(|key| own.contains(key) || script_of(key).is_some_and(|script| scripts.contains(&script)))
    }

    /// What an edit would do to this copy.
    pub(crate) fn rehearse(&mut self, edit: impl FnOnce(&mut Drafting<'_>) -> Result<()>) -> Result<Draft> {
        let seed = self.random.u64(..);
        let drafting = Drafting::new(&mut self.composer, self.location.scene, &self.document, seed);
        let mut drafting = drafting.over(&self.shadow);
        edit(&mut drafting)?;
        Ok(drafting.finish())
    }

    /// Takes a rehearsed edit as one step. What it writes to scripts is stored, and the rest is unkept.
    pub(crate) fn edit(&mut self, editor: &mut Editor, label: String, draft: &Draft) -> Result<Vec<Edit>> {
        let values = draft.writes.iter().map(|write| (write.key.clone(), write.value.clone()));
        let (of_scripts, others): (Values, Values) = values.partition(|(key, _)| script_of(key).is_some());
        if others.keys().any(|key| matches!(Register::parse(key), Some(Register::Scene(..) | Register::Layer(..)))) {
            return Err(Error::refused("Stop the game to change its layers, prefabs or variants."));
        }
        let mut edits = if of_scripts.is_empty() { Vec::new() } else { self.store(editor, label.clone(), of_scripts)? };
        if !others.is_empty() {
            let as_unkept = |(key, value): (Key, Value)| {
                let value = Some(value).filter(|value| *value != self.beneath(&key));
                (key, value)
            };
            let values = others.into_iter().map(as_unkept).collect();
            let way_back = self.swap(Step { label, values }, &mut edits);
            self.undo.push(way_back);
            self.redo.clear();
        }
        Ok(edits)
    }

    pub(crate) fn undo(&mut self) -> Result<Vec<Edit>> {
        let step = self.undo.pop().ok_or_else(|| Error::refused("There is no edit made during play to undo."))?;
        let mut edits = Vec::new();
        let inverse = self.swap(step, &mut edits);
        self.redo.push(inverse);
        Ok(edits)
    }

    pub(crate) fn redo(&mut self) -> Result<Vec<Edit>> {
        let step = self.redo.pop().ok_or_else(|| Error::refused("There is no edit made during play to redo."))?;
        let mut edits = Vec::new();
        let inverse = self.swap(step, &mut edits);
        self.undo.push(inverse);
        Ok(edits)
    }

    /// The labels of what undo and redo would do.
    pub(crate) fn next_steps(&self) -> [Option<String>; 2] {
        [&self.undo, &self.redo].map(|steps| steps.last().map(|step| step.label.clone()))
    }

    /// Stores the unkept edits as one change.
    pub(crate) fn keep(&mut self, editor: &mut Editor) -> Result<Vec<Edit>> {
        let label = match self.undo.as_slice() {
            _ if self.unkept.is_empty() => return Err(Error::refused("There is no edit made during play to keep.")),
            [step] => step.label.clone(),
            steps => format!("Keep {} edits made during play", steps.len()),
        };
        let mut edits = self.store(editor, label, self.unkept.clone())?;
        (self.overtaken, self.undo, self.redo) = Default::default();
        let kept = take(&mut self.unkept);
        edits.extend(self.show(kept.into_keys()));
        Ok(edits)
    }

    pub(crate) fn has_unkept(&self) -> bool {
        !self.unkept.is_empty()
    }

    pub(crate) fn unkept_fields(&self, entity: EntityId) -> impl Iterator<Item = EntityField> {
        let subject = entity.to_string();
        let keys = self.unkept.range(Key::new(&subject, "", "")..).map(|(key, _)| key);
        keys.take_while(move |key| key.subject() == subject).filter_map(|key| match Register::parse(key)? {
            Register::Entity(_, _, field) => Some(field),
            _ => None,
        })
    }

    /// A teammate's value that this copy never showed is not replaced: it stands beside the new one as a conflict.
    fn store(&mut self, editor: &mut Editor, label: String, values: Values) -> Result<Vec<Edit>> {
        self.hear(editor)?;
        let keys: Vec<Key> = values.keys().cloned().collect();
        let seen =
            |key: &Key| (self.held.contains_key(key) || self.overtaken.contains(key)).then_some(&*self.copied_at);
        editor.edit_since(self.location, label, seen, |drafting| {
            drafting.write(values.into_iter().collect());
            Ok(())
        })?;
        self.hear(editor)?;
        // A teammate's held value may have been the same, and then nothing was written.
        self.own.extend(keys);
        Ok(self.take_own())
    }

    /// Shows the held registers that are wanted. An unkept edit to one goes on hiding it.
    fn take(&mut self, is_wanted: impl Fn(&Key) -> bool) -> Vec<Edit> {
        let values: Values = self.held.extract_if(.., |key, _| is_wanted(key)).collect();
        self.held_changes.retain(|keys| keys.iter().any(|key| self.held.contains_key(key)));
        let keys: Vec<Key> = values.keys().cloned().collect();
        self.overtaken.extend(keys.iter().filter(|&key| self.unkept.contains_key(key)).cloned());
        self.taken.extend(values);
        self.show(keys)
    }

    /// Returns the step that reverses it.
    fn swap(&mut self, Step { label, mut values }: Step, edits: &mut Vec<Edit>) -> Step {
        for (key, value) in &mut values {
            *value = match value.take() {
                Some(value) => self.unkept.insert(key.clone(), value),
                None => {
                    self.overtaken.remove(key);
                    self.unkept.remove(key)
                }
            };
        }
        edits.extend(self.show(values.iter().map(|(key, _)| key.clone())));
        Step { label, values }
    }

    /// A register's value without any unkept edit.
    fn beneath(&self, key: &Key) -> Value {
        self.taken.get(key).cloned().unwrap_or_else(|| self.document.get(key))
    }

    fn show(&mut self, keys: impl IntoIterator<Item = Key>) -> Vec<Edit> {
        let with_value = |key: Key| {
            let value = self.unkept.get(&key).cloned().unwrap_or_else(|| self.beneath(&key));
            (key, value)
        };
        let values: Values = keys.into_iter().map(with_value).collect();
        let edits = self.composer.update(&values).remove(&self.location.scene);
        self.shadow.extend(values);
        edits.unwrap_or_default()
    }
}

fn script_of(key: &Key) -> Option<ScriptId> {
    Register::parse(key)?.script()
}
