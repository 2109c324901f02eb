//! The scene that a window will open in, kept cooked, so that it shows before its workspace has been read.

use serde::{Deserialize, Serialize};
use weft_format::{LayerId, Snapshot};

use super::{Editor, Location};
use crate::Result;

const FILE: &str = "scene";
/// Raise it with any change to a snapshot's encoding, or to how a scene is cooked.
const LAYOUT: &str = concat!("weft scene 1 of ", env!("CARGO_PKG_VERSION"));

/// The snapshot follows it.
#[derive(Serialize, Deserialize)]
struct Head {
    project: String,
    scene: LayerId,
}

pub(crate) struct KeptScene {
    pub(crate) project: String,
    pub(crate) location: Location,
    snapshot: Vec<u8>,
}

impl KeptScene {
    pub(crate) fn decode(self) -> Option<(Location, Snapshot)> {
        Some((self.location, postcard::from_bytes(&self.snapshot).ok()?))
    }
}

impl Editor {
    /// `None` unless it is of the present revision, and of where a window would start now. It opens no workspace.
    pub(crate) fn kept_scene(&self) -> Option<KeptScene> {
        let key = self.scene_key().ok()?;
        let bytes = self.replica.lock().derived(FILE, &key)?;
        let (Head { project, scene }, snapshot) = postcard::take_from_bytes(&bytes).ok()?;
        Some(KeptScene { project, location: Location { workspace: self.current, scene }, snapshot: snapshot.to_vec() })
    }

    /// The editor must have caught up.
    pub(super) fn keep_scene(&mut self) -> Result<()> {
        if !self.workspaces.contains_key(&self.current) || self.kept_scene().is_some() {
            return Ok(());
        }
        let (key, location) = (self.scene_key()?, self.starting_location()?);
        let stage = self.stage(location)?;
        let head = Head { project: stage.catalog().project_name().to_owned(), scene: location.scene };
        let bytes = postcard::to_stdvec(&(head, stage.scene().snapshot())).expect("a snapshot is plain data");
        Ok(self.replica.lock().set_derived(FILE, &key, &bytes)?)
    }

    fn scene_key(&self) -> Result<String> {
        Ok(format!("{LAYOUT} {} {} {:?}", self.current, self.revision(self.current), self.last_scene()?))
    }
}
