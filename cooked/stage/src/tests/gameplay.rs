//! Scripts, their properties, references to entities, tunables and bindings.

use weft_doc::{Burst, Bursts, Writer};
use weft_format::{
    ScriptId,
    schema::{Joint, Property, Script},
};

use super::*;

fn script(number: u8) -> ScriptId {
    ScriptId([number; 8])
}

fn named(number: u8, name: &str) -> (Key, Value) {
    (Register::Script(script(number), ScriptField::Name).key(), name.into())
}

fn deleted(number: u8, is_deleted: bool) -> (Key, Value) {
    (Register::Script(script(number), ScriptField::Deleted).key(), Value::Bool(is_deleted))
}

fn written(text: &str) -> Burst {
    Bursts::default().write(None, text, Writer::Derived).unwrap()
}

fn name(text: &str) -> Name {
    Name::new(text).unwrap()
}

fn target_field() -> FieldId {
    ComponentId::Joint.field("target").unwrap()
}

fn runs(entity: u64, stored: &str) -> [(Key, Value); 3] {
    let has_script = (key(entity, EntityField::Component(ComponentId::Script)), Value::Bool(true));
    [under(entity, 1), has_script, (key(entity, EntityField::Field(module_field())), stored.into())]
}

fn get<C: schema::Component>(composer: &Composer, entity: EntityId) -> C {
    composer.stage(MAIN).unwrap().scene().components(entity).unwrap().get().unwrap()
}

/// For case 22: any of the registers that games add, with good values and bad.
pub(super) fn random_write(random: &mut fastrand::Rng, (subject, layer): (EntityId, Layer)) -> (Key, Value) {
    let (number, label, other) = (random.u8(..3), name(["speed", "2x"][random.usize(..2)]), id(random.u64(1..36)));
    let property = match random.u8(..5) {
        0 => Value::Null,
        1 => Value::Number(f64::NAN),
        2 => encode_property(&Property::Entity(other)),
        _ => Value::Number(random.f64()),
    };
    let own = |field: EntityField, value| (field.key(subject, layer), value);
    match random.u8(..14) {
        0 | 1 => named(number, ["Spin", "spin", "Walk", "a b"][random.usize(..4)]),
        2 => deleted(number, random.bool()),
        3 | 4 => {
            let (key, burst) = store_burst(script(number), &written(["a", "🎲\n", "end"][random.usize(..3)]));
            (key, if random.u8(..3) > 0 { burst } else { property })
        }
        5 => (Register::Tunable(label).key(), property),
        6 => (Register::Binding(label).key(), ["", "w space", "spce"][random.usize(..3)].into()),
        7 | 8 => own(EntityField::Component(ComponentId::Script), Value::Bool(true)),
        9 => own(EntityField::Field(module_field()), Value::Text(script(number).to_string())),
        10 => own(EntityField::Field(module_field()), "scripts.Spin".into()),
        11 => own(EntityField::Property(label), property),
        12 => own(EntityField::Component(ComponentId::Joint), Value::Bool(true)),
        _ => own(EntityField::Field(target_field()), Value::Text(other.to_string())),
    }
}

#[test]
fn case_2_scripts_of_one_name_both_survive_and_each_entity_keeps_its_own() {
    let texts = [1, 2].map(|number| store_burst(script(number), &written(&format!("return {number}"))));
    let users = [runs(2, &script(1).to_string()), runs(3, &script(2).to_string())].concat();
    let composer = compose([named(1, "Spin"), named(2, "SPIN")].into_iter().chain(texts).chain(users));
    let gameplay = composer.stage(MAIN).unwrap().scene().gameplay();
    for (entity, module, text) in [(2, "scripts.Spin", "return 1"), (3, "scripts.SPIN_0202020202020202", "return 2")] {
        assert_eq!(&*get::<Script>(&composer, id(entity)).module, module);
        assert_eq!(&*gameplay.script(module).unwrap().1.text, text);
    }
}

#[test]
fn an_entity_follows_its_script_through_a_rename_and_then_takes_its_successor() {
    let mut composer = compose([named(1, "Spin")].into_iter().chain(runs(2, &script(1).to_string())));
    update(&mut composer, [named(1, "Turn")]);
    assert_eq!(&*get::<Script>(&composer, id(2)).module, "scripts.Turn");
    update(&mut composer, [deleted(1, true), named(2, "TURN")]);
    assert_eq!(&*get::<Script>(&composer, id(2)).module, "scripts.TURN");
}

