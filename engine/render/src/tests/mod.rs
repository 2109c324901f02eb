//! A scene goes in, and the colours at points of the world come out.

mod deforming;
mod finishing;
mod lamps;
mod materials;
mod overlays;
mod retaining;
mod sky;

use std::sync::LazyLock;

use glam::{DAffine3, DQuat, DVec3, UVec2, Vec3};
use weft_format::{
    AssetId, Cooked, Drawable, EntityId, Environment, Image, Loaded, Material, Mesh, Model, ModelNode, Viewpoint,
    schema::{
        Finish, Light, LightKind, MaterialBinding, MeshAsset, Quality, RenderShape, Shape, Sky, SkyKind, ToneMapping,
    },
};

use crate::{Frame, Gpu, Renderer, Shot};

/// Its rows are not a multiple of the alignment of a copy.
const SIZE: [u32; 2] = [200, 150];
const ASSET: AssetId = AssetId([1; 8]);
const RED: DVec3 = DVec3::X;
const GREEN: DVec3 = DVec3::Y;
const BLUE: DVec3 = DVec3::Z;
const WHITE: DVec3 = DVec3::ONE;
const BLACK: DVec3 = DVec3::ZERO;
const MIDDLE: [f64; 3] = [0.0; 3];

static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::headless().unwrap());

struct Studio {
    renderer: Renderer,
    loaded: Loaded,
    shot: Shot,
}

impl Studio {
    /// At the origin from 6 m away, in the dark, with light shown as it is.
    fn looking(direction: DVec3) -> Self {
        let (tone_mapping, quality) = (ToneMapping::None, Quality::Medium);
        let finish = Finish { tone_mapping, quality, bloom: 0.0, occlusion: 0.0, ..Finish::default() };
        let environment = Environment { sky: even_sky(BLACK), fog: None, finish };
        let shot = Shot::new(Viewpoint::looking_at(DVec3::ZERO, direction, 6.0), SIZE, environment);
        Self { renderer: Renderer::new(&GPU), loaded: Loaded::default(), shot }
    }

    fn ahead() -> Self {
        Self::looking(DVec3::NEG_Z)
    }

    fn under(mut self, sky: DVec3) -> Self {
        self.shot.environment.sky = even_sky(sky);
        self
    }

    fn set(&mut self, number: u16, drawable: impl Into<Option<Drawable>>) {
        self.renderer.update(&self.loaded, &[(entity(number), drawable.into())]);
    }

    fn load(&mut self, id: AssetId, cooked: impl Into<Cooked>) {
        self.loaded.insert(id, cooked.into());
        self.renderer.update(&self.loaded, &[]);
    }

    /// Makes the model entity 0.
    fn show(&mut self, model: Model) {
        assert!(model.is_whole());
        self.load(ASSET, model);
        self.set(0, placed(ASSET, ""));
    }

    fn finish(&mut self) -> &mut Finish {
        &mut self.shot.environment.finish
    }

    fn picture(&mut self) -> Picture {
        Picture { frame: self.renderer.render(&self.shot).unwrap(), viewpoint: self.shot.viewpoint }
    }

    fn at(&mut self, point: [f64; 3]) -> DVec3 {
        self.picture().at(point)
    }
}

#[derive(PartialEq)]
struct Picture {
    frame: Frame,
    viewpoint: Viewpoint,
}

impl Picture {
    /// In linear light, as every colour here is.
    fn pixels(&self) -> Vec<DVec3> {
        let image = Image::from_bytes(SIZE[0], SIZE[1], self.frame.rgba.clone());
        let places = (0..SIZE[1]).flat_map(|y| (0..SIZE[0]).map(move |x| (x, y)));
        places.map(|(x, y)| image.texel(x, y, true).truncate().as_dvec3()).collect()
    }

    fn at(&self, point: [f64; 3]) -> DVec3 {
        let (pixel, _) = self.viewpoint.project(point.into(), UVec2::from(SIZE).as_dvec2()).unwrap();
        assert!(pixel.min_element() >= 0.0 && pixel.x < f64::from(SIZE[0]), "{point:?} is out of the picture");
        self.pixels()[pixel.y as usize * SIZE[0] as usize + pixel.x as usize]
    }

