mod rigs;

use std::{
    fs,
    io::{Write, stderr},
    path::Path,
};

use data_encoding::BASE64;
use glam::{DVec3, Vec2, Vec3};
use image::ImageFormat;
use tempfile::tempdir;
use weft_format::{Alpha, Image, Map, Model};

use super::{
    fixture::{cook, measure, picture},
    posing::paths,
};
use crate::{ImportError, Sources, cook::Cooked, limits::MAX_NESTING};

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nusemtl Wood\nf 1/1 2/2 3/3\n";
const WOOD: &str = "newmtl Wood\nKd 0.5 0.25 0\nKe 0 0 2\nd 0.5\nNs 250\nPm 1\n";
const Y_UP: &str = r#"P: "UnitScaleFactor", "double", "Number", "",100"#;
const Z_UP_IN_CENTIMETRES: &str = r#"
    P: "UpAxis", "int", "Integer", "",2
    P: "UpAxisSign", "int", "Integer", "",1
    P: "FrontAxis", "int", "Integer", "",1
    P: "FrontAxisSign", "int", "Integer", "",-1
    P: "CoordAxis", "int", "Integer", "",0
    P: "CoordAxisSign", "int", "Integer", "",1
    P: "UnitScaleFactor", "double", "Number", "",1"#;

/// Geometry 1 is a square from the origin to (100, 100, 0), and node 2 places it.
fn fbx(settings: &str, objects: &str, links: &str) -> String {
    format!(
        r#"; FBX 7.4.0 project file
FBXHeaderExtension: {{
    FBXVersion: 7400
}}
GlobalSettings: {{
    Properties70: {{
        {settings}
    }}
}}
Objects: {{
    Geometry: 1, "Geometry::Square", "Mesh" {{
        Vertices: *12 {{
            a: 0,0,0,100,0,0,100,100,0,0,100,0
        }}
        PolygonVertexIndex: *4 {{
            a: 0,1,2,-4
        }}
    }}
    {objects}
}}
Connections: {{
    C: "OO",2,0
    C: "OO",1,2
    {links}
}}
"#
    )
}

fn node(id: u64, properties: &[(&str, &str)]) -> String {
    let line = |(name, value): &(&str, &str)| format!("P: \"{name}\", \"Vector3D\", \"Vector\", \"\",{value}\n");
    let properties: String = properties.iter().map(line).collect();
    format!("Model: {id}, \"Model::Node{id}\", \"Mesh\" {{\nProperties70: {{\n{properties}}}\n}}\n")
}

/// `video` is the inside of the record that holds an embedded image.
fn textured_fbx(path: &str, video: &str) -> String {
    let objects = format!(
        r#"{}
    Material: 3, "Material::Wood", "" {{
        ShadingModel: "phong"
    }}
    Texture: 4, "Texture::Wood", "" {{
        RelativeFilename: "{path}"
    }}
    Video: 5, "Video::Wood", "Clip" {{
        RelativeFilename: "{path}"
        {video}
    }}"#,
        node(2, &[])
    );
    fbx(Y_UP, &objects, "C: \"OO\",3,2\nC: \"OP\",4,3, \"DiffuseColor\"\nC: \"OO\",5,4")
}

/// Writes the files, and imports the first.
fn import(files: &[(&str, &[u8])]) -> Result<Cooked, ImportError> {
    let folder = tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    let sources = Sources::gather(&folder.path().join(files[0].0))?;
    drop(folder);
    cook(&sources)
}

fn model(name: &str, text: &str) -> Model {
    import(&[(name, text.as_bytes())]).unwrap().model
}

fn refusal(name: &str, bytes: &[u8]) -> String {
    import(&[(name, bytes)]).unwrap_err().to_string()
}

#[track_caller]
fn assert_measures(model: &Model, triangles: usize, min: [f64; 3], max: [f64; 3]) {
    let found = measure(model);
    let is_near = |found: [f64; 3], expected: [f64; 3]| DVec3::from(found).abs_diff_eq(expected.into(), 1e-4);
    assert!(found.0 == triangles && is_near(found.1, min) && is_near(found.2, max), "{found:?}");
}

#[track_caller]
fn assert_textured(cooked: &Cooked) {
    assert!(cooked.warnings.is_empty(), "{:?}", cooked.warnings);
    let texture = cooked.model.materials[0].textures[0].unwrap();
    assert_eq!(cooked.model.images[texture.image].width, 2);
}

