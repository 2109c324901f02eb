//! The player's end of the live link.

use std::{sync::Arc, time::Duration};

use parking_lot::{Mutex, MutexGuard};
use tokio::{
    sync::watch,
    time::{sleep, timeout},
};
use weft_format::{
    Edit,
    live::{Following, MAX_MESSAGE_BYTES, ToEditor, ToPlayer},
};
use weft_link::{Denial, Endpoint, Identity, Link, LinkError, Network, Protocol, Roster, Ticket};

use crate::{Game, downloads::Downloads};

const RETRY: Duration = Duration::from_millis(250);

pub struct LiveOptions {
    pub ticket: Ticket,
    pub identity: Identity,
    pub network: Network,
    pub following: Following,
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
    endpoint: Endpoint,
    game: Mutex<Game>,
    changed: watch::Sender<()>,
}

impl Live {
    pub async fn bind(options: LiveOptions) -> Result<Self, LiveError> {
        // Each run is a device of its own, so one person can run several players.
        let endpoint = options.network.bind(Identity::generate().device_key(&[]), 0, &[]).await?;
        let (game, changed) = (Mutex::new(Game::new()), watch::Sender::new(()));
        Ok(Self(Arc::new(Shared { options, endpoint, game, changed })))
    }

    pub fn game(&self) -> MutexGuard<'_, Game> {
        self.0.game.lock()
    }

    /// Marked whenever the game has changed.
    pub fn subscribe(&self) -> watch::Receiver<()> {
        self.0.changed.subscribe()
    }

    /// Follows the editor, through any number of lost links. Returns only if it is turned away.
    pub async fn run(&self) -> LiveError {
        loop {
            let Err(error) = self.follow().await;
            self.update(|game| game.connected = false);
            match error {
                LiveError::Link(LinkError::Denied(Denial::Unavailable)) => {}
                LiveError::Link(LinkError::Denied(_) | LinkError::Version(_)) | LiveError::Refused(_) => return error,
                LiveError::Link(error) => tracing::debug!("no link to the editor: {error}"),
            }
            sleep(RETRY).await;
        }
    }

    /// Tells the editor at once that this player has gone.
    pub async fn close(&self) {
        let _ = timeout(Duration::from_millis(500), self.0.endpoint.close()).await;
    }

    async fn follow(&self) -> Result<std::convert::Infallible, LiveError> {
        let Shared { options: LiveOptions { ticket, identity, network, following }, endpoint, .. } = &*self.0;
        let editor = ticket.peers().first().ok_or_else(|| LiveError::Refused("the invite names no editor".into()))?;
        let mut roster = Roster::new(ticket.project());
        let greeting = roster.greeting(identity, endpoint.id(), Some(ticket));
        let admit = |greeting, device| roster.admit(greeting, device);
        let mut link = Link::dial((endpoint, *network), editor.clone(), Protocol::Live, &greeting, admit).await?;

        let mut downloads = Downloads::new(self, &link.connection);
        let mut in_step = false;
        link.writer.send(&ToEditor::Follow(following.clone())).await?;
        loop {
            let (outcome, assets_changed) = match link.reader.receive(MAX_MESSAGE_BYTES).await? {
                ToPlayer::Snapshot { title, snapshot } => {
                    let loaded = self.update(|game| {
                        (game.title, game.connected) = (Some(title), true);
                        game.world.load(snapshot).map(|()| game.follow_assets())
                    });
                    loaded.map_err(|_| LinkError::Malformed)?;
                    (Ok(()), true)
                }
                // These were on their way before the editor heard that a snapshot is needed.
                ToPlayer::Patch(_) if !in_step => continue,
                ToPlayer::Patch(patch) => {
                    let assets_changed = patch.edits.iter().any(|edit| matches!(edit, Edit::Asset { .. }));
                    let patched = self.update(|game| {
                        let patched = game.world.patch(&patch);
                        if assets_changed {
                            game.follow_assets();
                        }
                        patched
                    });
                    (patched, assets_changed)
                }
                ToPlayer::Query { number, path } => {
                    let report = self.game().report(path.as_deref());
                    link.writer.send(&ToEditor::Answer { number, report }).await?;
                    continue;
                }
                ToPlayer::Refused(reason) => return Err(LiveError::Refused(reason)),
            };
            in_step = outcome.is_ok();
            if !in_step {
                link.writer.send(&ToEditor::Follow(following.clone())).await?;
            } else if assets_changed {
                downloads.start_missing();
            }
        }
    }

    pub(crate) fn update<T>(&self, edit: impl FnOnce(&mut Game) -> T) -> T {
        let outcome = edit(&mut self.game());
        self.0.changed.send_replace(());
        outcome
    }
}
