//! History outside any copy: in a backup, or in a store that relays share.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use weft_doc::{Position, Tally};
use weft_link::Statement;

use crate::{Replica, ReplicaError};

const VERSION: u8 = 1;
/// A bundle is closed once its changes come to this.
const BUNDLE_BYTES: usize = 4 << 20;

/// Signed statements and changes. Whoever takes one in checks it as they would a peer's.
#[derive(Default, Serialize, Deserialize)]
pub struct Bundle {
    statements: Vec<Statement>,
    #[serde(deserialize_with = "crate::record::read_list")]
    records: Vec<ByteBuf>,
}

/// How much of a replica has gone into bundles.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Bundled {
    changes: Tally,
    #[serde(skip)]
    next: Position,
    #[serde(skip)]
    roster_version: u64,
}

impl Bundle {
    pub const MAX_BYTES: usize = weft_doc::MAX_CHANGE_BYTES + 4 * BUNDLE_BYTES;

    pub fn encode(&self) -> Vec<u8> {
        postcard::to_extend(self, vec![VERSION]).expect("a bundle is plain data")
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, ReplicaError> {
        let [VERSION, fields @ ..] = bytes else { return Err(ReplicaError::Unreadable) };
        postcard::from_bytes(fields).map_err(|_| ReplicaError::Unreadable)
    }
}

impl Replica {
    /// The next part of what is not bundled yet.
    pub fn bundle(&mut self, bundled: &mut Bundled) -> Result<Option<Bundle>, ReplicaError> {
        let (mut bundle, mut bytes) = (Bundle::default(), 0);
        if std::mem::replace(&mut bundled.roster_version, self.roster_version()) != self.roster_version() {
            bundle.statements = self.roster().statements().cloned().collect();
        }
        while bytes < BUNDLE_BYTES
            && let Some(entry) = self.history().entries().get(bundled.next)
        {
            if !bundled.changes.covers(entry) {
                bundled.changes.add(entry);
                let record = self.record(bundled.next)?;
                bytes += record.len();
                bundle.records.push(record.into());
            }
            bundled.next += 1;
        }
        Ok(Some(bundle).filter(|it| !(it.statements.is_empty() && it.records.is_empty())))
    }

    /// Takes a bundle in, and counts its changes as bundled.
    pub fn unbundle(&mut self, bundle: Bundle, bundled: &mut Bundled) -> Result<(), ReplicaError> {
        self.update_roster(|roster| roster.merge(bundle.statements))?;
        bundled.changes.merge(&self.receive(&bundle.records)?);
        Ok(())
    }
}
