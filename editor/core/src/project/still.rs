//! A scene at one moment, with all that a picture of it needs.

use glam::UVec2;
use serde_json::json;
use weft_format::{Effects, Loaded, Revision, ScriptMessageKind};
use weft_game::{Capsule, Game, Probe, Scenario};
use weft_particles::Emitters;
use weft_runtime::{TICKS_PER_SECOND, World};
use weft_ui::{Interface, Showing, Window};

use super::{Project, Question};
use crate::{Error, Result, Target};

pub enum When {
    /// Nothing has run. Each emitter shows what it would do.
    Authored,
    /// After the game has run for this many seconds, with no input.
    After(f64),
    /// At the end of a scenario, which is named as for `weft test`.
    Scenario(String),
    /// As in a capsule's file, or at a moment's link.
    Capsule(String),
    /// As a running game is now. With no id it is the only one.
    Runtime(Option<String>),
}

pub struct Still {
    pub revision: Revision,
    pub world: World,
    pub loaded: Loaded,
    pub effects: Effects,
    pub warnings: Vec<String>,
}

impl Project {
    /// `size` is the picture's, in pixels.
    pub fn still(&self, target: &Target, when: &When, size: [u32; 2]) -> Result<Still> {
        let pixels = UVec2::from(size).max(UVec2::ONE).as_vec2();
        let scenario = match when {
            When::Authored => {
                let (world, _) = self.world(target, None)?;
                let ((loaded, mut warnings), mut emitters) = (self.loaded(&world, None), Emitters::default());
                let mut interface = Interface::default();
                emitters.preview(&world, 0.0, |_| false);
                interface.follow(&world, &loaded, Window::of_size(pixels), Showing::AsPlayed);
                warnings.extend(emitters.problems.take().into_iter().chain(interface.problems.take()));
                let effects = Effects {
                    sprays: emitters.sprays(&loaded, 0.0, |_| true),
                    hud: interface.hud(pixels),
                    ..Effects::default()
                };
                return Ok(Still { revision: world.revision(), world, loaded, effects, warnings });
            }
            When::Capsule(source) => return self.still_of(&self.read_capsule(source)?, size),
            When::Runtime(id) => {
                let (_, capsule) =
                    self.ask_runtime(target, id.as_deref(), Question::Probe(Probe::Picture.to_parcel(Vec::new())))?;
                return self.still_of(&capsule.ok_or_else(|| Error::invalid("the player sent no capsule"))?, size);
            }
            When::After(seconds) => {
                let ticks = (seconds * f64::from(TICKS_PER_SECOND)).round();
                let json = json!({ "actions": [{ "action": "input", "aspect": pixels.x / pixels.y, "ticks": ticks }] });
                let most = Scenario::MAX_TICKS / u64::from(TICKS_PER_SECOND);
                Scenario::from_json(&json)
                    .map_err(|_| Error::invalid(format!("a game can be played for 0 to {most} seconds")))?
            }
            When::Scenario(name) => match &self.find_scenarios(name)?[..] {
                [file] => self.read_scenario(file)?,
                _ => return Err(Error::invalid(format!("{name} has several scenarios; name one"))),
            },
        };
        let (report, game) = self.play_scenario(target, &scenario, None, |_, _| {})?;
        let cautions = report.messages.iter().filter(|message| message.kind == ScriptMessageKind::Warning);
        let warnings =
            report.failures.iter().map(|it| it.message.clone()).chain(cautions.map(ToString::to_string)).collect();
        Ok(Still::of(game, size, warnings))
    }

    fn still_of(&self, capsule: &Capsule, size: [u32; 2]) -> Result<Still> {
        Ok(Still::of(Game::of_capsule(capsule, self)?, size, Vec::new()))
    }
}

impl Still {
    pub(crate) fn of(mut game: Game, size: [u32; 2], warnings: Vec<String>) -> Self {
        game.set_paused(true);
        let (effects, simulation) = (game.effects(size), game.simulation());
        let (revision, loaded) = (simulation.revision(), simulation.loaded().clone());
        Self { revision, world: game.into_world(), loaded, effects, warnings }
    }
}
