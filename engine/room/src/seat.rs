//! What one guest has sent, and the host has yet to use.

use std::{collections::VecDeque, time::Duration};

use weft_format::input::Input;
use weft_simulation::Deed;

/// A guest sends 60 a second, and after a stall all that it owes at once. A deed counts for several.
const MESSAGES_PER_SECOND: f64 = 300.0;
const MOST_SAVED_UP: f64 = 1500.0;
const DEED_COST: f64 = 3.0;
/// Beyond this many waiting, inputs that do nothing are passed over. And beyond the second, any are.
const CUSHION: usize = 2;
const MOST_WAITING: usize = 30;

pub(crate) struct Seat {
    /// Each with the deeds that came before it.
    inputs: VecDeque<(Vec<(u64, Deed)>, Input)>,
    deeds: Vec<(u64, Deed)>,
    last_heard: Input,
    pub(crate) inputs_taken: u64,
    allowance: f64,
}

impl Default for Seat {
    fn default() -> Self {
        let (inputs, deeds, last_heard) = Default::default();
        Self { inputs, deeds, last_heard, inputs_taken: 0, allowance: MOST_SAVED_UP }
    }
}

impl Seat {
    pub(crate) fn wait(&mut self, elapsed: Duration) {
        self.allowance = (self.allowance + elapsed.as_secs_f64() * MESSAGES_PER_SECOND).min(MOST_SAVED_UP);
    }

    pub(crate) fn hear_input(&mut self, input: Option<Box<Input>>) -> Result<(), &'static str> {
        self.spend(1.0)?;
        if let Some(input) = input {
            input.is_plausible().then_some(()).ok_or("you sent an input that no device gives")?;
            self.last_heard = Input { text: String::new(), ..*input };
        }
        self.inputs.push_back((std::mem::take(&mut self.deeds), self.last_heard.clone()));
        Ok(())
    }

    pub(crate) fn hear_deed(&mut self, serial: u64, deed: Deed) -> Result<(), &'static str> {
        self.spend(DEED_COST).map(|()| self.deeds.push((serial, deed)))
    }

    /// For one tick. With no input there, the character stands still and does not run ahead of what its player predicts.
    pub(crate) fn take(&mut self, held: &Input) -> (Vec<(u64, Deed)>, Input) {
        let mut deeds = Vec::new();
        while let Some((before, input)) = self.inputs.pop_front() {
            deeds.extend(before);
            self.inputs_taken += 1;
            let is_idle = input == *held && input.movement == [0.0; 2] && input.look == [0.0; 2];
            if self.inputs.len() <= if is_idle { CUSHION } else { MOST_WAITING } {
                return (deeds, input);
            }
        }
        deeds.append(&mut self.deeds);
        (deeds, Input { movement: [0.0; 2], look: [0.0; 2], ..held.clone() })
    }

    fn spend(&mut self, cost: f64) -> Result<(), &'static str> {
        self.allowance -= cost;
        (self.allowance >= 0.0).then_some(()).ok_or("you sent messages faster than any player needs to")
    }
}
