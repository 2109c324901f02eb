//! Opening a connection: each end greets the other, and shows that it belongs to the project.

use std::{fmt::Display, io, time::Duration};

use iroh::endpoint::{Connection, ConnectionError, Incoming};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use tokio::time::timeout;

use crate::{Address, DeviceId, FrameReader, FrameWriter, Greeting, Member, Socket};

/// The version of everything that is said on a link. It comes first, so that any two versions can tell each other.
pub(crate) const WIRE_VERSION: u32 = 3;
const MAX_GREETING_BYTES: usize = 64 << 10;
const GREETING_TIMEOUT: Duration = Duration::from_secs(20);

/// What a link is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    /// Two copies of a project exchange history and originals.
    Sync,
    /// A player follows an editor.
    Live,
    /// A guest plays in a room.
    Room,
}

impl Protocol {
    pub(crate) fn alpn(self) -> &'static [u8] {
        match self {
            Self::Sync => b"weft/sync",
            Self::Live => b"weft/live",
            Self::Room => b"weft/room",
        }
    }
}

/// Why one end turned the other away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Denial {
    #[error("you are not a member of this project; ask an owner for an invite")]
    NotInvited,
    #[error("that peer has another project open")]
    OtherProject,
    #[error("a player's invite lets you run the game, not copy the project; ask for an editor's or a viewer's")]
    PlayersOnlyPlay,
    #[error("that peer cannot save anything just now")]
    Unavailable,
    #[error("an owner has removed you from this project; ask for a new invite")]
    Removed,
    #[error("the invite has expired; ask for a new one")]
    InviteExpired,
    #[error("the invite was for one person, and someone has used it; ask for a new one")]
    InviteUsed,
    #[error("the invite was withdrawn; ask for a new one")]
    InviteWithdrawn,
    #[error("the ticket is not this room's; ask its host for the present one")]
    OtherRoom,
}

#[derive(Debug, thiserror::Error)]
pub enum LinkError {
    #[error("cannot open a network port: {0}")]
    Bind(String),
    #[error("the peer did not answer")]
    Unreachable,
    /// The other end turned this one away.
    #[error("{state}: {0}", state = if matches!(.0, Denial::InviteExpired) { "invite expired" } else { "access denied" })]
    Denied(#[from] Denial),
    /// This end turned the other away.
    #[error("the peer may not connect, and was told: {0}")]
    Unwelcome(Denial),
    #[error(
        "version too old: the peer speaks version {0} of Weft's protocol and this is version {WIRE_VERSION}; update the older one"
    )]
    Version(u32),
    #[error("the link was lost: {0}")]
    Lost(String),
    #[error("a message on the link is too large: it may take at most {}", in_units(*.0))]
    Oversized(usize),
    #[error("the peer sent a message that cannot be read")]
    Malformed,
    #[error("the peer stopped in the middle of a message")]
    Stalled,
    #[error("the peer sent messages faster than any copy needs to")]
    Flood,
    #[error(transparent)]
    Disk(#[from] io::Error),
}

impl LinkError {
    pub(crate) fn lost(cause: impl Display) -> Self {
        Self::Lost(cause.to_string())
    }
}

fn in_units(bytes: usize) -> String {
    let whole = [(30, "GiB"), (20, "MiB"), (10, "KiB")].into_iter().find(|(shift, _)| bytes.trailing_zeros() >= *shift);
    whole.map_or_else(|| format!("{bytes} bytes"), |(shift, unit)| format!("{} {unit}", bytes >> shift))
}

/// A connection to a member.
pub struct Link {
    pub protocol: Protocol,
    pub member: Member,
    pub connection: Connection,
    pub writer: FrameWriter,
    pub reader: FrameReader,
}

impl Link {
    /// Connects to `address` and greets it. `admit` judges the answer.
    pub async fn dial(
        socket: &Socket,
        address: Address,
        protocol: Protocol,
        greeting: &Greeting,
        admit: impl FnOnce(Greeting, DeviceId) -> Result<Member, Denial>,
    ) -> Result<Self, LinkError> {
        let connection = socket.connect(address, protocol).await?;
        within_time(async {
            let (mut writer, mut reader) = FrameWriter::open(&connection).await?;
            writer.send(&(WIRE_VERSION, greeting)).await?;
            let answer: Result<Greeting, Denial> = receive_versioned(&mut reader).await?;
            let member = admit(answer?, connection.remote_id()).map_err(LinkError::Unwelcome)?;
            Ok(Self { protocol, member, connection, writer, reader })
        })
        .await
    }

    /// Answers a caller. `admit` judges their greeting, and gives the one to send back.
    pub async fn accept(
        incoming: Incoming,
        admit: impl FnOnce(Protocol, Greeting, DeviceId) -> Result<(Member, Greeting), Denial>,
    ) -> Result<Self, LinkError> {
        within_time(async {
            let connection = incoming.await.map_err(LinkError::lost)?;
            let protocol = if connection.alpn() == Protocol::Live.alpn() { Protocol::Live } else { Protocol::Sync };
            let (mut writer, mut reader) = FrameWriter::accept(&connection).await?;
            let greeting = receive_versioned(&mut reader).await;
            match greeting
                .and_then(|greeting| admit(protocol, greeting, connection.remote_id()).map_err(LinkError::Unwelcome))
            {
                Ok((member, answer)) => {
                    writer.send(&(WIRE_VERSION, Ok::<_, Denial>(answer))).await?;
                    Ok(Self { protocol, member, connection, writer, reader })
                }
                Err(error) => {
                    let denial = if let LinkError::Unwelcome(denial) = error { denial } else { Denial::NotInvited };
                    writer.send(&(WIRE_VERSION, Err::<Greeting, _>(denial))).await?;
                    writer.finish().await;
                    Err(error)
                }
            }
        })
        .await
    }
}

/// The reason that the other end gave for closing a connection, if it had a complaint.
pub fn complaint(connection: &Connection) -> Option<String> {
    match connection.close_reason()? {
        ConnectionError::ApplicationClosed(close) if !close.reason.is_empty() => {
            Some(String::from_utf8_lossy(&close.reason).into_owned())
        }
        _ => None,
    }
}

pub(crate) async fn within_time<T>(greeting: impl Future<Output = Result<T, LinkError>>) -> Result<T, LinkError> {
    timeout(GREETING_TIMEOUT, greeting).await.unwrap_or(Err(LinkError::Unreachable))
}

pub(crate) async fn receive_versioned<T: DeserializeOwned>(reader: &mut FrameReader) -> Result<T, LinkError> {
    let bytes = reader.receive_bytes(MAX_GREETING_BYTES).await?;
    match postcard::take_from_bytes(&bytes).map_err(|_| LinkError::Malformed)? {
        (WIRE_VERSION, rest) => postcard::from_bytes(rest).map_err(|_| LinkError::Malformed),
        (other, _) => Err(LinkError::Version(other)),
    }
}