#[test]
fn units_become_metres_and_y_is_up() {
    let square = node(2, &[]);
    assert_measures(&model("Square.fbx", &fbx(Y_UP, &square, "")), 2, [0.0; 3], [100.0, 100.0, 0.0]);
    let floor = model("Square.FBX", &fbx(Z_UP_IN_CENTIMETRES, &square, ""));
    assert_measures(&floor, 2, [0.0, 0.0, -1.0], [1.0, 0.0, 0.0]);
    let normal = floor.placements()[0].1.transform_vector3(floor.meshes[0].normals[0].as_dvec3());
    assert!(normal.normalize().abs_diff_eq(DVec3::Y, 1e-6));
}

#[test]
fn a_node_turns_about_its_pivot() {
    let turned = node(2, &[("RotationPivot", "100,0,0"), ("Lcl Rotation", "0,0,180")]);
    assert_measures(&model("Door.fbx", &fbx(Y_UP, &turned, "")), 2, [100.0, -100.0, 0.0], [200.0, 0.0, 0.0]);
}

#[test]
fn instances_share_a_mesh_and_do_not_inherit_a_geometric_transform() {
    let nodes =
        [node(2, &[("GeometricTranslation", "0,0,5")]), node(3, &[("Lcl Translation", "0,0,-1")]), node(4, &[])];
    let links = "C: \"OO\",3,2\nC: \"OO\",1,3\nC: \"OO\",4,2\nC: \"OO\",1,4";
    let stack = model("Stack.fbx", &fbx(Y_UP, &nodes.concat(), links));
    assert_eq!(stack.meshes.len(), 2);
    assert_eq!(paths(&stack), ["Node2", "Node2/Node3", "Node2/Node4"]);
    assert_measures(&stack, 6, [0.0, 0.0, -1.0], [100.0, 100.0, 5.0]);
}

#[test]
fn a_concave_face_keeps_its_outline_and_gets_normals() {
    let corner = model("Corner.obj", "v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nf 1 2 3 4 5 6\n");
    assert_measures(&corner, 4, [0.0; 3], [2.0, 2.0, 0.0]);
    let mesh = &corner.meshes[0];
    let area = |[first, second, third]: [Vec3; 3]| (second - first).cross(third - first).length() / 2.0;
    assert_eq!(mesh.triangles().map(area).sum::<f32>(), 3.0);
    assert_eq!(mesh.normals, [Vec3::Z; 6]);
}

#[test]
fn vertices_have_linear_colours_and_a_v_that_runs_down() {
    let text = "v 0 0 0 1 0.5 0\nv 1 0 0 1 0.5 0\nv 0 1 0 1 0.5 0\nvt 0.5 0.25\nf 1/1 2/1 3/1\n";
    let triangle = model("Painted.obj", text);
    assert_eq!(triangle.meshes[0].uvs, [[0.5, 0.75]; 3]);
    assert!((triangle.meshes[0].colors[0][1] - 0.214).abs() < 1e-3);
}

#[test]
fn each_material_gets_a_mesh_whichever_library_it_is_in() {
    let text = format!("mtllib wood.mtl stone.mtl\n{TRIANGLE}usemtl Stone\nf 3 2 1\n");
    let stone = b"newmtl Stone\nKd 0 1 0";
    let files = [("Two.obj", text.as_bytes()), ("Wood.MTL", WOOD.as_bytes()), ("stone.mtl", stone.as_slice())];
    let Model { meshes, materials, .. } = import(&files).unwrap().model;
    assert_eq!(meshes.iter().map(|mesh| mesh.material).collect::<Vec<_>>(), [Some(0), Some(1)]);
    let wood = &materials[0];
    assert_eq!((wood.color, wood.emissive), ([0.5, 0.25, 0.0, 0.5], [0.0, 0.0, 2.0]));
    assert_eq!((wood.metallic, wood.roughness, wood.alpha), (1.0, 0.5, Alpha::Blend));
    assert_eq!((materials[1].color, materials[1].alpha), ([0.0, 1.0, 0.0, 1.0], Alpha::Opaque));
}

#[test]
fn a_byte_order_mark_and_any_line_ending_read_like_clean_text() {
    let spelled = |mark: &str, ending: &str| {
        let spell = |text: &str| format!("{mark}{}", text.replace('\n', ending));
        let (text, library) = (spell(&format!("mtllib old oak.mtl\n{TRIANGLE}")), spell(WOOD));
        import(&[("Tree.obj", text.as_bytes()), ("old oak.mtl", library.as_bytes())]).unwrap()
    };
    let clean = spelled("", "\n");
    assert!(clean.warnings.is_empty(), "{:?}", clean.warnings);
    for (mark, ending) in [("\u{feff}", "\n"), ("", "\r\n"), ("", "\r"), ("\u{feff}", "\r\n")] {
        assert_eq!(spelled(mark, ending), clean);
    }
}

