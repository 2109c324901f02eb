use weft_format::{Alpha, schema::RenderOptions};

use super::*;

fn floor() -> Studio {
    let mut studio = Studio::dark();
    studio.add_sheet(matt(Vec3::ONE), 100.0, 0.0);
    studio
}

#[test]
fn a_sun_lights_a_plane_by_its_cosine() {
    for (position, cosine) in [(DVec3::Y, 1.0), (DVec3::new(3.0, 4.0, 0.0), 0.8), (DVec3::NEG_Y, 0.0)] {
        let mut studio = floor();
        studio.add_lamp(LightKind::Directional, position).color = DVec3::new(1.0, 0.5, 0.25);
        assert_near(studio.ground(0.0, 0.0), Vec3::new(1.0, 0.5, 0.25) * cosine);
    }
}

#[test]
fn a_spot_fades_with_distance_and_ends_at_its_cone() {
    let mut studio = floor();
    studio.add_lamp(LightKind::Spot, DVec3::Y * 2.0);
    assert_near(studio.ground(0.0, 0.0), Vec3::splat(0.25));
    assert_near(studio.ground(2.0, 0.0), Vec3::ZERO);
}

#[test]
fn many_lamps_add_up() {
    let (mut studio, mut expected) = (floor(), DVec3::ZERO);
    for index in 0..60 {
        let position = DVec3::new(f64::from(index) / 4.0, 1.0, 0.0);
        let color = DVec3::AXES[index as usize % 3] * if index == 1 { 5.0 } else { 1.0 };
        studio.add_lamp(LightKind::Point, position).color = color;
        expected += color / position.length().powi(3);
    }
    assert_near(studio.ground(0.0, 0.0), expected.as_vec3());
}

#[test]
fn shadows_follow_the_lamp_the_caster_and_its_material() {
    let black = |alpha, opacity| Material { alpha, color: [0.0, 0.0, 0.0, opacity], ..matt(Vec3::ZERO) };
    let cases = [
        (black(Alpha::Opaque, 0.0), true, true, Vec3::ZERO),
        (black(Alpha::Opaque, 1.0), false, true, Vec3::ONE),
        (black(Alpha::Opaque, 1.0), true, false, Vec3::ONE),
        (black(Alpha::Mask(0.5), 0.4), true, true, Vec3::ONE),
        (black(Alpha::Mask(0.5), 0.6), true, true, Vec3::ZERO),
        (black(Alpha::Blend, 0.25), true, true, Vec3::splat(0.75)),
        (Material { transmission: 1.0, ..matt(RED) }, true, true, RED),
    ];
    for (material, lamp_casts, shadows, expected) in cases {
        let mut studio = floor();
        studio.add_lamp(LightKind::Directional, DVec3::Y).shadows = lamp_casts;
        studio.add_sheet(material, 1.0, 1.0).options = Some(RenderOptions { shadows, two_sided: false });
        assert_near(studio.ground(0.0, 0.0), expected);
        assert_near(studio.ground(1.0, 0.0), Vec3::ONE);
    }
}

#[test]
fn a_lit_floor_bleeds_its_colour_onto_a_wall() {
    let mut studio = Studio::dark();
    studio.add_sheet(matt(RED * 0.1), 10_000.0, 0.0);
    let standing = at(0.0, 5.0, 0.0) * DAffine3::from_rotation_x(90_f64.to_radians());
    studio.add_mesh(square(), matt(Vec3::ONE), standing).options =
        Some(RenderOptions { shadows: false, two_sided: false });
    studio.add_lamp(LightKind::Directional, DVec3::new(0.0, 4.0, -3.0)).intensity = 10.0;
    // The sun is behind the wall, and the floor fills half of what the wall sees.
    assert_near(studio.seen(peering(DVec3::Y * 5.0, DVec3::NEG_Z, 1.0)), RED * 0.4);
}

#[test]
fn the_edge_of_a_spheres_shadow_shows_no_facets() {
    let mut studio = Studio::dark();
    studio.add_mesh(sphere(), matt(Vec3::ONE), DAffine3::IDENTITY);
    studio.add_lamp(LightKind::Directional, DVec3::new(1.0, 0.0, 0.07)).intensity = 10.0;
    let shadowed = studio.picture(peering(DVec3::X * -0.015, DVec3::NEG_Z, 3.0), 1, 64);
    studio.drawables[0].1.options = Some(RenderOptions { shadows: false, two_sided: false });
    let unshadowed = studio.picture(peering(DVec3::X * -0.015, DVec3::NEG_Z, 3.0), 1, 64);
    assert!(mean(&unshadowed).x > 0.2);
    assert_near(mean(&shadowed), mean(&unshadowed));
}
