//! Work that a room's host does for a script, outside the game.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Command, Event, Play, Scalar, Seating};
use crate::Result;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    /// No other job of a room has it.
    pub number: u64,
    pub name: Arc<str>,
    pub argument: String,
}

impl Play {
    pub(crate) fn start_job(&mut self, name: Arc<str>, argument: String) -> Result<u64> {
        self.charge_bytes(argument.len());
        self.spawns += 1;
        self.command(Command::Job(Job { number: self.spawns, name, argument })).map(|()| self.spawns)
    }

    pub(super) fn hand_over(&mut self, job: Job) {
        match self.players.seating {
            Seating::Hosting => self.host.jobs.push(job),
            _ => self.end_job(job.number, Err(format!("only a room's host can run the job {}", job.name))),
        }
    }

    pub(crate) fn end_job(&mut self, number: u64, result: Result<String, String>) {
        let name = if result.is_ok() { "job.done" } else { "job.failed" };
        let (Ok(text) | Err(text)) = result;
        self.events.send(Event { value: Some(Scalar::text(&text)), job: Some(number), ..Event::named(name) });
    }
}
