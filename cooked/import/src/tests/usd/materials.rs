use std::io::Cursor;

use glam::Vec2;
use image::{ImageFormat, Rgba, RgbaImage};
use weft_format::{Alpha, Map, Model, Wrap};

use super::{assert_warns, import, import_files, layer};

fn pixel(rgba: [u8; 4]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbaImage::from_pixel(1, 1, Rgba(rgba)).write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

fn material(name: &str, inputs: &str, others: &str) -> String {
    format!(
        r#"def Material "{name}" {{
            token outputs:surface.connect = </{name}/Surface.outputs:surface>
            def Shader "Surface" {{
                uniform token info:id = "UsdPreviewSurface"
                {inputs}
            }}
            {others}
        }}
        "#
    )
}

/// A square with the material `/Look`.
fn painted(inputs: &str, others: &str) -> Vec<u8> {
    layer(&(material("Look", inputs, others) + r#"def Mesh "Model" { $SQUARE; rel material:binding = </Look> }"#))
}

pub(super) fn textured(path: &str) -> Vec<u8> {
    painted("color3f inputs:diffuseColor.connect = </Look/Map.outputs:rgb>", &texture("Map", path, ""))
}

fn texture(name: &str, path: &str, inputs: &str) -> String {
    format!(
        r#"def Shader "{name}" {{
            uniform token info:id = "UsdUVTexture"
            asset inputs:file = @{path}@
            {inputs}
        }}
        "#
    )
}

/// The roughness of each drawn mesh, which tells the materials apart.
fn roughnesses(model: &Model) -> Vec<f32> {
    let materials = model.placements().into_iter().map(|(mesh, _)| model.meshes[mesh].material.unwrap());
    materials.map(|material| model.materials[material].roughness).collect()
}

#[test]
fn bindings_reach_descendants_subsets_and_collections() {
    let materials =
        material("Smooth", "float inputs:roughness = 0", "") + &material("Rough", "float inputs:roughness = 1", "");
    let prims = r#"def Xform "Inherited" {
            rel material:binding = </Smooth>
            def Mesh "Halves" {
                point3f[] points = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]
                int[] faceVertexCounts = [3, 3]
                int[] faceVertexIndices = [0, 1, 2, 0, 2, 3]
                def GeomSubset "Half" {
                    uniform token familyName = "materialBind"
                    int[] indices = [1]
                    rel material:binding = </Rough>
                }
            }
        }
        def Xform "Stronger" {
            rel material:binding = </Smooth> (bindMaterialAs = "strongerThanDescendants")
            def Cube "Cube" { rel material:binding = </Rough> }
        }
        def Xform "Collected" {
            rel collection:worn:includes = </Collected/Old>
            rel material:binding:collection:worn = [</Collected.collection:worn>, </Rough>]
            rel material:binding = </Smooth>
            def Cube "Old" {}
            def Cube "New" {}
        }"#;
    assert_eq!(roughnesses(&import(&(materials + prims)).model), [0.0, 1.0, 0.0, 1.0, 0.0]);
}

#[test]
fn inputs_come_through_interfaces_and_node_graphs() {
    let text = painted(
        "color3f inputs:diffuseColor.connect = </Look/Graph.outputs:color>
        float inputs:opacity = 0.5
        float inputs:metallic = 7",
        r#"color3f inputs:tint = (1, 0.5, 0)
        def NodeGraph "Graph" {
            color3f inputs:tint = (0, 0, 1)
            color3f inputs:tint.connect = </Look.inputs:tint>
            color3f outputs:color.connect = </Look/Graph.inputs:tint>
        }"#,
    );
    let cooked = import_files(&[("Model.usda", text)]);
    let material = &cooked.model.materials[0];
    assert_eq!((material.color, material.metallic, material.roughness), ([1.0, 0.5, 0.0, 0.5], 1.0, 0.5));
    assert_eq!(material.alpha, Alpha::Blend);
}

