//! A window with some words and buttons, for when there is no game to show.

use std::time::Duration;

use anyhow::{Error, Result};
use serde_json::json;
use weft_format::{Components, Edit, Entity, EntityId};
use weft_game::{Game, Request};

use crate::{
    show::{Show, Staging},
    window,
};

const FRAME: Duration = Duration::from_micros(16_667);

struct Card<'a> {
    title: &'a str,
    game: Game,
    chosen: Option<usize>,
}

/// Returns the button that was pressed, unless the window was closed. A process can open only one window.
pub(crate) fn ask(title: &str, words: &str, buttons: &[&str]) -> Result<Option<usize>> {
    let size = [640, 260 + 58 * buttons.len() as u32];
    let canvas = json!({
        "UiCanvas": { "width": size[0], "height": size[1], "modal": true },
        "UiLayout": { "justify": "center", "paddingX": 48, "gap": 12 },
        "UiVisual": {},
    });
    let heading = json!({ "UiText": { "text": title, "size": 28, "bold": true } });
    let words =
        json!({ "UiLayout": { "paddingY": 8 }, "UiText": { "text": words, "size": 16, "color": [0.6, 0.6, 0.66] } });
    // A request for a scene is the one thing that a button can tell its host with no script.
    let button = |(index, label): (usize, &&str)| {
        json!({
            "UiLayout": { "height": 46, "paddingX": 20, "overflow": "clip" },
            "UiVisual": { "color": if index == 0 { [0.13, 0.11, 0.82] } else { [0.045, 0.05, 0.085] }, "radius": 10 },
            "UiText": { "text": label, "size": 18, "wrap": false },
            "UiInteraction": { "action": format!("scene.load:{index}") },
        })
    };
    let mut card = Card { title, game: Game::default(), chosen: None };
    for (number, part) in
        (1_u64..).zip([canvas, heading, words].into_iter().chain(buttons.iter().enumerate().map(button)))
    {
        let (id, place) =
            (EntityId(number.to_be_bytes()), card.game.world().tree().end_of((number > 1).then_some(EntityId::WORLD)));
        let components = Components::from_json(&part).map_err(Error::msg)?;
        card.game
            .apply(&Edit::Spawn(Entity { id, name: format!("Part{number}").into(), suffix: None, place, components }))
            .map_err(anyhow::Error::msg)?;
    }
    window::open(&mut card, Staging { size, is_muted: true, ..Staging::default() }, drop).map(|()| card.chosen)
}

impl Show for Card<'_> {
    fn with_game<T>(&mut self, action: impl FnOnce(&mut Game) -> T) -> T {
        action(&mut self.game)
    }

    fn advance(&mut self) -> Result<Option<Duration>> {
        self.game.advance(FRAME);
        if let Some(Request::Scene(index)) = self.game.take_requests().first() {
            self.chosen = index.parse().ok();
        }
        Ok(Some(FRAME))
    }

    fn title(&self) -> String {
        self.title.to_owned()
    }

    fn is_over(&mut self) -> bool {
        self.chosen.is_some()
    }
}
