//! `weft tunable` and `weft binding`.

use clap::Subcommand;
use serde_json::{Value as Json, json};
use weft_core::{
    Error, Result,
    commands::ReadGameSettings,
    transaction::{Bind, SetTunable},
};
use weft_format::did_you_mean;

use crate::{context::Context, output::table};

#[derive(Subcommand)]
pub(crate) enum TunableCommand {
    /// Lists the tunables, with their types and values
    List,
    /// Adds a tunable, or changes one
    Set {
        name: String,
        /// true, false, a number, [x, y, z] or {"asset": "PATH"}; anything else is a text
        #[arg(allow_negative_numbers = true)]
        value: String,
    },
    /// Removes a tunable
    Remove { name: String },
}

#[derive(Subcommand)]
pub(crate) enum BindingCommand {
    /// Lists the actions, with their keys and buttons
    List,
    /// Gives an action these controls and no others, and adds it if need be
    Set { action: String, controls: Vec<String> },
    /// Gives a built-in action its usual controls back, or removes one of the project's own
    Reset { action: String },
    /// Lists the names of all keys and buttons
    Controls,
}

impl Context {
    pub(crate) fn tunable(&self, command: TunableCommand) -> Result<()> {
        let (name, value) = match command {
            TunableCommand::List => {
                let tunables = self.call(ReadGameSettings {})?.tunables;
                let rows = tunables.iter().map(|it| [it.name.clone(), it.kind.name().to_owned(), it.value.to_string()]);
                let none = "There are no tunables. Add one with: weft tunable set NAME VALUE";
                return self.output.print(&json!({ "tunables": tunables }), |_| table(rows, none));
            }
            TunableCommand::Set { name, value } => (name, parse_value(value)?),
            TunableCommand::Remove { name } => {
                require("tunable", &name, self.call(ReadGameSettings {})?.tunables.iter().map(|it| &it.name))?;
                (name, Json::Null)
            }
        };
        self.apply_op(None, None, SetTunable { name, value })
    }

    pub(crate) fn binding(&self, command: BindingCommand) -> Result<()> {
        let (action, controls) = match command {
            BindingCommand::List => {
                let bindings = self.call(ReadGameSettings {})?.bindings;
                let rows = bindings.iter().map(|it| {
                    let mark = if it.built_in && it.changed { "changed" } else { "" };
                    [it.action.clone(), it.controls.join(" "), mark.to_owned()]
                });
                return self.output.print(&json!({ "bindings": bindings }), |_| table(rows, ""));
            }
            BindingCommand::Controls => {
                let controls = Vec::from_iter(weft_format::input::controls());
                return self.output.print(&json!({ "controls": controls }), |_| controls.join("\n"));
            }
            BindingCommand::Set { action, controls } => (action, Some(controls)),
            BindingCommand::Reset { action } => {
                require("action", &action, self.call(ReadGameSettings {})?.bindings.iter().map(|it| &it.action))?;
                (action, None)
            }
        };
        self.apply_op(None, None, Bind { action, controls })
    }
}

/// What starts like JSON must be JSON, so that a mistyped vector does not become a text.
fn parse_value(text: String) -> Result<Json> {
    match serde_json::from_str(&text) {
        Ok(value) => Ok(value),
        Err(error) if text.trim_start().starts_with(['[', '{']) => {
            Err(Error::invalid(format!("the value is not valid JSON: {error}")))
        }
        Err(_) => Ok(text.into()),
    }
}

fn require<'a>(noun: &str, name: &str, names: impl Iterator<Item = &'a String> + Clone) -> Result<()> {
    match names.clone().any(|other| other == name) {
        true => Ok(()),
        false => Err(Error::not_found(format!("there is no {noun} {name:?}{}", did_you_mean(name, names)))),
    }
}
