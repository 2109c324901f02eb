//! One tile of a navmesh, from triangles, by Recast.

use std::{
    error::Error,
    panic::{AssertUnwindSafe, catch_unwind},
};

use glam::{DVec3, IVec2, Vec2, Vec3, Vec3A, Vec3Swizzles};
use rerecast::{
    Aabb3d, AreaType, BuildContoursFlags, CompactHeightfield, DetailNavmesh, HeightfieldBuilder, PolygonNavmesh,
};
use serde::{Deserialize, Serialize};
use weft_format::schema::NavMesh;

use crate::mesh::{Across, Polygon};

/// Along each side of a tile.
const CELLS: u16 = 64;
/// An island of fewer cells is left out, such as the top of a post.
const SMALLEST_REGION: u16 = 12;
const MERGED_REGION: u16 = 400;
const MOST_CORNERS: u16 = 6;
/// How many cells an outline may stray by.
const OUTLINE_ERROR: f32 = 1.1;

/// Its column and row.
pub(crate) type TileId = [i32; 2];

/// How the world is cut into tiles, and those into cells.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Grid {
    pub(crate) settings: NavMesh,
    pub(crate) cell: f32,
    min: Vec3,
    max: Vec3,
}

impl Grid {
    pub(crate) fn new(settings: NavMesh, center: DVec3) -> Self {
        let [min, max] = [-0.5, 0.5].map(|side| (center + settings.size * side).as_vec3());
        Self { settings, cell: settings.radius as f32 / 2.0, min, max }
    }

    pub(crate) fn corner(&self, [column, row]: TileId) -> Vec3 {
        Vec3::new(column as f32, 0.0, row as f32) * self.tile_width()
    }

    pub(crate) fn tiles_within(&self, min: Vec2, max: Vec2) -> impl Iterator<Item = TileId> + use<> {
        let [first, last] =
            [min.max(self.min.xz()), max.min(self.max.xz())].map(|it| (it / self.tile_width()).floor().as_ivec2());
        let IVec2 { x: rightmost, y: lowest } = last;
        (first.x..=rightmost).flat_map(move |column| (first.y..=lowest).map(move |row| [column, row]))
    }

    /// The tiles that are baked with something which has these points.
    pub(crate) fn tiles_touched(&self, points: &[Vec3]) -> impl Iterator<Item = TileId> + use<> {
        let [min, max] = extent(points.iter().copied());
        self.tiles_within(min.xz() - self.margin(), max.xz() + self.margin())
    }

    /// Of a cell. Half of a step at the most, or a ramp's cells would be too far apart to be joined.
    pub(crate) fn cell_height(&self) -> f32 {
        (self.cell / 4.0).min((self.settings.step_height as f32 / 2.0).max(0.02))
    }

    fn tile_width(&self) -> f32 {
        f32::from(CELLS) * self.cell
    }

    /// In cells, as Recast asks.
    fn border(&self) -> u16 {
        self.radius() + 3
    }

    fn radius(&self) -> u16 {
        (self.settings.radius as f32 / self.cell).round() as u16
    }

    fn margin(&self) -> f32 {
        f32::from(self.border()) * self.cell
    }
}

/// Each triangle comes with whether it may be walked on.
pub(crate) fn bake(
    grid: &Grid,
    tile: TileId,
    triangles: impl Iterator<Item = ([Vec3; 3], bool)>,
) -> Result<Vec<Polygon>, String> {
    let min = (grid.corner(tile) - grid.margin()).with_y(grid.min.y);
    let max = (grid.corner(tile) + grid.tile_width() + grid.margin()).with_y(grid.max.y);
    let touches = |(corners, _): &([Vec3; 3], bool)| {
        let [low, high] = extent(corners.iter().copied());
        low.cmple(max).all() && high.cmpge(min).all()
    };
    let triangles = Vec::from_iter(triangles.filter(touches));
    if triangles.is_empty() {
        return Ok(Vec::new());
    }
    let [low, high] = extent(triangles.iter().flat_map(|(corners, _)| *corners));
    let floor = ((low.y.max(min.y) / grid.cell_height()).floor() - 1.5) * grid.cell_height();
    let ceiling = (high.y.min(max.y) + grid.settings.height as f32).min(floor + 60_000.0 * grid.cell_height());
    let aabb = Aabb3d { min: min.with_y(floor), max: max.with_y(ceiling) };
    let outcome = catch_unwind(AssertUnwindSafe(|| recast(grid, aabb, &triangles).map_err(|error| error.to_string())));
    outcome.unwrap_or_else(|_| Err("Recast gave up on the shapes there".to_owned()))
}

