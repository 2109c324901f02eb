//! Teammates in the picture and in the panels.

use glam::{DVec2, DVec3};
use serde::Serialize;
use ts_rs::TS;
use weft_format::EntityId;

use super::Whereabouts;
use crate::{
    Editor, Person, Result,
    view::{
        View, ViewEvent,
        guides::Guides,
        sketch::{edges, translucent},
    },
};

/// In CSS pixels.
const CAMERA_LENGTH: f64 = 34.0;

/// One window of someone's.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Teammate {
    pub window: u32,
    pub person: Person,
    /// The name of their workspace, or else of their scene, if it is not this one.
    pub elsewhere: Option<String>,
    pub playing: bool,
    /// CSS pixels from the viewport's corner to their camera, if that is in the picture.
    pub at: Option<[f64; 2]>,
}

impl View {
    pub(in crate::view) fn teammates_event(&self, editor: &mut Editor) -> Result<ViewEvent> {
        let mut teammates = Vec::new();
        for (voice, (person, whereabouts)) in &self.presence.others {
            let location = whereabouts.location();
            let elsewhere = match location.workspace == self.location.workspace {
                _ if location == self.location => None,
                true => Some(editor.catalog(location.workspace)?.scene_name(location.scene).to_owned()),
                false => Some(editor.workspace_name(location.workspace)),
            };
            let at = self.camera_pixel(whereabouts).map(|pixel| pixel.round().into());
            teammates.push(Teammate {
                window: voice.window,
                person: person.clone(),
                elsewhere,
                playing: whereabouts.is_playing,
                at,
            });
        }
        let following = self.followed().and(self.presence.followed);
        Ok(ViewEvent::Teammates { teammates, agents: self.presence.agents.report(editor), following })
    }

    /// The colours of those who have it selected.
    pub(in crate::view) fn watchers_of(&self, entity: EntityId) -> Vec<String> {
        self.present()
            .filter(|(_, it)| it.selection.contains(&entity))
            .map(|(person, _)| person.color.clone())
            .collect()
    }

    pub(in crate::view) fn shared_selections(&self) -> Vec<([u8; 3], Vec<EntityId>)> {
        let selections =
            self.present().map(|(person, it)| (person.rgb(), self.with_descendants(it.selection.iter().copied())));
        selections.filter(|(_, entities)| !entities.is_empty()).collect()
    }

    pub(in crate::view) fn draw_teammates(&self, guides: &mut Guides<'_>) {
        for (person, whereabouts) in self.present().filter(|(_, it)| self.camera_pixel(it).is_some()) {
            let (pose, [red, green, blue]) = (whereabouts.camera.pose(), person.rgb());
            let (length, color) = (CAMERA_LENGTH * guides.pixel_size_at(pose.translation), [red, green, blue, 255]);
            let corners = [(-0.7, -0.42), (0.7, -0.42), (0.7, 0.42), (-0.7, 0.42)];
            let front = corners.map(|(x, y)| pose.transform_point3(DVec3::new(x, y, -1.0) * length));
            guides.fill(&front, translucent(color, 90));
            for (from, to) in edges(&front).chain(front.map(|corner| (pose.translation, corner))) {
                guides.line(from, to, color);
            }
        }
    }

    /// Those in this scene of this workspace.
    fn present(&self) -> impl Iterator<Item = &(Person, Whereabouts)> {
        self.presence.others.values().filter(|(_, whereabouts)| whereabouts.location() == self.location)
    }

    /// `None` too for one that is followed, or is so near that it would fill the picture.
    fn camera_pixel(&self, whereabouts: &Whereabouts) -> Option<DVec2> {
        let is_followed = self.followed().is_some_and(|(_, followed)| followed == whereabouts);
        (whereabouts.location() == self.location && self.game_viewpoint().is_none() && !is_followed).then_some(())?;
        let (pixel, depth) = self.viewpoint().project(whereabouts.camera.pose().translation, self.size)?;
        (depth > 0.1 * self.camera.distance && pixel.cmpge(DVec2::ZERO).all() && pixel.cmple(self.size).all())
            .then_some(pixel)
    }
}
