//! Reaching a project: through the editor that has it open, or else by holding it.
//!
//! It is held from call to call, so that peers see the work as it happens and a large project is not opened again for
//! each. It is let go of for an editor that wants it, and after a while with no call.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use serde::de::DeserializeOwned;
use tokio::runtime::Handle;
use weft_core::{Folder, Project, Result, Target, User, commands::Command};
use weft_server::{Access, Client, Server, Stay};

const IDLE: Duration = Duration::from_secs(120);

pub(crate) struct Holding {
    pub(crate) folder: Folder,
    user: User,
    runtime: Handle,
    held: Option<(Arc<Project>, Server)>,
    used: Instant,
}

impl Holding {
    pub(crate) fn new(folder: Folder, user: User, runtime: Handle) -> Self {
        Self { folder, user, runtime, held: None, used: Instant::now() }
    }

    pub(crate) fn call<C: Command<Output: DeserializeOwned>>(
        &mut self,
        command: C,
        target: &Target,
    ) -> Result<C::Output> {
        let project = match &self.held {
            Some((project, _)) => project.clone(),
            None => match Access::to(&self.folder)? {
                Access::Guest(remote) => return Client::Remote(remote).call(command, target),
                Access::Held(lock) => {
                    let project = Project::open(lock, self.user.clone(), self.runtime.clone())?;
                    let server =
                        Server::start(Some(project.clone()), Stay::Brief, self.user.clone(), self.runtime.clone())?;
                    self.held.insert((project, server)).0.clone()
                }
            },
        };
        let outcome = command.run(&project, target);
        self.used = Instant::now();
        outcome
    }

    /// For what matters only while someone has the project open.
    pub(crate) fn tell<C: Command<Output: DeserializeOwned>>(&self, command: C, target: &Target) {
        let own = self.held.as_ref().map(|(project, _)| Client::Local(project.clone()));
        if let Some(client) = own.or_else(|| Access::if_held(&self.folder).map(Client::Remote)) {
            let _ = client.call(command, target);
        }
    }

    pub(crate) fn give_way(&mut self) {
        if self.held.is_some() && (self.used.elapsed() > IDLE || Access::is_awaited(&self.folder)) {
            self.let_go();
        }
    }

    /// The history is on disk whatever comes of this, and the next holder brings the visible files up to date.
    pub(crate) fn let_go(&mut self) {
        let _ = self.held.take().map(|(_, server)| server.stop());
    }
}
