//! Layers that were edited as text, taken in as the difference alone.
//!
//! Nothing here is random. Ids for what is new follow from the text, so two peers that take in the same edit write the
//! same registers, and have it once.

mod facts;
mod lists;
mod matching;
mod structure;

use std::{cell::OnceCell, collections::BTreeMap};

use weft_format::EntityId;
use weft_stage::{Content, Layer};
use weft_usd::{Directory, LayerFile, Spec, Writer};

pub(crate) use self::matching::distance;
use self::{
    matching::{Match, matches, section},
    structure::Census,
};
use super::{Drafting, variants::find_variant};
use crate::{Error, Result};

/// A file as someone has left it.
pub(crate) struct Edited {
    /// Its path in the project.
    pub(crate) file: String,
    pub(crate) after: LayerFile,
    /// The layer that it showed, and the version that it was edited from. Neither is known of a new file.
    pub(crate) layer: Option<Layer>,
    pub(crate) before: Option<LayerFile>,
}

/// What became of a file.
pub(crate) struct Intake {
    pub(crate) file: String,
    pub(crate) layer: Layer,
    /// The entity of each prim that does not say which it is, by its position.
    pub(crate) ids: BTreeMap<usize, EntityId>,
}

/// A file that is being taken in.
struct Job {
    file: String,
    layer: Layer,
    before: LayerFile,
    after: LayerFile,
    matches: Vec<Match>,
    /// What each prim has been found to be, so far.
    found: Vec<Option<Found>>,
    directory: OnceCell<Directory>,
}

#[derive(Clone, Copy)]
struct Found {
    id: EntityId,
    /// For a part, the instance that the scene defines.
    instance: Option<EntityId>,
    standing: Standing,
}

#[derive(Clone, Copy, PartialEq)]
enum Standing {
    /// The earlier version has it, or it says something of an entity that is defined elsewhere.
    Edited,
    /// This prim makes the entity, or brings it back.
    New,
    /// The same edit has come from a peer already, and the entity may have moved on since.
    Known,
}

/// The project folder, as far as taking in needs it.
pub(crate) trait Disk {
    fn has(&self, file: &str) -> bool;
    /// A sublayer that a scene has come to name, with its path as the folder spells it. `None` if it is missing or does not parse.
    fn sublayer(&mut self, file: &str) -> Option<(String, LayerFile)>;
}

impl Drafting<'_> {
    pub(crate) fn take_in(&mut self, files: Vec<Edited>, disk: &mut impl Disk) -> Result<Vec<Intake>> {
        let mut jobs = Vec::new();
        for Edited { file, after, layer, before } in files {
            let (layer, is_copy) = layer.map_or_else(|| self.adopt_file(&file, &after, disk), |layer| (layer, false));
            let is_new = before.is_none();
            let job = self.job(file, layer, before, after)?;
            if job.after.is_main && !is_copy && (is_new || !job.before.is_main) {
                self.make_main(layer);
            }
            self.take_variants(&job)?;
            for (file, layer, after) in self.take_sublayers(&job, disk)? {
                jobs.push(self.job(file, layer, None, after)?);
            }
            jobs.push(job);
        }
        // Prefabs come before what uses them, and a scene's layers from the weakest up.
        jobs.sort_by_cached_key(|job| {
            let position =
                self.catalog().layers(job.layer.scene).iter().rev().position(|it| Some(it.id) == job.layer.inner);
            (!self.catalog().is_prefab(job.layer.scene), position.unwrap_or(usize::MAX))
        });

        let mut census = Census {
            removed: jobs.iter().flat_map(|job| self.take_removals(job)).collect(),
            defined: jobs.iter().flat_map(Job::definitions).collect(),
            is_early: true,
        };
        // A prim may wait for its parent, its prefab or its own entity, which another file defines.
        for is_early in [true, false] {
            census.is_early = is_early;
            while jobs.iter_mut().map(|job| self.take_structure(job, &census)).filter(|&moved| moved).count() > 0 {}
        }
        for job in &jobs {
            self.take_facts(job);
            self.take_orders(job, &jobs);
            job.after.warnings.iter().for_each(|it| self.warn(format!("{}:{}: {}", job.file, it.line, it.message)));
        }
        jobs.iter().for_each(|job| self.take_edited_copies(job));
        Ok(jobs.into_iter().map(Job::finish).collect())
    }

    fn job(&self, file: String, layer: Layer, before: Option<LayerFile>, after: LayerFile) -> Result<Job> {
        let present = || LayerFile::read(&self.catalog().file(layer), &Writer::new(self.content()).text(layer));
        let before = before.map_or_else(present, Ok).map_err(|error| Error::invalid(error).at(&file))?;
        let (matches, found) = (matches(&before, &after), vec![None; after.specs.len()]);
        Ok(Job { file, layer, before, after, matches, found, directory: OnceCell::new() })
    }

    /// The layer that a prim of either version is in. `None` for a variant that is gone.
    fn layer_of(&self, job: &Job, file: &LayerFile, spec: &Spec) -> Option<Layer> {
        let Some((set, name)) = section(file, spec) else { return Some(job.layer) };
        Some(Layer { inner: Some(find_variant(self.catalog(), job.layer.scene, set, name).ok()?), ..job.layer })
    }
}

impl Job {
    fn earlier(&self, index: usize) -> Option<&Spec> {
        self.matches[index].earlier.map(|earlier| &self.before.specs[earlier])
    }

    /// The entity that the file means by a path. Every prim has been placed by now.
    fn entity_at(&self, content: &Content, path: &str) -> Option<EntityId> {
        let directory = self.directory.get_or_init(|| {
            let mut directory = Directory::new(content, self.layer.scene);
            for (spec, found) in self.after.specs.iter().zip(&self.found) {
                let parent = spec.parent.and_then(|parent| Some(self.found[parent]?.id));
                found.iter().for_each(|found| directory.alias(parent, &spec.segment, found.id));
            }
            directory
        });
        directory.find(path)
    }

    fn finish(self) -> Intake {
        let found = self.found.iter().zip(&self.after.specs).enumerate();
        let ids =
            found.filter_map(|(index, (found, spec))| Some((index, (*found)?.id)).filter(|it| Some(it.1) != spec.id));
        Intake { ids: ids.collect(), file: self.file, layer: self.layer }
    }
}
