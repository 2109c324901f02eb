//! The fields that are set on an asset, as JSON: a material's own file, or `<file>.weft` beside a model or an image.

use std::collections::BTreeMap;

use serde_json::Value as Json;
use weft_format::{
    Asset, AssetKind, did_you_mean,
    schema::{ComponentId, FieldId, FieldKind, Value},
};
use weft_stage::Catalog;
use weft_usd::SyntaxError;

use super::reading::load_text;
use crate::{Folder, commands::Finding};

const MATERIAL: &str = ".material";
const BESIDE: &str = ".weft";
const MAX_BYTES: usize = 1 << 20;

#[derive(Default)]
pub(super) struct Description {
    pub(super) text: String,
    pub(super) fields: BTreeMap<FieldId, Setting>,
}

#[derive(Debug, PartialEq)]
pub(super) enum Setting {
    Value(Value),
    /// By its path in the project.
    Image(String),
}

pub(super) fn is_material(file: &str) -> bool {
    file.to_ascii_lowercase().ends_with(MATERIAL)
}

/// The path of the asset that a file describes, if it is a description.
pub(super) fn subject(file: &str) -> Option<&str> {
    if is_material(file) { Some(file) } else { file.strip_suffix(BESIDE) }
}

/// The path and text of an asset's description. A model or an image has none while nothing is set.
pub(super) fn print(asset: &Asset, catalog: &Catalog) -> Option<(String, String)> {
    let line = |field: FieldId| {
        let json = match asset.components.explicit(field)? {
            &Value::Asset(image) => image.and_then(|image| catalog.asset(image)).map(|it| it.path.as_str()).into(),
            value => field.kind().to_json(value),
        };
        let text = if json.is_array() { json.to_string().replace(',', ", ") } else { json.to_string() };
        Some(format!("    \"{}\": {text}", field.name()))
    };
    let block = |component: &ComponentId| {
        let lines: Vec<String> = component.fields().filter_map(line).collect();
        (!lines.is_empty()).then(|| format!("  \"{}\": {{\n{}\n  }}", component.name(), lines.join(",\n")))
    };
    let blocks: Vec<String> = asset.kind().components().iter().filter_map(block).collect();
    let text = (!blocks.is_empty()).then(|| format!("{{\n{}\n}}\n", blocks.join(",\n")));
    match asset.kind() {
        AssetKind::Material => Some((asset.path.clone(), text.unwrap_or_else(|| "{}\n".to_owned()))),
        _ => Some((format!("{}{BESIDE}", asset.path), text?)),
    }
}

impl Description {
    /// Also returns the hash of the bytes that were read.
    pub(super) fn load(folder: &Folder, file: &str) -> Result<(Self, blake3::Hash), Finding> {
        let (text, hash) = load_text(folder, file, MAX_BYTES)?;
        Ok((Self::parse(file, text).map_err(|error| Finding::at_line(file, error))?, hash))
    }

    pub(super) fn parse(file: &str, text: String) -> Result<Self, SyntaxError> {
        let json = parse_json_text(&text)?;
        let refuse = |keys: &[&str], message| SyntaxError { line: line_of(&text, keys), message };
        let allowed = if is_material(file) { AssetKind::Material } else { AssetKind::of_file(file) }.components();
        let names = || allowed.iter().map(|component| component.name());
        let components = json.as_object().ok_or_else(|| refuse(&[], "expected an object of components".to_owned()))?;

        let mut fields = BTreeMap::new();
        for (name, values) in components {
            let unknown = || refuse(&[name], format!("there is no component {name:?}{}", did_you_mean(name, names())));
            let component = allowed.iter().find(|component| component.name() == name).ok_or_else(unknown)?;
            let values = values.as_object().ok_or_else(|| refuse(&[name], format!("{name}: expected an object")))?;
            for (key, json) in values {
                let field = component.find_field(key).map_err(|why| refuse(&[name, key], why))?;
                let setting = match (field.kind(), json) {
                    (FieldKind::Asset { .. }, Json::String(path)) => Ok(Setting::Image(path.replace('\\', "/"))),
                    (kind, json) => kind.from_json(json).map(Setting::Value),
                };
                fields.insert(field, setting.map_err(|why| refuse(&[name, key], format!("{field}: {why}")))?);
            }
        }
        Ok(Self { text, fields })
    }

    /// Each field that is not as in `base`, with `None` for one that is no longer set.
    pub(super) fn differences<'a>(&'a self, base: &'a Self) -> impl Iterator<Item = (FieldId, Option<&'a Setting>)> {
        let cleared = base.fields.keys().filter(|field| !self.fields.contains_key(field));
        let set = self.fields.iter().filter(|&(field, setting)| base.fields.get(field) != Some(setting));
        cleared.map(|&field| (field, None)).chain(set.map(|(&field, setting)| (field, Some(setting))))
    }

    pub(super) fn line_of(&self, field: FieldId) -> usize {
        line_of(&self.text, &[field.component().name(), field.name()])
    }
}

pub(super) fn parse_json_text(text: &str) -> Result<Json, SyntaxError> {
    serde_json::from_str(text).map_err(|error| {
        let why = error.to_string();
        let why = why.rsplit_once(" at line ").map_or(why.as_str(), |(why, _)| why);
        SyntaxError { line: error.line().max(1), message: format!("this is not valid JSON: {why}") }
    })
}

/// The line of the last of `keys`, each of which is looked for after the one before.
pub(super) fn line_of(text: &str, keys: &[&str]) -> usize {
    let next = |start: usize, key: &&str| start + text[start..].find(&format!("\"{key}\"")).unwrap_or(0);
    1 + text[..keys.iter().fold(0, next)].matches('\n').count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_cannot_be_taken_in_is_refused_at_its_line() {
        for (file, text, line, words) in [
            ("A.material", "", 1, "not valid JSON"),
            ("A.material", "{\n\"Material\": {\n\"color\": [1, 0,", 3, "not valid JSON"),
            ("A.material", "[]", 1, "an object of components"),
            ("A.material", "{\n\"Materal\": {}}", 2, "did you mean \"Material\""),
            ("A.material", "{\n\"Material\": 3}", 2, "expected an object"),
            ("A.material", "{\"Material\": {\n\"color\": [1, 0, 0],\n\"roughnes\": 1}}", 3, "did you mean"),
            ("A.material", "{\"Material\": {\n\n\"roughness\": 2}}", 3, "Material.roughness: 2.0 is out of range"),
            ("A.material", "{\"Material\": {\n\"colorMap\": 2}}", 2, "expected an image"),
            ("A.glb.weft", "{\"Credit\": {},\n\"Material\": {}}", 2, "no component \"Material\""),
        ] {
            let error = Description::parse(file, text.to_owned()).err().unwrap();
            assert!(error.line == line && error.message.contains(words), "{text}: {error}");
        }
    }
}