/// Case 26 of the merge cases, for OBJ and FBX.
#[test]
fn textures_are_found_however_they_are_spelled() {
    let image = picture(ImageFormat::Png);
    for (written, file) in [
        ("WOOD.png", "wood.PNG"),
        (r"Maps\Wood.png", "maps/wood.png"),
        (r"C:\Users\Ada\Art\Wood.png", "wood.png"),
        ("/home/ada/maps/wood.png", "maps/wood.png"),
    ] {
        let (text, library) = (format!("mtllib a.mtl\n{TRIANGLE}"), format!("newmtl Wood\nmap_Kd {written}\n"));
        let files = [("Tree.obj", text.as_bytes()), ("a.mtl", library.as_bytes()), (file, image.as_slice())];
        assert_textured(&import(&files).unwrap());
        let text = textured_fbx(written, "");
        assert_textured(&import(&[("Tree.fbx", text.as_bytes()), (file, image.as_slice())]).unwrap());
    }
}

#[test]
fn a_library_places_its_textures_from_its_own_folder() {
    let (text, image) = (format!("mtllib looks\\a.mtl\n{TRIANGLE}"), picture(ImageFormat::Png));
    let library = "newmtl Wood\nmap_Kd -s 2 2 1 wood.png\n";
    let files =
        [("Tree.obj", text.as_bytes()), ("looks/a.mtl", library.as_bytes()), ("looks/wood.png", image.as_slice())];
    let cooked = import(&files).unwrap();
    assert_textured(&cooked);
    let transform = cooked.model.materials[0].textures[0].unwrap().transform;
    assert_eq!(transform.transform_point2(Vec2::new(0.5, 0.5)), Vec2::new(1.0, 0.0));
}

#[test]
fn a_texture_lies_on_the_uv_set_that_it_names() {
    let set = |index: usize, name: &str, uv: &str| {
        format!(
            r#"LayerElementUV: {index} {{
                Name: "{name}"
                MappingInformationType: "AllSame"
                ReferenceInformationType: "Direct"
                UV: *2 {{
                    a: {uv}
                }}
            }}
            "#
        )
    };
    let sets = set(0, "Main", "0,0") + &set(1, "Wear", "0.5,0.25") + "PolygonVertexIndex";
    for (name, is_second) in [("Main", false), ("Wear", true)] {
        let choice =
            format!("Wood\", \"\" {{\nProperties70: {{\nP: \"UVSet\", \"KString\", \"\", \"\", \"{name}\"\n}}");
        let text = textured_fbx("wood.png", "").replace("PolygonVertexIndex", &sets);
        let text = text.replace(r#"Texture::Wood", "" {"#, &format!("Texture::{choice}"));
        let cooked = import(&[("Tree.fbx", text.as_bytes()), ("wood.png", &picture(ImageFormat::Png))]).unwrap();
        assert_textured(&cooked);
        let Model { meshes, materials, .. } = cooked.model;
        assert_eq!((meshes[0].uvs[0], meshes[0].second_uvs[0]), ([0.0, 1.0], [0.5, 0.75]));
        assert_eq!(materials[0].texture(Map::Color).unwrap().second_uvs, is_second);
    }
}

#[test]
fn only_a_physical_material_transmits() {
    let material = |shading: &str, properties: &[(&str, f64)]| {
        let line = |(name, value): &(&str, f64)| format!("P: \"{name}\", \"double\", \"Number\", \"\",{value}\n");
        let lines: String = properties.iter().map(line).collect();
        let inside = format!("ShadingModel: \"{shading}\"\nProperties70: {{\n{lines}}}");
        let objects = format!("{}Material: 3, \"Material::Glass\", \"\" {{\n{inside}\n}}", node(2, &[]));
        model("Pane.fbx", &fbx(Y_UP, &objects, "C: \"OO\",3,2")).materials.remove(0)
    };
    let glass = material(
        "unknown",
        &[
            ("3dsMax|ClassIDa", 1_030_429_932.0),
            ("3dsMax|ClassIDb", -559_038_463.0),
            ("3dsMax|Parameters|transparency", 0.75),
            ("3dsMax|Parameters|trans_ior", 2.0),
            ("3dsMax|Parameters|coating", 0.5),
            ("3dsMax|Parameters|coat_roughness", 0.25),
            ("Opacity", 0.25),
        ],
    );
    assert_eq!((glass.transmission, glass.ior, glass.alpha), (0.75, 2.0, Alpha::Opaque));
    assert_eq!((glass.clearcoat, glass.clearcoat_roughness), (0.5, 0.25));
    let veil = material("phong", &[("TransparencyFactor", 0.75), ("Opacity", 0.25)]);
    assert_eq!((veil.transmission, veil.color[3], veil.alpha), (0.0, 0.25, Alpha::Blend));
}

