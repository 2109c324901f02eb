//! What each release stored still opens, and what a later one stores is refused in plain words.
//!
//! `tests/formats` has an archive for each release whose formats differ. Never change one that has been released.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::{Value, json};

use crate::harness::{ops::*, *};

const WAIT: &[u8] = br#"{"actions": [{"action": "tick", "count": 30}, {"action": "assert", "stateKey": "powered", "stateEquals": true}]}"#;
/// Each is answered from the project's history.
const QUESTIONS: [&[&str]; 7] = [
    &["inspect"],
    &["inspect", "--scene", "Vault"],
    &["inspect", "-w", "Aside"],
    &["log"],
    &["comment", "list"],
    &["package", "list"],
    &["members"],
];

fn archives() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("formats")
}

fn unpacked() -> impl Iterator<Item = Project> {
    let all = Vec::from_iter(fs::read_dir(archives()).unwrap().map(|entry| entry.unwrap().path()));
    assert!(!all.is_empty());
    all.into_iter().map(|archive| {
        let person = Person::new();
        assert!(succeeds(person.command("tar").arg("-xzf").arg(archive)));
        Project { root: person.path("two-keys"), person }
    })
}

/// A later version may say more.
#[track_caller]
fn assert_holds(found: &Value, stored: &Value, place: &str) {
    match stored {
        Value::Object(fields) => {
            fields.iter().for_each(|(name, it)| assert_holds(&found[name], it, &format!("{place}.{name}")));
        }
        Value::Array(items) => {
            assert_eq!(found.as_array().map(Vec::len), Some(items.len()), "{place}");
            items.iter().enumerate().for_each(|(at, it)| assert_holds(&found[at], it, &format!("{place}[{at}]")));
        }
        _ => assert_eq!(found, stored, "{place}"),
    }
}

#[track_caller]
fn assert_answers(project: &Project) {
    let answers: Value = serde_json::from_slice(&fs::read(project.person.path("answers.json")).unwrap()).unwrap();
    for (index, question) in QUESTIONS.into_iter().enumerate() {
        assert_holds(&project.json(question), &answers[index], &question.join(" "));
    }
}

#[test]
fn a_stored_project_opens_whole_and_can_be_worked_on() {
    for project in unpacked() {
        assert_answers(&project);
        assert_eq!(project.status()["problems"], json!([]));
        assert_eq!(project.json(&["test"])["passed"], true);
        project.json(&["undo"]);
        assert!(!project.has("/World/Last"));
        project.json(&["workspace", "merge", "Aside"]);
        assert!(project.has("/World/Unmerged"));
        project.export("again");
    }
}

#[test]
fn a_stored_backup_restores_and_the_visible_files_alone_give_the_scene() {
    for project in unpacked() {
        let paths = project.paths();
        fs::remove_dir_all(project.root.join(".weft")).unwrap();
        assert_eq!(project.paths(), paths);
        fs::remove_dir_all(&project.root).unwrap();
        json_of(&project.person.run(&["restore", "backup.zip", "two-keys"])).unwrap();
        assert_answers(&project);
    }
}

#[test]
fn a_stored_capsule_plays_on() {
    for project in unpacked() {
        let scenario = project.file_beside("wait.json", WAIT);
        assert_eq!(project.json(&["test", &scenario, "--from", "moment.capsule"])["passed"], true);
    }
}

#[test]
fn a_stored_export_plays_with_the_present_player_and_its_room_goes_on() {
    for Project { person, root } in unpacked() {
        let game = person.path("export/game");
        install(&executable("weft-player"), &game);
        assert!(succeeds(person.command(&game).arg("--scenario").arg(root.join("Tests/Block.json"))));
        assert!(succeeds(person.command(&game).args(["--replay", "recording"])));
        let mut host = Process::start(person.command(&game).args(["--host", "--headless", "--keep", "room"]));
        assert!(host.first_line().starts_with("weftroom"));
    }
}

#[test]
fn a_newer_project_or_backup_is_refused_and_left_alone() {
    let project = Project::empty();
    project.edit("project.json", |text| text.replace(r#""format": 1"#, r#""format": 999"#));
    let before = project.visible_files();
    assert_error(&project.try_apply(&[add("/World/New")]), "not_a_project", &["newer version of Weft"]);
    assert_eq!(project.visible_files(), before);

    let mut archive = zip::ZipWriter::new(fs::File::create(project.person.path("newer.zip")).unwrap());
    archive.start_file("backup.json", zip::write::SimpleFileOptions::default()).unwrap();
    serde_json::to_writer(&mut archive, &json!({ "format": 999 })).unwrap();
    archive.finish().unwrap();
    assert_error(&project.person.run(&["restore", "newer.zip", "copy"]), "refused", &["newer version of Weft"]);
}

/// Its key is made for the archive, and opens nothing else.
#[test]
#[ignore = "it writes this version's archive; see Formats in docs/architecture.md"]
fn store_the_samples_of_this_version() {
    let project = checkout("two-keys");
    let person = &project.person;
    project.json(&["import", &project.file_beside("Poster.glb", &textured_model()), "--at", "/World/Poster"]);
    project.json(&["package", "install", "toys", "--accept"]);
    project.apply(&[layer("add", "Dusk"), in_layer("Dusk", set("/World/Sun", "Light", json!({ "shadows": false })))]);
    project.json(&["comment", "add", "Wider?", "--on", "/World/Lift"]);
    project.json(&["history", "name", "First"]);
    project.json(&["workspace", "new", "Aside"]);
    let edit = project.file_beside("edit.json", json!({ "ops": [add("/World/Unmerged")] }).to_string().as_bytes());
    project.json(&["apply", "-w", "Aside", &edit]);
    project.json(&["workspace", "switch", "main"]);
    project.apply(&[add("/World/Last")]);
    project.json(&["backup", "backup.zip"]);

    let mut scenario: Value = project.read("Tests/Block.json").parse().unwrap();
    scenario["actions"].as_array_mut().unwrap().push(json!({ "action": "assert", "path": "/Nowhere", "exists": true }));
    let failing = project.file_beside("failing.json", scenario.to_string().as_bytes());
    assert!(!project.run(&["test", &failing, "--failure-capsule", "moment.capsule"]).status.success());

    let game = project.export("export");
    let keeping = ["--host", "--headless", "--keep", "room", "--record", "recording"];
    let mut host = Process::start(person.command(&game).args(keeping));
    let guest = Process::start(person.command(&game).args(["--join", &host.first_line(), "--headless"]));
    host.wait_for_log("has joined");
    host.stop();
    drop(guest);

    let mut answers = QUESTIONS.map(|question| project.json(question));
    // Those that come with Weft change from release to release.
    answers[5].as_object_mut().unwrap().remove("available");
    fs::write(person.path("answers.json"), json!(answers).to_string()).unwrap();
    fs::create_dir_all(archives()).unwrap();
    let kept =
        ["home", "two-keys", "answers.json", "backup.zip", "moment.capsule", "export/content", "room", "recording"];
    let mut tar = Command::new("tar");
    tar.current_dir(person.path("")).args(["--exclude=cache", "--owner=0", "--group=0", "--numeric-owner", "-czf"]);
    assert!(succeeds(tar.arg(archives().join(concat!(env!("CARGO_PKG_VERSION"), ".tar.gz"))).args(kept)));
}
