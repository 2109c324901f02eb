//! What has happened to a world, for those who keep a copy of it elsewhere.

use weft_format::{Components, Edit, Entity, EntityId, schema::ComponentId};

use crate::{IdSet, World};

#[derive(Default)]
pub struct Trail {
    /// The edits to the tree, the assets and the settings, in order. An entity is spawned with no components.
    pub structure: Vec<Edit>,
    /// The entities whose components were edited, or that were enabled or disabled.
    pub restyled: IdSet,
    /// Those whose own pose was set, unless by a clip.
    pub posed: IdSet,
}

impl Trail {
    pub(crate) fn note(&mut self, edit: &Edit) {
        match edit {
            Edit::Spawn(Entity { id, name, suffix, place, .. }) => {
                let (name, place, components) = (name.clone(), place.clone(), Components::default());
                self.structure.push(Edit::Spawn(Entity { id: *id, name, suffix: *suffix, place, components }));
                self.restyled.insert(*id);
                self.posed.insert(*id);
            }
            &Edit::Set { entity, field, .. } if field.component() == ComponentId::Transform => {
                _ = self.posed.insert(entity);
            }
            &Edit::Set { entity, .. } | &Edit::Component { entity, .. } | &Edit::Cells { entity, .. } => {
                _ = self.restyled.insert(entity);
            }
            Edit::Script { .. } => {}
            _ => self.structure.push(edit.clone()),
        }
    }
}

impl World {
    /// What has happened since the last call. A world keeps no trail before the first, or after [`World::load`].
    pub fn take_trail(&mut self) -> Trail {
        self.trail.replace(Trail::default()).unwrap_or_default()
    }

    /// Has the trail list an entity and its descendants as restyled.
    pub fn retrace(&mut self, root: EntityId) {
        let below = Vec::from_iter(self.tree().walk(Some(root)).map(|(entity, _)| entity));
        self.trail.iter_mut().for_each(|trail| trail.restyled.extend(&below));
    }

    #[inline]
    pub(crate) fn note_posed(&mut self, entity: EntityId) {
        self.trail.iter_mut().for_each(|trail| _ = trail.posed.insert(entity));
    }
}
