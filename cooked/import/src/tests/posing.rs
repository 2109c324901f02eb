//! Where a model's vertices are while it is animated.

use glam::{DAffine3, DVec3};
use weft_format::{Deformation, Model, ModelNode, NodePose};

#[track_caller]
pub(super) fn node<'a>(model: &'a Model, name: &str) -> &'a ModelNode {
    model.nodes.iter().find(|node| node.name == name).unwrap()
}

/// Each node's name, after those of its ancestors.
pub(super) fn paths(model: &Model) -> Vec<String> {
    let mut paths: Vec<String> = Vec::new();
    for node in &model.nodes {
        paths.push(node.parent.map_or(node.name.clone(), |parent| format!("{}/{}", paths[parent], node.name)));
    }
    paths
}

/// That the vertices of a node are at these points and no others: at a time of the first clip, or else at rest.
#[track_caller]
pub(super) fn assert_posed(model: &Model, name: &str, time: Option<f32>, expected: &[[f64; 3]]) {
    let expected: Vec<DVec3> = expected.iter().copied().map(DVec3::from).collect();
    let found = points(&time.map_or_else(|| model.clone(), |time| posed(model, time)), name);
    let covers = |all: &[DVec3], some: &[DVec3]| some.iter().all(|it| all.iter().any(|one| one.distance(*it) < 1e-2));
    assert!(covers(&found, &expected) && covers(&expected, &found), "{name} at {time:?}: {found:.4?}");
}

fn posed(model: &Model, time: f32) -> Model {
    let pose = |(node, pose): (&ModelNode, NodePose)| ModelNode {
        transform: pose.matrix(),
        weights: pose.weights,
        ..node.clone()
    };
    Model { nodes: model.nodes.iter().zip(model.clips[0].pose(model, time)).map(pose).collect(), ..model.clone() }
}

fn points(model: &Model, name: &str) -> Vec<DVec3> {
    let index = model.nodes.iter().position(|node| node.name == name).unwrap();
    let (node, matrices) = (&model.nodes[index], model.matrices());
    let joints = node.skin.iter().flat_map(|&skin| &model.skins[skin].joints);
    let joints = joints.map(|joint| (matrices[joint.node] * joint.inverse_bind).as_affine3a()).collect();
    let deformation = Deformation { weights: node.weights.clone(), joints };
    let matrix = if node.skin.is_some() { DAffine3::IDENTITY } else { matrices[index] };
    let positions = node.meshes.iter().flat_map(|&mesh| model.meshes[mesh].deformed(&deformation).positions);
    positions.map(|position| matrix.transform_point3(position.as_dvec3())).collect()
}
