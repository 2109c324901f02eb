//! Keeps a link to every copy of the project that can be reached.

use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
    time::{Duration, SystemTime},
};

use blake3::Hash;
use parking_lot::Mutex;
use tokio::{
    sync::watch,
    task::{JoinSet, block_in_place},
    time::{sleep, timeout},
};
use weft_link::{
    Address, Denial, DeviceId, Endpoint, Greeting, Identity, Link, LinkError, Member, Network, PersonId, Protocol,
    Role, Ticket, Watcher,
};

use crate::{
    Replica, Session, SharedReplica,
    peer::{self, Peer, PeerError},
};

const FIRST_RETRY: Duration = Duration::from_millis(250);
const LAST_RETRY: Duration = Duration::from_secs(15);
const CLOSING_TIME: Duration = Duration::from_secs(1);

/// What a node tells the program around it.
pub trait Observer: Send + Sync + 'static {
    /// May block, and holds up one link while it does.
    fn history_changed(&self) {}
    /// A member has connected to follow the project live. Dropping the link closes it.
    fn player_connected(&self, _link: Link) {}
}

impl Observer for () {}

pub struct NodeOptions {
    pub identity: Identity,
    /// Tells this copy from the person's other copies, and stays the same from run to run.
    pub copy: Vec<u8>,
    pub network: Network,
    /// The invite to join by, until the replica's roster has its holder.
    pub ticket: Option<Ticket>,
}

/// What is known of another copy since this node started.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PeerStatus {
    pub person: Option<PersonId>,
    pub connected: bool,
    /// Both hold the same changes, and no file is left to move between them.
    pub level: bool,
    /// Why the last link was refused or cut, when that was not simply a lost connection.
    pub problem: Option<String>,
    /// The last round of [`Node::sync`] in which the peer was level.
    level_in: Option<u64>,
    /// This copy lacked no file when it last heard from the peer.
    nothing_missing: bool,
    /// The last round in which dialling it failed.
    failed_in: Option<u64>,
}

/// One copy's presence on the network. Its tasks end with it.
pub struct Node {
    hub: Arc<Hub>,
    tasks: Mutex<JoinSet<()>>,
}

/// What a node's tasks share.
pub(crate) struct Hub {
    pub(crate) replica: SharedReplica,
    pub(crate) observer: Box<dyn Observer>,
    pub(crate) closing: watch::Sender<bool>,
    options: NodeOptions,
    endpoint: Endpoint,
    links: Mutex<BTreeMap<DeviceId, Vec<Arc<Peer>>>>,
    statuses: watch::Sender<BTreeMap<DeviceId, PeerStatus>>,
    /// Rises with each call to [`Node::sync`], which also cuts short the wait before dialling again.
    round: watch::Sender<u64>,
    fetching: Mutex<HashSet<Hash>>,
}

impl Node {
    /// Binds a port, the last one if it is free, and starts dialling. Does not wait for any peer.
    pub async fn start(
        replica: SharedReplica,
        options: NodeOptions,
        observer: impl Observer,
    ) -> Result<Self, LinkError> {
        let key = options.identity.device_key(&options.copy);
        let port_name = format!("port/{}", key.public());
        let last_port = replica.lock().local_value(&port_name).ok().flatten();
        let last_port = last_port.and_then(|bytes| bytes.try_into().ok()).map_or(0, u16::from_le_bytes);
        let endpoint = options.network.bind(key, last_port, &[Protocol::Sync, Protocol::Live]).await?;
        if let Some(socket) = endpoint.bound_sockets().iter().find(|socket| socket.is_ipv4())
            && let Err(error) = replica.lock().set_local_value(&port_name, &socket.port().to_le_bytes())
        {
            tracing::warn!("cannot remember the port: {error}");
        }

        let hub = Arc::new(Hub {
            replica,
            observer: Box::new(observer),
            closing: watch::Sender::new(false),
            options,
            endpoint,
            links: Mutex::default(),
            statuses: watch::Sender::default(),
            round: watch::Sender::new(0),
            fetching: Mutex::default(),
        });
        hub.announce();
        let mut tasks = JoinSet::new();
        tasks.spawn(accept(hub.clone()));
        tasks.spawn(follow_roster(hub.clone()));
        Ok(Self { hub, tasks: Mutex::new(tasks) })
    }

