use glam::DVec3;
use weft_format::{
    AssetId, Components, Edit, Entity, EntityId, Loaded, Patch, PatchError, Place, Revision,
    schema::{ComponentId, FieldId, Value},
};

use crate::*;

fn id(number: u8) -> EntityId {
    EntityId([number; 8])
}

fn spawn(world: &mut World, number: u8, parent: Option<u8>, shape: &str, translation: [f64; 3]) {
    let mut components = Components::default();
    let field = ComponentId::RenderShape.field("shape").unwrap();
    components.set_present(ComponentId::RenderShape, true);
    components.set(field, Some(field.kind().from_json(&shape.into()).unwrap()));
    components.set(FieldId::TRANSLATION, Some(Value::Vector(translation)));
    let place = Place { parent: parent.map(id), ..Place::default() };
    world.apply(&Edit::Spawn(Entity { id: id(number), name: shape.into(), suffix: None, place, components })).unwrap();
}

#[test]
fn a_move_carries_the_children_and_leaves_the_siblings() {
    let mut world = World::default();
    spawn(&mut world, 1, None, "box", [0.0; 3]);
    spawn(&mut world, 2, Some(1), "box", [1.0, 0.0, 0.0]);
    spawn(&mut world, 3, None, "box", [0.0; 3]);
    world.take_changed();

    let value = Some(Value::Vector([0.0, 2.0, 0.0]));
    world.apply(&Edit::Set { entity: id(1), field: FieldId::TRANSLATION, value }).unwrap();
    assert_eq!(world.matrix(Some(id(2))).translation, DVec3::new(1.0, 2.0, 0.0));
    assert_eq!(Vec::from_iter(world.take_changed().into_iter().map(|(entity, _)| entity)), [id(1), id(2)]);
}

#[test]
fn an_overview_leaves_out_a_vast_floor_unless_there_is_nothing_else() {
    let (mut world, loaded) = (World::default(), Loaded::default());
    let reach = |world: &World| world.overview(&loaded).unwrap().max.x;
    spawn(&mut world, 1, None, "plane", [0.0; 3]);
    let widen = |world: &mut World, width| {
        let value = Some(Value::Vector([width, 1.0, width]));
        world.apply(&Edit::Set { entity: id(1), field: FieldId::SCALE, value }).unwrap();
    };
    widen(&mut world, 900.0);
    assert_eq!(reach(&world), 450.0);
    spawn(&mut world, 2, None, "box", [2.0, 0.0, 0.0]);
    assert_eq!(reach(&world), 2.5);
    widen(&mut world, 20.0);
    assert_eq!(reach(&world), 10.0);
}

#[test]
fn a_patch_for_another_revision_is_refused() {
    let patch = Patch::new(Revision([1; 16]), Revision([2; 16]), Vec::new());
    assert_eq!(World::default().patch(&patch), Err(PatchError::OtherRevision));
}

#[test]
fn picking_follows_the_triangles_and_not_the_box() {
    let mut world = World::default();
    spawn(&mut world, 1, None, "sphere", [0.0; 3]);
    spawn(&mut world, 2, None, "box", [0.0, 0.0, -5.0]);
    let pick = |offset: f64| {
        let ray = Ray { origin: DVec3::new(offset, offset, 10.0), direction: DVec3::NEG_Z };
        world.pick(ray, &Loaded::default(), |_| true).map(|hit| hit.entity)
    };
    assert_eq!([pick(0.1), pick(0.45), pick(0.6)], [Some(id(1)), Some(id(2)), None]);
}

#[test]
fn picking_follows_an_entity_that_moves_or_goes() {
    let mut world = World::default();
    spawn(&mut world, 1, None, "box", [0.0; 3]);
    let pick = |world: &World, x: f64| {
        let ray = Ray { origin: DVec3::new(x, 0.0, 10.0), direction: DVec3::NEG_Z };
        world.pick(ray, &Loaded::default(), |_| true).is_some()
    };
    assert_eq!([pick(&world, 0.0), pick(&world, 3.0)], [true, false]);
    set(&mut world, 1, FieldId::TRANSLATION, Value::Vector([3.0, 0.0, 0.0]));
    assert_eq!([pick(&world, 0.0), pick(&world, 3.0)], [false, true]);
    world.apply(&Edit::Remove { entity: id(1) }).unwrap();
    assert!(!pick(&world, 3.0));
}

