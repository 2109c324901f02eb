//! `weft import`, `weft asset` and `weft material`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use serde_json::{Value as Json, json};
use weft_core::{
    Error, ErrorCode, Result,
    commands::*,
    transaction::{AssetAction, AssetOp, Fields, Transaction},
};
use weft_format::{
    AssetKind, did_you_mean,
    schema::{ComponentId, FieldId, FieldKind},
};

use crate::{
    context::{Context, absolute},
    output::table,
    run::plain,
};

#[derive(Args)]
pub(crate) struct ImportArguments {
    file: PathBuf,
    /// Places the model at this path, or under it if it exists
    #[arg(long, value_name = "PATH")]
    at: Option<String>,
    /// The folder under Assets to put it in, such as Props/Wood
    #[arg(long, conflicts_with = "replace")]
    folder: Option<String>,
    /// Makes the file the next version of this asset, which keeps its id and its users' overrides
    #[arg(long, value_name = "ASSET")]
    replace: Option<String>,
    /// Multiplies a model's size
    #[arg(long, allow_negative_numbers = true)]
    scale: Option<f64>,
    /// What a model collides as
    #[arg(long, value_parser = ["mesh", "hull", "box", "none"])]
    collider: Option<String>,
    /// Halves a larger image until it fits
    #[arg(long, value_name = "PIXELS")]
    largest_texture: Option<u32>,
    /// Who to credit
    #[arg(long)]
    author: Option<String>,
    /// Such as CC-BY-4.0
    #[arg(long, alias = "license")]
    licence: Option<String>,
    /// Where it came from
    #[arg(long)]
    source: Option<String>,
}

/// An asset goes by its path, its id, or a name that no other has.
#[derive(Subcommand)]
pub(crate) enum AssetCommand {
    /// Lists the models, images, materials, sounds and fonts
    List,
    /// Shows an asset's fields, its figures and what uses it
    Show { asset: String },
    /// Sets an asset's import settings, credit or material fields
    Set {
        asset: String,
        /// Such as roughness=0.2, color=1,0.5,0 or colorMap=Wood; with no value, back to the default
        #[arg(required = true, value_name = "FIELD=VALUE", value_parser = assignment)]
        values: Vec<Assignment>,
    },
    /// Renames an asset and its file
    Rename { asset: String, name: String },
    /// Moves an asset to another folder
    Move {
        asset: String,
        /// Such as Props/Wood, or / for the top
        folder: String,
    },
    /// Deletes an asset that nothing uses, and a model's prefab
    Delete {
        asset: String,
        /// Even if something uses it
        #[arg(long)]
        force: bool,
    },
    /// Frees the disk of originals that no change names, and of stale cooked data
    Collect {
        /// Only says how much would be freed
        #[arg(long)]
        dry_run: bool,
    },
}

#[derive(Subcommand)]
pub(crate) enum MaterialCommand {
    /// Adds a material; `weft asset set` edits it
    New {
        name: String,
        /// Such as roughness=0.2, color=1,0.5,0 or colorMap=Wood
        #[arg(value_name = "FIELD=VALUE", value_parser = assignment)]
        values: Vec<Assignment>,
        /// The folder under Assets to put it in
        #[arg(long)]
        folder: Option<String>,
    },
}

#[derive(Clone)]
pub(crate) struct Assignment {
    field: FieldId,
    /// `None` is the default.
    value: Option<Json>,
}

impl Context {
    pub(crate) fn import(&self, arguments: ImportArguments) -> Result<()> {
        let ImportArguments { file, at, folder, replace, scale, collider, largest_texture, author, licence, source } =
            arguments;
        if scale.is_some_and(|scale| !scale.is_finite()) {
            return Err(Error::new(ErrorCode::Usage, "--scale takes a finite number"));
        }
        let settings =
            given([("scale", json!(scale)), ("collider", json!(collider)), ("largestTexture", json!(largest_texture))]);
        let credit = given([("author", json!(author)), ("licence", json!(licence)), ("source", json!(source))]);
        let imported = self.call(Import { file: absolute(&file)?, at, folder, replace, settings, credit })?;
        self.output.warn(&imported.warnings);
        self.output.print(&imported, |imported| format!("Imported as {}.", imported.path))
    }

