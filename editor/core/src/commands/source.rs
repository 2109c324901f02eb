//! A layer as text.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_format::Revision;
use weft_stage::Layer;
use weft_usd::{SyntaxError, Writer};

use crate::{
    Editor, Error, Location, Result, command,
    project::{Sublayers, read_layer},
    transaction::{Edited, find_layer},
};

#[derive(Serialize, Deserialize, TS)]
pub struct ReadSource {
    /// Else the root layer. A variant gives its prefab's file.
    #[ts(optional = nullable)]
    pub layer: Option<String>,
    /// Refuses a text of more bytes than this.
    #[ts(optional = nullable)]
    pub limit: Option<usize>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct LayerSource {
    pub file: String,
    pub text: String,
}

command!("readSource": ReadSource => LayerSource, |ReadSource { layer, limit }, project, target| {
    let (layer, content) = project.at(target, |editor, at| {
        let layer = file_layer(editor, at, layer.as_deref())?;
        let content = editor.content(at.workspace)?;
        // No prim takes fewer bytes than this, so a huge layer is refused without being written.
        let least = 50 * content.subjects(layer).len();
        Ok((layer, limit.is_none_or(|limit| least <= limit).then(|| content.clone()).ok_or(content.catalog().file(layer))))
    })?;
    let too_large = |file| Error::refused(format!("{file} is too large to show here; edit it in a text editor"));
    let content = content.map_err(too_large)?;
    let (file, text) = (content.catalog().file(layer), Writer::new(&content).text(layer));
    if limit.is_some_and(|limit| text.len() > limit) { Err(too_large(file)) } else { Ok(LayerSource { file, text }) }
});

/// Applies the difference between two texts of a layer, so that what others did meanwhile stays.
#[derive(Serialize, Deserialize, TS)]
pub struct WriteSource {
    #[ts(optional = nullable)]
    pub layer: Option<String>,
    /// The text as it was read.
    pub base: String,
    pub text: String,
    /// Only says what is wrong with it.
    #[serde(default)]
    #[ts(optional, as = "Option<bool>")]
    pub check: bool,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct SourceOutcome {
    /// If there is one, nothing was applied.
    pub error: Option<LineProblem>,
    pub warnings: Vec<String>,
    pub revision: Revision,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct LineProblem {
    /// From 1.
    pub line: usize,
    pub message: String,
}

command!("writeSource": WriteSource => SourceOutcome, |WriteSource { layer, base, text, check }, project, target| {
    let (at, layer, file, revision) = project.at(target, |editor, at| {
        let layer = file_layer(editor, at, layer.as_deref())?;
        Ok((at, layer, editor.catalog(at.workspace)?.file(layer), editor.revision(at.workspace)))
    })?;
    let read = |text: &str| read_layer(&project.folder, &file, text.as_bytes(), true);
    let before = read(&base).map_err(|error| Error::invalid(error).at("base"))?;
    let edited = match read(&text) {
        Ok(after) => vec![Edited { file: file.clone(), after, layer: Some(layer), before: Some(before) }],
        Err(SyntaxError { line, message }) => {
            return Ok(SourceOutcome { error: Some(LineProblem { line, message }), warnings: Vec::new(), revision });
        }
    };
    let (mut disk, mut editor) = (Sublayers::new(&project.folder), project.editor()?);
    let take_in = |drafting: &mut crate::transaction::Drafting<'_>| drafting.take_in(edited, &mut disk).map(drop);
    let warnings = match check {
        true => editor.rehearse(at, take_in)?.warnings,
        false => editor.edit(at, format!("Edit the source of {file}"), take_in)?.warnings,
    };
    Ok(SourceOutcome { error: None, warnings, revision: editor.revision(at.workspace) })
});

/// The layer whose file holds the one that is named.
fn file_layer(editor: &mut Editor, at: Location, name: Option<&str>) -> Result<Layer> {
    let catalog = editor.catalog(at.workspace)?;
    let layer = name.map(|name| find_layer(catalog, at.scene, name)).transpose()?;
    Ok(layer.filter(|_| !catalog.is_prefab(at.scene)).unwrap_or(at.scene.into()))
}
