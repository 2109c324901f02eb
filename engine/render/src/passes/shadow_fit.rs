//! Where shadow maps lie.
//!
//! The sun's cascades each cover a slice of the view, cut down to the scene. Their sizes and places move in coarse
//! steps that are whole numbers of texels. So edges hold still as the eye moves, and most frames keep most maps.

use glam::{DAffine3, DMat3, DMat4, DVec3};
use weft_format::{Bounds, Lamp, Viewpoint};

use crate::{camera::View, preset::Preset, sight::Sight};

/// The sun's shadows reach at least this many metres from the eye.
const SHORTEST_REACH: f64 = 150.0;
/// From outside a scene, they reach this many times the distance to it.
const REACH_PER_DISTANCE: f64 = 5.0;
/// Each cascade ends at most this many times as far away as the one before.
const GROWTH: f64 = 3.0;
/// A cascade moves in steps of this part of its side.
const STEP: f64 = 1.0 / 16.0;
/// Room for half a step on each side, and for the band where one cascade fades into the next.
const SLACK: f64 = 1.18;
const SIZES_PER_DOUBLING: f64 = 4.0;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct ShadowMap {
    pub(crate) clip_from_world: DMat4,
    /// In metres; for a spot, at a depth of 1 m.
    pub(crate) texel: f64,
    /// The index of its lamp, unless it is a cascade.
    pub(crate) spot: Option<usize>,
    /// A point near what it shows.
    pub(super) origin: DVec3,
}

impl ShadowMap {
    pub(super) fn of_spot(index: usize, lamp: &Lamp, side: u32) -> Self {
        let (right, up) = lamp.direction.any_orthonormal_pair();
        let world = DAffine3::from_cols(up, right, -lamp.direction, lamp.position);
        let half_angle = (lamp.light.angle + 2.0).min(80.0).to_radians();
        let near = (lamp.light.range / 100.0).min(0.05);
        let viewpoint = Viewpoint { world, fov: 2.0 * half_angle, height: 0.0, near, far: lamp.light.range };
        let texel = 2.0 * half_angle.tan() / f64::from(side);
        Self { clip_from_world: viewpoint.clip_from_world(1.0), texel, spot: Some(index), origin: lamp.position }
    }

    pub(super) fn sight(&self) -> Sight {
        let error = self.texel / 2.0;
        Sight::new(self.clip_from_world, self.origin, if self.spot.is_some() { [0.0, error] } else { [error, 0.0] })
    }
}

/// From the nearest out. There are fewer than the preset allows where more would be no sharper.
pub(super) fn cascades(direction: DVec3, scene: Bounds, view: &View, preset: &Preset) -> Vec<ShadowMap> {
    // With a level x axis, the shadows of upright edges run along the texels. Z points at the sun.
    let right = direction.cross(DVec3::Y).normalize_or(DVec3::X);
    let light_from_world = DAffine3::from_mat3(DMat3::from_cols(right, right.cross(direction), -direction).transpose());
    let whole = scene.transformed(&light_from_world);

    let distance = view.eye().distance(view.eye().max(scene.min).min(scene.max));
    let deepest = -scene.transformed(&view.viewpoint.world.inverse()).min.z;
    let reach = deepest.min(view.viewpoint.far).min((distance * REACH_PER_DISTANCE).max(SHORTEST_REACH));
    let ends = (0..preset.cascades as i32).rev().map(|nearer| reach / GROWTH.powi(nearer));
    let mut parts: Vec<Bounds> = ends.filter_map(|end| seen(scene, view, end, &light_from_world)).collect();
    // Each part holds those before it, so one that is nearly as wide as the next adds little.
    parts.reverse();
    parts.dedup_by(|nearer, farther| width(*nearer) > 0.7 * width(*farther));

    let fit = |part: Bounds| {
        // All of a scene that is little wider stays put, however the eye moves.
        let part = if width(whole) < 1.3 * width(part) { whole } else { part };
        let doublings = (width(part).max(1e-4) * SLACK).log2();
        let side = ((doublings * SIZES_PER_DOUBLING).ceil() / SIZES_PER_DOUBLING).exp2();
        let step = side * STEP;
        let center = (part.center().truncate() / step).round() * step;
        let (top, bottom) = (((whole.max.z / step).ceil() + 1.0) * step, ((whole.min.z / step).floor() - 1.0) * step);
        let clip_from_light = DMat4::from_scale(DVec3::new(2.0 / side, 2.0 / side, 1.0 / (top - bottom)))
            * DMat4::from_translation(-center.extend(bottom));
        ShadowMap {
            clip_from_world: clip_from_light * DMat4::from(light_from_world),
            texel: side / f64::from(preset.shadow_side),
            spot: None,
            origin: light_from_world.matrix3.transpose() * center.extend(top.midpoint(bottom)),
        }
    };
    parts.into_iter().rev().map(fit).filter(|map| map.clip_from_world.is_finite()).collect()
}

fn width(bounds: Bounds) -> f64 {
    (bounds.max - bounds.min).truncate().max_element()
}

/// In the light's space, a box round the part of `scene` that is in view and no deeper than `end`.
fn seen(scene: Bounds, view: &View, end: f64, light_from_world: &DAffine3) -> Option<Bounds> {
    let [origin_from_screen, ray_from_screen] = view.rays();
    let screen_and_depth = Bounds { min: DVec3::new(-1.0, -1.0, 0.0), max: DVec3::new(1.0, 1.0, end.max(0.0)) };
    let frustum = screen_and_depth
        .corners()
        .map(|corner| view.eye() + origin_from_screen * corner + ray_from_screen * corner.with_z(1.0) * corner.z);
    let nearby = intersection(scene, Bounds::around(frustum)?)?;
    let in_light = Bounds::around(frustum.map(|corner| light_from_world.transform_point3(corner)))?;
    intersection(nearby.transformed(light_from_world), in_light)
}

fn intersection(first: Bounds, second: Bounds) -> Option<Bounds> {
    let (min, max) = (first.min.max(second.min), first.max.min(second.max));
    min.cmple(max).all().then_some(Bounds { min, max })
}