    pub(crate) fn asset(&self, command: AssetCommand) -> Result<()> {
        let on = |action, asset| AssetOp { action, asset: Some(asset), ..AssetOp::default() };
        let op = match command {
            AssetCommand::List => return self.output.print(&self.call(ListAssets {})?, list),
            AssetCommand::Show { asset } => return self.output.print(&self.call(ShowAsset { asset })?, details),
            AssetCommand::Collect { dry_run } => {
                return self.output.print(
                    &self.call(Collect { dry_run: Some(dry_run) })?,
                    |Collected { files, bytes }| {
                        format!(
                            "{} {}, in {files} unused originals and cooked files.",
                            if dry_run { "Would free" } else { "Freed" },
                            size(*bytes)
                        )
                    },
                );
            }
            AssetCommand::Set { asset, values } => {
                let label = format!("Edit {asset}");
                let ops = values.into_iter().map(|assignment| assignment.op(&asset));
                return self.apply(None, Transaction::new(label, ops)).map_err(plain);
            }
            AssetCommand::Rename { asset, name } => AssetOp { name: Some(name), ..on(AssetAction::Rename, asset) },
            AssetCommand::Move { asset, folder } => AssetOp { folder: Some(folder), ..on(AssetAction::Move, asset) },
            AssetCommand::Delete { asset, force } => AssetOp { force: Some(force), ..on(AssetAction::Delete, asset) },
        };
        self.apply_op(None, None, op)
    }

    pub(crate) fn material(&self, MaterialCommand::New { name, values, folder }: MaterialCommand) -> Result<()> {
        let slashed = folder.as_deref().unwrap_or_default().trim().replace('\\', "/") + "/";
        let parts = slashed.strip_prefix("Assets/").unwrap_or(&slashed).split('/').filter(|part| !part.is_empty());
        let file = format!("{}.material", name.trim().trim_end_matches(".material"));
        let path = ["Assets"].into_iter().chain(parts).chain([&*file]).collect::<Vec<_>>().join("/");

        let label = format!("Add material {name}");
        let add = AssetOp { action: AssetAction::AddMaterial, name: Some(name), folder, ..AssetOp::default() };
        let ops = [add].into_iter().chain(values.into_iter().map(|assignment| assignment.op(&path)));
        let revision = self.call(Transaction::new(label, ops)).map_err(plain)?.revision;
        let AssetReport { id, path, .. } = self.call(ShowAsset { asset: path })?.asset;
        self.output.print(&json!({ "asset": id, "path": path, "revision": revision }), |_| format!("Added {path}."))
    }
}

impl Assignment {
    fn op(self, asset: &str) -> AssetOp {
        let (name, component) = (self.field.name().to_owned(), Some(self.field.component().name().to_owned()));
        let op = AssetOp { asset: Some(asset.to_owned()), component, ..AssetOp::default() };
        match self.value {
            Some(value) => AssetOp { action: AssetAction::Set, data: Some(Fields::from_iter([(name, value)])), ..op },
            None => AssetOp { action: AssetAction::Clear, fields: Some(vec![name]), ..op },
        }
    }
}

