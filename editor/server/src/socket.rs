//! A view over a WebSocket: inputs in, events and frames out.
//!
//! Frames are drawn on another thread, one at a time, and only once the last is on the screen. So a slow renderer
//! skips frames, and never delays an input or builds up a queue.

use std::sync::Arc;

use axum::extract::ws::{Message, WebSocket};
use futures_util::{FutureExt, future::OptionFuture};
use tokio::task::{JoinHandle, block_in_place, spawn_blocking};
use weft_core::{
    Project,
    view::{Level, Picture, View, ViewEvent, ViewInput},
};
use weft_render::{RenderError, Renderer};

use crate::{app::App, render};

type Failure = Box<dyn std::error::Error + Send + Sync>;

pub(crate) async fn serve(app: Arc<App>, project: Arc<Project>, mut socket: WebSocket) {
    if let Err(error) = run(&app, project, &mut socket).await {
        let _ = send(&mut socket, &ViewEvent::Notice { level: Level::Error, message: error.to_string() }).await;
    }
}

/// The renderer, handed back with its frame.
type Drawn = Result<(Box<Renderer>, Vec<u8>), RenderError>;

enum Painter {
    /// With no renderer until the first frame is wanted.
    Idle(Option<Box<Renderer>>),
    Drawing(JoinHandle<Drawn>),
    /// The frame is on its way to the screen.
    Sent(Box<Renderer>),
    Broken,
}

async fn run(app: &App, project: Arc<Project>, socket: &mut WebSocket) -> Result<(), Failure> {
    let (mut changed, mut open) = (project.subscribe(), app.open.subscribe());
    let mut announcements = app.announcements.subscribe();
    let mut view = block_in_place(|| View::open(project.clone()))?;
    let mut painter = Painter::Idle(None);
    while open.borrow_and_update().as_ref().is_some_and(|open| Arc::ptr_eq(open, &project)) {
        for event in block_in_place(|| view.events())? {
            send(socket, &event).await?;
        }
        if let Painter::Idle(renderer) = &mut painter
            && let Some(picture) = block_in_place(|| view.picture())
        {
            let renderer = renderer.take();
            painter = Painter::Drawing(spawn_blocking(move || draw(renderer, &picture)));
        }

        let drawing = if let Painter::Drawing(drawing) = &mut painter { Some(drawing) } else { None };
        tokio::select! {
            message = socket.recv() => {
                let mut next = Some(message);
                while let Some(message) = next {
                    let Some(Ok(message)) = message else { return Ok(()) };
                    match message.to_text().map(serde_json::from_str) {
                        Ok(Ok(ViewInput::Shown)) => painter.shown(),
                        Ok(Ok(input)) => block_in_place(|| view.input(input)),
                        Ok(Err(error)) if matches!(message, Message::Text(_)) => tracing::warn!("bad input from the UI: {error}"),
                        _ => {}
                    }
                    next = socket.recv().now_or_never();
                }
            }
            Some(drawn) = OptionFuture::from(drawing) => match drawn? {
                Ok((renderer, frame)) => {
                    painter = Painter::Sent(renderer);
                    socket.send(Message::Binary(frame.into())).await?;
                }
                Err(error) => {
                    painter = Painter::Broken;
                    send(socket, &ViewEvent::NoViewport { reason: error.to_string() }).await?;
                }
            },
            Ok(event) = announcements.recv() => send(socket, &event).await?,
            _ = changed.changed() => {}
            _ = open.changed() => {}
        }
    }
    Ok(())
}

impl Painter {
    fn shown(&mut self) {
        *self = match std::mem::replace(self, Self::Broken) {
            Self::Sent(renderer) => Self::Idle(Some(renderer)),
            other => other,
        };
    }
}

/// The frame is its width and height as little-endian 32-bit numbers, and then its RGBA pixels.
fn draw(renderer: Option<Box<Renderer>>, picture: &Picture) -> Drawn {
    let mut renderer = renderer.map_or_else(|| render::renderer().map(Box::new), Ok)?;
    renderer.update(&picture.models, &picture.changes);
    let frame = renderer.render(&picture.setting.viewpoint, &picture.setting.overlay, picture.setting.size)?;
    Ok((renderer, [&frame.width.to_le_bytes(), &frame.height.to_le_bytes(), frame.rgba.as_slice()].concat()))
}

async fn send(socket: &mut WebSocket, event: &ViewEvent) -> Result<(), Failure> {
    Ok(socket.send(Message::Text(serde_json::to_string(event)?.into())).await?)
}
