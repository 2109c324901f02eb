//! Which assets a game has at which tick.
//!
//! That is part of its state. So the editor and exported games both come this way, and give the same state hash.

use std::collections::BTreeMap;

use weft_format::{
    Asset, AssetId, Components, Cooked, Loaded, PatchError, Snapshot,
    schema::{ComponentId, Material, MeshAsset, Value},
};
use weft_simulation::Request;

use crate::Game;

/// Where a game's scenes and assets come from.
pub trait Supply {
    /// `held` is what the game has for it so far. With `None`, that stays, or else the asset shows as a stand-in.
    fn cooked(&self, id: AssetId, asset: &Asset, held: Option<&Cooked>) -> Option<Cooked>;
}

impl Game {
    /// With the assets that the scene names.
    pub fn supplied(snapshot: Snapshot, supply: &impl Supply) -> Result<Self, PatchError> {
        let loaded = load_for(&snapshot, Loaded::default(), supply);
        Self::new(snapshot, loaded)
    }

    /// Takes the present version of these assets, and of the images that they use.
    pub fn load_assets(&mut self, wanted: impl IntoIterator<Item = AssetId>, supply: &impl Supply) {
        self.set_loaded(load(self.simulation().loaded().clone(), self.world().assets(), wanted, supply));
    }

    /// Answers its requests; call it after each [`Game::advance`] and [`Game::step`]. `find_scene` gives the scene that a
    /// script names, with anything else that goes with it. If the game has moved there, this returns that.
    pub fn answer<Extra>(
        &mut self,
        supply: &impl Supply,
        mut find_scene: impl FnMut(&str) -> Result<(Snapshot, Extra), String>,
    ) -> Option<Extra> {
        let mut entered = None;
        self.is_answering = true;
        for request in self.take_requests() {
            match request {
                Request::Scene(file) => match find_scene(&file) {
                    Ok((snapshot, extra)) => entered = self.enter(snapshot, supply).then_some(extra).or(entered),
                    Err(why) => _ = self.load_scene(Err(why)),
                },
                Request::Preload(id) => self.load_assets([id], supply),
                Request::Release(id) => self.release(id),
            }
        }
        self.is_answering = false;
        for name in self.simulation_mut().take_unseen_destinations() {
            let Ok((snapshot, _)) = find_scene(name.trim()) else { continue };
            let loaded = load_for(&snapshot, self.simulation().loaded().clone(), supply);
            self.simulation_mut().show_destination(name, snapshot, Some(loaded));
        }
        entered
    }

    /// Like [`Game::load_scene`], with the assets that the scene names.
    pub fn enter(&mut self, snapshot: Snapshot, supply: &impl Supply) -> bool {
        self.set_loaded(load_for(&snapshot, self.simulation().loaded().clone(), supply));
        self.load_scene(Ok(snapshot))
    }

    /// Only a model is let go of, and only while no entity has it.
    fn release(&mut self, id: AssetId) {
        let (world, mut loaded) = (self.world(), self.simulation().loaded().clone());
        let has_it = |entity| world.get::<MeshAsset>(entity).is_some_and(|model| model.asset == Some(id));
        let is_used = world.with_component(ComponentId::MeshAsset).any(has_it);
        if !is_used && loaded.model(id).is_some() {
            loaded.retain(|other| other != id);
            self.set_loaded(loaded);
        }
    }
}

/// Those in its fields, without a script's properties.
pub fn named_assets(components: &Components) -> impl Iterator<Item = AssetId> {
    components.explicit_values().filter_map(|(_, value)| if let Value::Asset(id) = value { *id } else { None })
}

fn load_for(snapshot: &Snapshot, loaded: Loaded, supply: &impl Supply) -> Loaded {
    let wanted = snapshot.entities.iter().flat_map(|entity| named_assets(&entity.components));
    load(loaded, &snapshot.assets.iter().cloned().collect(), wanted, supply)
}

fn load(
    mut loaded: Loaded,
    assets: &BTreeMap<AssetId, Asset>,
    wanted: impl IntoIterator<Item = AssetId>,
    supply: &impl Supply,
) -> Loaded {
    let mut wanted: BTreeMap<_, _> = wanted.into_iter().filter_map(|id| assets.get_key_value(&id)).collect();
    let maps: Vec<_> = wanted.values().flat_map(|asset| asset.get::<Material>().maps()).collect();
    wanted.extend(maps.into_iter().filter_map(|(_, image)| assets.get_key_value(&image?)));
    for (&id, asset) in wanted {
        if let Some(cooked) = supply.cooked(id, asset, loaded.get(id)) {
            loaded.insert(id, cooked);
        }
    }
    loaded
}
