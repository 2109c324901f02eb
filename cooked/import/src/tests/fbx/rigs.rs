use glam::{DAffine3, DVec3, Vec3};
use weft_format::Model;

use super::{Y_UP, Z_UP_IN_CENTIMETRES, fbx, import, model, node};
use crate::tests::posing::{self, assert_posed, paths};

const TICKS_PER_SECOND: i64 = 46_186_158_000;

/// Objects and their links, added to the square.
#[derive(Default)]
struct Rig {
    objects: String,
    links: String,
}

impl Rig {
    /// Bone 3 at the origin, with bone 4 100 along X. Points 1 and 2 follow them, and point 1 has a blend shape.
    fn leg() -> Self {
        let mut rig = Self::default();
        rig.add(&node(2, &[("Lcl Translation", "0,0,10")]), "");
        rig.add(&node(3, &[]), r#""OO",3,0"#);
        rig.add(&node(4, &[("Lcl Translation", "100,0,0")]), r#""OO",4,3"#);
        rig.add(r#"Deformer: 10, "Deformer::", "Skin" {}"#, r#""OO",10,1"#);
        rig.cluster(3, &[2.0], &[0.5], 0);
        rig.cluster(4, &[1.0, 2.0], &[1.0, 0.5], 100);
        rig.blend(&[100.0]);
        rig.shape(22, "Full", [100.0, 0.0, 0.0]);
        rig
    }

    fn add(&mut self, object: &str, links: &str) {
        self.objects += &format!("{object}\n");
        self.links.extend(links.split_terminator(';').map(|link| format!("C: {link}\n")));
    }

    fn cluster(&mut self, bone: u64, points: &[f64], weights: &[f64], x: i32) {
        let matrix = |x: i32| [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, 0, 1];
        let inside = array("Indexes", points)
            + &array("Weights", weights)
            + &array("Transform", &matrix(-x))
            + &array("TransformLink", &matrix(x));
        let id = 10 + bone;
        let cluster = format!("Deformer: {id}, \"SubDeformer::\", \"Cluster\" {{\n{inside}}}");
        self.add(&cluster, &format!(r#""OO",{id},10;"OO",{bone},{id}"#));
    }

    /// Channel 21, at 50 in a hundred.
    fn blend(&mut self, stops: &[f64]) {
        self.add(r#"Deformer: 20, "Deformer::", "BlendShape" {}"#, r#""OO",20,1"#);
        let inside = format!("DeformPercent: 50\n{}", array("FullWeights", stops));
        self.add(&format!("Deformer: 21, \"SubDeformer::Toe\", \"BlendShapeChannel\" {{\n{inside}}}"), r#""OO",21,20"#);
    }

    /// It moves point 1.
    fn shape(&mut self, id: u64, name: &str, offset: [f64; 3]) {
        let inside = array("Indexes", &[1]) + &array("Vertices", &offset);
        self.add(
            &format!("Geometry: {id}, \"Geometry::{name}\", \"Shape\" {{\n{inside}}}"),
            &format!(r#""OO",{id},21"#),
        );
    }

    /// From 1 to 3 seconds. Its layer has the next id.
    fn stack(&mut self, id: u64, name: &str) {
        let time = |name: &str, seconds: i64| {
            format!("P: \"{name}\", \"KTime\", \"Time\", \"\",{}\n", seconds * TICKS_PER_SECOND)
        };
        let range = time("LocalStart", 1) + &time("LocalStop", 3);
        self.add(&format!("AnimationStack: {id}, \"AnimStack::{name}\", \"\" {{\nProperties70: {{\n{range}}}\n}}"), "");
        self.add(
            &format!(r#"AnimationLayer: {}, "AnimLayer::", "" {{}}"#, id + 1),
            &format!(r#""OO",{},{id}"#, id + 1),
        );
    }

    /// A straight line between two keys, each of seconds and a value.
    fn curve(&mut self, layer: u64, (target, property, part): (u64, &str, &str), keys: [(i64, f64); 2]) {
        const LINEAR: u32 = 4;
        let (holder, curve) = (1000 + self.objects.len(), 1001 + self.objects.len());
        let links = format!(r#""OO",{holder},{layer};"OP",{holder},{target}, "{property}""#);
        self.add(&format!(r#"AnimationCurveNode: {holder}, "AnimCurveNode::", "" {{}}"#), &links);
        let inside = array("KeyTime", &keys.map(|(seconds, _)| seconds * TICKS_PER_SECOND))
            + &array("KeyValueFloat", &keys.map(|(_, value)| value))
            + &array("KeyAttrFlags", &[LINEAR])
            + &array("KeyAttrDataFloat", &[0; 4])
            + &array("KeyAttrRefCount", &[2]);
        let link = format!(r#""OP",{curve},{holder}, "d|{part}""#);
        self.add(&format!("AnimationCurve: {curve}, \"AnimCurve::\", \"\" {{\n{inside}}}"), &link);
    }

    fn model(&self, settings: &str) -> Model {
        let cooked = import(&[("Rig.fbx", fbx(settings, &self.objects, &self.links).as_bytes())]).unwrap();
        assert!(cooked.warnings.is_empty(), "{:?}", cooked.warnings);
        cooked.model
    }
}

fn array(name: &str, numbers: &[impl ToString]) -> String {
    let texts: Vec<String> = numbers.iter().map(ToString::to_string).collect();
    format!("{name}: *{} {{\na: {}\n}}\n", numbers.len(), texts.join(","))
}

#[test]
fn a_skin_rests_in_the_files_pose_and_points_without_weight_follow_their_node() {
    let leg = Rig::leg().model(Z_UP_IN_CENTIMETRES);
    assert_eq!(paths(&leg), ["Node2", "Node3", "Node3/Node4"]);
    assert_eq!((leg.meshes[0].morphs[0].name.as_str(), leg.nodes[0].weights.as_slice()), ("Toe", [0.5].as_slice()));
    assert_posed(&leg, "Node2", None, &[[0.0, 0.1, 0.0], [1.5, 0.0, 0.0], [1.0, 0.0, -1.0], [0.0, 0.1, -1.0]]);
    // Only the top nodes take the change of units and axes.
    assert_eq!(posing::node(&leg, "Node4").transform, DAffine3::from_translation(DVec3::X * 100.0));
}

#[test]
fn each_stack_that_moves_something_is_a_clip_of_its_own_range() {
    let mut rig = Rig::leg();
    for (id, name) in [(30, "Kick"), (40, "Empty"), (50, "Slide")] {
        rig.stack(id, name);
    }
    rig.curve(31, (3, "Lcl Translation", "Z"), [(0, 0.0), (4, 400.0)]);
    rig.curve(31, (4, "Lcl Rotation", "Z"), [(1, 0.0), (3, 90.0)]);
    rig.curve(31, (21, "DeformPercent", "DeformPercent"), [(1, 0.0), (3, 100.0)]);
    rig.curve(51, (3, "Lcl Translation", "X"), [(1, 0.0), (2, 100.0)]);
    let leg = rig.model(Z_UP_IN_CENTIMETRES);
    let clips: Vec<(&str, f32)> = leg.clips.iter().map(|clip| (clip.name.as_str(), clip.duration())).collect();
    assert_eq!(clips, [("Kick", 2.0), ("Slide", 2.0)]);
    let (first, last) = ([0.0, 0.1, 0.0], [0.0, 0.1, -1.0]);
    assert_posed(&leg, "Node2", Some(1.0), &[first, [1.354, 2.0, -0.354], [0.646, 2.0, -0.854], last]);
    assert_posed(&leg, "Node2", Some(2.0), &[first, [1.0, 3.0, -1.0], [0.5, 3.0, -0.5], last]);
}

#[test]
fn a_blend_shape_passes_through_its_in_betweens_and_takes_the_geometric_transform() {
    let mut rig = Rig::default();
    rig.add(&node(2, &[("GeometricScaling", "1,1,2")]), "");
    rig.blend(&[25.0, 100.0]);
    rig.shape(22, "Quarter", [0.0, 0.0, 3.0]);
    rig.shape(23, "Full", [6.0, 0.0, 0.0]);
    rig.stack(30, "Curl");
    rig.curve(31, (21, "DeformPercent", "DeformPercent"), [(1, 0.0), (3, 100.0)]);
    let toe = rig.model(Y_UP);
    for (time, point) in [(None, [102.0, 0.0, 4.0]), (Some(0.25), [100.0, 0.0, 3.0]), (Some(0.5), [100.0, 0.0, 6.0])] {
        assert_posed(&toe, "Node2", time, &[[0.0; 3], point, [100.0, 100.0, 0.0], [0.0, 100.0, 0.0]]);
    }
}

#[test]
fn a_child_that_ignores_its_parents_scale_does_so_while_that_is_animated() {
    let mut rig = Rig::default();
    rig.add(&node(2, &[("Lcl Scaling", "2,2,2")]), "");
    let child = node(3, &[("Lcl Translation", "0,0,1")]);
    rig.add(&child.replace("P: ", "P: \"InheritType\", \"enum\", \"\", \"\",2\nP: "), r#""OO",3,2;"OO",1,3"#);
    let square = |z: f64| [[0.0, 0.0, z], [100.0, 0.0, z], [100.0, 100.0, z], [0.0, 100.0, z]];
    let still = rig.model(Y_UP);
    assert_eq!(paths(&still), ["Node2", "Node2/Node3"]);
    assert_posed(&still, "Node3", None, &square(2.0));

    rig.stack(30, "Grow");
    rig.curve(31, (2, "Lcl Scaling", "Z"), [(1, 2.0), (3, 6.0)]);
    assert_posed(&rig.model(Y_UP), "Node3", Some(2.0), &square(6.0));
}

#[test]
fn a_mirrored_mesh_keeps_its_front() {
    let left_handed = [("Up", 1, 1), ("Front", 2, 1), ("Coord", 0, -1)].map(|(name, axis, sign)| {
        format!("\nP: \"{name}Axis\", \"int\", \"\", \"\",{axis}\nP: \"{name}AxisSign\", \"int\", \"\", \"\",{sign}")
    });
    let left_handed = Y_UP.to_owned() + &left_handed.concat();
    for text in [fbx(&left_handed, &node(2, &[]), ""), fbx(Y_UP, &node(2, &[("GeometricScaling", "-1,1,1")]), "")] {
        let square = model("Square.fbx", &text);
        assert_posed(&square, "Node2", None, &[[0.0; 3], [-100.0, 0.0, 0.0], [-100.0, 100.0, 0.0], [0.0, 100.0, 0.0]]);
        assert_eq!(square.nodes[0].transform, DAffine3::IDENTITY);
        let mesh = &square.meshes[0];
        assert!(mesh.triangles().all(|[first, second, third]| (second - first).cross(third - first).z > 0.0));
        assert_eq!(mesh.normals, [Vec3::Z; 4]);
    }
}
