//! One thing at a time under studio lights, before a plain backdrop.

use glam::{DAffine3, DVec3};
use weft_format::{
    AssetId, Bounds, Drawable, EntityId, Environment, Image, Loaded, Viewpoint,
    schema::{Finish, Light, LightKind, MaterialBinding, MeshAsset, Quality, RenderShape, Shape, Sky},
};
use weft_render::{Frame, RenderError, Renderer, Shot};

use crate::render;

/// Narrow enough that the camera, which looks down, sees nothing of the sky but its ground.
const FOV: f64 = 22_f64.to_radians();
/// How much of the picture the subject may fill.
const FILL: f64 = 0.88;
/// The way that each shines, and how strongly: a key light from the upper left, and a rim light from behind.
const LIGHTS: [(DVec3, f64); 2] = [(DVec3::new(0.2, -0.7, -0.75), 0.85), (DVec3::new(-0.55, -0.35, 0.75), 0.45)];

/// It has no renderer until the first picture is wanted.
#[derive(Default)]
pub(super) struct Studio(Option<Renderer>);

impl Studio {
    pub(super) fn model(&mut self, id: AssetId, loaded: &Loaded, size: u32) -> Result<Frame, RenderError> {
        let model = Some(MeshAsset { asset: Some(id), ..MeshAsset::default() });
        self.shoot(vec![Drawable { model, ..Drawable::default() }], loaded, size)
    }

    pub(super) fn material(&mut self, id: AssetId, loaded: &Loaded, size: u32) -> Result<Frame, RenderError> {
        let shape = Some(RenderShape { shape: Shape::Sphere, ..RenderShape::default() });
        let material = Some(Box::new(MaterialBinding { material: Some(id), ..MaterialBinding::default() }));
        self.shoot(vec![Drawable { shape, material, ..Drawable::default() }], loaded, size)
    }

    pub(super) fn shoot(&mut self, subject: Vec<Drawable>, loaded: &Loaded, size: u32) -> Result<Frame, RenderError> {
        let (subject, viewpoint) = framed(subject, loaded);
        let cast = subject.into_iter().chain(LIGHTS.map(sun)).zip(0_u64..);
        let mut changes: Vec<_> =
            cast.map(|(drawable, index)| (EntityId(index.to_be_bytes()), Some(drawable))).collect();
        // A renderer that fails is not kept, so the next thumbnail starts afresh.
        let mut renderer = self.0.take().map_or_else(render::renderer, Ok)?;
        renderer.update(loaded, &changes);
        // Twice the size, for smooth edges and textures.
        let large = renderer.render(&Shot::new(viewpoint, [2 * size; 2], environment()))?;
        changes.iter_mut().for_each(|(_, drawable)| *drawable = None);
        renderer.update(loaded, &changes);
        self.0 = Some(renderer);
        let Image { width, height, rgba, .. } = Image::from_bytes(large.width, large.height, large.rgba).halved(true);
        Ok(Frame { width, height, rgba })
    }
}

/// Brings the subject to the origin at a size of 1 m, so that shadows and occlusion suit a ring as well as a castle.
fn framed(subject: Vec<Drawable>, loaded: &Loaded) -> (Vec<Drawable>, Viewpoint) {
    let looking = |distance| Viewpoint::looking_at(DVec3::ZERO, Viewpoint::DEFAULT_DIRECTION, distance);
    // Measured along the camera's axes, the box fits what is seen closely.
    let turn = looking(0.0).world;
    let moved = |matrix: DAffine3| {
        subject.iter().map(move |part| Drawable { world: matrix * part.world, pose: None, light: None, ..part.clone() })
    };
    let seen = moved(turn.inverse()).filter_map(|part| part.bounds(loaded)).reduce(Bounds::union);
    let seen = seen.filter(|it| it.radius().is_normal()).unwrap_or(Bounds { min: DVec3::NEG_ONE, max: DVec3::ONE });
    let extent = seen.max - seen.min;
    let scale = extent.max_element().recip();
    let world =
        DAffine3::from_scale(DVec3::splat(scale)) * DAffine3::from_translation(-turn.transform_vector3(seen.center()));

    let half = extent * scale / 2.0;
    let distance = half.truncate().max_element() / FILL / (FOV / 2.0).tan() + half.z / 2.0;
    (moved(world).collect(), Viewpoint { fov: FOV, far: 10.0, ..looking(distance.max(1.0)) })
}

fn sun((direction, intensity): (DVec3, f64)) -> Drawable {
    Drawable {
        world: Viewpoint::looking_at(DVec3::ZERO, direction, 1.0).world,
        light: Some(Box::new(Light { kind: LightKind::Directional, intensity, ..Light::default() })),
        ..Drawable::default()
    }
}

fn environment() -> Environment {
    let (zenith, horizon, ground) = (DVec3::splat(0.5), DVec3::splat(0.62), DVec3::new(0.066, 0.069, 0.08));
    Environment {
        sky: Sky { zenith, horizon, ground, ..Sky::default() },
        fog: None,
        finish: Finish { occlusion_radius: 0.1, quality: Quality::High, ..Finish::default() },
    }
}
