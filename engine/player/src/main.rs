//! `weft-player`: runs a project, and follows its edits live. With an export's content beside it, it is that game.

mod card;
mod display;
mod exported;
mod following;
mod gamepads;
mod narrator;
mod notes;
mod recent;
mod rooms;
mod save_file;
mod show;
mod window;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    weft_link::log_to_stderr();
    let outcome = match exported::folder() {
        Some(folder) => exported::run(folder, Parser::parse()),
        None => following::run(Parser::parse()),
    };
    outcome
        .inspect_err(|error| narrator::say(&format!("error: {error}")))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
