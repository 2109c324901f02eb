//! Painting the cells of a tile layer.

use std::collections::BTreeSet;

use glam::{DAffine3, DVec2, DVec3, I16Vec2, Vec3Swizzles};
use weft_format::{Cell, EntityId, LayerId, Tile, schema::TileLayer};

use super::{Brush, BrushMode, BrushShape, HIGHLIGHT, Outcome, Tool};
use crate::{
    Error, Result,
    transaction::{PaintTiles, Transaction},
    view::{
        Pointer, View,
        guides::Guides,
        sketch::{Color, edges, translucent},
    },
};

/// A larger stroke shows only as its outline until it is let go.
const MOST_PREVIEWED: usize = 1024;
/// How many cells a stroke may reach from where it began, so that a slip towards the horizon paints no million.
const LONGEST_STROKE: i16 = 255;
/// In cells from the pointer.
const GRID_REACH: i16 = 4;
const ERASING: Color = [255, 96, 96, 255];

/// The level of a tile layer that the brush is on.
#[derive(Clone, Copy)]
pub(super) struct Canvas {
    layer: EntityId,
    grid: TileLayer,
    matrix: DAffine3,
    level: i16,
}

pub(in crate::view) struct Stroke {
    canvas: Canvas,
    /// `None` erases.
    tile: Option<Tile>,
    shape: BrushShape,
    first: I16Vec2,
    last: I16Vec2,
    /// Empty for a rectangle.
    cells: BTreeSet<[i16; 2]>,
}

impl View {
    /// `None` unless the brush is in hand and a tile layer is selected.
    pub(super) fn canvas(&self) -> Option<Canvas> {
        let layer = self.subject().filter(|_| self.tools.settings.tool == Tool::Paint)?;
        let (grid, level) = (self.world.get(layer)?, self.tools.settings.brush.level);
        Some(Canvas { layer, grid, matrix: self.world.matrix(Some(layer)), level })
    }

    pub(in crate::view) fn is_painting(&self) -> bool {
        self.canvas().is_some()
    }

    pub(super) fn begin_stroke(&mut self, pointer: Pointer, pixel: DVec2) -> Result<Option<Stroke>> {
        let (Some(canvas), brush) = (self.canvas(), self.tools.settings.brush) else { return Ok(None) };
        let tile = match brush.mode {
            _ if pointer.shift => None,
            _ if pointer.ctrl || brush.mode == BrushMode::Pick => {
                self.pick_tile(canvas, pixel);
                return Ok(None);
            }
            BrushMode::Erase => None,
            _ => Some(
                self.brush_tile()
                    .ok_or_else(|| Error::refused("Choose a prefab to paint with, in the Tiles panel."))?,
            ),
        };
        let stroke = |first| Stroke { canvas, tile, shape: brush.shape, first, last: first, cells: BTreeSet::new() };
        Ok(canvas.cell_at(self, pixel).map(stroke))
    }

    pub(super) fn continue_stroke(&self, stroke: &mut Stroke, pixel: DVec2) -> Option<Outcome> {
        let reach = I16Vec2::splat(LONGEST_STROKE);
        let (nearest, farthest) = (stroke.first.saturating_sub(reach), stroke.first.saturating_add(reach));
        let cell = stroke.canvas.cell_at(self, pixel)?.clamp(nearest, farthest);
        let from = std::mem::replace(&mut stroke.last, cell);
        match stroke.shape {
            BrushShape::Freehand => stroke.cells.extend(line(from, cell)),
            BrushShape::Line => stroke.cells = line(stroke.first, cell).collect(),
            BrushShape::Rectangle => {}
        }
        let on_level = |[x, z]: [i16; 2]| [x, stroke.canvas.level, z];
        let op = PaintTiles {
            entity: stroke.canvas.layer.to_string(),
            prefab: stroke.tile.map(|tile| tile.prefab.to_string()),
            turn: stroke.tile.map_or(0, Tile::degrees),
            cells: stroke.cells.iter().copied().map(on_level).collect(),
            area: stroke.cells.is_empty().then(|| [stroke.first, cell].map(|corner| on_level(corner.into()))),
        };
        let tiles = if stroke.count() == 1 { "1 tile".to_owned() } else { format!("{} tiles", stroke.count()) };
        let readout =
            if stroke.cells.is_empty() { format!("{} × {}", stroke.span().x, stroke.span().y) } else { tiles.clone() };
        let label = format!("{} {tiles}", if stroke.tile.is_some() { "Paint" } else { "Erase" });
        Some(Outcome { transaction: Some(Transaction::new(label, [op])), readout, marker: None })
    }

    /// The prefab that a press would paint, and where it would go, with the id of what is there.
    pub(super) fn tile_in_hand(&self) -> Option<(LayerId, Option<(DAffine3, EntityId)>)> {
        let (canvas, tile) = (self.canvas()?, self.brush_tile()?);
        let is_ready = self.gesture.is_none() && self.tools.settings.brush.mode == BrushMode::Paint;
        let cell = self.pointer_at.filter(|_| is_ready).and_then(|pixel| canvas.cell_at(self, pixel));
        let place = |cell: Cell| (canvas.matrix * canvas.grid.matrix(cell, tile), cell.id(canvas.layer));
        Some((tile.prefab, cell.map(|cell| place(canvas.cell(cell)))))
    }

