//! A view over a WebSocket: inputs in, events and frames out.
//!
//! This is also the view's clock. A game's ticks run here, between inputs, and a frame is drawn on another thread.

use std::{
    mem::{replace, take},
    sync::Arc,
};

use axum::extract::ws::{Message, WebSocket};
use futures_util::{
    FutureExt, SinkExt, StreamExt,
    future::OptionFuture,
    stream::{SplitSink, SplitStream},
};
use tokio::{
    sync::Mutex,
    task::block_in_place,
    time::{Instant, sleep_until},
};
use weft_audio::Speakers;
use weft_core::{
    Project,
    view::{Level, View, ViewEvent, ViewInput},
};

use crate::{
    app::App,
    viewport::{Output, Viewport},
};

type Failure = Box<dyn std::error::Error + Send + Sync>;

type Page = Mutex<SplitSink<WebSocket, Message>>;

pub(crate) async fn serve(app: Arc<App>, project: Arc<Project>, socket: WebSocket) {
    let (page, inputs) = socket.split();
    let page = Arc::new(Page::new(page));
    let reporting = tokio::spawn(report_long_edits(project.clone(), page.clone()));
    if let Err(error) = run(&app, project, &page, inputs).await {
        let _ = send(&page, &ViewEvent::Notice { level: Level::Error, message: error.to_string() }).await;
    }
    reporting.abort();
}

/// It is a task of its own, because the view may be the one that is making the edit.
async fn report_long_edits(project: Arc<Project>, page: Arc<Page>) -> Result<(), Failure> {
    let mut long_edit = project.long_edit();
    drop(project);
    if long_edit.borrow_and_update().is_some() {
        long_edit.mark_changed();
    }
    loop {
        long_edit.changed().await?;
        let edit = long_edit.borrow_and_update().clone();
        send(&page, &ViewEvent::LongEdit { edit }).await?;
    }
}

async fn run(app: &App, project: Arc<Project>, page: &Page, inputs: SplitStream<WebSocket>) -> Result<(), Failure> {
    // First, so that its renderer starts while the scene loads.
    let viewport = Viewport::default();
    let mut view = block_in_place(|| View::open(project.clone()))?;
    let outcome = drive(app, &project, &mut view, viewport, page, inputs).await;
    // It stores the last typing.
    block_in_place(|| drop(view));
    outcome
}

async fn drive(
    app: &App,
    project: &Arc<Project>,
    view: &mut View,
    mut viewport: Viewport,
    page: &Page,
    mut inputs: SplitStream<WebSocket>,
) -> Result<(), Failure> {
    let (mut changed, mut chatter, mut open) = (project.subscribe(), project.listen(), app.open.subscribe());
    let (mut announcements, mut long_edit) = (app.announcements.subscribe(), project.long_edit());
    let mut speakers = Speakers::default();
    let (mut now, mut has_news) = (Instant::now(), true);
    while open.borrow_and_update().as_ref().is_some_and(|open| Arc::ptr_eq(open, project)) {
        // A running game wakes this loop for each tick and frame, and the panels need not hear of every one.
        if take(&mut has_news) || !view.is_playing() {
            for event in block_in_place(|| view.events())? {
                send(page, &event).await?;
            }
        }
        if let Some(event) = block_in_place(|| viewport.advance(view)) {
            send(page, &event).await?;
        }
        if let Some(message) = speakers.play(view.soundscape()) {
            send(page, &ViewEvent::Notice { level: Level::Info, message }).await?;
        }

        let (mut next, due) = (None, view.until_due().map(|wait| sleep_until(now + wait)));
        tokio::select! {
            message = inputs.next() => next = Some(message),
            output = viewport.wait() => match output? {
                Some(Output::Frame(bytes)) => page.lock().await.send(Message::Binary(bytes.into())).await?,
                Some(Output::Event(event)) => send(page, &event).await?,
                None => {}
            },
            Ok(event) = announcements.recv() => send(page, &event).await?,
            _ = changed.changed() => has_news = true,
            _ = long_edit.changed() => has_news = true,
            _ = chatter.recv() => {
                // The view has a receiver of its own, and reads all that is there at once.
                chatter = chatter.resubscribe();
                has_news = true;
            }
            _ = open.changed() => {}
            Some(()) = OptionFuture::from(due) => {}
        }

        let before = replace(&mut now, Instant::now());
        has_news |= block_in_place(|| view.advance(now - before));
        // All that has arrived is one batch, with one answer.
        next = next.or_else(|| inputs.next().now_or_never());
        while let Some(message) = next {
            let Some(Ok(message)) = message else { return Ok(()) };
            if let Message::Text(text) = message {
                has_news |= take_input(&text, app, view, &mut viewport);
            }
            next = inputs.next().now_or_never();
        }
    }
    Ok(())
}

/// Returns whether the view may have something to say about it.
fn take_input(text: &str, app: &App, view: &mut View, viewport: &mut Viewport) -> bool {
    match serde_json::from_str(text) {
        Ok(ViewInput::Shown) => viewport.shown(),
        Ok(ViewInput::Underlay(area)) => {
            if let Some(underlay) = app.underlay.get() {
                underlay.place(area);
                viewport.draw_on(underlay);
            }
        }
        Ok(input @ ViewInput::Game { .. }) => view.input(input),
        Ok(input) => {
            block_in_place(|| view.input(input));
            return true;
        }
        Err(error) => tracing::warn!("bad input from the UI: {error}"),
    }
    false
}

async fn send(page: &Page, event: &ViewEvent) -> Result<(), Failure> {
    let text = serde_json::to_string(event)?;
    Ok(page.lock().await.send(Message::Text(text.into())).await?)
}
