//! Small pictures: a model or a prefab framed, a material on a ball, an image itself.

mod flat;
mod studio;

use std::{collections::VecDeque, sync::Arc};

use axum::body::Bytes;
use parking_lot::Mutex;
use serde::Deserialize;
use weft_core::{Error, Project, Result, Target, commands::AssetReport, from_json, parse_json, transaction::Fields};
use weft_format::{
    AssetId, AssetKind, Components, Cooked, LayerId, Loaded,
    schema::{Component, Material},
};

use self::studio::Studio;
use crate::render::graphics;

const SIZES: std::ops::RangeInclusive<u32> = 16..=512;
const DEFAULT_SIZE: u32 = 128;
const MOST_KEPT_BYTES: usize = 32 << 20;

#[derive(Deserialize)]
pub(crate) struct Wanted {
    /// In pixels, along each side.
    size: Option<u32>,
    /// The asset's, as the caller last heard of it.
    look: Option<String>,
    /// Fields of a material as JSON, to lay over the stored ones.
    data: Option<String>,
}

pub(crate) struct Thumbnail {
    pub(crate) png: Bytes,
    /// Whether the same request will always have this answer.
    pub(crate) lasts: bool,
}

#[derive(Default)]
pub(crate) struct Thumbnails {
    studio: Mutex<Studio>,
    kept: Mutex<Kept>,
}

impl Thumbnails {
    pub(crate) fn get(&self, project: &Project, asset: &str, wanted: &Wanted) -> Result<Thumbnail> {
        let size = wanted.size.unwrap_or(DEFAULT_SIZE);
        if !SIZES.contains(&size) {
            return Err(Error::invalid(format!("a thumbnail's size is from {} to {}", SIZES.start(), SIZES.end())));
        }
        if asset.parse::<LayerId>().is_ok() {
            return self.of_prefab(project, asset, size);
        }
        let (id, mut loaded, report) = project.load_asset(&Target::default(), asset)?;
        if let Some(data) = &wanted.data {
            let material = edited(&report, from_json(parse_json(data.as_bytes())?, "data")?)?;
            load_maps(project, &material, &mut loaded);
            loaded.insert(id, Cooked::Material(Arc::new(material)));
            return Ok(Thumbnail { png: self.draw(id, &loaded, size)?, lasts: false });
        }

        let lasts = wanted.look.as_ref() == Some(&report.look);
        let key = Key { asset: id, look: report.look, size };
        if let Some(png) = self.kept.lock().get(&key) {
            return Ok(Thumbnail { png, lasts });
        }
        let png = self.draw(id, &loaded, size)?;
        self.kept.lock().insert(key, png.clone(), MOST_KEPT_BYTES);
        Ok(Thumbnail { png, lasts })
    }

    fn of_prefab(&self, project: &Project, prefab: &str, size: u32) -> Result<Thumbnail> {
        let (world, _) = project.world(&Target { workspace: None, scene: Some(prefab.to_owned()) }, None)?;
        let parts = world.drawables().into_iter().map(|(_, part)| part).collect();
        let frame = self.studio.lock().shoot(parts, &project.loaded(&world, None).0, size);
        Ok(Thumbnail { png: frame.and_then(|frame| frame.png()).map(Bytes::from).map_err(graphics)?, lasts: false })
    }

    fn draw(&self, id: AssetId, loaded: &Loaded, size: u32) -> Result<Bytes> {
        let frame = match loaded.get(id) {
            Some(Cooked::Image(image)) => Ok(flat::frame(image, size)),
            Some(Cooked::Model(_)) => self.studio.lock().model(id, loaded, size),
            Some(Cooked::Material(_)) => self.studio.lock().material(id, loaded, size),
            Some(Cooked::Sound(sound)) => Ok(flat::waveform(sound, size)),
            Some(Cooked::Font(font)) => Ok(flat::specimen(font, size)),
            None => return Err(Error::refused("the asset has not arrived from a peer yet")),
        };
        frame.and_then(|frame| frame.png()).map(Bytes::from).map_err(graphics)
    }
}

fn edited(report: &AssetReport, data: Fields) -> Result<Material> {
    if report.kind != AssetKind::Material {
        return Err(Error::invalid(format!(
            "only a material takes data, and {} is {}",
            report.path,
            report.kind.noun()
        )));
    }
    let stored: Fields = from_json(serde_json::json!(report.components[Material::ID.name()]), "")?;
    let mut components = Components::default();
    for (name, json) in stored.iter().chain(&data) {
        let field = Material::ID.find_field(name).map_err(Error::invalid)?;
        components.set(field, Some(field.kind().from_json(json).map_err(|why| Error::invalid(why).at(name))?));
    }
    Ok(Material::read(&components))
}

/// An image that cannot be had is left out, and shows as it would in a scene.
fn load_maps(project: &Project, material: &Material, loaded: &mut Loaded) {
    for image in material.maps().into_iter().filter_map(|(_, image)| image) {
        if let Ok((_, own, _)) = project.load_asset(&Target::default(), &image.to_string())
            && let Some(cooked) = own.get(image)
        {
            loaded.insert(image, cooked.clone());
        }
    }
}

#[derive(PartialEq)]
struct Key {
    asset: AssetId,
    look: String,
    size: u32,
}

/// Those that were last asked for come last.
#[derive(Default)]
struct Kept(VecDeque<(Key, Bytes)>);

impl Kept {
    fn get(&mut self, key: &Key) -> Option<Bytes> {
        let (key, png) = self.0.remove(self.0.iter().position(|(other, _)| other == key)?)?;
        self.0.push_back((key, png.clone()));
        Some(png)
    }

    fn insert(&mut self, key: Key, png: Bytes, most_bytes: usize) {
        self.0.push_back((key, png));
        let mut bytes: usize = self.0.iter().map(|(_, png)| png.len()).sum();
        while let Some((_, oldest)) = self.0.pop_front_if(|_| bytes > most_bytes) {
            bytes -= oldest.len();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_thumbnail_that_was_wanted_longest_ago_makes_room() {
        let key = |look: &str| Key { asset: AssetId::default(), look: look.to_owned(), size: DEFAULT_SIZE };
        let mut kept = Kept::default();
        for look in ["a", "b", "c"] {
            kept.insert(key(look), Bytes::from_static(b"four"), 8);
            kept.get(&key("a"));
        }
        assert_eq!(["a", "b", "c"].map(|look| kept.get(&key(look)).is_some()), [true, false, true]);
    }
}
