//! A tile layer's cells as entities.
//!
//! A scene holds only the cells. A world makes an instance for each, under one child of the layer, so that they draw,
//! collide and run scripts as any others do. Nothing that lists a scene shows them.

use weft_format::{
    Cell, Edit, Entity, EntityId, Place, Tile,
    schema::{ComponentId, FieldId, TileLayer, Transform, Value},
};

use crate::World;

const HOLDER: EntityId = EntityId(*b"\xce\x10tiles\0");

impl World {
    /// The child that a tile layer's cells are under.
    pub(crate) fn cell_holder(layer: EntityId) -> EntityId {
        HOLDER.inside(layer)
    }

    pub fn is_cell_holder(&self, entity: EntityId) -> bool {
        self.with_component(ComponentId::TileLayer).len() > 0
            && self.tree().parent(entity).is_some_and(|parent| entity == Self::cell_holder(parent))
    }

    /// The tile layer that an entity is in a cell of.
    pub fn tile_layer_of(&self, entity: EntityId) -> Option<EntityId> {
        self.tree().parent(self.tree().lineage(entity).find(|&above| self.is_cell_holder(above))?)
    }

    /// Like [`weft_format::Tree::walk_where`], without what is in cells.
    pub fn listed(
        &self,
        root: Option<EntityId>,
        enter: impl Fn(EntityId) -> bool,
    ) -> impl Iterator<Item = (EntityId, usize)> {
        let walk = self.tree().walk_where(root, move |entity| enter(entity) && !self.is_cell_holder(entity));
        walk.filter(|&(entity, _)| !self.is_cell_holder(entity))
    }

    /// The removals and spawns that must follow an edit which [`World::apply_alone`] has just taken.
    pub fn retiling(&self, edit: &Edit) -> Vec<Edit> {
        match *edit {
            Edit::Spawn(Entity { id, ref components, .. }) if components.has(ComponentId::TileLayer) => {
                self.tile_anew(id)
            }
            Edit::Component { entity, component: ComponentId::TileLayer, .. } => self.tile_anew(entity),
            Edit::Set { entity, field, .. } if field.component() == ComponentId::TileLayer => self.tile_anew(entity),
            Edit::Cells { entity, ref cells } => self.retile(entity, cells.iter().copied()),
            Edit::TilePrefab { id, .. } => {
                let of_layer = |layer| {
                    let cells = self.components(layer).map(|it| it.cells.clone()).unwrap_or_default();
                    let holding = cells.iter().filter(|(_, tile)| tile.prefab == id);
                    self.retile(layer, holding.map(|(cell, tile)| (cell, Some(tile))))
                };
                self.with_component(ComponentId::TileLayer).flat_map(of_layer).collect()
            }
            _ => Vec::new(),
        }
    }

    fn tile_anew(&self, layer: EntityId) -> Vec<Edit> {
        let mut edits = Vec::from_iter(self.removal(Self::cell_holder(layer)));
        let Some((grid, cells)) = self.components(layer).and_then(|it| Some((it.get()?, it.cells.clone()))) else {
            return edits;
        };
        edits.push(Edit::Spawn(Entity {
            id: Self::cell_holder(layer),
            name: "Cells".into(),
            suffix: Some(HOLDER),
            place: Place { parent: Some(layer), ..Place::default() },
            components: Default::default(),
        }));
        edits.extend(cells.painted().flat_map(|(cell, tile)| self.instance(layer, grid, cell, tile)));
        edits
    }

    fn retile(&self, layer: EntityId, cells: impl Iterator<Item = (Cell, Option<Tile>)>) -> Vec<Edit> {
        let Some(grid) = self.get(layer) else { return Vec::new() };
        let mut edits = Vec::new();
        for (cell, tile) in cells {
            edits.extend(self.removal(cell.id(layer)));
            edits.extend(tile.into_iter().flat_map(|tile| self.instance(layer, grid, cell, tile)));
        }
        edits
    }

    fn removal(&self, entity: EntityId) -> Option<Edit> {
        self.tree().contains(entity).then_some(Edit::Remove { entity })
    }

    /// Nothing for a prefab that is missing.
    fn instance(&self, layer: EntityId, grid: TileLayer, cell: Cell, tile: Tile) -> impl Iterator<Item = Edit> {
        let root = cell.id(layer);
        let parts = self.gameplay().tiles.get(&tile.prefab).into_iter().flat_map(|parts| parts.iter());
        parts.cloned().map(move |mut part| {
            part.id = part.id.inside(root);
            part.place.parent = Some(part.place.parent.map_or(Self::cell_holder(layer), |it| it.inside(root)));
            part.components.redirect(|target| Some(target.inside(root)));
            if part.id == root {
                let own = part.components.transform();
                let unscaled = Transform { scale: glam::DVec3::ONE, ..own }.matrix();
                let Transform { translation, rotation, .. } =
                    Transform::from_matrix(&(grid.matrix(cell, tile) * unscaled));
                part.components.set(FieldId::TRANSLATION, Some(Value::Vector(translation.into())));
                part.components.set(FieldId::ROTATION, Some(Value::Vector(rotation.into())));
            }
            Edit::Spawn(part)
        })
    }
}
