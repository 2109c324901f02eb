//! A tile layer's cells.
//!
//! Each is an attribute, such as `weft:cell:x3_y0_zn2 = "Prefabs/Grass.usda 90"`, so that layers override them one by
//! one and git merges them by line. For other tools, a scene's root layer also has them all as a `PointInstancer`.

use weft_doc::Value as Stored;
use weft_format::{
    Cell, Cells, Components, Tile,
    schema::{ComponentId::TileLayer as ID, TileLayer},
};
use weft_stage::Catalog;

use super::{
    Item, Reading, Sheet, Slot, attribute,
    sheet::{TILES, prototype_name},
};
use crate::{
    Fact, SyntaxError, paths,
    syntax::{Prim, Property, Value},
};

const PREFIX: &str = "weft:cell:";

pub(crate) fn attributes(cells: &Cells, catalog: &Catalog) -> impl Iterator<Item = Property> {
    cells.iter().map(|(cell, tile)| {
        let file = || catalog.file(catalog.prefab(tile.prefab).unwrap_or(tile.prefab).into());
        let text = match tile.degrees() {
            _ if tile == Tile::ERASED => String::new(),
            0 => file(),
            degrees => format!("{} {degrees}", file()),
        };
        let [x, y, z] = cell.0;
        let name = format!("{PREFIX}x{x}_y{y}_z{z}").replace('-', "n").into();
        Property { name, ..attribute("custom string _", text) }
    })
}

pub(crate) fn write_instancer(sheet: &mut Sheet, components: &Components, catalog: &Catalog, file: &str) {
    let Some(grid) = components.get::<TileLayer>() else { return };
    let shown = components.cells.prefabs().into_iter().filter_map(|it| Some((it, catalog.prefab(it)?)));
    let mut files: Vec<_> = shown.map(|(written, prefab)| (catalog.file(prefab.into()), written)).collect();
    if files.is_empty() {
        return;
    }
    files.sort();
    let (mut indices, mut positions, mut orientations) = (Vec::new(), Vec::new(), Vec::new());
    for (cell, tile) in components.cells.painted() {
        let Some(index) = files.iter().position(|&(_, written)| written == tile.prefab) else { continue };
        let turn = tile.rotation();
        indices.push(Value::Number(index as f64));
        positions.push(grid.matrix(cell, tile).translation.into());
        orientations
            .push(Value::Tuple([turn.w, 0.0, turn.y, 0.0].map(|it| Value::Number((it * 1e4).round() / 1e4)).into()));
    }
    let mut section = sheet.section(ID, Slot::Tiles);
    section.define("PointInstancer", &[]);
    section.set("rel prototypes", Value::List((0..files.len()).map(prototype_name).map(Value::Path).collect()));
    section.set("int[] protoIndices", Value::List(indices));
    section.set("point3f[] positions", Value::List(positions));
    section.set("quath[] orientations", Value::List(orientations));
    for (index, (prefab, _)) in files.iter().enumerate() {
        let mut section = sheet.section(ID, Slot::Prototype(index));
        section.item(Item::Defined, &[]);
        section.item(Item::Reference(Value::Asset(paths::relative(file, prefab))), &[]);
    }
}

/// A cell's fact is its text: see [`read_tile`].
pub(super) fn read(prim: &mut Prim, reading: &mut Reading) -> Result<(), SyntaxError> {
    prim.children.retain(|child| child.name != TILES);
    for Property { name, value, line, .. } in prim.properties.extract_if(.., |it| it.name.starts_with(PREFIX)) {
        let refuse = |why: &str| SyntaxError { line, message: format!("{name:.200}: {why}") };
        let cell = read_cell(&name[PREFIX.len()..]).ok_or_else(|| refuse("expected a cell such as x3_y0_zn2"))?;
        let Some(value) = value.filter(|value| *value != Value::None) else { continue };
        let text = value.as_text().filter(|text| text.is_empty() || read_tile(text).is_some());
        let text =
            text.ok_or_else(|| refuse(r#"expected a prefab and a quarter turn, such as "Prefabs/Wall.usda 90""#))?;
        reading.add(ID);
        reading.facts.insert(Fact::Cell(cell), Stored::from(text));
    }
    Ok(())
}

/// The prefab's file, and how many quarter turns it has.
pub fn read_tile(text: &str) -> Option<(&str, u8)> {
    let turned = text.trim().rsplit_once(' ').and_then(|(file, degrees)| Some((file.trim(), degrees.parse().ok()?)));
    let (file, degrees) = turned.unwrap_or((text.trim(), 0));
    let turn = Tile::turned(Default::default(), degrees)?.turn;
    paths::is_layer_in("Prefabs", file).then_some((file, turn))
}

fn read_cell(name: &str) -> Option<Cell> {
    let (x, rest) = name.strip_prefix('x')?.split_once("_y")?;
    let (y, z) = rest.split_once("_z")?;
    format!("{x},{y},{z}").replace('n', "-").parse().ok()
}
