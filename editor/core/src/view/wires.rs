//! Colliders and joints, as lines over the scene.

use std::collections::{BTreeMap, BTreeSet};

use weft_format::{
    Drawable, EntityId,
    schema::{Collider, ComponentId},
};
use weft_physics::{Wire, WireKind};

use super::{
    View,
    guides::Guides,
    sketch::{Color, translucent},
};

/// Of the selection, and again of the rest. More would hide the scene and slow each frame.
const MOST_ENTITIES: usize = 256;
const MOST_WIRES: usize = 6000;
const UNSELECTED_ALPHA: u8 = 170;
const PHYSICAL: [ComponentId; 4] =
    [ComponentId::RigidBody, ComponentId::Collider, ComponentId::Joint, ComponentId::Character];

/// The wires of each entity that has been shown since it last changed. A hull is dear to work out.
pub(super) type Wires = BTreeMap<EntityId, Vec<Wire>>;

impl View {
    /// A tick changes the wires of what it moves, and of joints. An edit may change those of the entities around it.
    pub(super) fn forget_wires(&mut self, changes: &[(EntityId, Option<Drawable>)]) {
        if self.drawn.is_none() || (!changes.is_empty() && !self.is_playing()) {
            self.wires.clear();
        } else if !changes.is_empty() && !self.wires.is_empty() {
            changes.iter().for_each(|(entity, _)| drop(self.wires.remove(entity)));
            self.wires.retain(|&entity, _| !self.world.has(entity, ComponentId::Joint));
        }
    }

    /// The selection's come first, and then the nearest.
    pub(super) fn draw_wires(&mut self, guides: &mut Guides<'_>, selected: &[EntityId]) {
        // A plain Collider on a shape would only trace what is drawn.
        let is_plain = |entity| {
            self.world.has(entity, ComponentId::RenderShape) && self.world.get(entity) == Some(Collider::default())
        };
        let is_physical = |&entity: &EntityId| {
            PHYSICAL
                .into_iter()
                .any(|it| self.world.has(entity, it) && !(it == ComponentId::Collider && is_plain(entity)))
        };
        let selected = selected.iter().copied().filter(is_physical).take(MOST_ENTITIES);
        let mut shown: Vec<(EntityId, u8)> = selected.map(|entity| (entity, u8::MAX)).collect();
        if self.appearance.colliders {
            let eye = guides.viewpoint.position();
            let physical: BTreeSet<EntityId> =
                PHYSICAL.into_iter().flat_map(|it| self.world.with_component(it)).collect();
            let distance = |entity| (self.world.matrix(Some(entity)).translation.distance_squared(eye), entity);
            let mut nearest: Vec<(f64, EntityId)> =
                physical.into_iter().filter(|&entity| self.world.is_enabled(entity)).map(distance).collect();
            nearest.sort_by(|left, right| left.0.total_cmp(&right.0));
            let chosen: BTreeSet<EntityId> = shown.iter().map(|&(entity, _)| entity).collect();
            let others = nearest.into_iter().map(|(_, entity)| entity).filter(|entity| !chosen.contains(entity));
            shown.extend(others.take(MOST_ENTITIES).map(|entity| (entity, UNSELECTED_ALPHA)));
        }

        let mut room = MOST_WIRES;
        for (entity, alpha) in shown {
            if room == 0 {
                break;
            }
            let wires =
                self.wires.entry(entity).or_insert_with(|| weft_physics::wireframe(&self.world, &self.loaded, entity));
            for Wire { ends: [from, to], kind } in wires.iter().take(room) {
                guides.line(*from, *to, translucent(color(*kind), alpha));
            }
            room = room.saturating_sub(wires.len());
        }
    }
}

fn color(kind: WireKind) -> Color {
    match kind {
        WireKind::Static => [150, 190, 205, 255],
        WireKind::Dynamic => [96, 235, 160, 255],
        WireKind::Kinematic => [110, 190, 255, 255],
        WireKind::Sensor => [255, 214, 90, 255],
        WireKind::Joint => [240, 130, 255, 255],
    }
}
