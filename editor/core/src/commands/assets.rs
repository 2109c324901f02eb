//! Looking at assets, and collecting the originals that nothing needs.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};
use ts_rs::TS;
use weft_format::{
    Asset, AssetId, AssetKind, Bounds, Cooked, Depth, Drawable, Loaded, LoadedModel,
    schema::{MeshAsset, tidy},
};
use weft_stage::Catalog;

use crate::{
    Error, ErrorCode, Project, Result, Target, command,
    transaction::{AssetUse, find_asset, model_prefab, named_assets, uses},
};

const USES_LISTED: usize = 200;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct AssetReport {
    pub id: AssetId,
    pub name: String,
    pub path: String,
    /// Such as `Props/Wood`, or empty at the top.
    pub folder: String,
    pub kind: AssetKind,
    /// False while its bytes are on their way.
    pub here: bool,
    /// Changes whenever its thumbnail would.
    pub look: String,
    /// Every field of each of its components, defaults included.
    #[ts(type = "Record<string, Record<string, JsonValue>>")]
    pub components: Map<String, Json>,
    /// The fields that someone has set, as `Component.field`.
    pub explicit: Vec<String>,
}

#[derive(Serialize, Deserialize, TS)]
pub struct ListAssets {}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct AssetList {
    /// By name.
    pub assets: Vec<AssetReport>,
}

command!("assets": ListAssets => AssetList, |_, project, target| {
    project.at(target, |editor, at| Ok(AssetList { assets: project.asset_reports(editor.catalog(at.workspace)?) }))
});

#[derive(Serialize, Deserialize, TS)]
pub struct ShowAsset {
    /// Its id, path or name.
    pub asset: String,
}

