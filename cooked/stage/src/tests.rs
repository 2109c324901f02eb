mod gameplay;
mod traces;

use std::collections::{BTreeMap, BTreeSet};

use weft_doc::{Attachment, Key, Value};
use weft_format::{
    AssetId, Edit, EntityId, LayerId, Order, Place, Scene,
    schema::{self, ComponentId, FieldId},
};

use crate::*;

fn id(number: u64) -> EntityId {
    EntityId(number.to_be_bytes())
}

const MAIN: LayerId = LayerId([0; 4]);
const SCENES: [LayerId; 4] = [MAIN, LayerId([1; 4]), LayerId([2; 4]), LayerId([3; 4])];

fn key(entity: u64, field: EntityField) -> Key {
    field.key(id(entity), MAIN)
}

fn seat(parent: u64, part: Option<EntityId>) -> Value {
    Seat { place: Place { parent: Some(id(parent)), order: Order::after(None) }, part }.encode()
}

fn under(entity: u64, parent: u64) -> (Key, Value) {
    (key(entity, EntityField::Place), seat(parent, None))
}

fn prefab(scene: LayerId) -> [(Key, Value); 2] {
    [(SceneField::Name, Value::Text(scene.to_string())), (SceneField::Prefab, Value::Bool(true))]
        .map(|(field, value)| (Register::Scene(scene, field).key(), value))
}

fn instance(entity: u64, scene: LayerId, prefab: LayerId) -> [(Key, Value); 2] {
    [(EntityField::Place, seat(1, None)), (EntityField::Prefab, encode_id(Some(prefab)))]
        .map(|(field, value)| (field.key(id(entity), scene), value))
}

fn compose(registers: impl IntoIterator<Item = (Key, Value)>) -> Composer {
    let mut composer = Composer::default();
    update(&mut composer, registers);
    composer.open(MAIN);
    composer
}

fn update(composer: &mut Composer, registers: impl IntoIterator<Item = (Key, Value)>) -> Vec<Edit> {
    composer.update(&BTreeMap::from_iter(registers)).remove(&MAIN).unwrap_or_default()
}

/// Each scene has entities of its own numbers, and two inner layers.
fn random_write(random: &mut fastrand::Rng) -> (Key, Value) {
    let number = random.u8(..4);
    let (scene, own) = (SCENES[usize::from(number)], |random: &mut fastrand::Rng, number: u8| {
        10 * u64::from(number) + random.u64(2..6)
    });
    let inner = |random: &mut fastrand::Rng, number| LayerId([number, random.u8(..2), 9, 9]);
    let (entity, other) = (id(own(random, number)), random.u8(1..4));
    let part = id(own(random, other));
    let subject = [entity, entity, part.inside(entity), EntityId::WORLD][random.usize(..4)];
    let layer = Layer { scene, inner: random.bool().then(|| inner(random, number)) };
    let component = random.choice(ComponentId::all().collect::<Vec<_>>()).unwrap();
    let field = random.choice(component.fields().collect::<Vec<_>>()).unwrap();
    let of_layer = |random: &mut fastrand::Rng, field| Register::Layer(scene, inner(random, number), field).key();
    let rarely = Value::Bool(random.u8(..3) == 0);
    match random.u8(..42) {
        0..4 => (EntityField::Place.key(entity, scene), seat(1, None)),
        4..7 => (EntityField::Place.key(entity, scene), seat(own(random, number), random.bool().then_some(part))),
        7 => (EntityField::Place.key(entity, scene), Value::Null),
        8 => (EntityField::Deleted.key(entity, scene), rarely),
        9 | 10 => (EntityField::Name.key(entity, scene), ["A", "B"][random.usize(..2)].into()),
        11..14 => (EntityField::Prefab.key(entity, scene), encode_id(Some(SCENES[usize::from(other)]))),
        14 => (EntityField::Loading.key(entity, scene), ["payload", "unloaded"][random.usize(..2)].into()),
        15 => (EntityField::Home.key(entity, scene), encode_id(layer.inner)),
        16 => (EntityField::Active.key(subject, layer), Value::Bool(random.bool())),
        17 => (EntityField::Variant(Tag::of("Set")).key(subject, layer), encode_id(Some(inner(random, other)))),
        18 => (EntityField::Component(component).key(subject, layer), Value::Bool(random.bool())),
        19 => (EntityField::Field(field).key(subject, layer), Value::Number(random.f64())),
        20 | 21 => (EntityField::Field(FieldId::SCALE).key(subject, layer), vector(random.f64())),
        22 => (of_layer(random, LayerField::Rank), Value::Number(random.f64())),
        23 => (of_layer(random, LayerField::Muted), rarely),
        24 => (of_layer(random, LayerField::Deleted), rarely),
        25 => (Register::Scene(scene, SceneField::Deleted).key(), rarely),
        26..30 => random_asset_write(random),
        _ => gameplay::random_write(random, (subject, layer)),
    }
}

