//! The `asset` op, and finding assets by what people call them.

use std::collections::HashSet;

use weft_doc::{Attachment, Value as Stored};
use weft_format::{
    Asset, AssetId, AssetKind, did_you_mean,
    schema::{ComponentId, FieldId, ImportSettings, Value},
};
use weft_stage::{AssetField, Catalog, MAX_FOLDER_DEPTH, Register, SceneField, encode_field, file_name, folder_name};

use super::{
    fault::{At, Checked, Fault, refuse, required},
    fields::{field_values, find_fields},
    usage::listed,
    *,
};

impl Drafting<'_> {
    pub(super) fn asset_op(&mut self, op: &AssetOp) -> Checked {
        let find = |drafting: &Self| {
            let reference = required(op.asset.as_deref(), "asset")?;
            drafting.find_asset(reference).map_err(Error::not_found).at("asset")
        };
        match op.action {
            AssetAction::AddMaterial => self.add_material(op),
            AssetAction::Set => {
                let asset = find(self)?;
                let (component, data) = (self.asset_component(asset, op)?, required(op.data.as_ref(), "data")?);
                let values = field_values(self.catalog(), component, data, "data")?;
                self.set_asset(asset, values.into_iter().map(|(field, value)| (field, Some(value)))).at("data")
            }
            AssetAction::Clear => {
                let asset = find(self)?;
                let fields = find_fields(self.asset_component(asset, op)?, op.fields.as_deref())?;
                self.set_asset(asset, fields.into_iter().map(|field| (field, None))).at("fields")
            }
            AssetAction::Rename => self.rename_asset(find(self)?, required(op.name.as_deref(), "name")?),
            AssetAction::Move => self.move_asset(find(self)?, required(op.folder.as_deref(), "folder")?),
            AssetAction::Delete => self.delete_asset(find(self)?, op.force == Some(true)),
        }
    }

    /// Of any kind.
    pub(super) fn find_asset(&self, reference: &str) -> Result<AssetId, String> {
        find_asset(self.catalog(), reference, None)
    }

    /// With no files it is a material. If its name is taken in its folder, it gets a number.
    pub(crate) fn add_asset(&mut self, asset: AssetId, (folder, name): (&str, &str), files: &[Attachment]) {
        let kind = files.first().map_or(AssetKind::Material, |file| AssetKind::of_file(&file.path));
        let taken: HashSet<String> = neighbours(self.catalog(), folder, kind).map(|(_, name)| name).collect();
        let name = numbered(name, |name| !taken.contains(&name.to_lowercase()));
        let contents = match files {
            [] => (AssetField::Material, Stored::Bool(true)),
            _ => (AssetField::Files, Attachment::encode(files)),
        };
        let fields = [
            (AssetField::Name, Stored::Text(name)),
            (AssetField::Folder, stored_folder(folder)),
            (AssetField::Deleted, Stored::Null),
            contents,
        ];
        self.write(fields.map(|(field, value)| (field.key(asset), value)).into());
    }

    pub(crate) fn new_asset(&mut self) -> AssetId {
        AssetId(self.random.u64(..).to_be_bytes())
    }

    /// `None` returns a field to its default. A model's prefab follows its scale.
    pub(crate) fn set_asset(
        &mut self,
        asset: AssetId,
        values: impl IntoIterator<Item = (FieldId, Option<Value>)>,
    ) -> Result<()> {
        let scale = |catalog: &Catalog| catalog.asset(asset).map_or(1.0, |asset| asset.get::<ImportSettings>().scale);
        let before = scale(self.catalog());
        let stored = |(field, value): (FieldId, Option<Value>)| {
            (AssetField::Field(field).key(asset), value.map_or(Stored::Null, |value| encode_field(field, &value)))
        };
        self.write(values.into_iter().map(stored).collect());
        let ratio = scale(self.catalog()) / before;
        if ratio == 1.0 { Ok(()) } else { self.rescale_model(asset, ratio) }
    }

    fn add_material(&mut self, AssetOp { name, folder, data, .. }: &AssetOp) -> Checked {
        let name = check_asset_name(required(name.as_deref(), "name")?, ".material").at("name")?;
        let folder = check_folder(folder.as_deref().unwrap_or_default()).at("folder")?;
        let values = data.iter().map(|data| field_values(self.catalog(), ComponentId::Material, data, "data")).next();
        let (values, asset) = (values.transpose()?.unwrap_or_default(), self.new_asset());
        self.check_room(asset, AssetKind::Material, (&folder, name), "name")?;
        self.add_asset(asset, (&folder, name), &[]);
        self.set_asset(asset, values.into_iter().map(|(field, value)| (field, Some(value)))).at("data")
    }

    fn rename_asset(&mut self, asset: AssetId, name: &str) -> Checked {
        let (catalog, listed) = (self.catalog(), self.listed(asset)?);
        let extension = listed.path.rfind('.').map_or("", |dot| &listed.path[dot..]);
        let name = check_asset_name(name, extension).at("name")?;
        self.check_room(asset, listed.kind(), (catalog.asset_folder(asset), name), "name")?;
        let namesake = model_prefab(self.content(), asset)
            .filter(|&prefab| catalog.scene_name(prefab) == file_name(catalog.asset_name(asset)))
            .map(|prefab| (Register::Scene(prefab, SceneField::Name).key(), self.prefab_name(prefab, name)));
        self.write(namesake.into_iter().chain([(AssetField::Name.key(asset), name.into())]).collect());
        Ok(())
    }

    fn move_asset(&mut self, asset: AssetId, folder: &str) -> Checked {
        let folder = check_folder(folder).at("folder")?;
        self.check_room(asset, self.listed(asset)?.kind(), (&folder, self.catalog().asset_name(asset)), "folder")?;
        self.write(vec![(AssetField::Folder.key(asset), stored_folder(&folder))]);
        Ok(())
    }

    fn delete_asset(&mut self, asset: AssetId, is_forced: bool) -> Checked {
        let prefab = model_prefab(self.content(), asset);
        let (path, uses) = (&self.listed(asset)?.path, uses(self.content(), asset, prefab));
        if let Some(users) = listed(&uses) {
            if !is_forced {
                return refuse("asset", format_args!("{path} is used by {users}; change those, or force the deletion"));
            }
            self.warn(format!("{path} was still used by {users}"));
        }
        let keys = prefab.map(|prefab| Register::Scene(prefab, SceneField::Deleted).key());
        self.write(
            keys.into_iter().chain([AssetField::Deleted.key(asset)]).map(|it| (it, Stored::Bool(true))).collect(),
        );
        Ok(())
    }

    fn listed(&self, asset: AssetId) -> Checked<&Asset> {
        required(self.catalog().asset(asset), "asset")
    }

    fn asset_component(&self, asset: AssetId, op: &AssetOp) -> Checked<ComponentId> {
        let (kind, name) = (self.listed(asset)?.kind(), required(op.component.as_deref(), "component")?);
        kind.components().iter().copied().find(|component| component.name() == name).ok_or_else(|| {
            let own: Vec<&str> = kind.components().iter().map(|component| component.name()).collect();
            let message = format!("{} has {}, and no {name:?}", kind.noun(), own.join(" and "));
            Fault("component".to_owned(), Error::invalid(message))
        })
    }

    fn check_room(&self, asset: AssetId, kind: AssetKind, (folder, name): (&str, &str), part: &str) -> Checked {
        let (catalog, wanted, inside) =
            (self.catalog(), name.to_lowercase(), format!("assets/{folder}/").to_lowercase());
        let mut several = catalog.each_asset().filter(|&(other, it)| other != asset && it.files.len() > 1);
        let is_home = |other| inside.starts_with(&format!("{}/", catalog.asset_root(other).to_lowercase()));
        if let Some((_, model)) = several.find(|&(other, _)| is_home(other)) {
            return refuse("folder", format_args!("that folder holds the files of {}; choose another", model.path));
        }
        let other = neighbours(self.catalog(), folder, kind).find(|(other, name)| *other != asset && *name == wanted);
        match other.and_then(|(other, _)| self.catalog().asset_path(other)) {
            Some(path) => refuse(part, format_args!("{path} has that name already; choose another name or folder")),
            None => Ok(()),
        }
    }
}

