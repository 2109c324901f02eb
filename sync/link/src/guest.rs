//! A player's side of a live link. It keeps no roster, and knows the project only by its ticket.

use crate::{Identity, Link, LinkError, Network, Protocol, Roster, Socket, Ticket, unix_millis};

pub struct Guest {
    ticket: Ticket,
    identity: Identity,
    socket: Socket,
}

impl Guest {
    pub async fn bind(ticket: Ticket, identity: Identity, network: Network) -> Result<Self, LinkError> {
        // Each run is a device of its own, so one person can run several players.
        let socket = Socket::bind(network, Identity::generate().device_key(&[]), 0, &[]).await?;
        socket.use_relays(ticket.project(), ticket.relays().clone()).await;
        Ok(Self { ticket, identity, socket })
    }

    /// Calls the copy that made the ticket.
    pub async fn dial(&self) -> Result<Link, LinkError> {
        let Self { ticket, identity, socket } = self;
        let editor = ticket.peers().first().ok_or_else(|| LinkError::Lost("the invite names no editor".to_owned()))?;
        let mut roster = Roster::new(ticket.project());
        let greeting = roster.greeting(identity, socket.endpoint().id(), Some(ticket));
        let admit = |greeting, device| roster.admit(identity, greeting, device, unix_millis());
        Link::dial(socket, editor.clone(), Protocol::Live, &greeting, admit).await
    }

    /// Tells the editor at once that this player has gone.
    pub async fn close(&self) {
        let _ = tokio::time::timeout(std::time::Duration::from_millis(500), self.socket.endpoint().close()).await;
    }
}