    pub fn address(&self) -> Address {
        self.hub.endpoint.addr()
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
        hub.round.send_modify(|round| *round += 1);
        let round = Some(hub.round());
        for peer in hub.peers() {
            hub.with_replica(|_| peer.session.lock().ping(hub.round()));
            peer.speak.notify_one();
        }

        let known = hub.addresses();
        let settled = |statuses: &BTreeMap<DeviceId, PeerStatus>| {
            let done =
                |status: &PeerStatus| status.level_in >= round || (!status.connected && status.failed_in >= round);
            let all_done = known.keys().all(|device| statuses.contains_key(device)) && statuses.values().all(done);
            let refused = |status: &PeerStatus| !status.connected && status.problem.is_some();
            let mut level = statuses.values().filter(|status| status.level_in >= round).peekable();
            let reached = level.peek().is_some();
            (one_is_enough && level.any(|status| status.nothing_missing))
                || (all_done && (reached || statuses.values().all(refused)))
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
        let _ = timeout(CLOSING_TIME / 5, self.hub.endpoint.close()).await;
    }
}

impl Hub {
    /// Locks the replica without stalling other tasks while a large edit holds it.
    pub(crate) fn with_replica<T>(&self, action: impl FnOnce(&mut Replica) -> T) -> T {
        action(&mut self.replica.try_lock().unwrap_or_else(|| block_in_place(|| self.replica.lock())))
    }

    pub(crate) fn round(&self) -> u64 {
        *self.round.borrow()
    }

    /// Counts the link as open until the result is dropped.
    pub(crate) fn register(self: &Arc<Self>, peer: Arc<Peer>) -> impl Drop + use<> {
        let device = peer.connection.remote_id();
        let mut links = self.links.lock();
        links.entry(device).or_default().push(peer.clone());
        self.update(device, |status| (status.person, status.connected) = (Some(peer.member.id), true));
        drop(links);

        let hub = self.clone();
        Deferred(Some(move || {
            let mut links = hub.links.lock();
            let open = links.entry(device).or_default();
            open.retain(|other| !Arc::ptr_eq(other, &peer));
            if open.is_empty() {
                links.remove(&device);
                hub.update(device, |status| (status.connected, status.level) = (false, false));
            }
        }))
    }

    /// Publishes how a link stands.
    ///
    /// A device has two links when both ends dialled at once, or when it restarted before the old link timed out.
    /// The newest speaks for it. Once that is level, the end with the lower id closes the others.
    pub(crate) fn report(&self, peer: &Arc<Peer>, session: &mut Session, replica: &Replica) {
        let device = peer.connection.remote_id();
        let links = self.links.lock();
        let Some((newest, older)) = links.get(&device).and_then(|open| open.split_last()) else { return };
        if !Arc::ptr_eq(newest, peer) {
            return;
        }
        let level_in = session.level(replica);
        if level_in.is_some() && self.endpoint.id() < device {
            older.iter().for_each(|old| old.connection.close(0_u32.into(), b""));
        }
        self.update(device, |status| {
            status.level = level_in.is_some();
            status.level_in = status.level_in.max(level_in);
            status.nothing_missing = replica.missing_files() == 0;
            status.problem.take_if(|_| status.level);
        });
    }

    /// Keeps other links from fetching the same file until the result is dropped.
    pub(crate) fn claim_file(self: &Arc<Self>, hash: Hash) -> Option<impl Drop + use<>> {
        let hub = self.clone();
        self.fetching.lock().insert(hash).then(|| {
            Deferred(Some(move || {
                hub.fetching.lock().remove(&hash);
                hub.peers().iter().for_each(|peer| peer.fetch.notify_one());
            }))
        })
    }

    fn peers(&self) -> Vec<Arc<Peer>> {
        self.links.lock().values().flatten().cloned().collect()
    }

    fn traffic(&self) -> u64 {
        let stats = self.peers().into_iter().map(|peer| peer.connection.stats());
        stats.map(|stats| stats.udp_rx.bytes + stats.udp_tx.bytes).sum()
    }

    fn update(&self, device: DeviceId, edit: impl FnOnce(&mut PeerStatus)) {
        self.statuses.send_if_modified(|statuses| {
            let status = statuses.entry(device).or_default();
            let before = status.clone();
            edit(status);
            *status != before
        });
    }

    /// The other copies, from the ticket and then the roster.
    fn addresses(&self) -> BTreeMap<DeviceId, Address> {
        let invited = self.options.ticket.iter().flat_map(|ticket| ticket.peers()).cloned();
        let listed: Vec<Address> =
            self.with_replica(|replica| replica.roster().devices().map(|(_, address)| address.clone()).collect());
        let others = invited.chain(listed).filter(|address| address.id != self.endpoint.id());
        others.map(|address| (address.id, address)).collect()
    }

