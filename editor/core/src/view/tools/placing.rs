//! Placing a model, a prefab or a preset, and dropping a material or an image on something.

use glam::{DQuat, DVec2, DVec3};
use serde_json::{Value as Json, json};
use weft_format::{
    AssetId, AssetKind, Bounds, Components, Cooked, Depth, EntityId, LayerId,
    schema::{self, ComponentId, Material},
};
use weft_stage::{Layer, file_name};

use super::{
    Placeable, Tool,
    poses::{Change, Start},
    snapping::Landing,
};
use crate::{
    Error, Location, Result,
    commands::model_bounds,
    transaction::{Add, Delete, Drafting, PrefabOp, Set, checked_values},
    view::{Preset, View},
};

/// Where something was dropped.
pub(in crate::view) struct Spot {
    pub(in crate::view) location: Location,
    layer: Layer,
    pub(super) landing: Landing,
    /// About its own Y.
    turn: DQuat,
    /// What a material goes on.
    entities: Vec<EntityId>,
}

impl Placeable {
    /// The box that rests on a surface, given the one round what it draws.
    pub(super) fn extent(self, drawn: Option<Bounds>) -> Option<Bounds> {
        let Self::Preset(preset) = self else { return drawn };
        let foot = DVec3::NEG_Y * preset.height();
        drawn.into_iter().chain([Bounds { min: foot, max: foot }]).reduce(Bounds::union)
    }
}

impl View {
    /// With no pixel, in the middle of the viewport and unturned.
    pub(in crate::view) fn spot(&self, at: Option<DVec2>) -> Spot {
        let selected = || self.selection.roots(self.world.tree()).into_iter().filter(|&it| it != EntityId::WORLD);
        let pointed = at.and_then(|pixel| self.element_at(pixel).or(self.aim(pixel).0));
        let settings = self.tools.settings;
        Spot {
            location: self.shown,
            layer: self.edit_layer(),
            landing: self.landing(at.unwrap_or(self.size / 2.0), settings.snapping, |_| true),
            turn: DQuat::from_rotation_y(at.map_or(0.0, |_| settings.turn.to_radians())),
            entities: pointed.map_or_else(|| selected().collect(), |entity| vec![entity]),
        }
    }

    pub(in crate::view) fn place(&mut self, what: Placeable, at: Option<DVec2>) -> Result<()> {
        (self.tools.carried, self.tools.last_placed) = (None, Some(what));
        match what {
            Placeable::Asset(asset) => self.place_asset(asset, at),
            Placeable::Prefab(prefab) => self.place_prefab(prefab, at),
            Placeable::Preset(preset) => self.place_preset(preset, at),
        }
    }

    /// Places the last thing again, where the pointer is.
    pub(in crate::view) fn stamp(&mut self) -> Result<()> {
        let nothing = || Error::refused("Place a model, a prefab or a shape first. Stamping places it again.");
        self.place(self.tools.last_placed.ok_or_else(nothing)?, self.pointer_at)
    }

    pub(in crate::view) fn paint_with(&mut self, id: AssetId) -> Result<()> {
        let asset = self.world.assets().get(&id).filter(|asset| asset.kind() == AssetKind::Model);
        let cooked = self.project.library.load(asset.ok_or_else(|| Error::not_found("That model has been deleted."))?);
        let cooked = cooked.ok_or_else(|| Error::refused("That model has not arrived from a peer yet."))??;
        let name = self.project.editor()?.catalog(self.location.workspace)?.asset_name(id).to_owned();
        let mut prefab = None;
        self.edit(format!("Make prefab {name}"), |drafting| {
            let model = cooked.model().map(|model| &***model);
            prefab = model.and_then(|model| drafting.provide_prefab(id, model));
            if prefab.is_none() {
                drafting.place(id, model, EntityId::WORLD, None)?;
                let placed = drafting.added.pop().unwrap_or(EntityId::WORLD);
                let entity = placed.to_string();
                drafting.run_op(PrefabOp {
                    entity: Some(entity.clone()),
                    name: Some(file_name(&name)),
                    ..PrefabOp::default()
                })?;
                prefab = drafting.stage().record(placed).prefab;
                drafting.run_op(Delete { entity })?;
                drafting.added.clear();
            }
            Ok(())
        })?;
        self.tools.settings.brush.prefab = prefab;
        Ok(())
    }