    pub(super) fn draw_canvas(&self, guides: &mut Guides<'_>, stroke: Option<&Stroke>) {
        let Some(canvas) = self.canvas() else { return };
        let pointed = self.pointer_at.and_then(|pixel| canvas.cell_at(self, pixel));
        pointed.into_iter().for_each(|middle| canvas.draw_grid(guides, middle));
        let erases = stroke.map_or(self.tools.settings.brush.mode == BrushMode::Erase, |it| it.tile.is_none());
        let color = if erases { ERASING } else { HIGHLIGHT };
        let rectangle = stroke.filter(|stroke| stroke.shape == BrushShape::Rectangle).map(|it| (it.first, it.last));
        if let Some((first, last)) = rectangle.or(pointed.zip(pointed)) {
            let (min, max) = (first.min(last).as_dvec2(), first.max(last).as_dvec2() + 1.0);
            let corners = crate::view::sketch::rectangle(min, max).map(|corner| canvas.point(corner));
            guides.fill(&corners, translucent(color, 45));
            edges(&corners).for_each(|(from, to)| guides.line(from, to, color));
        }
    }

    fn brush_tile(&self) -> Option<Tile> {
        let settings = self.tools.settings;
        Tile::turned(settings.brush.prefab?, (settings.turn / 90.0).round() as i32 * 90)
    }

    /// The tile that is drawn at the pixel, or else the one on the brush's level there.
    fn pick_tile(&mut self, canvas: Canvas, pixel: DVec2) {
        let cells = self.world.components(canvas.layer).map(|it| it.cells.clone()).unwrap_or_default();
        let hit = self.pick(self.ray(pixel), |entity| self.world.tile_layer_of(entity) == Some(canvas.layer));
        let lineage: Vec<EntityId> = hit.into_iter().flat_map(|hit| self.world.tree().lineage(hit.entity)).collect();
        let flat = canvas.cell_at(self, pixel).map(|cell| canvas.cell(cell));
        let is_it =
            |cell: Cell| if hit.is_some() { lineage.contains(&cell.id(canvas.layer)) } else { Some(cell) == flat };
        if let Some((Cell([_, level, _]), tile)) = cells.painted().find(|&(cell, _)| is_it(cell)) {
            let settings = &mut self.tools.settings;
            settings.brush = Brush { mode: BrushMode::Paint, prefab: Some(tile.prefab), level, ..settings.brush };
            settings.turn = tile.degrees().into();
        }
    }
}

impl Canvas {
    fn cell_at(&self, view: &View, pixel: DVec2) -> Option<I16Vec2> {
        let floor = DVec3::Y * f64::from(self.level) * self.grid.cell_size.y;
        let point = view.ray(pixel).into_space(&self.matrix).meets_plane(floor, DVec3::Y)?;
        let cell = (point / self.grid.cell_size).xz().floor();
        (cell.abs().max_element() <= f64::from(i16::MAX)).then(|| cell.as_i16vec2())
    }

    fn cell(&self, cell: I16Vec2) -> Cell {
        Cell([cell.x, self.level, cell.y])
    }

    /// From cells on the level to the world.
    fn point(&self, cells: DVec2) -> DVec3 {
        self.matrix.transform_point3(DVec3::new(cells.x, self.level.into(), cells.y) * self.grid.cell_size)
    }

    /// It fades with distance from the middle.
    fn draw_grid(&self, guides: &mut Guides<'_>, middle: I16Vec2) {
        let steps = || (-GRID_REACH..=GRID_REACH).map(f64::from);
        for corner in steps().flat_map(|x| steps().map(move |z| DVec2::new(x, z))) {
            let alpha = 130.0 * (1.0 - corner.length() / f64::from(GRID_REACH));
            for side in DVec2::AXES.into_iter().filter(|_| alpha > 8.0) {
                let from = middle.as_dvec2() + corner;
                guides.line(self.point(from), self.point(from + side), [255, 255, 255, alpha as u8]);
            }
        }
    }
}

impl Stroke {
    pub(super) fn is_large(&self) -> bool {
        self.cells.is_empty() && self.count() > MOST_PREVIEWED
    }

    fn span(&self) -> glam::UVec2 {
        (self.last.as_ivec2() - self.first.as_ivec2()).abs().as_uvec2() + 1
    }

    fn count(&self) -> usize {
        if self.cells.is_empty() { self.span().element_product() as usize } else { self.cells.len() }
    }
}

/// With both ends, and no gap.
fn line(from: I16Vec2, to: I16Vec2) -> impl Iterator<Item = [i16; 2]> {
    let steps = from.chebyshev_distance(to);
    let at = move |step| from.as_dvec2().lerp(to.as_dvec2(), f64::from(step) / f64::from(steps.max(1)));
    (0..=steps).map(move |step| at(step).round().as_i16vec2().into())
}
