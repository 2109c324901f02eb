//! The expected points are those that Pixar's usd-core gives for the same layers.

use glam::DAffine3;
use weft_format::{Model, Property};

use super::{assert_warns, import, import_files};
use crate::{
    cook::Cooked,
    tests::posing::{assert_posed, node, paths},
};

const ARM: &str = include_str!("arm.usda");
const MILL: &str = include_str!("mill.usda");

#[track_caller]
fn edited(text: &str, from: &str, to: &str) -> Cooked {
    assert!(text.contains(from));
    import_files(&[("Model.usda", text.replace(from, to).into_bytes())])
}

#[track_caller]
fn model(text: &str) -> Model {
    let Cooked { model, warnings } = import_files(&[("Model.usda", text.into())]);
    assert!(warnings.is_empty(), "{warnings:?}");
    model
}

#[test]
fn a_skeleton_rests_as_it_stands_at_the_start_time() {
    let arm = model(ARM);
    let joints = ["Arm/Bones/Shoulder", "Arm/Bones/Shoulder/Elbow", "Arm/Bones/Shoulder/Elbow/Wrist"];
    assert_eq!(paths(&arm), [&["Arm", "Arm/Sleeve", "Arm/Bones"][..], &joints, &["Arm/Ring"]].concat());
    assert_posed(&arm, "Sleeve", None, &[[1.0, 1.5, -1.0], [4.0, 2.0, -1.0], [2.0, 2.562, -2.562]]);
    assert_posed(&arm, "Ring", None, &[[5.0, 1.0, -1.0], [6.0, 1.0, -1.0], [5.0, 1.0, -2.0]]);
    assert_eq!(arm.skins.iter().map(|skin| skin.joints.len()).collect::<Vec<_>>(), [2, 3]);
}

#[test]
fn an_animation_moves_joints_and_blend_shapes() {
    let arm = model(ARM);
    assert_eq!(arm.clips[0].duration(), 2.0);
    assert_eq!(arm.meshes[0].morphs.iter().map(|morph| &morph.name).collect::<Vec<_>>(), ["Puff", "Puff half"]);
    assert_posed(&arm, "Sleeve", Some(0.3), &[[1.0, 1.8, -1.0], [3.945, 2.3, -1.467], [1.841, 3.284, -2.684]]);
    assert_posed(&arm, "Sleeve", Some(1.3), &[[1.0, 2.8, -1.0], [3.045, 3.3, -2.705], [1.259, 3.909, -2.757]]);
    assert_posed(&arm, "Ring", Some(2.0), &[[2.0, 3.0, -4.0], [2.0, 3.0, -5.0], [1.0, 3.0, -4.0]]);
}

