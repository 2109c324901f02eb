//! Games that have left the editor, and Weft outside its checkout. `ui/tests/web.test.ts` plays the web export.

mod contents;
mod installing;
mod native;
mod player;
mod refusals;

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::Output,
};

use serde_json::{Value, json};

use crate::harness::{Project, json_of, text};

impl Project {
    fn try_export(&self, name: &str, options: &[&str]) -> Output {
        self.run(&[&["export", "--target", "native", "-o", self.person.path(name).to_str().unwrap()], options].concat())
    }

    /// Returns the executable.
    #[track_caller]
    pub(crate) fn export(&self, name: &str) -> PathBuf {
        text(&json_of(&self.try_export(name, &[])).unwrap()["entry"]).into()
    }
}

/// The op that has the world run a system with this body.
fn rules(body: &str) -> Value {
    let contents = format!("return weft.system('scripts.Rules', {{}}, function(world)\n{body}\nend)\n");
    json!({ "op": "script", "module": "scripts.Rules", "contents": contents, "attach": ["/World"] })
}

fn manifest(game: &Path) -> Value {
    serde_json::from_slice(&fs::read(game.with_file_name("content/manifest.json")).unwrap()).unwrap()
}

/// The hash of each file of an export.
fn digests(game: &Path) -> BTreeMap<String, blake3::Hash> {
    let files = fs::read_to_string(game.with_file_name("content/files.txt")).unwrap();
    files.lines().map(|file| (file.to_owned(), blake3::hash(&fs::read(game.with_file_name(file)).unwrap()))).collect()
}
