//! What members say to each other for the moment only: never stored, never passed on, and safe to lose.
//!
//! A remark reaches every listener of this copy and of each copy that it has a link to. The link says who spoke, so a
//! remark needs no signature.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use tokio::sync::broadcast;
use weft_doc::DocumentId;
use weft_link::{DeviceId, PersonId};

use crate::Replica;

/// A listener that falls this far behind loses the oldest.
pub(crate) const BACKLOG: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Remark {
    /// An edit that is not stored yet. It needs an editing role.
    Draft(ByteBuf),
    /// Where someone is. Any member may say it.
    Presence(ByteBuf),
}

impl Remark {
    pub const MAX_BYTES: usize = 64 << 10;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Speaker {
    pub person: PersonId,
    /// `None` is this copy.
    pub device: Option<DeviceId>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Heard {
    Remark(Speaker, Arc<Remark>),
    /// A link has opened to a copy that has heard nothing so far.
    Arrived,
    /// The last link to a copy has closed.
    Left(DeviceId),
}

pub type Chatter = broadcast::Receiver<Heard>;

impl Replica {
    /// All that is said from now on, by this copy too.
    pub fn listen(&self) -> Chatter {
        self.chatter.subscribe()
    }

    /// Returns false, and tells nobody, if the remark is too long or the speaker's role does not allow it.
    pub fn say(&self, speaker: Speaker, remark: Remark) -> bool {
        let (document, bytes) = match &remark {
            Remark::Draft(bytes) => (DocumentId::CONTENT, bytes),
            Remark::Presence(bytes) => (DocumentId::COMMENTS, bytes),
        };
        let is_allowed = bytes.len() <= Remark::MAX_BYTES && self.permit(speaker.person, document).is_ok();
        if is_allowed {
            // Having no listener is no fault.
            let _ = self.chatter.send(Heard::Remark(speaker, Arc::new(remark)));
        }
        is_allowed
    }
}
