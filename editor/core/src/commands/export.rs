//! A scene as one `.usdz`.

use std::{collections::BTreeSet, path::PathBuf};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_format::{
    AssetId, LayerId, Revision,
    schema::{ComponentId, Value},
};
use weft_stage::{Content, Layer};
use weft_usd::Writer;

use crate::{Error, command, project::derived_files};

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
    for (_, asset) in catalog.assets().into_iter().filter(|(id, _)| assets.contains(id)) {
        let absent = || Error::refused(format!("{} has not arrived from a peer yet; export once it has", asset.path));
        files.extend(derived_files(&asset, &*project.library.load(&asset).ok_or_else(absent)??));
    }

    let is_file = output.extension().is_some_and(|it| it.eq_ignore_ascii_case("usdz")) && !output.is_dir();
    let entry = if is_file { output } else { output.join(format!("{}.usdz", weft_stage::file_name(catalog.scene_name(scene)))) };
    weft_store::write_atomically(&entry, &weft_usd::package(&files)?).map_err(|error| Error::io(&entry, error))?;
    Ok(Exported { entry, revision, warnings })
});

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
            for written in content.instances(scene).map(|(_, written)| written).collect::<BTreeSet<_>>() {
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
            for value in ComponentId::ALL.iter().flat_map(|it| it.fields()).filter_map(|it| source.opinion.value(it)) {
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
