//! Playing in a window: its events, the keyboard and the mouse.

use std::time::Instant;

use anyhow::{Result, anyhow};
use weft_audio::Speakers;
use weft_game::{Devices, Gate};
use winit::{
    application::ApplicationHandler,
    event::{DeviceEvent, DeviceId, KeyEvent, MouseButton, MouseScrollDelta, Touch, TouchPhase, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy},
    keyboard::{KeyCode, PhysicalKey},
    window::WindowId,
};

use crate::{
    display::Display,
    gamepads::Gamepads,
    show::{Show, Staging},
};

const PIXELS_PER_NOTCH: f64 = 60.0;

/// What another thread can tell the window.
pub(crate) enum Event {
    Changed,
    Ended(Result<()>),
}

/// Runs the game until the window is closed, a script quits or [`Event::Ended`] comes.
pub(crate) fn open(show: &mut impl Show, staging: Staging, connect: impl FnOnce(EventLoopProxy<Event>)) -> Result<()> {
    let events = EventLoop::with_user_event().build();
    let events =
        events.map_err(|_| anyhow!("there is no display to open a window on; use --headless to run without one"))?;
    connect(events.create_proxy());

    let (gamepads, speakers) = (Gamepads::open(), (!staging.is_muted).then(Speakers::default));
    let mut application =
        Application { show, staging, display: None, gamepads, speakers, is_pointer_freed: false, outcome: Ok(()) };
    events.run_app(&mut application)?;
    application.outcome
}

struct Application<'a, S> {
    show: &'a mut S,
    staging: Staging,
    display: Option<Display>,
    gamepads: Gamepads,
    speakers: Option<Speakers>,
    /// Escape takes the pointer back from a game that has locked it, until the next click.
    is_pointer_freed: bool,
    outcome: Result<()>,
}

impl<S> Application<'_, S> {
    fn end(&mut self, events: &ActiveEventLoop, outcome: Result<()>) {
        self.outcome = outcome;
        events.exit();
    }
}

impl<S: Show> ApplicationHandler<Event> for Application<'_, S> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.display.is_none() {
            match Display::open(events, &self.staging, self.show.title()) {
                Ok(display) => self.display = Some(display),
                Err(error) => self.end(events, Err(error)),
            }
        }
    }

    fn user_event(&mut self, events: &ActiveEventLoop, event: Event) {
        match event {
            Event::Changed => self.display.iter_mut().for_each(Display::refresh),
            Event::Ended(outcome) => self.end(events, outcome),
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(display) = &mut self.display else { return };
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::Resized(_) => display.refresh(),
            WindowEvent::RedrawRequested => {
                if let Err(error) = display.draw(self.show) {
                    self.end(events, Err(error));
                }
            }
            // winit makes up a press for each key that is down when the focus comes. It was meant for another window,
            // or its real press is still to come.
            WindowEvent::KeyboardInput { is_synthetic: true, .. } => {}
            WindowEvent::KeyboardInput { event: key, .. } if key.physical_key == KeyCode::F11 => {
                if key.state.is_pressed() && !key.repeat {
                    display.toggle_full_screen();
                }
            }
            WindowEvent::KeyboardInput { event: key, .. }
                if key.state.is_pressed() && !key.repeat && obey(key.physical_key, self.show, display) => {}
            event => self
                .show
                .with_game(|game| take_input(event, display.gate(), game.devices(), &mut self.is_pointer_freed)),
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta } = event
            && !self.is_pointer_freed
        {
            self.show.with_game(|game| game.devices().move_mouse(delta.into()));
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let Some(display) = &mut self.display else { return };
        self.show.with_game(|game| {
            self.gamepads.poll(game.devices());
            game.devices().resize(display.gate().size().map(f64::from));
        });
        let wait = match self.show.advance() {
            Ok(wait) => wait,
            Err(error) => return self.end(events, Err(error)),
        };
        if let Some(link) = self.show.take_shared() {
            display.notes.copy(link);
            display.refresh();
        }
        events.set_control_flow(wait.map_or(ControlFlow::Wait, |wait| ControlFlow::WaitUntil(Instant::now() + wait)));
        self.show.with_game(|game| {
            if let Some(silence) = self.speakers.as_mut().and_then(|speakers| speakers.play(game.soundscape())) {
                tracing::warn!("{silence}");
            }
            display.lock_pointer(game.simulation().is_pointer_locked() && wait.is_some() && !self.is_pointer_freed);
            display.follow(game);
        });
        if self.show.is_over() {
            events.exit();
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go before the connection to the display does.
        self.display = None;
    }
}

/// Returns whether the key is the player's own, and so not for the game.
fn obey(key: PhysicalKey, show: &mut impl Show, display: &mut Display) -> bool {
    match key {
        PhysicalKey::Code(KeyCode::F2) => show.switch(),
        PhysicalKey::Code(KeyCode::F3) if show.is_debuggable() => {
            show.with_game(|game| display.notes.toggle_timings(game));
            display.refresh();
            true
        }
        PhysicalKey::Code(KeyCode::F4) => show.share(),
        _ => false,
    }
}

fn take_input(event: WindowEvent, gate: Gate, devices: &mut Devices, is_pointer_freed: &mut bool) {
    let size = gate.size().map(f64::from);
    match event {
        WindowEvent::KeyboardInput { event: KeyEvent { physical_key, state, repeat, text, .. }, .. } => {
            text.filter(|_| state.is_pressed()).into_iter().for_each(|text| devices.type_text(&text));
            if let (PhysicalKey::Code(code), false) = (physical_key, repeat) {
                *is_pointer_freed |= code == KeyCode::Escape;
                // winit names keys as browsers do, and Weft takes those names.
                devices.set_down(&format!("{code:?}"), state.is_pressed());
            }
        }
        WindowEvent::MouseWheel { delta, .. } => devices.scroll(match delta {
            MouseScrollDelta::LineDelta(_, lines) => (-lines).into(),
            MouseScrollDelta::PixelDelta(pixels) => -pixels.y / PIXELS_PER_NOTCH,
        }),
        WindowEvent::MouseInput { state, button, .. } => {
            *is_pointer_freed &= !state.is_pressed();
            control_of(button).into_iter().for_each(|control| devices.set_down(control, state.is_pressed()));
        }
        WindowEvent::CursorMoved { position, .. } => devices.point(gate.inside(position.into()), size),
        WindowEvent::Touch(Touch { id, phase, location, .. }) => {
            let is_down = matches!(phase, TouchPhase::Started | TouchPhase::Moved);
            devices.touch(id, is_down.then(|| gate.inside(location.into())), size);
        }
        WindowEvent::Focused(is_focused) => {
            *is_pointer_freed = !is_focused;
            if !is_focused {
                devices.release_all();
            }
        }
        _ => {}
    }
}

fn control_of(button: MouseButton) -> Option<&'static str> {
    match button {
        MouseButton::Left => Some("mouse_left"),
        MouseButton::Right => Some("mouse_right"),
        MouseButton::Middle => Some("mouse_middle"),
        _ => None,
    }
}
