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

// TEMPORARY
#[test]
#[ignore]
fn judge() {
    for line in std::fs::read_to_string("/tmp/rigs/judge.txt").unwrap().lines() {
        let (file, json) = line.split_once(' ').unwrap();
        let cooked = match crate::Sources::gather(file.as_ref()).and_then(|it| super::fixture::cook(&it)) {
            Ok(it) => it,
            Err(error) => {
                println!("{error}");
                continue;
            }
        };
        let model = &cooked.model;
        println!(
            "{file} {:?} {:?}",
            cooked.warnings,
            model
                .clips
                .iter()
                .map(|it| (&it.name, it.duration(), it.channels.iter().map(|it| it.times.len()).collect::<Vec<_>>()))
                .collect::<Vec<_>>()
        );
        for (path, node) in paths(model).iter().zip(&model.nodes).take(9) {
            println!("  {path} {:.3?} {:?}", node.transform.to_scale_rotation_translation(), node.weights);
        }
        let Ok(text) = std::fs::read_to_string(json) else {
            println!("{:?}", super::fixture::measure(model));
            continue;
        };
        let expected: std::collections::BTreeMap<String, Vec<DVec3>> = serde_json::from_str(&text).unwrap();
        for (time, expected) in expected {
            let time: f32 = time.parse().unwrap();
            let model = if time == 0.0 || model.clips.is_empty() { model.clone() } else { posed(model, time) };
            let found: Vec<DVec3> = model.nodes.iter().flat_map(|it| points(&model, &it.name)).collect();
            let far = |all: &[DVec3], some: &[DVec3]| {
                some.iter()
                    .step_by(1 + some.len() / 500)
                    .map(|it| all.iter().map(|one| one.distance(*it)).fold(f64::MAX, f64::min))
                    .fold(0.0, f64::max)
            };
            println!("  error at {time}: {:.1e} {:.1e}", far(&found, &expected), far(&expected, &found));
        }
    }
}
