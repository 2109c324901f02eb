//! Which colliders a navmesh is made of, and which of its tiles they have made stale.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
};

use glam::{DAffine3, Vec3};
use serde::{Deserialize, Serialize};
use weft_format::{
    EntityId, Loaded,
    schema::{ComponentId, NavEffect, NavMesh, NavModifier},
};
use weft_physics::{Motion, solid_triangles};
use weft_runtime::{IdMap, IdSet, Journal, Problems, Watch, World};

use crate::{
    Mesh,
    bake::{Grid, TileId, bake},
};

const MAX_TILES: usize = 4096;
/// Something that has not moved for this many ticks has come to rest.
const REST_TICKS: u64 = 6;
/// The components that decide how an entity or its descendants collide.
const SHAPING: [ComponentId; 8] = [
    ComponentId::RigidBody,
    ComponentId::Collider,
    ComponentId::Character,
    ComponentId::TileLayer,
    ComponentId::RenderShape,
    ComponentId::MeshAsset,
    ComponentId::NavModifier,
    ComponentId::NavAgent,
];

#[derive(Default, Serialize, Deserialize)]
pub struct Terrain {
    /// `None` while the scene has no `NavMesh`.
    baking: Option<Baking>,
    /// The entity whose `NavMesh` it is.
    owner: Option<(EntityId, NavMesh)>,
    /// Rises whenever the mesh changes.
    version: u64,
    #[serde(skip)]
    watch: Watch,
    #[serde(skip)]
    pub problems: Problems,
}

#[derive(Serialize, Deserialize)]
struct Baking {
    mesh: Mesh,
    #[serde(skip)]
    loaded: Loaded,
    solids: IdMap<Solid>,
    by_tile: BTreeMap<TileId, BTreeSet<EntityId>>,
    /// The entities to read again.
    changed: BTreeSet<EntityId>,
    stale: BTreeSet<TileId>,
    /// What has moved in this stretch of ticks, and in the one before.
    moving: [IdSet; 2],
}

#[derive(Serialize, Deserialize)]
struct Solid {
    matrix: DAffine3,
    triangles: Vec<[Vec3; 3]>,
    is_walkable: bool,
    tiles: Vec<TileId>,
}

impl Terrain {
    pub fn mesh(&self) -> Option<&Mesh> {
        self.baking.as_ref().map(|baking| &baking.mesh)
    }

    pub fn version(&self) -> u64 {
        self.version
    }

    /// Whether [`Self::update`] has tiles left to bake.
    pub fn is_behind(&self) -> bool {
        self.baking.as_ref().is_some_and(|baking| !baking.stale.is_empty())
    }

    /// Whether it has yet to see some of these assets.
    pub fn lags(&self, loaded: &Loaded) -> bool {
        self.baking.as_ref().is_some_and(|baking| !baking.loaded.differences(loaded).is_empty())
    }

    /// Completes one that has just been decoded. `lags` is what [`Self::lags`] said of the original.
    pub fn restore(&mut self, world: &World, loaded: &Loaded, lags: bool) {
        let Some(baking) = &mut self.baking else { return };
        baking.loaded = loaded.clone();
        baking.changed.extend(world.with_component(ComponentId::MeshAsset).filter(|_| lags));
    }

    /// For an editor, where whatever has changed counts at once.
    pub fn note_changed(&mut self, world: &World, entities: impl IntoIterator<Item = EntityId>) {
        let Some(baking) = &mut self.baking else { return };
        let mut seen = IdSet::default();
        for entity in entities {
            baking.changed.insert(entity);
            let below = Vec::from_iter(world.tree().walk_where(Some(entity), |it| !seen.contains(&it)).map(|it| it.0));
            seen.extend(&below);
            baking.changed.extend(below);
        }
    }

    /// For a game, where what moves is left out until it has come to rest.
    pub fn note_journal(&mut self, world: &World, journal: &Journal) {
        let Some(baking) = &mut self.baking else { return };
        baking.changed.extend(&journal.rearranged);
        baking.moving[0].extend(journal.placed.iter().filter(|&&entity| !world.is_bare(entity)));
        let edited = journal.edited.iter().filter(|(_, component)| SHAPING.contains(component));
        self.note_changed(world, edited.map(|&(entity, _)| entity));
    }

    /// Once in each tick of a game, with the bodies that physics has moved.
    pub fn note_tick(&mut self, world: &World, tick: u64, bodies: &[EntityId]) {
        let Some(baking) = &mut self.baking else { return };
        let counted = bodies.iter().filter(|&&body| !world.has(body, ComponentId::NavAgent));
        baking.moving[0].extend(counted.flat_map(|&body| world.tree().walk(Some(body))).map(|(entity, _)| entity));
        if !tick.is_multiple_of(REST_TICKS) {
            return;
        }
        let moving = mem::take(&mut baking.moving[0]);
        baking.changed.extend(baking.moving[1].difference(&moving));
        for &entity in &moving {
            if baking.solids.get(&entity).is_some_and(|solid| solid.matrix != world.matrix(Some(entity))) {
                baking.replace(entity, None);
            }
        }
        baking.moving[1] = moving;
    }

