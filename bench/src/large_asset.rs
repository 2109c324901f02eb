//! A gigabyte from one copy's disk to another's, checked and durable, beside a bare iroh stream from memory to nowhere.

use std::{
    io::Write as _,
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use parking_lot::Mutex;
use tokio::runtime::Runtime;
use weft_doc::{ActorId, Attachment, Author, Branch, Origin, WorkspaceId, Write};
use weft_link::{Identity, Network, Protocol, Role, Roster, Socket, Ticket};
use weft_net::{Node, NodeOptions, Replica, SharedReplica};
use weft_store::{Blobs, Store};

use crate::{
    memory,
    report::{Report, Samples},
};

const PIECES: usize = 1024;
const PIECE_BYTES: usize = 1 << 20;
const ROUNDS: usize = 3;

pub(crate) fn run(report: &mut Report) -> Result<()> {
    let (folder, [sending, receiving]) = (tempfile::tempdir()?, [Runtime::new()?, Runtime::new()?]);
    let mut piece = vec![0; PIECE_BYTES];
    fastrand::Rng::with_seed(1).fill(&mut piece);
    let (_sender, ticket) = sending.block_on(sender(folder.path(), &piece))?;

    let (mut bare, mut weft, mut extra) = (Vec::new(), Vec::new(), 0.0_f64);
    for _ in 0..ROUNDS {
        let before = memory::settle()?;
        weft.push(receiving.block_on(fetch(&ticket))?);
        extra = extra.max(memory::peak()? - before);
        bare.push(stream(&sending, &receiving, &piece)?);
    }
    let [bare, weft] =
        [("a bare iroh stream, 1 GiB", bare), ("an asset, 1 GiB", weft)].map(|(what, it)| Samples::of(it).show(what));
    report.at_least("an asset's speed over the bare stream's", bare / weft, 0.7);
    report.at_most("extra memory at both ends together, MB", extra, 100.0);
    Ok(())
}

fn replica(folder: &Path, roster: Roster) -> Result<SharedReplica> {
    let mut replica =
        Replica::open(roster.project(), Store::open(&folder.join("history"))?, Blobs::new(folder.join("files")))?;
    replica.update_roster(|held| *held = roster)?;
    Ok(Arc::new(Mutex::new(replica)))
}

/// A copy that has the file, stored as an import leaves it.
async fn sender(folder: &Path, piece: &[u8]) -> Result<(Node, Ticket)> {
    let (owner, branch) = (Identity::generate(), Branch::content(WorkspaceId::MAIN));
    let shared = replica(folder, Roster::found(&owner, [0; 16]))?;
    let node = Node::start(shared.clone(), NodeOptions::new(owner.clone(), Vec::new(), Network::Loopback), ()).await?;
    let mut replica = shared.lock();
    let mut hasher = blake3::Hasher::new();
    (0..PIECES).try_for_each(|_| hasher.write_all(piece))?;
    let hash = hasher.finalize();
    let mut file = replica.blobs().writer(hash)?;
    (0..PIECES).try_for_each(|_| file.write_all(piece))?;
    file.finish()?;
    replica.blobs().outline(&hash)?;

    let mut draft = replica.history().draft(ActorId::new(&Origin { author: Author(owner.id().0), branch }, 1, 1), &[]);
    let value = Attachment::encode(&[Attachment { path: "large".into(), hash, size: (PIECES * PIECE_BYTES) as u64 }]);
    draft.writes.push(Write { key: "large//files".into(), value, replaces: Default::default() });
    replica.commit(&owner, vec![(branch, draft.seal()?)])?;
    let ticket = replica.update_roster(|roster| roster.invite(&owner, node.address(), Role::Viewer.into(), 0))??;
    Ok((node, ticket))
}

async fn fetch(ticket: &Ticket) -> Result<Duration> {
    let folder = tempfile::tempdir()?;
    let replica = replica(folder.path(), Roster::new(ticket.project()))?;
    let options = NodeOptions {
        ticket: Some(ticket.clone()),
        ..NodeOptions::new(Identity::generate(), Vec::new(), Network::Loopback)
    };
    let started = Instant::now();
    let node = Node::start(replica.clone(), options, ()).await?;
    let is_level = node.sync_with_any(Duration::from_secs(60)).await;
    let time = started.elapsed();
    node.close().await;
    let replica = replica.lock();
    ensure!(
        is_level && replica.named_files().any(|file| replica.blobs().is_sound(&file.hash)),
        "the file did not arrive"
    );
    Ok(time)
}

fn stream(sending: &Runtime, receiving: &Runtime, piece: &[u8]) -> Result<Duration> {
    let bind = |on: &Runtime| {
        on.block_on(Socket::bind(Network::Loopback, Identity::generate().device_key(&[]), 0, &[Protocol::Sync]))
    };
    let (from, to, piece, started) = (bind(sending)?, bind(receiving)?, piece.to_vec(), Instant::now());
    let address = to.endpoint().addr();
    sending.spawn(async move {
        let connection = from.endpoint().connect(address, b"weft/sync").await?;
        let mut stream = connection.open_uni().await?;
        for _ in 0..PIECES {
            stream.write_all(&piece).await?;
        }
        stream.finish()?;
        connection.closed().await;
        anyhow::Ok(())
    });
    receiving.block_on(receiving.spawn(async move {
        let connection = to.endpoint().accept().await.context("nobody called")?.await?;
        let mut stream = tokio::io::BufReader::with_capacity(PIECE_BYTES, connection.accept_uni().await?);
        let bytes = tokio::io::copy_buf(&mut stream, &mut tokio::io::sink()).await;
        ensure!(bytes? == (PIECES * PIECE_BYTES) as u64, "the stream was cut");
        Ok(started.elapsed())
    }))?
}
