//! One agent's connection: where it is, and what it may reach.

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use serde::de::DeserializeOwned;
use tokio::runtime::Handle;
use weft_core::{
    Error, ErrorCode, Folder, Result, Target, User,
    commands::{
        Command,
        agent::{AgentHere, AgentPlace, Whereabouts},
    },
};

use crate::{Options, holding::Holding, tools::Observations};

const HEARTBEAT: Duration = Duration::from_secs(3);

pub(crate) struct Session {
    holding: Option<Holding>,
    target: Target,
    name: Option<String>,
    number: u32,
    /// What it last did, and when teammates were told.
    doing: Option<(String, Instant)>,
    pub(crate) projects: Option<PathBuf>,
    pub(crate) imports: Vec<PathBuf>,
    pub(crate) observations: Observations,
    pub(crate) user: User,
    pub(crate) runtime: Handle,
}

impl Session {
    pub(crate) fn new(Options { project, target, projects, imports, name, user }: Options, runtime: Handle) -> Self {
        let holding = project.map(|folder| Holding::new(folder, user.clone(), runtime.clone()));
        let (number, observations) = (fastrand::u32(..), Observations::default());
        Self { holding, target, name, number, doing: None, projects, imports, observations, user, runtime }
    }

    /// Takes the name that the client gives, unless it has one.
    pub(crate) fn meet(&mut self, client: Option<String>) {
        self.name = self.name.take().or(client);
    }

    pub(crate) fn agent(&self) -> String {
        self.name.clone().unwrap_or_default()
    }

    pub(crate) fn folder(&self) -> Option<&Folder> {
        self.holding.as_ref().map(|holding| &holding.folder)
    }

    pub(crate) fn target(&self) -> Target {
        self.target.clone()
    }

    pub(crate) fn call<C: Command<Output: DeserializeOwned>>(&mut self, command: C) -> Result<C::Output> {
        self.call_at(command, &self.target())
    }

    pub(crate) fn call_at<C: Command<Output: DeserializeOwned>>(
        &mut self,
        command: C,
        target: &Target,
    ) -> Result<C::Output> {
        let none = || Error::new(ErrorCode::NotAProject, "no project is open; open or create one with weft_workspace");
        self.holding.as_mut().ok_or_else(none)?.call(command, target)
    }

    /// It stays there whatever workspace its person goes to.
    pub(crate) fn go_to(&mut self, target: &Target) -> Result<Whereabouts> {
        self.call_at(AgentPlace { agent: self.agent() }, target).inspect(|place| self.arrive(place))
    }

    pub(crate) fn arrive(&mut self, place: &Whereabouts) {
        self.target = Target { workspace: Some(place.workspace_id.clone()), scene: Some(place.scene_id.to_string()) };
    }

    /// Goes to the main scene if someone has deleted the one that it was in.
    pub(crate) fn whereabouts(&mut self) -> Result<Whereabouts> {
        self.go_to(&self.target()).or_else(|error| self.go_to(&Target { scene: None, ..self.target() }).or(Err(error)))
    }

    pub(crate) fn enter(&mut self, folder: Folder) {
        self.leave();
        self.holding = Some(Holding::new(folder, self.user.clone(), self.runtime.clone()));
        (self.target, self.observations) = Default::default();
    }

    /// Tells teammates. `None` says that it has gone.
    pub(crate) fn announce(&mut self, doing: Option<String>) {
        let here = AgentHere { agent: self.agent(), session: self.number, doing: doing.clone() };
        self.holding.iter().for_each(|holding| holding.tell(here.clone(), &self.target));
        self.doing = doing.map(|doing| (doing, Instant::now()));
    }

    pub(crate) fn keep_up(&mut self) {
        self.holding.iter_mut().for_each(Holding::give_way);
        if let Some((doing, _)) = self.doing.take_if(|(_, told)| told.elapsed() > HEARTBEAT) {
            self.announce(Some(doing));
        }
    }

    pub(crate) fn leave(&mut self) {
        self.announce(None);
        self.holding.iter_mut().for_each(Holding::let_go);
    }
}
