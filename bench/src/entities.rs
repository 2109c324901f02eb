//! Filling a world with no project behind it.

use anyhow::{Error, Result};
use serde_json::Value as Json;
use weft_format::{Components, Edit, Entity, EntityId};
use weft_runtime::World;

pub(crate) fn add(world: &mut World, id: EntityId, parent: Option<EntityId>, described: &Json) -> Result<()> {
    let (name, place) = (format!("E{id}").into(), world.tree().end_of(parent));
    Ok(world.apply(&Edit::Spawn(Entity {
        id,
        name,
        suffix: None,
        place,
        components: Components::from_json(described).map_err(Error::msg)?,
    }))?)
}
