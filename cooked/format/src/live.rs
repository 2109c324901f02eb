//! What an editor and a live player say to each other.
//!
//! The player opens with [`ToEditor::Follow`], and gets the prefabs, a snapshot and then patches. For each model or image
//! it opens another stream and sends the asset's digest, which the editor answers with a [`AssetReply`] once it can.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::{LayerId, Nudge, Patch, Snapshot};

/// The largest message on a live link's main stream.
pub const MAX_MESSAGE_BYTES: usize = 1 << 30;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ToPlayer {
    Patch(Arc<Patch>),
    Snapshot {
        title: String,
        scene: LayerId,
        snapshot: Snapshot,
    },
    /// Answered after every patch that came before it.
    Probe {
        number: u64,
        probe: Parcel,
    },
    /// The workspace or scene that the player asked for cannot be followed, for this reason.
    Refused(String),
    /// A prefab that scripts can spawn. It comes again whenever it has been edited.
    Template {
        file: String,
        snapshot: Snapshot,
    },
    /// Answers [`ToEditor::LoadScene`]. The patches that follow a snapshot are of that scene.
    Scene(Result<(LayerId, Snapshot), String>),
    /// Answers [`ToEditor::Share`] with the link, or with why there is none.
    Shared(Result<String, String>),
    /// All that people are dragging in the scene. It replaces the last.
    Preview(Vec<Nudge>),
    /// The player follows this workspace or version from now on. Its snapshot comes next.
    Moved {
        workspace: String,
        version: Option<String>,
        /// For people.
        name: String,
    },
    /// Answers [`ToEditor::Destination`], if there is such a scene.
    Destination(Arc<str>, Snapshot),
}

/// A debugger's question to a game, or the answer.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Parcel {
    pub json: String,
    /// Empty unless a capsule goes with it.
    pub capsule: ByteBuf,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ToEditor {
    /// Asks for a snapshot: at first, and again after a patch that did not fit.
    Follow(Following),
    /// To a probe: the report, or why there is none.
    Answer { number: u64, report: Result<Parcel, String> },
    /// The person wants a link to the moment in this capsule.
    Share(ByteBuf),
    /// A script has asked for the scene in this file.
    LoadScene(String),
    /// The person wants to see the next workspace in the list.
    NextWorkspace,
    /// A portal shows the scene of this name.
    Destination(Arc<str>),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Following {
    /// `None` is the editor's, at the time.
    pub workspace: Option<String>,
    /// `None` is the main scene.
    pub scene: Option<String>,
    /// A version's name or a change's id. The player stays at that point, whatever is edited.
    pub version: Option<String>,
    pub headless: bool,
}

/// An encoded [`Cooked`](crate::Cooked), or why the asset cannot be cooked.
pub type AssetReply = Result<ByteBuf, String>;
