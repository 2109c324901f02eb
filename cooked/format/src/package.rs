//! What a project keeps of a package that it has installed. The package's scripts, prefabs and assets are ordinary ones.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// It is stored as JSON.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Package {
    pub version: String,
    pub description: String,
    /// Of all its files, as they were installed.
    pub hash: String,
    /// What the person who installed it has granted.
    pub capabilities: BTreeSet<Capability>,
    /// Each of its modules, with the hash of its text.
    pub modules: BTreeMap<Arc<str>, String>,
    /// Their files.
    pub prefabs: BTreeSet<String>,
    /// These three give modules: by a data component's name, by a command's label, and by the version to come from.
    pub components: BTreeMap<String, Arc<str>>,
    pub commands: BTreeMap<String, Arc<str>>,
    pub migrations: BTreeMap<String, Arc<str>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Capability {
    Spawn,
    Players,
    Scenes,
    Saves,
    Jobs,
    Editor,
}

impl Capability {
    const ALL: [Self; 6] = [Self::Spawn, Self::Players, Self::Scenes, Self::Saves, Self::Jobs, Self::Editor];

    /// The one that a package needs to call a method of `world`.
    pub fn for_method(method: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|capability| capability.terms().2.split(' ').any(|own| own == method))
    }

    pub fn name(self) -> &'static str {
        self.terms().0
    }

    /// What it lets a package do, for the person who is asked.
    pub fn meaning(self) -> &'static str {
        self.terms().1
    }

    fn terms(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Spawn => ("spawn", "make and destroy entities", "spawn spawn_effect destroy destroy_after"),
            Self::Players => (
                "players",
                "read and change each player's own state, input and belongings",
                "player_state_get player_state_set act_for set_owner set_character set_player_camera",
            ),
            Self::Scenes => (
                "scenes",
                "change the scene or the pace, and end the game",
                "load_scene send_player set_time_scale quit",
            ),
            Self::Saves => ("saves", "read and change saved games and key bindings", "save_get save_set rebind"),
            Self::Jobs => ("jobs", "ask a room's host to run the jobs that it allows", "start_job"),
            Self::Editor => ("editor", "propose edits to the scene, for you to accept", ""),
        }
    }
}
