//! `weft backup`, `weft restore` and `weft doctor`.

use std::{fs, path::PathBuf};

use crate::harness::{ops::add, *};

fn original(project: &Project) -> PathBuf {
    project.root.join(".weft/originals").join(blake3::hash(&textured_model()).to_hex().as_str())
}

fn flip(path: &PathBuf, place: impl Fn(&[u8]) -> Vec<usize>) {
    let mut bytes = fs::read(path).unwrap();
    let places = place(&bytes);
    assert!(!places.is_empty());
    places.into_iter().for_each(|at| bytes[at] ^= 0x55);
    fs::write(path, bytes).unwrap();
}

#[test]
fn a_restored_backup_is_whole_and_merges_with_the_copies_that_went_on() {
    let a = Project::empty();
    let serving = a.serve();
    a.import_poster();
    a.json(&["comment", "add", "--on", "/World", "Keep this"]);
    a.json(&["workspace", "new", "idea"]);
    a.json(&["workspace", "switch", "main"]);
    let b = a.teammate();
    for project in [&a, &b] {
        fs::create_dir_all(project.root.join("Tests")).unwrap();
        fs::write(project.root.join("Tests/Lands.json"), r#"{"actions": []}"#).unwrap();
    }
    a.json(&["backup", "kept ü.weftbackup"]);
    let (revision, files) = (a.revision(), b.visible_files());
    a.apply(&[add("/World/Lost")]);
    b.json(&["sync"]);
    serving.stop();
    fs::remove_dir_all(&a.root).unwrap();

    json_of(&a.person.run(&["restore", "kept ü.weftbackup", "game"])).unwrap();
    assert!(a.revision() == revision && a.visible_files() == files);
    assert_eq!(list(&a.json(&["workspace", "list"])["workspaces"]).len(), 2);
    assert_eq!(list(&a.json(&["comment", "list"])["threads"]).len(), 1);
    a.apply(&[add("/World/After")]);
    let _serving = b.serve();
    a.json(&["sync"]);
    wait_until_level(&a, &b);
    assert!(a.has("/World/Lost") && b.has("/World/After"));
}

#[test]
fn a_damaged_backup_is_refused_and_leaves_nothing() {
    let a = Project::empty();
    a.import_poster();
    a.json(&["backup", "-o", "whole"]);
    let whole = fs::read(a.person.path("whole")).unwrap();
    let flipped = |at: usize| [&whole[..at], &[!whole[at]], &whole[at + 1..]].concat();
    let model = whole.windows(4).position(|bytes| bytes == b"glTF").unwrap();
    for bytes in [Vec::new(), b"text".to_vec(), whole[..whole.len() / 2].to_vec(), flipped(100), flipped(model + 50)] {
        let file = a.file_beside("damaged", &bytes);
        assert_error(&a.person.run(&["restore", &file, "restored"]), "invalid", &["damaged"]);
        assert!(!a.person.path("restored").exists());
    }
    assert_error(&a.person.run(&["restore", "whole", "game"]), "refused", &["a project already"]);
}

#[test]
fn doctor_mends_an_original_from_the_visible_file_or_a_peer() {
    let a = Project::empty();
    a.import_poster();
    let serving = a.serve();
    let b = a.teammate();
    assert_eq!(b.json(&["doctor"])["files"], 1);
    flip(&original(&b), |_| vec![40]);
    assert_eq!(b.run(&["doctor", "--check"]).status.code(), Some(1));
    assert_eq!(list(&b.json(&["doctor"])["mended"]).len(), 1);

    let _serving_b = b.serve();
    flip(&original(&b), |_| vec![40]);
    fs::remove_file(b.root.join("Assets/Poster.glb")).unwrap();
    b.json(&["doctor"]);
    assert_eq!(fs::read(original(&b)).unwrap(), textured_model());
    serving.stop();
}

#[test]
fn doctor_mends_a_history_that_is_altered_cut_short_or_gone() {
    let a = Project::empty();
    let _serving = a.serve();
    a.apply(&[add("/World/Needle")]);
    a.apply(&[add("/World/Later")]);
    let b = a.teammate();
    let history = b.root.join(".weft/history.redb");
    let needles = |bytes: &[u8]| (0..bytes.len()).filter(|&at| bytes[at..].starts_with(b"Needle")).collect();
    let damages: [&dyn Fn(); 4] = [
        &|| flip(&history, needles),
        &|| flip(&history, |bytes| (4096..bytes.len()).step_by(4096).collect()),
        &|| fs::write(&history, &fs::read(&history).unwrap()[..5000]).unwrap(),
        &|| fs::remove_file(&history).unwrap(),
    ];
    for (index, damage) in damages.into_iter().enumerate() {
        damage();
        assert_error(&b.run(&["inspect"]), "io", &["weft doctor"]);
        assert!(b.json(&["doctor"])["mended"].to_string().contains("came from peers"));
        b.apply(&[add(&format!("/World/Mended{index}"))]);
        b.json(&["sync"]);
        wait_until_level(&a, &b);
    }
    assert_eq!(b.paths().len(), 7);
}
