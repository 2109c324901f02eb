//! Reading the project's tunables and input bindings. The `tunable` and `binding` ops change them.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{command, view::GameSettingsReport};

#[derive(Serialize, Deserialize, TS)]
pub struct ReadGameSettings {}

command!("gameSettings": ReadGameSettings => GameSettingsReport, |_, project, target| {
    project.at(target, |editor, at| Ok(GameSettingsReport::of(editor.content(at.workspace)?.settings())))
});
