//! The texts that this copy's windows are typing in, so that none is lost when the project closes under them.

use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use weft_doc::{LiveText, WorkspaceId};
use weft_format::ScriptId;
use weft_net::Chatter;

use super::Project;
use crate::Result;

#[derive(Default)]
pub(crate) struct Manuscripts(Mutex<Vec<Weak<Manuscript>>>);

/// A script as one window has it.
pub(crate) struct Manuscript {
    pub(crate) workspace: WorkspaceId,
    pub(crate) script: ScriptId,
    /// Locked after the editor, never before.
    pub(crate) text: Mutex<LiveText>,
}

impl Project {
    /// What windows and peers say as they type. A view hears it only when it is next asked for its events.
    pub fn listen(&self) -> Chatter {
        self.replica.lock().listen()
    }

    pub(crate) fn open_manuscript(&self, workspace: WorkspaceId, script: ScriptId, text: LiveText) -> Arc<Manuscript> {
        let manuscript = Arc::new(Manuscript { workspace, script, text: Mutex::new(text) });
        let mut open = self.manuscripts.0.lock();
        open.retain(|other| other.strong_count() > 0);
        open.push(Arc::downgrade(&manuscript));
        manuscript
    }

    pub(crate) fn store_manuscript(&self, manuscript: &Manuscript) -> Result<()> {
        let Some(burst) = manuscript.text.lock().burst() else { return Ok(()) };
        self.editor()?.store_typing(manuscript.workspace, manuscript.script, &burst)?;
        self.notify();
        Ok(())
    }

    /// Tries them all, even if one fails.
    pub(crate) fn store_manuscripts(&self) -> Result<()> {
        let open: Vec<Arc<Manuscript>> = self.manuscripts.0.lock().iter().filter_map(Weak::upgrade).collect();
        let outcomes: Vec<Result<()>> = open.iter().map(|manuscript| self.store_manuscript(manuscript)).collect();
        outcomes.into_iter().collect()
    }
}