#[test]
fn channels_are_scaled_and_packed() {
    let inverted = "float4 inputs:scale = (-1, 1, 1, 1); float4 inputs:bias = (1, 0, 0, 0)";
    let text = painted(
        "color3f inputs:diffuseColor.connect = </Look/Color.outputs:rgb>
        float inputs:opacity.connect = </Look/Data.outputs:g>
        float inputs:opacityThreshold = 0.25
        float inputs:roughness.connect = </Look/Data.outputs:r>
        float inputs:metallic.connect = </Look/Data.outputs:a>",
        &(texture("Color", "Color.png", "float4 inputs:scale = (0.5, 1, 1, 1)")
            + &texture("Data", "Data.png", inverted)),
    );
    let images = [pixel([10, 20, 30, 40]), pixel([55, 60, 70, 80])];
    let model =
        import_files(&[("Model.usda", text), ("Color.png", images[0].clone()), ("Data.png", images[1].clone())]).model;
    let material = &model.materials[0];
    let texel = |slot: usize| model.images[material.textures[slot].unwrap().image].rgba.clone();
    assert_eq!((texel(0), texel(1)), (vec![10, 20, 30, 60], vec![255, 200, 80, 255]));
    assert_eq!((material.color, material.metallic, material.roughness), ([0.5, 1.0, 1.0, 1.0], 1.0, 1.0));
    assert_eq!(material.alpha, Alpha::Mask(0.25));
}

#[test]
fn a_texture_is_placed_as_usd_places_it() {
    let inputs = r#"float2 inputs:st.connect = </Look/Place.outputs:result>
        token inputs:wrapS = "mirror"
        token inputs:wrapT = "clamp""#;
    let place = r#"def Shader "Place" {
        uniform token info:id = "UsdTransform2d"
        float2 inputs:scale = (2, 1)
        float inputs:rotation = 90
        float2 inputs:translation = (0.5, 0)
    }"#;
    let others = texture("Map", r"maps\WOOD.png", inputs) + place;
    let text = painted("color3f inputs:diffuseColor.connect = </Look/Map.outputs:rgb>", &others);
    let cooked = import_files(&[("Model.usda", text), ("Maps/Wood.png", pixel([1, 2, 3, 4]))]);
    assert!(cooked.warnings.is_empty(), "{:?}", cooked.warnings);
    let texture = cooked.model.materials[0].textures[0].unwrap();
    assert_eq!(texture.wrap, [Wrap::Mirror, Wrap::Clamp]);
    // USD takes (1, 0) to (0.5, 2).
    assert!(texture.transform.transform_point2(Vec2::new(1.0, 1.0)).abs_diff_eq(Vec2::new(0.5, -1.0), 1e-6));
}

#[test]
fn a_clearcoat_may_lie_on_a_second_uv_set_but_not_on_a_third() {
    let mapped = |name: &str, set: &str| {
        let reader = format!(
            r#"def Shader "{set}" {{ uniform token info:id = "UsdPrimvarReader_float2"; string inputs:varname = "{set}" }}
            "#
        );
        texture(name, "Data.png", &format!("float2 inputs:st.connect = </Look/{set}.outputs:result>")) + &reader
    };
    let look = material(
        "Look",
        "color3f inputs:diffuseColor.connect = </Look/Color.outputs:rgb>
        float inputs:clearcoat.connect = </Look/Coat.outputs:b>
        float inputs:clearcoatRoughness = 0.25
        float inputs:clearcoatRoughness.connect = </Look/Scuffs.outputs:r>
        float inputs:ior = 2",
        &(mapped("Color", "st") + &mapped("Coat", "wear") + &mapped("Scuffs", "third")),
    );
    let mesh = r#"def Mesh "Model" {
        $SQUARE
        rel material:binding = </Look>
        texCoord2f[] primvars:st = [(0, 0)]
        texCoord2f[] primvars:wear = [(0.5, 0.25)]
    }"#;
    let cooked = import_files(&[("Model.usda", layer(&(look + mesh))), ("Data.png", pixel([10, 20, 30, 40]))]);
    assert_warns(&cooked, "a third UV set");
    let Model { materials, meshes, images, .. } = cooked.model;
    let (material, coat) = (&materials[0], materials[0].texture(Map::Clearcoat).unwrap());
    assert_eq!((material.clearcoat, material.clearcoat_roughness, material.ior), (1.0, 0.25, 2.0));
    assert_eq!((material.texture(Map::Color).unwrap().second_uvs, coat.second_uvs), (false, true));
    assert_eq!((images[coat.image].rgba[0], meshes[0].uvs[0], meshes[0].second_uvs[0]), (30, [0.0, 1.0], [0.5, 0.75]));
}

#[test]
fn a_texture_that_cannot_be_had_is_named() {
    for (path, cause) in [("Gone.png", "is missing"), ("Sky.exr", "neither PNG"), ("/maps/Wood.png", "never follows")] {
        let cooked = import_files(&[("Model.usda", textured(path))]);
        assert_warns(&cooked, &format!("{path:?} shows as a magenta checker"));
        assert_warns(&cooked, cause);
    }
}