#[derive(Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AssetDetails {
    pub asset: AssetReport,
    /// The first 200.
    pub used_by: Vec<AssetUse>,
    pub uses: usize,
    /// The size of its originals.
    #[ts(type = "number")]
    pub bytes: u64,
    /// Why it cannot be drawn.
    pub problem: Option<String>,
    pub model: Option<ModelReport>,
    pub image: Option<ImageReport>,
    pub sound: Option<SoundReport>,
    pub font: Option<FontReport>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct SoundReport {
    pub seconds: f64,
    #[ts(type = "number")]
    pub frames: u64,
    /// Frames a second.
    pub rate: u32,
    pub channels: u8,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct FontReport {
    pub family: String,
    pub glyphs: u16,
}

#[derive(Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ModelReport {
    /// As drawn: a mesh counts once for each node that has it.
    pub triangles: usize,
    pub nodes: usize,
    pub materials: usize,
    pub textures: usize,
    pub joints: usize,
    pub collision_triangles: usize,
    /// In metres. Null if it draws nothing.
    pub size: Option<[f64; 3]>,
    pub clips: Vec<ClipReport>,
    /// The names of its morphs.
    pub morphs: BTreeSet<String>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ClipReport {
    pub name: String,
    pub seconds: f32,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ImageReport {
    /// As cooked, so within `ImportSettings.largestTexture`.
    pub width: u32,
    pub height: u32,
    pub hdr: bool,
}

command!("asset": ShowAsset => AssetDetails, |ShowAsset { asset }, project, target| {
    let (asset, report, mut used_by, bytes) = project.at(target, |editor, at| {
        let content = editor.content(at.workspace)?;
        let (id, asset) = listed(content.catalog(), &asset)?;
        let (report, bytes) = (project.asset_report(content.catalog(), id, asset), content.catalog().asset_bytes(id));
        Ok((asset.clone(), report, uses(content, id, model_prefab(content, id)), bytes))
    })?;
    let (uses, cooked) = (used_by.len(), project.cooked(&asset));
    used_by.truncate(USES_LISTED);
    let model = cooked.as_ref().ok().and_then(|cooked| Some(ModelReport::new(cooked, cooked.model()?)));
    let image = cooked.as_ref().ok().and_then(Cooked::image);
    let image = image.map(|it| ImageReport { width: it.width, height: it.height, hdr: it.depth == Depth::Halves });
    let sound = cooked.as_ref().ok().and_then(Cooked::sound);
    let sound = sound.map(|it| SoundReport { seconds: it.seconds(), frames: it.frames, rate: it.rate, channels: it.channels });
    let font = cooked.as_ref().ok().and_then(Cooked::font).map(|it| FontReport { family: it.family.clone(), glyphs: it.glyphs });
    let problem = cooked.err().map(|error| error.message);
    Ok(AssetDetails { asset: report, used_by, uses, bytes, problem, model, image, sound, font })
});

/// Deletes the originals that no change names, and the cooked assets that no workspace shows.
#[derive(Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Collect {
    /// Only counts them.
    #[ts(optional = nullable)]
    pub dry_run: Option<bool>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Collected {
    #[ts(type = "number")]
    pub files: u64,
    #[ts(type = "number")]
    pub bytes: u64,
}

command!("collect": Collect => Collected, |Collect { dry_run }, project, _| {
    project.collect(dry_run == Some(true)).map(|(files, bytes)| Collected { files, bytes })
});

impl ModelReport {
    fn new(cooked: &Cooked, model: &LoadedModel) -> Self {
        let triangles =
            |meshes: Vec<(usize, _)>| meshes.iter().map(|&(mesh, _)| model.meshes[mesh].triangles().len()).sum();
        let joints = model.skins.iter().flat_map(|skin| &skin.joints).map(|joint| joint.node);
        let clips = model.clips.iter().map(|clip| ClipReport { name: clip.name.clone(), seconds: clip.duration() });
        Self {
            triangles: triangles(model.placements()),
            nodes: model.nodes.len(),
            materials: model.materials.len(),
            textures: model.images.len(),
            joints: joints.collect::<std::collections::HashSet<_>>().len(),
            collision_triangles: triangles(model.collision()),
            size: model_bounds(cooked).map(|bounds| tidy(bounds.max - bounds.min).into()),
            morphs: model.meshes.iter().flat_map(|mesh| &mesh.morphs).map(|morph| morph.name.clone()).collect(),
            clips: clips.collect(),
        }
    }
}

/// The box of a model at rest, in its own space.
pub(crate) fn model_bounds(cooked: &Cooked) -> Option<Bounds> {
    let model = MeshAsset { asset: Some(AssetId::default()), ..MeshAsset::default() };
    let loaded = Loaded::from_iter([(AssetId::default(), cooked.clone())]);
    Drawable { model: Some(model), ..Drawable::default() }.bounds(&loaded)
}

impl Project {
    /// Cooks an asset, and those of a material's images that can be had.
    pub fn load_asset(&self, target: &Target, reference: &str) -> Result<(AssetId, Loaded, AssetReport)> {
        let (asset, images, report) = self.at(target, |editor, at| {
            let catalog = editor.catalog(at.workspace)?;
            let (id, asset) = listed(catalog, reference)?;
            let images = named_assets(&asset.components).filter_map(|id| Some((id, catalog.asset(id)?.clone())));
            Ok((asset.clone(), Vec::from_iter(images), self.asset_report(catalog, id, asset)))
        })?;
        let images = images.iter().filter_map(|(id, image)| Some((*id, self.cooked(image).ok()?)));
        Ok((report.id, images.chain([(report.id, self.cooked(&asset)?)]).collect(), report))
    }

    /// By name.
    pub(crate) fn asset_reports(&self, catalog: &Catalog) -> Vec<AssetReport> {
        let mut reports: Vec<_> =
            catalog.each_asset().map(|(id, asset)| self.asset_report(catalog, id, asset)).collect();
        reports.sort_by_cached_key(|report| (report.name.to_lowercase(), report.path.clone()));
        reports
    }

    pub(crate) fn cooked(&self, asset: &Asset) -> Result<Cooked> {
        let absent = || Error::new(ErrorCode::Refused, format!("{} has not arrived from a peer yet", asset.path));
        self.library.load(asset).ok_or_else(absent)?
    }

    fn asset_report(&self, catalog: &Catalog, id: AssetId, asset: &Asset) -> AssetReport {
        let (here, mut look) = (self.library.has_sources(asset), blake3::Hasher::new());
        look.update(asset.digest().as_bytes()).update(&[u8::from(here)]);
        for image in named_assets(&asset.components).filter_map(|image| catalog.asset(image)) {
            look.update(image.digest().as_bytes()).update(&[u8::from(self.library.has_sources(image))]);
        }
        let mut components = asset.components.to_json();
        components.retain(|name, _| asset.kind().components().iter().any(|component| component.name() == name));
        AssetReport {
            id,
            name: catalog.asset_name(id).to_owned(),
            path: asset.path.clone(),
            folder: catalog.asset_folder(id).to_owned(),
            kind: asset.kind(),
            here,
            look: look.finalize().to_hex()[..16].to_owned(),
            components,
            explicit: asset.components.explicit_values().map(|(field, _)| field.to_string()).collect(),
        }
    }
}

fn listed<'a>(catalog: &'a Catalog, reference: &str) -> Result<(AssetId, &'a Asset)> {
    let id = find_asset(catalog, reference, None).map_err(Error::not_found)?;
    Ok((id, catalog.asset(id).ok_or_else(|| Error::not_found(format!("there is no asset {reference:?}")))?))
}
