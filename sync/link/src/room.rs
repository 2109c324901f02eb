//! Links to a room. Its ticket lets anyone in, whether or not they belong to the project.

use std::{fmt, str::FromStr, time::Duration};

use iroh::endpoint::Incoming;
use serde::{Deserialize, Serialize};
use tokio::time::timeout;

use crate::{
    Address, BadTicket, Connection, Denial, FrameReader, FrameWriter, Identity, Link, LinkError, Network, PersonId,
    Protocol, Signature, Socket,
    identity::short_digest,
    link::{WIRE_VERSION, receive_versioned, within_time},
    ticket::{read_text, write_text},
};

const PREFIX: &str = "weftroom";
const VOUCHING: &str = "weft room address v1";
const KNOCKING: &str = "weft room knock v1";
const FAREWELL_TIME: Duration = Duration::from_millis(500);

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoomTicket {
    address: Address,
    secret: [u8; 16],
    /// With their signature on the address, which a relay wants before it dials for a browser.
    host: (PersonId, Signature),
}

/// A connection, and its main stream.
pub struct Streams {
    pub connection: Connection,
    pub writer: FrameWriter,
    pub reader: FrameReader,
}

/// A host's side.
pub struct Lobby {
    socket: Socket,
    ticket: RoomTicket,
}

pub struct RoomGuest {
    socket: Socket,
    ticket: RoomTicket,
    identity: Identity,
}

#[derive(Serialize, Deserialize)]
struct Knock {
    secret: [u8; 16],
    person: PersonId,
    /// On the keys of the link's two ends.
    signature: Signature,
}

impl RoomTicket {
    /// Whether a text is meant as one, even if it is damaged.
    pub fn is_one(text: &str) -> bool {
        let start = text.trim_start_matches(|character: char| !character.is_ascii_alphanumeric()).get(..PREFIX.len());
        start.is_some_and(|start| start.eq_ignore_ascii_case(PREFIX))
    }

    /// `None` if the address is not the one that they gave.
    pub fn host(&self) -> Option<PersonId> {
        let (person, signature) = &self.host;
        person.signed(VOUCHING, &self.address, signature).then_some(*person)
    }
}

impl fmt::Display for RoomTicket {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_text(PREFIX, self, formatter)
    }
}

impl FromStr for RoomTicket {
    type Err = BadTicket;

    fn from_str(text: &str) -> Result<Self, BadTicket> {
        read_text(PREFIX, text)
    }
}

impl From<Link> for Streams {
    fn from(Link { connection, writer, reader, .. }: Link) -> Self {
        Self { connection, writer, reader }
    }
}

impl Lobby {
    /// The same person, `seed` and `port` give a room that earlier tickets lead to.
    pub async fn open(identity: &Identity, seed: &[u8], network: Network, port: u16) -> Result<Self, LinkError> {
        let key = identity.device_key(&[b"room", seed].concat());
        let secret = short_digest("weft room secret v1", &key.to_bytes());
        let socket = Socket::bind(network, key, port, &[Protocol::Room]).await?;
        if network == Network::Internet {
            let _ = timeout(network.patience(), socket.endpoint().online()).await;
        }
        let address = socket.endpoint().addr();
        let host = (identity.id(), identity.sign(VOUCHING, &address));
        Ok(Self { socket, ticket: RoomTicket { address, secret, host } })
    }

    pub fn ticket(&self) -> &RoomTicket {
        &self.ticket
    }

    pub fn port(&self) -> u16 {
        self.socket.endpoint().bound_sockets().iter().find(|it| it.is_ipv4()).map_or(0, |it| it.port())
    }

    /// Waits for the next caller. What it returns then greets them, and says who they are.
    pub async fn next(&self) -> Option<impl Future<Output = Result<(PersonId, Streams), LinkError>> + use<>> {
        Some(within_time(admit(self.socket.endpoint().accept().await?, self.ticket.clone())))
    }

    pub async fn close(&self) {
        let _ = timeout(FAREWELL_TIME, self.socket.endpoint().close()).await;
    }
}

async fn admit(incoming: Incoming, ticket: RoomTicket) -> Result<(PersonId, Streams), LinkError> {
    let connection = incoming.await.map_err(LinkError::lost)?;
    let (mut writer, mut reader) = FrameWriter::accept(&connection).await?;
    let knock = receive_versioned(&mut reader).await.and_then(|Knock { secret, person, signature }| {
        // Hashes compare in constant time.
        let is_known = blake3::hash(&secret) == blake3::hash(&ticket.secret);
        let is_theirs = person.signed(KNOCKING, &(ticket.address.id, connection.remote_id()), &signature);
        (is_known && is_theirs).then_some(person).ok_or(LinkError::Unwelcome(Denial::OtherRoom))
    });
    writer.send(&(WIRE_VERSION, knock.as_ref().map(drop).map_err(|_| Denial::OtherRoom))).await?;
    match knock {
        Ok(person) => Ok((person, Streams { connection, writer, reader })),
        Err(error) => {
            writer.finish().await;
            Err(error)
        }
    }
}

impl RoomGuest {
    pub async fn bind(ticket: RoomTicket, identity: Identity, network: Network) -> Result<Self, LinkError> {
        Ok(Self {
            socket: Socket::bind(network, Identity::generate().device_key(&[]), 0, &[]).await?,
            ticket,
            identity,
        })
    }

    pub async fn dial(&self) -> Result<Streams, LinkError> {
        let Self { socket, ticket: RoomTicket { address, secret, .. }, identity } = self;
        let connection = socket.connect(address.clone(), Protocol::Room).await?;
        let signature = identity.sign(KNOCKING, &(address.id, socket.endpoint().id()));
        within_time(async {
            let (mut writer, mut reader) = FrameWriter::open(&connection).await?;
            writer.send(&(WIRE_VERSION, Knock { secret: *secret, person: identity.id(), signature })).await?;
            receive_versioned::<Result<(), Denial>>(&mut reader).await??;
            Ok(Streams { connection, writer, reader })
        })
        .await
    }

    pub async fn close(&self) {
        let _ = timeout(FAREWELL_TIME, self.socket.endpoint().close()).await;
    }
}
