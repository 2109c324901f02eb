//! Running a command, wherever the project is held.

use std::{fs::File, sync::Arc, time::Duration};

use serde::{Deserialize, de::DeserializeOwned};
use tokio::runtime::Handle;
use weft_core::{Error, ErrorCode, Folder, Project, Result, Target, User, commands::Command};

use crate::{Access, owner::Address};

pub enum Client {
    Local(Arc<Project>),
    Remote(Remote),
}

/// Another process's server.
pub struct Remote {
    agent: ureq::Agent,
    address: Address,
    /// Sent with each request: the server may have moved on to another project since it was found.
    folder: String,
    _guest: File,
}

impl Client {
    pub fn open(folder: &Folder, user: User, runtime: Handle) -> Result<Self> {
        Ok(match Access::to(folder)? {
            Access::Held(lock) => Self::Local(Project::open(lock, user, runtime)?),
            Access::Guest(remote) => Self::Remote(remote),
        })
    }

    pub fn call<C: Command<Output: DeserializeOwned>>(&self, command: C, target: &Target) -> Result<C::Output> {
        match self {
            Self::Local(project) => command.run(project, target),
            Self::Remote(remote) => remote.call(&command, target),
        }
    }

    /// If the project was opened here, brings its visible files up to date and lets go of it.
    pub fn close(self) -> Result<()> {
        match self {
            Self::Local(project) => project.close(),
            Self::Remote(_) => Ok(()),
        }
    }
}

impl Remote {
    /// `None` if nothing at `address` holds the project.
    pub(crate) fn connect(folder: &Folder, address: Address, guest: File) -> Option<Self> {
        let agent = ureq::Agent::config_builder().proxy(None).max_redirects(0).http_status_as_error(false).build();
        let folder = folder.root().to_string_lossy().into_owned();
        let remote = Self { agent: agent.into(), address, folder, _guest: guest };
        let probe = remote.request("holds").config().timeout_global(Some(Duration::from_secs(2))).build();
        probe.send_empty().is_ok_and(|response| response.status().is_success()).then_some(remote)
    }

    /// Where a browser finds the editor.
    pub fn url(&self) -> String {
        self.address.url()
    }

    fn request(&self, path: &str) -> ureq::RequestBuilder<ureq::typestate::WithBody> {
        let request = self.agent.post(format!("http://127.0.0.1:{}/api/{path}", self.address.port));
        request.header("Authorization", format!("Bearer {}", self.address.token)).query("folder", &self.folder)
    }

    fn call<C: Command<Output: DeserializeOwned>>(&self, command: &C, target: &Target) -> Result<C::Output> {
        #[derive(Deserialize)]
        struct Refusal {
            error: Error,
        }
        let lost = |cause: &dyn std::fmt::Display| {
            let advice = "check with `weft log` whether the command took effect";
            Error::new(
                ErrorCode::Io,
                format!("the editor that has the project open did not answer ({cause}); {advice}"),
            )
        };

        let place = [("workspace", &target.workspace), ("scene", &target.scene)];
        let place = place.into_iter().filter_map(|(name, value)| Some((name, value.as_deref()?)));
        let request = self.request(&format!("commands/{}", C::NAME)).query_pairs(place);
        let mut response =
            request.send(serde_json::to_vec(command).map_err(Error::invalid)?).map_err(|it| lost(&it))?;
        let body = response.body_mut().with_config().limit(u64::MAX).read_to_vec().map_err(|it| lost(&it))?;
        if response.status().is_success() {
            serde_json::from_slice(&body).map_err(|it| lost(&it))
        } else {
            Err(serde_json::from_slice(&body).map_or_else(|it| lost(&it), |Refusal { error }| error))
        }
    }
}
