//! Playing in the editor.
//!
//! The game has a world of its own, and the authored one goes on following the project beside it. So Stop has nothing
//! to restore: it only shows the authored world again.

mod console;
mod debugging;
mod editing;
mod protocol;
mod session;

use std::{mem::replace, ops::Deref, time::Duration};

use weft_format::{Drawable, EntityId, Viewpoint, schema::ComponentId};
use weft_game::{Breakpoints, Capsule, Game, Mode, Scenario};
use weft_runtime::World;

pub use self::protocol::*;
use self::{console::Console, session::Session};
use super::{Level, View, ViewEvent};
use crate::{Error, Result, editor::Scratch};

/// How often the panels hear of a running game.
const REPORT_INTERVAL: Duration = Duration::from_millis(100);

/// It reads as the world that is shown: the game's while there is one, and else the authored one.
#[derive(Default)]
pub(super) struct Worlds {
    pub(super) authored: World,
    session: Option<Box<Session>>,
}

impl Worlds {
    /// The project as the running game has it.
    pub(super) fn scratch(&self) -> Option<&Scratch> {
        self.session.as_ref().map(|session| &session.scratch)
    }

    pub(super) fn game(&self) -> Option<&Game> {
        self.session.as_ref().map(|session| &session.game)
    }

    pub(super) fn game_mut(&mut self) -> Option<&mut Game> {
        self.session.as_mut().map(|session| &mut session.game)
    }

    pub(super) fn take_changed(&mut self) -> Vec<(EntityId, Option<Drawable>)> {
        match &mut self.session {
            Some(session) => session.game.take_changed(),
            None => self.authored.take_changed(),
        }
    }
}

impl Deref for Worlds {
    type Target = World;

    fn deref(&self) -> &World {
        self.session.as_ref().map_or(&self.authored, |session| session.game.world())
    }
}

/// What lasts from game to game.
#[derive(Default)]
pub(super) struct Play {
    pub(super) camera: PlayCamera,
    pub(super) is_holding: bool,
    mode: Mode,
    breakpoints: Breakpoints,
    console: Console,
    last_recording: Option<Scenario>,
    since_report: Duration,
    /// That of the game's tree when the outliner last looked.
    shape: u64,
}

impl View {
    pub fn is_playing(&self) -> bool {
        self.world.session.is_some()
    }

    pub(super) fn resume(&mut self) -> Result<()> {
        self.session()?.game.resume();
        self.after_ticks()
    }

    pub(super) fn pause(&mut self) {
        if let Some(session) = &mut self.world.session {
            session.game.set_paused(true);
        }
    }

    pub(super) fn tick(&mut self) -> Result<()> {
        self.session()?.game.step();
        self.after_ticks()
    }

    pub(super) fn stop(&mut self) {
        self.take_messages();
        let Some(mut session) = self.world.session.take() else { return };
        self.play.last_recording = Some(session.recording());
        self.redrawn.extend(session.game.take_changed().into_iter().map(|(entity, _)| entity));
        self.redrawn.extend(entities(session.game.world()));
        self.change_worlds();
    }

    /// For what cannot be done while a game runs.
    pub(super) fn stop_unless_edited(&mut self) -> Result<()> {
        if self.world.session.as_ref().is_some_and(|session| session.scratch.has_unkept()) {
            return Err(Error::refused("Keep the edits that you made during play, or stop the game to drop them."));
        }
        self.stop();
        Ok(())
    }

    pub(super) fn game_input(&mut self, input: GameInput) {
        let Some(session) = &mut self.world.session else { return };
        let devices = session.game.devices();
        match input {
            GameInput::Control { name, value } => devices.set(&name, value),
            GameInput::Pointer { at, by } => {
                devices.point(at, self.size.into());
                devices.move_mouse(by);
            }
            GameInput::Text { text } => devices.type_text(&text),
            GameInput::Scroll { notches } => devices.scroll(notches),
            GameInput::Touch { finger, at } => devices.touch(finger.into(), at, self.size.into()),
            GameInput::Release => devices.release_all(),
        }
    }

    pub(super) fn save_scenario(&mut self, name: String) -> Result<()> {
        let recording = self.world.session.as_ref().map(|session| session.recording());
        let recording = recording.or_else(|| self.play.last_recording.clone());
        let mut scenario = recording.ok_or_else(|| Error::refused("Play the game first, and then save its input."))?;
        scenario.name = name;
        let file = self.project.save_scenario(&scenario)?;
        if scenario.has_assertion() {
            self.notice(Level::Info, format!("Saved {file}."));
        } else {
            let caveat = "The game was edited as it ran, or ran too long, so a replay may end differently.";
            self.notice(Level::Warning, format!("Saved {file}, with no check of how it ends. {caveat}"));
        }
        Ok(())
    }

