//! A window with the game in it.

use std::{mem, sync::Arc};

use anyhow::Result;
use weft_format::{EntityId, Image, Viewpoint};
use weft_game::{Game, Gate, Profiler};
use weft_render::{Renderer, Screen, Shot};
use winit::{
    dpi::LogicalSize,
    event_loop::ActiveEventLoop,
    window::{CursorGrabMode, Fullscreen, Icon, Window},
};

use crate::{
    notes::Notes,
    show::{Show, Staging},
};

pub(crate) struct Display {
    window: Arc<Window>,
    screen: Screen,
    renderer: Renderer,
    title: String,
    aspect: Option<f32>,
    /// The one that the last frame was seen through.
    camera: Option<EntityId>,
    tick: u64,
    /// How a scene with no camera is seen. It is kept until the next edit, so that it does not chase what falls.
    framing: Option<Viewpoint>,
    is_pointer_locked: bool,
    pub(crate) notes: Notes,
}

impl Display {
    pub(crate) fn open(events: &ActiveEventLoop, staging: &Staging, title: String) -> Result<Self> {
        let icon = staging
            .icon
            .clone()
            .and_then(|Image { rgba, width, height, .. }| Icon::from_rgba(rgba, width, height).ok());
        let attributes = Window::default_attributes()
            .with_title(&title)
            .with_inner_size(LogicalSize::<u32>::from(staging.size))
            .with_fullscreen(staging.is_full_screen.then_some(Fullscreen::Borderless(None)))
            .with_window_icon(icon);
        let window = Arc::new(events.create_window(attributes)?);
        let screen = Screen::new(window.clone())?;
        let renderer = Renderer::new(screen.gpu());
        Ok(Self {
            window,
            screen,
            renderer,
            title,
            aspect: staging.aspect,
            camera: None,
            tick: 0,
            framing: None,
            is_pointer_locked: false,
            notes: Notes::default(),
        })
    }

    pub(crate) fn gate(&self) -> Gate {
        Gate::new(self.window.inner_size().into(), self.aspect)
    }

    pub(crate) fn toggle_full_screen(&self) {
        self.window.set_fullscreen(self.window.fullscreen().xor(Some(Fullscreen::Borderless(None))));
    }

    /// For when the scene has been edited, or the window resized.
    pub(crate) fn refresh(&mut self) {
        self.framing = None;
        self.window.request_redraw();
    }

    /// Asks for a frame if the game looks different.
    pub(crate) fn follow(&self, game: &Game) {
        let has_new_notes = self.notes.are_shown() && game.simulation().ticks() != self.tick;
        if game.has_changed() || has_new_notes || game.world().game_camera() != self.camera {
            self.window.request_redraw();
        }
    }

    pub(crate) fn lock_pointer(&mut self, is_locked: bool) {
        if mem::replace(&mut self.is_pointer_locked, is_locked) == is_locked {
            return;
        }
        // Each system has only one of these two ways to hold a pointer.
        let modes =
            if is_locked { [CursorGrabMode::Locked, CursorGrabMode::Confined] } else { [CursorGrabMode::None; 2] };
        let is_done = modes.into_iter().any(|mode| self.window.set_cursor_grab(mode).is_ok());
        self.window.set_cursor_visible(!(is_locked && is_done));
    }

    pub(crate) fn draw(&mut self, show: &mut impl Show) -> Result<()> {
        let (size, gate, title) = (self.window.inner_size().into(), self.gate(), show.title());
        let (shot, loaded, changes, profiler) = show.with_game(|game| {
            let (changes, mut effects) = (game.take_changed(), game.effects(gate.size()));
            let (world, loaded, [width, height]) =
                (game.world(), game.simulation().loaded().clone(), gate.size().map(f64::from));
            let everything = || Viewpoint::framing(world.overview(&loaded), width / height);
            let viewpoint = game.viewpoint().unwrap_or_else(|| *self.framing.get_or_insert_with(everything));
            (self.camera, effects.hud) = (world.game_camera(), gate.framed(effects.hud));
            effects.hud = self.notes.over(effects.hud, game, size, self.window.scale_factor());
            self.tick = game.simulation().ticks();
            let shot = Shot { effects, ..Shot::new(gate.widened(viewpoint), size, world.environment()) };
            (shot, loaded, changes, game.profiler().cloned())
        });
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        Profiler::scope(profiler.as_ref(), || {
            self.renderer.update(&loaded, &changes);
            Ok(self.renderer.present(&mut self.screen, &shot)?)
        })
    }
}
