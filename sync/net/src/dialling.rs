//! Answering callers, and calling every copy that the roster knows of.

use std::{collections::HashSet, sync::Arc, time::Duration};

use tokio::{sync::Semaphore, task::JoinSet, time::sleep};
use weft_link::{DeviceId, Link, LinkError, LinkState, Protocol, Watcher};

use crate::hub::Hub;

const FIRST_RETRY: Duration = Duration::from_millis(250);
const LAST_RETRY: Duration = Duration::from_secs(15);
/// Nobody can call a copy that has not been let in yet.
const LAST_RETRY_WHILE_JOINING: Duration = Duration::from_secs(2);
/// How many callers may be greeting at once. Until they have, each could be anyone.
const MAX_STRANGERS: usize = 64;

pub(crate) async fn accept(hub: Arc<Hub>) {
    let (mut callers, doorway) = (JoinSet::new(), Arc::new(Semaphore::new(MAX_STRANGERS)));
    while let Some(incoming) = hub.socket.endpoint().accept().await {
        while callers.try_join_next().is_some() {}
        let Ok(turn) = doorway.clone().try_acquire_owned() else {
            tracing::warn!("turned a caller away: {MAX_STRANGERS} others have yet to say who they are");
            incoming.refuse();
            continue;
        };
        let hub = hub.clone();
        callers.spawn(async move {
            let admit = |protocol, greeting, device| Ok((hub.admit(protocol, greeting, device)?, hub.greeting()));
            let link = Link::accept(incoming, admit).await;
            drop(turn);
            match link {
                Ok(link) if link.protocol == Protocol::Live => hub.observer.player_connected(link),
                Ok(link) => hub.run_link(link).await,
                Err(LinkError::Lost(_) | LinkError::Unreachable) => {}
                Err(error) => tracing::warn!("turned a caller away: {error}"),
            }
        });
    }
}

/// Dials each copy as the roster learns of it, and keeps this copy's own entry true.
pub(crate) async fn follow_roster(hub: Arc<Hub>) {
    let mut dialers = JoinSet::new();
    let mut dialled = HashSet::new();
    let mut own_address = hub.socket.endpoint().watch_addr();
    let mut roster = hub.with_replica(|replica| replica.subscribe_to_roster());
    loop {
        hub.with_replica(|replica| hub.announce(replica));
        hub.use_relays().await;
        for device in hub.addresses().into_keys().filter(|&device| dialled.insert(device)) {
            dialers.spawn(keep_linked(hub.clone(), device));
        }
        tokio::select! {
            Ok(_) = own_address.updated() => {}
            Ok(()) = roster.changed() => {}
            Some(Ok(device)) = dialers.join_next() => {
                if !*hub.closing.borrow() {
                    dialled.remove(&device);
                }
            }
            else => return,
        }
    }
}

/// Both ends dial, so a copy that comes back at a new address is found as long as the other has kept its own.
/// Returns the device once the roster no longer has it.
async fn keep_linked(hub: Arc<Hub>, device: DeviceId) -> DeviceId {
    let mut statuses = hub.statuses.subscribe();
    let mut rounds = hub.round.subscribe();
    let mut retry = FIRST_RETRY;
    while statuses.wait_for(|all| all.get(&device).is_none_or(|status| !status.connected)).await.is_ok()
        && !*hub.closing.borrow()
        && let Some(address) = hub.addresses().remove(&device)
    {
        rounds.mark_unchanged();
        let admit = |greeting, device| hub.admit(Protocol::Sync, greeting, device);
        match Link::dial(&hub.socket, address, Protocol::Sync, &hub.greeting(), admit).await {
            Ok(link) => {
                hub.run_link(link).await;
                if hub.statuses.borrow().get(&device).is_some_and(|status| status.problem.is_none()) {
                    retry = FIRST_RETRY;
                }
            }
            Err(error) => hub.update(device, |status| {
                status.failed_in = Some(hub.round());
                // A refusal stands until the peer says otherwise, even while it is away.
                if LinkState::after(&error).is_refusal() || !status.last_call.is_refusal() {
                    status.last_call = LinkState::after(&error);
                }
                if matches!(error, LinkError::Denied(_) | LinkError::Version(_)) {
                    status.problem = Some(error.to_string());
                }
            }),
        }
        tokio::select! {
            () = sleep(retry) => retry = (retry * 2).min(if hub.is_joining() { LAST_RETRY_WHILE_JOINING } else { LAST_RETRY }),
            _ = rounds.changed() => {}
        }
    }
    device
}
