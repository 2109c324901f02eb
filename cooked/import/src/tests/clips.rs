use std::f64::consts::FRAC_PI_8;

use glam::{DQuat, DVec3};
use serde_json::json;
use weft_format::NodePose;

use super::fixture::{BYTE, Fixture, SIGNED_SHORT, assert_refused};

fn pose(fixture: &Fixture, time: f32) -> NodePose {
    let model = fixture.cooked().model;
    model.clips[0].pose(&model, time).swap_remove(0)
}

/// A node that moves along X.
fn sliding(interpolation: &str, values: &[f32]) -> Fixture {
    let mut fixture = Fixture::triangle();
    let output = fixture.floats("VEC3", &values.iter().map(|&x| [x, 0.0, 0.0]).collect::<Vec<_>>());
    fixture.animate("translation", interpolation, output);
    fixture
}

#[test]
fn each_interpolation_gives_the_values_of_the_specification() {
    // A quarter of the way, the Hermite weights are 27/32 and 5/32 for the values, and 9/64 and -3/64 for the
    // tangents, which count for the 2 seconds between the keys.
    let cubic = 27.0 / 32.0 * 2.0 + 5.0 / 32.0 * 10.0 + 2.0 * (9.0 / 64.0 * 4.0 - 3.0 / 64.0 * -8.0);
    let cases = [
        (sliding("STEP", &[2.0, 10.0]), 2.0),
        (sliding("LINEAR", &[2.0, 10.0]), 4.0),
        (sliding("CUBICSPLINE", &[99.0, 2.0, 4.0, -8.0, 10.0, 99.0]), cubic),
    ];
    for (fixture, between) in cases {
        let found = [0.0, 1.0, 1.5, 3.0, 9.0].map(|time| pose(&fixture, time).translation.x);
        assert_eq!(found, [2.0, 2.0, between, 10.0, 10.0]);
        let clip = &fixture.cooked().model.clips[0];
        assert_eq!((clip.name.as_str(), clip.duration()), ("Clip 1", 3.0));
    }
}

#[test]
fn a_quantised_rotation_turns_evenly_and_the_short_way() {
    let mut fixture = Fixture::triangle();
    let keys = [[0, 0, 0, i16::MAX], [0, 0, -23170, -23170]];
    let bytes: Vec<u8> = keys.into_iter().flatten().flat_map(i16::to_le_bytes).collect();
    let output = fixture.accessor("VEC4", SIGNED_SHORT, 2, &bytes);
    fixture.json["accessors"][1]["normalized"] = json!(true);
    fixture.animate("rotation", "LINEAR", output);
    assert!(pose(&fixture, 1.5).rotation.angle_between(DQuat::from_rotation_z(FRAC_PI_8)) < 1e-3);
}

#[test]
fn weights_have_a_number_for_each_morph() {
    let mut fixture = Fixture::triangle();
    fixture.primitive()["targets"] = json!([{ "POSITION": 0 }, { "POSITION": 0 }]);
    let output = fixture.accessor("SCALAR", BYTE, 4, &[0, 255, 255, 0]);
    fixture.json["accessors"][1]["normalized"] = json!(true);
    fixture.animate("weights", "LINEAR", output);
    assert_eq!(pose(&fixture, 1.5).weights, [0.25, 0.75]);
}

#[test]
fn a_turning_node_stays_mirrored_on_its_own_axis() {
    let mut fixture = Fixture::triangle();
    fixture.json["nodes"][0]["scale"] = json!([1, -2, 1]);
    let output = fixture.floats("VEC4", &[[0.0, 0.0, 0.0, 1.0]; 2]);
    fixture.animate("rotation", "LINEAR", output);
    assert_eq!(pose(&fixture, 2.0).matrix().transform_point3(DVec3::ONE), DVec3::new(1.0, -2.0, 1.0));
}

#[test]
fn a_channel_of_a_node_outside_the_scene_is_left_out() {
    let mut fixture = sliding("LINEAR", &[2.0, 10.0]);
    fixture.json["nodes"] = json!([{}, { "mesh": 0 }]);
    fixture.json["scenes"][0]["nodes"] = json!([1]);
    assert_eq!(fixture.cooked().model.clips[0].channels, []);
}

#[test]
fn a_fault_in_an_animation_is_named() {
    let cases = [
        ("/animations/0/channels/0/sampler", json!(7), "animation sampler 7, which is out of range"),
        ("/animations/0/channels/0/target/node", json!(7), "node 7, which is out of range"),
        ("/animations/0/channels/0/target/path", json!("rotation"), "accessor 1 has the wrong type"),
        ("/animations/0/samplers/0/output", json!(7), "accessor 7, which is out of range"),
        ("/animations/0/samplers/0/interpolation", json!("CUBICSPLINE"), "has 2 values, and its keys need 6"),
        ("/accessors/2/count", json!(0), "in the animation \"Clip 1\", the times in accessor 2 are missing"),
        ("/accessors/2/count", json!(u32::MAX), "more than its data holds"),
        ("/bufferViews/2/byteOffset", json!(36), "out of order"),
    ];
    for (pointer, value, cause) in cases {
        let mut fixture = sliding("LINEAR", &[2.0, 10.0]);
        *fixture.json.pointer_mut(pointer).unwrap() = value;
        assert_refused(fixture.glb(), cause);
    }
}
