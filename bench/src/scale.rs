//! A large project through a day: building it, reopening it, a teammate joining, idling, and catching up.

use std::{env, path::Path, process::Command as Program, sync::Arc, thread, time::Duration};

use anyhow::{Context, Result, ensure};
use automerge::Automerge;
use parking_lot::Mutex;
use serde_json::json;
use tokio::runtime::Runtime;
use weft_core::{
    Project, Role, Target,
    commands::{Command, Invite},
    transaction::Transaction,
};
use weft_doc::{Branch, Change, Document, Position, WorkspaceId};
use weft_link::{Identity, Network, Ticket};
use weft_net::{Node, NodeOptions, Replica};
use weft_store::{Blobs, Store};

use crate::{
    floor,
    report::{Report, Samples, note, timed},
    scene::{self, BATCH},
    served::{self, Served},
};

const OFFLINE_EDITS: usize = 10_000;
const IDLING: Duration = Duration::from_secs(20);
const PATIENCE: Duration = Duration::from_secs(60);

/// Each is to grow no faster than the project.
const GROWTH: [&str; 5] = ["adding them all", "reopening", "joining", "steady memory", "peak memory"];

pub(crate) fn run(report: &mut Report) -> Result<()> {
    let small = measure(10_000, &mut Report::unjudged())?;
    let large = measure(100_000, report)?;
    for ((what, small), large) in GROWTH.into_iter().zip(small).zip(large) {
        report.at_most(&format!("{what}, 100000 entities over 10000"), large / small, 10.0);
    }
    Ok(())
}

fn measure(entities: usize, report: &mut Report) -> Result<[f64; GROWTH.len()]> {
    println!("-- {entities} entities");
    let (folder, runtime) = (tempfile::tempdir()?, Runtime::new()?);
    let (folder, project) = (folder.path(), scene::project(folder.path(), 0, &runtime)?);
    let adding = add(&project, entities, report)?;
    let invite = || Ok::<_, anyhow::Error>(Invite::from(Role::Editor).run(&project, &Target::default())?.ticket);
    let (tickets, mut document) = ([invite()?, invite()?], Document::default());
    document.apply(&changes(&project, 0)?);
    note("closing, in seconds", timed(|| Ok(project.close()?))?.0.as_secs_f64());
    drop(project);

    let reopening = reopen(folder, report)?;
    let editor = Served::open(folder)?;
    editor.settle()?;
    let saved = document.save();
    let (loading, _) = timed(|| Ok(Automerge::load(&saved)?))?;
    let joining = fetch_history(folder, tickets[0].parse()?, &runtime)?.as_secs_f64();
    note("a joiner's history is durable, in seconds", joining);
    note("Automerge loads it, in seconds", loading.as_secs_f64());
    report.at_most("joining over Automerge's loading", joining / loading.as_secs_f64(), 2.0);
    let (whole, teammate) = timed(|| scene::join(folder, &tickets[1], &runtime))?;
    note("all of `weft join`, in seconds", whole.as_secs_f64());

    teammate.go_online()?;
    scene::random_move(entities, &mut fastrand::Rng::with_seed(1))?.run(&teammate, &Target::default())?;
    ensure!(served::weft(folder)?.arg("sync").output()?.status.success(), "the teammate was not reached");
    editor.settle()?;
    report.at_most("percent of a core, idle with a peer", 100.0 * editor.load(IDLING)?, 1.0);
    let [steady, peak] = editor.memory()?;
    report.at_most("steady memory in MB", steady, 700.0);
    note("peak memory in MB", peak);
    teammate.go_offline();
    editor.close()?;

    let elsewhere = Runtime::new()?;
    catch_up(&scene::reopen(folder, &elsewhere)?, &teammate, entities, report)?;
    Ok([adding, reopening, joining, steady, peak])
}

/// Returns the seconds that all batches took. The baseline goes first, so that no writing of layers slows it.
fn add(project: &Arc<Project>, entities: usize, report: &mut Report) -> Result<f64> {
    let ((mut document, maps), mut own, mut bare) = (floor::document(0)?, Vec::new(), Vec::new());
    let batches = (0..entities).step_by(BATCH).map(|first| first..first + BATCH);
    for batch in batches.clone() {
        bare.push(timed(|| floor::add(&mut document, &maps, batch))?.0);
    }
    for json in batches.map(scene::adding) {
        own.push(timed(|| Ok(Transaction::from_json(json)?.run(project, &Target::default())?))?.0);
    }
    let [all, all_bare] = [&own, &bare].map(|times| times.iter().sum::<Duration>().as_secs_f64());
    note("adding them all, in seconds", all);
    note("Automerge writing them all, in seconds", all_bare);
    let own = Samples::of(own).show("adding 10000 entities");
    report.at_most("over Automerge's own writing", own / Samples::of(bare).show("Automerge writing them"), 1.5);
    Ok(all)
}

fn reopen(folder: &Path, report: &mut Report) -> Result<f64> {
    const OPEN: &str = "import sys, time; from pxr import Usd
started = time.perf_counter(); stage = Usd.Stage.Open(sys.argv[1]); print(time.perf_counter() - started, flush=True)";
    let python = env::var_os("WEFT_TEST_PYTHON").context("run it through ./dev bench, which installs usd-core")?;
    let (mut own, mut panels, mut usd) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..3 {
        let editor = Served::open(folder)?;
        own.push(editor.first_frame);
        panels.push(editor.panels);
        drop(editor);
        let said =
            Program::new(&python).args(["-I", "-c", OPEN]).arg(folder.join("project/Scenes/Main.usda")).output()?;
        usd.push(Duration::from_secs_f64(String::from_utf8(said.stdout)?.trim().parse()?));
    }
    let own = Samples::of(own).show("reopening, to the first frame");
    Samples::of(panels).show("reopening, until the panels are filled");
    report.at_most("over usd-core's opening", own / Samples::of(usd).show("usd-core opening it"), 0.25);
    Ok(own)
}

