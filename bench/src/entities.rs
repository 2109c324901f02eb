//! Filling a world with no project behind it.

use anyhow::{Error, Result};
use serde_json::Value as Json;
use weft_format::{Components, Edit, Entity, EntityId, schema::ComponentId};
use weft_runtime::World;

pub(crate) fn add(world: &mut World, id: EntityId, parent: Option<EntityId>, described: &Json) -> Result<()> {
    let (name, place) = (format!("E{id}").into(), world.tree().end_of(parent));
    Ok(world.apply(&Edit::Spawn(Entity { id, name, suffix: None, place, components: components(described)? }))?)
}

fn components(json: &Json) -> Result<Components> {
    let mut components = Components::default();
    for (name, fields) in json.as_object().into_iter().flatten() {
        let component = ComponentId::find(name).map_err(Error::msg)?;
        components.set_present(component, true);
        for (name, value) in fields.as_object().into_iter().flatten() {
            let field = component.find_field(name).map_err(Error::msg)?;
            components.set(field, Some(field.kind().from_json(value).map_err(Error::msg)?));
        }
    }
    Ok(components)
}