fn recast(grid: &Grid, aabb: Aabb3d, triangles: &[([Vec3; 3], bool)]) -> Result<Vec<Polygon>, Box<dyn Error>> {
    let (NavMesh { height, max_slope, step_height, .. }, cell_height) = (grid.settings, grid.cell_height());
    let headroom = ((height as f32 / cell_height).ceil() as u16).max(3);
    // Recast takes a slope for steps, and for a ledge if it rises by more than a step over two cells.
    let rise = 2.0 * grid.cell * libm::tanf(max_slope.to_radians() as f32);
    let step = (step_height as f32 / cell_height + 1e-3).floor() as u16;
    let climb = step.max((rise.min(0.4 * height as f32) / cell_height).ceil() as u16);
    let flattest = libm::cosf(max_slope.to_radians() as f32) - 1e-4;

    let mut field = HeightfieldBuilder { aabb, cell_size: grid.cell, cell_height }.build()?;
    for &([a, b, c], is_walkable) in triangles {
        let is_ground = is_walkable && (b - a).cross(c - a).normalize_or_zero().y.abs() >= flattest;
        let area = if is_ground { AreaType::DEFAULT_WALKABLE } else { AreaType::NOT_WALKABLE };
        field.rasterize_triangle([a, b, c].map(Vec3A::from), area, 1)?;
    }
    field.filter_low_hanging_walkable_obstacles(step);
    field.filter_ledge_spans(headroom, climb);
    field.filter_walkable_low_height_spans(headroom);
    let mut field = field.into_compact(headroom, step.max(climb.div_ceil(2)))?;
    field.erode_walkable_area(grid.radius());
    field.build_distance_field();
    let mesh_of = |mut field: CompactHeightfield| -> Result<_, Box<dyn Error>> {
        field.build_regions(grid.border(), SMALLEST_REGION, MERGED_REGION)?;
        let outlines = field.build_contours(OUTLINE_ERROR, CELLS / 2, BuildContoursFlags::default());
        Ok((outlines.into_polygon_mesh(MOST_CORNERS)?, field))
    };
    let (mesh, field) = mesh_of(field.clone()).or_else(|_| mesh_of(striped(field)))?;
    let detail = DetailNavmesh::new(&mesh, &field, 4.0 * grid.cell, 2.0 * cell_height)?;
    Ok(polygons(&mesh, &detail))
}

/// A region can close round a thin post, and rerecast cannot triangulate one that has a hole. No region crosses from one
/// area to another, and these are narrower than the room that any obstacle takes.
fn striped(mut field: CompactHeightfield) -> CompactHeightfield {
    const CELLS_PER_STRIPE: usize = 4;
    for (index, cell) in field.cells.iter().enumerate() {
        let stripe = AreaType(1 + (index % usize::from(field.width) / CELLS_PER_STRIPE % 2) as u8);
        let areas = &mut field.areas[cell.index() as usize..][..cell.count().into()];
        areas.iter_mut().filter(|area| **area != AreaType::NOT_WALKABLE).for_each(|area| *area = stripe);
    }
    field
}

fn polygons(mesh: &PolygonNavmesh, detail: &DetailNavmesh) -> Vec<Polygon> {
    let scale = Vec3::new(mesh.cell_size, mesh.cell_height, mesh.cell_size);
    let neighbours = mesh.polygon_neighbors.chunks(mesh.max_vertices_per_polygon.into());
    let all = mesh.polygons().zip(neighbours).zip(&detail.meshes).map(|((corners, neighbours), part)| {
        let cells = Vec::from_iter(corners.map(|corner| mesh.vertices[usize::from(corner)]));
        let across = (0..cells.len()).map(|side| {
            let (from, to) = (cells[side].xz(), cells[(side + 1) % cells.len()].xz());
            let way = |axis: usize| {
                i32::from(from[axis] == CELLS && to[axis] == CELLS) - i32::from(from[axis] == 0 && to[axis] == 0)
            };
            match (usize::from(neighbours[side]), [way(0), way(1)]) {
                (index, _) if index < mesh.polygon_count() => Across::Polygon(index),
                (_, [0, 0]) => Across::Nothing,
                (_, way) => Across::Tile(way),
            }
        });
        // Recast lifts its detail by a cell, and has rounded the ground up by about another.
        let points = &detail.vertices[part.base_vertex_index as usize..];
        let point = |index: u8| points[usize::from(index)] - Vec3::Y * 1.5 * mesh.cell_height;
        let triangles = &detail.triangles[part.base_triangle_index as usize..][..part.triangle_count as usize];
        Polygon::new(
            cells.iter().map(|cell| mesh.aabb.min + cell.as_vec3() * scale).zip(across).collect(),
            triangles.iter().map(|corners| corners.map(point)).collect(),
        )
    });
    all.collect()
}

/// The corners of the box round some points.
pub(crate) fn extent(points: impl Iterator<Item = Vec3>) -> [Vec3; 2] {
    points.fold([Vec3::MAX, Vec3::MIN], |[min, max], point| [min.min(point), max.max(point)])
}
