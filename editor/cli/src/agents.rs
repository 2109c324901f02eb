//! `weft mcp`.

use std::{env, path::PathBuf};

use clap::Args;
use weft_core::{Error, Result};
use weft_mcp::Options;

use crate::context::Context;

#[derive(Args)]
pub(crate) struct McpArguments {
    /// What people see the agent as [default: the name that its client gives]
    #[arg(long)]
    name: Option<String>,
    /// Lets it import files from this folder. It can be given several times
    #[arg(long, value_name = "DIR")]
    allow_import: Vec<PathBuf>,
    /// Lets it list, open and create projects in this folder [default: outside a project, the working directory]
    #[arg(long, value_name = "DIR")]
    projects: Option<PathBuf>,
}

impl Context {
    pub(crate) fn mcp(&self, McpArguments { name, allow_import, projects }: McpArguments) -> Result<()> {
        let real = |folder: PathBuf| folder.canonicalize().map_err(|error| Error::io(&folder, error));
        let project = self.folder_if_any()?;
        let projects = projects.or(project.is_none().then(env::current_dir).transpose()?).map(real).transpose()?;
        let imports = allow_import.into_iter().map(real).collect::<Result<_>>()?;
        let options =
            Options { project, target: self.target.clone(), projects, imports, name, user: self.user.clone() };
        weft_mcp::serve(options, &self.handle(), weft_link::interrupted())
    }
}
