//! Which of the files that someone has put under `Assets/` are assets, and which only came along with one.

use std::{
    cmp::Reverse,
    collections::{HashMap, HashSet},
    path::Path,
};

use weft_format::{Asset, AssetId, AssetKind};
use weft_import::{Sources, is_image, is_model, is_standalone};
use weft_stage::Catalog;
use weft_usd::derived_layer;

use super::{ASSETS, description::is_material, record::Entry};

/// A model, image or material that the project does not have.
#[derive(Clone)]
pub(super) struct Arrival {
    /// Its path in the project.
    pub(super) file: String,
    pub(super) folder: String,
    pub(super) name: String,
    /// Whether it is a model with a derived layer beside it, as in a copy of another project's folder.
    pub(super) is_laid_out: bool,
}

/// The files under `Assets/` that Weft has neither written nor taken in.
pub(super) struct Strays<'a> {
    root: &'a Path,
    /// In order.
    pub(super) files: Vec<String>,
    /// Positions by path in lower case, since a model finds its files in any.
    spellings: HashMap<String, usize>,
}

/// A model among the strays.
struct Group<'a> {
    file: &'a str,
    /// The strays that it is made of.
    parts: Vec<String>,
    /// The folder that would be its own, with a last slash.
    home: Option<&'a str>,
}

impl<'a> Strays<'a> {
    /// `root` is the project's folder.
    pub(super) fn new(root: &'a Path, files: Vec<String>) -> Self {
        let spellings = files.iter().enumerate().map(|(index, file)| (file.to_lowercase(), index)).collect();
        Self { root, files, spellings }
    }

    /// Those that could be assets. Most archives hold no USD, so one counts only if it has been a model before.
    pub(super) fn candidates(&self) -> impl Iterator<Item = &str> {
        let is_archive = |file: &str| file.to_ascii_lowercase().ends_with(".zip") && !self.is_laid_out(file);
        let is_asset = |file: &str| is_model(Path::new(file)) || is_standalone(Path::new(file)) || is_material(file);
        self.files.iter().map(String::as_str).filter(move |file| is_asset(file) && !is_archive(file))
    }

    /// Materials come last, after the images that they may name.
    pub(super) fn arrivals(&self, catalog: &Catalog) -> Vec<Arrival> {
        let known: HashSet<&str> = catalog.each_asset().map(|(_, asset)| asset.path.as_str()).collect();
        let several = catalog.each_asset().filter(|(_, asset)| asset.files.len() > 1);
        let mut homes: Vec<String> = several.map(|(id, _)| format!("{}/", catalog.asset_root(id))).collect();
        let is_housed = |homes: &[String], file: &str| homes.iter().any(|home| file.starts_with(home));
        let is_unshared = |home: &&str| !known.iter().any(|path| path.starts_with(home));
        let (mut models, mut rest): (Vec<&str>, Vec<&str>) =
            self.candidates().filter(|file| !known.contains(file)).partition(|file| is_model(Path::new(file)));

        // A derived layer tells a model from the layers that it refers to, which then need not be read.
        models.sort_by_cached_key(|file| !self.is_laid_out(file));
        let mut groups = Vec::new();
        for file in models {
            if !is_housed(&homes, file) {
                let group = self.group(file);
                homes.extend(group.home.filter(is_unshared).filter(|_| self.is_laid_out(file)).map(str::to_owned));
                groups.push(group);
            }
        }
        groups.sort_by_key(|group| Reverse(group.parts.len()));
        let mut used = HashSet::new();
        groups.retain(|group| {
            let is_root = !used.contains(group.file);
            used.extend(group.parts.iter().filter(|_| is_root).cloned());
            is_root
        });

        let neighbours = || groups.iter().map(|it| it.file).chain(rest.iter().copied().filter(|it| is_material(it)));
        let mut arrivals = Vec::new();
        for &Group { file, home, .. } in &groups {
            let is_alone = |home: &&str| neighbours().all(|other| other == file || !other.starts_with(home));
            let home = home.filter(is_unshared).filter(|home| self.is_laid_out(file) || is_alone(home));
            homes.extend(home.map(str::to_owned));
            arrivals.push(self.arrival(file, home));
        }
        rest.retain(|file| !used.contains(*file) && !is_housed(&homes, file));
        rest.sort_by_key(|file| is_material(file));
        arrivals.into_iter().chain(rest.into_iter().map(|file| self.arrival(file, None))).collect()
    }

