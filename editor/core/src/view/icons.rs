//! Lights, cameras, sounds and emitters, which have no surface, as round icons of one size.

use std::{collections::BTreeSet, f64::consts::FRAC_PI_4};

use glam::{DVec2, DVec3};
use weft_format::{
    Components, EntityId,
    schema::{ComponentId, Light, LightKind},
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
    emblem: Emblem,
}

#[derive(Clone, Copy)]
enum Emblem {
    Light(Light),
    Camera,
    Emitter,
    Sound,
}

impl Emblem {
    /// `None` for a sound or an emitter that has a shape or a model to be seen by.
    fn of(components: &Components) -> Option<Self> {
        let is_drawn = components.has(ComponentId::RenderShape) || components.has(ComponentId::MeshAsset);
        let unseen = if components.has(ComponentId::ParticleEmitter) { Self::Emitter } else { Self::Sound };
        let camera = components.has(ComponentId::Camera).then_some(Self::Camera);
        components.get().map(Self::Light).or(camera).or((!is_drawn).then_some(unseen))
    }
}

impl View {
    /// The entities that may have one.
    pub(super) fn with_icons(&self) -> impl Iterator<Item = EntityId> + use<> {
        let others = [ComponentId::ParticleEmitter, ComponentId::AudioSource].map(|it| self.world.with_component(it));
        let others = others.into_iter().flatten().filter(|&entity| self.world.is_enabled(entity));
        BTreeSet::from_iter(self.world.lights_and_cameras().into_iter().chain(others)).into_iter()
    }

    /// Those in the picture, nearest first.
    pub(super) fn icons(&self) -> Vec<Icon> {
        if !self.appearance.icons || self.game_viewpoint().is_some() {
            return Vec::new();
        }
        let viewpoint = self.viewpoint();
        let icon = |entity| {
            let (center, depth) = viewpoint.project(self.world.matrix(Some(entity)).translation, self.size)?;
            let emblem = Emblem::of(&*self.world.components(entity)?)?;
            let is_visible = (center - self.size / 2.0).abs().cmplt(self.size / 2.0 + RADIUS).all();
            is_visible.then_some(Icon { entity, center, depth, emblem })
        };
        let has_icon = |&entity: &EntityId| self.shows(entity) && self.world.tile_layer_of(entity).is_none();
        let mut icons: Vec<Icon> = self.with_icons().filter(has_icon).filter_map(icon).collect();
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

        let color = if let Emblem::Light(light) = self.emblem { pale(light.color) } else { PLAIN };
        let mut glyph = Glyph { sketch, center, color };
        match self.emblem {
            Emblem::Light(Light { kind: LightKind::Directional, .. }) => glyph.sun(),
            Emblem::Light(Light { kind: LightKind::Point, .. }) => glyph.bulb(),
            Emblem::Light(Light { kind: LightKind::Spot, .. }) => glyph.spot(),
            Emblem::Camera => glyph.camera(),
            Emblem::Emitter => glyph.sparks(),
            Emblem::Sound => glyph.speaker(),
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

    fn sparks(&mut self) {
        for (x, y, radius) in [
            (0.0, 5.0, 2.8),
            (-4.6, 0.0, 2.1),
            (4.4, -0.6, 2.0),
            (-0.6, -3.6, 1.7),
            (-5.0, -6.0, 1.1),
            (3.6, -6.8, 1.1),
        ] {
            self.sketch.disc(self.center + DVec2::new(x, y), radius, self.color);
        }
    }

    fn speaker(&mut self) {
        self.fill([(-8.0, -2.6), (-4.0, -2.6), (-4.0, 2.6), (-8.0, 2.6)]);
        self.fill([(-4.6, -2.6), (0.4, -6.6), (0.4, 6.6), (-4.6, 2.6)]);
        for radius in [4.4, 7.8] {
            let arc = [-0.75, -0.25, 0.25, 0.75].map(|angle| (DVec2::from_angle(angle) * radius).into());
            arc.array_windows().for_each(|&[from, to]| self.line(from, to));
        }
    }

    fn fill<const CORNERS: usize>(&mut self, polygon: [(f64, f64); CORNERS]) {
        self.sketch.fill(&polygon.map(|corner| self.center + DVec2::from(corner)), self.color);
    }

    fn line(&mut self, from: (f64, f64), to: (f64, f64)) {
        self.sketch.line(self.center + DVec2::from(from), self.center + DVec2::from(to), 1.6, self.color);
    }
}
