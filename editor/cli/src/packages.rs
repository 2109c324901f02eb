//! `weft package`.

use std::{
    io::{self, IsTerminal},
    path::Path,
};

use clap::Subcommand;
use weft_core::{Error, Result, commands::*};

use crate::{
    context::{Context, absolute},
    output::table,
};

#[derive(Subcommand)]
pub(crate) enum PackageAction {
    /// Lists those that are installed, and those that come with Weft
    List,
    /// Says what a package holds and asks for
    Show {
        /// A folder, a .zip, or the name of one that comes with Weft
        #[arg(value_parser = source)]
        source: String,
    },
    /// Installs or upgrades one, once you have accepted what it asks for
    Install {
        #[arg(value_parser = source)]
        source: String,
        /// Accepts without asking
        #[arg(long)]
        accept: bool,
        /// Accepts it only if it has this hash
        #[arg(long, conflicts_with = "accept")]
        hash: Option<String>,
    },
    /// Takes out its scripts and prefabs, unless the project uses them
    Remove { name: String },
    /// Shows the edits that one of its commands proposes
    Run {
        package: String,
        command: String,
        /// The selection that it is given
        #[arg(value_name = "PATH")]
        selection: Vec<String>,
        /// Applies them
        #[arg(long)]
        accept: bool,
    },
}

fn source(text: &str) -> Result<String> {
    let is_name = text.bytes().all(|byte| byte.is_ascii_alphanumeric()) && !Path::new(text).exists();
    Ok(if is_name { text.to_owned() } else { absolute(text.as_ref())?.display().to_string() })
}

impl Context {
    pub(crate) fn package(&self, action: PackageAction) -> Result<()> {
        let applied = match action {
            PackageAction::List => {
                return self.output.print(&self.call(ListPackages {})?, |PackageList { packages, available }| {
                    let others = available
                        .iter()
                        .filter(|it| packages.iter().all(|own| own.name != it.name))
                        .map(|it| (it, "available"));
                    let all = packages.iter().map(|it| (it, "installed")).chain(others);
                    table(
                        all.map(|(it, state)| {
                            [it.name.clone(), it.version.clone(), state.to_owned(), it.description.clone()]
                        }),
                        "",
                    )
                });
            }
            PackageAction::Show { source } => {
                return self.output.print(&self.call(ReviewPackage { source })?, describe);
            }
            PackageAction::Install { source, accept, hash } => {
                let review = self.call(ReviewPackage { source: source.clone() })?;
                if !accept && hash.is_none() {
                    self.ask_for_consent(&review)?;
                }
                self.call(InstallPackage { source, hash: hash.unwrap_or(review.hash) })?
            }
            PackageAction::Remove { name } => self.call(RemovePackage { name })?,
            PackageAction::Run { package, command, selection, accept } => {
                let proposal = self.call(ProposeCommand { package, command, selection })?;
                if !accept {
                    self.output.warn(&proposal.warnings);
                    return self.output.print(&proposal, |it| {
                        format!("{}\nNothing has changed. Add --accept to apply it.", it.steps.join("\n"))
                    });
                }
                self.call(proposal.transaction)?
            }
        };
        self.output.warn(&applied.warnings);
        self.output.print(&applied, |_| "Done. `weft undo` takes it back.".to_owned())
    }

    fn ask_for_consent(&self, review: &PackageReport) -> Result<()> {
        if self.output.json || !io::stdin().is_terminal() {
            return Err(Error::refused(format!(
                "installing needs your consent; add --accept if you agree to this:\n{}",
                describe(review)
            )));
        }
        self.output.print(review, |review| format!("{}\nInstall it? [y/N]", describe(review)))?;
        let answer = io::stdin().lines().next().transpose()?.unwrap_or_default();
        ["y", "yes"]
            .contains(&answer.trim().to_lowercase().as_str())
            .then_some(())
            .ok_or_else(|| Error::refused("nothing was installed"))
    }
}

fn describe(
    PackageReport { name, version, description, hash, capabilities, scripts, prefabs, .. }: &PackageReport,
) -> String {
    let grants = String::from_iter(capabilities.iter().map(|grant| format!("\n  It may {}.", grant.meaning)));
    let grants = if grants.is_empty() { "\n  It asks for no capability." } else { &grants };
    format!(
        "{name} {version}: {description}\n  Scripts: {}. Prefabs: {}. Hash: {hash}{grants}",
        scripts.len(),
        prefabs.len()
    )
}
