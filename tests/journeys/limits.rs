//! Past each stated limit comes a refusal, from a process whose memory and processor time are capped.
//!
//! Those on messages are in `sharing/large_messages.rs`.

use std::{
    fs::{self, File},
    io::{self, Read},
};

use serde_json::{Value, json};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::harness::{Project, assert_error, ops::*};

/// It takes no room on disk.
fn hollow_file(project: &Project, name: &str, start: &[u8], size: u64) -> String {
    let path = project.file_beside(name, start);
    File::options().write(true).open(&path).unwrap().set_len(size).unwrap();
    path
}

#[test]
fn a_transaction_past_a_limit_is_refused_whole() {
    let Some(project) = Project::capped() else { return };
    let parts = (0..999).map(|part| add(&format!("/World/Town/House{part}")));
    project.apply(&Vec::from_iter([add("/World/Town")].into_iter().chain(parts).chain([make_prefab("/World/Town")])));
    let revision = project.revision();

    let paint = |side: i32| json!({ "op": "tiles", "entity": "/World", "prefab": "Town", "area": [[1, 0, 1], [side, 0, side]] });
    let cases: [(Vec<Value>, &str, &str); 6] = [
        (
            vec![json!({ "op": "place", "entity": "/World/Town", "copies": vec![json!({}); 2000] })],
            "refused",
            "at most 2000000",
        ),
        (vec![paint(50)], "refused", "at most 2000000"),
        (vec![paint(30_000)], "refused", "at most 1048576"),
        (
            Vec::from_iter((1..=201).map(|depth| add(&format!("/World{}", "/In".repeat(depth))))),
            "refused",
            "at most 200 deep",
        ),
        (vec![delete("/World/Town"); 200_001], "invalid", "at most 200000 ops"),
        (
            vec![json!({ "op": "script", "module": "Long", "contents": "-".repeat(1 + (1 << 20)) })],
            "invalid",
            "at most",
        ),
    ];
    for (ops, code, cause) in cases {
        assert_error(&project.try_apply(&ops), code, &[cause]);
    }
    assert_eq!(project.revision(), revision);
}

#[test]
fn a_file_past_a_limit_is_refused_unread() {
    let Some(project) = Project::capped() else { return };
    let huge = |name, start| hollow_file(&project, name, start, 8 << 30);
    let scenario = project.file_beside("wait.json", br#"{"actions": [{"action": "tick", "count": 1}]}"#);
    let cases = [
        (project.run(&["apply", &huge("edit.json", b"{")]), "256 MiB"),
        (project.run(&["import", &huge("model.glb", b"glTF")]), "1073741824 bytes"),
        (project.run(&["test", &huge("play.json", b"{")]), "64 MiB"),
        (project.run(&["test", &scenario, "--from", &huge("at.capsule", b"WEFTCAPS")]), "256 MiB"),
    ];
    for (output, limit) in cases {
        assert!(
            output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains(limit),
            "{output:?}"
        );
    }
    fs::rename(huge("Vast.usda", b"#usda 1.0"), project.root.join("Scenes/Vast.usda")).unwrap();
    assert!(project.status()["problems"].to_string().contains("512 MiB"));
}

#[test]
fn an_archive_that_unpacks_past_the_limit_is_refused() {
    let Some(project) = Project::capped() else { return };
    let path = project.file_beside("bomb.zip", b"");
    let mut archive = ZipWriter::new(File::create(&path).unwrap());
    archive.start_file("Assets/Zeros.bin", SimpleFileOptions::default().compression_level(Some(1))).unwrap();
    io::copy(&mut io::repeat(0).take(257 << 20), &mut archive).unwrap();
    archive.finish().unwrap();
    assert_error(&project.run(&["package", "install", &path, "--accept"]), "refused", &["256 MiB"]);
}
