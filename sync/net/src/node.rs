//! Keeps a link to every copy of the project that can be reached.

use std::{
    collections::BTreeMap,
    net::{Ipv4Addr, UdpSocket},
    pin::Pin,
    sync::Arc,
    time::Duration,
};

use blake3::Hash;
use parking_lot::Mutex;
use tokio::{sync::watch, task::JoinSet, time::timeout};
use weft_link::{
    Address, DeviceId, Identity, Link, LinkError, LinkState, Network, PersonId, Protocol, RelayUrl, Role, Socket,
    Ticket, unix_millis,
};

use crate::{
    PeerStatus, Replica, ReplicaError, SharedReplica,
    dialling::{accept, follow_roster},
    hub::Hub,
};

const CLOSING_TIME: Duration = Duration::from_secs(1);

pub type Waiting<'a> = Pin<Box<dyn Future<Output = ()> + Send + 'a>>;

/// What a node tells the program around it.
pub trait Observer: Send + Sync + 'static {
    /// May block, and holds up one link while it does.
    fn history_changed(&self) {}
    /// A member has connected to follow the project live. Dropping the link closes it.
    fn player_connected(&self, _link: Link) {}
    /// Answers a member's [`Node::inquire`], whatever their role. May block.
    fn inquire(&self, _person: PersonId, _question: &[u8]) -> Vec<u8> {
        Vec::new()
    }
    /// Awaited before a peer is told that its changes are stored, for a copy that also stores them elsewhere.
    fn secure_history(&self) -> Waiting<'_> {
        Box::pin(async {})
    }
    /// The same for a file that has arrived.
    fn secure_file(&self, _hash: Hash) -> Waiting<'_> {
        Box::pin(async {})
    }
}

impl Observer for () {}

pub struct NodeOptions {
    pub identity: Identity,
    /// Tells this copy from the person's other copies, and stays the same from run to run.
    pub copy: Vec<u8>,
    pub network: Network,
    /// The invite to join by, until the replica's roster has its holder.
    pub ticket: Option<Ticket>,
    /// The iroh relay that this copy runs for the team.
    pub relay: Option<RelayUrl>,
    /// The UDP port to try if this copy has never had one. Zero is any.
    pub first_port: u16,
}

impl NodeOptions {
    pub fn new(identity: Identity, copy: Vec<u8>, network: Network) -> Self {
        Self { identity, copy, network, ticket: None, relay: None, first_port: 0 }
    }

    /// Picks this copy's port and records it without going online, so that a copy of the folder which is made before
    /// that can still find this one.
    pub fn reserve_address(&self, replica: &mut Replica) -> Result<(), ReplicaError> {
        let Ok(socket) = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).and_then(|socket| socket.local_addr()) else {
            return Ok(());
        };
        let device = self.identity.device_key(&self.copy).public();
        replica.set_local_value(&port_name(device), &socket.port().to_le_bytes())?;
        let address = Address::new(device).with_ip_addr(socket);
        replica.update_roster(|roster| roster.set_address(&self.identity, address, None, unix_millis()))
    }
}

/// A copy of the folder has the same store, and must not take the original's port.
fn port_name(device: DeviceId) -> String {
    format!("port/{device}")
}

/// One copy's presence on the network. Its tasks end with it.
pub struct Node {
    hub: Arc<Hub>,
    tasks: Mutex<JoinSet<()>>,
}

impl Node {
    /// Binds a port, the last one if it is free, and starts dialling. Does not wait for any peer.
    pub async fn start(
        replica: SharedReplica,
        options: NodeOptions,
        observer: impl Observer,
    ) -> Result<Self, LinkError> {
        let key = options.identity.device_key(&options.copy);
        let port_name = port_name(key.public());
        let last_port = replica.lock().local_value(&port_name).ok().flatten();
        let last_port =
            last_port.and_then(|bytes| bytes.try_into().ok()).map_or(options.first_port, u16::from_le_bytes);
        let socket = Socket::bind(options.network, key, last_port, &[Protocol::Sync, Protocol::Live]).await?;
        if let Some(socket) = socket.endpoint().bound_sockets().iter().find(|socket| socket.is_ipv4())
            && let Err(error) = replica.lock().set_local_value(&port_name, &socket.port().to_le_bytes())
        {
            tracing::warn!("cannot remember the port: {error}");
        }

        let hub = Arc::new(Hub::new(replica, options, socket, observer));
        hub.with_replica(|replica| hub.announce(replica));
        let mut tasks = JoinSet::new();
        tasks.spawn(accept(hub.clone()));
        tasks.spawn(follow_roster(hub.clone()));
        Ok(Self { hub, tasks: Mutex::new(tasks) })
    }

