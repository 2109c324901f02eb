//! Bringing the files up to date.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    fs,
    path::Path,
    sync::Arc,
    time::Instant,
};

use blake3::Hash;
use weft_doc::ChangeHash;
use weft_format::ScriptSource;
use weft_store::write_atomically;
use weft_usd::Writer;

use super::{
    State, assets, description, luals,
    mirror::Mirror,
    record::{Described, Entry, Record, Version},
    scan::Scanner,
    texts::{SETTINGS_FILE, print_settings},
};
use crate::{Error, Folder, Project, Result};

pub(super) fn write(project: &Project, State { record, scanner, mirror }: &mut State) -> Result<()> {
    let (folder, mut editor) = (&project.folder, project.editor()?);
    let workspace = editor.current();
    let (revision, heads) = (editor.revision(workspace), editor.heads(workspace));
    let heads: Vec<String> = heads.iter().map(ChangeHash::to_string).collect();
    let gone: BTreeSet<String> = record.files.keys().filter(|it| !folder.root().join(it).is_file()).cloned().collect();
    let is_whole = gone.is_empty() && luals::is_current(folder, record);
    if record.revision == Some(revision) && record.workspace == Some(workspace.to_string()) && is_whole {
        return Ok(());
    }
    mirror.take_if(|mirror| mirror.workspace != workspace || !mirror.catch_up());
    let mirror = match mirror {
        Some(mirror) => mirror,
        None => mirror.insert(Mirror::new(&mut editor, workspace)?),
    };
    drop(editor);
    let started = Instant::now();
    mirror.current.retain(|_| is_whole);

    let (content, untouched) = (&mirror.content, record.clone());
    let is_switch = record.workspace != Some(workspace.to_string());
    let mut pass = Pass { folder, record, scanner, files: BTreeMap::new(), is_switch, is_complete: true };
    assets::write(project, content.catalog(), &mut pass)?;
    luals::write(folder, &mut pass)?;

    let mut written: HashMap<_, Vec<String>> = HashMap::new();
    for (file, layer) in pass.recorded().filter_map(|(file, entry)| Some((file, entry.layer()?))) {
        written.entry(layer.scene).or_default().push(file.clone());
    }
    let (writer, mut layers) = (Writer::new(content), Vec::new());
    for (scene, _) in content.catalog().scenes() {
        if mirror.current.contains(&scene) {
            pass.carry(written.remove(&scene).unwrap_or_default());
        } else {
            layers.extend(
                writer
                    .files(scene)
                    .into_iter()
                    .filter_map(|(file, text)| Some((content.catalog().layer_in(&file)?, file, text))),
            );
        }
    }
    let has_layers = !layers.is_empty();
    let hash = |text: &str| blake3::hash(text.as_bytes());
    let mut texts: Vec<(Entry, String, Arc<str>)> = layers
        .into_iter()
        .map(|(layer, file, text)| (Entry::of_layer(hash(&text), layer), file, text.into()))
        .collect();
    texts.extend(content.scripts().each().map(|(script, module)| {
        let text = content.scripts().text(script);
        (Entry::script(hash(&text), script), ScriptSource::file_of(module), text)
    }));
    let settings = print_settings(content);
    texts.push((Entry::settings(hash(&settings)), SETTINGS_FILE.to_owned(), settings.into()));
    for (_, file, _) in texts.iter().filter(|(_, file, _)| gone.contains(file)) {
        tracing::warn!("{file} was deleted outside Weft, and is written again; to be rid of it, delete it in Weft");
    }

    // Were a text written and the process killed before it was recorded, it would pass for someone's edit.
    for (entry, file, text) in &texts {
        if pass.record.files.get(file) != Some(entry) && pass.may_replace(file) {
            let version = Version::new(text.as_bytes(), heads.clone());
            pass.record.add_version(folder, entry, version, text.as_bytes())?;
            pass.mark_pending(file, entry);
        }
    }
    if *pass.record != untouched {
        pass.record.revision = None;
        pass.record.save(folder)?;
    }
    let mut stranded = BTreeMap::new();
    let mut current: BTreeSet<_> = content.catalog().scenes().map(|(scene, _)| scene).collect();
    for (entry, file, text) in texts {
        if pass.may_replace(&file) {
            pass.replace(file, entry, || Ok(text.as_bytes().to_vec()))?;
        } else {
            pass.files.extend(pass.record.files.get(&file).map(|entry| (file.clone(), entry.clone())));
            pass.is_complete = false;
            current.retain(|&scene| entry.layer().is_none_or(|layer| layer.scene != scene));
            let shown = untouched.stranded.get(&file).or(untouched.workspace.as_ref());
            stranded.extend(shown.map(|workspace| (file, workspace.clone())));
        }
    }
    let descriptions = content.catalog().each_asset().filter_map(|(id, asset)| {
        let (file, text) = description::print(asset, content.catalog())?;
        Some((file, Described::new(id, text, workspace, &heads)))
    });
    pass.describe(descriptions)?;
    pass.remove_stale();

    let Pass { record, files, is_complete, .. } = pass;
    (record.workspace, record.revision) = (Some(workspace.to_string()), is_complete.then_some(revision));
    (record.files, record.pending, mirror.current) = (files, BTreeMap::new(), current);
    record.stranded = stranded;
    record.sweep(folder);
    if has_layers {
        *project.files.cost.lock() = started.elapsed();
    }
    if *record == untouched { Ok(()) } else { record.save(folder) }
}