    /// Puts this copy's address in the roster, from where every peer learns it.
    fn announce(&self) {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64;
        let set = |replica: &mut Replica| {
            replica.update_roster(|roster| roster.set_address(&self.options.identity, self.endpoint.addr(), now))
        };
        if let Err(error) = self.with_replica(set) {
            tracing::warn!("cannot record this copy's address: {error}");
        }
    }

    fn greeting(&self) -> Greeting {
        let NodeOptions { identity, ticket, .. } = &self.options;
        self.with_replica(|replica| replica.roster().greeting(identity, self.endpoint.id(), ticket.as_ref()))
    }

    fn admit(&self, protocol: Protocol, greeting: Greeting, device: DeviceId) -> Result<Member, Denial> {
        let admitted = self.with_replica(|replica| replica.update_roster(|roster| roster.admit(greeting, device)));
        match admitted.map_err(|_| Denial::Unavailable)?? {
            Member { role: Role::Player, .. } if protocol == Protocol::Sync => Err(Denial::PlayersOnlyPlay),
            member => Ok(member),
        }
    }

    async fn run_link(self: &Arc<Self>, link: Link) {
        let device = link.connection.remote_id();
        match peer::run(self.clone(), link).await {
            Ok(()) | Err(PeerError::Link(LinkError::Lost(_))) => {}
            Err(error) => {
                tracing::warn!("closed the link to {}: {error}", device.fmt_short());
                self.update(device, |status| status.problem = Some(error.to_string()));
            }
        }
        // Any link that is left now speaks for the device.
        self.peers().iter().for_each(|peer| peer.speak.notify_one());
    }
}

async fn accept(hub: Arc<Hub>) {
    let mut callers = JoinSet::new();
    while let Some(incoming) = hub.endpoint.accept().await {
        while callers.try_join_next().is_some() {}
        let hub = hub.clone();
        callers.spawn(async move {
            let admit = |protocol, greeting, device| Ok((hub.admit(protocol, greeting, device)?, hub.greeting()));
            match Link::accept(incoming, admit).await {
                Ok(link) if link.protocol == Protocol::Live => hub.observer.player_connected(link),
                Ok(link) => hub.run_link(link).await,
                Err(LinkError::Lost(_) | LinkError::Unreachable) => {}
                Err(error) => tracing::warn!("turned a caller away: {error}"),
            }
        });
    }
}

/// Dials each copy as the roster learns of it, and keeps this copy's own entry true.
async fn follow_roster(hub: Arc<Hub>) {
    let mut dialers = JoinSet::new();
    let mut dialled = HashSet::new();
    let mut own_address = hub.endpoint.watch_addr();
    let mut roster = hub.with_replica(|replica| replica.subscribe_to_roster());
    loop {
        hub.announce();
        for device in hub.addresses().into_keys().filter(|&device| dialled.insert(device)) {
            dialers.spawn(keep_linked(hub.clone(), device));
        }
        tokio::select! {
            Ok(_) = own_address.updated() => {}
            Ok(()) = roster.changed() => {}
            else => return,
        }
    }
}

/// Both ends dial, so a copy that comes back at a new address is found as long as the other has kept its own.
async fn keep_linked(hub: Arc<Hub>, device: DeviceId) {
    let mut statuses = hub.statuses.subscribe();
    let mut rounds = hub.round.subscribe();
    let mut retry = FIRST_RETRY;
    while statuses.wait_for(|all| all.get(&device).is_none_or(|status| !status.connected)).await.is_ok()
        && !*hub.closing.borrow()
        && let Some(address) = hub.addresses().remove(&device)
    {
        rounds.mark_unchanged();
        let admit = |greeting, device| hub.admit(Protocol::Sync, greeting, device);
        let endpoint = (&hub.endpoint, hub.options.network);
        match Link::dial(endpoint, address, Protocol::Sync, &hub.greeting(), admit).await {
            Ok(link) => {
                hub.run_link(link).await;
                if hub.statuses.borrow().get(&device).is_some_and(|status| status.problem.is_none()) {
                    retry = FIRST_RETRY;
                }
            }
            Err(error) => hub.update(device, |status| {
                status.failed_in = Some(hub.round());
                if matches!(error, LinkError::Denied(_) | LinkError::Version(_)) {
                    status.problem = Some(error.to_string());
                }
            }),
        }
        tokio::select! {
            () = sleep(retry) => retry = LAST_RETRY.min(retry * 2),
            _ = rounds.changed() => {}
        }
    }
}

/// Runs a closure when dropped, which a cancelled task also does.
struct Deferred<F: FnOnce()>(Option<F>);

impl<F: FnOnce()> Drop for Deferred<F> {
    fn drop(&mut self) {
        if let Some(action) = self.0.take() {
            action();
        }
    }
}
