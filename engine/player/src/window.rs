//! Playing in a window: its events, the keyboard and the mouse.

use std::time::Instant;

use anyhow::{Result, anyhow};
use tokio::runtime::Runtime;
use weft_audio::Speakers;
use weft_game::Devices;
use weft_player::Live;
use winit::{
    application::ApplicationHandler,
    event::{DeviceEvent, DeviceId, KeyEvent, MouseButton, MouseScrollDelta, Touch, TouchPhase, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop},
    keyboard::{KeyCode, PhysicalKey},
    window::WindowId,
};

use crate::{display::Display, gamepads::Gamepads, narrator::Narrator};

const PIXELS_PER_NOTCH: f64 = 60.0;

enum Event {
    Changed,
    Ended(Result<()>),
}

/// Runs the game until the window is closed, a script quits or `following` ends.
pub(crate) fn show(
    runtime: &Runtime,
    live: &Live,
    is_muted: bool,
    following: impl Future<Output = Result<()>> + Send + 'static,
) -> Result<()> {
    let events = EventLoop::with_user_event().build();
    let events =
        events.map_err(|_| anyhow!("there is no display to open a window on; use --headless to run without one"))?;
    let (on_end, on_change, mut changed) = (events.create_proxy(), events.create_proxy(), live.subscribe());
    runtime.spawn(async move { drop(on_end.send_event(Event::Ended(following.await))) });
    runtime
        .spawn(async move { while changed.changed().await.is_ok() && on_change.send_event(Event::Changed).is_ok() {} });

    let (gamepads, narrator, speakers) = (Gamepads::open(), Narrator::default(), (!is_muted).then(Speakers::default));
    let mut application =
        Application { live, display: None, gamepads, narrator, speakers, is_pointer_freed: false, outcome: Ok(()) };
    events.run_app(&mut application)?;
    application.outcome
}

struct Application<'a> {
    live: &'a Live,
    display: Option<Display>,
    gamepads: Gamepads,
    narrator: Narrator,
    speakers: Option<Speakers>,
    /// Escape takes the pointer back from a game that has locked it, until the next click.
    is_pointer_freed: bool,
    outcome: Result<()>,
}

impl Application<'_> {
    fn end(&mut self, events: &ActiveEventLoop, outcome: Result<()>) {
        self.outcome = outcome;
        events.exit();
    }

    fn take_input(&mut self, event: WindowEvent, size: [f64; 2], devices: &mut Devices) {
        match event {
            WindowEvent::KeyboardInput { event: KeyEvent { physical_key, state, repeat, text, .. }, .. } => {
                text.filter(|_| state.is_pressed()).into_iter().for_each(|text| devices.type_text(&text));
                if let (PhysicalKey::Code(code), false) = (physical_key, repeat) {
                    self.is_pointer_freed |= code == KeyCode::Escape;
                    // winit names keys as browsers do, and Weft takes those names.
                    devices.set_down(&format!("{code:?}"), state.is_pressed());
                }
            }
            WindowEvent::MouseWheel { delta, .. } => devices.scroll(match delta {
                MouseScrollDelta::LineDelta(_, lines) => (-lines).into(),
                MouseScrollDelta::PixelDelta(pixels) => -pixels.y / PIXELS_PER_NOTCH,
            }),
            WindowEvent::MouseInput { state, button, .. } => {
                self.is_pointer_freed &= !state.is_pressed();
                control_of(button).into_iter().for_each(|control| devices.set_down(control, state.is_pressed()));
            }
            WindowEvent::CursorMoved { position, .. } => devices.point(position.into(), size),
            WindowEvent::Touch(Touch { id, phase, location, .. }) => {
                let is_down = matches!(phase, TouchPhase::Started | TouchPhase::Moved);
                devices.touch(id, is_down.then(|| location.into()), size);
            }
            WindowEvent::Focused(is_focused) => {
                self.is_pointer_freed = !is_focused;
                if !is_focused {
                    devices.release_all();
                }
            }
            _ => {}
        }
    }
}

impl ApplicationHandler<Event> for Application<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.display.is_none() {
            match Display::open(events) {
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
        let (live, Some(display)) = (self.live, &mut self.display) else { return };
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::Resized(_) => display.refresh(),
            WindowEvent::RedrawRequested => {
                if let Err(error) = display.draw(live) {
                    self.end(events, Err(error));
                }
            }
            event => {
                let size = display.size();
                self.take_input(event, size, live.session().game.devices());
            }
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta } = event
            && !self.is_pointer_freed
        {
            self.live.session().game.devices().move_mouse(delta.into());
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let Some(display) = &mut self.display else { return };
        let mut session = self.live.session();
        self.gamepads.poll(session.game.devices());
        session.game.devices().resize(display.size());
        let wait = session.advance();
        self.narrator.tell(&mut session);
        if let Some(silence) = self.speakers.as_mut().and_then(|speakers| speakers.play(session.game.soundscape())) {
            tracing::warn!("{silence}");
        }

        let simulation = session.game.simulation();
        display.lock_pointer(simulation.is_pointer_locked() && wait.is_some() && !self.is_pointer_freed);
        display.follow(&session);
        events.set_control_flow(wait.map_or(ControlFlow::Wait, |wait| ControlFlow::WaitUntil(Instant::now() + wait)));
        if simulation.has_quit() {
            events.exit();
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go before the connection to the display does.
        self.display = None;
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
