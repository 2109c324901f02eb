//! A white thing under an even sky cannot be told from the sky.

use glam::Vec4;
use weft_format::{Alpha, Map, TextureUse};

use super::*;

/// The sphere just fills the picture.
fn view() -> Viewpoint {
    Viewpoint { fov: 0.1, ..Viewpoint::looking_at(DVec3::ZERO, Viewpoint::DEFAULT_DIRECTION, 10.0) }
}

#[track_caller]
fn assert_vanishes(mut studio: Studio, model: Model, sky: f32) {
    let material = model.materials[0].clone();
    studio.add_model(model, DAffine3::IDENTITY);
    let picture = studio.picture(view(), 8, 128);
    // In rings, so that a loss at the rim cannot hide behind a gain in the middle.
    for ring in 1..4 {
        let is_in_ring = |index: &i32| (2 * (index % 8) - 7).abs().max((2 * (index / 8) - 7).abs()).max(3) / 2 == ring;
        let levels: Vec<f32> =
            (0..).zip(pixels(&picture)).filter(|(index, _)| is_in_ring(index)).map(|(_, it)| it.x).collect();
        let level = levels.iter().sum::<f32>() / levels.len() as f32 / sky;
        assert!((level - 1.0).abs() < 0.015, "ring {ring} shows {level} of the sky with {material:?}");
    }
}

#[test]
fn every_finish_keeps_its_energy() {
    for roughness in [0.0, 0.2, 0.5, 0.8, 1.0] {
        for (metallic, transmission) in [(0.0, 0.0), (0.5, 0.0), (1.0, 0.0), (0.0, 0.5), (0.0, 1.0)] {
            for (clearcoat, clearcoat_roughness) in [(0.0, 0.0), (1.0, 0.0), (1.0, 0.7)] {
                let coated = Material { clearcoat, clearcoat_roughness, ..Material::default() };
                let material = Material { roughness, metallic, transmission, ..coated };
                assert_vanishes(Studio::new(Vec3::ONE), model(sphere(), material, Vec::new()), 1.0);
            }
        }
    }
}

#[test]
fn light_that_bounces_inside_survives_the_clamp_and_the_roulette() {
    let glass = Material { transmission: 0.5, ior: 2.4, double_sided: true, ..Material::default() };
    let veil = Material { color: [1.0, 1.0, 1.0, 0.5], alpha: Alpha::Blend, double_sided: true, ..Material::default() };
    for material in [glass, veil] {
        assert_vanishes(Studio::new(Vec3::splat(500.0)), model(sphere(), material, Vec::new()), 500.0);
    }
}

#[test]
fn a_leaning_normal_map_loses_nothing() {
    let material = Material { metallic: 0.5, ..Material::default() }.with_texture(Map::Normal, TextureUse::default());
    let leaning = Image::from_bytes(1, 1, vec![230, 128, 200, 255]);
    assert_vanishes(Studio::new(Vec3::ONE), model(sphere(), material, vec![leaning]), 1.0);
}

#[test]
fn sampling_a_panorama_counts_no_light_twice() {
    // Red is even, and green draws the samples to one side.
    let mut studio = Studio::dark();
    let texel = |index: u32| Vec4::new(1.0, if index % 16 < 8 { 3.0 } else { 0.0 }, 0.0, 1.0);
    studio.set_panorama(Image::from_light(16, 8, (0..16 * 8).map(texel)));
    for (roughness, transmission) in [(0.6, 0.0), (0.0, 1.0), (0.6, 0.7)] {
        let material = Material { roughness, transmission, double_sided: true, ..Material::default() };
        assert_vanishes(studio.clone(), model(sphere(), material, Vec::new()), 1.0);
    }
}
