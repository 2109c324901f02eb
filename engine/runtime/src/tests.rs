use glam::DVec3;
use weft_format::{
    Components, Edit, Entity, EntityId, Models, Patch, PatchError, Place, Revision,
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
        world.pick(ray, &Models::new()).map(|hit| hit.entity)
    };
    assert_eq!([pick(0.1), pick(0.45), pick(0.6)], [Some(id(1)), Some(id(2)), None]);
}
