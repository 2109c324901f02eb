//! Importing sounds.

use std::{fs, path::Path};

use serde_json::{Value, json};

use crate::harness::{Project, assert_error, corpus, list};

const BELL: &[u8] = include_bytes!("../../../examples/sound/Assets/Bell.wav");

/// How many frames a file's own headers say it has, and how many of those may be an encoder's padding.
fn declared_frames(file: &[u8], extension: &str) -> (u64, u64) {
    let starts = |tag: &'static [u8]| file.windows(4).enumerate().filter(move |(_, it)| *it == tag).map(|(at, _)| at);
    let big = |bytes: &mut dyn Iterator<Item = &u8>| bytes.fold(0, |sum, &byte| sum << 8 | u64::from(byte));
    let little = |at: usize, length: usize| big(&mut file[at..at + length].iter().rev());
    let first = |tag| starts(tag).next().unwrap();
    match extension {
        "wav" => (little(first(b"data") + 4, 4) / little(first(b"fmt ") + 20, 2), 0),
        "flac" => (big(&mut file[22..26].iter()), 0),
        "ogg" => (little(starts(b"OggS").next_back().unwrap() + 6, 8), 0),
        _ => {
            let header = starts(b"Xing").chain(starts(b"Info")).next().unwrap();
            (1152 * big(&mut file[header + 8..header + 12].iter()), 3 * 1152)
        }
    }
}

#[test]
fn every_sound_of_the_corpus_imports_at_its_true_length() {
    let Some(corpus) = corpus() else { return };
    let (project, mut count) = (Project::empty(), 0);
    for folder in ["audio/wav", "audio/flac", "audio/mp3", "city/sounds", "platformer/sounds"] {
        for path in fs::read_dir(corpus.join("kit").join(folder)).unwrap().map(|entry| entry.unwrap().path()) {
            let Some(extension @ ("wav" | "flac" | "ogg" | "mp3")) = path.extension().and_then(|it| it.to_str()) else {
                continue;
            };
            let (declared, padding) = declared_frames(&fs::read(&path).unwrap(), extension);
            let frames = sound(&project, &path)["frames"].as_u64().unwrap();
            assert!((declared - padding..=declared).contains(&frames), "{}: {frames} of {declared}", path.display());
            count += 1;
        }
    }
    assert!(count > 20);
}

fn sound(project: &Project, path: &Path) -> Value {
    let imported = project.json(&["import", path.to_str().unwrap()]);
    project.json(&["asset", "show", imported["asset"].as_str().unwrap()])["sound"].clone()
}

#[test]
fn a_sound_is_known_by_what_it_holds_and_a_damaged_one_is_refused_by_name() {
    let project = Project::empty();
    for (name, contents) in
        [("Cut.wav", &BELL[..BELL.len() / 2]), ("Head.wav", &BELL[..30]), ("Page.ogg", b"<html>"), ("Empty.mp3", b"")]
    {
        assert_error(&project.run(&["import", &project.file_beside(name, contents)]), "bad_asset", &[name]);
    }
    assert_eq!(list(&project.json(&["asset", "list"])["assets"]), [] as [Value; 0]);
    let misnamed = project.file_beside("鐘 the bell.MP3", BELL);
    assert_eq!(
        sound(&project, Path::new(&misnamed)),
        json!({ "seconds": 1.5, "frames": 24000, "rate": 16000, "channels": 1 })
    );
}
