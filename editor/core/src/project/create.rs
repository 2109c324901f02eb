//! Making a project folder: from a template, or from its visible files alone.

use std::{fs, path::Path, sync::Arc};

use parking_lot::Mutex;
use tokio::runtime::Handle;
use weft_doc::WorkspaceId;
use weft_link::{ProjectId, Roster};
use weft_net::{Replica, SharedReplica};
use weft_store::{Blobs, Store};

use super::{Folder, Project, SETTINGS_FILE, Template, User};
use crate::{Editor, Environment, Error, Result};

impl Project {
    /// Makes a project in a new or empty folder, owned by `user`.
    pub fn create(root: &Path, template: Template, user: User, runtime: Handle) -> Result<Arc<Self>> {
        let mut environment = Environment::real()?;
        let roster = Roster::found(user.home.identity(), environment.random.u128(..).to_le_bytes());
        Self::build(root, roster.project(), user, runtime, |folder, user, replica| {
            replica.lock().update_roster(|held| *held = roster)?;
            user.node_options(folder, None).reserve_address(&mut replica.lock())?;
            let name = folder.root().file_name().unwrap_or_default().to_string_lossy();
            Editor::open(replica.clone(), user.home.identity().clone(), environment)?.start(&name, template)
        })
    }

    /// Has `fill` make the history. If anything fails, the folder is left as it was found.
    pub(super) fn build(
        root: &Path,
        id: ProjectId,
        user: User,
        runtime: Handle,
        fill: impl FnOnce(&Folder, &User, &SharedReplica) -> Result<()>,
    ) -> Result<Arc<Self>> {
        let existed = root.exists();
        let folder = Folder::claim(root)?;
        let build = || {
            let lock = folder.try_lock()?.ok_or_else(|| Error::refused("another program is using this folder"))?;
            let replica = Replica::open(id, Store::open(&folder.history())?, Blobs::new(folder.originals()))?;
            let replica = Arc::new(Mutex::new(replica));
            fill(&folder, &user, &replica)?;
            user.publish_profile(&mut replica.lock())?;
            let project = Self::assemble(lock, replica, user, runtime)?;
            let name = project.editor()?.catalog(WorkspaceId::MAIN)?.project_name().to_owned();
            project.files.write(&project)?;
            folder.write_manifest(id, &name)?;
            project.keep_checkpoints();
            Ok(project)
        };
        build().inspect_err(|_| {
            let inside =
                [".weft", "Scenes", "Prefabs", "Scripts", "Types", "Assets", "Tests", SETTINGS_FILE, ".luarc.json"];
            for name in if existed { &inside[..] } else { &[""] } {
                let path = folder.root().join(name);
                let _ = fs::remove_dir_all(&path).or_else(|_| fs::remove_file(&path));
            }
        })
    }
}

/// Makes `user` the owner of a new project in a folder whose history is empty.
pub(super) fn found_anew(folder: &Folder, user: &User, empty: Replica) -> Result<Replica> {
    let roster = Roster::found(user.home.identity(), Environment::real()?.random.u128(..).to_le_bytes());
    let (id, blobs) = (roster.project(), empty.blobs().clone());
    folder.renew_manifest(id)?;
    let mut replica = Replica::open(id, empty.into_store(), blobs)?;
    replica.update_roster(|held| *held = roster)?;
    user.node_options(folder, None).reserve_address(&mut replica)?;
    user.publish_profile(&mut replica)?;
    Ok(replica)
}
