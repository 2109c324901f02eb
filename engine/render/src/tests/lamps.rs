use weft_format::schema::RenderOptions;

use super::*;

fn over_a_floor() -> Studio {
    let mut studio = Studio::looking(DVec3::new(0.0, -1.0, -0.01));
    studio.set(0, floor(20.0));
    studio
}

#[test]
fn a_sun_lights_by_the_cosine_and_a_bare_floor_does_not_shadow_itself() {
    let mut studio = over_a_floor();
    for (direction, cosine) in [(DVec3::NEG_Y, 1.0), (DVec3::new(3_f64.sqrt(), -1.0, 0.0), 0.5)] {
        studio.set(1, sun(0.8, direction));
        assert_eq!(studio.picture().count(|pixel| !pixel.abs_diff_eq(WHITE * 0.8 * cosine, 0.04)), 0);
    }
}

#[test]
fn a_point_light_falls_off_with_the_square_and_ends_at_its_range() {
    let mut studio = over_a_floor();
    let light = Light { color: GREEN, intensity: 0.8, range: 100.0, ..Light::default() };
    for height in [1.0, 2.0] {
        studio.set(1, lamp(light, [0.0, height, 0.0], DVec3::X));
        assert_near(studio.at(MIDDLE), GREEN * 0.8 / (height * height));
    }
    studio.set(1, lamp(Light { range: 1.9, ..light }, [0.0, 2.0, 0.0], DVec3::X));
    assert_eq!(studio.picture().count(|pixel| pixel.y > 0.01), 0);
}

#[test]
fn a_spot_lights_its_cone_and_casts_a_shadow() {
    let mut studio = over_a_floor();
    let light = Light { kind: LightKind::Spot, intensity: 12.0, range: 100.0, angle: 25.0, ..Light::default() };
    studio.set(1, lamp(light, [0.0, 4.0, 0.0], DVec3::NEG_Y));
    assert_near(studio.at(MIDDLE), WHITE * 0.75);
    assert_near(studio.at([2.2, 0.0, 0.0]), BLACK);

    let (shaded, beside) = ([1.0, 0.0, 0.0], [-1.0, 0.0, 0.0]);
    studio.set(2, shape(Shape::Box, [0.25, 3.0, 0.0], DVec3::splat(0.1), RED));
    assert_near(studio.at(shaded), BLACK);
    assert!(studio.at(beside).y > 0.6);
    studio.set(1, lamp(Light { shadows: false, ..light }, [0.0, 4.0, 0.0], DVec3::NEG_Y));
    assert!(studio.at(shaded).y > 0.6);
}

#[test]
fn dozens_of_lights_shine_at_once() {
    let mut studio = over_a_floor();
    let spot = |number: u16| [f64::from(number % 10) * 0.6 - 2.7, 0.0, f64::from(number / 10) * 0.6 - 1.5];
    let color = |number: u16| [RED, GREEN, BLUE][usize::from(number % 3)];
    for number in 0..60 {
        let (light, [x, _, z]) =
            (Light { color: color(number), intensity: 0.05, range: 0.5, ..Light::default() }, spot(number));
        studio.set(number + 1, lamp(light, [x, 0.2, z], DVec3::X));
    }
    let picture = studio.picture();
    (0..60).for_each(|number| assert_near(picture.at(spot(number)), color(number)));
}

#[test]
fn a_shadow_follows_its_caster_unless_that_casts_none() {
    let mut studio = over_a_floor();
    studio.set(1, sun(1.0, DVec3::new(1.0, -1.0, 0.0)));
    let (near, far, sunlit) = ([1.5, 0.0, 0.0], [1.5, 0.0, 1.5], WHITE * 0.5_f64.sqrt());
    studio.set(2, cube([0.0, 1.5, 0.0], RED));
    assert_near(studio.at(near), BLACK);
    assert_near(studio.at(far), sunlit);

    let moved = cube([0.0, 1.5, 1.5], RED);
    studio.set(2, moved.clone());
    assert_near(studio.at(near), sunlit);
    assert_near(studio.at(far), BLACK);

    studio.set(2, Drawable { options: Some(RenderOptions { shadows: false, two_sided: false }), ..moved });
    assert_near(studio.at(far), sunlit);
}

#[test]
fn cascades_show_a_thin_shadow_close_by_and_a_large_one_far_off() {
    for quality in [Quality::Low, Quality::Medium, Quality::High] {
        let mut studio = Studio::looking(DVec3::new(0.0, -0.4, -1.0));
        studio.finish().quality = quality;
        studio.set(0, floor(400.0));
        studio.set(1, sun(1.0, DVec3::NEG_Y));
        // Both are above the picture.
        studio.set(2, shape(Shape::Box, [0.0, 4.0, 1.0], DVec3::new(0.2, 0.1, 2.0), RED));
        studio.set(3, shape(Shape::Box, [10.0, 20.0, -45.0], DVec3::new(10.0, 1.0, 40.0), RED));
        let picture = studio.picture();
        let light = [[0.0, 1.0], [0.3, 1.0], [10.0, -40.0], [-10.0, -40.0]].map(|[x, z]| picture.at([x, 0.0, z]).y);
        assert_eq!(light.map(|light| (light * 2.0).round()), [0.0, 2.0, 0.0, 2.0], "{quality:?}: {light:?}");
    }
}

#[test]
fn a_scene_without_lights_has_a_sun_with_its_gradient_sky() {
    let mut studio = over_a_floor();
    studio.shot.environment.sky = Sky { intensity: 0.0, ..Sky::default() };
    assert!(studio.at(MIDDLE).x > 0.7);
    studio.set(1, sun(0.0, DVec3::NEG_Y));
    assert_near(studio.at(MIDDLE), BLACK);
}

#[test]
fn an_orthographic_view_keeps_sizes_shadows_and_occlusion() {
    let mut studio = over_a_floor().under(WHITE * 0.3);
    studio.shot.viewpoint = Viewpoint { fov: 0.0, height: 6.0, ..studio.shot.viewpoint };
    studio.set(1, glowing([-2.0, 0.5, 0.0], 1.0, RED));
    studio.set(2, glowing([2.0, 4.0, 0.0], 1.0, GREEN));
    studio.set(3, sun(0.5, DVec3::new(0.0, -1.0, 1.0)));
    let picture = studio.picture();
    // A metre is 25 pixels.
    assert!([RED, GREEN].iter().all(|&color| picture.count_of(color).abs_diff(25 * 25) < 60));
    assert_near(picture.at([-2.0, 0.0, 1.0]), WHITE * 0.3);
    assert_near(picture.at([-2.0, 0.0, -1.0]), WHITE * 0.65);
    studio.finish().occlusion = 1.0;
    assert_near(studio.at([0.0, 0.0, -2.0]), WHITE * 0.65);
}
