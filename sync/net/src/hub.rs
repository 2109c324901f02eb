//! What a node's tasks share: the open links, and how each peer stands.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    sync::Arc,
    time::Duration,
};

use blake3::Hash;
use parking_lot::Mutex;
use tokio::{sync::watch, task::block_in_place};
use weft_link::{
    Address, Denial, DeviceId, Greeting, Link, LinkState, Member, PersonId, Protocol, Role, Roster, Socket, Ticket,
    unix_millis,
};

use crate::{
    Heard, NodeOptions, Observer, Replica, ReplicaError, Session, SharedReplica,
    peer::{self, Peer, PeerError},
};

/// One person cannot take up more of a node than this.
const MAX_LINKS_FOR_A_PERSON: usize = 32;

/// What is known of another copy since this node started.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PeerStatus {
    pub person: Option<PersonId>,
    pub connected: bool,
    /// Both hold the same changes, and no file is left to move between them.
    pub level: bool,
    /// Why the last link was refused or cut, when that was not simply a lost connection.
    pub problem: Option<String>,
    /// This copy holds edits of its own that its role no longer lets it deliver.
    pub is_withholding: bool,
    /// Every change that the peer held at some time has arrived.
    pub gave_history: bool,
    /// What the last call came to, while there is no link.
    pub(crate) last_call: LinkState,
    /// The last round of [`Node::sync`](crate::Node::sync) in which the peer was level.
    pub(crate) level_in: Option<u64>,
    /// This copy lacked no file when it last heard from the peer.
    pub(crate) nothing_missing: bool,
    /// The last round in which dialling it failed.
    pub(crate) failed_in: Option<u64>,
}

impl PeerStatus {
    pub fn state(&self) -> LinkState {
        match (self.connected, self.level) {
            (true, true) => LinkState::Synced,
            (true, false) => LinkState::Syncing,
            (false, _) => self.last_call,
        }
    }
}

pub(crate) struct Hub {
    pub(crate) replica: SharedReplica,
    pub(crate) observer: Box<dyn Observer>,
    pub(crate) closing: watch::Sender<bool>,
    pub(crate) options: NodeOptions,
    pub(crate) socket: Socket,
    links: Mutex<BTreeMap<DeviceId, Vec<Arc<Peer>>>>,
    pub(crate) statuses: watch::Sender<BTreeMap<DeviceId, PeerStatus>>,
    /// Rises with each call to `Node::sync`, which also cuts short the wait before dialling again.
    pub(crate) round: watch::Sender<u64>,
    fetching: Mutex<HashSet<Hash>>,
    /// Links queue here for the replica, since each that waited for its lock would take a thread.
    pub(crate) turn: tokio::sync::Mutex<()>,
}

impl Hub {
    pub(crate) fn new(replica: SharedReplica, options: NodeOptions, socket: Socket, observer: impl Observer) -> Self {
        Self {
            replica,
            observer: Box::new(observer),
            closing: watch::Sender::new(false),
            options,
            socket,
            links: Mutex::default(),
            statuses: watch::Sender::default(),
            round: watch::Sender::new(0),
            fetching: Mutex::default(),
            turn: Default::default(),
        }
    }

    /// Locks the replica without stalling other tasks while a large edit holds it.
    pub(crate) fn with_replica<T>(&self, action: impl FnOnce(&mut Replica) -> T) -> T {
        action(&mut self.replica.try_lock().unwrap_or_else(|| block_in_place(|| self.replica.lock())))
    }

    pub(crate) fn round(&self) -> u64 {
        *self.round.borrow()
    }

