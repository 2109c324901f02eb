//! Carrying a room's messages between its host and its guests' links.

use std::{collections::BTreeMap, sync::Arc};

use tokio::{
    runtime::Handle,
    sync::{Semaphore, mpsc, watch},
    task::JoinSet,
};
use weft_link::{Connection, FrameWriter, LinkError, Lobby, PersonId, Streams};
use weft_room::{Content, GuestId, Host, MAX_FROM_GUEST, Parcel};

/// Guests and callers together.
const MOST_LINKS: usize = 128;
const MOST_UNREAD: usize = 4096;
/// Half a minute of news. A guest who is further behind is let go.
const MOST_UNSENT: usize = 600;
const MOST_DOWNLOADS: usize = 8;

/// The links of one room. The [`Host`] stays on its user's thread.
pub struct Doors {
    lobby: Arc<Lobby>,
    events: mpsc::Receiver<(GuestId, Event)>,
    guests: BTreeMap<GuestId, mpsc::Sender<Vec<u8>>>,
    content: watch::Sender<Content>,
    _listening: JoinSet<()>,
}

enum Event {
    Came(PersonId, mpsc::Sender<Vec<u8>>),
    Said(Vec<u8>),
    Left,
}

type Teller = mpsc::Sender<(GuestId, Event)>;

impl Doors {
    pub fn open(lobby: Lobby, host: &Host, runtime: &Handle) -> Self {
        let (lobby, content, (teller, events)) =
            (Arc::new(lobby), watch::Sender::new(host.room().content().clone()), mpsc::channel(MOST_UNREAD));
        let mut listening = JoinSet::new();
        listening.spawn_on(listen(lobby.clone(), teller, content.subscribe()), runtime);
        Self { lobby, events, guests: BTreeMap::new(), content, _listening: listening }
    }

    pub fn lobby(&self) -> &Lobby {
        &self.lobby
    }

    /// Tells the host what has come, and sends what it has to say. Call it before and after each [`Host::advance`].
    pub fn exchange(&mut self, host: &mut Host) {
        for (guest, event) in std::iter::from_fn(|| self.events.try_recv().ok()).take(MOST_UNREAD) {
            match event {
                Event::Came(person, link) => {
                    self.guests.insert(guest, link);
                    host.greet(guest, person.0);
                }
                Event::Said(message) => host.hear(guest, &message),
                Event::Left => {
                    self.guests.remove(&guest);
                    host.part(guest);
                }
            }
        }
        self.content.send_replace(host.room().content().clone());
        for Parcel { guest, bytes, is_last } in host.take_outgoing() {
            if self.guests.get(&guest).is_none_or(|link| link.try_send(bytes).is_err()) || is_last {
                self.guests.remove(&guest);
                host.part(guest);
            }
        }
    }
}

async fn listen(lobby: Arc<Lobby>, teller: Teller, content: watch::Receiver<Content>) {
    let (mut links, mut guests) = (JoinSet::new(), 0..);
    while let Some((caller, guest)) = lobby.next().await.zip(guests.next()) {
        while links.try_join_next().is_some() {}
        let (teller, content) = (teller.clone(), content.clone());
        let serve = async move {
            let outcome = async { serve(guest, caller.await?, &teller, content).await }.await;
            outcome.unwrap_or_else(|error| match error {
                LinkError::Oversized(_) => tracing::warn!("a guest was cut off: {error}"),
                _ => tracing::debug!("a guest's link has ended: {error}"),
            });
            let _ = teller.send((guest, Event::Left)).await;
        };
        if links.len() < MOST_LINKS {
            links.spawn(serve);
        }
    }
}

async fn serve(
    guest: GuestId,
    (person, streams): (PersonId, Streams),
    teller: &Teller,
    content: watch::Receiver<Content>,
) -> Result<(), LinkError> {
    let (Streams { connection, mut writer, mut reader }, (link, mut unsent)) = (streams, mpsc::channel(MOST_UNSENT));
    let _ = teller.send((guest, Event::Came(person, link))).await;
    let hear = async {
        while teller.send((guest, Event::Said(reader.receive_bytes(MAX_FROM_GUEST).await?))).await.is_ok() {}
        Ok(())
    };
    let speak = async {
        while let Some(message) = unsent.recv().await {
            writer.forward(&message).await?;
        }
        let _ = tokio::time::timeout(std::time::Duration::from_secs(2), writer.finish()).await;
        Ok(())
    };
    tokio::select! { ended = hear => ended, ended = speak => ended, () = serve_blobs(&connection, content) => Ok(()) }
}

async fn serve_blobs(connection: &Connection, content: watch::Receiver<Content>) {
    let (mut downloads, turns) = (JoinSet::new(), Arc::new(Semaphore::new(MOST_DOWNLOADS)));
    while let Ok(turn) = turns.clone().acquire_owned().await
        && let Ok((mut writer, mut reader)) = FrameWriter::accept(connection).await
    {
        while downloads.try_join_next().is_some() {}
        let content = content.borrow().clone();
        downloads.spawn(async move {
            let file = reader.receive_bytes(64).await?;
            writer.forward(content.asset(&String::from_utf8_lossy(&file)).unwrap_or_default()).await?;
            writer.finish().await;
            drop(turn);
            Ok::<_, LinkError>(())
        });
    }
}
