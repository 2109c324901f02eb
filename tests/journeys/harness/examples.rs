//! The projects in `examples/`.

use std::{fs, path::Path};

use super::{Person, Project};

/// As git would give it: with no history.
pub(crate) fn checkout(name: &str) -> Project {
    let person = Person::new();
    let root = person.path(name);
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples").join(name), &root);
    Project { person, root }
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap).filter(|entry| entry.file_name() != ".weft") {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() { copy(&from, &to) } else { fs::copy(from, to).map(drop).unwrap() }
    }
}
