//! Painting the cells of a tile layer.

use weft_doc::Value as Stored;
use weft_format::{Cell, Tile, schema::ComponentId};
use weft_stage::{EntityField, encode_tile};

use super::{
    fault::{At, Checked, refuse},
    fields::given,
    *,
};

impl Drafting<'_> {
    pub(super) fn paint_tiles(&mut self, op: &PaintTiles) -> Checked {
        let (entity, cells) = (self.find(&op.entity)?, op.each_cell()?);
        let (layer, tile) = (self.layer_for(entity, "entity")?, self.tile(op)?);
        self.check_size(
            tile.map_or(0, |it| self.content().instance_size(it.prefab).saturating_mul(cells.len())),
            "prefab",
        )?;
        let weaker: Vec<_> = self.stage().sources_below(entity, layer).map(|source| source.opinion.cells()).collect();
        let stored = |cell| {
            let shows_through = weaker.iter().find_map(|cells| cells.get(cell)).is_some_and(|it| it != Tile::ERASED);
            tile.or(shows_through.then_some(Tile::ERASED)).map_or(Stored::Null, encode_tile)
        };
        let values = cells.iter().map(|&cell| (EntityField::Cell(cell).key(entity, layer), stored(cell)));
        self.write(given(entity, layer, ComponentId::TileLayer).into_iter().chain(values).collect());
        self.tidy(entity, layer, ComponentId::TileLayer);
        self.warn_if_hidden(entity, layer, cells.into_iter().map(EntityField::Cell));
        Ok(())
    }

    fn tile(&self, PaintTiles { prefab, turn, .. }: &PaintTiles) -> Checked<Option<Tile>> {
        let Some(name) = prefab else { return Ok(None) };
        let prefab = find_scene(self.catalog(), name, true).at("prefab")?;
        if !self.catalog().is_prefab(prefab) {
            return refuse("prefab", format_args!("{name} is a scene, and only a prefab can be painted"));
        }
        if prefab == self.layer.scene {
            return refuse("prefab", "a prefab cannot be painted with itself");
        }
        let tile = Tile::turned(prefab, *turn).ok_or_else(|| Error::invalid("expected 0, 90, 180 or 270"));
        tile.map(Some).at("turn")
    }
}

impl PaintTiles {
    fn each_cell(&self) -> Checked<Vec<Cell>> {
        let spans =
            self.area.map(|[from, to]| [0, 1, 2].map(|axis| from[axis].min(to[axis])..=from[axis].max(to[axis])));
        let in_area =
            spans.iter().map(|spans| spans.iter().map(|span| span.len() as u64).product::<u64>()).sum::<u64>();
        match in_area + self.cells.len() as u64 {
            0 => Err(Error::invalid("give the cells to paint, or an area")).at("cells"),
            count if count > MAX_CELLS as u64 => {
                let part = if in_area > 0 { "area" } else { "cells" };
                refuse(part, format_args!("that is {count} cells, and one op can paint at most {MAX_CELLS}"))
            }
            _ => {
                let mut cells: Vec<Cell> = self.cells.iter().copied().map(Cell).collect();
                for [xs, ys, zs] in spans.into_iter() {
                    for (x, y) in xs.flat_map(|x| ys.clone().map(move |y| (x, y))) {
                        cells.extend(zs.clone().map(|z| Cell([x, y, z])));
                    }
                }
                Ok(cells)
            }
        }
    }
}
