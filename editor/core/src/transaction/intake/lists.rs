//! What an edited file says about scenes, prefabs, sublayers and variants.

use weft_doc::Value;
use weft_format::LayerId;
use weft_stage::{Layer, LayerField, Register, SceneField, encode_id};
use weft_usd::{LayerFile, Sublayer};

use super::{Disk, Job};
use crate::{
    Result,
    transaction::{
        Drafting,
        layers::{ranks, unused_id},
        variants::find_variant,
    },
};

impl Drafting<'_> {
    /// Finds the scene or prefab that a new file is, or makes it. Also says whether the file is a copy of another.
    pub(super) fn adopt_file(&mut self, file: &str, contents: &LayerFile, disk: &impl Disk) -> (Layer, bool) {
        let (catalog, is_prefab) = (self.catalog(), is_prefab(file));
        let is_free = |&id: &LayerId| match catalog.is_named(id) {
            // Its own file is gone, so this is that one renamed or brought back.
            true => catalog.is_prefab(id) == is_prefab && !(catalog.has(id) && disk.has(&catalog.file(id.into()))),
            false => catalog.locate(id).inner.is_none() && !(is_prefab && id == LayerId::default()),
        };
        let own = contents.id.filter(is_free);
        let scene = own.unwrap_or_else(|| unused_id(catalog, file));
        self.write_scene(scene, file, Value::Null);
        (scene.into(), own.is_none() && contents.id.is_some())
    }

    /// The prefab in a file. One that is missing is recorded as deleted, so its instances show it once it is there.
    pub(super) fn prefab_in(&mut self, file: &str, place: &str) -> LayerId {
        self.catalog().layer_in(file).map(|layer| layer.scene).unwrap_or_else(|| {
            self.warn(format!("{place}: the prefab {file} is missing"));
            let catalog = self.catalog();
            let known = catalog.deleted_prefabs().find(|&prefab| catalog.file(prefab.into()) == file);
            let prefab = known.unwrap_or_else(|| unused_id(catalog, file));
            self.write_scene(prefab, file, Value::Bool(true));
            prefab
        })
    }

    fn write_scene(&mut self, scene: LayerId, file: &str, deleted: Value) {
        let kind = if is_prefab(file) { Value::Bool(true) } else { Value::Null };
        let fields =
            [(SceneField::Name, stem(file).into()), (SceneField::Prefab, kind), (SceneField::Deleted, deleted)];
        self.write(fields.map(|(field, value)| (Register::Scene(scene, field).key(), value)).into());
    }

    pub(super) fn make_main(&mut self, layer: Layer) {
        if layer.inner.is_none() && !self.catalog().is_prefab(layer.scene) {
            self.write(vec![(Register::MainScene.key(), encode_id(Some(layer.scene)))]);
        }
    }

    pub(super) fn take_variants(&mut self, Job { layer, before, after, .. }: &Job) -> Result<()> {
        for (set, name) in before.variants.iter().filter(|variant| !after.variants.contains(variant)) {
            if let Ok(id) = find_variant(self.catalog(), layer.scene, set, name) {
                self.write(vec![(Register::Layer(layer.scene, id, LayerField::Deleted).key(), Value::Bool(true))]);
            }
        }
        for (set, name) in after.variants.iter().filter(|variant| !before.variants.contains(variant)) {
            if find_variant(self.catalog(), layer.scene, set, name).is_err() {
                self.add_layer(layer.scene, Some(set), name)?;
            }
        }
        Ok(())
    }

    /// Returns each sublayer that is new, with its file and what that holds.
    pub(super) fn take_sublayers(
        &mut self,
        job: &Job,
        disk: &mut impl Disk,
    ) -> Result<Vec<(String, Layer, LayerFile)>> {
        let (scene, before, after) = (job.layer.scene, &job.before.sublayers, &job.after.sublayers);
        let among =
            |list: &[Sublayer], file: &str| list.iter().position(|it| it.file.to_lowercase() == file.to_lowercase());
        let find =
            |drafting: &Self, file: &str| drafting.catalog().layer_in(file).filter(|it| it.scene == scene)?.inner;
        let key = |id, field| Register::Layer(scene, id, field).key();
        let mut ids: Vec<_> = after.iter().map(|sublayer| find(self, &sublayer.file)).collect();
        let gone = before.iter().filter(|old| among(after, &old.file).is_none());
        let mut gone: Vec<_> = gone.filter_map(|old| Some((find(self, &old.file)?, old))).collect();

        let mut new = Vec::new();
        for (index, Sublayer { file, muted }) in
            after.iter().enumerate().filter(|(index, it)| among(after, &it.file) == Some(*index))
        {
            let old = among(before, file).map(|position| &before[position]);
            if old.is_none() && ids[index].is_none() {
                let prefix = format!("{}.", self.catalog().scene_name(scene));
                let name = stem(file).strip_prefix(&prefix).unwrap_or(stem(file));
                let renamed =
                    gone.iter().position(|(_, old)| !disk.has(&old.file) && disk.has(file)).map(|it| gone.remove(it).0);
                self.write(renamed.iter().map(|&id| (key(id, LayerField::Name), name.into())).collect());
                let layer = renamed
                    .map_or_else(|| self.add_layer(scene, None, name), |id| Ok(Layer { scene, inner: Some(id) }))?;
                ids[index] = layer.inner;
                new.extend(disk.sublayer(file).map(|(file, contents)| (file, layer, contents)));
                if !disk.has(file) {
                    self.warn(format!("{}: the sublayer {file} is missing, so it starts empty", job.file));
                }
            }
            if let Some(id) = ids[index].filter(|_| old.is_none_or(|old| old.muted != *muted)) {
                self.write(vec![(key(id, LayerField::Muted), if *muted { Value::Bool(true) } else { Value::Null })]);
            }
        }
        // Taking a layer off the list is how USD turns it off. It goes only once its file or its last mention does.
        for (id, old) in gone {
            let field = if disk.has(&old.file) && !old.muted { LayerField::Muted } else { LayerField::Deleted };
            self.write(vec![(key(id, field), Value::Bool(true))]);
        }
        let positions: Vec<_> = after.iter().map(|sublayer| among(before, &sublayer.file)).collect();
        if positions.contains(&None) || !positions.is_sorted() {
            self.write(ranks(scene, ids.into_iter().flatten().collect()));
        }
        Ok(new)
    }
}

fn is_prefab(file: &str) -> bool {
    file.to_ascii_lowercase().starts_with("prefabs/")
}

fn stem(file: &str) -> &str {
    let name = file.rsplit('/').next().unwrap_or(file);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}
