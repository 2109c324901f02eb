//! The manual's samples work.

use std::{env, fs, path::Path};

use serde_json::json;

use crate::harness::{Person, Project, executable, feed};

fn samples(page: &Path, language: &str) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    text.split(&format!("```{language}\n")).skip(1).map(|rest| rest.split_once("```").unwrap().0.to_owned()).collect()
}

fn docs() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs"))
}

#[test]
fn the_commands_of_getting_started_make_a_game() {
    let (person, script) = (Person::new(), samples(&docs().join("getting-started.md"), "sh").concat());
    let path = format!("{}:{}", executable("weft").parent().unwrap().display(), env::var("PATH").unwrap());
    let output = feed(person.command("bash").args(["-e", "-c", &script]).env("PATH", path), b"");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert!(person.path("Marbles-game/Marbles").is_file());
}

#[test]
fn each_lua_sample_that_is_a_whole_script_loads() {
    let pages = fs::read_dir(docs())
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|page| page.extension().is_some_and(|it| it == "md"));
    let whole = pages
        .flat_map(|page| samples(&page, "lua"))
        .filter(|sample| sample.lines().any(|line| line.starts_with("return ")));
    let ops = Vec::from_iter(
        whole
            .enumerate()
            .map(|(index, text)| json!({ "op": "script", "module": format!("Sample{index}"), "contents": text })),
    );
    assert!(ops.len() >= 4);
    assert_eq!(Project::empty().apply(&ops)["warnings"], json!([]));
}
