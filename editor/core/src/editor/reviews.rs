//! Asking for a workspace to be merged, and answering.
//!
//! `workspace:<id>//submission` and `workspace:<id>//verdict` each hold a [`Remark`] as JSON. The later one says
//! how the review stands, and signatures say who made it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_doc::{Key, Value, WorkspaceId};

use super::{Editor, comments::check_text, directory::key};
use crate::{Error, Person, Result};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Review {
    pub state: ReviewState,
    pub submission: ReviewNote,
    /// Null while it is open.
    pub verdict: Option<ReviewNote>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ReviewState {
    Open,
    ChangesRequested,
    Merged,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ReviewNote {
    pub author: Person,
    /// Seconds since 1970.
    #[ts(type = "number")]
    pub time: u64,
    pub text: String,
}

#[derive(Serialize, Deserialize)]
struct Remark {
    /// Each submission starts a round, and a verdict answers the round that it names.
    round: u64,
    state: ReviewState,
    text: String,
}

impl Editor {
    pub fn submit(&mut self, workspace: WorkspaceId, text: &str) -> Result<()> {
        self.parent_of(workspace)?;
        self.check_writable(workspace)?;
        check_text(text)?;
        let round = self.round(workspace).saturating_add(1);
        self.write_directory(vec![remark(workspace, "submission", round, ReviewState::Open, text)])
    }

    pub fn request_changes(&mut self, workspace: WorkspaceId, text: &str) -> Result<()> {
        check_text(text)?;
        if self.review(workspace).is_none_or(|review| review.state == ReviewState::Merged) {
            return Err(Error::refused(format!("{} is not waiting for a review", self.workspace_name(workspace))));
        }
        self.write_directory(vec![remark(
            workspace,
            "verdict",
            self.round(workspace),
            ReviewState::ChangesRequested,
            text,
        )])
    }

    /// What a merge writes to close the review.
    pub(super) fn approval(&self, workspace: WorkspaceId) -> (Key, Value) {
        remark(workspace, "verdict", self.round(workspace), ReviewState::Merged, "")
    }

    /// What taking a merge out writes to hand the work back to whoever submitted it.
    pub(super) fn reversal(&self, workspace: WorkspaceId) -> (Key, Value) {
        remark(workspace, "verdict", self.round(workspace), ReviewState::ChangesRequested, "The merge was reverted.")
    }

    pub(super) fn review(&self, workspace: WorkspaceId) -> Option<Review> {
        let (submission, submitted) = self.remark(workspace, "submission")?;
        let verdict = self.remark(workspace, "verdict").filter(|(verdict, _)| verdict.round >= submission.round);
        let note = |remark: Remark, (author, time)| ReviewNote { author, time, text: remark.text };
        Some(Review {
            state: verdict.as_ref().map_or(ReviewState::Open, |(verdict, _)| verdict.state),
            submission: note(submission, submitted),
            verdict: verdict.map(|(verdict, by)| note(verdict, by)),
        })
    }

    fn round(&self, workspace: WorkspaceId) -> u64 {
        self.remark(workspace, "submission").map_or(0, |(submission, _)| submission.round)
    }

    fn remark(&self, workspace: WorkspaceId, field: &str) -> Option<(Remark, (Person, u64))> {
        let version = self.directory.ledger.document.versions(&key(workspace, field)).pop()?;
        Some((serde_json::from_str(version.value.as_text()?).ok()?, self.maker_of(version.op)?))
    }
}

fn remark(workspace: WorkspaceId, field: &str, round: u64, state: ReviewState, text: &str) -> (Key, Value) {
    (key(workspace, field), super::table::json(&Remark { round, state, text: text.trim().to_owned() }))
}
