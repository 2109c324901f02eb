//! Looking at a scene as it is elsewhere, was, or would be. It changes nothing, and costs what differs.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_doc::{Key, Value, WorkspaceId};
use weft_format::Patch;

use super::{
    Detour, Editor, Feed, Location,
    merge::{Settlement, Way},
};
use crate::Result;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Lens {
    /// Just after a change, by its id or a version's name.
    History { at: String },
    /// Another workspace, as it is now.
    Workspace { workspace: String },
    /// What merging or updating a workspace would give. Open conflicts show the incoming side.
    Merged { workspace: String, way: Way, settlement: Settlement },
}

impl Editor {
    pub(crate) fn look(&mut self, location: Location, lens: &Lens) -> Result<Detour> {
        let values = match lens {
            Lens::History { at } => self.values_at(location.workspace, self.find_change(at)?)?,
            Lens::Workspace { workspace } => self.values_in(location.workspace, self.find_workspace(workspace)?)?,
            Lens::Merged { workspace, way, settlement } => {
                let mut plan = self.plan(self.find_workspace(workspace)?, *way)?;
                plan.settle(settlement);
                let mut values = self.values_in(location.workspace, plan.target)?;
                values.extend(plan.values());
                values
            }
        };
        Ok(self.workspace(location.workspace)?.peek(location.scene, &values, |_| ()).1)
    }

    /// Takes a follower that is up to date with `from` to the same scene of another workspace.
    pub fn cross(&mut self, from: Location, to: WorkspaceId) -> Result<(Patch, Feed)> {
        let values = self.values_in(from.workspace, to)?;
        let here = self.workspace(from.workspace)?;
        let (revision, detour) = here.peek(from.scene, &values, |stage| stage.scene().revision);
        let there = self.workspace(to)?;
        Ok((Patch::new(revision, there.stage(from.scene).scene().revision, detour.there), there.feed(from.scene)))
    }

    /// The registers that may differ between two workspaces, as `other` has them.
    fn values_in(&mut self, here: WorkspaceId, other: WorkspaceId) -> Result<BTreeMap<Key, Value>> {
        let (ours, theirs) = (self.workspace(here)?.ledger.heads.clone(), self.workspace(other)?.ledger.heads.clone());
        let keys = self.keys_between(&ours, &theirs)?.into_iter().chain(self.keys_between(&theirs, &ours)?);
        let document = &self.workspaces[&other].ledger.document;
        Ok(keys.map(|key| (key.clone(), document.get(&key))).collect())
    }
}
