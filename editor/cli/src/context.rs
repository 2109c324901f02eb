//! What every command starts from.

use std::{
    cell::Cell,
    env,
    path::{Path, PathBuf},
    sync::Arc,
};

use serde::de::DeserializeOwned;
use tokio::runtime::{Handle, Runtime};
use weft_core::{Error, ErrorCode, Folder, FolderLock, Project, Result, Target, User, commands::Command};
use weft_server::Client;

use crate::output::Output;

pub(crate) struct Context {
    /// What `-C` named.
    pub(crate) project: Option<PathBuf>,
    pub(crate) target: Target,
    pub(crate) output: Output,
    pub(crate) user: User,
    pub(crate) runtime: Runtime,
    /// Set by a command that has run and reported, and found something wrong.
    pub(crate) check_failed: Cell<bool>,
}

impl Context {
    pub(crate) fn handle(&self) -> Handle {
        self.runtime.handle().clone()
    }

    pub(crate) fn folder(&self) -> Result<Folder> {
        Folder::find(&self.project.clone().map_or_else(env::current_dir, Ok)?)
    }

    /// `None` outside any project, unless one was asked for by name.
    pub(crate) fn folder_if_any(&self) -> Result<Option<Folder>> {
        let inside = self.project.is_some() || env::current_dir()?.ancestors().any(Folder::is_project);
        inside.then(|| self.folder()).transpose()
    }

    pub(crate) fn open(&self, lock: FolderLock) -> Result<Arc<Project>> {
        Project::open(lock, self.user.clone(), self.handle())
    }

    /// Runs one command, here or in the process that holds the project.
    pub(crate) fn call<C: Command<Output: DeserializeOwned>>(&self, command: C) -> Result<C::Output> {
        self.call_on(Target::default(), command)
    }

    /// Like [`Context::call`], for a subcommand that can name its workspace or scene as an argument.
    pub(crate) fn call_on<C: Command<Output: DeserializeOwned>>(&self, named: Target, command: C) -> Result<C::Output> {
        let Target { workspace, scene } = self.target.clone();
        let target = Target { workspace: named.workspace.or(workspace), scene: named.scene.or(scene) };
        let client = Client::open(&self.folder()?, self.user.clone(), self.handle())?;
        let outcome = client.call(command, &target);
        self.closed(client.close());
        outcome
    }

    /// The command's own outcome stands even if the visible files could not be written: the history has the edit.
    pub(crate) fn closed(&self, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.output.warn(&[format!("the visible files are out of date, and the history is safe: {error}")]);
        }
    }
}

/// The process that holds the project has a working directory of its own.
pub(crate) fn absolute(path: &Path) -> Result<PathBuf> {
    std::path::absolute(path).map_err(|error| Error::new(ErrorCode::Usage, error).at(path.display()))
}