/// By id, by path with or without `Assets/`, or by a name that only one asset of the kind has. Case does not count.
pub(crate) fn find_asset(catalog: &Catalog, reference: &str, kind: Option<AssetKind>) -> Result<AssetId, String> {
    let wanted = reference.replace('\\', "/").to_lowercase();
    let fits = |asset: &Asset| kind.is_none_or(|kind| asset.kind() == kind);
    let by_id = reference.parse().ok().and_then(|id| Some((id, catalog.asset(id)?)));
    let by_path = |path: &str| catalog.each_asset().find(|(_, asset)| asset.path.to_lowercase() == path);
    let is_named = |&(id, asset): &(AssetId, &Asset)| {
        let name = catalog.asset_name(id);
        let names =
            [name, &format!("{}/{name}", catalog.asset_folder(id)), asset.path.rsplit('/').next().unwrap_or(name)];
        names.iter().any(|name| name.to_lowercase() == wanted)
    };
    let exact = by_id.or_else(|| by_path(&wanted)).or_else(|| by_path(&format!("assets/{wanted}")));
    let found: Vec<_> = exact.map_or_else(|| catalog.each_asset().filter(is_named).collect(), |exact| vec![exact]);
    let fitting: Vec<_> = found.iter().filter(|(_, asset)| fits(asset)).collect();
    match (&fitting[..], found.first().zip(kind)) {
        ([(id, _)], _) => Ok(*id),
        ([(_, one), (_, other), ..], _) => {
            Err(format!("{reference:?} could be {} or {}; give the path", one.path, other.path))
        }
        ([], Some(((_, asset), kind))) => {
            Err(format!("{} is {}, not {}", asset.path, asset.kind().noun(), kind.noun()))
        }
        ([], None) => {
            let assets = catalog.each_asset().filter(|(_, asset)| fits(asset));
            let names = assets.flat_map(|(id, asset)| [catalog.asset_name(id), &asset.path]);
            Err(format!("there is no asset {reference:?}{}", did_you_mean(reference, names)))
        }
    }
}

