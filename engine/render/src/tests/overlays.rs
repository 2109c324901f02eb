use std::sync::Arc;

use glam::{Vec2, Vec4};
use weft_format::{OverlayVertex, Shading};

use super::*;

const ORANGE: DVec3 = DVec3::new(1.0, 0.32, 0.01);

#[test]
fn an_outline_goes_round_the_selection_and_a_paler_one_round_what_is_hovered() {
    let mut studio = Studio::ahead();
    studio.set(1, glowing(MIDDLE, 1.0, BLUE));
    let is_warm = |pixel: DVec3| pixel.x > 0.3;
    assert_eq!(studio.picture().count(is_warm), 0);

    studio.shot.overlay.hovered = vec![entity(1)];
    let hovered = studio.picture();
    assert!(hovered.count(is_warm) > 100 && hovered.count_of(ORANGE) == 0);

    studio.shot.overlay.outlined = vec![entity(1), entity(9)];
    assert!(studio.picture().count_of(ORANGE) > 100);
    assert_near(studio.at(MIDDLE), BLUE);
}

#[test]
fn each_teammates_selection_is_outlined_in_their_colour() {
    let mut studio = Studio::ahead();
    studio.set(1, glowing([-1.0, 0.0, 0.0], 1.0, BLUE));
    studio.set(2, glowing([1.0, 0.0, 0.0], 1.0, BLUE));
    studio.shot.overlay.shared = vec![([0, 255, 0], vec![entity(1)]), ([255, 0, 0], vec![entity(2)])];
    let picture = studio.picture();
    assert!(picture.count_of(GREEN) > 60 && picture.count_of(RED) > 60 && picture.count_of(ORANGE) == 0);
}

#[test]
fn the_grid_shows_on_a_floor_and_triangles_cover_it() {
    let mut studio = Studio::looking(Viewpoint::DEFAULT_DIRECTION).under(WHITE * 0.1);
    studio.set(1, floor(10.0));
    let is_reddish = |pixel: DVec3| pixel.x > pixel.y + 0.15;
    assert_eq!(studio.picture().count(is_reddish), 0);
    studio.shot.overlay.grid = true;
    assert!(studio.picture().count(is_reddish) > 100);

    let vertex = |corner: Vec2| OverlayVertex { position: corner.into(), color: [0, 188, 255, 255] };
    studio.shot.overlay.triangles = [Vec2::ZERO, Vec2::X * 2.5, Vec2::Y * 2.5].map(vertex).to_vec();
    assert_eq!(studio.picture().count_of(DVec3::new(0.0, 0.5, 1.0)), 200 * 150);
}

#[test]
fn a_view_shows_colour_normals_or_edges() {
    let mut studio = Studio::ahead();
    studio.show(model(square(), Material { color: [0.0, 0.5, 0.0, 1.0], ..Material::default() }));
    let inside = [0.5, -0.3, 0.0];
    for (shading, expected) in [
        (Shading::Lit, BLACK),
        (Shading::Unlit, GREEN * 0.5),
        (Shading::Normals, DVec3::new(0.214, 0.214, 1.0)),
        (Shading::Wireframe, BLACK),
    ] {
        studio.shot.shading = shading;
        assert_near(studio.at(inside), expected);
    }
    let edges = studio.picture().count(|pixel| pixel.y > 0.08);
    assert!((280..900).contains(&edges), "{edges}");
}

#[test]
fn a_traced_picture_is_exposed_and_outlined_like_any_other() {
    let mut studio = Studio::ahead();
    studio.set(1, glowing(MIDDLE, 1.0, BLUE));
    studio.shot.traced = Some(Arc::new(Image::from_light(1, 1, [Vec4::new(0.0, 2.0, 0.0, 1.0)])));
    studio.finish().exposure = -2.0;
    studio.shot.overlay.outlined = vec![entity(1)];
    assert_near(studio.at(MIDDLE), GREEN * 0.5);
    assert!(studio.picture().count_of(ORANGE) > 100);
}
