use glam::DVec3;
use serde_json::json;
use weft_format::{Bounds, EntityId};
use weft_physics::{WireKind, wireframe};

use crate::support::{Lab, close};

#[track_caller]
fn assert_spans(lab: &Lab, entity: EntityId, kind: WireKind, min: [f64; 3], max: [f64; 3]) {
    let wires = wireframe(&lab.world, &lab.loaded, entity);
    let bounds = Bounds::around(wires.iter().filter(|wire| wire.kind == kind).flat_map(|wire| wire.ends)).unwrap();
    close(bounds.min, min, 0.02);
    close(bounds.max, max, 0.02);
}

#[test]
fn wires_span_each_shape_where_it_collides() {
    for shape in ["box", "sphere", "capsule", "cylinder"] {
        for [x, y, z] in [[2.0, 2.0, 2.0], [2.0, 4.0, 2.0], [1.0, 4.0, 3.0]] {
            let mut lab = Lab::empty();
            let collider = json!({ "shape": shape, "size": [x, y, z], "center": [1, 0, 0] });
            let components = json!({ "Transform": { "scale": [-1, 1, 1] }, "Collider": collider, "RigidBody": {} });
            let entity = lab.add([0.0, 5.0, 0.0], components);
            let (middle, half) = (DVec3::new(-1.0, 5.0, 0.0), DVec3::new(x, y, z) / 2.0);
            assert_spans(&lab, entity, WireKind::Dynamic, (middle - half).into(), (middle + half).into());
        }
    }
}

#[test]
fn a_stretched_sphere_shows_as_three_rings() {
    let mut lab = Lab::empty();
    let egg = lab.add([0.0; 3], json!({ "Collider": { "shape": "sphere", "size": [1, 2, 1] } }));
    assert_eq!(wireframe(&lab.world, &lab.loaded, egg).len(), 3 * 24);
}

#[test]
fn each_holder_shows_its_own_parts_and_joint() {
    let mut lab = Lab::empty();
    let spring = json!({ "kind": "spring", "targetAnchor": [0, 4, 0] });
    let body = lab.add([0.0; 3], json!({ "RigidBody": { "kind": "kinematic" }, "Joint": spring }));
    let drawn = lab.add_under(body, [2.0, 0.0, 0.0], json!({ "RenderShape": {} }));
    let sensor = lab.add_under(body, [-2.0, 0.0, 0.0], json!({ "Collider": { "sensor": true } }));
    assert_spans(&lab, body, WireKind::Kinematic, [1.5, -0.5, -0.5], [2.5, 0.5, 0.5]);
    assert_spans(&lab, body, WireKind::Joint, [-0.15; 3], [0.15, 4.15, 0.15]);
    assert_spans(&lab, sensor, WireKind::Sensor, [-2.5, -0.5, -0.5], [-1.5, 0.5, 0.5]);
    assert_eq!(wireframe(&lab.world, &lab.loaded, drawn), []);
}
