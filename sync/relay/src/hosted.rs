//! One project that the relay keeps.

use std::{fs, io, path::PathBuf, sync::Arc};

use anyhow::{Context, Result};
use parking_lot::Mutex;
use tokio::task::{JoinSet, block_in_place};
use weft_link::{Identity, Network, Profile, ProjectId, Ticket, unix_millis};
use weft_net::{Node, NodeOptions, Replica, SharedReplica};
use weft_store::{Blobs, Store};

use crate::{
    arguments::Arguments,
    bucket::Bucket,
    mirror::{Mirror, Mirrored},
};

const TICKET: &str = "ticket";
const COLOR: [u8; 3] = [0x64, 0x74, 0x8b];

/// What all of a relay's projects share.
pub(crate) struct Hosting<'a> {
    pub(crate) arguments: &'a Arguments,
    pub(crate) identity: &'a Identity,
    pub(crate) network: Network,
    pub(crate) bucket: Option<Bucket>,
}

pub(crate) struct Hosted {
    pub(crate) id: ProjectId,
    pub(crate) replica: SharedReplica,
    pub(crate) node: Node,
    pub(crate) mirror: Option<Arc<Mirror>>,
    network: Network,
    _tasks: JoinSet<()>,
}

impl Hosting<'_> {
    pub(crate) fn kept(&self) -> Result<Vec<ProjectId>> {
        fs::create_dir_all(self.projects())?;
        let names =
            fs::read_dir(self.projects())?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>()?;
        Ok(names.iter().filter_map(|name| name.to_str()?.parse().ok()).collect())
    }

    pub(crate) fn folder(&self, id: ProjectId) -> PathBuf {
        self.projects().join(id.to_string())
    }

    pub(crate) fn forget(&self, id: ProjectId) -> Result<()> {
        fs::remove_dir_all(self.folder(id)).with_context(|| self.folder(id).display().to_string())
    }

    /// `place` is how many projects the relay took before this one.
    pub(crate) async fn start(&self, id: ProjectId, ticket: Option<Ticket>, place: usize) -> Result<Hosted> {
        let Arguments { quota, url, port, name, .. } = self.arguments;
        let (folder, originals) = (self.folder(id), self.folder(id).join("originals"));
        fs::create_dir_all(&folder)?;
        weft_store::remove_leftovers(&originals);
        let mut replica = block_in_place(|| {
            anyhow::Ok(Replica::open(id, Store::open(&folder.join("history.redb"))?, Blobs::new(originals))?)
        })?;
        replica.set_quota(*quota);
        // Nobody may be online to let the relay in before it is next started.
        if let Some(ticket) = ticket {
            replica.set_local_value(TICKET, ticket.to_string().as_bytes())?;
        }
        let options = NodeOptions {
            ticket: replica.local_value(TICKET)?.and_then(|bytes| String::from_utf8(bytes).ok()?.parse().ok()),
            relay: url.clone(),
            first_port: port.and_then(|first| first.checked_add(place.try_into().ok()?)).unwrap_or(0),
            ..NodeOptions::new(self.identity.clone(), id.to_string().into_bytes(), self.network)
        };

        let (replica, mut tasks) = (Arc::new(Mutex::new(replica)), JoinSet::new());
        let mirror = self.bucket.as_ref().map(|bucket| Mirror::new(bucket.of(id), self.identity.id(), replica.clone()));
        if let Some(mirror) = &mirror {
            mirror.level().await;
            tasks.spawn(mirror.clone().follow_history());
            tasks.spawn(mirror.clone().follow_files());
        }
        let profile = Profile { name: name.clone(), color: COLOR };
        tasks.spawn(keep_named(replica.clone(), self.identity.clone(), profile));
        let node = Node::start(replica.clone(), options, Mirrored(mirror.clone())).await?;
        Ok(Hosted { id, replica, node, mirror, network: self.network, _tasks: tasks })
    }

    fn projects(&self) -> PathBuf {
        self.arguments.data.join("projects")
    }
}

impl Hosted {
    pub(crate) async fn catch_up(&self) {
        // The second round tells the others the address that only a member can state.
        if !self.node.sync(self.network.patience()).await.is_empty() {
            self.node.sync(self.network.patience()).await;
        } else if let Some(problem) = self.node.current_statuses().into_values().find_map(|status| status.problem) {
            tracing::warn!("project {}: {problem}", self.id);
        }
    }

    pub(crate) async fn stop(&self) {
        self.node.close().await;
        if let Some(mirror) = &self.mirror {
            mirror.flush().await;
        }
    }
}

/// Only a member can state a name, so this may have to wait for the roster.
async fn keep_named(replica: SharedReplica, identity: Identity, profile: Profile) {
    let mut roster = replica.lock().subscribe_to_roster();
    loop {
        let name = |replica: &mut Replica| {
            replica.update_roster(|it| it.set_profile(&identity, profile.clone(), unix_millis()))
        };
        if let Err(error) = block_in_place(|| name(&mut replica.lock())) {
            tracing::warn!("cannot record the relay's name: {error}");
        }
        if roster.changed().await.is_err() {
            return;
        }
    }
}
