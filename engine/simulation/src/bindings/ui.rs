//! Game UI.

use mlua::{Error, Result};
use weft_format::{
    Edit, EntityId,
    schema::{ComponentId, FieldKind, Value},
};
use weft_ui::is_element;

use super::{Binder, Needs, fields, handle::Entity};
use crate::{
    aspect::Aspect,
    play::{Direction, Play},
    refuse,
};

const INTERACTION: Needs = Needs::Writes(Aspect::Schema(ComponentId::UiInteraction), "writes UiInteraction");

pub(super) fn bind(world: &mut Binder) {
    world.section(
        "Game UI",
        "`get` and `set` reach its other fields. [Its events](game-ui.md#events) arrive in the same tick.",
    );
    world.method(
        "ui_set_text(entity: Entity, text: string|number)",
        Needs::Writes(Aspect::Schema(ComponentId::UiText), "writes UiText"),
        "Sets what an element says.",
        |lua, play, (Entity(entity), text)| {
            let text = fields::read(lua, play, &FieldKind::Lines, text)?;
            set(play, entity, (ComponentId::UiText, "text"), text)
        },
    );
    world.method(
        "ui_set_visible(entity: Entity, on: boolean)",
        Needs::Writes(Aspect::Schema(ComponentId::UiLayout), "writes UiLayout"),
        "Shows or hides an element or a canvas.",
        |_, play, (Entity(entity), is_on)| set(play, entity, (ComponentId::UiLayout, "visible"), Value::Bool(is_on)),
    );
    world.method(
        "ui_set_enabled(entity: Entity, on: boolean)",
        INTERACTION,
        "A disabled element is dimmed, and does nothing.",
        |_, play, (Entity(entity), is_on)| {
            set(play, entity, (ComponentId::UiInteraction, "enabled"), Value::Bool(is_on))
        },
    );
    world.method(
        "ui_focus(entity: Entity?)",
        INTERACTION,
        "Gives an element the keyboard and the gamepad. Nil gives them back to the game.",
        |_, play, entity: Option<Entity>| {
            let element = entity.map(|Entity(entity)| element(play, entity)).transpose()?;
            play.ask(Direction::Focus(element))
        },
    );
}

fn element(play: &Play, entity: EntityId) -> Result<EntityId> {
    if !is_element(&play.world, play.alive(entity)?) {
        refuse!("{} is no UI element", play.path(entity));
    }
    Ok(entity)
}

/// Gives the element the component, if need be.
fn set(play: &mut Play, entity: EntityId, (component, name): (ComponentId, &'static str), value: Value) -> Result<()> {
    if !play.world.has(element(play, entity)?, component) {
        play.world.apply(&Edit::Component { entity, component, present: true }).map_err(Error::runtime)?;
    }
    play.set_field(entity, component.known_field(name), value)
}