fn random_asset_write(random: &mut fastrand::Rng) -> (Key, Value) {
    let (field, value) = match random.u8(..8) {
        0 | 1 => (AssetField::Name, ["A", "a"][random.usize(..2)].into()),
        2 => (AssetField::Folder, ["", "A", "a/B"][random.usize(..3)].into()),
        3 => (AssetField::Files, files(&["a.gltf", "a.bin"][..random.usize(..3)])),
        4 => (AssetField::Material, Value::Bool(random.bool())),
        5 => (AssetField::Deleted, Value::Bool(random.u8(..3) == 0)),
        _ => (roughness(), Value::Number(2.0 * random.f64())),
    };
    (field.key(AssetId([random.u8(..2); 8])), value)
}

fn files(paths: &[&str]) -> Value {
    let file = |&path: &&str| Attachment { path: path.into(), hash: blake3::hash(b""), size: 0 };
    Attachment::encode(&paths.iter().map(file).collect::<Vec<_>>())
}

fn roughness() -> AssetField {
    AssetField::Field(ComponentId::Material.field("roughness").unwrap())
}

/// With no files, it is a material.
fn asset(number: u8, folder: &str, name: &str, paths: &[&str]) -> [(Key, Value); 4] {
    [
        (AssetField::Name, name.into()),
        (AssetField::Folder, folder.into()),
        (AssetField::Files, files(paths)),
        (AssetField::Material, Value::Bool(paths.is_empty())),
    ]
    .map(|(field, value)| (field.key(AssetId([number; 8])), value))
}

fn vector(number: f64) -> Value {
    encode_field(FieldId::SCALE, &schema::Value::Vector([number; 3]))
}

#[test]
fn case_22_patches_always_arrive_where_a_fresh_composition_does() {
    let layers =
        (0..4).flat_map(|number| [0, 1].map(|inner| (SCENES[usize::from(number)], LayerId([number, inner, 9, 9]))));
    let layers = layers.flat_map(|(scene, layer)| {
        [(LayerField::Name, layer.to_string()), (LayerField::Set, "Set".into())]
            .map(|(field, text)| (Register::Layer(scene, layer, field).key(), Value::Text(text)))
    });
    let start: BTreeMap<_, _> = SCENES.into_iter().flat_map(prefab).chain(layers).collect();
    for seed in 0..300 {
        let (mut random, mut registers) = (fastrand::Rng::with_seed(seed), start.clone());
        let mut composer = compose(start.clone());
        let mut followers =
            [MAIN, SCENES[1]].map(|it| (it, Scene::from_snapshot(composer.open(it).scene().snapshot()).unwrap()));
        for _ in 0..40 {
            let writes: BTreeMap<_, _> = (0..random.usize(1..11)).map(|_| random_write(&mut random)).collect();
            registers.extend(writes.clone());
            let (patches, mut fresh) = (composer.advance(revision(&[]), &writes), compose(registers.clone()));
            for (scene, follower) in &mut followers {
                follower.patch(&patches[scene]).unwrap();
                assert_eq!(follower.snapshot(), fresh.open(*scene).scene().snapshot(), "seed {seed}");
                assert_eq!(follower.tree().walk(None).count(), follower.tree().len(), "seed {seed}");
            }
            assert_eq!(composer.content().problems(), fresh.content().problems(), "seed {seed}");

            for (scene, follower) in &followers {
                let (tree, outline) = (follower.tree(), Outline::new(fresh.content(), *scene));
                let shown = outline
                    .nodes()
                    .iter()
                    .filter(|node| tree.contains(node.id))
                    .map(|node| (node.id, node.segment.clone()));
                let expected = tree.walk(None).map(|(entity, _)| (entity, tree.segment(entity)));
                assert_eq!(Vec::from_iter(shown), Vec::from_iter(expected), "seed {seed}");
            }
        }
    }
}

#[test]
fn editing_a_prefab_gives_one_edit_for_each_instance() {
    let (part, crates) = (id(2), SCENES[1]);
    let instances = (10..15).flat_map(|entity| instance(entity, MAIN, crates));
    let others =
        (100..300).map(|entity| under(entity, 1)).chain([(EntityField::Place.key(part, crates), seat(1, None))]);
    let mut composer = compose(prefab(crates).into_iter().chain(instances).chain(others));
    let edits = update(&mut composer, [(EntityField::Field(FieldId::SCALE).key(part, crates), vector(2.0))]);
    let edited: BTreeSet<_> = edits.iter().filter_map(Edit::entity).collect();
    assert_eq!((edits.len(), edited), (5, (10..15).map(|instance| part.inside(id(instance))).collect()));
}

#[test]
fn prefabs_that_double_at_each_level_are_cut_short() {
    let level = |number: u8| LayerId([number, 0, 0, 1]);
    let doubling = (1..60).flat_map(|number| {
        let pair = [0, 1].map(|which| instance(2 * u64::from(number) + which, level(number), level(number + 1)));
        [prefab(level(number)), pair[0].clone(), pair[1].clone()].concat()
    });
    let mut composer = compose(doubling.chain(prefab(level(60))).chain(instance(1000, MAIN, level(1))));
    assert!(composer.open(MAIN).scene().tree().len() <= MAX_NESTED_INSTANCES + 4);
    assert!((1..60).any(|it| composer.content().link(level(it), level(it + 1)) == Err(Severed::TooLarge)));
}

