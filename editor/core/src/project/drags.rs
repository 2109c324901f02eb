//! What people are dragging just now, for other windows and for players to show.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use weft_doc::WorkspaceId;
use weft_format::{LayerId, Nudge};
use weft_net::Heard;

use super::{Project, Topic, Voice};
use crate::Location;

/// As many as fit in a remark. Of a larger drag, the rest move when it is let go.
const MOST_NUDGES: usize = 900;
const MOST_DRAGS: usize = 64;

/// It replaces the last from its window. One with no nudges ends that.
#[derive(Serialize, Deserialize)]
struct Drag {
    workspace: u64,
    scene: LayerId,
    nudges: Vec<Nudge>,
}

#[derive(Default)]
pub(crate) struct Drags(BTreeMap<Voice, Drag>);

impl Drags {
    pub(crate) fn say(project: &Project, voice: Voice, at: Location, nudges: &[Nudge]) {
        let nudges = nudges[..nudges.len().min(MOST_NUDGES)].to_vec();
        voice.say(project, Topic::Drag, &Drag { workspace: at.workspace.0, scene: at.scene, nudges });
    }

    /// Returns whether that changes anything. What `own` says is left out.
    pub(crate) fn hear(&mut self, heard: &Heard, own: Option<Voice>) -> bool {
        match heard {
            Heard::Remark(speaker, remark) => match Topic::Drag.hear::<Drag>(*speaker, remark) {
                Some((voice, _)) if Some(voice) == own => false,
                Some((voice, drag)) if drag.nudges.is_empty() => self.0.remove(&voice).is_some(),
                Some((voice, drag)) if self.0.len() < MOST_DRAGS || self.0.contains_key(&voice) => {
                    self.0.insert(voice, drag);
                    true
                }
                _ => false,
            },
            &Heard::Left(device) => self.0.extract_if(.., |voice, _| voice.speaker.device == Some(device)).count() > 0,
            Heard::Arrived => false,
        }
    }

    pub(crate) fn at(&self, location: Location) -> impl Iterator<Item = &Nudge> {
        let here = self
            .0
            .values()
            .filter(move |it| (WorkspaceId(it.workspace), it.scene) == (location.workspace, location.scene));
        here.flat_map(|drag| &drag.nudges)
    }
}
