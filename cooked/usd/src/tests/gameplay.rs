//! Bodies, colliders, joints and scripts.

use weft_format::schema::{FieldId, FieldKind, Keyframe, Property};
use weft_stage::{Name, decode_property};

use super::*;
use crate::Directory;

/// What a prim says, with the entities that it names by their ids.
fn components(spec: &Spec, directory: &Directory) -> Json {
    let mut found = json!({});
    let entity = |path: &Value| directory.find(path.as_text().unwrap());
    for (fact, value) in &spec.facts {
        match *fact {
            Fact::Field(field) if matches!(field.kind(), FieldKind::Entity) => {
                found[field.component().name()][field.name()] = json!(entity(value));
            }
            Fact::Field(field) => {
                let value = decode_field(field, value).unwrap().unwrap();
                found[field.component().name()][field.name()] = field.kind().to_json(&value);
            }
            Fact::Key(time) => {
                let key: Keyframe = value.as_text().unwrap().parse().unwrap();
                found["Track"]["keys"] =
                    json!([{ "time": time.seconds(), "value": key.value.to_json(), "easing": key.easing }]);
            }
            Fact::Property(name) => {
                found["Script"]["properties"][name.as_str()] = decode_property(value).unwrap().unwrap().to_json();
            }
            Fact::EntityProperty(name) => {
                found["Script"]["properties"][name.as_str()] = Property::Entity(entity(value).unwrap()).to_json();
            }
            _ => {}
        }
    }
    found
}

/// Values other than the default, for each kind of field that names no asset.
fn other_values(field: FieldId, target: EntityId) -> Vec<Json> {
    match *field.kind() {
        FieldKind::Bool { default } => vec![json!(!default)],
        FieldKind::Number { min, .. } => vec![json!(min.max(0.0).ceil() + 0.375)],
        FieldKind::Vector { min, .. } if min > 0.25 => vec![json!([0.25, 0.75, 0.375].map(|it| min + it))],
        FieldKind::Vector { .. } | FieldKind::Color { .. } => vec![json!([0.25, 0.75, 0.375])],
        FieldKind::Choice { options } => options.iter().map(|option| json!(option)).collect(),
        FieldKind::Asset { .. } => vec![Json::Null],
        FieldKind::Text => vec![json!("a \"b\"")],
        FieldKind::Lines => vec![json!("a \"b\"\n扉")],
        FieldKind::Keys => vec![json!([{ "time": 0.5, "value": [1, 0.25, -3], "easing": "ease_in" }])],
        FieldKind::Entity => vec![json!(target), json!(EntityId([9; 8])), Json::Null],
        FieldKind::Script => vec![json!("scripts.扉")],
        FieldKind::Properties => vec![json!({
            "on": true, "one": 1, "2x": 0.1, "速さ": "a\nb", "up": [0, 1, 0], "ꭰ": { "entity": target },
        })],
    }
}

#[test]
fn every_field_of_the_schema_reads_back_as_written_and_leaves_nothing_to_keep() {
    for component in ComponentId::all() {
        for choice in 0..8 {
            let mut registers = Registers::default();
            let target = registers.add(EntityId::WORLD, "weft missing", json!({}));
            let pick = |field: FieldId| {
                let values = other_values(field, target);
                (field.name().to_owned(), values[choice % values.len()].clone())
            };
            let data = Json::Object(component.fields().map(pick).collect());
            registers.add(target, "It", json!({ component.name(): data }));

            let (text, directory) = (registers.text(ROOT), Directory::new(&registers.content(), ROOT.scene));
            let layer = LayerFile::read(FILE, &text).unwrap();
            let [_, _, spec] = &layer.specs[..] else { panic!("{text}") };
            assert_eq!(components(spec, &directory)[component.name()], data, "{text}");
            assert!(kept(spec).is_empty() && layer.warnings.is_empty(), "{:?} in {text}", kept(spec));
        }
    }
}

