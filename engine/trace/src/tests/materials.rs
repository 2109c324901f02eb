use glam::{Affine2, Vec2};
use weft_format::{Alpha, Map, TextureUse, Wrap, schema::MaterialBinding};

use super::*;

/// A square with one texel as a map.
fn mapped(material: Material, map: Map, texel: [u8; 4]) -> Model {
    model(square(), material.with_texture(map, TextureUse::default()), vec![Image::from_bytes(1, 1, texel.into())])
}

/// Red on the left, and clear green on the right.
fn halves() -> Image {
    Image::from_bytes(2, 1, vec![255, 0, 0, 255, 0, 255, 0, 0])
}

#[test]
fn colour_is_the_product_of_factor_vertices_map_and_tint() {
    let mut model = mapped(matt(Vec3::new(0.5, 1.0, 1.0)), Map::Color, [255, 255, 188, 255]);
    model.meshes[0].colors = vec![[1.0, 0.25, 1.0, 1.0]; 4];
    let mut studio = Studio::new(Vec3::ONE);
    let binding = MaterialBinding { tint: DVec3::splat(0.5), ..MaterialBinding::default() };
    studio.add_model(model, DAffine3::IDENTITY).material = Some(Box::new(binding));
    assert_near(studio.ground(0.0, 0.0), Vec3::new(0.25, 0.125, 0.25));
}

#[test]
fn textures_wrap_filter_move_and_choose_their_uvs() {
    let moved = |by: f32, wrap| TextureUse {
        transform: Affine2::from_translation(Vec2::X * by),
        wrap: [wrap; 2],
        ..TextureUse::default()
    };
    let cases = [
        (moved(0.0, Wrap::Repeat), RED),
        (moved(0.125, Wrap::Repeat), RED.lerp(GREEN, 0.25)),
        (TextureUse { nearest: true, ..moved(0.125, Wrap::Repeat) }, RED),
        (moved(-0.5, Wrap::Repeat), GREEN),
        (moved(1.0, Wrap::Mirror), GREEN),
        (moved(1.5, Wrap::Mirror), RED),
        (moved(2.0, Wrap::Clamp), GREEN),
        (TextureUse { second_uvs: true, ..TextureUse::default() }, GREEN),
    ];
    for (usage, expected) in cases {
        let (mut studio, mesh) = (Studio::dark(), Mesh { second_uvs: vec![[0.75, 0.5]; 4], ..square() });
        studio.add_model(
            model(mesh, unlit(Vec3::ONE).with_texture(Map::Color, usage), vec![halves()]),
            DAffine3::IDENTITY,
        );
        assert_near(studio.ground(-0.25, 0.0), expected);
    }
}

#[test]
fn a_mask_cuts_holes() {
    let material =
        Material { alpha: Alpha::Mask(0.5), ..unlit(Vec3::ONE) }.with_texture(Map::Color, TextureUse::default());
    let mut studio = Studio::new(BLUE);
    studio.add_model(model(square(), material, vec![halves()]), DAffine3::IDENTITY);
    assert_near(studio.ground(-0.25, 0.0), RED);
    assert_near(studio.ground(0.25, 0.0), BLUE);
}

#[test]
fn a_blend_shows_a_surface_that_coincides_with_it() {
    let mut studio = Studio::new(BLUE);
    studio.add_sheet(Material { alpha: Alpha::Blend, color: [1.0, 0.0, 0.0, 0.25], ..unlit(RED) }, 1.0, 0.0);
    studio.add_sheet(unlit(GREEN), 1.0, 0.0);
    assert_near(studio.ground(0.1, 0.2), GREEN.lerp(RED, 0.25));
}

#[test]
fn glass_reflects_by_its_index_and_tints_the_rest() {
    let mut studio = Studio::new(BLUE);
    studio.add_sheet(
        Material { transmission: 1.0, roughness: 0.0, ior: 3.0, ..matt(Vec3::new(1.0, 0.5, 0.0)) },
        1.0,
        0.0,
    );
    studio.add_sheet(unlit(RED + GREEN), 1.0, -1.0);
    assert_near(studio.ground(0.0, 0.0), Vec3::new(0.75, 0.375, 0.25));
}