fn set(world: &mut World, number: u8, field: FieldId, value: Value) {
    world.apply(&Edit::Component { entity: id(number), component: field.component(), present: true }).unwrap();
    world.apply(&Edit::Set { entity: id(number), field, value: Some(value) }).unwrap();
}

/// An origin with a joint and a skinned node, and a child of the joint that is no node.
fn rigged() -> World {
    let mut world = World::default();
    let field = |name| ComponentId::MeshAsset.field(name).unwrap();
    for (number, parent, node) in [(1, None, "/"), (2, Some(1), "Joint"), (3, Some(1), "Body")] {
        spawn(&mut world, number, parent, "box", [0.0; 3]);
        set(&mut world, number, field("asset"), Value::Asset(Some(AssetId([7; 8]))));
        set(&mut world, number, field("node"), Value::Text(node.into()));
    }
    set(&mut world, 3, field("skinned"), Value::Bool(true));
    spawn(&mut world, 4, Some(2), "box", [0.0; 3]);
    world.take_changed();
    world
}

#[test]
fn a_skinned_node_follows_its_joints() {
    let mut world = rigged();
    set(&mut world, 2, FieldId::TRANSLATION, Value::Vector([0.0, 2.0, 0.0]));
    let pose = |world: &mut World| {
        let (_, body) = world.take_changed().into_iter().find(|(entity, _)| *entity == id(3)).unwrap();
        body.unwrap().pose.unwrap()
    };
    assert_eq!(pose(&mut world)["Joint"].translation, DVec3::Y * 2.0);
    world.apply(&Edit::Remove { entity: id(2) }).unwrap();
    assert!(!pose(&mut world).contains_key("Joint"));
}

#[test]
fn nodes_take_their_origins_material_and_other_children_do_not() {
    let mut world = rigged();
    set(&mut world, 1, ComponentId::MaterialBinding.field("metallic").unwrap(), Value::Number(1.0));
    let changed = world.take_changed().into_iter();
    let bound = changed.filter(|(_, drawable)| drawable.as_ref().unwrap().material.is_some());
    assert_eq!(Vec::from_iter(bound.map(|(entity, _)| entity)), [id(1), id(2), id(3)]);
}

#[test]
fn a_patch_changes_only_the_part_of_a_running_pose_that_it_names() {
    let mut world = World::default();
    spawn(&mut world, 1, None, "box", [0.0, 9.0, 0.0]);
    let fallen = LocalPose { translation: DVec3::Y, rotation: glam::DQuat::from_rotation_x(1.0), scale: DVec3::ONE };
    world.set_pose(id(1), fallen);
    set(&mut world, 1, ComponentId::RenderShape.field("color").unwrap(), Value::Vector([1.0, 0.0, 0.0]));
    set(&mut world, 1, FieldId::SCALE, Value::Vector([2.0; 3]));
    assert_eq!(world.pose(id(1)), Some(LocalPose { scale: DVec3::splat(2.0), ..fallen }));
    assert_eq!(world.components(id(1)).unwrap().transform().translation, DVec3::Y * 9.0);
}

#[test]
fn descendants_are_disabled_with_their_ancestor() {
    let mut world = rigged();
    world.set_enabled(id(2), false);
    assert_eq!(world.take_changed().iter().filter(|(_, drawable)| drawable.is_none()).count(), 2);
    assert_eq!([world.is_enabled(id(4)), world.is_enabled_self(id(4)), world.is_enabled(id(3))], [false, true, true]);
    world.apply(&Edit::Move { entity: id(4), place: Place::default() }).unwrap();
    assert!(world.is_enabled(id(4)));
}

#[test]
fn the_journal_lists_what_was_touched_and_nothing_else() {
    let mut world = rigged();
    assert_eq!(world.take_journal(), Journal::default());
    world.set_pose(id(2), LocalPose::IDENTITY);
    world.set_pose(id(4), LocalPose::IDENTITY);
    assert_eq!(world.take_journal(), Journal { placed: vec![id(2), id(4)], ..Journal::default() });
    world.write_back(id(2), DVec3::X, glam::DQuat::IDENTITY);
    assert_eq!(world.take_journal().placed, [id(4)]);
    world.apply(&Edit::Remove { entity: id(2) }).unwrap();
    assert_eq!(world.take_journal().rearranged, [id(2), id(4)]);
}