#[test]
fn a_body_that_collides_as_its_shape_gains_no_collider_whichever_layer_has_each() {
    for [weaker, stronger] in [["RigidBody", "RenderShape"], ["RenderShape", "RigidBody"]] {
        let mut registers = Registers::default();
        let it = registers.add(EntityId::WORLD, "It", json!({ stronger: {} }));
        registers.0.insert(Register::Layer(ROOT.scene, LOOK.inner.unwrap(), LayerField::Name).key(), "Look".into());
        registers.set(it, LOOK, json!({ weaker: {} }));
        let texts = [ROOT, LOOK].map(|layer| registers.text(layer));
        assert_eq!(texts.concat().matches("PhysicsCollisionAPI").count(), 1, "{texts:#?}");
        for text in texts {
            let spec = LayerFile::read(FILE, &text).unwrap().specs.remove(1);
            assert!(!spec.facts.contains_key(&Fact::Component(ComponentId::Collider)), "{text}");
        }
    }
}

#[test]
fn a_layer_holds_only_the_properties_that_it_sets() {
    let mut registers = Registers::default();
    let it = registers.add(EntityId::WORLD, "It", json!({ "Script": { "properties": { "speed": 2 } } }));
    registers.0.insert(Register::Layer(ROOT.scene, LOOK.inner.unwrap(), LayerField::Name).key(), "Look".into());
    registers.set(it, LOOK, json!({ "Script": { "properties": { "speed": { "entity": it }, "reach": 3 } } }));
    let root = registers.text(ROOT);
    assert!(root.contains("rel weft:Script:entities:speed = None") && !root.contains("reach"), "{root}");
    let facts = LayerFile::read(FILE, &root).unwrap().specs.remove(1).facts;
    let properties = facts.into_iter().filter(|(fact, _)| matches!(fact.field(), Some(EntityField::Property(_))));
    assert_eq!(Vec::from_iter(properties), [(Fact::Property(Name::new("speed").unwrap()), Value::Number(2.0))]);
}

#[test]
fn physics_that_is_typed_as_usd_has_it_becomes_components() {
    let applied = |apis: &str, body: &str| format!("def Cube \"It\" (prepend apiSchemas = [{apis}]) {{\n{body}\n}}");
    let joint = |body: &str| format!("def Xform \"It\" {{\ndef PhysicsRevoluteJoint \"weft_joint\" {{\n{body}\n}}\n}}");
    let (body, collision) = ("\"PhysicsRigidBodyAPI\", \"PhysicsMassAPI\"", "\"PhysicsCollisionAPI\"");
    for (prim, field, expected) in [
        (
            applied(body, "bool physics:kinematicEnabled = 1\nfloat physics:mass = 0"),
            "RigidBody.kind",
            json!("kinematic"),
        ),
        (applied(body, "bool physics:rigidBodyEnabled = 0"), "RigidBody.kind", json!("static")),
        (applied(collision, "bool physics:collisionEnabled = 0"), "Collider.shape", json!("none")),
        (joint("float physics:upperLimit = 30"), "Joint.limited", json!(true)),
        (joint("float physics:lowerLimit = -inf\nfloat physics:upperLimit = inf"), "Joint.limited", Json::Null),
    ] {
        let spec = typed(&prim).unwrap().specs.remove(1);
        assert_eq!((&values(&spec)[field], kept(&spec)), (&expected, vec![]), "{prim}");
    }
    let spec = typed(&joint("prepend rel physics:body0 = <../../Post>")).unwrap().specs.remove(1);
    assert_eq!(spec.facts[&Fact::Field(ComponentId::Joint.field("target").unwrap())], "/World/Post".into());
}

#[test]
fn a_bad_value_is_refused_at_its_line() {
    let many: String = (0..300).map(|number| format!("int weft:Script:properties:p{number} = 1\n")).collect();
    for (body, line, words) in [
        ("float physics:mass = -1", 4, "RigidBody.mass"),
        ("vector3f physics:velocity = (nan, 0, 0)", 4, "out of range"),
        ("string weft:Script:module = \"../Spin\"", 4, "scripts.Spin"),
        ("double weft:Script:properties:speed = inf", 4, "finite"),
        ("int[] weft:Script:properties:speed = [1]", 4, "expected a bool"),
        ("int weft:Script:properties:a:b = 1", 4, "is not a name"),
        ("rel weft:Script:entities:door = [</A>, </B>]", 4, "one prim"),
        (&many, 260, "at most 256"),
    ] {
        let error = typed(&format!("def \"It\" {{\n{body}\n}}")).unwrap_err();
        assert!(error.line == line && error.message.contains(words), "{error}");
    }
}