    pub fn address(&self) -> Address {
        self.hub.socket.endpoint().addr()
    }

    pub fn statuses(&self) -> watch::Receiver<BTreeMap<DeviceId, PeerStatus>> {
        self.hub.statuses.subscribe()
    }

    /// The statuses as of this moment: a change stored a moment ago has already made its peers not level.
    pub fn current_statuses(&self) -> BTreeMap<DeviceId, PeerStatus> {
        let replica = self.hub.replica.lock();
        for peer in self.hub.peers() {
            self.hub.report(&peer, &mut peer.session.lock(), &replica);
        }
        self.hub.statuses.borrow().clone()
    }

    /// How this copy stands with all the others together. One link outweighs any number of refusals.
    pub fn state(&self) -> LinkState {
        let (statuses, known) = (self.current_statuses(), self.hub.addresses());
        let linked = statuses.values().filter(|status| status.connected).map(PeerStatus::state).min();
        let called = known.keys().map(|device| statuses.get(device).map(PeerStatus::state).unwrap_or_default());
        linked.or(called.max()).unwrap_or(LinkState::Offline)
    }

    /// Puts a question to the program around a linked copy. One that takes none answers with nothing.
    pub async fn inquire(&self, device: DeviceId, question: &[u8]) -> Result<Vec<u8>, LinkError> {
        let peer = self.hub.peers().into_iter().rfind(|peer| peer.connection.remote_id() == device);
        peer.ok_or_else(|| LinkError::Lost("there is no link".to_owned()))?.inquire(question).await
    }

    pub fn knows_peers(&self) -> bool {
        !self.hub.addresses().is_empty()
    }

    /// Exchanges everything with each peer that answers, and returns those that did.
    ///
    /// `patience` bounds the wait for peers, not the exchange: it ends once every peer is level or has failed to
    /// answer, or else when the time is up and no link is still moving data.
    pub async fn sync(&self, patience: Duration) -> Vec<DeviceId> {
        self.run_round(patience, false).await
    }

    /// Like [`Node::sync`], but one level peer is enough, once no file is missing. Returns whether there was one.
    pub async fn sync_with_any(&self, patience: Duration) -> bool {
        !self.run_round(patience, true).await.is_empty()
    }

    async fn run_round(&self, patience: Duration, one_is_enough: bool) -> Vec<DeviceId> {
        let hub = &self.hub;
        hub.with_replica(|replica| hub.announce(replica));
        hub.round.send_modify(|round| *round += 1);
        let round = Some(hub.round());
        for peer in hub.peers() {
            hub.with_replica(|_| peer.session.lock().ping(hub.round()));
            peer.speak.notify_one();
        }

        let known = hub.addresses();
        // Someone who has only an invite must call this copy, which cannot call them.
        let expects_guests = hub.with_replica(|replica| {
            replica
                .roster()
                .invitations()
                .any(|it| it.terms.role > Role::Player && it.used_by.is_empty() && it.is_open(unix_millis()))
        });
        let settled = |statuses: &BTreeMap<DeviceId, PeerStatus>| {
            let done =
                |status: &PeerStatus| status.level_in >= round || (!status.connected && status.failed_in >= round);
            let all_done = known.keys().all(|device| statuses.get(device).is_some_and(done))
                && statuses.values().filter(|status| status.connected).all(done);
            let refused = |status: &PeerStatus| !status.connected && status.problem.is_some();
            let mut level = statuses.values().filter(|status| status.level_in >= round).peekable();
            let reached = level.peek().is_some();
            (one_is_enough && level.any(|status| status.nothing_missing))
                || (all_done && (reached || (known.is_empty() && !expects_guests) || statuses.values().any(refused)))
        };
        let mut statuses = self.statuses();
        let mut traffic = hub.traffic();
        while timeout(patience, statuses.wait_for(settled)).await.is_err() {
            // Keep-alives alone stay far below this.
            if hub.traffic() < traffic + (64 << 10) {
                break;
            }
            traffic = hub.traffic();
        }
        let statuses = statuses.borrow();
        statuses.iter().filter(|(_, status)| status.level_in >= round).map(|(&device, _)| device).collect()
    }

    /// Lets each link say what it still has to, and then closes it.
    pub async fn close(&self) {
        self.hub.closing.send_replace(true);
        let mut statuses = self.statuses();
        let _ = timeout(CLOSING_TIME, statuses.wait_for(|all| all.values().all(|status| !status.connected))).await;
        let mut tasks = std::mem::take(&mut *self.tasks.lock());
        tasks.shutdown().await;
        // A dial that nobody answered would keep this waiting for seconds.
        let _ = timeout(CLOSING_TIME / 5, self.hub.socket.endpoint().close()).await;
    }
}
