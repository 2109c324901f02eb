//! A document's content, and the scenes composed from it so far.

use std::collections::BTreeMap;

use weft_doc::{ChangeHash, Key, Value};
use weft_format::{Edit, LayerId, Patch, Revision};

use crate::{Content, Stage, composition::Composition, tiles::TilePrefabs};

/// The revision of a workspace whose latest changes are `heads`, which are sorted.
pub fn revision(heads: &[ChangeHash]) -> Revision {
    let mut hasher = blake3::Hasher::new_derive_key("weft revision v1");
    for head in heads {
        hasher.update(&head.0);
    }
    let mut revision = Revision::default();
    hasher.finalize_xof().fill(&mut revision.0);
    revision
}

/// A stage goes by the id of its scene or prefab. A variant's id gives its prefab with that variant chosen.
#[derive(Clone, Debug)]
pub struct Composer {
    content: Content,
    revision: Revision,
    stages: BTreeMap<LayerId, Composition>,
    tiles: TilePrefabs,
}

impl Default for Composer {
    fn default() -> Self {
        Self {
            content: Content::default(),
            revision: revision(&[]),
            stages: BTreeMap::new(),
            tiles: TilePrefabs::default(),
        }
    }
}

impl Composer {
    pub fn content(&self) -> &Content {
        &self.content
    }

    /// Composes a stage if need be. It is kept up to date from then on.
    pub fn open(&mut self, id: LayerId) -> Stage<'_> {
        let compose = || {
            let mut composition = Composition::new(&self.content, self.content.catalog().locate(id), self.revision);
            self.tiles.all().for_each(|edit| composition.emit(edit, &mut Vec::new()));
            composition
        };
        Stage::new(&self.content, self.stages.entry(id).or_insert_with(compose))
    }

    /// A stage that has been opened.
    pub fn stage(&self, id: LayerId) -> Option<Stage<'_>> {
        self.stages.get(&id).map(|composition| Stage::new(&self.content, composition))
    }

    /// Moves on to a new revision, given the registers that differ there. Returns each open stage's patch.
    pub fn advance<'a>(
        &mut self,
        revision: Revision,
        registers: impl IntoIterator<Item = (&'a Key, &'a Value)>,
    ) -> BTreeMap<LayerId, Patch> {
        let mut edits = self.update(registers);
        let from = std::mem::replace(&mut self.revision, revision);
        let patch = |(&id, composition): (&LayerId, &mut Composition)| {
            composition.scene.revision = revision;
            (id, Patch::new(from, revision, edits.remove(&id).unwrap_or_default()))
        };
        self.stages.iter_mut().map(patch).collect()
    }

    /// Takes in new values without moving the revision. Giving the old values afterwards restores every stage exactly.
    pub fn update<'a>(
        &mut self,
        registers: impl IntoIterator<Item = (&'a Key, &'a Value)>,
    ) -> BTreeMap<LayerId, Vec<Edit>> {
        let changes = self.content.update(registers);
        let tiles = self.tiles.update(&self.content, &changes);
        let edits = self.stages.iter_mut().map(|(&id, composition)| {
            let mut edits = composition.update(&self.content, &changes);
            tiles.iter().for_each(|edit| composition.emit(edit.clone(), &mut edits));
            (id, edits)
        });
        edits.filter(|(_, edits)| !edits.is_empty()).collect()
    }
}