/// A field goes by its name, or by `Component.field`. Text needs no quotes, and a list no brackets.
fn assignment(text: &str) -> Result<Assignment, String> {
    let (name, value) = text.split_once('=').ok_or("expected FIELD=VALUE, such as roughness=0.2")?;
    let fields = || ComponentId::of_assets().flat_map(ComponentId::fields);
    let unknown = || format!("no asset has a field {name:?}{}", did_you_mean(name, fields().map(FieldId::name)));
    let field = fields().find(|field| field.name() == name || field.to_string() == name).ok_or_else(unknown)?;
    let parsed = match field.kind() {
        FieldKind::Text | FieldKind::Choice { .. } => None,
        FieldKind::Asset { .. } => (value == "null").then_some(Json::Null),
        _ => serde_json::from_str(value).or_else(|_| serde_json::from_str(&format!("[{value}]"))).ok(),
    };
    Ok(Assignment { field, value: (!value.is_empty()).then(|| parsed.unwrap_or_else(|| value.into())) })
}

fn given(fields: [(&str, Json); 3]) -> Fields {
    fields.into_iter().filter(|(_, value)| !value.is_null()).map(|(name, value)| (name.to_owned(), value)).collect()
}

fn list(list: &AssetList) -> String {
    let row = |asset: &AssetReport| {
        let note = if asset.here { "" } else { "not here yet" };
        [asset.path.clone(), kind(asset.kind), asset.id.to_string(), note.to_owned()]
    };
    let mut rows: Vec<_> = list.assets.iter().map(row).collect();
    rows.sort_by_cached_key(|[path, ..]| path.to_lowercase());
    table(rows, "There are no assets. Add one with `weft import FILE` or `weft material new NAME`.")
}

fn details(AssetDetails { asset, used_by, uses, bytes, problem, model, image, sound, font }: &AssetDetails) -> String {
    let mut rows = Vec::new();
    let mut row = |name: &str, value: String| rows.push([name.to_owned(), value]);
    row("path", asset.path.clone());
    row("id", asset.id.to_string());
    row("kind", kind(asset.kind));
    if asset.kind != AssetKind::Material {
        row("originals", size(*bytes));
    }
    problem.iter().for_each(|problem| row("problem", problem.clone()));
    if let Some(model) = model {
        model.size.iter().for_each(|[x, y, z]| row("size", format!("{x:.3} x {y:.3} x {z:.3} m")));
        row("triangles", format!("{}, and {} to collide with", model.triangles, model.collision_triangles));
        let counts = [
            ("nodes", model.nodes),
            ("materials", model.materials),
            ("textures", model.textures),
            ("joints", model.joints),
        ];
        counts.into_iter().filter(|&(_, count)| count > 0).for_each(|(name, count)| row(name, count.to_string()));
        model.clips.iter().for_each(|clip| row("clip", format!("{} ({:.2} s)", clip.name, clip.seconds)));
        model.morphs.iter().for_each(|morph| row("morph", morph.clone()));
    }
    if let Some(ImageReport { width, height, hdr }) = image {
        row("size", format!("{width} x {height}{}", if *hdr { ", HDR" } else { "" }));
    }
    sound
        .iter()
        .for_each(|it| row("length", format!("{:.3} s, at {} Hz in {} channels", it.seconds, it.rate, it.channels)));
    font.iter().for_each(|font| row("family", format!("{}, with {} glyphs", font.family, font.glyphs)));
    for (name, value) in asset.components.values().filter_map(Json::as_object).flatten() {
        row(name, value.as_str().map_or_else(|| value.to_string(), str::to_owned));
    }
    used_by.iter().for_each(|user| row("used by", user.to_string()));
    match uses - used_by.len() {
        0 if used_by.is_empty() => row("used by", "nothing".to_owned()),
        0 => {}
        more => row("used by", format!("{more} more")),
    }
    table(rows, "")
}

fn kind(kind: AssetKind) -> String {
    json!(kind).as_str().unwrap_or_default().to_owned()
}

fn size(bytes: u64) -> String {
    let unit = [(1_u64 << 30, "GiB"), (1 << 20, "MiB"), (1 << 10, "KiB")].into_iter().find(|&(unit, _)| bytes >= unit);
    unit.map_or_else(|| format!("{bytes} bytes"), |(unit, name)| format!("{:.1} {name}", bytes as f64 / unit as f64))
}
