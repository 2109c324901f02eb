//! The player's window.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use tokio::runtime::Runtime;
use weft_format::Viewpoint;
use weft_player::Live;
use weft_render::{Renderer, Screen, Shot};
use winit::{
    application::ApplicationHandler,
    dpi::LogicalSize,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, EventLoop},
    window::{Window, WindowId},
};

enum Event {
    Changed,
    Ended(Result<()>),
}

/// Shows the game until the window is closed or `following` ends.
pub(crate) fn show(
    runtime: &Runtime,
    live: &Live,
    following: impl Future<Output = Result<()>> + Send + 'static,
) -> Result<()> {
    let events = EventLoop::with_user_event().build();
    let events =
        events.map_err(|_| anyhow!("there is no display to open a window on; use --headless to run without one"))?;
    let (on_end, on_change, mut changed) = (events.create_proxy(), events.create_proxy(), live.subscribe());
    runtime.spawn(async move { drop(on_end.send_event(Event::Ended(following.await))) });
    runtime
        .spawn(async move { while changed.changed().await.is_ok() && on_change.send_event(Event::Changed).is_ok() {} });

    let mut application = Application { live, display: None, outcome: Ok(()) };
    events.run_app(&mut application)?;
    application.outcome
}

struct Application<'a> {
    live: &'a Live,
    display: Option<Display>,
    outcome: Result<()>,
}

struct Display {
    window: Arc<Window>,
    title: String,
    screen: Screen,
    renderer: Renderer,
}

impl Display {
    fn open(events: &ActiveEventLoop) -> Result<Self> {
        let attributes = Window::default_attributes().with_title("Weft").with_inner_size(LogicalSize::new(960, 540));
        let window = Arc::new(events.create_window(attributes)?);
        let screen = Screen::new(window.clone())?;
        Ok(Self { window, title: String::new(), renderer: Renderer::new(screen.gpu()), screen })
    }

    fn draw(&mut self, live: &Live) -> Result<()> {
        let size: [u32; 2] = self.window.inner_size().into();
        let mut game = live.game();
        let (changes, loaded) = (game.world.take_changed(), game.loaded.clone());
        let everything =
            || Viewpoint::framing(game.world.bounds(None, &loaded), f64::from(size[0]) / f64::from(size[1]));
        let viewpoint =
            game.world.game_camera().and_then(|camera| game.world.viewpoint(camera)).unwrap_or_else(everything);
        let shot = Shot::new(viewpoint, size, game.world.environment());
        let name = game.title.as_deref().unwrap_or("Weft");
        let title = if game.connected { name.to_owned() } else { format!("{name} (waiting for the editor)") };
        drop(game);

        if title != self.title {
            self.window.set_title(&title.replace(char::is_control, " "));
            self.title = title;
        }
        self.renderer.update(&loaded, &changes);
        Ok(self.renderer.present(&mut self.screen, &shot)?)
    }
}

impl Application<'_> {
    fn end(&mut self, events: &ActiveEventLoop, outcome: Result<()>) {
        self.outcome = outcome;
        events.exit();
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
            Event::Changed => self.display.iter().for_each(|display| display.window.request_redraw()),
            Event::Ended(outcome) => self.end(events, outcome),
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(display) = &mut self.display else { return };
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::Resized(_) => display.window.request_redraw(),
            WindowEvent::RedrawRequested => {
                if let Err(error) = display.draw(self.live) {
                    self.end(events, Err(error));
                }
            }
            _ => {}
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go before the connection to the display does.
        self.display = None;
    }
}