    /// Counts the link as open until the result is dropped.
    pub(crate) fn register(self: &Arc<Self>, peer: Arc<Peer>) -> impl Drop + use<> {
        let (device, chatter) = (peer.connection.remote_id(), self.with_replica(|replica| replica.chatter.clone()));
        let mut links = self.links.lock();
        links.entry(device).or_default().push(peer.clone());
        self.update(device, |status| {
            (status.person, status.connected, status.last_call) = (Some(peer.member.id), true, LinkState::Offline);
        });
        drop(links);

        let hub = self.clone();
        Deferred(Some(move || {
            let mut links = hub.links.lock();
            let open = links.entry(device).or_default();
            open.retain(|other| !Arc::ptr_eq(other, &peer));
            if open.is_empty() {
                links.remove(&device);
                hub.update(device, |status| (status.connected, status.level) = (false, false));
                let _ = chatter.send(Heard::Left(device));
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
        if level_in.is_some() && self.socket.endpoint().id() < device {
            older.iter().for_each(|old| old.connection.close(0_u32.into(), b""));
        }
        self.update(device, |status| {
            status.level = level_in.is_some();
            status.level_in = status.level_in.max(level_in);
            status.nothing_missing = replica.missing_files() == 0;
            status.is_withholding = session.is_withholding(replica);
            status.gave_history |= session.has_history();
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

    pub(crate) fn peers(&self) -> Vec<Arc<Peer>> {
        self.links.lock().values().flatten().cloned().collect()
    }

    /// How long a link gathers changes after it has sent some. Everyone passes each change to everyone, so the messages
    /// for one edit grow with the square of the team. This is nothing among three, and a quarter of a second among 32.
    pub(crate) fn rest(&self) -> Duration {
        Duration::from_millis((self.links.lock().len().saturating_sub(1) as u64).pow(2).min(4000) / 4)
    }

    pub(crate) fn traffic(&self) -> u64 {
        let stats = self.peers().into_iter().map(|peer| peer.connection.stats());
        stats.map(|stats| stats.udp_rx.bytes + stats.udp_tx.bytes).sum()
    }

    pub(crate) fn update(&self, device: DeviceId, edit: impl FnOnce(&mut PeerStatus)) {
        self.statuses.send_if_modified(|statuses| {
            let status = statuses.entry(device).or_default();
            let before = status.clone();
            edit(status);
            *status != before
        });
    }

    /// The other copies: those of the roster, and until this one is in it, those of the ticket.
    pub(crate) fn addresses(&self) -> BTreeMap<DeviceId, Address> {
        self.with_replica(|replica| {
            let listed = replica.roster().devices().map(|(_, address)| address);
            let invited = self.ticket(replica).into_iter().flat_map(|ticket| ticket.peers());
            let others = listed.chain(invited).filter(|address| address.id != self.socket.endpoint().id());
            others.map(|address| (address.id, address.clone())).collect()
        })
    }

    /// Puts this copy's address in the roster, from where every peer learns it.
    pub(crate) fn announce(&self, replica: &mut Replica) {
        let NodeOptions { identity, relay, .. } = &self.options;
        let address = self.socket.endpoint().addr();
        let set = |roster: &mut Roster| roster.set_address(identity, address, relay.clone(), unix_millis());
        if let Err(error) = replica.update_roster(set) {
            tracing::warn!("cannot record this copy's address: {error}");
        }
    }

    pub(crate) async fn use_relays(&self) {
        let (project, mut relays) = self.with_replica(|replica| {
            let invited = self.ticket(replica).into_iter().flat_map(|ticket| ticket.relays()).cloned();
            (replica.roster().project(), replica.roster().relays().into_iter().chain(invited).collect::<BTreeSet<_>>())
        });
        relays.extend(self.options.relay.clone());
        self.socket.use_relays(project, relays).await;
    }

    pub(crate) fn is_joining(&self) -> bool {
        self.with_replica(|replica| self.ticket(replica).is_some())
    }

    fn ticket(&self, replica: &Replica) -> Option<&Ticket> {
        self.options.ticket.as_ref().filter(|_| replica.roster().role(self.options.identity.id()).is_none())
    }

    pub(crate) fn greeting(&self) -> Greeting {
        let NodeOptions { identity, ticket, .. } = &self.options;
        self.with_replica(|replica| replica.roster().greeting(identity, self.socket.endpoint().id(), ticket.as_ref()))
    }

    pub(crate) fn admit(&self, protocol: Protocol, greeting: Greeting, device: DeviceId) -> Result<Member, Denial> {
        let admit = |roster: &mut Roster| roster.admit(&self.options.identity, greeting, device, unix_millis());
        let links_of = |person| self.peers().iter().filter(|peer| peer.member.id == person).count();
        match self.with_replica(|replica| replica.update_roster(admit)).map_err(|_| Denial::Unavailable)?? {
            Member { id, .. } if links_of(id) >= MAX_LINKS_FOR_A_PERSON => Err(Denial::Unavailable),
            Member { role: Role::Player, .. } if protocol == Protocol::Sync => Err(Denial::PlayersOnlyPlay),
            member => Ok(member),
        }
    }

    pub(crate) async fn run_link(self: &Arc<Self>, link: Link) {
        let device = link.connection.remote_id();
        if let Err(error) = peer::run(self.clone(), link).await {
            tracing::warn!("the link to {} was closed: {error}", device.fmt_short());
            let is_meant = matches!(error, PeerError::Replica(ReplicaError::Expelled));
            self.update(device, |status| status.problem = (!is_meant).then(|| error.to_string()));
        }
        // Any link that is left now speaks for the device.
        self.peers().iter().for_each(|peer| peer.speak.notify_one());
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
