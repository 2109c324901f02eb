//! Other people's edits during play.

use serde_json::json;
use weft_core::{Role, commands::*};

use super::{paint, set};
use crate::{team::add, window::Window};

/// The first has played for a third of a second.
fn pair() -> (Window, Window) {
    let mut ada = Window::with_crate();
    let bob = ada.teammate(Role::Editor);
    ada.press("play");
    ada.ticks(20);
    (ada, bob)
}

#[test]
fn recolouring_a_falling_crate_does_not_send_it_back() {
    let (mut ada, mut bob) = pair();
    let fallen = ada.position();
    bob.apply(None, paint([0, 0, 1]));
    ada.until(|ada| ada.color() == &json!([0, 0, 1]));
    assert_eq!((ada.position(), &ada.game()["unkept"]), (fallen, &json!(false)));
    assert!(bob.game().is_null());

    bob.apply(None, json!({ "op": "delete", "entity": "/World/Box" }));
    ada.until(|ada| ada.names().is_empty());
    ada.ticks(1);
    assert!(ada.selected().is_null() && ada.console().is_empty());
}

#[test]
fn held_edits_wait_until_the_hold_ends_or_the_game_stops_and_ones_own_do_not() {
    let (mut ada, mut bob) = pair();
    let grey = ada.color().clone();
    ada.send(json!({ "type": "hold", "on": true }));
    bob.apply(None, paint([0, 0, 1]));
    bob.apply(None, add("/World/Bobs"));
    ada.until(|ada| ada.game()["held"] == 2);
    ada.apply(None, add("/World/Adas"));
    assert_eq!((ada.color(), ada.names(), &ada.game()["held"]), (&grey, vec!["Box", "Adas"], &json!(2)));

    let fallen = ada.position();
    ada.send(json!({ "type": "hold", "on": false }));
    assert_eq!((ada.color(), ada.names(), ada.position()), (&json!([0, 0, 1]), vec!["Box", "Bobs", "Adas"], fallen));

    ada.send(json!({ "type": "hold", "on": true }));
    bob.apply(None, paint([0, 1, 0]));
    ada.until(|ada| ada.game()["held"] == 1);
    ada.press("stop");
    assert_eq!(ada.color(), &json!([0, 1, 0]));
}

#[test]
fn keeping_a_field_that_a_teammate_wrote_unseen_lists_a_conflict_and_loses_neither() {
    for is_holding in [false, true] {
        let (mut ada, mut bob) = pair();
        ada.send(json!({ "type": "hold", "on": is_holding }));
        ada.edit(paint([1, 0, 0]));
        bob.apply(None, paint([0, 0, 1]));
        bob.apply(None, set("RigidBody", json!({ "mass": 7 })));
        ada.until(|ada| ada.status("revision") == bob.status("revision"));
        assert_eq!(ada.color(), &json!([1, 0, 0]));

        ada.press("keep");
        ada.press("stop");
        let [conflict] = ada.run(None, ListConflicts {}).conflicts.try_into().unwrap();
        assert_eq!((conflict.field.as_deref(), conflict.choices.len()), (Some("RenderShape.color"), 2));
        assert_eq!(ada.color(), &json!([1, 0, 0]));
        assert_eq!(ada.inspected()["active"]["components"]["RigidBody"]["mass"], 7);
    }
}

#[test]
fn a_viewer_can_play_and_cannot_keep() {
    let mut ada = Window::with_crate();
    let mut viewer = ada.teammate(Role::Viewer);
    let revision = viewer.status("revision");
    viewer.select("Box");
    viewer.press("play");
    viewer.ticks(10);
    viewer.edit(paint([1, 0, 0]));
    viewer.press("keep");
    assert!(viewer.position()[1] < 100.0);
    assert_eq!((&viewer.state["notice"]["level"], viewer.status("revision")), (&json!("error"), revision));
}
