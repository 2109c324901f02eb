//! Bringing one workspace's work into another.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_doc::{ChangeHash, WorkspaceId};
use weft_format::Revision;
use weft_stage::Register;

use super::{
    Editor, Note,
    conflicts::Conflict,
    describe::{Describer, Difference},
    note::Kind,
    plan::Plan,
    text_merge::ScriptReview,
    undo::Undone,
};
use crate::{Error, ErrorCode, Result};

/// Ours is always the parent's side, and theirs the workspace's, whichever way the merge goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Side {
    Ours,
    Theirs,
}

/// How to settle a merge's conflicts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Settlement {
    /// The side for each conflict, by its id.
    #[serde(default)]
    #[ts(optional, as = "Option<BTreeMap<String, Side>>")]
    pub choices: BTreeMap<String, Side>,
    /// The side for all the rest.
    #[ts(optional = nullable)]
    pub take: Option<Side>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Way {
    /// The workspace's work goes into its parent.
    #[default]
    Merge,
    /// The parent's work comes into the workspace.
    Update,
}

/// What a merge would do.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Comparison {
    pub workspace: String,
    pub parent: String,
    /// The revision of the side that the work comes from.
    pub revision: Revision,
    /// How many changes there are, including any that were left out to keep within a limit.
    pub total: usize,
    pub changes: Vec<Difference>,
    /// Each has two choices: ours, and then theirs.
    pub conflicts: Vec<Conflict>,
    pub scripts: Vec<ScriptReview>,
}

impl Editor {
    /// Changes nothing.
    pub fn compare(&mut self, workspace: WorkspaceId, way: Way) -> Result<Comparison> {
        self.compare_settled(workspace, way, &Settlement::default())
    }

    /// Likewise, with some sides chosen. The conflicts that they settle are still listed.
    pub fn compare_settled(&mut self, workspace: WorkspaceId, way: Way, settlement: &Settlement) -> Result<Comparison> {
        let mut plan = self.plan(workspace, way)?;
        let conflicts = plan.disputes.iter().map(|dispute| self.report(dispute)).collect();
        plan.settle(settlement);
        let (transitions, scripts) = (plan.transitions(), self.review_scripts(&plan)?);
        let changes = Describer::of_open(self, &[plan.source, plan.target]).differences(&transitions);
        Ok(Comparison {
            workspace: self.workspace_name(workspace),
            parent: self.workspace_name(self.parent_of(workspace)?),
            revision: self.revision(plan.source),
            total: changes.len(),
            changes,
            conflicts,
            scripts,
        })
    }

    fn review_scripts(&mut self, plan: &Plan) -> Result<Vec<ScriptReview>> {
        if plan.texts.is_empty() {
            return Ok(Vec::new());
        }
        let values = plan.values().filter(|(key, _)| Register::parse(key).is_some_and(|it| it.script().is_some()));
        let target = self.workspace(plan.target)?;
        let scene = target.catalog().main_scene();
        let (merged, _) = target.peek(scene, &values.collect(), |stage| stage.scene().gameplay().clone());
        let mut reviews: Vec<_> = plan.texts.iter().filter_map(|text| text.review(&merged)).collect();
        reviews.sort_by(|left, right| left.file.cmp(&right.file));
        Ok(reviews)
    }

    /// Returns the change that did it, or `None` if there was nothing to bring.
    pub fn merge(&mut self, workspace: WorkspaceId, way: Way, settlement: &Settlement) -> Result<Option<ChangeHash>> {
        let mut plan = self.plan(workspace, way)?;
        self.check_writable(plan.target)?;
        let open = plan.settle(settlement);
        if let Some(first) = open.first() {
            let (count, noun) = (open.len(), if open.len() == 1 { "conflict" } else { "conflicts" });
            let advice =
                "see them with `weft workspace diff`, and settle them in the review or with --take ours|theirs";
            let message = format!("{count} open {noun}, such as on {}: {}; {advice}", first.thing.path, first.summary);
            return Err(Error::new(ErrorCode::Conflicts, message));
        }
        if !plan.has_news {
            return Ok(None);
        }

        let name = self.workspace_name(plan.source);
        let label = if way == Way::Merge { format!("Merge {name}") } else { format!("Update from {name}") };
        let approval = (way == Way::Merge).then(|| self.approval(workspace));
        let heads = self.workspaces[&plan.source].ledger.heads.clone();
        self.commit_step(plan.target, &Note::new(label).merging(plan.source), &heads, plan.into_writes(), approval)
            .map(Some)
    }

    /// Takes a merge out again, as a new change. What has been written over it since is left alone.
    pub fn revert_merge(&mut self, merge: ChangeHash) -> Result<Undone> {
        let (change, _) = self.change_and_base(merge)?;
        let note = Note::read(&change);
        if note.kind != Kind::Merge {
            return Err(Error::refused(format!("{:?} is not a merge; use undo or restore instead", note.label)));
        }
        let workspace = self.workspace_of(merge)?;
        if self.is_reverted(workspace, merge)? {
            return Err(Error::refused(format!("{:?} has been reverted already", note.label)));
        }
        let label = Note::new(format!("Revert \"{}\"", note.label)).label;
        self.invert(workspace, merge, Note { label, ..note.inverse(Kind::Revert, merge) })
    }

    /// The latest merge of a workspace into its parent.
    pub fn latest_merge(&mut self, workspace: WorkspaceId) -> Result<ChangeHash> {
        let (name, parent) = (self.workspace_name(workspace), self.parent_of(workspace)?);
        let merge = self.workspace(parent)?.journal.merges.iter().rfind(|step| step.note.from() == Some(workspace));
        merge.map(|step| step.change).ok_or_else(|| Error::refused(format!("{name} has not been merged")))
    }

    pub(super) fn is_reverted(&mut self, workspace: WorkspaceId, merge: ChangeHash) -> Result<bool> {
        Ok(self.workspace(workspace)?.journal.reverts.iter().any(|step| step.note.subject() == Some(merge)))
    }
}
