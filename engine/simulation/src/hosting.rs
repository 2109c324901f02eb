//! A simulation as one scene of a room.

use std::{mem, sync::Arc};

use serde_json::Value as Json;
use weft_format::{EntityId, ScriptMessageKind, input::Input};

use crate::{
    Commons, Deed, Departure, Job, Luggage, PlayerNumber, Simulation,
    play::{Event, Scalar, Seating, Values, private_to},
};

impl Simulation {
    /// Call it on a new one, which then has no player. Each scene of a room needs an `index` of its own, so that what it
    /// spawns can go to the others.
    pub fn host(&mut self, index: u16) {
        self.play.players = Default::default();
        (self.play.players.seating, self.play.events, self.play.spawns) =
            (Seating::Hosting, Default::default(), u64::from(index) << 32);
    }

    /// `arrival` is as a [`Departure`] has it.
    pub fn join(&mut self, player: PlayerNumber, name: Arc<str>, luggage: Luggage, arrival: &str) {
        self.play.greet(player, name);
        self.play.unpack(player, luggage, arrival);
    }

    pub fn leave(&mut self, player: PlayerNumber) -> Luggage {
        let luggage = self.play.pack(player);
        self.dismiss(&luggage.entities());
        self.play.obey();
        self.play.destroy(&luggage.entities());
        if let Some(gone) = self.play.players.present.remove(&player) {
            self.play.tell_of(player, "player.leave", Some(Scalar::text(&gone.name)));
        }
        luggage
    }

    /// Call it for each player before each tick, which itself takes no input.
    pub fn give_input(&mut self, player: PlayerNumber, input: &Input) {
        if let Some(player) = self.play.players.present.get_mut(&player) {
            player.controls.advance(input);
            player.gait = None;
        }
    }

    /// Scripts hear of it in the next tick. After an error nothing has changed.
    pub fn perform(&mut self, player: PlayerNumber, deed: Deed) -> Result<(), String> {
        self.play.perform_deed(player, deed)
    }

    pub fn character(&self, player: PlayerNumber) -> Option<EntityId> {
        self.play.character_of(player)
    }

    pub fn take_departures(&mut self) -> Vec<Departure> {
        mem::take(&mut self.play.players.departures)
    }

    pub fn take_jobs(&mut self) -> Vec<Job> {
        mem::take(&mut self.play.host.jobs)
    }

    pub fn end_job(&mut self, number: u64, result: Result<String, String>) {
        self.play.end_job(number, result);
    }

    /// Lends it a room's, or takes that back.
    pub fn swap_commons(&mut self, commons: &mut Commons) {
        self.play.store.swap_commons(commons);
    }

    /// The game's state, or a player's.
    pub fn whole_state(&self, player: Option<PlayerNumber>) -> serde_json::Map<String, Json> {
        self.play.store.all(player.and_then(private_to))
    }

    /// As `world:state_set` does. Anything but a number, a boolean or a text removes the key.
    pub fn set_state(&mut self, key: &str, value: &Json) {
        self.play.store.replace(None, key.into(), Scalar::of_json(value));
    }

    /// As `world:emit` does.
    pub fn emit(&mut self, name: &str, target: Option<EntityId>, value: &Json) {
        self.play.events.send(Event { target, value: Scalar::of_json(value), ..Event::named(name.to_owned()) });
    }

    /// Adds a line to the console.
    pub fn complain(&mut self, message: String) {
        self.play.report(ScriptMessageKind::Error, None, message);
    }

    /// See [`Rewrite`].
    pub fn rewrite_entity_states(&mut self, rewrite: &mut Rewrite<'_>) {
        self.play.store.rewrite_entities(&mut by_key(rewrite));
    }
}

/// Is given each key of some state with its value. It returns what takes their place, or `None` to leave them. A null
/// value removes the key.
pub type Rewrite<'a> = dyn FnMut(&str, Json) -> Option<(String, Json)> + 'a;

impl Commons {
    pub fn rewrite_states(&mut self, rewrite: &mut Rewrite<'_>) {
        self.rewrite(&mut by_key(rewrite));
    }
}

impl Luggage {
    pub fn rewrite_states(&mut self, rewrite: &mut Rewrite<'_>) {
        self.states().for_each(by_key(rewrite));
    }
}

fn by_key(rewrite: &mut Rewrite<'_>) -> impl FnMut(&mut Values) {
    move |values| {
        let rewritten = mem::take(values).into_iter().filter_map(|(key, value)| match rewrite(&key, value.to_json()) {
            Some((key, value)) => Some((key.into(), Scalar::of_json(&value)?)),
            None => Some((key, value)),
        });
        *values = rewritten.collect();
    }
}