    /// Bakes at most this many of the stale tiles.
    pub fn update(&mut self, world: &World, loaded: &Loaded, most_tiles: usize) {
        self.follow_settings(world, loaded);
        let Some(baking) = &mut self.baking else { return };
        if !mem::replace(&mut baking.loaded, loaded.clone()).differences(loaded).is_empty() {
            baking.changed.extend(world.with_component(ComponentId::MeshAsset));
        }
        for entity in mem::take(&mut baking.changed) {
            baking.replace(entity, Solid::of(world, loaded, entity, &baking.mesh.grid));
        }
        if baking.by_tile.len() > MAX_TILES {
            baking.stale.retain(|tile| baking.mesh.has_tile(*tile));
            let advice = "make its size smaller, or its radius larger";
            self.problems.note(format!("the NavMesh would have over {MAX_TILES} tiles; {advice}"));
        }
        for tile in std::iter::from_fn(|| baking.stale.pop_first()).take(most_tiles) {
            let solids = baking.by_tile.get(&tile).into_iter().flatten().map(|entity| &baking.solids[entity]);
            let triangles = solids.flat_map(|it| it.triangles.iter().map(|&corners| (corners, it.is_walkable)));
            let polygons = bake(&baking.mesh.grid, tile, triangles).unwrap_or_else(|why| {
                let Vec3 { x, z, .. } = baking.mesh.grid.corner(tile);
                self.problems.note(format!("the NavMesh cannot be baked near x {x:.0}, z {z:.0}: {why}"));
                Vec::new()
            });
            self.version += u64::from(baking.mesh.set_tile(tile, polygons));
        }
    }

    fn follow_settings(&mut self, world: &World, loaded: &Loaded) {
        if self.watch.has_news(world, &[ComponentId::NavMesh]) {
            self.owner = world.enabled_with().next();
        }
        let grid = self.owner.map(|(entity, settings)| Grid::new(settings, world.matrix(Some(entity)).translation));
        if grid != self.baking.as_ref().map(|baking| baking.mesh.grid) {
            let (solids, by_tile, stale, moving) = Default::default();
            let changed = world.tree().walk(None).map(|(entity, _)| entity).take_while(|_| grid.is_some()).collect();
            let loaded = loaded.clone();
            self.baking =
                grid.map(|grid| Baking { mesh: Mesh::new(grid), loaded, solids, by_tile, changed, stale, moving });
            self.version += 1;
        }
    }
}

impl Baking {
    fn replace(&mut self, entity: EntityId, solid: Option<Solid>) {
        let before = self.solids.remove(&entity);
        if before.as_ref().map(Solid::shape) != solid.as_ref().map(Solid::shape) {
            for &tile in before.iter().flat_map(|solid| &solid.tiles) {
                if self.by_tile.get_mut(&tile).is_some_and(|solids| solids.remove(&entity) && solids.is_empty()) {
                    self.by_tile.remove(&tile);
                }
                self.stale.insert(tile);
            }
            for &tile in solid.iter().flat_map(|solid| &solid.tiles) {
                self.by_tile.entry(tile).or_default().insert(entity);
                self.stale.insert(tile);
            }
        }
        self.solids.extend(solid.map(|solid| (entity, solid)));
    }
}

impl Solid {
    fn shape(&self) -> (bool, &[[Vec3; 3]]) {
        (self.is_walkable, &self.triangles)
    }

    fn of(world: &World, loaded: &Loaded, entity: EntityId, grid: &Grid) -> Option<Self> {
        let mut effect = None;
        let triangles = solid_triangles(world, loaded, entity, |body, motion| {
            let is_agent = world.tree().lineage(body).any(|above| world.has(above, ComponentId::NavAgent));
            let usual = if matches!(motion, Motion::Static | Motion::Kinematic) {
                NavEffect::Walkable
            } else {
                NavEffect::Ignored
            };
            effect = modifier(world, entity).or(Some(usual)).filter(|&it| it != NavEffect::Ignored && !is_agent);
            effect.is_some()
        })?;
        let tiles = grid.tiles_touched(triangles.as_flattened()).take(MAX_TILES + 1).collect();
        Some(Self { matrix: world.matrix(Some(entity)), triangles, is_walkable: effect? == NavEffect::Walkable, tiles })
    }
}

fn modifier(world: &World, entity: EntityId) -> Option<NavEffect> {
    world.tree().lineage(entity).find_map(|above| world.get(above)).map(|NavModifier { effect }| effect)
}
