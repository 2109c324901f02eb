//! What a window needs of whatever it shows.

use std::time::Duration;

use anyhow::Result;
use weft_format::Image;
use weft_game::Game;

pub(crate) trait Show {
    fn with_game<T>(&mut self, action: impl FnOnce(&mut Game) -> T) -> T;

    /// Runs the ticks that are due, and says how long it is until the next. With `None`, none is due for now.
    fn advance(&mut self) -> Result<Option<Duration>>;

    fn title(&self) -> String;

    /// The person has pressed F2. Returns whether that means anything here, and so is not for the game.
    fn switch(&mut self) -> bool {
        false
    }

    /// The same for F4, which asks for a link to this moment.
    fn share(&mut self) -> bool {
        false
    }

    /// That link once it is made, or why there is none.
    fn take_shared(&mut self) -> Option<Result<String, String>> {
        None
    }

    /// Whether F3 shows the frame's timings.
    fn is_debuggable(&self) -> bool {
        false
    }

    fn is_over(&mut self) -> bool {
        self.with_game(|game| game.simulation().has_quit())
    }
}

/// How the window opens.
pub(crate) struct Staging {
    /// In points.
    pub(crate) size: [u32; 2],
    /// The width over the height that the game keeps, whatever the window's.
    pub(crate) aspect: Option<f32>,
    pub(crate) is_full_screen: bool,
    pub(crate) icon: Option<Image>,
    pub(crate) is_muted: bool,
}

impl Default for Staging {
    fn default() -> Self {
        Self { size: [960, 540], aspect: None, is_full_screen: false, icon: None, is_muted: false }
    }
}
