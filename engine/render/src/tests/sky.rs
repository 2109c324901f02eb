use glam::Vec4;
use weft_format::schema::Fog;

use super::*;

fn ball(metallic: f64, roughness: f64) -> Drawable {
    let material = Some(Box::new(MaterialBinding { metallic, roughness, ..MaterialBinding::default() }));
    Drawable { material, ..shape(Shape::Sphere, MIDDLE, DVec3::splat(4.0), WHITE) }
}

#[test]
fn a_white_ball_of_any_finish_vanishes_in_a_white_furnace() {
    let mut studio = Studio::ahead().under(WHITE * 0.5);
    for (metallic, roughness) in [0.0, 0.5, 1.0].into_iter().flat_map(|it| [(it, 0.0), (it, 0.4), (it, 1.0)]) {
        studio.set(0, ball(metallic, roughness));
        let astray = studio.picture().count(|pixel| !pixel.abs_diff_eq(WHITE * 0.5, 0.015));
        assert_eq!(astray, 0, "at metallic {metallic} and roughness {roughness}");
    }
    studio.set(0, cube(MIDDLE, WHITE * 0.5));
    assert_near(studio.at(MIDDLE), WHITE * 0.26);
}

#[test]
fn a_gradient_shows_behind_the_scene_and_lights_it() {
    let mut studio = Studio::ahead();
    studio.shot.environment.sky = Sky { zenith: BLUE, horizon: GREEN, ground: RED, ..Sky::default() };
    studio.set(1, sun(0.0, DVec3::NEG_Y));
    let sky = studio.shot.environment.sky;
    for height in [-2.0, 2.0] {
        let expected = sky.gradient(Vec3::new(0.0, height, -6.0).normalize().y).as_dvec3();
        assert_near(studio.at([0.0, height.into(), 0.0]), expected);
    }
    studio.set(0, ball(0.0, 1.0));
    let [top, bottom] = [1.7, -1.7].map(|y| studio.at([0.0, y, 1.05]));
    assert!(top.max_position() == 2 && bottom.max_position() == 0, "{top} and {bottom}");
}

#[test]
fn a_panorama_shows_turns_reflects_and_lights() {
    // Red where x is negative and blue where it is positive, and brighter than a byte can hold.
    let texel =
        |index: u32| if index % 64 < 32 { Vec4::new(4.0, 0.0, 0.0, 1.0) } else { Vec4::new(0.0, 0.0, 4.0, 1.0) };
    let mut studio = Studio::ahead();
    studio.load(ASSET, Image::from_light(64, 32, (0..64 * 32).map(texel)));
    let sky = Sky { kind: SkyKind::Image, image: Some(ASSET), intensity: 0.2, ..Sky::default() };
    for (rotation, left, right) in [(0.0, RED, BLUE), (180.0, BLUE, RED)] {
        studio.shot.environment.sky = Sky { rotation, ..sky };
        studio.set(0, ball(1.0, 0.0));
        let picture = studio.picture();
        for (x, z, color) in [(-3.0, 0.0, left), (3.0, 0.0, right), (-0.8, 1.83, left), (0.8, 1.83, right)] {
            assert_near(picture.at([x, 0.0, z]), color * 0.8);
        }
        studio.set(0, ball(0.0, 1.0));
        assert_near(studio.at([0.0, 0.0, 2.0]), (RED + BLUE) * 0.4);
        assert!(studio.at([-1.5, 0.0, 1.32]).dot(left) > 0.6);
    }

    studio.set(0, None);
    assert_near(studio.at([-0.8, 0.0, 0.0]), BLUE * 0.8);
    studio.shot.environment.sky.blur = 1.0;
    assert!(studio.at([-0.8, 0.0, 0.0]).x > 0.2);
}

#[test]
fn fog_hides_by_distance_and_thins_with_height() {
    let mut studio = Studio::ahead();
    let fog = Fog { color: BLUE, density: 0.1, height: 2.0 };
    studio.shot.environment.fog = Some(fog);
    let (eye, mut hidden) = (studio.shot.viewpoint.position().as_vec3(), Vec::new());
    for [x, y, z] in [[0.0, 0.0, 2.0], [0.0, 0.0, -6.0], [0.0, 4.0, -6.0]] {
        studio.set(0, glowing([x, y, z - 0.5], 1.0, RED));
        let (direction, distance) = (DVec3::new(x, y, z).as_vec3() - eye).normalize_and_length();
        let opacity = f64::from(fog.opacity(eye, direction, distance));
        assert_near(studio.at([x, y, z]), RED.lerp(BLUE, opacity));
        hidden.push(opacity);
    }
    assert!(hidden[1] > hidden[0] + 0.2 && hidden[1] > hidden[2] + 0.2, "{hidden:?}");
}
