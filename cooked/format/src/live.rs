//! What an editor and a live player say to each other.
//!
//! The player opens with [`ToEditor::Follow`], and gets the prefabs, a snapshot and then patches. For each model or image
//! it opens another stream and sends the asset's digest, which the editor answers with a [`AssetReply`] once it can.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{EntityReport, Nudge, Patch, Revision, ScriptMessage, Snapshot};

/// The largest message on a live link's main stream.
pub const MAX_MESSAGE_BYTES: usize = 1 << 30;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ToPlayer {
    Patch(Arc<Patch>),
    Snapshot {
        title: String,
        snapshot: Snapshot,
    },
    /// Answered after every patch that came before it.
    Query {
        number: u64,
        path: Option<String>,
    },
    /// The workspace or scene that the player asked for cannot be followed, for this reason.
    Refused(String),
    /// A prefab that scripts can spawn. It comes again whenever it has been edited.
    Template {
        file: String,
        snapshot: Snapshot,
    },
    /// Answers [`ToEditor::LoadScene`]. The patches that follow a snapshot are of that scene.
    Scene(Result<Snapshot, String>),
    /// Answered as a query is, with no entities.
    Control {
        number: u64,
        control: Control,
    },
    /// All that people are dragging in the scene. It replaces the last.
    Preview(Vec<Nudge>),
    /// The player follows this workspace or version from now on. Its snapshot comes next.
    Moved {
        workspace: String,
        version: Option<String>,
        /// For people.
        name: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "RuntimeControl")]
pub enum Control {
    Pause,
    /// Pauses, and runs this many ticks.
    Step(u32),
    Resume,
}

impl Control {
    /// A minute of play.
    pub const MAX_STEPS: u32 = 3600;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ToEditor {
    /// Asks for a snapshot: at first, and again after a patch that did not fit.
    Follow(Following),
    /// A [`RuntimeReport`] as JSON, or why there is none.
    Answer { number: u64, report: Result<String, String> },
    /// A script has asked for the scene in this file.
    LoadScene(String),
    /// The person wants to see the next workspace in the list.
    NextWorkspace,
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
pub type AssetReply = Result<serde_bytes::ByteBuf, String>;

/// A running game, as `weft runtime query` shows it.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RuntimeReport {
    pub revision: Revision,
    #[ts(type = "number")]
    pub tick: u64,
    pub paused: bool,
    /// How many models and images have not arrived yet.
    pub loading: usize,
    /// The most recent, oldest first.
    pub script_errors: Vec<ScriptMessage>,
    pub entities: Vec<EntityReport>,
}
