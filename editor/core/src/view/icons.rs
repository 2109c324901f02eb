//! Lights and cameras, which have no surface, as round icons of one size.

use std::f64::consts::FRAC_PI_4;

use glam::{DVec2, DVec3};
use weft_format::{
    Components, EntityId,
    schema::{Light, LightKind},
};

use super::{
    View,
    sketch::{Color, Sketch, circle},
};

/// In CSS pixels.
const RADIUS: f64 = 13.0;
/// Only the nearest are shown. More would hide the scene.
const MOST_ICONS: usize = 128;
const BACKING: Color = [22, 24, 29, 215];
const PLAIN: Color = [240, 242, 246, 255];
const PLAIN_RIM: Color = [255, 255, 255, 70];
pub(super) const SELECTED: Color = [255, 158, 44, 255];

#[derive(Clone, Copy)]
pub(super) enum Emphasis {
    None,
    Hovered,
    Selected,
}

pub(super) struct Icon {
    pub(super) entity: EntityId,
    pub(super) center: DVec2,
    depth: f64,
    /// `None` for a camera.
    light: Option<Light>,
}

impl View {
    /// Those in the picture, nearest first.
    pub(super) fn icons(&self) -> Vec<Icon> {
        if !self.appearance.icons || self.game_viewpoint().is_some() {
            return Vec::new();
        }
        let viewpoint = self.viewpoint();
        let icon = |entity| {
            let (center, depth) = viewpoint.project(self.world.matrix(Some(entity)).translation, self.size)?;
            let light = self.world.components(entity).as_deref().and_then(Components::get);
            let is_visible = (center - self.size / 2.0).abs().cmplt(self.size / 2.0 + RADIUS).all();
            is_visible.then_some(Icon { entity, center, depth, light })
        };
        let has_icon = |&entity: &EntityId| self.shows(entity) && self.world.tile_layer_of(entity).is_none();
        let mut icons: Vec<Icon> =
            self.world.lights_and_cameras().into_iter().filter(has_icon).filter_map(icon).collect();
        icons.sort_by(|a, b| a.depth.total_cmp(&b.depth).then(a.entity.cmp(&b.entity)));
        icons.truncate(MOST_ICONS);
        icons
    }
}

impl Icon {
    pub(super) fn covers(&self, pixel: DVec2) -> bool {
        self.center.distance(pixel) <= RADIUS
    }

    pub(super) fn draw(&self, sketch: &mut Sketch, emphasis: Emphasis) {
        let center = sketch.snapped(self.center);
        let (width, rim) = match emphasis {
            Emphasis::None => (1.0, PLAIN_RIM),
            Emphasis::Hovered => (1.5, PLAIN),
            Emphasis::Selected => (2.0, SELECTED),
        };
        sketch.disc(center, RADIUS, BACKING);
        sketch.outline(&circle(center, RADIUS), width, rim);

        let mut glyph = Glyph { sketch, center, color: self.light.map_or(PLAIN, |light| pale(light.color)) };
        match self.light.map(|light| light.kind) {
            Some(LightKind::Directional) => glyph.sun(),
            Some(LightKind::Point) => glyph.bulb(),
            Some(LightKind::Spot) => glyph.spot(),
            None => glyph.camera(),
        }
    }
}

/// The hue of a light, bright enough to read on the backing.
fn pale(color: DVec3) -> Color {
    let hue = if color.max_element() > 0.0 { color / color.max_element() } else { DVec3::ONE };
    (hue.lerp(DVec3::ONE, 0.12).powf(2.2_f64.recip()).extend(1.0) * 255.0).as_u8vec4().to_array()
}

/// Draws in CSS pixels from an icon's middle.
struct Glyph<'a> {
    sketch: &'a mut Sketch,
    center: DVec2,
    color: Color,
}

impl Glyph<'_> {
    fn sun(&mut self) {
        self.sketch.disc(self.center, 3.6, self.color);
        for ray in 0..8 {
            let along = DVec2::from_angle(f64::from(ray) * FRAC_PI_4);
            self.line((along * 5.6).into(), (along * 8.6).into());
        }
    }

    fn bulb(&mut self) {
        self.sketch.disc(self.center - DVec2::Y * 2.8, 5.2, self.color);
        self.fill([(-4.1, 0.3), (4.1, 0.3), (2.2, 4.0), (-2.2, 4.0)]);
        self.fill([(-2.2, 5.0), (2.2, 5.0), (2.0, 7.0), (0.8, 8.0), (-0.8, 8.0), (-2.0, 7.0)]);
    }

    fn spot(&mut self) {
        self.fill([(-2.0, -8.0), (2.0, -8.0), (2.0, -4.0), (-2.0, -4.0)]);
        self.fill([(-2.8, -5.0), (2.8, -5.0), (6.5, 1.0), (-6.5, 1.0)]);
        for side in [-1.0, 0.0, 1.0] {
            self.line((side * 3.8, 3.0), (side * 6.0, 8.0 - side.abs() * 1.2));
        }
    }

    fn camera(&mut self) {
        self.fill([
            (-8.0, -4.0),
            (-7.0, -5.0),
            (2.0, -5.0),
            (3.0, -4.0),
            (3.0, 4.0),
            (2.0, 5.0),
            (-7.0, 5.0),
            (-8.0, 4.0),
        ]);
        self.fill([(4.0, -1.4), (8.0, -4.2), (8.0, 4.2), (4.0, 1.4)]);
    }

    fn fill<const CORNERS: usize>(&mut self, polygon: [(f64, f64); CORNERS]) {
        self.sketch.fill(&polygon.map(|corner| self.center + DVec2::from(corner)), self.color);
    }

    fn line(&mut self, from: (f64, f64), to: (f64, f64)) {
        self.sketch.line(self.center + DVec2::from(from), self.center + DVec2::from(to), 1.6, self.color);
    }
}
