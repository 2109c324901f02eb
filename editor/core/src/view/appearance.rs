//! One person's choices of what the viewport shows.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_format::{Shading, schema::Quality};

/// How one person wants the scene shown. It is no part of the project.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Appearance {
    pub shading: Shading,
    /// Whether the path tracer's picture takes over while the view rests.
    pub traced: bool,
    pub grid: bool,
    /// Of lights and cameras.
    pub icons: bool,
    /// The colliders and joints nearest the camera. Those of the selection always show.
    #[serde(default)]
    pub colliders: bool,
    /// Every canvas that a game would show. That of a selected element always shows.
    #[serde(default)]
    pub ui: bool,
    /// It always shows while something of navigation is selected.
    #[serde(default)]
    pub navmesh: bool,
    /// Keeps the selection's clip and particles from playing.
    #[serde(default)]
    pub still: bool,
    /// Whether a game in the viewport is silent.
    #[serde(default)]
    pub muted: bool,
    /// Null is the scene's.
    pub quality: Option<Quality>,
    #[serde(default)]
    pub aspect: Aspect,
}

/// The shape of the game's window, as a scene's camera is framed in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub enum Aspect {
    /// That of a player's window when it opens.
    #[default]
    #[serde(rename = "16:9")]
    Wide,
    #[serde(rename = "21:9")]
    UltraWide,
    #[serde(rename = "4:3")]
    Classic,
    #[serde(rename = "1:1")]
    Square,
    #[serde(rename = "9:16")]
    Upright,
}

impl Aspect {
    pub(super) fn ratio(self) -> f64 {
        [16.0 / 9.0, 21.0 / 9.0, 4.0 / 3.0, 1.0, 9.0 / 16.0][self as usize]
    }
}

impl Default for Appearance {
    fn default() -> Self {
        Self {
            shading: Shading::Lit,
            traced: false,
            grid: true,
            icons: true,
            colliders: false,
            ui: false,
            navmesh: false,
            still: false,
            muted: false,
            quality: None,
            aspect: Aspect::Wide,
        }
    }
}
