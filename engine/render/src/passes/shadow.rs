//! The sun's shadow: one orthographic depth map, fitted to the part of the scene that is in view.
//!
//! The map's size and place move in coarse steps that are whole numbers of texels. So edges hold still as the eye
//! moves, and most frames can keep the map of the frame before. `surfaces.wgsl` filters it, and avoids acne by looking
//! it up a little way off the surface.

use glam::{DMat3, DMat4, DVec3};
use weft_format::Bounds;

use super::{MESH_SOURCE, cleared_depth};
use crate::{
    Gpu, bounds,
    camera::{Camera, View},
    lights::Lights,
    mesh,
    program::{DEPTH_FORMAT, Depth, Layouts, Program, Target, Variant},
    scene::Scene,
};

const RESOLUTION: u32 = 2048;
/// A scene up to this many metres across is covered whole, whatever the view.
const SMALL_SCENE: f64 = 32.0;
/// In a larger scene, shadows reach at least this many metres from the eye.
const SHORTEST_REACH: f64 = 60.0;
/// From outside a scene, they reach this many times the distance to it.
const REACH_PER_DISTANCE: f64 = 5.0;
/// The map moves in steps of this part of its side.
const STEP: f64 = 1.0 / 16.0;
/// Room for half a step on each side, and for the filter.
const SLACK: f64 = 1.1;
const SIZES_PER_DOUBLING: f64 = 4.0;

/// Where the map lies.
#[derive(Clone, Copy)]
pub(crate) struct Shadow {
    pub(super) clip_from_world: DMat4,
    /// In metres.
    pub(super) texel: f64,
    /// How far from the eye the map is sure to cover.
    pub(super) reach: f64,
}

pub(crate) struct ShadowMap {
    pub(super) view: wgpu::TextureView,
    program: Program,
    camera: Camera,
    /// The projection and the version of the geometry that the map shows.
    contents: Option<(DMat4, u64)>,
}

impl ShadowMap {
    pub(crate) fn new(gpu: &Gpu, layouts: &Layouts) -> Self {
        let sources = [MESH_SOURCE, include_str!("shadow.wgsl")];
        Self {
            view: gpu.attachment("shadow map", [RESOLUTION; 2], DEPTH_FORMAT, 1, wgpu::TextureUsages::TEXTURE_BINDING),
            program: Program::new(gpu, "shadow map", &sources, &[&layouts.camera, &layouts.material], mesh::BUFFERS),
            camera: Camera::new(gpu, &layouts.camera),
            contents: None,
        }
    }

    /// Draws the map if it would differ. `None` if there are no shadows.
    pub(crate) fn update(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        lights: &Lights,
        view: &View,
    ) -> Option<Shadow> {
        let direction = lights.shadow_direction?;
        let shadow = Shadow::fit(direction, scene.draws().map(|draw| draw.bounds).reduce(Bounds::union)?, view);
        let contents = (shadow.clip_from_world, scene.geometry_version());
        if self.contents.replace(contents) != Some(contents) {
            self.camera.project(gpu, shadow.clip_from_world);
            self.draw(encoder, scene);
        }
        Some(shadow)
    }

    fn draw(&mut self, encoder: &mut wgpu::CommandEncoder, scene: &Scene) {
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("shadow map"),
            depth_stencil_attachment: Some(cleared_depth(&self.view, wgpu::StoreOp::Store)),
            ..Default::default()
        });
        self.camera.bind(&mut pass);
        for draw in scene.draws().filter(|draw| !draw.features.blended) {
            let features = draw.features.silhouette();
            self.program.bind(&mut pass, Variant { target: Target::ShadowMap, depth: Depth::Write, features });
            draw.record(&mut pass);
        }
    }
}

impl Shadow {
    fn fit(direction: DVec3, scene: Bounds, view: &View) -> Self {
        // With a level x axis, the shadows of upright edges run along the texels. Z points at the sun.
        let right = direction.cross(DVec3::Y).normalize_or(DVec3::X);
        let light_from_world = DMat3::from_cols(right, right.cross(direction), -direction).transpose();
        let width = |bounds: Bounds| (bounds.max - bounds.min).truncate().max_element();

        let distance = view.eye().distance(view.eye().max(scene.min).min(scene.max));
        let reach = (distance * REACH_PER_DISTANCE).max(SHORTEST_REACH);
        let whole = bounds::transformed(scene, |point| light_from_world * point);
        let (covered, reach) = match seen(scene, view, reach, light_from_world) {
            Some(part) if width(whole) > SMALL_SCENE.max(1.5 * width(part)) => (part, reach),
            _ => (whole, f64::INFINITY),
        };

        let doublings = (width(covered).max(0.01) * SLACK).log2();
        let side = ((doublings * SIZES_PER_DOUBLING).ceil() / SIZES_PER_DOUBLING).exp2();
        let step = side * STEP;
        let center = (covered.center().truncate() / step).round() * step;
        // Whatever is between the sun and the covered part may cast a shadow on it.
        let top = ((whole.max.z / step).ceil() + 1.0) * step;
        let bottom = ((covered.min.z / step).floor() - 1.0) * step;

        let clip_from_world = DMat4::from_scale(DVec3::new(2.0 / side, 2.0 / side, 1.0 / (top - bottom)))
            * DMat4::from_translation(-center.extend(bottom))
            * DMat4::from_mat3(light_from_world);
        Self { clip_from_world, texel: side / f64::from(RESOLUTION), reach }
    }
}

/// The box, in the light's space, round the part of `scene` that is in view and within `reach`.
fn seen(scene: Bounds, view: &View, reach: f64, light_from_world: DMat3) -> Option<Bounds> {
    let ray_from_screen = view.ray_from_screen();
    let screen_and_depth = Bounds { min: DVec3::new(-1.0, -1.0, 0.0), max: DVec3::new(1.0, 1.0, reach) };
    let frustum =
        bounds::corners(screen_and_depth).map(|corner| view.eye() + ray_from_screen * corner.with_z(1.0) * corner.z);
    let to_light = |point: DVec3| light_from_world * point;
    let nearby = bounds::intersection(scene, bounds::around(frustum))?;
    bounds::intersection(bounds::transformed(nearby, to_light), bounds::around(frustum.map(to_light)))
}
