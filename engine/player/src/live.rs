//! The player's end of the live link.

use std::{convert::Infallible, sync::Arc, time::Duration};

use parking_lot::{Mutex, MutexGuard};
use tokio::{
    sync::{mpsc, watch},
    time::{sleep, timeout},
};
use weft_format::{
    Edit,
    live::{Following, MAX_MESSAGE_BYTES, ToEditor, ToPlayer},
};
use weft_link::{
    Connection, FrameReader, Identity, Link, LinkError, LinkState, Network, Protocol, Roster, Socket, Ticket,
    unix_millis,
};

use crate::{Session, downloads::Downloads};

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
    options: LiveOptions,
    socket: Socket,
    session: Mutex<Session>,
    changed: watch::Sender<()>,
}

impl Live {
    pub async fn bind(options: LiveOptions) -> Result<Self, LiveError> {
        // Each run is a device of its own, so one person can run several players.
        let socket = Socket::bind(options.network, Identity::generate().device_key(&[]), 0, &[]).await?;
        socket.use_relays(options.ticket.project(), options.ticket.relays().clone()).await;
        let (session, changed) = (Mutex::new(Session::new(options.paused)), watch::Sender::new(()));
        Ok(Self(Arc::new(Shared { options, socket, session, changed })))
    }

    /// Its game runs only as far as someone calls [`Session::advance`].
    pub fn session(&self) -> MutexGuard<'_, Session> {
        self.0.session.lock()
    }

    /// Marked whenever the link has changed the session.
    pub fn subscribe(&self) -> watch::Receiver<()> {
        self.0.changed.subscribe()
    }

    /// Follows the editor, through any number of lost links. Returns only if it is turned away before it has a scene.
    pub async fn run(&self) -> LiveError {
        loop {
            let Err(error) = self.follow().await;
            let LiveError::Link(cause) = &error else { return error };
            let state = LinkState::after(cause);
            self.update(|session| session.disconnect(state));
            if state.is_refusal() && self.session().title().is_none() {
                return error;
            }
            tracing::debug!("no link to the editor: {error}");
            sleep(if state.is_refusal() { RETRY_WHEN_REFUSED } else { RETRY }).await;
        }
    }

    /// Tells the editor at once that this player has gone.
    pub async fn close(&self) {
        let _ = timeout(Duration::from_millis(500), self.0.socket.endpoint().close()).await;
    }

    async fn follow(&self) -> Result<Infallible, LiveError> {
        let Shared { options: LiveOptions { ticket, identity, .. }, socket, .. } = &*self.0;
        let editor = ticket.peers().first().ok_or_else(|| LiveError::Refused("the invite names no editor".into()))?;
        let mut roster = Roster::new(ticket.project());
        let greeting = roster.greeting(identity, socket.endpoint().id(), Some(ticket));
        let admit = |greeting, device| roster.admit(identity, greeting, device, unix_millis());
        let link = Link::dial(socket, editor.clone(), Protocol::Live, &greeting, admit).await?;

        let Link { connection, mut reader, mut writer, .. } = link;
        let (editor, mut outgoing) = mpsc::unbounded_channel();
        let send = async {
            while let Some(message) = outgoing.recv().await {
                writer.send(&message).await?;
            }
            Ok::<_, LinkError>(())
        };
        tokio::select! {
            biased;
            outcome = self.receive(&connection, &mut reader, editor) => outcome,
            Err(error) = send => Err(error.into()),
        }
    }

    async fn receive(
        &self,
        connection: &Connection,
        reader: &mut FrameReader,
        editor: mpsc::UnboundedSender<ToEditor>,
    ) -> Result<Infallible, LiveError> {
        let say = |message| drop(editor.send(message));
        let mut downloads = Downloads::new(self, connection);
        let mut in_step = false;
        say(self.ask_to_follow());
        loop {
            match reader.receive(MAX_MESSAGE_BYTES).await? {
                ToPlayer::Snapshot { title, snapshot } => {
                    let taken = self.update(|session| {
                        session.take_snapshot(title, snapshot).map(|()| session.connect(editor.clone()))
                    });
                    taken.map_err(|_| LinkError::Malformed)?;
                    in_step = true;
                    downloads.start_missing();
                }
                // These were on their way before the editor heard that a snapshot is needed.
                ToPlayer::Patch(_) if !in_step => {}
                ToPlayer::Patch(patch) => {
                    in_step = self.update(|session| session.take_patch(&patch)).is_ok();
                    if !in_step {
                        say(self.ask_to_follow());
                    } else if patch.edits.iter().any(|edit| matches!(edit, Edit::Asset { .. })) {
                        downloads.start_missing();
                    }
                }
                ToPlayer::Preview(nudges) => self.update(|session| session.take_preview(&nudges)),
                ToPlayer::Template { file, snapshot } => self.update(|session| session.take_template(file, snapshot)),
                ToPlayer::Scene(answer) => {
                    self.update(|session| session.take_scene(answer)).map_err(|_| LinkError::Malformed)?;
                    downloads.start_missing();
                }
                ToPlayer::Query { number, path } => {
                    say(ToEditor::Answer { number, report: self.session().query(path.as_deref()) });
                }
                ToPlayer::Control { number, control } => {
                    say(ToEditor::Answer { number, report: self.update(|session| session.control(control)) });
                }
                ToPlayer::Refused(reason) => return Err(LiveError::Refused(reason)),
            }
        }
    }

    /// For the scene that the game is in now.
    fn ask_to_follow(&self) -> ToEditor {
        let following = self.0.options.following.clone();
        let scene = self.session().scene().map(str::to_owned).or(following.scene);
        ToEditor::Follow(Following { scene, ..following })
    }

    pub(crate) fn update<T>(&self, edit: impl FnOnce(&mut Session) -> T) -> T {
        let outcome = edit(&mut self.session());
        self.0.changed.send_replace(());
        outcome
    }
}