    /// Returns whether the panels are due a report.
    pub(super) fn advance_game(&mut self, elapsed: Duration) -> Result<bool> {
        let Some(session) = &mut self.world.session else { return Ok(false) };
        let progress = |game: &Game| (game.simulation().ticks(), game.simulation().stop().is_some());
        let before = progress(&session.game);
        session.game.devices().resize(self.size.into());
        session.game.advance(elapsed);
        self.play.since_report = self.play.since_report.saturating_add(elapsed);
        if progress(&session.game) == before {
            return Ok(false);
        }
        self.after_ticks()?;
        Ok(self.play.since_report >= REPORT_INTERVAL || self.until_next_tick().is_none())
    }

    pub(super) fn until_next_tick(&self) -> Option<Duration> {
        self.world.session.as_ref()?.game.until_next_tick()
    }

    /// `None` unless the picture is the game's. A scene of game UI needs no camera for that.
    pub(super) fn game_viewpoint(&self) -> Option<Viewpoint> {
        let game = &self.world.session.as_ref().filter(|_| self.play.camera == PlayCamera::Game)?.game;
        let has_ui = || game.world().with_component(ComponentId::UiCanvas).len() > 0;
        game.viewpoint().or_else(|| has_ui().then(|| self.camera.viewpoint()))
    }

    pub(super) fn console_event(&mut self) -> Option<ViewEvent> {
        self.take_messages();
        self.play.console.take_event()
    }

    pub(super) fn play_event(&mut self) -> ViewEvent {
        self.play.since_report = Duration::ZERO;
        let game = self.world.session.as_deref().map(|Session { game, scratch, runtime, .. }| {
            let [undo, redo] = scratch.next_steps();
            PlayReport {
                runtime: runtime.0.clone(),
                stop: game.simulation().stop().map(|stop| stop.id),
                paused: game.until_next_tick().is_none(),
                ticks: game.simulation().ticks(),
                pointer_locked: game.simulation().is_pointer_locked(),
                through_game: self.game_viewpoint().is_some(),
                unkept: scratch.has_unkept(),
                undo,
                redo,
                held: scratch.held_changes(),
            }
        });
        ViewEvent::Play { game, camera: self.play.camera, holding: self.play.is_holding }
    }

    /// The game, which is started if need be.
    fn session(&mut self) -> Result<&mut Session> {
        let session = match self.world.session.take() {
            Some(session) => session,
            None => self.start(None)?,
        };
        let session = self.world.session.insert(session);
        session.game.devices().resize(self.size.into());
        Ok(session)
    }

    fn start(&mut self, from: Option<&Capsule>) -> Result<Box<Session>> {
        if self.lens.is_some() {
            return Err(Error::refused("This is not the present scene. Go back to it to play."));
        }
        if self.project.editor()?.catalog(self.location.workspace)?.is_prefab(self.location.scene) {
            return Err(Error::refused("A prefab cannot be played. Open a scene that has it."));
        }
        self.project.store_manuscripts()?;
        let mut session = Session::start(&self.project, self.location, from)?;
        session.game.set_breakpoints(self.play.breakpoints.clone());
        if let Err(why) = session.game.set_mode(self.play.mode, None) {
            self.refused(&Error::refused(why));
        }
        self.play.console = Console::of_new_game();
        self.redrawn.extend(self.world.authored.take_changed().into_iter().map(|(entity, _)| entity));
        self.change_worlds();
        Ok(Box::new(session))
    }

    fn change_worlds(&mut self) {
        self.gesture.take_if(|gesture| gesture.edits());
        self.preview = None;
        self.detour_is_stale = true;
        self.redrawn.extend(entities(&self.world.authored));
        self.drawn = None;
        self.outliner.invalidate();
        self.shelf.look_again();
    }

    fn after_ticks(&mut self) -> Result<()> {
        let Some(session) = &mut self.world.session else { return Ok(()) };
        session.answer(&self.project)?;
        session.hold_previewed();
        if session.game.simulation().has_quit() {
            if session.scratch.has_unkept() {
                self.notice(Level::Info, "The game has quit. Keep your edits, or stop to drop them.".to_owned());
            } else {
                self.stop();
                self.notice(Level::Info, "The game has quit.".to_owned());
            }
        }
        self.take_messages();
        self.look_at_game();
        Ok(())
    }

    /// Keeps the outliner, the selection and the picture in step with what the game has made, destroyed and loaded.
    fn look_at_game(&mut self) {
        let Some(Session { game, .. }) = self.world.session.as_deref() else { return };
        if replace(&mut self.play.shape, game.world().shape()) != game.world().shape() {
            self.outliner.invalidate();
            self.selection.retain(|entity| game.world().tree().contains(entity));
        }
        if !replace(&mut self.loaded, game.simulation().loaded().clone()).differences(&self.loaded).is_empty() {
            self.drawn = None;
        }
    }

    fn take_messages(&mut self) {
        let Some(Session { game, .. }) = self.world.session.as_deref_mut() else { return };
        for message in game.take_messages() {
            self.play.console.push(message, game.world().gameplay());
        }
    }
}

fn entities(world: &World) -> impl Iterator<Item = EntityId> {
    world.tree().walk(None).map(|(entity, _)| entity)
}
