//! Copying a project by a teammate's invite.

use std::{path::Path, sync::Arc, time::Duration};

use serde::Serialize;
use tokio::{runtime::Handle, task::block_in_place};
use ts_rs::TS;
use weft_link::{Denial, LinkError, Role, Ticket, unix_millis};
use weft_net::{Node, Replica, SharedReplica};

use super::{Project, User};
use crate::{Error, ErrorCode, Result};

/// How long `join` waits for a peer to answer, or for a transfer that has stopped.
const PATIENCE: Duration = Duration::from_secs(15);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct JoinProgress {
    pub changes: usize,
    /// How many bytes of the files that those changes name are here.
    #[ts(type = "number")]
    pub received: u64,
    #[ts(type = "number")]
    pub size: u64,
}

impl Project {
    /// Copies a project from a peer, and returns once its history and assets are here.
    pub fn join(root: &Path, ticket: &str, user: User, runtime: Handle) -> Result<Arc<Self>> {
        Self::join_watched(root, ticket, user, runtime, |_| {})
    }

    /// Like [`Project::join`], and tells `watch` how far it has come a few times a second.
    pub fn join_watched(
        root: &Path,
        ticket: &str,
        user: User,
        runtime: Handle,
        mut watch: impl FnMut(JoinProgress),
    ) -> Result<Arc<Self>> {
        let ticket: Ticket = ticket.parse()?;
        let terms = ticket.terms();
        if terms.role == Role::Player {
            return Err(Error::new(ErrorCode::Denied, Denial::PlayersOnlyPlay));
        }
        let mut was_cut = false;
        let project = Self::build(root, ticket.project(), user, runtime.clone(), |folder, user, replica| {
            runtime.block_on(async {
                let node = Node::start(replica.clone(), user.node_options(folder, Some(ticket)), ()).await?;
                let mut copying = std::pin::pin!(copy(&node, user, replica));
                let copied = loop {
                    match tokio::time::timeout(PROGRESS_INTERVAL, &mut copying).await {
                        Ok(copied) => break copied,
                        Err(_) => watch(block_in_place(|| progress(&replica.lock()))),
                    }
                };
                node.close().await;
                was_cut = !copied?;
                Ok(())
            })
        });
        match project {
            Ok(_) if was_cut => {
                let advice = "the history is here, and `weft sync` or the editor goes on from where the files stopped";
                Err(Error::new(ErrorCode::Unreachable, format!("the link was cut; {advice}")).at(root.display()))
            }
            Err(Error { code: ErrorCode::Unreachable, .. }) if terms.has_expired(unix_millis()) => {
                Err(Error::new(ErrorCode::InviteExpired, LinkError::Denied(Denial::InviteExpired)))
            }
            project => project,
        }
    }
}

/// Returns whether all that a peer had is here. If not, its history is.
async fn copy(node: &Node, user: &User, replica: &SharedReplica) -> Result<bool> {
    if !node.sync_with_any(PATIENCE).await {
        let silence = "no copy of the project answered; a relay must be running, or a teammate must have it open, in the editor or `weft serve`";
        let has_history = node.current_statuses().values().any(|status| status.gave_history);
        return if has_history { Ok(false) } else { Err(Error::unreached(node, silence)) };
    }
    // Only a member can state a name, so this had to wait for the roster.
    user.publish_profile(&mut replica.lock())?;
    node.sync_with_any(PATIENCE).await;
    Ok(true)
}

fn progress(replica: &Replica) -> JoinProgress {
    let size = replica.named_files().map(|file| file.size).fold(0, u64::saturating_add);
    let received = replica.transfers().fold(size, |here, it| here.saturating_sub(it.file.size - it.received));
    JoinProgress { changes: replica.history().entries().len(), received, size }
}
