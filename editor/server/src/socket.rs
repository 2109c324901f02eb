//! A view over a WebSocket: inputs in, events and frames out.

use std::sync::Arc;

use axum::extract::ws::{Message, WebSocket};
use futures_util::FutureExt;
use tokio::task::block_in_place;
use weft_core::{
    Project,
    view::{Level, View, ViewEvent, ViewInput},
};

use crate::{
    app::App,
    viewport::{Output, Viewport},
};

type Failure = Box<dyn std::error::Error + Send + Sync>;

pub(crate) async fn serve(app: Arc<App>, project: Arc<Project>, mut socket: WebSocket) {
    if let Err(error) = run(&app, project, &mut socket).await {
        let _ = send(&mut socket, &ViewEvent::Notice { level: Level::Error, message: error.to_string() }).await;
    }
}

async fn run(app: &App, project: Arc<Project>, socket: &mut WebSocket) -> Result<(), Failure> {
    let (mut changed, mut open) = (project.subscribe(), app.open.subscribe());
    let mut announcements = app.announcements.subscribe();
    let mut view = block_in_place(|| View::open(project.clone()))?;
    let mut viewport = Viewport::default();
    while open.borrow_and_update().as_ref().is_some_and(|open| Arc::ptr_eq(open, &project)) {
        for event in block_in_place(|| view.events())? {
            send(socket, &event).await?;
        }
        if let Some(event) = block_in_place(|| viewport.advance(&mut view)) {
            send(socket, &event).await?;
        }

        tokio::select! {
            message = socket.recv() => {
                // All that has arrived is one batch, with one answer.
                let mut next = Some(message);
                while let Some(message) = next {
                    let Some(Ok(message)) = message else { return Ok(()) };
                    if let Message::Text(text) = message {
                        take_input(&text, app, &mut view, &mut viewport);
                    }
                    next = socket.recv().now_or_never();
                }
            }
            output = viewport.wait() => match output? {
                Some(Output::Frame(bytes)) => socket.send(Message::Binary(bytes.into())).await?,
                Some(Output::Event(event)) => send(socket, &event).await?,
                None => {}
            },
            Ok(event) = announcements.recv() => send(socket, &event).await?,
            _ = changed.changed() => {}
            _ = open.changed() => {}
        }
    }
    Ok(())
}

fn take_input(text: &str, app: &App, view: &mut View, viewport: &mut Viewport) {
    match serde_json::from_str(text) {
        Ok(ViewInput::Shown) => viewport.shown(),
        Ok(ViewInput::Underlay(area)) => {
            if let Some(underlay) = app.underlay.get() {
                underlay.place(area);
                viewport.draw_on(underlay);
            }
        }
        Ok(input) => block_in_place(|| view.input(input)),
        Err(error) => tracing::warn!("bad input from the UI: {error}"),
    }
}

async fn send(socket: &mut WebSocket, event: &ViewEvent) -> Result<(), Failure> {
    Ok(socket.send(Message::Text(serde_json::to_string(event)?.into())).await?)
}