#[test]
fn a_cycle_hangs_from_its_lowest_id_until_it_is_undone() {
    let mut stage = compose([under(2, 3), under(3, 4), under(4, 2)]);
    let parents =
        |stage: &Composer| [2, 3, 4].map(|entity| stage.stage(MAIN).unwrap().scene().tree().parent(id(entity)));
    assert_eq!(parents(&stage), [1, 4, 2].map(|parent| Some(id(parent))));
    update(&mut stage, [under(4, 1)]);
    assert_eq!(parents(&stage), [3, 4, 1].map(|parent| Some(id(parent))));
}

#[test]
fn a_move_is_one_edit_however_many_siblings_and_children_there_are() {
    let mut stage = compose((2..200).map(|entity| under(entity, if entity < 100 { 1 } else { 2 })));
    let value = schema::Value::Vector([1.0, 2.0, 3.0]);
    let field = FieldId::TRANSLATION;
    let edits = update(&mut stage, [(key(2, EntityField::Field(field)), encode_field(field, &value))]);
    assert_eq!(edits, [Edit::Set { entity: id(2), field, value: Some(value) }]);
}

#[test]
fn a_value_that_breaks_the_schema_is_reported_and_reads_as_the_default() {
    let scale = key(2, EntityField::Field(FieldId::SCALE));
    let not_a_number = Value::Bytes([f64::NAN; 3].iter().flat_map(|number| number.to_le_bytes()).collect());
    let mut stage = compose([under(2, 1), (scale.clone(), not_a_number)]);
    assert_eq!(stage.open(MAIN).scene().components(id(2)).unwrap().transform().scale.to_array(), [1.0; 3]);
    assert!(stage.content().problems()[&scale].contains("out of range"));
}

#[test]
fn a_very_deep_tree_does_not_overflow_the_stack() {
    let mut stage = compose((2..50_000).map(|entity| under(entity, entity - 1)));
    assert_eq!(stage.open(MAIN).scene().snapshot().entities.len(), 49_999);
}

#[test]
fn asset_names_from_peers_stay_inside_their_folder_and_apart() {
    let names = ["../../evil", "Crate", "CRATE", "nul", ""];
    let registers = (1..).zip(names).flat_map(|(number, name)| asset(number, "", name, &["x.glb"]));
    let mut stage = compose(registers);
    let paths: Vec<&str> = stage.open(MAIN).scene().assets().values().map(|asset| asset.path.as_str()).collect();
    let expected =
        ["_.._evil", "Crate", "CRATE_0303030303030303", "_nul", "_"].map(|name| format!("Assets/{name}.glb"));
    assert_eq!(paths, expected);
}

#[test]
fn folders_have_one_spelling_and_no_asset_takes_the_path_of_a_folder_or_a_derived_file() {
    let assets = [
        asset(1, "", "props", &["x.gltf", "x.bin"]),
        asset(2, "Props/Wood", "Oak", &[]),
        asset(3, "/PROPS\\wood/", "Plank", &["x.png"]),
        asset(4, "../..", "Crate", &["x.glb"]),
        asset(5, "_/_", "Crate.glb", &["x.usda"]),
    ];
    let stage = compose(assets.concat());
    let catalog = stage.content().catalog();
    let expected = [
        "Assets/props_0101010101010101/x.gltf",
        "Assets/Props/Wood/Oak.material",
        "Assets/Props/Wood/Plank.png",
        "Assets/_/_/Crate.glb",
        "Assets/_/_/Crate.glb_0505050505050505.usda",
    ];
    assert_eq!(Vec::from_iter(catalog.each_asset().map(|(_, asset)| &asset.path)), expected);
    assert_eq!(catalog.asset_root(AssetId([1; 8])), "Assets/props_0101010101010101");
    assert_eq!(catalog.asset_folder(AssetId([3; 8])), "Props/Wood");
}

#[test]
fn an_edit_to_a_material_touches_no_scene_and_a_bad_value_reads_as_the_default() {
    let (oak, mut content) = (AssetId([1; 8]), Content::default());
    content.update(&BTreeMap::from_iter(asset(1, "", "Oak", &[])));
    let key = roughness().key(oak);
    let read = |content: &Content| content.catalog().asset(oak).unwrap().get::<schema::Material>().roughness;

    let changes = content.update([(&key, &Value::Number(0.25))]);
    assert!(!changes.catalog && changes.scenes().next().is_none());
    assert_eq!(read(&content), 0.25);

    content.update([(&key, &Value::Number(7.0))]);
    assert_eq!(read(&content), schema::Material::default().roughness);
    assert!(content.problems()[&key].contains("out of range"));
}