#[test]
fn script_names_from_peers_are_modules_that_stay_inside_their_folder() {
    let long = "木".repeat(100);
    let names = ["../../evil", "nul", "", "a.b", &long, &long];
    let composer = compose((1..).zip(names).map(|(number, name)| named(number, name)));
    let modules: Vec<&str> = composer.content().scripts().each().map(|(_, module)| &**module).collect();
    assert_eq!(modules[..4], ["scripts.______evil", "scripts._nul", "scripts._", "scripts.a_b"]);
    assert!(modules.iter().all(|module| weft_format::ScriptSource::name_of(module).is_some()), "{modules:?}");
    assert_eq!(BTreeSet::from_iter(modules).len(), names.len());
}

#[test]
fn typing_is_one_edit_however_many_entities_run_the_script() {
    let users = (2..100).flat_map(|entity| runs(entity, &script(1).to_string()));
    let mut composer = compose(users.chain([named(1, "Spin")]));
    let edits = update(&mut composer, [store_burst(script(1), &written("return {}"))]);
    assert!(matches!(&edits[..], [Edit::Script { script: Some(it), .. }] if &*it.text == "return {}"), "{edits:?}");
}

#[test]
fn a_burst_under_the_hash_of_another_is_reported_and_left_out() {
    let (key, _) = store_burst(script(1), &written("return 1"));
    let composer = compose([named(1, "Spin"), (key.clone(), written("return 2").encode())]);
    assert_eq!(&*composer.content().scripts().text(script(1)), "");
    assert!(composer.content().problems()[&key].contains("does not match its hash"));
}

#[test]
fn a_prefab_names_the_entities_of_the_same_instance_and_its_properties_are_overridden_one_by_one() {
    let (door, post, gate) = (id(2), id(3), SCENES[1]);
    let in_prefab = [
        (post, EntityField::Place, seat(1, None)),
        (door, EntityField::Place, seat(1, None)),
        (door, EntityField::Component(ComponentId::Joint), Value::Bool(true)),
        (door, EntityField::Field(target_field()), Value::Text(post.to_string())),
        (door, EntityField::Component(ComponentId::Script), Value::Bool(true)),
        (door, EntityField::Property(name("owner")), encode_property(&Property::Entity(EntityId::WORLD))),
        (door, EntityField::Property(name("speed")), Value::Number(1.0)),
    ]
    .map(|(entity, field, value)| (field.key(entity, gate), value));
    let faster = (EntityField::Property(name("speed")).key(door.inside(id(11)), MAIN), Value::Number(2.0));
    let instances = [10, 11].into_iter().flat_map(|entity| instance(entity, MAIN, gate));
    let composer = compose(prefab(gate).into_iter().chain(in_prefab).chain(instances).chain([faster]));

    for (instance, speed) in [(id(10), 1.0), (id(11), 2.0)] {
        assert_eq!(get::<Joint>(&composer, door.inside(instance)).target, Some(post.inside(instance)));
        let expected = [("owner".into(), Property::Entity(instance)), ("speed".into(), Property::Number(speed))];
        assert_eq!(*get::<Script>(&composer, door.inside(instance)).properties, schema::Properties::from(expected));
    }
}

#[test]
fn a_bad_tunable_or_binding_is_reported_and_leaves_the_others() {
    let [speed, broken] = ["speed", "broken"].map(|it| Register::Tunable(name(it)).key());
    let [jump, dash] = ["jump", "dash"].map(|it| Register::Binding(name(it)).key());
    let composer = compose([
        (speed, Value::Number(3.0)),
        (broken.clone(), Value::Number(f64::INFINITY)),
        (jump, encode_controls(&["KeyJ", "pad_south"])),
        (dash.clone(), "spce".into()),
    ]);
    let settings = serde_json::to_value(&composer.stage(MAIN).unwrap().scene().gameplay().settings).unwrap();
    let expected = serde_json::json!({
        "tunables": { "speed": { "Number": 3.0 } },
        "bindings": { "jump": ["j", "pad_south"] }, "packages": {},
    });
    assert_eq!(settings, expected);
    assert_eq!(Vec::from_iter(composer.content().problems().keys()), [&dash, &broken]);
}
