//! A scene goes in, and the colours at points of the world come out.

use std::sync::{Arc, LazyLock};

use glam::{Affine2, DAffine3, DVec2, DVec3, UVec2};
use weft_format::{
    AssetId, Drawable, EntityId, Image, Material, Mesh, Model, ModelNode, Overlay, OverlayVertex, Primitive,
    TextureUse, Viewpoint, Wrap,
    schema::{RenderShape, Shape},
};

use crate::{Frame, Gpu, RenderError, Renderer};

/// Its rows are not a multiple of the alignment of a copy.
const SIZE: [u32; 2] = [200, 150];
const ASSET: AssetId = AssetId([1; 8]);
const RED: DVec3 = DVec3::new(0.8, 0.02, 0.02);
const BLUE: DVec3 = DVec3::new(0.02, 0.02, 0.8);
const GREY: DVec3 = DVec3::splat(0.6);

static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::headless().unwrap());

struct Studio {
    renderer: Renderer,
    viewpoint: Viewpoint,
    overlay: Overlay,
}

impl Studio {
    fn looking(direction: DVec3) -> Self {
        let viewpoint = Viewpoint::looking_at(DVec3::ZERO, direction, 6.0);
        Self { renderer: Renderer::new(&GPU), viewpoint, overlay: Overlay::default() }
    }

    fn set(&mut self, number: u8, drawable: Drawable) {
        self.renderer.set(entity(number), Some(&drawable));
    }

    fn frame(&mut self) -> Frame {
        self.renderer.render(&self.viewpoint, &self.overlay, SIZE).unwrap()
    }

    fn color_at(&mut self, point: [f64; 3]) -> [u8; 3] {
        let (pixel, _) = self.viewpoint.project(point.into(), UVec2::from(SIZE).as_dvec2()).unwrap();
        let start = 4 * (pixel.y as usize * SIZE[0] as usize + pixel.x as usize);
        self.frame().rgba[start..start + 3].try_into().unwrap()
    }

    fn count(&mut self, matches: impl Fn([u8; 3]) -> bool) -> usize {
        let frame = self.frame();
        frame.rgba.as_chunks::<4>().0.iter().filter(|&&[red, green, blue, _]| matches([red, green, blue])).count()
    }
}

fn entity(number: u8) -> EntityId {
    EntityId([number; 8])
}

fn nothing() -> Drawable {
    Drawable { world: DAffine3::IDENTITY, shape: None, model: None, material: None, light: None }
}

fn cube(center: [f64; 3], color: DVec3) -> Drawable {
    let shape = RenderShape { shape: Shape::Box, size: DVec3::ONE, color };
    Drawable { world: DAffine3::from_translation(center.into()), shape: Some(shape), ..nothing() }
}

fn floor() -> Drawable {
    let shape = RenderShape { shape: Shape::Plane, size: DVec3::new(10.0, 0.0, 10.0), color: GREY };
    Drawable { shape: Some(shape), ..nothing() }
}

/// An unlit box, 2 m across, with the same four texels on each face.
fn painted_box(texels: [[u8; 4]; 4]) -> Arc<Model> {
    let texture = TextureUse { image: 0, wrap: [Wrap::Clamp; 2], nearest: true, transform: Affine2::IDENTITY };
    let transform = DAffine3::from_scale(DVec3::splat(2.0));
    let textures = [Some(texture), None, None, None, None];
    Arc::new(Model {
        nodes: vec![ModelNode { name: "Box".to_owned(), parent: None, transform, meshes: vec![0] }],
        meshes: vec![Mesh { material: Some(0), ..Primitive::Box.mesh().clone() }],
        materials: vec![Material { unlit: true, textures, ..Material::default() }],
        images: vec![Image { width: 2, height: 2, rgba: texels.concat() }],
        fixtures: Vec::new(),
    })
}

fn is_near(color: [u8; 3], expected: [u8; 3]) -> bool {
    color.into_iter().zip(expected).all(|(channel, expected)| channel.abs_diff(expected) <= 8)
}

fn is_red([red, green, blue]: [u8; 3]) -> bool {
    red > 120 && green < 90 && blue < 90
}

fn is_blue([red, green, blue]: [u8; 3]) -> bool {
    blue > 120 && red < 90 && green < 90
}

#[test]
fn a_box_is_lit_and_casts_a_shadow() {
    let mut studio = Studio::looking(DVec3::new(-0.5, -1.0, 0.1));
    studio.set(1, floor());
    let (beside, behind) = ([-1.5, 0.0, 1.5], [0.7, 0.0, -0.7]);
    let sunlit = studio.color_at(behind);
    assert!(sunlit[1] > 180, "{sunlit:?}");

    studio.set(2, cube([0.0, 0.5, 0.0], RED));
    assert!(is_red(studio.color_at([0.0, 1.0, 0.0])));
    assert!(is_near(studio.color_at(beside), sunlit));
    assert!(studio.color_at(behind)[1] < sunlit[1] - 40);
}

