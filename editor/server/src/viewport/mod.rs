//! Decides when a view is drawn, how finely, and from what.
//!
//! Frames are drawn one at a time, and only once the last is on the screen. So a slow renderer skips frames, and never
//! delays an input or builds up a queue.

mod exposing;
mod painter;
mod preview;
mod resolution;

use std::{mem::take, sync::Arc, time::Duration};

use futures_util::future::OptionFuture;
use tokio::{
    task::JoinError,
    time::{Instant, sleep_until},
};
use weft_core::view::{Picture, Setting, View, ViewEvent};
use weft_render::Shot;

use self::{
    painter::{Job, Painted, Painter},
    preview::Preview,
    resolution::{Motion, Resolution},
};
use crate::Underlay;

/// A view rests when nothing has changed for this long after a frame.
const REST: Duration = Duration::from_millis(150);

/// What goes to the page.
pub(crate) enum Output {
    Frame(Vec<u8>),
    Event(ViewEvent),
}

#[derive(Default)]
pub(crate) struct Viewport {
    painter: Painter,
    resolution: Resolution,
    preview: Option<Preview>,
    underlay: Option<Arc<dyn Underlay>>,
    /// Whether the page has been told that a frame lies beneath it.
    is_underlaid: bool,
    /// The latest. Its changes go with the first frame that shows it.
    picture: Option<Picture>,
    is_due: bool,
    rests_at: Option<Instant>,
}

impl Viewport {
    /// Starts a frame if one is due and the last is on the screen. Returns how the trace is going, if that is news.
    pub(crate) fn advance(&mut self, view: &mut View) -> Option<ViewEvent> {
        if !self.painter.is_idle() {
            return None;
        }
        if let Some(picture) = view.picture() {
            self.take(picture, view);
        } else if self.rests_at.take_if(|at| *at <= Instant::now()).is_some() {
            self.is_due |= self.resolution.rest();
        }
        if let Some(preview) = self.preview.as_mut().filter(|_| !self.resolution.is_moving()) {
            preview.start();
        }
        if take(&mut self.is_due) {
            self.draw(view);
        }
        self.preview.as_mut()?.progress()
    }

    /// Waits until there is something for the page, or for [`Self::advance`] to do. It is safe to cancel.
    pub(crate) async fn wait(&mut self) -> Result<Option<Output>, JoinError> {
        let rests_at = self.rests_at.filter(|_| self.painter.is_idle());
        tokio::select! {
            painted = self.painter.finish() => return Ok(painted?.and_then(|painted| self.deliver(painted))),
            Some(()) = OptionFuture::from(self.preview.as_mut().map(Preview::improve)) => self.is_due = true,
            Some(()) = OptionFuture::from(rests_at.map(sleep_until)) => {}
        }
        Ok(None)
    }

    pub(crate) fn shown(&mut self) {
        if let Some(took) = self.painter.shown() {
            self.resolution.shown(took);
            self.rests_at = self.resolution.is_moving().then(|| Instant::now() + REST);
        }
    }

    pub(crate) fn draw_on(&mut self, underlay: &Arc<dyn Underlay>) {
        self.is_due |= self.underlay.replace(underlay.clone()).is_none();
    }

    fn take(&mut self, picture: Picture, view: &View) {
        self.resolution.note(self.picture.as_ref().map_or(Motion::None, |last| Motion::between(last, &picture)));
        match (&mut self.preview, picture.setting.traced) {
            (Some(preview), true) => preview.follow(&picture),
            (None, true) => self.preview = Some(Preview::new(view.drawables(), &picture, exposing::spawn())),
            (_, false) => self.preview = None,
        }
        (self.picture, self.is_due) = (Some(picture), true);
    }

    fn draw(&mut self, view: &View) {
        let Some(Picture { changes, setting, loaded }) = &mut self.picture else { return };
        let Setting { viewpoint, size, environment, overlay, effects, shading, .. } = setting.clone();
        let traced = self.preview.as_ref().and_then(Preview::image);
        let shot =
            Shot { overlay, effects, shading, traced, ..Shot::new(viewpoint, self.resolution.size(size), environment) };
        self.painter.start(Job {
            changes: take(changes),
            loaded: loaded.clone(),
            shot,
            profiler: view.profiler().cloned(),
            underlay: self.underlay.clone(),
        });
    }

    fn deliver(&mut self, painted: Painted) -> Option<Output> {
        match painted {
            Painted::ForPage(bytes) => Some(Output::Frame(bytes)),
            Painted::Underlaid => {
                self.shown();
                (!std::mem::replace(&mut self.is_underlaid, true)).then_some(Output::Event(ViewEvent::Underlaid))
            }
            Painted::Failed(error) => {
                self.preview = None;
                Some(Output::Event(ViewEvent::NoViewport { reason: error.to_string() }))
            }
        }
    }
}
