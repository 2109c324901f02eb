//! Making a copy of a project, backing one up, and mending one.

use std::{
    io::{self, IsTerminal, Write},
    path::Path,
    sync::Arc,
};

use weft_core::{JoinProgress, Project, RecentProject, Result, Settings, Target, commands::*};
use weft_server::Access;

use crate::context::{Context, absolute};

impl Context {
    pub(crate) fn join(&self, ticket: &str, dir: &Path) -> Result<()> {
        let show = |line: &str| {
            if io::stderr().is_terminal() {
                let _ = write!(io::stderr(), "\r{line:60}\r");
            }
        };
        let watch = |JoinProgress { changes, received, size }| match changes {
            0 => show("Connecting"),
            _ => show(&format!("Syncing: {changes} changes, and {} of files", share(received, size))),
        };
        let joined = Project::join_watched(dir, ticket, self.user.clone(), self.handle(), watch);
        show("");
        self.made(&joined?, "Joined")
    }

    pub(crate) fn made(&self, project: &Arc<Project>, verb: &str) -> Result<()> {
        let status = Status {}.run(project, &Target::default())?;
        let missing = format!("{} of the project's files are not here; they follow from a peer", status.missing_files);
        let stranger =
            "your key is not a member's, so you can look and not edit; ask an owner for an invite".to_owned();
        let warnings = [(status.missing_files > 0).then_some(missing), status.me.role.is_none().then_some(stranger)];
        self.output.warn(&warnings.into_iter().flatten().collect::<Vec<_>>());
        // Links find their project through this list.
        let recent = RecentProject { name: status.project.clone(), folder: status.folder.clone() };
        if let Err(error) = Settings::remember(&self.user.home, recent) {
            self.output.warn(&[format!("cannot update the list of recent projects: {error}")]);
        }
        self.output.print(&status, |StatusReport { project, folder, .. }| {
            format!("{verb} {project}. Open it with: weft -C {:?} edit", folder.display().to_string())
        })
    }

    pub(crate) fn back_up(&self, file: &Path) -> Result<()> {
        let done = self.call(BackUp { output: absolute(file)? })?;
        self.output.warn(&done.warnings);
        self.output.print(&done, |it| {
            format!("Wrote {}, with {} changes and {} files.", it.file.display(), it.changes, it.files)
        })
    }

    pub(crate) fn doctor(&self, mend: bool) -> Result<()> {
        let history = match Access::to(&self.folder()?)? {
            Access::Held(lock) if mend => Project::mend_history(&lock, &self.user, &self.handle())?,
            _ => None,
        };
        let mut checkup = self.call(Doctor { mend })?;
        checkup.mended.splice(..0, history);
        checkup.problems.iter().for_each(|problem| self.output.complain(problem));
        self.check_failed.set(!checkup.problems.is_empty());
        self.output.print(&checkup, |it| {
            let mended: String = it.mended.iter().map(|what| format!("Mended {what}.\n")).collect();
            let verdict = if it.problems.is_empty() { " All are sound." } else { "" };
            format!("{mended}Checked {} changes and {} files.{verdict}", it.changes, it.files)
        })
    }
}

/// Such as `12.5 of 80.0 MB`.
pub(crate) fn share(received: u64, size: u64) -> String {
    format!("{:.1} of {:.1} MB", received as f64 / 1e6, size as f64 / 1e6)
}
