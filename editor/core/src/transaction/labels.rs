//! What history calls an op that came with no label.

use serde_json::Value as Json;

use super::*;

impl ScriptOp {
    fn label(&self) -> String {
        let module = &self.module;
        match self.action {
            ScriptAction::Write if self.contents.is_none() && !self.attach.is_empty() => format!("Attach {module}"),
            ScriptAction::Write => format!("Write {module}"),
            ScriptAction::Add => format!("Add {module}"),
            ScriptAction::Rename => format!("Rename {module} to {}", self.to.as_deref().unwrap_or_default()),
            ScriptAction::Delete => format!("Delete {module}"),
        }
    }
}

impl AssetOp {
    fn label(&self) -> String {
        let [asset, name, folder, component] =
            [&self.asset, &self.name, &self.folder, &self.component].map(|it| it.as_deref().unwrap_or_default());
        match self.action {
            AssetAction::AddMaterial => format!("Add material {name}"),
            AssetAction::Set => format!("Set {component} of {asset}"),
            AssetAction::Clear => format!("Reset {component} of {asset}"),
            AssetAction::Rename => format!("Rename {asset} to {name}"),
            AssetAction::Move => format!("Move {asset} to Assets/{}", folder.trim_start_matches("Assets/")),
            AssetAction::Delete => format!("Delete {asset}"),
        }
    }
}

impl Op {
    pub(crate) fn label(&self) -> String {
        match self {
            Self::Add(Add { path, .. }) => format!("Add {path}"),
            Self::Set(Set { entity, component, .. }) => format!("Set {component} of {entity}"),
            Self::Clear(Clear { entity, component, .. }) => format!("Reset {component} of {entity}"),
            Self::Remove(Remove { entity, component }) => format!("Remove {component} from {entity}"),
            Self::Group(Group { entities, .. }) => format!("Group {} entities", entities.len()),
            Self::PaintTiles(PaintTiles { entity, prefab: None, .. }) => format!("Erase tiles of {entity}"),
            Self::PaintTiles(PaintTiles { entity, .. }) => format!("Paint tiles of {entity}"),
            Self::KeyOp(KeyOp { entity, field, remove: true, .. }) => format!("Remove a key of {field} of {entity}"),
            Self::KeyOp(KeyOp { entity, field, .. }) => format!("Key {field} of {entity}"),
            Self::AddKit(AddKit { kit }) => format!("Add {kit:?}"),
            Self::Reparent(Reparent { entity, parent, .. }) => format!("Move {entity} under {parent}"),
            Self::Rename(Rename { entity, name }) => format!("Rename {entity} to {name}"),
            Self::Delete(Delete { entity }) => format!("Delete {entity}"),
            Self::Duplicate(Duplicate { entity, .. }) => format!("Duplicate {entity}"),
            Self::Place(Place { entity, copies }) => format!("Place {} copies of {entity}", copies.len()),
            Self::ImportOp(ImportOp { file, .. }) => {
                format!("Import {}", file.file_name().unwrap_or_default().display())
            }
            Self::Activate(Activate { entity, active }) => {
                format!("{} {entity}", if *active { "Show" } else { "Hide" })
            }
            Self::MoveOverride(MoveOverride { entity, to, .. }) => format!("Move values of {entity} to {to}"),
            Self::LayerOp(LayerOp { action, name, .. }) => format!("{action:?} layer {name}"),
            Self::PrefabOp(PrefabOp { action, entity, name, .. }) => {
                format!("{action:?} prefab {}", name.as_deref().or(entity.as_deref()).unwrap_or("of several entities"))
            }
            Self::VariantOp(VariantOp { action, set, name, .. }) => {
                format!("{action:?} variant {set}={}", name.as_deref().unwrap_or_default())
            }
            Self::Load(Load { entity, loading: Loading::Unloaded }) => format!("Unload {entity}"),
            Self::Load(Load { entity, .. }) => format!("Load {entity}"),
            Self::AssetOp(op) => op.label(),
            Self::ScriptOp(op) => op.label(),
            Self::SetTunable(SetTunable { name, value: Json::Null }) => format!("Remove the tunable {name}"),
            Self::SetTunable(SetTunable { name, .. }) => format!("Set the tunable {name}"),
            Self::Bind(Bind { action, .. }) => format!("Bind {action}"),
        }
    }
}
