//! `game.json`: the project's tunables and input bindings.

use serde_json::{Map, Value as Json, json};
use weft_doc::WorkspaceId;
use weft_format::{did_you_mean, schema::Property};
use weft_stage::Content;
use weft_usd::SyntaxError;

use super::{Edit, Subject, base_of};
use crate::{
    Error, Project, Result,
    commands::Finding,
    from_json,
    project::files::{
        description::{line_of, parse_json_text},
        reading::load_text,
        record::Record,
    },
    transaction::{Bind, Drafting, Op, SetTunable},
};

pub(crate) const SETTINGS_FILE: &str = "game.json";
const SECTIONS: [&str; 2] = ["tunables", "bindings"];
const MAX_BYTES: usize = 8 << 20;

/// What each of the [`SECTIONS`] holds, in order of name.
#[derive(Default)]
struct Settings([Map<String, Json>; 2]);

pub(super) struct Edited {
    settings: Settings,
    /// As it was saved, for the lines of errors.
    text: String,
    /// What to compare it with if no version is known.
    fallback: Settings,
}

pub(crate) fn is_settings_file(path: &str) -> bool {
    path.eq_ignore_ascii_case(SETTINGS_FILE)
}

pub(in crate::project::files) fn print(content: &Content) -> String {
    Settings::of(content).print()
}

pub(super) fn read(project: &Project, record: &Record, workspace: WorkspaceId) -> Result<Result<Edit, Finding>> {
    // A file that a record does not list was made from nothing.
    let fallback = match record.workspace.is_some() && !record.knows(SETTINGS_FILE) {
        true => Settings::default(),
        false => Settings::of(project.editor()?.content(workspace)?),
    };
    Ok(load_text(&project.folder, SETTINGS_FILE, MAX_BYTES).and_then(|(saved, hash)| {
        let settings = Settings::parse(&saved).map_err(|error| Finding::at_line(SETTINGS_FILE, error))?;
        let text = settings.print();
        let base = base_of(&project.folder, record.versions_of_settings(), &text);
        let subject = Subject::Settings(Box::new(Edited { settings, text: saved, fallback }));
        Ok(Edit { file: SETTINGS_FILE.to_owned(), hash, text, base, subject })
    }))
}

impl Edited {
    /// Writes only what differs from `base`.
    pub(super) fn apply(&self, drafting: &mut Drafting<'_>, base: Option<&str>) -> Result<(), Finding> {
        let base = base.and_then(|text| Settings::parse(text).ok());
        let (before, after) = (&base.as_ref().unwrap_or(&self.fallback).0, &self.settings.0);
        for ((section, before), after) in SECTIONS.into_iter().zip(before).zip(after) {
            let removed = before.keys().filter(|name| !after.contains_key(*name)).map(|name| (name, &Json::Null));
            for (name, value) in removed.chain(after.iter().filter(|&(name, value)| before.get(name) != Some(value))) {
                let refuse = |error: Error| {
                    let (line, message) = (line_of(&self.text, &[section, name]), format!("{section}.{name}: {error}"));
                    Finding::at_line(SETTINGS_FILE, SyntaxError { line, message })
                };
                op(section, name.clone(), value.clone()).and_then(|op| drafting.run_op(op)).map_err(refuse)?;
            }
        }
        Ok(())
    }
}

fn op(section: &str, name: String, value: Json) -> Result<Op> {
    Ok(match section {
        "tunables" => SetTunable { name, value }.into(),
        _ => Bind { action: name, controls: from_json(value, "")? }.into(),
    })
}

impl Settings {
    /// An asset goes by its path, which a clone of the folder can follow.
    fn of(content: &Content) -> Self {
        let value = |property: &Property| match *property {
            Property::Asset(id) if let Some(path) = content.catalog().asset_path(id) => json!({ "asset": path }),
            _ => property.to_json(),
        };
        let settings = content.settings();
        Self([
            settings.tunables.iter().map(|(name, property)| (name.to_string(), value(property))).collect(),
            settings.bindings.iter().map(|(action, controls)| (action.to_string(), json!(controls))).collect(),
        ])
    }

    fn parse(text: &str) -> Result<Self, SyntaxError> {
        let refuse = |keys: &[&str], message| SyntaxError { line: line_of(text, keys), message };
        let Json::Object(sections) = parse_json_text(text)? else {
            return Err(refuse(&[], "expected an object with tunables and bindings".to_owned()));
        };
        let mut settings = Self::default();
        for (name, entries) in sections {
            let unknown = || refuse(&[&name], format!("there is no section {name:?}{}", did_you_mean(&name, SECTIONS)));
            let index = SECTIONS.iter().position(|section| *section == name).ok_or_else(unknown)?;
            let Json::Object(mut entries) = entries else {
                return Err(refuse(&[&name], format!("{name}: expected an object of names and values")));
            };
            entries.sort_keys();
            // So that 2.0 is no change from 2.
            for value in entries.values_mut().filter(|value| value.is_number() || value.is_array()) {
                *value = Property::from_json(value).map_or_else(|_| value.take(), |property| property.to_json());
            }
            settings.0[index] = entries;
        }
        Ok(settings)
    }

    /// One line to a value, so that git can merge it.
    fn print(&self) -> String {
        let line = |(name, value): (&String, &Json)| {
            let value = match value {
                Json::Array(items) => format!("[{}]", items.iter().map(Json::to_string).collect::<Vec<_>>().join(", ")),
                _ => value.to_string(),
            };
            format!("\n    {}: {value}", json!(name))
        };
        let section = |index: usize| {
            let lines: Vec<String> = self.0[index].iter().map(line).collect();
            format!("  \"{}\": {{{}{}}}", SECTIONS[index], lines.join(","), if lines.is_empty() { "" } else { "\n  " })
        };
        format!("{{\n{},\n{}\n}}\n", section(0), section(1))
    }
}
