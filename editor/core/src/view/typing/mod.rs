//! Typing in scripts, together.
//!
//! A keystroke goes at once to every other window and peer, as a remark that is safe to lose. After a pause the whole
//! burst is stored, and only then do games, files and history see it.

mod protocol;
mod remarks;
mod sheet;

use std::{collections::BTreeMap, mem::replace, time::Duration};

use weft_doc::WorkspaceId;
use weft_format::{ScriptId, ScriptSource};
use weft_net::{Chatter, Speaker};

pub use self::protocol::*;
use self::{
    remarks::Presence,
    sheet::{Sheet, Source},
};
use super::{View, ViewEvent};
use crate::{Error, Project, Result, project::Voice};

const MOST_SCRIPTS: usize = 32;

pub(super) struct Typing {
    voice: Voice,
    chatter: Chatter,
    tabs: BTreeMap<ScriptId, Tab>,
    last_epoch: u32,
    /// How long the view has been open.
    now: Duration,
    /// The stored scripts as they were when the open ones were last checked.
    scripts: BTreeMap<ScriptId, ScriptSource>,
}

/// A script that the page has asked for.
#[derive(Default)]
struct Tab {
    /// `None` while the script is absent.
    sheet: Option<Sheet>,
    /// The sheet before it, for keystrokes that were on their way when the workspace changed.
    former: Option<Sheet>,
    /// False when the page must start afresh.
    is_in_step: bool,
    caret: Option<Caret>,
    /// Whether some window has not heard where that is.
    is_asked_for: bool,
    typists: BTreeMap<(Speaker, u32), Caret>,
    /// Whether they differ from what the page was last told.
    has_other_typists: bool,
}

impl Tab {
    fn room(&self) -> Option<WorkspaceId> {
        self.sheet.as_ref()?.room()
    }
}

impl Typing {
    pub(super) fn new(project: &Project, voice: Voice) -> Self {
        Self {
            voice,
            chatter: project.listen(),
            tabs: BTreeMap::new(),
            last_epoch: 0,
            now: Duration::ZERO,
            scripts: BTreeMap::new(),
        }
    }

    /// Returns whether anything has come due.
    pub(super) fn advance(&mut self, elapsed: Duration) -> bool {
        self.now = self.now.saturating_add(elapsed);
        self.until_due() == Some(Duration::ZERO)
    }

    pub(super) fn until_due(&self) -> Option<Duration> {
        let deadlines = self.tabs.values().filter_map(|tab| tab.sheet.as_ref()?.next_deadline());
        deadlines.min().map(|deadline| deadline.saturating_sub(self.now))
    }

    fn sheet(&mut self, script: ScriptId) -> Option<&mut Sheet> {
        self.tabs.get_mut(&script)?.sheet.as_mut()
    }

    fn restart(&mut self, script: ScriptId) {
        self.tabs.entry(script).or_default().is_in_step = false;
    }
}

impl View {
    pub(super) fn open_script(&mut self, script: ScriptId) -> Result<()> {
        if self.typing.tabs.len() >= MOST_SCRIPTS && !self.typing.tabs.contains_key(&script) {
            return Err(Error::refused(format!("At most {MOST_SCRIPTS} scripts can be open. Close one first.")));
        }
        self.typing.restart(script);
        Ok(())
    }

    pub(super) fn close_script(&mut self, script: ScriptId) -> Result<()> {
        let sheet = self.typing.tabs.remove(&script).and_then(|tab| tab.sheet);
        sheet.map_or(Ok(()), |sheet| self.leave(script, &sheet))
    }

    pub(super) fn close_scripts(&mut self) {
        for script in Vec::from_iter(self.typing.tabs.keys().copied()) {
            if let Err(error) = self.close_script(script) {
                tracing::error!("cannot store the last typing in a script: {error}");
            }
        }
    }

    pub(super) fn type_in(&mut self, script: ScriptId, epoch: u32, update: &[u8]) -> Result<()> {
        let Some(Tab { sheet, former, is_in_step, .. }) = self.typing.tabs.get_mut(&script) else { return Ok(()) };
        let is_late = former.as_ref().is_some_and(|former| former.epoch == epoch);
        // Whatever follows a refused update rests on it.
        let sheet =
            if is_late { former.as_mut() } else { sheet.as_mut().filter(|it| it.epoch == epoch && *is_in_step) };
        let Some(sheet) = sheet else { return Ok(()) };
        let typed = sheet.type_in(&self.project, update);
        let Some(news) = typed.inspect_err(|_| *is_in_step &= is_late)? else { return Ok(()) };
        sheet.note_typing(self.typing.now);
        let is_said = self.typing.voice.say_typed(&self.project, sheet.manuscript.workspace, script, news);
        if is_late || !is_said {
            self.project.store_manuscript(&sheet.manuscript)?;
        }
        Ok(())
    }

