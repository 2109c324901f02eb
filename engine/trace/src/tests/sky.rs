use std::f32::consts::PI;

use glam::{Vec2, Vec4};
use weft_format::schema::Fog;

use super::*;

fn looking(studio: &Studio, direction: DVec3) -> Vec3 {
    studio.seen(peering(DVec3::ZERO, direction, 1.0))
}

#[test]
fn the_gradient_comes_with_a_sun() {
    let mut studio = Studio { environment: Environment::default(), ..Studio::dark() };
    let sky = studio.environment.sky;
    assert_near(looking(&studio, DVec3::NEG_Y), sky.ground.as_vec3());
    assert!(looking(&studio, DVec3::new(-0.35, 0.8, 0.5)).x > 1.0, "the sun shows in the sky");
    studio.environment.sky.intensity = 0.0;
    studio.add_sheet(matt(RED), 1.0, 0.0);
    assert_near(studio.ground(0.0, 0.0), RED * 0.795);
}

#[test]
fn a_panorama_has_its_middle_ahead_and_turns_and_blurs() {
    // Above the horizon, red is ahead and half green is to the right.
    let texel = |index: u32| match (index % 64, index / 64) {
        (28..36, 0..16) => [255, 0, 0, 255],
        (44..52, 0..16) => [0, 188, 0, 255],
        _ => [0, 0, 255, 255],
    };
    let mut studio = Studio::dark();
    studio.set_panorama(Image::from_bytes(64, 32, (0..64 * 32).flat_map(texel).collect()));
    studio.environment.sky.intensity = 2.0;
    let ahead = DVec3::new(0.0, 1.0, -1.0);
    assert_near(looking(&studio, ahead), RED * 2.0);
    assert_near(looking(&studio, DVec3::new(1.0, 1.0, 0.0)), GREEN);
    assert_near(looking(&studio, DVec3::new(0.0, -1.0, -1.0)), BLUE * 2.0);
    studio.environment.sky.rotation = 90.0;
    assert_near(looking(&studio, ahead), GREEN);
    studio.environment.sky.blur = 1.0;
    assert!(looking(&studio, ahead).z > 0.5);
}

#[test]
fn a_small_sun_in_a_panorama_converges_in_few_samples_even_through_glass() {
    let (width, height, sun, level) = (1024, 512, (301, 100), 50_000.0);
    let texel = |index: u32| Vec4::splat(if (index % width, index / width) == sun { level } else { 0.0 });
    let mut studio = Studio::dark();
    studio.set_panorama(Image::from_light(width, height, (0..width * height).map(texel)));
    studio.add_sheet(matt(Vec3::ONE), 1.0, 0.0);
    studio.add_sheet(Material { transmission: 1.0, ..matt(RED) }, 100.0, 1.0);
    let tilt = Vec2::from_angle(PI * (sun.1 as f32 + 0.5) / height as f32);
    let expected = level * 2.0 * PI * tilt.y * tilt.x / (width * height) as f32;
    let picture = studio.picture(peering(DVec3::ZERO, DVec3::NEG_Y, 0.5), 8, 64);
    assert_near(mean(&picture), RED * expected);
    assert!(pixels(&picture).all(|pixel| (pixel.x / expected - 1.0).abs() < 0.4));
}

#[test]
fn fog_hides_by_distance_and_only_from_the_eye() {
    let mut studio = Studio::new(RED);
    studio.environment.fog = Some(Fog { color: DVec3::Z, density: 0.1, height: 1e6 });
    studio.add_sheet(matt(Vec3::ONE), 1.0, 0.0);
    studio.add_sheet(Material { transmission: 1.0, ..matt(Vec3::ONE) }, 1.0, 4.0);
    assert_near(studio.seen(peering(DVec3::ZERO, DVec3::NEG_Y, 10.0)), BLUE.lerp(RED, (-1.0_f32).exp()));
    assert_near(studio.seen(peering(DVec3::Y, DVec3::X, 1.0)), BLUE);
}
