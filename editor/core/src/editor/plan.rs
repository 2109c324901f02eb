//! Working out what a merge would do.
//!
//! Automerge joins the two histories. On top of that, one change that follows both sides writes what Automerge
//! cannot know: that a field which one side left equal to the base goes to the other side, which side a person chose
//! in a conflict, and that merging again after a revert brings the reverted work back.

use std::collections::{BTreeMap, BTreeSet};

use weft_doc::{ChangeHash, Key, OpId, Value, Version, WorkspaceId, Write};
use weft_format::{EntityId, ScriptId};
use weft_stage::{EntityField, Register, ScriptField};

use super::{
    Editor, Settlement, Side, Way,
    activity::{Subject, is_deletion},
    components::presence_of,
    conflicts::{ConflictKind, Dispute, Passage, Remedy, with_presence},
    describe::{Describer, excerpt},
    text_merge::TextMerge,
    texts::{Rewrite, burst_in, take_bursts},
    undo::Transition,
};
use crate::{Result, three_way::Clash, transaction::deleted_model_prefab};

pub(super) struct Plan {
    pub(super) target: WorkspaceId,
    pub(super) source: WorkspaceId,
    /// The position of the source's side among a conflict's choices.
    source_side: usize,
    fields: BTreeMap<Key, Field>,
    pub(super) texts: Vec<TextMerge>,
    pub(super) disputes: Vec<Dispute>,
    pub(super) has_news: bool,
}

struct Field {
    /// What the target shows now.
    before: Value,
    /// What it should show afterwards. In a conflict that is still open, the source's value.
    after: Value,
    /// What Automerge will hold once the histories are joined, the winner last.
    joined: Vec<Version>,
    /// The versions that the outcome stands in for. Others were in conflict before the merge, and stay so.
    settles: Vec<OpId>,
    /// It must be written even if Automerge would show the right value.
    insist: bool,
}

/// One side of a merge, as it would be without its reverts of the other side.
struct Party {
    id: WorkspaceId,
    heads: Vec<ChangeHash>,
    /// What it has written that the other side has not seen.
    keys: BTreeSet<Key>,
    unreverted: BTreeMap<Key, Value>,
    /// What those reverts did to scripts, the latest first.
    reverted_texts: Vec<Rewrite>,
}

impl Editor {
    pub(super) fn plan(&mut self, workspace: WorkspaceId, way: Way) -> Result<Plan> {
        let parent = self.parent_of(workspace)?;
        let (target, source) = if way == Way::Merge { (parent, workspace) } else { (workspace, parent) };
        let (ours, theirs) = (self.party(target, source)?, self.party(source, target)?);
        let ids = [source, target];
        let deletions = ours.keys.iter().filter(|key| Register::parse(key).is_some_and(is_deletion));
        self.describer(&ids, theirs.keys.iter().chain(ours.unreverted.keys()).chain(deletions))?;

        let has_news = !theirs.keys.is_empty() || !ours.unreverted.is_empty() || !ours.reverted_texts.is_empty();
        let source_side = usize::from(way == Way::Merge);
        let (fields, texts, disputes) = Default::default();
        let mut plan = Plan { target, source, source_side, fields, texts, disputes, has_news };
        let base = self.replica.lock().history().common_heads(&ours.heads, &theirs.heads);
        let planner = Planner { editor: self, words: Describer::of_open(self, &ids), parties: [ours, theirs], base };
        for key in planner.parties[1].keys.iter().chain(planner.parties[0].unreverted.keys()).collect::<BTreeSet<_>>() {
            planner.merge_field(key, &mut plan);
        }
        planner.merge_texts(&mut plan);
        planner.find_orphans(0, &mut plan);
        planner.find_orphans(1, &mut plan);
        Ok(plan)
    }

