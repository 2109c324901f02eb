//! Where teammates are, what they have selected, and what they are dragging. None of it is stored.

mod agents;
mod showing;

use std::{collections::BTreeMap, mem::replace, time::Duration};

use serde::{Deserialize, Serialize};
use tokio::sync::broadcast::error::TryRecvError;
use weft_doc::WorkspaceId;
use weft_format::{EntityId, LayerId, Nudge};
use weft_net::{Chatter, Heard};

use self::agents::Agents;
pub use self::{agents::AgentAtWork, showing::Teammate};
use super::{View, navigation::Orbit};
use crate::{
    Error, Location, Person, Project, Result,
    project::{Drags, Topic, Voice},
};

/// A camera that keeps moving is told of this often.
const CAMERA_INTERVAL: Duration = Duration::from_millis(50);
const MOST_SELECTED: usize = 512;
const MOST_WINDOWS: usize = 64;

pub(super) struct Presence {
    voice: Voice,
    chatter: Chatter,
    others: BTreeMap<Voice, (Person, Whereabouts)>,
    agents: Agents,
    pub(super) drags: Drags,
    /// The window whose camera this one takes.
    pub(super) followed: Option<u32>,
    /// What the others were last told. `None` when they must be told again.
    said: Option<Whereabouts>,
    dragged: Vec<Nudge>,
    /// How long until the camera may be told of again, and whether it has moved meanwhile.
    rest: Duration,
    is_behind: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Whereabouts {
    workspace: u64,
    scene: LayerId,
    camera: Orbit,
    selection: Vec<EntityId>,
    is_playing: bool,
}

#[derive(Serialize, Deserialize)]
enum Greeting {
    /// A window has opened, so the others tell it where they are.
    Hello,
    At(Whereabouts),
    Gone,
}

impl Whereabouts {
    fn location(&self) -> Location {
        Location { workspace: WorkspaceId(self.workspace), scene: self.scene }
    }
}

impl Presence {
    pub(super) fn new(project: &Project, voice: Voice) -> Self {
        let (chatter, (others, drags, followed, said, dragged, rest)) = (project.listen(), Default::default());
        voice.say(project, Topic::Whereabouts, &Greeting::Hello);
        Self {
            voice,
            chatter,
            others,
            agents: Agents::default(),
            drags,
            followed,
            said,
            dragged,
            rest,
            is_behind: false,
        }
    }

    /// Returns whether anything has come due.
    pub(super) fn advance(&mut self, elapsed: Duration) -> bool {
        self.rest = self.rest.saturating_sub(elapsed);
        self.agents.advance(elapsed) | (self.until_due() == Some(Duration::ZERO))
    }

    pub(super) fn until_due(&self) -> Option<Duration> {
        self.is_behind.then_some(self.rest).into_iter().chain(self.agents.until_due()).min()
    }
}

impl View {
    /// Takes only what has arrived already, so a peer that never stops talking holds nothing up.
    pub(super) fn hear_teammates(&mut self) {
        for _ in 0..self.presence.chatter.len() {
            match self.presence.chatter.try_recv() {
                Ok(heard) => self.hear(&heard),
                Err(TryRecvError::Lagged(_)) => {
                    (self.presence.others, self.presence.drags, self.presence.said) = Default::default();
                    self.presence.voice.say(&self.project, Topic::Whereabouts, &Greeting::Hello);
                    self.detour_is_stale = true;
                }
                Err(_) => break,
            }
        }
    }

    fn hear(&mut self, heard: &Heard) {
        let presence = &mut self.presence;
        self.detour_is_stale |= presence.drags.hear(heard, Some(presence.voice));
        presence.agents.hear(heard);
        match heard {
            Heard::Arrived => presence.said = None,
            &Heard::Left(device) => presence.others.retain(|voice, _| voice.speaker.device != Some(device)),
            Heard::Remark(speaker, remark) => match Topic::Whereabouts.hear(*speaker, remark) {
                Some((voice, _)) if voice == presence.voice => {}
                Some((_, Greeting::Hello)) => presence.said = None,
                Some((voice, Greeting::Gone)) => _ = presence.others.remove(&voice),
                Some((voice, Greeting::At(mut whereabouts))) if whereabouts.camera.is_sound() => {
                    whereabouts.selection.truncate(MOST_SELECTED);
                    if presence.others.len() < MOST_WINDOWS || presence.others.contains_key(&voice) {
                        let person = Person::new(self.project.replica.lock().roster(), speaker.person);
                        presence.others.insert(voice, (person, whereabouts));
                    }
                    if presence.followed == Some(voice.window) {
                        self.keep_up();
                    }
                }
                _ => {}
            },
        }
    }

    pub(super) fn tell_whereabouts(&mut self) {
        let now = Whereabouts {
            workspace: self.location.workspace.0,
            scene: self.location.scene,
            camera: self.camera,
            selection: self.selection.iter().take(MOST_SELECTED).collect(),
            is_playing: self.is_playing(),
        };
        let presence = &mut self.presence;
        let is_news = presence.said.as_ref() != Some(&now);
        let is_only_camera =
            presence.said.as_ref().is_some_and(|said| *said == Whereabouts { camera: said.camera, ..now.clone() });
        presence.is_behind = is_news && is_only_camera && !presence.rest.is_zero();
        if is_news && !is_only_camera {
            *self.project.selection.lock() = Some((self.location, now.selection.clone()));
        }
        if is_news && !presence.is_behind {
            presence.voice.say(&self.project, Topic::Whereabouts, &Greeting::At(now.clone()));
            (presence.said, presence.rest) = (Some(now), CAMERA_INTERVAL);
        }
    }

    /// Ending a drag comes after storing it, so nobody sees it jump back in between.
    pub(super) fn tell_drag(&mut self, nudges: Vec<Nudge>) {
        if replace(&mut self.presence.dragged, nudges) != self.presence.dragged {
            Drags::say(&self.project, self.presence.voice, self.shown, &self.presence.dragged);
        }
    }

    pub(super) fn say_goodbye(&mut self) {
        self.tell_drag(Vec::new());
        self.project.selection.lock().take();
        self.presence.voice.say(&self.project, Topic::Whereabouts, &Greeting::Gone);
    }

    pub(super) fn follow(&mut self, window: Option<u32>) -> Result<()> {
        self.steer();
        self.presence.followed = window;
        let Some((person, whereabouts)) = self.followed() else { return Ok(()) };
        let (name, workspace) = (person.name.clone(), whereabouts.location().workspace);
        if workspace != self.location.workspace {
            self.presence.followed = None;
            let workspace = self.project.editor()?.workspace_name(workspace);
            return Err(Error::refused(format!(
                "{name} is in the workspace {workspace}. Switch to it to follow them."
            )));
        }
        self.keep_up();
        Ok(())
    }

    /// Goes to the scene and the camera of whoever is followed.
    pub(super) fn keep_up(&mut self) {
        let found = self.followed().map(|(_, whereabouts)| (whereabouts.location(), whereabouts.camera));
        match found.filter(|(location, _)| location.workspace == self.location.workspace) {
            Some((location, camera)) if location.scene == self.location.scene => self.glide_to(camera),
            Some((location, _)) => self.wanted_scene = location.scene,
            None => self.presence.followed = None,
        }
    }

    fn followed(&self) -> Option<&(Person, Whereabouts)> {
        let mut others = self.presence.others.iter();
        others.find(|(voice, _)| Some(voice.window) == self.presence.followed).map(|(_, other)| other)
    }
}
