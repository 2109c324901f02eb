//! What game UI does to the game: its events, and the actions that need no script.

use weft_format::{
    Edit, EntityId, ScriptMessageKind,
    input::Input,
    schema::{Bus, ComponentId, UiInteraction, UiLayout, Value},
};
use weft_ui::{Happening, Response, Showing, Window, canvas_of};

use super::{Deed, Fader, Play, PlayerNumber, SOLO, Scalar, Seating, Slot, Sounding};

impl Play {
    /// Returns what is left of the input for the game, if that is not all of it.
    pub(super) fn work_interface(&mut self, input: &Input) -> Option<Input> {
        let interface = &mut self.parts.interface;
        interface.follow(&self.world, &self.loaded, Window::of(input), Showing::AsPlayed);
        let Response { input, edits, happenings } = interface.take_input(input, self.host.is_pointer_locked);
        edits.iter().for_each(|edit| _ = self.world.apply(edit));
        for (element, happening) in happenings {
            if let Happening::Pressed(UiInteraction { sound, .. }) = happening {
                self.sounds
                    .set(Slot::Once(0), sound.map(|asset| Sounding { bus: Bus::Ui, ..Sounding::of(asset, 1.0) }));
            }
            if let Some(deed) = deed_of(element, &happening).filter(|_| self.players.seating == Seating::Visiting) {
                self.players.deeds.push(deed);
                continue;
            }
            let (name, value) = match happening {
                Happening::Pressed(UiInteraction { action, .. }) => {
                    self.perform(SOLO, element, &action);
                    ("ui.action", Some(Scalar::text(&action)))
                }
                Happening::Changed(value, action) => {
                    self.adjust(&action, &value);
                    ("ui.change", Scalar::of_value(&value))
                }
                Happening::Submitted(text) => ("ui.submit", Some(Scalar::text(&text))),
                Happening::Hovered => ("ui.hover", None),
                Happening::Focused => ("ui.focus", None),
                Happening::Cancelled => ("ui.cancel", None),
            };
            self.tell_element(SOLO, element, name, value);
        }
        input
    }

    /// Has the controls for sound show how it is set, and lays out whatever the tick has changed.
    pub(super) fn settle_interface(&mut self) {
        let controls = [(ComponentId::UiSlider, "value"), (ComponentId::UiToggle, "on")];
        for field in controls.map(|(component, name)| component.known_field(name)) {
            for entity in Vec::from_iter(self.world.with_component(field.component())) {
                let value = match self
                    .world
                    .get::<UiInteraction>(entity)
                    .as_ref()
                    .and_then(|it| it.action.strip_prefix("audio."))
                {
                    Some("mute") => Value::Bool(self.sounds.is_muted),
                    Some(name) if let Ok(fader) = Fader::find(name) => {
                        Value::Number(self.sounds.levels[fader as usize])
                    }
                    _ => continue,
                };
                if field.kind().check(&value).is_ok()
                    && self.world.components(entity).is_some_and(|it| it.value(field) != value)
                {
                    let _ = self.world.apply(&Edit::Set { entity, field, value: Some(value) });
                }
            }
        }
        if let Some(window) = self.parts.interface.window() {
            self.parts.interface.follow(&self.world, &self.loaded, window, Showing::AsPlayed);
        }
    }

    pub(super) fn perform(&mut self, player: PlayerNumber, element: EntityId, action: &str) {
        let (verb, subject) = action.split_once(':').map_or((action, ""), |(verb, subject)| (verb, subject.trim()));
        let is_visible = match verb {
            "game.quit" => return self.host.has_quit = self.players.seating != Seating::Hosting,
            "scene.load" => return self.host.ask_for_scene(subject.replace('\\', "/"), None),
            "ui.close" | "ui.back" | "ui.hide" => Some(false),
            "ui.show" => Some(true),
            "ui.toggle" => None,
            _ => return,
        };
        let found = match subject {
            "" => canvas_of(&self.world, element),
            path if path.starts_with('/') => self.find_path(path),
            name => {
                let own = self.roll.named(name).find(|&it| self.owner_of(it) == Some(player));
                own.or_else(|| self.find_name(name, None, true))
            }
        };
        let Some(entity) = found else {
            let message = format!("{}: {action} does nothing, because there is no {subject:?}", self.path(element));
            return self.report(ScriptMessageKind::Error, None, message);
        };
        let is_visible = is_visible.unwrap_or_else(|| self.world.get::<UiLayout>(entity).is_some_and(|it| !it.visible));
        let (component, value) = (ComponentId::UiLayout, Some(Value::Bool(is_visible)));
        let _ = self.world.apply(&Edit::Component { entity, component, present: true });
        let _ = self.world.apply(&Edit::Set { entity, field: component.known_field("visible"), value });
    }

    fn adjust(&mut self, action: &str, value: &Value) {
        match (action.strip_prefix("audio."), value) {
            (Some("mute"), &Value::Bool(is_muted)) => self.sounds.is_muted = is_muted,
            (Some(name), &Value::Number(level)) if let Ok(fader) = Fader::find(name) => {
                self.sounds.levels[fader as usize] = level.clamp(0.0, Fader::LOUDEST);
            }
            _ => {}
        }
    }
}

/// What a room's host is told of it. `None` for what concerns only this machine.
fn deed_of(element: EntityId, happening: &Happening) -> Option<Deed> {
    match happening {
        Happening::Pressed(UiInteraction { action, .. }) => (&**action != "game.quit").then_some(Deed::Press(element)),
        Happening::Changed(value, action) => {
            (!action.starts_with("audio.")).then(|| Deed::Change(element, value.clone()))
        }
        Happening::Submitted(text) => Some(Deed::Submit(element, text.clone())),
        Happening::Cancelled => Some(Deed::Cancel(element)),
        Happening::Hovered | Happening::Focused => None,
    }
}