    fn party(&mut self, id: WorkspaceId, other: WorkspaceId) -> Result<Party> {
        let other_heads = self.workspace(other)?.ledger.heads.clone();
        let workspace = self.workspace(id)?;
        let (heads, reverts) =
            (workspace.ledger.heads.clone(), workspace.journal.reverts_of(other).rev().collect::<Vec<_>>());
        let (mut unreverted, mut reverted_texts) = (BTreeMap::new(), Vec::new());
        for revert in reverts {
            // Once the other side has seen a revert, it has answered it.
            if self.leads_to(revert, &other_heads) {
                continue;
            }
            let mut transitions = self.transitions(id, revert)?;
            reverted_texts.extend(self.rewrites(id, revert, &take_bursts(&mut transitions)));
            for Transition { key, before, after } in transitions {
                if unreverted.get(&key).cloned().unwrap_or_else(|| self.workspaces[&id].ledger.document.get(&key))
                    == after
                {
                    unreverted.insert(key, before);
                }
            }
        }
        Ok(Party { id, keys: self.keys_between(&other_heads, &heads)?, heads, unreverted, reverted_texts })
    }
}

impl Plan {
    /// Writes the chosen sides into the plan, and returns the conflicts that are left.
    pub(super) fn settle(&mut self, settlement: &Settlement) -> Vec<Dispute> {
        let mut open = Vec::new();
        for dispute in std::mem::take(&mut self.disputes) {
            let Some(side) = settlement.choices.get(&dispute.id()).copied().or(settlement.take) else {
                open.push(dispute);
                continue;
            };
            let side = usize::from(side == Side::Theirs);
            for (key, value) in &dispute.options[side].values {
                self.fields.entry(key.clone()).and_modify(|field| field.after = value.clone());
            }
            let text = self.texts.iter_mut().find(|text| Some(text.script) == dispute.register.script());
            if let Some((text, passage)) = text.zip(dispute.passage) {
                text.choose(passage.line, side);
            }
        }
        open
    }

    pub(super) fn transitions(&self) -> Vec<Transition> {
        let transition = |(key, field): (&Key, &Field)| Transition {
            key: key.clone(),
            before: field.before.clone(),
            after: field.after.clone(),
        };
        let fields = self.fields.iter().filter(|(key, _)| burst_in(key).is_none()).map(transition);
        fields.chain(self.texts.iter().filter_map(TextMerge::transition)).collect()
    }

    /// What the merge must write on top of the joined histories.
    pub(super) fn into_writes(self) -> Vec<Write> {
        let needs_writing = |field: &Field| {
            let unsettled = field.joined.iter().any(|it| field.settles.contains(&it.op) && it.value != field.after);
            field.insist || unsettled || field.joined.last().map_or(&Value::Null, |it| &it.value) != &field.after
        };
        let write = |(key, field): (Key, Field)| Write { key, value: field.after, replaces: field.settles.into() };
        let corrections = self.texts.iter().filter_map(TextMerge::correction);
        let mut writes: Vec<Write> =
            corrections.map(|(key, value)| Write { key, value, replaces: Default::default() }).collect();
        writes.extend(self.fields.into_iter().filter(|(_, field)| needs_writing(field)).map(write));
        writes.sort_by(|left, right| left.key.cmp(&right.key));
        writes
    }

    /// The values that the target would show, where they may differ from now.
    pub(super) fn values(&self) -> impl Iterator<Item = (Key, Value)> {
        let fields = self.fields.iter().map(|(key, field)| (key.clone(), field.after.clone()));
        fields.chain(self.texts.iter().filter_map(TextMerge::correction))
    }
}

struct Planner<'a> {
    editor: &'a Editor,
    words: Describer<'a>,
    /// The target, and then the source.
    parties: [Party; 2],
    base: Vec<ChangeHash>,
}

