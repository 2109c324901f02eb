//! Other people's drags, while they are under way.

use std::mem::take;

use serde::{Deserialize, Serialize};

use crate::{
    Edit, EntityId, Scene,
    schema::{FieldId, Value},
};

/// One field that someone is dragging or scrubbing.
///
/// It shows only while the scene still has `from`. So once any edit to the field is stored, a nudge that comes late
/// does nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Nudge {
    pub entity: EntityId,
    pub field: FieldId,
    pub from: Option<Value>,
    pub to: Option<Value>,
}

impl Nudge {
    /// `None` unless the edit sets a field of an entity that the scene has.
    pub fn of(edit: &Edit, scene: &Scene) -> Option<Self> {
        let &Edit::Set { entity, field, ref value } = edit else { return None };
        Some(Self { entity, field, from: scene.components(entity)?.explicit(field).cloned(), to: value.clone() })
    }

    fn fits(&self, scene: &Scene) -> bool {
        let components = scene.components(self.entity).filter(|it| it.has(self.field.component()));
        components.is_some_and(|components| components.explicit(self.field) == self.from.as_ref())
            && self.to.as_ref().is_none_or(|to| self.field.kind().check(to).is_ok())
    }
}

/// The fields of a world that show a nudge in place of what is stored.
#[derive(Default)]
pub struct Previewing(Vec<Nudge>);

impl Previewing {
    /// The edits that show those of `wanted` that fit the stored scene, and no others.
    pub fn follow<'a>(&mut self, wanted: impl IntoIterator<Item = &'a Nudge>, scene: &Scene) -> Vec<Edit> {
        let before = take(&mut self.0);
        self.0.extend(wanted.into_iter().filter(|nudge| nudge.fits(scene)).cloned());
        if before == self.0 {
            return Vec::new();
        }
        let restored = before.into_iter().filter_map(|Nudge { entity, field, from, .. }| {
            // An edit that was stored meanwhile has reached the world by itself.
            let is_as_it_was = scene.components(entity)?.explicit(field) == from.as_ref();
            is_as_it_was.then_some(Edit::Set { entity, field, value: from })
        });
        let shown = self.0.iter().cloned().map(|it| Edit::Set { entity: it.entity, field: it.field, value: it.to });
        restored.chain(shown).collect()
    }
}
