//! Others' records, on their way into a replica.

use rayon::prelude::*;
use weft_doc::ChangeHash;
use weft_link::ProjectId;

use crate::{Replica, ReplicaError, record::Record};

/// Fewer records than this are not worth a second thread.
const SHARED_BATCH: usize = 64;

/// Records as they arrived, less those that a replica has.
pub(crate) struct Parcel<'a> {
    project: ProjectId,
    known: Vec<ChangeHash>,
    fresh: Vec<&'a [u8]>,
}

/// A parcel whose records are well formed, and signed by the authors that they name.
pub(crate) struct Opened {
    /// Of every change in it, new or not.
    pub(crate) hashes: Vec<ChangeHash>,
    pub(crate) records: Vec<Record>,
}

impl<'a> Parcel<'a> {
    pub(crate) fn sort(replica: &Replica, encoded: &'a [impl AsRef<[u8]>]) -> Self {
        let mut parcel = Self { project: replica.roster().project(), known: Vec::new(), fresh: Vec::new() };
        for bytes in encoded.iter().map(AsRef::as_ref) {
            match Record::hash_of(bytes).filter(|hash| replica.history().position(hash).is_some()) {
                Some(hash) => parcel.known.push(hash),
                None => parcel.fresh.push(bytes),
            }
        }
        parcel
    }

    pub(crate) fn is_news(&self) -> bool {
        !self.fresh.is_empty()
    }

    /// This is most of the work of taking records in, and it needs no lock on the replica.
    pub(crate) fn open(self) -> Result<Opened, ReplicaError> {
        let check = |bytes: &&[u8]| {
            let record = Record::decode(bytes)?;
            record.is_signed_for(self.project).then_some(record).ok_or(ReplicaError::Forged)
        };
        let records: Vec<Record> = match self.fresh.len() < SHARED_BATCH {
            true => self.fresh.iter().map(check).collect::<Result<_, _>>()?,
            false => self.fresh.par_iter().map(check).collect::<Result<_, _>>()?,
        };
        let hashes = self.known.into_iter().chain(records.iter().map(|record| record.change.hash())).collect();
        Ok(Opened { hashes, records })
    }
}
