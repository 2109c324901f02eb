//! Opening a connection: each end greets the other, and shows that it belongs to the project.

use std::{fmt::Display, io, time::Duration};

use iroh::{
    Endpoint,
    endpoint::{Connection, ConnectionError, Incoming},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use tokio::time::timeout;

use crate::{Address, DeviceId, FrameReader, FrameWriter, Member, Network, ProjectId, Statement};

/// The version of everything that is said on a link. It comes first, so that any two versions can tell each other.
const WIRE_VERSION: u32 = 2;
const MAX_GREETING_BYTES: usize = 16 << 10;
const GREETING_TIMEOUT: Duration = Duration::from_secs(20);

/// What a link is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    /// Two copies of a project exchange history and originals.
    Sync,
    /// A player follows an editor.
    Live,
}

impl Protocol {
    pub(crate) fn alpn(self) -> &'static [u8] {
        match self {
            Self::Sync => b"weft/sync",
            Self::Live => b"weft/live",
        }
    }
}

/// Why one end turned the other away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Denial {
    #[error("you are not a member of this project, or this peer has not heard of your invite; ask for a new one")]
    NotInvited,
    #[error("that peer has another project open")]
    OtherProject,
    #[error("a player's invite lets you run the game, not copy the project; ask for an editor's or a viewer's")]
    PlayersOnlyPlay,
    #[error("that peer cannot save anything just now")]
    Unavailable,
}

#[derive(Debug, thiserror::Error)]
pub enum LinkError {
    #[error("cannot open a network port: {0}")]
    Bind(String),
    #[error("the peer did not answer")]
    Unreachable,
    #[error("access denied: {0}")]
    Denied(#[from] Denial),
    #[error("the peer speaks version {0} of Weft's protocol and this is version {WIRE_VERSION}; update the older one")]
    Version(u32),
    #[error("the link was lost: {0}")]
    Lost(String),
    #[error("the peer sent a message that is too large")]
    Oversized,
    #[error("the peer sent a message that cannot be read")]
    Malformed,
    #[error(transparent)]
    Disk(#[from] io::Error),
}

impl LinkError {
    pub(crate) fn lost(cause: impl Display) -> Self {
        Self::Lost(cause.to_string())
    }
}

/// Made by [`Roster::greeting`](crate::Roster::greeting), judged by [`Roster::admit`](crate::Roster::admit).
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Greeting {
    pub(crate) project: ProjectId,
    pub(crate) device: Statement,
    pub(crate) proof: Vec<Statement>,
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
        (endpoint, network): (&Endpoint, Network),
        address: Address,
        protocol: Protocol,
        greeting: &Greeting,
        admit: impl FnOnce(Greeting, DeviceId) -> Result<Member, Denial>,
    ) -> Result<Self, LinkError> {
        let connecting = timeout(network.patience(), endpoint.connect(network.restrict(address), protocol.alpn()));
        let connection = connecting.await.ok().and_then(Result::ok).ok_or(LinkError::Unreachable)?;
        within_time(async {
            let (mut writer, mut reader) = FrameWriter::open(&connection).await?;
            writer.send(&(WIRE_VERSION, greeting)).await?;
            let answer: Result<Greeting, Denial> = receive_versioned(&mut reader).await?;
            let member = admit(answer?, connection.remote_id())?;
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
            match greeting.and_then(|greeting| Ok(admit(protocol, greeting, connection.remote_id())?)) {
                Ok((member, answer)) => {
                    writer.send(&(WIRE_VERSION, Ok::<_, Denial>(answer))).await?;
                    Ok(Self { protocol, member, connection, writer, reader })
                }
                Err(error) => {
                    let denial = if let LinkError::Denied(denial) = error { denial } else { Denial::NotInvited };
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

async fn within_time(greeting: impl Future<Output = Result<Link, LinkError>>) -> Result<Link, LinkError> {
    timeout(GREETING_TIMEOUT, greeting).await.unwrap_or(Err(LinkError::Unreachable))
}

async fn receive_versioned<T: DeserializeOwned>(reader: &mut FrameReader) -> Result<T, LinkError> {
    let bytes = reader.receive_bytes(MAX_GREETING_BYTES).await?;
    match postcard::take_from_bytes(&bytes).map_err(|_| LinkError::Malformed)? {
        (WIRE_VERSION, rest) => postcard::from_bytes(rest).map_err(|_| LinkError::Malformed),
        (other, _) => Err(LinkError::Version(other)),
    }
}
