//! What a world shows.
//!
//! The nodes of a model are entities below the one that stands for its origin. They take a material, options and a
//! texture transform from the nearest of those that has one, and a skinned node bends with the others.

use std::{collections::BTreeSet, mem, sync::Arc};

use weft_format::{
    AssetId, Bounds, Drawable, EntityId, Environment, Loaded, Model, Pose, Surface,
    schema::{self, Camera, ComponentId, Light, MeshAsset, SkyKind, UvTransform, Value},
};

use crate::{IdMap, IdSet, World};

/// In metres.
const BACKDROP_RADIUS: f64 = 100.0;

/// What looks different since someone last looked.
#[derive(Default)]
pub(crate) struct Changed {
    pub(crate) entities: IdSet,
    /// The origins of models whose nodes have moved.
    pub(crate) posed: IdSet,
}

impl Changed {
    pub(crate) fn resolve(mut self, world: &World) -> BTreeSet<EntityId> {
        let nodes = self.posed.into_iter().filter(|&origin| world.tree().contains(origin));
        let nodes = nodes.flat_map(|origin| world.tree().walk(Some(origin))).map(|(entity, _)| entity);
        self.entities.extend(nodes.filter(|&entity| world.typed::<MeshAsset>(entity).is_some_and(|it| it.skinned)));
        self.entities.into_iter().collect()
    }
}

impl World {
    /// `None` for an entity that is gone or disabled.
    pub fn drawable(&self, entity: EntityId) -> Option<Drawable> {
        self.drawable_sharing(entity, &mut IdMap::default())
    }

    /// `poses` keeps each model's, by its origin, for the next of its skinned nodes.
    fn drawable_sharing(&self, entity: EntityId, poses: &mut IdMap<Arc<Pose>>) -> Option<Drawable> {
        let mut drawable = self.is_enabled(entity).then(|| self.unbent_drawable(entity))??;
        if drawable.model.is_some() {
            let origin = self.model_origin(entity).filter(|&origin| origin != entity);
            drawable.posture = self.postures.get(&origin.unwrap_or(entity)).cloned();
            drawable.morphs = [entity].into_iter().chain(origin).flat_map(|holder| self.morphs_at(holder)).collect();
            let skeleton = origin.filter(|_| drawable.model.as_ref().is_some_and(|model| model.skinned));
            drawable.pose = skeleton.map(|it| poses.entry(it).or_insert_with(|| Arc::new(self.model_pose(it))).clone());
        }
        Some(drawable)
    }

    /// What it draws at rest, or would if it were enabled.
    fn unbent_drawable(&self, entity: EntityId) -> Option<Drawable> {
        let mut drawable = Drawable::new(&*self.components(entity)?, self.matrix(Some(entity)));
        let Some(origin) = self.model_origin(entity).filter(|&origin| origin != entity) else { return Some(drawable) };
        let above = self.tree().lineage(entity).skip(1).take_while(|&above| above != origin).chain([origin]);
        for components in above.filter_map(|above| self.components(above)) {
            drawable.material = drawable.material.or_else(|| components.get().map(Box::new));
            drawable.options = drawable.options.or_else(|| components.get());
            drawable.uv = drawable.uv.or_else(|| components.get().map(UvTransform::matrix));
        }
        Some(drawable)
    }

    /// Of every entity, parents first.
    pub fn drawables(&self) -> Vec<(EntityId, Drawable)> {
        self.tree().walk(None).filter_map(|(entity, _)| Some((entity, self.drawable(entity)?))).collect()
    }

    /// What a renderer must be told: each entity that changed, with `None` for one that is gone or disabled.
    pub fn take_changed(&mut self) -> Vec<(EntityId, Option<Drawable>)> {
        let changed = mem::take(&mut self.changed).resolve(self);
        for &entity in &changed {
            if let Some(handle) = self.handle(entity) {
                self.nodes[handle].is_marked = false;
            }
        }
        let mut poses = IdMap::default();
        changed.into_iter().map(|entity| (entity, self.drawable_sharing(entity, &mut poses))).collect()
    }

    pub fn has_changed(&self) -> bool {
        !self.changed.entities.is_empty()
    }

    /// For an entity that stands for a node of a model or for its origin, the one that stands for the origin.
    pub fn model_origin(&self, entity: EntityId) -> Option<EntityId> {
        let asset = self.typed::<MeshAsset>(entity).filter(|model| !model.node.is_empty())?.asset;
        let is_origin = |model: hecs::Ref<'_, MeshAsset>| model.asset == asset && &*model.node == Model::ORIGIN;
        self.tree().lineage(entity).find(|&above| self.typed(above).is_some_and(is_origin))
    }

