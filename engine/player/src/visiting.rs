//! A guest's link to a room.

use std::{convert::Infallible, sync::Arc, time::Duration};

use parking_lot::{Mutex, MutexGuard};
use tokio::{sync::Notify, task::JoinSet, time::sleep};
use weft_link::{FrameWriter, LinkError, RoomGuest, Streams};
use weft_room::{MAIN_CHANNEL, MAX_FROM_HOST, Visitor};

use crate::LiveError;

const RETRY: Duration = Duration::from_millis(250);

/// Clones share it.
#[derive(Clone)]
pub struct Visit(Arc<Shared>);

struct Shared {
    guest: RoomGuest,
    visitor: Mutex<Visitor>,
    has_outgoing: Notify,
}

impl Visit {
    pub fn new(guest: RoomGuest, visitor: Visitor) -> Self {
        Self(Arc::new(Shared { guest, visitor: Mutex::new(visitor), has_outgoing: Notify::new() }))
    }

    /// Call [`Self::flush`] after anything that gives it something to say.
    pub fn visitor(&self) -> MutexGuard<'_, Visitor> {
        self.0.visitor.lock()
    }

    pub fn flush(&self) {
        self.0.has_outgoing.notify_one();
    }

    /// Stays in the room through any number of lost links. Returns if it is turned away, or if the host never answers.
    pub async fn run(&self) -> LiveError {
        loop {
            let Err(error) = self.stay().await;
            self.visitor().disconnect();
            match error {
                LiveError::Link(LinkError::Unreachable) if self.visitor().title().is_none() => {
                    return LiveError::Refused("the room did not answer; ask its host whether it is open".to_owned());
                }
                LiveError::Link(LinkError::Denied(_) | LinkError::Version(_) | LinkError::Oversized(_))
                | LiveError::Refused(_) => return error,
                LiveError::Link(_) => sleep(RETRY).await,
            }
        }
    }

    pub async fn close(&self) {
        self.0.guest.close().await;
    }

    async fn stay(&self) -> Result<Infallible, LiveError> {
        let Streams { connection, mut writer, mut reader } = self.0.guest.dial().await?;
        self.visitor().connect();
        let listen = async {
            loop {
                let message = reader.receive_bytes(MAX_FROM_HOST).await?;
                self.hear(MAIN_CHANNEL, &message)?;
            }
        };
        let speak = async {
            let mut downloads = JoinSet::new();
            loop {
                while let Some((channel, message)) = self.take_outgoing() {
                    let connection = connection.clone();
                    match channel {
                        // If it fails, the other half says why.
                        MAIN_CHANNEL => drop(writer.forward(&message).await),
                        _ => drop(downloads.spawn(async move {
                            (channel, FrameWriter::ask(&connection, &message, MAX_FROM_HOST).await)
                        })),
                    }
                }
                tokio::select! {
                    () = self.0.has_outgoing.notified() => {}
                    Some(Ok((channel, answer))) = downloads.join_next() => self.hear(channel, &answer?)?,
                }
            }
        };
        tokio::select! { biased; ended = listen => ended, ended = speak => ended }
    }

    fn take_outgoing(&self) -> Option<(u32, Vec<u8>)> {
        self.visitor().take_outgoing()
    }

    fn hear(&self, channel: u32, message: &[u8]) -> Result<(), LiveError> {
        self.visitor().hear(channel, message).map(|()| self.flush()).map_err(LiveError::Refused)
    }
}
