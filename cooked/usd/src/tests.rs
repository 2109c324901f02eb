use serde_json::{Value as Json, json};
use weft_format::{Asset, AssetId, Components, Edit, Entity, EntityId, Scene, schema::ComponentId};

use crate::{
    literal::{AssetPath, Quoted},
    write_layer,
};

fn spawn(scene: &mut Scene, parent: Option<EntityId>, name: &str, data: Json) -> Option<EntityId> {
    let mut components = Components::default();
    for (component, fields) in data.as_object().unwrap() {
        let component = ComponentId::named(component).unwrap();
        components.set_present(component, true);
        for (field, value) in fields.as_object().unwrap() {
            let field = component.field(field).unwrap();
            components.set(field, Some(field.kind().from_json(value).unwrap()));
        }
    }
    let id = EntityId((scene.tree().len() as u64 + 1).to_be_bytes());
    let place = scene.tree().end_of(parent);
    scene.apply(&Edit::Spawn(Entity { id, name: name.into(), place, components })).unwrap();
    Some(id)
}

#[test]
fn a_scene_gives_the_expected_layer() {
    let mut scene = Scene::default();
    let (id, asset) = (AssetId([7; 8]), Asset { path: "Assets/Lamp.glb".to_owned(), files: Vec::new() });
    scene.apply(&Edit::Asset { id, asset: Some(asset) }).unwrap();
    let world = spawn(&mut scene, None, "World", json!({}));
    let pillar = json!({
        "Transform": { "translation": [0.1 + 0.2, 2, -3], "rotation": [0, 90, 0] },
        "RenderShape": { "shape": "capsule", "size": [2, 6, 4] },
        "MaterialBinding": { "tint": [1, 0.5, 0] },
    });
    let pillar = spawn(&mut scene, world, "古い 柱", pillar);
    spawn(&mut scene, pillar, "Lamp", json!({ "Light": { "kind": "spot" }, "MeshAsset": { "asset": id } }));
    spawn(&mut scene, world, "Eye", json!({ "Camera": { "fov": 90 }, "Light": {} }));
    // Git may have changed the line ends of the expected text.
    assert_eq!(write_layer(&scene), include_str!("expected.usda").replace("\r\n", "\n"));
}

#[test]
fn a_shape_is_scaled_to_its_size() {
    let unit = "[(-0.5, -0.5, -0.5), (0.5, 0.5, 0.5)]";
    for (shape, size, schema, extent, scale) in [
        ("box", [1, 2, 3], "Cube", unit, "(1, 2, 3)"),
        ("sphere", [1, 2, 3], "Sphere", unit, "(1, 2, 3)"),
        ("cylinder", [1, 2, 3], "Cylinder", unit, "(1, 2, 3)"),
        ("plane", [1, 2, 3], "Plane", "[(-0.5, 0, -0.5), (0.5, 0, 0.5)]", "(1, 2, 3)"),
        ("capsule", [3, 2, 3], "Capsule", unit, "(3, 2, 3)"),
        ("capsule", [0, 0, 0], "Capsule", unit, "(0, 0, 0)"),
    ] {
        let mut scene = Scene::default();
        spawn(&mut scene, None, "World", json!({ "RenderShape": { "shape": shape, "size": size } }));
        let layer = write_layer(&scene);
        let (_, gprim) = layer.split_once(&format!("def {schema} \"weft_shape\"")).unwrap();
        assert!(gprim.contains(&format!("extent = {extent}")), "{gprim}");
        assert!(gprim.contains(&format!("xformOp:scale = {scale}")), "{gprim}");
    }
}

#[test]
fn text_stays_text() {
    assert_eq!(Quoted("\"a\\\n\u{1}1\u{85}@é").to_string(), r#""\"a\\\n\0011\302\205@é""#);
    let spell = |path: &str| AssetPath::new(path).map(|path| path.to_string());
    assert_eq!(spell("a@2x.glb").as_deref(), Some("@@@a@2x.glb@@@"));
    assert_eq!(spell("a@@@b").as_deref(), Some(r"@@@a\@@@b@@@"));
    assert_eq!(spell("a\nb"), None);
}

#[test]
fn a_long_chain_takes_no_stack_and_linear_space() {
    const ENTITIES: usize = 20_000;
    let mut scene = Scene::default();
    let mut parent = None;
    for _ in 0..ENTITIES {
        parent = spawn(&mut scene, parent, "Link", json!({}));
    }
    let layer = write_layer(&scene);
    assert_eq!(layer.matches("}\n").count(), ENTITIES);
    assert!(layer.len() < 2000 * ENTITIES);
}
