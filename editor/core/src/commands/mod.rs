//! Everything that can be asked of a project. The UI and the command line both come through here.

pub mod agent;
mod assets;
mod comments;
mod export;
mod find;
mod gameplay;
mod history;
mod import;
mod layers;
mod level;
mod links;
mod members;
mod packages;
mod players;
mod rooms;
mod runtime;
mod scene;
mod scenes;
mod script_help;
mod scripts;
mod ship;
mod source;
mod team;
mod test;
mod upkeep;
mod validate;
mod workspaces;

use std::sync::Arc;

use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value as Json;
use ts_rs::TS;

pub use self::{
    assets::*, comments::*, export::*, find::*, gameplay::*, history::*, import::*, layers::*, level::*, links::*,
    members::*, packages::*, players::*, rooms::*, runtime::*, scene::*, scenes::*, script_help::*, scripts::*,
    ship::*, source::*, team::*, test::*, upkeep::*, validate::*, workspaces::*,
};
use crate::{Project, Result, Target, from_json, transaction::Transaction};

pub trait Command: Serialize + DeserializeOwned + TS + 'static {
    /// Its name in the loopback API.
    const NAME: &str;
    type Output: Serialize + TS + 'static;

    fn from_json(json: Json) -> Result<Self> {
        from_json(json, "")
    }

    /// Blocks until it is done.
    fn run(self, project: &Arc<Project>, target: &Target) -> Result<Self::Output>;
}

/// Something that needs to know each command, such as a router or a generator of types.
pub trait Registry {
    fn add<C: Command>(&mut self);
}

pub fn register_all(registry: &mut impl Registry) {
    macro_rules! add {
        ($($command:ty),*) => { $(registry.add::<$command>();)* };
    }
    add!(Transaction, Inspect, FindEntities, Schema, ScriptHelp);
    add!(CopyEntities, Paste, ListTiles);
    add!(Import, ListAssets, ShowAsset, Collect);
    add!(Undo, Redo, ListConflicts, ResolveConflict, ReadLog, ShowChange, NameVersion, Restore);
    add!(ListWorkspaces, NewWorkspace, SwitchWorkspace, ArchiveWorkspace, DiffWorkspace, MergeWorkspace, RevertMerge);
    add!(SubmitWorkspace, RequestChanges);
    add!(ListComments, AddComment, Reply, ResolveComment, ReadComment, ReadInbox);
    add!(ListScenes, NewScene, DuplicateScene, RenameScene, DeleteScene, SetMainScene);
    add!(ListLayers, SetEditTarget, Explain, ReadSource, WriteSource, Validate, ExportUsdz);
    add!(ReadExportSettings, ExportGame);
    add!(ListScripts, ReadScript, ReadGameSettings);
    add!(Status, SyncNow, Invite, WithdrawInvite, Members, SetRole);
    add!(MakeLink, FollowLink, BackUp, Doctor);
    agent::register_all(registry);
    add!(Play, PlayerTicket, ListScenarios, RunScenarios);
    add!(TendRoom, ListRooms, PlayTogether);
    add!(ListPackages, ReviewPackage, InstallPackage, RemovePackage, ProposeCommand);
    add!(ListRuntimes, ProbeRuntime, CaptureRuntime, RestoreRuntime, SaveTrace, SwitchRuntime, ListMoments);
}

/// Implements [`Command`]: its name, its output, and the body of `run`.
#[macro_export]
macro_rules! command {
    ($name:literal: $type:ty => $output:ty, |$this:pat_param, $project:pat_param, $target:pat_param| $body:expr) => {
        impl $crate::commands::Command for $type {
            const NAME: &str = $name;
            type Output = $output;

            fn run(
                self,
                $project: &std::sync::Arc<$crate::Project>,
                $target: &$crate::Target,
            ) -> $crate::Result<$output> {
                let $this = self;
                $body
            }
        }
    };
}
