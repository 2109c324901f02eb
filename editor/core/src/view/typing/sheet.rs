//! One opening of a script in a page, and when its typing is due to be stored and checked.
//!
//! Times count from when the view was opened.

use std::{sync::Arc, time::Duration};

use weft_doc::{Bursts, LiveText, WorkspaceId, Writer};
use weft_format::{Revision, ScriptId, ScriptMessage, ScriptSource};

use crate::{Error, Project, Result, project::Manuscript};

/// Typing is stored after this long without a key, and is never left for longer than [`LONGEST_BURST`].
const PAUSE: Duration = Duration::from_millis(600);
const LONGEST_BURST: Duration = Duration::from_secs(5);
/// Half a word is not worth an error.
const CHECK_DELAY: Duration = Duration::from_millis(250);
/// Someone else's typing that is still not stored by then was lost with their link or their editor.
const PATIENCE: Duration = Duration::from_secs(15);
/// Room for replacing the longest script with another.
const MOST_UPDATE_BYTES: usize = 2 * ScriptSource::MAX_BYTES;

/// What a sheet shows. The page starts afresh whenever it changes.
#[derive(Clone, PartialEq)]
pub(super) enum Source {
    Present {
        workspace: WorkspaceId,
        is_writable: bool,
    },
    /// The text that a lens shows.
    Elsewhere(Arc<str>),
}

pub(super) struct Sheet {
    pub(super) epoch: u32,
    pub(super) source: Source,
    pub(super) manuscript: Arc<Manuscript>,
    /// The last whose bursts the text has taken in.
    pub(super) revision: Revision,
    /// What the page was last told.
    pub(super) problems: Option<Vec<ScriptMessage>>,
    burst_began: Option<Duration>,
    store_at: Option<Duration>,
    check_at: Option<Duration>,
    give_up_at: Option<Duration>,
}

impl Sheet {
    pub(super) fn open(project: &Project, script: ScriptId, source: Source, epoch: u32) -> Result<Self> {
        let mut editor = project.editor()?;
        let (workspace, text) = match &source {
            &Source::Present { workspace, .. } => {
                (workspace, LiveText::new(editor.content(workspace)?.scripts().bursts(script)))
            }
            Source::Elsewhere(text) => {
                let whole = Bursts::default().write(None, text, Writer::Derived);
                (editor.current(), LiveText::new(&whole.into_iter().collect()))
            }
        };
        Ok(Self {
            epoch,
            source,
            manuscript: project.open_manuscript(workspace, script, text),
            revision: editor.revision(workspace),
            problems: None,
            burst_began: None,
            store_at: None,
            check_at: Some(Duration::ZERO),
            give_up_at: None,
        })
    }

    pub(super) fn is_writable(&self) -> bool {
        matches!(self.source, Source::Present { is_writable: true, .. })
    }

    /// The workspace that it shares typing and cursors with.
    pub(super) fn room(&self) -> Option<WorkspaceId> {
        match self.source {
            Source::Present { workspace, .. } => Some(workspace),
            Source::Elsewhere(_) => None,
        }
    }

    /// Returns what is new, for other windows. After an error the page must start afresh.
    pub(super) fn type_in(&self, project: &Project, update: &[u8]) -> Result<Option<Vec<u8>>> {
        let too_long = || {
            let most = ScriptSource::MAX_BYTES >> 20;
            Error::refused(format!("A script can be at most {most} MiB long. Split it, and use `require`."))
        };
        if !self.is_writable() {
            return Err(Error::refused("This script cannot be edited here."));
        }
        if update.len() > MOST_UPDATE_BYTES {
            return Err(too_long());
        }
        // An update cannot be taken back alone, so what came before a doubtful one is stored first.
        let size = self.size_if_within(update.len());
        if size.is_some() {
            project.store_manuscript(&self.manuscript)?;
        }
        let mut text = self.manuscript.text.lock();
        let news = text.type_in(update).map_err(|error| Error::invalid(format!("That typing was not taken: {error}")));
        if size.is_some_and(|size| text.text().len() > size.max(ScriptSource::MAX_BYTES)) {
            *text = LiveText::default();
            return Err(too_long());
        }
        news
    }

    /// The text's size, if so many more bytes would make it too long.
    fn size_if_within(&self, bytes: usize) -> Option<usize> {
        let (text, is_near) = (self.manuscript.text.lock(), |size: usize| size + bytes > ScriptSource::MAX_BYTES);
        // A UTF-16 unit is at most three bytes.
        is_near(3 * text.length()).then(|| text.text().len()).filter(|&size| is_near(size))
    }

    pub(super) fn note_typing(&mut self, now: Duration) {
        let began = *self.burst_began.get_or_insert(now);
        self.store_at = Some((now + PAUSE).min(began + LONGEST_BURST));
        self.check_at = Some(now + CHECK_DELAY);
    }

    pub(super) fn note_overheard(&mut self, now: Duration) {
        self.give_up_at = Some(now + PATIENCE);
        self.check_at = Some(now + CHECK_DELAY);
    }

    /// A check that is waiting for a pause goes on waiting.
    pub(super) fn check_again(&mut self) {
        self.check_at.get_or_insert(Duration::ZERO);
    }

    pub(super) fn try_storing_again(&mut self, now: Duration) {
        self.store_at = Some(now + LONGEST_BURST);
    }

    pub(super) fn take_due_store(&mut self, now: Duration) -> bool {
        let is_due = take_due(&mut self.store_at, now);
        self.burst_began.take_if(|_| is_due);
        is_due
    }

    pub(super) fn take_due_check(&mut self, now: Duration) -> bool {
        take_due(&mut self.check_at, now)
    }

    /// Whether it shows typing that nobody is going to store.
    pub(super) fn is_orphaned(&mut self, now: Duration) -> bool {
        if !take_due(&mut self.give_up_at, now) {
            return false;
        }
        let text = self.manuscript.text.lock();
        if text.has_typing() {
            self.give_up_at = Some(now + PATIENCE);
        }
        !text.has_typing() && !text.is_stored()
    }

    pub(super) fn next_deadline(&self) -> Option<Duration> {
        [self.store_at, self.check_at, self.give_up_at].into_iter().flatten().min()
    }
}

fn take_due(deadline: &mut Option<Duration>, now: Duration) -> bool {
    deadline.take_if(|deadline| *deadline <= now).is_some()
}
