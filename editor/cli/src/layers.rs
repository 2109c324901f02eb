//! `weft layer`.

use clap::Subcommand;
use weft_core::{
    FieldSources, Provenance, Result,
    commands::*,
    transaction::{LayerAction, LayerOp},
};

use crate::{context::Context, output::table};

#[derive(Subcommand)]
pub(crate) enum LayerCommand {
    /// Lists them, strongest first; or a prefab's variants
    List,
    /// Adds a sublayer above the others
    Add { name: String },
    /// Removes a sublayer, with the entities that it defines
    Remove { name: String },
    /// Renames a sublayer and its file
    Rename { name: String, to: String },
    /// Puts a sublayer at a position, where 0 is the strongest
    Move { name: String, index: usize },
    /// Turns a sublayer off, for everyone
    Mute { name: String },
    /// Turns it on again
    Unmute { name: String },
    /// Takes out all that a layer holds
    Clear { name: String },
    /// Merges a sublayer into the next one down
    Merge {
        name: String,
        /// Another layer, such as root
        #[arg(long, value_name = "NAME")]
        into: Option<String>,
    },
    /// Sends your edits in the editor to a layer
    Target { name: String },
    /// Prints a layer as USD
    Source { name: Option<String> },
    /// Says which layer each of an entity's values comes from
    Explain { path: String },
}

impl Context {
    pub(crate) fn layer(&self, command: LayerCommand) -> Result<()> {
        let op = |action, name| LayerOp { action, name, ..LayerOp::default() };
        let op = match command {
            LayerCommand::List => return self.output.print(&self.call(ListLayers {})?, layers),
            LayerCommand::Target { name } => {
                return self.output.print(&self.call(SetEditTarget { layer: name })?, layers);
            }
            LayerCommand::Explain { path } => {
                return self.output.print(&self.call(Explain { entity: path })?, provenance);
            }
            LayerCommand::Source { name } => {
                let source = self.call(ReadSource { layer: name, limit: None })?;
                return self.output.print(&source, |source| source.text.clone());
            }
            LayerCommand::Add { name } => op(LayerAction::Add, name),
            LayerCommand::Remove { name } => op(LayerAction::Remove, name),
            LayerCommand::Rename { name, to } => LayerOp { to: Some(to), ..op(LayerAction::Rename, name) },
            LayerCommand::Move { name, index } => LayerOp { index: Some(index), ..op(LayerAction::Move, name) },
            LayerCommand::Mute { name } => op(LayerAction::Mute, name),
            LayerCommand::Unmute { name } => op(LayerAction::Unmute, name),
            LayerCommand::Clear { name } => op(LayerAction::Clear, name),
            LayerCommand::Merge { name, into } => LayerOp { to: into, ..op(LayerAction::Merge, name) },
        };
        self.apply_op(None, None, op)
    }
}

pub(crate) fn layers(list: &LayerList) -> String {
    let rows = list.layers.iter().map(|layer| {
        let marks =
            [(layer.root, "root"), (layer.muted, "muted"), (layer.default, "default"), (layer.target, "edit target")];
        let marks: Vec<&str> = marks.into_iter().filter_map(|(applies, mark)| applies.then_some(mark)).collect();
        let name = layer.set.as_ref().map_or(layer.name.clone(), |set| format!("{set}={}", layer.name));
        [name, layer.file.clone(), marks.join(", ")]
    });
    table(rows, "")
}

fn provenance(provenance: &Provenance) -> String {
    let rows = provenance.fields.iter().flat_map(|FieldSources { field, sources }| {
        sources.iter().enumerate().map(move |(index, source)| {
            let (field, mark) = if index == 0 { (field.as_str(), "") } else { ("", "overridden") };
            let kind = if source.prefab.is_some() { "prefab " } else { "" };
            [field.to_owned(), source.value.to_string(), format!("{kind}{}", source.name), mark.to_owned()]
        })
    });
    format!("Defined in {}.\n{}", provenance.defined_in.name, table(rows, "No layer sets any of its fields."))
}
