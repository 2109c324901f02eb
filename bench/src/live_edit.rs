//! One move, from A's command through B into B's player, beside the floor and stock Automerge.
//!
//! A and B are whole projects with their stores, links and file writers, and the player is the real live link. They
//! share this process so that one clock times them, and each has a runtime of its own.

use anyhow::{Context, Result};
use tokio::runtime::Runtime;
use weft_core::{
    Role, Target,
    commands::{Command, Invite},
};
use weft_format::{
    Revision,
    live::{Following, ToPlayer},
};
use weft_link::{FrameWriter, Identity, Network};
use weft_player::{Live, LiveOptions};

use crate::{
    floor, past,
    report::{Report, Samples, note, timed},
    scale, scene, stock,
};

pub(crate) const MOVES: usize = 1000;

pub(crate) fn run(report: &mut Report) -> Result<()> {
    let (mut figures, mut largest_patch) = (Vec::new(), 0);
    for entities in [1_000, 100_000] {
        let (samples, patch) = weft(entities, false)?;
        largest_patch = patch.max(largest_patch);
        figures.push([
            samples.show(&format!("Weft, {entities} entities")),
            samples.percentile(99),
            floor::time(entities)?.show(&format!("the floor, {entities} entities")),
            stock::time(entities)?.show(&format!("stock Automerge, {entities} entities")),
        ]);
    }
    let ([small, ..], [large, tail, floor, stock]) = (figures[0], figures[1]);
    report.at_most("Weft over the floor, 100000 entities", large / floor, 3.0);
    report.at_most("Weft at 100000 entities over Weft at 1000", large / small, 2.0);
    report.at_least("stock Automerge over Weft, 100000 entities", stock / large, 20.0);
    report.at_most("the 99th percentile over the median", tail / large, 5.0);
    report.at_most("bytes of a move's patch, with its framing", largest_patch as f64, 64.0);
    Ok(())
}

pub(crate) fn run_with_past(report: &mut Report) -> Result<()> {
    let fresh = weft(100_000, false)?.0.show("a move in a fresh project");
    let aged = weft(100_000, true)?.0.show(&format!("a move after {} edits", past::EDITS));
    report.at_most("with the past over without", aged / fresh, 3.0);
    Ok(())
}

/// Also returns the size of the largest patch.
fn weft(entities: usize, has_past: bool) -> Result<(Samples, usize)> {
    let (folder, target) = (tempfile::tempdir()?, Target::default());
    let [on_a, on_b, on_player] = [Runtime::new()?, Runtime::new()?, Runtime::new()?];
    let mut a = scene::project(folder.path(), entities, &on_a)?;
    if has_past {
        past::lengthen(&a)?;
        note("taking them in and closing, in seconds", timed(|| Ok(a.close()?))?.0.as_secs_f64());
        drop(a);
        scale::describe_opening(folder.path())?;
        a = scene::reopen(folder.path(), &on_a)?;
    }
    let ticket = Invite::from(Role::Editor).run(&a, &target)?.ticket;
    let (joining, b) = timed(|| scene::join(folder.path(), &ticket, &on_b))?;
    note("all of `weft join`, in seconds", joining.as_secs_f64());

    let ticket = Invite::from(Role::Player).run(&b, &target)?.ticket.parse()?;
    let options = LiveOptions {
        ticket,
        identity: Identity::generate(),
        network: Network::Loopback,
        following: Following::default(),
        paused: false,
    };
    let player = on_player.block_on(Live::bind(options))?;
    on_player.spawn({
        let player = player.clone();
        async move { player.run().await }
    });
    let mut changed = player.subscribe();
    let mut reach = |revision: Revision| {
        on_player.block_on(async {
            while player.session().revision() != revision {
                changed.changed().await?;
            }
            anyhow::Ok(())
        })
    };

    let location = b.editor()?.locate(&target)?;
    let (snapshot, mut feed) = b.editor()?.follow(location)?;
    reach(snapshot.revision)?;
    let (mut random, mut patches) = (fastrand::Rng::with_seed(1), Vec::new());
    let samples = Samples::take(MOVES, |_| {
        reach(scene::random_move(entities, &mut random)?.run(&a, &target)?.revision)?;
        patches.push(feed.try_recv()?);
        Ok(())
    })?;
    a.go_offline();
    b.go_offline();

    let sizes = patches.into_iter().map(|patch| Ok(FrameWriter::encode(&ToPlayer::Patch(patch))?.len()));
    Ok((samples, sizes.collect::<Result<Vec<_>>>()?.into_iter().max().context("no patch arrived")?))
}
