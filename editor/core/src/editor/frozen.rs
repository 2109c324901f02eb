//! A workspace as it was at one point in history, for a player that must not move.

use weft_doc::WorkspaceId;
use weft_format::{LayerId, Snapshot};
use weft_stage::{Catalog, Composer, revision};

use super::{Editor, find_scene};
use crate::Result;

pub(crate) struct Frozen(Composer);

impl Editor {
    /// `reference` is a version's name or a change's id.
    pub(crate) fn freeze(&mut self, workspace: WorkspaceId, reference: &str) -> Result<Frozen> {
        let at = self.find_change(reference)?;
        let values = self.values_at(workspace, at)?;
        let mut composer = self.workspace(workspace)?.composer().clone();
        composer.advance(revision(&[at]), &values);
        Ok(Frozen(composer))
    }
}

impl Frozen {
    pub(crate) fn catalog(&self) -> &Catalog {
        self.0.content().catalog()
    }

    /// `None` is the main scene.
    pub(crate) fn find_scene(&self, name: Option<&str>) -> Result<LayerId> {
        name.map_or_else(|| Ok(self.catalog().main_scene()), |name| find_scene(self.catalog(), name, false))
    }

    pub(crate) fn snapshot(&mut self, scene: LayerId) -> Snapshot {
        self.0.open(scene).scene().snapshot()
    }

    /// By their files.
    pub(crate) fn prefabs(&mut self) -> Vec<(String, Snapshot)> {
        let catalog = self.catalog().clone();
        let prefabs = catalog.scenes().filter(|&(scene, _)| catalog.is_prefab(scene));
        let template = |(prefab, _): (LayerId, _)| {
            (catalog.file(prefab.into()), Snapshot { entities: self.snapshot(prefab).entities, ..Snapshot::default() })
        };
        prefabs.map(template).collect()
    }
}
