//! A project's assets, and the path that each has under `Assets/`.

use std::collections::{BTreeMap, HashMap, HashSet};

use weft_doc::{Attachment, Value};
use weft_format::{Asset, AssetId, AssetKind, Components, SourceFile};

use crate::{AssetField, decode_field, file_name};

/// How many folders deep an asset can be.
pub const MAX_FOLDER_DEPTH: usize = 8;

/// What follows an asset's path in the names of the files that are derived from it.
const DERIVED: [&str; 3] = [".usda", ".textures", ".weft"];

#[derive(Clone, Debug, Default)]
pub(crate) struct Assets {
    entries: BTreeMap<AssetId, Entry>,
    /// What [`Assets::settle`] makes of the entries that are whole and not deleted.
    listings: BTreeMap<AssetId, Listing>,
}

#[derive(Clone, Debug, Default)]
struct Entry {
    name: Option<String>,
    folder: String,
    files: Vec<Attachment>,
    is_material: bool,
    deleted: bool,
    /// Every value that was set, whether or not the asset's kind has the component.
    values: Components,
}

#[derive(Clone, Debug)]
pub(crate) struct Listing {
    pub(crate) asset: Asset,
    /// As all the assets in it spell it.
    pub(crate) folder: String,
    /// The folder in the project that the asset's files count from.
    pub(crate) root: String,
}

impl Assets {
    /// A value that breaks the schema is an error, and reads as the default. Only a field needs no settling.
    pub(crate) fn update(&mut self, id: AssetId, field: AssetField, value: &Value) -> Result<(), String> {
        let (entry, flag) = (self.entries.entry(id).or_default(), *value == Value::Bool(true));
        match field {
            AssetField::Name => entry.name = value.as_text().map(str::to_owned),
            AssetField::Files => entry.files = Attachment::decode(value).unwrap_or_default(),
            AssetField::Folder => entry.folder = folder_name(value.as_text().unwrap_or_default()),
            AssetField::Deleted => entry.deleted = flag,
            AssetField::Material => entry.is_material = flag,
            AssetField::Field(field) => {
                let decoded = decode_field(field, value);
                entry.values.set(field, decoded.clone().unwrap_or_default());
                if let Some(Listing { asset, .. }) = self.listings.get_mut(&id) {
                    asset.components = entry.components(asset.kind());
                }
                decoded?;
            }
        }
        Ok(())
    }

    /// Gives each asset its path. Folders keep their names, and an asset that would take another's gets its id.
    pub(crate) fn settle(&mut self) {
        let live = self.entries.iter().filter(|(_, entry)| !entry.deleted && entry.is_whole());
        let mut spellings = HashMap::new();
        let live: Vec<_> = live.map(|(&id, entry)| (id, entry, spell(&mut spellings, &entry.folder))).collect();
        let mut taken: HashSet<String> = spellings.into_keys().map(|folder| format!("assets/{folder}")).collect();
        let listing = |(id, entry, folder): (AssetId, &Entry, String)| {
            let mut stem = entry.stem();
            while !claim(&mut taken, &entry.top(&folder, &stem)) {
                stem = format!("{stem}_{id}");
            }
            (id, entry.listing(folder, &stem))
        };
        self.listings = live.into_iter().map(listing).collect();
    }

    pub(crate) fn listings(&self) -> &BTreeMap<AssetId, Listing> {
        &self.listings
    }

    pub(crate) fn name(&self, id: AssetId) -> Option<&str> {
        self.entries.get(&id)?.name.as_deref()
    }

    pub(crate) fn bytes(&self, id: AssetId) -> u64 {
        let files = self.entries.get(&id).into_iter().flat_map(Entry::files);
        files.map(|file| file.size).fold(0, u64::saturating_add)
    }

    /// An asset's path, or the one that it had until it was deleted.
    pub(crate) fn path(&self, id: AssetId) -> Option<String> {
        let former = || {
            let entry = self.entries.get(&id).filter(|entry| entry.is_whole())?;
            Some(entry.listing(entry.folder.clone(), &entry.stem()).asset.path)
        };
        self.listings.get(&id).map(|listing| listing.asset.path.clone()).or_else(former)
    }
}

impl Entry {
    fn is_whole(&self) -> bool {
        self.name.is_some() && (self.is_material || !self.files.is_empty())
    }

    fn files(&self) -> &[Attachment] {
        if self.is_material { &[] } else { &self.files }
    }

    fn stem(&self) -> String {
        file_name(self.name.as_deref().unwrap_or_default())
    }

    fn components(&self, kind: AssetKind) -> Components {
        let mut components = self.values.clone();
        kind.components().iter().for_each(|&component| components.set_present(component, true));
        components.in_effect()
    }

    /// What it puts in its folder: its one file, or the folder of its several.
    fn top(&self, folder: &str, stem: &str) -> String {
        let extension = match self.files() {
            [] => ".material".to_owned(),
            [only] => {
                let name = file_name(only.path.rsplit('/').next().unwrap_or_default());
                name.rfind('.').map_or_else(String::new, |dot| name[dot..].to_owned())
            }
            _ => String::new(),
        };
        format!("{}/{stem}{extension}", in_project(folder))
    }

    fn listing(&self, folder: String, stem: &str) -> Listing {
        let top = self.top(&folder, stem);
        let (path, root) = match self.files() {
            [first, _, ..] => (first.path.split('/').fold(top.clone(), |path, it| path + "/" + &file_name(it)), top),
            _ => (top, in_project(&folder)),
        };
        let files = self.files().iter().map(|file| SourceFile { path: file.path.clone(), hash: file.hash }).collect();
        let mut asset = Asset { path, files, components: Components::default() };
        asset.components = self.components(asset.kind());
        Listing { asset, folder, root }
    }
}

/// Anyone's text as a folder under `Assets/`, which is safe on every system and cannot lead out.
pub fn folder_name(text: &str) -> String {
    let parts = text.split(['/', '\\']).filter(|part| !part.is_empty()).take(MAX_FOLDER_DEPTH);
    parts.map(file_name).collect::<Vec<_>>().join("/")
}

fn in_project(folder: &str) -> String {
    if folder.is_empty() { "Assets".to_owned() } else { format!("Assets/{folder}") }
}

/// Folders that differ only in letter case are one, which is spelled as it first was.
fn spell(spellings: &mut HashMap<String, String>, folder: &str) -> String {
    folder.split_terminator('/').fold(String::new(), |above, part| {
        let own = if above.is_empty() { part.to_owned() } else { format!("{above}/{part}") };
        spellings.entry(own.to_lowercase()).or_insert(own).clone()
    })
}

/// Takes a path with those of its derived files, if all are free in any letter case.
fn claim(taken: &mut HashSet<String>, path: &str) -> bool {
    let paths = || [""].into_iter().chain(DERIVED).map(|suffix| path.to_lowercase() + suffix);
    let is_free = paths().all(|path| !taken.contains(&path));
    if is_free {
        taken.extend(paths());
    }
    is_free
}
