//! Small scenes whose pictures can be worked out by hand.

mod furnace;
mod geometry;
mod lamps;
mod materials;
mod sky;

use glam::{DAffine3, DVec3, Vec3};
use weft_format::{
    AssetId, Cooked, Drawable, EntityId, Environment, Image, Loaded, Material, Mesh, Model, ModelNode, Primitive,
    Viewpoint,
    schema::{Light, LightKind, MeshAsset, Sky, SkyKind},
};

use crate::{Film, Tracer};

const RED: Vec3 = Vec3::X;
const GREEN: Vec3 = Vec3::Y;
const BLUE: Vec3 = Vec3::Z;

#[derive(Clone)]
struct Studio {
    drawables: Vec<(EntityId, Drawable)>,
    loaded: Loaded,
    environment: Environment,
    assets: u64,
}

impl Studio {
    /// Under an even sky.
    fn new(sky: Vec3) -> Self {
        let sky = Sky { kind: SkyKind::Color, horizon: sky.as_dvec3(), ..Sky::default() };
        let environment = Environment { sky, ..Environment::default() };
        Self { drawables: Vec::new(), loaded: Loaded::default(), environment, assets: 0 }
    }

    fn dark() -> Self {
        Self::new(Vec3::ZERO)
    }

    fn load(&mut self, cooked: impl Into<Cooked>) -> AssetId {
        self.assets += 1;
        let asset = AssetId(self.assets.to_be_bytes());
        self.loaded.insert(asset, cooked.into());
        asset
    }

    fn add(&mut self, drawable: Drawable) -> &mut Drawable {
        let index = self.drawables.len();
        self.drawables.push((EntityId((index as u64).to_be_bytes()), drawable));
        &mut self.drawables[index].1
    }

    fn add_model(&mut self, model: Model, world: DAffine3) -> &mut Drawable {
        let model = Some(MeshAsset { asset: Some(self.load(model)), ..MeshAsset::default() });
        self.add(Drawable { world, model, ..Drawable::default() })
    }

    fn add_mesh(&mut self, mesh: Mesh, material: Material, world: DAffine3) -> &mut Drawable {
        self.add_model(model(mesh, material, Vec::new()), world)
    }

    /// A square that faces up, centred on the Y axis.
    fn add_sheet(&mut self, material: Material, side: f64, height: f64) -> &mut Drawable {
        self.add_mesh(square(), material, at(0.0, height, 0.0) * DAffine3::from_scale(DVec3::splat(side)))
    }

    /// A white lamp at `position` that shines towards the origin.
    fn add_lamp(&mut self, kind: LightKind, position: DVec3) -> &mut Light {
        let world = Viewpoint::looking_at(DVec3::ZERO, -position, position.length()).world;
        self.add(Drawable { world, ..Drawable::default() }).light.insert(Box::new(Light {
            kind,
            range: 1e6,
            ..Light::default()
        }))
    }

    fn set_panorama(&mut self, image: Image) {
        self.environment.sky = Sky { kind: SkyKind::Image, image: Some(self.load(image)), ..Sky::default() };
    }

    fn picture(&self, viewpoint: Viewpoint, side: u32, samples: u32) -> Image {
        let tracer = Tracer::new(&self.drawables, &self.loaded, &self.environment);
        let mut film = Film::new(viewpoint, [side; 2]);
        (0..samples).for_each(|_| tracer.expose(&mut film));
        assert_eq!(film.samples(), samples);
        film.image()
    }

    fn seen(&self, viewpoint: Viewpoint) -> Vec3 {
        mean(&self.picture(viewpoint, 4, 256))
    }

    /// What a point of the ground shows from just above it.
    fn ground(&self, x: f64, z: f64) -> Vec3 {
        self.seen(peering(DVec3::new(x, 0.0, z), DVec3::NEG_Y, 0.5))
    }
}

/// Sees next to nothing but `target`.
fn peering(target: DVec3, direction: DVec3, distance: f64) -> Viewpoint {
    Viewpoint { fov: 1e-3, ..Viewpoint::looking_at(target, direction, distance) }
}

fn at(x: f64, y: f64, z: f64) -> DAffine3 {
    DAffine3::from_translation(DVec3::new(x, y, z))
}

/// It faces +Y. U runs along X, and V along Z.
fn square() -> Mesh {
    Primitive::Plane.mesh().clone()
}

fn sphere() -> Mesh {
    Primitive::Capsule { cap: u8::MAX }.mesh().clone()
}

fn model(mesh: Mesh, material: Material, images: Vec<Image>) -> Model {
    Model {
        nodes: vec![ModelNode { name: "Node".into(), meshes: vec![0], ..ModelNode::default() }],
        meshes: vec![Mesh { material: Some(0), ..mesh }],
        materials: vec![material],
        images,
        ..Model::default()
    }
}

/// With the index of air, it has no specular layer.
fn matt(color: Vec3) -> Material {
    Material { color: color.extend(1.0).into(), ior: 1.0, ..Material::default() }
}

fn unlit(color: Vec3) -> Material {
    Material { unlit: true, ..matt(color) }
}

fn pixels(image: &Image) -> impl Iterator<Item = Vec3> {
    (0..image.height).flat_map(move |y| (0..image.width).map(move |x| image.texel(x, y, false).truncate()))
}

fn mean(image: &Image) -> Vec3 {
    pixels(image).sum::<Vec3>() / (image.width * image.height) as f32
}

#[track_caller]
fn assert_near(seen: Vec3, expected: Vec3) {
    assert!(seen.abs_diff_eq(expected, 0.01 * expected.max_element().max(0.1)), "saw {seen}, not {expected}");
}
