//! The least that a move can cost: Automerge's own commit, one durable commit, an iroh hop, Automerge's own apply,
//! and a second hop. Nothing is signed, checked, composed or cooked, and the second peer stores nothing.

use std::ops::Range;

use anyhow::{Context, Result};
use automerge::{Automerge, Change, ObjId, ObjType, ROOT, transaction::Transactable};
use iroh::endpoint::{Connection, RecvStream, SendStream};
use redb::{Database, TableDefinition};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    runtime::Runtime,
    sync::mpsc,
};
use weft_link::{Endpoint, Identity, Network, Protocol, Socket};

use crate::{live_edit::MOVES, report::Samples, scene::FIELDS};

const MAPS: usize = 4096;
const CHANGES: TableDefinition<u64, &[u8]> = TableDefinition::new("changes");

pub(crate) fn time(entities: usize) -> Result<Samples> {
    let (mut a, maps) = document(entities)?;
    let mut b = a.fork();
    let folder = tempfile::tempdir()?;
    let database = Database::create(folder.path().join("floor.redb"))?;

    let [on_a, on_b, on_player] = [Runtime::new()?, Runtime::new()?, Runtime::new()?];
    let bind = |runtime: &Runtime| {
        let socket = Socket::bind(Network::Loopback, Identity::generate().device_key(&[]), 0, &[Protocol::Sync]);
        runtime.block_on(socket).map(|socket| socket.endpoint().clone())
    };
    let [at_a, at_b, at_player] = [bind(&on_a)?, bind(&on_b)?, bind(&on_player)?];
    let (arrived, mut arrivals) = mpsc::unbounded_channel();
    let (address_of_b, address_of_player) = (at_b.addr(), at_player.addr());
    on_player.spawn(async move {
        let mut from_b = accept(&at_player).await?;
        while arrived.send(receive(&mut from_b).await?).is_ok() {}
        anyhow::Ok(())
    });
    on_b.spawn(async move {
        let mut to_player = at_b.connect(address_of_player, b"weft/sync").await?.open_uni().await?;
        let mut from_a = accept(&at_b).await?;
        while let Ok(change) = receive(&mut from_a).await {
            b.apply_changes([Change::from_bytes(change)?])?;
            send(&mut to_player, &[0; 58]).await?;
        }
        anyhow::Ok(())
    });
    let connection: Connection = on_a.block_on(at_a.connect(address_of_b, b"weft/sync"))?;
    let mut to_b = on_a.block_on(connection.open_uni())?;

    let mut random = fastrand::Rng::with_seed(1);
    Samples::take(MOVES, |index| {
        let (entity, mut transaction) = (random.usize(..entities), a.transaction());
        transaction.put(&maps[entity % MAPS], key(entity, FIELDS[2]), vector(&mut random))?;
        transaction.commit();
        let change = a.get_last_local_change().context("the move made no change")?;
        let write = database.begin_write()?;
        write.open_table(CHANGES)?.insert(index as u64, change.raw_bytes())?;
        write.commit()?;
        on_a.block_on(send(&mut to_b, change.raw_bytes()))?;
        arrivals.blocking_recv().map(drop).context("the move did not arrive")
    })
}

pub(crate) fn document(entities: usize) -> Result<(Automerge, Vec<ObjId>)> {
    let mut document = Automerge::new();
    let mut transaction = document.transaction();
    let maps = (0..MAPS).map(|map| transaction.put_object(ROOT, format!("{map:03x}"), ObjType::Map));
    let maps = maps.collect::<Result<Vec<_>, _>>()?;
    transaction.commit();
    add(&mut document, &maps, 0..entities)?;
    Ok((document, maps))
}

/// In one transaction.
pub(crate) fn add(document: &mut Automerge, maps: &[ObjId], entities: Range<usize>) -> Result<()> {
    let (mut transaction, mut random) = (document.transaction(), fastrand::Rng::with_seed(0));
    for entity in entities {
        for field in FIELDS {
            transaction.put(&maps[entity % MAPS], key(entity, field), vector(&mut random))?;
        }
    }
    transaction.commit();
    Ok(())
}

fn key(entity: usize, field: &str) -> String {
    format!("{entity:016x}/00000000/{field}")
}

pub(crate) fn vector(random: &mut fastrand::Rng) -> Vec<u8> {
    (0..3).flat_map(|_| random.f64().to_le_bytes()).collect()
}

async fn accept(endpoint: &Endpoint) -> Result<RecvStream> {
    Ok(endpoint.accept().await.context("the endpoint closed")?.await?.accept_uni().await?)
}

async fn send(stream: &mut SendStream, bytes: &[u8]) -> Result<()> {
    Ok(AsyncWriteExt::write_all(stream, &[&(bytes.len() as u32).to_le_bytes(), bytes].concat()).await?)
}

async fn receive(stream: &mut RecvStream) -> Result<Vec<u8>> {
    let mut bytes = vec![0; stream.read_u32_le().await? as usize];
    stream.read_exact(&mut bytes).await?;
    Ok(bytes)
}
