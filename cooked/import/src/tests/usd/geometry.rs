use glam::Vec3;
use weft_format::{Alpha, Mesh};

use super::{assert_box, assert_drawn, assert_warns, import};

const RED: [f32; 4] = [1.0, 0.0, 0.0, 1.0];
const BLUE: [f32; 4] = [0.0, 0.0, 1.0, 1.0];

/// Two triangles that make a square.
fn halves(properties: &str) -> String {
    format!(
        r#"def Mesh "Halves" {{
            point3f[] points = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]
            int[] faceVertexCounts = [3, 3]
            int[] faceVertexIndices = [0, 1, 2, 0, 2, 3]
            {properties}
        }}"#
    )
}

fn at_corners<T: Copy>(mesh: &Mesh, values: &[T]) -> Vec<T> {
    mesh.indices.iter().map(|&index| values[index as usize]).collect()
}

#[test]
fn a_concave_face_is_covered_exactly_from_its_front() {
    for (orientation, front) in [("rightHanded", Vec3::Z), ("leftHanded", Vec3::NEG_Z)] {
        let cooked = import(&format!(
            r#"def Mesh "Corner" {{
                point3f[] points = [(2, 1, 0), (1, 1, 0), (1, 2, 0), (0, 2, 0), (0, 0, 0), (1, 0, 0), (2, 0, 0)]
                int[] faceVertexCounts = [7]
                int[] faceVertexIndices = [0, 1, 2, 3, 4, 5, 6]
                uniform token orientation = "{orientation}"
            }}"#
        ));
        let mesh = &cooked.model.meshes[0];
        let areas: Vec<f32> = mesh.triangles().map(|[a, b, c]| 0.5 * (b - a).cross(c - a).dot(front)).collect();
        assert_eq!((areas.len(), areas.iter().sum::<f32>()), (5, 3.0));
        assert!(areas.iter().all(|&area| area >= 0.0), "{areas:?}");
        assert!(mesh.normals.iter().all(|normal| normal.abs_diff_eq(front, 1e-6)));
    }
}

#[test]
fn every_interpolation_reaches_its_corners() {
    for (interpolation, indices, expected) in [
        ("constant", "[1]", [BLUE; 6]),
        ("uniform", "[0, 1]", [RED, RED, RED, BLUE, BLUE, BLUE]),
        ("vertex", "[0, 1, 1, 0]", [RED, BLUE, BLUE, RED, BLUE, RED]),
        ("varying", "[0, 1, 1, 0]", [RED, BLUE, BLUE, RED, BLUE, RED]),
        ("faceVarying", "[0, 0, 1, 1, 0, 0]", [RED, RED, BLUE, BLUE, RED, RED]),
    ] {
        let cooked = import(&halves(&format!(
            r#"color3f[] primvars:displayColor = [(1, 0, 0), (0, 0, 1)] (interpolation = "{interpolation}")
            int[] primvars:displayColor:indices = {indices}"#
        )));
        let mesh = &cooked.model.meshes[0];
        assert_eq!(at_corners(mesh, &mesh.colors), expected, "{interpolation}");
    }
}

#[test]
fn normals_uvs_holes_and_sides_are_kept() {
    let cooked = import(&halves(
        r#"normal3f[] normals = [(0, 2, 0), (2, 0, 0)] (interpolation = "uniform")
        texCoord2f[] primvars:st = [(0, 0), (1, 0), (1, 1), (0, 0.75)] (interpolation = "vertex")
        int[] holeIndices = [0]
        uniform bool doubleSided = 1"#,
    ));
    let mesh = &cooked.model.meshes[0];
    assert_eq!(mesh.normals, [Vec3::X; 3]);
    assert_eq!(at_corners(mesh, &mesh.uvs), [[0.0, 1.0], [1.0, 0.0], [0.0, 0.25]]);
    assert!(cooked.model.materials[0].double_sided);
}

#[test]
fn constant_primvars_are_inherited() {
    let cooked = import(
        r#"def Xform "Group" {
            color3f[] primvars:displayColor = [(1, 0, 0)]
            float[] primvars:displayOpacity = [0.5]
            def Mesh "Square" { $SQUARE }
            def Cube "Cube" {}
        }"#,
    );
    assert!(cooked.model.meshes.iter().all(|mesh| mesh.colors[0] == [1.0, 0.0, 0.0, 0.5]));
    assert_eq!(cooked.model.materials[0].alpha, Alpha::Blend);
}

#[test]
fn arrays_that_disagree_are_left_out_by_name() {
    let short = halves(r#"color3f[] primvars:displayColor = [(1, 0, 0)] (interpolation = "vertex")"#);
    let broken = r#"def Mesh "Broken" { int[] faceVertexCounts = [3]; int[] faceVertexIndices = [0, 1, -2] }"#;
    let cooked = import(&format!("{short}\n{broken}"));
    assert_drawn(&cooked, 2, [0.0; 3], [1.0, 1.0, 0.0]);
    assert_warns(&cooked, "primvars:displayColor of /Halves");
    assert_warns(&cooked, "the mesh /Broken");
}

#[test]
fn shapes_have_their_sizes_and_fallbacks() {
    let cases: [(&str, &str, [f64; 3]); 7] = [
        ("Cube", "", [1.0; 3]),
        ("Sphere", "double radius = 3", [3.0; 3]),
        ("Cylinder", "double height = 6", [1.0, 1.0, 3.0]),
        ("Cone", r#"double height = 6; uniform token axis = "X""#, [3.0, 1.0, 1.0]),
        ("Capsule", "", [0.5, 0.5, 1.0]),
        ("Plane", "double width = 4", [2.0, 1.0, 0.0]),
        ("Plane", r#"double width = 4; uniform token axis = "Y""#, [2.0, 0.0, 1.0]),
    ];
    for (schema, properties, max) in cases {
        assert_box(&import(&format!(r#"def {schema} "Shape" {{ {properties} }}"#)), max.map(|side| -side), max);
    }
}
