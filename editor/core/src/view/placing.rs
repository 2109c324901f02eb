//! Dropping an asset in the viewport.

use glam::DVec3;
use serde_json::{Value as Json, json};
use weft_format::{
    AssetId, AssetKind, Cooked, Depth, EntityId,
    schema::{ComponentId, Material},
};
use weft_stage::Layer;

use super::{View, to_millimetres};
use crate::{
    Error, Location, Result,
    commands::model_bounds,
    transaction::{Drafting, Set, checked_values},
};

/// Where something was dropped.
pub(super) struct Spot {
    pub(super) location: Location,
    layer: Layer,
    /// In the space of the scene's root.
    landing: DVec3,
    /// What a material goes on.
    entities: Vec<EntityId>,
}

impl View {
    pub(super) fn spot(&self, at: Option<[f64; 2]>) -> Spot {
        let selected = || self.selection.roots(self.world.tree()).into_iter().filter(|&it| it != EntityId::WORLD);
        let pointed = at.and_then(|pixel| self.aim(pixel.into()).0);
        let entities = pointed.map_or_else(|| selected().collect(), |entity| vec![entity]);
        Spot { location: self.shown, layer: self.edit_layer(), landing: self.landing(at), entities }
    }

    /// An asset that has to be loaded first is placed when it is.
    pub(super) fn place(&mut self, id: AssetId, at: Option<[f64; 2]>) -> Result<()> {
        let asset =
            self.world.assets().get(&id).ok_or_else(|| Error::not_found("That asset has been deleted."))?.clone();
        let name = self.project.editor()?.catalog(self.location.workspace)?.asset_name(id).to_owned();
        let (spot, label, library) = (self.spot(at), format!("Place {name}"), &self.project.library);
        // A task would store the edit, which during play must stay unkept.
        let cooked = if self.is_playing() { library.load(&asset) } else { library.poll(&asset) };
        if cooked.is_some() || self.is_playing() || !library.has_sources(&asset) {
            let cooked = cooked.transpose()?;
            return self.edit(label, |drafting| spot.put(drafting, id, cooked.as_ref()));
        }
        self.start_task(format!("Loading {name}"), move |worker| {
            let cooked = worker.project.library.load(&asset).transpose();
            if !worker.progress.is_cancelled() {
                worker.end_step(cooked.and_then(|cooked| {
                    worker.project.editor()?.edit(spot.location, label, |it| spot.put(it, id, cooked.as_ref()))
                }));
            }
        });
        Ok(())
    }
}

impl Spot {
    /// Whether there is anything for an image to do here.
    pub(super) fn takes(&self, cooked: &Cooked) -> bool {
        is_panorama(cooked) || !self.entities.is_empty()
    }

    /// `cooked` is `None` while the asset's originals are on their way.
    pub(super) fn put(&self, drafting: &mut Drafting<'_>, asset: AssetId, cooked: Option<&Cooked>) -> Result<()> {
        drafting.enter(self.layer);
        let kind =
            drafting.catalog().asset(asset).ok_or_else(|| Error::not_found("That asset has been deleted."))?.kind();
        let material = match (kind, cooked) {
            (AssetKind::Model, _) => {
                let lowest = cooked.and_then(model_bounds).map_or(0.0, |bounds| bounds.min.y);
                let translation = to_millimetres(self.landing - DVec3::Y * lowest);
                let model = cooked.and_then(Cooked::model).map(|model| &***model);
                return drafting.place(asset, model, EntityId::WORLD, Some(translation));
            }
            (AssetKind::Image, None) => return Err(Error::refused("That image has not arrived from a peer yet.")),
            (_, Some(cooked)) if is_panorama(cooked) => {
                return drafting.run_op(set(
                    EntityId::WORLD,
                    ComponentId::Sky,
                    json!({ "kind": "image", "image": asset }),
                ));
            }
            _ if self.entities.is_empty() => {
                return Err(Error::refused("Drop it on a shape or a model, or select one first."));
            }
            (AssetKind::Image, _) => material_showing(drafting, asset)?,
            (AssetKind::Material, _) => asset,
        };
        let binding = |&entity| set(entity, ComponentId::MaterialBinding, json!({ "material": material }));
        self.entities.iter().map(binding).try_for_each(|op| drafting.run_op(op))
    }
}

fn is_panorama(cooked: &Cooked) -> bool {
    cooked.image().is_some_and(|image| image.depth == Depth::Halves)
}

/// A material that is the image and nothing more. It is made beside the image if there is none.
fn material_showing(drafting: &mut Drafting<'_>, image: AssetId) -> Result<AssetId> {
    let (catalog, wanted) = (drafting.catalog(), Material { color_map: Some(image), ..Material::default() });
    if let Some((material, _)) = catalog.each_asset().find(|(_, asset)| asset.get::<Material>() == wanted) {
        return Ok(material);
    }
    let [folder, name] = [catalog.asset_folder(image), catalog.asset_name(image)].map(str::to_owned);
    let data = [("colorMap".to_owned(), json!(image))].into_iter().collect();
    let (values, material) = (checked_values(catalog, ComponentId::Material, &data, "data")?, drafting.new_asset());
    drafting.add_asset(material, (&folder, &name), &[]);
    drafting.set_asset(material, values.into_iter().map(|(field, value)| (field, Some(value))))?;
    Ok(material)
}

pub(super) fn set(entity: EntityId, component: ComponentId, data: Json) -> Set {
    let data = if let Json::Object(fields) = data { fields } else { Default::default() };
    Set { entity: entity.to_string(), component: component.name().to_owned(), data }
}
