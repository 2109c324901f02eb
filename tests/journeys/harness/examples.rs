//! The projects in `examples/`.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::{Person, Project};

/// As git would give it: with no history.
pub(crate) fn checkout(name: &str) -> Project {
    let person = Person::new();
    let root = person.path(name);
    copy(&example(name), &root);
    Project { person, root }
}

pub(crate) fn example_file(path: &str) -> Vec<u8> {
    fs::read(example(path)).unwrap()
}

fn example(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples").join(path)
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap).filter(|entry| entry.file_name() != ".weft") {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() { copy(&from, &to) } else { fs::copy(from, to).map(drop).unwrap() }
    }
}