    fn place_prefab(&mut self, prefab: LayerId, at: Option<DVec2>) -> Result<()> {
        let (parts, spot) = (self.parts_of(Placeable::Prefab(prefab))?, self.spot(at));
        let needed = parts.iter().filter_map(|(_, part)| part.model_asset());
        let needed = needed
            .filter_map(|id| Some((id, self.project.library.load(self.world.assets().get(&id)?)?.ok()?)))
            .collect();
        let bounds = parts.iter().filter_map(|(_, part)| part.bounds(&needed)).reduce(Bounds::union);
        let name = self.project.editor()?.catalog(self.location.workspace)?.scene_name(prefab).to_owned();
        self.edit(format!("Place {name}"), |drafting| {
            add_to_root(drafting, &name, Add { prefab: Some(prefab.to_string()), ..Add::default() })?;
            spot.settle(drafting, bounds)
        })
    }

    fn place_preset(&mut self, preset: Preset, at: Option<DVec2>) -> Result<()> {
        if let Some(components) = preset.element() {
            return self.place_element(preset, components);
        }
        let (what, spot) = (Placeable::Preset(preset), self.spot(at));
        let drawn = self.parts_of(what)?.first().and_then(|(_, part)| part.bounds(&self.loaded));
        self.edit(format!("Add {}", preset.name()), |drafting| {
            let mut components = preset.components();
            if preset.is_blockout() {
                let grid = Material { grid: 1.0, roughness: 0.85, ..Material::default() };
                let material = material_like(drafting, grid, ("", "Grid"), json!({ "grid": 1, "roughness": 0.85 }))?;
                components.insert("MaterialBinding".to_owned(), json!({ "material": material, "tint": preset.tint() }));
            }
            add_to_root(drafting, &preset.name(), Add { components, ..Add::default() })?;
            if preset.is_placeless() { Ok(()) } else { spot.settle(drafting, what.extent(drawn)) }
        })?;
        if preset == Preset::TileLayer {
            self.tools.settings.tool = Tool::Paint;
        }
        Ok(())
    }

    /// It joins the flow of a selected element that can hold others. On a canvas it is pinned to the middle.
    fn place_element(&mut self, preset: Preset, mut components: Json) -> Result<()> {
        use ComponentId::{UiCanvas, UiImage, UiInteraction, UiText};

        let holds = |&it: &EntityId| {
            self.is_ui(it) && ![UiText, UiImage, UiInteraction].iter().any(|&leaf| self.world.has(it, leaf))
        };
        let selected = self.selection.active().and_then(|active| self.world.tree().lineage(active).find(holds));
        let plain =
            self.world.enabled_with::<schema::UiCanvas>().find(|(_, canvas)| !canvas.modal && !canvas.touch_only);
        let parent = selected.or(plain.map(|(canvas, _)| canvas));
        if parent.is_none_or(|parent| self.world.has(parent, UiCanvas)) {
            components["UiLayout"]["anchor"] = json!("center");
        }
        self.edit(format!("Add {}", preset.name()), |drafting| {
            if parent.is_none() {
                add_to_root(drafting, "Canvas", Add { components: Preset::Canvas.components(), ..Add::default() })?;
            }
            let parent = parent.or_else(|| drafting.added.pop());
            let above = drafting.scene().tree().path(parent.unwrap_or(EntityId::WORLD));
            let path = format!("{above}/{}", drafting.free_name(parent, &preset.name()));
            drafting.run_op(Add {
                path,
                components: components.as_object().cloned().unwrap_or_default(),
                ..Add::default()
            })
        })
    }

