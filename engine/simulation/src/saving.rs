//! A whole simulation as bytes.
//!
//! They are MessagePack, with each struct as the list of its fields, so a later version can append a field that has a
//! default.

use std::{
    mem,
    panic::{self, AssertUnwindSafe},
};

use weft_format::{Loaded, Revision, ScriptMessageKind};
use weft_physics::Engine;
use weft_runtime::World;
use weft_ui::Showing;

use crate::{Simulation, cast::SavedCast, play::Play};

const MISFIT: &str = "its parts do not fit together";

/// With whether the navmesh has yet to see some of the assets.
type SavedPlay<P> = (P, Engine, bool);

impl Simulation {
    /// Leaving this out makes the web player a good deal smaller.
    pub const CAN_SAVE: bool = !cfg!(target_family = "wasm");

    /// All of it but its assets, and the variables of its scripts. During a stop it has no scripts.
    pub fn save(&self) -> Vec<u8> {
        encode(&(self.revision, self.play.saved_form(), self.cast.save()))
    }

    /// `loaded` must be what the saved one had. The scripts' top levels run again.
    pub fn restore(bytes: &[u8], loaded: Loaded) -> Result<Self, String> {
        let restore = || {
            let (revision, play, cast): (Revision, _, SavedCast) =
                rmp_serde::from_slice(bytes).map_err(|it| it.to_string())?;
            let mut simulation = Self::of(Play::revive(play, loaded));
            simulation.revision = revision;
            simulation.with_scripts(|new| new.restore(cast));
            simulation.take_messages();
            simulation.state_hash();
            Ok(simulation)
        };
        // Rapier trusts the handles in what it decodes.
        panic::catch_unwind(AssertUnwindSafe(restore)).unwrap_or_else(|_| Err(MISFIT.to_owned()))
    }

    /// Like [`Self::restore`], for bytes that anyone may have written. If a later tick finds that their parts do not fit
    /// together, the game ends with an error in its console.
    pub fn restore_foreign(bytes: &[u8], loaded: Loaded) -> Result<Self, String> {
        let mut simulation = Self::restore(bytes, loaded)?;
        simulation.is_foreign = true;
        Ok(simulation)
    }

    pub(crate) fn contain(&mut self, run: impl FnOnce(&mut Self)) {
        if !Self::CAN_SAVE || !self.is_foreign {
            return run(self);
        }
        if panic::catch_unwind(AssertUnwindSafe(|| run(self))).is_err() {
            let mut ended = Self::new(World::default(), Loaded::default());
            ended.succeed(self);
            ended.play.host.has_quit = true;
            ended.play.report(ScriptMessageKind::Error, None, format!("the capsule was altered: {MISFIT}"));
            *self = ended;
        }
    }

    /// Takes the place of another one, for its renderer and its debugger.
    pub fn succeed(&mut self, earlier: &mut Self) {
        self.play.world.succeed(earlier.world());
        self.debugging = mem::take(&mut earlier.debugging).for_successor();
        self.is_foreign |= earlier.is_foreign;
    }
}

impl Play {
    pub(crate) fn copy(&self) -> Option<Box<Self>> {
        Some(Self::revive(rmp_serde::from_slice(&encode(&self.saved_form())).ok()?, self.loaded.clone()))
    }

    fn saved_form(&self) -> SavedPlay<&Self> {
        (self, self.physics.save(&self.loaded), self.parts.terrain.lags(&self.loaded))
    }

    fn revive((mut play, engine, lags): SavedPlay<Box<Self>>, loaded: Loaded) -> Box<Self> {
        play.physics.restore(engine, &loaded);
        play.parts.terrain.restore(&play.world, &loaded, lags);
        if let Some(window) = play.parts.interface.window() {
            play.parts.interface.follow(&play.world, &loaded, window, Showing::AsPlayed);
        }
        play.loaded = loaded;
        play
    }
}

fn encode(value: &impl serde::Serialize) -> Vec<u8> {
    rmp_serde::to_vec(value).expect("a simulation is plain data")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_foreign_game_that_breaks_in_a_tick_ends_with_an_error() {
        let saved = Simulation::new(World::default(), Loaded::default()).save();
        let mut simulation = Simulation::restore_foreign(&saved, Loaded::default()).unwrap();
        simulation.contain(|it| it.with_scripts(|_| panic!("a handle that leads nowhere")));
        assert!(simulation.has_quit());
        assert_eq!(simulation.take_messages()[0].message, "the capsule was altered: its parts do not fit together");
    }
}
