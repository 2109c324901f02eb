//! A scene as one `.usdz`.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_format::{
    Asset, AssetId, AssetKind, Cooked, LayerId, Revision,
    schema::{ComponentId, Material, Value},
};
use weft_stage::{Catalog, Content, Layer};
use weft_usd::Writer;

use crate::{
    Error, Project, Result, command,
    project::{material_file, model_files, textures_folder},
};

/// The images that a `.usdz` can hold as they are.
const PACKED_AS_THEY_ARE: [&str; 3] = [".jpeg", ".jpg", ".png"];

#[derive(Serialize, Deserialize, TS)]
pub struct ExportUsdz {
    /// An absolute path: the file, or a folder to put it in.
    pub output: PathBuf,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Exported {
    /// The file that was written.
    pub entry: PathBuf,
    pub revision: Revision,
    pub warnings: Vec<String>,
}

command!("exportUsdz": ExportUsdz => Exported, |ExportUsdz { output }, project, target| {
    let (content, scene, revision) =
        project.at(target, |editor, at| Ok((editor.content(at.workspace)?.clone(), at.scene, editor.revision(at.workspace))))?;
    let (writer, catalog) = (Writer::new(&content), content.catalog());
    let Needs { scenes, assets, warnings } = Needs::of(&content, scene);

    let is_muted = |file: &str| catalog.layer_in(file).and_then(|layer| catalog.inner(layer)).is_some_and(|it| it.muted);
    let layers = scenes.into_iter().flat_map(|scene| writer.files(scene)).filter(|(file, _)| !is_muted(file));
    let mut files: Vec<(String, Vec<u8>)> = layers.map(|(file, text)| (file, text.into_bytes())).collect();
    files.extend(asset_files(project, catalog, &assets)?);

    let is_file = output.extension().is_some_and(|it| it.eq_ignore_ascii_case("usdz")) && !output.is_dir();
    let entry = if is_file { output } else { output.join(format!("{}.usdz", weft_stage::file_name(catalog.scene_name(scene)))) };
    weft_store::write_atomically(&entry, &weft_usd::package(&files)?).map_err(|error| Error::io(&entry, error))?;
    Ok(Exported { entry, revision, warnings })
});

/// The derived layers of the models and materials among `assets`, and the images that those refer to.
fn asset_files(project: &Project, catalog: &Catalog, assets: &BTreeSet<AssetId>) -> Result<Vec<(String, Vec<u8>)>> {
    let of_kind = |kind| move |asset: &&Asset| asset.kind() == kind;
    let assets = || assets.iter().filter_map(|&id| catalog.asset(id));
    let (mut files, mut images) = (Vec::new(), BTreeMap::new());
    for asset in assets().filter(of_kind(AssetKind::Model)) {
        files.extend(load(project, asset)?.model().into_iter().flat_map(|model| model_files(asset, model)));
    }
    for asset in assets().filter(of_kind(AssetKind::Material)) {
        for id in asset.get::<Material>().maps().into_iter().filter_map(|(_, image)| image) {
            if let Some(image) =
                catalog.asset(id).filter(of_kind(AssetKind::Image)).filter(|_| !images.contains_key(&id))
            {
                images.insert(id, image_file(project, image)?);
            }
        }
        files.push(material_file(asset, |image| Some(images.get(&image)?.0.clone())));
    }
    Ok(files.into_iter().chain(images.into_values()).collect())
}

fn image_file(project: &Project, asset: &Asset) -> Result<(String, Vec<u8>)> {
    let (cooked, blobs) = (load(project, asset)?, project.replica.lock().blobs().clone());
    Ok(match cooked.image().filter(|_| !PACKED_AS_THEY_ARE.iter().any(|it| asset.path.ends_with(it))) {
        Some(image) => (format!("{}/0.png", textures_folder(asset)), weft_usd::png(image)),
        None => (asset.path.clone(), blobs.read(&asset.files[0].hash)?),
    })
}

fn load(project: &Project, asset: &Asset) -> Result<Cooked> {
    let absent = || Error::refused(format!("{} has not arrived from a peer yet; export once it has", asset.path));
    project.library.load(asset).ok_or_else(absent)?
}

/// What a scene uses, in any variant and at any depth.
#[derive(Default)]
struct Needs {
    /// The scene itself, and then prefabs.
    scenes: Vec<LayerId>,
    assets: BTreeSet<AssetId>,
    warnings: Vec<String>,
}

impl Needs {
    fn of(content: &Content, scene: LayerId) -> Self {
        let (catalog, mut needs, mut next) = (content.catalog(), Self { scenes: vec![scene], ..Self::default() }, 0);
        while let Some(&scene) = needs.scenes.get(next) {
            for written in content.placed(scene) {
                match content.link(scene, written) {
                    Ok(prefab) if needs.scenes.contains(&prefab) => {}
                    Ok(prefab) => needs.scenes.push(prefab),
                    Err(severed) => needs.warnings.push(crate::editor::explain(severed, &catalog.file(written.into()))),
                }
            }
            let inner = catalog.layers(scene).iter().filter(|it| !it.muted).map(|it| Some(it.id));
            inner.chain([None]).for_each(|inner| needs.add_layer(content, Layer { scene, inner }));
            next += 1;
        }
        needs
    }

    fn add_layer(&mut self, content: &Content, layer: Layer) {
        let is_there = |&entity: &_| !content.defines(layer.scene, entity) || content.is_live(layer.scene, entity);
        for source in content.subjects(layer).into_iter().filter(is_there).filter_map(|it| content.source(layer, it)) {
            for value in ComponentId::all().flat_map(|it| it.fields()).filter_map(|it| source.opinion.value(it)) {
                if let &Value::Asset(asset) = value {
                    self.assets.extend(asset);
                }
            }
            let left_out =
                |path| format!("{path}, which {} refers to, is not in the package", content.catalog().file(layer));
            self.warnings.extend(weft_usd::kept_arcs(source.opinion).into_iter().map(left_out));
        }
    }
}
