//! Lines and marks in the scene's space, such as where a selected light reaches and what a selected camera sees.

use std::f64::consts::TAU;

use glam::{DAffine3, DVec2, DVec3};
use weft_format::{
    Components, Lamp, Viewpoint,
    schema::{AudioSource, Camera, EmitterShape, Light, LightKind, ParticleEmitter, Perception},
};

use super::{
    icons::SELECTED,
    sketch::{Color, Sketch, edges, translucent},
};

/// In CSS pixels. A sun and a frustum have no length of their own that is worth drawing.
const SUN_LENGTH: f64 = 150.0;
const FRUSTUM_DEPTH: f64 = 170.0;
const LINE_WIDTH: f64 = 1.4;
const CIRCLE_CORNERS: u32 = 72;

pub(super) struct Guides<'a> {
    pub(super) sketch: &'a mut Sketch,
    pub(super) viewpoint: Viewpoint,
    pub(super) size: DVec2,
}

impl Guides<'_> {
    pub(super) fn draw(&mut self, components: &Components, world: &DAffine3, aspect: f64) {
        if let Some(light) = components.get::<Light>() {
            let lamp = Lamp::new(light, world);
            match light.kind {
                LightKind::Directional => self.sun(&lamp),
                LightKind::Point => self.range(&lamp),
                LightKind::Spot => self.cone(&lamp),
            }
        }
        if let Some(camera) = components.get::<Camera>() {
            self.frustum(&Viewpoint::of_camera(&camera, world), aspect);
        }
        if let Some(source) = components.get::<AudioSource>().filter(|source| source.spatial) {
            self.circle(world.translation, DVec3::Y, source.near, SELECTED);
            self.circle(world.translation, DVec3::Y, source.range, translucent(SELECTED, 110));
        }
        components.get().into_iter().for_each(|emitter| self.emitter(&emitter, world));
        components.get().into_iter().for_each(|sense| self.sight(&sense, world));
    }

    fn emitter(&mut self, emitter: &ParticleEmitter, world: &DAffine3) {
        let round = Vec::from_iter(
            (0..CIRCLE_CORNERS).map(|it| DVec2::from_angle(TAU * f64::from(it) / f64::from(CIRCLE_CORNERS))),
        );
        let square = [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)].map(DVec2::from);
        let (outline, planes): (&[DVec2], &[(usize, f64)]) = match emitter.shape {
            EmitterShape::Point => return,
            EmitterShape::Sphere => (&round, &[(0, 0.0), (1, 0.0), (2, 0.0)]),
            EmitterShape::Box => (&square, &[(0, -1.0), (0, 1.0), (1, -1.0), (1, 1.0)]),
            EmitterShape::Disc | EmitterShape::Ring => (&round, &[(1, 0.0)]),
        };
        for &(axis, level) in planes {
            let [normal, across, along] = [0, 1, 2].map(|step| DVec3::AXES[(axis + step) % 3]);
            let place = |it: DVec2| {
                world.transform_point3((normal * level + across * it.x + along * it.y) * emitter.extent / 2.0)
            };
            edges(outline).for_each(|(from, to)| self.line(place(from), place(to), translucent(SELECTED, 170)));
        }
    }

    fn sight(&mut self, sense: &Perception, world: &DAffine3) {
        let (eye, facing) =
            (world.translation + DVec3::Y * sense.eye_height, (-world.z_axis).with_y(0.0).normalize_or_zero());
        let turns = (0..=CIRCLE_CORNERS)
            .map(|step| sense.fov.to_radians() * (f64::from(step) / f64::from(CIRCLE_CORNERS) - 0.5));
        let fan = Vec::from_iter([eye].into_iter().chain(turns.map(|turn| eye + facing.rotate_y(turn) * sense.range)));
        edges(&fan).for_each(|(from, to)| self.line(from, to, SELECTED));
    }

    fn sun(&mut self, lamp: &Lamp) {
        let length = SUN_LENGTH * self.pixel_size_at(lamp.position);
        let ring = self.circle(lamp.position, lamp.direction, length / 6.0, SELECTED);
        for &start in ring.iter().step_by(ring.len() / 6) {
            self.line(start, start + lamp.direction * length * 0.7, translucent(SELECTED, 150));
        }
        let tip = lamp.position + lamp.direction * length;
        let side = lamp.direction.cross(tip - self.viewpoint.position()).normalize_or_zero() * length / 25.0;
        let neck = tip - lamp.direction * length / 10.0;
        for start in [lamp.position, neck + side, neck - side] {
            self.line(start, tip, SELECTED);
        }
    }

    fn range(&mut self, lamp: &Lamp) {
        let (center, radius) = (lamp.position, lamp.light.range);
        for axis in DVec3::AXES {
            self.circle(center, axis, radius, translucent(SELECTED, 130));
        }
        // Seen from outside, a sphere's rim is nearer and smaller than its middle.
        let to_eye = self.viewpoint.position() - center;
        let nearer = radius.powi(2) / to_eye.length_squared();
        if nearer < 1.0 {
            self.circle(center + to_eye * nearer, to_eye.normalize(), radius * (1.0 - nearer).sqrt(), SELECTED);
        }
    }

    fn cone(&mut self, lamp: &Lamp) {
        let (across, along) = lamp.light.angle.to_radians().sin_cos();
        let center = lamp.position + lamp.direction * lamp.light.range * along;
        let rim = self.circle(center, lamp.direction, lamp.light.range * across, SELECTED);
        for &end in rim.iter().step_by(rim.len() / 8) {
            self.line(lamp.position, end, translucent(SELECTED, 150));
        }
    }

    fn frustum(&mut self, camera: &Viewpoint, aspect: f64) {
        let [at_eye, slope] = camera.half_heights();
        let depth = (FRUSTUM_DEPTH * self.pixel_size_at(camera.position()) / slope.max(0.5) / 2.0).min(camera.far);
        let point = |(x, y): (f64, f64), depth: f64| {
            let half = at_eye + slope * depth;
            camera.world.transform_point3(DVec3::new(x * half * aspect, y * half, -depth))
        };
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
        let [back, front] = [0.0, depth].map(|depth| corners.map(|corner| point(corner, depth)));
        let up_mark = [(-0.25, 1.1), (0.25, 1.1), (0.0, 1.5)].map(|corner| point(corner, depth));
        let sides = edges(&back).filter(|_| at_eye > 0.0).chain(back.into_iter().zip(front));
        for (from, to) in edges(&front).chain(edges(&up_mark)).chain(sides) {
            self.line(from, to, SELECTED);
        }
    }

    /// Returns its corners.
    pub(super) fn circle(&mut self, center: DVec3, normal: DVec3, radius: f64, color: Color) -> Vec<DVec3> {
        let (first, second) = normal.any_orthonormal_pair();
        let corner = |index: u32| {
            let (sine, cosine) = (TAU * f64::from(index) / f64::from(CIRCLE_CORNERS)).sin_cos();
            center + (first * cosine + second * sine) * radius
        };
        let corners: Vec<DVec3> = (0..CIRCLE_CORNERS).map(corner).collect();
        edges(&corners).for_each(|(from, to)| self.line(from, to, color));
        corners
    }

    /// Draws the part that is in front of the viewer.
    pub(super) fn line(&mut self, from: DVec3, to: DVec3, color: Color) {
        let clearance = |point: DVec3| self.depth_of(point) - 2.0 * self.viewpoint.near;
        let crossing = from.lerp(to, clearance(from) / (clearance(from) - clearance(to)));
        if clearance(from).max(clearance(to)) > 0.0
            && let [Some((from, _)), Some((to, _))] = [from, to]
                .map(|end| self.viewpoint.project(if clearance(end) > 0.0 { end } else { crossing }, self.size))
        {
            self.sketch.line(from, to, LINE_WIDTH, color);
        }
    }

    /// The polygon must be convex. It is left out unless all of it is in front of the viewer.
    pub(super) fn fill(&mut self, polygon: &[DVec3], color: Color) {
        let pixels: Option<Vec<DVec2>> =
            polygon.iter().map(|&it| Some(self.viewpoint.project(it, self.size)?.0)).collect();
        pixels.into_iter().for_each(|pixels| self.sketch.fill(&pixels, color));
    }

    /// A small diamond.
    pub(super) fn mark(&mut self, point: DVec3, color: Color) {
        if let Some((pixel, _)) = self.viewpoint.project(point, self.size) {
            let corners = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].map(|corner| pixel + corner * 6.0);
            self.sketch.fill(&corners, color);
            self.sketch.outline(&corners, 1.0, [20, 20, 24, 220]);
        }
    }

    fn depth_of(&self, point: DVec3) -> f64 {
        (point - self.viewpoint.position()).dot(self.viewpoint.forward())
    }

    pub(super) fn pixel_size_at(&self, point: DVec3) -> f64 {
        self.viewpoint.pixel_size(self.depth_of(point).abs(), self.size)
    }
}