#[test]
fn a_bare_floor_does_not_shadow_itself() {
    let mut studio = Studio::looking(DVec3::NEG_Y);
    studio.set(1, floor());
    assert_eq!(studio.count(|[_, green, _]| green < 190), 0);
}

#[test]
fn a_texture_keeps_its_colours_and_its_way_up() {
    let texels = [[200, 30, 30, 255], [30, 200, 30, 255], [30, 30, 200, 255], [128, 128, 128, 255]];
    let mut studio = Studio::looking(DVec3::NEG_Z);
    studio.renderer.set_model(ASSET, Some(&painted_box(texels)));
    studio.set(1, Drawable { model: Some(ASSET), ..nothing() });
    let places = [[-0.5, 0.5], [0.5, 0.5], [-0.5, -0.5], [0.5, -0.5]];
    for ([x, y], [red, green, blue, _]) in places.into_iter().zip(texels) {
        let color = studio.color_at([x, y, 1.0]);
        assert!(is_near(color, [red, green, blue]), "{color:?} at {x}, {y}");
    }
}

#[test]
fn a_mirrored_box_looks_like_a_plain_one() {
    let mut studio = Studio::looking(Viewpoint::DEFAULT_DIRECTION);
    studio.set(1, cube([0.0; 3], RED));
    let plain = studio.frame();
    studio.set(1, Drawable { world: DAffine3::from_scale(DVec3::new(-1.0, 1.0, 1.0)), ..cube([0.0; 3], RED) });
    let differences = studio.frame().rgba.iter().zip(&plain.rgba).filter(|(a, b)| a.abs_diff(**b) > 8).count();
    assert!(differences < 30, "{differences}");
}

#[test]
fn instances_move_and_go_without_disturbing_others() {
    let (left, middle, right) = ([-2.0, 0.0, 0.0], [0.0; 3], [2.0, 0.0, 0.0]);
    let mut studio = Studio::looking(DVec3::NEG_Z);
    let empty = studio.frame();
    studio.set(1, cube(left, RED));
    studio.set(2, cube(right, BLUE));
    assert!(is_red(studio.color_at(left)));

    studio.set(1, cube(middle, RED));
    assert!(is_red(studio.color_at(middle)) && !is_red(studio.color_at(left)));

    studio.renderer.set(entity(1), None);
    assert_eq!(studio.count(is_red), 0);
    assert!(is_blue(studio.color_at(right)));

    studio.set(2, cube(left, BLUE));
    assert!(is_blue(studio.color_at(left)) && !is_blue(studio.color_at(right)));

    (1..=3).for_each(|number| studio.renderer.set(entity(number), None));
    assert!(studio.frame() == empty);
}

#[test]
fn a_stand_in_shows_while_there_is_no_model() {
    let is_pink = |[red, green, blue]: [u8; 3]| red > 150 && green < 110 && blue > 130;
    let mut studio = Studio::looking(DVec3::NEG_Z);
    studio.set(1, Drawable { model: Some(ASSET), ..nothing() });
    assert!(studio.count(is_pink) > 100);

    for color @ [red, green, blue] in [[30, 200, 30], [30, 30, 200]] {
        studio.renderer.set_model(ASSET, Some(&painted_box([[red, green, blue, 255]; 4])));
        assert!(is_near(studio.color_at([0.0, 0.5, 1.0]), color));
    }

    studio.renderer.set_model(ASSET, None);
    assert!(studio.count(is_pink) > 100);
}

#[test]
fn an_outline_goes_round_its_entity() {
    let is_orange = |color| is_near(color, [255, 153, 31]);
    let mut studio = Studio::looking(DVec3::NEG_Z);
    studio.set(1, cube([0.0; 3], BLUE));
    assert_eq!(studio.count(is_orange), 0);

    studio.overlay.outlined = vec![entity(1), entity(9)];
    assert!(studio.count(is_orange) > 100);
    assert!(is_blue(studio.color_at([0.0; 3])));
}

#[test]
fn the_grid_shows_on_a_floor_and_triangles_cover_it() {
    let is_reddish = |[red, green, _]: [u8; 3]| red.saturating_sub(green) > 50;
    let mut studio = Studio::looking(Viewpoint::DEFAULT_DIRECTION);
    studio.set(1, floor());
    studio.overlay.grid = true;
    assert!(studio.count(is_reddish) > 100);

    let corners = [DVec2::ZERO, DVec2::X * 2.0, DVec2::Y * 2.0];
    let vertex = |corner: DVec2| OverlayVertex { position: corner.as_vec2().into(), color: [10, 128, 240, 255] };
    studio.overlay.triangles = corners.map(vertex).to_vec();
    assert!(is_near(studio.color_at([0.0; 3]), [10, 128, 240]));
}

#[test]
fn an_impossible_size_is_refused_and_does_no_harm() {
    let mut studio = Studio::looking(DVec3::NEG_Z);
    for size in [[0, 10], [10, u32::MAX]] {
        let outcome = studio.renderer.render(&studio.viewpoint, &studio.overlay, size);
        assert!(matches!(outcome, Err(RenderError::Size { .. })));
    }
    assert!(studio.frame().png().unwrap().starts_with(b"\x89PNG"));
}
