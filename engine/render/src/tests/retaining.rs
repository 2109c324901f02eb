use std::collections::BTreeMap;

use weft_format::Level;

use super::*;
use crate::RenderError;

#[test]
fn a_scene_that_was_patched_looks_like_one_that_was_given_whole() {
    let (mut patched, mut random) = (Studio::ahead().under(WHITE), fastrand::Rng::with_seed(1));
    let mut scene = BTreeMap::new();
    for _ in 0..6 {
        for _ in 0..400 {
            let number = random.u16(..600);
            // Some are out of sight, and no two are at one depth.
            let center = [random.f64() * 16.0 - 8.0, random.f64() * 8.0 - 4.0, f64::from(number) / -100.0];
            let kind = [Shape::Box, Shape::Cylinder][random.usize(..2)];
            let drawable = shape(kind, center, DVec3::new(0.4, 0.4, 0.005), [RED, GREEN, BLUE][random.usize(..3)]);
            let drawable = (random.u8(..4) > 0).then_some(drawable);
            scene.insert(number, drawable.clone());
            patched.set(number, drawable);
        }
        let mut whole = Studio::ahead().under(WHITE);
        scene.iter().for_each(|(&number, drawable)| whole.set(number, drawable.clone()));
        assert!(patched.picture() == whole.picture() && whole.picture().count_of(RED) > 500);
    }
    scene.keys().for_each(|&number| patched.set(number, None));
    assert_eq!(patched.picture().count_of(WHITE), 200 * 150);
}

#[test]
fn what_is_out_of_sight_is_not_drawn() {
    let mut studio = Studio::ahead();
    (0..4000).for_each(|number| studio.set(number, glowing([f64::from(number) - 2000.0, 0.0, 0.0], 0.5, RED)));
    let picture = studio.picture();
    (-3..=3).for_each(|x| assert_near(picture.at([f64::from(x), 0.0, 0.25]), RED));
    let boxes = studio.renderer.painter.triangles(&studio.shot) / 12;
    assert!((7..200).contains(&boxes), "{boxes}");
}

#[test]
fn a_coarser_level_is_drawn_once_its_error_is_under_a_pixel() {
    let half = Level { error: 0.05, indices: vec![0, 1, 2] };
    let mut studio = Studio::ahead();
    studio.load(ASSET, model(Mesh { levels: vec![half], ..square() }, unlit(RED)));
    for (z, scale, is_whole) in [(0.0, 1.0, true), (-10.0, 1.0, false), (-10.0, 3.0, true)] {
        let world = DAffine3::from_translation(DVec3::Z * z) * DAffine3::from_scale(DVec3::splat(scale));
        studio.set(0, Drawable { world, ..placed(ASSET, "") });
        assert_eq!([[0.5, -0.5, z], [-0.5, 0.5, z]].map(|place| studio.at(place).x > 0.5), [true, is_whole]);
    }
}

#[test]
fn a_stand_in_shows_while_there_is_no_model() {
    let is_pink = |pixel: DVec3| pixel.x > 0.5 && pixel.y < 0.2 && pixel.z > 0.3;
    let mut studio = Studio::ahead().under(WHITE);
    studio.set(0, placed(ASSET, ""));
    assert!(studio.picture().count(is_pink) > 100);

    for color in [GREEN, BLUE] {
        studio.load(ASSET, model(square(), unlit(color)));
        assert_near(studio.at([0.0, 0.5, 0.0]), color);
    }
    studio.renderer.update(&Loaded::default(), &[]);
    assert!(studio.picture().count(is_pink) > 100);
}

#[test]
fn a_lost_device_is_replaced_and_the_picture_is_the_same() {
    let gpu = Gpu::headless().unwrap();
    let mut studio = Studio { renderer: Renderer::new(&gpu), ..Studio::looking(Viewpoint::DEFAULT_DIRECTION) };
    studio.shot.environment.sky = Sky::default();
    studio.show(model(square(), unlit(RED)));
    studio.set(1, floor(10.0));
    let before = studio.picture();
    gpu.device.destroy();
    assert!(studio.picture() == before && gpu.is_lost());

    // A change that comes while there is no device is kept too.
    studio.renderer.painter.gpu.device.destroy();
    studio.load(ASSET, model(square(), unlit(GREEN)));
    assert_near(studio.at([0.0, 0.5, 0.0]), GREEN);
}

#[test]
fn an_impossible_size_or_place_does_no_harm() {
    let mut studio = Studio::ahead().under(BLUE);
    for size in [[0, 10], [10, u32::MAX]] {
        assert!(matches!(studio.renderer.render(&Shot { size, ..studio.shot.clone() }), Err(RenderError::Size { .. })));
    }
    *studio.finish() = Finish { tone_mapping: ToneMapping::None, ..Finish::default() };
    studio.set(1, cube([f64::NAN, 0.0, 0.0], RED));
    studio.set(2, cube([1e300, 0.0, 0.0], RED));
    studio.set(3, shape(Shape::Sphere, MIDDLE, DVec3::ZERO, RED));
    studio.set(4, sun(1.0, DVec3::NEG_Y));
    assert_eq!(studio.renderer.render(&Shot { size: [1, 1], ..studio.shot.clone() }).unwrap().rgba.len(), 4);
    assert_near(studio.at(MIDDLE), BLUE);
    assert!(studio.picture().frame.png().unwrap().starts_with(b"\x89PNG"));
}
