//! One move from one document into another, among 100,000 entities of eight fields, in three CRDTs.
//!
//! Each is timed from the write until the second document has read the value back, with no network, disk or player.

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use automerge::{Automerge, ObjType, ROOT, ReadDoc, transaction::Transactable};
use loro::{ExportMode, LoroDoc, LoroMap};
use yrs::{Doc, Map, MapPrelim, MapRef, ReadTxn, StateVector, Transact, Update, updates::decoder::Decode};

const ENTITIES: usize = 100_000;
const MOVES: usize = 1000;
const MOVED: &str = "Transform.translation";
const FIELDS: [&str; 8] = [
    "Entity.name",
    "Entity.place",
    MOVED,
    "Transform.rotation",
    "Transform.scale",
    "RenderShape",
    "RenderShape.shape",
    "RenderShape.color",
];

fn main() -> Result<()> {
    println!("\n== rivals");
    time("Automerge, in 4096 maps as Weft has it", automerge()?)?;
    time("yrs, a map for each entity", yrs()?)?;
    time("Loro, a map for each entity", loro()?)
}

/// `send` is given an entity and a value, and returns whether the peer then has that value.
fn time(what: &str, mut send: impl FnMut(usize, Vec<u8>) -> Result<bool>) -> Result<()> {
    let (mut random, mut times) = (fastrand::Rng::with_seed(1), Vec::new());
    for _ in 0..MOVES {
        let (entity, value) = (random.usize(..ENTITIES), Vec::from_iter((0..24).map(|_| random.u8(..))));
        let started = Instant::now();
        ensure!(send(entity, value)?, "the move did not arrive");
        times.push(started.elapsed());
    }
    times.sort();
    let [median, tail] = [50, 99].map(|percent| times[MOVES * percent / 100].as_secs_f64() * 1000.0);
    println!("{what:<52} median {median:>9.3} ms   p99 {tail:>9.3} ms   ({MOVES} samples)");
    Ok(())
}

fn id(entity: usize) -> String {
    format!("{entity:016x}")
}

fn first_value(entity: usize) -> Vec<u8> {
    entity.to_le_bytes().repeat(3)
}

fn automerge() -> Result<impl FnMut(usize, Vec<u8>) -> Result<bool>> {
    let (mut a, key) = (Automerge::new(), |entity, field: &str| format!("{}/00000000/{field}", id(entity)));
    let mut transaction = a.transaction();
    let maps = (0..4096).map(|map| transaction.put_object(ROOT, id(map), ObjType::Map));
    let maps = maps.collect::<Result<Vec<_>, _>>()?;
    for (entity, field) in (0..ENTITIES).flat_map(|entity| FIELDS.map(|field| (entity, field))) {
        transaction.put(&maps[entity % maps.len()], key(entity, field), first_value(entity))?;
    }
    transaction.commit();
    let mut b = a.fork();
    Ok(move |entity, value: Vec<u8>| {
        let (map, mut transaction) = (&maps[entity % maps.len()], a.transaction());
        transaction.put(map, key(entity, MOVED), value.clone())?;
        transaction.commit();
        let change = a.get_last_local_change().context("the move made no change")?;
        b.apply_changes([automerge::Change::try_from(change.raw_bytes())?])?;
        Ok(b.get(map, key(entity, MOVED))?.is_some_and(|(found, _)| found == value.into()))
    })
}

fn yrs() -> Result<impl FnMut(usize, Vec<u8>) -> Result<bool>> {
    let [(a, in_a), (b, in_b)] = [Doc::new(), Doc::new()].map(|doc| (doc.clone(), doc.get_or_insert_map("scene")));
    let mut transaction = a.transact_mut();
    for entity in 0..ENTITIES {
        let fields = in_a.insert(&mut transaction, id(entity), MapPrelim::default());
        FIELDS.into_iter().for_each(|field| _ = fields.insert(&mut transaction, field, first_value(entity)));
    }
    drop(transaction);
    let whole = a.transact().encode_state_as_update_v1(&StateVector::default());
    b.transact_mut().apply_update(Update::decode_v1(&whole)?)?;
    Ok(move |entity, value: Vec<u8>| {
        let (mut writing, mut reading) = (a.transact_mut(), b.transact_mut());
        let fields = |scene: &MapRef, transaction: &yrs::TransactionMut<'_>| {
            scene.get(transaction, &id(entity)).and_then(|it| it.cast::<MapRef>().ok()).context("the entity is gone")
        };
        fields(&in_a, &writing)?.insert(&mut writing, MOVED, value.clone());
        reading.apply_update(Update::decode_v1(&writing.encode_update_v1())?)?;
        Ok(fields(&in_b, &reading)?.get(&reading, MOVED) == Some(yrs::Out::Any(value.into())))
    })
}

fn loro() -> Result<impl FnMut(usize, Vec<u8>) -> Result<bool>> {
    let (a, b) = (LoroDoc::new(), LoroDoc::new());
    for entity in 0..ENTITIES {
        let fields = a.get_map("scene").insert_container(&id(entity), LoroMap::new())?;
        FIELDS.into_iter().try_for_each(|field| fields.insert(field, first_value(entity)))?;
    }
    b.import(&a.export(ExportMode::all_updates())?)?;
    Ok(move |entity, value: Vec<u8>| {
        let fields = |doc: &LoroDoc| {
            let found = doc.get_map("scene").get(&id(entity));
            found.and_then(|it| it.into_container().ok()?.into_map().ok()).context("the entity is gone")
        };
        let before = a.oplog_vv();
        fields(&a)?.insert(MOVED, value.clone())?;
        b.import(&a.export(ExportMode::updates(&before))?)?;
        Ok(fields(&b)?.get(MOVED).is_some_and(|found| found.get_deep_value() == value.into()))
    })
}
