//! A copy of a workspace's content, and which of its files are out of date.

use std::collections::BTreeSet;

use tokio::sync::broadcast::error::TryRecvError;
use weft_doc::WorkspaceId;
use weft_format::LayerId;
use weft_stage::Content;

use crate::{Editor, Result, editor::RegisterFeed};

pub(super) struct Mirror {
    pub(super) workspace: WorkspaceId,
    pub(super) content: Content,
    /// The scenes and prefabs whose files are known to show the content.
    pub(super) current: BTreeSet<LayerId>,
    feed: RegisterFeed,
}

impl Mirror {
    pub(super) fn new(editor: &mut Editor, workspace: WorkspaceId) -> Result<Self> {
        let (content, feed) = editor.follow_content(workspace)?;
        Ok(Self { workspace, content, current: BTreeSet::new(), feed })
    }

    /// Returns false if it has fallen too far behind to follow.
    pub(super) fn catch_up(&mut self) -> bool {
        loop {
            let registers = match self.feed.try_recv() {
                Ok(registers) => registers,
                Err(error) => return error == TryRecvError::Empty,
            };
            let changes = self.content.update(registers.iter().map(|(key, value, _)| (key, value)));
            // What is written of an instance depends on its prefab.
            let is_prefab = changes.scenes().any(|scene| self.content.catalog().is_prefab(scene));
            let is_affected = |scene| {
                changes.scenes().any(|it| it == scene) || (is_prefab && self.content.instances(scene).next().is_some())
            };
            self.current.retain(|&scene| !changes.catalog && !changes.modules && !is_affected(scene));
        }
    }
}