#[test]
fn each_map_is_read_from_its_own_channel() {
    let black = matt(Vec3::ZERO);
    let polished = Material { roughness: 0.0, ..matt(Vec3::ONE) };
    let coated = Material { clearcoat: 1.0, ..black.clone() };
    let cases = [
        (Material { emissive: [2.0; 3], ..black }, Map::Emissive, [255, 0, 0, 0], RED * 2.0),
        (Material { metallic: 1.0, ..matt(Vec3::ONE) }, Map::Finish, [255, 0, 255, 255], Vec3::ONE),
        (Material { transmission: 1.0, ..polished.clone() }, Map::Transmission, [255, 0, 0, 0], GREEN),
        (Material { transmission: 1.0, ..polished }, Map::Transmission, [0, 255, 255, 255], Vec3::ONE * 0.2394),
        (coated.clone(), Map::Clearcoat, [0, 255, 255, 255], Vec3::ZERO),
        (
            Material { clearcoat_roughness: 1.0, ..coated.clone() },
            Map::ClearcoatRoughness,
            [255, 0, 255, 255],
            Vec3::splat(0.04),
        ),
        (coated, Map::ClearcoatNormal, [176, 128, 245, 255], Vec3::ZERO),
    ];
    for (material, map, texel, expected) in cases {
        // A mirror sees only the white square above, which is 0.2394 of what a matt surface sees.
        let mut studio = Studio::dark();
        studio.add_sheet(Material { double_sided: true, ..unlit(Vec3::ONE) }, 1.0, 1.0);
        studio.add_sheet(unlit(GREEN), 1.0, -1.0);
        studio.add_model(mapped(material, map, texel), DAffine3::IDENTITY);
        let seen = mean(&studio.picture(peering(DVec3::ZERO, DVec3::NEG_Y, 0.5), 4, 1024));
        assert_near(seen, expected);
    }
}

#[test]
fn a_binding_replaces_emission_and_its_map() {
    let mut studio = Studio::dark();
    let model = mapped(Material { emissive: [1.0; 3], ..matt(Vec3::ONE) }, Map::Emissive, [255, 0, 0, 255]);
    studio.add_model(model, DAffine3::IDENTITY).material =
        Some(Box::new(MaterialBinding { emissive: DVec3::Z, ..MaterialBinding::default() }));
    assert_near(studio.ground(0.0, 0.0), BLUE);
}

#[test]
fn a_glowing_room_sums_its_bounces() {
    let mut studio = Studio::dark();
    let glowing = Material { emissive: [1.0; 3], double_sided: true, ..matt(Vec3::new(0.0, 0.5, 0.75)) };
    studio.add_mesh(Primitive::Box.mesh().clone(), glowing, DAffine3::IDENTITY);
    assert_near(mean(&studio.picture(peering(DVec3::ZERO, DVec3::X, 0.1), 8, 256)), Vec3::new(1.0, 2.0, 4.0));
}

#[test]
fn a_normal_maps_red_points_right_and_its_green_up_the_image() {
    // The normal leans to (0.48, 0.6, 0.64), and the top of the image is at -Z.
    let leaning = Image::from_light(1, 1, [glam::Vec4::new(0.74, 0.8, 0.82, 1.0)]);
    let material = matt(Vec3::ONE).with_texture(Map::Normal, TextureUse::default());
    for tangents in [Vec::new(), vec![[1.0, 0.0, 0.0, 1.0]; 4]] {
        for mirror in [1.0, -1.0] {
            let model = model(Mesh { tangents: tangents.clone(), ..square() }, material.clone(), vec![leaning.clone()]);
            let mut studio = Studio::dark();
            studio.add_model(model, DAffine3::from_scale(DVec3::new(mirror, 1.0, 1.0)));
            studio.add_lamp(LightKind::Directional, DVec3::new(0.48 * mirror, 0.64, -0.6));
            assert_near(studio.ground(0.0, 0.0), Vec3::ONE);
        }
    }
}
