//! Rapier's state, written out without the shapes of models.
//!
//! Rapier would write a mesh once for each collider that shares it. So those colliders are saved with a ball, and get
//! their shapes from the models again. Rapier must not notice, or it would wake their bodies and drop their contacts.

use std::collections::{HashMap, HashSet};

use rapier3d::{
    geometry::{BroadPhaseBvh, ColliderHandle, ColliderSet, NarrowPhase, SharedShape},
    pipeline::{CollisionPipeline, PhysicsWorld},
};
use serde::{Deserialize, Serialize};
use weft_format::{AssetId, Loaded};

use crate::{
    Physics,
    part::Part,
    shape::{Form, Made, ModelForm},
    space::Stretch,
};

/// The part of [`Physics`] that needs the models to be read back.
#[derive(Serialize, Deserialize)]
pub struct Engine {
    /// With no list of the colliders that have changed.
    rapier: PhysicsWorld,
    /// That list.
    changed: Vec<ColliderHandle>,
    shared: Vec<(ModelForm, Stretch)>,
    /// The assets that have come or changed since the last sync.
    unseen: Vec<AssetId>,
}

impl Physics {
    pub fn save(&self, loaded: &Loaded) -> Engine {
        let mut rapier = copy(&self.rapier);
        let changed = rapier.colliders.take_modified().to_vec();
        let ball = SharedShape::ball(1.0);
        self.hollowed(&changed).for_each(|(part, _)| rapier.colliders[part.handle].set_shape(ball.clone()));
        rapier.colliders.take_modified();
        let shared = self.solids.0.iter().map(|(&form, &(stretch, _))| (form, stretch)).collect();
        Engine { rapier, changed, shared, unseen: self.loaded.differences(loaded) }
    }

    /// Completes one that has just been decoded.
    pub fn restore(&mut self, Engine { mut rapier, changed, shared, unseen }: Engine, loaded: &Loaded) {
        let mut made = HashMap::new();
        let mut make = |form: ModelForm, stretch: Stretch| -> Made {
            let key = (form, stretch.0.to_cols_array().map(f64::to_bits));
            (stretch, made.entry(key).or_insert_with(|| Form::Model(form).solid(loaded, stretch)).clone())
        };
        self.solids.0 = shared.into_iter().map(|(form, stretch)| (form, make(form, stretch))).collect();
        let mut settled = Vec::new();
        for (part, form) in self.hollowed(&changed) {
            if let (_, Ok(Some(solid))) = make(form, part.shaped_for) {
                rapier.colliders[part.handle].set_shape(solid.shape);
            }
            settled.extend((part.made_at != self.steps).then_some(part.handle));
        }
        mark_as_changed(&mut rapier, &settled, &changed);
        if self.joints.made_at == Some(self.steps) {
            self.joints.touch_all(&mut rapier);
        }
        (self.rapier, self.loaded) = (rapier, loaded.clone());
        self.loaded.retain(|asset| !unseen.contains(&asset));
    }

    /// The parts that are saved with a ball. A new one counts as changed in every way already, and one that has been
    /// changed in some other way keeps its shape.
    fn hollowed(&self, changed: &[ColliderHandle]) -> impl Iterator<Item = (&Part, ModelForm)> {
        let changed = HashSet::<ColliderHandle>::from_iter(changed.iter().copied());
        let parts = self.parts.values().filter(move |it| it.made_at == self.steps || !changed.contains(&it.handle));
        parts.filter_map(|part| if let Form::Model(form) = part.spec.form { Some((part, form)) } else { None })
    }
}

fn copy(rapier: &PhysicsWorld) -> PhysicsWorld {
    PhysicsWorld {
        gravity: rapier.gravity,
        integration_parameters: rapier.integration_parameters,
        islands: rapier.islands.clone(),
        broad_phase: rapier.broad_phase.clone(),
        narrow_phase: rapier.narrow_phase.clone(),
        bodies: rapier.bodies.clone(),
        colliders: rapier.colliders.clone(),
        impulse_joints: rapier.impulse_joints.clone(),
        ..PhysicsWorld::default()
    }
}

/// Leaves the `settled` colliders unmarked, and `changed` as the list of those that are.
fn mark_as_changed(rapier: &mut PhysicsWorld, settled: &[ColliderHandle], changed: &[ColliderHandle]) {
    let unmarked = unmarked(rapier);
    let colliders = &mut rapier.colliders;
    settled.iter().for_each(|&handle| colliders[handle] = unmarked[handle].clone());
    colliders.take_modified();
    for (handle, clean) in changed.iter().filter_map(|&handle| Some((handle, unmarked.get(handle)?))) {
        // Reaching for a collider that is not marked puts it on the list.
        let marked = std::mem::replace(&mut colliders[handle], clean.clone());
        colliders[handle] = marked;
    }
}

/// The same colliders with no marks of change, which only a step takes off.
fn unmarked(rapier: &PhysicsWorld) -> ColliderSet {
    let (mut bodies, mut colliders) = (rapier.bodies.clone(), rapier.colliders.clone());
    colliders.take_removed();
    colliders.iter_mut().for_each(drop);
    let (mut islands, mut broad, mut narrow) = (rapier.islands.clone(), BroadPhaseBvh::new(), NarrowPhase::new());
    CollisionPipeline::new().step(0.0, &mut islands, &mut broad, &mut narrow, &mut bodies, &mut colliders, &(), &());
    colliders
}
