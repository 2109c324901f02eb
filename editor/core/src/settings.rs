//! A person's settings, in `settings.json` beside their key.

use std::{collections::BTreeMap, env, fs, io, path::PathBuf};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_link::{Home, ProjectId};

use crate::{Error, Folder, Profile, Result, from_json, parse_json};

const RECENT_PROJECTS: usize = 12;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    profile: Option<Profile>,
    pub recent: Vec<RecentProject>,
    /// What the editor's page keeps for all of this person's projects, such as its theme.
    pub preferences: BTreeMap<String, String>,
    /// What another version of Weft wrote here.
    #[serde(flatten)]
    unknown: serde_json::Map<String, serde_json::Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct RecentProject {
    pub name: String,
    pub folder: PathBuf,
}

impl Settings {
    pub fn load(home: &Home) -> Result<Self> {
        let path = path(home);
        match fs::read(&path) {
            Ok(bytes) => parse_json(&bytes).and_then(|json| from_json(json, "")).map_err(|it| it.at(path.display())),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Self::default()),
            Err(error) => Err(Error::io(&path, error)),
        }
    }

    /// The chosen name and colour, or else the login name and a colour that follows from the key.
    pub fn profile(&self, home: &Home) -> Profile {
        let login = || ["USER", "USERNAME"].into_iter().find_map(|name| env::var(name).ok());
        let unnamed = || Profile::unnamed(home.identity().id(), login().unwrap_or_else(|| "Someone".to_owned()));
        self.profile.clone().unwrap_or_else(unnamed)
    }

    pub fn set_profile(home: &Home, profile: &Profile) -> Result<Profile> {
        let profile = Profile::from(&profile.checked()?);
        Self::update(home, |settings| settings.profile = Some(profile.clone())).map(|()| profile)
    }

    /// `None` forgets it.
    pub fn prefer(home: &Home, name: String, value: Option<String>) -> Result<()> {
        Self::update(home, |settings| {
            settings.preferences.remove(&name);
            settings.preferences.extend(value.map(|value| (name, value)));
        })
    }

    pub fn remember(home: &Home, project: RecentProject) -> Result<()> {
        Self::update(home, |settings| {
            settings.recent.retain(|other| other.folder != project.folder);
            settings.recent.insert(0, project);
            settings.recent.truncate(RECENT_PROJECTS);
        })
    }

    /// The copy of `project` that this person opened last.
    pub fn find_copy(&self, project: ProjectId) -> Result<Folder> {
        let mut folders = self
            .recent
            .iter()
            .filter(|it| Folder::is_project(&it.folder))
            .filter_map(|it| Folder::find(&it.folder).ok());
        folders.find(|folder| folder.history_id() == Ok(project)).ok_or_else(|| {
            Error::not_found("the link is to a project that you have not opened here lately; open your copy of it first, or ask for an invite")
        })
    }

    fn update(home: &Home, edit: impl FnOnce(&mut Self)) -> Result<()> {
        let mut settings = Self::load(home)?;
        edit(&mut settings);
        let text = serde_json::to_string_pretty(&settings).map_err(Error::invalid)? + "\n";
        weft_store::write_atomically(&path(home), text.as_bytes()).map_err(|error| Error::io(&path(home), error))
    }
}

fn path(home: &Home) -> PathBuf {
    home.folder().join("settings.json")
}
