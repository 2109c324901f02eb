use super::{assert_box, assert_drawn, assert_warns, import, import_files, layer, layer_with, square};

/// Case 25 of the merge cases.
#[test]
fn units_and_up_axis_give_the_same_box() {
    let cube = |size: &str, centre: &str| {
        format!(
            r#"def Cube "Cube" {{
                double size = {size}
                double3 xformOp:translate = {centre}
                uniform token[] xformOpOrder = ["xformOp:translate"]
            }}"#
        )
    };
    for text in [
        layer_with(r#"metersPerUnit = 1; upAxis = "Y""#, &cube("1", "(1, 2, 3)")),
        layer_with(r#"metersPerUnit = 0.01; upAxis = "Z""#, &cube("100", "(100, -300, 200)")),
        layer_with("", &cube("100", "(100, 200, 300)")),
    ] {
        assert_drawn(&import_files(&[("Cube.usda", text)]), 12, [0.5, 1.5, 2.5], [1.5, 2.5, 3.5]);
    }
}

#[test]
fn every_arc_brings_in_its_prims() {
    let root = layer_with(
        "metersPerUnit = 1; subLayers = [@Square.usda@]",
        r#"class Mesh "Class" { $SQUARE }
        def "Reference" (references = @Square.usda@) {}
        def "Payload" (payload = @Square.usda@</Model>) {}
        def "Inherit" (inherits = </Class>) {}
        def "Specialize" (specializes = </Class>) {}
        def "Variant" (variants = { string kit = "full" }; variantSets = "kit") {
            variantSet "kit" = {
                "bare" {}
                "full" { def Mesh "Part" { $SQUARE } }
            }
        }"#,
    );
    assert_drawn(&import_files(&[("Model.usda", root), ("Square.usda", square())]), 12, [0.0; 3], [1.0, 1.0, 0.0]);
}

#[test]
fn instances_and_references_share_a_mesh() {
    let cooked = import(
        r#"class Xform "Class" { def Mesh "Part" { $SQUARE } }
        def "First" (instanceable = true; references = </Class>) {}
        def "Second" (instanceable = true; references = </Class>) {
            double3 xformOp:translate = (0, 0, 2)
            uniform token[] xformOpOrder = ["xformOp:translate"]
        }
        def "Third" (references = </Class>) {}"#,
    );
    assert_drawn(&cooked, 6, [0.0; 3], [1.0, 1.0, 2.0]);
    assert_eq!(cooked.model.meshes.len(), 1);
}

#[test]
fn only_what_usd_shows_is_drawn() {
    let cooked = import(
        r#"def Mesh "Shown" { $SQUARE; uniform token purpose = "render" }
        def Cube "Inactive" (active = false) {}
        over Cube "Undefined" {}
        class "Abstract" { def Cube "Cube" {} }
        def Xform "Hidden" { token visibility = "invisible"; def Cube "Cube" {} }
        def Xform "Guides" { uniform token purpose = "guide"; def Cube "Cube" {} }
        def BasisCurves "Hair" {}
        def DomeLight "Sky" {}"#,
    );
    assert_drawn(&cooked, 2, [0.0; 3], [1.0, 1.0, 0.0]);
    assert_warns(&cooked, "BasisCurves");
    assert_warns(&cooked, "DomeLight");
}

#[test]
fn values_are_the_strongest_at_the_start_time() {
    let cube = |root: &str| {
        let weak = layer(r#"def Cube "Model" { double size.timeSamples = { 0: 2.0, 10: 6.0 } }"#);
        let root = layer_with("metersPerUnit = 1; startTimeCode = 5; subLayers = [@Weak.usda@]", root);
        import_files(&[("Model.usda", root), ("Weak.usda", weak)])
    };
    assert_box(&cube(""), [-2.0; 3], [2.0; 3]);
    assert_box(&cube(r#"over "Model" { double size = 10 }"#), [-5.0; 3], [5.0; 3]);
    assert_box(&cube(r#"over "Model" { double size = None }"#), [-1.0; 3], [1.0; 3]);
}

#[test]
fn every_kind_of_transform_applies() {
    let matrix = "((0, 1, 0, 0), (-1, 0, 0, 0), (0, 0, 1, 0), (5, 0, 0, 1))";
    let cases: [(&str, &str, &str, [f64; 3]); 8] = [
        ("float3", "scale", "(2, 3, 4)", [2.0, 6.0, 12.0]),
        ("double", "scaleY", "5", [1.0, 10.0, 3.0]),
        ("double", "translateZ:lift", "5", [1.0, 2.0, 8.0]),
        ("half", "rotateZ", "90", [-2.0, 1.0, 3.0]),
        ("float3", "rotateXYZ", "(90, 90, 0)", [2.0, -3.0, -1.0]),
        ("float3", "rotateZYX", "(90, 90, 0)", [3.0, 1.0, 2.0]),
        ("quatf", "orient", "(0, 0, 0, 1)", [-1.0, -2.0, 3.0]),
        ("matrix4d", "transform", matrix, [3.0, 1.0, 3.0]),
    ];
    for (kind, name, value, point) in cases {
        let cooked = import(&format!(
            r#"def Cube "Point" {{
                double size = 0
                {kind} xformOp:{name} = {value}
                double3 xformOp:translate = (1, 2, 3)
                uniform token[] xformOpOrder = ["xformOp:{name}", "xformOp:translate"]
            }}"#
        ));
        assert_box(&cooked, point, point);
    }
}

#[test]
fn transforms_invert_reset_and_may_have_no_value() {
    let cooked = import(
        r#"def Xform "Far" {
            double3 xformOp:translate = (100, 0, 0)
            uniform token[] xformOpOrder = ["xformOp:translate"]
            def Mesh "Square" {
                $SQUARE
                double3 xformOp:translate:pivot = (1, 1, 0)
                double3 xformOp:scale = (2, 2, 2)
                double3 xformOp:rotateXYZ = None
                double3 xformOp:translate
                uniform token[] xformOpOrder = ["!resetXformStack!", "xformOp:translate", "xformOp:translate:pivot",
                    "xformOp:rotateXYZ", "xformOp:scale", "!invert!xformOp:translate:pivot"]
            }
        }"#,
    );
    assert_drawn(&cooked, 2, [-1.0, -1.0, 0.0], [1.0, 1.0, 0.0]);
    assert!(cooked.warnings.is_empty(), "{:?}", cooked.warnings);
}

#[test]
fn point_instancers_nest_and_hide() {
    let cooked = import(
        r#"def PointInstancer "Rows" {
            rel prototypes = </Rows/Kept/Row>
            int[] protoIndices = [0, 0, 0]
            point3f[] positions = [(0, 0, 0), (0, 0, 5), (0, 0, 99)]
            float3[] scales = [(1, 1, 1), (1, 3, 1), (1, 1, 1)]
            int64[] ids = [10, 11, 12]
            int64[] invisibleIds = [12]
            over "Kept" {
                def PointInstancer "Row" {
                    rel prototypes = </Rows/Kept/Row/Tile>
                    int[] protoIndices = [0, 0]
                    point3f[] positions = [(0, 0, 0), (-2, 0, 0)]
                    quath[] orientations = [(1, 0, 0, 0), (0, 0, 1, 0)]
                    def Mesh "Tile" { $SQUARE }
                }
            }
        }"#,
    );
    assert_drawn(&cooked, 8, [-3.0, 0.0, 0.0], [1.0, 3.0, 5.0]);
    assert_eq!(cooked.model.meshes.len(), 1);
}

#[test]
fn cycles_end_in_a_warning() {
    let cooked = import(
        r#"def "First" (references = </Second>) {}
        def "Second" (references = </First>) {}
        def PointInstancer "Loop" {
            rel prototypes = </Loop>
            int[] protoIndices = [0]
            point3f[] positions = [(0, 0, 0)]
        }"#,
    );
    assert_warns(&cooked, "cycle");
    assert_warns(&cooked, "/Loop is left out of its own prototypes");
}

#[test]
fn syntax_that_the_library_lacks_is_read() {
    let body = r#"// A comment with a quote ' and a bracket (.
        def Cube "古い_柱" (customData = { string 名前 = "a \"b\" (" }) {
            /* Two
               lines. */
            custom uint[] counts = [1, 4000000000]
            custom double 高さ = 1.
            double size = .5
        }"#;
    let text = format!("\u{feff}#usda 1.0 \n(metersPerUnit = 1)\n{body}").replace('\n', "\r\n");
    let cooked = import_files(&[("Model.usd", text.into_bytes())]);
    assert_box(&cooked, [-0.25; 3], [0.25; 3]);
    assert!(cooked.model.nodes.iter().any(|node| node.name == "古い_柱"));
}
