//! Automerge as its documentation has it: a map for each entity, the sync protocol, and patches for every edit.
//!
//! It is timed until the second peer has its patch, with no network, disk or player, which only favours it.

use anyhow::{Result, ensure};
use automerge::{
    Automerge, ObjType, PatchLog, ROOT,
    sync::{Message, State, SyncDoc},
    transaction::Transactable,
};

use crate::{floor::vector, report::Samples, scene::FIELDS};

const MOVES: usize = 50;

pub(crate) fn time(entities: usize) -> Result<Samples> {
    let (mut a, mut random) = (Automerge::new(), fastrand::Rng::with_seed(1));
    let mut transaction = a.transaction();
    let mut maps = Vec::new();
    for entity in 0..entities {
        maps.push(transaction.put_object(ROOT, format!("{entity:016x}"), ObjType::Map)?);
        for field in FIELDS {
            transaction.put(&maps[entity], field, vector(&mut random))?;
        }
    }
    transaction.commit();
    let (mut b, mut of_b, mut of_a) = (a.fork(), State::new(), State::new());

    let mut times = Vec::new();
    for _ in 0..=MOVES {
        while exchange(&a, &mut of_b, &mut b, &mut of_a)?.or(exchange(&b, &mut of_a, &mut a, &mut of_b)?).is_some() {}
        let started = std::time::Instant::now();
        let mut transaction = a.transaction();
        transaction.put(&maps[random.usize(..entities)], FIELDS[2], vector(&mut random))?;
        transaction.commit();
        let patches = exchange(&a, &mut of_b, &mut b, &mut of_a)?;
        times.push(started.elapsed());
        ensure!(patches == Some(1), "one message should bring one patch");
    }
    Ok(Samples::of(times.split_off(1)))
}

/// Passes one message, if there is one, and returns how many patches it made.
fn exchange(from: &Automerge, sending: &mut State, to: &mut Automerge, receiving: &mut State) -> Result<Option<usize>> {
    let Some(message) = from.generate_sync_message(sending) else { return Ok(None) };
    let mut log = PatchLog::active();
    to.receive_sync_message_log_patches(receiving, Message::decode(&message.encode())?, &mut log)?;
    Ok(Some(to.make_patches(&mut log).len()))
}
