//! Starting a game from a pack, and giving it what it asks for.

use std::cell::RefCell;

use serde::de::DeserializeOwned;
use serde_json::Value as Json;
use weft_format::{Asset, AssetId, Cooked, Gameplay, Image, Snapshot, did_you_mean};
use weft_game::{Game, Report, Scenario, Supply};

use crate::{Blob, Entry, MANIFEST, Manifest, PackError, Picture, blob::decode, unpack};

/// Gives the bytes of a file of the export, or why it cannot.
type Reader = dyn Fn(&str) -> Result<Vec<u8>, String>;

pub struct Pack {
    pub manifest: Manifest,
    read: Box<Reader>,
    /// The first damage that was found while answering a game.
    damage: RefCell<Option<PackError>>,
}

impl Pack {
    /// `read` is given paths such as [`MANIFEST`]. A blob is read, and checked, when it is needed.
    pub fn open(read: impl Fn(&str) -> Result<Vec<u8>, String> + 'static) -> Result<Self, PackError> {
        let manifest =
            read(MANIFEST).map_err(|why| PackError::Damaged(format!("{MANIFEST} cannot be read ({why})")))?;
        Ok(Self { manifest: Manifest::parse(&manifest)?, read: Box::new(read), damage: RefCell::default() })
    }

    pub fn icon(&self) -> Option<Image> {
        Picture::File(self.checked(self.manifest.icon.as_ref()?, "the icon").ok()?).unpack()
    }

    /// In a scene that is named as a script would name it, or else in the first.
    pub fn start(&self, scene: Option<&str>) -> Result<Game, PackError> {
        let snapshot = self.scene(scene.unwrap_or(&self.manifest.first_scene))?;
        let mut game = Game::supplied(snapshot, self).map_err(|error| PackError::Damaged(error.to_string()))?;
        game.load_assets(self.manifest.preloaded.iter().copied(), self);
        self.prefabs()?.into_iter().for_each(|(file, prefab)| game.add_template(file, prefab));
        self.damage.take().map_or(Ok(game), Err)
    }

    /// Call it after each [`Game::advance`].
    pub fn answer(&self, game: &mut Game) -> Result<(), PackError> {
        game.answer(self, |file| self.scene(file).map(|scene| (scene, ())).map_err(|error| self.note(error)));
        self.damage.take().map_or(Ok(()), Err)
    }

    /// As `weft test` would run it, with no saved game.
    pub fn run_scenario(&self, text: &str) -> Result<Report, String> {
        let json: Json =
            serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| error.to_string())?;
        let scenario = Scenario::from_json(&json).map_err(|refusal| refusal.to_string())?;
        let (mut game, mut damage) = (self.start(scenario.scene.as_deref()).map_err(|error| error.to_string())?, None);
        let report = scenario.run(&mut game, |game| damage = damage.take().or(self.answer(game).err()));
        damage.map_or(report.map_err(|refusal| refusal.to_string()), |damage| Err(damage.to_string()))
    }

    /// By their files.
    pub fn prefabs(&self) -> Result<Vec<(&str, Snapshot)>, PackError> {
        self.manifest.prefabs.iter().map(|(file, blob)| Ok((file.as_str(), self.decoded(blob, file)?))).collect()
    }

    /// Any asset but a material.
    pub fn asset(&self, entry: &Entry) -> Result<Cooked, PackError> {
        unpack(&self.checked(&entry.blob, &entry.path)?).ok_or_else(|| undecodable(&entry.path))
    }

    /// `Scenes/Cave.usda`, `Scenes/Cave` and `Cave` are the same, in any letter case.
    pub fn scene_file(&self, name: &str) -> Result<&str, PackError> {
        let stem = |file: &str| {
            let file = file.replace('\\', "/").to_lowercase();
            file.trim_start_matches("scenes/").trim_end_matches(".usda").to_owned()
        };
        let scenes = &self.manifest.scenes;
        let missing =
            || PackError::NoSuchScene(format!("this game has no scene {name:?}{}", did_you_mean(name, scenes.keys())));
        scenes.keys().find(|file| stem(file) == stem(name)).map(String::as_str).ok_or_else(missing)
    }

    pub fn scene(&self, name: &str) -> Result<Snapshot, PackError> {
        let file = self.scene_file(name)?;
        let blob = &self.manifest.scenes[file];
        let (own, shared): (Snapshot, Snapshot) =
            (self.decoded(blob, file)?, self.decoded(&self.manifest.shared, "the scripts")?);
        Ok(Snapshot {
            entities: own.entities,
            gameplay: Gameplay { tiles: own.gameplay.tiles, ..shared.gameplay },
            ..shared
        })
    }

    fn checked(&self, blob: &Blob, what: &str) -> Result<Vec<u8>, PackError> {
        let damaged = |cause: &str| PackError::Damaged(format!("{}, which holds {what}, {cause}", blob.file()));
        let bytes = (self.read)(&blob.file()).map_err(|why| damaged(&format!("cannot be read ({why})")))?;
        (Blob::of(&bytes).hash == blob.hash).then_some(bytes).ok_or_else(|| damaged("is not as it was exported"))
    }

    fn decoded<T: DeserializeOwned>(&self, blob: &Blob, what: &str) -> Result<T, PackError> {
        decode(&self.checked(blob, what)?).ok_or_else(|| undecodable(what))
    }

    /// Returns its words.
    fn note(&self, error: PackError) -> String {
        if !matches!(error, PackError::NoSuchScene(_)) {
            self.damage.borrow_mut().get_or_insert_with(|| error.clone());
        }
        error.to_string()
    }
}

impl Supply for Pack {
    fn cooked(&self, id: AssetId, asset: &Asset, held: Option<&Cooked>) -> Option<Cooked> {
        let Some(entry) = self.manifest.assets.get(&id).filter(|_| held.is_none()) else {
            return Cooked::inline(asset);
        };
        self.asset(entry).map_err(|error| self.note(error)).ok()
    }
}

fn undecodable(what: &str) -> PackError {
    PackError::Damaged(format!("{what} cannot be decoded"))
}
