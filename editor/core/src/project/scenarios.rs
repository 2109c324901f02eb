//! The scenarios in `Tests/`. They are plain files: no history holds them, and no peer is sent them.

use std::{
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
};

use weft_doc::WorkspaceId;
use weft_format::{ScriptMessage, ScriptMessageKind, did_you_mean};
use weft_game::{Capsule, Game, Report, Scenario};

use super::{Playing, Project, SETTINGS_FILE};
use crate::{Error, Result, Target, commands::Finding, parse_json};

const FOLDER: &str = "Tests";
/// Room for the longest recording.
const MAX_BYTES: u64 = 64 << 20;
const MAX_NAME_BYTES: usize = 100;

impl Project {
    /// Those in `Tests/`, in the order of their names.
    pub(crate) fn scenario_files(&self) -> Vec<PathBuf> {
        json_files(&self.folder.root().join(FOLDER))
    }

    /// `name` is a file, a folder of them, or the name of one in `Tests/`. A relative path starts at the project.
    pub(crate) fn find_scenarios(&self, name: &str) -> Result<Vec<PathBuf>> {
        let (root, tests) = (self.folder.root(), self.folder.root().join(FOLDER));
        let places = [tests.join(format!("{name}.json")), tests.join(name), root.join(name)];
        let Some(path) = places.into_iter().find(|path| path.exists()) else {
            let files = self.scenario_files().into_iter().map(|path| self.scenario_label(&path));
            return Err(Error::not_found(format!("there is no scenario {name:?}{}", did_you_mean(name, files))));
        };
        let files = if path.is_dir() { json_files(&path) } else { vec![path] };
        if files.is_empty() {
            return Err(Error::not_found(format!("{name} has no scenario; a scenario is a .json file")));
        }
        Ok(files)
    }

    /// Every scenario in `Tests/`. Having none is an error, so that a check cannot pass by testing nothing.
    pub(crate) fn all_scenarios(&self) -> Result<Vec<PathBuf>> {
        let none = || Error::not_found(format!("the project has no scenario; save one as {FOLDER}/NAME.json"));
        Some(self.scenario_files()).filter(|files| !files.is_empty()).ok_or_else(none)
    }

    /// Such as `Tests/Win.json`, or the whole path of a file outside the project.
    pub(crate) fn scenario_label(&self, path: &Path) -> String {
        let inside = path.strip_prefix(self.folder.root()).map(|inside| inside.to_string_lossy().replace('\\', "/"));
        inside.unwrap_or_else(|_| path.display().to_string())
    }

    /// A scenario with no name takes its file's.
    pub(crate) fn read_scenario(&self, path: &Path) -> Result<Scenario> {
        let read = || -> Result<Scenario> {
            let mut bytes = Vec::new();
            if File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
                return Err(Error::invalid(format!("a scenario can be at most {} MiB", MAX_BYTES >> 20)));
            }
            Scenario::from_json(&parse_json(&bytes)?).map_err(Error::invalid)
        };
        let mut scenario = read().map_err(|error| error.at(self.scenario_label(path)))?;
        if scenario.name.is_empty() {
            scenario.name = path.file_stem().unwrap_or_default().display().to_string();
        }
        Ok(scenario)
    }

    /// Plays it on a game of its own, from the start or from a capsule. The editor is held only while a scene is copied,
    /// so work goes on meanwhile. `failed` is given the game as it was at the first failure.
    pub(crate) fn play_scenario(
        &self,
        target: &Target,
        scenario: &Scenario,
        from: Option<&Capsule>,
        mut failed: impl FnMut(&Game, WorkspaceId),
    ) -> Result<(Report, Game)> {
        let target = Target { scene: target.scene.clone().or_else(|| scenario.scene.clone()), ..target.clone() };
        let location = self.editor()?.locate(&target)?;
        let (mut playing, mut game) = match from {
            Some(capsule) => {
                Game::of_capsule(capsule, self).map(|game| (Playing::resume(location.workspace, &game), game))?
            }
            None => {
                let (snapshot, _) = self.editor()?.follow(location)?;
                Playing::start(self, location, snapshot)?
            }
        };
        let answer = |game: &mut Game| drop(playing.answer(self, game));
        let report = scenario.run_watched(&mut game, answer, |game| failed(game, location.workspace));
        let mut report = report.map_err(Error::invalid)?;
        if from.is_none() && location.workspace == self.editor()?.current() {
            self.broken_files().for_each(|error| scenario.note(error, 0, &mut report));
        }
        Ok((report, game))
    }

    /// The files that were not taken in. The game has run their last good versions, which must not pass for them.
    fn broken_files(&self) -> impl Iterator<Item = ScriptMessage> {
        let is_gameplay = |finding: &Finding| finding.file.starts_with("Scripts/") || finding.file == SETTINGS_FILE;
        self.files.findings().into_iter().filter(is_gameplay).map(|Finding { file, line, message, .. }| ScriptMessage {
            kind: ScriptMessageKind::Error,
            file,
            line: line.and_then(|line| line.try_into().ok()),
            message,
            tick: 0,
        })
    }

    /// Writes a new file in `Tests/`, named after the scenario, and returns that file.
    pub(crate) fn save_scenario(&self, scenario: &Scenario) -> Result<String> {
        let is_plain = |letter: char| letter.is_alphanumeric() || letter == '-';
        let words: Vec<&str> = scenario.name.split(|letter| !is_plain(letter)).filter(|it| !it.is_empty()).collect();
        let stem = if words.is_empty() { "Recording".to_owned() } else { words.join("_") };
        let stem = &stem[..stem.floor_char_boundary(MAX_NAME_BYTES)];
        let (mut file, mut number) = (format!("{FOLDER}/{stem}.json"), 1);
        while self.folder.root().join(&file).exists() {
            number += 1;
            file = format!("{FOLDER}/{stem}_{number}.json");
        }
        let (path, text) = (self.folder.root().join(&file), scenario.to_text().map_err(Error::invalid)?);
        weft_store::write_atomically(&path, text.as_bytes()).map_err(|error| Error::io(&path, error))?;
        Ok(file)
    }
}

fn json_files(folder: &Path) -> Vec<PathBuf> {
    let is_scenario = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        name.ends_with(".json") && !name.starts_with('.') && path.is_file()
    };
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<PathBuf> = paths.filter(is_scenario).collect();
    files.sort();
    files
}
