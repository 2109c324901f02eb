use std::collections::BTreeMap;

use weft_doc::{Attachment, Key, Value};
use weft_format::{
    Edit, EntityId, LayerId, Order, Place, Revision, Scene,
    schema::{self, ComponentId, FieldId},
};

use crate::*;

fn id(number: u64) -> EntityId {
    EntityId(number.to_be_bytes())
}

fn key(entity: u64, field: EntityField) -> Key {
    Register::Entity(id(entity), LayerId::default(), field).key()
}

fn under(entity: u64, parent: u64) -> (Key, Value) {
    (key(entity, EntityField::Place), encode_place(&Place { parent: Some(id(parent)), order: Order::after(None) }))
}

fn compose(registers: impl IntoIterator<Item = (Key, Value)>) -> Stage {
    Stage::compose(LayerId::default(), Revision::default(), registers)
}

fn random_write(random: &mut fastrand::Rng) -> (Key, Value) {
    let entity = random.u64(1..9);
    let component = random.choice(ComponentId::ALL.iter().copied()).unwrap();
    let field = random.choice(component.fields().collect::<Vec<_>>()).unwrap();
    match random.u8(..10) {
        0..4 => under(entity, random.u64(1..9)),
        4 => (key(entity, EntityField::Place), Value::Null),
        5 => (key(entity, EntityField::Deleted), Value::Bool(random.u8(..3) == 0)),
        6 => (key(entity, EntityField::Name), ["A", "B"][random.usize(..2)].into()),
        7 => (key(entity, EntityField::Component(component)), Value::Bool(random.bool())),
        8 => (key(entity, EntityField::Field(field)), encode_field(field, &field.kind().default_value())),
        _ => (key(entity, EntityField::Field(field)), Value::Number(random.f64())),
    }
}

#[test]
fn patches_always_arrive_where_a_fresh_composition_does() {
    for seed in 0..300 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut registers = BTreeMap::new();
        let mut stage = compose([]);
        let mut follower = Scene::from_snapshot(stage.scene().snapshot()).unwrap();
        for _ in 0..30 {
            let writes: BTreeMap<_, _> = (0..random.usize(1..6)).map(|_| random_write(&mut random)).collect();
            registers.extend(writes.clone());
            follower.patch(&stage.advance(Revision::default(), writes)).unwrap();
            let fresh = compose(registers.clone());
            assert_eq!(follower.snapshot(), fresh.scene().snapshot(), "seed {seed}");
            assert_eq!(follower.tree().walk(None).count(), follower.tree().len(), "seed {seed}");
            assert_eq!(stage.problems(), fresh.problems(), "seed {seed}");
        }
    }
}

#[test]
fn a_cycle_hangs_from_its_lowest_id_until_it_is_undone() {
    let mut stage = compose([under(2, 3), under(3, 4), under(4, 2)]);
    let parents = |stage: &Stage| [2, 3, 4].map(|entity| stage.scene().tree().parent(id(entity)));
    assert_eq!(parents(&stage), [1, 4, 2].map(|parent| Some(id(parent))));
    stage.update([under(4, 1)]);
    assert_eq!(parents(&stage), [3, 4, 1].map(|parent| Some(id(parent))));
}

#[test]
fn a_move_is_one_edit_however_many_siblings_and_children_there_are() {
    let mut stage = compose((2..200).map(|entity| under(entity, if entity < 100 { 1 } else { 2 })));
    let value = schema::Value::Vector([1.0, 2.0, 3.0]);
    let field = FieldId::TRANSLATION;
    let edits = stage.update([(key(2, EntityField::Field(field)), encode_field(field, &value))]);
    assert_eq!(edits, [Edit::Set { entity: id(2), field, value: Some(value) }]);
}

#[test]
fn a_value_that_breaks_the_schema_is_reported_and_reads_as_the_default() {
    let scale = key(2, EntityField::Field(FieldId::SCALE));
    let not_a_number = Value::Bytes([f64::NAN; 3].iter().flat_map(|number| number.to_le_bytes()).collect());
    let stage = compose([under(2, 1), (scale.clone(), not_a_number)]);
    assert_eq!(stage.scene().components(id(2)).unwrap().transform().scale.to_array(), [1.0; 3]);
    assert!(stage.problems()[&scale].contains("out of range"));
}

#[test]
fn a_very_deep_tree_does_not_overflow_the_stack() {
    let stage = compose((2..50_000).map(|entity| under(entity, entity - 1)));
    assert_eq!(stage.scene().snapshot().entities.len(), 49_999);
}

#[test]
fn asset_names_from_peers_stay_inside_their_folder_and_apart() {
    let names = ["../../evil", "Crate", "CRATE", "nul", ""];
    let registers = (1..).zip(names).flat_map(|(number, name)| {
        let asset = weft_format::AssetId([number; 8]);
        let files = Attachment::encode(&[Attachment { path: "x.glb".into(), hash: blake3::hash(b""), size: 0 }]);
        [
            (Register::Asset(asset, AssetField::Name).key(), name.into()),
            (Register::Asset(asset, AssetField::Files).key(), files),
        ]
    });
    let stage = compose(registers);
    let paths: Vec<&str> = stage.scene().assets().values().map(|asset| asset.path.as_str()).collect();
    let expected =
        ["_.._evil", "Crate", "CRATE_0303030303030303", "_nul", "_"].map(|name| format!("Assets/{name}.glb"));
    assert_eq!(paths, expected);
}
