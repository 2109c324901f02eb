//! What this person has played, and the projects on this machine, to choose from.

use std::{fs, path::PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use weft_link::Home;

use crate::{card, save_file};

const FILE: &str = "played.json";
const MOST: usize = 8;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Recent {
    pub(crate) name: String,
    #[serde(flatten)]
    pub(crate) way: Way,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Way {
    Invite(String),
    Folder(PathBuf),
}

/// The part of the editor's settings that lists its projects.
#[derive(Default, Deserialize)]
struct Settings {
    recent: Vec<Recent>,
}

/// The latest first.
pub(crate) fn played(home: &Home) -> Vec<Recent> {
    read::<Vec<Recent>>(home, FILE).into_iter().filter(Recent::is_there).collect()
}

pub(crate) fn remember(home: &Home, latest: Recent) {
    let others = played(home).into_iter().filter(|other| other.way != latest.way);
    let list = Vec::from_iter([latest.clone()].into_iter().chain(others).take(MOST));
    if let Err(error) = save_file::write(&home.folder().join(FILE), &serde_json::json!(list).to_string()) {
        tracing::warn!("this project will not be remembered: {error}");
    }
}

pub(crate) fn pick(home: &Home) -> Result<Option<Recent>> {
    let mut all = played(home);
    let own = read::<Settings>(home, "settings.json").recent.into_iter().filter(Recent::is_there);
    all.extend(Vec::from_iter(own.filter(|own| all.iter().all(|other| other.way != own.way))));
    let names = Vec::from_iter(all.iter().take(MOST).map(|it| it.name.as_str()));
    let words = "To play a teammate's game, open the invite that they sent. Your own projects show here once you have edited them.";
    let chosen = card::ask("Choose a game", words, if names.is_empty() { &["Close"] } else { &names })?;
    Ok(chosen.and_then(|index| all.get(index).cloned()))
}

impl Recent {
    fn is_there(&self) -> bool {
        if let Way::Folder(folder) = &self.way { folder.is_dir() } else { true }
    }
}

/// These lists are only a convenience, so one that cannot be read is empty.
fn read<T: DeserializeOwned + Default>(home: &Home, file: &str) -> T {
    fs::read(home.folder().join(file)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
}
