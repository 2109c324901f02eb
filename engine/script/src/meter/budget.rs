//! How much one run may do.
//!
//! The budget counts instructions, so it ends at the same one on every machine. But a single instruction can copy or
//! compare a very long string, so two limits stand far behind it, where only a script that would hang the game gets.

use std::{fmt, time::Duration};

use web_time::Instant;

use super::heap::MAX_BYTES;

const INSTRUCTIONS: u64 = 10_000_000;
const INSTRUCTIONS_PER_CALL: u64 = 1_000;
/// Several times what a loop that does nothing but make tables reaches.
const CHURN_PER_INSTRUCTION: u64 = 256;
/// Far below Lua's own limit, at which there may be no room left to say where the script was.
pub(super) const MAX_DEPTH: usize = 20_000;
const MAX_STALL: Duration = Duration::from_secs(5);
/// A stride takes microseconds. One that takes longer than this is stalling.
const SLOW_STRIDE: Duration = Duration::from_micros(200);

pub(super) struct Budget {
    instructions: u64,
    left: u64,
    max_churn: u64,
    /// The time spent in slow strides, without the longest, so that suspending the process stops no script.
    stalled: Duration,
    longest_stride: Duration,
    last_look: Instant,
}

/// What a run did too much of.
#[derive(Clone, Copy)]
pub(super) enum Excess {
    Instructions(u64),
    Pattern,
    Depth,
    Churn,
    Stall,
    Memory,
}

impl Budget {
    /// `churn` is the heap's count so far.
    pub(super) fn new(calls: usize, churn: u64) -> Self {
        let instructions = INSTRUCTIONS.saturating_add(INSTRUCTIONS_PER_CALL.saturating_mul(calls as u64));
        let max_churn = churn.saturating_add(instructions.saturating_mul(CHURN_PER_INSTRUCTION));
        Self {
            instructions,
            left: instructions,
            max_churn,
            stalled: Duration::ZERO,
            longest_stride: Duration::ZERO,
            last_look: Instant::now(),
        }
    }

    pub(super) fn left(&self) -> u64 {
        self.left
    }

    pub(super) fn spend(&mut self, instructions: u64) -> Result<(), Excess> {
        self.left = self.left.checked_sub(instructions).ok_or(Excess::Instructions(self.instructions))?;
        Ok(())
    }

    pub(super) fn restart_stride(&mut self) {
        self.last_look = Instant::now();
    }

    /// Call it once a stride.
    pub(super) fn check_pace(&mut self, churn: u64) -> Result<(), Excess> {
        let now = Instant::now();
        let stride = now - self.last_look;
        self.last_look = now;
        if stride > SLOW_STRIDE {
            self.stalled += stride.min(self.longest_stride);
            self.longest_stride = self.longest_stride.max(stride);
        }
        if churn > self.max_churn {
            return Err(Excess::Churn);
        }
        if self.stalled > MAX_STALL { Err(Excess::Stall) } else { Ok(()) }
    }
}

impl fmt::Display for Excess {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Instructions(limit) => write!(
                formatter,
                "the script used up its budget of {limit} instructions; look for a loop that never ends, or spread the \
                 work over several ticks"
            ),
            Self::Pattern => formatter.write_str(
                "the script used up its budget while matching a pattern; use fewer of *, + and -, or a shorter text",
            ),
            Self::Depth => write!(
                formatter,
                "stack overflow: calls are nested more than {MAX_DEPTH} deep; look for a function that keeps \
                 calling itself"
            ),
            Self::Churn => formatter.write_str(
                "the script used up its budget for copying memory; look for a loop that never ends, and join many \
                 strings with table.concat",
            ),
            Self::Stall => write!(
                formatter,
                "the script held up the game for {} seconds; look for a loop over very long strings or lists",
                MAX_STALL.as_secs()
            ),
            Self::Memory => write!(
                formatter,
                "scripts ran out of memory, of which they share {} MiB; look for a table or a string that only grows",
                MAX_BYTES >> 20
            ),
        }
    }
}