    /// It comes before the view catches up, so that what it stores shows at once.
    pub(super) fn store_due_typing(&mut self) {
        let now = self.typing.now;
        for script in Vec::from_iter(self.typing.tabs.keys().copied()) {
            let Some(sheet) = self.typing.sheet(script) else { continue };
            if sheet.take_due_store(now)
                && let Err(error) = self.project.store_manuscript(&sheet.manuscript)
            {
                sheet.try_storing_again(now);
                self.refused(&error.at("Your typing is not saved yet"));
            }
        }
    }

    /// Brings each open script up to date with the project and with other typists. The editor must not be held.
    pub(super) fn follow_scripts(&mut self) -> Result<()> {
        for script in Vec::from_iter(self.typing.tabs.keys().copied()) {
            self.take_bursts(script)?;
            let (source, now) = (self.source_of(script), self.typing.now);
            let tab = self.typing.tabs.entry(script).or_default();
            tab.is_in_step &= !tab.sheet.as_mut().is_some_and(|sheet| sheet.is_orphaned(now));
            if !tab.is_in_step || tab.sheet.as_ref().map(|sheet| &sheet.source) != source.as_ref() {
                self.start_afresh(script, source)?;
            }
        }
        self.hear_remarks();
        self.check_scripts();
        Ok(())
    }

    fn source_of(&self, script: ScriptId) -> Option<Source> {
        let stored = self.world.authored.gameplay().scripts.get(&script)?;
        Some(match self.lens {
            Some(_) => Source::Elsewhere(stored.text.clone()),
            None => Source::Present { workspace: self.location.workspace, is_writable: self.is_writable },
        })
    }

    fn take_bursts(&mut self, script: ScriptId) -> Result<()> {
        let (workspace, revision) = (self.location.workspace, self.world.authored.revision());
        let Some(sheet) = self.typing.sheet(script).filter(|it| it.room() == Some(workspace)) else { return Ok(()) };
        if replace(&mut sheet.revision, revision) == revision {
            return Ok(());
        }
        let mut editor = self.project.editor()?;
        let bursts = editor.content(workspace)?.scripts().bursts(script);
        let caught_up = sheet.manuscript.text.lock().catch_up(bursts);
        match caught_up {
            Ok(None) => {}
            Ok(Some(update)) => {
                sheet.check_again();
                self.events.push(ViewEvent::ScriptUpdate { script, update });
            }
            Err(_) => self.typing.restart(script),
        }
        Ok(())
    }

    fn start_afresh(&mut self, script: ScriptId, source: Option<Source>) -> Result<()> {
        let before = self.typing.tabs.remove(&script).unwrap_or_default();
        if let Some(Err(error)) = before.sheet.as_ref().map(|sheet| self.leave(script, sheet)) {
            self.refused(&error.at("Your last typing was not saved"));
        }
        self.typing.last_epoch = self.typing.last_epoch.wrapping_add(1);
        let epoch = self.typing.last_epoch;
        let sheet = source.map(|source| Sheet::open(&self.project, script, source, epoch)).transpose()?;
        self.events.push(sheet.as_ref().map_or(ViewEvent::ScriptAbsent { script }, |sheet| {
            let state = sheet.manuscript.text.lock().state();
            ViewEvent::ScriptOpened { script, epoch, state, writable: sheet.is_writable() }
        }));
        if let Some(room) = sheet.as_ref().and_then(Sheet::room) {
            self.typing.voice.say_presence(&self.project, room, script, Presence::Hello);
        }
        let (former, has_other_typists) = (before.sheet.filter(|_| before.is_in_step), !before.typists.is_empty());
        self.typing.tabs.insert(script, Tab { sheet, former, is_in_step: true, has_other_typists, ..Tab::default() });
        Ok(())
    }

    fn leave(&self, script: ScriptId, sheet: &Sheet) -> Result<()> {
        if let Some(room) = sheet.room() {
            self.typing.voice.say_presence(&self.project, room, script, Presence::Gone);
        }
        self.project.store_manuscript(&sheet.manuscript)
    }

    fn check_scripts(&mut self) {
        if self.typing.tabs.is_empty() {
            return;
        }
        let gameplay = self.world.authored.gameplay();
        let before = replace(&mut self.typing.scripts, gameplay.scripts.clone());
        let have_changed = before != gameplay.scripts;
        for (&script, tab) in &mut self.typing.tabs {
            let (Some(sheet), Some(stored)) = (&mut tab.sheet, gameplay.scripts.get(&script)) else { continue };
            let is_renamed = before.get(&script).is_some_and(|before| before.module != stored.module);
            if is_renamed || (have_changed && stored.text.contains("require")) {
                sheet.check_again();
            }
            if sheet.take_due_check(self.typing.now) {
                let text = sheet.manuscript.text.lock().text();
                let checked = weft_script::check(&stored.module, &text, gameplay);
                let problems = [checked.problems, checked.warnings].concat();
                if sheet.problems.replace(problems.clone()).as_ref() != Some(&problems) {
                    self.events.push(ViewEvent::ScriptProblems { script, problems });
                }
            }
        }
    }
}