    /// The models that lacked a file which is now among the strays, and the strays that each would take.
    pub(super) fn completions(&self, catalog: &Catalog) -> Vec<(AssetId, Vec<String>)> {
        let completion = |(id, asset): (AssetId, &Asset)| {
            let (folder, _) = asset.path.rsplit_once('/').filter(|_| asset.kind() == AssetKind::Model)?;
            self.files.iter().find(|file| file.starts_with(folder) && is_image(Path::new(file)))?;
            let sources = Sources::gather_within(&self.root.join(&asset.path), self.root).ok()?;
            let parts: Vec<String> = self.entries(&asset.path, &sources).into_iter().map(|(part, _)| part).collect();
            (sources.files.len() > asset.files.len() && !parts.is_empty()).then_some((id, parts))
        };
        catalog.each_asset().filter_map(completion).collect()
    }

    /// What to record of the strays that were gathered for `file`.
    pub(super) fn entries(&self, file: &str, sources: &Sources) -> Vec<(String, Entry)> {
        let base = base_of(file, sources);
        let entry = |(path, bytes): &(String, Vec<u8>)| {
            let path = format!("{base}{path}");
            let index =
                self.files.binary_search(&path).ok().or_else(|| self.spellings.get(&path.to_lowercase()).copied())?;
            Some((self.files[index].clone(), Entry::original(blake3::hash(bytes))))
        };
        sources.files.iter().filter_map(entry).collect()
    }

    fn is_laid_out(&self, file: &str) -> bool {
        self.root.join(derived_layer(file)).is_file()
    }

    /// A model that cannot be read yet may well have several files, so it keeps its folder's images for itself.
    fn group<'f>(&self, file: &'f str) -> Group<'f> {
        let sources = Sources::gather_within(&self.root.join(file), self.root).unwrap_or_default();
        let base = base_of(file, &sources);
        let is_own = |name: &str| self.is_laid_out(file) || name.eq_ignore_ascii_case(stem(file));
        let has_home =
            sources.files.len() != 1 && below_assets(base.trim_end_matches('/')).is_some_and(|it| is_own(it.1));
        let parts = self.entries(file, &sources).into_iter().map(|(part, _)| part).collect();
        Group { file, parts, home: has_home.then_some(base) }
    }

    fn arrival(&self, file: &str, home: Option<&str>) -> Arrival {
        let of_file = || below_assets(file).map(|(folder, _)| (folder, stem(file))).unwrap_or_default();
        let (folder, name) = home.and_then(|home| below_assets(home.trim_end_matches('/'))).unwrap_or_else(of_file);
        Arrival {
            file: file.to_owned(),
            folder: folder.to_owned(),
            name: name.replace(char::is_control, " "),
            is_laid_out: self.is_laid_out(file),
        }
    }
}

impl Arrival {
    pub(super) fn kind(&self) -> AssetKind {
        if is_material(&self.file) { AssetKind::Material } else { AssetKind::of_file(&self.file) }
    }
}

/// The folder that the paths of a model's files count from, with a last slash.
fn base_of<'f>(file: &'f str, sources: &Sources) -> &'f str {
    let own = sources.files.first().and_then(|(own, _)| file.strip_suffix(own.as_str()));
    own.unwrap_or_else(|| file.trim_end_matches(|character| character != '/'))
}

/// The folder under `Assets/` that a path is in, and its last part.
fn below_assets(path: &str) -> Option<(&str, &str)> {
    let inner = path.strip_prefix(ASSETS)?.strip_prefix('/')?;
    Some(inner.rsplit_once('/').unwrap_or(("", inner)))
}

fn stem(file: &str) -> &str {
    let name = file.rsplit('/').next().unwrap_or(file);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}
