//! What Weft has written, so that it can tell its own files from edited ones, and an edit from a stale buffer.
//!
//! It is `.weft/written.json`, with the texts of recent versions in `.weft/versions/`. Without them an edited file is
//! compared with the project as it is now.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    fs,
    path::PathBuf,
    time::Duration,
};

use blake3::Hash;
use serde::{Deserialize, Serialize};
use weft_doc::{ChangeHash, WorkspaceId};
use weft_format::{AssetId, EntityId, Revision, ScriptId};
use weft_stage::Layer;
use weft_store::write_atomically;

use crate::{Error, Folder, Result};

/// How many versions of a file are kept. Past the bytes, only the last two are.
const MOST_VERSIONS: usize = 200;
const MOST_VERSION_BYTES: usize = 32 << 20;
/// Typing makes a version every few seconds, so a script keeps more while they are younger than a working day.
const MOST_RECENT_VERSIONS: usize = 2000;
const RECENT: Duration = Duration::from_secs(12 * 3600);
/// The sources of an asset's description and of the settings, and the start of a script's.
const DESCRIPTION: &str = "description";
const SETTINGS: &str = "settings";
const SCRIPT: &str = "script:";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Record {
    /// The workspace that the files show.
    pub(super) workspace: Option<String>,
    /// Absent unless every file shows it.
    pub(super) revision: Option<Revision>,
    /// By path in the project.
    pub(super) files: BTreeMap<String, Entry>,
    /// Files that were about to be written. After a crash, a file may hold this or what `files` says.
    pub(super) pending: BTreeMap<String, Entry>,
    /// The workspace of each edited file that could not be taken in before the rest came to show another.
    pub(super) stranded: BTreeMap<String, String>,
    /// What there was to say about the last outside edit, and the revision that it made.
    pub(super) warnings: Option<(Revision, Vec<String>)>,
    /// By path in the project.
    pub(super) descriptions: BTreeMap<String, Described>,
    /// The hash that each `.blend` had when it was last exported, by path in the project.
    pub(super) blends: BTreeMap<String, String>,
    /// By source, the oldest first.
    versions: BTreeMap<String, Vec<Version>>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Entry {
    #[serde(with = "hexadecimal")]
    pub(super) hash: Hash,
    /// What the file shows, or for a derived file what it was derived from. An original has none.
    pub(super) source: Option<String>,
}

/// The last version of an asset's description, whether Weft wrote it or took it in.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Described {
    pub(super) asset: AssetId,
    pub(super) text: String,
    pub(super) workspace: String,
    heads: Vec<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Version {
    #[serde(with = "hexadecimal")]
    pub(super) hash: Hash,
    pub(super) size: usize,
    /// The workspace's latest changes at the time.
    pub(super) heads: Vec<String>,
    /// For a version that was saved outside: the one that it was edited from, and the ids that its prims were given.
    pub(super) base: Option<String>,
    pub(super) ids: BTreeMap<usize, EntityId>,
}

impl Described {
    pub(super) fn new(asset: AssetId, text: String, workspace: WorkspaceId, heads: &[String]) -> Self {
        Self { asset, text, workspace: workspace.to_string(), heads: heads.to_vec() }
    }

    pub(super) fn heads(&self) -> Vec<ChangeHash> {
        self.heads.iter().filter_map(|head| head.parse().ok()).collect()
    }
}

impl Entry {
    pub(super) fn original(hash: Hash) -> Self {
        Self { hash, source: None }
    }

    pub(super) fn description(hash: Hash) -> Self {
        Self { hash, source: Some(DESCRIPTION.to_owned()) }
    }

    pub(super) fn of_layer(hash: Hash, layer: Layer) -> Self {
        Self { hash, source: Some(layer.to_string()) }
    }

    pub(super) fn script(hash: Hash, script: ScriptId) -> Self {
        Self { hash, source: Some(format!("{SCRIPT}{script}")) }
    }

    pub(super) fn settings(hash: Hash) -> Self {
        Self { hash, source: Some(SETTINGS.to_owned()) }
    }

    /// Whether an edit to the file is compared with an earlier version.
    pub(super) fn is_text(&self) -> bool {
        self.layer().is_some()
            || self.script_id().is_some()
            || matches!(self.source.as_deref(), Some(DESCRIPTION | SETTINGS))
    }

    pub(super) fn layer(&self) -> Option<Layer> {
        self.source.as_ref()?.parse().ok()
    }

    pub(super) fn script_id(&self) -> Option<ScriptId> {
        self.source.as_ref()?.strip_prefix(SCRIPT)?.parse().ok()
    }
}

impl Version {
    pub(super) fn new(text: &[u8], heads: Vec<String>) -> Self {
        Self { hash: blake3::hash(text), size: text.len(), heads, base: None, ids: BTreeMap::new() }
    }

    pub(super) fn heads(&self) -> Vec<ChangeHash> {
        self.heads.iter().filter_map(|head| head.parse().ok()).collect()
    }

    fn is_recent(&self, folder: &Folder) -> bool {
        let written = fs::metadata(versions(folder).join(self.hash.to_hex().as_str())).and_then(|it| it.modified());
        written.is_ok_and(|time| time.elapsed().is_ok_and(|age| age < RECENT))
    }

    /// `None` if it has been lost or damaged.
    pub(super) fn text(&self, folder: &Folder) -> Option<Vec<u8>> {
        fs::read(versions(folder).join(self.hash.to_hex().as_str())).ok().filter(|text| blake3::hash(text) == self.hash)
    }
}

impl Record {
    pub(super) fn load(folder: &Folder) -> Self {
        fs::read(path(folder)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    pub(super) fn save(&self, folder: &Folder) -> Result<()> {
        let path = path(folder);
        write_atomically(&path, &serde_json::to_vec(self).map_err(Error::invalid)?).map_err(|it| Error::io(&path, it))
    }

    /// Whether Weft has written or taken in any version of a file.
    pub(super) fn knows(&self, file: &str) -> bool {
        self.files.contains_key(file) || self.pending.contains_key(file)
    }

    /// Whether a file with this hash is one that Weft wrote or has taken in.
    pub(super) fn is_ours(&self, file: &str, hash: Hash) -> bool {
        [&self.files, &self.pending].iter().any(|entries| entries.get(file).is_some_and(|entry| entry.hash == hash))
    }

    pub(super) fn versions(&self, layer: Layer) -> &[Version] {
        self.versions.get(&layer.to_string()).map_or(&[], Vec::as_slice)
    }

    pub(super) fn versions_of_script(&self, script: ScriptId) -> &[Version] {
        self.versions.get(&format!("{SCRIPT}{script}")).map_or(&[], Vec::as_slice)
    }

    pub(super) fn versions_of_settings(&self) -> &[Version] {
        self.versions.get(SETTINGS).map_or(&[], Vec::as_slice)
    }

    pub(super) fn script_in(&self, file: &str) -> Option<ScriptId> {
        self.files.get(file).or(self.pending.get(file))?.script_id()
    }

    /// The workspace that a file showed when it was last written.
    pub(super) fn workspace_of(&self, file: &str) -> Option<WorkspaceId> {
        self.stranded.get(file).or(self.workspace.as_ref())?.parse().ok()
    }

    pub(super) fn add_version(&mut self, folder: &Folder, entry: &Entry, version: Version, text: &[u8]) -> Result<()> {
        let kept = self.versions.entry(entry.source.clone().unwrap_or_default()).or_default();
        if kept.last().is_some_and(|last| last.hash == version.hash) {
            return Ok(());
        }
        // There is no need to sync: a text that a power cut tears fails its hash.
        let path = versions(folder).join(version.hash.to_hex().as_str());
        fs::create_dir_all(versions(folder))
            .and_then(|()| fs::write(&path, text))
            .map_err(|it| Error::io(&path, it))?;
        kept.push(version);
        let is_typed = entry.script_id().is_some();
        while kept.len() > MOST_RECENT_VERSIONS
            || (kept.len() > MOST_VERSIONS && !(is_typed && kept[0].is_recent(folder)))
            || (kept.len() > 2 && kept.iter().map(|it| it.size).sum::<usize>() > MOST_VERSION_BYTES)
        {
            kept.remove(0);
        }
        Ok(())
    }

    /// Forgets the versions of what no file shows, and deletes the texts that nothing names.
    pub(super) fn sweep(&mut self, folder: &Folder) {
        self.descriptions.retain(|file, _| self.files.contains_key(file));
        let shown: BTreeSet<&String> = self.files.values().filter_map(|entry| entry.source.as_ref()).collect();
        self.versions.retain(|source, _| shown.contains(source));
        let named: HashSet<Hash> = self.versions.values().flatten().map(|version| version.hash).collect();
        for entry in fs::read_dir(versions(folder)).into_iter().flatten().flatten() {
            if !Hash::from_hex(entry.file_name().as_encoded_bytes()).is_ok_and(|hash| named.contains(&hash)) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}

fn path(folder: &Folder) -> PathBuf {
    folder.private().join("written.json")
}

fn versions(folder: &Folder) -> PathBuf {
    folder.private().join("versions")
}

mod hexadecimal {
    use blake3::Hash;
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub(super) fn serialize<S: Serializer>(hash: &Hash, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(hash)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Hash, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
    }
}
