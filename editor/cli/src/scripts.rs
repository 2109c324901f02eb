//! `weft script`.

use std::path::PathBuf;

use clap::Subcommand;
use serde_json::json;
use weft_core::{
    Result,
    commands::*,
    decode_text,
    transaction::{ScriptAction, ScriptOp},
};
use weft_format::ScriptSource;

use crate::{context::Context, output::table, run::read_input};

/// A script goes by its name (Spin), its module (scripts.Spin) or its file (Scripts/Spin.lua).
#[derive(Subcommand)]
pub(crate) enum ScriptCommand {
    /// Lists the scripts, what runs each, and why one does not load
    List,
    /// Prints a script
    Show {
        name: String,
        /// As it was just after a change, or at a named version
        #[arg(long, value_name = "CHANGE")]
        at: Option<String>,
    },
    /// Adds a script, from an example
    New {
        name: String,
        /// One of `weft script examples` [default: an empty behavior]
        #[arg(long, value_name = "NAME")]
        example: Option<String>,
        /// An entity that is to run it
        #[arg(long, value_name = "PATH")]
        attach: Vec<String>,
    },
    /// Gives a script a new text, and makes it if need be
    Write {
        name: String,
        /// A Lua file, or - for standard input
        file: PathBuf,
        /// The text that the new one was made from; what others have written since then stays
        #[arg(long, value_name = "FILE")]
        base: Option<PathBuf>,
        /// An entity that is to run it
        #[arg(long, value_name = "PATH")]
        attach: Vec<String>,
    },
    /// Has entities run a script
    Attach {
        name: String,
        #[arg(required = true, value_name = "PATH")]
        entities: Vec<String>,
    },
    /// Renames a script and its file; its entities go on running it
    Rename { name: String, to: String },
    /// Deletes a script
    Delete {
        name: String,
        /// Even if an entity runs it
        #[arg(long)]
        force: bool,
    },
    /// Lists the examples that a new script can start from
    Examples,
}

impl Context {
    pub(crate) fn script(&self, command: ScriptCommand) -> Result<()> {
        let op = |action, module| ScriptOp { action, module, ..ScriptOp::default() };
        let op = match command {
            ScriptCommand::List => return self.output.print(&self.call(ListScripts {})?, scripts),
            ScriptCommand::Show { name, at } => {
                return self.output.print_text(&self.call(ReadScript { module: name, at })?, |it| &it.contents);
            }
            ScriptCommand::Examples => {
                let examples = EXAMPLES.iter().map(|it| json!({ "name": it.name, "help": it.help }));
                let rows = EXAMPLES.iter().map(|it| [it.name.to_owned(), it.help.to_owned()]);
                return self.output.print(&json!({ "examples": Vec::from_iter(examples) }), |_| table(rows, ""));
            }
            ScriptCommand::New { name, example, attach } => ScriptOp { example, attach, ..op(ScriptAction::Add, name) },
            ScriptCommand::Write { name, file, base, attach } => {
                let read = |file: PathBuf| read_input(&file, ("a script", ScriptSource::MAX_BYTES), decode_text);
                let (contents, base) = (Some(read(file)?), base.map(read).transpose()?);
                ScriptOp { contents, base, attach, ..op(ScriptAction::Write, name) }
            }
            ScriptCommand::Attach { name, entities } => ScriptOp { attach: entities, ..op(ScriptAction::Write, name) },
            ScriptCommand::Rename { name, to } => ScriptOp { to: Some(to), ..op(ScriptAction::Rename, name) },
            ScriptCommand::Delete { name, force } => ScriptOp { force: Some(force), ..op(ScriptAction::Delete, name) },
        };
        self.apply_op(None, None, op)
    }
}

fn scripts(list: &ScriptList) -> String {
    let row = |script: &ScriptReport| {
        let users = match script.users.as_slice() {
            [] => String::new(),
            [only] => format!("run by {}", only.label),
            [first, rest @ ..] => format!("run by {} and {} more", first.label, rest.len()),
        };
        let problem = script.problems.first().map(ToString::to_string).unwrap_or_default();
        [script.file.clone(), format!("{:?}", script.kind).to_lowercase(), users, problem]
    };
    table(list.scripts.iter().map(row), "There are no scripts. Add one with: weft script new NAME")
}
