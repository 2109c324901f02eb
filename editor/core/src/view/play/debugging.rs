//! The viewport's game under a debugger, and opening a capsule in it.

use weft_format::live::Parcel;
use weft_game::{Breakpoints, Mode, Outlook, Probe, Profiler};

use super::{PlayCamera, View};
use crate::{
    Error, Result,
    project::{Answer, Question},
    view::ViewEvent,
};

impl View {
    /// Draw its pictures inside that one's scope.
    pub fn profiler(&self) -> Option<&Profiler> {
        self.world.game()?.profiler()
    }

    /// For this game, and for the next ones from their first tick.
    pub(in crate::view) fn set_breakpoints(&mut self, breakpoints: Breakpoints) {
        self.world.game_mut().into_iter().for_each(|game| game.set_breakpoints(breakpoints.clone()));
        self.play.breakpoints = breakpoints;
    }

    /// The same.
    pub(in crate::view) fn set_debug_mode(&mut self, mode: Mode) -> Result<()> {
        self.play.mode = mode;
        self.world.game_mut().map_or(Ok(()), |game| game.set_mode(mode, None).map_err(Error::refused))
    }

    pub(in crate::view) fn answer_debuggers(&mut self) {
        while let Some((question, answer)) = self.world.session.as_mut().and_then(|it| it.runtime.1.try_recv().ok()) {
            let _ = answer.send(match question {
                Question::Probe(probe) => self.probe(&probe),
                Question::Switch { .. } => Err("a game in an editor stays in that editor's workspace".to_owned()),
            });
        }
    }

    /// `source` is a link to a moment, or a file. Teammates' edits are held, so the game stays as it was taken.
    pub(in crate::view) fn open_capsule(&mut self, source: &str) -> Result<()> {
        let capsule = self.project.read_capsule(source)?;
        // A capsule that cannot be restored must not cost the game that is running.
        weft_game::Game::of_capsule(&capsule, &*self.project)?;
        self.stop_unless_edited()?;
        self.wanted_scene = capsule.scene;
        self.catch_up()?;
        self.world.session = Some(self.start(Some(&capsule))?);
        let Outlook { camera, selection } = capsule.outlook;
        let camera = camera.and_then(|camera| serde_json::from_str(&camera).ok());
        self.play.camera = if camera.is_some() { PlayCamera::Editor } else { PlayCamera::Game };
        self.events.push(ViewEvent::CapsuleOpened { camera: self.play.camera });
        camera.into_iter().for_each(|camera| *self.steer() = camera);
        (self.arriving, self.play.is_holding) = (selection, true);
        self.after_ticks()
    }

    fn probe(&mut self, parcel: &Parcel) -> Answer {
        let probe = Probe::of_parcel(parcel)?;
        for _ in 0..probe.steps() {
            if self.is_playing() {
                self.tick().map_err(|error| error.message)?;
            }
        }
        let only_reads = probe.only_reads();
        let game = self.world.game_mut().ok_or("the game has quit")?;
        let (report, mut capsule) = game.probe(probe, &parcel.capsule, &*self.project)?;
        if let Some(capsule) = &mut capsule {
            let camera = self.game_viewpoint().is_none().then(|| serde_json::to_string(&self.camera).ok()).flatten();
            capsule.outlook = Outlook { camera, selection: self.selection.iter().collect() };
        }
        if !only_reads {
            self.drawn = None;
            self.after_ticks().map_err(|error| error.message)?;
        }
        Ok(report.to_parcel(capsule.as_ref()))
    }
}
