//! A peer that writes its own bytes on real links.

use iroh::endpoint::{Connection, RecvStream, SendStream};
use tokio::runtime::Runtime;
use weft_doc::{ActorId, Attachment, Author, Branch, Draft, History, Origin, Value, WorkspaceId, Write};
use weft_link::{Denial, FrameWriter, Greeting, Identity, Network, ProjectId, Protocol, Role, Roster, Socket, Ticket};
use weft_net::Message;

const VERSION: u32 = 3;
const MAIN: Branch = Branch::content(WorkspaceId::MAIN);

pub(super) struct Rogue {
    pub(super) identity: Identity,
    socket: Socket,
    runtime: Runtime,
}

/// Both ways of one stream.
pub(super) struct Line<'a> {
    runtime: &'a Runtime,
    connection: Connection,
    send: SendStream,
    receive: RecvStream,
}

impl Rogue {
    pub(super) fn new() -> Self {
        let (runtime, identity) = (Runtime::new().unwrap(), Identity::generate());
        let protocols = [Protocol::Sync, Protocol::Live];
        let socket =
            runtime.block_on(Socket::bind(Network::Loopback, identity.device_key(b""), 0, &protocols)).unwrap();
        Self { identity, socket, runtime }
    }

    /// Calls the inviter, and shows the ticket if it `is_shown`.
    pub(super) fn call(&self, ticket: &Ticket, is_shown: bool) -> Result<Line<'_>, Denial> {
        self.call_for(b"weft/sync", ticket, is_shown)
    }

    pub(super) fn call_as_player(&self, ticket: &Ticket) -> Line<'_> {
        self.call_for(b"weft/live", ticket, true).unwrap()
    }

    fn call_for(&self, protocol: &[u8], ticket: &Ticket, is_shown: bool) -> Result<Line<'_>, Denial> {
        let endpoint = self.socket.endpoint();
        let connection = self.runtime.block_on(endpoint.connect(ticket.peers()[0].clone(), protocol)).unwrap();
        let (send, receive) = self.runtime.block_on(connection.open_bi()).unwrap();
        let mut line = Line { runtime: &self.runtime, connection, send, receive };
        let greeting =
            Roster::new(ticket.project()).greeting(&self.identity, endpoint.id(), is_shown.then_some(ticket));
        line.write(&FrameWriter::encode(&(VERSION, greeting)).unwrap());
        let (_, answer): (u32, Result<Greeting, Denial>) = postcard::from_bytes(&line.frame()).unwrap();
        answer.map(|_| line)
    }

    /// An invite to a project of its own, whose callers hear only that it speaks a later version.
    pub(super) fn invite_from_the_future(&self, role: Role) -> Ticket {
        let endpoint = self.socket.endpoint().clone();
        let ticket = Roster::found(&self.identity, [0; 16]).invite(&self.identity, endpoint.addr(), role.into(), 0);
        self.runtime.spawn(async move {
            while let Some(incoming) = endpoint.accept().await {
                let Ok(connection) = incoming.await else { continue };
                let Ok((mut writer, _reader)) = FrameWriter::accept(&connection).await else { continue };
                let _ = writer.send(&(VERSION + 1)).await;
                writer.finish().await;
            }
        });
        ticket.unwrap()
    }

    /// Lets in a player, whom `start` starts with an invite to a project of its own.
    pub(super) fn receive_player<T>(&self, start: impl FnOnce(&Ticket) -> T) -> (T, Line<'_>) {
        let (endpoint, mut roster) = (self.socket.endpoint(), Roster::found(&self.identity, [0; 16]));
        let player = start(&roster.invite(&self.identity, endpoint.addr(), Role::Player.into(), 0).unwrap());
        let connection = self.runtime.block_on(async { endpoint.accept().await.unwrap().await }).unwrap();
        let (send, receive) = self.runtime.block_on(connection.accept_bi()).unwrap();
        let mut line = Line { runtime: &self.runtime, connection, send, receive };
        let answer = Ok::<_, Denial>(roster.greeting(&self.identity, endpoint.id(), None));
        line.write(&FrameWriter::encode(&(VERSION, answer)).unwrap());
        (player, line)
    }

    /// A change by `author` that follows nothing but the start.
    pub(super) fn draft(author: &Identity, key: &str, value: Value) -> Draft {
        let origin = Origin { author: Author(author.id().0), branch: MAIN };
        let mut draft = History::default().draft(ActorId::new(&origin, 1, 1), &[]);
        draft.writes.push(Write { key: key.into(), value, replaces: Default::default() });
        draft
    }

    /// `draft` as a record in the name of `author`, signed by this rogue.
    pub(super) fn record(&self, project: ProjectId, author: &Identity, draft: Draft) -> Vec<u8> {
        let (origin, change) = (Origin { author: Author(author.id().0), branch: MAIN }, draft.seal().unwrap());
        let signature = self.identity.sign("weft heads v1", &(project, MAIN, change.hash()));
        postcard::to_stdvec(&(1_u8, origin, signature, change.bytes())).unwrap()
    }

    pub(super) fn record_naming(&self, project: ProjectId, contents: &[u8]) -> Vec<u8> {
        let file = Attachment { path: "Large.bin".into(), hash: blake3::hash(contents), size: contents.len() as u64 };
        self.record(project, &self.identity, Self::draft(&self.identity, "large//files", Attachment::encode(&[file])))
    }
}

impl Line<'_> {
    /// Returns whether the link took it.
    pub(super) fn write(&mut self, bytes: &[u8]) -> bool {
        self.runtime.block_on(self.send.write_all(bytes)).is_ok()
    }

    pub(super) fn say(&mut self, message: &Message) -> bool {
        self.write(&FrameWriter::encode(message).unwrap())
    }

    pub(super) fn deliver(&mut self, record: Vec<u8>) {
        self.say(&Message::Changes(vec![record.into()]));
    }

    pub(super) fn frame(&mut self) -> Vec<u8> {
        let mut length = [0; 4];
        self.runtime.block_on(self.receive.read_exact(&mut length)).unwrap();
        let mut bytes = vec![0; u32::from_le_bytes(length) as usize];
        self.runtime.block_on(self.receive.read_exact(&mut bytes)).unwrap();
        bytes
    }

    /// Waits to be asked for a file, and sends its outline. Also returns how much of it the other end has.
    pub(super) fn offer(&self, outline: weft_store::Outline) -> (Self, usize) {
        let (send, receive) = self.runtime.block_on(self.connection.accept_bi()).unwrap();
        let mut line = Line { runtime: self.runtime, connection: self.connection.clone(), send, receive };
        line.frame();
        line.write(&FrameWriter::encode(&Some(outline)).unwrap());
        let offset = postcard::from_bytes(&line.frame()).unwrap();
        (line, offset)
    }

    /// Waits until the other end closes the link, and returns its reason.
    pub(super) fn closed(&self) -> String {
        self.runtime.block_on(self.connection.closed()).to_string()
    }
}
