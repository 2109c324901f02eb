//! Reading a package from a folder or an archive.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::{self, File},
    io::Read,
    path::{Component, Path},
    sync::Arc,
};

use include_dir::{Dir, include_dir};
use serde::Deserialize;
use serde_json::Value as Json;
use weft_doc::plain_text;
use weft_format::{Capability, Package, ScriptSource};
use zip::ZipArchive;

use crate::{Error, Result, from_json};

static BUILT_IN: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../packages");

const MANIFEST: &str = "weft-package.json";
const FORMAT: u64 = 1;
const MOST_FILES: usize = 2000;
const MAX_BYTES: u64 = 256 << 20;
const MAX_MANIFEST_BYTES: usize = 64 << 10;

/// By their paths in the package, with `/`.
type Files = BTreeMap<String, Vec<u8>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    #[serde(rename = "format")]
    _format: u64,
    name: String,
    version: String,
    #[serde(default)]
    description: String,
    #[serde(default)]
    capabilities: BTreeSet<Capability>,
    /// These three name scripts, without the package's prefix.
    #[serde(default)]
    components: Vec<String>,
    #[serde(default)]
    commands: BTreeMap<String, String>,
    #[serde(default)]
    migrations: BTreeMap<String, String>,
}

/// All of it is in memory, so what is installed is what was shown.
pub(crate) struct Opened {
    pub(crate) name: String,
    pub(crate) package: Package,
    /// By module.
    pub(crate) scripts: BTreeMap<Arc<str>, String>,
    pub(crate) files: Files,
}

/// The names of those that come with Weft.
pub(crate) fn built_in() -> impl Iterator<Item = &'static str> {
    BUILT_IN.dirs().filter_map(|folder| folder.path().to_str())
}

impl Opened {
    /// `source` is one of [`built_in`], or the absolute path of a folder or a `.zip`.
    pub(crate) fn read(source: &str) -> Result<Self> {
        let (path, mut gathering) = (Path::new(source), Gathering::default());
        match BUILT_IN.get_dir(source).filter(|_| built_in().any(|name| name == source)) {
            Some(folder) => gathering.add_built_in(folder, path)?,
            None if path.is_dir() => gathering.add_folder(path, path)?,
            None => gathering.add_archive(path)?,
        }
        Self::of(gathering.into_files()).map_err(|error| error.at(source))
    }

    fn of(files: Files) -> Result<Self> {
        let Manifest { name, version, description, capabilities, components, commands, migrations, .. } =
            manifest(&files).map_err(|error| error.at(MANIFEST))?;
        let (prefix, mut scripts, mut hasher) =
            (format!("scripts.{name}_"), BTreeMap::new(), blake3::Hasher::new_derive_key("weft package v1"));
        for (file, bytes) in &files {
            let is_text = file == MANIFEST || !file.starts_with("Assets/");
            let text = is_text
                .then(|| str::from_utf8(bytes).map(plain_text))
                .transpose()
                .map_err(|_| Error::invalid("it is not UTF-8").at(file))?;
            hasher
                .update(blake3::hash(file.as_bytes()).as_bytes())
                .update(blake3::hash(text.as_ref().map_or(bytes, |it| it.as_bytes())).as_bytes());
            if let Some(module) = ScriptSource::module_of(file) {
                if !module.starts_with(&prefix) || ScriptSource::name_of(&module).is_none() {
                    return Err(Error::invalid(format!(
                        "a script of this package is named like Scripts/{name}_Tools.lua"
                    ))
                    .at(file));
                }
                scripts.insert(Arc::from(module), text.unwrap_or_default().to_string());
            }
        }
        let module_of = |own: &str| {
            let missing =
                || Error::not_found(format!("it names {own}, and there is no Scripts/{name}_{own}.lua")).at(MANIFEST);
            scripts.get_key_value(&*format!("{prefix}{own}")).map(|(module, _)| module.clone()).ok_or_else(missing)
        };
        let modules_of = |named: BTreeMap<String, String>| {
            named.into_iter().map(|(key, own)| Ok((key, module_of(&own)?))).collect::<Result<_>>()
        };
        if !commands.is_empty() && !capabilities.contains(&Capability::Editor) {
            return Err(Error::invalid("a package with commands must ask for the capability \"editor\"").at(MANIFEST));
        }
        let package = Package {
            hash: hasher.finalize().to_string(),
            modules: scripts
                .iter()
                .map(|(module, text)| (module.clone(), blake3::hash(text.as_bytes()).to_string()))
                .collect(),
            prefabs: files.keys().filter(|file| file.starts_with("Prefabs/")).cloned().collect(),
            components: modules_of(components.into_iter().map(|own| (own.clone(), own)).collect())?,
            commands: modules_of(commands)?,
            migrations: modules_of(migrations)?,
            version,
            description,
            capabilities,
        };
        Ok(Self { name, package, scripts, files })
    }
}

