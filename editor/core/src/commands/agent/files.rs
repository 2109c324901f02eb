//! The project's files as a workspace has them, whichever one the folder shows.

use std::{collections::BTreeMap, fs, path::Path, sync::Arc};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use ts_rs::TS;
use weft_format::{ScriptSource, did_you_mean};
use weft_stage::{Content, Layer};
use weft_usd::Writer;

use super::{Listing, denied, is_plain};
use crate::{Error, Project, Result, Target, command, decode_text};

const MOST_ITEMS: usize = 500;
const MOST_LINE_BYTES: usize = 400;
const MOST_FILE_BYTES: u64 = 16 << 20;
/// What is in these follows from a workspace.
const DERIVED: [&str; 5] = ["Scenes/", "Prefabs/", "Scripts/", "Assets/", "game.json"];

/// Lists the project's files, reads the lines of one, or searches them.
#[derive(Clone, Default, Serialize, Deserialize, TS, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct BrowseFiles {
    /// A file to read, such as `Scripts/Spin.lua`.
    pub read: Option<String>,
    /// A text to find, in any letter case.
    pub search: Option<String>,
    /// Lists or searches only the files whose paths start with this.
    pub under: String,
    /// How many files, lines or matches to pass over.
    pub skip: usize,
}

enum Source {
    Text(Arc<str>),
    Layer(Layer),
    Disk,
}

struct Files<'a> {
    project: &'a Project,
    content: Content,
    sources: BTreeMap<String, Source>,
}

command!("browseFiles": BrowseFiles => Listing, |BrowseFiles { read, search, under, skip }, project, target| {
    let files = Files::of(project, target)?;
    let listed = files.sources.keys().filter(|file| file.to_lowercase().starts_with(&under.to_lowercase()));
    let mut listing = Listing { items: Vec::new(), total: 0 };
    let mut add = |item: &dyn Fn() -> serde_json::Value| {
        listing.items.extend((listing.total >= skip && listing.items.len() < MOST_ITEMS).then(item));
        listing.total += 1;
    };
    match (read, search.map(|text| text.to_lowercase())) {
        (Some(_), Some(_)) => return Err(Error::invalid("give read or search, and not both").at("files")),
        (Some(file), None) => {
            files.text(&file).map_err(|error| error.at("files.read"))?.lines().for_each(|line| add(&|| clipped(line).into()));
        }
        (None, Some(wanted)) => {
            for (file, text) in listed.filter_map(|file| Some((file, files.text(file).ok()?))) {
                let found = (1..).zip(text.lines()).filter(|(_, line)| line.to_lowercase().contains(&wanted));
                found.for_each(|(line, text): (usize, _)| add(&|| json!(format!("{file}:{line}: {}", clipped(text.trim())))));
            }
        }
        (None, None) => listed.for_each(|file| add(&|| json!(file))),
    }
    Ok(listing)
});

impl<'a> Files<'a> {
    fn of(project: &'a Project, target: &Target) -> Result<Self> {
        let (content, gameplay) = project.at(target, |editor, at| {
            Ok((editor.content(at.workspace)?.clone(), editor.stage(at)?.scene().gameplay().clone()))
        })?;
        let catalog = content.catalog();
        let sublayers = |scene| catalog.layers(scene).iter().map(move |inner| Layer { scene, inner: Some(inner.id) });
        let layers = catalog.scenes().flat_map(|(scene, _)| sublayers(scene).chain([scene.into()]));
        let scripts =
            gameplay.scripts.into_values().map(|it| (ScriptSource::file_of(&it.module), Source::Text(it.text)));
        let mut sources =
            BTreeMap::from_iter(layers.map(|layer| (catalog.file(layer), Source::Layer(layer))).chain(scripts));

        let tops = fs::read_dir(project.folder.root())?
            .flatten()
            .filter_map(|it| Some((it.file_name().into_string().ok()?, it.file_type().ok()?)));
        let tops = tops.filter(|(name, kind)| is_plain(Path::new(name)) && !kind.is_symlink());
        let on_disk =
            tops.flat_map(|(name, kind)| if kind.is_dir() { project.folder.files_in(&name) } else { vec![name] });
        let own =
            on_disk.filter(|file| is_plain(Path::new(file)) && !DERIVED.iter().any(|start| file.starts_with(start)));
        sources.extend(own.map(|file| (file, Source::Disk)));
        Ok(Self { project, content, sources })
    }

    /// Only a file that is listed can be read, and the list follows no link.
    fn text(&self, name: &str) -> Result<Arc<str>> {
        let name = name.replace('\\', "/");
        if !is_plain(Path::new(&name)) {
            return Err(denied("an agent reads only the project's own files, and no hidden ones"));
        }
        let alike = || self.sources.iter().find(|(file, _)| file.to_lowercase() == name.to_lowercase());
        let missing =
            || Error::not_found(format!("there is no file {name:?}{}", did_you_mean(&name, self.sources.keys())));
        match self.sources.get_key_value(&name).or_else(alike).ok_or_else(missing)? {
            (_, Source::Text(text)) => Ok(text.clone()),
            (_, &Source::Layer(layer)) => Ok(Writer::new(&self.content).text(layer).into()),
            (file, Source::Disk) => {
                let path = self.project.folder.root().join(file);
                let metadata = fs::symlink_metadata(&path)?;
                if !metadata.is_file() || metadata.len() > MOST_FILE_BYTES {
                    return Err(Error::refused(format!("{file} is no text of at most {} MiB", MOST_FILE_BYTES >> 20)));
                }
                Ok(decode_text(&fs::read(path)?)?.into())
            }
        }
    }
}

fn clipped(line: &str) -> String {
    let end = line.floor_char_boundary(MOST_LINE_BYTES);
    if end < line.len() { format!("{}… ({} more bytes)", &line[..end], line.len() - end) } else { line.to_owned() }
}
