//! Comments in the viewport.

use glam::{DVec2, DVec3};
use serde::Serialize;
use ts_rs::TS;

use super::{SelectMode, View, ViewEvent, to_millimetres};
use crate::{Editor, Error, Person, Result, editor::Pin};

const MOST_BADGES: usize = 100;

/// An open thread whose pin is in the picture.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Badge {
    pub thread: String,
    /// CSS pixels from the viewport's corner.
    pub x: f64,
    pub y: f64,
    /// Who started it.
    pub author: Person,
    pub messages: usize,
    pub unread: bool,
}

impl View {
    pub(super) fn badges(&self, editor: &Editor) -> Vec<Badge> {
        let viewpoint = self.viewpoint();
        let open = editor.discussions().iter().rev().filter(|discussion| !discussion.is_resolved());
        let badges = open.filter_map(|discussion| {
            let pixel = viewpoint.project(self.pinned_at(&discussion.pin)?, self.size)?.0.round();
            (pixel.cmpge(DVec2::ZERO).all() && pixel.cmple(self.size).all()).then_some(())?;
            Some(Badge {
                thread: discussion.id.clone(),
                x: pixel.x,
                y: pixel.y,
                author: editor.person(discussion.authors().next()?),
                messages: discussion.authors().len(),
                unread: editor.unread(discussion) > 0,
            })
        });
        badges.take(MOST_BADGES).collect()
    }

    /// Pins a comment to what is drawn at a pixel, or to the ground there, or with no pixel to the selection.
    pub(super) fn comment(&mut self, text: &str, at: Option<[f64; 2]>) -> Result<()> {
        let (entity, point) = match at.map(|pixel| self.aim(pixel.into())) {
            Some((entity, point)) => (entity, self.world.matrix(entity).inverse().transform_point3(point)),
            None => (
                Some(self.selection.active().ok_or_else(|| Error::refused("select something to comment on"))?),
                DVec3::ZERO,
            ),
        };
        let point = if point.is_finite() { to_millimetres(point) } else { [0.0; 3] };
        let thread = self.project.editor()?.comment(self.location, entity, point, text)?;
        self.events.push(ViewEvent::Commented { thread });
        Ok(())
    }

    pub(super) fn show_comment(&mut self, thread: &str) -> Result<()> {
        let pin = self.project.editor()?.discussion(thread)?.pin.clone();
        self.wanted_scene = pin.scene;
        self.catch_up()?;
        self.steer().target = self.pinned_at(&pin).unwrap_or(self.camera.target);
        pin.entity.into_iter().for_each(|entity| self.select(entity, SelectMode::Replace));
        Ok(())
    }

    fn pinned_at(&self, pin: &Pin) -> Option<DVec3> {
        let is_here = pin.scene == self.location.scene && pin.entity.is_none_or(|it| self.world.tree().contains(it));
        is_here
            .then(|| self.world.matrix(pin.entity).transform_point3(pin.point.into()))
            .filter(|point| point.is_finite())
    }
}
