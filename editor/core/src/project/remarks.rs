//! What windows tell each other for the moment only, whether they are on this copy or on others.

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_bytes::ByteBuf;
use weft_link::PersonId;
use weft_net::{Remark, Speaker};

use super::Project;

/// A remark's bytes are its topic, the window that it is from, and then its contents, in postcard.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Topic {
    Typing,
    Caret,
    Whereabouts,
    Drag,
    Agent,
}

/// One window's way of speaking.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Voice {
    pub(crate) speaker: Speaker,
    pub(crate) window: u32,
}

impl Voice {
    pub(crate) fn new(me: PersonId) -> Self {
        Self { speaker: Speaker { person: me, device: None }, window: fastrand::u32(..) }
    }

    /// Returns false if it is too long to say, or this person may not.
    pub(crate) fn say(self, project: &Project, topic: Topic, contents: &impl Serialize) -> bool {
        let bytes = postcard::to_stdvec(&(topic, self.window, contents)).map(ByteBuf::from);
        let kind = if topic.is_an_edit() { Remark::Draft } else { Remark::Presence };
        bytes.is_ok_and(|bytes| project.replica.lock().say(self.speaker, kind(bytes)))
    }
}

impl Topic {
    /// `None` for what is malformed or on another topic, and for an edit that came as if it were none.
    pub(crate) fn hear<T: DeserializeOwned>(self, speaker: Speaker, remark: &Remark) -> Option<(Voice, T)> {
        let (Remark::Draft(bytes) | Remark::Presence(bytes)) = remark;
        let ((topic, window), contents): ((Self, u32), _) = postcard::take_from_bytes(bytes).ok()?;
        (topic == self && matches!(remark, Remark::Draft(_)) == self.is_an_edit()).then_some(())?;
        Some((Voice { speaker, window }, postcard::from_bytes(contents).ok()?))
    }

    fn is_an_edit(self) -> bool {
        matches!(self, Self::Typing | Self::Drag)
    }
}
