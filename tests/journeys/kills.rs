//! SIGKILL at random points never loses an acknowledged edit, and never leaves half of one.
//!
//! The sleeps here choose when to kill. Nothing depends on how long anything takes.

use std::{
    collections::BTreeSet,
    thread,
    time::{Duration, Instant},
};

use serde_json::{Value, json};

use crate::harness::{Api, Process, Project, ops::add, seeded_random};

/// Two ops, so that half an edit would show.
fn edit(path: &str) -> [Value; 2] {
    [add(path), add(&format!("{path}/Child"))]
}

#[track_caller]
fn assert_reopens_with(project: &Project, acknowledged: &[String]) {
    let paths: BTreeSet<String> = project.paths().into_iter().collect();
    for path in acknowledged {
        assert!(paths.contains(path), "{path} was acknowledged and then lost");
    }
    for path in paths.iter().filter(|path| path.matches('/').count() == 2) {
        assert!(paths.contains(&format!("{path}/Child")), "only half of the edit that added {path} is there");
    }
    project.check_layer().unwrap();
}

/// Returns the paths whose edits were acknowledged.
fn edit_until_cut_off(api: &Api, round: u32) -> Vec<String> {
    let (authorization, mut acknowledged) = (api.authorization(), Vec::new());
    loop {
        let path = format!("/World/Round{round}_{}", acknowledged.len());
        let transaction = json!({ "ops": edit(&path) });
        let answer = api.post("commands/apply", &[("Authorization", authorization.as_str())], &transaction);
        let Ok((status, answer)) = answer else { return acknowledged };
        assert_eq!(status, 200, "{answer}");
        acknowledged.push(path);
    }
}

#[test]
fn killing_the_server_loses_no_acknowledged_edit() {
    let (project, mut random) = (Project::empty(), seeded_random());
    let mut acknowledged = Vec::new();
    for round in 0..15 {
        let mut serving = project.serve();
        let first = format!("/World/Round{round}");
        project.apply(&edit(&first));
        acknowledged.push(first);

        let api = serving.api.clone();
        let editing = thread::spawn(move || edit_until_cut_off(&api, round));
        thread::sleep(Duration::from_micros(random.u64(..300_000)));
        assert!(serving.process.is_running(), "the server ended by itself");
        serving.process.kill();
        acknowledged.extend(editing.join().unwrap());
        assert_reopens_with(&project, &acknowledged);
    }
    assert_eq!(project.status()["problems"], json!([]));
}

#[test]
fn killing_a_command_loses_no_acknowledged_edit() {
    let (project, mut random) = (Project::empty(), seeded_random());
    let mut acknowledged = Vec::new();
    for round in 0..40 {
        // An edit that runs to its end shows how long a command lives just now, so the kills cover all of that.
        let (whole, started) = (format!("/World/Whole{round}"), Instant::now());
        project.apply(&edit(&whole));
        let lifetime = started.elapsed();
        acknowledged.push(whole);

        let path = format!("/World/Killed{round}");
        let file = project.file_beside("edit.json", json!({ "ops": edit(&path) }).to_string().as_bytes());
        let mut applying = Process::start(&mut project.command(&["apply", &file]));
        thread::sleep(lifetime.mul_f64(random.f64() * 1.2));
        if let Some(code) = applying.kill().code() {
            assert_eq!(code, 0, "the command failed before it was killed");
            acknowledged.push(path);
        }
        assert_reopens_with(&project, &acknowledged);
    }
    assert_eq!(project.status()["problems"], json!([]));
}
