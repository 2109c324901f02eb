//! Keystrokes and cursors on their way between windows, of this copy and of others alike.

use std::mem::take;

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_bytes::ByteBuf;
use tokio::sync::broadcast::error::TryRecvError;
use weft_doc::WorkspaceId;
use weft_format::ScriptId;
use weft_net::{Heard, Remark, Speaker};

use super::{Caret, Tab, Typing, Typist, View, ViewEvent};
use crate::{
    Error, Person, Project, Result,
    project::{Topic, Voice},
};

/// A relative position takes about 20.
const MOST_POSITION_BYTES: usize = 64;
const MOST_TYPISTS: usize = 64;

#[derive(Serialize, Deserialize)]
struct Envelope<T> {
    workspace: u64,
    script: ScriptId,
    contents: T,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Presence {
    /// A window has opened the script, so the others tell it where they are.
    Hello,
    At(Caret),
    Gone,
}

impl Voice {
    /// Returns false if it is too long to say.
    pub(super) fn say_typed(self, project: &Project, room: WorkspaceId, script: ScriptId, update: Vec<u8>) -> bool {
        self.say(project, Topic::Typing, &Envelope { workspace: room.0, script, contents: ByteBuf::from(update) })
    }

    pub(super) fn say_presence(self, project: &Project, room: WorkspaceId, script: ScriptId, presence: Presence) {
        self.say(project, Topic::Caret, &Envelope { workspace: room.0, script, contents: presence });
    }
}

impl Caret {
    fn is_bounded(&self) -> bool {
        self.anchor.len().max(self.head.len()) <= MOST_POSITION_BYTES
    }
}

impl View {
    pub(in crate::view) fn move_caret(&mut self, script: ScriptId, caret: Option<Caret>) -> Result<()> {
        if caret.as_ref().is_some_and(|caret| !caret.is_bounded()) {
            return Err(Error::invalid(format!("each end of a cursor takes at most {MOST_POSITION_BYTES} bytes")));
        }
        if let Some(tab) = self.typing.tabs.get_mut(&script)
            && let Some(room) = tab.room()
        {
            tab.caret.clone_from(&caret);
            self.typing.voice.say_presence(&self.project, room, script, caret.map_or(Presence::Gone, Presence::At));
        }
        Ok(())
    }

    /// Takes only what has arrived already, so a peer that never stops talking holds nothing up.
    pub(super) fn hear_remarks(&mut self) {
        let typing = &mut self.typing;
        for _ in 0..typing.chatter.len() {
            match typing.chatter.try_recv() {
                Ok(Heard::Remark(speaker, remark)) => {
                    self.events.extend(typing.hear_typed(speaker, &remark));
                    typing.hear_presence(speaker, &remark);
                }
                Ok(Heard::Arrived) => typing.tabs.values_mut().for_each(|tab| tab.is_asked_for = true),
                Ok(Heard::Left(device)) => typing.forget_typists(|speaker| speaker.device == Some(device)),
                // Missed keystrokes come with their burst. Missed cursors must be asked for.
                Err(TryRecvError::Lagged(_)) => {
                    typing.forget_typists(|_| true);
                    for (&script, room) in typing.tabs.iter().filter_map(|(id, tab)| Some((id, tab.room()?))) {
                        typing.voice.say_presence(&self.project, room, script, Presence::Hello);
                    }
                }
                Err(_) => break,
            }
        }
        for (&script, tab) in &mut typing.tabs {
            if let (true, Some(room), Some(caret)) = (take(&mut tab.is_asked_for), tab.room(), &tab.caret) {
                typing.voice.say_presence(&self.project, room, script, Presence::At(caret.clone()));
            }
            if take(&mut tab.has_other_typists) {
                let replica = self.project.replica.lock();
                let typist = |(&(speaker, window), caret): (&(Speaker, u32), &Caret)| Typist {
                    window,
                    person: Person::new(replica.roster(), speaker.person),
                    caret: caret.clone(),
                };
                self.events
                    .push(ViewEvent::ScriptTypists { script, typists: tab.typists.iter().map(typist).collect() });
            }
        }
    }
}

impl Typing {
    fn hear_typed(&mut self, speaker: Speaker, remark: &Remark) -> Option<ViewEvent> {
        let now = self.now;
        let (tab, _, Envelope::<ByteBuf> { script, contents, .. }) =
            self.open_envelope(Topic::Typing, speaker, remark)?;
        let sheet = tab.sheet.as_mut()?;
        let heard = sheet.manuscript.text.lock().overhear(&contents);
        let update = heard.inspect_err(|error| tracing::debug!("someone's typing was left out: {error}")).ok()??;
        sheet.note_overheard(now);
        Some(ViewEvent::ScriptUpdate { script, update })
    }

    fn hear_presence(&mut self, speaker: Speaker, remark: &Remark) {
        let Some((tab, window, Envelope { contents, .. })) = self.open_envelope(Topic::Caret, speaker, remark) else {
            return;
        };
        let (typist, has_room) = ((speaker, window), tab.typists.len() < MOST_TYPISTS);
        match contents {
            Presence::Hello => tab.is_asked_for = true,
            Presence::At(caret) if caret.is_bounded() && (has_room || tab.typists.contains_key(&typist)) => {
                tab.has_other_typists |= tab.typists.insert(typist, caret.clone()) != Some(caret);
            }
            Presence::At(_) => {}
            Presence::Gone => tab.has_other_typists |= tab.typists.remove(&typist).is_some(),
        }
    }

    /// `None` for what is malformed, this window's own, or about a script that it does not have open.
    fn open_envelope<T: DeserializeOwned>(
        &mut self,
        topic: Topic,
        speaker: Speaker,
        remark: &Remark,
    ) -> Option<(&mut Tab, u32, Envelope<T>)> {
        let (voice, envelope) = topic.hear::<Envelope<T>>(speaker, remark).filter(|(voice, _)| *voice != self.voice)?;
        let tab = self.tabs.get_mut(&envelope.script)?;
        (tab.room() == Some(WorkspaceId(envelope.workspace))).then_some((tab, voice.window, envelope))
    }

    fn forget_typists(&mut self, is_gone: impl Fn(Speaker) -> bool) {
        for tab in self.tabs.values_mut() {
            tab.has_other_typists |= tab.typists.extract_if(.., |&(speaker, _), _| is_gone(speaker)).count() > 0;
        }
    }
}
