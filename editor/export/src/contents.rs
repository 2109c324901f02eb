//! The pack, and the credits that go with it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_format::{
    Asset, Cooked, Gameplay, Scene, Snapshot,
    schema::{AspectPolicy, ComponentId, Credit, Value},
};
use weft_game::named_assets;
use weft_pack::{Blob, Entry, MANIFEST, Manifest, Window, encode};

use crate::{ExportError, Files, Needs, needs::Thing, squeeze};

const NOTICES: &str = include_str!("../../../packaging/THIRD-PARTY.txt");

/// All of an export but its player.
#[derive(Default)]
pub struct Contents {
    pub title: String,
    /// What takes the space.
    pub shares: Vec<Share>,
    /// The files of the project that the game does not use.
    pub left_out: Vec<String>,
    pub(crate) files: Files,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Share {
    /// A file of the project, or some words.
    pub name: String,
    #[ts(type = "number")]
    pub bytes: u64,
}

impl Contents {
    /// `cook` is also told how far the work has come, from 0 to 1.
    pub fn of(
        needs: &Needs<'_>,
        mut cook: impl FnMut(&Asset, f32) -> Result<Cooked, ExportError>,
    ) -> Result<Self, ExportError> {
        let Needs { source, settings, things, .. } = needs;
        let title = Some(settings.title.trim())
            .filter(|it| !it.is_empty())
            .unwrap_or(&source.name)
            .replace(char::is_control, " ");
        let left_out =
            needs.everything().filter(|thing| !things.contains(thing)).map(|thing| needs.file(&thing)).collect();
        let mut contents = Self { title: title.clone(), left_out, ..Self::default() };

        let used = Vec::from_iter(
            needs
                .assets
                .iter()
                .filter(|(id, _)| things.contains(&Thing::Asset(**id)))
                .map(|(id, it)| (*id, Asset::clone(it))),
        );
        let scripts = needs.gameplay.scripts.iter().filter(|(id, _)| things.contains(&Thing::Script(**id)));
        let gameplay = Gameplay {
            scripts: scripts.map(|(id, it)| (*id, it.clone())).collect(),
            settings: needs.gameplay.settings.clone(),
            ..Gameplay::default()
        };
        let revision = source.scenes[&needs.first_scene].revision;
        let shared = Snapshot { revision, assets: used.clone(), entities: Vec::new(), gameplay };
        let in_prefabs =
            source.prefabs.values().flat_map(|prefab| &prefab.entities).flat_map(|it| named_assets(&it.components));
        let mut manifest = Manifest {
            format: Manifest::FORMAT,
            id: source.id.clone(),
            title,
            revision,
            window: Window {
                size: [settings.width, settings.height].map(|side| side as u32),
                keeps_aspect: settings.aspect == AspectPolicy::Keep,
                full_screen: settings.full_screen,
                controls: settings.controls,
            },
            icon: icon(needs, &mut cook)?.map(|png| contents.add("the icon", png)),
            first_scene: needs.first_scene.clone(),
            scenes: Default::default(),
            prefabs: Default::default(),
            shared: contents.add("scripts and settings", encode(&shared)),
            assets: Default::default(),
            preloaded: in_prefabs.filter(|id| things.contains(&Thing::Asset(*id))).collect(),
        };
        for thing in things {
            let (file, snapshot, list) = match thing {
                Thing::Scene(file) => (file, &source.scenes[file], &mut manifest.scenes),
                Thing::Prefab(file) => (file, &source.prefabs[file], &mut manifest.prefabs),
                _ => continue,
            };
            let gameplay = Gameplay { tiles: snapshot.gameplay.tiles.clone(), ..Gameplay::default() };
            let mut own = Snapshot { entities: snapshot.entities.clone(), gameplay, ..Snapshot::default() };
            if *file == needs.first_scene && !settings.camera.trim().is_empty() {
                choose_camera(&mut own, settings.camera.trim())
                    .map_err(|why| ExportError::Refused(format!("Export.camera: {why}")))?;
            }
            list.insert(file.clone(), contents.add(file, encode(&own)));
        }
        for (index, (id, asset)) in used.iter().enumerate() {
            let packed = squeeze::asset(&cook(asset, index as f32 / used.len() as f32)?, settings.lossless);
            let entry =
                packed.map(|it| Entry { path: asset.path.clone(), blob: contents.add(&asset.path, encode(&it)) });
            manifest.assets.extend(entry.map(|entry| (*id, entry)));
        }

        let credits = credits(
            &contents.title,
            used.iter().map(|(_, asset)| asset).chain(settings.icon.and_then(|id| needs.assets.get(&id).copied())),
        );
        let manifest = serde_json::to_vec_pretty(&manifest).expect("a manifest is plain data");
        contents.files.extend(
            [(MANIFEST, manifest), ("CREDITS.txt", credits.into()), ("THIRD-PARTY.txt", NOTICES.into())]
                .map(|(file, bytes)| (file.to_owned(), bytes)),
        );
        Ok(contents)
    }

    fn add(&mut self, name: &str, bytes: Vec<u8>) -> Blob {
        let blob = Blob::of(&bytes);
        self.shares.push(Share { name: name.to_owned(), bytes: blob.bytes });
        self.files.insert(blob.file(), bytes);
        blob
    }
}

fn icon(
    needs: &Needs<'_>,
    cook: &mut impl FnMut(&Asset, f32) -> Result<Cooked, ExportError>,
) -> Result<Option<Vec<u8>>, ExportError> {
    let Some(id) = needs.settings.icon else { return Ok(None) };
    let cooked = needs.assets.get(&id).map(|asset| cook(asset, 0.0)).transpose()?;
    let unfit = || ExportError::Refused("Export.icon must be a PNG, JPEG or WebP image of the project".to_owned());
    cooked.and_then(|cooked| squeeze::icon(cooked.image()?)).map(Some).ok_or_else(unfit)
}

fn choose_camera(snapshot: &mut Snapshot, path: &str) -> Result<(), String> {
    let scene = Scene::from_snapshot(snapshot.clone()).map_err(|error| error.to_string())?;
    let chosen = scene.tree().find(path).map_err(|error| error.to_string())?;
    if !scene.components(chosen).is_some_and(|it| it.has(ComponentId::Camera)) {
        return Err(format!("{path} is no camera"));
    }
    for camera in snapshot.entities.iter_mut().filter(|entity| entity.components.has(ComponentId::Camera)) {
        camera.components.set(ComponentId::Camera.known_field("active"), Some(Value::Bool(camera.id == chosen)));
    }
    Ok(())
}

fn credits<'a>(title: &str, assets: impl Iterator<Item = &'a Asset>) -> String {
    let line = |asset: &Asset| {
        let Credit { author, licence, source } = asset.get();
        let said = Vec::from_iter([author, licence, source].into_iter().filter(|part| !part.is_empty()));
        (!said.is_empty()).then(|| format!("{}: {}\n", asset.path, said.join(", ")))
    };
    let lines = String::from_iter(assets.filter_map(line).collect::<BTreeSet<_>>());
    format!("{title}\n\nMade with Weft. THIRD-PARTY.txt has the licences of the software that runs it.\n\n{lines}")
}
