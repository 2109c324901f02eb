//! A view as the server drives it: JSON in, and JSON and a picture out.

use std::sync::Arc;

use anyhow::{Result, ensure};
use serde_json::{Value as Json, json};
use weft_core::{
    Project,
    view::{Picture, View, ViewEvent},
};

pub(crate) const SIZE: [u32; 2] = [1280, 720];

pub(crate) struct Window {
    view: View,
    /// The bytes of the largest event so far.
    pub(crate) largest_event: usize,
}

impl Window {
    /// Also returns the first picture, which has the whole scene.
    pub(crate) fn open(project: Arc<Project>) -> Result<(Self, Option<Picture>)> {
        let mut window = Self { view: View::open(project)?, largest_event: 0 };
        let picture = window.send(json!({ "type": "resize", "width": SIZE[0], "height": SIZE[1], "scale": 1 }))?;
        Ok((window, picture))
    }

    pub(crate) fn send(&mut self, input: Json) -> Result<Option<Picture>> {
        self.view.input(serde_json::from_value(input)?);
        for event in self.view.events()? {
            ensure!(!matches!(event, ViewEvent::Notice { .. }), "the view says {event:?}");
            self.largest_event = self.largest_event.max(serde_json::to_vec(&event)?.len());
        }
        Ok(self.view.picture())
    }

    pub(crate) fn pointer(&mut self, phase: &str, button: u8, [x, y]: [f64; 2]) -> Result<Option<Picture>> {
        let (shift, ctrl, alt) = (false, false, false);
        self.send(json!({ "type": "pointer", "phase": phase, "x": x, "y": y, "button": button, "shift": shift, "ctrl": ctrl, "alt": alt }))
    }
}
