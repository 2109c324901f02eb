//! `weft`: a project from the command line.

mod agents;
mod arguments;
mod assets;
mod comments;
mod context;
mod copies;
mod exporting;
mod gameplay;
mod history;
mod hosting;
mod layers;
mod level;
mod links;
mod members;
mod output;
mod packages;
mod prefabs;
mod rooms;
mod run;
mod runtime;
mod scenes;
mod scripts;
mod testing;
mod validate;
mod workspaces;

use std::{env, process::ExitCode};

use clap::Parser;
use weft_core::{Error, ErrorCode};

use crate::{arguments::Arguments, output::Output};

const WRONG_USAGE: u8 = 2;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(error) => return explain_usage(&error),
    };
    weft_link::log_to_stderr();
    let output = Output { json: arguments.json };
    match run::run(arguments, output) {
        Ok(status) => status,
        Err(error) => {
            output.fail(&error);
            if error.code == ErrorCode::Usage { WRONG_USAGE.into() } else { ExitCode::FAILURE }
        }
    }
}

/// `--help` and `--version` come this way too.
fn explain_usage(error: &clap::Error) -> ExitCode {
    let _ = error.print();
    if !error.use_stderr() {
        return ExitCode::SUCCESS;
    }
    let message = error.to_string();
    let message = message.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
    Output { json: env::args_os().any(|argument| argument == "--json") }
        .fail_in_json(&Error::new(ErrorCode::Usage, message));
    WRONG_USAGE.into()
}