/// A folder under `Assets/`, as it is stored.
pub(crate) fn check_folder(wanted: &str) -> Result<String> {
    let slashed = wanted.trim().replace('\\', "/") + "/";
    let folder = slashed.strip_prefix("Assets/").unwrap_or(&slashed).trim_matches('/');
    let safe = folder_name(folder);
    if folder.split('/').count() > MAX_FOLDER_DEPTH {
        Err(Error::invalid(format!("folders can be nested at most {MAX_FOLDER_DEPTH} deep")))
    } else if safe == folder {
        Ok(safe)
    } else {
        Err(Error::invalid(format!("{folder:?} cannot be a folder's name on every system; try {safe:?}")))
    }
}

/// An asset's name is its file's, without the extension.
fn check_asset_name<'a>(wanted: &'a str, extension: &str) -> Result<&'a str> {
    names::check_portable(wanted.trim().strip_suffix(extension).unwrap_or(wanted.trim()))
}

/// The assets of one kind in a folder, each with its name in lower case.
pub(crate) fn neighbours(catalog: &Catalog, folder: &str, kind: AssetKind) -> impl Iterator<Item = (AssetId, String)> {
    let folder = folder.to_lowercase();
    let assets = catalog.each_asset().filter(move |(_, asset)| asset.kind() == kind);
    let here = assets.filter(move |&(id, _)| catalog.asset_folder(id).to_lowercase() == folder);
    here.map(|(id, _)| (id, catalog.asset_name(id).to_lowercase()))
}

fn stored_folder(folder: &str) -> Stored {
    if folder.is_empty() { Stored::Null } else { folder.into() }
}
