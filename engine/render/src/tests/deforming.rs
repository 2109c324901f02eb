use std::sync::Arc;

use weft_format::{Influence, Joint, Morph, Pose, Skin};

use super::*;

/// The square, with its left side on one joint and its right side on another.
fn hinged() -> Model {
    let influence = |joint| Influence { joints: [joint, 0, 0, 0], weights: [1.0, 0.0, 0.0, 0.0] };
    let mut model = model(Mesh { influences: [0, 1, 1, 0].map(influence).to_vec(), ..square() }, unlit(RED));
    model.nodes[0].skin = Some(0);
    model.nodes.extend(["Left", "Right"].map(|name| ModelNode { name: name.to_owned(), ..ModelNode::default() }));
    model.skins = vec![Skin { joints: [1, 2].map(|node| Joint { node, inverse_bind: DAffine3::IDENTITY }).to_vec() }];
    model
}

fn posed(origin: DVec3, right: DVec3) -> Drawable {
    let joints = [(Model::ORIGIN, origin), ("Right", right)];
    let pose: Pose = joints.map(|(name, place)| (name.into(), DAffine3::from_translation(place))).into();
    Drawable { pose: Some(Arc::new(pose)), ..placed(ASSET, "Mesh") }
}

#[test]
fn a_skin_follows_its_joints_and_each_instance_has_its_own_pose() {
    let mut studio = Studio::ahead();
    studio.load(ASSET, hinged());
    let (upper, lower) = (DVec3::Y * 1.2, DVec3::Y * -1.2);
    for reach in [0.0, 1.5] {
        studio.set(1, posed(upper, upper + DVec3::X * reach));
        studio.set(2, posed(lower, lower - DVec3::X));
        let picture = studio.picture();
        let covered = [[0.5, 1.2], [2.0, 1.2], [-0.5, -1.2], [0.5, -1.2]].map(|[x, y]| picture.at([x, y, 0.0]).x > 0.5);
        assert_eq!(covered, [true, reach > 0.0, true, false]);
    }
}

#[test]
fn a_skin_that_reaches_into_sight_is_not_culled() {
    let mut studio = Studio::ahead();
    studio.load(ASSET, hinged());
    studio.set(1, posed(DVec3::X * -50.0, DVec3::ZERO));
    assert_near(studio.at(MIDDLE), RED);
}

#[test]
fn morphs_add_by_their_weights_and_shadows_follow() {
    let morph = |offset| Morph { positions: vec![offset; 4], ..Morph::default() };
    let mesh = Mesh { morphs: vec![morph(Vec3::X * -4.0), morph(Vec3::Y * 4.0)], ..square() };
    let mut studio = Studio::ahead();
    studio.set(1, sun(1.0, DVec3::new(2.5, 0.0, -1.0)));
    studio.set(2, shape(Shape::Box, [0.0, 0.0, -1.5], DVec3::new(20.0, 20.0, 1.0), WHITE));
    let mut bent = model(mesh, unlit(RED));
    bent.nodes[0].weights = vec![0.5, 0.25];
    studio.show(bent);
    let picture = studio.picture();
    assert_near(picture.at([-2.8, 1.8, 0.0]), RED);
    assert_near(picture.at([0.5, 1.0, -1.0]), BLACK);
    assert!(picture.at([0.0, -0.5, 0.0]).y > 0.3 && picture.at([2.5, 0.0, -1.0]).y > 0.3);
}
