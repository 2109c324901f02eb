//! What a player does to one entity. A guest asks, and the host judges by its own world.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use weft_format::{
    Edit, EntityId,
    schema::{ComponentId, FieldKind, Interactable, UiInteraction, UiLayout, UiSlider, UiText, UiTextInput, Value},
};
use weft_ui::canvas_of;

use super::{Event, Play, PlayerNumber, SOLO, Scalar, Seating};

/// In metres. A guest's character is a little ahead of where the host has it.
const LENIENCE: f64 = 0.25;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Deed {
    Interact(EntityId),
    /// These are done to game UI.
    Press(EntityId),
    Change(EntityId, Value),
    Submit(EntityId, Arc<str>),
    Cancel(EntityId),
}

impl Play {
    /// Shows the prompt of the nearest thing in reach of the player at the controls, and uses that if they ask to.
    pub(crate) fn reach_out(&mut self) {
        let within = |(entity, it): (EntityId, Interactable)| {
            Some((self.distance_within(SOLO, entity, 0.0).ok()?, entity, it.prompt))
        };
        let nearest = self.world.enabled_with().filter_map(within).min_by(|one, other| one.0.total_cmp(&other.0));
        let deed = nearest.as_ref().filter(|_| self.controls.is_pressed("interact")).map(|it| Deed::Interact(it.1));
        self.players.prompt = nearest.map(|(.., prompt)| prompt).filter(|prompt| !prompt.is_empty());
        match (deed, self.players.seating) {
            (Some(deed), Seating::Visiting) => self.players.deeds.push(deed),
            (Some(deed), _) => _ = self.perform_deed(SOLO, deed),
            (None, _) => {}
        }
    }

    /// After an error nothing has changed.
    pub(crate) fn perform_deed(&mut self, player: PlayerNumber, deed: Deed) -> Result<(), String> {
        let (element, name, value) = match deed {
            Deed::Interact(target) => {
                self.distance_within(player, target, LENIENCE)?;
                let (source, target) = (self.character_of(player), Some(target));
                self.events.send(Event { source, target, player: Some(player), ..Event::named("interact") });
                return Ok(());
            }
            Deed::Press(element) => {
                let action = self.action_for(player, element)?.ok_or("that cannot be pressed")?;
                self.perform(player, element, &action);
                (element, "ui.action", Some(Scalar::text(&action)))
            }
            Deed::Change(entity, value) => {
                self.action_for(player, entity)?;
                let fields =
                    [(ComponentId::UiSlider, "value"), (ComponentId::UiToggle, "on"), (ComponentId::UiText, "text")];
                let has = |component| {
                    self.world.has(
                        entity,
                        if component == ComponentId::UiText { ComponentId::UiTextInput } else { component },
                    )
                };
                let mut fields =
                    fields.into_iter().filter(|it| has(it.0)).map(|(component, name)| component.known_field(name));
                let field =
                    fields.find(|field| field.kind().check(&value).is_ok()).ok_or("that cannot take such a value")?;
                let value = self.within_range(entity, value);
                let _ = self.world.apply(&Edit::Component { entity, component: field.component(), present: true });
                let _ = self.world.apply(&Edit::Set { entity, field, value: Some(value.clone()) });
                (entity, "ui.change", Scalar::of_value(&value))
            }
            Deed::Submit(element, text) => {
                self.action_for(player, element)?;
                FieldKind::Text.check(&Value::Text(text.clone()))?;
                self.world.has(element, ComponentId::UiTextInput).then_some(()).ok_or("that takes no text")?;
                (element, "ui.submit", Some(Scalar::text(&self.within_length(element, text))))
            }
            Deed::Cancel(canvas) => self.action_for(player, canvas).map(|_| (canvas, "ui.cancel", None))?,
        };
        self.tell_element(player, element, name, value);
        Ok(())
    }

    pub(super) fn tell_element(
        &mut self,
        player: PlayerNumber,
        element: EntityId,
        name: &'static str,
        value: Option<Scalar>,
    ) {
        self.events.send(Event {
            source: Some(element),
            target: Some(element),
            value,
            player: Some(player),
            ..Event::named(name)
        });
    }

    fn distance_within(&self, player: PlayerNumber, target: EntityId, lenience: f64) -> Result<f64, &'static str> {
        let usable = self.world.get::<Interactable>(target).filter(|it| it.enabled && self.world.is_enabled(target));
        let reach = usable.ok_or("that cannot be used")?.reach;
        let character = self.character_of(player).ok_or("you have no character")?;
        let [from, to] = [character, target].map(|it| self.world.matrix(Some(it)).translation);
        Some(from.distance(to)).filter(|&distance| distance <= reach + lenience).ok_or("that is out of reach")
    }

    /// Refuses an element that the player cannot see, or that is disabled.
    fn action_for(&self, player: PlayerNumber, element: EntityId) -> Result<Option<Arc<str>>, &'static str> {
        let is_barred = |above| {
            self.world.get::<UiLayout>(above).is_some_and(|it| !it.visible)
                || self.world.get::<UiInteraction>(above).is_some_and(|it| !it.enabled)
        };
        let is_open = self.world.is_enabled(element)
            && canvas_of(&self.world, element).is_some()
            && self.owner_of(element).is_none_or(|owner| owner == player)
            && !self.world.tree().lineage(element).any(is_barred);
        is_open
            .then(|| self.world.get::<UiInteraction>(element).map(|it| it.action))
            .ok_or("that is not on your screen")
    }

    fn within_range(&self, element: EntityId, value: Value) -> Value {
        match (self.world.get::<UiSlider>(element), value) {
            (Some(it), Value::Number(number)) => Value::Number(number.clamp(it.min.min(it.max), it.min.max(it.max))),
            (_, Value::Text(text)) => Value::Text(self.within_length(element, text)),
            (_, value) => value,
        }
    }

    /// What a script has put in the input may be longer than its limit, and can still be edited.
    fn within_length(&self, element: EntityId, text: Arc<str>) -> Arc<str> {
        let held = self.world.get::<UiText>(element).map_or(0, |it| it.text.chars().count());
        match self.world.get::<UiTextInput>(element) {
            Some(input) => String::from_iter(text.chars().take(held.max(input.max_length as usize))).into(),
            None => text,
        }
    }
}
