//! The list of what a pack holds.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use weft_format::{AssetId, Revision};

/// From the folder of an export.
pub const MANIFEST: &str = "content/manifest.json";

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PackError {
    #[error("this game's content is damaged: {0}. Download or export it again")]
    Damaged(String),
    #[error("this game's content has format {0}, and needs a newer player than this one, which reads {FORMAT}", FORMAT = Manifest::FORMAT)]
    Newer(u64),
    #[error("{0}")]
    NoSuchScene(String),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Manifest {
    pub format: u64,
    /// The project's id, which saved games are kept by.
    pub id: String,
    pub title: String,
    pub revision: Revision,
    pub window: Window,
    /// A square PNG.
    pub icon: Option<Blob>,
    /// One of `scenes`.
    pub first_scene: String,
    /// Snapshots, by their files in the project. They share what `shared` holds.
    pub scenes: BTreeMap<String, Blob>,
    pub prefabs: BTreeMap<String, Blob>,
    /// A snapshot with no entities: the scripts, the settings and the list of assets.
    pub shared: Blob,
    /// All but the materials, which that list has whole.
    pub assets: BTreeMap<AssetId, Entry>,
    /// Those that any of the project's prefabs names, which a game has from its start.
    pub preloaded: BTreeSet<AssetId>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Window {
    pub size: [u32; 2],
    /// Whether a window of another shape gets black bars.
    pub keeps_aspect: bool,
    pub full_screen: bool,
    /// Whether a web page has its buttons.
    pub controls: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub path: String,
    #[serde(flatten)]
    pub blob: Blob,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Blob {
    /// BLAKE3, in hexadecimal.
    pub hash: String,
    pub bytes: u64,
}

impl Manifest {
    /// Raise it whenever a snapshot or a cooked asset is encoded in a way that the last release's player cannot read.
    pub const FORMAT: u64 = 1;

    pub fn parse(bytes: &[u8]) -> Result<Self, PackError> {
        let damaged = |error| PackError::Damaged(format!("{MANIFEST} cannot be read ({error})"));
        let json: Json =
            serde_json::from_slice(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes)).map_err(damaged)?;
        if let Some(format) = json["format"].as_u64().filter(|&format| format > Self::FORMAT) {
            return Err(PackError::Newer(format));
        }
        let manifest = Self::deserialize(json).map_err(damaged)?;
        let is_hex = |text: &str, length| text.len() == length && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        let is_whole = is_hex(&manifest.id, 32)
            && manifest.blobs().all(|blob| is_hex(&blob.hash, 64))
            && manifest.window.size.iter().all(|side| (1..=8192).contains(side));
        is_whole
            .then_some(manifest)
            .ok_or_else(|| PackError::Damaged(format!("{MANIFEST} has an impossible id, hash or size")))
    }

    pub fn blobs(&self) -> impl Iterator<Item = &Blob> {
        let assets = self.assets.values().map(|entry| &entry.blob);
        self.scenes.values().chain(self.prefabs.values()).chain([&self.shared]).chain(assets).chain(&self.icon)
    }
}

impl Blob {
    pub fn of(bytes: &[u8]) -> Self {
        Self { hash: blake3::hash(bytes).to_string(), bytes: bytes.len() as u64 }
    }

    /// From the folder of an export.
    pub fn file(&self) -> String {
        format!("content/{:.20}.bin", self.hash)
    }
}