    /// An asset that has to be loaded first is placed when it is.
    fn place_asset(&mut self, id: AssetId, at: Option<DVec2>) -> Result<()> {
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
    /// Where the origin of something with this box goes, and how it turns.
    pub(super) fn rest(&self, bounds: Option<Bounds>) -> (DVec3, DQuat) {
        let corners = Vec::from_iter(bounds.iter().flat_map(Bounds::corners).map(|corner| self.turn * corner));
        let (origin, tilt) = self.landing.rest(&corners, DVec3::Y);
        (origin, tilt * self.turn)
    }

    /// Brings the entity that was just added here.
    fn settle(&self, drafting: &mut Drafting<'_>, bounds: Option<Bounds>) -> Result<()> {
        let (scene, (origin, turn)) = (drafting.scene(), self.rest(bounds));
        let root = scene.world_matrix(Some(EntityId::WORLD));
        let start = drafting.added.last().and_then(|&it| Some(Start::new(it, root, scene.components(it)?.transform())));
        let op =
            start.and_then(|start| start.changed(Change { turn, ..Change::shift(origin - start.world.translation) }));
        op.map_or(Ok(()), |op| drafting.run_op(op))
    }

    fn is_on_ui(&self, drafting: &Drafting<'_>) -> bool {
        let is_ui = |components: &Components| components.present().any(|component| component.name().starts_with("Ui"));
        !self.entities.is_empty()
            && self.entities.iter().all(|&entity| drafting.scene().components(entity).is_some_and(is_ui))
    }

    /// Whether there is anything for an image to do here.
    pub(in crate::view) fn takes(&self, cooked: &Cooked) -> bool {
        is_panorama(cooked) || (cooked.image().is_some() && !self.entities.is_empty())
    }

    /// `cooked` is `None` while the asset's originals are on their way.
    pub(in crate::view) fn put(
        &self,
        drafting: &mut Drafting<'_>,
        asset: AssetId,
        cooked: Option<&Cooked>,
    ) -> Result<()> {
        drafting.enter(self.layer);
        let kind =
            drafting.catalog().asset(asset).ok_or_else(|| Error::not_found("That asset has been deleted."))?.kind();
        let material = match (kind, cooked) {
            (AssetKind::Model, _) => {
                drafting.place(asset, cooked.and_then(Cooked::model).map(|model| &***model), EntityId::WORLD, None)?;
                return self.settle(drafting, cooked.and_then(model_bounds));
            }
            (AssetKind::Sound, _) => {
                let name = file_name(drafting.catalog().asset_name(asset));
                let components =
                    [(ComponentId::AudioSource.name().to_owned(), json!({ "asset": asset }))].into_iter().collect();
                add_to_root(drafting, &name, Add { components, ..Add::default() })?;
                return self.settle(drafting, Placeable::Preset(Preset::Sound).extent(None));
            }
            (AssetKind::Font | AssetKind::Image, _) if self.is_on_ui(drafting) => {
                let (component, field) = if kind == AssetKind::Font {
                    (ComponentId::UiText, "font")
                } else {
                    (ComponentId::UiImage, "image")
                };
                return self
                    .entities
                    .iter()
                    .try_for_each(|&it| drafting.run_op(set(it, component, json!({ field: asset }))));
            }
            (AssetKind::Font, _) => {
                return Err(Error::refused("Drop it on a text of the game's UI, or select one first."));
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

fn add_to_root(drafting: &mut Drafting<'_>, name: &str, add: Add) -> Result<()> {
    let root = drafting.scene().tree().path(EntityId::WORLD);
    drafting.run_op(Add { path: format!("{root}/{}", drafting.free_name(Some(EntityId::WORLD), name)), ..add })
}

/// A material that is the image and nothing more. It is made beside the image if there is none.
fn material_showing(drafting: &mut Drafting<'_>, image: AssetId) -> Result<AssetId> {
    let [folder, name] =
        [drafting.catalog().asset_folder(image), drafting.catalog().asset_name(image)].map(str::to_owned);
    let wanted = Material { color_map: Some(image), ..Material::default() };
    material_like(drafting, wanted, (&folder, &name), json!({ "colorMap": image }))
}

/// The project's material that is as `wanted`, or else a new one with these fields, in a folder and by a name.
fn material_like(drafting: &mut Drafting<'_>, wanted: Material, place: (&str, &str), data: Json) -> Result<AssetId> {
    let catalog = drafting.catalog();
    if let Some((material, _)) = catalog.each_asset().find(|(_, asset)| asset.get::<Material>() == wanted) {
        return Ok(material);
    }
    let values =
        checked_values(catalog, ComponentId::Material, &data.as_object().cloned().unwrap_or_default(), "data")?;
    let material = drafting.new_asset();
    drafting.add_asset(material, place, &[]);
    drafting.set_asset(material, values.into_iter().map(|(field, value)| (field, Some(value))))?;
    Ok(material)
}

pub(super) fn set(entity: EntityId, component: ComponentId, data: Json) -> Set {
    let data = if let Json::Object(fields) = data { fields } else { Default::default() };
    Set { entity: entity.to_string(), component: component.name().to_owned(), data }
}
