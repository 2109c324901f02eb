//! Game UI: canvases of elements, laid out by taffy, with text shaped by cosmic-text.
//!
//! An [`Interface`] retains each canvas's layout, and does it again only when that canvas or the picture's shape has
//! changed. Layout is in each canvas's own pixels, so it follows from the aspect alone and a game replays at any size.
//! Text is drawn at the size that it shows at.

mod caption;
mod element;
mod focus;
mod gameplay;
mod interaction;
mod layout;
mod paint;
mod screen;
mod text;
mod typing;

use std::{mem, sync::Arc};

use glam::Vec2;
use serde::{Deserialize, Serialize};
use weft_format::{
    EntityId, Hud, Loaded, Rect,
    input::Input,
    schema::{ComponentId, UiCanvas},
};
use weft_runtime::{Problems, Watch, World};

pub use self::{
    caption::Caption,
    element::{canvas_of, is_element},
    interaction::{Happening, Response, State},
    layout::anchor_point,
    text::specimen,
};
use self::{element::PARTS, screen::Screen, text::Fonts};

/// That show at once, in a whole scene.
pub(crate) const MAX_ELEMENTS: usize = 10_000;

/// What layout depends on, besides the world.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Window {
    pub aspect: f32,
    /// As [`Input::safe_area`].
    pub safe_area: [f32; 4],
}

/// Which canvases show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Showing {
    /// Those that are visible, and suit what the player plays with.
    #[default]
    AsPlayed,
    /// For an editor: the canvas of this element, which shows even if it is hidden, and perhaps the others too.
    Revealing(EntityId, bool),
}

/// One that has been decoded has no layout before [`Interface::follow`].
#[derive(Default, Serialize, Deserialize)]
pub struct Interface {
    /// From back to front.
    #[serde(skip)]
    screens: Vec<Screen>,
    state: State,
    #[serde(skip)]
    fonts: Fonts,
    /// What the screens were last made for.
    made_for: Option<(Window, Showing, interaction::Device)>,
    #[serde(skip)]
    loaded: Loaded,
    /// The last that was painted, while it still holds.
    #[serde(skip)]
    hud: Option<Arc<Hud>>,
    layouts: u64,
    #[serde(skip)]
    watch: Watch,
    #[serde(skip)]
    pub problems: Problems,
}

impl Window {
    pub fn of(input: &Input) -> Self {
        Self {
            aspect: (input.aspect_or_default() as f32).clamp(0.01, 100.0),
            safe_area: input.safe_area.map(|it| it as f32),
        }
    }

    pub fn of_size(size: Vec2) -> Self {
        Self::of(&Input { aspect: (size.x / size.y).into(), ..Input::default() })
    }
}

impl Interface {
    /// An empty one that knows what the player plays with, and which keys and fingers are still down.
    pub fn for_next_scene(&self) -> Self {
        Self { state: self.state.for_next_scene(), ..Self::default() }
    }

    /// Whether typed text has anywhere to go.
    pub fn is_typing(&self) -> bool {
        let focused = self.state.focus.and_then(|focus| self.find(focus));
        focused.is_some_and(|(screen, index)| matches!(screen.elements[index].control, element::Control::TextInput(_)))
    }

    /// How many times a canvas has been laid out.
    pub fn layouts(&self) -> u64 {
        self.layouts
    }

    /// What the next input's effect depends on.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// Whether the last [`Self::hud`] no longer holds. Call [`Self::follow`] first.
    pub fn is_stale(&self) -> bool {
        self.hud.is_none() && self.made_for.is_some()
    }

    /// Keeps up with the world. It costs nothing while there is no canvas, and little while none changes.
    pub fn follow(&mut self, world: &World, loaded: &Loaded, window: Window, showing: Showing) {
        if self.screens.is_empty() && world.with_component(ComponentId::UiCanvas).len() == 0 {
            return;
        }
        let made_for = Some((window, showing, self.state.device));
        let has_new_assets = !mem::replace(&mut self.loaded, loaded.clone()).differences(loaded).is_empty();
        if !(self.watch.has_news(world, &PARTS)
            | (mem::replace(&mut self.made_for, made_for) != made_for)
            | has_new_assets)
        {
            return;
        }
        let mut before = mem::take(&mut self.screens);
        if self.fonts.follow(loaded) {
            before.clear();
        }
        let mut canvases =
            Vec::from_iter(world.enabled_with::<UiCanvas>().filter(|it| self.shows(world, *it, showing)));
        canvases.sort_by(|(_, one), (_, other)| one.order.total_cmp(&other.order));
        let mut room = MAX_ELEMENTS;
        for (entity, canvas) in canvases {
            let revealed = if let Showing::Revealing(element, _) = showing { Some(element) } else { None };
            let elements = element::read(world, loaded, entity, revealed, (&mut room, &mut self.problems));
            if !elements.is_empty() {
                let known = before.iter().position(|screen| screen.entity() == entity);
                let mut screen = known.map(|index| before.swap_remove(index)).unwrap_or_default();
                self.layouts += u64::from(screen.update(canvas, elements, window, &mut self.fonts));
                screen.place(&self.state.scrolled);
                self.screens.push(screen);
            }
        }
        self.hud = None;
    }

    /// What to draw on a picture of `size` pixels. It is the same one until something changes.
    pub fn hud(&mut self, size: Vec2) -> Option<Arc<Hud>> {
        self.hud.take_if(|hud| hud.size != size);
        let paint = || {
            let screens = self.screens.iter_mut();
            Arc::new(Hud {
                size,
                panels: screens.flat_map(|it| it.paint(size, &self.state, &mut self.fonts)).collect(),
            })
        };
        self.made_for.map(|_| self.hud.get_or_insert_with(paint).clone()).filter(|hud| !hud.panels.is_empty())
    }

    /// The window that it was last laid out for.
    pub fn window(&self) -> Option<Window> {
        self.made_for.map(|(window, ..)| window)
    }

    /// Where an element is, from 0 to 1 across the picture, with the size of its canvas in that one's pixels.
    pub fn area_of(&self, entity: EntityId) -> Option<(Rect, Vec2)> {
        let (screen, index) = self.find(entity)?;
        Some((screen.frames[index].area.map(|corner| corner / screen.size), screen.size))
    }

    /// The topmost that shows anything at a point, which is given from 0 to 1 across the picture.
    pub fn element_at(&self, point: Vec2) -> Option<EntityId> {
        let shown =
            |screen: &Screen| screen.topmost(point, element::Element::is_drawn).map(|it| screen.elements[it].entity);
        self.screens.iter().rev().find_map(shown)
    }

    fn find(&self, entity: EntityId) -> Option<(&Screen, usize)> {
        self.screens.iter().find_map(|screen| Some((screen, screen.index_of(entity)?)))
    }

    fn shows(&self, world: &World, (entity, canvas): (EntityId, UiCanvas), showing: Showing) -> bool {
        use interaction::Device::{Gamepad, Touch};

        let device = self.state.device;
        let suits = (!canvas.touch_only || device == Touch) && !(canvas.hide_with_gamepad && device == Gamepad);
        match showing {
            Showing::AsPlayed => suits,
            Showing::Revealing(element, others) => (suits && others) || canvas_of(world, element) == Some(entity),
        }
    }
}
