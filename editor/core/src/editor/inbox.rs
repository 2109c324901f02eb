//! What is waiting for a person.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_doc::DocumentId;

use super::{Editor, comments::Discussion, reviews::ReviewState};
use crate::{Person, Result};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct InboxItem {
    pub kind: InboxKind,
    /// A thread's id, or a workspace's name.
    pub id: String,
    pub author: Person,
    /// Seconds since 1970.
    #[ts(type = "number")]
    pub time: u64,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum InboxKind {
    /// Someone wrote in a thread that I am in. It goes once it is read.
    Reply,
    /// Someone submitted a workspace. It goes once anyone answers.
    ReviewRequest,
    /// Someone asked for changes to my submission. It goes once I submit again.
    ChangesRequested,
}

impl Editor {
    /// Newest first.
    pub fn inbox(&mut self) -> Result<Vec<InboxItem>> {
        let mut items = self.review_items();
        for thread in self.threads(self.current)? {
            let last = thread.messages.into_iter().rfind(|message| message.author.id != self.me().to_string());
            if let Some(message) = last.filter(|_| self.discussion(&thread.id).is_ok_and(|it| self.awaits_me(it))) {
                items.push(InboxItem {
                    kind: InboxKind::Reply,
                    id: thread.id,
                    author: message.author,
                    time: message.time,
                    text: message.text,
                });
            }
        }
        items.sort_by_key(|item| std::cmp::Reverse(item.time));
        Ok(items)
    }

    pub(crate) fn inbox_count(&self) -> usize {
        self.review_items().len() + self.discussions.iter().filter(|discussion| self.awaits_me(discussion)).count()
    }

    fn awaits_me(&self, discussion: &Discussion) -> bool {
        discussion.authors().any(|author| author == self.me()) && self.unread(discussion) > 0
    }

    fn review_items(&self) -> Vec<InboxItem> {
        let can_merge = self.replica.lock().permit(self.me(), DocumentId::CONTENT).is_ok();
        let item = |entry: super::directory::WorkspaceEntry| {
            let review = self.review(entry.id).filter(|_| !entry.archived)?;
            let (kind, note) = match (review.state, review.submission.author.id == self.me().to_string()) {
                (ReviewState::Open, false) if can_merge => (InboxKind::ReviewRequest, review.submission),
                (ReviewState::ChangesRequested, true) => (InboxKind::ChangesRequested, review.verdict?),
                _ => return None,
            };
            Some(InboxItem { kind, id: entry.name, author: note.author, time: note.time, text: note.text })
        };
        self.workspace_entries().into_iter().filter_map(item).collect()
    }
}
