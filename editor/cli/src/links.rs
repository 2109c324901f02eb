//! `weft link` and `weft open`.

use std::process::Command as Process;

use clap::Args;
use weft_core::{Error, Folder, Result, Settings, Target, commands::*, find_executable};
use weft_link::{Locator, Role, Ticket};

use crate::{
    context::Context,
    hosting::{PlayArguments, hand_over},
    output::table,
};

#[derive(Args)]
#[group(multiple = false)]
pub(crate) struct LinkArguments {
    /// An entity's path or id [default: what -w and --scene name, or else the project]
    #[arg(value_name = "PATH")]
    entity: Option<String>,
    #[arg(long, value_name = "ID")]
    comment: Option<String>,
    /// The review of this workspace
    #[arg(long, value_name = "NAME")]
    review: Option<String>,
}

#[derive(Args)]
pub(crate) struct OpenArguments {
    link: String,
    /// In a browser tab instead of a window
    #[arg(long, group = "way")]
    browser: bool,
    /// Runs its scene as a game
    #[arg(long, group = "way")]
    play: bool,
    /// Only says where it leads
    #[arg(long, group = "way")]
    show: bool,
    /// With --play, opens no window
    #[arg(long, requires = "play")]
    headless: bool,
    /// With --play, runs no tick until told to
    #[arg(long, requires = "play")]
    paused: bool,
    /// With --play, plays no sound
    #[arg(long, requires = "play")]
    mute: bool,
    /// With --play, plays this named version
    #[arg(long, value_name = "VERSION", requires = "play")]
    at: Option<String>,
}

impl Context {
    pub(crate) fn link(&self, LinkArguments { entity, comment, review }: LinkArguments) -> Result<()> {
        self.output.print(&self.call(MakeLink { entity, comment, review })?, |made| made.link.clone())
    }

    pub(crate) fn open_link(
        &mut self,
        OpenArguments { link, browser, play, show, headless, paused, mute, at }: OpenArguments,
    ) -> Result<()> {
        if Locator::is_invite(&link) && !show {
            if play || link.parse::<Ticket>()?.terms().role == Role::Player {
                let mut player = Process::new(find_executable("weft-player"));
                player.arg(&link).args(headless.then_some("--headless")).args(paused.then_some("--paused"));
                player.args(mute.then_some("--mute")).args(at.map(|at| format!("--at={at}")));
                return hand_over("weft-player", player);
            }
            return if browser { self.serve(true, Some(&link)) } else { self.open_window(Some(&link)) };
        }

        let wanted = link.parse::<Locator>()?.project;
        let is_wanted = |folder: &Folder| self.project.is_some() || folder.history_id() == Ok(wanted);
        let folder = match self.folder_if_any()?.filter(is_wanted) {
            Some(folder) => folder,
            None => Settings::load(&self.user.home)?.find_copy(wanted)?,
        };
        self.project = Some(folder.root().to_owned());
        if !(show || play) {
            return if browser { self.serve(true, Some(&link)) } else { self.open_window(Some(&link)) };
        }
        let destination = self.call(FollowLink { link })?;
        if play && destination.moment.is_some() {
            return Err(Error::refused(
                "a moment opens in the editor; `weft runtime restore LINK` gives it to a player",
            ));
        } else if play {
            self.target =
                Target { workspace: destination.review.or(Some(destination.workspace)), scene: destination.file };
            return self.play(PlayArguments { headless, paused, mute, at });
        }
        self.output.print(&destination, |Destination { workspace, file, path, comment, review, moment, .. }| {
            let tick = &moment.as_ref().map(|moment| moment.about.tick.to_string());
            let whole =
                [("folder", &Some(folder.root().display().to_string())), ("workspace", &Some(workspace.clone()))];
            let parts = whole.into_iter().chain([
                ("scene", file),
                ("entity", path),
                ("comment", comment),
                ("review", review),
                ("tick", tick),
            ]);
            table(parts.filter_map(|(name, value)| Some([name.to_owned(), value.clone()?])), "")
        })
    }
}
