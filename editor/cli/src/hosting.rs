//! The subcommands that run for a while. Each serves the project meanwhile, so that it blocks no other.

use std::{
    env,
    process::{Command as Process, ExitStatus, Stdio},
    time::Duration,
};

use serde::de::DeserializeOwned;
use serde_json::json;
use weft_core::{
    Error, ErrorCode, Folder, FolderLock, Project, Result,
    commands::{Command, PlayerTicket},
    find_executable,
};
use weft_link::interrupted;
use weft_server::{Access, Client, Server, Stay, with_link};

use crate::context::Context;

#[derive(clap::Args)]
pub(crate) struct PlayArguments {
    /// Opens no window
    #[arg(long)]
    pub(crate) headless: bool,
    /// Runs no tick before `weft runtime step` or `weft runtime resume`
    #[arg(long)]
    pub(crate) paused: bool,
    /// Plays no sound
    #[arg(long)]
    pub(crate) mute: bool,
    /// Plays this named version, or the point after this change, whatever is edited later
    #[arg(long, value_name = "VERSION")]
    pub(crate) at: Option<String>,
}

impl Context {
    /// Outside a project it serves the start screen.
    pub(crate) fn serve(&self, open_browser: bool, link: Option<&str>) -> Result<()> {
        // Listening before anything is announced, so that an early interrupt still closes the project.
        let mut interrupt = Box::pin(interrupted());
        self.runtime.block_on(async {
            tokio::select! { biased; () = &mut interrupt => {}, () = async {} => {} }
        });
        let announce = |url: String| {
            let url = with_link(url, link);
            self.output.print(&json!({ "url": url }), |_| format!("The editor is at {url}"))?;
            if open_browser && (!has_display() || webbrowser::open(&url).is_err()) {
                self.output.warn(&["no browser could be opened; go to that address in one".to_owned()]);
            }
            Ok::<_, Error>(())
        };

        let server = match self
            .folder_if_any()?
            .map(|folder| Ok::<_, Error>((Access::lasting(&folder)?, folder)))
            .transpose()?
        {
            None => Server::start(None, Stay::Lasting, self.user.clone(), self.handle())?,
            Some((Access::Held(lock), _)) => self.host(lock, Stay::Lasting)?,
            // Another process serves it already. This one stands by, and takes over when that one ends.
            Some((Access::Guest(remote), folder)) => {
                announce(remote.url())?;
                drop(remote);
                let released = async {
                    tokio::select! { lock = released(&folder) => lock.map(Some), () = &mut interrupt => Ok(None) }
                };
                let Some(lock) = self.runtime.block_on(released)? else { return Ok(()) };
                let server = self.host(lock, Stay::Lasting)?;
                self.runtime.block_on(interrupt);
                return server.stop();
            }
        };
        announce(server.url())?;
        self.runtime.block_on(interrupt);
        server.stop()
    }

    pub(crate) fn open_window(&self, link: Option<&str>) -> Result<()> {
        if !has_display() {
            return Err(Error::new(ErrorCode::Graphics, "there is no display for a window; try `weft edit --browser`"));
        }
        let mut desktop = Process::new(find_executable("weft-desktop"));
        desktop.args(self.folder_if_any()?.as_ref().map(Folder::root));
        desktop.args(link.map(|link| format!("--link={link}")));
        hand_over("weft-desktop", desktop)
    }

    pub(crate) fn play(&self, PlayArguments { headless, paused, mute, at }: PlayArguments) -> Result<()> {
        let (client, server) = self.connect(Stay::Lasting)?;
        let play = |client: Client| {
            let arguments = client.call(PlayerTicket { at }, &self.target)?.arguments;
            drop(client);
            let mut player = Process::new(find_executable("weft-player"));
            player.args(arguments).args(headless.then_some("--headless")).args(paused.then_some("--paused"));
            player.args(mute.then_some("--mute"));
            player.stdin(Stdio::null());
            ended_well("weft-player", self.runtime.block_on(run_until_interrupted(player)))
        };
        let outcome = play(client);
        self.stand_down(server);
        outcome.and_then(|()| if self.output.json { self.output.print(&json!({}), |_| String::new()) } else { Ok(()) })
    }

    /// An editor window may have come to rely on this process in the meantime.
    pub(crate) fn stand_down(&self, server: Option<Server>) {
        if let Some(server) = server {
            self.runtime.block_on(async {
                tokio::select! { () = server.unwatched() => {}, () = interrupted() => {} }
            });
            self.closed(server.stop());
        }
    }

    pub(crate) fn call_while_hosting<C: Command<Output: DeserializeOwned>>(&self, command: C) -> Result<C::Output> {
        let (client, server) = self.connect(Stay::Brief)?;
        let outcome = client.call(command, &self.target);
        self.closed(server.map_or(Ok(()), |server| server.stop()));
        outcome
    }

    pub(crate) fn connect(&self, stay: Stay) -> Result<(Client, Option<Server>)> {
        let folder = self.folder()?;
        match if stay == Stay::Lasting { Access::lasting(&folder) } else { Access::to(&folder) }? {
            Access::Guest(remote) => Ok((Client::Remote(remote), None)),
            Access::Held(lock) => {
                let project = self.open(lock)?;
                let server = Server::start(Some(project.clone()), stay, self.user.clone(), self.handle())?;
                Ok((Client::Local(project), Some(server)))
            }
        }
    }

    fn host(&self, lock: FolderLock, stay: Stay) -> Result<Server> {
        let project = Project::open_early(lock, self.user.clone(), self.handle())?;
        Server::start(Some(project), stay, self.user.clone(), self.handle())
    }
}

async fn released(folder: &Folder) -> Result<FolderLock> {
    loop {
        match folder.try_lock()? {
            Some(lock) => return Ok(lock),
            None => tokio::time::sleep(Duration::from_millis(200)).await,
        }
    }
}

/// An interrupt ends the program too, and counts as a good end.
async fn run_until_interrupted(mut program: Process) -> std::io::Result<ExitStatus> {
    let mut child = program.spawn()?;
    let mut interrupt = std::pin::pin!(interrupted());
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        if tokio::time::timeout(Duration::from_millis(100), &mut interrupt).await.is_ok() {
            child.kill()?;
            return child.wait().map(|_| ExitStatus::default());
        }
    }
}

/// Runs a program in this one's place.
pub(crate) fn hand_over(name: &str, mut program: Process) -> Result<()> {
    #[cfg(unix)]
    let outcome = Err(std::os::unix::process::CommandExt::exec(&mut program));
    #[cfg(not(unix))]
    let outcome = program.status();
    ended_well(name, outcome)
}

pub(crate) fn ended_well(name: &str, outcome: std::io::Result<ExitStatus>) -> Result<()> {
    match outcome {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(Error::refused(format!("{name} ended with {status}"))),
        Err(error) => {
            Err(Error::not_found(format!("cannot start {name}; it must be beside weft or on PATH ({error})")))
        }
    }
}

fn has_display() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    !cfg!(target_os = "linux") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}