impl Planner<'_> {
    fn versions(&self, party: usize, key: &Key) -> Vec<Version> {
        self.editor.workspaces[&self.parties[party].id].ledger.document.versions(key).into_vec()
    }

    fn value(&self, party: usize, key: &Key) -> Value {
        let shown = || self.versions(party, key).pop().map(|version| version.value).unwrap_or_default();
        self.parties[party].unreverted.get(key).cloned().unwrap_or_else(shown)
    }

    fn base_value(&self, key: &Key) -> Value {
        let target = &self.editor.workspaces[&self.parties[0].id].ledger.document;
        if self.parties[0].keys.contains(key) { target.get_at(key, &self.base) } else { target.get(key) }
    }

    fn field(&self, key: &Key, after: Value) -> Field {
        let [ours, theirs] = [0, 1].map(|party| self.versions(party, key));
        let replica = self.editor.replica.lock();
        let history = replica.history();
        // A version that the other side has seen and no longer holds has been replaced there.
        let survives = |version: &&Version, other: &[Version], party: &Party| {
            other.contains(version) || !history.source(version.op).is_some_and(|it| history.leads_to(it, &party.heads))
        };
        let mut joined: Vec<Version> =
            ours.iter().filter(|it| survives(it, &theirs, &self.parties[1])).cloned().collect();
        joined.extend(theirs.iter().filter(|it| !ours.contains(it) && survives(it, &ours, &self.parties[0])).cloned());
        joined.sort_by_key(|version| version.op);
        let shown = |version: &&Version| {
            [&ours, &theirs].iter().any(|side| side.last().is_some_and(|it| it.value == version.value))
        };
        let settles = joined.iter().filter(shown).map(|version| version.op).collect();
        Field {
            before: ours.last().map(|it| it.value.clone()).unwrap_or_default(),
            after,
            joined,
            settles,
            insist: false,
        }
    }

    fn merge_field(&self, key: &Key, plan: &mut Plan) {
        let (ours, theirs) = (self.value(0, key), self.value(1, key));
        let both_wrote = self.parties.iter().all(|party| party.keys.contains(key));
        let base = both_wrote.then(|| self.base_value(key));
        let register = Register::parse(key);
        // A side that took the component off has changed its fields, even those that were not set before.
        let removed = |party| {
            let presence = register.and_then(presence_of).filter(|_| both_wrote);
            presence.is_some_and(|key| self.value(party, &key).is_null() && !self.base_value(&key).is_null())
        };
        let untouched = |party, value: &Value| base.as_ref() == Some(value) && !removed(party);
        let ours_stands = !self.parties[1].keys.contains(key) || untouched(1, &theirs);
        let clash = !ours_stands && both_wrote && !untouched(0, &ours) && ours != theirs;

        let mut field = self.field(key, if ours_stands { ours.clone() } else { theirs.clone() });
        match register {
            Some(register) if clash && (removed(0) || removed(1) || !self.words.same(register, &ours, &theirs)) => {
                let summary = format!("{} was changed on both sides", self.words.field(register));
                if let Some(presence) =
                    presence_of(register).filter(|presence| !self.parties[1].keys.contains(presence))
                {
                    plan.fields
                        .entry(presence.clone())
                        .or_insert_with(|| self.field(&presence, self.value(0, &presence)));
                }
                plan.disputes.push(self.dispute(
                    ConflictKind::Value,
                    register,
                    summary,
                    [ours, theirs],
                    plan.source_side,
                ));
            }
            // This version cannot show the values, so both stay for one that can.
            None if clash => {
                field.after = field.joined.last().map(|it| it.value.clone()).unwrap_or_default();
                field.settles.clear();
            }
            _ => {}
        }
        plan.fields.insert(key.clone(), field);
    }

    fn merge_texts(&self, plan: &mut Plan) {
        let written = self.parties[1].keys.iter().filter_map(|key| Some(burst_in(key)?.0));
        let scripts: BTreeSet<ScriptId> =
            written.chain(self.parties[0].reverted_texts.iter().map(|it| it.script)).collect();
        // The parties that are ours and theirs.
        let sides = [1 - plan.source_side, plan.source_side];
        for script in scripts {
            let bursts =
                |party: usize| self.editor.workspaces[&self.parties[party].id].content().scripts().bursts(script);
            let reverts = self.parties.iter().flat_map(|party| &party.reverted_texts);
            let text = TextMerge::new(script, sides.map(bursts), plan.source_side, reverts);
            let deleted = Register::Script(script, ScriptField::Deleted).key();
            // The question about a deleted script is whether to keep it.
            if sides.iter().all(|&party| self.value(party, &deleted) != Value::Bool(true)) {
                plan.disputes.extend(self.text_disputes(&text, sides));
            }
            plan.texts.push(text);
        }
    }

    fn text_disputes(&self, text: &TextMerge, sides: [usize; 2]) -> Vec<Dispute> {
        let Some(register) = text.any_burst().map(|burst| Register::Burst(text.script, burst)) else {
            return Vec::new();
        };
        let last_writer = |party: usize| {
            let is_its = |key: &&Key| burst_in(key).is_some_and(|(script, _)| script == text.script);
            let versions = self.parties[party].keys.iter().filter(is_its).flat_map(|key| self.versions(party, key));
            self.editor.author_of(versions.map(|version| version.op).max()?)
        };
        let writers = sides.map(last_writer);
        let dispute = |Clash { line, base, sides: texts }: &Clash| {
            let remedy = |side: usize| Remedy {
                label: excerpt(&texts[side]),
                value: texts[side].as_str().into(),
                by: writers[side],
                current: sides[side] == 0,
                values: Vec::new(),
            };
            Dispute {
                kind: ConflictKind::Text,
                register,
                field: self.words.field(register),
                thing: self.words.thing(register),
                summary: format!("Line {line} was rewritten on both sides"),
                passage: Some(Passage { line: *line, base: base.clone() }),
                options: vec![remedy(0), remedy(1)],
            }
        };
        text.clashes().iter().map(dispute).collect()
    }

    /// Finds what `deleter` deleted while the other side worked on it or inside it.
    fn find_orphans(&self, deleter: usize, plan: &mut Plan) {
        let worker = 1 - deleter;
        let is_deleted = |party, key: &Key| self.value(party, key) == Value::Bool(true);
        let registers =
            |party: usize| self.parties[party].keys.iter().filter_map(|key| Some((key, Register::parse(key)?)));
        let deleted: Vec<_> = registers(deleter)
            .filter(|&(key, it)| is_deletion(it) && is_deleted(deleter, key) && !is_deleted(worker, key))
            .collect();
        if deleted.is_empty() {
            return;
        }
        let mut work: BTreeMap<Subject, Vec<&Key>> = BTreeMap::new();
        for (key, register) in registers(worker) {
            let value = self.value(worker, key);
            let own_scene = Subject::of(register).and_then(Subject::scene).map(Subject::Scene);
            let around = Subject::around(register, &value).filter(|&around| Some(around) != own_scene);
            Subject::of(register).into_iter().chain(around).for_each(|it| work.entry(it).or_default().push(key));
        }

        let subjects = deleted.iter().filter_map(|&(_, register)| Subject::of(register));
        let with_models: BTreeSet<Subject> = subjects.filter_map(|it| self.prefab_deleted_with(it, deleter)).collect();

        for (key, register) in deleted {
            let Some(subject) = Subject::of(register) else { continue };
            let keys: Vec<&Key> =
                self.lost_with(subject, deleter, &work).iter().flat_map(|it| &work[it]).copied().collect();
            if keys.is_empty() || plan.fields.get(key).is_some_and(|field| field.after != Value::Bool(true)) {
                continue;
            }
            // Writing the flag again says that the deletion was made in the knowledge of the work.
            let field = plan.fields.entry(key.clone()).or_insert_with(|| self.field(key, Value::Bool(true)));
            field.insist = true;
            let matters = |key: &&&Key| {
                self.value(worker, key) != self.base_value(key)
                    && !(Register::parse(key).is_some_and(is_deletion) && is_deleted(worker, key))
            };
            if let Some(evidence) = keys.iter().find(matters)
                && !with_models.contains(&subject)
                && !plan.disputes.iter().any(|dispute| dispute.register == register)
            {
                let values = [0, 1].map(|party| self.value(party, key));
                let is_used = matches!(subject, Subject::Asset(_) | Subject::Script(_));
                let work = if is_used { "changed or used" } else { "worked on or inside" };
                let summary = format!("It was deleted on one side, and {work} on the other");
                let mut dispute = self.dispute(ConflictKind::Orphan, register, summary, values, plan.source_side);
                if let Some(prefab) = self.prefab_deleted_with(subject, deleter).map(Subject::deleted_key) {
                    plan.fields.entry(prefab.clone()).or_insert_with(|| self.field(&prefab, Value::Bool(true)));
                    let sides = dispute.options.iter_mut().map(|option| &mut option.values);
                    sides.for_each(|values| values.push((prefab.clone(), values[0].1.clone())));
                }
                let by = self.versions(worker, evidence).last().and_then(|version| self.editor.author_of(version.op));
                dispute.options[if worker == 1 { plan.source_side } else { 1 - plan.source_side }].by = by;
                plan.disputes.push(dispute);
            }
        }
    }

    /// A model's prefab. One choice settles both.
    fn prefab_deleted_with(&self, deleted: Subject, deleter: usize) -> Option<Subject> {
        let Subject::Asset(asset) = deleted else { return None };
        deleted_model_prefab(self.editor.workspaces[&self.parties[deleter].id].content(), asset).map(Subject::Scene)
    }

    /// Those of `work` that would be hidden along with `deleted`.
    fn lost_with(&self, deleted: Subject, deleter: usize, work: &BTreeMap<Subject, Vec<&Key>>) -> Vec<Subject> {
        let Subject::Entity(scene, root) = deleted else {
            let scene = self.prefab_deleted_with(deleted, deleter).unwrap_or(deleted);
            let is_inside = |it: &Subject| *it == deleted || it.scene().map(Subject::Scene) == Some(scene);
            return work.keys().copied().filter(is_inside).collect();
        };
        let stage = |party: usize| self.editor.workspaces[&self.parties[party].id].open_stage(scene);
        let Some((deleters, workers)) = stage(deleter).zip(stage(1 - deleter)) else { return Vec::new() };
        let moved_out = |entity: EntityId| {
            let place = EntityField::Place.key(entity, scene);
            deleters.scene().tree().contains(entity) && self.parties[deleter].keys.contains(&place)
        };
        let inside =
            workers.scene().tree().walk_where(Some(root), |entity| !moved_out(entity)).map(|(entity, _)| entity);
        let inside = inside.filter(|&entity| !moved_out(entity)).map(|entity| Subject::Entity(scene, entity));
        inside.filter(|subject| work.contains_key(subject)).collect()
    }

    /// `values` are the target's and the source's.
    fn dispute(
        &self,
        kind: ConflictKind,
        register: Register,
        summary: String,
        values: [Value; 2],
        source_side: usize,
    ) -> Dispute {
        let key = register.key();
        let remedy = |(party, value): (usize, Value)| Remedy {
            label: self.words.label_unless_removed(
                register,
                &value,
                presence_of(register).is_none_or(|it| !self.value(party, &it).is_null()),
            ),
            value: self.words.value(register, &value),
            by: self.versions(party, &key).last().and_then(|version| self.editor.author_of(version.op)),
            current: party == 0,
            values: with_presence(register, value),
        };
        let mut options: Vec<Remedy> = values.into_iter().enumerate().map(remedy).collect();
        options.swap(1, source_side);
        self.words.dispute(kind, register, summary, options)
    }
}
