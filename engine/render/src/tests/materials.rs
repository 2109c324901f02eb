use std::sync::Arc;

use glam::{Affine2, Vec2};
use weft_format::{
    Alpha, Map, TextureUse, Topology, Wrap,
    schema::{self, RenderOptions},
};

use super::*;

const QUARTERS: [[f64; 3]; 4] = [[-0.5, 0.5, 0.0], [0.5, 0.5, 0.0], [-0.5, -0.5, 0.0], [0.5, -0.5, 0.0]];
const TEXELS: [[u8; 4]; 4] = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [188, 188, 188, 0]];
const GREY: DVec3 = DVec3::splat(0.5);

fn sharp() -> TextureUse {
    TextureUse { nearest: true, ..TextureUse::default() }
}

fn mapped(mesh: Mesh, material: Material, map: Map, texture: TextureUse, texels: [[u8; 4]; 4]) -> Model {
    Model { images: vec![Image::from_bytes(2, 2, texels.concat())], ..model(mesh, material.with_texture(map, texture)) }
}

#[track_caller]
fn assert_quarters(studio: &mut Studio, expected: [DVec3; 4]) {
    let picture = studio.picture();
    let found = QUARTERS.map(|place| picture.at(place));
    assert!((0..4).all(|it| found[it].abs_diff_eq(expected[it], 0.04)), "found {found:.2?}, expected {expected:.2?}");
}

#[test]
fn a_texture_keeps_its_colours_and_follows_its_transform_wrap_and_uv_set() {
    let shifted = TextureUse { transform: Affine2::from_translation(Vec2::new(1.0, 0.0)), ..sharp() };
    let cases = [
        (sharp(), [RED, GREEN, BLUE, GREY]),
        (TextureUse { second_uvs: true, ..sharp() }, [RED, BLUE, GREEN, GREY]),
        (shifted, [RED, GREEN, BLUE, GREY]),
        (TextureUse { wrap: [Wrap::Mirror; 2], ..shifted }, [GREEN, RED, GREY, BLUE]),
        (TextureUse { wrap: [Wrap::Clamp; 2], ..shifted }, [GREEN, GREEN, GREY, GREY]),
    ];
    let mut studio = Studio::ahead();
    for (texture, expected) in cases {
        let mesh = Mesh { second_uvs: square().uvs.iter().map(|&[u, v]| [v, u]).collect(), ..square() };
        studio.show(mapped(mesh, unlit(WHITE), Map::Color, texture, TEXELS));
        assert_quarters(&mut studio, expected);
    }
}

#[test]
fn a_fine_pattern_averages_to_its_light() {
    let checks = [[0, 0, 0, 255], [255; 4], [255; 4], [0, 0, 0, 255]];
    let texture = TextureUse { transform: Affine2::from_scale(Vec2::splat(333.0)), ..TextureUse::default() };
    let mut studio = Studio::ahead();
    studio.show(mapped(square(), unlit(WHITE), Map::Color, texture, checks));
    assert!(studio.picture().count(|pixel| pixel.abs_diff_eq(GREY, 0.06)) > 55 * 55);
}

#[test]
fn vertex_colours_multiply_and_lines_and_points_show() {
    let mut studio = Studio::ahead();
    studio.show(model(Mesh { colors: vec![[1.0, 0.5, 0.0, 1.0]; 4], ..square() }, unlit(GREY)));
    assert_near(studio.at(MIDDLE), DVec3::new(0.5, 0.25, 0.0));

    studio.finish().quality = Quality::High;
    for (topology, pixels) in [(Topology::Lines, 110..260), (Topology::Points, 4..17)] {
        studio.show(model(
            Mesh { topology, normals: Vec::new(), indices: vec![0, 1, 2, 3], ..square() },
            Material::default(),
        ));
        let found = studio.picture().count(|pixel| pixel.x > 0.1);
        assert!(pixels.contains(&found), "{topology:?} cover {found} pixels");
    }
}

