//! A window with the game in it.

use std::{mem, sync::Arc};

use anyhow::Result;
use weft_format::{EntityId, Viewpoint};
use weft_link::LinkState;
use weft_player::{Live, Session};
use weft_render::{Renderer, Screen, Shot};
use winit::{
    dpi::LogicalSize,
    event_loop::ActiveEventLoop,
    window::{CursorGrabMode, Window},
};

pub(crate) struct Display {
    window: Arc<Window>,
    screen: Screen,
    renderer: Renderer,
    title: String,
    /// The one that the last frame was seen through.
    camera: Option<EntityId>,
    /// How a scene with no camera is seen. It is kept until the next edit, so that it does not chase what falls.
    framing: Option<Viewpoint>,
    is_pointer_locked: bool,
}

impl Display {
    pub(crate) fn open(events: &ActiveEventLoop) -> Result<Self> {
        let attributes = Window::default_attributes().with_title("Weft").with_inner_size(LogicalSize::new(960, 540));
        let window = Arc::new(events.create_window(attributes)?);
        let screen = Screen::new(window.clone())?;
        let renderer = Renderer::new(screen.gpu());
        Ok(Self {
            window,
            screen,
            renderer,
            title: String::new(),
            camera: None,
            framing: None,
            is_pointer_locked: false,
        })
    }

    /// In pixels.
    pub(crate) fn size(&self) -> [f64; 2] {
        self.window.inner_size().into()
    }

    /// For when the scene has been edited, or the window resized.
    pub(crate) fn refresh(&mut self) {
        self.framing = None;
        self.window.request_redraw();
    }

    /// Asks for a frame if the game looks different.
    pub(crate) fn follow(&self, session: &Session) {
        if session.game.has_changed() || session.game.world().game_camera() != self.camera {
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

    pub(crate) fn draw(&mut self, live: &Live) -> Result<()> {
        let (size, [width, height]): ([u32; 2], _) = (self.window.inner_size().into(), self.size());
        let mut session = live.session();
        let (changes, effects, loaded) =
            (session.game.take_changed(), session.game.effects(size), session.loaded().clone());
        let world = session.game.world();
        let everything = || Viewpoint::framing(world.overview(&loaded), width / height);
        let viewpoint = session.game.viewpoint().unwrap_or_else(|| *self.framing.get_or_insert_with(everything));
        let (shot, title) = (Shot { effects, ..Shot::new(viewpoint, size, world.environment()) }, title(&session));
        self.camera = world.game_camera();
        drop(session);

        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        self.renderer.update(&loaded, &changes);
        Ok(self.renderer.present(&mut self.screen, &shot)?)
    }
}

fn title(session: &Session) -> String {
    let state = match session.state() {
        LinkState::Synced if session.game.is_paused() => " (paused)".to_owned(),
        LinkState::Synced => String::new(),
        state if state.is_refusal() => format!(" ({state}. {})", state.advice()),
        state => format!(" ({state})"),
    };
    session.title().unwrap_or("Weft").replace(char::is_control, " ") + &state
}
