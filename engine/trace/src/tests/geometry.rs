use std::sync::Arc;

use weft_format::{
    Influence, Joint, Pose, Skin, Topology,
    schema::{RenderOptions, RenderShape},
};

use super::*;

#[test]
fn the_eye_sees_through_the_back_of_a_one_sided_surface_even_if_mirrored() {
    for (scale, two_sided, expected) in [
        ([1.0, 1.0, 1.0], false, RED),
        ([-1.0, 1.0, 1.0], false, RED),
        ([1.0, -1.0, 1.0], false, BLUE),
        ([1.0, -1.0, 1.0], true, RED),
    ] {
        let mut studio = Studio::new(BLUE);
        let drawable = studio.add_mesh(square(), unlit(RED), DAffine3::from_scale(scale.into()));
        drawable.options = Some(RenderOptions { shadows: true, two_sided });
        assert_near(studio.ground(0.0, 0.0), expected);
    }
}

#[test]
fn near_and_far_are_planes() {
    let mut studio = Studio::new(BLUE);
    studio.add_sheet(unlit(RED), 100.0, 0.0);
    let view = Viewpoint::looking_at(DVec3::ZERO, DVec3::NEG_Y, 1.0);
    assert_near(studio.seen(Viewpoint { near: 0.99, far: 1.01, ..view }), RED);
    assert_near(studio.seen(Viewpoint { near: 1.01, ..view }), BLUE);
    assert_near(studio.seen(Viewpoint { far: 0.99, ..view }), BLUE);
}

#[test]
fn a_surface_never_shades_itself_at_any_scale_or_distance_or_when_flat() {
    let turn = DAffine3::from_axis_angle(DVec3::new(1.0, 2.0, 3.0).normalize(), 0.7);
    let up = turn.transform_vector3(DVec3::Y);
    for (size, distance) in [(1e-6, 0.0), (1.0, 0.0), (1e8, 0.0), (1e-3, 1e4), (1.0, 1e9)] {
        for thickness in [1.0, 0.0] {
            let (mut studio, center) = (Studio::new(Vec3::ONE), DVec3::splat(distance));
            let scale = DAffine3::from_scale(DVec3::new(1.0, thickness, 1.0) * size);
            studio.add_mesh(
                Primitive::Box.mesh().clone(),
                matt(RED),
                DAffine3::from_translation(center) * turn * scale,
            );
            studio.add_lamp(LightKind::Directional, up);
            let view = Viewpoint { fov: 0.2, ..Viewpoint::looking_at(center, -up, 3.0 * size) };
            assert_near(studio.seen(view), RED * 2.0);
        }
    }
}

#[test]
fn each_skinned_instance_follows_its_own_joints() {
    let influences = vec![Influence { joints: [0; 4], weights: [1.0, 0.0, 0.0, 0.0] }; 4];
    let mut model = model(Mesh { influences, ..square() }, unlit(RED), Vec::new());
    model.nodes.push(ModelNode { name: "Bone".into(), ..ModelNode::default() });
    model.nodes[0].skin = Some(0);
    model.skins.push(Skin { joints: vec![Joint { node: 1, inverse_bind: DAffine3::IDENTITY }] });
    let mut studio = Studio::new(BLUE);
    let model = Some(MeshAsset { asset: Some(studio.load(model)), node: "Node".into(), skinned: true });
    for x in [-2.0, 2.0] {
        let pose = Some(Arc::new(Pose::from([("Bone".into(), at(x, 0.0, 0.0))])));
        studio.add(Drawable { model: model.clone(), pose, ..Drawable::default() });
    }
    for (x, expected) in [(-2.0, RED), (0.0, BLUE), (2.0, RED)] {
        assert_near(studio.ground(x, 0.0), expected);
    }
}

#[test]
fn what_has_no_area_or_no_place_does_not_show() {
    let mut studio = Studio::new(BLUE);
    assert_near(studio.ground(0.0, 0.0), BLUE);
    for scale in [DVec3::ZERO, DVec3::X, DVec3::NAN, DVec3::INFINITY, DVec3::splat(1e300), DVec3::splat(1e-300)] {
        studio.add_mesh(sphere(), unlit(RED), DAffine3::from_scale(scale));
    }
    for position in [Vec3::ZERO, Vec3::NAN, Vec3::INFINITY] {
        studio.add_mesh(Mesh { positions: vec![position; 4], ..square() }, unlit(RED), DAffine3::IDENTITY);
    }
    for mesh in [Mesh::default(), Mesh { topology: Topology::Lines, ..square() }] {
        studio.add_mesh(mesh, unlit(RED), DAffine3::IDENTITY);
    }
    assert_near(studio.ground(0.0, 0.0), BLUE);

    // One bad corner spoils only its own triangle, and bad normals fall back on the flat one.
    let mut torn = Mesh { normals: vec![Vec3::NAN; 4], ..square() };
    torn.positions[3] = Vec3::NAN;
    studio.add_mesh(torn, matt(Vec3::splat(0.5)), DAffine3::IDENTITY);
    assert_near(studio.ground(0.25, 0.25), BLUE * 0.5);
    assert_near(studio.ground(-0.25, -0.25), BLUE);
}

#[test]
fn a_film_with_no_size_samples_or_viewpoint_is_a_black_pixel() {
    let mut studio = Studio::dark();
    studio.add_sheet(unlit(RED), 1.0, 0.0);
    let nowhere = Viewpoint { world: DAffine3::NAN, ..peering(DVec3::ZERO, DVec3::NEG_Y, 1.0) };
    for samples in [0, 1] {
        assert_eq!(Vec::from_iter(pixels(&studio.picture(nowhere, 0, samples))), [Vec3::ZERO]);
    }
}

#[test]
fn a_heap_of_equal_triangles_is_traced() {
    let mut studio = Studio::new(BLUE);
    studio.add_mesh(Mesh { indices: [0, 1, 2].repeat(100_000), ..square() }, unlit(RED), DAffine3::IDENTITY);
    assert_near(mean(&studio.picture(peering(DVec3::new(0.25, 0.0, 0.25), DVec3::NEG_Y, 1.0), 1, 1)), RED);
}

#[test]
fn neither_threads_nor_order_change_a_byte() {
    let mut studio = Studio { environment: Environment::default(), ..Studio::dark() };
    for index in 0..20 {
        let world = at(f64::from(index % 5) * 0.7, f64::from(index / 5) * 1.2, 0.0);
        let shape = RenderShape { color: DVec3::new(f64::from(index) / 20.0, 0.5, 0.5), ..RenderShape::default() };
        studio.add(Drawable { world, shape: Some(shape), ..Drawable::default() });
    }
    let picture = |studio: &Studio, threads| {
        let view = Viewpoint::looking_at(DVec3::new(1.5, 2.0, 0.0), Viewpoint::DEFAULT_DIRECTION, 7.0);
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| studio.picture(view, 32, 4))
    };
    let first = picture(&studio, 1);
    studio.drawables.reverse();
    assert!(first == picture(&studio, 3));
}
