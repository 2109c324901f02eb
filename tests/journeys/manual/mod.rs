//! The manual's samples work.

mod commands;
mod games;

use std::{fs, path::Path};

fn docs() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs"))
}

/// The names of the pages, in order and without `.md`.
fn pages() -> Vec<String> {
    let names = fs::read_dir(docs()).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut pages = Vec::from_iter(names.filter_map(|name| name.strip_suffix(".md").map(str::to_owned)));
    pages.sort();
    pages
}

fn samples(page: &str, language: &str) -> Vec<String> {
    let text = fs::read_to_string(docs().join(format!("{page}.md"))).unwrap();
    text.split(&format!("```{language}\n")).skip(1).map(|rest| rest.split_once("```").unwrap().0.to_owned()).collect()
}

#[test]
fn no_page_has_samples_that_these_tests_overlook() {
    let with =
        |language| Vec::from_iter(pages().into_iter().filter(|page| !samples(page, language).is_empty())).join(" ");
    // The commands of architecture and installing build Weft itself, and so are not run.
    let commands = "architecture assets building-levels debugging exporting getting-started installing relay rendering \
                    rooms scenarios scripting working-together";
    assert_eq!(with("sh"), commands);
    assert_eq!(with("lua"), "animation debugging exporting game-ui navigation packages physics rooms scripting sound");
}
