//! `weft tiles`, `weft copy` and `weft paste`.

use clap::{Args, Subcommand};
use weft_core::{
    Result,
    commands::{CopyEntities, ListTiles, Paste, TileReport},
    transaction::PaintTiles,
};
use weft_format::Cell;

use crate::{context::Context, output::table};

#[derive(Subcommand)]
pub(crate) enum TileCommand {
    /// Lists the painted cells of a tile layer
    List { path: String },
    /// Paints a cell, or a box of cells, with a prefab
    Paint {
        path: String,
        prefab: String,
        #[command(flatten)]
        area: Area,
        /// Degrees about Y, in steps of 90
        #[arg(long, default_value = "0", allow_hyphen_values = true)]
        turn: i32,
    },
    /// Empties a cell, or a box of cells
    Erase {
        path: String,
        #[command(flatten)]
        area: Area,
    },
}

#[derive(Args)]
pub(crate) struct Area {
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true)]
    at: Cell,
    /// The opposite corner of a box
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true)]
    to: Option<Cell>,
    #[arg(long)]
    layer: Option<String>,
}

impl Context {
    pub(crate) fn tiles(&self, command: TileCommand) -> Result<()> {
        let (entity, prefab, Area { at, to, layer }, turn) = match command {
            TileCommand::List { path } => {
                let row = |it: &TileReport| [Cell(it.cell).to_string(), it.prefab.clone(), format!("{}°", it.turn)];
                let list = self.call(ListTiles { entity: path })?;
                return self.output.print(&list, |list| table(list.tiles.iter().map(row), "No cell is painted."));
            }
            TileCommand::Paint { path, prefab, area, turn } => (path, Some(prefab), area, turn),
            TileCommand::Erase { path, area } => (path, None, area, 0),
        };
        let area = Some([at.0, to.unwrap_or(at).0]);
        self.apply_op(None, layer, PaintTiles { entity, prefab, turn, cells: Vec::new(), area })
    }

    pub(crate) fn copy(&self, entities: Vec<String>) -> Result<()> {
        self.output
            .print(&self.call(CopyEntities { entities })?, |copied| format!("Copied {}.", count(copied.entities)))
    }

    pub(crate) fn paste(&self) -> Result<()> {
        let applied = self.call(Paste {})?;
        self.output.warn(&applied.warnings);
        self.output.print(&applied, |applied| format!("Pasted {}.", count(applied.added.len())))
    }
}

fn count(entities: usize) -> String {
    format!("{entities} {}", if entities == 1 { "entity" } else { "entities" })
}
