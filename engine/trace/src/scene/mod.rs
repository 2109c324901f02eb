//! Two levels of hierarchy: one for each distinct mesh, and one over the instances of them.

mod geometry;
mod hierarchy;
mod instance;
mod place;
mod spot;

use std::{collections::HashMap, sync::Arc};

use glam::Vec3;
use rayon::prelude::*;
use weft_format::{Drawable, Loaded, Surface};

use self::{
    geometry::{Crossing, Geometry},
    hierarchy::Hierarchy,
    instance::Instance,
};
pub(crate) use self::{place::Place, spot::Spot};
use crate::{
    bsdf::{Bsdf, Detail},
    held::Held,
    paint::Paint,
    ray::Ray,
};

pub(crate) struct Scene {
    instances: Vec<Instance>,
    hierarchy: Option<Hierarchy>,
}

#[derive(Clone, Copy)]
pub(crate) struct Hit {
    instance: u32,
    crossing: Crossing,
}

/// Which surfaces stand in a shadow ray's way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Blockers {
    All,
    ShadowCasters,
}

impl Hit {
    pub(crate) fn distance(&self) -> f64 {
        self.crossing.distance
    }

    /// Even surfaces that coincide have an order, so a ray that passes one still meets the other.
    fn order(&self) -> (f64, u32, u32) {
        (self.crossing.distance, self.instance, self.crossing.triangle)
    }
}

impl Scene {
    pub(crate) fn new<'a>(drawables: impl Iterator<Item = &'a Drawable>, loaded: &Loaded) -> Self {
        let surfaces: Vec<Surface> = drawables.flat_map(|drawable| drawable.shown(loaded)).collect();
        let mut paints = HashMap::new();
        let instances = surfaces.iter().zip(geometries(&surfaces, loaded)).filter_map(|(surface, geometry)| {
            let paint = paints.entry(surface.look).or_insert_with(|| Arc::new(Paint::new(surface.look, loaded)));
            Instance::new(surface, geometry?, paint.clone())
        });
        let instances: Vec<Instance> = instances.collect();
        let boxes = (0..).zip(&instances).filter_map(|(number, instance)| Some((number, instance.bounds()?)));
        Self { hierarchy: Hierarchy::new(boxes, 1), instances }
    }

    pub(crate) fn spot(&self, hit: &Hit) -> Spot<'_> {
        Spot::new(&self.instances[hit.instance as usize], &hit.crossing)
    }

    /// The first hit, or the next after one that the same ray has `passed`.
    pub(crate) fn nearest(&self, ray: Ray, passed: Option<Hit>) -> Option<Hit> {
        let ray = Ray { near: passed.map_or(ray.near, |passed| passed.distance()), ..ray };
        let mut nearest: Option<Hit> = None;
        self.cross(ray, Blockers::All, |hit, spot, ray| {
            if passed.is_none_or(|passed| passed.order() < hit.order())
                && nearest.is_none_or(|nearest| hit.order() < nearest.order())
                && !spot.instance.paint.has_hole_at(spot)
            {
                (nearest, ray.far) = (Some(hit), hit.distance());
            }
        });
        nearest
    }

    /// The part of each colour that gets along the whole ray.
    pub(crate) fn transmittance(&self, ray: Ray, blockers: Blockers) -> Vec3 {
        let (mut left, to_eye) = (Vec3::ONE, -ray.direction.as_vec3());
        self.cross(ray, blockers, |_, spot, ray| {
            let paint = &spot.instance.paint;
            if paint.has_hole_at(spot) {
                return;
            }
            left *= if paint.is_see_through() {
                Bsdf::new(&paint.substance(spot, &Place::new(spot)), to_eye, Detail::Clear).straight
            } else {
                Vec3::ZERO
            };
            if left == Vec3::ZERO {
                ray.far = f64::NEG_INFINITY;
            }
        });
        left
    }

    fn cross(&self, mut ray: Ray, blockers: Blockers, mut visit: impl FnMut(Hit, &Spot, &mut Ray)) {
        let Some(hierarchy) = &self.hierarchy else { return };
        hierarchy.walk(&mut ray, |number, ray| {
            let instance = &self.instances[number as usize];
            if blockers == Blockers::All || instance.casts_shadows {
                let mut local = Ray { culls: ray.culls && !instance.two_sided, ..ray.transformed(&instance.inverse) };
                instance.geometry.cross(&mut local, |crossing, local| {
                    visit(Hit { instance: number, crossing }, &Spot::new(instance, &crossing), local);
                });
                ray.far = local.far;
            }
        });
    }
}

/// One for each surface. Those that have the same mesh, unbent, share theirs.
fn geometries(surfaces: &[Surface], loaded: &Loaded) -> Vec<Option<Arc<Geometry>>> {
    let mut firsts = HashMap::new();
    let owner = |(index, surface): (usize, &Surface)| match surface.deformation {
        Some(_) => index,
        None => *firsts.entry(surface.key).or_insert(index),
    };
    let owners: Vec<usize> = surfaces.iter().enumerate().map(owner).collect();
    let build = |index: usize| Geometry::new(Held::mesh(&surfaces[index], loaded)).map(Arc::new);
    let built: Vec<_> =
        owners.par_iter().enumerate().map(|(index, &owner)| if index == owner { build(index) } else { None }).collect();
    owners.iter().map(|&owner| built[owner].clone()).collect()
}

#[cfg(test)]
mod tests {
    use glam::{DAffine3, DVec3};
    use weft_format::schema::RenderShape;

    use super::*;

    #[test]
    fn instances_share_one_mesh_even_when_flattened() {
        let scaled = |height: i32| DAffine3::from_scale(DVec3::new(1.0, height.into(), 1.0));
        let drawable =
            |height| Drawable { world: scaled(height), shape: Some(RenderShape::default()), ..Drawable::default() };
        let drawables: Vec<_> = (-5_000..5_000).map(drawable).collect();
        let scene = Scene::new(drawables.iter(), &Loaded::default());
        assert_eq!(Arc::strong_count(&scene.instances[0].geometry), 10_000);
    }
}
