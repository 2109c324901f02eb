//! The player's end of the live link.

use std::{convert::Infallible, sync::Arc, time::Duration};

use blake3::Hash;
use parking_lot::{Mutex, MutexGuard};
use tokio::{
    sync::{mpsc, watch},
    task::JoinSet,
    time::sleep,
};
use weft_follow::{Fault, Session};
use weft_format::{
    AssetId, Cooked,
    live::{AssetReply, Following, MAX_MESSAGE_BYTES},
};
use weft_link::{Connection, FrameReader, FrameWriter, Guest, Identity, Link, LinkError, LinkState, Network, Ticket};

const RETRY: Duration = Duration::from_millis(250);
const RETRY_WHEN_REFUSED: Duration = Duration::from_secs(5);

pub struct LiveOptions {
    pub ticket: Ticket,
    pub identity: Identity,
    pub network: Network,
    pub following: Following,
    /// Whether the game waits to be stepped or resumed.
    pub paused: bool,
}

/// Why a player gave up. A link that is merely lost is dialled again.
#[derive(Debug, thiserror::Error)]
pub enum LiveError {
    #[error(transparent)]
    Link(#[from] LinkError),
    #[error("{0}")]
    Refused(String),
}

/// A game that follows an editor. Clones share it.
#[derive(Clone)]
pub struct Live(Arc<Shared>);

struct Shared {
    guest: Guest,
    /// What the last call came to.
    last_call: Mutex<LinkState>,
    session: Mutex<Session>,
    changed: watch::Sender<()>,
}

impl Live {
    pub async fn bind(
        LiveOptions { ticket, identity, network, following, paused }: LiveOptions,
    ) -> Result<Self, LiveError> {
        let (guest, last_call) = (Guest::bind(ticket, identity, network).await?, Mutex::new(LinkState::Connecting));
        let (session, changed) = (Mutex::new(Session::new(following, paused)), watch::Sender::new(()));
        Ok(Self(Arc::new(Shared { guest, last_call, session, changed })))
    }

    pub fn state(&self) -> LinkState {
        let session = self.session();
        match (session.is_connected(), session.is_loading()) {
            (true, true) => LinkState::Syncing,
            (true, false) => LinkState::Synced,
            (false, _) => *self.0.last_call.lock(),
        }
    }

    /// Its game runs only as far as someone calls [`Session::advance`].
    pub fn session(&self) -> MutexGuard<'_, Session> {
        self.0.session.lock()
    }

    /// Marked whenever the link has changed the session.
    pub fn subscribe(&self) -> watch::Receiver<()> {
        self.0.changed.subscribe()
    }

    /// Follows the editor, through any number of lost links. Returns only if it has no scene, and can get none.
    pub async fn run(&self) -> LiveError {
        loop {
            let Err(error) = self.follow().await;
            let LiveError::Link(cause) = &error else { return error };
            let state = LinkState::after(cause);
            *self.0.last_call.lock() = state;
            self.update(Session::disconnect);
            let will_recur = state.is_refusal() || matches!(cause, LinkError::Oversized(_));
            if will_recur && self.session().title().is_none() {
                return error;
            }
            match cause {
                LinkError::Oversized(_) => tracing::warn!("the game is no longer current: {error}"),
                _ => tracing::debug!("no link to the editor: {error}"),
            }
            sleep(if will_recur { RETRY_WHEN_REFUSED } else { RETRY }).await;
        }
    }

    /// Tells the editor at once that this player has gone.
    pub async fn close(&self) {
        self.0.guest.close().await;
    }

    async fn follow(&self) -> Result<Infallible, LiveError> {
        let Link { connection, mut reader, mut writer, .. } = self.0.guest.dial().await?;
        let (editor, mut outgoing) = mpsc::unbounded_channel();
        self.session().connect(move |message| drop(editor.send(message)));
        let send = async {
            while let Some(message) = outgoing.recv().await {
                writer.send(&message).await?;
            }
            Ok::<_, LinkError>(())
        };
        tokio::select! {
            biased;
            outcome = self.receive(&connection, &mut reader) => outcome,
            Err(error) = send => Err(error.into()),
        }
    }

    async fn receive(&self, connection: &Connection, reader: &mut FrameReader) -> Result<Infallible, LiveError> {
        let mut downloads = JoinSet::new();
        loop {
            let message = reader.receive(MAX_MESSAGE_BYTES).await?;
            let wanted = self.update(|session| session.hear(message).map(|()| session.take_wanted()));
            while downloads.try_join_next().is_some() {}
            match wanted {
                Ok(wanted) => {
                    wanted
                        .into_iter()
                        .for_each(|it| _ = downloads.spawn(self.clone().download(connection.clone(), it)));
                }
                Err(Fault::Malformed) => return Err(LinkError::Malformed.into()),
                Err(Fault::Refused(reason)) => return Err(LiveError::Refused(reason)),
            }
        }
    }

    /// On a stream of its own. If the link is lost, the next one asks again.
    async fn download(self, connection: Connection, (id, digest): (AssetId, Hash)) -> Result<(), LinkError> {
        let (mut writer, mut reader) = FrameWriter::open(&connection).await?;
        writer.send(&digest).await?;
        let reply = reader.receive::<AssetReply>(Cooked::MAX_BYTES).await?;
        let answer = reply.and_then(|bytes| Cooked::decode(&bytes).map_err(|error| error.to_string()));
        self.update(|session| session.take_asset(id, digest, answer));
        Ok(())
    }

    fn update<T>(&self, edit: impl FnOnce(&mut Session) -> T) -> T {
        let outcome = edit(&mut self.session());
        self.0.changed.send_replace(());
        outcome
    }
}