/// One pass over the files.
pub(super) struct Pass<'a> {
    folder: &'a Folder,
    record: &'a mut Record,
    scanner: &'a mut Scanner,
    /// Those that are to stay.
    files: BTreeMap<String, Entry>,
    /// Whether the files on record show another workspace.
    is_switch: bool,
    pub(super) is_complete: bool,
}

impl Pass<'_> {
    /// The files that earlier passes wrote.
    pub(super) fn recorded(&self) -> impl Iterator<Item = (&String, &Entry)> {
        self.record.files.iter()
    }

    /// A file that an earlier pass wrote for this workspace, and that is still there.
    pub(super) fn shown(&self, file: &str) -> Option<&Entry> {
        self.record.files.get(file).filter(|_| !self.is_switch && self.folder.root().join(file).is_file())
    }

    /// Keeps files as they are on record. Returns whether there are any, and they are all there.
    pub(super) fn carry(&mut self, files: Vec<String>) -> bool {
        let is_whole = !files.is_empty() && files.iter().all(|file| self.folder.root().join(file).is_file());
        self.files
            .extend(files.into_iter().filter_map(|file| self.record.files.get(&file).map(|it| (file, it.clone()))));
        is_whole
    }

    /// Writes an original or a derived file. If someone else has edited it, their version is kept aside first.
    pub(super) fn put(
        &mut self,
        file: String,
        entry: Entry,
        contents: impl FnOnce() -> std::io::Result<Vec<u8>>,
    ) -> Result<()> {
        let path = self.folder.root().join(&file);
        if self.record.files.get(&file).is_some_and(|known| known.hash == entry.hash)
            && path.is_file()
            && !self.record.pending.contains_key(&file)
        {
            self.files.insert(file, entry);
            return Ok(());
        }
        if let Some(found) = self.hash(&file).filter(|&found| found != entry.hash && !self.record.is_ours(&file, found))
        {
            let name = format!("{:.12}-{}", found.to_hex(), path.file_name().unwrap_or_default().display());
            let kept = self.folder.private().join("replaced").join(name);
            fs::read(&path).and_then(|bytes| write_atomically(&kept, &bytes)).map_err(|it| Error::io(&kept, it))?;
            tracing::warn!("{} was edited outside Weft; that version is kept as {}", path.display(), kept.display());
        }
        // As with a layer, a new version that was written and not recorded would pass for an edit.
        if entry.source.is_none() && self.record.files.contains_key(&file) {
            self.mark_pending(&file, &entry);
            self.record.save(self.folder)?;
        }
        self.replace(file, entry, contents)
    }

    /// Writes each description, except over an edit that has not been taken in.
    fn describe(&mut self, descriptions: impl Iterator<Item = (String, Described)>) -> Result<()> {
        let (mut writable, mut is_changed) = (Vec::new(), false);
        for (file, described) in descriptions {
            let entry = Entry::description(blake3::hash(described.text.as_bytes()));
            if !self.may_replace(&file) {
                self.carry(vec![file]);
                self.is_complete = false;
                continue;
            }
            if self.record.files.get(&file) != Some(&entry) {
                self.mark_pending(&file, &entry);
                is_changed = true;
            }
            writable.push((file, entry, described));
        }
        if is_changed {
            self.record.revision = None;
            self.record.save(self.folder)?;
        }
        for (file, entry, described) in writable {
            self.replace(file.clone(), entry, || Ok(described.text.clone().into_bytes()))?;
            self.record.descriptions.insert(file, described);
        }
        Ok(())
    }

    /// Whether a file is absent, or holds nothing that has not been taken in.
    fn may_replace(&mut self, file: &str) -> bool {
        match self.hash(file) {
            Some(found) => self.record.is_ours(file, found),
            None => self.folder.root().join(file).symlink_metadata().is_err(),
        }
    }

    fn mark_pending(&mut self, file: &str, entry: &Entry) {
        let found = self.hash(file);
        // An earlier pass may have got as far as writing the file.
        let written = self.record.pending.insert(file.to_owned(), entry.clone()).filter(|it| Some(it.hash) == found);
        self.record.files.extend(written.map(|written| (file.to_owned(), written)));
    }

    fn replace(
        &mut self,
        file: String,
        entry: Entry,
        contents: impl FnOnce() -> std::io::Result<Vec<u8>>,
    ) -> Result<()> {
        let path = self.folder.root().join(&file);
        if self.hash(&file) != Some(entry.hash) {
            contents().and_then(|bytes| write_atomically(&path, &bytes)).map_err(|error| Error::io(&path, error))?;
        }
        self.files.insert(file, entry);
        Ok(())
    }

    /// Removes the files that Weft wrote and no longer shows, and the folders that this empties. A text that someone
    /// has edited since stays on record.
    fn remove_stale(&mut self) {
        let stale =
            self.record.files.iter().chain(&self.record.pending).filter(|(file, _)| !self.files.contains_key(*file));
        let stale: Vec<_> = stale.map(|(file, entry)| (file.clone(), entry.clone())).collect();
        let kept = self.files.keys().take_while(|_| !stale.is_empty());
        let kept: HashMap<String, String> = kept.map(|file| (file.to_lowercase(), file.clone())).collect();
        for (file, entry) in stale {
            let (path, found) = (self.folder.root().join(&file), self.hash(&file));
            // Where letter case does not count, it may be the very file that has just been written.
            match found.map(|found| (found, kept.get(&file.to_lowercase()))) {
                Some((found, Some(twin))) if self.hash(twin) == Some(found) => {
                    let _ = fs::rename(path, self.folder.root().join(twin));
                }
                Some((found, _)) if self.record.is_ours(&file, found) && fs::remove_file(&path).is_ok() => {}
                Some(_) if entry.is_text() => drop(self.files.insert(file.clone(), entry)),
                _ => {}
            }
            let above = Path::new(&file).ancestors().skip(1).filter(|folder| folder.components().count() > 1);
            above.for_each(|folder| drop(fs::remove_dir(self.folder.root().join(folder))));
        }
    }

    fn hash(&mut self, file: &str) -> Option<Hash> {
        self.scanner.hash(self.folder, file)
    }
}