/// The part of a join that ends with every change checked and on disk.
fn fetch_history(folder: &Path, ticket: Ticket, runtime: &Runtime) -> Result<Duration> {
    let (took, node) = timed(|| {
        let store = Store::open(&folder.join("fetched.redb"))?;
        let replica = Replica::open(ticket.project(), store, Blobs::new(folder.join("fetched")))?;
        let options = NodeOptions::new(Identity::generate(), Vec::new(), Network::Loopback);
        let options = NodeOptions { ticket: Some(ticket), ..options };
        let node = runtime.block_on(Node::start(Arc::new(Mutex::new(replica)), options, ()))?;
        ensure!(runtime.block_on(node.sync_with_any(PATIENCE)), "the editor did not answer");
        Ok(node)
    })?;
    runtime.block_on(node.close());
    Ok(took)
}

/// From when the teammate goes online until the other's scene has every edit.
fn catch_up(project: &Arc<Project>, teammate: &Arc<Project>, entities: usize, report: &mut Report) -> Result<()> {
    let (mut document, target, mut random) = (Document::default(), Target::default(), fastrand::Rng::with_seed(2));
    document.apply(&changes(teammate, 0)?);
    let first = teammate.editor()?.change_count();
    for _ in 0..OFFLINE_EDITS {
        scene::random_move(entities, &mut random)?.run(teammate, &target)?;
    }
    // Its files are written now, and so not while it is timed.
    teammate.close()?;
    let offline = changes(teammate, first)?;
    // This is only Automerge's parsing and `apply_changes`.
    let (bare, ()) = timed(|| {
        document.apply(&offline);
        Ok(())
    })?;

    // An edit that changes nothing opens the scene, and waits for the document.
    let rename = json!({ "ops": [{ "op": "rename", "entity": "/World/E0", "name": "E0" }] });
    Transaction::from_json(rename)?.run(project, &target)?;
    project.go_online()?;
    let wanted = teammate.editor()?.revision(WorkspaceId::MAIN);
    let (own, ()) = timed(|| {
        teammate.go_online()?;
        while project.editor()?.revision(WorkspaceId::MAIN) != wanted {
            thread::sleep(Duration::from_millis(5));
        }
        project.editor().map(drop).map_err(Into::into)
    })?;
    [project, teammate].into_iter().for_each(|it| it.go_offline());
    note("catching up on 10000 edits, in seconds", own.as_secs_f64());
    note("Automerge applies them, in seconds", bare.as_secs_f64());
    report.at_most("catching up over Automerge's applying", own.div_duration_f64(bare), 2.0);
    Ok(())
}

/// Those of main, from a position on.
fn changes(project: &Project, first: Position) -> Result<Vec<Change>> {
    let mut replica = project.replica().lock();
    let entries = replica.history().entries().iter().enumerate().skip(first);
    let positions =
        Vec::from_iter(entries.filter(|it| it.1.origin.branch == Branch::content(WorkspaceId::MAIN)).map(|it| it.0));
    positions.into_iter().map(|position| Ok(replica.change(position)?)).collect()
}

/// A million cells, with no target.
pub(crate) fn run_cells(_: &mut Report) -> Result<()> {
    let (folder, runtime) = (tempfile::tempdir()?, Runtime::new()?);
    let project = scene::project(folder.path(), 0, &runtime)?;
    let ops = json!([
        { "op": "add", "path": "/World/Slab", "components": { "RenderShape": { "size": [1, 0.2, 1] } } },
        { "op": "prefab", "action": "make", "entity": "/World/Slab" },
        { "op": "add", "path": "/World/Ground" },
        { "op": "tiles", "entity": "/World/Ground", "prefab": "Slab", "area": [[-500, 0, -500], [499, 0, 499]] },
    ]);
    let (painting, _) =
        timed(|| Ok(Transaction::from_json(json!({ "ops": ops }))?.run(&project, &Target::default())?))?;
    note("painting 1000000 cells, in seconds", painting.as_secs_f64());
    let erase = |x| {
        let op = json!({ "op": "tiles", "entity": "/World/Ground", "prefab": null, "cells": [[x, 0, 0]] });
        Ok(Transaction::from_json(json!({ "ops": [op] }))?.run(&project, &Target::default()).map(drop)?)
    };
    Samples::take(20, erase)?.show("erasing one of them");
    note("closing, in seconds", timed(|| Ok(project.close()?))?.0.as_secs_f64());
    drop(project);
    describe_opening(folder.path())
}

pub(crate) fn describe_opening(folder: &Path) -> Result<()> {
    let editor = Served::open(folder)?;
    editor.settle()?;
    let [steady, peak] = editor.memory()?;
    note("reopening, to the first frame, in seconds", editor.first_frame.as_secs_f64());
    note("reopening, until the panels are filled, in seconds", editor.panels.as_secs_f64());
    note("steady memory in MB", steady);
    note("peak memory in MB", peak);
    editor.close()
}
