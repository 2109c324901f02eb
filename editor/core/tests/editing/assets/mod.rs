//! Materials, images and models.

mod apart;
mod art;
mod importing;
mod ops;
mod reimporting;
mod studio;

use serde_json::{Value as Json, json};
use weft_doc::{Attachment, Branch, WorkspaceId};
use weft_format::AssetId;
use weft_stage::AssetField;

use crate::team::{Peer, set};

/// `rest` holds the op's other fields.
pub(crate) fn asset_op(action: &str, asset: &str, mut rest: Json) -> Json {
    (rest["op"], rest["action"], rest["asset"]) = (json!("asset"), json!(action), json!(asset));
    rest
}

pub(crate) fn add_material(name: &str, folder: &str) -> Json {
    json!({ "op": "asset", "action": "addMaterial", "name": name, "folder": folder })
}

pub(crate) fn set_asset(asset: &str, field: &str, value: Json) -> Json {
    let (component, field) = field.split_once('.').unwrap();
    asset_op("set", asset, json!({ "component": component, "data": { field: value } }))
}

pub(crate) fn rename_asset(asset: &str, name: &str) -> Json {
    asset_op("rename", asset, json!({ "name": name }))
}

pub(crate) fn move_asset(asset: &str, folder: &str) -> Json {
    asset_op("move", asset, json!({ "folder": folder }))
}

pub(crate) fn delete_asset(asset: &str, force: bool) -> Json {
    asset_op("delete", asset, json!({ "force": force }))
}

fn bind(entity: &str, material: &str) -> Json {
    set(entity, "MaterialBinding.material", json!(material))
}

impl Peer {
    /// Adds a model or an image whose bytes nobody has, as an editor in memory has nowhere to keep them.
    pub(crate) fn add_original(&mut self, file: &str) {
        let hash = blake3::hash(file.as_bytes());
        let asset = AssetId(*hash.as_bytes().first_chunk().unwrap());
        let values = vec![
            (AssetField::Name.key(asset), file.split_once('.').unwrap().0.into()),
            (AssetField::Files.key(asset), Attachment::encode(&[Attachment { path: file.into(), hash, size: 1 }])),
        ];
        self.write_all_raw(Branch::content(WorkspaceId::MAIN), values).unwrap();
    }

    /// Sorted, and without `Assets/`.
    fn asset_paths(&mut self) -> Vec<String> {
        let assets = self.editor.catalog(WorkspaceId::MAIN).unwrap().each_asset();
        let mut paths: Vec<_> = assets.map(|(_, asset)| asset.path.replacen("Assets/", "", 1)).collect();
        paths.sort();
        paths
    }

    fn asset_id(&mut self, path: &str) -> AssetId {
        let mut assets = self.editor.catalog(WorkspaceId::MAIN).unwrap().each_asset();
        assets.find(|(_, asset)| asset.path == format!("Assets/{path}")).unwrap().0
    }

    fn asset_field(&mut self, path: &str, field: &str) -> Json {
        let (asset, (component, field)) = (self.asset_id(path), field.split_once('.').unwrap());
        let catalog = self.editor.catalog(WorkspaceId::MAIN).unwrap();
        catalog.asset(asset).unwrap().components.to_json()[component][field].clone()
    }
}
