//! Copying and pasting entities, and reading a tile layer.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_format::{Revision, schema::ComponentId};

use crate::{Error, command, transaction::Applied};

/// Puts entities on this person's clipboard, for any scene of any project on this machine.
#[derive(Serialize, Deserialize, TS)]
pub struct CopyEntities {
    pub entities: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Copied {
    /// Not counting descendants.
    pub entities: usize,
}

command!("copy": CopyEntities => Copied, |CopyEntities { entities }, project, target| {
    let location = project.editor()?.locate(target)?;
    Ok(Copied { entities: project.copy(location, &entities)? })
});

/// Adds what was copied under the scene's root, with the prefabs, assets and scripts that the project lacks.
#[derive(Serialize, Deserialize, TS)]
pub struct Paste {}

command!("paste": Paste => Applied, |_, project, target| project.with_clipboard(|clipboard| {
    project.at(target, |editor, at| editor.edit(at, clipboard.label(), |drafting| clipboard.paste(drafting)))
}));

#[derive(Serialize, Deserialize, TS)]
pub struct ListTiles {
    pub entity: String,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct TileList {
    pub revision: Revision,
    pub tiles: Vec<TileReport>,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct TileReport {
    pub cell: [i16; 3],
    /// Its file.
    pub prefab: String,
    /// In degrees.
    pub turn: i32,
}

command!("tiles": ListTiles => TileList, |ListTiles { entity }, project, target| project.at(target, |editor, at| {
    let stage = editor.stage(at)?;
    let (scene, catalog) = (stage.scene(), stage.catalog());
    let layer = scene.components(scene.tree().find(&entity)?).filter(|it| it.has(ComponentId::TileLayer));
    let layer = layer.ok_or_else(|| Error::refused(format!("{entity} has no TileLayer")))?;
    let report = |(cell, tile): (weft_format::Cell, weft_format::Tile)| {
        TileReport { cell: cell.0, prefab: catalog.file(tile.prefab.into()), turn: tile.degrees() }
    };
    let mut tiles: Vec<TileReport> = layer.cells.painted().map(report).collect();
    tiles.sort_by_key(|tile| tile.cell);
    Ok(TileList { revision: scene.revision, tiles })
}));