    fn count(&self, matches: impl Fn(DVec3) -> bool) -> usize {
        self.pixels().into_iter().filter(|&pixel| matches(pixel)).count()
    }

    fn count_of(&self, color: DVec3) -> usize {
        self.count(|pixel| pixel.abs_diff_eq(color, 0.1))
    }

    /// How many pixels clearly differ.
    fn differences(&self, other: &Self) -> usize {
        self.pixels().into_iter().zip(other.pixels()).filter(|(own, other)| !own.abs_diff_eq(*other, 0.05)).count()
    }
}

#[track_caller]
fn assert_near(found: DVec3, expected: DVec3) {
    assert!(found.abs_diff_eq(expected, 0.035), "found {found:.3}, expected {expected:.3}");
}

fn entity(number: u16) -> EntityId {
    EntityId(u64::from(number).to_be_bytes())
}

fn even_sky(horizon: DVec3) -> Sky {
    Sky { kind: SkyKind::Color, horizon, ..Sky::default() }
}

/// As matt as can be.
fn shape(shape: Shape, center: [f64; 3], size: DVec3, color: DVec3) -> Drawable {
    Drawable {
        world: DAffine3::from_translation(center.into()),
        shape: Some(RenderShape { shape, size, color }),
        material: Some(Box::new(MaterialBinding { roughness: 1.0, ..MaterialBinding::default() })),
        ..Drawable::default()
    }
}

fn cube(center: [f64; 3], color: DVec3) -> Drawable {
    shape(Shape::Box, center, DVec3::ONE, color)
}

fn glowing(center: [f64; 3], size: f64, emissive: DVec3) -> Drawable {
    let material = Some(Box::new(MaterialBinding { emissive, ..MaterialBinding::default() }));
    Drawable { material, ..shape(Shape::Box, center, DVec3::splat(size), BLACK) }
}

fn floor(side: f64) -> Drawable {
    shape(Shape::Plane, MIDDLE, DVec3::new(side, 0.0, side), WHITE)
}

fn placed(asset: AssetId, node: &str) -> Drawable {
    Drawable { model: Some(MeshAsset { asset: Some(asset), node: node.into(), skinned: false }), ..Drawable::default() }
}

fn lamp(light: Light, position: [f64; 3], direction: DVec3) -> Drawable {
    let rotation = DQuat::from_rotation_arc(DVec3::NEG_Z, direction.normalize());
    let world = DAffine3::from_rotation_translation(rotation, position.into());
    Drawable { world, light: Some(Box::new(light)), ..Drawable::default() }
}

fn sun(intensity: f64, direction: DVec3) -> Drawable {
    lamp(Light { kind: LightKind::Directional, intensity, ..Light::default() }, MIDDLE, direction)
}

/// A square of 2 m that faces +Z, with the top of a texture at its top.
fn square() -> Mesh {
    let uvs = vec![[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]];
    Mesh {
        positions: uvs.iter().map(|[u, v]| Vec3::new(2.0 * u - 1.0, 1.0 - 2.0 * v, 0.0)).collect(),
        normals: vec![Vec3::Z; 4],
        uvs,
        indices: vec![0, 1, 2, 0, 2, 3],
        material: Some(0),
        ..Mesh::default()
    }
}

fn model(mesh: Mesh, material: Material) -> Model {
    let node = ModelNode { name: "Mesh".to_owned(), meshes: vec![0], ..ModelNode::default() };
    Model { nodes: vec![node], meshes: vec![mesh], materials: vec![material], ..Model::default() }
}

fn unlit(color: DVec3) -> Material {
    Material { color: color.extend(1.0).as_vec4().into(), unlit: true, ..Material::default() }
}

/// wgpu's GL backend is the one that WebGL2 goes through, and it refuses what Vulkan lets pass.
#[cfg(target_os = "linux")]
#[test]
fn every_picture_is_the_same_on_gl() {
    let mut others = std::process::Command::new(std::env::current_exe().unwrap());
    let output = others.args(["--skip", "on_gl"]).env("WGPU_BACKEND", "gl").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
}
