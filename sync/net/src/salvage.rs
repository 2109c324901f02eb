//! Saving what can be saved of a damaged store.

use std::path::Path;

use weft_link::{ProjectId, Statement};
use weft_store::{Blobs, Store};

use crate::{Replica, ReplicaError, replica::ROSTER};

/// Records are tried this many at a time, since each try costs a durable commit.
const BATCH: usize = 256;

impl Replica {
    /// Fills `fresh` with each record of the store at `damaged` that passes every check, and that follows no other kind.
    pub fn salvage(project: ProjectId, damaged: &Path, mut fresh: Store, blobs: Blobs) -> Result<Self, ReplicaError> {
        let mut store = Store::open(damaged).unwrap_or_else(|_| Store::in_memory());
        let (rosters, others): (Vec<_>, Vec<_>) =
            store.values().unwrap_or_default().into_iter().partition(|(name, _)| name == ROSTER);
        others.iter().try_for_each(|(name, value)| fresh.set_value(name, value))?;

        let mut replica = Self::open(project, fresh, blobs)?;
        for bytes in rosters.into_iter().map(|(_, bytes)| bytes).chain(Store::spare(damaged).ok()) {
            let statements: Vec<Statement> = postcard::from_bytes(&bytes).unwrap_or_default();
            replica.update_roster(|roster| roster.merge(statements))?;
        }
        // A damaged count may be any number, so a batch with nothing to read ends it too.
        for first in (0..store.record_count().unwrap_or(usize::MAX)).step_by(BATCH) {
            let records: Vec<Vec<u8>> = (first..first + BATCH).filter_map(|at| store.record(at).ok()).collect();
            if records.is_empty() {
                break;
            }
            if !replica.takes(&records)? {
                records.chunks(1).try_for_each(|record| replica.takes(record).map(drop))?;
            }
        }
        Ok(replica)
    }

    /// Only a failure of this replica's own store is an error.
    fn takes(&mut self, records: &[Vec<u8>]) -> Result<bool, ReplicaError> {
        match self.receive(records) {
            Err(error @ ReplicaError::Store(_)) => Err(error),
            outcome => Ok(outcome.is_ok()),
        }
    }
}
