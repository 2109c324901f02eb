//! `weft scene`.

use clap::Subcommand;
use weft_core::{Result, Target, commands::*};

use crate::{context::Context, output::table};

/// A scene goes by its name or its file.
#[derive(Subcommand)]
pub(crate) enum SceneAction {
    /// Lists the scenes
    List,
    /// Adds a scene with just /World
    New { name: String },
    /// Copies a scene
    Duplicate { original: String, name: String },
    /// Renames a scene and its file
    Rename { original: String, name: String },
    /// Deletes a scene
    Delete { name: String },
    /// Makes a scene the one that games start in
    Main { name: String },
}

impl Context {
    pub(crate) fn scene(&self, action: SceneAction) -> Result<()> {
        let on = |scene| Target { workspace: None, scene: Some(scene) };
        let list = match action {
            SceneAction::List => self.call(ListScenes {}),
            SceneAction::New { name } => self.call(NewScene { name }),
            SceneAction::Duplicate { original, name } => self.call_on(on(original), DuplicateScene { name }),
            SceneAction::Rename { original, name } => self.call_on(on(original), RenameScene { name }),
            SceneAction::Delete { name } => self.call_on(on(name), DeleteScene {}),
            SceneAction::Main { name } => self.call_on(on(name), SetMainScene {}),
        }?;
        self.output.print(&list, |list| {
            table(
                list.scenes.iter().map(|scene| [scene.file.clone(), if scene.main { "main" } else { "" }.to_owned()]),
                "",
            )
        })
    }
}