#[test]
fn each_map_changes_its_own_value() {
    let mut studio = Studio::ahead();
    let emitting = Material { emissive: [0.5; 3], ..Material::default() };
    studio.show(mapped(square(), emitting, Map::Emissive, sharp(), TEXELS));
    assert_quarters(&mut studio, [RED, GREEN, BLUE, GREY].map(|color| color * 0.5));

    let mut studio = studio.under(WHITE);
    let dark = Material { color: [0.2, 0.2, 0.2, 1.0], roughness: 1.0, ior: 1.0, ..Material::default() };
    studio.show(mapped(square(), dark, Map::Occlusion, sharp(), TEXELS));
    assert_quarters(&mut studio, [WHITE * 0.2, BLACK, BLACK, WHITE * 0.16]);

    // Under a sun from the side, only the texel that is polished metal scatters nothing.
    let mut studio = studio.under(BLACK);
    studio.set(1, sun(1.0, DVec3::new(1.0, 0.0, -1.0)));
    let metal = Material { metallic: 1.0, roughness: 1.0, ..Material::default() };
    studio.show(mapped(square(), metal, Map::Finish, sharp(), TEXELS));
    assert_eq!(QUARTERS.map(|place| studio.at(place).x > 0.3), [true, true, false, true]);
}

#[test]
fn a_normal_map_leans_right_with_red_and_up_with_green_even_in_a_mirror() {
    let leaning = [[218, 128, 218, 255], [37, 128, 218, 255], [128, 218, 218, 255], [128, 37, 218, 255]];
    let mut studio = Studio::ahead();
    for tangents in [vec![], vec![[1.0, 0.0, 0.0, 1.0]; 4]] {
        studio.show(mapped(Mesh { tangents, ..square() }, Material::default(), Map::Normal, sharp(), leaning));
        let brightest = |studio: &mut Studio, from: DVec3| {
            studio.set(1, sun(0.9, DVec3::NEG_Z - from));
            let picture = studio.picture();
            (0..4).max_by(|&a, &b| picture.at(QUARTERS[a]).x.total_cmp(&picture.at(QUARTERS[b]).x)).unwrap()
        };
        let sides = [DVec3::X, DVec3::NEG_X, DVec3::Y, DVec3::NEG_Y];
        assert_eq!(sides.map(|side| brightest(&mut studio, side)), [0, 1, 2, 3]);
        studio.set(0, Drawable { world: DAffine3::from_scale(DVec3::new(-1.0, 1.0, 1.0)), ..placed(ASSET, "") });
        assert_eq!(sides.map(|side| brightest(&mut studio, side)), [0, 1, 3, 2]);
    }
}

#[test]
fn a_mask_cuts_holes_in_the_surface_and_in_its_shadow() {
    let mut studio = Studio::ahead().under(BLUE * 0.25);
    let masked = Material { alpha: Alpha::Mask(0.5), ..unlit(WHITE) };
    studio.show(mapped(square(), masked, Map::Color, sharp(), TEXELS));
    assert_quarters(&mut studio, [RED, GREEN, BLUE, BLUE * 0.25]);

    studio.set(1, sun(1.0, DVec3::new(2.5, 0.0, -1.0)));
    studio.set(2, shape(Shape::Box, [0.0, 0.0, -1.5], DVec3::new(20.0, 20.0, 1.0), WHITE));
    assert_eq!(QUARTERS.map(|[x, y, _]| studio.at([x + 2.5, y, -1.0]).x > 0.2), [false, false, false, true]);
}

#[test]
fn blended_surfaces_go_from_far_to_near_whichever_came_first() {
    let mut studio = Studio::ahead();
    let pane = Material { alpha: Alpha::Blend, color: [1.0, 1.0, 1.0, 0.5], ..unlit(WHITE) };
    studio.load(ASSET, model(square(), pane));
    for [near, far] in [[1, 2], [2, 1]] {
        for (number, z, tint) in [(near, 1.0, RED), (far, -1.0, BLUE)] {
            let material = Some(Box::new(MaterialBinding { tint, ..MaterialBinding::default() }));
            studio.set(
                number,
                Drawable { world: DAffine3::from_translation(DVec3::Z * z), material, ..placed(ASSET, "") },
            );
        }
        assert_near(studio.at(MIDDLE), RED * 0.5 + BLUE * 0.25);
    }
}

#[test]
fn a_back_face_shows_only_if_its_material_or_its_entity_is_two_sided() {
    let mut studio = Studio::looking(DVec3::Z);
    studio.set(1, sun(0.8, DVec3::Z));
    let matt = Material { roughness: 1.0, ..Material::default() };
    studio.show(model(square(), matt.clone()));
    assert_near(studio.at(MIDDLE), BLACK);
    studio.set(0, Drawable { options: Some(RenderOptions { two_sided: true, shadows: true }), ..placed(ASSET, "") });
    assert_near(studio.at(MIDDLE), WHITE * 0.8);
    studio.show(model(square(), Material { double_sided: true, ..matt }));
    assert_near(studio.at(MIDDLE), WHITE * 0.8);
}

