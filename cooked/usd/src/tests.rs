mod gameplay;

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};
use weft_doc::{Key, Value};
use weft_format::{EntityId, LayerId, Order, Place, schema::ComponentId};
use weft_stage::{Content, EntityField, Layer, LayerField, Register, Seat, decode_field};

use crate::{Fact, LayerFile, Spec, Writer};

const FILE: &str = "Scenes/Main.usda";
const ROOT: Layer = Layer { scene: LayerId([0; 4]), inner: None };
const LOOK: Layer = Layer { inner: Some(LayerId([1; 4])), ..ROOT };

#[derive(Default)]
struct Registers(BTreeMap<Key, Value>);

impl Registers {
    fn add(&mut self, parent: EntityId, name: &str, data: Json) -> EntityId {
        let entity = EntityId((self.0.len() as u64 + 2).to_be_bytes());
        let seat = Seat::from(Place { parent: Some(parent), order: Order::after(None) });
        self.0.insert(EntityField::Name.key(entity, ROOT), name.into());
        self.0.insert(EntityField::Place.key(entity, ROOT), seat.encode());
        self.set(entity, ROOT, data);
        entity
    }

    fn set(&mut self, entity: EntityId, layer: Layer, data: Json) {
        for (component, fields) in data.as_object().unwrap() {
            let component = ComponentId::named(component).unwrap();
            self.0.insert(EntityField::Component(component).key(entity, layer), Value::Bool(true));
            for (field, value) in fields.as_object().unwrap() {
                let field = component.field(field).unwrap();
                let stored = Content::default().store(field, &field.kind().from_json(value).unwrap());
                self.0.extend(stored.into_iter().map(|(field, value)| (field.key(entity, layer), value)));
            }
        }
    }

    fn content(&self) -> Content {
        let mut content = Content::default();
        content.update(&self.0);
        content
    }

    fn text(&self, layer: Layer) -> String {
        Writer::new(&self.content()).text(layer)
    }
}

fn values(spec: &Spec) -> Json {
    let fields = spec.facts.iter().filter_map(|(fact, value)| match fact {
        &Fact::Field(field) => Some((field.to_string(), field.kind().to_json(&decode_field(field, value).ok()??))),
        _ => None,
    });
    Json::Object(fields.collect())
}

fn kept(spec: &Spec) -> Vec<&str> {
    spec.facts
        .iter()
        .filter(|(fact, _)| matches!(fact, Fact::Foreign(_)))
        .filter_map(|(_, text)| text.as_text())
        .collect()
}

fn typed(prim: &str) -> Result<LayerFile, crate::SyntaxError> {
    LayerFile::read(FILE, &format!("#usda 1.0\ndef Xform \"World\" {{\n{prim}\n}}\n"))
}

#[test]
fn every_value_reads_back_as_written_and_leaves_nothing_to_keep() {
    let shapes = ["box", "sphere", "capsule", "cylinder", "plane"].map(|shape| {
        json!({
            "Transform": { "translation": [0.1 + 0.2, 2, -3], "rotation": [0, 90, 0], "scale": [1, -1, 2] },
            "RenderShape": { "shape": shape, "size": [2, 6, 4], "color": [0.1, 0.2, 0.3] },
            "MaterialBinding": { "tint": [1, 0.5, 0], "metallic": 0.3, "roughness": 0.1, "emissive": [0, 0, 1] },
        })
    });
    let light =
        |kind| json!({ "kind": kind, "color": [1, 0.5, 0], "intensity": 3, "range": 4, "angle": 20, "shadows": false });
    let lights = ["point", "spot", "directional"].map(|kind| json!({ "Light": light(kind), "RenderShape": {} }));
    let camera = json!({ "Camera": { "fov": 72.5, "near": 0.3, "far": 90, "active": false }, "Light": light("spot") });
    let flat = json!({ "Camera": { "projection": "orthographic", "height": 7.3, "fov": 20 } });
    let surroundings = json!({
        "MeshAsset": { "node": "a \"b\" \\ 柱", "skinned": true },
        "RenderOptions": { "shadows": false, "twoSided": true },
        "Sky": { "kind": "color", "rotation": -30, "horizon": [0.1, 0.2, 0.3] },
        "Fog": { "density": 0.3 },
        "Finish": { "toneMapping": "agx", "occlusionRadius": 2 },
    });
    for data in shapes.into_iter().chain(lights).chain([camera, flat, surroundings]) {
        let mut registers = Registers::default();
        registers.add(EntityId::WORLD, "2 \"古い\" 柱", data.clone());
        let layer = LayerFile::read(FILE, &registers.text(ROOT)).unwrap();
        let [world, spec] = &layer.specs[..] else { panic!("{layer:?}") };
        assert_eq!((kept(world), kept(spec), &layer.warnings, layer.foreign.len()), (vec![], vec![], &vec![], 0));
        assert_eq!(spec.facts[&Fact::Name], "2 \"古い\" 柱".into());
        for (component, fields) in data.as_object().unwrap() {
            for (field, value) in fields.as_object().unwrap() {
                assert_eq!(values(spec)[format!("{component}.{field}")], *value, "{component}.{field} of {data}");
            }
        }
    }
}

#[test]
fn a_sublayer_holds_its_own_values_and_the_root_layer_does_not_hide_them() {
    let mut registers = Registers::default();
    let shelf = registers.add(EntityId::WORLD, "Shelf", json!({ "RenderShape": {} }));
    registers.0.insert(Register::Layer(ROOT.scene, LOOK.inner.unwrap(), LayerField::Name).key(), "Look".into());
    registers.set(shelf, LOOK, json!({ "Transform": { "scale": [2, 2, 2] }, "RenderShape": { "color": [1, 0, 0] } }));
    let [root, look] =
        [ROOT, LOOK].map(|layer| values(&LayerFile::read(FILE, &registers.text(layer)).unwrap().specs[1]));
    assert_eq!(look, json!({ "Transform.scale": [2, 2, 2], "RenderShape.color": [1, 0, 0] }));
    assert_eq!([&root["Transform.scale"], &root["RenderShape.color"]], [&Json::Null; 2]);
    assert_eq!(root["RenderShape.shape"], "box");
}

