//! The paths by which relationships name entities, both ways.
//!
//! In a prefab they start at [`names::ROOT`]. An entity that is gone has a path to nothing, which keeps its id.

use std::collections::HashMap;

use weft_format::{EntityId, LayerId};
use weft_stage::{Content, Outline};

use crate::names;

/// Every entity of a scene or prefab, whether or not it shows.
pub struct Directory {
    places: HashMap<EntityId, Place>,
    entities: HashMap<Place, EntityId>,
}

/// A parent, and the last part of a path.
type Place = (Option<EntityId>, String);

impl Directory {
    pub fn new(content: &Content, scene: LayerId) -> Self {
        Self::of(&Outline::new(content, scene), content.catalog().is_prefab(scene))
    }

    pub(crate) fn of(outline: &Outline<'_>, is_prefab: bool) -> Self {
        let (mut places, mut lineage) = (HashMap::new(), Vec::new());
        for node in outline.nodes() {
            lineage.truncate(node.depth);
            let segment = if is_prefab && node.id == EntityId::WORLD { names::ROOT } else { &node.segment };
            places.insert(node.id, (lineage.last().copied(), segment.to_owned()));
            lineage.push(node.id);
        }
        Self { entities: places.iter().map(|(&id, place)| (place.clone(), id)).collect(), places }
    }

    /// Finds an entity under the name that a file has for it too, which a teammate may have changed since.
    pub fn alias(&mut self, parent: Option<EntityId>, segment: &str, entity: EntityId) {
        self.entities.insert((parent, segment.to_owned()), entity);
    }

    /// By an absolute path.
    pub fn find(&self, path: &str) -> Option<EntityId> {
        let segments: Vec<&str> = path.strip_prefix('/')?.split('/').collect();
        if let [_, names::MISSING, id] = segments[..] {
            return id.strip_prefix('_')?.parse().ok();
        }
        let child = |parent, segment: &str| self.entities.get(&(parent, segment.to_owned())).copied().map(Some);
        segments.into_iter().try_fold(None, child)?
    }

    pub(crate) fn path(&self, entity: EntityId) -> String {
        let segment = |entity| self.places.get(&entity).map(|(_, segment)| segment.as_str());
        if segment(entity).is_none() {
            return format!("/{}/{}/_{entity}", segment(EntityId::WORLD).unwrap_or(names::ROOT), names::MISSING);
        }
        self.lineage(entity).into_iter().filter_map(segment).flat_map(|segment| ["/", segment]).collect()
    }

    /// An entity's ancestors from the top, and then itself. Empty if it is gone.
    pub(crate) fn lineage(&self, entity: EntityId) -> Vec<EntityId> {
        let own = self.places.contains_key(&entity).then_some(entity);
        let mut lineage: Vec<_> = std::iter::successors(own, |below| self.places.get(below)?.0).collect();
        lineage.reverse();
        lineage
    }
}
