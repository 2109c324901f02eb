//! A canvas's elements, as the world has them.

use std::sync::Arc;

use glam::Vec2;
use weft_format::{
    EntityId, Image, Loaded,
    schema::{
        ComponentId, UiImage, UiInteraction, UiLayout, UiOverflow, UiSlider, UiText, UiTextInput, UiToggle, UiVisual,
    },
};
use weft_runtime::{Problems, World};

use crate::MAX_ELEMENTS;

pub(crate) const PARTS: [ComponentId; 9] = [
    ComponentId::UiCanvas,
    ComponentId::UiLayout,
    ComponentId::UiVisual,
    ComponentId::UiImage,
    ComponentId::UiText,
    ComponentId::UiInteraction,
    ComponentId::UiSlider,
    ComponentId::UiToggle,
    ComponentId::UiTextInput,
];
const MAX_DEPTH: usize = 32;

pub(crate) struct Element {
    pub(crate) entity: EntityId,
    /// Its position among the elements. The canvas has none.
    pub(crate) parent: Option<usize>,
    pub(crate) layout: UiLayout,
    pub(crate) visual: Option<UiVisual>,
    /// If that is loaded.
    pub(crate) image: Option<(UiImage, Arc<Image>)>,
    pub(crate) text: Option<UiText>,
    /// Anything that has a control has one, if only the default.
    pub(crate) interaction: Option<UiInteraction>,
    pub(crate) control: Control,
}

pub(crate) enum Control {
    None,
    Slider(UiSlider),
    Toggle(UiToggle),
    TextInput(UiTextInput),
}

/// Whether an entity is a canvas, or has any part of an element.
pub fn is_element(world: &World, entity: EntityId) -> bool {
    world.components(entity).is_some_and(|components| PARTS.iter().any(|&part| components.has(part)))
}

/// The entity, if it is one.
pub fn canvas_of(world: &World, element: EntityId) -> Option<EntityId> {
    world.tree().lineage(element).find(|&above| world.has(above, ComponentId::UiCanvas))
}

/// Those that show, parents first, from the canvas on. `revealed` and its ancestors show even if they are hidden.
pub(crate) fn read(
    world: &World,
    loaded: &Loaded,
    canvas: EntityId,
    revealed: Option<EntityId>,
    (room, problems): (&mut usize, &mut Problems),
) -> Vec<Element> {
    let is_revealed = |entity| revealed.is_some_and(|revealed| world.tree().lineage(revealed).any(|it| it == entity));
    let shows = |entity| {
        let is_own = entity == canvas || (is_element(world, entity) && !world.has(entity, ComponentId::UiCanvas));
        is_own
            && world.is_enabled(entity)
            && (world.get::<UiLayout>(entity).is_none_or(|it| it.visible) || is_revealed(entity))
    };
    let (mut elements, mut lineage) = (Vec::new(), Vec::new());
    for (entity, depth) in world.tree().walk_where(Some(canvas), shows).filter(|&(entity, _)| shows(entity)) {
        if *room == 0 || depth > MAX_DEPTH {
            let path = world.tree().path(canvas);
            problems.note(format!("{path} is cut short: UI can show {MAX_ELEMENTS} elements, {MAX_DEPTH} levels deep"));
            break;
        }
        lineage.truncate(depth);
        elements.extend(Element::of(world, loaded, entity, lineage.last().copied()));
        lineage.push(elements.len() - 1);
        *room -= 1;
    }
    elements
}

impl Element {
    fn of(world: &World, loaded: &Loaded, entity: EntityId, parent: Option<usize>) -> Option<Self> {
        let components = world.components(entity)?;
        let control = (components.get().map(Control::Slider))
            .or_else(|| components.get().map(Control::Toggle))
            .or_else(|| components.get().map(Control::TextInput));
        let is_typed_in = matches!(control, Some(Control::TextInput(_)));
        let text = components.get::<UiText>().or_else(|| is_typed_in.then(UiText::default));
        Some(Self {
            entity,
            parent,
            layout: components.get().unwrap_or_default(),
            visual: components.get(),
            image: components.get::<UiImage>().and_then(|it| Some((it, loaded.get(it.image?)?.image()?.clone()))),
            text: text.map(|text| UiText { wrap: text.wrap && !is_typed_in, ..text }),
            interaction: components.get().or_else(|| control.as_ref().map(|_| UiInteraction::default())),
            control: control.unwrap_or(Control::None),
        })
    }

    pub(crate) fn is_drawn(&self) -> bool {
        self.visual.is_some() || self.image.is_some() || self.text.is_some() || self.interaction.is_some()
    }

    pub(crate) fn scrolls(&self) -> bool {
        self.layout.overflow == UiOverflow::Scroll
    }

    pub(crate) fn is_enabled(&self) -> bool {
        self.interaction.as_ref().is_some_and(|interaction| interaction.enabled)
    }

    pub(crate) fn action(&self) -> &str {
        self.interaction.as_ref().map_or("", |interaction| &interaction.action)
    }

    /// Whether it stands in for a key, a button or a stick.
    pub(crate) fn is_gameplay_input(&self) -> bool {
        self.action().starts_with("input.")
    }

    pub(crate) fn is_stick(&self) -> bool {
        matches!(self.action(), "input.move.stick" | "input.look.stick")
    }

    pub(crate) fn takes_focus(&self) -> bool {
        self.is_enabled() && !self.is_gameplay_input()
    }

    /// The text that shows, which is the placeholder of an empty input.
    pub(crate) fn shown_text(&self) -> Option<UiText> {
        let text = self.text.clone()?;
        Some(match &self.control {
            Control::TextInput(input) if text.text.is_empty() => UiText { text: input.placeholder.clone(), ..text },
            _ => text,
        })
    }

    /// The size that it would take for its image or its control.
    pub(crate) fn natural_size(&self) -> Vec2 {
        let image = self.image.as_ref().map(|(_, image)| Vec2::new(image.width as f32, image.height as f32));
        image.unwrap_or(match self.control {
            Control::None => Vec2::ZERO,
            Control::Slider(_) => Vec2::new(160.0, 28.0),
            Control::Toggle(_) => Vec2::new(52.0, 28.0),
            Control::TextInput(_) => Vec2::new(160.0, 0.0),
        })
    }

    pub(crate) fn padding(&self) -> Vec2 {
        Vec2::new(self.layout.padding_x as f32, self.layout.padding_y as f32)
    }
}
