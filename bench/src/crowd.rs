//! A team in which everyone edits at once: how long an edit takes to be stored by each of the others.
//!
//! Each peer is a whole project with its store, its links to all the others and its file writer. They share this
//! process so that one clock times them.

use std::{
    collections::HashMap,
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use tokio::runtime::Runtime;
use weft_core::{
    Project, Role, Target,
    commands::{Command, Invite, Status},
};
use weft_link::LinkState;

use crate::{
    memory,
    report::{Report, Samples},
    scene,
};

const ENTITIES: usize = 1000;
const EDITS: u32 = 50;
const INTERVAL: Duration = Duration::from_millis(200);
const PATIENCE: Duration = Duration::from_secs(120);

pub(crate) fn run(report: &mut Report) -> Result<()> {
    let [(pair, _), (crowd, converged)] = [team(2)?, team(32)?];
    println!("{:<52} {:>16.4}", "the delay among 32 peers over that among 2", crowd / pair);
    report.at_least("peers of 32 that end at one revision", converged as f64, 32.0);
    Ok(())
}

/// Returns the median delay, and how many peers end at the first one's revision.
fn team(size: usize) -> Result<(f64, usize)> {
    let (folder, runtime, before) = (tempfile::tempdir()?, Runtime::new()?, memory::settle()?);
    let mut peers = vec![scene::project(folder.path(), ENTITIES, &runtime)?];
    let ticket = Invite::from(Role::Editor).run(&peers[0], &Target::default())?.ticket;
    for index in 1..size {
        let (root, user) =
            (folder.path().join(index.to_string()), scene::user(&folder.path().join(format!("home-{index}")))?);
        peers.push(Project::join(&root, &ticket, user, runtime.handle().clone())?);
        peers[index].go_online()?;
    }
    let statuses = || peers.iter().map(|peer| Status {}.run(peer, &Target::default())).collect::<Result<Vec<_>, _>>();
    let settle = || {
        let started = Instant::now();
        while !statuses()?.iter().all(|it| it.state == LinkState::Synced && it.peers.len() == size - 1) {
            ensure!(started.elapsed() < PATIENCE, "{size} peers did not settle");
            thread::sleep(Duration::from_millis(100));
        }
        Ok(())
    };
    settle()?;

    let watchers: Vec<_> = peers.iter().map(|peer| runtime.spawn(arrivals(peer, size * EDITS as usize))).collect();
    let started = Instant::now() + INTERVAL;
    let made: Vec<Vec<Instant>> = thread::scope(|scope| {
        let editors: Vec<_> = peers
            .iter()
            .enumerate()
            .map(|(index, peer)| scope.spawn(move || edit(peer, index, size, started)))
            .collect();
        editors
            .into_iter()
            .map(|editor| editor.join().map_err(|_| anyhow::anyhow!("an editor failed"))?)
            .collect::<Result<_>>()
    })?;
    let editing = started.elapsed();
    settle()?;
    let (total, statuses) = (started.elapsed(), statuses()?);

    let mut delays = Vec::new();
    for (own, watcher) in watchers.into_iter().enumerate() {
        let arrived = runtime.block_on(watcher)?;
        for (made, status) in made.iter().zip(&statuses).filter(|(_, status)| status.me != statuses[own].me) {
            delays.extend(made.iter().zip(&arrived[&status.me.id]).map(|(made, arrived)| *arrived - *made));
        }
    }
    let median = Samples::of(delays).show(&format!("an edit, to each other of {size} peers"));
    let each = (memory::peak()? - before) / size as f64;
    println!("({size} peers edited for {editing:.1?}, were level at {total:.1?}, and took {each:.1} MB each)");
    peers.iter().for_each(|peer| peer.go_offline());
    Ok((median, statuses.iter().filter(|it| it.revision == statuses[0].revision).count()))
}

/// Returns when each edit was due, so that a peer which falls behind counts that as delay.
fn edit(peer: &Arc<Project>, index: usize, size: usize, started: Instant) -> Result<Vec<Instant>> {
    let (mut random, first) = (fastrand::Rng::with_seed(index as u64), started + INTERVAL * index as u32 / size as u32);
    let make = |number| {
        let due = first + INTERVAL * number;
        thread::sleep(due.saturating_duration_since(Instant::now()));
        scene::random_move(ENTITIES, &mut random)?.run(peer, &Target::default())?;
        Ok(due)
    };
    (0..EDITS).map(make).collect()
}

/// When each of the next `count` changes was stored, by the id of its author.
fn arrivals(peer: &Project, count: usize) -> impl Future<Output = HashMap<String, Vec<Instant>>> + use<> {
    let replica = peer.replica().clone();
    let (mut changed, first) = {
        let replica = replica.lock();
        (replica.subscribe(), replica.history().entries().len())
    };
    async move {
        let (mut seen, mut arrived) = (first, HashMap::<_, Vec<_>>::new());
        while seen < first + count && changed.changed().await.is_ok() {
            tokio::task::block_in_place(|| {
                for entry in &replica.lock().history().entries()[seen..] {
                    arrived
                        .entry(weft_link::PersonId(entry.origin.author.0).to_string())
                        .or_default()
                        .push(Instant::now());
                    seen += 1;
                }
            });
        }
        arrived
    }
}
