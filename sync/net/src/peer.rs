//! Runs a [`Session`] over a link, and moves files beside it.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use blake3::Hash;
use parking_lot::Mutex;
use tokio::{
    sync::Notify,
    task::{JoinHandle, JoinSet, block_in_place, spawn_blocking},
    time::{timeout, timeout_at},
};
use weft_link::{
    Connection, FrameReader, FrameWriter, Link, LinkError, Member, complaint,
    transfer::{self, Errand},
};

use crate::{Heard, Message, Remark, Replica, ReplicaError, Session, Speaker, hub::Hub, parcel::Parcel};

const FETCH_AGAIN: Duration = Duration::from_secs(10);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);
/// Of the messages that cost their sender nothing, a peer may send this many in a second.
const MAX_CHATTER: u32 = 2000;
const MAX_ERRANDS: usize = 4;
const MAX_INQUIRY_BYTES: usize = 260 << 20;

#[derive(Debug, thiserror::Error)]
pub(crate) enum PeerError {
    #[error(transparent)]
    Link(#[from] LinkError),
    #[error(transparent)]
    Replica(#[from] ReplicaError),
    #[error("their copy says: {0}")]
    Complaint(String),
}

/// A live link to another copy.
pub(crate) struct Peer {
    pub(crate) member: Member,
    pub(crate) connection: Connection,
    /// Locked after the replica, never before.
    pub(crate) session: Mutex<Session>,
    /// Wakes the task that writes.
    pub(crate) speak: Notify,
    /// Wakes the task that fetches files.
    pub(crate) fetch: Notify,
}

/// Returns when the link ends, with the reason if either end had a complaint.
pub(crate) async fn run(hub: Arc<Hub>, link: Link) -> Result<(), PeerError> {
    let Link { member, connection, writer, reader, .. } = link;
    let ends = [hub.options.identity.id(), member.id];
    let session = Mutex::new(hub.with_replica(|replica| Session::new(replica, ends, hub.round())));
    let peer = Arc::new(Peer { member, connection, session, speak: Notify::new(), fetch: Notify::new() });
    let _registration = hub.register(peer.clone());

    let mut tasks = JoinSet::new();
    tasks.spawn(listen(hub.clone(), peer.clone(), reader));
    tasks.spawn(speak(hub.clone(), peer.clone(), writer));
    tasks.spawn(fetch_files(hub.clone(), peer.clone()));
    tasks.spawn(run_errands(hub.clone(), peer.clone()));
    let outcome = tasks.join_next().await.and_then(Result::ok).unwrap_or(Ok(()));
    match outcome {
        Ok(()) | Err(PeerError::Link(LinkError::Lost(_))) => {
            let complaint = complaint(&peer.connection);
            peer.connection.close(0_u32.into(), b"");
            complaint.map_or(Ok(()), |complaint| Err(PeerError::Complaint(complaint)))
        }
        Err(error) => {
            peer.connection.close(0_u32.into(), error.to_string().as_bytes());
            Err(error)
        }
    }
}

async fn listen(hub: Arc<Hub>, peer: Arc<Peer>, mut reader: FrameReader) -> Result<(), PeerError> {
    let (mut second, mut chatter, mut has_warned) = (Instant::now(), 0, false);
    let mut observing: Option<JoinHandle<()>> = None;
    loop {
        let message: Message = reader.receive(Message::MAX_BYTES).await?;
        if second.elapsed() > Duration::from_secs(1) {
            (second, chatter) = (Instant::now(), 0);
        }
        chatter +=
            u32::from(matches!(message, Message::Remark(_) | Message::Ping(_) | Message::Pong(_) | Message::Roster(_)));
        if chatter > MAX_CHATTER {
            return Err(LinkError::Flood.into());
        }
        if let Message::Remark(remark) = message {
            let speaker = Speaker { person: peer.member.id, device: Some(peer.connection.remote_id()) };
            if !hub.with_replica(|replica| replica.say(speaker, remark)) && !std::mem::replace(&mut has_warned, true) {
                tracing::warn!("dropping remarks from {} that are too long, or beyond their role", speaker.person);
            }
            continue;
        }
        let is_full = message.is_full();
        if receive(&hub, &peer, message).await? {
            let earlier = observing.take();
            let earlier = async move { earlier?.await.ok() };
            if is_full {
                // Later batches are checked meanwhile, and an observer that falls behind takes several at once.
                let hub = hub.clone();
                observing = Some(tokio::spawn(async move {
                    earlier.await;
                    let _ = spawn_blocking(move || hub.observer.history_changed()).await;
                }));
            } else {
                earlier.await;
                block_in_place(|| hub.observer.history_changed());
            }
        }
        peer.speak.notify_one();
    }
}

/// Returns whether the history or the roster may have changed.
async fn receive(hub: &Hub, peer: &Arc<Peer>, message: Message) -> Result<bool, ReplicaError> {
    let _turn = hub.turn.lock().await;
    let (parcel, is_news) = match &message {
        Message::Changes(records) => {
            let parcel = hub.with_replica(|replica| Parcel::sort(replica, records));
            let is_news = parcel.is_news();
            (Some(if is_news { block_in_place(|| parcel.open()) } else { parcel.open() }?), is_news)
        }
        other => (None, matches!(other, Message::Roster(_))),
    };
    let deliver = |replica: &mut Replica| {
        let mut session = peer.session.lock();
        match parcel {
            Some(parcel) => session.admit(parcel, replica)?,
            None if is_news => {
                session.receive(replica, message)?;
                // The roster may have let this copy in. The peer must learn its address before it is called level.
                hub.announce(replica);
            }
            None => session.receive(replica, message)?,
        }
        hub.report(peer, &mut session, replica);
        Ok(is_news)
    };
    if is_news { block_in_place(|| deliver(&mut hub.replica.lock())) } else { hub.with_replica(deliver) }
}

async fn speak(hub: Arc<Hub>, peer: Arc<Peer>, mut writer: FrameWriter) -> Result<(), PeerError> {
    let mut changed = hub.with_replica(|replica| replica.subscribe());
    let mut closing = hub.closing.subscribe();
    let mut chatter = hub.with_replica(|replica| {
        let chatter = replica.listen();
        let _ = replica.chatter.send(Heard::Arrived);
        chatter
    });
    loop {
        let turn = hub.turn.lock().await;
        let next = hub.with_replica(|replica| {
            let mut session = peer.session.lock();
            hub.report(&peer, &mut session, replica);
            if session.fetchable(replica).next().is_some() {
                peer.fetch.notify_one();
            }
            session.next(replica)
        })?;
        drop(turn);
        match next {
            Some(message) => {
                if matches!(message, Message::Stored(_)) {
                    hub.observer.secure_history().await;
                }
                writer.send(&message).await?;
                if matches!(message, Message::Changes(_)) && !message.is_full() {
                    let rested = Instant::now() + hub.rest();
                    while Instant::now() < rested
                        && let Ok(heard) = timeout_at(rested.into(), chatter.recv()).await
                    {
                        pass_on(heard.ok(), &mut writer).await?;
                    }
                }
            }
            None if *closing.borrow() => {
                writer.finish().await;
                return Ok(());
            }
            None => tokio::select! {
                _ = changed.changed() => {}
                _ = closing.changed() => {}
                () = peer.speak.notified() => {}
                heard = chatter.recv() => pass_on(heard.ok(), &mut writer).await?,
            },
        }
    }
}

/// Only what was said at this copy.
async fn pass_on(heard: Option<Heard>, writer: &mut FrameWriter) -> Result<(), LinkError> {
    let Some(Heard::Remark(Speaker { device: None, .. }, remark)) = heard else { return Ok(()) };
    writer.send(&Message::Remark(Remark::clone(&remark))).await
}

async fn fetch_files(hub: Arc<Hub>, peer: Arc<Peer>) -> Result<(), PeerError> {
    let blobs = hub.with_replica(|replica| replica.blobs().clone());
    loop {
        let reserve = |(hash, size): (Hash, u64)| Some((hub.claim_file(hash)?, hash, size));
        let mut wanted: Vec<_> = hub.with_replica(|replica| peer.session.lock().fetchable(replica).collect());
        wanted.sort_unstable_by_key(|&(_, size)| size);
        let next = wanted.into_iter().find_map(reserve);
        let Some((claim, hash, size)) = next else {
            // A file that could not be had, say because a disk was full, is asked for again now and then.
            if timeout(FETCH_AGAIN, peer.fetch.notified()).await.is_err() {
                hub.with_replica(|_| peer.session.lock().forget_failed_fetches());
            }
            continue;
        };
        let (mut due, mut here) = (Instant::now(), None);
        let progress = |received| {
            here = Some(received);
            if received > 0 && due <= Instant::now() {
                due = Instant::now() + PROGRESS_INTERVAL;
                hub.with_replica(|replica| replica.note_progress(hash, received));
            }
        };
        // Another link may have brought it between the listing and the claim.
        let is_here = blobs.contains(&hash);
        let outcome =
            if is_here { Ok(true) } else { transfer::fetch(&peer.connection, (hash, size), &blobs, progress).await };
        if let Some(received) = here {
            hub.with_replica(|replica| replica.note_progress(hash, received));
        }
        match outcome {
            Ok(true) => {
                hub.observer.secure_file(hash).await;
                hub.with_replica(|replica| replica.look_for_file(hash));
            }
            // The link is ending, and until it has ended the peer must not pass for level.
            Err(LinkError::Lost(_)) if peer.connection.close_reason().is_some() => {
                drop(claim);
                return std::future::pending().await;
            }
            outcome => {
                if let Err(error) = outcome {
                    tracing::warn!("cannot fetch file {hash}: {error}");
                }
                hub.with_replica(|_| peer.session.lock().fetch_failed(hash));
                peer.speak.notify_one();
            }
        }
    }
}

/// Files are served one at a time, as peers fetch them, and an inquiry does not wait behind one.
async fn run_errands(hub: Arc<Hub>, peer: Arc<Peer>) -> Result<(), PeerError> {
    let (mut errands, file_turn) = (JoinSet::new(), Arc::new(tokio::sync::Mutex::new(())));
    // The task that listens reports the end of the link, once it has read all that arrived before it.
    while let Ok((mut writer, mut reader)) = FrameWriter::accept(&peer.connection).await {
        while errands.try_join_next().is_some() {}
        if errands.len() >= MAX_ERRANDS {
            errands.join_next().await;
        }
        let (hub, person, file_turn) = (hub.clone(), peer.member.id, file_turn.clone());
        let errand = async move {
            if let Errand::File(hash) = reader.receive(64).await? {
                let (_turn, blobs) = (file_turn.lock().await, hub.with_replica(|replica| replica.blobs().clone()));
                return transfer::serve((writer, reader), hash, &blobs).await;
            }
            let question = reader.receive_bytes(MAX_INQUIRY_BYTES).await?;
            let answer = spawn_blocking(move || hub.observer.inquire(person, &question)).await;
            writer.forward(&answer.unwrap_or_default()).await?;
            writer.finish().await;
            Ok(())
        };
        errands.spawn(async { errand.await.inspect_err(|error| tracing::debug!("a peer was not served: {error}")) });
    }
    std::future::pending().await
}

impl Peer {
    pub(crate) async fn inquire(&self, question: &[u8]) -> Result<Vec<u8>, LinkError> {
        let (mut writer, mut reader) = FrameWriter::open(&self.connection).await?;
        writer.send(&Errand::Inquiry).await?;
        writer.forward(question).await?;
        reader.receive_bytes(MAX_INQUIRY_BYTES).await
    }
}
