//! Edits to a running game's scripts.

use std::sync::Arc;

use crate::project::{Project, system};

const COUNTER: &str = "local count = 0 return weft.system('', {}, function() count = count + 1 return count end)";
const USER: &str = "local tools = require('scripts.Tools') return weft.system('', {}, function() return tools end)";

#[test]
fn an_edit_reloads_its_script_and_no_other() {
    let mut project = Project::new(&[("Main", &system("return 1")), ("Counter", COUNTER)]);
    assert_eq!([project.number("Main"), project.number("Counter")], [1, 1]);
    project.write("Main", &system("return 2"));
    assert_eq!([project.number("Main"), project.number("Counter")], [2, 2]);
}

#[test]
fn the_same_text_again_is_no_edit() {
    let mut project = Project::new(&[("Counter", COUNTER)]);
    let before = project.scripts.module("scripts.Counter").unwrap();
    project.write("Counter", COUNTER);
    assert!(Arc::ptr_eq(&before, &project.scripts.module("scripts.Counter").unwrap()));
}

#[test]
fn a_text_that_does_not_load_leaves_the_last_good_one_running() {
    let mut project = Project::new(&[("Counter", COUNTER)]);
    assert_eq!(project.number("Counter"), 1);
    let broken = [("\n\nlocal = 1", "near '='"), ("\n\nerror('boom')", "boom"), ("\n\nwhile true do end", "budget")];
    for (count, (text, words)) in (2..).zip(broken) {
        project.write("Counter", text);
        project.tick();
        assert_eq!(project.number("Counter"), count);
        project.expect_message("Scripts/Counter.lua:3: ", words);
    }
    project.write("Counter", &system("return 100"));
    assert_eq!((project.number("Counter"), project.messages()), (100, vec![]));
}

#[test]
fn a_script_that_never_loaded_runs_once_it_is_mended() {
    let mut project = Project::new(&[("Main", "return weft.system(")]);
    assert!(!project.runs("Main") && !project.runs("Main"));
    project.expect_message("Scripts/Main.lua:1: ", "<eof>");
    project.write("Main", &system("return 1"));
    assert_eq!(project.number("Main"), 1);
}

#[test]
fn an_edit_to_shared_code_reloads_its_users_at_any_remove() {
    let mut project = Project::new(&[
        ("Base", "return 1"),
        ("Tools", "return require('scripts.Base') * 10"),
        ("Main", USER),
        (
            "Late",
            "local kept return weft.system('', {}, function() kept = kept or require('scripts.Base') return kept end)",
        ),
    ]);
    assert_eq!([project.number("Main"), project.number("Late")], [10, 1]);
    project.write("Base", "return 2");
    assert_eq!([project.number("Main"), project.number("Late")], [20, 2]);
}

#[test]
fn broken_or_deleted_shared_code_stops_none_of_its_users() {
    let mut project = Project::new(&[("Tools", "return 1"), ("Main", USER)]);
    assert_eq!(project.number("Main"), 1);
    project.write("Tools", "return +");
    assert_eq!(project.number("Main"), 1);
    project.expect_message("Scripts/Tools.lua:1: ", "'+'");

    project.remove("Tools");
    assert_eq!(project.number("Main"), 1);
    project.expect_message("Scripts/Main.lua:1: ", "there is no script scripts.Tools");
    project.write("Tools", "return 3");
    assert_eq!(project.number("Main"), 3);
}

#[test]
fn the_last_good_text_follows_shared_code_too() {
    let mut project = Project::new(&[("Tools", "return 1"), ("Main", USER)]);
    assert_eq!(project.number("Main"), 1);
    project.write("Main", "return +");
    project.write("Tools", "return 2");
    assert_eq!(project.number("Main"), 2);
    project.expect_message("Scripts/Main.lua:1: ", "'+'");
}

#[test]
fn a_user_starts_once_what_it_requires_exists() {
    let mut project = Project::new(&[("Main", USER)]);
    assert!(!project.runs("Main"));
    project.write("Tools", "return 4");
    assert_eq!(project.number("Main"), 4);
}

#[test]
fn a_cycle_made_by_an_edit_is_reported_and_can_be_undone() {
    let mut project = Project::new(&[("Tools", "return 1"), ("Main", USER)]);
    assert_eq!(project.number("Main"), 1);
    project.write("Tools", "require('scripts.Main') return 2");
    assert_eq!(project.number("Main"), 1);
    assert!(project.messages().iter().any(|message| message.contains("require each other")));
    project.write("Tools", "return 3");
    assert_eq!((project.number("Main"), project.messages()), (3, vec![]));
}

#[test]
fn a_deleted_script_stops() {
    let mut project = Project::new(&[("Counter", COUNTER)]);
    assert_eq!(project.number("Counter"), 1);
    project.remove("Counter");
    assert!(!project.runs("Counter"));
    project.expect_message("there is no script scripts.Counter", "");
}

/// However the edits came, the running value is the one that a fresh game would compute from the same texts.
#[test]
fn any_series_of_edits_ends_as_a_fresh_load_does() {
    const SCRIPTS: usize = 6;
    for seed in 0..10 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut project = Project::new(&[("Main", &USER.replace("Tools", "S0"))]);
        for _ in 0..60 {
            let script = random.usize(..SCRIPTS);
            let text = match random.u8(..6) {
                0 => "return +".to_owned(),
                _ => format!("return {} + require('scripts.S{}')", random.u8(..), random.usize(..SCRIPTS)),
            };
            match random.u8(..5) {
                0 => project.remove(&format!("S{script}")),
                1 | 2 => project.write(&format!("S{script}"), &format!("return {}", random.u8(..))),
                _ => project.write(&format!("S{script}"), &text),
            }
            let fresh = Project { gameplay: project.gameplay.clone(), ..Project::new(&[]) };
            fresh.tick();
            if fresh.runs("Main") {
                assert_eq!(project.number("Main"), fresh.number("Main"), "seed {seed}");
            }
        }
    }
}
