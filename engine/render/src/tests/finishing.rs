use super::*;

#[test]
fn each_step_of_exposure_doubles_the_light() {
    let mut studio = Studio::ahead().under(WHITE * 0.2);
    for (exposure, expected) in [(-1.0, 0.1), (2.0, 0.8)] {
        studio.finish().exposure = exposure;
        assert_near(studio.at(MIDDLE), WHITE * expected);
    }
}

#[test]
fn each_tone_curve_keeps_highlights_apart_and_leaves_unlit_colours_alone() {
    let mut studio = Studio::ahead();
    studio.show(model(square(), unlit(DVec3::new(0.9, 0.5, 0.1))));
    let mut curves = Vec::new();
    for curve in [ToneMapping::Neutral, ToneMapping::Filmic, ToneMapping::Agx] {
        studio.finish().tone_mapping = curve;
        let shown = [0.18, 1.0, 2.0, 4.0].map(|light| {
            studio.shot.environment.sky = even_sky(WHITE * light);
            studio.at([2.5, 0.0, 0.0]).y
        });
        assert!(shown.is_sorted_by(|a, b| a < b) && (0.12..0.24).contains(&shown[0]), "{curve:?}: {shown:?}");
        assert!(!curves.contains(&shown));
        curves.push(shown);
        assert_near(studio.at(MIDDLE), DVec3::new(0.9, 0.5, 0.1));
    }
}

#[test]
fn only_what_is_brighter_than_white_blooms() {
    let mut studio = Studio::ahead();
    let mut halo = |light: f64, bloom, quality| {
        *studio.finish() = Finish { bloom, quality, ..*studio.finish() };
        studio.set(0, glowing(MIDDLE, 1.0, GREEN * light));
        studio.at([0.8, 0.0, 0.5]).y
    };
    assert!(halo(20.0, 1.0, Quality::Medium) > 0.1);
    let others = [halo(0.7, 1.0, Quality::Medium), halo(20.0, 0.0, Quality::Medium), halo(20.0, 1.0, Quality::Low)];
    assert!(others.iter().all(|&halo| halo < 0.01), "{others:?}");
}

#[test]
fn occlusion_darkens_a_crease_and_not_the_open_floor() {
    for quality in [Quality::Medium, Quality::High] {
        let mut studio = Studio::looking(DVec3::new(0.0, -1.0, -1.0)).under(WHITE);
        studio.finish().quality = quality;
        studio.set(0, shape(Shape::Plane, MIDDLE, DVec3::splat(30.0), WHITE * 0.4));
        studio.set(1, shape(Shape::Box, [0.0, 1.0, -1.0], DVec3::splat(2.0), WHITE * 0.4));
        let (crease, open) = ([0.0, 0.0, 0.08], [0.0, 0.0, 1.5]);
        let before = studio.picture();
        studio.finish().occlusion = 1.0;
        let after = studio.picture();
        assert_near(after.at(open), before.at(open));
        assert!(after.at(crease).x < 0.85 * before.at(crease).x, "{quality:?}: {}", after.at(crease));
    }
}

#[test]
fn every_quality_smooths_a_slanted_edge() {
    let mut studio = Studio::ahead();
    studio.load(ASSET, model(square(), unlit(WHITE)));
    studio.set(0, Drawable { world: DAffine3::from_rotation_z(0.2), ..placed(ASSET, "") });
    for quality in [Quality::Low, Quality::Medium, Quality::High] {
        studio.finish().quality = quality;
        let between = studio.picture().count(|pixel| (0.03..0.9).contains(&pixel.x));
        assert!((120..520).contains(&between), "{quality:?} has {between} grey pixels");
    }
}
