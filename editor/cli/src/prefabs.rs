//! `weft prefab` and `weft variant`.

use clap::{Args, Subcommand};
use weft_core::{
    Result, Target,
    commands::*,
    transaction::{Add, Load, Loading, PrefabAction, PrefabOp, VariantAction, VariantOp},
};

use crate::{context::Context, layers::layers, output::table};

/// To edit a prefab, give its file as `--scene` to any other command.
#[derive(Subcommand)]
pub(crate) enum PrefabCommand {
    /// Lists the prefabs
    List,
    /// Makes a prefab of entities, and leaves an instance in their place
    Make {
        #[arg(required = true, value_name = "PATH")]
        entities: Vec<String>,
        /// [default: the first entity's]
        #[arg(long)]
        name: Option<String>,
    },
    /// Adds an instance
    Place {
        prefab: String,
        /// The instance's path
        path: String,
        /// Refers to the prefab as a payload, which can be unloaded
        #[arg(long)]
        payload: bool,
        #[arg(long)]
        layer: Option<String>,
    },
    /// Writes the overrides of an instance, or of one part, to its prefab
    Apply(Overrides),
    /// Drops the overrides of an instance, or of one part
    Revert(Overrides),
    /// Turns an instance into ordinary entities
    Unpack { path: String },
    /// Makes an instance a payload, and loads it
    Load { path: String },
    /// Makes an instance a payload, and leaves it out
    Unload { path: String },
    /// Copies a prefab
    Duplicate { original: String, name: String },
    /// Renames a prefab and its file
    Rename { original: String, name: String },
    /// Deletes a prefab that has no instances
    Delete { name: String },
}

#[derive(Args)]
pub(crate) struct Overrides {
    path: String,
    /// Only this component, or this field as Component.field
    only: Option<String>,
}

/// To edit a variant, give `Set=Name` as the `layer` of a transaction on its prefab.
#[derive(Subcommand)]
pub(crate) enum VariantCommand {
    /// Lists a prefab's variants
    List { prefab: String },
    /// Adds a variant, and its set if that is new
    Add { prefab: String, set: String, name: String },
    /// Removes a variant, or without a name its whole set
    Remove { prefab: String, set: String, name: Option<String> },
    /// Chooses the variant that a prefab shows unless an instance chooses another
    Default { prefab: String, set: String, name: String },
    /// Chooses an instance's variant, or without a name goes back to the prefab's choice
    Select {
        path: String,
        set: String,
        name: Option<String>,
        #[arg(long)]
        layer: Option<String>,
    },
}

impl Context {
    pub(crate) fn prefab(&self, command: PrefabCommand) -> Result<()> {
        let on = |action, Overrides { path, only }| {
            let mut only = only.iter().flat_map(|only| only.splitn(2, '.')).map(str::to_owned);
            let (component, fields) = (only.next(), only.next().map(|field| vec![field]));
            self.apply_op(None, None, PrefabOp { action, entity: Some(path), component, fields, ..PrefabOp::default() })
        };
        let list = match command {
            PrefabCommand::Make { entities, name } => {
                return self.apply_op(None, None, PrefabOp { entities: Some(entities), name, ..PrefabOp::default() });
            }
            PrefabCommand::Place { prefab, path, payload, layer } => {
                let loading = payload.then_some(Loading::Payload);
                return self.apply_op(None, layer, Add { path, prefab: Some(prefab), loading, ..Add::default() });
            }
            PrefabCommand::Apply(overrides) => return on(PrefabAction::Apply, overrides),
            PrefabCommand::Revert(overrides) => return on(PrefabAction::Revert, overrides),
            PrefabCommand::Unpack { path } => return on(PrefabAction::Unpack, Overrides { path, only: None }),
            PrefabCommand::Load { path } => {
                return self.apply_op(None, None, Load { entity: path, loading: Loading::Payload });
            }
            PrefabCommand::Unload { path } => {
                return self.apply_op(None, None, Load { entity: path, loading: Loading::Unloaded });
            }
            PrefabCommand::List => self.call(ListScenes {}),
            PrefabCommand::Duplicate { original, name } => self.call_on(target(&original), DuplicateScene { name }),
            PrefabCommand::Rename { original, name } => self.call_on(target(&original), RenameScene { name }),
            PrefabCommand::Delete { name } => self.call_on(target(&name), DeleteScene {}),
        }?;
        self.output.print(&list, |list| {
            table(
                list.prefabs.iter().map(|it| [it.file.clone()]),
                "There are no prefabs. Make one with `weft prefab make PATH`.",
            )
        })
    }

    pub(crate) fn variant(&self, command: VariantCommand) -> Result<()> {
        let in_prefab = |prefab: String, action, set, name| {
            self.apply_op(target(&prefab).scene, None, VariantOp { action, set, name, entity: None })
        };
        match command {
            VariantCommand::List { prefab } => {
                self.output.print(&self.call_on(target(&prefab), ListLayers {})?, layers)
            }
            VariantCommand::Add { prefab, set, name } => in_prefab(prefab, VariantAction::Add, set, Some(name)),
            VariantCommand::Remove { prefab, set, name } => in_prefab(prefab, VariantAction::Remove, set, name),
            VariantCommand::Default { prefab, set, name } => in_prefab(prefab, VariantAction::Select, set, Some(name)),
            VariantCommand::Select { path, set, name, layer } => {
                self.apply_op(None, layer, VariantOp { action: VariantAction::Select, set, name, entity: Some(path) })
            }
        }
    }
}

/// With its folder, so that a scene of the same name is never meant.
fn target(prefab: &str) -> Target {
    let name = prefab.rsplit(['/', '\\']).next().unwrap_or(prefab);
    Target { workspace: None, scene: Some(format!("Prefabs/{name}")) }
}