#[test]
fn a_layer_that_gives_a_component_which_is_there_anyway_says_so() {
    let mut registers = Registers::default();
    let shelf = registers.add(EntityId::WORLD, "Shelf", json!({ "RenderShape": {} }));
    registers.0.insert(Register::Layer(ROOT.scene, LOOK.inner.unwrap(), LayerField::Name).key(), "Look".into());
    registers.set(shelf, LOOK, json!({ "RenderShape": {} }));
    let look = LayerFile::read(FILE, &registers.text(LOOK)).unwrap();
    assert_eq!(look.specs[1].facts.get(&Fact::Component(ComponentId::RenderShape)), Some(&Value::Bool(true)));
}

#[test]
fn a_prim_that_is_typed_as_usd_has_it_becomes_an_entity() {
    let order = |ops: &str| format!("uniform token[] xformOpOrder = [{ops}]");
    for (schema, body, field, expected) in [
        ("Cube", String::new(), "RenderShape.size", json!([2, 2, 2])),
        (
            "Xform",
            "def Cube \"weft_shape\" { double3 xformOp:scale = (1, 2, 3) }".into(),
            "RenderShape.size",
            json!([1, 2, 3]),
        ),
        ("Sphere", "double radius = 3".into(), "RenderShape.size", json!([6, 6, 6])),
        ("Capsule", "token axis = \"Y\"".into(), "RenderShape.size", json!([1, 2, 1])),
        ("Cylinder", String::new(), "Transform.rotation", json!([90, 0, 0])),
        ("SphereLight", "float inputs:shaping:cone:angle = 40".into(), "Light.kind", json!("spot")),
        ("Camera", "float focalLength = 10\nfloat verticalAperture = 20".into(), "Camera.fov", json!(90)),
        (
            "Camera",
            "token projection = \"orthographic\"\nfloat verticalAperture = 25".into(),
            "Camera.height",
            json!(2.5),
        ),
        ("Xform", "float3 xformOp:translate = (0.1, 2, 3)".into(), "Transform.translation", json!([0.1, 2, 3])),
        (
            "Xform",
            format!("float xformOp:rotateY = 30\n{}", order("\"xformOp:rotateY\"")),
            "Transform.rotation",
            json!([0, 30, 0]),
        ),
        (
            "Xform",
            format!(
                "double3 xformOp:translate = (1, 0, 0)\ndouble3 xformOp:scale = (2, 2, 2)\n{}",
                order("\"xformOp:scale\", \"xformOp:translate\"")
            ),
            "Transform.translation",
            json!([2, 0, 0]),
        ),
    ] {
        let layer = typed(&format!("def {schema} \"It\" {{\n{body}\n}}")).unwrap();
        assert_eq!((&values(&layer.specs[1])[field], kept(&layer.specs[1])), (&expected, vec![]), "{schema} {body}");
    }
}

#[test]
fn what_weft_does_not_understand_is_written_back() {
    let prim = "def Xform \"It\" (\nkind = \"prop\"\nprepend apiSchemas = [\"StudioAPI\"]\n) {\ncustom uint[] tags = [1, 2]\n\
        def Mesh \"Blob\" {\nint[] faceVertexCounts = [3]\n}\ndef Cube \"weft_shape\" {\nbool doubleSided = 1\n}\n}";
    let first = typed(prim).unwrap().specs.remove(1);
    let mut registers = Registers::default();
    let entity = registers.add(EntityId::WORLD, "It", json!({ "RenderShape": {} }));
    for (fact, text) in &first.facts {
        if let &Fact::Foreign(tag) = fact {
            registers.0.insert(EntityField::Foreign(tag).key(entity, ROOT), text.clone());
        }
    }
    let again = LayerFile::read(FILE, &registers.text(ROOT)).unwrap().specs.remove(1);
    assert_eq!((kept(&again), kept(&first).len()), (kept(&first), 5));
}

#[test]
fn what_cannot_be_taken_in_is_refused_at_its_line() {
    for (prim, line, words) in [
        ("def Cube \"It\" {\ncolor3f[] primvars:displayColor = [(2, 0, 0)]\n}", 4, "RenderShape.color"),
        ("def \"It\" {\ndouble3 xformOp:translate = (nan, 0, 0)\n}", 4, "out of range"),
        ("def \"It\" {\ncustom token weft:Light:kind = \"spto\"\n}", 4, "did you mean \"spot\""),
        ("def \"It\" (\nreferences = @../../Other/It.usda@\n) {\n}", 4, "outside the project"),
        ("def \"It\" (\npayload = @/It.usda@\n) {\n}", 4, "outside the project"),
    ] {
        let error = typed(prim).unwrap_err();
        assert!(error.line == line && error.message.contains(words), "{error}");
    }
}

#[test]
fn a_long_chain_takes_no_stack_and_linear_space() {
    const ENTITIES: usize = 20_000;
    let mut registers = Registers::default();
    (0..ENTITIES).fold(EntityId::WORLD, |parent, _| registers.add(parent, "Link", json!({})));
    let layer = registers.text(ROOT);
    assert_eq!(layer.matches("}\n").count(), ENTITIES + 1);
    assert!(layer.len() < 2000 * ENTITIES);
}