    /// Of several skies, fogs or finishes, that of the lowest id shows. The scene's root has the lowest.
    pub fn environment(&self) -> Environment {
        Environment {
            sky: self.first().unwrap_or_default(),
            fog: self.first(),
            finish: self.first().unwrap_or_default(),
        }
    }

    /// Chosen as the sky is.
    pub fn gravity(&self) -> schema::Gravity {
        self.first().unwrap_or_default()
    }

    pub fn lights_and_cameras(&self) -> Vec<EntityId> {
        let mut found = BTreeSet::new();
        found.extend(self.entities.query::<&EntityId>().with::<&Light>().iter());
        found.extend(self.entities.query::<&EntityId>().with::<&Camera>().iter());
        found.into_iter().filter(|&entity| self.is_enabled(entity)).collect()
    }

    /// The models, materials and images that it takes to draw `root` and its descendants, under the sky. Those of
    /// disabled entities count, so that they are ready when the game wants them. A whole scene uses its sounds and fonts too.
    pub fn assets_used(&self, root: Option<EntityId>) -> BTreeSet<AssetId> {
        let drawables = self.tree().walk(root).filter_map(|(entity, _)| self.unbent_drawable(entity));
        let mut used: BTreeSet<AssetId> = drawables.flat_map(|drawable| drawable.assets()).collect();
        let maps =
            used.iter().filter_map(|id| self.assets().get(id)).flat_map(|it| it.get::<schema::Material>().maps());
        let images: Vec<AssetId> = maps.filter_map(|(_, image)| image).collect();
        let sky = self.environment().sky;
        used.extend(images.into_iter().chain(sky.image.filter(|_| sky.kind == SkyKind::Image)));
        if root.is_none() {
            used.extend(self.effect_assets());
        }
        used
    }

    /// The sounds, fonts and images that its sources, emitters and game UI name.
    fn effect_assets(&self) -> BTreeSet<AssetId> {
        use ComponentId::{AudioSource, ParticleEmitter, UiImage, UiInteraction, UiText};

        let holders = [AudioSource, ParticleEmitter, UiImage, UiInteraction, UiText].map(|it| self.with_component(it));
        let mut named = BTreeSet::new();
        for components in holders.into_iter().flatten().filter_map(|holder| self.components(holder)) {
            let values = components.explicit_values();
            named.extend(values.filter_map(|(_, value)| if let Value::Asset(asset) = *value { asset } else { None }));
        }
        named
    }

    /// The box around what `root` and its descendants draw, stand-ins included.
    pub fn bounds(&self, root: Option<EntityId>, loaded: &Loaded) -> Option<Bounds> {
        self.each_bounds(root, loaded).reduce(Bounds::union)
    }

    /// The box to show of the whole scene. It leaves out a sea or a floor that would make specks of the rest.
    pub fn overview(&self, loaded: &Loaded) -> Option<Bounds> {
        let is_backdrop = |it: &Bounds| it.radius() > BACKDROP_RADIUS && it.max.y - it.min.y < 0.05 * it.radius();
        let (backdrops, rest): (Vec<_>, Vec<_>) = self.each_bounds(None, loaded).partition(is_backdrop);
        rest.into_iter().reduce(Bounds::union).or_else(|| backdrops.into_iter().reduce(Bounds::union))
    }

    fn each_bounds(&self, root: Option<EntityId>, loaded: &Loaded) -> impl Iterator<Item = Bounds> {
        let drawables = self.tree().walk(root).filter_map(|(entity, _)| self.drawable(entity));
        let bounds =
            |drawable: Drawable| drawable.shown(loaded).iter().filter_map(Surface::bounds).reduce(Bounds::union);
        drawables.filter_map(bounds)
    }

    fn model_pose(&self, origin: EntityId) -> Pose {
        self.model_nodes(origin).map(|(name, entity)| (name, self.matrix(Some(entity)))).collect()
    }

    fn first<C: hecs::Component + Copy>(&self) -> Option<C> {
        self.entities
            .query::<(&EntityId, &C)>()
            .iter()
            .filter(|(entity, _)| self.is_enabled(**entity))
            .min_by_key(|(entity, _)| **entity)
            .map(|(_, component)| *component)
    }
}