#[test]
fn an_embedded_texture_needs_no_file() {
    let content = format!("Content: , \"{}\"", BASE64.encode(&picture(ImageFormat::Png)));
    assert_textured(&import(&[("Tree.fbx", textured_fbx("wood.png", &content).as_bytes())]).unwrap());
}

#[test]
fn what_is_missing_or_outside_the_folder_is_a_named_warning() {
    let (text, image) = (textured_fbx("../wood.png", ""), picture(ImageFormat::Png));
    let cooked = import(&[("model/Tree.fbx", text.as_bytes()), ("wood.png", image.as_slice())]).unwrap();
    assert!(cooked.warnings[0].contains("wood.png") && cooked.warnings[0].contains("checker"));
    assert_eq!(cooked.model.images, [Image::checker().clone()]);

    let text = format!("mtllib gone.mtl\n{TRIANGLE}l 1 2\n");
    let warnings = import(&[("Tree.obj", text.as_bytes())]).unwrap().warnings;
    assert!(warnings[0].contains("gone.mtl") && warnings[1].contains("lines"), "{warnings:?}");
}

#[test]
fn text_that_is_cut_anywhere_is_refused() {
    let text = fbx(Y_UP, &node(2, &[]), "");
    for length in 1..text.trim_end().len() {
        let error = refusal("Cut.fbx", &text.as_bytes()[..length]);
        assert!(error.contains("Cut.fbx") && error.contains("truncated"), "{length}: {error}");
    }
}

#[test]
fn damage_is_refused_with_its_cause() {
    for (name, text, cause) in [
        ("Bad.obj", "", "empty"),
        ("Bad.obj", "not a model\n", "no faces"),
        ("Bad.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3 9\n", "out of range"),
        ("Bad.obj", "v 0 0 0\nv 1e60 0 0\nv 0 1 0\nf 1 2 3\n", "infinite"),
        ("Bad.fbx", "this is some other kind of file altogether", "not an FBX file"),
        ("Scene.Blend", "BLENDER", "File > Export > glTF 2.0"),
    ] {
        let error = refusal(name, text.as_bytes());
        assert!(error.contains(name) && error.contains(cause), "{error}");
    }
}

#[test]
fn a_tree_that_is_too_deep_is_refused() {
    let last = MAX_NESTING + 10;
    let nodes: String = (2..=last).map(|id| node(id, &[])).collect();
    let links: String = (2..last).map(|id| format!("C: \"OO\",{},{id}\n", id + 1)).collect();
    let error = refusal("Deep.fbx", fbx(Y_UP, &nodes, &links).as_bytes());
    assert!(error.contains("levels of nodes"), "{error}");
}

#[test]
fn real_files_have_sane_sizes_and_are_refused_when_cut() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus/kit/fbx");
    if !folder.exists() {
        writeln!(stderr(), "skipped: there is no corpus at {}", folder.display()).unwrap();
        return;
    }
    for name in ["Barrel_A.fbx", "Dummy_Base.fbx"] {
        let sources = Sources::gather(&folder.join(name)).unwrap();
        let Cooked { model, warnings } = cook(&sources).unwrap();
        assert!(warnings.iter().all(|warning| !warning.contains("checker")), "{name}: {warnings:?}");
        assert_eq!(model.images.len(), 1, "{name}");
        let (triangles, min, max) = measure(&model);
        let size = DVec3::from(max) - DVec3::from(min);
        assert!(triangles > 50 && size.min_element() > 0.3 && size.max_element() < 3.0, "{name}: {triangles}, {size}");

        let bytes = &sources.files[0].1;
        for tenths in 1..9 {
            let error = refusal(name, &bytes[..bytes.len() * tenths / 10]);
            assert!(error.contains("truncated"), "{error}");
        }
    }
}
