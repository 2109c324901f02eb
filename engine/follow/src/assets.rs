//! Which of a scene's assets are here, and which are still to come.

use std::collections::{BTreeMap, HashMap};

use blake3::Hash;
use weft_format::{Asset, AssetId, AssetKind, Cooked, Loaded};
use weft_game::Supply;

#[derive(Default)]
pub(crate) struct Assets {
    pub(crate) loaded: Loaded,
    /// The models and images that are still to come. One that has changed is drawn as it was until then.
    pub(crate) missing: BTreeMap<AssetId, Hash>,
    /// The digest of each model and image that has been answered, whether or not it could be cooked.
    settled: HashMap<AssetId, Hash>,
    /// Those of `missing` that this link has been asked for.
    asked: BTreeMap<AssetId, Hash>,
    may_want: bool,
}

impl Assets {
    /// Drops those that the scene no longer has, and takes its materials, which need no download.
    pub(crate) fn follow(&mut self, assets: &BTreeMap<AssetId, Asset>) {
        self.loaded.retain(|id| assets.contains_key(&id));
        self.settled.retain(|id, _| assets.contains_key(id));
        for (id, material) in assets.iter().filter_map(|(&id, asset)| Some((id, Cooked::inline(asset)?))) {
            self.loaded.insert(id, material);
        }
        let fetched = assets.iter().filter(|(_, asset)| asset.kind() != AssetKind::Material);
        let digests = fetched.map(|(&id, asset)| (id, asset.digest()));
        self.missing = digests.filter(|(id, digest)| self.settled.get(id) != Some(digest)).collect();
        self.may_want = true;
    }

    /// Those that are missing, and have not been asked for.
    pub(crate) fn take_wanted(&mut self) -> Vec<(AssetId, Hash)> {
        if !std::mem::take(&mut self.may_want) {
            return Vec::new();
        }
        let asked = std::mem::replace(&mut self.asked, self.missing.clone());
        self.missing
            .iter()
            .filter(|&(id, digest)| asked.get(id) != Some(digest))
            .map(|(&id, &digest)| (id, digest))
            .collect()
    }

    /// The answers that were on their way will not come.
    pub(crate) fn ask_again(&mut self) {
        (self.asked, self.may_want) = (BTreeMap::new(), true);
    }

    /// Takes the editor's answer, unless the asset has changed since it was asked for.
    pub(crate) fn settle(&mut self, id: AssetId, digest: Hash, answer: Result<Cooked, String>) {
        if self.missing.get(&id) != Some(&digest) {
            return;
        }
        self.missing.remove(&id);
        self.settled.insert(id, digest);
        match answer {
            Ok(cooked) => self.loaded.insert(id, cooked),
            Err(reason) => {
                tracing::warn!("an asset is drawn as a stand-in: {reason}");
                self.loaded.retain(|other| other != id)
            }
        };
    }
}

/// A player has only the present version of each asset.
impl Supply for Assets {
    fn cooked(&self, id: AssetId, asset: &Asset, _: Option<&Cooked>) -> Option<Cooked> {
        let fetched = || self.loaded.get(id).filter(|_| self.settled.get(&id) == Some(&asset.digest())).cloned();
        Cooked::inline(asset).or_else(fetched)
    }
}
