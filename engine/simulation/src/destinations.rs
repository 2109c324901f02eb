//! What portals show of where they lead. None of it is part of the game's state.

use std::{collections::BTreeMap, sync::Arc};

use glam::DAffine3;
use weft_format::{EntityId, Loaded, Scenery, Snapshot, Vista, schema::Portal};
use weft_runtime::World;

use crate::Simulation;

#[derive(Default)]
pub(crate) struct Destinations {
    /// By what portals call them. `None` has been asked for, and may never come.
    scenes: BTreeMap<Arc<str>, Option<Destination>>,
    /// Whether one has come since portals were last drawn.
    pub(crate) has_news: bool,
}

struct Destination {
    world: World,
    scenery: Arc<Scenery>,
    /// `None` is the game's.
    loaded: Option<Loaded>,
    arrivals: BTreeMap<Arc<str>, Option<DAffine3>>,
}

impl Simulation {
    /// The other scenes that this one's portals show.
    pub fn destinations(&self) -> impl Iterator<Item = Arc<str>> {
        self.open_portals().map(|(_, portal)| portal.scene).filter(|scene| !scene.trim().is_empty())
    }

    pub fn has_unseen_destinations(&self) -> bool {
        self.destinations().any(|scene| !self.destinations.scenes.contains_key(&scene))
    }

    /// Those that have not been asked for. Answer each with [`Self::show_destination`].
    pub fn take_unseen_destinations(&mut self) -> Vec<Arc<str>> {
        let (mut unseen, scenes) = (Vec::from_iter(self.destinations()), &mut self.destinations.scenes);
        unseen.retain(|scene| !scenes.contains_key(scene) && scenes.insert(scene.clone(), None).is_none());
        unseen
    }

    /// With no `loaded`, it is drawn with the game's assets. A scene that is not valid is not shown.
    pub fn show_destination(&mut self, name: Arc<str>, snapshot: Snapshot, loaded: Option<Loaded>) {
        let mut world = World::default();
        if world.load(snapshot).is_ok() {
            let drawables = world.take_changed().into_iter().filter_map(|(id, it)| Some((id, it?))).collect();
            let scenery = Arc::new(Scenery { drawables, environment: world.environment() });
            let destination = Destination { world, scenery, loaded, arrivals: BTreeMap::new() };
            self.destinations.scenes.insert(name, Some(destination));
            self.destinations.has_news = true;
        }
    }

    /// Has them all asked for again.
    pub fn forget_destinations(&mut self) {
        self.destinations.scenes.clear();
    }

    pub(crate) fn vistas(&mut self) -> Option<Arc<[Vista]>> {
        self.destinations.has_news = false;
        let portals = Vec::from_iter(self.open_portals());
        let vistas = Vec::from_iter(portals.into_iter().filter_map(|(entity, portal)| self.vista(entity, portal)));
        (!vistas.is_empty()).then(|| vistas.into())
    }

    fn vista(&mut self, entity: EntityId, Portal { scene, arrival, size, .. }: Portal) -> Option<Vista> {
        let world = &self.play.world;
        let (opening, size) = (world.matrix(Some(entity)), size.truncate());
        if scene.trim().is_empty() {
            let arrival = world.matrix(Some(self.play.find_arrival(&arrival)?));
            return Some(Vista { opening, size, arrival, scenery: None });
        }
        let Destination { world, scenery, loaded, arrivals } = self.destinations.scenes.get_mut(&scene)?.as_mut()?;
        let arrival = match arrival.trim() {
            "" => opening,
            wanted => (*arrivals.entry(arrival.clone()).or_insert_with(|| pose_in(world, wanted)))?,
        };
        let loaded = loaded.as_ref().unwrap_or(&self.play.loaded).clone();
        Some(Vista { opening, size, arrival, scenery: Some((scenery.clone(), loaded)) })
    }

    fn open_portals(&self) -> impl Iterator<Item = (EntityId, Portal)> {
        self.play.world.enabled_with::<Portal>().filter(|(_, portal)| portal.shows_destination)
    }
}

/// Of the entity with that path, or the first with that name.
fn pose_in(world: &World, arrival: &str) -> Option<DAffine3> {
    let tree = world.tree();
    let found = match arrival.strip_prefix('/') {
        Some(path) => {
            path.trim_end_matches('/').split('/').try_fold(None, |at, name| tree.child(at, name).map(Some))?
        }
        None => tree.walk(None).map(|(it, _)| it).find(|&it| tree.name(it).is_some_and(|name| **name == *arrival)),
    };
    Some(world.matrix(Some(found?)))
}
