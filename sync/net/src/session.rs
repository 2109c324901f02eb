//! The replication protocol, without IO: messages in, messages out.
//!
//! Both ends say the same things. Each opens with what it has, and then walks its own log with a cursor, sending
//! what the other lacks. A new change is just the log growing, whoever wrote it, so there is no queue to overflow
//! and no difference between catching up, pushing an edit, and passing on a third peer's.

use std::collections::HashSet;

use blake3::Hash;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use weft_doc::{MAX_CHANGE_BYTES, Position, Tally};
use weft_link::{PersonId, Role, Statement};

use crate::{
    Remark, Replica, ReplicaError,
    parcel::{Opened, Parcel},
};

/// A batch of changes is closed once it is this large. Each batch costs the receiver one durable commit.
const BATCH_BYTES: usize = 1 << 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Message {
    /// The sender's whole roster. It precedes any change by a new member.
    Roster(Vec<Statement>),
    /// Changes that are on the sender's disk: all of them at first, then each batch that it takes in.
    Stored(Tally),
    /// Signed changes, ancestors first.
    Changes(#[serde(deserialize_with = "crate::record::read_list")] Vec<ByteBuf>),
    /// The files that the sender is waiting for.
    MissingFiles(Vec<Hash>),
    /// Asks for a `Pong`, which follows every change that the other end holds.
    Ping(u64),
    Pong(u64),
    /// For the link itself, which knows who is speaking. A session neither makes nor reads one.
    Remark(Remark),
}

impl Message {
    pub const MAX_BYTES: usize = MAX_CHANGE_BYTES + 2 * BATCH_BYTES;

    /// Whether it is a batch of changes that was closed for its size, so that another is likely to follow.
    pub(crate) fn is_full(&self) -> bool {
        matches!(self, Self::Changes(batch) if batch.iter().map(|record| record.len()).sum::<usize>() >= BATCH_BYTES)
    }
}

/// One end of one link. After an error the link must be closed; a new session starts from what is stored.
pub struct Session {
    me: PersonId,
    peer: PersonId,
    /// What the peer has said is on its disk. `None` until it has spoken.
    confirmed: Option<Tally>,
    /// Every change before this is confirmed or on its way.
    sent: Position,
    /// Every change before this is confirmed.
    safe: Position,
    /// Our own changes that our role no longer lets us deliver. All that follows them is held back too.
    withheld: Vec<Position>,
    /// What to tell the peer that we have stored.
    to_confirm: Option<Tally>,
    roster_sent: u64,
    files_sent: u64,
    peer_lacks: HashSet<Hash>,
    /// Files that the peer turned out not to have, since it last spoke of its files.
    asked_in_vain: HashSet<Hash>,
    ping_to_send: Option<u64>,
    pong_to_send: Option<u64>,
    answered: Option<u64>,
}

impl Session {
    /// The session opens with a ping numbered `ping`.
    pub fn new(replica: &Replica, [me, peer]: [PersonId; 2], ping: u64) -> Self {
        Self {
            me,
            peer,
            withheld: Vec::new(),
            confirmed: None,
            sent: 0,
            safe: 0,
            to_confirm: Some(replica.history().tally()),
            roster_sent: 0,
            files_sent: 0,
            peer_lacks: HashSet::new(),
            asked_in_vain: HashSet::new(),
            ping_to_send: Some(ping),
            pong_to_send: None,
            answered: None,
        }
    }

    pub fn receive(&mut self, replica: &mut Replica, message: Message) -> Result<(), ReplicaError> {
        self.check_peer(replica)?;
        match message {
            Message::Roster(statements) => {
                replica.update_roster(|roster| roster.merge(statements))?;
            }
            Message::Stored(tally) => self.confirmed.get_or_insert_default().merge(&tally),
            Message::Changes(records) => self.admit(Parcel::sort(replica, &records).open()?, replica)?,
            Message::MissingFiles(hashes) => {
                self.peer_lacks = hashes.into_iter().collect();
                self.asked_in_vain.clear();
            }
            Message::Ping(number) => self.pong_to_send = self.pong_to_send.max(Some(number)),
            Message::Pong(number) => self.answered = self.answered.max(Some(number)),
            Message::Remark(_) => {}
        }
        Ok(())
    }

    /// The last step of receiving [`Message::Changes`].
    pub(crate) fn admit(&mut self, parcel: Opened, replica: &mut Replica) -> Result<(), ReplicaError> {
        self.check_peer(replica)?;
        let tally = replica.admit(parcel, Some(self.peer))?;
        self.confirmed.get_or_insert_default().merge(&tally);
        self.to_confirm.get_or_insert_default().merge(&tally);
        Ok(())
    }

    /// The next thing to say. Call it until it gives `None`, after each message and each change to the replica.
    pub fn next(&mut self, replica: &mut Replica) -> Result<Option<Message>, ReplicaError> {
        self.check_peer(replica)?;
        if std::mem::replace(&mut self.roster_sent, replica.roster_version()) != replica.roster_version() {
            // Our role may have come back.
            if let Some(first) = self.withheld.drain(..).min() {
                (self.sent, self.safe) = (first, self.safe.min(first));
            }
            return Ok(Some(Message::Roster(replica.roster().statements().cloned().collect())));
        }
        // Before the confirmation, so that the peer never thinks us level while we still need its files.
        if std::mem::replace(&mut self.files_sent, replica.files.version) != replica.files.version {
            return Ok(Some(Message::MissingFiles(replica.files.missing.keys().copied().collect())));
        }
        if let Some(tally) = self.to_confirm.take() {
            return Ok(Some(Message::Stored(tally)));
        }
        if let Some(number) = self.ping_to_send.take() {
            return Ok(Some(Message::Ping(number)));
        }
        let Some(confirmed) = &self.confirmed else { return Ok(None) };

        let (mut batch, mut bytes) = (Vec::new(), 0);
        while bytes < BATCH_BYTES
            && let Some(entry) = replica.history().entries().get(self.sent)
        {
            if !confirmed.covers(entry) && !self.withholds(replica, self.sent) {
                if entry.origin.author.0 == self.me.0 && replica.permit(self.me, entry.origin.branch.document).is_err()
                {
                    self.withheld.push(self.sent);
                } else {
                    let record = replica.record(self.sent)?;
                    bytes += record.len();
                    batch.push(ByteBuf::from(record));
                }
            }
            self.sent += 1;
        }
        Ok(if batch.is_empty() { self.pong_to_send.take().map(Message::Pong) } else { Some(Message::Changes(batch)) })
    }

    pub(crate) fn ping(&mut self, number: u64) {
        self.ping_to_send = Some(number);
        self.forget_failed_fetches();
    }

    pub(crate) fn forget_failed_fetches(&mut self) {
        self.asked_in_vain.clear();
    }

    /// The latest ping that the peer has answered, if both now hold the same changes and no file is left to move.
    pub fn level(&mut self, replica: &Replica) -> Option<u64> {
        let (confirmed, entries) = (self.confirmed.as_ref()?, replica.history().entries());
        let is_settled =
            |&position: &Position| confirmed.covers(&entries[position]) || self.withholds(replica, position);
        self.safe += (self.safe..entries.len()).take_while(is_settled).count();
        let level = self.safe == entries.len()
            && self.fetchable(replica).next().is_none()
            && !self.peer_lacks.iter().any(|hash| replica.blobs().contains(hash));
        self.answered.filter(|_| level)
    }

    /// The files that we lack and the peer may have, with their sizes.
    pub(crate) fn fetchable(&self, replica: &Replica) -> impl Iterator<Item = (Hash, u64)> {
        let missing = replica.files.missing.keys().map(|&hash| (hash, replica.files.named[&hash].size));
        missing.filter(|(hash, _)| !self.peer_lacks.contains(hash) && !self.asked_in_vain.contains(hash))
    }

    pub(crate) fn fetch_failed(&mut self, hash: Hash) {
        self.asked_in_vain.insert(hash);
    }

    /// Whether all the changes that the peer held when the link opened are here.
    pub(crate) fn has_history(&self) -> bool {
        self.answered.is_some()
    }

    pub(crate) fn is_withholding(&self, replica: &Replica) -> bool {
        let is_confirmed = |&position: &Position| {
            self.confirmed.as_ref().is_some_and(|confirmed| confirmed.covers(&replica.history().entries()[position]))
        };
        !self.withheld.iter().all(is_confirmed)
    }

    fn withholds(&self, replica: &Replica, position: Position) -> bool {
        self.withheld.iter().any(|&first| replica.history().precedes(first, position))
    }

    fn check_peer(&self, replica: &Replica) -> Result<(), ReplicaError> {
        (replica.roster().role(self.peer) > Some(Role::Player)).then_some(()).ok_or(ReplicaError::Expelled)
    }
}
