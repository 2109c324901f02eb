//! When one page's typing is stored, and what else changes its text.

use std::{fs, time::Duration};

use serde_json::json;
use weft_core::commands::*;
use weft_format::ScriptSource;

use super::{Page, REST};

#[test]
fn a_burst_is_stored_after_a_pause_as_one_undo_step() {
    let mut page = Page::with_text("-- ");
    let changes = page.window.status("changes").as_u64().unwrap();
    for letter in ["a", "b", "c"] {
        page.append(letter);
        page.window.pass(Duration::from_millis(300));
    }
    assert_eq!((page.stored().as_str(), page.window.view.until_due()), ("-- ", Some(Duration::from_millis(300))));
    page.window.pass(REST);
    assert_eq!((page.stored().as_str(), page.window.view.until_due()), ("-- abc", None));
    assert_eq!((page.window.status("changes"), page.window.status("undo")), (json!(changes + 1), json!("Type in Act")));

    page.append("d");
    for text in ["-- abc", "-- "] {
        page.window.press("undo");
        assert_eq!([page.text(), page.stored()], [text; 2]);
    }
}

#[test]
fn typing_with_no_pause_is_stored_every_five_seconds() {
    let mut page = Page::with_text("--");
    for _ in 0..12 {
        page.append("x");
        page.window.pass(Duration::from_millis(500));
    }
    assert_eq!(page.stored(), format!("--{}", "x".repeat(10)));
}

#[test]
fn closing_the_script_the_window_or_the_project_stores_the_last_keys() {
    let mut page = Page::with_text("--");
    let mut other = Page::of(page.window.another());
    other.append("1");
    drop(other);
    assert_eq!([page.stored(), page.text()], ["--1"; 2]);

    page.append("2");
    page.window.send(json!({ "type": "closeScript", "script": page.script }));
    assert_eq!(page.stored(), "--12");

    let mut page = Page::of(page.window);
    page.append("3");
    page.window.project().close().unwrap();
    assert_eq!(fs::read_to_string(page.window.folder().join("game/Scripts/Act.lua")).unwrap(), "--123");
}

#[test]
fn a_rewrite_from_elsewhere_merges_with_typing_that_is_not_stored_yet() {
    let mut page = Page::with_text("local a = 1\nlocal b = 2\n");
    page.replace("2", "20");
    page.window.apply(None, json!({ "op": "script", "module": "Act", "contents": "local a = 10\nlocal b = 2\n" }));
    page.window.pass(REST);
    assert_eq!([page.text(), page.stored()], ["local a = 10\nlocal b = 20\n"; 2]);
}

#[test]
fn problems_follow_the_text_after_a_short_wait() {
    let mut page = Page::with_text("local a = 1\nreturn {}");
    let lines = |page: &Page| {
        let problems = page.window.state["scriptProblems"]["problems"].as_array().unwrap();
        problems.iter().map(|problem| problem["line"].as_u64().unwrap()).collect::<Vec<_>>()
    };
    page.replace("{}", "{");
    assert!(lines(&page).is_empty());
    page.window.pass(Duration::from_millis(300));
    assert_eq!(lines(&page), [2]);
    page.append("}");
    page.window.pass(REST);
    assert!(lines(&page).is_empty());
}

#[test]
fn a_refused_update_starts_the_page_afresh_and_loses_nothing_before_it() {
    let spoilers: [fn(&mut Page); 3] = [
        |page| page.send_update(&[1, 2, 3]),
        |page| page.append("\r\n"),
        |page| page.append(&"x".repeat(ScriptSource::MAX_BYTES)),
    ];
    for spoil in spoilers {
        let mut page = Page::with_text("--");
        page.append("good");
        spoil(&mut page);
        assert_eq!((page.text().as_str(), &page.window.state["notice"]["level"]), ("--good", &json!("error")));
        page.append("!");
        page.window.pass(REST);
        assert_eq!(page.stored(), "--good!");
    }
}

#[test]
fn keys_on_their_way_during_a_switch_go_to_the_workspace_that_they_were_typed_in() {
    let mut page = Page::with_text("--");
    page.window.run(None, NewWorkspace { name: "idea".into(), at: None });
    page.append("a");
    page.window.run(Some("idea"), SwitchWorkspace {});
    page.append("b");
    assert_eq!([page.text(), page.stored()], ["--"; 2]);
    page.window.run(Some("main"), SwitchWorkspace {});
    assert_eq!([page.text(), page.stored()], ["--ab"; 2]);
}

#[test]
fn the_past_is_shown_and_cannot_be_typed_in() {
    let mut page = Page::with_text("-- old");
    page.window.run(None, NameVersion { name: "start".into(), at: None });
    page.replace("old", "new");
    page.window.send(json!({ "type": "look", "lens": { "kind": "history", "at": "start" } }));
    assert_eq!((page.text().as_str(), &page.window.state["scriptOpened"]["writable"]), ("-- old", &json!(false)));
    page.append("!");
    assert_eq!((page.text().as_str(), page.window.notice()), ("-- old", "This script cannot be edited here."));
    page.window.press("cancel");
    assert_eq!([page.text(), page.stored()], ["-- new"; 2]);
}

#[test]
fn a_deleted_script_is_absent_until_it_is_brought_back() {
    let mut page = Page::with_text("-- here");
    page.window.apply(None, json!({ "op": "script", "action": "delete", "module": "Act" }));
    assert_eq!(page.window.events("scriptAbsent").len(), 1);
    page.window.press("undo");
    assert_eq!((page.text().as_str(), page.window.events("scriptOpened").len()), ("-- here", 2));
}