#[test]
fn case_24_a_mirrored_box_is_lit_and_shadowed_like_a_plain_one() {
    let mut studio = Studio::looking(Viewpoint::DEFAULT_DIRECTION);
    studio.shot.environment.sky = Sky::default();
    studio.set(0, floor(10.0));
    let plain = cube([0.0, 0.5, 0.0], RED);
    studio.set(1, plain.clone());
    let expected = studio.picture();
    assert!(expected.count(|pixel| pixel.x > 5.0 * pixel.y) > 500);
    for axis in DVec3::AXES {
        studio.set(1, Drawable { world: plain.world * DAffine3::from_scale(1.0 - 2.0 * axis), ..plain.clone() });
        assert!(studio.picture().differences(&expected) < 10);
    }
}

#[test]
fn the_index_of_refraction_and_a_coat_set_how_much_black_reflects() {
    let black = Material { color: [0.0, 0.0, 0.0, 1.0], roughness: 0.1, ..Material::default() };
    let mut studio = Studio::ahead().under(WHITE * 3.0);
    for (ior, clearcoat, reflectance) in [(1.0, 0.0, 0.0), (1.5, 0.0, 0.04), (3.0, 0.0, 0.25), (1.0, 1.0, 0.04)] {
        studio.show(model(square(), Material { ior, clearcoat, ..black.clone() }));
        assert_near(studio.at(MIDDLE), WHITE * 3.0 * reflectance);
    }
}

#[test]
fn glass_tints_what_is_behind_it_and_blurs_it_when_rough() {
    for quality in [Quality::Medium, Quality::High] {
        let mut studio = Studio::ahead();
        studio.finish().quality = quality;
        studio.set(1, glowing([0.0, 0.0, -2.0], 0.6, WHITE));
        let glass = Material { color: [0.0, 1.0, 0.0, 1.0], transmission: 1.0, roughness: 0.0, ..Material::default() };
        studio.show(model(square(), glass.clone()));
        assert_near(studio.at(MIDDLE), GREEN * 0.96);
        assert_near(studio.at([0.35, 0.0, 0.0]), BLACK);
        studio.show(model(square(), Material { roughness: 0.6, ..glass }));
        assert!(studio.at(MIDDLE).y < 0.7 && studio.at([0.35, 0.0, 0.0]).y > 0.04);
    }
}

#[test]
fn a_material_asset_follows_its_edits_and_shows_a_checker_for_an_absent_image() {
    const IMAGE: AssetId = AssetId([2; 8]);
    let mut studio = Studio::ahead();
    let material = Some(Box::new(MaterialBinding { material: Some(ASSET), ..MaterialBinding::default() }));
    studio.set(0, Drawable { material, ..shape(Shape::Box, MIDDLE, DVec3::splat(2.0), RED) });
    let paint = schema::Material { color: GREEN, unlit: true, ..schema::Material::default() };
    studio.load(ASSET, Cooked::Material(Arc::new(paint)));
    assert_near(studio.at(MIDDLE), GREEN);

    studio.load(ASSET, Cooked::Material(Arc::new(schema::Material { color: WHITE, color_map: Some(IMAGE), ..paint })));
    assert!(studio.picture().count_of(RED + BLUE) > 500);
    studio.load(IMAGE, Image::from_bytes(1, 1, vec![0, 0, 255, 255]));
    assert_near(studio.at(MIDDLE), BLUE);
}

#[test]
fn a_grid_rules_a_surface_by_the_worlds_metres() {
    let mut studio = Studio::ahead();
    studio.shot.shading = weft_format::Shading::Unlit;
    studio.load(ASSET, Cooked::Material(Arc::new(schema::Material { color: WHITE, grid: 1.0, ..Default::default() })));
    let binding = MaterialBinding { material: Some(ASSET), ..MaterialBinding::default() };
    let wall = RenderShape { size: DVec3::new(5.3, 3.7, 0.2), color: WHITE, ..RenderShape::default() };
    let world = DAffine3::from_translation(DVec3::new(0.37, 0.0, -0.1));
    studio.set(1, Drawable { world, shape: Some(wall), material: Some(Box::new(binding)), ..Drawable::default() });
    let picture = studio.picture();
    let [line, square] = [[0.004, 0.4, 0.0], [0.4, 0.4, 0.0]].map(|point| picture.at(point).x);
    assert!(line < square - 0.1, "{line} on a line, and {square} between two");
}