#[test]
fn influences_may_be_indexed_and_of_any_interpolation() {
    let expected = model(ARM).meshes[1].influences.clone();
    for (interpolation, indices) in [("uniform", "[1]"), ("varying", "[1, 1, 1]"), ("faceVarying", "[1, 1, 1]")] {
        let indexed = |name: &str, values: &str| {
            format!(
                "{name} = {values} (elementSize = 2; interpolation = \"{interpolation}\")
                int[] primvars:skel:{name}:indices = {indices}"
            )
        };
        let text = ARM
            .replace(r#"jointIndices = [2] (interpolation = "constant")"#, &indexed("jointIndices", "[0, 0, 7, 2]"))
            .replace(r#"jointWeights = [1] (interpolation = "constant")"#, &indexed("jointWeights", "[1, 0, 1, 3]"));
        assert_eq!(model(&text).meshes[1].influences, expected, "{interpolation}");
    }
}

#[test]
fn a_vertex_without_weight_follows_the_skeleton_itself() {
    let arm = edited(ARM, "jointWeights = [1] (", "jointWeights = [0] (").model;
    assert_posed(&arm, "Ring", Some(2.0), &[[3.0, 0.0, -1.0], [3.5, 0.0, -1.0], [3.0, 0.0, -1.5]]);
}

#[test]
fn a_vertex_keeps_its_four_strongest_joints() {
    let cooked = edited(ARM, "0.25, 0, 0, 0, 0.75]", "1, 0.5, 1, 2, 4]");
    assert_eq!(cooked.model.meshes[0].influences[2].weights, [0.5, 0.25, 0.125, 0.125]);
    assert_warns(&cooked, "more than four joints");
}

#[test]
fn parts_of_a_rig_that_disagree_are_left_out_by_name() {
    for (from, to, warning) in [
        (r#"["Shoulder", "Shoulder/Elbow","#, r#"["Shoulder/Elbow", "Shoulder","#, "the skeleton /Arm/Bones"),
        ("matrix4d[] bindTransforms", "matrix4d[] others", "the skeleton /Arm/Bones"),
        ("[(2, 2, 2), (1, 1, 1)]", "[(2, 2, 2)]", "the animation /Arm/Wave"),
        ("30: [1, 1]", "30: [1]", "the animation /Arm/Wave"),
        ("elementSize = 5", "elementSize = 6", "the skin of /Arm/Sleeve"),
        ("pointIndices = [2]", "pointIndices = [1, 2]", "the blend shape /Arm/Sleeve/Shape"),
        (r#"["Puff"]"#, r#"["Puff", "Other"]"#, "the blend shapes of /Arm/Sleeve"),
    ] {
        assert_warns(&edited(ARM, from, to), warning);
    }
}

#[test]
fn sampled_transforms_move_as_usd_moves_them() {
    let mill = model(MILL);
    assert_eq!((paths(&mill), mill.clips[0].duration()), (["Sail", "Late", "Sack"].map(String::from).into(), 2.0));
    assert_posed(&mill, "Sail", Some(0.3), &[[0.655, 0.0, -0.476], [0.036, 0.0, 1.427], [1.606, 0.0, -0.167]]);
    assert_posed(&mill, "Late", Some(0.3), &[[0.0; 3], [2.0, 0.0, 0.0], [0.0, 0.0, -1.0]]);
    assert_posed(&mill, "Late", Some(1.3), &[[0.905, 0.0, 0.294], [-0.714, 0.0, -0.882], [0.317, 0.0, 1.103]]);
    assert_posed(&mill, "Sack", None, &[[0.0; 3]]);
    assert_posed(&mill, "Sack", Some(0.3), &[[0.0, 1.2, 0.0], [0.6, 1.2, 0.0], [0.0, 1.8, 0.0]]);
    assert_posed(&mill, "Sack", Some(1.3), &[[0.0, 4.0, 0.0], [2.6, 4.0, 0.0], [0.0, 6.6, 0.0]]);
}

#[test]
fn a_clip_has_only_the_keys_that_it_needs() {
    let lift = |samples: &str| {
        let ops = r#"uniform token[] xformOpOrder = ["xformOp:translateY"]"#;
        import(&format!("def Cube \"Lift\" {{ double xformOp:translateY.timeSamples = {{ {samples} }}; {ops} }}")).model
    };
    assert!(lift("0: 1, 240: 1").clips.is_empty());
    let [channel] = lift("0: 1, 240: 5, 264: 5, 288: 5").clips.remove(0).channels.try_into().unwrap();
    assert_eq!((channel.property, channel.times), (Property::Translation, vec![0.0, 10.0, 12.0]));
}

#[test]
fn each_instance_of_a_rig_has_its_own_joints_and_keys() {
    let crowd = r#"def PointInstancer "Crowd" {
        rel prototypes = </Arm>
        int[] protoIndices = [0, 0]
        point3f[] positions = [(0, 0, 20), (0, 0, 0)]
        float3[] scales = [(1, 1, 1), (1, 1, 3)]
    }
    over SkelRoot "Arm""#;
    let crowd = edited(ARM, r#"def SkelRoot "Arm""#, crowd).model;
    assert_eq!(crowd.meshes.len(), 2);
    assert_posed(&crowd, "Ring", Some(2.0), &[[2.0, 13.0, -4.0], [2.0, 13.0, -5.0], [1.0, 13.0, -4.0]]);
    assert_posed(&crowd, "Arm Ring", Some(2.0), &[[2.0, 9.0, -4.0], [2.0, 9.0, -5.0], [1.0, 9.0, -4.0]]);
    // Only the instance that would shear its prototype needs a node of its own.
    let instances = paths(&crowd).into_iter().filter(|path| path.matches('/').count() == 1);
    assert_eq!(instances.collect::<Vec<_>>(), ["Crowd/Arm", "Crowd/Instance 1"]);
}

#[test]
fn the_tree_is_the_artists_without_what_holds_nothing() {
    let cooked = import(
        r#"def Xform "Lantern" {
            def Scope "Looks" { def Material "Brass" {} }
            def Scope "Parts" { def Cube "Case" { double size = 4; def Sphere "Knob" {} } }
            def Xform "Hook" {}
            def Xform "Holder" { def SphereLight "Flame" {} }
        }"#,
    );
    let expected = ["Lantern", "Lantern/Parts", "Lantern/Parts/Case", "Lantern/Parts/Case/Knob", "Lantern/Hook"];
    assert_eq!(paths(&cooked.model), expected);
    assert_eq!(node(&cooked.model, "Case").transform, DAffine3::IDENTITY);
    assert_eq!(cooked.model.fixtures[0].name, "Flame");
}

#[test]
fn animation_that_a_clip_cannot_hold_is_named() {
    let cooked = import(r#"def Cube "Blink" { token visibility.timeSamples = { 0: "inherited", 9: "invisible" } }"#);
    assert_warns(&cooked, "the animation of the attribute \"visibility\"");
}
