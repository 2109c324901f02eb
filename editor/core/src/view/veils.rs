//! What one person has hidden, locked or isolated to work in peace. It stays with their copy, and is no edit.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_format::{Drawable, EntityId};

use super::View;
use crate::Result;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Veils {
    pub(super) hidden: BTreeSet<EntityId>,
    pub(super) locked: BTreeSet<EntityId>,
    /// If there are any, nothing else shows.
    #[serde(skip)]
    isolated: BTreeSet<EntityId>,
}

/// With no entity, each is about the selection.
#[derive(Clone, Copy, Debug, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Veiling {
    /// Or shows again.
    Hide {
        entity: Option<EntityId>,
    },
    /// Keeps the pointer from selecting or moving it, or frees it again.
    Lock {
        entity: Option<EntityId>,
    },
    /// Shows only the selection, or everything again.
    Isolate,
    ShowAll,
    UnlockAll,
}

/// How many entities there are of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
pub struct VeilReport {
    pub hidden: usize,
    pub locked: usize,
    pub isolated: usize,
}

impl Veils {
    pub(super) fn isolated(&self) -> impl Iterator<Item = EntityId> {
        self.isolated.iter().copied()
    }
}

impl View {
    pub(super) fn veil(&mut self, veiling: Veiling) -> Result<()> {
        let (selected, veils) = (self.selection.roots(self.world.tree()), &mut self.veils);
        let subjects = |entity: Option<EntityId>| entity.map_or_else(|| selected.clone(), |entity| vec![entity]);
        let mut affected = Vec::new();
        match veiling {
            Veiling::Hide { entity } => {
                affected = subjects(entity);
                toggle(&mut veils.hidden, &affected);
            }
            Veiling::Lock { entity } => toggle(&mut veils.locked, &subjects(entity)),
            Veiling::Isolate => {
                veils.isolated =
                    if veils.isolated.is_empty() { BTreeSet::from_iter(selected) } else { BTreeSet::new() };
                affected.extend(self.world.tree().children(None));
            }
            Veiling::ShowAll => {
                (veils.hidden, veils.isolated) = Default::default();
                affected.extend(self.world.tree().children(None));
            }
            Veiling::UnlockAll => veils.locked.clear(),
        }
        self.redrawn.extend(affected.into_iter().flat_map(|root| self.world.tree().walk(Some(root))).map(|(it, _)| it));
        let bytes = postcard::to_stdvec(&self.veils).unwrap_or_default();
        Ok(self.project.replica.lock().set_local_value(&self.veils_key(), &bytes)?)
    }

    /// Takes up those that the open scene was left with.
    pub(super) fn recall_veils(&mut self) -> Result<()> {
        let stored = self.project.replica.lock().local_value(&self.veils_key())?;
        self.veils = stored.and_then(|bytes| postcard::from_bytes(&bytes).ok()).unwrap_or_default();
        Ok(())
    }

    /// What is made while others are isolated would otherwise vanish at once.
    pub(super) fn admit_to_isolation(&mut self, entities: &[EntityId]) {
        if !self.veils.isolated.is_empty() {
            self.veils.isolated.extend(entities);
        }
    }

    /// A game shows everything.
    pub(super) fn shows(&self, entity: EntityId) -> bool {
        let Veils { hidden, isolated, .. } = &self.veils;
        let is_in =
            |set: &BTreeSet<EntityId>| !set.is_empty() && self.world.tree().lineage(entity).any(|it| set.contains(&it));
        self.is_playing() || (!is_in(hidden) && (isolated.is_empty() || is_in(isolated)))
    }

    pub(super) fn is_selectable(&self, entity: EntityId) -> bool {
        let locked = &self.veils.locked;
        self.shows(entity) && (locked.is_empty() || !self.world.tree().lineage(entity).any(|it| locked.contains(&it)))
    }

    /// What is left of it for the renderer. Lights go on shining, so that what is isolated looks as it will.
    pub(super) fn veiled(&self, entity: EntityId, drawable: Option<Drawable>) -> Option<Drawable> {
        let is_seen = self.shows(entity) && !self.is_under_ghost(entity);
        drawable.map(|whole| if is_seen { whole } else { Drawable { shape: None, model: None, ..whole } })
    }

    pub(super) fn veil_report(&self) -> VeilReport {
        let count = |set: &BTreeSet<EntityId>| set.iter().filter(|&&entity| self.world.tree().contains(entity)).count();
        VeilReport {
            hidden: count(&self.veils.hidden),
            locked: count(&self.veils.locked),
            isolated: self.veils.isolated.len(),
        }
    }

    fn veils_key(&self) -> String {
        format!("veils:{}", self.location.scene)
    }
}

/// Takes them all out if they are all in, and otherwise puts them all in.
fn toggle(set: &mut BTreeSet<EntityId>, entities: &[EntityId]) {
    if entities.iter().all(|entity| set.contains(entity)) {
        entities.iter().for_each(|entity| _ = set.remove(entity));
    } else {
        set.extend(entities);
    }
}
