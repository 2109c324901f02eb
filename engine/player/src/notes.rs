//! What a live player writes over its game: the frame's timings, and word of a link that it has copied.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use arboard::Clipboard;
use glam::{UVec2, Vec2};
use weft_format::Hud;
use weft_game::{Game, Mode, Timings};
use weft_ui::Caption;

use crate::narrator;

const NEWS_TIME: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(crate) struct Notes {
    caption: Caption,
    /// `Some` while timings show, with whether the game is observed only for that.
    timings: Option<bool>,
    news: Option<(String, Instant)>,
    /// On Linux what was copied lasts only as long as this does.
    clipboard: Option<Clipboard>,
}

impl Notes {
    pub(crate) fn toggle_timings(&mut self, game: &mut Game) {
        let was = self.timings;
        self.timings = was.is_none().then_some(game.mode() == Mode::Off);
        let _ = match (was, game.mode()) {
            (None, Mode::Off) => game.set_mode(Mode::Observe, None),
            (Some(true), Mode::Observe) => game.set_mode(Mode::Off, None),
            _ => Ok(()),
        };
    }

    pub(crate) fn copy(&mut self, link: Result<String, String>) {
        self.clipboard = self.clipboard.take().or_else(|| Clipboard::new().ok());
        let news = match link {
            Ok(link) if self.clipboard.as_mut().is_some_and(|it| it.set_text(&link).is_ok()) => {
                format!("Copied a link to this moment: {link}")
            }
            Ok(link) => format!("The link to this moment is {link}"),
            Err(why) => format!("No link was made: {why}"),
        };
        narrator::say(&news);
        self.news = Some((news, Instant::now()));
    }

    /// Whether a frame is due for their sake, in a game that ticks.
    pub(crate) fn are_shown(&self) -> bool {
        self.timings.is_some() || self.news.is_some()
    }

    pub(crate) fn over(&mut self, hud: Option<Arc<Hud>>, game: &Game, size: [u32; 2], scale: f64) -> Option<Arc<Hud>> {
        self.news.take_if(|(_, since)| since.elapsed() > NEWS_TIME);
        let timings = game.profiler().filter(|_| self.timings.is_some()).map(|profiler| {
            let Timings { frame, scripts, physics, render, gpu } = profiler.timings();
            format!("Frame {frame:.2} ms\nScripts {scripts:.2}\nPhysics {physics:.2}\nRender {render:.2}\nGPU {gpu:.2}")
        });
        let lines = Vec::from_iter(timings.into_iter().chain(self.news.clone().map(|(news, _)| news)));
        if lines.is_empty() {
            return hud;
        }
        Some(self.caption.over(hud, &lines.join("\n"), (UVec2::from(size).as_vec2(), scale as f32), Vec2::ZERO))
    }
}
