//! The parts of a view's messages that are about its camera.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Navigation {
    /// Glides to show everything but a vast floor or sea.
    All,
    /// Glides to look along an axis. The view is orthographic until it is turned.
    Side { side: ViewSide },
    /// Between perspective and orthographic.
    Projection,
    /// Looks through the selected camera, or else the game's. The second time it comes back.
    Camera,
    /// As a drag of this many pixels would.
    Orbit { by: [f64; 2] },
    /// Right, up and forward, each from -1 to 1. The camera flies that way while the right button is held.
    Fly { thrust: [f64; 3], fast: bool },
    /// Takes the camera and the scene of a teammate, by their `window`, until the view is moved. Null stops.
    Follow { teammate: Option<u32> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ViewSide {
    Front,
    Back,
    Right,
    Left,
    Top,
    Bottom,
}

impl ViewSide {
    pub(super) const ALL: [Self; 6] = [Self::Front, Self::Back, Self::Right, Self::Left, Self::Top, Self::Bottom];
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct CameraReport {
    /// The world's X, Y and Z as they are seen: right, up, and towards the viewer.
    pub axes: [[f64; 3]; 3],
    pub side: Option<ViewSide>,
    pub orthographic: bool,
    /// The name of the scene's camera that the view is through.
    pub through: Option<String>,
}
