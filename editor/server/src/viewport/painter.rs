//! Drawing one frame at a time, on another thread.

use std::{
    future::pending,
    mem::replace,
    sync::Arc,
    time::{Duration, Instant},
};

use tokio::task::{JoinError, JoinHandle, spawn_blocking};
use weft_format::{Drawable, EntityId, Loaded};
use weft_game::Profiler;
use weft_render::{RenderError, Renderer, Shot};

use crate::{Underlay, render};

pub(super) struct Job {
    pub(super) changes: Vec<(EntityId, Option<Drawable>)>,
    pub(super) loaded: Loaded,
    pub(super) shot: Shot,
    pub(super) profiler: Option<Profiler>,
    /// Without one, the frame is for the page.
    pub(super) underlay: Option<Arc<dyn Underlay>>,
}

pub(super) enum Painted {
    /// The width and height as little-endian 32-bit numbers, and then the RGBA pixels.
    ForPage(Vec<u8>),
    Underlaid,
    /// No more frames will be drawn.
    Failed(RenderError),
}

/// The renderer, handed back with its frame.
type Drawn = Result<(Box<Renderer>, Painted), RenderError>;

pub(super) enum Painter {
    Starting(JoinHandle<Result<Box<Renderer>, RenderError>>),
    Idle(Box<Renderer>),
    Drawing {
        task: JoinHandle<Drawn>,
        since: Instant,
    },
    /// The frame is on its way to the screen.
    Sent {
        renderer: Box<Renderer>,
        since: Instant,
    },
    Broken,
}

impl Default for Painter {
    fn default() -> Self {
        Self::Starting(spawn_blocking(|| render::renderer().map(Box::new)))
    }
}

impl Painter {
    pub(super) fn is_idle(&self) -> bool {
        matches!(self, Self::Idle(_))
    }

    pub(super) fn start(&mut self, job: Job) {
        *self = match replace(self, Self::Broken) {
            Self::Idle(renderer) => Self::Drawing { task: spawn_blocking(|| job.run(renderer)), since: Instant::now() },
            other => other,
        };
    }

    /// Waits for the renderer to start, or for the frame that is being drawn, and for ever if neither is under way.
    pub(super) async fn finish(&mut self) -> Result<Option<Painted>, JoinError> {
        let outcome = match self {
            Self::Starting(task) => task.await?.map(|renderer| (Self::Idle(renderer), None)),
            Self::Drawing { task, since } => {
                task.await?.map(|(renderer, painted)| (Self::Sent { renderer, since: *since }, Some(painted)))
            }
            _ => pending().await,
        };
        let (next, painted) = outcome.unwrap_or_else(|error| (Self::Broken, Some(Painted::Failed(error))));
        *self = next;
        Ok(painted)
    }

    /// Returns how long the frame took to reach the screen, if one was on its way.
    pub(super) fn shown(&mut self) -> Option<Duration> {
        let (next, took) = match replace(self, Self::Broken) {
            Self::Sent { renderer, since } => (Self::Idle(renderer), Some(since.elapsed())),
            other => (other, None),
        };
        *self = next;
        took
    }
}

impl Job {
    fn run(self, mut renderer: Box<Renderer>) -> Drawn {
        let frame = Profiler::scope(self.profiler.as_ref(), || {
            renderer.update(&self.loaded, &self.changes);
            renderer.render(&self.shot)
        })?;
        let Some(underlay) = self.underlay else {
            let bytes = [&frame.width.to_le_bytes(), &frame.height.to_le_bytes(), frame.rgba.as_slice()].concat();
            return Ok((renderer, Painted::ForPage(bytes)));
        };
        underlay.show(frame);
        Ok((renderer, Painted::Underlaid))
    }
}