fn manifest(files: &Files) -> Result<Manifest> {
    let bytes = files.get(MANIFEST).ok_or_else(|| Error::not_found("it is missing, so this is no package"))?;
    if bytes.len() > MAX_MANIFEST_BYTES {
        return Err(Error::invalid(format!("it takes at most {} KiB", MAX_MANIFEST_BYTES >> 10)));
    }
    let json: Json = serde_json::from_str(&plain_text(&String::from_utf8_lossy(bytes))).map_err(Error::invalid)?;
    if json["format"].as_u64().is_some_and(|format| format > FORMAT) {
        return Err(Error::refused("it is for a newer version of Weft; update Weft to install it"));
    }
    let manifest: Manifest = from_json(json, "")?;
    let Manifest { name, version, .. } = &manifest;
    if !(1..=32).contains(&name.len()) || !name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit()) {
        return Err(Error::invalid("use up to 32 of a to z and 0 to 9").at("name"));
    } else if !(1..=32).contains(&version.len())
        || !version.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-+".contains(&byte))
    {
        return Err(Error::invalid("give one such as 1.0.0").at("version"));
    }
    // They could hide what it asks for from someone at a terminal.
    if manifest.commands.keys().chain([&manifest.description]).any(|text| text.contains(char::is_control)) {
        return Err(Error::invalid("a description and a command's label are each one line of plain text"));
    }
    Ok(manifest)
}

#[derive(Default)]
struct Gathering {
    files: Files,
    bytes: u64,
    seen: usize,
}

impl Gathering {
    /// `size` is what the file says it has. It is read to its end, where an archive checks its sum.
    fn add(&mut self, path: &Path, size: u64, source: impl Read) -> Result<()> {
        let names = path.components().map(|part| if let Component::Normal(name) = part { name.to_str() } else { None });
        let names: Vec<_> = names
            .collect::<Option<_>>()
            .ok_or_else(|| Error::invalid(format!("{} is no path inside a package", path.display())))?;
        let (mut bytes, room) = (Vec::new(), MAX_BYTES - self.bytes);
        if size <= room {
            bytes.reserve_exact(size as usize);
            source.take(size + 1).read_to_end(&mut bytes).map_err(|error| Error::io(path, error))?;
        }
        if bytes.len() as u64 > size {
            return Err(Error::invalid(format!("{} is larger than it says it is", path.display())));
        }
        (self.bytes, self.seen) = (self.bytes.saturating_add(size), self.seen + 1);
        if self.bytes > MAX_BYTES || self.seen > MOST_FILES {
            return Err(Error::refused(format!(
                "a package has at most {MOST_FILES} files, of {} MiB in all",
                MAX_BYTES >> 20
            )));
        }
        self.files.extend((!names.iter().any(|name| is_hidden(name))).then(|| (names.join("/"), bytes)));
        Ok(())
    }

    fn add_built_in(&mut self, folder: &Dir<'_>, root: &Path) -> Result<()> {
        folder.files().try_for_each(|file| {
            self.add(
                file.path().strip_prefix(root).unwrap_or(file.path()),
                file.contents().len() as u64,
                file.contents(),
            )
        })?;
        folder.dirs().try_for_each(|inner| self.add_built_in(inner, root))
    }

    /// It follows no link.
    fn add_folder(&mut self, folder: &Path, root: &Path) -> Result<()> {
        if !root.join(MANIFEST).is_file() {
            return Err(Error::not_found(format!("{} has no {MANIFEST}, so it is no package", root.display())));
        }
        for entry in fs::read_dir(folder).map_err(|error| Error::io(folder, error))?.flatten() {
            let (path, kind) = (entry.path(), entry.file_type()?);
            match kind {
                _ if is_hidden(&entry.file_name().to_string_lossy()) => {}
                _ if kind.is_dir() => self.add_folder(&path, root)?,
                _ if kind.is_file() => self.add(
                    path.strip_prefix(root).unwrap_or(&path),
                    entry.metadata()?.len(),
                    File::open(&path).map_err(|error| Error::io(&path, error))?,
                )?,
                _ => return Err(Error::invalid(format!("{} is a link, which a package cannot have", path.display()))),
            }
        }
        Ok(())
    }

    fn add_archive(&mut self, path: &Path) -> Result<()> {
        let damaged = |error| {
            Error::invalid(format!(
                "{} is neither a folder nor a ZIP archive that can be read ({error})",
                path.display()
            ))
        };
        let mut archive =
            ZipArchive::new(File::open(path).map_err(|error| Error::io(path, error))?).map_err(damaged)?;
        for index in 0..archive.len() {
            let entry = archive.by_index(index).map_err(damaged)?;
            if entry.is_file() {
                self.add(Path::new(entry.name().replace('\\', "/").trim_start_matches("./")), entry.size(), entry)?;
            }
        }
        Ok(())
    }

    /// Only what is installed. An archive may have it all in one folder.
    fn into_files(self) -> Files {
        let root = self
            .files
            .keys()
            .filter_map(|file| file.strip_suffix(MANIFEST))
            .min_by_key(|root| root.len())
            .unwrap_or_default()
            .to_owned();
        let is_part = |file: &&str| match file.split_once('/') {
            Some(("Scripts", name)) => name.ends_with(".lua"),
            Some(("Prefabs", name)) => name.ends_with(".usda"),
            Some((folder, _)) => folder == "Assets",
            None => *file == MANIFEST,
        };
        self.files
            .into_iter()
            .filter_map(|(file, bytes)| Some((file.strip_prefix(&root).filter(is_part)?.to_owned(), bytes)))
            .collect()
    }
}

fn is_hidden(name: &str) -> bool {
    name.starts_with('.') || name == "__MACOSX"
}
