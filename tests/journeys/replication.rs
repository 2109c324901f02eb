//! Peers that are not all there at once.

use std::fs;

use crate::harness::{Process, Project, assert_error, eventually, ops::add, same, textured_model, wait_until_level};

#[test]
fn changes_and_assets_pass_through_a_third_peer() {
    let middle = Project::empty();
    let _serving = middle.serve();
    // Neither end is served, except for the last step, so each is online only during its own command.
    let (a, c) = (middle.teammate(), middle.teammate());

    a.import_poster();
    let sent = a.json(&["sync"]);
    let received = c.json(&["sync"]);
    assert_eq!(received["revision"], sent["revision"]);
    c.check_layer().unwrap();
    assert_eq!(fs::read(c.root.join("Assets/Poster.glb")).unwrap(), textured_model());
    assert_eq!(c.entity("/World/Poster")["triangles"], 2);

    c.apply(&[add("/World/Poster/Reply")]);
    c.json(&["sync"]);
    let _serving_a = a.serve();
    wait_until_level(&a, &middle);
    assert_eq!(a.revision(), c.revision());
    assert!(a.has("/World/Poster/Reply"));
}

#[test]
fn an_unreachable_peer_does_not_block_an_edit() {
    let a = Project::empty();
    let serving = a.serve();
    let b = a.teammate();
    serving.stop();

    let mut syncing = Process::start(&mut b.command(&["sync", "--timeout", "600"]));
    eventually("the sync holds the project", || same(b.root.join(".weft/owner.json").exists(), true));
    b.apply(&[add("/World/Meanwhile")]);
    assert!(b.has("/World/Meanwhile"));
    assert!(syncing.is_running(), "the edit should have finished while the sync was still waiting");

    let _serving = a.serve();
    assert!(syncing.wait().success());
    assert!(a.has("/World/Meanwhile"));
}

#[test]
fn a_sync_that_reaches_nobody_fails_and_says_that_the_work_is_safe() {
    let a = Project::empty();
    assert_error(&a.run(&["sync", "--timeout", "0.2"]), "unreachable", &["saved here", "weft invite"]);
    let serving = a.serve();
    let b = a.teammate();
    serving.stop();
    assert_error(&b.run(&["sync", "--timeout", "0.2"]), "unreachable", &["saved here", "weft serve"]);
}
